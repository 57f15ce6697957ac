"""Measures what the journal costs, how fast `why` and `suggest` are, and what marks and suggested
rules do to other mail."""

import os
import random
import shutil
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import workloads
from rig.common import cpu_seconds, riddle_json
from rig.daemon import Daemon
from speed import RIDDLE, SHIPPED_RULES, Bench, cost_of, files_in, row, run_parts
from waves import find_waves

SAMPLES = 4
STARTS = 30
ROWS = 1_000_000
TRIALS = 10


def options(flag: str, paths: list[Path]) -> list[str | Path]:
    return [word for path in paths for word in (flag, str(path))]


def count_called_spam(*arguments: str | Path) -> int:
    return sum(one["label"] == "spam" for one in riddle_json("classify", *arguments))


def fill(bench: Bench, daemon: Daemon) -> None:
    """Until the first rows have had to make room."""
    bench.send(daemon.address, 1)
    time.sleep(1)
    [early] = riddle_json("why", "--config", daemon.config, "--limit", "1")
    for _ in range(ROWS // len(bench.paths)):
        bench.send(daemon.address, 10)
        if not riddle_json("why", "--config", daemon.config, "--id", early["id"]):
            return
    raise AssertionError("the journal does not fill")


def cpu_after_a_new_start(bench: Bench, daemon: Daemon) -> float:
    """For one pass, after one to warm up."""
    daemon.stop()
    daemon.start()
    readings = []
    for _ in range(2):
        bench.send(daemon.address, 1)
        time.sleep(0.2)
        readings.append(cpu_seconds(daemon.process.pid))
    assert "the journal" not in daemon.log(), "rows were lost"
    return readings[1] - readings[0]


def journal(bench: Bench) -> None:
    """A full journal also removes a row for each that it adds. The differences are smaller than the
    machine's drift, and than those between two starts of one daemon. So the sides take many short
    turns, each after a new start, and all of them count."""
    sides = {
        "As shipped": "{days: 30, copies: not-ham, max_size: 2GB}",
        "Once it is full": "{days: 30, copies: not-ham, max_size: 2GB}",
        "With `copies: none`": "{copies: none}",
        "With `copies: all`": "{copies: all}",
    }
    settings = [f"state: state\njournal: {journal}" for journal in sides.values()]
    with ExitStack() as stack:
        daemons = [
            stack.enter_context(bench.serving_as_shipped(f"threads: 1\n{text}"))
            for text in ["", *settings]
        ]
        fill(bench, daemons[2])
        seconds = dict.fromkeys(daemons, 0.0)
        for seed in range(STARTS):
            for daemon in random.Random(seed).sample(daemons, len(daemons)):
                seconds[daemon] += cpu_after_a_new_start(bench, daemon)
    without, *costs = (one / (STARTS * len(bench.paths)) for one in seconds.values())
    for name, cost in zip(sides, costs):
        ours, theirs = (f"{1e6 * seconds:.0f} µs" for seconds in (cost, without))
        row(f"{name}, CPU a message", ours, f"no journal: {theirs}", cost / without)


def drop_from_page_cache(path: Path) -> None:
    with open(path, "rb") as file:
        os.fsync(file)
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def why(bench: Bench) -> None:
    """The rows come through the daemon. A search that finds nothing reads them all."""
    settings = "state: state\njournal: {max_size: 20GB}"
    with bench.serving(SHIPPED_RULES.read_text(), settings, str(bench.learned)) as daemon:
        passes = -(-ROWS // len(bench.paths))
        bench.send(daemon.address, passes)
    assert "the journal" not in daemon.log(), "rows were lost"
    size = sum(path.stat().st_size for path in files_in(daemon.folder / "state"))
    row("The journal", f"{passes * len(bench.paths):,} rows, {size / 2**20:,.0f} MB")
    [newest] = riddle_json("why", "--config", daemon.config, "--limit", "1")
    searches = [[flag, "nowhere"] for flag in ("--to", "--from", "--subject", "--client", "--id")]
    searches += [["--label", "nowhere"], ["--action", "hold"], ["--held"], ["--until", "1d"]]
    searches += [["--id", newest["id"]], ["--since", "1d"], ["--subject", "free", "--json"]]
    command: list[str | Path] = [RIDDLE, "why", "--config", daemon.config]
    drop_from_page_cache(daemon.folder / "state/journal/journal.db")
    row("The first search, from the disk", f"{cost_of(*command, *searches[0]).wall:.2f} s")
    for search in searches:
        slowest = max(cost_of(*command, *search).wall for _ in range(3))
        row(f"`why {' '.join(search).replace(newest['id'], 'ID')}`", f"{slowest:.2f} s")


def suggest(bench: Bench) -> None:
    folder = bench.new_folder()
    ham = [m for m, path in zip(bench.messages, bench.paths) if "ham" in path.parts[-3:]]
    workloads.write_varied_mbox(ham, 20_000, folder / "ham")
    wave = find_waves(files_in(bench.training["spam"]))[0]
    arguments = [*options("--spam", wave[:SAMPLES]), "--ham", folder / "ham"]
    slowest = max(cost_of(RIDDLE, "suggest", *arguments, "--out", "-").wall for _ in range(3))
    row("`suggest` against 20,000 ham", f"{slowest:.1f} s")


def waves(bench: Bench) -> None:
    """Only the training ham is known."""
    unseen_ham = bench.folders[2]
    found = find_waves(files_in(bench.folders[1], bench.folders[3]))
    rest = caught = lost = refused = 0
    for wave in found:
        random.Random(1).shuffle(wave)
        out = bench.new_folder() / "wave.yaml"
        arguments = [*options("--spam", wave[:SAMPLES]), "--ham", bench.training["ham"]]
        subprocess.run([RIDDLE, "suggest", *arguments, "--out", out], capture_output=True)
        rest += len(wave) - SAMPLES
        refused += not out.exists()
        if out.exists():
            caught += count_called_spam("--rules", out, *wave[SAMPLES:])
            lost += count_called_spam("--rules", out, unseen_ham)
    row("Waves with a rule", f"{len(found) - refused} of {len(found)}")
    row("The rest of each wave, caught", f"{caught} of {rest}: {caught / rest:.1%}")
    row("Held-out ham that any of the rules covers", f"{lost} of {len(files_in(unseen_ham)):,}")


def marks(bench: Bench) -> None:
    """They are all wrong: the worst that a user can do."""
    folder = bench.new_folder()
    config = folder / "riddle.yaml"
    config.write_text(
        "version: 1\nrules: [state/learned.yaml]\nretrain:\n  output: state/learned.yaml\n"
        f"  mailboxes: {{ham: {bench.training['ham']}, spam: {bench.training['spam']}}}\n"
    )
    spam = files_in(bench.folders[3])

    def verdicts_after(*mark: str | Path) -> dict[Path, Any]:
        shutil.rmtree(folder / "state", ignore_errors=True)
        if mark:
            riddle_json("mark", "--config", config, *mark)
        subprocess.run([RIDDLE, "retrain", "--config", config], check=True, capture_output=True)
        found = riddle_json("classify", "--config", config, *bench.folders)
        return {Path(one["source"]): one for one in found}

    def share_called_spam(verdicts: dict[Path, Any], paths: list[Path]) -> float:
        return 100 * [verdicts[path]["label"] for path in paths].count("spam") / len(paths)

    before = verdicts_after()
    for truth, label in [("spam", "ham"), ("ham", "spam")]:
        own = [path for path in bench.paths if before[path]["label"] == truth in path.parts[-3:]]
        for count in (1, 5):
            losses = []
            for seed in range(TRIALS):
                paths = random.Random(seed).sample(own, count)
                after = verdicts_after(label, *paths)
                assert all(after[path]["label"] == label for path in paths), paths
                others = [one for one in spam if one not in paths]
                losses.append(share_called_spam(before, others) - share_called_spam(after, others))
            what = f"{count} {truth} marked as {label}: the most catch lost in {TRIALS} trials"
            row(what, f"{max(losses):.1f} points")


if __name__ == "__main__":
    run_parts("bench/help-desk", __doc__, (journal, why, suggest, waves, marks))
