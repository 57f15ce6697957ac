import re
import stat

import pytest
import yaml

from harness import riddle, riddle_json
from made_up_mail import learned
from rig.common import ROOT


def rules_of(text):
    return yaml.safe_load(text)["rules"]


def test_filter_headers_mailbox_headers_and_subject_tags_on_junk_change_nothing(mailboxes):
    def as_filtered(label, number):
        headers = f"X-Riddle: {label}\nReturn-Path: <{label}@x>\nStatus: {label}\n"
        if label == "ham":
            return headers, ""
        return (
            headers + "X-Spam-Flag: YES\nX-Keywords: Junk\n",
            ["[SPAM] ", "***SPAM*** "][number % 2],
        )

    assert learned(*mailboxes(mark=as_filtered, name="marked")) == learned(*mailboxes())


def test_own_spam_headers_and_prefix_with_points_change_nothing_even_if_allowed(mailboxes, write):
    def as_filtered(label, number):
        headers = f"X-Spam-Status: {label} it is\n"
        if label == "ham" or number % 2:
            return headers, ""
        return headers + "X-Riddle: spam\n", f"Werbung {number}.5 Punkte: "

    actions = "actions: {spam: {subject_prefix: 'Werbung {points} Punkte:'}}"
    config = write("riddle.yaml", f"version: 1\nrules: a\nspam_headers: true\n{actions}\n")
    options = ["--allow-header", "X-Spam-Status", "--config", config]
    marked = mailboxes(mark=as_filtered, name="marked")
    assert rules_of(learned(*marked, *options)) == rules_of(learned(*mailboxes(), *options))
    assert "x-spam-status" in learned(*marked, *options[:2])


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


def test_unlisted_header_that_gives_the_label_away_is_left_out_with_a_warning(mailboxes):
    arguments = mailboxes(mark=lambda label, number: ("X-Acme: 1\n" * (label == "spam"), ""))
    result = riddle("learn", *arguments, "--out", "-")
    assert "--allow-header x-acme" in result.stderr
    assert "x-acme" not in result.stdout
    assert "header.x-acme" in learned(*arguments, "--allow-header", "X-Acme")


def test_unlisted_subject_tag_that_gives_the_label_away_is_left_out(mailboxes):
    arguments = mailboxes(mark=lambda label, number: ("", "[Werbung] " * (label == "spam")))
    result = riddle("learn", *arguments, "--out", "-")
    assert 'subject tag "[werbung]"' in result.stderr
    assert not re.search(r"werbung|subject.shown: {contains|subject.capitals", result.stdout)


def test_dates_recipients_and_the_sites_own_names_and_relays_are_not_learned(mailboxes):
    def through_the_site(label, number):
        if label == "ham":
            return "Received: by mx.acmeco.org for <robin@acmeco.org>\nTo: talk@lists.org\n", ""
        return (
            "Received: from backup.acmeco.org ([93.184.216.34]) by mx.acmeco.org\n"
            "Received: from bulk.sender.org ([198.18.0.1]) by backup.acmeco.org\n"
            "To: robin@acmeco.org\nFrom: robin@acmeco.org\n"
        ) * (number % 2), "robin acmeco 2019 friday "

    text = learned(*mailboxes(mark=through_the_site), "--ignore-field", "header")
    assert not re.search(r"acmeco|robin|has: .?2019|friday|\b93\.\d+\.\d+\.0/|talk", text)
    assert re.search(r"sender\.org|198\.", text)


def test_word_of_only_two_messages_is_never_quoted_and_the_file_is_private(mailboxes, folder):
    arguments = mailboxes(mark=lambda label, n: ("", "hunter " * (label == "spam" and n < 2)))
    riddle("learn", *arguments, "--out", folder / "r")
    assert "hunter" not in (folder / "r").read_text()
    assert stat.S_IMODE((folder / "r").stat().st_mode) == 0o640


def test_admins_can_ignore_fields_and_veto_words_and_rules(mailboxes):
    arguments = mailboxes()
    strongest = rules_of(learned(*arguments))[0]["id"]
    assert strongest not in learned(*arguments, "--veto-rule", strongest)
    assert "prize" not in learned(*arguments, "--veto-word", "PRIZE")
    assert "- body" not in learned(*arguments, "--ignore-field", "body")


def test_rules_are_bounded_strongest_first_and_keep_their_ids_on_other_mail(mailboxes):
    small = rules_of(learned(*mailboxes(), "--max-rules", 10))
    large = rules_of(learned(*mailboxes(name="more", count=200)))
    assert len(small) <= 10 < len(large)
    assert [rule["weight"] for rule in large] == sorted((r["weight"] for r in large), reverse=True)
    assert all(len(rule["when"]) <= 4 for rule in large)
    prize = [{"body.shown": {"has": "prize"}}]
    assert len({rule["id"] for rule in small + large if rule["when"] == prize}) == 1


