import os
import subprocess
import sys

import pytest

from harness import on_both_engines
from rig.common import ROOT


def soak(script, messages, engine):
    command = [sys.executable, ROOT / "bench" / script, "--messages", messages, "--engine", engine]
    with_rig = os.environ | {"PYTHONPATH": str(ROOT / "tests")}
    result = subprocess.run(command, capture_output=True, text=True, timeout=600, env=with_rig)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.long
@on_both_engines
def test_short_soak_accounts_for_every_message(root, engine):
    report = soak("soak.py", "4000", engine)
    for event in [
        "broken reloads",
        "full disks",
        "SIGTERM",
        "SIGKILL",
        "put off with a 4xx",
        "recipients, released",
    ]:
        assert f"\n{event}: " in report


@pytest.mark.long
@on_both_engines
def test_no_held_message_is_lost_to_kills_a_full_disk_or_a_locked_database(root, engine):
    report = soak("hold_soak.py", "600", engine)
    for event in ["kills", "full disks", "locks"]:
        assert f"\n{event}: 3" in report
