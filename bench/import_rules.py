"""Measures imported rules beside the real SpamAssassin and postmap, for docs/spamassassin.md."""

import argparse
import os
import re
import resource
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, Callable, Sequence, TypeVar

from rig.common import BUILD, ROOT, memory_megabytes, replace, riddle_json
from rig.daemon import Daemon
from rig.postmap import ACTIONS, Postmap
from rig.spamassassin import STOCK_RULES, SpamAssassin

Result = TypeVar("Result")
KINDS_SHOWN = 12
BATCH = 1000
CACHE = "XDG_CACHE_HOME"


def with_cpu_seconds(work: Callable[[], Result]) -> tuple[Result, float]:
    """Of the programs that it runs."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    return work(), used() - before


def local_rules(known: dict[str, dict[str, Any]]) -> set[str]:
    """Those that are on, and need no plugin's code or network, nor a rule that does."""

    @cache
    def is_local(name: str) -> bool:
        rule = known.get(name)
        if rule is None or "net" in rule["flags"].split():
            return rule is None
        if rule["is_meta"]:
            return all(map(is_local, re.findall(r"[A-Za-z_]\w*", rule["text"])))
        return bool(rule["is_pattern"]) or rule["text"].startswith("_mimeheader_eval")

    return {name for name, rule in known.items() if rule["score"] != 0 and is_local(name)}


def import_stock(home: SpamAssassin, out: Path) -> dict[str, Any]:
    report: dict[str, Any] = riddle_json(
        "import", "spamassassin", STOCK_RULES, home.site, "-o", out
    )[0]
    return report


def choose_rules(home: SpamAssassin, out: Path) -> set[str]:
    """Turns off on both sides all but the local rules that import, and returns those."""
    known = home.known_rules()
    local, report = local_rules(known), import_stock(home, out)
    shared = local & set(report["rules"])
    print(f"Imported: {len(shared)} of {len(local)} local rules, {len(shared) / len(local):.1%}")
    reasons = {note["subject"]: note["reason"] for note in report["notes"]}
    kinds = Counter(re.sub(r"\b[A-Z_]\w{3,}|\d+", "…", reasons[name]) for name in local - shared)
    for reason, count in kinds.most_common():
        print(f"  {count:4} {reason}")
    (home.site / "99_same.cf").write_text(
        "".join(f"score {name} 0\n" for name in known.keys() - shared)
    )
    assert shared <= set(import_stock(home, out)["rules"])
    return shared


def compare_hits(ours: Sequence[set[str]], theirs: Sequence[set[str]]) -> None:
    for title, start in [("all rules", ""), ("rules that score", "(?!__)")]:
        pairs = zip(ours, theirs)
        agreed = [name in a & b for a, b in pairs for name in a | b if re.match(start, name)]
        share = sum(agreed) / len(agreed)
        print(f"Hits of {title} that agree: {sum(agreed)} of {len(agreed)}, {share:.2%}")
    differing = Counter((name, name in a) for a, b in zip(ours, theirs) for name in a ^ b)
    for (name, is_ours), count in differing.most_common(KINDS_SHOWN):
        print(f"  {count:4} {name}, only in {'riddle' if is_ours else 'SpamAssassin'}")


def measure_loading(rules: Path, messages: list[Path], work: Path) -> None:
    """By a daemon that is filtering mail, and with all the stock rules that import."""
    daemon = Daemon(work, "version: 1\nrules: []\n", env=os.environ | {CACHE: str(work / "daemon")})
    try:
        for number, which in [(2, "first"), (3, "second")]:
            start, runs = time.monotonic(), []
            replace(daemon.rules, f"{rules.read_text()}# {which}\n")
            while f"generation {number}" not in daemon.log():
                assert time.monotonic() < start + 300, daemon.log()[-2000:]
                runs += riddle_json("send", "--milter", daemon.address, "--count", "50", *messages)
                time.sleep(0.1)
            print(
                f"The {which} load: {time.monotonic() - start:.1f} s. The slowest of "
                f"{sum(run['messages'] for run in runs)} messages meanwhile took "
                f"{max(run['max_ms'] for run in runs):.0f} ms. "
                f"The daemon then has {memory_megabytes(daemon.process.pid):.0f} MB"
            )
        daemon.stop()
        start = time.monotonic()
        daemon.start()
        print(f"Its next start: {time.monotonic() - start:.1f} s")
    finally:
        daemon.stop()


