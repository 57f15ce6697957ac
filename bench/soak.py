"""Accounts for each recipient of each message in a long run through Postfix, on loopback.

In the first half one daemon runs, and its memory and descriptors are watched. Rules are reloaded
and retrained, the console is killed, DNS and Redis are stopped, and the disk is filled. In the
second half the daemon is also stopped and killed. Held mail is released as the run goes on.
"""

import argparse
import itertools
import json
import os
import random
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, Callable, Iterator, NamedTuple

import soak_mail
from rig.common import BUILD, ROOT, free_port, memory_megabytes, replace, riddle_json, wait_for
from rig.common import fill_disk, small_disk
from rig.console import Client, Console
from rig.daemon import Daemon
from rig.mta import Postfix
from rig.name_server import NameServer
from rig.redis import Redis
from smtp_load import as_data
from soak_mail import Envelope

CLIENTS = 4
MESSAGES_TO_A_SESSION = 50
MESSAGES_TO_A_FAULT = 2500
LEAST_FAULTS = 28
ALLOWED_GROWTH = {"memory in MB": 4, "descriptors": 4 * CLIENTS}
# How long the daemon may take to find that a fault is over.
SECONDS_TO_RECOVER = {"DNS stops": 1.5, "full disks": 1.5}


class Sent(NamedTuple):
    envelope: Envelope
    code: int
    taken: tuple[str, ...]
    # The faults that were on at some time in its session, up to its end.
    faults: frozenset[str]


def ask(smtp: BinaryIO, request: bytes, replies: int = 1) -> list[int]:
    """A 421 ends the session, and stands for each reply that is left."""
    smtp.write(request)
    smtp.flush()
    codes: list[int] = []
    while len(codes) < replies:
        line = b"421 " if 421 in codes else smtp.readline()
        if line[3:4] == b" ":
            codes.append(int(line[:3]))
        assert line, "Postfix hung up"
    return codes


