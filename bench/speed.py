"""Measures riddle, its peers and the floors on the same mail, for docs/speed.md."""

import argparse
import os
import re
import signal
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from operator import attrgetter
from pathlib import Path
from typing import Any, Callable, Iterator, Sequence

import workloads
import peers
import smtp_load
from rig.common import BUILD, cpu_seconds, free_port, is_listening, memory_megabytes, replace
from rig.common import ROOT, Server, riddle_json, wait_for
from rig.daemon import Daemon
from rig.mta import Postfix

RIDDLE = BUILD / "riddle"
SHIPPED_RULES = ROOT / "config/local.yaml"
STARTER_RULES = ROOT / "config/starter.yaml"
LABELS = ("ham", "spam")
# The machine's speed drifts, so the sides of a ratio take turns, and the best turn of each counts.
TURNS = 5


@dataclass
class Cost:
    cpu: float
    wall: float
    megabytes: float


def cost_of(*command: str | Path, stdin: Path = Path(os.devnull)) -> Cost:
    with stdin.open() as source, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        # GNU time is in between because a child of Python starts with Python's peak of memory.
        timed = ["/usr/bin/time", "-q", "-f", "%M", *command]
        process = subprocess.Popen(timed, stdin=source, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        errors.seek(0)
        said = errors.read().decode()
    # bogofilter's exit code is its last verdict: 0, 1 or 2.
    assert 0 <= os.waitstatus_to_exitcode(status) <= (2 if command[0] == "bogofilter" else 0), said
    return Cost(usage.ru_utime + usage.ru_stime, wall, int(said.split()[-1]) / 1024)


def least(*measures: Callable[[], float], turns: int = TURNS) -> list[float]:
    return [min(side) for side in zip(*([one() for one in measures] for _ in range(turns)))]


def row(what: str, ours: str, other: str = "", ratio: float | None = None) -> None:
    print(f"| {what} | {ours} | {other} | {'' if ratio is None else f'{ratio:.2f}'} |", flush=True)


def rate_row(what: str, ours: float, name: str, theirs: float) -> None:
    """From the CPU seconds that a message takes."""
    row(
        what + ", messages per CPU-second",
        f"{1 / ours:,.0f}",
        f"{name}: {1 / theirs:,.0f}",
        theirs / ours,
    )


@dataclass
class Mail:
    name: str
    folders: list[Path]

    @cached_property
    def paths(self) -> list[Path]:
        return [path for folder in self.folders for path in files_in(folder)]


class Bench:
    def __init__(self, corpus: Path, work: Path, recent: Path | None = None):
        self.work = work
        self.training = {label: corpus / "train" / label for label in LABELS}
        self.folders = [corpus / part / label for part in ("train", "test") for label in LABELS]
        self.paths = files_in(*self.folders)
        self.messages = [path.read_bytes() for path in self.paths]
        self.pairs = workloads.word_pairs(self.messages)
        self.all_mail = [Mail("the corpus", self.folders)]
        if recent:
            once = Mail("", sorted(path.parent for path in recent.glob("*/cur")))
            # As many messages as in the corpus, so that starting up counts as much.
            passes = max(1, round(len(self.paths) / len(once.paths)))
            self.all_mail.append(Mail("recent mail", once.folders * passes))
        self.learned = work / "learned.yaml"
        self.learn(self.training)
        self.shipped_files = [SHIPPED_RULES, STARTER_RULES, self.learned]
        os.environ["XDG_CACHE_HOME"] = str(work / "cache")

    def new_folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.work))
        folder.chmod(0o755)
        return folder

    def file_with(self, text: str) -> Path:
        path = self.new_folder() / "file"
        path.write_text(text)
        return path

    def list_of(self, paths: Sequence[Path]) -> Path:
        return self.file_with("".join(f"{path}\n" for path in paths))

    def learn(self, mail: dict[str, Path], *options: str) -> Cost:
        out = self.learned if mail is self.training else self.work / "other.yaml"
        labelled: list[str | Path] = ["--ham", mail["ham"], "--spam", mail["spam"]]
        return cost_of(RIDDLE, "learn", *labelled, "--out", out, *options)

    def classify(self, rules: Sequence[Path], folders: Sequence[Path], threads: int = 1) -> Cost:
        options = [f"--rules={path}" for path in rules]
        return cost_of(RIDDLE, "classify", f"-j{threads}", *options, *folders)

    def train_bogofilter(self, folder: Path) -> float:
        lists = {flag: files_in(self.training[label]) for flag, label in zip("ns", LABELS)}
        return sum(
            cost_of("bogofilter", "-d", folder, f"-{flag}", "-b", stdin=self.list_of(paths)).cpu
            for flag, paths in lists.items()
        )

    @contextmanager
    def serving(
        self, rules: str, settings: str = "threads: 1", learned: str = ""
    ) -> Iterator[Daemon]:
        daemon = Daemon(self.new_folder(), rules, settings, learned=learned)
        try:
            yield daemon
        finally:
            daemon.stop()

    def serving_as_shipped(
        self, settings: str = "threads: 1", first_rule: str = ""
    ) -> AbstractContextManager[Daemon]:
        rules = SHIPPED_RULES.read_text().replace("rules:\n", "rules:\n" + first_rule, 1)
        return self.serving(rules, settings, f"{STARTER_RULES}, {self.learned}")

    def send(
        self, address: str, passes: int, *envelope: str, connections: int = 4, mail: int = 0
    ) -> Any:
        """`mail` is a place in `all_mail`."""
        sent = self.all_mail[mail]
        load = ["--count", str(passes * len(sent.paths)), "--connections", str(connections)]
        load += ["--seconds=300", *envelope]
        [result] = riddle_json("send", "--milter", address, *load, *sent.folders)
        assert "tempfail" not in result["answers"], result
        return result

    def milter_cost(
        self, address: str, pids: Sequence[int], passes: int, *envelope: str, mail: int = 0
    ) -> float:
        """CPU seconds a message."""
        before = sum(map(cpu_seconds, pids))
        count = int(self.send(address, passes, *envelope, mail=mail)["messages"])
        return (sum(map(cpu_seconds, pids)) - before) / count

    def daemon_cost(self, daemon: Daemon, *envelope: str, mail: int = 0) -> float:
        return self.milter_cost(daemon.address, [daemon.process.pid], 3, *envelope, mail=mail)


