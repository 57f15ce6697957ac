import os
import re
import subprocess
from pathlib import Path

from harness import need
from rig.common import ROOT, Server
from rig.console import Client


def test_demo_shows_a_verdict_change_through_postfix():
    need(os.geteuid() == 0, "a real Postfix needs root")
    demo = subprocess.run([ROOT / "scripts/demo"], capture_output=True, text=True, timeout=900)
    assert demo.returncode == 0, demo.stderr
    labels = [line.split()[1] for line in demo.stdout.splitlines() if "  X-Riddle: " in line]
    assert labels == ["ham;", "spam;", "spam;", "ham;"]


def test_demo_of_the_console_has_mail_and_cleans_up(root):
    with Server(ROOT / "scripts/demo", "--console") as demo:
        demo.wait_until(lambda: "Ctrl-C" in demo.log(), "its address", 500)
        client = Client(int(re.search(r"Address: +http://127.0.0.1:(\d+)", demo.log())[1]))
        client.sign_in("admin", re.search(r"Password: (\S+)", demo.log())[1])
        overview = client.get("/").text
        assert "Mail is flowing" in overview and overview.count('<rect class="ham"') >= 23
        client.post("/messages/release", {"id": re.search(r"/messages/(\w{13})", overview)[1]})
        box = Path(re.search(r"goes to (\S+)\.", demo.log())[1])
        demo.wait_until(lambda: list(box.glob("new/*")), "the delivery")
    assert not box.exists()
