"""Answers that are slow, missing or damaged, the cache, and settings that change."""

import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import NO_RULES, on_both_engines, riddle_json, rule_file, word_rule
from rig.common import replace, wait_for
from signed_mail import ID, LISTED, LISTS, OWN_RULES, PARTNER, RULES, STRANGER, VERIFY, asking
from signed_mail import deliver, header_values, label_in, letter, signed

ALL = VERIFY + LISTS
LATER = "451 4.4.3 A DNS look-up failed; try again later"


def silent_on(*parts):
    return lambda name: None if any(part in name for part in parts) else 0


@on_both_engines
def test_with_dns_silent_mail_flows_and_nothing_is_refused_for_good(relay, serve):
    daemon = serve(RULES, ALL + "http: 0\n" + asking(relay(delay=silent_on("")), "200ms"))
    answer = deliver(daemon, signed(letter()), LISTED)
    assert label_in(answer) == "ham"
    assert (
        re.findall(r"; \w+=(\w+)", header_values(answer, "Authentication-Results")[0])
        == ["temperror"] * 3
    )
    # The partner's rule would have come first.
    assert deliver(daemon, signed(letter("awful")))["reply"] == LATER
    daemon.wait_for_log(
        'action=tempfail trouble="no answer from DNS for spf, dkim, dmarc, bad-hosts'
    )
    metrics = daemon.metrics()
    assert metrics["riddle_troubles_total{kind=dns}"] == 1
    assert metrics["riddle_dns_checks_total{check=list,list=bad-hosts,result=temperror}"] == 2


AWFUL = word_rule("awful", "awful", more=", action: reject")
POINTS = "{id: awful, when: {body: {has: awful}}, points: 16}"


def points_for(condition, points):
    return f"{{id: by-dns, when: {{{condition}}}, points: {points}}}"


def rule_for(condition, outcome):
    return f"{{id: by-dns, when: {{{condition}}}, then: {outcome}}}"


@pytest.mark.parametrize(
    "rules, answer",
    [
        ([AWFUL], "reject"),
        ([rule_for("listed: {is: bad-hosts}", "spam, action: reject"), AWFUL], "reject"),
        ([rule_for("from.verified: {is: other.example}", "ham"), AWFUL], "reject"),
        ([AWFUL, rule_for("from.verified: {is: partner.example}", "ham")], "reject"),
        ([rule_for("listed: {is: bad-hosts}", "ham"), AWFUL], "tempfail"),
        ([rule_for("listed: {is: bad-hosts}", "spam"), AWFUL], "tempfail"),
        ([rule_for("auth.dkim.domain: {is: partner.example}", "ham"), AWFUL], "tempfail"),
        ([rule_for("not: {auth.spf: {is: pass}}", "spam, action: reject")], "tempfail"),
        ([rule_for("not: {listed: {is: bad-hosts}}", "spam, action: discard")], "tempfail"),
        ([rule_for("auth.spf: {is: temperror}", "spam, action: reject")], "tempfail"),
        ([rule_for("from.verified: {exists: false}", "spam, action: quarantine")], "accept"),
        ([POINTS, points_for("listed: {is: bad-hosts}", 3)], "reject"),
        ([POINTS, points_for("auth.dmarc: {is: pass}", -1)], "reject"),
        ([POINTS, points_for("auth.dmarc: {is: pass}", -2)], "tempfail"),
    ],
)
def test_refusal_is_put_off_just_if_an_answer_could_have_prevented_it(
    name_server, serve, rules, answer
):
    server = name_server()
    server.stop()
    daemon = serve(rule_file(*rules), ALL + "thresholds: {reject: 15}\n" + asking(server, "200ms"))
    assert deliver(daemon, signed(letter("awful")))["answer"] == answer