def files_in(*folders: Path) -> list[Path]:
    return sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())


@contextmanager
def idle_milter() -> Iterator[tuple[str, int]]:
    port = free_port()
    address = f"inet:127.0.0.1:{port}"
    with Server(BUILD / "floor", "milter", address) as server:
        server.wait_until(lambda: is_listening(port), "the milter that does nothing")
        yield address, server.process.pid


def classify(bench: Bench) -> None:
    tokens = bench.new_folder()
    bench.train_bogofilter(tokens)
    for mail in bench.all_mail:
        listed = bench.list_of(mail.paths)
        uncached = ["env", f"XDG_CACHE_HOME={os.devnull}", str(RIDDLE), "classify", "-j1"]
        uncached += [f"--rules={path}" for path in bench.shipped_files]
        shipped, first, learned, theirs, floor = (
            seconds / len(mail.paths)
            for seconds in least(
                lambda: bench.classify(bench.shipped_files, mail.folders).cpu,
                lambda: cost_of(*uncached, *mail.folders).cpu,
                lambda: bench.classify([bench.learned], mail.folders).cpu,
                lambda: cost_of("bogofilter", "-d", tokens, "-TT", "-b", stdin=listed).cpu,
                lambda: cost_of(BUILD / "floor", "read", *mail.folders).cpu,
            )
        )
        rate_row(f"`classify` on {mail.name}", shipped, "bogofilter", theirs)
        rate_row("With no cache", first, "bogofilter", theirs)
        rate_row("With the learned rules alone", learned, "bogofilter", theirs)
        rate_row("Only reading the files", floor, "bogofilter", theirs)


def daemon(bench: Bench) -> None:
    with ExitStack() as stack:
        shipped = stack.enter_context(bench.serving_as_shipped())
        trimmed = stack.enter_context(
            bench.serving(SHIPPED_RULES.read_text(), learned=str(bench.learned))
        )
        rspamd = stack.enter_context(peers.stock_rspamd(bench.new_folder(), bench.training))
        address, pid = stack.enter_context(idle_milter())
        for place, mail in enumerate(bench.all_mail):
            ours, without_starter, theirs, floor = least(
                partial(bench.daemon_cost, shipped, mail=place),
                partial(bench.daemon_cost, trimmed, mail=place),
                partial(bench.milter_cost, peers.RSPAMD_MILTER, rspamd, 1, mail=place),
                partial(bench.milter_cost, address, [pid], 3, mail=place),
                turns=2,
            )
            rate_row(f"The daemon on {mail.name}", ours, "Rspamd", theirs)
            rate_row("Without the starter rules", without_starter, "Rspamd", theirs)
            rate_row("A milter that does nothing", floor, "Rspamd", theirs)


