"""`riddle import header_checks`, against the real postmap and Postfix."""

import smtplib

import pytest
import yaml

from harness import NO_RULES, message, riddle, riddle_json
from rig.common import ROOT
from rig.postmap import ACTIONS, Postmap

TABLES = ROOT / "bench/postfix-tables"


@pytest.fixture
def imported(write, folder):
    def run(text, prefix="pcre:", name="header_checks"):
        out = folder / "out.yaml"
        [report] = riddle_json("import", "header_checks", f"{prefix}{write(name, text)}", "-o", out)
        return report | {"yaml": yaml.safe_load(out.read_text())["rules"]}

    return run


def agreement(table, paths, folder):
    """How many of the messages match a line. Where at most one does, the actions must agree."""
    riddle("import", "header_checks", table, "-o", folder / "out.yaml")
    postmap = Postmap(folder / "postmap")
    verdicts = riddle_json("classify", "--rules", folder / "out.yaml", *paths)
    matched = 0
    for path, verdict in zip(paths, verdicts, strict=True):
        found = set(postmap.results(table, path.read_bytes()))
        matched += len(found) == 1
        if len(found) < 2:
            expected = [ACTIONS[result.split()[0]] for result in found] or ["tag"]
            assert [verdict["action"]] == expected, path.read_bytes()[:300]
    return matched


@pytest.mark.parametrize(
    "table", ["pcre:header_checks", "regexp:header_checks", "pcre:body_checks"]
)
def test_public_mail_gets_the_action_that_postmap_gives(corpora, folder, table):
    paths = sorted(corpora.glob("*/*/*/cur/*"))[::25]
    assert agreement(table.replace(":", f":{TABLES}/"), paths, folder) > 20


FORMS = {
    "pcre": r"""/^X-G:\ fine # a comment/x DUNNO
/^X-H: h/ REJECT line 0 costs $5
/^X-A: (\w+) \1$/ DUNNO
/^X-A: (\w)\w*\1 / REJECT line 2
/^X-B: one.two/s HOLD line 3
/^X-B: one.\ttwo/ DISCARD line 4
/X-C: \d+ # digits
/x HOLD line 6
/X-D:\ \d+ [ ] up/xA REJECT line 7
IF /^X-E:/
/safe/ OK
!/Fine/i REJECT line 10
ENDIF
/safe/ HOLD line 12
%^X-F: a/b caf\xe9% DISCARD line 13
""",
    "regexp": r"""/^X-A: \<word\>/ REJECT line 1
/^X-B: [\w]+$/ HOLD line 2
/^X-C: a\{2\}(b)+$/x DISCARD line 3
/^X-D: a.+?b$/ REJECT line 4
/^X-E:/!/fine/ HOLD line 5
/^X-F: one[^x]*two/m DISCARD line 6
/^X-H: \d/ REJECT line 8
/^X-H: a{,2}b{2}+c(de){1,2}?f$/ HOLD line 9
/^X-H: *{g}/ REJECT line 10
/^X-H: (h)/ REJECT line 11 $2
/^X-I: i************************+?j/ HOLD line 12
/^X-H: (h)/ REJECT line 13 ${1
/^X-F: caf"""
    + "\xe9/ REJECT line 7\n",
}
HEADERS = [
    *["X-I: j", "X-I: iij", "X-I: i*j"],
    *["X-H: d", "X-H: 1", "X-H: aabbbbcf", "X-H: bbcdedef", "X-H: bbbcf", "X-H: {g}", "X-H: h"],
    *["X-A: abca abca", "X-A: abca x", "X-A: word up", "X-A: words", "X-B: one two", "X-B: abc"],
    *["X-B: one\n\ttwo", "X-B: w\\w", "X-C: aa(b)+", "X-C: aab", "X-D: 12 up", "Y: X-D: 12 up"],
    *["X-D: ab", "X-E: safe", "X-E: Fine", "X-E: fine", "X-E: other", "X-G: safe", "X-F: one two"],
    *["X-E: safe\nX-E: other", "X-F: one\n two", "X-F: a/b caf\xe9", "X-F: caf\xe9", "X-D : ab"],
]


@pytest.mark.parametrize("kind", FORMS)
def test_each_form_of_a_table_means_what_it_does_to_postmap(kind, write, folder):
    table = write("checks", FORMS[kind].replace("\n", "\r\n").encode("latin-1"))
    paths = [
        write(f"mail/{n:02}", f"To: a@b\n{one}\n\nhi\n".encode("latin-1"))
        for n, one in enumerate(HEADERS)
    ]
    assert agreement(f"{kind}:{table}", paths, folder) >= 8


def test_result_keeps_the_order_comments_and_replies_and_is_plain_where_it_can_be(imported):
    report = imported(
        "# Drugs\n/viagra/ REJECT No, thanks\n/^X-Busy: yes$/ REJECT 4.7.1 Later\n"
        "/^X-A:/ WARN odd one\n/^X-B:/ REDIRECT a@example.test\n/^X-C:/ PASS\n"
        "/^X-D: (.*)/ REJECT Not $1${1}$(1)for $$1\n"
    )
    assert report["yaml"][0] == {
        "id": "header_checks-2",
        "description": "Drugs",
        "when": [{"postfix.header": {"contains": "viagra"}}],
        "then": "spam",
        "action": "reject",
        "reply": "550 5.7.1 No, thanks",
    }
    rest = [
        {k: v for k, v in rule.items() if k not in ("id", "when")} for rule in report["yaml"][1:]
    ]
    assert rest == [
        {"then": "spam", "action": "tempfail", "reply": "451 4.7.1 Later"},
        {"description": "odd one", "then": "spam", "shadow": True},
        {"then": "spam", "action": "redirect", "redirect_to": "a@example.test"},
        {"then": "ham", "action": "accept"},
        {"then": "spam", "action": "reject", "reply": "550 5.7.1 Not for $1"},
    ]
    assert any(
        note["line"] == 7 and "a reply is fixed" in note["reason"] for note in report["notes"]
    )


