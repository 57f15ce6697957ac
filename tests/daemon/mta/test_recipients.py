"""Nobody loses a message through another recipient's rule."""

import smtplib

import pytest

from harness import (
    block_in,
    message,
    on_both_engines,
    recipients_of,
    rule_file,
    tags_of,
    word_rule,
)
from rig.common import ROOT, wait_for
from rig.mta import on_the_wire

pytestmark = on_both_engines


def at_home(*names):
    return [f"{name}@example.test" for name in names]


def rule_for(name, action):
    when = f"{{rcpt: {{is: {name}@example.test}}, subject: {{has: hi}}}}"
    return f"{{id: {name}, when: {when}, then: spam, action: {action}}}"


def all_delivered(mta):
    wait_for(lambda: mta.delivered() and not mta.queued(), "an empty queue", log=mta.log)
    return mta.take(len(mta.delivered()))


@pytest.mark.parametrize("way", ["send", "submit"])
def test_cookbooks_refusal_after_the_shipped_rules_spares_the_others(serve, either_mta, way):
    refusal = block_in("cookbook.md", "retired-address").split("rules:\n")[1]
    rules = (ROOT / "config/local.yaml").read_text() + refusal
    daemon = serve(rules.replace("example.org", "example.test"))
    mta = either_mta(daemon)
    getattr(mta, way)(message(), to=at_home("sales1999", "jo"))
    delivered = all_delivered(mta)
    assert recipients_of(delivered) == at_home("jo")
    assert tags_of(delivered[0]) == [b"ham; score=0.00; rules="]
    daemon.wait_for_log(r"rcpt=<sales1999@example.test> .* rules=retired-address action=reject")
    with pytest.raises(smtplib.SMTPDataError, match="no longer in use"):
        mta.send(message(), to=at_home("sales1999"))


@pytest.mark.parametrize("way", ["send", "submit"])
def test_discard_and_redirect_take_only_their_own_recipient(serve, either_mta, way):
    redirect = "redirect, redirect_to: abuse@example.test"
    daemon = serve(rule_file(rule_for("a", "discard"), rule_for("b", redirect)), "http: 0")
    mta = either_mta(daemon)
    getattr(mta, way)(message(), to=at_home("a", "b", "c"))
    assert recipients_of(all_delivered(mta)) == at_home("abuse", "c")
    metrics = daemon.metrics()
    assert [count for name, count in metrics.items() if "messages_total" in name] == [1]
    assert [count for name, count in metrics.items() if "rule_hits" in name] == [1, 1]


def test_one_who_would_defer_defers_all_and_quarantine_holds_nobody_else(serve, either_mta):
    mta = either_mta(serve(rule_file(rule_for("a", "tempfail"), rule_for("b", "quarantine"))))
    with pytest.raises(smtplib.SMTPDataError) as refusal:
        mta.send(message(), to=at_home("a", "c"))
    assert refusal.value.smtp_code == 451
    mta.send(message(), to=at_home("b", "c"))
    assert recipients_of(all_delivered(mta)) == at_home("b", "c")


def test_rejection_by_a_learned_rule_is_not_carried_out_in_silence(serve, either_mta, write):
    learned = rule_file(word_rule("buy", "buy", more=", action: reject"))
    write("learned.yaml", f"# Learned by riddle\n{learned}# End of the learned rules.\n")
    allow = "{id: open, when: {rcpt: {is: abuse@example.test}}, then: ham}"
    daemon = serve(rule_file(allow), learned="learned.yaml")
    mta = either_mta(daemon)
    mta.send(message("buy"), to=at_home("abuse", "jo"))
    assert recipients_of(all_delivered(mta)) == at_home("abuse", "jo")
    daemon.wait_for_log("rcpt=<jo@example.test> .* action=tag alone=reject")


def test_fields_of_all_recipients_still_speak_of_all(serve, either_mta):
    every = "{id: all, when: {rcpt.every: {is: a@example.test}}, then: ham}"
    many = "{id: many, when: {rcpt.count: {gt: 1}}, then: spam}"
    mta = either_mta(serve(rule_file(every, many)))
    mta.send(message(), to=at_home("a", "b"))
    assert [tags_of(data) for data in mta.take(2)] == [[b"spam; score=1.00; rules=many"]] * 2


def test_macro_of_one_recipient_does_not_refuse_the_next(serve, either_mta):
    rule = "{id: m, when: {macro.rcpt_addr: {has: gone}}, then: spam, action: reject}"
    mta = either_mta(serve(rule_file(rule)))
    assert list(mta.send(message(), to=at_home("gone", "jo"))) == at_home("gone")
    assert recipients_of(all_delivered(mta)) == at_home("jo")


def test_client_without_a_port_is_not_taken_for_local(serve, postfix):
    rule = "{id: gone, when: {rcpt: {is: gone@example.test}}, then: spam, action: reject}"
    mta = postfix(serve(rule_file(rule)))
    with mta.connect() as smtp:
        smtp.ehlo()
        assert smtp.docmd("XCLIENT", "ADDR=192.0.2.9 PORT=[UNAVAILABLE]")[0] == 220
        smtp.ehlo()
        refused = smtp.sendmail("a@b.example", at_home("gone", "jo"), on_the_wire(message()))
    assert list(refused) == at_home("gone")
    assert recipients_of(all_delivered(mta)) == at_home("jo")


def test_local_name_without_a_domain_is_taken_off_but_not_its_namesake(serve, postfix):
    redirect = word_rule("buy", "buy", more=", action: redirect, redirect_to: abuse@example.test")
    other = "{id: o, when: {rcpt.domain: {is: other.test}}, then: spam, action: discard}"
    mta = postfix(
        serve(rule_file(redirect, other)),
        "myorigin = example.test",
        "virtual_mailbox_domains = example.test other.test",
    )
    mta.submit(message("buy"), to=["root"])
    assert recipients_of(all_delivered(mta)) == at_home("abuse")
    mta.submit(message(), to=["root", "root@other.test"])
    assert recipients_of(all_delivered(mta)) == at_home("root")
