"""Each GoogleTest test of riddle_tests, so that they run and count with the others."""

import subprocess

import pytest

from rig.common import BUILD


def run(option):
    command = [BUILD / "riddle_tests", option]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def names():
    listing = run("--gtest_list_tests")
    assert listing.returncode == 0, listing.stderr
    suite = ""
    for line in listing.stdout.splitlines():
        if line.startswith(" "):
            yield suite + line.split()[0]
        else:
            suite = line.split()[0]


@pytest.mark.parametrize("name", list(names()))
def test_unit(name):
    result = run(f"--gtest_filter={name}")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "[  PASSED  ] 1 test." in result.stdout
