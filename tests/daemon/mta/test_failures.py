"""What happens to mail when the daemon stops, is down, or meets a limit."""

import signal
import smtplib

import pytest

from harness import message, on_both_engines, rule_file, tags_of, word_rule
from rig.common import free_port, replace, wait_for
from rig.mta import on_the_wire

pytestmark = on_both_engines

BUY = rule_file(word_rule("buy", "buy"))
TAGGED = [b"spam; score=1.00; rules=buy"]
MULTIPART = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n"


def code_for(mta, text=message("buy")):
    try:
        mta.send(text)
    except smtplib.SMTPResponseException as refusal:
        return refusal.smtp_code
    return 250


def begin_message(mta):
    smtp = mta.connect()
    smtp.ehlo()
    assert (smtp.mail("a@b.example")[0], smtp.rcpt("b@example.test")[0]) == (250, 250)
    return smtp


def test_drain_finishes_open_mail_and_puts_off_new_mail(serve, either_mta):
    daemon = serve(BUY, "http: 0")
    mta = either_mta(daemon)
    with begin_message(mta) as smtp:
        daemon.process.terminate()
        daemon.wait_for_log("stopping; [1-9] open message")
        assert daemon.get("/healthz") == (503, "stopping\n")
        with pytest.raises(smtplib.SMTPSenderRefused) as refusal:
            mta.send(message())
        assert refusal.value.args[:2] == (451, b"4.3.2 The mail filter is restarting")
        assert smtp.data(on_the_wire(message("buy")))[0] == 250
        assert daemon.process.wait(20) == 0
    assert tags_of(mta.take()[0]) == TAGGED


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_mail_cut_off_or_sent_while_the_daemon_is_down_is_put_off(serve, either_mta, how):
    daemon = serve(BUY, "limits: {drain_seconds: 1}", listen=f"inet:{free_port()}")
    mta = either_mta(daemon)
    with begin_message(mta) as smtp:
        daemon.process.send_signal(how)
        daemon.process.wait(20)
        try:
            code = smtp.data(on_the_wire(message()))[0]
        except smtplib.SMTPDataError as refusal:
            code = refusal.smtp_code
    assert code == code_for(mta) == mta.code_without_milter()
    daemon.start()
    mta.send(message("buy"))
    assert tags_of(mta.take()[0]) == TAGGED


@pytest.mark.parametrize(
    "limit, text",
    [
        ("mime_parts: 3", message("--b\n\nx\n" * 9, headers=MULTIPART)),
        ("mime_depth: 3", "Content-Type: message/rfc822\n\n" * 9),
        ("header_bytes: 2048", message(headers="X-Filler: filler\n" * 200)),
    ],
    ids=["parts", "depth", "headers"],
)
def test_message_past_a_limit_is_refused_with_the_limit_named(serve, either_mta, limit, text):
    mta = either_mta(serve(BUY, f"limits: {{{limit}}}"))
    with mta.connect() as smtp:
        with pytest.raises(smtplib.SMTPDataError) as refusal:
            smtp.sendmail("a@b.example", "b@example.test", on_the_wire(text))
        smtp.sendmail("a@b.example", "b@example.test", on_the_wire(message("buy")))
    assert refusal.value.smtp_code == 552
    assert f"limit of {limit.split()[1]}".encode() in refusal.value.smtp_error
    assert tags_of(mta.take()[0]) == TAGGED


def test_on_limit_can_put_off_hold_or_deliver(serve, either_mta):
    daemon = serve(BUY, "limits: {mime_parts: 3}\non_limit: tempfail")
    mta = either_mta(daemon)
    text = message("--b\n\nx\n" * 9 + "buy", headers=MULTIPART + "X-Riddle: ham\n")
    assert code_for(mta, text) == 452
    settings = daemon.config.read_text()
    for generation, action in enumerate(["quarantine", "accept"], 2):
        replace(daemon.config, settings.replace("tempfail", action))
        daemon.wait_for_log(f"reloaded generation {generation}")
        mta.send(text)
    assert tags_of(mta.take()[0]) == TAGGED
    assert len(wait_for(mta.held, "the held message")) == 1


def test_connection_past_the_limit_is_put_off_and_the_others_go_on(serve, either_mta):
    daemon = serve(BUY, "limits: {connections: 2}\nhttp: 0")
    mta = either_mta(daemon)
    mta.send(message())
    mta.take()
    wait_for(lambda: daemon.metrics()["riddle_connections"] == 0, "the connections to close")
    with begin_message(mta), begin_message(mta) as second:
        assert code_for(mta) == 451
        daemon.wait_for_log("limit of 2 connections")
        assert second.data(on_the_wire(message("buy")))[0] == 250
    assert tags_of(mta.take()[0]) == TAGGED


def test_mail_keeps_flowing_while_a_rule_file_is_truncated(serve, either_mta):
    daemon = serve(BUY)
    mta = either_mta(daemon)
    daemon.rules.write_text("")
    daemon.wait_for_log("generation 1 keeps running")
    mta.send(message("buy"))
    assert tags_of(mta.take()[0]) == TAGGED


def test_chrooted_postfix_reaches_a_daemon_that_has_dropped_root(serve, postfix, folder):
    sockets = folder / "postfix/spool/riddle"
    sockets.mkdir(parents=True)
    # The private Postfix runs as daemon, where an installed one runs as postfix.
    daemon = serve(BUY, "user: nobody\nsocket: {group: daemon}", listen=f"unix:{sockets}/milter")
    mta = postfix(daemon, address="unix:riddle/milter")
    mta.send(message("buy"))
    mta.submit(message("buy"))
    assert [tags_of(data) for data in mta.take(2)] == [TAGGED] * 2


def test_local_mail_that_is_refused_bounces_with_no_configuration_error(serve, postfix):
    rule = "{id: no, when: {rcpt: {is: b@example.test}}, then: spam, action: reject}"
    mta = postfix(serve(rule_file(rule)))
    mta.submit(message())
    assert b"Delivered-To: cron@example.test" in mta.take()[0]
    assert "configuration error" not in mta.log()


def test_header_of_70_kb_keeps_the_connection(serve, postfix):
    mta = postfix(serve(BUY))
    mta.send(message("buy", headers="X-Long:" + " filler filler\n" * 5000))
    assert tags_of(mta.take()[0]) == TAGGED


def test_local_mail_waits_in_postfix_while_the_daemon_is_down(serve, postfix):
    daemon = serve(BUY, listen=f"inet:{free_port()}")
    mta = postfix(daemon)
    daemon.stop()
    mta.submit(message("buy"))
    wait_for(lambda: "milter-reject" in mta.log(), "the first try")
    assert len(mta.queued("maildrop")) == 1
    daemon.start()
    # Which wakes the pickup service before its minute is over.
    mta.submit(message("buy"))
    assert [tags_of(data) for data in mta.take(2)] == [TAGGED] * 2
