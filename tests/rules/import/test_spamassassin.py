"""`riddle import spamassassin`, against the real SpamAssassin."""

import re
from pathlib import Path

import pytest
import yaml

from harness import message, riddle, riddle_json
from rig.spamassassin import STOCK_RULES, SpamAssassin

LOCAL_CF = Path(__file__).with_name("local.cf")


@pytest.fixture
def imported(write, folder):
    """Imports the text, and returns the report with the loaded file under `yaml`."""

    def run(text, *options):
        out = folder / "out.yaml"
        [report] = riddle_json(
            "import", "spamassassin", write("local.cf", text), "-o", out, *options
        )
        rules = yaml.safe_load(out.read_text())["rules"]
        return report | {"yaml": {rule["id"]: rule for rule in rules}}

    return run


@pytest.fixture
def hits(folder):
    def classify(text, *options):
        [verdict] = riddle_json(
            "classify", "--rules", folder / "out.yaml", *options, "-", input=text
        )
        return set(verdict.get("point_rules", []))

    return classify


def reasons(report):
    return {note["line"]: note["reason"] for note in report["notes"]}


def mail(body="hello", subject="hi", sender="jo@sender.example", headers=""):
    return f"{headers}From: {sender}\nSubject: {subject}\nMIME-Version: 1.0\n\n{body}\n"


HTML = "Content-Type: text/html\n"
HOP = "Received: from pc ({} [{}]) by mx.example.test (Postfix) with ESMTP id 1A2B; 1 Jan 2026\n"
MESSAGES = [
    *(
        mail(subject=s)
        for s in ["Buy VIAGRA", "viagra_x", "URGENT", "urgent", "Hello", "hello you"]
    ),
    *(mail(subject=s) for s in ["=?utf-8?q?caf=C3=A9?=", "one\n\ttwo", "lottery", "Dear friend"]),
    mail("agenda", "viagra URGENT"),
    mail(subject="You WON a prize"),
    mail(subject="viagra", headers="X-Spam-Status: No\n"),
    mail("see bad.example.com now", sender='"a@b.example" <a@b.example>'),
    *(mail("lottery", headers=f"Content-Type: text/{kind}\n") for kind in ["csv", "calendar"]),
    *(mail(sender=s) for s in ['"Jo  Doe" <jo@sender.example>', "Jo@sender.example (Jo Doe)"]),
    *(mail(sender=s) for s in ["Boss@partner.example", "gone@partner.example", "a@bank.example"]),
    *(mail(sender=s) for s in ["a@x.friends.example", "a@friends.example", "a@spammer.example"]),
    *(mail(sender=s) for s in ["thespammer@a.example", "ab@short.example", "abc@short.example"]),
    mail(headers="X-Campaign:\nX-Mailer: Mutt\nX-Priority: 1\nOrganization: Us\n"),
    mail(headers="X-Tag: first\nX-Tag: second\nCc: cc@example.test\nMessage-Id: <1@localhost>\n"),
    mail(headers="Return-Path: <bounce-1@sender.example>\nTo: open@example.test\n"),
    "From: jo@sender.example\nSubject: hi\nTo: jo@sender.example\n\nhello\n",
    mail(headers=HOP.format("a.dsl.example.net", "192.0.2.1")),
    mail(headers=HOP.format("a.example.net", "192.0.2.1") + HOP.format("a.dsl.b.net", "192.0.2.2")),
    mail(headers=HOP.format("a.dsl.example.net", "127.0.0.1")),
    mail(headers=HOP.format("gw", "127.0.0.1") + HOP.format("a.example.net", "192.0.2.1")),
    mail(headers="Received: by mx; 1 Jan 2026\nX-A: b\n" + HOP.format("a.dsl.b.net", "192.0.2.2")),
    *(mail(b) for b in ["cheap\npills", "cheap\n\npills", "cheap, pills", "Cheap  Pills $1 $2"]),
    *(mail(b) for b in ["the JACKPOT", "hi\n\nDear friend", "hi\nDear friend", "order #12"]),
    *(mail(b) for b in ["first\nsecond", "first\n\nsecond", "free software", "free beer"]),
    *(mail(b) for b in ["$1 $2", "$1 $2\n\n$3", "$1 $2 $3 $4 $5 lottery", "!! !!", "!!" * 9]),
    *(mail(b) for b in ["end\nof line", "v1 4gra", "viagra", "ask sales@example.com"]),
    *(mail(f"http://{host}/login") for host in ["a.example.com", "x.bad.example.com"]),
    *(mail(f"http://{host}/") for host in ["a.example.net", "a.good.example.net"]),
    mail("<FONT SIZE=1>cheap <b>pi</b>lls<p>first<br>second", headers=HTML),
    mail("<span style='display:none'>lottery</span><!-- jackpot -->", headers=HTML),
    mail("<a href='http://%61.example.com/login'>first<p>second</a>", headers=HTML),
    mail("Y2hlYXAgcGlsbHMK").replace("1.0\n", "1.0\nContent-Transfer-Encoding: base64\n"),
    mail(
        "--b\n\nhi\n--b\nContent-Type: application/x;\n name=a.exe\n\nlottery\n--b--",
        headers="Content-Type: multipart/mixed; boundary=b\n",
    ),
]


