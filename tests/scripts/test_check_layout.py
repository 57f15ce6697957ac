import subprocess
import sys

import pytest

from rig.common import ROOT


def check(root):
    command = [sys.executable, ROOT / "scripts/check_layout.py", root]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == bool(result.stderr)
    return result.stderr


def test_the_source_keeps_its_layout():
    assert check(ROOT) == ""


@pytest.mark.parametrize(
    "source, include, reason",
    [
        ("mail/a.cpp", '"rules/rule.h"', "mail comes before rules"),
        ("base/net/a.cpp", "<config/settings.h>", "base comes before config"),
        ("mail/text/a.cpp", '"mail/mime/part.h"', "mail/text comes before mail/mime"),
        ("daemon/reload/a.cpp", '"learner/training.h"', "the daemon never uses the learner"),
        ("daemon/decide/a.cpp", '"base/files.h"', "daemon/decide has no I/O"),
        ("daemon/decide/a.cpp", "<fstream>", "daemon/decide has no I/O"),
        ("cli/a.cpp", '"tests/support.h"', "only for developers"),
        ("mail/a.cpp", '"../rules/rule.h"', "its path from the root"),
        ("mail/a.cpp", '"a.cpp"', "its path from the root"),
    ],
)
def test_include_that_points_the_wrong_way_is_named(folder, write, source, include, reason):
    write(source, f'#include "base/error.h"\n#include {include}\n')
    [fault] = check(folder).splitlines()
    assert fault.startswith(f"{source}:2: ") and fault.endswith(reason)


@pytest.mark.parametrize(
    "source, words", [("mail/a.h", "a sentence on its job"), ("mail/new/a.cpp", "no place")]
)
def test_silent_header_or_unknown_subfolder_is_named(folder, write, source, words):
    write(source, "#pragma once\n")
    assert words in check(folder)
