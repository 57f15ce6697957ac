"""Publishing rules, and nodes that follow them or keep their own."""

import json
import shutil
import signal
import subprocess

import pytest

from fleet_servers import Trainer, rules_named
from harness import NORMALISED_VOTE, message, riddle, riddle_json
from rig.common import BUILD, replace, wait_for


@pytest.fixture
def trainer(folder, redis):
    return Trainer(folder / "trainer", redis=redis.url)


@pytest.fixture
def node(trainer, redis, start_node):
    """On generation 1, with the rule `first`."""
    assert trainer.publish("first") == 1
    node = start_node(redis.url)
    node.wait_for_generation(1)
    return node


def restart(node):
    node.stop()
    node.start()


def test_a_node_starts_with_nothing_and_follows_each_generation(trainer, redis, start_node):
    node = start_node(redis.url)
    node.wait_for_problem("empty")
    for number, name in enumerate(["first", "second", "first"], 1):
        assert trainer.publish(name) == number
        node.wait_for_generation(number)
        assert (node.rule_in_use(), node.problems()) == (name, [])
        assert node.learned.read_bytes() == trainer.learned.read_bytes()


def test_a_node_scales_a_normalised_vote(trainer, node):
    trainer.learned.write_text(NORMALISED_VOTE)
    trainer.run("publish")
    node.wait_for_generation(2)
    assert node.tag_of(message("buy")).startswith("spam")
    assert node.tag_of(message("buy milk, eggs and tea")).startswith("ham")


def test_the_same_rules_are_not_published_twice_however_they_were_saved(trainer, node):
    trainer.learned.write_bytes(rules_named("first").replace("\n", "\r\n").encode("utf-8-sig"))
    assert "Already published as the fleet's generation 1" in trainer.run("publish").stdout


@pytest.mark.parametrize("text", ["", rules_named("cut")[:-9], None])
def test_rules_that_do_not_load_are_not_published(trainer, node, redis, text):
    trainer.learned.unlink() if text is None else trainer.learned.write_text(text)
    assert "learned.yaml" in trainer.run("publish", status=1).stderr
    assert "id: first" in redis.ask("GET", "riddle:rules")


def test_a_node_that_was_away_catches_up(trainer, node):
    node.stop()
    trainer.publish("second")
    trainer.publish("third")
    node.start()
    node.wait_for_generation(3)
    assert node.rule_in_use() == "third"


def edit_record(redis, **changes):
    record = json.loads(redis.ask("GET", "riddle:generation")) | {"generation": 2} | changes
    return "riddle:generation", json.dumps(record)


