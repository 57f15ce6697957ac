"""Accounts for every held message of a run through Postfix, on loopback.

Meanwhile the daemon is killed, its disk is filled and its database is locked, and releases are
killed. In the end all that is held is released, and must arrive whole.
"""

import argparse
import json
import os
import random
import re
import signal
import smtplib
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from rig.common import BUILD, fill_disk, free_port, riddle_json, small_disk
from rig.daemon import Daemon
from rig.mta import Postfix

CLIENTS = 4
RULES = """version: 1
rules:
  - {id: doubtful, when: {body: {has: doubtful}}, then: spam, action: hold}
"""


def is_to_be_held(number: int) -> bool:
    return number % 3 > 0


def body_of(number: int) -> str:
    filler = f"a line of message {number}\n" * (15_000 if number % 40 == 1 else 40)
    return f"{filler}{'doubtful' if is_to_be_held(number) else 'hello'}\n"


class HoldSoak:
    def __init__(self, daemon: Daemon, mta: Postfix, disk: Path, count: int):
        self.daemon = daemon
        self.mta = mta
        self.disk = disk
        self.count = count
        self.codes: dict[int, int] = {}
        self.delivered: Counter[int] = Counter()
        self.damaged = 0
        self.forced: set[int] = set()
        self.events: Counter[str] = Counter()
        self.dice = random.Random(1)
        self.numbers = iter(range(count))
        self.may_send = threading.Semaphore(0)

    def send_all(self) -> None:
        while self.may_send.acquire(timeout=600) and (number := next(self.numbers, -1)) >= 0:
            try:
                self.mta.send(f"Subject: {number}\n\n{body_of(number)}")
                self.codes[number] = 250
            except smtplib.SMTPResponseException as refusal:
                self.codes[number] = refusal.smtp_code
            except smtplib.SMTPRecipientsRefused as refusal:
                self.codes[number] = refusal.recipients["b@example.test"][0]

    def let_send(self, count: int, until_done: int) -> None:
        """Lets so many more go, and returns once `until_done` of them have their answer."""
        due = min(self.count, len(self.codes) + until_done)
        self.may_send.release(count)
        self.mta.wait_until(lambda: len(self.codes) >= due, "answers", seconds=120)

    def kill(self, share: int) -> None:
        self.let_send(share, self.dice.randint(1, share // 2))
        self.daemon.process.kill()
        self.daemon.process.wait(60)
        self.daemon.start()

    def fill_disk(self, share: int) -> None:
        self.let_send(share // 2, 1)
        filler = fill_disk(self.disk, self.dice.choice([0, 0, 20_000, 100_000]))
        self.let_send(share - share // 2, share // 2)
        if self.dice.random() < 0.3:
            self.kill(2)
        filler.unlink()

    def lock_database(self, share: int) -> None:
        path = self.disk / "journal/journal.db"
        with closing(sqlite3.connect(path, 60, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            self.may_send.release(share)
            # The daemon waits five seconds for the lock.
            time.sleep(self.dice.choice([0.3, 6]) if self.events["locks"] else 6)

    def release(self, name: str, *options: str) -> subprocess.Popen[bytes]:
        command = [str(BUILD / "riddle"), "release", "-c", str(self.daemon.config), "--id", name]
        quiet = subprocess.DEVNULL
        return subprocess.Popen(
            [*command, *options], stdout=quiet, stderr=subprocess.PIPE, start_new_session=True
        )

    def release_one(self, name: str, number: int, kills_after: float) -> None:
        if kills_after:
            run = self.release(name)
            time.sleep(kills_after)
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
            run.communicate()
            self.events["killed releases"] += run.returncode < 0
        if b"uncertain" in self.release(name).communicate(timeout=120)[1]:
            self.forced.add(number)
            self.release(name, "--force").communicate(timeout=120)

    def held(self) -> list[tuple[str, int]]:
        rows = riddle_json("why", "-c", self.daemon.config, "--held", "--limit", "10000000")
        return [(row["id"], int(row["subject"])) for row in rows]

    def collect(self) -> None:
        # A killed `sendmail` leaves an unfinished file in the maildrop.
        def is_done() -> bool:
            with suppress(FileNotFoundError):
                return not any(path.stat().st_mode & 0o100 for path in self.mta.queued())
            return False

        self.mta.wait_until(is_done, "an empty queue", seconds=600)
        for path in self.mta.delivered():
            headers, body = path.read_text().split("\n\n", 1)
            number = int(re.findall(r"(?m)^Subject: (\d+)", headers)[0])
            self.delivered[number] += 1
            self.damaged += body.rstrip("\n") != body_of(number).rstrip("\n")
            path.unlink()

    def run(self) -> bool:
        troubles = {"kills": self.kill, "full disks": self.fill_disk, "locks": self.lock_database}
        rounds = max(2, min(20, self.count // 200))
        share = self.count // (rounds * len(troubles) + 1)
        with ThreadPoolExecutor(CLIENTS) as pool:
            clients = [pool.submit(self.send_all) for _ in range(CLIENTS)]
            try:
                for name in [*troubles] * rounds:
                    start = len(self.codes)
                    troubles[name](share)
                    self.events[name] += 1
                    self.mta.wait_until(lambda: len(self.codes) >= start + share, "answers", 120)
                    self.mta.wait_until(self.holds_again, "the journal", 60)
            finally:
                self.may_send.release(self.count + CLIENTS)
            for client in clients:
                client.result()
            self.collect()
            early = sum(map(is_to_be_held, self.delivered))
            held = [row for row in self.held() if row[1] >= 0]
            delays = [self.dice.uniform(0, 0.04) * (self.dice.random() < 0.1) for _ in held]
            list(pool.map(self.release_one, *zip(*held), delays))
        self.collect()
        return self.report(early)

    def holds_again(self) -> bool:
        """It must recover by itself."""
        with suppress(smtplib.SMTPException):
            return not self.mta.send("Subject: -1\n\ndoubtful\n")
        return False

    def report(self, delivered_unreleased: int) -> bool:
        accepted = {number for number, code in self.codes.items() if code == 250}
        put_off = {number for number, code in self.codes.items() if code // 100 == 4}
        twice = {number for number, times in self.delivered.items() if times > 1}
        with closing(sqlite3.connect(self.disk / "journal/journal.db", 60)) as database:
            is_sound = database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        figures = {
            "accepted and held": sum(map(is_to_be_held, accepted)),
            "accepted and delivered": sum(not is_to_be_held(number) for number in accepted),
            "put off with a 4xx": len(put_off),
            "put off, but held too": len(set(self.delivered) - accepted),
            "releases that were uncertain, and forced": len(self.forced),
        }
        faults = {
            "neither accepted nor put off": self.count - len(accepted) - len(put_off),
            "accepted but lost": len(accepted - set(self.delivered)),
            "delivered although held": delivered_unreleased,
            "delivered twice without --force": len(twice - self.forced),
            "damaged": self.damaged,
            "still held": sum(number >= 0 for _, number in self.held()),
            "damaged databases": int(not is_sound),
        }
        for name, count in (figures | dict(self.events) | faults).items():
            print(f"{name}: {count}")
        return len(accepted) > self.count / 3 and bool(put_off) and not any(faults.values())


def soak(folder: Path, count: int, engine: str) -> bool:
    listen = f"inet:127.0.0.1:{free_port()}"
    with small_disk(folder / "state", 20 + count // 50) as disk:
        with Postfix(folder / "postfix", listen) as mta:
            settings = f"state: state\njournal: {{sendmail: {json.dumps(mta.sendmail_command())}}}"
            daemon = Daemon(folder, RULES, settings, listen, engine)
            try:
                return HoldSoak(daemon, mta, disk, count).run()
            finally:
                daemon.stop()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=10_000, help="from 300 to 100,000")
    parser.add_argument("--engine", choices=["asio", "libmilter"], default="asio")
    options = parser.parse_args()
    if not 300 <= options.messages <= 100_000 or os.geteuid() != 0:
        parser.error("this needs root, and from 300 to 100,000 messages")
    with tempfile.TemporaryDirectory(prefix="riddle.") as name:
        Path(name).chmod(0o755)
        return 0 if soak(Path(name), options.messages, options.engine) else 1


if __name__ == "__main__":
    sys.exit(main())
