"""The keys for DNS as admins type them."""

import pytest

from harness import NO_RULES, riddle, rule_file


def check(write, settings, status):
    write("r.yaml", NO_RULES)
    return riddle(
        "check", write("c.yaml", f"version: 1\nrules: r.yaml\n{settings}\n"), status=status
    )


@pytest.mark.parametrize(
    "settings",
    [
        'dns: {servers: [127.0.0.1, "127.0.0.1:5353", "::1", "[::1]", "[::1]:53"], timeout: 2}',
        "dns: {servers: 127.0.0.1, timeout: 1.5 s}\nverify: dmarc\nauthserv_id: mx1",
        "dns:\nverify:\ndns_lists:\nown_networks:",
        "verify: []\ndns_lists: []",
        "dns_lists: [{name: a, zone: .List.Example., of: [client.ip, helo], answers: 127.0.0.2}]",
        "trusted_authserv_ids: mx\nallow_only_verified: true",
    ],
)
def test_usual_spellings_load(write, settings):
    check(write, settings, 0)


@pytest.mark.parametrize(
    "condition, warning",
    [
        ("listed: {is: spamhous}", 'no list "spamhous"; did you mean "spamhaus"'),
        ("auth.spf: {is: failed}", 'did you mean "fail"'),
        ("auth.dmarc.policy: {in: [reject, drop]}", "use one of: none, quarantine, reject"),
    ],
)
def test_value_that_can_never_come_gets_a_warning(write, condition, warning):
    write("r.yaml", rule_file(f"{{id: a, when: {{{condition}}}, then: spam}}"))
    lists = "dns_lists: [{name: spamhaus, zone: list.example, of: client.ip}]"
    config = write("c.yaml", f"version: 1\nrules: r.yaml\n{lists}\n")
    assert warning in riddle("check", "--strict", config, status=1).stderr


LIST = "dns_lists: [{name: a, zone: list.example, of: client.ip}]"


@pytest.mark.parametrize(
    "settings, cause",
    [
        ("dns: {servers: [dns.example]}", "not the address of a DNS server"),
        ('dns: {servers: ["127.0.0.1:dns"]}', "not the address of a DNS server"),
        ("dns: {servers: 10.0.0.0/8}", "not the address of a DNS server"),
        ("dns: {timeout: 3000}", "from 10ms to 20s"),
        ("verify: [spf, dkin]", 'did you mean "dkim"'),
        ("verify: true", "use one of: spf, dkim, dmarc"),
        ("authserv_id: a; dkim=pass", "is not a host name"),
        ("own_networks: 10.0.0.0/8, 127.0.0.1", "for several, write [a, b]"),
        ("allow_only_verified: true", "nothing verifies senders"),
        ("dns_lists: [list.example]", "write a list as"),
        (LIST.replace(", of: client.ip", ""), "of: client.ip"),
        (LIST.replace("client.ip", "[]"), "names no field"),
        (LIST.replace("client.ip", "client_ip"), 'did you mean "client.ip"'),
        (LIST.replace("list.example", "list.example=127.0.0.2"), 'goes in "answers"'),
        (LIST.replace("}", ", answers: 127.0.0.2-11}"), "not an address or a CIDR block"),
        (LIST.replace("}]", "}, {name: a, zone: b.example, of: helo}]"), "duplicate list"),
    ],
)
def test_fault_is_named_with_its_line(write, settings, cause):
    error = check(write, settings, 1).stderr
    assert "c.yaml:3:" in error and cause in error