class Site:
    """The servers, and the faults that befall them."""

    def __init__(self, folder: Path, engine: str, stack: ExitStack):
        self.folder = folder
        self.version = 0
        stack.enter_context(small_disk(folder / "state", 100))
        # So that syncing Postfix's queue does not set the pace.
        stack.enter_context(small_disk(folder / "postfix", 4000, mode=0o755))
        listen = f"inet:127.0.0.1:{free_port()}"
        self.mta = stack.enter_context(Postfix(folder / "postfix", listen))
        self.redis = stack.enter_context(Redis(folder))
        self.start_dns(free_port())
        stack.callback(lambda: self.dns.stop())
        sendmail = json.dumps(self.mta.sendmail_command())
        settings = soak_mail.settings(folder, self.dns.address, self.redis.url, sendmail)
        learned = "state/learned.yaml"
        env = os.environ | {"XDG_CACHE_HOME": str(folder / "state/cache")}
        self.daemon = Daemon(folder, soak_mail.rules(0), settings, listen, engine, learned, env=env)
        stack.callback(self.daemon.stop)
        self.console = Console(self.daemon.config)
        stack.callback(lambda: self.console.stop())
        self.password = self.console.add_account("alice", "admin")

    def start_dns(self, port: int) -> None:
        self.dns = NameServer(self.folder / "dns", soak_mail.ZONE, port, seconds=1)

    @contextmanager
    def expecting(self, text: str) -> Iterator[None]:
        with self.daemon.log_path.open(errors="replace") as log:
            log.seek(0, os.SEEK_END)
            yield
            wait_for(lambda: any(text in line for line in log), text, 60, self.daemon.log)

    def reload(self, cut: int | None = None) -> None:
        self.version += 1
        with self.expecting("keeps running" if cut else "reloaded generation"):
            replace(self.daemon.rules, soak_mail.rules(self.version)[:cut])
            self.daemon.process.send_signal(signal.SIGHUP)

    def retrain(self) -> None:
        """On a trainer of its own, which the daemon follows through Redis."""
        self.version += 1
        samples = ROOT / "scripts/sample-mail"
        mailboxes = {label: str(samples / f"{label}.mbox") for label in ("ham", "spam")}
        retrain = {"output": "learned.yaml", "mailboxes": mailboxes, "min_age_days": 0}
        retrain["options"] = {"max_rules": 30 + self.version % 40}
        trainer = self.folder / "trainer/riddle.yaml"
        trainer.parent.mkdir(exist_ok=True)
        fleet = {"redis": self.redis.url}
        settings = {"version": 1, "rules": ["learned.yaml"], "retrain": retrain, "fleet": fleet}
        trainer.write_text(json.dumps(settings))
        command = [str(BUILD / "riddle"), "retrain", "--force", "--config", str(trainer)]
        subprocess.run(command, check=True, capture_output=True, timeout=60)
        ours, theirs = self.folder / "state/learned.yaml", trainer.with_name("learned.yaml")
        wait_for(lambda: ours.exists() and ours.read_text() == theirs.read_text(), "the new rules")

    def kill_console(self) -> None:
        client = Client(self.console.port)
        assert client.sign_in("alice", self.password).status == 303
        with ThreadPoolExecutor(1) as pool:
            assert client.get("/messages").status == 200
            pool.submit(client.get, "/")
            self.console.process.kill()
        self.console.process.wait(60)
        self.console = Console(self.daemon.config)

    def restart(self, how: signal.Signals) -> None:
        self.daemon.process.send_signal(how)
        status = self.daemon.process.wait(60)
        assert status == (0 if how == signal.SIGTERM else -how), f"the daemon ended with {status}"
        self.daemon.start()

    def faults(self, meanwhile: Callable[[], None]) -> dict[str, Callable[[], None]]:
        def break_rules() -> None:
            self.reload(cut=-9)
            meanwhile()
            self.reload()

        def stop_dns() -> None:
            self.dns.stop()
            meanwhile()
            self.start_dns(self.dns.port)

        def stop_redis() -> None:
            self.redis.stop()
            meanwhile()
            self.redis.start()

        def fill() -> None:
            filler = fill_disk(self.folder / "state")
            meanwhile()
            filler.unlink()

        return {
            "retrainings": self.retrain,
            "reloads": self.reload,
            "broken reloads": break_rules,
            "DNS stops": stop_dns,
            "console kills": self.kill_console,
            "Redis stops": stop_redis,
            "full disks": fill,
            "SIGTERM": lambda: self.restart(signal.SIGTERM),
            "SIGKILL": lambda: self.restart(signal.SIGKILL),
        }

    def release_held(self) -> None:
        config = ["--config", str(self.daemon.config)]
        why = [str(BUILD / "riddle"), "why", *config, "--held", "--limit=100000", "--json"]
        rows = subprocess.run(why, capture_output=True, check=True).stdout.splitlines()
        for row in map(json.loads, rows):
            held = [
                f"--to={one['address']}" for one in row["recipients"] if one["action"] == "hold"
            ]
            riddle_json("release", *config, "--id", row["id"], "--no-mark", *held)

    def readings(self) -> dict[str, float]:
        pid = self.daemon.process.pid
        descriptors = len(os.listdir(f"/proc/{pid}/fd"))
        return {"memory in MB": memory_megabytes(pid), "descriptors": descriptors}