TROUBLES = {
    "down": (lambda redis: redis.stop(), "unreachable", "cannot connect"),
    "frozen": (lambda redis: redis.process.send_signal(signal.SIGSTOP), "unreachable", "no answer"),
    "emptied": (lambda redis: redis.ask("FLUSHALL"), "empty", "holds no rules"),
    "garbage": (lambda redis: redis.ask("SET", "riddle:generation", "{"), "refused", "damaged"),
    "newer": (
        lambda redis: redis.ask("SET", *edit_record(redis, version=2)),
        "refused",
        "version 2",
    ),
    "changed": (
        lambda redis: redis.ask("MSET", *edit_record(redis), "riddle:rules", rules_named("other")),
        "refused",
        "checksum",
    ),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_node_keeps_its_rules_through_trouble_and_a_restart(trainer, node, redis, trouble):
    cause, kind, words = TROUBLES[trouble]
    cause(redis)
    for _ in range(2):
        node.wait_for_problem(kind)
        node.wait_for_log(f"warning fleet: .*{words}")
        assert (node.rule_in_use(), node.get("/healthz")[0]) == ("first", 200)
        assert node.metrics()["riddle_fleet_generation"] == 1
        restart(node)

    if kind == "unreachable":
        assert words in trainer.run("publish", status=1).stderr
        redis.stop()
        redis.start()
    number = trainer.publish("second")
    assert number > 1
    node.wait_for_generation(number)
    node.wait_for_problem()
    assert node.rule_in_use() == "second"


def test_rules_that_a_node_cannot_load_are_refused_until_it_can(trainer, node):
    (trainer.learned.parent / "words.txt").write_text("buy\n")
    trainer.learned.write_text(rules_named("listed").replace("buy", "{file: words.txt}"))
    trainer.run("publish")
    node.wait_for_log("generation 2 is refused: .*words.txt")
    assert node.learned.read_text() == rules_named("first")
    wait_for(lambda: "words.txt" in trainer.nodes()["node"]["problem"], "the node's report")
    assert trainer.nodes()["node"]["state"] == "behind"

    (node.folder / "words.txt").write_text("buy\n")
    node.wait_for_generation(2)


def test_an_old_copy_of_redis_takes_no_node_back(trainer, node, redis):
    redis.ask("SAVE")
    node.wait_for_generation(trainer.publish("second"))
    redis.stop()
    redis.start()
    node.wait_for_problem("outdated")
    assert node.rule_in_use() == "second"
    assert trainer.publish("second") == 3
    node.wait_for_problem()


def test_a_new_trainer_with_an_empty_redis_is_followed(folder, trainer, node, redis):
    node.wait_for_generation(trainer.publish("second"))
    node.stop()
    redis.ask("FLUSHALL")
    assert Trainer(folder / "new", redis=redis.url).publish("anew") == 1
    node.start()
    node.wait_for_generation(1)
    assert node.rule_in_use() == "anew"


def test_a_node_reports_what_it_runs_and_not_what_it_fetched(trainer, node):
    good = node.rules.read_text()
    replace(node.rules, "rules: [")
    trainer.publish("second")
    node.wait_for_log("took the fleet's generation 2")
    wait_for(lambda: "reload failed" in trainer.nodes()["node"]["problem"], "the node's report")
    assert (trainer.nodes()["node"]["generation"], node.rule_in_use()) == (1, "first")
    replace(node.rules, good)
    node.wait_for_generation(2)


def test_an_edit_on_a_node_lasts_until_the_next_generation_and_is_kept(trainer, node):
    replace(node.learned, rules_named("edited"))
    node.wait_for_generation(0)
    assert node.rule_in_use() == "edited"
    node.wait_for_generation(trainer.publish("second"))
    history = riddle_json("history", "--config", node.config)
    assert [one["origin"] for one in history] == ["fleet", "found", "fleet"]


def test_a_lost_file_is_fetched_again(node):
    node.learned.unlink()
    wait_for(node.learned.exists, "the file")
    assert node.learned.read_text() == rules_named("first")


def test_a_trainer_may_be_a_node_too(node):
    for number, name in enumerate(["second", "third", "fourth"], 2):
        replace(node.learned, rules_named(name))
        riddle("publish", "--config", node.config)
        node.wait_for_generation(number)
        assert node.rule_in_use() == name
    assert node.log().count("fleet: took") == 1


def test_a_daemon_joins_and_leaves_by_a_reload(node, trainer):
    joined = node.config.read_text()
    replace(node.config, joined[: joined.index("fleet:")])
    wait_for(lambda: "riddle_fleet_generation" not in node.metrics(), "the node to leave")
    trainer.publish("second")
    replace(node.config, joined)
    node.wait_for_generation(2)


def test_a_node_that_leaves_the_learned_file_out_of_its_rules_says_so(node, trainer):
    replace(node.config, node.config.read_text().replace(", learned.yaml]", "]"))
    node.wait_for_problem("refused")
    wait_for(lambda: "not among" in trainer.nodes()["node"]["problem"], "the node's report")
    assert "not among" in riddle("check", "--strict", node.config, status=1).stderr


def test_retraining_and_rollback_publish_but_a_refusal_or_dry_run_does_not(host, redis):
    def published():
        assert redis.ask("GET", "riddle:rules") == host.learned.read_text().strip()
        return json.loads(redis.ask("GET", "riddle:generation"))["generation"]

    host.configure(f"fleet: {{redis: {redis.url}}}")
    host.retrain("--dry-run")
    assert redis.ask("KEYS", "*") == ""
    host.retrain()
    assert published() == 1
    host.new_generation()
    assert published() == 2
    redis.ask("FLUSHALL")
    assert (host.retrain()["result"], published()) == ("unchanged", 3)
    host.run("rollback")
    assert published() == 4
    host.run("rollback", "--empty")
    assert published() == 5

    redis.stop()
    assert "not published" in host.run("rollback", "2", status=1).stderr
    assert [one["in_use"] for one in host.history()] == [False, True, False]
    redis.start()
    for user in ("ann", "bob"):
        shutil.rmtree(host.maildir("spam", user))
    host.run("retrain", status=1)
    assert redis.ask("KEYS", "*") == ""


def test_fleet_lists_nodes_with_their_counts_and_forgets_one(trainer, node, redis):
    for body in ("buy", "buy", "hello"):
        node.send(message(body))
    wait_for(lambda: trainer.nodes()["node"]["messages"] == 3, "the counts")
    report = trainer.nodes()["node"]
    assert (report["labels"], report["state"]) == ({"ham": 1, "spam": 2}, "current")

    gone = report | {"version": 1, "last_contact": report["last_contact"] - 7200}
    redis.ask("HSET", "riddle:nodes", "gone", json.dumps(gone), "odd\x1b[2J", "{")
    lines = [" ".join(line.split()) for line in trainer.run("fleet").stdout.splitlines()]
    assert lines[0].startswith("Generation 1, published")
    assert lines[2] == "gone 1 silent 2 hours ago 3 1 ham, 2 spam"
    assert "damaged" in lines[-1] and "\x1b" not in "".join(lines)

    assert "gone" not in trainer.run("fleet", "--forget", "gone").stdout
    assert "no node" in trainer.run("fleet", "--forget", "gone", status=1).stderr


def test_doctor_on_a_node_checks_redis_and_asks_for_no_mailboxes(node, redis):
    def findings():
        # The exit code depends on the machine's own MTA.
        command = [BUILD / "riddle", "doctor", "--json", "--config", node.config]
        output = subprocess.run(command, capture_output=True).stdout
        return {one["topic"]: one["status"] for one in json.loads(output)["checks"]}

    assert (findings()["fleet"], findings()["mailboxes"]) == ("ok", "ok")
    replace(node.learned, rules_named("edited"))
    assert findings()["fleet"] == "problem"
    node.learned.unlink()
    wait_for(lambda: findings()["fleet"] == "ok", "the file to be fetched again")
    redis.stop()
    assert findings()["fleet"] == "problem"


@pytest.mark.parametrize("command", ["publish", "fleet"])
def test_without_a_fleet_the_commands_say_what_to_add(host, command):
    assert '"fleet" is missing' in host.run(command, status=1).stderr
