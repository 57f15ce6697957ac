"""Reloads and real mail, in bulk, through Postfix."""

import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml

from harness import message, on_both_engines, riddle, riddle_json, rule_file, tags_of, word_rule
from rig.common import replace, wait_for
from rig.mta import on_the_wire


@on_both_engines
def test_200_reloads_under_traffic_fail_no_message_and_mix_no_versions(serve, postfix):
    def version(number):
        # A header rule and a body rule: a message that saw two versions would show it.
        early = f"{{id: early{number}, when: {{subject: {{has: hi}}}}, then: spam}}"
        return rule_file(early, word_rule(f"late{number}", "hello"), heading="mode: vote\n")

    daemon = serve(version(0))
    mta = postfix(daemon)
    done = threading.Event()

    def traffic():
        sent = 0
        with mta.connect() as smtp:
            while not done.is_set() and sent < 5000:
                smtp.sendmail("a@b.example", "b@example.test", on_the_wire(message()))
                sent += 1
        return sent

    with ThreadPoolExecutor() as pool:
        senders = [pool.submit(traffic) for _ in range(3)]
        try:
            for number in range(1, 201):
                replace(daemon.rules, version(number))
                daemon.process.send_signal(signal.SIGHUP)
                daemon.wait_for_log(f"rules=early{number},")
        finally:
            done.set()
    tags = [tags_of(data) for data in mta.take(sum(sender.result() for sender in senders))]
    versions = [
        re.fullmatch(rb"spam; score=2.00; rules=early(\d+),late\1", tag)[1] for [tag] in tags
    ]
    assert len(set(versions) - {b"0"}) == 200


def message_in(path):
    """A `From ` line among a file's headers is the mailbox's, and no part of the message."""
    head, blank, body = path.read_bytes().partition(b"\n\n")
    return re.sub(rb"(?m)^From \S+ .*\d{4}\n", b"", head) + blank + body


def send_numbered(mta, paths, client=None):
    def send_share(first):
        with mta.connect() as smtp:
            if client:
                assert smtp.docmd("XCLIENT", client)[0] == 220
            for number in range(first, len(paths), 4):
                data = on_the_wire(message_in(paths[number]))
                smtp.sendmail("a@b.example", f"m{number}@example.test", data)

    with ThreadPoolExecutor() as pool:
        list(pool.map(send_share, range(4)))


def number_of(data):
    return int(re.search(rb"Delivered-To: m(\d+)@", data)[1])


@on_both_engines
def test_ripper_rules_tag_unseen_mail_rightly_and_as_classify_does(serve, postfix, corpus):
    mailboxes = ["--ham", corpus / "train/ham", "--spam", corpus / "train/spam"]
    daemon = serve(riddle("learn", "--algorithm", "ripper", *mailboxes, "--out", "-").stdout)
    mta = postfix(daemon)
    paths = sorted(corpus.glob("test/*/cur/*"))

    send_numbered(mta, paths)
    live = {}
    for data in mta.take(len(paths)):
        [tag] = tags_of(data)
        label, rules = re.fullmatch(r"(\w+); score=.*; rules=(.*)", tag.decode()).groups()
        live[str(paths[number_of(data)])] = (label, rules)

    verdicts = riddle_json("classify", "--rules", daemon.rules, corpus / "test/*")
    assert live == {one["source"]: (one["label"], ",".join(one["rules"])) for one in verdicts}
    right = sum(live[str(path)][0] == path.parent.parent.name for path in paths)
    print(f"{corpus.name}: {right} of {len(paths)} tagged rightly")
    assert right / len(paths) >= 0.96


def test_delivered_mail_triggers_the_learned_rules_that_it_triggered_live(serve, postfix, corpus):
    rules = riddle(
        "learn", "--ham", corpus / "train/ham", "--spam", corpus / "train/spam", "--out", "-"
    )
    daemon = serve(rules.stdout, "actions: {spam: {headers: {X-Spam-Flag: 'YES'}}}")
    mta = postfix(daemon)
    # A client that the rules know, so that they must see it live and in the Received header alike.
    tests = [rule["when"][0] for rule in yaml.safe_load(rules.stdout)["rules"]]
    domain = next(test["relay.domain"]["is"] for test in tests if "relay.domain" in test)
    block = next(test["relay.ip"]["is"] for test in tests if "relay.ip" in test)
    paths = sorted(corpus.glob("test/*/cur/*"))
    send_numbered(mta, paths, f"NAME=mx.{domain} ADDR={block.split('/')[0]}")
    wait_for(lambda: len(mta.delivered()) == len(paths), "the deliveries", seconds=120)

    # The score is a sum over all triggered rules, so it shows those that the header leaves out.
    for verdict in riddle_json("classify", "--rules", daemon.rules, mta.folder / "mail/box"):
        [tag] = tags_of(Path(verdict["source"]).read_bytes())
        label, score, named = re.fullmatch(r"(\w+); score=(.*); rules=(.*)", tag.decode()).groups()
        assert (label, named) == (verdict["label"], ",".join(verdict["rules"][:10]))
        lead = abs(verdict["scores"].get("spam", 0) - verdict["scores"].get("ham", 0))
        assert float(score) == pytest.approx(lead, abs=0.00501), verdict["source"]


def test_senders_from_line_ends_the_headers_live_and_in_the_delivered_copy(serve, postfix):
    daemon = serve(rule_file(word_rule("buy", "buy")))
    mta = postfix(daemon)
    text = "To: b@example.test\nFrom a@b.example Mon Mar  2 09:00:00 2026\nSubject: buy\n\nHi\n"
    with mta.connect() as smtp:
        smtp.sendmail("a@b.example", "b@example.test", on_the_wire(text))
    wait_for(mta.delivered, "the delivery")

    [stored] = riddle_json("classify", "--rules", daemon.rules, mta.folder / "mail/box")
    [tag] = tags_of(Path(stored["source"]).read_bytes())
    assert stored["rules"] == ["buy"] and tag.endswith(b"rules=buy")
