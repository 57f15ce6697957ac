"""SPF, DKIM, DMARC and a DNS list through real Postfix and Sendmail, with no other milter."""

import smtplib

import pytest

from harness import on_both_engines, parsed, riddle_json, rule_file, tags_of, word_rule
from signed_mail import ID, LISTED, LISTS, OWN_RULES, PARTNER, RULES, STRANGER, VERIFY, asking
from signed_mail import letter, signed

JO = "jo@partner.example"
CLAIM = f"Authentication-Results: {ID}; dmarc=pass header.from=partner.example\n"


def refusal_of(mta, text, client):
    with pytest.raises(smtplib.SMTPDataError) as refusal:
        mta.send(text, JO, client=client)
    return refusal.value.smtp_code


def results_in(data):
    return [" ".join(one.split()) for one in parsed(data).get_all("Authentication-Results", [])]


def label_of(data):
    return tags_of(data)[0].split(b";")[0].decode()


@on_both_engines
def test_partner_passes_and_a_forgery_and_a_listed_client_do_not(
    own_network, name_server, serve, either_mta, write
):
    daemon = serve(RULES, VERIFY + LISTS + asking(name_server()))
    mta = either_mta(daemon)
    body = "An awful lot\n.\n\tof  text \n" * 5000
    others = "Authentication-Results: other.example; none\n"
    text = letter(body, headers=CLAIM + others + CLAIM.lower() + "X-Long: a\n\tb\n")
    for client, kind, spf in [(PARTNER, "rsa", "pass"), (STRANGER, "ed25519", "fail")]:
        mta.send(signed(text, kind=kind, canonicalize=(b"simple", b"simple")), JO, client=client)
        [data] = mta.take()
        assert label_of(data) == "trusted"
        assert results_in(data) == [
            f"{ID}; spf={spf} smtp.mailfrom=partner.example; dkim=pass header.d=partner.example; "
            "dmarc=pass header.from=partner.example policy.dmarc=reject",
            "other.example; none",
        ]
        [stored] = riddle_json("classify", "--config", daemon.config, write("stored", data))
        assert stored["rules"] == ["partner"]

    assert refusal_of(mta, letter(headers=CLAIM), STRANGER) == 550
    assert refusal_of(mta, signed(letter()).replace(b"as agreed", b"me"), STRANGER) == 550
    with mta.connect(LISTED) as smtp:
        smtp.ehlo()
        assert smtp.mail("a@sender.example")[0] == 550
    assert mta.delivered() == []


@on_both_engines
def test_stopping_the_dns_server_loses_no_mail(own_network, name_server, serve, either_mta):
    server = name_server(seconds=0)
    mta = either_mta(serve(RULES, VERIFY + LISTS + asking(server, "3s")))
    plain, awful = signed(letter()), signed(letter("An awful delay"))
    mta.send(awful, JO, client=PARTNER)
    assert label_of(mta.take()[0]) == "trusted"

    server.stop()
    mta.send(plain, JO, client=PARTNER)
    assert "dmarc=temperror" in results_in(mta.take()[0])[0]
    assert refusal_of(mta, awful, PARTNER) == 451

    name_server(port=server.port)
    mta.send(awful, JO, client=PARTNER)
    assert label_of(mta.take()[0]) == "trusted"


def test_each_message_of_a_connection_has_its_own_results(
    own_network, name_server, serve, either_mta
):
    mta = either_mta(serve(rule_file(OWN_RULES[1]), VERIFY + asking(name_server())))
    with mta.connect(STRANGER) as smtp:
        for data, label in [(signed(letter()), "trusted"), (letter(), "ham")] * 2:
            smtp.sendmail(JO, "b@example.test", data)
            assert label_of(mta.take()[0]) == label


def test_journal_shows_the_results_and_a_released_copy_keeps_them(
    own_network, name_server, desk, either_mta
):
    rules = rule_file(word_rule("pay", "pay", more=", action: hold"))
    site = desk(rules, VERIFY + LISTS + asking(name_server()))
    mta = either_mta(site.daemon)
    site.release_into(mta)
    mta.send(letter(headers=CLAIM), JO, client=LISTED)
    [row] = site.rows(1)
    assert [(one["check"], one["subject"], one["result"]) for one in row["checks"]] == [
        ("spf", "partner.example", "fail"),
        ("dkim", "", "none"),
        ("dmarc", "partner.example", "fail"),
        ("list", "bad-hosts", "listed"),
        ("list", "bad-names", "not-listed"),
    ]
    spf = row["checks"][0]
    assert f"  SPF of partner.example: fail, {spf['ms']} ms\n" in site.run("why").stdout
    site.run("release", "--id", row["id"])
    [data] = mta.take()
    [header] = results_in(data)
    assert "dmarc=fail" in header and parsed(data).get_all("X-Riddle-Listed") == ["bad-hosts"]


def test_mail_from_the_machine_itself_asks_nothing(relay, serve, postfix):
    server = relay()
    mta = postfix(serve(RULES, VERIFY + LISTS + asking(server)))
    mta.submit(letter("http://bad.example/", headers=CLAIM))
    [data] = mta.take()
    assert (label_of(data), results_in(data), server.asked) == ("ham", [], [])
