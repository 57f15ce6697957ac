"""DKIM against a real server, with python3-dkim as the signer and the oracle."""

import random
import re

import dkim
import pytest

from harness import NO_RULES, riddle_json
from rig.name_server import txt
from signed_mail import ID, as_received, asking, checks_of, deliver, header_values
from signed_mail import key_pair, key_records, letter, results, signed

DKIM = f"verify: dkim\nauthserv_id: {ID}\n"
FORMS = [(a, b) for a in (b"simple", b"relaxed") for b in (b"simple", b"relaxed")]
LINES = ["", "", " ", "a", "two  words", " indented\t", "é ü", "x" * 900, ".", "end \t "]
HEADERS = ["X-A: b\n", "X-A:  c \n\td\n", "Cc:e@f.example\n", "X-B:\n", "Reply-To: é@g.example\n"]
CHANGES = [
    lambda data: data,
    lambda data: data,
    lambda data: data + b"\r\n\r\n",
    lambda data: data + b"more\r\n",
    lambda data: data.replace(b"Subject: The", b"subject:  The"),
    lambda data: data.replace(b"The invoice", b"An invoice"),
    lambda data: data.replace(b"two  words", b"two words"),
    lambda data: data.replace(b"\r\nTo: ", b"\r\nX-New: 1\r\nTo: "),
    lambda data: data.replace(b"\r\n\r\n", b"\r\nSubject: other\r\n\r\n", 1),
    lambda data: data.replace(b"\r\na\r\n", b"\r\na \r\n"),
]


def made_up(dice):
    body = "\n".join(dice.choices(LINES, k=dice.choice([0, 1, 3, 10, 30])))
    # The MTA's first chunk ends after 65,535 bytes, which then falls anywhere among those lines.
    if dice.random() < 0.3:
        body = ("y" * 78 + "\n") * 818 + "z" * dice.randint(60, 95) + "\n" + body
    text = letter(body, headers="".join(dice.sample(HEADERS, dice.randint(0, 3))))
    names = [b"from", b"subject", *dice.choices([b"to", b"x-a", b"x-b", b"cc", b"subject"], k=3)]
    kind = dice.choice(["rsa", "ed25519"])
    data = signed(text, kind=kind, canonicalize=dice.choice(FORMS), include_headers=names)
    return dice.choice(CHANGES)(data)


def test_agrees_with_python3_dkim_live_and_stored(name_server, serve, write, folder):
    dice = random.Random(1)
    mail = [made_up(dice) for _ in range(250)]

    def key_of(name, timeout=0):
        return key_pair(name.decode().split(".")[0])[1].encode()

    expected = ["pass" if dkim.verify(data, dnsfunc=key_of) else "fail" for data in mail]
    assert 50 < expected.count("fail") < 150
    settings = DKIM + asking(name_server())
    with_lf = [data.replace(b"\r\n", b"\n") if n % 2 else data for n, data in enumerate(mail)]
    assert [results(one, "dkim")[0] for one in checks_of(folder, settings, with_lf)] == expected
    paths = [write(f"live/{number}", data) for number, data in enumerate(mail)]
    answers = riddle_json("send", "--milter", serve(NO_RULES, settings).address, *paths)
    assert [header_values(one, "Authentication-Results") for one in answers] == [
        [f"{ID}; dkim={result} header.d=partner.example"] for result in expected
    ]


@pytest.fixture
def dkim_of(name_server, folder):
    def check(*mail, records=()):
        server = name_server([*key_records("partner.example"), *records])
        found = checks_of(folder, DKIM + asking(server), [as_received(one) for one in mail])
        return [" ".join(results(one, "dkim")) for one in found]

    return check


def test_weak_signature_does_not_pass(dkim_of):
    short = signed(letter(), bits=768, selector="short")
    sha1 = signed(letter(), signature_algorithm=b"rsa-sha1")
    enough = [signed(letter(), bits=bits, selector=f"b{bits}") for bits in (1024, 4096)]
    sizes = {"short": 768, "b1024": 1024, "b4096": 4096}
    keys = [txt(f"{s}._domainkey.partner.example", key_pair("rsa", n)[1]) for s, n in sizes.items()]
    assert dkim_of(short, sha1, *enough, records=keys) == ["policy", "policy", "pass", "pass"]


