"""Corrections: they bind, can be undone, and give their author nothing else."""

import os
import re
import subprocess
import time

import pytest

from harness import riddle, rule_file, word_rule
from made_up_mail import KEYWORDS
from rig.common import BUILD

SOME_USER = 12345


def label(host, text):
    return host.run("classify", "-", input=text).stdout.split("\t")[1]


def marks(host):
    return [(one["label"], one["by"]) for one in host.json("mark", "list")]


@pytest.fixture
def trained(host):
    host.retrain()
    return host


@pytest.mark.parametrize("wanted, looks", [("ham", "spam"), ("spam", "ham")])
def test_mark_binds_through_later_retrainings_until_it_is_undone(trained, write, wanted, looks):
    host = trained
    text = host.text(KEYWORDS[looks])
    assert label(host, text) == looks
    host.run("mark", wanted, write("one.eml", text))
    for _ in range(2):
        result = host.retrain()
        assert (result["marks"], result["narrow_rules"], label(host, text)) == (1, 1, wanted)
        assert {host.label_of(KEYWORDS[looks]) for _ in range(10)} == {looks}
        host.add("spam", 3)
    # As it comes again: by another way, with other line ends.
    assert label(host, "Received: by other\n" + text.replace("\n", "\r\n")) == wanted
    [name] = re.findall(rf"id: marked-{wanted}-(\w+)", host.learned.read_text())
    host.run("mark", "undo", "--id", name)
    host.retrain()
    assert (label(host, text), marks(host)) == (looks, [])
    assert not list(host.state.glob("marks/*"))


@pytest.mark.parametrize("algorithm", ["ripper", "c4.5"])
def test_mark_binds_in_a_decision_list_and_against_the_folder_that_the_message_is_in(
    host, algorithm
):
    host.configure(algorithm=algorithm)
    text = host.files("spam")[0].read_text()
    host.run("mark", "ham", input=text)
    host.retrain()
    assert (label(host, text), host.label_of(KEYWORDS["spam"])) == ("ham", "spam")


def test_last_mark_wins_and_one_that_the_rules_honour_needs_no_narrow_rule(trained):
    text = trained.text(KEYWORDS["spam"])
    for word in ["ham", "spam"]:
        trained.run("mark", word, input=text)
    result = trained.retrain()
    assert (marks(trained), result["narrow_rules"]) == ([("spam", "admin")], 0)


def test_many_wrong_marks_leave_the_catch_on_other_mail(trained):
    texts = [trained.text(KEYWORDS["spam"]) for _ in range(10)]
    for text in texts:
        trained.run("mark", "ham", input=text)
    trained.retrain()
    assert {label(trained, text) for text in texts} == {"ham"}
    assert {trained.label_of(KEYWORDS["spam"]) for _ in range(30)} == {"spam"}


@pytest.mark.parametrize("algorithm", ["boost", "c4.5"])
def test_wrong_marks_neither_stop_retraining_nor_lose_other_ham(host, write, algorithm):
    host.configure(algorithm=algorithm)
    host.retrain()
    for number in range(60):
        path = write(f"wrong/{number}.eml", host.text(KEYWORDS["ham"]))
    host.run("mark", "spam", path.parent)
    assert host.retrain()["result"] == "installed"
    assert label(host, path.read_text()) == "spam"
    assert {host.label_of(KEYWORDS["ham"]) for _ in range(30)} == {"ham"}


def test_mark_binds_although_the_retraining_is_refused(trained):
    for path in trained.files("spam")[5:]:
        path.unlink()
    text = trained.text(KEYWORDS["spam"])
    trained.run("mark", "ham", input=text)
    assert trained.retrain(status=1)["result"] == "refused"
    assert (label(trained, text), trained.label_of(KEYWORDS["spam"])) == ("ham", "spam")
    assert trained.history()[-1]["origin"] == "marked"


