"""Policies and sender lists in a running daemon."""

import json
import time

import pytest

from harness import NO_RULES, message, on_both_engines, rule_file, word_rule
from rig.common import replace, wait_for

JO = "jo@sender.example\n"


def label_for(daemon, user, *options):
    return (
        daemon.tag_of(message("buy"), "--rcpt", f"{user}@a.example", *options).split(";")[0].strip()
    )


def wait_for_label(daemon, user, label):
    wait_for(lambda: label_for(daemon, user) == label, f"{label} for {user}", log=daemon.log)


@pytest.fixture
def daemon(serve, write):
    write("lists/al@a.example.block", JO)
    return serve(NO_RULES, "sender_lists: lists\nhttp: 0")


def test_lists_reload_when_added_rewritten_removed_or_swapped(daemon, write, folder):
    assert label_for(daemon, "al") == "spam"
    added = write("lists/a.example.block", JO)
    wait_for_label(daemon, "bo", "spam")
    added.write_text("# Nobody\n")
    wait_for_label(daemon, "bo", "ham")
    (folder / "lists/al@a.example.block").unlink()
    wait_for_label(daemon, "al", "ham")

    shared = write("shared.txt", "other.example\n")
    write("new/cy@a.example.block", JO)
    (folder / "new/di@a.example.block").symlink_to(shared)
    (folder / "lists").rename(folder / "old")
    (folder / "new").rename(folder / "lists")
    wait_for_label(daemon, "cy", "spam")
    shared.write_text(JO)
    wait_for_label(daemon, "di", "spam")
    write("lists/cy@a.example.block", "other.example\n")
    wait_for_label(daemon, "cy", "ham")
    assert daemon.metrics()["riddle_sender_lists"] == 2


def test_list_that_is_half_written_or_broken_keeps_its_entries_and_stops_no_other(
    daemon, folder, write
):
    path = folder / "lists/al@a.example.block"
    with (folder / "lists/.al.swp").open("w") as editor:
        with path.open("w") as writer:
            print("other.example", file=writer, flush=True)
            daemon.wait_for_log("al@a.example.block is still being written")
            assert label_for(daemon, "al") == "spam"
            print("unsaved", file=editor, flush=True)
            print("Jo Smith", file=writer)
        daemon.wait_for_log(r'al@a.example.block:2:1: "Jo Smith" is not an address or a domain')
    path.write_text("")
    write("lists/bo@a.example.block", JO + "Jo Smith\n")
    wait_for_label(daemon, "bo", "spam")
    assert label_for(daemon, "al") == "spam"
    assert daemon.metrics()["riddle_last_reload_failed"] == 1

    daemon.stop()
    daemon.start()
    assert [label_for(daemon, user) for user in ["al", "bo"]] == ["ham", "spam"]
    daemon.wait_for_log("al@a.example.block: the list is empty")


def test_bad_policy_leaves_the_last_good_ones_and_its_files_are_watched(serve, write):
    users = write("users.txt", "al@a.example\n")
    own = write("own.yaml", rule_file(word_rule("buy", "buy")))
    policy = "policies:\n  - {name: p, when: {rcpt: {in: {file: users.txt}}}, rules: own.yaml}"
    daemon = serve(NO_RULES, policy)
    assert [label_for(daemon, user) for user in ["al", "bo"]] == ["spam", "ham"]
    users.write_text("bo@a.example\n")
    wait_for_label(daemon, "bo", "spam")
    own.write_text(rule_file(word_rule("buy", "buy", "offer")))
    wait_for_label(daemon, "bo", "offer")
    replace(daemon.config, daemon.config.read_text().replace("rcpt:", "subject:"))
    daemon.wait_for_log(r"riddle.yaml:6:\d+: a policy is chosen at RCPT")
    assert label_for(daemon, "bo") == "offer"


@on_both_engines
def test_policy_can_test_a_macro_that_no_rule_does(serve, postfix):
    policy = "{name: p, when: {macro.rcpt_addr: {has: open}}, rules: []}"
    rule = "{id: no, when: {helo: {exists: true}}, then: spam, action: reject}"
    mta = postfix(serve(rule_file(rule), f"policies: [{policy}]"))
    assert list(mta.send(message(), to=["jo@example.test", "open@example.test"])) == [
        "jo@example.test"
    ]


def test_expiry_goes_by_the_local_day_and_the_log_has_the_points(serve):
    def day_in(zone_hours):
        return time.strftime("%Y-%m-%d", time.gmtime(time.time() + zone_hours * 3600))

    # It is always a later day 14 hours east of Greenwich than 12 hours west of it.
    rules = [
        f"{{id: {name}, when: {{body: {{has: buy}}}}, points: 6, expires: {day}}}"
        for name, day in [("over", day_in(-12)), ("on", day_in(15))]
    ]
    daemon = serve(rule_file(*rules), "log: {format: json}\nhttp: 0", env={"TZ": "EAST-14"})
    assert label_for(daemon, "al") == "spam"
    line = json.loads(daemon.wait_for_log('.*"queue_id".*')[0])
    assert (line["points"], line["point_rules"]) == (6, ["on"])
    metrics = daemon.metrics()
    assert (metrics["riddle_rules_expired"], metrics["riddle_points_sum"]) == (1, 6)
    assert sorted(n for name, n in metrics.items() if "rule_hits" in name) == [0, 1]
