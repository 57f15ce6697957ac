"""Which mail retraining learns from, and when it refuses."""

import json
import os
import pwd
import re
import subprocess
import time

import pytest
import yaml

from harness import riddle, rule_file, word_rule
from made_up_mail import KEYWORDS
from mail_host import DAY, MailHost

NEW_SPAM = "crypto wallet airdrop"


def rules_of(host):
    return {rule["id"]: rule for rule in yaml.safe_load(host.learned.read_text())["rules"]}


def test_first_run_installs_and_a_second_changes_nothing(host):
    assert host.label_of(KEYWORDS["spam"]) == "ham"
    result = host.retrain()
    assert (result["result"], result["generation"]) == ("installed", 1)
    assert result["learned_from"] == {"ham": 100, "spam": 100}
    assert (result["trial"]["messages"], result["trial"]["errors"]) == (40, 0)
    assert [host.label_of(KEYWORDS[label]) for label in ("ham", "spam")] == ["ham", "spam"]
    assert host.retrain()["result"] == "unchanged"
    assert len(host.history()) == 1


def test_trash_drafts_and_sent_are_read_only_when_named(host):
    for folder in (".Trash", ".Drafts", ".Sent", ".Work"):
        host.add(folder, 10, KEYWORDS["ham"])
    host.configure(subfolders=True)
    assert host.retrain()["learned_from"] == {"ham": 110, "spam": 100}
    ham = ["users/*/Maildir", "users/*/Maildir/.Sent", "users/*/Maildir/.W*"]
    host.configure(mailboxes={"ham": ham, "spam": "users/*/Maildir/.Junk"})
    assert host.retrain()["learned_from"] == {"ham": 120, "spam": 100}


def test_window_and_cap_keep_the_newest_settled_mail(host):
    host.add("spam", 7, days=0.5)
    host.add("spam", 9, days=400)
    host.add("spam", 5, place="cur/{}:2,ST")
    host.add("spam", 20, NEW_SPAM, days=3)
    host.configure(max_age_days=365, max_messages=110)
    assert (
        "Picked 210 messages, with 0 corrections; left out 9 older than max_age_days, "
        "10 past max_messages, 7 younger than min_age_days."
    ) in host.run("retrain").stderr
    assert host.label_of(NEW_SPAM) == "spam"


def test_mail_with_no_date_is_as_old_as_its_file(host):
    for number, days in enumerate([0, 0, 5]):
        path = host.maildir("spam") / f"cur/{number}"
        path.write_text(host.text(KEYWORDS["spam"]))
        os.utime(path, (time.time() - days * DAY,) * 2)
    assert host.retrain()["learned_from"]["spam"] == 101


def test_mail_that_is_all_too_fresh_is_refused_with_the_setting_named(host):
    host.configure(min_age_days=60)
    assert "min_age_days" in host.retrain("--force", status=1)["reasons"][0]
    assert not host.learned.exists()


def test_own_fresh_verdicts_are_not_learned_but_corrections_are(host):
    host.add("ham", 10, NEW_SPAM, days=0, tagged="ham")
    host.add("spam", 10, "invoice overdue", days=0, tagged="spam")
    host.add("ham", 10, "mortgage rates", days=9, tagged="spam", place="new/{}")
    host.add("spam", 6, NEW_SPAM, days=0, tagged="ham")
    host.add("ham", 3, days=0, tagged="spam")
    result = host.retrain()
    assert result["learned_from"] == {"ham": 103, "spam": 106}
    assert host.label_of(NEW_SPAM) == "spam"
    assert not re.search("invoice|mortgage", host.learned.read_text())


@pytest.mark.parametrize("tagged, label", [("ham", "spam"), (None, "ham")])
def test_few_corrections_outweigh_more_mail_that_nobody_moved(host, tagged, label):
    host.add("ham", 12, "crypto wallet", tagged="ham")
    host.add("spam", 8, "crypto wallet", tagged=tagged)
    host.configure(max_false_positives="none", algorithm="cart")
    host.retrain()
    assert host.label_of("crypto wallet") == label


def test_copy_that_one_user_moved_wins_over_one_that_another_left(host):
    text = host.text(NEW_SPAM, "Date: 2 Mar 2020 12:00:00 +0000\nX-Riddle: ham; score=1\n")
    (host.maildir("ham", "ann") / "cur/1").write_text(text)
    (host.maildir("spam", "bob") / "cur/1").write_text(text)
    assert host.retrain()["learned_from"] == {"ham": 100, "spam": 101}