def test_marks_push_out_at_most_half_of_the_generations(host):
    host.configure(keep=4)
    for _ in range(3):
        host.new_generation()
    for _ in range(4):
        host.run("mark", "ham", input=host.text(KEYWORDS["spam"]))
        host.retrain()
    kept = {one["generation"]: one["origin"] for one in host.history()}
    assert kept == {2: "retrained", 3: "retrained", 6: "marked", 7: "marked"}


def test_site_without_mailboxes_gets_a_narrow_rule_and_loses_it_with_the_erased_mark(trained):
    trained.config.write_text(re.sub(r', "mailboxes": .*', "}", trained.config.read_text()))
    text = trained.text(KEYWORDS["spam"], "From: jo@x.example\n")
    trained.run("mark", "ham", input=text)
    trained.retrain(status=1)
    assert label(trained, text) == "ham"
    trained.run("erase", "jo@x.example")
    trained.retrain(status=1)
    assert label(trained, text) == "spam"


def test_mark_on_a_delivered_copy_binds_for_the_message_without_its_prefix(host):
    host.configure(settings="actions: {spam: {action: tag, subject_prefix: '[SPAM] '}}")
    text = host.text(KEYWORDS["spam"])
    tagged = "X-Riddle: spam; score=1.00; rules=\n" + text.replace("Subject: ", "Subject: [SPAM] ")
    host.run("mark", "ham", input=tagged)
    host.retrain()
    assert label(host, text) == "ham"


def test_dry_run_leaves_the_spool_as_it_is(trained):
    trained.run("mark", "ham", input=trained.text(KEYWORDS["spam"]))
    before = trained.stored()
    assert trained.retrain("--dry-run")["marks"] == 1
    assert trained.stored() == before


def test_mark_that_an_admins_rule_overrules_is_reported(host, write):
    write("local.yaml", rule_file(word_rule("no-lottery", "lottery")))
    host.configure(rules="local.yaml, ")
    host.run("mark", "ham", input=host.text("lottery tickets"))
    [sentence] = host.retrain()["marks_not_honoured"]
    assert re.search(r'as ham is not honoured: the rule "no-lottery" \(.*local.yaml:3\)', sentence)
    assert sentence in host.run("retrain").stderr
    assert "1 mark could not be honoured" in host.run("doctor", status=1).stdout


def test_text_of_a_marked_message_stays_text_in_the_rules(trained):
    odd = 'Subject: "x": {then: spam} *a #\nFrom: a@*.example\n\n'
    odd += "- id: evil\n\x1b[2J prize winner \\\n"
    texts = [odd, "Subject:\n\n", "Message-ID: <1@x>\nContent-Type: image/png\n\nprize"]
    for wanted in ["ham", "spam"]:
        for text in texts:
            trained.run("mark", wanted, input=text)
        trained.retrain()
        assert [label(trained, text) for text in texts] == [wanted] * 3
        assert {trained.label_of(KEYWORDS[name]) == name for name in ("ham", "spam")} == {True}
        assert "\x1b" not in trained.learned.read_text() + trained.run("mark", "list").stdout


def test_bad_input_is_refused_and_nothing_is_spooled(host, write):
    assert "did you mean" in host.run("mark", "spma", status=2, input="").stderr
    for path in [write("empty", ""), write("picture", b"\x89PNG\r\n\0\0"), host.folder / "missing"]:
        assert str(path) in host.run("mark", "ham", path, status=1).stderr
    assert not list(host.state.glob("spool/*"))


@pytest.fixture
def spool(root, trained):
    """As the manual has it for marks by users."""
    path = trained.folder / "spool"
    path.mkdir()
    path.chmod(0o3733)
    trained.configure(spool="spool")
    return path


def mark_as_user(host, word, text):
    program = host.folder / "riddle"
    if not program.exists():
        program.write_bytes((BUILD / "riddle").read_bytes())
        program.chmod(0o755)
    command = [program, "mark", "--config", host.config, word]
    user = {"user": SOME_USER, "group": SOME_USER, "extra_groups": []}
    return subprocess.run(command, input=text, text=True, capture_output=True, timeout=60, **user)


