import os
import subprocess

from harness import need
from rig.common import ROOT


def test_demo_shows_a_verdict_change_through_postfix():
    need(os.geteuid() == 0, "a real Postfix needs root")
    demo = subprocess.run([ROOT / "scripts/demo"], capture_output=True, text=True, timeout=900)
    assert demo.returncode == 0, demo.stderr
    labels = [line.split()[1] for line in demo.stdout.splitlines() if "  X-Riddle: " in line]
    assert labels == ["ham;", "spam;", "spam;", "ham;"]
