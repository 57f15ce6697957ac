"""The cookbook's site of three domains, through real mail servers."""

import ctypes
import os
import smtplib
import subprocess

import pytest

from harness import block_in, on_both_engines, parsed, riddle, rule_file, word_rule
from rig.common import ROOT, wait_for
from rig.mta import Postfix, on_the_wire

pytestmark = on_both_engines

DOMAINS = ["example.org", "example.net", "law.example"]
ALICE, BOB, CAROL = "alice@example.org", "bob@example.net", "carol@example.org"
LAWYER, POSTMASTER, ABUSE = "lawyer@law.example", "postmaster@law.example", "abuse@example.net"
SHOP = "offers@shop.example"
REMOTE = "192.0.2.9"
CLONE_NEWNET = 0x40000000

# The word pN gives a message N points.
LEARNED = rule_file(
    *(word_rule(f"p{n}", f"p{n}", more=f", weight: {n - 1}") for n in (4, 7, 12, 16)),
    heading="mode: vote\nbias: {ham: 4}\ndefault: ham\n",
)


@pytest.fixture
def own_network(root):
    """A namespace for the test and its servers, in which loopback also has a public address."""
    libc = ctypes.CDLL(None, use_errno=True)
    with open("/proc/thread-self/ns/net") as before:
        assert libc.unshare(CLONE_NEWNET) == 0, os.strerror(ctypes.get_errno())
        try:
            for command in ["link set lo up", f"address add {REMOTE}/32 dev lo"]:
                subprocess.run(["ip", *command.split()], check=True, timeout=60)
            yield
        finally:
            assert libc.setns(before.fileno(), CLONE_NEWNET) == 0


@pytest.fixture
def daemon(own_network, serve, write, folder, engine):
    write("local.yaml", (ROOT / "config/local.yaml").read_text())
    write("points.yaml", block_in("cookbook.md", "id: overdue-invoice"))
    write("learned.yaml", LEARNED)
    subprocess.run(["sh", "-ec", block_in("cookbook.md", "mkdir lists")], cwd=folder, check=True)
    settings = block_in("cookbook.md", "policies:").replace("/var/lib/riddle/", "")
    riddle("check", "--strict", write("site.yaml", settings))
    return serve(None, settings.replace(":8895", ":0") + f"engine: {engine}\nhttp: 0\n")


class Client:
    def __init__(self, mta):
        self.mta = mta

    def connect(self, address, logged_in):
        smtp = smtplib.SMTP("127.0.0.1", self.mta.port, "client.example.com", 60, (address, 0))
        smtp.ehlo()
        if logged_in and isinstance(self.mta, Postfix):
            assert smtp.docmd("XCLIENT", "LOGIN=alice")[0] == 220
            smtp.ehlo()
        elif logged_in:
            assert smtp.docmd("AUTH", "ANONYMOUS YWxpY2U=")[0] == 235
        return smtp

    def send(self, to, body, subject="hi", sender="jo@far.example", address=REMOTE, login=False):
        """As a mail server would, again to those who get a 452. The last code of each recipient."""
        text = f"From: {sender}\nX-Spam-Flag: YES\nSubject: {subject}\n\n{body}\n"
        codes, self.transactions = {}, 0
        with self.connect(address, login) as smtp:
            while waiting := [one for one in to if codes.get(one, 452) == 452]:
                self.transactions += 1
                assert self.transactions <= len(to) and smtp.mail(sender)[0] == 250
                replies = {one: smtp.rcpt(one) for one in waiting}
                assert all(b"4.5.3" in text for code, text in replies.values() if code == 452)
                codes |= {one: code for one, (code, _) in replies.items()}
                if accepted := [one for one in waiting if codes[one] == 250]:
                    codes |= dict.fromkeys(accepted, smtp.data(on_the_wire(text))[0])
                smtp.rset()
        return [codes[one] for one in to]

    def inboxes(self):
        """By the user's name, once the queue is empty."""
        wait_for(lambda: not self.mta.queued(), "an empty queue", log=self.mta.log)
        messages = map(parsed, self.mta.take(len(self.mta.delivered())))
        return {one["Delivered-To"].split("@")[0].split("+")[0]: one for one in messages}

    def subjects(self):
        return {name: one["Subject"] for name, one in self.inboxes().items()}