def spamassassin(bench: Bench) -> None:
    sample = bench.messages[::30]
    with bench.serving_as_shipped() as riddle, peers.spamd() as pid:
        peers.ask_spamd(sample[0])
        before = cpu_seconds(pid)
        for message in sample:
            peers.ask_spamd(message)
        theirs = (cpu_seconds(pid) - before) / len(sample)
        rate_row("The daemon on the corpus", bench.daemon_cost(riddle), "SpamAssassin", theirs)


def regexes(bench: Bench) -> None:
    chosen = workloads.regexes(bench.pairs, 500)
    rules = workloads.as_rules([(field, "matches", regex) for field, regex in chosen])
    folder = bench.new_folder()
    with bench.serving(rules) as riddle, peers.regex_rspamd(folder, chosen) as pid:
        ours, theirs = least(
            lambda: bench.daemon_cost(riddle),
            lambda: bench.milter_cost(peers.RSPAMD_MILTER, [pid], 1),
            turns=2,
        )
        our_hits = re.findall(r"rules=(\S)", riddle.log())
    their_hits = re.findall(r"\[\S+/15.00\] \[(.)", (folder / "rspamd.log").read_text("latin-1"))
    rate_row("500 regexes", ours, "Rspamd", theirs)
    row(
        "Messages that they match",
        f"{our_hits.count('r') / len(our_hits):.1%}",
        f"Rspamd: {their_hits.count('R') / len(their_hits):.1%}",
    )


def postfix(bench: Bench) -> None:
    mail = [smtp_load.as_data(message) for message in bench.messages[::3]]

    def send(mta: Postfix, clients: int) -> list[float]:
        times = smtp_load.send_all(mta.port, mail[:: 2 if clients == 1 else 1], clients)
        mta.wait_until(lambda: not mta.queued(), "an empty queue", seconds=120)
        return times

    def seconds(mta: Postfix) -> float:
        start = time.perf_counter()
        send(mta, 8)
        return time.perf_counter() - start

    with ExitStack() as stack:
        milters = {
            "riddle": stack.enter_context(bench.serving_as_shipped("")).address,
            "no milter": "",
            "a milter that does nothing": stack.enter_context(idle_milter())[0],
        }
        mtas = [Postfix(bench.new_folder(), address) for address in milters.values()]
        for mta in mtas:
            stack.callback(mta.stop)
        best = least(*(partial(seconds, mta) for mta in mtas))
        cuts = [statistics.quantiles(send(mta, 1), n=100) for mta in mtas]
    for other, name in list(enumerate(milters))[1:]:
        row(
            "Postfix, messages a second",
            f"{len(mail) / best[0]:,.0f}",
            f"{name}: {len(mail) / best[other]:,.0f}",
            best[other] / best[0],
        )
    for share in (50, 99):
        ours, alone = (1000 * cut[share - 1] for cut in cuts[:2])
        row(f"SMTP session, p{share}", f"{ours:.2f} ms", f"no milter: {alone:.2f} ms", ours / alone)


def many_rules(bench: Bench) -> None:
    few, many = (workloads.word_rules(bench.pairs, count) for count in (100, 10_000))
    with bench.serving(few) as small, bench.serving(many) as large:
        costs = least(lambda: bench.daemon_cost(large), lambda: bench.daemon_cost(small))
        large_us, small_us = (f"{1e6 * cost:.1f} µs" for cost in costs)
        row("10,000 rules, CPU a message", large_us, f"100 rules: {small_us}", costs[0] / costs[1])

        def reload(text: str) -> float:
            seen = small.log_path.stat().st_size
            replace(small.rules, text)
            start = time.perf_counter()
            small.process.send_signal(signal.SIGHUP)
            with small.log_path.open() as log:
                log.seek(seen)
                wait_for(lambda: "reloaded" in log.read(), "the reload", log=small.log)
            return time.perf_counter() - start

        quiet = bench.send(small.address, 5, connections=1)
        with ThreadPoolExecutor(1) as pool:
            traffic = pool.submit(bench.send, small.address, 5, connections=1)
            loads = []
            while not traffic.done():
                loads.append(reload(many))
    row("Loading them under traffic", f"{max(loads):.2f} s")
    longest = [result["max_ms"] for result in (traffic.result(), quiet)]
    row("Slowest message meanwhile", f"{longest[0]:.1f} ms", f"no reload: {longest[1]:.1f} ms")