def test_weak_signature_does_not_pass_in_capitals_either(dkim_of, monkeypatch):
    sign = dkim.DKIM.gen_header

    def in_capitals(self, fields, *rest, **options):
        return sign(self, [(k, v.upper() if k == b"a" else v) for k, v in fields], *rest, **options)

    monkeypatch.setattr(dkim.DKIM, "gen_header", in_capitals)
    mail = [signed(letter(), bits=768, selector="short"), signed(letter())]
    mail += [signed(letter(), signature_algorithm=b"rsa-sha1")]
    assert all(b"a=RSA-SHA" in one for one in mail)
    key = txt("short._domainkey.partner.example", key_pair("rsa", 768)[1])
    assert dkim_of(*mail, records=[key]) == ["policy", "pass", "policy"]


@pytest.mark.parametrize("form", FORMS[:2])
def test_text_after_the_signed_length_takes_the_pass_away(dkim_of, form):
    data = signed(letter("a   b  \n\n \t c      \n\n"), canonicalize=form, length=True)
    mail = [data, data + b" \r\n\r\n", data + b"x\r\n", data.replace(b" c ", b"")]
    assert dkim_of(*mail) == ["pass", "pass", "policy", "fail"]


def test_key_that_is_missing_revoked_or_unusable_is_a_permerror(dkim_of):
    good = key_pair()[1]
    keys = ["v=DKIM1; p=", "p=AAAA", "p=!", "text", good + "; h=sha1", good + "; s=web"]
    keys += [good.replace("DKIM1", "DKIM2"), key_pair("ed25519")[1], "p=" + "A" * 3000, "p;;="]
    records = [txt(f"k{n}._domainkey.partner.example", key) for n, key in enumerate(keys)]
    mail = [signed(letter(), selector=f"k{number}") for number in range(len(keys) + 1)]
    assert dkim_of(*mail, records=records) == ["permerror"] * len(mail)


def test_key_is_found_behind_an_alias_and_among_other_text(dkim_of):
    records = ["alias._domainkey.partner.example CNAME key.other.example"]
    records += [txt("key.other.example", text) for text in ("a note", key_pair()[1], "v=spf1 -all")]
    assert dkim_of(signed(letter(), selector="alias"), records=records) == ["pass"]


def test_each_signature_has_its_own_result_up_to_a_limit(dkim_of):
    twice = signed(signed(letter()), kind="ed25519")
    junk = b"DKIM-Signature: v=1; d=partner.example\r\n"
    padded = signed(letter(headers="X-A: b\n" * 1000))
    mail = [letter(), twice, junk + signed(letter()), junk * 100 + signed(letter()), padded]
    assert dkim_of(*mail) == [
        "none",
        "pass pass",
        "permerror pass",
        " ".join(["permerror"] * 8),
        "permerror",
    ]


def test_damaged_signature_never_passes_or_stops_the_daemon(name_server, serve, write):
    dice = random.Random(2)
    values = ["", "0", "-1", "9" * 30, "x" * 3000, "a b", "@", "é", "/", ":", "=", "%s%n", "."]

    def damaged():
        data = signed(letter(), kind=dice.choice(["rsa", "ed25519"]), length=dice.random() < 0.3)
        signature, rest = data.decode().split("\r\nFrom: ")
        tags = signature.split(":", 1)[1].split(";")
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(tags))
            name = dice.choice([tags[at].split("=")[0], *"xlzqic"])
            value = f"{name}={dice.choice(values)}"
            tags[at : at + 1] = dice.choice([[], [value], [value, tags[at]], [name]])
        sender = dice.choice(["Jo <jo@partner.example>"] * 9 + ["", "(", '"@<'])
        return f"DKIM-Signature:{';'.join(tags)}\r\nFrom: " + rest.replace(
            "Jo <jo@partner.example>", sender
        )

    daemon = serve(NO_RULES, DKIM + asking(name_server()))
    paths = [write(f"mail/{number}", damaged()) for number in range(400)]
    for answer in riddle_json("send", "--milter", daemon.address, *paths):
        [header] = header_values(answer, "Authentication-Results")
        assert re.fullmatch(rf"{ID}; dkim=(fail|permerror)( header.d=[\w.-]+)?", header), answer


def test_body_is_still_hashed_once_the_verdict_is_fixed(name_server, serve):
    rules = "version: 1\nrules: [{id: all, when: {helo: {exists: true}}, then: ham}]"
    refusing = "actions: {spam: {action: reject}}\n"
    daemon = serve(rules, DKIM + refusing + asking(name_server()))
    answer = deliver(daemon, signed(letter("line\n" * 40_000)))
    assert "dkim=pass" in header_values(answer, "Authentication-Results")[0]
