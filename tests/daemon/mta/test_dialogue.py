"""What the MTA is told and what it delivers: the same for both MTAs and both engines."""

import base64
import re
import smtplib
import subprocess

import dkim
import pytest

from harness import (
    message,
    on_both_engines,
    parsed,
    recipients_of,
    riddle,
    rule_file,
    tags_of,
    word_rule,
)
from rig.common import ROOT, replace, wait_for
from rig.mta import on_the_wire

pytestmark = on_both_engines

BUY = word_rule("buy", "buy")


@pytest.mark.parametrize("kind", ["inet", "unix"])
def test_mail_is_tagged_and_logged(serve, either_mta, folder, kind):
    listen = f"unix:{folder}/milter" if kind == "unix" else "inet:0@127.0.0.1"
    daemon = serve(rule_file(BUY), listen=listen, umask=0)
    mta = either_mta(daemon)
    mta.send(message("buy now"))
    [delivered] = mta.take()
    assert tags_of(delivered) == [b"spam; score=1.00; rules=buy"]
    queue_id = re.search(rb"with ESMTP id (\w+)", delivered)[1].decode()
    daemon.wait_for_log(
        rf"queue_id={queue_id} client=127.0.0.1 from=<a@sender.example> label=spam "
        r"score=1.00 rules=buy action=tag stage=end generation=1 time_ms=[\d.]+\n"
    )


def test_rejection_carries_its_own_reply(serve, either_mta):
    more = ", action: reject, reply: 554 5.7.9 100% spam"
    mta = either_mta(serve(rule_file(word_rule("buy", "buy", more=more))))
    with pytest.raises(smtplib.SMTPDataError) as refusal:
        mta.send(message("buy now"))
    assert refusal.value.args == (554, b"5.7.9 100% spam")


def test_envelope_verdict_goes_out_before_data(serve, either_mta):
    rule = "{id: no, when: {mail_from.domain: {is: bad.example}}, then: spam, action: reject}"
    mta = either_mta(serve(rule_file(rule, BUY)))
    with pytest.raises(smtplib.SMTPSenderRefused):
        mta.send(message(), sender="x@bad.example")


def test_ham_after_spam_and_rset_is_untouched_and_the_client_is_remembered(serve, either_mta):
    known = "{id: known, when: {helo: {is: client.example.net}, client.ip: {is: 127.0.0.1}}"
    mta = either_mta(
        serve(rule_file(word_rule("buy", "buy", more=", action: reject"), known + ", then: ham}"))
    )
    with mta.connect() as smtp:
        with pytest.raises(smtplib.SMTPDataError):
            smtp.sendmail("a@b.example", "b@example.test", on_the_wire(message("buy")))
        smtp.rset()
        smtp.sendmail("a@b.example", "b@example.test", on_the_wire(message()))
    assert tags_of(mta.take()[0]) == [b"ham; score=1.00; rules=known"]


def test_one_bad_recipient_does_not_stop_the_good_one(serve, either_mta):
    rule = "{id: gone, when: {rcpt: {is: gone@example.test}}, then: spam, action: reject}"
    mta = either_mta(serve(rule_file(rule)))
    refused = mta.send(message(), to=["gone@example.test", "good@example.test"])
    assert {address: code for address, (code, _) in refused.items()} == {"gone@example.test": 550}
    assert parsed(mta.take()[0])["Delivered-To"] == "good@example.test"


def test_forged_verdicts_are_removed_and_other_headers_keep_their_bytes(serve, either_mta):
    rule = "{id: id, when: {header.message-id: {is: <a@b>}}, then: spam}"
    mta = either_mta(serve(rule_file(rule)))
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
def test_subject_is_prefixed_once(serve, either_mta, header, shown):
    mta = either_mta(serve(rule_file(BUY), "actions: {spam: {subject_prefix: '[SPAM]'}}"))
    mta.send(f"From: a@b.example\n{header}\nbuy\n")
    assert parsed(mta.take()[0]).get_all("Subject") == [shown]


def test_large_message_is_delivered_whole_whether_or_not_its_body_is_skipped(serve, either_mta):
    mta = either_mta(serve(rule_file(BUY)))
    filler = "filler filler filler\n" * 50_000
    for body in ["buy\n" + filler, filler + "buy\n"]:
        mta.send(message(body))
        [delivered] = mta.take()
        assert tags_of(delivered) == [b"spam; score=1.00; rules=buy"]
        assert body.encode() in delivered


def test_locally_submitted_mail_is_tagged(serve, either_mta):
    rule = "{id: cron, when: {mail_from: {is: cron@example.test}}, then: robot}"
    mta = either_mta(serve(rule_file(rule)))
    mta.submit(message())
    assert tags_of(mta.take()[0]) == [b"robot; score=1.00; rules=cron"]