def policies(bench: Bench) -> None:
    """The recipient has the last policy and lists of its own, and is never sent listed mail."""
    folder = bench.new_folder()
    settings = "threads: 1\n" + workloads.write_large_site(folder, bench.shipped_files[1:])
    recipient = ["--rcpt", "user9999@domain99.example"]
    with ExitStack() as stack:
        site, plain = (
            stack.enter_context(bench.serving_as_shipped(text)) for text in (settings, "threads: 1")
        )
        ours, theirs = least(
            lambda: bench.daemon_cost(site, *recipient),
            lambda: bench.daemon_cost(plain, *recipient),
        )
        assert "policy=policy99" in site.log()
        row(
            "100 policies and 20,000 lists, CPU a message",
            f"{ours * 1e6:.0f} µs",
            f"none: {theirs * 1e6:.0f} µs",
            ours / theirs,
        )
        ours, theirs = least(partial(seconds_to_reload, site), partial(seconds_to_reload, plain))
        row("Loading them", f"{ours:.2f} s", f"none: {theirs:.2f} s", ours / theirs)
        ours, theirs = (memory_megabytes(one.process.pid, "VmHWM") for one in (site, plain))
        row("Peak memory, over those reloads", f"{ours:.1f} MB", f"none: {theirs:.1f} MB")


def seconds_to_reload(riddle: Daemon) -> float:
    with riddle.log_path.open() as log:
        log.seek(0, os.SEEK_END)
        start = time.perf_counter()
        riddle.process.send_signal(signal.SIGHUP)
        wait_for(lambda: "reloaded" in log.read(), "the reload")
        return time.perf_counter() - start


def threads(bench: Bench) -> None:
    tasks: dict[str, Callable[[int], float]] = {
        "classify": lambda count: bench.classify(
            bench.shipped_files, 10 * bench.folders, count
        ).wall,
        "learn": lambda count: bench.learn(bench.training, f"-j{count}").wall,
    }
    for name, task in tasks.items():
        two, one = least(partial(task, 2), partial(task, 1))
        row(f"`{name}` on two threads", f"{two:.2f} s", f"on one: {one:.2f} s", one / two)


def learn(bench: Bench) -> None:
    ours, theirs = least(
        lambda: bench.learn(bench.training, "-j1").cpu,
        lambda: bench.train_bogofilter(bench.new_folder()),
    )
    row("`learn`, CPU", f"{ours:.2f} s", f"bogofilter: {theirs:.2f} s", ours / theirs)


def much_mail(bench: Bench) -> None:
    def varied(count: int) -> dict[str, Path]:
        folder = bench.new_folder()
        for label in LABELS:
            own = [m for m, path in zip(bench.messages, bench.paths) if label in path.parts[-3:]]
            workloads.write_varied_mbox(own, count * len(own) // len(bench.paths), folder / label)
        return {label: folder / label for label in LABELS}

    mailboxes = varied(10_000), varied(100_000)
    turns = [[bench.learn(mail) for mail in mailboxes] for _ in range(2)]
    small, large = (min((turn[side] for turn in turns), key=attrgetter("wall")) for side in (0, 1))
    row(
        "`learn` from 100,000 messages",
        f"{large.wall:.1f} s, {large.megabytes:.0f} MB",
        f"from 10,000: {small.wall:.1f} s, {small.megabytes:.0f} MB",
        large.wall / small.wall,
    )


def memory(bench: Bench) -> None:
    with bench.serving_as_shipped("") as riddle:
        bench.send(riddle.address, 5, connections=100)
        peak = memory_megabytes(riddle.process.pid, "VmHWM")
    row("Daemon's peak memory, 100 busy connections", f"{peak:.1f} MB")


def run_parts(program: str, description: str, every: Sequence[Callable[[Bench], None]]) -> None:
    parts = {part.__name__.replace("_", "-"): part for part in every}
    parser = argparse.ArgumentParser(prog=program, description=description)
    parser.add_argument("corpus", type=Path, help="has the Maildirs {train,test}/{ham,spam}")
    parser.add_argument("--recent", type=Path, help="has Maildirs of other mail, to judge as well")
    parser.add_argument("--only", choices=parts, action="append", help="all by default")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="riddle.") as name:
        Path(name).chmod(0o755)
        bench = Bench(options.corpus.resolve(), Path(name), options.recent)
        print("| What | riddle | Beside | Ratio |\n|---|---|---|---|")
        for part in options.only or parts:
            parts[part](bench)


if __name__ == "__main__":
    of_daemon = (daemon, spamassassin, regexes, postfix, many_rules, policies)
    run_parts("bench/speed", __doc__, (classify, *of_daemon, threads, learn, much_mail, memory))
