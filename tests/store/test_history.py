"""Generations, rollback, and what crashes leave."""

import fcntl
import json
import os
import subprocess
import time
from unittest.mock import ANY

import pytest

from harness import NO_RULES, Daemon, riddle
from made_up_mail import KEYWORDS
from rig.common import BUILD

# Each call with which a run changes what is stored.
WRITING_CALLS = ["mkdir", "write", "fsync", "rename", "unlink"]


def in_use(host):
    return [one["generation"] for one in host.history() if one["in_use"]]


def test_rollback_steps_back_and_can_be_undone(host):
    assert "no generations yet" in host.run("rollback", status=1).stderr
    texts = [(host.new_generation(), host.learned.read_text())[1] for _ in range(3)]
    for arguments, number in [([], 2), ([], 1), (["3"], 3), (["--to", "1"], 1)]:
        host.run("rollback", *arguments)
        assert (in_use(host), host.learned.read_text()) == ([number], texts[number - 1])
    assert "no generation before 1" in host.run("rollback", status=1).stderr
    assert "generation 9 is not kept" in host.run("rollback", "9", status=1).stderr
    host.run("rollback", "--lift")
    assert host.new_generation() == 4
    host.run("rollback")
    assert in_use(host) == [1]


def test_first_retraining_is_rolled_back_to_no_rules_and_the_next_is_judged_as_a_first(host):
    host.retrain()
    assert "--empty leaves no learned rules" in host.run("rollback", status=1).stderr
    for other in ("1", "--lift"):
        assert "only one of" in host.run("rollback", "--empty", other, status=2).stderr
    for _ in range(2):
        [restored] = host.json("rollback", "--empty")
        assert (restored["generation"], restored["origin"]) == (2, "empty")
    assert host.label_of(KEYWORDS["spam"]) == "ham"
    assert "rollback to generation 2" in host.refusal()
    host.run("rollback")
    assert (in_use(host), host.label_of(KEYWORDS["spam"])) == ([1], "spam")

    host.run("rollback", "2")
    host.run("rollback", "--lift")
    assert "nothing has been learned yet" in host.run("doctor", status=1).stdout
    after_rollback = host.retrain("--dry-run")
    host.learned.unlink()
    assert after_rollback == host.retrain("--dry-run") | {"time": ANY}


def test_history_shows_figures_and_the_last_run(host):
    host.retrain()
    lines = host.run("history").stdout.splitlines()
    assert lines[1].split()[:2] == ["*", "1"] and "100 ham, 100 spam" in lines[1]
    assert lines[1].count("0 of 20") == 2 and lines[2].endswith("installed")


def test_old_generations_go_but_never_the_way_back(host):
    host.configure(keep=2)
    host.new_generation(), host.new_generation()
    host.run("rollback")
    host.run("rollback", "--lift")
    host.new_generation()
    assert [one["generation"] for one in host.history()] == [1, 3]
    assert len(list(host.state.glob("generations/*"))) == 4


def test_edit_by_hand_is_kept_when_it_is_rolled_back(host):
    host.retrain()
    learned = host.learned.read_text()
    host.learned.write_text(learned + "# my note\n")
    host.run("rollback")
    assert host.learned.read_text() == learned
    host.run("rollback", "2")
    assert host.learned.read_text().endswith("# my note\n")


def test_damaged_generation_is_not_restored(host):
    host.new_generation(), host.new_generation()
    with open(host.state / "generations/1.yaml", "a") as file:
        file.write("#")
    assert "changed or damaged" in host.run("rollback", status=1).stderr
    assert in_use(host) == [2]


def test_all_that_is_stored_has_a_version_and_a_later_one_is_left_alone(host):
    host.retrain()
    marks = {".yaml": b"\nversion: 1\n", ".json": b'"version": 1,', ".html": b"report, format 1"}
    assert len(host.stored()) == 6
    assert all(marks[path.suffix] in data for path, data in host.stored().items())
    record = host.state / "generations/1.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"version": 2}))
    for command in ("history", "rollback", "retrain"):
        assert "version 2, and this riddle reads 1; upgrade" in host.run(command, status=1).stderr


@pytest.mark.parametrize("name", ["generations/1.json", "generations/3.json", "last-run.json"])
def test_damaged_record_draws_a_warning_and_the_rest_works(host, name):
    for _ in range(3):
        host.new_generation()
    record = host.state / name
    record.write_text(record.read_text()[:40])
    shown = host.run("history")
    assert f"{name}: it is damaged" in shown.stderr + shown.stdout
    host.run("rollback", "2")
    host.add("spam", 3)
    assert host.retrain("--force")["generation"] > 3


