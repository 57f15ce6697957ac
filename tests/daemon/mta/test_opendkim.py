"""The manual's set-up with a real OpenDKIM in front. Its keys come from a file, not from DNS."""

import base64
import random
import subprocess

import dkim
import pytest

from harness import block_in, message, riddle_json, rule_file, tags_of
from rig.common import Server, environment_of
from rig.mta import on_the_wire

ID = "mx.example.org"
PASS = f"{ID}; dmarc=pass header.from=sender.example; dkim=pass"
RULES = rule_file(
    "{id: dmarc, when: {auth.dmarc: {is: pass}}, then: trusted}",
    "{id: dkim, when: {auth.dkim: {is: pass}}, then: trusted}",
)
TRUST = f"trusted_authserv_ids: [{ID}]"


@pytest.fixture
def key():
    return subprocess.check_output(["openssl", "genrsa", "-traditional", "2048"])


@pytest.fixture
def opendkim(root, folder, write, servers, key):
    def start(*settings):
        public = subprocess.run(
            ["openssl", "rsa", "-pubout", "-outform", "DER"], input=key, capture_output=True
        ).stdout
        keys = write("keys", b"s._domainkey.sender.example p=" + base64.b64encode(public) + b"\n")
        socket = folder / "opendkim.sock"
        lines = [
            block_in("mta.md", "RemoveARAll"),
            f"Socket local:{socket}\nUMask 0\nMode v\nBackground no\nTestPublicKeys {keys}",
            *settings,
        ]
        config = write("opendkim.conf", "\n".join(lines) + "\n")
        servers.append(Server("opendkim", "-x", config, env=environment_of("opendkim")))
        servers[-1].wait_until(socket.exists, "the start of OpenDKIM")
        return f"unix:{socket}"

    return start


def with_results(*values):
    return message(headers="".join(f"Authentication-Results: {value}\n" for value in values))


def label_of(mta, text):
    mta.send(text)
    return tags_of(mta.take()[0])[0].split(b";")[0].decode()


@pytest.mark.parametrize(
    "setting", ["AuthservIDWithJobID no", "AuthservIDWithJobID yes", "RemoveARAll no"]
)
def test_true_signature_counts_and_no_header_of_the_senders_does(
    serve, postfix, opendkim, write, key, setting
):
    daemon = serve(RULES, TRUST)
    checks = write("checks", block_in("mta.md", "IGNORE") if "RemoveARAll" in setting else "")
    milters = f"{opendkim(setting)},{daemon.address}"
    mta = postfix(daemon, f"header_checks = regexp:{checks}", address=milters)
    text = on_the_wire(message())
    assert label_of(mta, dkim.sign(text, b"s", b"sender.example", key) + text) == "trusted"
    for values in [
        [PASS],
        [PASS + "; x"],
        [PASS.replace(ID, f"{ID}/4F1C")],
        [PASS.replace(ID, f'(a)\n "{ID.upper()}"')],
        [PASS.replace(ID, '"' + ID.replace("x", "\\x") + '"')],
        [PASS.replace("; dkim=pass", "")] * 2,
        [PASS + " own.type=a"],
        ["other.example; none", PASS] * 5,
    ]:
        assert label_of(mta, with_results(*values)) == "ham", values


PIECES = [
    *["; spf=pass", "; a-b=c", "; none", "; spf/1=none", ";", " (a (b) \\) ;)", "(a)", " reason=a"],
    *[" header.a=", " smtp.b = ", " policy . c=", " body.d=", " dns.e=", " header.reason=", " "],
    *["a", "a.b", ".", "@a.b", "a=b@c", '""', '"a;b"', '";"', '"("', '"="', '"a"@b', "a/b", "é"],
    *["reason", "header", "none", '"\\""', '" ("', '"a."', "; dkim=none" * 8, " header.a=b" * 8],
]


def test_what_opendkim_cannot_parse_and_so_keeps_gives_no_pass(opendkim, write):
    chance = random.Random(1)
    starts = [ID, f"(a) {ID} (b)", f'"{ID}" 1', f"{ID}/a.b", f"{ID}/", f"{ID}/.", f'"{ID}/;"']

    def made_up():
        tail = "".join(chance.choices(PIECES, k=chance.randint(1, 5)))
        return PASS.replace(ID, chance.choice(starts)) + tail

    values = sorted({made_up() for _ in range(30_000)})

    def mbox_of(some):
        separator = "From - Thu Jan  1 00:00:00 2026\n"
        return write("box", "".join(f"{separator}{with_results(one)}\n" for one in some))

    rules = write("r.yaml", RULES)
    verdicts = riddle_json("classify", "-r", rules, "--trusted-authserv-id", ID, mbox_of(values))
    believed = [one for one, verdict in zip(values, verdicts) if verdict["label"] == "trusted"]
    assert len(believed) > 300

    tried = [PASS + "; x", *believed]
    answers = riddle_json("send", "--milter", opendkim(), mbox_of(tried))
    kept = [one for one, answer in zip(tried, answers) if "remove header" not in str(answer)]
    assert kept == [PASS + "; x"]
