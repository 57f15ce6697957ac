"""Connections that misbehave, or come in numbers."""

import resource
import struct
import time
from contextlib import ExitStack

from harness import message, on_both_engines, riddle_json, rule_file, word_rule
from rig.common import cpu_seconds, memory_megabytes, wait_for

BUY = rule_file(word_rule("buy", "buy"))
OFFER = struct.pack(">IcIII", 13, b"O", 6, 0x1FF, 0x1FFFFF)


def is_closed(connection):
    try:
        return connection.recv(1000) == b""
    except ConnectionResetError:
        return True


@on_both_engines
def test_other_protocol_or_half_a_packet_harms_no_other_connection(serve):
    daemon = serve(BUY)
    with daemon.connect() as silent, daemon.connect() as wrong:
        silent.sendall(OFFER[:7])
        wrong.sendall(b"GET / HTTP/1.1\r\n\r\n")
        assert is_closed(wrong)
        assert daemon.tag_of(message("buy")).startswith("spam")


@on_both_engines
def test_packet_past_the_limit_gets_on_limit(serve):
    daemon = serve(BUY, "limits: {packet_bytes: 64KB}")
    assert daemon.send(message(headers=f"X: {'x' * 70_000}\n"))["reply"] == (
        "552 5.3.4 Cannot filter this message: "
        "a milter packet is larger than the limit of 65536 bytes"
    )
    assert daemon.tag_of(message("filler\n" * 30_000 + "buy")).startswith("spam")


@on_both_engines
def test_only_the_macros_that_are_needed_are_asked_for(serve):
    with serve(BUY).connect() as connection:
        connection.sendall(OFFER)
        stream = connection.makefile("rb")
        lists = stream.read(int.from_bytes(stream.read(4)))[13:]
    asked = {}
    while lists:
        asked[lists[3]], _, lists = lists[4:].partition(b"\0")
    assert len(asked) == 7
    assert {name for names in asked.values() for name in names.split()} == {b"i", b"{auth_authen}"}


def test_idle_connection_is_closed(serve):
    daemon = serve(BUY, "limits: {idle_seconds: 1}")
    with daemon.connect() as idle:
        assert is_closed(idle)
    daemon.wait_for_log("idle past the limit of 1 s")


@on_both_engines
def test_running_out_of_descriptors_causes_no_busy_loop(serve):
    daemon = serve(BUY)
    assert daemon.tag_of(message("buy")).startswith("spam")
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (64, 64))
    with ExitStack() as stack:
        for _ in range(100):
            stack.enter_context(daemon.connect())
        daemon.wait_for_log("cannot accept connections: Too many open files")
        before = cpu_seconds(daemon.process.pid)
        time.sleep(1)
        assert cpu_seconds(daemon.process.pid) - before < 0.3
    assert daemon.tag_of(message("buy")).startswith("spam")
    assert daemon.log().count("cannot accept") == 1


@on_both_engines
def test_busy_connections_survive_reloads_and_scrapes(serve, write):
    daemon = serve(BUY, "http: 0")
    load = ["send", "--milter", daemon.address, "--count", 300, "--connections", 10]
    for generation in range(2, 7):
        daemon.rules.write_text(BUY)
        [result] = riddle_json(*load, write("m", message("buy")))
        assert result["answers"] == {"accept": 300}
        daemon.wait_for_log(f"reloaded generation {generation}")
    assert daemon.metrics()["riddle_messages_total{action=tag,label=spam}"] == 1500
    wait_for(lambda: daemon.metrics()["riddle_connections"] == 0, "the connections to close")


def test_memory_does_not_grow_with_a_100_mb_message(serve):
    daemon = serve(BUY)
    daemon.tag_of(message("filler filler\n" * 10_000))
    before = memory_megabytes(daemon.process.pid, "VmHWM")
    assert daemon.tag_of(message("filler filler filler\n" * 5_000_000 + "buy")).startswith("spam")
    assert memory_megabytes(daemon.process.pid, "VmHWM") - before < 8
