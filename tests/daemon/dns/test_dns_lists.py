"""DNS lists: what is asked, what is a hit, when a client is refused, and what doctor finds."""

import json

import pytest

from harness import NO_RULES, block_in, on_both_engines, riddle_json, rule_file
from signed_mail import LISTED, LISTS, OWN_RULES, RULES, STRANGER, as_received, asking, checks_of
from signed_mail import deliver, header_values, label_in, letter, results, usual_zone


def hosts(more=""):
    return f"dns_lists: [{{name: hosts, zone: list.example, of: client.ip{more}}}]\n"


CODES = "127.0.0.2 127.0.0.4 127.0.0.1 127.255.255.254 127.0.0.255 203.0.113.9".split()


@pytest.mark.parametrize(
    "answers, expected",
    [
        ("", "listed listed temperror temperror temperror temperror"),
        (", answers: 127.0.0.2/31", "listed not-listed temperror temperror temperror temperror"),
        (", answers: 127.0.0.0/8", "listed listed temperror temperror temperror temperror"),
        (", answers: 127.0.0.1", "not-listed not-listed listed temperror temperror temperror"),
    ],
)
def test_only_stated_answers_hit_and_no_error_code_does(name_server, folder, answers, expected):
    server = name_server([f"{n}.2.0.192.list.example A {code}" for n, code in enumerate(CODES)])
    mail = [as_received(letter(), f"192.0.2.{number}") for number in range(len(CODES))]
    found = checks_of(folder, hosts(answers) + asking(server), mail)
    assert [results(one, "list")[0] for one in found] == expected.split()


def test_addresses_are_asked_as_the_rfc_has_them_and_private_ones_never(relay, serve):
    reversed_ip6 = "b.a.9.8.7.6.5.0.4.0.0.0.3.0.0.0.2.0.0.0.1.0.0.0.8.b.d.0.1.0.0.2.list.example"
    server = relay([f"{reversed_ip6} A 127.0.0.2", "99.2.0.192.list.example A 127.0.0.2"])
    daemon = serve(NO_RULES, hosts() + asking(server))

    def lists_of(client):
        return header_values(deliver(daemon, letter(), client), "X-Riddle-Listed")

    private = "127.0.0.2 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 ::1 fd00::1 fe80::1"
    assert all(lists_of(one) == ["-"] for one in [*private.split(), "::ffff:10.0.0.1"])
    assert server.asked == []
    for client in ["2001:db8:1:2:3:4:567:89ab", "192.0.2.99", "::ffff:192.0.2.99"]:
        assert lists_of(client) == ["hosts"]
    assert len(server.asked) == 2


@pytest.mark.parametrize(
    "body, options",
    [
        ("see https://www.Bad.example./x", []),
        ("see https://ok.example/?to=http%3A//bad.example/", []),
        ("see http://bücher.example/", []),
        ("hello", ["--helo", "mx.bad.example"]),
        ("hello", ["--mail-from", "a@bad.example"]),
    ],
)
def test_domain_of_a_link_the_helo_or_the_sender_hits(name_server, serve, body, options):
    server = name_server([*usual_zone(), "xn--bcher-kva.example.names.list.example A 127.0.0.2"])
    daemon = serve(RULES, LISTS + asking(server))
    assert label_in(daemon.send(letter(body), *options)) == "spam"
    assert label_in(daemon.send(letter("see https://ok.example/"))) == "ham"


def test_links_are_asked_up_to_a_cap_and_private_names_never(relay, serve):
    server = relay()
    daemon = serve(RULES, LISTS.replace(", mail_from.domain, helo", "") + asking(server))
    links = ["http://10.0.0.1/ http://203.0.113.5/ http://wiki.corp/ http://nas.local/ http://db/"]
    links += [f"http://h{number}.one.example/" for number in range(500)] + ["http://bad.example/"]
    links += [f"http://d{number}.example/" for number in range(500)]
    assert label_in(deliver(daemon, letter("\n".join(links)), "10.0.0.1")) == "spam"
    assert len(server.asked) == 40
    assert all(name.endswith(".example.names.list.example") for name in server.asked)


@on_both_engines
def test_listed_client_is_refused_at_mail_though_links_are_yet_to_come(relay, serve):
    daemon = serve(RULES, LISTS + asking(relay(delay=lambda name: 0.05)))
    answer = deliver(daemon, letter(), LISTED)
    assert (answer["answer"], answer["stage"]) == ("reject", "mail")
    logged_in = deliver(daemon, letter(), LISTED, "jo@example.test", "--auth-user", "jo")
    assert label_in(logged_in) == "ham"


