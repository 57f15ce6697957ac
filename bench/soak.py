"""Accounts for every message of a long run through Postfix, on loopback.

In the first half one daemon reloads its rules, some of them broken, and its memory is watched. In
the second half it is also stopped and killed.
"""

import argparse
import os
import random
import re
import signal
import smtplib
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from rig.common import free_port, memory_megabytes, replace, wait_for
from rig.daemon import Daemon
from rig.mta import Postfix

CLIENTS = 4
MESSAGES_TO_A_SESSION = 50
DISTURBANCES = 200
ALLOWED_GROWTH_MB = 2


def rules(version: int) -> str:
    words = ["buy"] + [f"word{version}x{number}" for number in range(200)]
    return "version: 1\ndefault: ham\nrules:\n" + "".join(
        f"  - {{id: {word}, when: {{body: {{has: {word}}}}}, then: spam}}\n" for word in words
    )


def label_of(number: int) -> str:
    return "ham" if number % 3 else "spam"


def message(number: int) -> str:
    filler = "some words that fill a line\r\n" * (5000 if number % 500 == 0 else 20)
    keyword = "buy" if label_of(number) == "spam" else "hello"
    return f"Subject: {number}\r\nX-Riddle: forged\r\n\r\n{filler}{keyword}\r\n"


class Soak:
    def __init__(self, daemon: Daemon, mta: Postfix, count: int, seconds: int):
        self.daemon = daemon
        self.mta = mta
        self.count = count
        self.deadline = time.monotonic() + seconds
        self.codes: dict[int, int] = {}
        self.delivered: Counter[int] = Counter()
        self.mistagged: list[int] = []
        self.events: Counter[str] = Counter()
        self.memory: list[float] = []

    def send_share(self, first: int) -> None:
        waiting = list(reversed(range(first, self.count, CLIENTS)))
        while waiting and time.monotonic() < self.deadline:
            if not self.send_in_one_session(waiting):
                time.sleep(0.02)

    def send_in_one_session(self, waiting: list[int]) -> bool:
        """False after a refusal: Postfix does not call the milter again within a session."""
        try:
            session = self.mta.connect()
        except smtplib.SMTPConnectError as refusal:
            self.codes[waiting.pop()] = refusal.smtp_code
            return False
        with closing(session) as smtp:
            for _ in range(min(MESSAGES_TO_A_SESSION, len(waiting))):
                number = waiting.pop()
                self.codes[number] = self.send(smtp, number)
                if self.codes[number] != 250:
                    return False
        return True

    @staticmethod
    def send(smtp: smtplib.SMTP, number: int) -> int:
        try:
            smtp.sendmail("a@sender.example", "b@example.test", message(number))
        except smtplib.SMTPResponseException as refusal:
            return refusal.smtp_code
        except smtplib.SMTPRecipientsRefused as refusal:
            return refusal.recipients["b@example.test"][0]
        return 250

    def collect(self) -> None:
        for path in self.mta.delivered():
            headers = path.read_text().split("\n\n")[0]
            number = int(re.findall(r"(?m)^Subject: (\d+)", headers)[0])
            self.delivered[number] += 1
            if re.findall(r"(?m)^X-Riddle: (\w+)", headers) != [label_of(number)]:
                self.mistagged.append(number)
            path.unlink()

    def reload(self, step: int, broken: bool) -> None:
        replace(self.daemon.rules, rules(step)[: -9 if broken else None])
        seen = len(self.daemon.log())
        self.daemon.process.send_signal(signal.SIGHUP)
        outcome = "keeps running" if broken else "reloaded generation"
        wait_for(lambda: outcome in self.daemon.log()[seen:], "the reload", log=self.daemon.log)
        self.events["broken reloads" if broken else "reloads"] += 1

    def restart(self, step: int, how: signal.Signals) -> None:
        self.daemon.process.send_signal(how)
        status = self.daemon.process.wait(60)
        assert status == (0 if how == signal.SIGTERM else -how), f"the daemon ended with {status}"
        replace(self.daemon.rules, rules(step))
        self.daemon.start()
        self.events[how.name] += 1

    def run(self) -> None:
        dice = random.Random(1)
        steps = min(DISTURBANCES, self.count // 100)
        with ThreadPoolExecutor(CLIENTS) as pool:
            clients = [pool.submit(self.send_share, first) for first in range(CLIENTS)]
            for step in range(steps):
                due = self.count * step // steps
                while len(self.codes) < due and not all(client.done() for client in clients):
                    time.sleep(0.01)
                self.collect()
                if step < steps // 2:
                    self.memory.append(memory_megabytes(self.daemon.process.pid))
                if step < steps // 2 or step % 3 == 0:
                    self.reload(step, broken=dice.random() < 0.3)
                else:
                    self.restart(step, signal.SIGTERM if step % 3 == 1 else signal.SIGKILL)
            for client in clients:
                client.result()
        self.mta.wait_until(lambda: not self.mta.queued(), "an empty queue", seconds=600)
        self.collect()

    def report(self) -> bool:
        accepted = {number for number, code in self.codes.items() if code == 250}
        put_off = {number for number, code in self.codes.items() if code // 100 == 4}
        quarter = len(self.memory) // 4
        early, late = max(self.memory[quarter : 2 * quarter]), max(self.memory[-quarter:])
        faults = {
            "not sent in time": self.count - len(self.codes),
            "neither accepted nor put off": len(self.codes) - len(accepted) - len(put_off),
            "accepted but lost": len(accepted - set(self.delivered)),
            "put off but delivered": len(set(self.delivered) - accepted),
            "delivered twice": sum(times > 1 for times in self.delivered.values()),
            "untagged or wrongly tagged": len(self.mistagged),
        }
        figures = {"accepted": len(accepted), "put off with a 4xx": len(put_off)}
        for name, count in (figures | dict(self.events) | faults).items():
            print(f"{name}: {count}")
        print(f"memory of the first daemon: {early:.1f} MB early, {late:.1f} MB late")
        flat = late - early < ALLOWED_GROWTH_MB
        return flat and len(accepted) > self.count / 2 and not any(faults.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000, help="at least 1,000")
    parser.add_argument("--seconds", type=int, default=1800, help="give up after this long")
    parser.add_argument("--engine", choices=["asio", "libmilter"], default="asio")
    options = parser.parse_args()
    if options.messages < 1000 or os.geteuid() != 0:
        parser.error("this needs root, and at least 1,000 messages")

    with tempfile.TemporaryDirectory(prefix="riddle.") as name:
        folder = Path(name)
        folder.chmod(0o755)
        daemon = Daemon(folder, rules(0), listen=f"inet:{free_port()}", engine=options.engine)
        mta = Postfix(folder / "postfix", daemon.address)
        soak = Soak(daemon, mta, options.messages, options.seconds)
        try:
            soak.run()
        finally:
            mta.stop()
            daemon.stop()
    return 0 if soak.report() else 1


if __name__ == "__main__":
    sys.exit(main())
