import bz2
import gzip
import lzma
import re
import subprocess

import pytest

from harness import NORMALISED_VOTE, SAMPLES, commands, message, riddle, riddle_json, rule_file
from harness import word_rule

PHISH = """\
version: 1
rules:
  - id: users
    when: [auth.user: {exists: true}]
    then: ham
  - id: phish
    when:
      - body: {has: webmail}
      - body: {matches: 'pass\\w+'}
    then: spam
    accuracy: 0.85
"""
VOTE = rule_file(
    word_rule("a", "one", more=", weight: 2"),
    word_rule("b", "two", "ham", ", weight: 0.25"),
    heading="mode: vote\nbias: {ham: 0.5}\n",
)


@pytest.mark.parametrize("command", commands())
def test_help_has_examples_and_wrong_usage_exits_with_2(command):
    assert f"riddle {command}" in riddle(command, "--help").stdout.split("Examples:")[1]
    assert "--help" in riddle(command, "--no-such-flag", status=2).stderr


def test_classify_prints_the_documented_json(write):
    mail = write("m.eml", message("Webmail password"))
    assert riddle_json("classify", "--rules", write("r.yaml", PHISH), mail) == [
        {
            "source": str(mail),
            "label": "spam",
            "action": "tag",
            "rules": ["phish"],
            "scores": {"spam": 0.85},
            "points": 0,
        }
    ]


def test_classify_takes_an_envelope_and_standard_input(write):
    arguments = ["--rules", write("r.yaml", PHISH), "--auth-user", "jo", "-"]
    result = riddle("classify", *arguments, input=message("webmail password"))
    assert result.stdout == "-\tham\ttag\t1.00\tusers\n"


def zstd(data):
    return subprocess.run(["zstd"], input=data, capture_output=True, check=True).stdout


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd])
def test_compressed_mail_is_recognised_by_its_content(write, folder, compress):
    write("box/cur/1", compress(message(subject="packed").encode()))
    assert riddle_json("inspect", folder / "box")[0]["fields"]["subject"] == ["packed"]
    mbox = compress((SAMPLES / "ham.mbox").read_bytes())
    assert len(riddle("inspect", "--json", "-", input=mbox, text=False).stdout.splitlines()) == 24
    assert "cannot decompress" in riddle("inspect", write("cut", mbox[:-200]), status=1).stderr


def test_one_message_past_a_limit_is_named_and_the_rest_are_classified(write, folder):
    write("box/1.eml", "Content-Type: message/rfc822\n\n" * 200)
    write("box/2.eml", message())
    result = riddle("classify", "--rules", write("r.yaml", PHISH), folder / "box", status=1)
    assert "1.eml: MIME nesting is deeper than the limit" in result.stderr
    assert "2.eml\tham" in result.stdout


def test_check_reports_errors_warnings_and_the_sets_properties(write):
    good = write("good.yaml", rule_file(word_rule("a", "x"), word_rule("b", "x y")))
    bad = write("bad.yaml", rule_file("{id: c, when: {subjet: {has: x}}, then: spam}"))
    result = riddle("check", good)
    assert "mutually exclusive: no (a and b can both trigger)" in result.stdout
    assert 'good.yaml:4:5: warning: rule "b" is hidden' in result.stderr
    riddle("check", "--strict", good, status=1)
    settings = write("s.yaml", "version: 1\nrules: [good.yaml, bad.yaml]")
    [report] = riddle_json("check", settings, status=1)
    assert [(one["file"], one["line"], one["column"]) for one in report["errors"]] == [
        (str(bad), 3, 20)
    ]
    assert report["files"][0]["overlap"] == ["a", "b"]


def test_explain_shows_the_rule_its_line_and_the_matched_text(write):
    rules = write("r.yaml", PHISH)
    text = riddle("explain", "--rules", rules, "-", input=message("Your WEBMAIL password")).stdout
    assert f"rule phish ({rules}:6) decides spam" in text
    assert '[yes] body has "webmail": your «webmail» password' in text
    assert "webmail «pass" in text


def test_explain_names_the_condition_that_failed(write):
    arguments = ["explain", "--rules", write("r.yaml", PHISH), "-", "--rule"]
    text = riddle(*arguments, "phish", "--rule", "users", input=message("webmail")).stdout
    assert "it fails at: body matches" in text
    assert "[unknown] auth.user exists" in text
    assert 'did you mean "phish"?' in riddle(*arguments, "phis", input="", status=1).stderr


def test_explain_tallies_a_vote(write):
    arguments = ["explain", "--rules", write("r.yaml", VOTE), write("m", message("one two"))]
    assert "spam 2, ham 0.75 (bias 0.5)" in riddle(*arguments).stdout
    [account] = riddle_json(*arguments)
    votes = [
        (one["id"], one["vote"], one["conditions"][0]["matched"]) for one in account["explanation"]
    ]
    assert votes == [("a", 2, "one"), ("b", 0.25, "two")]


