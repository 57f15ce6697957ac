"""SPF against a real server, with python3-spf as the oracle."""

import collections
import random

import dns.resolver
import pytest
import spf

from rig.name_server import txt
from signed_mail import as_received, asking, checks_of, letter, results

CLIENTS = ["192.0.2.10", "192.0.2.130", "198.51.100.7", "2001:db8::1", "2001:db8:1::25"]
SPF = "verify: spf\n"

HOSTS = [
    "one.example A 192.0.2.10",
    "one.example AAAA 2001:db8::1",
    "two.example A 198.51.100.9",
    "two.example A 192.0.2.129",
    "two.example AAAA 2001:db8:1::1",
    "alias.example CNAME one.example",
    "mail.example MX 10 one.example",
    "mail.example MX 20 two.example",
    *(f"wide.example MX 10 h{number}.one.example" for number in range(11)),
    "*.one.example A 203.0.113.1",
    "*.one.example AAAA 2001:db8:9::1",
    "10.2.0.192.in-addr.arpa PTR one.example",
    "130.2.0.192.in-addr.arpa PTR one.example",
    "7.100.51.198.in-addr.arpa PTR two.example",
    "1." + "0." * 23 + "8.b.d.0.1.0.0.2.ip6.arpa PTR one.example",
    "5.2." + "0." * 18 + "1.0.0.0.8.b.d.0.1.0.0.2.ip6.arpa PTR two.example",
    "10.2.0.192.in-addr.allowed.example A 127.0.0.2",
    "1.0.0.ip6.allowed.example A 127.0.0.2",
    "jo.users.example A 127.0.0.2",
    "b.a.users.example A 127.0.0.2",
    "sender.example.names.example A 127.0.0.2",
    "one.example.names.example A 127.0.0.2",
]
SOUND = """all a mx a:one.example a:alias.example a:two.example/25 a:two.example//48 A:One.Example.
    a:two.example/24//64 a:gone.example mx:mail.example mx:mail.example/24 mx:gone.example
    mx:wide.example ptr:one.example ptr:example.com ptr ip4:192.0.2.10 ip4:192.0.2.128/25
    ip4:0.0.0.0/0 ip4:198.51.100.1/24 ip6:2001:db8::/64 ip6:2001:DB8::/32 ip6:::/0 ip6:2001:db8::1
    exists:%{ir}.%{v}.allowed.example exists:%{l}.users.example exists:%{lr-}.users.example
    exists:%{l1-+}.users.example exists:%{h2}.names.example exists:%{p}.names.example
    exists:%{o}.%{d}.names.example a:%{d2} exists:%{L}.users.example""".split()
MODIFIERS = "exp=why.example note=%{s} x-y.z_=%%%_%- a1=".split()
BROKEN = """all:x all/8 a: a:one a:one.123 a/33 a//129 a/024 ip4 ip4:192.0.2 ip4:192.0.2.1/33
    ip4:192.0.2.1//8 ip4:2001:db8:: ip6:192.0.2.1 ip6:::1/129 include include: exists foo
    exists:%{x}.example exists:%.example ptr/24 1a=b =a redirect= +- mx:a.-b
    exists:%{c}.example a:one.example:80""".split()


