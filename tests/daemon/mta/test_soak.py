import os
import subprocess
import sys

import pytest

from harness import on_both_engines
from rig.common import ROOT


@pytest.mark.long
@on_both_engines
def test_short_soak_accounts_for_every_message(root, engine):
    command = [sys.executable, ROOT / "bench/soak.py", "--messages", "4000", "--engine", engine]
    with_rig = os.environ | {"PYTHONPATH": str(ROOT / "tests")}
    result = subprocess.run(command, capture_output=True, text=True, timeout=600, env=with_rig)
    assert result.returncode == 0, result.stdout + result.stderr
    for event in ["broken reloads", "SIGTERM", "SIGKILL"]:
        assert f"\n{event}: " in result.stdout
