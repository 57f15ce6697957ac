"""Measures the console on a journal of a million messages, with 3,000 learned rules."""

import base64
import json
import os
import random
import re
import statistics
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Callable, Iterator

from rig.common import free_port, memory_megabytes, riddle_json, wait_for
from rig.console import Client, Console, Reply
from rig.daemon import Daemon
from speed import RIDDLE, SHIPPED_RULES, Bench, cost_of, row, run_parts

ROWS = 1_000_000
RULES = 3000
TURNS = 40
SEARCHES = [
    "q=nowhere",
    "q=no+such+words",
    "q=example+net+org+sender+nowhere",
    "q=free",
    "to=nowhere",
    "from=nowhere",
]
SEARCHES += ["subject=nowhere", "client=nowhere", "q=nowhere&label=spam"]
DRAFT = "id: offer\nwhen:\n  - body: {matches: 'special (offer|deal)s?'}\npoints: 2\n"


def site_with_mail(bench: Bench) -> Daemon:
    """Two generations, and rows that came through the daemon."""
    retrain = {
        "output": "state/learned.yaml",
        "mailboxes": {label: str(path) for label, path in bench.training.items()},
        "options": {"max_rules": RULES},
    }
    settings = f"retrain: {json.dumps(retrain)}\njournal: {{max_size: 20GB}}\n"
    settings += 'console: {listen: "127.0.0.1:0"}\n'
    listen = f"inet:127.0.0.1:{free_port()}"
    rules = SHIPPED_RULES.read_text()
    daemon = Daemon(bench.new_folder(), rules, settings, listen, learned="state/learned.yaml")
    whole = daemon.config.read_text()
    for text in (whole.replace('"options"', '"max_messages": 1500, "options"'), whole):
        daemon.config.write_text(text)
        [result] = riddle_json("retrain", "--force", "--config", daemon.config)
    daemon.stop()
    daemon.start()
    passes = -(-ROWS // len(bench.paths))
    bench.send(daemon.address, passes)
    assert "the journal" not in daemon.log(), "rows were lost"
    row("The site", f"{passes * len(bench.paths):,} messages, {result['rules']:,} learned rules")
    return daemon


def megabytes_of_family(pid: int) -> float:
    """Of a process and its descendants, with the pages that they share counted once."""
    children = [
        int(child)
        for path in Path(f"/proc/{pid}/task").glob("*/children")
        for child in path.read_text().split()
    ]
    sizes = Path(f"/proc/{pid}/smaps_rollup").read_text()
    own = int(re.findall(r"Anonymous:\s+(\d+)", sizes)[0]) / 1024
    return own + sum(map(megabytes_of_family, children))


@contextmanager
def watching_memory(pid: int) -> Iterator[list[float]]:
    samples: list[float] = []
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.02):
            # A process may end while it is looked at.
            with suppress(OSError, IndexError):
                mapped = memory_megabytes(pid, "RssFile")
                samples.append(mapped + megabytes_of_family(pid))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield samples
    finally:
        done.set()
        watcher.join()


def seconds_for(request: Callable[[], Reply]) -> float:
    start = time.perf_counter()
    reply = request()
    assert reply.status in (200, 303), reply.text
    return time.perf_counter() - start


def wait_until_still(client: Client, path: str) -> str:
    def finished() -> str:
        time.sleep(0.2)
        text = client.get(path).text
        return "" if "data-live" in text else text

    return wait_for(finished, path, 600)


