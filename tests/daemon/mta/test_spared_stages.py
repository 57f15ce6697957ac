"""Stages at which the MTA need not wait, because the answer could only be to go on."""

import smtplib
import struct

import pytest

from harness import message, rule_file, tags_of, word_rule
from rig.common import ROOT, replace
from rig.mta import on_the_wire

# From libmilter/mfdef.h.
STEPS = {"connect": 0x1000, "helo": 0x2000, "mail": 0x4000, "rcpt": 0x8000, "body": 0x80000}
BUY = word_rule("buy", "buy")
VOTE = rule_file(BUY, heading="mode: vote\n")
REJECT_SPAM = "actions: {spam: {action: reject}}\n"
POLICY = "policies: [{name: open, when: {rcpt: {is: abuse}}, rules: []}]"
SHIPPED = (ROOT / "config/local.yaml").read_text()


def steps_spared(daemon):
    with daemon.connect() as connection:
        connection.sendall(struct.pack(">IcIII", 13, b"O", 6, 0x1FF, 0x1FFFFF))
        steps = struct.unpack(">IcIII", connection.makefile("rb").read(17))[4]
    return [name for name, bit in STEPS.items() if steps & bit]


@pytest.mark.parametrize(
    "rules, settings, spared",
    [
        (rule_file(BUY), "", ["connect", "helo"]),
        (rule_file(BUY), REJECT_SPAM, []),
        (rule_file(BUY), REJECT_SPAM + "dry_run: true", ["connect", "helo"]),
        (rule_file(word_rule("buy", "buy", more=", action: discard")), "", []),
        (rule_file(BUY), "thresholds: {reject: 15}", []),
        (rule_file(BUY), REJECT_SPAM + POLICY, ["connect", "helo"]),
        (VOTE, REJECT_SPAM, ["connect", "helo", "body"]),
    ],
)
def test_only_answers_that_cannot_refuse_are_spared(serve, rules, settings, spared):
    assert steps_spared(serve(rules, settings)) == spared


@pytest.mark.parametrize(
    "settings, spared",
    [
        ("", ["connect", "helo", "body"]),
        ("thresholds: {reject: 15}", ["connect", "helo", "body"]),
        (REJECT_SPAM, []),
        ("sender_lists: lists\non_block: reject", []),
    ],
)
def test_own_rules_before_a_vote_cost_answers_only_if_they_refuse(serve, write, settings, spared):
    write("lists/example.test.block", "bad.example\n")
    assert steps_spared(serve(SHIPPED, settings, learned=write("vote.yaml", VOTE))) == spared


def test_points_refuse_a_long_body_after_the_shipped_rules(serve, write, either_mta):
    daemon = serve(SHIPPED, "thresholds: {reject: 5}", learned=write("vote.yaml", VOTE))
    with pytest.raises(smtplib.SMTPDataError, match="550"):
        either_mta(daemon).send(message("x\n" * 99999 + "buy"))


def test_a_vote_refuses_at_the_end_of_a_body_of_many_packets(serve, either_mta):
    mta = either_mta(serve(VOTE, REJECT_SPAM))
    with mta.connect() as smtp:
        with pytest.raises(smtplib.SMTPDataError):
            smtp.sendmail(
                "a@b.example", "b@example.test", on_the_wire(message("x\n" * 99999 + "buy"))
            )
        smtp.sendmail("a@b.example", "b@example.test", on_the_wire(message("x\n" * 99999)))
    assert tags_of(mta.take()[0])[0].startswith(b"ham")


def test_a_limit_in_an_unanswered_body_is_named_at_its_end(serve, either_mta):
    mta = either_mta(serve(VOTE, "limits: {mime_parts: 5}"))
    headers = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n"
    with pytest.raises(smtplib.SMTPDataError, match="552.*parts"):
        mta.send(message("--b\n\nx\n" * 9 + "filler\n" * 30_000, headers=headers))


@pytest.mark.parametrize(
    "when, error",
    [
        ("client.ip: {is: 127.0.0.1}", smtplib.SMTPSenderRefused),
        ("helo: {is: client.example.net}", smtplib.SMTPSenderRefused),
        ("rcpt.count: {ge: 1}", smtplib.SMTPDataError),
        ("subject: {has: hi}", smtplib.SMTPDataError),
        ("body: {has: hello}", smtplib.SMTPDataError),
    ],
)
def test_a_refusal_that_a_reload_adds_holds_in_an_open_session(serve, either_mta, when, error):
    daemon = serve(VOTE)
    mta = either_mta(daemon)
    with mta.connect() as smtp:
        smtp.sendmail("a@b.example", "b@example.test", on_the_wire(message()))
        replace(
            daemon.rules, rule_file(f"{{id: no, when: {{{when}}}, then: spam, action: reject}}")
        )
        daemon.wait_for_log("reloaded")
        with pytest.raises(error, match="550"):
            smtp.sendmail("a@b.example", "b@example.test", on_the_wire(message()))
    mta.take(1)