def test_allow_list_and_postmaster_go_first_and_the_rest_is_refused_at_rcpt(name_server, serve):
    server = name_server(
        [
            *usual_zone(),
            "7.100.51.198.good.example A 127.0.0.2",
            "*.100.51.198.k3y.hosts.list.example A 127.0.0.3",
        ]
    )
    rules = rule_file(
        "{id: postmaster, when: {rcpt: {is: postmaster@example.test}}, then: ham}",
        "{id: good, when: {listed: {is: good}}, then: ham}",
        *OWN_RULES,
    )
    good = "  - {name: good, zone: good.example, of: client.ip}\n"
    daemon = serve(rules, LISTS + good + asking(server))
    to = ["--rcpt", "postmaster@example.test", "--rcpt", "b@example.test"]
    answer = deliver(daemon, letter(), LISTED, "a@sender.example", *to)
    assert list(answer["refused"]) == ["b@example.test"] and label_in(answer) == "ham"
    assert deliver(daemon, letter(), STRANGER, "a@sender.example", *to)["refused"] == {}


def test_hits_can_be_counted(name_server, serve):
    rule = "{id: two, when: {listed: {has: [bad-hosts, bad-names], at_least: 2}}, then: spam}"
    daemon = serve(rule_file(rule), LISTS + asking(name_server()))
    assert label_in(deliver(daemon, letter(), LISTED)) == "ham"
    assert label_in(deliver(daemon, letter("http://bad.example/"), LISTED)) == "spam"


def test_key_in_a_zone_is_shown_nowhere(relay, desk):
    server = relay(delay=lambda name: None if name.startswith("7.100.") else 0)
    site = desk(rule_file(OWN_RULES[3]), LISTS + asking(server, "2s"), copies="all")
    said = [json.dumps(deliver(site.daemon, letter(), client)) for client in (LISTED, STRANGER)]
    site.rows(2)
    said += [site.run("why").stdout, site.daemon.get("/metrics")[1], site.daemon.log()]
    assert "bad-hosts" in said[0] and all("bad-hosts" in text for text in said[2:])
    config = site.daemon.config
    config.write_text(config.read_text().replace("k3y.hosts", "k3y..hosts"))
    said += [site.daemon.wait_for_log("the zone must be").string]
    assert not any("k3y" in text for text in said) and b"k3y" not in site.bytes_on_disk()


def findings(write, settings, rules=RULES):
    write("rules.yaml", rules)
    config = write("c.yaml", "version: 1\nlisten: unix:none\nrules: rules.yaml\n" + settings)
    [report] = riddle_json("doctor", "--config", config, status=1)
    assert "k3y" not in json.dumps(report)
    return [(one["status"], one["finding"]) for one in report["checks"] if one["topic"] == "dns"]


@pytest.mark.parametrize(
    "records, status, finding",
    [
        (["2.0.0.127.k3y.example A 127.0.0.10"], "ok", "has its test entries right"),
        ([], "problem", "lacks its test entry 127.0.0.2"),
        (["*.k3y.example A 127.0.0.2"], "problem", "lists 127.0.0.1, which no list may"),
        (["*.k3y.example A 127.255.255.255"], "problem", "the error code 127.255.255.255"),
        (["*.k3y.example A 203.0.113.9"], "problem", "the error code 203.0.113.9"),
        (["k3y.example NS elsewhere.example"], "problem", "does not answer"),
    ],
)
def test_doctor_tries_the_test_entries(name_server, write, records, status, finding):
    settings = hosts(", answers: 127.0.0.2").replace("list.", "k3y.") + asking(name_server(records))
    [resolver, of_list] = findings(write, settings)
    assert resolver == ("ok", "the resolver answers")
    assert of_list[0] == status and finding in of_list[1]


def test_doctor_finds_a_resolver_that_is_down_and_a_list_that_no_rule_uses(name_server, write):
    server = name_server()
    found = findings(write, LISTS + asking(server), NO_RULES)
    assert [status for status, _ in found] == ["ok", "ok", "ok", "warning"]
    server.stop()
    [(status, finding)] = findings(write, LISTS + asking(server, "1s"))
    assert status == "problem" and "the resolver does not answer" in finding


def test_cookbooks_lists_and_rules_work_together(name_server, serve, write):
    zone = ["66.2.0.192.zen.spamhaus.org A 127.0.0.2", "bad.example.multi.uribl.com A 127.0.0.1"]
    zone += ["worse.example.multi.surbl.org A 127.0.0.80"]
    write("local.yaml", block_in("cookbook.md", "listed: {is: spamhaus}"))
    settings = block_in("cookbook.md", "zone: zen.spamhaus.org").replace(":8895", ":0")
    daemon = serve(None, settings + asking(name_server(zone)))
    answer = deliver(daemon, letter(), LISTED)
    assert answer["refused"]["recipient@example.org"].startswith("554 5.7.1")
    assert label_in(deliver(daemon, letter("http://bad.example/"))) == "ham"
    assert label_in(deliver(daemon, letter("http://worse.example/"))) == "spam"