def measure_spamassassin(messages: list[Path], work: Path) -> None:
    home, rules = SpamAssassin(work / "spamassassin"), work / "stock.yaml"
    import_stock(home, rules)
    measure_loading(rules, messages[:100], work)
    shared = choose_rules(home, rules)

    def classify(paths: Sequence[Path]) -> list[Any]:
        return riddle_json("classify", "--threads", "1", "--rules", rules, *paths)

    os.environ[CACHE] = str(work / "command")
    _, first_start = with_cpu_seconds(lambda: classify(messages[:1]))
    _, our_start = with_cpu_seconds(lambda: classify(messages[:1]))
    _, their_start = with_cpu_seconds(lambda: home.judge(messages[:1]))
    verdicts, our_cpu = with_cpu_seconds(lambda: classify(messages))
    batches = [messages[i : i + BATCH] for i in range(0, len(messages), BATCH)]
    with ThreadPoolExecutor(2) as pool:
        judged, their_cpu = with_cpu_seconds(lambda: list(pool.map(home.judge, batches)))

    ours = [set(verdict.get("point_rules", [])) & shared for verdict in verdicts]
    compare_hits(ours, [hits & shared for batch in judged for _, hits in batch])
    print(f"Messages with a regex at its limit: {sum('regex_limit' in one for one in verdicts)}")
    our_rate = len(messages) / (our_cpu - our_start)
    their_rate = len(messages) / (their_cpu - their_start * len(batches))
    their_whole = len(messages) / their_rate + their_start
    print(
        f"Messages for each CPU-second, without loading: {our_rate:.0f} against {their_rate:.1f}, "
        f"{our_rate / their_rate:.0f} times; with it, {their_whole / our_cpu:.0f} times, or "
        f"{their_whole / (our_cpu - our_start + first_start):.0f} with an empty cache"
    )


def measure_table(table: str, messages: list[Path], postmap: Postmap, work: Path) -> None:
    rules = work / "table.yaml"
    command: list[str | Path] = [BUILD / "riddle", "import", "header_checks", table, "-o", rules]
    subprocess.run(command, check=True, capture_output=True)
    verdicts = riddle_json("classify", "--rules", rules, *messages)
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda path: postmap.results(table, path.read_bytes()), messages))
    same: Counter[int] = Counter()
    total: Counter[int] = Counter()
    for path, verdict, found in zip(messages, verdicts, results):
        # Postfix stops at a rejection or a discard, and goes on after the others.
        actions = [ACTIONS[result.split()[0]] for result in found]
        final = [action for action in actions if action in ("reject", "discard")]
        lines = min(len(set(found)), 2)
        agrees = verdict["action"] == (final + actions + ["tag"])[0]
        total[lines] += 1
        same[lines] += agrees
        if not agrees and lines < 2:
            print(f"  {path}: {verdict['action']} {verdict['rules']}, but postmap has {found}")
    shares = [
        f"{same[n]} of {total[n]} where {how}"
        for n, how in enumerate(["no line matches", "one does", "several do"])
    ]
    print(f"{table.split(':')[0]} {Path(table).name}, the same action: {'; '.join(shares)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="folders with Maildirs below them")
    parser.add_argument("--every", type=int, default=1, help="takes only every so many messages")
    parser.add_argument("--only", choices=["spamassassin", "postfix"])
    options = parser.parse_args()
    messages = [path for folder in options.corpora for path in sorted(folder.glob("**/cur/*"))]
    messages = messages[:: options.every]
    print(f"{len(messages)} messages")
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        if options.only != "postfix":
            measure_spamassassin(messages, work)
        if options.only != "spamassassin":
            postmap = Postmap(work / "postmap")
            for table in (
                "pcre:{}/header_checks",
                "regexp:{}/header_checks",
                "pcre:{}/body_checks",
            ):
                measure_table(table.format(ROOT / "bench/postfix-tables"), messages, postmap, work)


if __name__ == "__main__":
    main()
