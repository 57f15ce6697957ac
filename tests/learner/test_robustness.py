"""The default learner under tricks, wrong labels, little mail and narrow ham."""

import email
import re
from random import Random

import pytest
import yaml

from harness import SAMPLES, riddle, riddle_json
from made_up_mail import remixed_samples, write_maildir
from rig import tricks

HAM, SPAM = (list(remixed_samples(label, n, 1)) for label, n in [("ham", 1200), ("spam", 400)])
NEW_HAM, NEW_SPAM = (list(remixed_samples(label, 500, 2)) for label in ("ham", "spam"))
NOTES = [
    f"{headers}Subject: {subject}\n\n{body}\n".encode()
    for headers in ["", "From: jo@gals.example\nMessage-ID: <1@gals.example>\n"]
    for subject, body in [("", ""), ("Thursday", "Ok."), ("", "Thursday"), ("Hi", "Thank you!")]
]
RUSSIAN = "Встреча в среду, если никто не против. Отчёт я пришлю завтра. " * 3


class Site:
    def __init__(self, folder, ham, spam, *options):
        self.folder, self.rules = folder, folder / "rules.yaml"
        ham, spam = write_maildir(folder / "ham", ham), write_maildir(folder / "spam", spam)
        arguments = ["--ham", ham, "--spam", spam, "--out", self.rules, *options]
        self.said = riddle("learn", *arguments).stderr

    def verdicts(self, messages):
        tried = write_maildir(self.folder / str(len(list(self.folder.iterdir()))), messages)
        return riddle_json("classify", "--rules", self.rules, tried)

    def called_spam(self, messages):
        return sum(one["label"] == "spam" for one in self.verdicts(messages)) / len(messages)

    def scores(self, messages):
        totals = [one["scores"] for one in self.verdicts(messages)]
        return [one.get("spam", 0) - one.get("ham", 0) for one in totals]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("site"), HAM, SPAM)


def with_trick(trick):
    return [tricks.disguised(data, trick) for data in NEW_SPAM]


def test_plain_spam_is_caught_within_the_budget(site):
    assert site.called_spam(NEW_SPAM) > 0.97
    assert site.called_spam(NEW_HAM) <= 0.004
    assert "warning" not in site.said


@pytest.mark.parametrize("name", tricks.TRICKS)
def test_trick_buys_little(site, name):
    trick, share_kept = tricks.TRICKS[name]
    assert site.called_spam(with_trick(trick)) >= share_kept * site.called_spam(NEW_SPAM)


def test_padding_with_the_sites_own_ham_buys_little(site):
    prose = email.message_from_bytes(NEW_HAM[0]).get_payload()
    assert site.called_spam(with_trick(tricks.padded(prose))) >= 0.7


@pytest.mark.parametrize(
    "trick_with", [tricks.plain_alternative, lambda text: tricks.hidden("<div hidden>", text)]
)
def test_text_and_links_that_nobody_reads_never_speak_for_ham(site, trick_with):
    hammy = " ".join(email.message_from_bytes(data).get_payload() for data in HAM[:20])
    hammy += '<a href="http://balh.example/wiki">wiki</a>'
    before, after = (site.scores(with_trick(trick_with(text))) for text in ("", hammy))
    assert all(now >= was - 1e-6 for was, now in zip(before, after))


def test_no_rule_for_ham_rests_on_a_free_header_and_none_on_an_absent_word(site):
    for rule in yaml.safe_load(site.rules.read_text())["rules"]:
        when = str(rule["when"])
        assert not re.search(r"'not': {'(body|subject)|'exists': False", when)
        if rule["then"] == "ham":
            fields = " ".join(field for condition in rule["when"] for field in condition)
            assert not re.search("reply|references|list-|agent|mailer|hidden", fields)
            assert "{'contains'" not in when


def test_word_that_mixes_scripts_is_evidence_though_no_mail_had_one(site):
    plain = b"Content-Type: text/plain; charset=utf-8\n" + NEW_HAM[0]
    [without, mixed] = site.verdicts([plain + b"Paypal\n", plain + "Pаypal\n".encode()])
    assert mixed["scores"]["spam"] > without["scores"].get("spam", 0)
    assert any("mixed-scripts" in rule for rule in mixed["against"])