def test_tagged_spam_that_nothing_files_into_junk_is_not_learned_as_ham(host):
    host.add("ham", 40, KEYWORDS["spam"], tagged="spam")
    assert host.retrain()["learned_from"] == {"ham": 100, "spam": 100}


def test_swapped_labels_are_refused_unless_forced(host):
    host.retrain()
    host.configure(mailboxes={"spam": "users/*/Maildir", "ham": "users/*/Maildir/.Junk"})
    assert "look swapped: the running rules call 100 of 100 ham spam" in host.refusal()
    assert host.retrain("--force")["result"] == "installed"
    assert host.label_of(KEYWORDS["ham"]) == "spam"
    assert host.history()[-1]["origin"] == "forced"


def test_swap_is_seen_from_our_headers_with_no_running_rules(folder):
    host = MailHost(folder, count=10)
    host.add("ham", 30, KEYWORDS["spam"], tagged="spam")
    host.add("spam", 30, KEYWORDS["ham"], tagged="ham")
    assert "look swapped: riddle's own headers" in host.retrain(status=1)["reasons"][0]


@pytest.mark.parametrize("left, reason", [(0, "the mailbox is empty"), (49, "from 100 messages")])
def test_emptied_or_collapsed_mailbox_is_refused(host, left, reason):
    host.retrain()
    for path in host.files("spam")[left:]:
        path.unlink()
    assert reason in host.refusal()


def test_collapse_is_seen_after_a_plain_learn(host):
    host.state.mkdir()
    inboxes = host.folder / "users/*/Maildir"
    riddle("learn", "--ham", inboxes, "--spam", inboxes / ".Junk", "--out", host.learned)
    for path in host.files("spam")[40:] + host.files("ham")[40:]:
        path.unlink()
    assert "collapsed in size, from 200 messages to 80" in host.refusal()


def test_candidate_that_is_worse_on_new_mail_is_refused(host):
    host.retrain()
    host.add("ham", 20, days=5)
    host.add("spam", 20, days=5)
    host.configure(veto_words=KEYWORDS["ham"].split() + KEYWORDS["spam"].split())
    assert re.search(r"of 40 new messages it misfiles \d+, and the running rules 0", host.refusal())


def test_candidate_that_is_worse_is_refused_with_no_new_mail_too(host):
    host.retrain()
    host.configure(veto_words=KEYWORDS["ham"].split() + KEYWORDS["spam"].split())
    assert "the candidate is worse" in host.refusal()


def test_candidate_over_the_budget_is_refused(host):
    host.add("ham", 6, KEYWORDS["spam"], days=3)
    [reason] = host.retrain(status=1)["reasons"]
    assert "budget of 0.1%: it calls 6 of the newest 21 ham spam" in reason
    assert "budget of 0.1%" in (host.state / "report.html").read_text()


def test_dry_run_prints_the_diff_and_writes_nothing(host):
    host.run("retrain", "--dry-run")
    assert not host.state.exists()
    host.retrain()
    before = host.stored()
    host.add("spam", 10, NEW_SPAM)
    changes = host.run("retrain", "--dry-run").stdout
    assert re.search(r'added \S+: if body.shown has "crypto"', changes)
    assert host.stored() == before


@pytest.mark.parametrize("recipe", [{}, {"algorithm": "ripper"}, {"algorithm": "c5.0"}])
def test_own_files_vetoes_and_pinned_rules_survive(host, write, recipe):
    local = write("local.yaml", "# mine\n" + rule_file(word_rule("boss", "boss", "ham")))
    host.configure(rules="local.yaml, ", **recipe)
    host.add("spam", 20, NEW_SPAM)
    host.retrain()
    vetoed = next(iter(rules_of(host)))
    write("state/words.txt", "lottery\n")
    edited = (
        "rules:\n  - {id: mine, when: {body: {has: {file: words.txt}}}, then: spam, weight: 50}\n"
    )
    host.learned.write_text(host.learned.read_text().replace("rules:\n", edited))
    kept = {"pinned_rules": ["mine"], "veto_rules": [vetoed], "veto_words": ["crypto"]}
    host.configure(rules="local.yaml, ", **kept, **recipe)
    for _ in range(2):
        host.add("spam", 5)
        host.retrain("--force")
        assert vetoed not in rules_of(host) and "crypto" not in host.learned.read_text()
        assert host.label_of("lottery tickets") == "spam"
    host.run("rollback", "1")
    host.retrain("--force")
    assert rules_of(host)["mine"]["when"] == [{"body": {"has": {"file": "words.txt"}}}]
    assert local.read_text().startswith("# mine")