def test_tempfail_carries_its_own_reply(serve, either_mta):
    more = ", action: tempfail, reply: 452 4.2.2 Come back later"
    with pytest.raises(smtplib.SMTPDataError) as refusal:
        either_mta(serve(rule_file(word_rule("buy", "buy", more=more)))).send(message("buy"))
    assert refusal.value.args == (452, b"4.2.2 Come back later")


@pytest.mark.parametrize(
    "stage, when",
    [("connect", "client.ip: {is: 127.0.0.1}"), ("helo", "helo: {is: client.example.net}")],
)
def test_client_is_refused_before_it_can_name_a_sender(serve, either_mta, stage, when):
    daemon = serve(rule_file(f"{{id: no, when: {{{when}}}, then: spam, action: reject}}"))
    with pytest.raises((smtplib.SMTPConnectError, smtplib.SMTPSenderRefused)) as refusal:
        either_mta(daemon).send(message())
    assert refusal.value.smtp_code // 100 == 5
    daemon.wait_for_log(f"from=- label=spam .* action=reject stage={stage} ")


def test_accept_adds_nothing_but_still_removes_a_forged_verdict(serve, either_mta):
    early = "{id: us, when: {client.ip: {is: 127.0.0.1}}, then: ham, action: accept}"
    mta = either_mta(serve(rule_file(early)))
    mta.send(message(headers="X-Riddle: ham\n"))
    assert tags_of(mta.take()[0]) == []


def test_extra_headers_replace_those_that_the_sender_wrote(serve, either_mta):
    mta = either_mta(serve(rule_file(BUY), "actions: {spam: {headers: {X-Spam-Flag: 'YES'}}}"))
    mta.send(message("buy", headers="X-Spam-Flag: NO\nx-spam-flag: NO\n"))
    assert parsed(mta.take()[0]).get_all("X-Spam-Flag") == ["YES"]


def test_quarantined_mail_is_tagged_and_held(serve, either_mta):
    mta = either_mta(serve(rule_file(word_rule("buy", "buy", more=", action: quarantine"))))
    mta.send(message("buy"))
    mta.send(message())
    assert tags_of(mta.take()[0]) == [b"ham; score=0.00; rules="]
    [held] = wait_for(mta.held, "the held message")
    assert b"X-Riddle: spam; score=1.00; rules=buy" in held.read_bytes()


@pytest.mark.parametrize("when", ["helo: {is: junk.example}", "body: {has: buy}"])
def test_discarded_mail_is_accepted_and_the_next_is_delivered(serve, either_mta, when):
    mta = either_mta(serve(rule_file(f"{{id: d, when: {{{when}}}, then: spam, action: discard}}")))
    with mta.connect() as smtp:
        smtp.ehlo("junk.example")
        smtp.sendmail("a@b.example", "gone@example.test", on_the_wire(message("buy")))
    mta.send(message())
    wait_for(lambda: not mta.queued(), "an empty queue")
    assert recipients_of(mta.take()) == ["b@example.test"]


@pytest.mark.parametrize("to", [["a", "b"], ["a", "abuse"], ["abuse"]])
def test_redirected_mail_goes_once_and_only_to_the_target(serve, either_mta, to):
    more = ", action: redirect, redirect_to: abuse@example.test"
    mta = either_mta(serve(rule_file(word_rule("buy", "buy", more=more))))
    mta.send(message("buy"), to=[f"{name}@example.test" for name in to])
    wait_for(lambda: mta.delivered() and not mta.queued(), "an empty queue")
    [delivered] = mta.take()
    assert recipients_of([delivered]) == ["abuse@example.test"]
    assert tags_of(delivered) == [b"spam; score=1.00; rules=buy"]


def test_dry_run_refuses_and_changes_nothing(serve, either_mta):
    rule = "{id: b, when: {rcpt: {is: b@example.test}}, then: spam, action: reject}"
    daemon = serve(rule_file(rule), "dry_run: true\nactions: {spam: {subject_prefix: '[SPAM]'}}")
    mta = either_mta(daemon)
    mta.send(message())
    delivered = parsed(mta.take()[0])
    assert (delivered["X-Riddle"], delivered["Subject"]) == ("spam; score=1.00; rules=b", "hi")
    daemon.wait_for_log("action=reject dry_run=true")


def test_rule_can_test_a_macro_that_the_mta_does_not_send_by_default(serve, either_mta):
    rule = "{id: m, when: {macro.client_addr: {is: 127.0.0.1}}, then: own}"
    mta = either_mta(serve(rule_file(rule)))
    mta.send(message())
    assert tags_of(mta.take()[0]) == [b"own; score=1.00; rules=m"]


def test_message_with_no_body_gets_a_verdict(serve, either_mta):
    mta = either_mta(serve(rule_file("{id: e, when: {body: {exists: false}}, then: empty}")))
    mta.send("Subject: hi\n\n")
    assert tags_of(mta.take()[0]) == [b"empty; score=1.00; rules=e"]