def test_each_rule_hits_and_scores_as_at_home(imported, write, folder):
    report = imported(LOCAL_CF.read_text())
    assert [note["subject"] for note in report["notes"]] == ["L_OFF"]
    # Of the stock rules it needs only the top-level domains, and those that score the lists.
    write("stock/00.cf", "enable_compat welcomelist_blocklist\n")
    for name in ["20_aux_tlds.cf", "60_welcomelist.cf", "60_welcomelist_subject.cf"]:
        write(f"stock/{name}", (STOCK_RULES / name).read_bytes())
    home = SpamAssassin(folder / "home", folder / "stock")
    write("home/site/local.cf", LOCAL_CF.read_text())
    paths = [write(f"mail/{number:02}", text) for number, text in enumerate(MESSAGES)]
    verdicts = riddle_json("classify", "--rules", folder / "out.yaml", *paths)
    seen = set()
    for text, verdict, (score, at_home) in zip(MESSAGES, verdicts, home.judge(paths), strict=True):
        seen |= set(verdict["point_rules"])
        assert {name for name in verdict["point_rules"] if "-" not in name} == at_home, text
        assert verdict["points"] == pytest.approx(score, abs=0.1), text
    assert seen == set(report["rules"]) - {"L_FORGED"}


def test_stock_rules_load_and_hit_as_at_home(corpora, folder):
    out = folder / "stock.yaml"
    [report] = riddle_json("import", "spamassassin", STOCK_RULES, "-o", out)
    assert len(report["rules"]) > 1800
    home = SpamAssassin(folder / "home")
    known = home.known_rules()
    shared = {
        name for name in report["rules"] if "net" not in known.get(name, {"flags": "net"})["flags"]
    }
    paths = sorted(corpora.glob("*/*/*/cur/*"))[::70]
    verdicts = riddle_json("classify", "--rules", out, *paths)
    pairs = [
        (set(verdict["point_rules"]) & shared, at_home & shared)
        for verdict, (_, at_home) in zip(verdicts, home.judge(paths), strict=True)
    ]
    assert sum(len(a & b) for a, b in pairs) >= 0.98 * sum(len(a | b) for a, b in pairs) > 1000


def test_result_keeps_names_order_and_descriptions_and_is_plain_where_it_can_be(imported, folder):
    rules = imported(LOCAL_CF.read_text())["yaml"]
    typed = re.findall(
        r"(?m)^(?:header|\w*body|full|uri|mimeheader|meta) +(\w+)", LOCAL_CF.read_text()
    )
    assert [name for name in rules if name in typed] == [name for name in typed if name != "L_OFF"]
    assert rules["L_WORD"] == {
        "id": "L_WORD",
        "description": "Names a drug",
        "when": [{"sa.header.subject": {"has": "viagra"}}],
        "points": 2.5,
    }
    assert rules["L_EXACT"]["when"] == [{"sa.header.subject": {"is": "hello"}}]
    assert rules["L_ANY"]["when"] == [{"sa.body": {"has": ["lottery", "jackpot"]}}]
    assert rules["L_NOSUBJECT"]["when"] == [{"sa.body.nosubject": {"contains": "lottery"}}]
    assert rules["L_SUM"]["when"][0]["at_least"] == 2
    assert r"{matches_verbatim: 'order #\d+'}" in (folder / "out.yaml").read_text()
    riddle("check", "--strict", folder / "out.yaml")


