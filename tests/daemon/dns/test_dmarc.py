"""DMARC, from.verified, the header that holds the results, and allow lists."""

import pytest

from harness import NO_RULES, on_both_engines, riddle, riddle_json, rule_file, word_rule
from rig.name_server import txt
from signed_mail import ID, LISTS, PARTNER, RULES, STRANGER, VERIFY, as_received, asking, checks_of
from signed_mail import deliver, header_values, key_records, label_in, letter, signed

ORG, SUB, OTHER = "firm.co.uk", "news.firm.co.uk", "other.co.uk"
REJECT = "v=DMARC1; p=reject"
# The records of the organisation and of its subdomain, From, who passes SPF and who signs; then the
# result, the policy, and whether From is verified.
CASES = [
    ([REJECT], [], ORG, ORG, None, "pass", "reject", True),
    ([REJECT], [], ORG, None, ORG, "pass", "reject", True),
    ([REJECT], [], ORG, None, None, "fail", "reject", False),
    ([REJECT], [], ORG, OTHER, OTHER, "fail", "reject", False),
    ([REJECT], [], ORG, SUB, None, "pass", "reject", True),
    ([REJECT], [], SUB, None, ORG, "pass", "reject", True),
    ([REJECT + "; aspf=s"], [], ORG, SUB, None, "fail", "reject", False),
    ([REJECT + "; aspf=s"], [], ORG, SUB, SUB, "pass", "reject", True),
    ([REJECT + "; adkim=s"], [], SUB, None, ORG, "fail", "reject", False),
    ([REJECT + "; sp=none"], [], SUB, None, None, "fail", "none", False),
    ([REJECT + "; sp=none"], [], ORG, None, None, "fail", "reject", False),
    ([REJECT], ["v=DMARC1; p=quarantine; sp=none"], SUB, None, None, "fail", "quarantine", False),
    ([REJECT], ["v=spf1 -all"], SUB, None, None, "fail", "reject", False),
    ([REJECT + "; pct=20"], [], ORG, None, None, "fail", "quarantine", False),
    (["v = DMARC1 ;P=Reject;;x", "a note"], [], ORG, None, None, "fail", "reject", False),
    ([REJECT, "v=DMARC1; p=none"], [], ORG, None, None, "none", "", False),
    (["p=reject; v=DMARC1"], [], ORG, None, None, "none", "", False),
    (["v=DMARC1; p=block"], [], ORG, None, None, "none", "", False),
    (["v=DMARC1; p=block; rua=mailto:a@b.example"], [], ORG, None, None, "fail", "none", False),
    ([], [], ORG, SUB, None, "none", "", True),
    ([], [], ORG, OTHER, OTHER, "none", "", False),
]


def test_alignment_and_policy_are_as_the_rfc_has_them(name_server, folder):
    zone, mail = [txt("_dmarc.co.uk", REJECT)], []
    for number, (of_org, of_sub, author, sender, signer, *_) in enumerate(CASES):

        def own(domain):
            return domain.replace(".co.uk", f"{number}.co.uk")

        zone += [txt(f"_dmarc.{own(ORG)}", text) for text in of_org]
        zone += [txt(f"_dmarc.{own(SUB)}", text) for text in of_sub]
        zone += [txt(own(sender or author), "v=spf1 +all" if sender else "v=spf1 -all")]
        text = letter(sender=f"jo@{own(author)}")
        if signer:
            zone += key_records(own(signer))
            text = signed(text, own(signer))
        mail.append(as_received(text, sender=f"jo@{own(sender or author)}"))
    for case, found in zip(CASES, checks_of(folder, VERIFY + asking(name_server(zone)), mail)):
        dmarc = found["checks"][-1]
        policy = dmarc["detail"].removeprefix("the policy is ")
        assert (dmarc["result"], policy, "from.verified" in found["results"]) == case[-3:], case