@pytest.mark.parametrize(
    "wrong, message",
    [
        ({"algorithm": "riper"}, 'did you mean "ripper"'),
        ({"max_false_positives": 0.1}, "ambiguous"),
        ({"options": {"beam": 3}}, "boost does not take --beam"),
        ({"ignore_fields": ["subjet"]}, 'unknown field "subjet"'),
        ({"mailboxes": {"ham": "users"}}, "two labels"),
        ({"max_age_days": 1}, "more than min_age_days"),
        ({"pinned_rules": ["a"], "veto_rules": ["a"]}, "both pinned and vetoed"),
    ],
)
def test_faulty_settings_fail_both_check_and_retrain(host, wrong, message):
    host.configure(**wrong)
    assert message in host.run("check", status=1).stderr
    assert message in host.run("retrain", status=1).stderr


def test_pinned_rule_that_is_nowhere_is_an_error(host):
    host.configure(pinned_rules=["typo"])
    assert 'pinned rule "typo"' in host.run("retrain", status=1).stderr


def test_broken_running_file_is_replaced_only_by_force_and_is_kept(host, write):
    write("state/learned.yaml", "rules: [")
    assert "cannot be loaded" in host.refusal()
    host.retrain("--force")
    assert (host.state / "generations/1.yaml").read_text() == "rules: ["
    assert "generation 1 cannot be loaded" in host.run("rollback", status=1).stderr


def test_root_reads_private_mail_but_writes_as_the_daemons_user(root, host):
    host.give_to("nobody")
    host.retrain()
    nobody = pwd.getpwnam("nobody").pw_uid
    assert {(path.stat().st_uid, path.stat().st_mode & 0o777) for path in host.stored()} == {
        (nobody, 0o640)
    }


def test_service_can_read_mail_only_with_the_right_that_the_drop_in_gives(root, host, installed):
    host.give_to("nobody")
    as_nobody = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
    right = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    retrain = [installed / "bin/riddle", "retrain", "--config", host.config]
    denied = subprocess.run(as_nobody + retrain, capture_output=True, text=True)
    assert denied.returncode == 1 and "Permission denied" in denied.stderr
    subprocess.run(as_nobody + right + retrain, check=True)
    assert host.label_of(KEYWORDS["spam"]) == "spam"


def test_mbox_files_work_as_maildirs_do(host, write):
    for label in ("ham", "spam"):
        separator = "From a@b Mon Mar  2 12:00:00 2026\n"
        write(label, "".join(f"{separator}{path.read_text()}\n" for path in host.files(label)))
    host.configure(mailboxes={"ham": "ham", "spam": "spam"}, max_messages=90)
    assert host.retrain()["learned_from"] == {"ham": 90, "spam": 90}


def test_too_little_ham_for_the_budget_is_told(host):
    warning = "too little ham to promise"
    assert warning in host.run("retrain", "--dry-run").stderr
    host.configure(max_false_positives="5%")
    assert warning not in host.run("retrain", "--dry-run").stderr


def test_first_candidate_that_catches_next_to_nothing_is_refused(folder):
    host = MailHost(folder, 0)
    for label in ("ham", "spam"):
        host.add(label, 200, "same words")
    result = host.retrain(status=1)
    assert "the candidate is of no use" in result["reasons"][0]
    assert not host.learned.exists()
    assert host.retrain("--force")["result"] == "installed"


def test_spam_left_in_the_inbox_is_named_and_does_not_count_against_the_candidate(host):
    host.retrain()
    before = set(host.files("ham"))
    host.add("ham", 10, KEYWORDS["spam"], days=40)
    strays = {path.name for path in set(host.files("ham")) - before}
    result = host.run("retrain", "--json")
    assert "These look mislabelled, and were not learned from" in result.stderr
    named = json.loads(result.stdout)["budget"]["mislabelled"]
    assert {os.path.basename(source) for source in named} == strays
    assert host.label_of(KEYWORDS["spam"]) == "spam"