@pytest.mark.parametrize(
    "kind, letter",
    [
        ("plain", RUSSIAN + "Cпасибо!"),  # Its first letter is from the Latin keyboard.
        ("html", f"<div>{RUSSIAN}</div>"),
        ("html", "<div>" + "Η συνάντηση θα γίνει την Τετάρτη, αν συμφωνείτε. " * 4 + "</div>"),
    ],
    ids=["mixed word", "Russian HTML", "Greek HTML"],
)
def test_mail_is_not_spam_for_a_language_that_was_not_learned(site, kind, letter):
    head = f"From: jo@gals.example\nSubject: План\nContent-Type: text/{kind}; charset=utf-8\n\n"
    assert site.called_spam([(head + letter).encode()]) == 0


@pytest.mark.parametrize("count", [1, 2, len(SPAM) * 4 // 100, len(SPAM) // 10])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_spam_in_the_inbox_costs_little_and_is_named(site, folder, count, seed):
    spam = Random(seed).sample(SPAM, len(SPAM))
    misled = Site(folder, HAM + spam[:count], spam[count:])
    assert misled.called_spam(NEW_SPAM) >= site.called_spam(NEW_SPAM) - 0.05
    assert misled.called_spam(NEW_HAM) <= 0.004
    named = [int(number) for number in re.findall(r"ham/cur/(\d+) \(filed as ham", misled.said)]
    assert named and named[0] >= len(HAM)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_small_site_catches_most_spam_and_is_told_its_budget(folder, seed):
    small = Site(folder, Random(seed).sample(HAM, 300), Random(seed).sample(SPAM, 40))
    assert small.called_spam(NEW_SPAM) >= 0.8
    assert small.called_spam(NEW_HAM) <= 0.01
    assert re.search(r"The budget is 0\.3\d% instead.* catch about \d+% of spam", small.said)


def test_budget_that_was_stated_is_not_raised(folder):
    default = Site(folder / "a", HAM[:100], SPAM[:40])
    stated = Site(folder / "b", HAM[:100], SPAM[:40], "--max-false-positives", "0.1%")
    assert "With a budget of 0.1% of ham" in stated.said
    assert "The budget stays, but expect to lose up to 0.99% of ham" in stated.said
    assert stated.scores(NEW_SPAM[:1]) < default.scores(NEW_SPAM[:1])


def test_one_mailing_list_draws_a_warning_and_makes_no_other_mail_spam(folder):
    posted = [tricks.disguised(data, tricks.forged(tricks.REPLY, tricks.LIST)) for data in HAM]
    as_page = tricks.hidden("<div>", "")
    narrow = Site(folder, posted, [tricks.disguised(data, as_page) for data in SPAM])
    assert "warning: the ham is narrow" in narrow.said
    newsletters = [
        tricks.disguised(re.sub(rb"(?s).*?(Subject:.*?\n).*?\n\n", rb"\1\n", data, 1), as_page)
        for data in NEW_HAM
    ]
    assert narrow.called_spam(newsletters) <= 0.01
    assert narrow.called_spam(NOTES) == 0
    assert narrow.called_spam(NEW_SPAM) >= 0.7


def test_bare_note_is_ham_even_with_the_headers_of_spam(site):
    assert site.called_spam(NOTES) == 0
    as_spam_is_sent = [re.sub(rb"(?s)Subject.*?\n(.*?\n\n).*", rb"\1Ok.\n", m) for m in NEW_SPAM]
    assert site.called_spam(as_spam_is_sent) == 0


def test_bare_note_is_ham_under_rules_from_the_sample_mail(write, folder):
    mail = ["--ham", SAMPLES / "ham.mbox", "--spam", SAMPLES / "spam.mbox"]
    rules = write("r.yaml", riddle("learn", *mail, "--out", "-").stdout)
    verdicts = riddle_json("classify", "--rules", rules, write_maildir(folder / "notes", NOTES))
    assert {one["label"] for one in verdicts} == {"ham"}


def test_reasons_add_up_to_the_scores(site, folder):
    mail = write_maildir(folder / "mail", NEW_SPAM[:10] + NEW_HAM[:10])
    bias = yaml.safe_load(site.rules.read_text())["bias"]
    for verdict in riddle_json("explain", "--rules", site.rules, mail):
        reasons = verdict["explanation"]
        for label, total in verdict["scores"].items():
            votes = sum(one["vote"] for one in reasons if one["label"] == label)
            assert votes + bias.get(label, 0) == pytest.approx(total, abs=1e-7)
        assert reasons[0]["vote"] == pytest.approx(reasons[0]["weight"] * verdict["scale"], 1e-4)
    text = riddle("explain", "--rules", site.rules, mail / "cur/0000").stdout
    assert re.search(r"with \d+ rules voting, each weight counts [\d.]+ times", text)