def test_settings_are_a_snippet_that_loads(write, folder):
    lists = """
header L_ZEN eval:check_rbl('zen-lastexternal', 'zen.list.example.', '^127\\.0\\.0\\.[4-7]$')
header L_PART eval:check_rbl_sub('zen-lastexternal', '127.0.0.10-127.0.0.12')
urirhssub L_LINK multi.list.example. A 64
body L_LINK eval:check_uridnsbl('L_LINK')
header L_SPF eval:check_for_spf_fail()
"""
    source = write("local.cf", LOCAL_CF.read_text() + lists)
    snippet = riddle("import", "spamassassin", source, "--out", folder / "out.yaml").stdout
    zen = {"zone": "zen.list.example", "of": "client.ip"}
    assert yaml.safe_load(snippet) == {
        "spam_headers": True,
        "thresholds": {"spam": 6},
        "actions": {"spam": {"subject_prefix": "[SPAM {points}]"}},
        "own_networks": ["198.51.100.0/24", "10.8.0.0/16"],
        "verify": ["spf"],
        "dns_lists": [
            {"name": "l_zen", **zen, "answers": ["127.0.0.4/30"]},
            {"name": "l_part", **zen, "answers": ["127.0.0.10/31", "127.0.0.12"]},
            {"name": "l_link", "zone": "multi.list.example", "of": "url.domain"}
            | {"answers": ["127.0.0.64/26", "127.0.0.192/26"]},
        ],
    }
    settings = "version: 1\nlisten: inet:127.0.0.1:0\nrules: [out.yaml]\n" + snippet
    riddle("check", write("riddle.yaml", settings))


def test_a_network_test_takes_the_score_with_network_tests(imported):
    text = "body A /a/\nscore A 1 2 3 4\nheader B eval:check_for_spf_fail()\nscore B 0 2 0 4\n"
    assert [rule["points"] for rule in imported(text)["yaml"].values()] == [1, 2]
    assert [rule["points"] for rule in imported(text, "--score-set", "2")["yaml"].values()] == [
        3,
        4,
    ]


def test_a_rule_that_only_the_chosen_set_of_scores_turns_off_is_said_to_be_so(imported):
    report = imported(
        "body GOOD /a/\nscore GOOD 0 -1 0 -1\nbody A /a/\nmeta BAD A && !GOOD\n"
        "full __AU eval:check_dkim_valid_author_sig()\nmeta NET A && __AU\nscore NET 0 3 0 3\n"
    )
    assert {line for line, text in reasons(report).items() if "--score-set" in text} == {1, 4}
    assert report["yaml"]["NET"]["points"] == 3


@pytest.mark.parametrize(
    "line, reason",
    [
        ("body GONE eval:check_bayes('0.99', '1.00')", "plugin's code"),
        ("body GONE /a(?{ system('touch ran') })/", "Perl code"),
        ("body GONE /(a/", "missing closing parenthesis"),
        ("body GONE /order #1/", "must be written \\#"),
        ("header GONE From:host =~ /a/", "no counterpart"),
        ("header GONE Subject /a/", "neither =~ nor !~"),
        ("mimeheader GONE Content-Id =~ /^$/", "lacks the header"),
        ("mimeheader GONE Content-Id =~ /\\Qa/", "does not take"),
        ("meta GONE A + `touch ran`", "cannot be read"),
        ("meta GONE !STOCK_RULE", "do not define"),
        ("meta GONE A && !GONE", "depends on itself"),
        ("header GONE eval:check_from_in_list('NONE')", "no list"),
    ],
)
def test_a_rule_that_is_left_out_takes_all_that_depend_on_it_along(imported, line, reason):
    report = imported(f"body A /a/\n{line}\nmeta WIDER A && !GONE\nmeta FURTHER !WIDER\n")
    assert report["rules"] == ["A"]
    assert reason in reasons(report)[2]
    assert "depends on GONE" in reasons(report)[3] and "depends on WIDER" in reasons(report)[4]
    assert not Path("ran").exists()