def test_authentication_results_count_only_from_a_trusted_id(serve, either_mta):
    rule = "{id: signed, when: {auth.dkim: {is: pass}}, then: signed}"
    mta = either_mta(serve(rule_file(rule), "trusted_authserv_ids: [mx.example.test]"))
    for server, label in [("mx.example.test", b"signed"), ("elsewhere.example", b"ham")]:
        mta.send(message(headers=f"Authentication-Results: {server}; dkim=pass\n"))
        assert tags_of(mta.take()[0])[0].startswith(label)


def test_name_from_mail_reaches_neither_a_header_nor_a_reply(serve, either_mta):
    rule = "{id: pdf, when: {attachment.name: {contains: österreich}}, then: spam}"
    daemon = serve(rule_file(rule), "actions: {spam: {subject_prefix: '[Müll]'}}")
    mta = either_mta(daemon)
    name = "=?utf-8?q?=C3=96sterreich=0D=0ABcc:_x.pdf?="
    headers = f'MIME-Version: 1.0\nContent-Type: application/pdf; name="{name}"\n'
    mta.send(message(subject=name, headers=headers))
    [delivered] = mta.take()
    assert delivered.isascii() and b"\nBcc" not in delivered
    assert tags_of(delivered) == [b"spam; score=1.00; rules=pdf"]
    assert f"Subject: =?utf-8?q?=5BM=C3=BCll=5D=20?= {name}\n".encode() in delivered


def test_dkim_signature_still_verifies(serve, either_mta):
    def openssl(*arguments, **options):
        return subprocess.run(["openssl", *arguments], capture_output=True, **options).stdout

    key = openssl("genrsa", "-traditional", "2048")
    record = b"p=" + base64.b64encode(openssl("rsa", "-pubout", "-outform", "DER", input=key))
    text = on_the_wire(message("buy", headers="Message-ID:\n  <a@b>\nX-Riddle: ham\n"))
    signed = [b"from", b"subject", b"message-id"]
    strictly = (b"simple", b"simple")
    signature = dkim.sign(
        text, b"s", b"sender.example", key, canonicalize=strictly, include_headers=signed
    )
    mta = either_mta(serve(rule_file(BUY), "actions: {spam: {headers: {X-Spam-Flag: 'YES'}}}"))
    mta.send(signature + text)
    [delivered] = mta.take()
    assert tags_of(delivered) == [b"spam; score=1.00; rules=buy"]
    assert dkim.verify(delivered, dnsfunc=lambda name, timeout: record)


def test_body_after_the_verdict_is_not_sent(serve, either_mta):
    # Were the rest read, it would be refused for its number of parts.
    daemon = serve(rule_file(BUY), "limits: {mime_parts: 5}")
    mta = either_mta(daemon)
    headers = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n"
    mta.send(message("--b\n\nbuy\n" + "filler\n" * 300_000 + "--b\n\nx\n" * 9, headers=headers))
    assert tags_of(mta.take()[0]) == [b"spam; score=1.00; rules=buy"]
    daemon.wait_for_log(r"action=tag stage=end")


@pytest.mark.parametrize("prefix", ["[SPAM]", "[Müll] hier"])
def test_delivered_mail_is_explained_as_it_was_judged(serve, either_mta, write, prefix):
    when = "{subject: {matches: '^hi'}, header.x-flag: {exists: false}}"
    actions = f"actions: {{spam: {{subject_prefix: '{prefix}', headers: {{X-Flag: 'YES'}}}}}}"
    daemon = serve(rule_file(f"{{id: re, when: {when}, then: spam}}"), actions)
    mta = either_mta(daemon)
    mta.send(message())
    path = write("delivered", mta.take()[0])
    shown = riddle("explain", "--config", daemon.config, path).stdout
    assert "rule re " in shown and "note" not in shown
    daemon.rules.write_text(rule_file(BUY))
    shown = riddle("explain", "--config", daemon.config, path).stdout
    assert ": ham, " in shown and "note: its X-Riddle header says spam" in shown


def test_reply_to_a_client_reaches_it_from_mail_on_as_the_manual_says(serve, either_mta):
    def reply_under(condition):
        rule = f"{{id: no, when: {{{condition}}}, then: spam, action: reject, reply: Not you}}"
        replace(daemon.rules, rule_file(rule))
        daemon.wait_for_log(f"reloaded generation {len(replies) + 2}")
        with pytest.raises(smtplib.SMTPResponseException) as refusal:
            mta.send(message())
        replies.append(b"Not you" in refusal.value.smtp_error)

    daemon, replies = serve(rule_file(BUY)), []
    mta = either_mta(daemon)
    reply_under("client.ip: {is: 127.0.0.1}")
    reply_under("client.ip: {is: 127.0.0.1}, mail_from: {exists: true}")
    assert replies == [False, True]
    assert "`mail_from: {exists: true}`" in (ROOT / "docs/mta.md").read_text()