def made_up_zone(dice, domains):
    def term():
        if dice.random() < 0.02:
            return dice.choice(BROKEN)
        if dice.random() < 0.04:
            return dice.choice(MODIFIERS)
        mechanism = f"include:{dice.choice(domains)}" if dice.random() < 0.3 else dice.choice(SOUND)
        return dice.choice(["", "", "", "+", "-", "~", "?"]) + mechanism

    for domain in domains:
        # python3-spf refuses any modifier that stands twice, and the RFC only its own two.
        terms = list(dict.fromkeys(term() for _ in range(dice.choice([0, 1, 2, 3, 4, 6, 12]))))
        # It also counts a redirect that is never reached, against the RFC's 4.6.4.
        redirect = ["-ip4:203.0.113.77", f"redirect={dice.choice(domains)}"]
        terms = dice.choice([terms, [*terms, "-all"], [*terms, "~all"]] * 2 + [redirect])
        version = dice.choice(["v=spf1"] * 30 + ["V=SPF1", "v=spf10", "spf2.0/pra"])
        yield txt(domain, dice.choice([" ", "  "]).join([version, *terms]))
        yield txt(domain, dice.choice(["v=spf1 ?all"] + ["other text"] * 40))
        yield f"{domain} A 192.0.2.130"
        yield f"{domain} MX 10 one.example"


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_agrees_with_python3_spf_on_generated_records(name_server, folder, monkeypatch):
    dice = random.Random(1)
    domains = [f"d{number}.example" for number in range(300)]
    server = name_server([*HOSTS, *made_up_zone(dice, domains)])
    resolver = dns.resolver.Resolver(configure=False)
    resolver.nameservers, resolver.port = ["127.0.0.1"], server.port
    resolver.cache = dns.resolver.Cache()
    monkeypatch.setattr(dns.resolver, "default_resolver", resolver)
    monkeypatch.setattr(spf, "DNSLookup", spf.DNSLookup_dnspython)

    cases = [
        (client, f"{dice.choice(['jo', 'a-b', 'x+jo'])}@{domain}", "mail.sender.example")
        for domain in [*domains, "gone.example"]
        for client in dice.sample(CLIENTS, 3)
    ]
    cases += [(dice.choice(CLIENTS), "", domain) for domain in domains[:50]]
    expected = [spf.check2(*case)[0] for case in cases]
    found = checks_of(folder, SPF + asking(server), [as_received(letter(), *one) for one in cases])
    differing = [
        (case, theirs, ours["checks"])
        for case, theirs, ours in zip(cases, expected, found)
        if results(ours, "spf") != [theirs]
    ]
    assert differing == []
    counts = collections.Counter(expected)
    assert all(counts[one] >= 20 for one in "pass fail softfail neutral none permerror".split())


def spf_of(folder, server, domain="a.example", client=CLIENTS[0]):
    mail = [as_received(letter(), client, f"jo@{domain}")]
    [check] = checks_of(folder, SPF + asking(server), mail)[0]["checks"]
    return check["result"], check["detail"]


def chain(length):
    links = [txt(f"{n}.example", f"v=spf1 include:{n + 1}.example -all") for n in range(length)]
    return [*links, txt(f"{length}.example", "v=spf1 +all")]


def test_ten_terms_may_need_look_ups_at_any_depth(relay, folder):
    server = relay(chain(11))
    assert spf_of(folder, server, "1.example") == ("pass", "")
    assert spf_of(folder, server, "0.example") == ("permerror", "more than 10 terms need look-ups")
    assert len(server.asked) == 11 + 11


@pytest.mark.parametrize("record", ["include:a.example", "redirect=a.example"])
def test_loop_ends_in_permerror_after_one_query(relay, folder, record):
    server = relay([txt("a.example", f"v=spf1 {record}")])
    assert spf_of(folder, server)[0] == "permerror"
    assert server.asked == ["a.example"]


@pytest.mark.parametrize(
    "terms, result",
    [
        ("a " * 10 + "+all redirect=b.example", "pass"),
        ("a " * 10 + "redirect=b.example", "permerror"),
        ("a " * 9 + "exists:%{p}.example +all", "permerror"),
        ("+all exists:%{l.example", "permerror"),
        ("+all exists:%{l0}.example", "permerror"),
        ("+all redirect=b.example redirect=b.example", "permerror"),
        ("+all x=1 x=2", "pass"),
    ],
)
def test_follows_the_rfc_where_python3_spf_does_not(name_server, folder, terms, result):
    zone = [txt("a.example", f"v=spf1 {terms}"), txt("b.example", "v=spf1 +all")]
    assert spf_of(folder, name_server([*zone, "a.example A 203.0.113.1"]))[0] == result


