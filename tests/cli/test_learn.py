import os
import pty
import resource
import subprocess
from collections import Counter
from itertools import product

import pytest
import yaml

from harness import SAMPLES, algorithms, riddle, riddle_json
from rig.common import BUILD
from made_up_mail import KEYWORDS, learned

ALGORITHMS = algorithms()
SAMPLE_MAIL = ["--ham", SAMPLES / "ham.mbox", "--spam", SAMPLES / "spam.mbox"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_same_mail_and_seed_give_the_same_bytes_on_any_number_of_threads(algorithm):
    arguments = [*SAMPLE_MAIL, "--algorithm", algorithm, "--seed", 7]
    assert learned(*arguments, "--threads", 1) == learned(*arguments, "--threads", 3)


@pytest.mark.parametrize(
    "algorithm, mode",
    [("boost", "vote"), *product(ALGORITHMS[1:], ["first-match", "vote"])],
)
def test_three_labels_are_learned_and_the_figures_are_those_of_classify(
    mailboxes, write, folder, algorithm, mode
):
    rules = write("r.yaml", learned(*mailboxes(KEYWORDS), "--algorithm", algorithm, "--mode", mode))
    riddle("check", rules)
    verdicts = riddle_json("classify", "--rules", rules, folder / "mail/*")
    assert all(f"/{one['label']}/" in one["source"] for one in verdicts)
    hits = Counter(rule for one in verdicts for rule in one["rules"] + one.get("against", []))
    for rule in yaml.safe_load(rules.read_text())["rules"]:
        assert rule["covered"] == hits[rule["id"]]
        assert rule["coverage"] == pytest.approx(rule["covered"] / 180, rel=1e-3)
        assert rule["accuracy"] == pytest.approx(rule["correct"] / rule["covered"], rel=1e-3)


def test_exact_list_of_a_tree_is_mutually_exclusive_and_exhaustive(mailboxes, write):
    rules = write("r.yaml", learned(*mailboxes(KEYWORDS), "--algorithm", "cart", "--exact"))
    [verdict] = riddle_json("check", rules)[0]["files"]
    assert (verdict["mutually_exclusive"], verdict["exhaustive"]) == ("yes", "yes")


def test_cross_validation_sees_through_rules_that_only_memorise(mailboxes, folder):
    noise = mailboxes(keywords={"ham": "same", "spam": "same"})
    [result] = riddle_json("learn", *noise, "--algorithm", "id3", "--cv", 5, "--out", folder / "r")
    assert result["training"]["errors"]["rate"] < 0.1
    assert result["cross_validation"]["errors"]["rate"] > 0.35


def test_compare_prints_a_row_for_each_algorithm(mailboxes):
    lines = riddle("learn", *mailboxes(), "--compare").stdout.splitlines()
    assert lines[0].split()[:2] == ["Algorithm", "Errors"]
    assert set(ALGORITHMS) <= {line.split()[0] for line in lines}


@pytest.mark.parametrize(
    "arguments, status, complaint",
    [
        (SAMPLE_MAIL[:2], 2, "at least two labels"),
        (
            [*SAMPLE_MAIL[:3], SAMPLES / "prize.eml"],
            1,
            "too little mail: spam has 1 distinct message",
        ),
        ([*SAMPLE_MAIL[:3], "nowhere"], 1, "nowhere: no such mailbox"),
        ([*SAMPLE_MAIL, "--algorithm", "ripper", "--max-depth", 3], 2, "does not take --max-depth"),
        ([*SAMPLE_MAIL, "--cost", "hma:spam=3"], 2, 'there is no label "hma"'),
        ([*SAMPLE_MAIL, "--max-false-positives", "0.1"], 2, "write 0.1% or 10%"),
        ([*SAMPLE_MAIL, "--cv", 50], 1, "too little mail for 50 folds"),
    ],
)
def test_failed_run_says_why_and_leaves_the_old_file(write, arguments, status, complaint):
    out = write("r.yaml", "old")
    assert complaint in riddle("learn", *arguments, "--out", out, status=status).stderr
    assert out.read_text() == "old"


def test_write_that_fails_half_way_leaves_the_old_file_and_no_draft(write, folder):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    out = write("r.yaml", "old")
    result = riddle("learn", *SAMPLE_MAIL, "--out", out, status=1, preexec_fn=small_disk)
    assert "cannot write" in result.stderr
    assert (out.read_text(), os.listdir(folder)) == ("old", ["r.yaml"])


def test_killed_run_leaves_the_old_file(write):
    out = write("r.yaml", "old")
    command = [BUILD / "riddle", "learn", *SAMPLE_MAIL[:3], "-", "--out", out]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as run:
        run.stdin.write(b"x" * 1_000_000)
        run.stdin.flush()
        run.kill()
    assert out.read_text() == "old"


def test_mail_from_a_pipe_gives_the_same_rules():
    piped = learned(*SAMPLE_MAIL[:3], "-", input=(SAMPLES / "spam.mbox").read_text())
    assert piped == learned(*SAMPLE_MAIL)


def test_progress_shows_on_a_terminal_and_only_there(folder):
    arguments = ["learn", *SAMPLE_MAIL, "--out", folder / "r"]
    assert "Reading mail" not in riddle(*arguments).stderr
    screen, terminal = pty.openpty()
    subprocess.run([BUILD / "riddle", *arguments], stderr=terminal, check=True)
    assert b"Reading mail" in os.read(screen, 4096)
