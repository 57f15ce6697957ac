"""Keys, signed messages and zones for the tests of DNS. python3-dkim signs."""

import base64
import functools
import subprocess

import dkim
import nacl.signing

from harness import riddle_json, rule_file
from rig.mta import on_the_wire
from rig.name_server import txt

ID = "mx.example.test"
# The partner's server, one on a block list, and one that nobody knows.
PARTNER, LISTED, STRANGER = "192.0.2.10", "192.0.2.66", "198.51.100.7"
VERIFY = f"verify: [spf, dkim, dmarc]\nauthserv_id: {ID}\n"
LISTS = """dns_lists:
  - {name: bad-hosts, zone: k3y.hosts.list.example, of: client.ip, answers: [127.0.0.2/31]}
  - {name: bad-names, zone: names.list.example, of: [url.domain, mail_from.domain, helo]}
"""
OWN_RULES = [
    "{id: bad-host, when: {listed: {is: bad-hosts}}, then: spam, action: reject}",
    "{id: partner, when: {from.verified: {is: partner.example}}, then: trusted}",
    "{id: forged, when: [{auth.dmarc: {is: fail}}, {auth.dmarc.policy: {is: reject}}], then: spam,"
    " action: reject}",
    "{id: bad-name, when: {listed: {is: bad-names}}, then: spam}",
    "{id: awful, when: {body: {has: awful}}, then: spam, action: reject}",
]
RULES = rule_file(*OWN_RULES)


def key_pair(kind="rsa", bits=2048):
    """The private key as python3-dkim takes it, and the record."""
    return make_keys(kind, bits)


@functools.cache
def make_keys(kind, bits):
    if kind == "ed25519":
        key = nacl.signing.SigningKey.generate()
        private, public = base64.b64encode(bytes(key)), bytes(key.verify_key)
    else:
        private = subprocess.check_output(["openssl", "genrsa", "-traditional", str(bits)])
        command = ["openssl", "rsa", "-pubout", "-outform", "DER"]
        public = subprocess.run(command, input=private, capture_output=True, check=True).stdout
    return private, f"v=DKIM1; k={kind}; p={base64.b64encode(public).decode()}"


def key_records(domain):
    return [txt(f"{kind}._domainkey.{domain}", key_pair(kind)[1]) for kind in ("rsa", "ed25519")]


def signed(text, domain="partner.example", kind="rsa", bits=2048, selector=None, **options):
    data = on_the_wire(text)
    options.setdefault("signature_algorithm", f"{kind}-sha256".encode())
    key = key_pair(kind, bits)[0]
    return dkim.sign(data, (selector or kind).encode(), domain.encode(), key, **options) + data


def letter(body="Please pay as agreed.", sender="Jo <jo@partner.example>", headers=""):
    return f"From: {sender}\nTo: b@example.test\nSubject: The invoice\n{headers}\n{body}\n"


def usual_zone():
    return [
        txt("partner.example", "v=spf1 include:out.partner.example -all"),
        txt("out.partner.example", f"v=spf1 ip4:{PARTNER} -all"),
        txt("_dmarc.partner.example", "v=DMARC1; p=reject"),
        *key_records("partner.example"),
        "66.2.0.192.k3y.hosts.list.example A 127.0.0.2",
        "2.0.0.127.k3y.hosts.list.example A 127.0.0.2",
        "bad.example.names.list.example A 127.0.1.2",
        "test.names.list.example A 127.0.1.2",
    ]


def asking(server, timeout="20s"):
    """The long timeout is for a busy machine."""
    return f'dns: {{servers: ["{server.address}"], timeout: {timeout}}}\n'


def as_received(text, client=STRANGER, sender="jo@partner.example", helo="mail.sender.example"):
    """With the headers from which --dns takes the envelope."""
    trace = f"Return-Path: <{sender}>\nReceived: from {helo} (unknown [{client}]) by {ID}; now\n"
    return on_the_wire(trace) + on_the_wire(text)


def checks_of(folder, settings, messages):
    """For each message, what `explain --dns` finds."""
    (folder / "none.yaml").write_text("version: 1\nrules: []\n")
    (folder / "asking.yaml").write_text(f"version: 1\nrules: [none.yaml]\n{settings}")
    paths = [folder / f"{number}.eml" for number in range(len(messages))]
    for path, data in zip(paths, messages):
        path.write_bytes(data)
    found = riddle_json("explain", "--config", folder / "asking.yaml", "--dns", *paths)
    assert len(found) == len(messages)
    return found


def results(explained, check):
    return [one["result"] for one in explained["checks"] if one["check"] == check]


def header_values(answer, name):
    """Those that the daemon adds."""
    added = ("add header", "prepend header")
    changes = [one for one in answer["changes"] if one["change"] in added and one["name"] == name]
    return [" ".join(one["value"].split()) for one in changes]


def label_in(answer):
    return header_values(answer, "X-Riddle")[0].split(";")[0]


def deliver(daemon, text, client=STRANGER, sender="jo@partner.example", *options):
    text = text.decode() if isinstance(text, bytes) else text
    return daemon.send(text, "--client-ip", client, "--mail-from", sender, *options)