def test_two_look_ups_may_find_nothing(name_server, folder):
    server = name_server(
        [
            txt("a.example", "v=spf1 a:x.example mx:y.example +all"),
            txt("b.example", "v=spf1 a:x.example mx:y.example exists:z.example +all"),
            txt("c.example", "v=spf1 a:loop.example +all"),
            "loop.example CNAME pool.example",
            "pool.example CNAME loop.example",
        ]
    )
    assert spf_of(folder, server) == ("pass", "")
    assert spf_of(folder, server, "b.example") == ("permerror", "more than 2 look-ups find nothing")
    assert spf_of(folder, server, "c.example") == ("pass", "")


def test_tree_of_includes_cannot_make_it_ask_much(relay, folder):
    def record(name):
        return txt(name, "v=spf1 " + " ".join(f"include:{n}.{name}" for n in range(10)))

    server = relay([record("0." * depth + "a.example") for depth in range(12)])
    assert spf_of(folder, server)[0] == "permerror"
    assert len(server.asked) <= 21


def test_later_terms_are_asked_without_waiting_for_earlier_ones(relay, folder):
    zone = [txt("a.example", "v=spf1 include:b.example include:c.example -all")]
    server = relay([*zone, txt("b.example", "v=spf1 -all"), txt("c.example", "v=spf1 +all")])
    server.delay = lambda name: None if name == "b.example" else 0
    mail = [as_received(letter(), CLIENTS[0], "jo@a.example")]
    [found] = checks_of(folder, SPF + asking(server, "2s"), mail)
    assert results(found, "spf") == ["temperror"] and "c.example" in server.asked


def test_failure_after_the_term_that_matches_does_not_count(relay, folder):
    zone = [txt("a.example", "v=spf1 include:b.example include:c.example -all")]
    server = relay([*zone, txt("b.example", "v=spf1 +all")])
    server.delay = lambda name: None if name == "c.example" else 0
    assert spf_of(folder, server) == ("pass", "")


def test_failed_look_up_of_the_clients_name_is_no_fail(name_server, folder):
    zone = [txt("a.example", "v=spf1 ptr -all"), txt("b.example", "v=spf1 ptr +all")]
    server = name_server([*zone, "2.0.192.in-addr.arpa NS elsewhere.example"])
    assert [spf_of(folder, server, one)[0] for one in ("a.example", "b.example")] == [
        "temperror",
        "pass",
    ]


@pytest.mark.parametrize("terms", ["a:" + "%{lr}" * 100, "ip4:203.0.113.1 " * 600])
def test_record_that_would_cost_much_time_is_a_permerror(name_server, folder, terms):
    assert spf_of(folder, name_server([txt("a.example", f"v=spf1 +all {terms}")]))[0] == "permerror"


def test_long_name_loses_labels_from_the_left(relay, folder):
    server = relay([txt("a.example", "v=spf1 exists:" + "%{h}." * 15 + "b.example")])
    spf_of(folder, server)
    assert server.asked[-1] == "mail.sender.example." * 12 + "b.example"


def test_truncated_answer_is_fetched_over_tcp(name_server, folder):
    blocks = " ".join(f"ip4:203.0.113.{number}" for number in range(250))
    server = name_server([txt("a.example", f"v=spf1 {blocks} ip4:{CLIENTS[0]} -all")])
    assert spf_of(folder, server) == ("pass", "")


@pytest.mark.parametrize(
    "domain", ["localhost", "[192.0.2.1]", "a..example", "x" * 64 + ".example"]
)
def test_domain_that_cannot_be_in_dns_has_none_and_is_not_asked(relay, folder, domain):
    server = relay([])
    assert spf_of(folder, server, domain) == ("none", "")
    assert server.asked == []