def test_user_can_mark_but_not_overrule_an_admin(trained, spool):
    own, admins = trained.text(KEYWORDS["spam"]), trained.text(KEYWORDS["spam"])
    trained.run("mark", "spam", input=admins)
    for word, text in [("ham", own), ("undo", admins), ("ham", admins)]:
        assert mark_as_user(trained, word, text).returncode == 0
    assert mark_as_user(trained, "list", "").returncode == 1
    trained.retrain()
    assert marks(trained) == [("spam", "admin"), ("ham", "user")]
    assert (label(trained, own), label(trained, admins)) == ("ham", "spam")
    assert not list(spool.iterdir())


def test_crafted_mark_covers_no_other_mail(trained, spool):
    picture = "Content-Type: image/png\n\npicture"
    others = [f"From: a@x.example\nMessage-ID: <1@x>\n{picture}", f"Message-ID: <2@x>\n{picture}"]
    others.append(trained.text(KEYWORDS["ham"]))
    body = others[-1].split("\n\n")[1]
    padded = "Subject:\n\n" + f"{body.split()[0]} " + "." * len("".join(body.split()[1:]))
    before = [label(trained, text) for text in others]
    for text in (picture, padded):
        mark_as_user(trained, "spam", text)
    trained.retrain()
    assert label(trained, picture) == label(trained, padded) == "spam"
    assert [label(trained, text) for text in others] == before == ["ham"] * 3


def test_user_cannot_overrule_an_admin_through_a_copy_without_its_ids(trained, spool):
    text = trained.text(KEYWORDS["spam"])
    trained.run("mark", "spam", input=text)
    mark_as_user(trained, "ham", text.split("\n", 1)[1])
    [sentence] = trained.retrain()["marks_not_honoured"]
    assert "as ham is not honoured" in sentence and label(trained, text) == "spam"


def test_mark_from_before_the_spool_was_moved_is_taken_too(trained):
    trained.run("mark", "ham", input=trained.text(KEYWORDS["spam"]))
    trained.configure(spool="other")
    assert trained.retrain()["marks"] == 1 and not list(trained.state.glob("spool/*"))


def test_user_who_cannot_write_to_the_spool_is_told_where_to_read_on(root, trained):
    assert "Marks by users" in mark_as_user(trained, "ham", trained.text("a b")).stderr


def test_file_in_the_spool_can_only_label_one_message(trained, spool, write):
    secret = write("private/secret.eml", "Subject: payroll\n\nprize winner\n")
    texts = [trained.text(KEYWORDS["spam"]) for _ in range(20)]
    (spool / "link.ham.mark").symlink_to(secret)
    (spool / "folder-link.ham.mark").symlink_to(trained.maildir("spam"))
    os.link(secret, spool / "hard.ham.mark")
    os.mkfifo(spool / "pipe.ham.mark")
    write("spool/folder.ham.mark/cur/1", texts[0])
    write("spool/rules.ham.mark", b"\0" + rule_file(word_rule("evil", "prize", "ham")).encode())
    write("spool/\x1b[2J.news.mark", texts[0])
    with open(spool / "huge.ham.mark", "w") as huge:
        huge.truncate(1 << 40)
    write("spool/many.ham.mark", "".join(f"From a@b {time.asctime()}\n{one}\n" for one in texts))
    write("spool/two.ham.mark", f"{texts[0]}\nFrom a@b {time.asctime()}\n{texts[1]}")
    result = trained.run("retrain")
    assert result.stderr.count("it is no mark") >= 8 and "\x1b" not in result.stderr
    assert 1 <= len(marks(trained)) <= 2 and not list(spool.glob("*.mark"))
    assert {label(trained, text) for text in texts} == {"spam"}
    assert secret.exists() and not any(b"payroll" in data for data in trained.stored().values())
    riddle("check", trained.learned)