class Soak:
    def __init__(self, site: Site, count: int, seconds: int, seed: int):
        self.site = site
        self.count = count
        self.seed = seed
        self.deadline = time.monotonic() + seconds
        self.numbers = itertools.count()
        self.sent: dict[int, Sent] = {}
        self.accepted = 0
        # The clients stop there for the next fault, so that each fault meets mail.
        self.quota = 0
        self.arrived: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
        self.damaged = 0
        self.events: Counter[str] = Counter()
        self.fault_ends: dict[str, float] = {}
        self.readings: list[dict[str, float]] = []

    def goes_on(self) -> bool:
        return self.accepted < self.count and time.monotonic() < self.deadline

    def send_all(self, client: int) -> None:
        dice = random.Random(self.seed * CLIENTS + client)
        while self.goes_on():
            with socket.create_connection(("127.0.0.1", self.site.mta.port), 60) as connection:
                with connection.makefile("rwb") as smtp:
                    self.send_in_one_session(smtp, dice)  # type: ignore[arg-type]

    def send_in_one_session(self, smtp: BinaryIO, dice: random.Random) -> None:
        """It ends at a 4xx: Postfix does not call a failed milter again within a session."""
        client, start = soak_mail.draw_client(dice), time.monotonic()
        for request in ["", f"XCLIENT ADDR={client}\r\n", "EHLO client.example.net\r\n"]:
            if ask(smtp, request.encode())[0] >= 400:
                return time.sleep(0.02)
        for _ in range(MESSAGES_TO_A_SESSION):
            while self.accepted >= self.quota and self.goes_on():
                time.sleep(0.005)
            if self.send(smtp, soak_mail.draw_envelope(dice, client), start) // 100 == 4:
                return time.sleep(0.02)

    def send(self, smtp: BinaryIO, envelope: Envelope, start: float) -> int:
        number = next(self.numbers)
        lines = [f"RCPT TO:<{user}@example.test>\r\n" for user in envelope.users]
        request = f"MAIL FROM:<{envelope.sender}>\r\n{''.join(lines)}DATA\r\n"
        codes = ask(smtp, request.encode(), len(lines) + 2)
        taken = tuple(user for user, code in zip(envelope.users, codes[1:]) if code == 250)
        if codes[-1] == 354:
            [code] = ask(smtp, as_data(soak_mail.message(number, envelope)))
        else:
            code = next(code for code in codes if code != 250)
        faults = frozenset(name for name, end in [*self.fault_ends.items()] if end > start)
        self.sent[number] = Sent(envelope, code, taken, faults)
        self.accepted += code == 250
        return code

    def collect(self) -> None:
        for entry in os.scandir(self.site.mta.folder / "mail/box/new"):
            with open(entry, "rb") as file:
                headers, _, body = file.read().partition(b"\n\n")
            os.unlink(entry)
            found = re.findall(r"(?m)^(Delivered-To|Subject|X-Riddle): (.*)", headers.decode())
            number = int(dict(found)["Subject"])
            tags = [value for name, value in found if name == "X-Riddle"]
            label = "released" if "rules=released" in tags[0] else tags[0].split(";")[0]
            self.arrived[number].append((dict(found)["Delivered-To"].split("@")[0], label))
            whole = soak_mail.body_of(number, body.split()[-2].decode())
            self.damaged += len(tags) != 1 or body != whole

    def run(self) -> None:
        steps = max(LEAST_FAULTS, self.count // MESSAGES_TO_A_FAULT)
        with ThreadPoolExecutor(CLIENTS) as pool:
            clients = [pool.submit(self.send_all, client) for client in range(CLIENTS)]

            def let_accept(count: int) -> None:
                self.quota = max(self.quota, count)
                while self.accepted < count and not any(client.done() for client in clients):
                    time.sleep(0.002)

            faults = self.site.faults(lambda: let_accept(self.accepted + self.count // steps // 2))
            gentle = itertools.cycle(name for name in faults if not name.startswith("SIG"))
            every = itertools.cycle(faults)
            try:
                for step in range(steps):
                    let_accept(self.count * (step + 1) // (steps + 1))
                    self.collect()
                    self.site.release_held()
                    os.truncate(self.site.mta.folder / "maillog", 0)
                    if step < steps // 2:
                        self.readings.append(self.site.readings())
                    name = next(gentle if step < steps // 2 else every)
                    self.quota = self.count * (step + 2) // (steps + 1)
                    let_accept(self.accepted + CLIENTS)
                    self.fault_ends[name] = float("inf")
                    faults[name]()
                    self.fault_ends[name] = time.monotonic() + SECONDS_TO_RECOVER.get(name, 0)
                    self.events[name] += 1
                let_accept(self.count)
            finally:
                self.deadline = 0
            for client in clients:
                client.result()
        self.site.release_held()
        self.site.mta.wait_until(lambda: not self.site.mta.queued(), "an empty queue", seconds=600)
        self.collect()

    def account_for(self, sent: Sent, arrived: list[tuple[str, str]]) -> str:
        envelope, code, taken, faults = sent
        if code // 100 == 4:
            if not faults & {"SIGTERM", "SIGKILL", "DNS stops", "full disks"}:
                return "FAULT: put off for no reason"
            if not arrived:
                return "put off with a 4xx"
            # The daemon may die between writing a copy and saying so.
            was_only_held = "SIGKILL" in faults and {label for _, label in arrived} == {"released"}
            return "put off, but held too" if was_only_held else "FAULT: put off but delivered"
        if taken != soak_mail.users_taken(envelope):
            return "FAULT: other recipients were taken"
        with_or_without_dns = [True, False] if "DNS stops" in faults else [True]
        allowed = [soak_mail.outcome_of(envelope, has_dns) for has_dns in with_or_without_dns]
        if (code, tuple(sorted(arrived))) not in allowed:
            return "FAULT: lost, doubled or not as the rules say"
        return "accepted, and dealt with as the rules say" if code == 250 else "rightly rejected"

    def report(self) -> bool:
        figures: Counter[str] = Counter()
        for number, sent in self.sent.items():
            arrived = self.arrived.get(number, [])
            figures[finding := self.account_for(sent, arrived)] += 1
            if finding.startswith("FAULT") and figures[finding] <= 5:
                print(f"{finding}: message {number}, {sent}, arrived as {arrived}")
            if sent.code == 250:
                figures.update(f"recipients, {label}" for _, label in arrived)
                figures["recipients, dropped"] += len(sent.taken) - len(arrived)
                figures["recipients, 452"] += len(sent.envelope.users) - len(sent.taken)
        met = set().union(*{sent.faults for sent in self.sent.values()})
        figures["FAULT: kinds of fault that met no mail"] = len(self.events.keys() - met)
        figures["FAULT: damaged"] = self.damaged
        figures["FAULT: not sent in time"] = max(0, self.count - self.accepted)
        quarter = len(self.readings) // 4
        for name, growth in ALLOWED_GROWTH.items():
            values = [reading[name] for reading in self.readings]
            early, late = max(values[: 2 * quarter + 1]), max(values[-quarter:])
            print(f"the first daemon's {name}: {early:.1f} early, {late:.1f} late")
            figures[f"FAULT: growing {name}"] = late - early > growth
        for name, count in sorted((+figures).items()) + [*self.events.items()]:
            print(f"{name}: {count}")
        return not any(name.startswith("FAULT") for name in +figures)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=1_000_000, help="to be accepted")
    parser.add_argument("--seconds", type=int, default=7200, help="give up after this long")
    parser.add_argument("--seed", type=int, default=1, help="another for each part of a run")
    parser.add_argument("--engine", choices=["asio", "libmilter"], default="asio")
    options = parser.parse_args()
    if options.messages < 1000 or os.geteuid() != 0:
        parser.error("this needs root, and at least 1,000 messages")

    with tempfile.TemporaryDirectory(prefix="riddle.") as name, ExitStack() as stack:
        Path(name).chmod(0o755)
        site = Site(Path(name), options.engine, stack)
        soak = Soak(site, options.messages, options.seconds, options.seed)
        soak.run()
    return 0 if soak.report() else 1


if __name__ == "__main__":
    sys.exit(main())