@pytest.fixture
def client(daemon, either_mta, request):
    if request.node.callspec.params["either_mta"] is Postfix:
        settings = [
            f"virtual_mailbox_domains = {' '.join(DOMAINS)}",
            f"smtpd_authorized_xclient_hosts = {REMOTE}",
            f"mynetworks = 127.0.0.1 {REMOTE}",
        ]
    else:
        settings = [f"LOCAL_DOMAIN(`{' '.join(DOMAINS)}')"]
        settings += ["define(`confAUTH_MECHANISMS', `ANONYMOUS')TRUST_AUTH_MECH(`ANONYMOUS')"]
    return Client(either_mta(daemon, *settings))


def test_site_tags_at_5_holds_at_10_and_refuses_at_15_and_one_domain_is_stricter(client):
    assert client.send([CAROL, LAWYER], "p4") == [250, 250]
    inboxes = client.inboxes()
    assert [inboxes[name]["Subject"] for name in ["carol", "lawyer"]] == ["hi", "[SPAM 4.0] hi"]
    assert inboxes["carol"]["X-Spam-Flag"] is None
    assert inboxes["lawyer"].get_all("X-Spam-Flag") == ["YES"]
    assert inboxes["lawyer"]["X-Spam-Status"] == "Yes, score=4.0 required=4.0 tests=none"

    assert client.send([CAROL], "p4", "Overdue invoice") == [250]
    [tipped] = client.inboxes().values()
    assert tipped["Subject"] == "[SPAM 5.5] Overdue invoice"
    assert tipped["X-Riddle"] == "spam; score=0.00; rules=overdue-invoice,p4"

    assert client.send([CAROL, LAWYER], "p12") == [250, 550]
    assert (client.subjects(), len(client.mta.held())) == ({}, 1)
    assert client.send([CAROL, POSTMASTER, ABUSE], "p16") == [550, 250, 250]
    assert client.subjects() == {"postmaster": "hi", "abuse": "hi"}


def test_one_user_blocks_a_sender_whom_another_allows(client):
    assert client.send(["alice+shop@example.org", BOB], "hello", sender=SHOP) == [250, 250]
    assert list(client.inboxes()) == ["bob"]
    assert client.send([ALICE], "hello", sender=SHOP) == [550]
    assert client.send([BOB], "p16", sender=SHOP) == [250]
    [allowed] = client.inboxes().values()
    assert allowed["X-Riddle"] == "ham; score=1.00; rules=sender-allowed"


def test_outgoing_spam_is_held_and_other_outgoing_mail_is_left_alone(client):
    assert client.send([BOB, POSTMASTER], "p7", sender=ALICE, login=True) == [250, 250]
    assert client.subjects() == {"bob": "hi", "postmaster": "hi"}
    assert client.send([ABUSE], "p16", sender=ALICE, login=True) == [250]
    assert client.subjects() == {"abuse": "hi"}
    assert client.send(["victim@far.example", BOB], "p16", sender=ALICE, login=True) == [250, 250]
    assert (client.subjects(), len(client.mta.held()), client.transactions) == ({}, 1, 1)


def test_one_message_to_all_reaches_exactly_those_who_should_get_it(client, daemon):
    everyone = [ALICE, LAWYER, BOB, POSTMASTER, CAROL, ABUSE]
    assert client.send(everyone, "p7", sender=SHOP) == [250] * 6
    assert client.transactions == 3
    untagged = dict.fromkeys(["bob", "carol", "postmaster", "abuse"], "hi")
    assert client.subjects() == untagged | {"lawyer": "[SPAM 7.0] hi"}
    metrics = daemon.metrics()
    assert metrics["riddle_split_recipients_total"] == 5
    assert metrics["riddle_policy_verdicts_total{action=tag,label=spam,policy=law}"] == 1
    assert [metrics[f"riddle_sender_list_hits_total{{list={x}}}"] for x in ("allow", "block")] == [
        1,
        1,
    ]

    assert client.send(everyone, "p12", sender=SHOP) == [250, 550, 250, 250, 250, 250]
    assert client.subjects() == untagged
    daemon.wait_for_log(f"rcpt=<{CAROL}> .* action=tag alone=quarantine .* points=12.00")

    # A private client gets no 452, so the lawyer cannot be refused, and shares the others' copy.
    codes = client.send(everyone, "p12", sender=SHOP, address="127.0.0.1")
    assert (codes, client.transactions) == ([250] * 6, 1)
    assert client.subjects() == untagged | {"lawyer": "hi"}
    assert client.mta.held() == []
