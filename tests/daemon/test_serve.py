import os
import signal
import socket

import pytest

from harness import message, on_both_engines, riddle, riddle_json, rule_file, word_rule
from rig.common import replace

pytestmark = on_both_engines

OLD = rule_file(word_rule("old", "hello"))
NEW = rule_file(word_rule("new", "hello"))


def rule_of(daemon, text=message()):
    return daemon.tag_of(text).split("rules=")[1]


@pytest.mark.parametrize("change", [replace, lambda path, text: path.write_text(text)])
def test_changed_rule_file_is_loaded_without_a_signal(serve, change):
    daemon = serve(OLD)
    change(daemon.rules, NEW)
    daemon.wait_for_log("reloaded generation 2")
    assert rule_of(daemon) == "new"


def test_sighup_reloads(serve):
    daemon = serve(OLD)
    daemon.process.send_signal(signal.SIGHUP)
    daemon.wait_for_log("reloaded generation 2")


@pytest.mark.parametrize(
    "broken, complaint",
    [
        (NEW.replace("body", "bdy"), "rules.yaml:3:22: unknown field"),
        ("", "rules.yaml:1:1: the file is empty"),
        (NEW[:-12], "rules.yaml:3:"),
        (NEW.split("  -")[0], "rules.yaml:2:1:"),
        (None, "rules.yaml: cannot read"),
    ],
)
def test_bad_file_leaves_the_old_rules_running_until_it_is_mended(serve, broken, complaint):
    daemon = serve(OLD)
    if broken is None:
        daemon.rules.unlink()
    else:
        daemon.rules.write_text(broken)
    daemon.wait_for_log("generation 1 keeps running")
    assert complaint in daemon.log()
    assert rule_of(daemon) == "old"
    daemon.rules.write_text(NEW)
    daemon.wait_for_log("reloaded generation 2")
    assert rule_of(daemon) == "new"


def test_valid_first_half_is_not_loaded_while_the_writer_has_the_file_open(serve):
    daemon = serve(OLD)
    with daemon.rules.open("w") as file:
        file.write(rule_file(word_rule("half", "other")))
        file.flush()
        daemon.process.send_signal(signal.SIGHUP)
        daemon.wait_for_log("still being written")
        assert rule_of(daemon) == "old"
        file.write(f"  - {word_rule('whole', 'hello')}\n")
    daemon.wait_for_log("reloaded generation 2: 2 rules")
    assert rule_of(daemon) == "whole"


def test_list_file_is_watched_and_never_taken_for_empty(serve, write):
    domains = write("lists/bad.txt", "".join(f"d{i}.example\n" for i in range(100_000)))
    rule = "{id: listed, when: {url.domain: {in: {file: lists/bad.txt}}}, then: spam}"
    daemon = serve(rule_file(rule))
    domains.write_text("")
    daemon.wait_for_log("the list is empty")
    assert rule_of(daemon, message("http://d99999.example")) == "listed"
    domains.write_text("new.example\n")
    daemon.wait_for_log("reloaded generation 2")
    assert rule_of(daemon, message("http://new.example")) == "listed"


def test_file_behind_a_link_is_watched_also_after_the_link_moves(serve, write, folder):
    daemon = serve(OLD)
    target = write("elsewhere/rules.yaml", NEW)
    os.symlink(target, folder / "link")
    os.rename(folder / "link", daemon.rules)
    daemon.wait_for_log("reloaded generation 2")
    target.write_text(OLD)
    daemon.wait_for_log("reloaded generation 3")
    assert rule_of(daemon) == "old"


def test_settings_reload_and_a_change_that_needs_a_restart_says_so(serve):
    daemon = serve(OLD)
    settings = daemon.config.read_text() + "threads: 7\nactions: {spam: {action: reject}}"
    replace(daemon.config, settings)
    daemon.wait_for_log('"threads" needs a restart')
    assert daemon.send(message())["answer"] == "reject"


def test_stale_socket_is_replaced_but_a_live_one_is_not(serve, folder):
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(folder / "milter"))
    daemon = serve(OLD, listen="unix:milter")
    assert "already in use" in riddle("serve", "--config", daemon.config, status=1).stderr
    assert rule_of(daemon) == "old"


def test_daemon_does_not_start_on_bad_rules(write, engine):
    options = ["--engine", engine, "--listen", "inet:0"]
    result = riddle("serve", *options, "--rules", write("r.yaml", "version: 1\n"), status=1)
    assert '"rules" is missing' in result.stderr


def test_send_gives_an_envelope_and_a_bounded_load(serve, write):
    when = "{auth.user: {is: jo}, macro.daemon_name: {is: msa}, client.ip: {in: '2001:db8::/32'}}"
    daemon = serve(rule_file(f"{{id: own, when: {when}, then: ham}}"))
    envelope = ["--auth-user", "jo", "--macro", "daemon_name=MSA", "--client-ip", "2001:db8::1"]
    assert daemon.tag_of(message(), *envelope).endswith("rules=own")
    load = ["--count", 500, "--seconds", 60, "--connections", 4]
    [result] = riddle_json("send", "--milter", daemon.address, *load, write("m", message()))
    assert result["answers"] == {"accept": 500}