def test_learned_vote_for_a_verified_sender_puts_a_refusal_off_too(relay, serve):
    votes = [
        word_rule("awful", "awful"),
        rule_for("from.verified: {is: partner.example}", "ham, weight: 3"),
    ]
    settings = VERIFY + "actions: {spam: {action: reject}}\n"
    daemon = serve(
        rule_file(*votes, heading="mode: vote\n"),
        settings + asking(relay(delay=silent_on("_domainkey")), "1s"),
    )
    assert deliver(daemon, signed(letter("awful")))["reply"] == LATER
    assert deliver(daemon, letter("awful", "x@evil.example"), STRANGER, "")["answer"] == "reject"


def test_sender_whom_an_allow_list_could_have_believed_is_put_off(relay, serve, write):
    write("lists/example.org.allow", "partner.example\n")
    settings = "sender_lists: lists\nallow_only_verified: true\nthresholds: {reject: 15}\n" + VERIFY
    daemon = serve(rule_file(POINTS), settings + asking(relay(delay=silent_on("")), "200ms"))
    assert deliver(daemon, signed(letter("awful")))["reply"] == LATER
    assert deliver(daemon, letter("awful", "x@evil.example"), STRANGER, "")["answer"] == "reject"


def test_limit_refuses_for_good_only_what_the_answers_would_not_have_let_through(relay, serve):
    server = relay(delay=lambda name: 0.05, seconds=0)
    daemon = serve(
        rule_file(OWN_RULES[1], AWFUL), VERIFY + "limits: {mime_parts: 2}\n" + asking(server, "2s")
    )
    text = letter("--b\n\nhi\n" * 5, headers="Content-Type: multipart/mixed; boundary=b\n")
    assert label_in(deliver(daemon, signed(text))) == "trusted"
    assert deliver(daemon, text)["reply"].startswith("552 5.3.4 Cannot filter")
    server.delay = silent_on("_domainkey")
    assert deliver(daemon, signed(text))["reply"].startswith("452 4.3.4 Cannot filter")


def test_list_that_is_down_leaves_time_for_the_other_checks(relay, serve):
    daemon = serve(RULES, ALL + asking(relay(delay=silent_on("list.example")), "3s"))
    assert label_in(deliver(daemon, signed(letter()))) == "trusted"
    assert deliver(daemon, letter())["answer"] == "reject"
    daemon.wait_for_log(r"spf=fail dkim=pass dmarc=pass lists_failed=bad-hosts,bad-names dns_ms=")


def test_one_thread_serves_other_mail_while_messages_wait(relay, serve):
    server = relay(delay=silent_on("partner"))
    daemon = serve(RULES, VERIFY + "threads: 1\n" + asking(server))
    with ThreadPoolExecutor(3) as pool:
        waiting = [pool.submit(deliver, daemon, letter(), PARTNER) for _ in range(3)]
        wait_for(lambda: "_dmarc.partner.example" in server.asked, "the look-ups")
        assert (
            label_in(deliver(daemon, letter(sender="a@b.example"), STRANGER, "a@b.example"))
            == "ham"
        )
        assert not any(one.done() for one in waiting)
        server.delay = silent_on()
        assert [label_in(one.result()) for one in waiting] == ["trusted"] * 3


def test_look_ups_start_when_their_input_is_known(relay, serve):
    """No answer comes, so none of them has waited for another."""
    server = relay(delay=silent_on(""))
    daemon = serve(NO_RULES, ALL + asking(server, "2s"))
    deliver(daemon, signed(letter("http://bad.example/")))
    assert set(server.asked) == {
        "7.100.51.198.k3y.hosts.list.example",
        "example.net.names.list.example",
        "client.example.net.names.list.example",
        "partner.example.names.list.example",
        "partner.example",
        "rsa._domainkey.partner.example",
        "_dmarc.partner.example",
        "bad.example.names.list.example",
    }