def test_any_text_from_mail_survives_the_trip_through_yaml(mailboxes, write):
    odd = ["null", "007", "no", "日本", "'", '"', "#", "{", "\\", "*", "&", ":", "😀"]

    def oddly(label, number):
        return "", f"{odd[number % len(odd)]} " * (label == "spam")

    rules = write(
        "r.yaml", learned(*mailboxes(mark=oddly, keywords={"ham": "x", "spam": "x"}, count=130))
    )
    tests = [rule["when"][0].get("subject.shown", {}) for rule in rules_of(rules.read_text())]
    assert set(odd) - {"日本"} <= {operand for test in tests for operand in test.values()}
    quoting = [rule for rule in rules_of(rules.read_text()) if "subject.shown" in rule["when"][0]]
    assert all(rule["covered"] > 0 for rule in quoting)
    assert riddle_json("check", rules)[0]["errors"] == []


def test_too_little_ham_for_the_budget_is_said_plainly(mailboxes):
    result = riddle("learn", *mailboxes(), "--out", "-")
    assert (
        "too little ham to promise 0.1%: that takes 999 messages, and there are 60" in result.stderr
    )


def test_mislabelled_messages_are_listed(mailboxes, folder):
    arguments = mailboxes(count=400)
    for number in range(10):
        (folder / f"mail/spam/cur/{number}").rename(folder / f"mail/ham/cur/stray{number}")
    [result] = riddle_json("learn", *arguments, "--out", folder / "r")
    listed = result["budget"]["mislabelled"]
    assert listed and all("stray" in source for source in listed)


@pytest.mark.parametrize("algorithm", ["ripper", "cart", "c5.0"])
def test_budget_drops_the_loose_rules_of_a_classic_algorithm(mailboxes, algorithm):
    keywords = {"ham": "agenda " * 9 + "offer", "spam": "prize offer"}
    mail = mailboxes(keywords=keywords, count=400)
    arguments = ["learn", *mail, "--algorithm", algorithm, "--cv", 3]
    [loose] = riddle_json(*arguments)
    [tight] = riddle_json(*arguments, "--max-false-positives", "1%")
    assert loose["cross_validation"]["ham_lost"]["rate"] > 0.05
    assert tight["cross_validation"]["ham_lost"]["rate"] <= 0.02
    assert tight["cross_validation"]["spam_missed"]["rate"] < 0.6


def test_public_mail_as_shipped_or_as_filtered_teaches_what_clean_mail_does(corpus, folder):
    added = (
        rb"(?im)^(x-keywords|x-uidl?|status|x-status|content-length|lines|delivery-date|x-spam.*?):"
    )
    for path in corpus.glob("train/*/cur/*"):
        head, blank, body = path.read_bytes().partition(b"\n\n")
        clean = re.sub(added + rb".*\n(?:[ \t].*\n)*", b"", head + b"\n")
        filtered = clean
        if path.parent.parent.name == "spam":
            marks = b"X-Spam-Flag: YES\nX-Bogosity: Spam\nX-Riddle: spam\nX-Acme-Gate: 1\n"
            filtered = marks + re.sub(rb"(?im)^Subject:", b"Subject: [SPAM]", clean)
        for name, headers in [("clean", clean), ("filtered", filtered)]:
            copy = folder / name / path.relative_to(corpus / "train")
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(headers + blank[1:] + body)

    def outcome_of(mail):
        rules = folder / "rules.yaml"
        rules.write_text(learned("--ham", mail / "ham", "--spam", mail / "spam"))
        test = ["--ham", corpus / "test/ham", "--spam", corpus / "test/spam"]
        [result] = riddle_json("eval", "--rules", rules, *test)
        votes = {rule["id"]: rule["weight"] for rule in rules_of(rules.read_text())}
        return votes, result["errors"]["count"]

    clean = outcome_of(folder / "clean")
    assert outcome_of(folder / "filtered") == clean
    assert outcome_of(corpus / "train") == clean


def test_ids_are_those_that_earlier_releases_gave_so_vetoes_and_pins_still_hold():
    site = ROOT / "tests/release/1b826e7/site"
    mail = ["--ham", site / "mail/ham.mbox", "--spam", site / "mail/spam.mbox"]

    def ids_in(text):
        rules = rules_of(text.replace(".shown:", ":"))
        return {(str(rule["when"]), rule["then"]): rule["id"] for rule in rules}

    before, now = ids_in((site / "learned-by-boost.yaml").read_text()), ids_in(learned(*mail))
    common = before.keys() & now.keys()
    assert len(common) > 20 and all(before[key] == now[key] for key in common)


def test_covering_prefers_a_word_to_punctuation_and_to_an_absent_word(mailboxes):
    arguments = mailboxes(keywords={"ham": "agenda", "spam": "prize!"})
    [rule] = rules_of(learned(*arguments, "--algorithm", "covering"))
    assert rule["when"] == [{"body.shown": {"has": "prize"}}]