def test_lines_that_cannot_be_carried_over_are_listed_and_still_spare_their_header(
    imported, folder
):
    report = imported(
        "/^Received: from inside/ IGNORE\n/(/ REJECT\nif /[/\n/a/ REJECT\nendif\n/a/q REJECT\n"
        "/b/\nendif\n/^(.*)$/ REDIRECT $1@example.test\nword REJECT\n"
    )
    assert report["rules"] == [] and [note["line"] for note in report["notes"]] == [
        1,
        2,
        3,
        4,
        *range(6, 11),
    ]
    imported("/^Received: from inside/ IGNORE\n/^Received: .*\\.lan/ REJECT\n")
    for host, action in [("inside.lan", "tag"), ("other.lan", "reject")]:
        text = message(headers=f"Received: from {host}\n")
        assert (
            riddle_json("classify", "--rules", folder / "out.yaml", "-", input=text)[0]["action"]
            == action
        )


def test_it_warns_only_where_the_order_of_the_headers_could_matter(imported):
    assert imported("/^From: a/ REJECT\n/^Subject: b/ REJECT\n")["notes"] == []
    assert imported("/^Subject: a/ HOLD\n/^Subject: b/ REJECT\n")["notes"] == []
    [note] = imported("/^Subject: a/ HOLD\n/^From: b/ REJECT\n")["notes"]
    assert note["line"] == 2 and "order of the headers" in note["reason"]


def test_a_table_of_no_stated_type_gets_a_warning_where_the_type_matters(imported):
    table = "/^Subject: .*?(a|b)/ REJECT\n/^To: \\d/ REJECT\n"
    assert [note["line"] for note in imported(table, prefix="")["notes"]] == [2]
    assert imported(table, prefix="", name="checks.pcre")["notes"] == []


def test_header_checks_leave_mime_headers_to_a_table_of_their_own(write, folder):
    tables = [write("header_checks", "/exe/ REJECT\n"), write("mime_header_checks", "/scr/ HOLD\n")]

    def action(count, header):
        riddle("import", "header_checks", *tables[:count], "-o", folder / "out.yaml")
        text = message(headers=header + "\n")
        return riddle_json("classify", "--rules", folder / "out.yaml", "-", input=text)[0]["action"]

    assert action(1, "Content-Type: a/exe") == action(2, "X-A: exe") == "reject"
    assert action(2, "Content-Type: a/exe") == action(2, "X-A: scr") == "tag"
    assert action(2, "Content-Type: a/scr") == "quarantine"


def test_a_sender_gets_the_answer_that_postfix_itself_gave(
    imported, serve, postfix, write, folder, servers
):
    table = "/^Subject: one.\\stwo$/ REJECT Folded\n"
    table += "/^X-A: b/ REJECT 4.7.0 Later\n/name=a\\.exe/ REJECT\n"
    part = "--b\nContent-Type: a/b; name=a.exe\n\nx\n--b--"
    mail = [message(subject="one\n\ttwo"), message(subject="one two"), message(headers="X-A: b\n")]
    mail.append(message(part, headers="Content-Type: multipart/mixed; boundary=b\n"))

    def answers(mta):
        for text in mail:
            try:
                yield mta.send(text)
            except smtplib.SMTPDataError as refusal:
                yield refusal.smtp_code, refusal.smtp_error

    imported(table, "regexp:")
    daemon = serve(NO_RULES)
    before = list(answers(postfix(daemon, f"header_checks = regexp:{folder}/header_checks")))
    servers.pop().stop()
    servers.pop().stop()
    (folder / "postfix/maillog").unlink()
    assert list(answers(postfix(serve((folder / "out.yaml").read_text())))) == before
    assert [answer[0] for answer in before if answer] == [550, 451, 550]


def actions_for(headers, folder):
    command = ["classify", "--rules", folder / "out.yaml", "-"]
    return [riddle_json(*command, input=f"To: a@b\n{one}\n\nhi\n")[0]["action"] for one in headers]


def test_a_line_that_one_table_spares_is_spared_the_next(write, folder):
    tables = [write("allow", "/^From:.*boss@/ DUNNO\n"), write("deny", "/^From:.*@bad/ REJECT\n")]
    riddle("import", "header_checks", *tables, "-o", folder / "out.yaml")
    assert actions_for(["From: boss@bad", "From: jo@bad"], folder) == ["tag", "reject"]


def test_a_long_allow_list_stands_once(imported, folder):
    allowed = "".join(f"/^From:.*@customer{n}\\./ OK\n" for n in range(300))
    report = imported(allowed + "".join(f"/^From:.*\\.bad{n}$/ REJECT\n" for n in range(100)))
    assert len(report["rules"]) == 101 and (folder / "out.yaml").stat().st_size < 50_000
    headers = ["From: a@customer299.bad7", "From: a@stranger.bad7"]
    assert actions_for(headers, folder) == ["tag", "reject"]


def test_a_table_for_other_checks_is_refused(write, folder):
    table = write("nested_header_checks", "/^From:/ REJECT\n")
    refusal = riddle("import", "header_checks", table, "-o", folder / "out.yaml", status=1).stderr
    assert "leave it with Postfix" in refusal