@pytest.mark.parametrize(
    "bias, reason", [(1, "vote is tied"), (2, "not outweigh the bias for ham")]
)
def test_explain_tells_a_tie_from_a_win_by_bias(write, bias, reason):
    heading = f"mode: vote\ndefault: ham\nbias: {{ham: {bias}}}\n"
    rules = write("r.yaml", rule_file(word_rule("a", "one"), heading=heading))
    assert reason in riddle("explain", "--rules", rules, write("m", message("one"))).stdout


@pytest.mark.parametrize("form", [[], ["--json"]])
@pytest.mark.parametrize("command", ["inspect", "explain", "classify"])
def test_control_characters_from_mail_never_reach_the_terminal(write, folder, command, form):
    hostile = "\x1b]0;x\x07\x7f\u009b\u202e"
    write(f"box/a{hostile}.eml", message(f"x {hostile}", subject="=?utf-8?q?=1B[2J=0D?="))
    write(f"box/b{hostile}.txt", "not mail")
    rule = "{id: r, when: {raw.body: {contains: x}}, then: spam}"
    rules = [] if command == "inspect" else ["--rules", write("r.yaml", rule_file(rule))]
    result = riddle(command, *rules, *form, folder / "box", text=False)
    assert not re.search(
        "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", (result.stdout + result.stderr).decode()
    )


def test_eval_counts_every_label_and_names_the_misfiled(write, folder):
    for name, body in {
        "ham/1": "x",
        "ham/2": "buy",
        "spam/3": "buy",
        "spam/4": "buy",
        "news/5": "x",
    }.items():
        write(name, message(body))
    rules = write("r.yaml", rule_file(word_rule("buy", "buy"), word_rule("idle", "zzz")))
    arguments = ["eval", "--rules", rules, "--ham", "ham", "--spam", "spam", "--label", "news=news"]
    [result] = riddle_json(*arguments, cwd=folder)
    assert result["confusion"]["ham"] == {"ham": 1, "news": 0, "spam": 1}
    assert result["ham_lost"]["interval"] == pytest.approx([0.01258, 0.98742], abs=1e-5)
    assert result["one_minus_roca"] == pytest.approx(1 / 6)
    assert (result["rules"][0]["coverage"], result["rules"][0]["accuracy"]) == (0.6, 2 / 3)
    assert result["never_fired"] == ["idle"]
    assert [one["source"] for one in result["misfiled"]] == ["ham/2", "news/5"]
    assert re.search(r"ham/2 +ham called spam +buy", riddle(*arguments, cwd=folder).stdout)


def test_diff_shows_the_rules_and_the_verdicts_that_change(write, folder):
    old = write("old.yaml", rule_file(word_rule("a", "one"), word_rule("b", "two")))
    new = write("new.yaml", rule_file(word_rule("a", "uno"), word_rule("c", "two")))
    for body in ["one", "two", "three"]:
        write(f"box/{body}.eml", message(body))
    [result] = riddle_json("diff", old, new, "box", cwd=folder)
    assert (result["added"], result["removed"]) == (["c"], ["b"])
    assert result["changed"][0]["changes"]["when"]["new"] == 'body has "uno"'
    assert [one["source"] for one in result["verdicts"]] == ["box/one.eml"]
    assert "box/one.eml: spam (tag; a) -> ham" in riddle("diff", old, new, "box", cwd=folder).stdout


def test_check_show_and_diff_know_a_normalised_vote(write, folder):
    new = write("new.yaml", NORMALISED_VOTE)
    assert riddle("check", "--strict", new).stderr == ""
    assert "square root of 4/n" in riddle("show", new).stdout
    old = write("old.yaml", NORMALISED_VOTE.replace("normalize_to: 4\n", ""))
    write("box/short.eml", message("buy"))
    write("box/long.eml", message("buy milk, eggs and tea"))
    [result] = riddle_json("diff", old, new, "box", cwd=folder)
    assert [one["source"] for one in result["verdicts"]] == ["box/short.eml"]
    assert "normalize_to" in riddle("diff", old, new).stdout


def test_show_draws_a_list_as_text_as_a_tree_and_for_graphviz(write):
    rules = write(
        "r.yaml",
        rule_file(
            "{id: a, when: {size: {gt: 9}}, then: big}",
            "{id: b, when: [size: {le: 9}, subject: {is: 'x\"\\'}], then: odd}",
            heading="default: ham\n",
        ),
    )
    assert riddle("show", rules).stdout.startswith(
        "if size > 9\n    then big  (a)\nelse if size <= 9"
    )
    assert riddle("show", "--tree", rules).stdout == (
        'size > 9?\n├─ yes: big  (a)\n└─ no: subject is "x"\\"?\n'
        "   ├─ yes: odd  (b)\n   └─ no: ham  (default)\n"
    )
    for arguments in [[rules], ["--tree", rules], [write("v.yaml", VOTE)]]:
        graph = riddle("show", "--dot", *arguments).stdout
        drawn = subprocess.run(["dot", "-Tplain"], input=graph, text=True, capture_output=True)
        assert (drawn.returncode, drawn.stderr) == (0, "") and "edge" in drawn.stdout
