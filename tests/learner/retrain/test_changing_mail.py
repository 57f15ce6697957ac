"""Retraining on mailboxes as users keep them, and change them meanwhile."""

import os
import shutil
import subprocess

import pytest

from harness import riddle, riddle_json
from made_up_mail import KEYWORDS
from rig.common import BUILD


def test_tagged_spam_in_the_inbox_is_no_correction_until_it_is_read(host):
    host.add("ham", 4, KEYWORDS["spam"], days=10, tagged="spam", place="cur/{}:2,")
    assert "with 0 corrections; left out 4 tagged" in host.run("retrain", "-n").stderr
    for path in host.files("ham"):
        path.rename(f"{str(path).removesuffix('S')}S")
    assert "with 4 corrections" in host.run("retrain", "-n", "--force").stderr


@pytest.mark.parametrize("ham", [["users/*/Maildir"], ["users/*/Maildir", "users/*/Maildir/.*"]])
def test_folder_that_is_named_as_spam_is_not_also_ham(host, ham):
    for junk in host.folder.glob("users/*/Maildir/.Junk"):
        junk.rename(junk.with_name(".Werbung"))
    host.add(".Work", 2, KEYWORDS["ham"])
    mailboxes = {"ham": ham, "spam": ["users/*/Maildir/.Werbung"]}
    host.configure(mailboxes=mailboxes, subfolders=True)
    assert host.retrain()["learned_from"] == {"ham": 102, "spam": 100}


def test_user_whose_folder_cannot_be_entered_is_named(root, host):
    host.give_to("nobody")
    os.chmod(host.folder / "users", 0o755)
    os.chmod(host.folder / "users/bob", 0o700)
    as_nobody = {"user": "nobody", "executable": shutil.copy(BUILD / "riddle", host.folder)}
    assert "users/bob: cannot enter" in host.run("retrain", **as_nobody).stderr
    assert "users/bob: cannot enter" in host.run("doctor", status=1, **as_nobody).stdout
    assert "nobody cannot read " in host.run("doctor", status=1).stdout


def retrain_while_files_vanish(host, paths, from_reading, status):
    """Each pass opens each file once, and from this one on they are not found."""
    inject = f"inject=openat:error=ENOENT:when={(from_reading - 1) * len(paths) + 1}+"
    only = [word for path in paths for word in ("-P", path)]
    strace = ["strace", "-f", "-o", "/dev/null", *only, "-e", inject]
    command = [*strace, BUILD / "riddle", "retrain", "-j1", "--config", host.config]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == status, result.stderr
    return result.stderr


@pytest.mark.parametrize("from_reading", [2, 3, 4])
def test_junk_that_is_purged_during_a_run_is_not_learned_from(host, from_reading):
    complaint = retrain_while_files_vanish(host, host.files("spam")[7:], from_reading, status=1)
    assert "the spam collapsed while it was being read" in complaint
    assert not host.learned.exists()


def test_message_that_is_renamed_during_a_run_is_not_counted(host):
    host.retrain()
    host.add("spam", 3)
    retrain_while_files_vanish(host, host.files("spam")[:10], 2, status=0)
    assert host.history()[-1]["label_sizes"] == {"ham": 100, "spam": 93}


def test_unknown_vetoed_id_is_named_with_its_line_and_a_known_one_never(host):
    host.retrain()
    known = host.learned.read_text().split("- id: ")[1].split()[0]
    host.configure(veto_rules=[known, "spam-typo-123456"], keep=2)
    for _ in range(3):
        host.add("spam", 3)
        complaint = host.run("retrain", "--force").stderr
        assert "spam-typo-123456" in complaint and known not in complaint
    [warning] = riddle_json("check", host.config)[0]["warnings"][:1]
    assert warning["line"] == 3 and "spam-typo-123456" in warning["message"]
    assert known not in riddle("check", host.config).stderr