@pytest.mark.parametrize(
    "sender, result",
    [
        ("jo@partner.example\nFrom: boss@partner.example", "fail"),
        ("jo@partner.example, x@evil.example", "fail"),
        ("x@evil.example, jo@partner.example", "fail"),
        ("".join(f"x@{name}.example, " for name in "abcde") + "jo@partner.example", "fail"),
        ("jo@.partner.example", "fail"),
        ("jo@partner.example...", "fail"),
        ("jo@a!b.partner.example", "fail"),
        ("Jo", "permerror"),
        ("JO@Partner.Example.", "pass"),
    ],
)
def test_only_one_sound_from_can_pass_and_no_other_escapes_the_policy(
    name_server, folder, sender, result
):
    mail = [as_received(letter(sender=sender), PARTNER)]
    [found] = checks_of(folder, VERIFY + asking(name_server()), mail)
    assert found["results"]["auth.dmarc"] == [result]
    assert ("from.verified" in found["results"]) == (result == "pass")
    assert found["checks"][-1]["detail"].endswith("the policy is reject") or result == "permerror"


def test_stored_mail_with_no_envelope_does_not_fail(name_server, folder):
    [found] = checks_of(folder, VERIFY + asking(name_server()), [letter().encode()])
    spf, _, dmarc = found["checks"]
    assert (spf["result"], spf["ms"], dmarc["result"]) == ("temperror", 0, "temperror")
    assert "--client-ip" in spf["detail"]


def test_bounce_is_checked_by_its_helo(name_server, serve):
    daemon = serve(RULES, VERIFY + asking(name_server()))
    answer = deliver(daemon, letter(), PARTNER, "", "--helo", "out.partner.example")
    assert header_values(answer, "Authentication-Results") == [
        f"{ID}; spf=pass smtp.helo=out.partner.example; dkim=none; "
        "dmarc=pass header.from=partner.example policy.dmarc=reject"
    ]


FORGED = [
    f"{ID}; dmarc=pass header.from=partner.example",
    f'(a;b)\n "{ID.upper()}" 1; dmarc=pass header.from=partner.example; x',
    f"{ID}./4F1C; dkim=pass header.d=partner.example",
    f"{ID}",
    f"{ID[:4]}\r{ID[4:]}; dmarc=pass header.from=partner.example",
]


@on_both_engines
def test_headers_that_claim_its_name_are_removed_and_count_for_nothing(name_server, serve):
    rules = rule_file(
        "{id: partner, when: {from.verified: {exists: true}}, then: trusted}",
        "{id: listed, when: {listed: {exists: true}}, then: trusted}",
    )
    daemon = serve(rules, VERIFY + LISTS + f"trusted_authserv_ids: {ID}\n" + asking(name_server()))
    values = [FORGED[0], f"other.{ID}; none", *FORGED[1:]]
    headers = "".join(f"Authentication-Results: {value}\n" for value in values)
    answer = deliver(daemon, letter(headers=headers + "x-riddle-listed: bad-hosts\n"))
    removed = [(one["name"], one["index"]) for one in answer["changes"] if not one["value"]]
    assert removed == [("X-Riddle-Listed", 1)] + [
        ("Authentication-Results", n) for n in (6, 5, 4, 3, 1)
    ]
    assert label_in(answer) == "ham" and header_values(answer, "X-Riddle-Listed") == ["-"]
    assert "dmarc=fail" in header_values(answer, "Authentication-Results")[0]


def test_text_from_the_sender_stays_out_of_the_header(name_server, serve):
    daemon = serve(NO_RULES, VERIFY + asking(name_server()))
    text = letter(sender='<a@"b; dkim=pass">')
    answer = deliver(daemon, text, STRANGER, "a@b;dkim=pass(", "--helo", "x; dmarc=pass")
    [header] = header_values(answer, "Authentication-Results")
    assert header == f"{ID}; spf=none; dkim=none; dmarc=permerror"


