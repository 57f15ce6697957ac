"""A regex that reaches a limit on backtracking, as the daemon and the commands tell of it."""

import pytest

from harness import NO_RULES, message, on_both_engines, riddle, riddle_json, rule_file

RUN = "a" * 60


def rules_on(field):
    test = f"{{{field}: {{matches: '(a+)+(?=b)'}}}}"
    return rule_file(
        f"{{id: does, when: [{test}], then: spam, action: reject}}",
        f"{{id: does-not, when: [{{not: {test}}}], then: spam, action: reject}}",
    )


@on_both_engines
@pytest.mark.parametrize("field", ["body", "sa.body", "rcpt"])
def test_it_is_logged_and_neither_the_condition_nor_its_not_refuses(serve, field):
    daemon = serve(rules_on(field))
    tag = daemon.tag_of(message(RUN), "--rcpt", f"{RUN}@c.example")
    assert tag.startswith("ham")
    daemon.wait_for_log(r"label=ham .*regex_limit=does,does-not")


def test_classify_and_explain_tell_of_it(write):
    command = ["--rules", write("r.yaml", rules_on("body")), write("m.eml", message(RUN))]
    assert riddle_json("classify", *command)[0]["regex_limit"] == ["does", "does-not"]
    assert "reached a limit" in riddle("classify", *command).stderr
    assert "[unknown] body matches" in (text := riddle("explain", *command).stdout)
    assert "reached a limit" in text


def test_policy_that_is_passed_over_for_it_is_named(serve, write):
    hard = "{helo: {matches: '(a+)+(?=b)'}}"
    tests = {"before": hard, "holds": "{rcpt: {is: jo@c.example}}", "after": f"{{not: {hard}}}"}
    policies = ", ".join(f"{{name: {name}, when: [{test}]}}" for name, test in tests.items())
    daemon = serve(NO_RULES, f"policies: [{policies}]")
    envelope = ["--helo", RUN, "--rcpt", "jo@c.example"]
    daemon.tag_of(message(), *envelope)
    daemon.wait_for_log(r"policy=holds policy_regex_limit=before\n")
    daemon.tag_of(message(), "--helo", RUN, "--rcpt", "al@c.example")
    daemon.wait_for_log(r"policy=default policy_regex_limit=after,before\n")
    result = riddle("explain", "--config", daemon.config, *envelope, write("m.eml", message()))
    assert "the policy before is passed over" in result.stderr and "after" not in result.stderr
    assert "more of the envelope" not in result.stdout
