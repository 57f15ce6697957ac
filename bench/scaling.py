"""Prints how the daemon's cost grows, as Markdown tables."""

import os
import re
import resource
import statistics
import struct
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Callable, Iterator

from rig.common import memory_megabytes, riddle_json
from rig.daemon import Daemon
from rig.mta import Mta, Postfix, Sendmail

# None triggers, so every byte is read in every way.
RULES = """version: 1
rules:
  - {id: word, when: {body: {has: absent words}}, then: spam}
  - {id: pattern, when: {body: {matches: 'absent[0-9]+'}}, then: spam}
  - {id: link, when: {url.domain: {under: absent.example}}, then: spam}
  - {id: tag, when: {html.tag: {is: absent}}, then: spam}
  - {id: header, when: {header.x-filler: {has: absent}}, then: spam}
"""
RAISED_LIMITS = "limits: {mime_depth: 1000, mime_parts: 1000000, header_bytes: 64MB}"
ORDINARY = "Subject: hello\n\n" + "some words that fill a line\n" * 100
HTML = "Content-Type: text/html\n\n"
ENGINES = ("asio", "libmilter")
IDLE_CONNECTIONS = 5000


def multipart(boundary: str) -> str:
    return f"Content-Type: multipart/mixed; boundary={boundary}\n\n"


def nested(size: int) -> str:
    # Each line of dashes could be the boundary of any level around it.
    levels = "".join(multipart(f"b{n:04}") + f"--b{n:04}\n" for n in range(size * 99))
    return levels + "\n" + "--b9999\n" * (size * 20_000)


SHAPES: dict[str, Callable[[int], str]] = {
    "deep nesting": nested,
    "many parts": lambda size: multipart("b") + "--b\n\nsome words\n" * (size * 10_000),
    "one long line": lambda size: "Subject: a\n\n" + "some words " * (size * 200_000),
    "one long word": lambda size: "Subject: a\n\n" + "x" * (size * 2_000_000),
    "many headers": lambda size: "X-Filler: some words\n" * (size * 20_000) + "\nbody\n",
    "unclosed elements": lambda size: HTML + "<div hidden><b>a\n" * (size * 100_000),
    "one unclosed tag": lambda size: HTML + "<a " + 'href="a" <b \n' * (size * 100_000),
}


@contextmanager
def serving(settings: str = "", **options: Any) -> Iterator[Daemon]:
    with tempfile.TemporaryDirectory(prefix="riddle.") as name:
        Path(name).chmod(0o755)
        daemon = Daemon(Path(name), RULES, settings, **options)
        try:
            yield daemon
        finally:
            daemon.stop()


def send(daemon: Daemon, text: str, count: int) -> Any:
    path = daemon.folder / "message"
    path.write_text(text)
    load = ["--count", str(count), "--seconds", "20"]
    [result] = riddle_json("send", "--milter", daemon.address, *load, path)
    assert set(result["answers"]) == {"accept"}, daemon.log()
    return result


def idle_connections() -> None:
    def latency() -> float:
        return min(float(send(daemon, ORDINARY, 200)["p50_ms"]) for _ in range(5))

    with serving() as daemon, ExitStack() as stack:
        alone = latency()
        before = memory_megabytes(daemon.process.pid)
        for _ in range(IDLE_CONNECTIONS):
            connection = stack.enter_context(daemon.connect())
            connection.sendall(struct.pack(">IcIII", 13, b"O", 6, 0x1FF, 0x1FFFFF))
            assert connection.recv(1000)
        added = memory_megabytes(daemon.process.pid) - before
        crowded = latency()
    print(
        f"A message takes {alone:.3f} ms alone, and {crowded:.3f} ms beside {IDLE_CONNECTIONS:,} "
        f"idle connections, which add {added:.0f} MB."
    )


def large_message() -> None:
    with serving() as daemon:
        send(daemon, ORDINARY, 10)
        before = memory_megabytes(daemon.process.pid, "VmHWM")
        send(daemon, HTML + "<p>some words that fill a line</p>\n" * 3_000_000, 1)
        added = memory_megabytes(daemon.process.pid, "VmHWM") - before
    print(f"A message of 100 MB adds {added:.1f} MB to the peak of memory.")


def shape(name: str) -> None:
    def milliseconds(size: int) -> float:
        with serving(RAISED_LIMITS) as daemon:
            send(daemon, SHAPES[name](size), 7)
            daemon.stop()
            return min(map(float, re.findall(r"time_ms=(\S+)", daemon.log())))

    # In turns, because the machine's speed drifts.
    turns = [(milliseconds(1), milliseconds(10)) for _ in range(3)]
    small, large = (min(turn[side] for turn in turns) for side in (0, 1))
    print(f"| {name} | {small:.1f} | {large:.1f} | {large / small:.1f} |")


def session_milliseconds(kind: type[Mta], engine: str, listen: str) -> float:
    with serving("socket: {mode: 666}", engine=engine, listen=listen) as daemon:
        mta = kind(daemon.folder / "mta", daemon.address)
        times = []
        try:
            for _ in range(40):
                start = time.perf_counter()
                mta.send(ORDINARY)
                times.append(time.perf_counter() - start)
            mta.take(len(times))
        finally:
            mta.stop()
    return statistics.median(times) * 1000


def main() -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    idle_connections()
    large_message()
    print("\n| Shape | ms | At ten times the size | Ratio |\n|---|---|---|---|")
    for name in SHAPES:
        shape(name)
    if os.geteuid() != 0:
        return
    print("\n| ms an SMTP session | Unix socket | TCP |\n|---|---|---|")
    for kind in (Postfix, Sendmail):
        for engine in ENGINES:
            local, tcp = (session_milliseconds(kind, engine, at) for at in ("unix:m", "inet:0"))
            print(f"| {kind.__name__}, {engine} | {local:.1f} | {tcp:.1f} |")


if __name__ == "__main__":
    main()
