import os
import pty
import random
import resource
import subprocess
from collections import Counter

import pytest
import yaml

from harness import BUILD, SAMPLES, riddle, riddle_json

ALGORITHMS = ["covering", "ripper", "hunt", "id3", "c4.5", "cart", "chaid", "c5.0"]
SAMPLE_MAIL = ["--ham", SAMPLES / "ham.mbox", "--spam", SAMPLES / "spam.mbox"]
FILLER = [a + b + c for a in "bdgk" for b in "aeiou" for c in "lmnr"]
CLUES = {"ham": "agenda minutes", "spam": "prize winner", "news": "weekly digest"}


@pytest.fixture
def mailboxes(write, folder):
    """Writes made-up mail; `mark` may add headers and a subject tag."""

    def make(labels=("ham", "spam"), mark=lambda label, number: ("", ""), clues=CLUES, name="mail"):
        dice = random.Random(1)
        for label in labels:
            for number in range(60):
                headers, tag = mark(label, number)
                words = " ".join(dice.sample(FILLER, 15) + dice.sample(clues[label].split(), 1))
                text = f"{headers}Message-ID: <{dice.random()}@x>\nSubject: {tag}{dice.choice(FILLER)}\n"
                write(f"{name}/{label}/cur/{number}", f"{text}\n{words}\n")
        return [word for label in labels for word in ("--label", f"{label}={folder / name / label}")]

    return make


def learned(*arguments, **options):
    return riddle("learn", *arguments, "--out", "-", **options).stdout


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_same_mail_and_seed_give_the_same_bytes_on_any_number_of_threads(algorithm):
    arguments = [*SAMPLE_MAIL, "--algorithm", algorithm, "--seed", 7]
    assert learned(*arguments, "--threads", 1) == learned(*arguments, "--threads", 3)


@pytest.mark.parametrize("mode", ["first-match", "vote"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_three_labels_are_learned_and_the_figures_are_those_of_classify(mailboxes, write, folder, algorithm, mode):
    rules = write("r.yaml", learned(*mailboxes(CLUES), "--algorithm", algorithm, "--mode", mode))
    riddle("check", rules)
    verdicts = riddle_json("classify", "--rules", rules, folder / "mail/*")
    assert all(f"/{one['label']}/" in one["source"] for one in verdicts)
    hits = Counter(rule for one in verdicts for rule in one["rules"] + one.get("against", []))
    for rule in yaml.safe_load(rules.read_text())["rules"]:
        assert rule["covered"] == hits[rule["id"]]
        assert rule["coverage"] == pytest.approx(rule["covered"] / 180, rel=1e-3)
        assert rule["accuracy"] == pytest.approx(rule["correct"] / rule["covered"], rel=1e-3)


def test_exact_list_of_a_tree_is_mutually_exclusive_and_exhaustive(mailboxes, write):
    rules = write("r.yaml", learned(*mailboxes(CLUES), "--algorithm", "cart", "--exact"))
    [verdict] = riddle_json("check", rules)[0]["files"]
    assert (verdict["mutually_exclusive"], verdict["exhaustive"]) == ("yes", "yes")


def test_cross_validation_sees_through_rules_that_only_memorise(mailboxes, folder):
    noise = mailboxes(clues={"ham": "same", "spam": "same"})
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
        ([*SAMPLE_MAIL[:3], SAMPLES / "prize.eml"], 1, "too little mail: spam has 1 distinct message"),
        ([*SAMPLE_MAIL[:3], "nowhere"], 1, "nowhere: no such mailbox"),
        ([*SAMPLE_MAIL, "--algorithm", "ripper", "--max-depth", 3], 2, "does not take --max-depth"),
        ([*SAMPLE_MAIL, "--cost", "hma:spam=3"], 2, 'there is no label "hma"'),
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


def test_filter_headers_mailbox_headers_and_subject_tags_on_junk_change_nothing(mailboxes):
    def as_filtered(label, number):
        headers = f"X-Riddle: {label}\nReturn-Path: <{label}@x>\nStatus: {label}\n"
        if label == "ham":
            return headers, ""
        return headers + "X-Spam-Flag: YES\nX-Keywords: Junk\n", ["[SPAM] ", "***SPAM*** "][number % 2]

    assert learned(*mailboxes(mark=as_filtered, name="marked")) == learned(*mailboxes())


def test_duplicates_count_once_and_a_conflict_is_reported(mailboxes, write, folder):
    arguments = mailboxes()
    once = learned(*arguments)
    copy = "Received: by x\n" + (folder / "mail/ham/cur/1").read_text()
    write("mail/ham/new/again", copy)
    write("mail/spam/new/other", copy)
    result = riddle("learn", *arguments, "--out", "-")
    assert result.stdout == once
    assert "left out 2 duplicates" in result.stderr
    assert "ham/cur/1) and spam (" in result.stderr


def test_progress_shows_on_a_terminal_and_only_there(folder):
    arguments = ["learn", *SAMPLE_MAIL, "--out", folder / "r"]
    assert "Reading mail" not in riddle(*arguments).stderr
    screen, terminal = pty.openpty()
    subprocess.run([BUILD / "riddle", *arguments], stderr=terminal, check=True)
    assert b"Reading mail" in os.read(screen, 4096)
