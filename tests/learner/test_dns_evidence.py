"""What is learned from the results of SPF, DKIM, DMARC and DNS lists."""

import random
import re

import pytest

from harness import riddle, riddle_json
from made_up_mail import FILLER, write_maildir
from signed_mail import ID, LISTED, LISTS, PARTNER, STRANGER, VERIFY, asking, deliver, header_values

GOOD = ["partner.example", "friend.example", "club.example"]


def results(domain, is_verified, lists="-", server=ID):
    word = "pass" if is_verified else "fail"
    return (
        f"Authentication-Results: {server}; spf={word} smtp.mailfrom={domain}; dkim=none;\n"
        f" dmarc={word} header.from={domain}\nX-Riddle-Listed: {lists}\n"
    )


def text_from(domain, dice):
    """Its words say nothing of its label."""
    words = " ".join(dice.sample(FILLER, 15))
    return f"From: a@{domain}\nMessage-ID: <{dice.getrandbits(60)}@x>\nSubject: hi\n\n{words}\n"


def mail_of(label, checked, server=ID):
    dice = random.Random(label)
    for number in range(300):
        # Half the spam forges the good senders, and the rest passes for domains of its own.
        forges = label == "spam" and number % 2 == 0
        domain = dice.choice(GOOD) if label == "ham" or forges else f"shop{number % 7}.example"
        lists = "bad-hosts" if label == "spam" and number % 3 == 0 else "-"
        head = results(domain, not forges, lists, server) if dice.random() < checked else ""
        yield (head + text_from(domain, dice)).encode()


@pytest.fixture
def learn(folder, write):
    def from_mail(ham, spam, *options, server=ID):
        config = write("c.yaml", "version: 1\nrules: learned.yaml\n" + VERIFY + LISTS)
        for label, checked in [("ham", ham), ("spam", spam)]:
            options += (
                f"--{label}",
                write_maildir(folder / label, mail_of(label, checked, server)),
            )
        said = riddle("learn", "--config", config, *options, "-o", folder / "learned.yaml").stderr
        return (folder / "learned.yaml").read_text(), said

    return from_mail


def test_verified_sender_speaks_for_ham_and_live_mail_gets_what_it_gets_stored(
    learn, name_server, serve, write
):
    rules, _ = learn(1, 1)
    assert re.search(r"from.verified: {is: partner.example}\n\s+then: ham", rules)
    assert re.search(r"listed: {is: bad-hosts}\n\s+then: spam", rules)
    assert not re.search(r"auth\.\w+: {is: (pass|none)}", rules)

    daemon = serve(rules, VERIFY + LISTS + asking(name_server()))
    text = text_from("partner.example", random.Random(1))
    for client, label in [(PARTNER, "ham"), (STRANGER, "spam"), (LISTED, "spam")]:
        answer = deliver(daemon, text, client)
        added = "".join(f"{one['name']}: {one['value']}\n" for one in answer["changes"])
        [stored] = riddle_json("classify", "--config", daemon.config, write("a.eml", added + text))
        lead = abs(stored["scores"]["spam"] - stored["scores"]["ham"])
        assert header_values(answer, "X-Riddle")[0].startswith(f"{label}; score={lead:.2f}; ")


@pytest.mark.parametrize("algorithm", ["boost", "c4.5"])
@pytest.mark.parametrize("ham, spam", [(0, 1), (1, 0)])
def test_results_that_only_one_label_has_teach_nothing(learn, ham, spam, algorithm):
    rules, said = learn(ham, spam, "--algorithm", algorithm)
    assert not re.search(r"auth\.|verified|listed", rules)
    assert "far more often" in said


def test_result_that_both_labels_get_alike_is_no_sign_of_the_one_that_was_checked_more(
    folder, write
):
    def mail(label, checked):
        dice = random.Random(label)
        for number in range(600):
            head = results("free.example", number % 2 == 0) if dice.random() < checked else ""
            word = label * 3 if dice.random() < 0.7 else ""
            yield (head + text_from("free.example", dice) + word).encode()

    options = ["--trusted-authserv-id", ID, "-o", folder / "learned.yaml"]
    for label, checked in [("ham", 0.2), ("spam", 1)]:
        options += [f"--{label}", write_maildir(folder / label, mail(label, checked))]
    riddle("learn", *options)
    text = text_from("free.example", random.Random(1))
    heads = ["", results("free.example", True), results("free.example", False)]
    paths = [write(f"{number}.eml", head + text) for number, head in enumerate(heads)]
    verdicts = riddle_json("classify", "-r", folder / "learned.yaml", *options[:2], *paths)
    assert all(abs(one["points"] - verdicts[0]["points"]) < 0.5 for one in verdicts)


def test_results_of_a_server_that_is_not_trusted_are_not_learned(learn):
    rules, _ = learn(1, 1, server="other.example")
    assert not re.search(r"auth\.|verified", rules)