@pytest.mark.parametrize("seconds, is_kept", [(300, True), (0, False)])
def test_answers_are_kept_for_their_time_to_live(relay, serve, seconds, is_kept):
    server = relay(seconds=seconds)
    daemon = serve(RULES, ALL + asking(server))
    assert label_in(deliver(daemon, signed(letter()))) == "trusted"
    names = set(server.asked)
    server.asked.clear()
    assert label_in(deliver(daemon, signed(letter()))) == "trusted"
    assert set(server.asked) == (set() if is_kept else names)


def test_damaged_answers_stop_nothing(relay, serve, write):
    dice = random.Random(3)
    server = relay(seconds=0)

    def damage(answer):
        data = bytearray(answer)
        for _ in range(dice.randint(1, 4)):
            data[dice.randrange(2, len(data))] = dice.choice([0, 0xC0, 0xFF, dice.randrange(256)])
        return bytes(data[: dice.choice([len(data), dice.randrange(len(data))])])

    server.change = damage
    daemon = serve(rule_file(OWN_RULES[1]), ALL + asking(server, "30ms"))
    mail = write("a.eml", signed(letter()))
    load = ["--count", 400, "--connections", 8, "--mail-from", "jo@partner.example"]
    [result] = riddle_json("send", "--milter", daemon.address, *load, mail)
    assert result["answers"] == {"accept": 400}


@on_both_engines
def test_reloads_under_traffic_lose_no_answer(relay, serve, write):
    server = relay(delay=lambda name: 0.02, seconds=0)
    daemon = serve(RULES, ALL + asking(server))
    mail = write("a.eml", signed(letter()))
    load = ["--count", 300, "--connections", 20, "--mail-from", "jo@partner.example"]
    with ThreadPoolExecutor(1) as pool:
        traffic = pool.submit(riddle_json, "send", "--milter", daemon.address, *load, mail)
        for number in range(2, 5):
            replace(daemon.rules, RULES + f"# {number}\n")
            wait_for(lambda: daemon.log().count("reloaded") >= number - 1, "the reload")
        assert traffic.result()[0]["answers"] == {"accept": 300}
    wait_for(lambda: daemon.log().count("label=trusted") == 300, "the log", log=daemon.log)


def test_reload_turns_it_on_and_changes_the_server(relay, serve):
    first, second = relay(), relay([])
    daemon = serve(RULES, asking(first))
    assert header_values(deliver(daemon, signed(letter())), "Authentication-Results") == []
    assert first.asked == []
    start = daemon.config.read_text().replace(asking(first), "")
    for server, label, reloads in [(first, "trusted", 1), (second, "ham", 2)]:
        replace(daemon.config, start + VERIFY + asking(server))
        wait_for(lambda: daemon.log().count("reloaded") == reloads, "the reload")
        assert label_in(deliver(daemon, signed(letter()))) == label


def test_second_server_answers_if_the_first_is_down(name_server, serve):
    down, up = name_server(), name_server()
    down.stop()
    daemon = serve(
        RULES, VERIFY + f'dns: {{servers: ["{down.address}", "{up.address}"], timeout: 6s}}'
    )
    assert label_in(deliver(daemon, signed(letter()))) == "trusted"


def test_defaults_are_the_systems_resolver_and_the_host_name(
    own_network, name_server, serve, write
):
    name_server(port=53)
    resolvers = write("resolv.conf", "search corp.example\nnameserver 127.0.0.1\n")
    script = f'hostname {ID} && mount --bind {resolvers} /etc/resolv.conf && exec "$@"'
    wrapper = ["unshare", "--mount", "--uts", "sh", "-c", script, "-"]
    answer = deliver(serve(RULES, "verify: [dmarc]", wrapper=wrapper), signed(letter()), PARTNER)
    assert header_values(answer, "Authentication-Results") == [
        f"{ID}; spf=pass smtp.mailfrom=partner.example; dkim=pass header.d=partner.example; "
        "dmarc=pass header.from=partner.example policy.dmarc=reject"
    ]
