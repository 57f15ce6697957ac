"""A working copy of a site: a trainer with its files and mail, and a node in the folder `node`."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from harness import SAMPLES, Daemon
from rig.common import BUILD
from rig.console import Client, Console

TEMPLATE = Path(__file__).with_name("site")
# The settings name this Redis. A working copy names its own.
STORED_URL = "redis://127.0.0.1:6379"
DESK = "-c desk/riddle.yaml"
MAIL = "mail/ham.mbox mail/spam.mbox mail/lunch.eml mail/prize.eml mail/voucher.eml"


def copy_site(source, target, old_url, new_url):
    shutil.copytree(source, target)
    for path in (target / "riddle.yaml", target / "node/riddle.yaml"):
        assert old_url in path.read_text()
        path.write_text(path.read_text().replace(old_url, new_url))


PASSWORD = "the sample site's password"


class SiteDaemon(Daemon):
    def __init__(self, folder, log_path, arguments):
        self.log_path = log_path
        self.command = [BUILD / "riddle", "serve", "--config", "riddle.yaml", *arguments]
        self.options = {"cwd": folder}
        self.start()


class Site:
    """Commands run in its folder, so that no path outside it gets into what is stored."""

    def __init__(self, folder, redis, servers, source=TEMPLATE):
        self.folder = folder / "site"
        self.learned = self.folder / "state/learned.yaml"
        self.redis = redis
        self.servers = servers
        copy_site(source, self.folder, STORED_URL, redis.url)
        if source == TEMPLATE:
            shutil.copytree(SAMPLES, self.folder / "mail")

    def attempt(self, line):
        command = [BUILD / "riddle", *line.split()]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=300)

    def run(self, line):
        result = self.attempt(line)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def json(self, line):
        return [json.loads(one) for one in self.run(line + " --json").splitlines()]

    def serve(self, *arguments, within="."):
        log_path = self.folder.parent / f"daemon{len(self.servers)}.log"
        self.servers.append(SiteDaemon(self.folder / within, log_path, arguments))
        return self.servers[-1]

    def hold_and_release(self):
        """Leaves the message Q1 held, and Q2 released and marked. Returns the running daemon."""
        daemon = self.serve(within="desk")
        for name, queue_id in [("lunch", "Q1"), ("prize", "Q2")]:
            options = f"--rcpt wary@example.test --rcpt robin@example.test --macro i={queue_id}"
            self.run(f"send -m {daemon.address} {options} mail/{name}.eml")
        self.run(f"release {DESK} --id Q2")
        return daemon

    def start_console(self):
        self.servers.append(Console(Path("desk/riddle.yaml"), cwd=self.folder))
        return self.servers[-1]

    def use_console(self):
        """Leaves an account, and three changes: a rule, a blocked sender and a veto."""
        add = [BUILD / "riddle", *f"account {DESK} add ada --role admin --password-stdin".split()]
        subprocess.run(add, cwd=self.folder, input=PASSWORD.encode(), check=True, timeout=60)
        client = Client(self.start_console().port)
        client.sign_in("ada", PASSWORD)
        client.post(
            "/editor/save", {"text": "{id: cinema, when: {body: {has: cinema}}, points: 9}"}
        )
        entry = {"owner": "example.test", "sender": "seaprize.example", "list": "block"}
        client.post("/senders", entry)
        learned = (self.folder / "desk/state/learned.yaml").read_text()
        client.post(f"/rules/{re.findall(r'id: (spam-[a-z0-9-]+)', learned)[0]}/veto")
        self.servers[-1].stop()

    def file_as(self, label, name):
        with open(self.folder / f"mail/{label}.mbox", "a") as mbox:
            text = (self.folder / "mail" / name).read_text()
            mbox.write(f"\nFrom someone@example.net Mon Mar 30 09:00:00 2026\n{text}")