def test_every_other_line_that_is_not_carried_over_is_listed(write, folder):
    lines = [
        "bayes_path /var/bayes",
        "score BAYES_99 4",
        "score A many",
        "loadplugin My::Plugin my.pm",
        "include missing.cf",
        "include local.cf",
        "whitelist_from example.org",
        "whitelist_from_rcvd jo@example.org",
        "whitelist_from_dkim *@a.example b*.example",
        "trusted_networks !10.0.0.1",
        "rewrite_header From (spam)",
        "endif",
        "ifplugin Mail::SpamAssassin::Plugin::TextCat",
        "body B /b/",
    ]
    source = write("local.cf", "\n".join(["body A /a/", *lines]))
    result = riddle("import", "spamassassin", source, "-o", folder / "out.yaml")
    listed = {int(n) for n in re.findall(rf"(?m)^{source}:(\d+):", result.stderr)}
    assert listed == set(range(2, len(lines) + 2))
    riddle("import", "spamassassin", source, "-o", folder / "out.yaml", "--strict", status=1)


def test_no_meta_rule_negates_a_test_that_hits_less_than_at_home(imported):
    report = imported(
        "header ANY_HOP eval:check_rbl('set', 'list.example.')\nbody A /a/\n"
        "meta BOTH A && ANY_HOP\nmeta WIDER A && !BOTH\nmeta FEWER A + ANY_HOP < 2\n"
    )
    assert report["rules"] == ["ANY_HOP", "A", "BOTH"] and set(reasons(report)) == {1, 4, 5}


TRUSTING = ["--trusted-authserv-id", "mx"]


def results(text, sender="jo@partner.example"):
    return mail(sender=sender, headers=f"Authentication-Results: mx; {text}\n")


def test_not_signed_holds_only_where_signatures_are_checked(imported, hits):
    imported("full __VALID eval:check_dkim_valid()\nmeta UNSIGNED !__VALID\n")
    assert hits(results("dkim=none"), *TRUSTING) == {"UNSIGNED"}
    assert hits(results("dkim=pass header.d=a.example"), *TRUSTING) == {"__VALID"}
    assert hits(mail()) == set()


def test_a_welcome_list_that_needed_authentication_still_needs_it(imported, hits):
    report = imported(
        "whitelist_auth *@*partner.example\nwelcomelist_from_dkim *@shop.example mailer.example\n"
        "whitelist_from_rcvd *@old.example old.example\nwhitelist_from_rcvd a@b.example [192.0.2]\n"
    )
    assert "verify: [spf, dkim]" in report["settings"]

    def welcomed(text, sender="jo@partner.example", mail_from="x@other.example", client=()):
        return hits(results(text, sender), *TRUSTING, "--mail-from", mail_from, *client)

    signed = {"USER_IN_DKIM_WELCOMELIST"}
    assert welcomed("dkim=pass header.d=partner.example") == signed
    assert welcomed("dkim=pass header.d=mailer.example", "a@shop.example") == signed
    assert not welcomed("dkim=pass header.d=mailer.example")
    assert not welcomed("dkim=pass header.d=b.partner.example", "jo@a.partner.example")
    assert not welcomed("dkim=fail header.d=partner.example")
    assert not welcomed("spf=pass smtp.mailfrom=other.example")
    own = "jo@partner.example"
    assert welcomed(f"spf=pass smtp.mailfrom={own}", mail_from=own) == {"USER_IN_SPF_WELCOMELIST"}
    assert not welcomed(f"spf=softfail smtp.mailfrom={own}", mail_from=own)
    assert not welcomed("spf=pass smtp.helo=other.example", mail_from=own)
    assert welcomed("none", "a@old.example", client=["--client-name", "mx.old.example"])
    assert not welcomed("none", "a@old.example", client=["--client-name", "mx.bold.example"])
    assert welcomed("none", "a@b.example", client=["--client-ip", "192.0.2.9"])
    assert not welcomed("none", "a@b.example", client=["--client-ip", "192.0.3.9"])


