import email
import email.policy
import re
import signal
import smtplib
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml

from harness import message, replace, riddle, riddle_json, rule_file, wait_for, word_rule
from postfix import on_the_wire

BUY = word_rule("buy", "buy")


def parsed(data):
    return email.message_from_bytes(data, policy=email.policy.default)


def tags_of(data):
    return re.findall(rb"(?im)^X-Riddle: (.*)$", data.split(b"\n\n")[0])


@pytest.mark.parametrize("kind", ["inet", "unix"])
def test_mail_is_tagged_and_logged(serve, postfix, folder, kind):
    listen = f"unix:{folder}/milter" if kind == "unix" else "inet:0@127.0.0.1"
    daemon = serve(rule_file(BUY), listen=listen, umask=0)
    mta = postfix(daemon)
    mta.send(message("buy now"))
    [delivered] = mta.take()
    assert tags_of(delivered) == [b"spam; score=1.00; rules=buy"]
    queue_id = re.search(rb"with ESMTP id (\w+)", delivered)[1].decode()
    daemon.wait_for_log(
        rf"queue_id={queue_id} client=127.0.0.1 from=<a@sender.example> label=spam "
        r"score=1.00 rules=buy action=tag stage=end generation=1 time_ms=[\d.]+\n"
    )


def test_rejection_carries_its_own_reply(serve, postfix):
    more = ", action: reject, reply: 554 5.7.9 100% spam"
    mta = postfix(serve(rule_file(word_rule("buy", "buy", more=more))))
    with pytest.raises(smtplib.SMTPDataError) as refusal:
        mta.send(message("buy now"))
    assert refusal.value.args == (554, b"5.7.9 100% spam")


def test_envelope_verdict_goes_out_before_data(serve, postfix):
    rule = "{id: no, when: {mail_from.domain: {is: bad.example}}, then: spam, action: reject}"
    mta = postfix(serve(rule_file(rule, BUY)))
    with pytest.raises(smtplib.SMTPSenderRefused):
        mta.send(message(), sender="x@bad.example")


def test_ham_after_spam_and_rset_is_untouched_and_the_client_is_remembered(serve, postfix):
    known = "{id: known, when: {helo: {is: client.example.net}, client.ip: {is: 127.0.0.1}}"
    mta = postfix(
        serve(rule_file(word_rule("buy", "buy", more=", action: reject"), known + ", then: ham}"))
    )
    with mta.connect() as smtp:
        with pytest.raises(smtplib.SMTPDataError):
            smtp.sendmail("a@b.example", "b@example.test", on_the_wire(message("buy")))
        smtp.rset()
        smtp.sendmail("a@b.example", "b@example.test", on_the_wire(message()))
    assert tags_of(mta.take()[0]) == [b"ham; score=1.00; rules=known"]


def test_one_bad_recipient_does_not_stop_the_good_one(serve, postfix):
    rule = "{id: gone, when: {rcpt: {is: gone@example.test}}, then: spam, action: reject}"
    mta = postfix(serve(rule_file(rule)))
    refused = mta.send(message(), to=["gone@example.test", "good@example.test"])
    assert {address: code for address, (code, _) in refused.items()} == {"gone@example.test": 550}
    assert parsed(mta.take()[0])["Delivered-To"] == "good@example.test"


def test_forged_verdicts_are_removed_and_other_headers_keep_their_bytes(serve, postfix):
    rule = "{id: id, when: {header.message-id: {is: <a@b>}}, then: spam}"
    mta = postfix(serve(rule_file(rule)))
    kept = "Message-ID:\n  <a@b>\nX-Odd:no  space \n"
    mta.send(message(headers=f"X-Riddle: ham\nx-riddle: ham\n{kept}X-RIDDLE: ham\n"))
    [delivered] = mta.take()
    assert tags_of(delivered) == [b"spam; score=1.00; rules=id"]
    assert kept.encode() in delivered


@pytest.mark.parametrize(
    "header, shown",
    [
        ("Subject: =?utf-8?q?=C3=96l?=\n", "[SPAM] Öl"),
        ("", "[SPAM]"),
        ("Subject: [SPAM] again\n", "[SPAM] again"),
    ],
)
def test_subject_is_prefixed_once(serve, postfix, header, shown):
    mta = postfix(serve(rule_file(BUY), "actions: {spam: {subject_prefix: '[SPAM]'}}"))
    mta.send(f"From: a@b.example\n{header}\nbuy\n")
    assert parsed(mta.take()[0]).get_all("Subject") == [shown]


def test_large_message_is_delivered_whole_whether_or_not_its_body_is_skipped(serve, postfix):
    mta = postfix(serve(rule_file(BUY)))
    filler = "filler filler filler\n" * 50_000
    for body in ["buy\n" + filler, filler + "buy\n"]:
        mta.send(message(body))
        [delivered] = mta.take()
        assert tags_of(delivered) == [b"spam; score=1.00; rules=buy"]
        assert body.encode() in delivered


def test_locally_submitted_mail_is_tagged(serve, postfix):
    rule = "{id: cron, when: {mail_from: {is: cron@example.test}}, then: robot}"
    mta = postfix(serve(rule_file(rule)))
    mta.submit(message())
    assert tags_of(mta.take()[0]) == [b"robot; score=1.00; rules=cron"]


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


def send_numbered(mta, paths, client=None):
    def send_share(first):
        with mta.connect() as smtp:
            if client:
                assert smtp.docmd("XCLIENT", client)[0] == 220
            for number in range(first, len(paths), 4):
                data = on_the_wire(paths[number].read_bytes())
                smtp.sendmail("a@b.example", f"m{number}@example.test", data)

    with ThreadPoolExecutor() as pool:
        list(pool.map(send_share, range(4)))


def number_of(data):
    return int(re.search(rb"Delivered-To: m(\d+)@", data)[1])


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
