"""The daemon as its operator sees it: users, sockets, systemd, logs and metrics."""

import json
import os
import socket
import stat
import subprocess
from pathlib import Path

import pytest

from harness import message, on_both_engines, riddle, riddle_json, rule_file, word_rule
from rig.common import BUILD, free_port, is_listening, replace, wait_for

BUY = rule_file(word_rule("buy", "buy"))


@on_both_engines
def test_socket_gets_its_owner_group_and_mode_and_root_is_dropped(root, serve, folder):
    settings = "user: nobody\nsocket: {owner: daemon, group: mail, mode: 0620}"
    daemon = serve(BUY, settings, listen="unix:milter")
    path = folder / "milter"
    assert (path.owner(), path.group(), stat.S_IMODE(path.stat().st_mode)) == (
        "daemon",
        "mail",
        0o620,
    )
    for thread in Path(f"/proc/{daemon.process.pid}/task").iterdir():
        status = dict(line.split(":", 1) for line in (thread / "status").read_text().splitlines())
        assert set((status["Uid"] + status["Gid"] + status["Groups"]).split()) == {"65534"}
        assert int(status["CapPrm"], 16) == 0
    assert daemon.tag_of(message("buy")).startswith("spam")


def test_rules_that_only_root_can_read_fail_at_the_start_not_at_a_reload(root, write):
    write("r.yaml", BUY).chmod(0o600)
    config = write("s.yaml", "version: 1\nrules: r.yaml\nlisten: inet:0\nuser: nobody")
    assert "r.yaml: cannot read: Permission" in riddle("serve", "-c", config, status=1).stderr


@pytest.mark.parametrize("line", ["user: nosuch", "socket: {group: nosuch}"])
def test_unknown_user_or_group_is_named(write, line):
    config = write("s.yaml", f"version: 1\nrules: r.yaml\nlisten: unix:milter\n{line}")
    assert 'named "nosuch"' in riddle("serve", "-c", config, status=1).stderr


@on_both_engines
def test_sockets_from_systemd_take_the_place_of_those_in_the_settings(serve, folder):
    port = free_port()
    sockets = ["-l", f"127.0.0.1:{port}", "-l", str(folder / "passed"), "--fdname=http:milter"]
    daemon = serve(BUY, listen="unix:unused", wrapper=["systemd-socket-activate", *sockets])
    wait_for((folder / "passed").exists, "the socket")
    daemon.address = f"unix:{folder}/passed"
    assert daemon.tag_of(message("buy")).startswith("spam")
    assert daemon.get("/healthz") == (200, "ok\n")
    assert not (folder / "unused").exists()
    daemon.stop()
    assert (folder / "passed").exists()


@on_both_engines
def test_systemd_is_told_of_each_state_and_reassured(serve, folder):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(folder / "notify"))
        manager.settimeout(30)
        pings = 0

        def next_state():
            nonlocal pings
            while (text := manager.recv(4096).decode()) == "WATCHDOG=1":
                pings += 1
            return text

        variables = {"NOTIFY_SOCKET": str(folder / "notify"), "WATCHDOG_USEC": "150000"}
        daemon = serve(BUY, env=os.environ | variables)
        assert next_state().startswith("READY=1\nSTATUS=generation 1: 1 rule")
        replace(daemon.rules, "broken")
        assert next_state().startswith("RELOADING=1\nMONOTONIC_USEC=")
        assert next_state().endswith("the last reload failed")
        daemon.process.terminate()
        assert next_state() == "STOPPING=1"
        assert pings >= 2


def test_json_log_has_an_object_to_a_line_whatever_the_mail_holds(serve):
    daemon = serve(BUY, "log: {format: json}")
    hostile = 'a"\n\x1b\u2028'
    daemon.send(message("buy"), "--macro", f"i={hostile}")
    daemon.stop()
    assert daemon.log().isascii()
    entries = [json.loads(line) for line in daemon.log().splitlines()]
    [entry] = [one for one in entries if "label" in one]
    assert entry["queue_id"] == hostile
    assert (entry["level"], entry["rules"], entry["score"]) == ("info", ["buy"], 1)
    assert entries[-1]["message"] == "stopped"


# A real journald, which also plays syslog, with a /run and a /dev of its own.
WITH_JOURNAL = """
mkdir "$0/run" "$0/dev"
for name in null urandom; do touch "$0/dev/$name"; mount --bind /dev/$name "$0/dev/$name"; done
ln -s /run/systemd/journal/dev-log "$0/dev/log"
echo 0123456789abcdef0123456789abcdef >"$0/machine-id"
mount --bind "$0/machine-id" /etc/machine-id
mount --bind "$0/run" /run
mount --rbind "$0/dev" /dev
mount -t tmpfs none /var/log
setpriv --pdeathsig TERM /lib/systemd/systemd-journald 2>/dev/null &
for _ in $(seq 600); do test -S /dev/log -a -S /run/systemd/journal/socket || sleep 0.05; done
exec "$@"
"""