def test_a_list_may_be_scored_and_named_by_its_old_name(imported):
    rules = imported(
        "score USER_IN_WHITELIST -20\nwhitelist_from a@b.example\nmeta M USER_IN_WHITELIST\n"
    )["yaml"]
    assert rules["USER_IN_WELCOMELIST"]["points"] == -20
    assert rules["M"]["when"] == [{"rule": "USER_IN_WELCOMELIST"}]


def test_files_as_people_keep_them_give_the_same_rules(imported):
    text = LOCAL_CF.read_text()
    clean = imported(text)["yaml"]
    tabbed = re.sub(r"(?m)^(\w+) +(\S+)", lambda m: f"\t{m[1].upper()}\t{m[2]}", text)
    for variant in [text.replace("\n", " \r\n"), "\ufeff" + text, tabbed, text.rstrip()]:
        assert imported(variant)["yaml"] == clean


def test_a_latin_1_pattern_finds_its_letters_in_mail_of_any_charset(imported, hits):
    report = imported("body A /gr[ù-ýu]ße/i\ndescribe A Grüße\n".encode("latin-1"))
    assert report["yaml"]["A"]["description"] == "Grüße"
    encoded = (
        "Content-Type: text/plain; charset=latin1\nContent-Transfer-Encoding: quoted-printable\n"
    )
    assert hits(message("Gr=FC=DFe", headers=encoded)) == hits(message("Grüße")) == {"A"}
    assert not hits(message("Größe"))


def test_folders_and_includes_are_read_in_order_and_later_lines_win(write, folder):
    write("site/v1.pre", "loadplugin Mail::SpamAssassin::Plugin::TextCat\n")
    write("site/10.cf", "ifplugin Mail::SpamAssassin::Plugin::TextCat\ninclude more/a.txt\nendif\n")
    write("site/more/a.txt", "body A /old/\nbody B /b/\nscore A 1\n")
    write("site/20.cf", "body A /new/i\nscore A 2\n")
    write("site/20.cf.bak", "body C /c/\n")
    rules = yaml.safe_load(riddle("import", "spamassassin", folder / "site", "-o", "-").stdout)
    assert [(rule["id"], rule["points"]) for rule in rules["rules"]] == [("B", 1), ("A", 2)]


def test_no_input_and_no_edited_file_is_replaced(write, folder):
    source, out = write("local.cf", "include b.cf\n"), folder / "out.yaml"
    included = write("b.cf", "body A /a/\n")
    command = ["import", "spamassassin", source, "--out"]
    for target in [source, included]:
        assert "is an input" in riddle(*command, target, "--force", status=1).stderr
    assert included.read_text() == "body A /a/\n"
    riddle(*command, out)
    riddle(*command, out, "--strict")
    out.write_text(edited := out.read_text().replace("points: 1", "points: 2"))
    assert "--force" in riddle(*command, out, status=1).stderr and out.read_text() == edited
    riddle(*command, out, "--force")
    assert out.read_text() != edited


def test_bad_input_is_refused_with_its_cause_and_writes_nothing(write, folder):
    out = ["--out", folder / "out.yaml"]
    wide = write("local.cf", "body A /a/\n".encode("utf-16"))
    assert "UTF-16" in riddle("import", "spamassassin", wide, *out, status=1).stderr
    assert "none.cf" in riddle("import", "spamassassin", "none.cf", *out, status=1).stderr
    assert '"spamassassin"' in riddle("import", "spamassasin", wide, *out, status=2).stderr
    assert not out[1].exists()


def test_rules_past_the_limits_of_references_are_left_out_and_the_rest_loads(imported, hits):
    doubling = "".join(f"meta D{n + 1} D{n} && (D{n} || A)\n" for n in range(30))
    chain = "".join(f"meta C{n + 1} C{n}\n" for n in range(150))
    report = imported(f"body A /hello/\nmeta D0 A\nmeta C0 A\n{doubling}{chain}")
    assert {"D5", "C50"} <= hits(mail()) and not {"D30", "C150"} & set(report["rules"])