@pytest.mark.parametrize("lift", [["rollback", "--lift"], ["retrain", "--force"]])
def test_rollback_holds_until_it_is_lifted(host, lift):
    host.new_generation(), host.new_generation()
    host.run("rollback")
    assert "rollback to generation 1" in host.refusal()
    assert "rollback --lift" in host.run("history").stdout
    assert [one["held"] for one in host.history()] == [True, False]
    assert "retraining: the rollback to generation 1" in host.run("doctor", status=1).stdout
    host.run(*lift)
    assert host.new_generation() > 2
    assert "Held" not in host.run("history").stdout


def test_rollback_says_if_the_daemon_cannot_load_it(host, write):
    host.new_generation(), host.new_generation()
    write("local.yaml", "version: 1\nrules: [")
    host.configure(rules="local.yaml, ")
    complaint = host.run("rollback", status=1).stderr
    assert "local.yaml:2" in complaint and "The daemon cannot load" in complaint
    assert in_use(host) == [1]


def test_second_run_is_turned_away_while_one_is_going(host):
    host.retrain()
    before = host.stored()
    lock = os.open(host.state, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    for command in ("retrain", "rollback"):
        assert "another retraining, rollback" in host.run(command, status=1).stderr
    os.close(lock)
    assert host.stored() == before


def test_runs_at_once_install_one_generation(host):
    command = [BUILD / "riddle", "retrain", "--config", host.config]
    statuses = [run.wait(60) for run in [subprocess.Popen(command) for _ in range(4)]]
    assert 0 in statuses and set(statuses) <= {0, 1}
    assert len(host.history()) == 1 and in_use(host) == [1]


@pytest.mark.parametrize("fault", ["signal=KILL", "error=ENOSPC"])
def test_crash_or_full_disk_at_any_step_leaves_whole_rules(host, fault):
    host.configure(keep=2)
    host.retrain()
    trace = host.folder / "trace"
    faults = 0
    for call in WRITING_CALLS:
        for nth in range(1, 40):
            host.add("spam", 1)
            before = host.learned.read_bytes()
            calls = f"?{call},?{call}at"
            strace = [
                "strace",
                "-o",
                trace,
                f"-etrace={calls}",
                f"-einject={calls}:{fault}:when={nth}",
            ]
            subprocess.run(strace + [BUILD / "riddle", "retrain", "--config", host.config])
            assert host.label_of(KEYWORDS["spam"]) == "spam"
            assert host.learned.read_bytes() == before or in_use(host)
            if "killed by SIGKILL" not in trace.read_text() and "INJECTED" not in trace.read_text():
                break
            faults += 1
    assert faults > 25
    host.new_generation()
    host.run("rollback")
    assert not list(host.state.rglob(".*"))


def test_really_full_disk_keeps_the_running_rules(root, host):
    host.retrain()
    host.add("spam", 9)
    script = """
        cp -a state copy && mount -t tmpfs -o size=1m none state && cp -a copy/. state
        cat /dev/zero >state/filler
        "$0" retrain --config riddle.yaml; test $? = 1 &&
        cmp copy/learned.yaml state/learned.yaml &&
        rm state/filler && "$0" retrain --config riddle.yaml
    """
    command = ["unshare", "--mount", "sh", "-c", script, BUILD / "riddle"]
    result = subprocess.run(command, cwd=host.folder, capture_output=True, text=True)
    assert result.returncode == 0 and "No space left on device" in result.stderr
    assert "Installed generation 2" in result.stdout


def test_daemon_runs_before_anything_is_learned_and_shows_the_last_run(host, servers):
    host.configure("http: 0")
    daemon = Daemon(host.folder, NO_RULES, host.settings, learned="state/learned.yaml")
    servers.append(daemon)
    spam = host.text(KEYWORDS["spam"])
    assert daemon.tag_of(spam).startswith("ham")
    assert not any("retrain" in name for name in daemon.metrics())

    host.retrain()
    daemon.wait_for_log("reloaded generation 2")
    assert daemon.tag_of(spam).startswith("spam")
    metrics = daemon.metrics()
    assert abs(metrics["riddle_retrain_last_run_timestamp_seconds"] - time.time()) < 600
    assert metrics["riddle_retrain_last_result{result=installed}"] == 1

    for path in host.files("spam"):
        path.unlink()
    riddle("retrain", "--config", daemon.config, status=1)
    metrics = daemon.metrics()
    results = [
        metrics[f"riddle_retrain_last_result{{result={x}}}"] for x in ("installed", "refused")
    ]
    assert results == [0, 1]

    host.learned.unlink()
    daemon.wait_for_log("generation 2 keeps running")
    assert daemon.tag_of(spam).startswith("spam")