def test_own_results_go_before_those_of_a_trusted_server(name_server, serve):
    rules = rule_file(
        "{id: spf, when: {auth.spf: {is: pass}}, then: by-spf}",
        "{id: dkim, when: {from.verified: {is: partner.example}}, then: by-dkim}",
    )
    settings = "verify: spf\ntrusted_authserv_ids: front.example\nown_networks: 203.0.113.0/24\n"
    daemon = serve(rules, settings + asking(name_server()))
    theirs = "Authentication-Results: front.example; spf=pass; dkim=pass header.d=partner.example\n"
    assert label_in(deliver(daemon, letter(headers=theirs))) == "by-dkim"
    assert label_in(deliver(daemon, letter(headers=theirs), "203.0.113.5")) == "by-spf"


def test_own_users_and_relays_are_not_verified(relay, serve):
    server = relay()
    daemon = serve(RULES, VERIFY + "own_networks: [10.0.0.0/8]\n" + asking(server))
    text = letter(headers=f"Authentication-Results: {FORGED[0]}\n")
    for client, options in [("10.1.2.3", []), (STRANGER, ["--auth-user", "jo"])]:
        answer = deliver(daemon, text, client, "jo@partner.example", *options)
        assert label_in(answer) == "ham"
        assert [one["change"] for one in answer["changes"]] == ["remove header", "add header"]
    assert server.asked == []


def test_failed_check_refuses_nothing_by_itself(name_server, serve):
    answer = deliver(serve(NO_RULES, VERIFY + asking(name_server())), letter())
    assert (answer["answer"], label_in(answer)) == ("accept", "ham")


def test_allow_list_goes_by_own_results_and_a_policy_can_demand_them(name_server, serve, write):
    write("lists/example.test.allow", "partner.example\nplain.example\n")
    policy = "{name: strict, when: {rcpt: {is: law@example.test}}, allow_only_verified: true}"
    settings = f"sender_lists: lists\npolicies: [{policy}]\n" + VERIFY + asking(name_server())
    rules = rule_file(word_rule("pay", "pay"), heading="mode: vote\n")
    daemon = serve(rules, settings)

    def labels(text, sender="x@evil.example"):
        return [
            label_in(deliver(daemon, text, STRANGER, sender, "--rcpt", f"{name}@example.test"))
            for name in ("ann", "law")
        ]

    assert labels(signed(letter())) == ["ham", "ham"]
    assert labels(letter()) == ["spam", "spam"]
    assert labels(letter(sender="jo@plain.example")) == ["ham", "spam"]


def test_forger_who_causes_a_temperror_is_not_allowed(relay, serve, write):
    write("lists/example.org.allow", "partner.example\n")
    server = relay(delay=lambda name: None if "lame" in name else 0)
    rules = rule_file(word_rule("pay", "pay"), heading="mode: vote\n")
    daemon = serve(rules, "sender_lists: lists\n" + VERIFY + asking(server, "1s"))
    answer = deliver(daemon, letter(), STRANGER, "x@lame.partner.example")
    assert "dmarc=temperror" in header_values(answer, "Authentication-Results")[0]
    assert label_in(answer) == "spam"


def test_stored_mail_asks_dns_only_when_told_to(relay, write):
    server = relay()
    write("rules.yaml", RULES)
    config = write("c.yaml", "version: 1\nrules: rules.yaml\n" + VERIFY + LISTS + asking(server))
    mail = write("a.eml", as_received(signed(letter("http://bad.example/"))))
    assert riddle_json("classify", "-c", config, mail)[0]["label"] == "ham"
    assert "--dns asks now" in riddle("explain", "-c", config, mail).stdout
    assert server.asked == []
    assert riddle_json("classify", "-c", config, "--dns", mail)[0]["label"] == "trusted"
    text = riddle("explain", "-c", config, "--dns", "--client-ip", PARTNER, mail).stdout
    for start in [
        "SPF of partner.example: pass, ",
        "List bad-names: listed (bad.example: 127.0.1.2), ",
    ]:
        assert any(
            line.startswith("  " + start) and line.endswith(" ms") for line in text.splitlines()
        )
    assert (
        "needs settings"
        in riddle("classify", "-r", write("r.yaml", RULES), "--dns", mail, status=2).stderr
    )