@pytest.mark.parametrize("target", ["journal", "syslog"])
def test_log_reaches_the_journal_directly_or_through_syslog(root, write, folder, target):
    port = free_port()
    write("r.yaml", BUY)
    config = write("s.yaml", f"version: 1\nrules: r.yaml\nlisten: {port}\nlog: {{to: {target}}}")
    namespaces = ["unshare", "--mount", "sh", "-ec", WITH_JOURNAL, folder]

    def entries():
        read = ["journalctl", "-D", folder / "run/log/journal", "-t", "riddle", "-o", "json"]
        lines = subprocess.run(read, capture_output=True, text=True).stdout.splitlines()
        return [one for one in map(json.loads, lines) if "label=spam" in one["MESSAGE"]]

    with subprocess.Popen([*namespaces, BUILD / "riddle", "serve", "-c", config]) as daemon:
        try:
            wait_for(lambda: is_listening(port), "the daemon")
            riddle("send", "--milter", port, "-", input=message("buy"))
            [entry] = wait_for(entries, "the entry")
        finally:
            daemon.terminate()
    assert entry["MESSAGE"].startswith("queue_id=SEND1 client=192.0.2.1")
    assert (entry["_TRANSPORT"], entry["PRIORITY"]) == (target, "6")
    assert entry.get("SYSLOG_FACILITY") == {"syslog": "2", "journal": None}[target]


def test_log_that_no_one_reads_holds_up_neither_mail_nor_the_stop(serve, write):
    # The shell passes on the first lines, and then leaves the pipe to fill.
    stall = 'exec "$@" 2> >(sed "/listening/q" >&2; exec tail --pid=$$ -f /dev/null)'
    daemon = serve(BUY, "http: 0", wrapper=["bash", "-c", stall, "-"])
    load = ["--count", 12_000, "--seconds", 120, write("m", message())]
    [result] = riddle_json("send", "--milter", daemon.address, *load)
    assert result["answers"] == {"accept": 12_000}
    assert daemon.metrics()["riddle_log_lines_dropped_total"] > 1000
    daemon.process.terminate()
    assert daemon.process.wait(30) == 0


@on_both_engines
def test_metrics_count_messages_rules_and_reloads(serve):
    gone = "{id: gone, when: {rcpt: {is: gone@x}}, then: spam, action: reject}"
    shadow = word_rule("trial", "now", more=", shadow: true")
    daemon = serve(rule_file(gone, word_rule("buy", "buy"), shadow), "http: 127.0.0.1:0")
    daemon.send(message("buy now"), "--rcpt", "gone@x", "--rcpt", "here@x")
    daemon.send(message())
    daemon.send("Content-Type: message/rfc822\n\n" * 200)
    replace(daemon.rules, "broken")
    daemon.wait_for_log("keeps running")
    hits = f"riddle_rule_hits_total{{file={daemon.rules},rule=%s,shadow=%s}}"
    expected = {
        "riddle_messages_total{action=tag,label=spam}": 1,
        "riddle_messages_total{action=tag,label=ham}": 1,
        "riddle_messages_total{action=reject,label=}": 1,
        "riddle_refusals_total{of=recipient}": 1,
        "riddle_troubles_total{kind=limit}": 1,
        "riddle_message_duration_seconds_count": 3,
        "riddle_message_duration_seconds_bucket{le=+Inf}": 3,
        hits % ("buy", "false"): 1,
        hits % ("gone", "false"): 1,
        hits % ("trial", "true"): 1,
        "riddle_rules_generation": 1,
        "riddle_reloads_total": 0,
        "riddle_reload_failures_total": 1,
        "riddle_last_reload_failed": 1,
    }
    assert expected.items() <= daemon.metrics().items()
    assert daemon.get("/healthz") == (200, "ok\n")

    draft = daemon.rules.with_name("draft")
    draft.write_text(BUY)
    os.utime(draft, (0, draft.stat().st_mtime - 3600))
    draft.rename(daemon.rules)
    daemon.wait_for_log("reloaded generation 2")
    daemon.send(message("buy"))
    after = daemon.metrics()
    assert after[hits % ("buy", "false")] == 2 and hits % ("trial", "true") not in after
    assert (after["riddle_reloads_total"], after["riddle_last_reload_failed"]) == (1, 0)
    assert 3600 <= after[f"riddle_rules_age_seconds{{file={daemon.rules}}}"] < 3700


def test_http_has_only_its_two_pages(serve):
    daemon = serve(BUY, "http: 0")
    assert daemon.get("/healthz?from=haproxy", "HEAD") == (200, "")
    assert daemon.get("/metrics", "POST")[0] == 405
    assert daemon.get("/")[0] == 404
