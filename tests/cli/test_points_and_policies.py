"""What the commands say of points, policies and sender lists."""

import re

import pytest

from harness import NORMALISED_VOTE, message, riddle, riddle_json, rule_file
from rig.common import ROOT

SETTINGS = """version: 1
rules: [vote.yaml, points.yaml]
thresholds: {spam: 5, reject: 6.5}
spam_headers: true
sender_lists: lists
actions: {spam: {subject_prefix: "Junk({points}):"}}
policies:
  - {name: open, when: {rcpt: {is: abuse@a.example}}, rules: []}
  - {name: law, when: {rcpt.domain: {is: law.example}}, thresholds: {spam: 4}}
"""
POINTS = rule_file(
    "{id: overdue, when: {subject: {has: overdue}}, points: 1.5}",
    "{id: again, when: {rule: overdue, body: {has: buy, at_least: 2}}, points: -0.25}",
    "{id: seen, when: {any: [subject: {has: junk}, header.x-spam-flag: {is: yes}]}, points: 9}",
)
NEAR_MISS = "buy milk eggs tea"


@pytest.fixture
def config(write):
    write("vote.yaml", NORMALISED_VOTE)
    write("points.yaml", POINTS)
    write("lists/al@a.example.allow", "# Friends\nsender.example\n")
    return write("riddle.yaml", SETTINGS)


@pytest.fixture
def labelled(write, folder):
    for label, bodies in {"ham": ["hello", NEAR_MISS], "spam": ["buy", "buy", NEAR_MISS]}.items():
        for number, body in enumerate(bodies):
            write(f"{label}/{number}", message(body, "overdue" if number == 0 else "hi"))
    return ["--ham", folder / "ham", "--spam", folder / "spam"]


def test_explain_names_the_policy_and_its_points_add_up(config):
    command = ["explain", "-c", config, "--rcpt", "jo@law.example", "-"]
    text = message(NEAR_MISS + " buy", "Overdue")
    output = riddle(*command, input=text).stdout
    assert "policy: law\n" in output and "points: 6.125; thresholds: spam 4\n" in output
    assert list(map(float, re.findall(r"(?m)^ +([-+][\d.]+)  ", output))) == [5, -0.125, 1.5, -0.25]
    assert "rule overdue triggers" in output and "at least 2 times: found 2 times" in output
    [found] = riddle_json(*command, input=text)
    assert found["points"] == sum(one["points"] for one in found["point_sources"]) == 6.125


def test_each_of_several_recipients_gets_its_own_verdict(config):
    users = ["jo@a.example", "al@a.example", "abuse@a.example", "jo@law.example"]
    options = ["-c", config, *(f"--rcpt={user}" for user in users), "-"]
    text = message("buy", "overdue")
    found = riddle_json("classify", *options, input=text)
    assert [(one["rcpt"], one["policy"], one["label"], one["action"]) for one in found] == [
        (users[0], "default", "spam", "reject"),
        (users[1], "default", "ham", "tag"),
        (users[2], "open", "ham", "tag"),
        (users[3], "law", "spam", "tag"),
    ]
    first = riddle("classify", *options, input=text).stdout.splitlines()[0]
    assert first.split("\t")[4:] == ["overdue,buy", "6.62", "default", users[0]]
    explained = riddle("explain", *options, input=text).stdout
    assert re.search(r'allowed by the entry "sender.example" \(.*al@a.example.allow:2\)', explained)


def test_delivered_mail_is_judged_without_its_prefix_and_spam_headers(config):
    def points(headers):
        text = message("hello", "Junk(-12.5): hi", headers + "X-Spam-Flag: YES\n")
        return riddle_json("classify", "-c", config, "-", input=text)[0]["points"]

    assert (points("X-Riddle: spam; score=1\n"), points("")) == (2.125, 11.125)


def test_eval_shows_what_each_threshold_would_lose_and_catch(config, labelled):
    [found] = riddle_json("eval", "-c", config, *labelled)
    rows = {row["threshold"]: row for row in found["thresholds"]}
    counts = {
        at: (row["ham_lost"]["count"], row["spam_caught"]["count"]) for at, row in rows.items()
    }
    assert [counts[at] for at in [3, 4, 5, 6.5, 7]] == [(2, 3), (1, 3), (0, 2), (0, 1), (0, 0)]
    overdue = next(rule for rule in found["rules"] if rule["id"] == "overdue")
    assert (overdue["points"], overdue["covered"], overdue["correct"]) == (1.5, 2, 1)
    text = riddle("eval", "-c", config, "--rcpt", "jo@law.example", *labelled).stdout
    assert "Policy: law" in text and re.search(r"\n +4 +50.00% +1 +100.00% +3 +spam\n", text)
    several = ["--rcpt", "a@b", "--rcpt", "c@d"]
    assert "name one" in riddle("eval", "-c", config, *several, *labelled, status=2).stderr


def test_diff_shows_changed_points_thresholds_and_policies(config, labelled, write):
    write("new.yaml", POINTS.replace("1.5}", "2, expires: 2099-01-31}"))
    draft = write("draft.yaml", SETTINGS.replace("spam: 4", "spam: 6").replace("points.y", "new.y"))
    [found] = riddle_json("diff", config, draft, "--rcpt", "jo@law.example", labelled[3])
    assert found["settings"] == {"policies.law.thresholds": {"old": "spam 4", "new": "spam 6"}}
    assert [list(one["changes"]) for one in found["changed"]] == [["points", "expires"]]
    assert [one["new"]["points"] for one in found["verdicts"]] == [5.125, 4.875]


def test_check_reads_every_policys_files_and_the_lists(config, write):
    assert "2 policies and 1 sender list" in riddle("check", "--strict", config).stdout
    write("local.yaml", (ROOT / "config/local.yaml").read_text())
    write("own.yaml", rule_file("{id: a, when: {rule: b}, points: 1}"))
    write("lists/a.example.block", "Jo Smith\n")
    more = "  - {name: boss, when: {rcpt: {is: boss@law.example}}, rules: own.yaml}\n"
    config.write_text(SETTINGS + more)
    said = riddle("check", config, status=1).stderr
    assert (
        'riddle.yaml:10:5: warning: policy "boss" is shadowed by the earlier policy "law"' in said
    )
    assert 'own.yaml:3:26: unknown rule "b"' in said and "a.example.block:1:1:" in said
    more = "  - {name: out, when: {auth.user: {exists: true}}, rules: local.yaml, thresholds: {}}\n"
    config.write_text(SETTINGS + more)
    assert "its thresholds never apply" in riddle("check", config, status=1).stderr
    config.write_text(
        SETTINGS + "  - {name: x, when: {helo: {is: a}}, actions: {spam: {action: discard}}}"
    )
    config.write_text(config.read_text().replace("reject: 6.5", "quarantine: 6.5"))
    assert re.search(":10:5: .* quarantine never applies", riddle("check", config, status=1).stderr)


def test_explain_says_when_the_policy_depends_on_more_of_the_envelope(config):
    def output(*envelope):
        return riddle("explain", "-c", config, *envelope, "-", input=message()).stdout

    assert "whether open or a later policy holds instead" in output()
    assert "note:" not in output("--rcpt", "jo@a.example")