def pages(client: Client, config: Path) -> dict[str, float]:
    def some_ids(*search: str) -> list[str]:
        return [one["id"] for one in riddle_json("why", "--config", config, "-n99", *search)]

    ids, spam = some_ids(), some_ids("--label", "spam")
    rules = re.findall(r'href="(/rules/[^"]+)"', client.get("/rules?sort=hits").text)
    kinds = {
        "Overview": ["/", "/?days=7", "/?days=30"],
        "Messages": ["/messages", "/messages?label=spam", "/messages?held=1", "/messages?since=1d"]
        + [f"/messages?before={ids[-1]}"],
        "Messages, by a filter that finds none": ["/messages?action=hold", "/messages?label=none"],
        "A message": [f"/messages/{one}" for one in ids[:TURNS] + spam[:TURNS]],
        "Rules": ["/rules", "/rules?sort=hits", "/rules?q=free", "/rules?sort=weight&page=30"],
        "A rule": rules,
        "Learning": ["/learning", "/learning?threshold=8"],
        "A generation's differences": ["/learning/generations/2", "/learning/generations/2?page=9"],
        "The other pages": ["/senders", "/changes", "/try", "/editor", "/learning/report"],
    }
    dice = random.Random(1)
    times: dict[str, list[float]] = {kind: [] for kind in kinds}
    for _ in range(TURNS):
        for kind, paths in kinds.items():
            times[kind].append(seconds_for(lambda: client.get(dice.choice(paths))))
    times["All of these"] = sum(times.values(), [])
    return {kind: statistics.quantiles(each, n=20)[-1] for kind, each in times.items()}


def heavy_work(bench: Bench, client: Client, daemon: Daemon) -> None:
    def timed(what: str, path: str, fields: dict[str, Any]) -> None:
        start = time.perf_counter()
        reply = client.post(path, fields)
        assert reply.status in (200, 303), reply.text
        if "job=" in (location := reply.headers.get("Location", "")):
            assert "failed" not in wait_until_still(client, location.split("#")[0])
        row(what, f"{time.perf_counter() - start:.2f} s")

    timed("Checking a rule", "/editor/check", {"text": DRAFT})
    timed("Its back-test", "/editor/test", {"text": DRAFT})
    timed("Putting it live", "/editor/save", {"text": DRAFT})
    spam = riddle_json("why", "--config", daemon.config, "--label", "spam", "--limit", "4")
    timed("`suggest`", "/editor/suggest", {"id": [one["id"] for one in spam]})
    timed("Trying a message", "/try", {"text": bench.messages[0]})
    large = "Subject: large\nContent-Type: application/pdf\nContent-Transfer-Encoding: base64\n\n"
    large += base64.encodebytes(os.urandom(6_500_000)).decode()
    timed("Trying one of 9 MB", "/try", {"text": large})
    daemon.config.write_text(daemon.config.read_text().replace("20GB", "20GB, copies: all"))
    time.sleep(2)
    riddle_json("send", "--milter", daemon.address, bench.file_with(large))
    time.sleep(1)
    [kept] = riddle_json("why", "--config", daemon.config, "--limit", "1")
    for what, path in [("Showing it", ""), ("Its attachment", "/attachments/1")]:
        row(what, f"{seconds_for(lambda: client.get('/messages/' + kept['id'] + path)):.2f} s")


def console(bench: Bench) -> None:
    daemon = site_with_mail(bench)
    start = time.perf_counter()
    try:
        with Console(daemon.config) as server, watching_memory(server.process.pid) as samples:
            client = server.client_for("admin", "admin")
            row("The first page after a start", f"{seconds_for(lambda: client.get('/')):.2f} s")
            wait_until_still(client, "/")
            row("Until all rows are counted", f"{time.perf_counter() - start:.1f} s")
            for kind, seconds in pages(client, daemon.config).items():
                row(f"{kind}, 95th percentile", f"{1000 * seconds:.0f} ms")
            why = cost_of(RIDDLE, "why", "--config", daemon.config, "--subject", "nowhere").wall
            for search in SEARCHES:
                path = f"/messages?{search}"
                slowest = max(seconds_for(lambda: client.get(path)) for _ in range(5))
                row(f"`{path}`", f"{slowest:.2f} s", f"`why --subject`: {why:.2f} s", slowest / why)
            heavy_work(bench, client, daemon)
            row("Peak memory", f"{memory_megabytes(server.process.pid, 'VmHWM'):.0f} MB")
            row("The same with the commands that it runs", f"{max(samples):.0f} MB")
    finally:
        daemon.stop()


if __name__ == "__main__":
    run_parts("bench/console", __doc__, (console,))
