"""Trains and scores riddle and bogofilter on the same folds, for docs/accuracy.md."""

import argparse
import json
import re
import subprocess
import tempfile
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from pathlib import Path
from zlib import crc32

RIDDLE = Path(__file__).resolve().parent.parent / "build/riddle"
FOLDS = 5


@dataclass(frozen=True)
class Message:
    path: Path
    is_spam: bool

    def header(self, name: str) -> str:
        headers = re.split(r"\n\r?\n", self.path.read_text("latin-1"), maxsplit=1)[0]
        found = re.search(rf"(?im)^{name}:(.*(?:\n[ \t].*)*)", headers)
        return found[1] if found else ""


Fold = tuple[list[Message], list[Message]]
# For each test message: whether it is spam, its score, and whether the filter calls it spam.
Scores = list[tuple[bool, float, bool]]


def by_key(messages: list[Message], keys: list[int]) -> Iterator[Fold]:
    for fold in range(FOLDS):
        yield (
            [m for m, key in zip(messages, keys) if key % FOLDS != fold],
            [m for m, key in zip(messages, keys) if key % FOLDS == fold],
        )


def by_name(messages: list[Message]) -> Iterator[Fold]:
    return by_key(messages, list(range(len(messages))))


def by_sender(messages: list[Message]) -> Iterator[Fold]:
    """Whole mailing lists and sender domains are held out."""
    origins = (m.header("List-Id") or m.header("From").rpartition("@")[2] for m in messages)
    return by_key(messages, [crc32(origin.strip(" >\r").lower().encode()) for origin in origins])


def by_age(messages: list[Message]) -> Iterator[Fold]:
    """Trains on the older two thirds of each label, and tests on the newest third."""

    def arrival(message: Message) -> int:
        date = parsedate_tz(message.header("Received").rpartition(";")[2] or message.header("Date"))
        return mktime_tz(date) if date else 0

    older: list[Message] = []
    newer: list[Message] = []
    for is_spam in (False, True):
        in_order = sorted((m for m in messages if m.is_spam == is_spam), key=arrival)
        older += in_order[: len(in_order) * 2 // 3]
        newer += in_order[len(in_order) * 2 // 3 :]
    yield older, newer


def as_maildir(messages: list[Message], folder: Path) -> Path:
    (folder / "cur").mkdir(parents=True)
    for number, message in enumerate(messages):
        (folder / f"cur/{number:08}").symlink_to(message.path)
    return folder


def run(*command: str | Path, stdin: str = "") -> str:
    result = subprocess.run(command, input=stdin, capture_output=True, text=True)
    # bogofilter's exit code is its last verdict: 0, 1 or 2.
    if result.returncode > (2 if command[0] == "bogofilter" else 0):
        raise SystemExit(result.stderr)
    return result.stdout


def score_riddle(fold: Fold, work: Path, options: list[str]) -> Scores:
    training, test = fold
    run(
        RIDDLE,
        "learn",
        *options,
        "--out",
        work / "rules",
        "--ham",
        as_maildir([m for m in training if not m.is_spam], work / "ham"),
        "--spam",
        as_maildir([m for m in training if m.is_spam], work / "spam"),
    )
    lines = run(
        RIDDLE, "classify", "--json", "--rules", work / "rules", as_maildir(test, work / "test")
    )
    return [
        (m.is_spam, v["scores"].get("spam", 0) - v["scores"].get("ham", 0), v["label"] == "spam")
        for m, v in zip(test, map(json.loads, lines.splitlines()), strict=True)
    ]


def score_bogofilter(fold: Fold, work: Path) -> Scores:
    training, test = fold
    for flag, is_spam in [("-n", False), ("-s", True)]:
        paths = "".join(f"{m.path}\n" for m in training if m.is_spam == is_spam)
        run("bogofilter", "-d", work, flag, "-b", stdin=paths)
    lines = run("bogofilter", "-d", work, "-TT", "-b", stdin="".join(f"{m.path}\n" for m in test))
    scores = {line.rpartition(" ")[0]: float(line.split()[-1]) for line in lines.splitlines()}
    return [(m.is_spam, scores[str(m.path)], scores[str(m.path)] > 0.5) for m in test]


def figures(scores: Scores) -> list[str]:
    ham = sorted(score for is_spam, score, _ in scores if not is_spam)
    spam = [score for is_spam, score, _ in scores if is_spam]
    misranked = sum(len(ham) - (bisect_left(ham, s) + bisect_right(ham, s)) / 2 for s in spam)

    def missed_at(budget: float) -> str:
        cut = ham[-1 - int(budget * len(ham))]
        return f"{100 * sum(score <= cut for score in spam) / len(spam):.2f}%"

    lost = sum(called and not is_spam for is_spam, _, called in scores)
    missed = sum(is_spam and not called for is_spam, _, called in scores)
    return [
        f"{100 * misranked / len(ham) / len(spam):.4f}",
        missed_at(0.001),
        missed_at(0.01),
        f"{lost} of {len(ham)}",
        f"{missed} of {len(spam)}",
    ]


def pooled(score: Callable[[Fold, Path], Scores], folds: list[Fold]) -> Scores:
    def in_own_folder(fold: Fold) -> Scores:
        with tempfile.TemporaryDirectory() as work:
            return score(fold, Path(work))

    with ThreadPoolExecutor(2) as pool:
        return [one for scores in pool.map(in_own_folder, folds) for one in scores]


def read_corpus(folder: Path) -> list[Message]:
    found = [
        Message(path.resolve(), label == "spam")
        for label in ("ham", "spam")
        for path in folder.glob(f"**/{label}/**/*")
        if path.is_file()
    ]
    if len({message.is_spam for message in found}) < 2:
        raise SystemExit(f"{folder}: there must be mail in folders named ham and spam")
    return sorted(found, key=lambda message: message.path.name)


def main() -> None:
    splits = {"name": by_name, "sender": by_sender, "age": by_age}
    parser = argparse.ArgumentParser(prog="bench/compare-bogofilter", description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+", help="has folders named ham and spam")
    parser.add_argument("--split", choices=splits, action="append", help="all three by default")
    parser.add_argument("--max-rules", action="append", default=[], help="also try this size")
    arguments = parser.parse_args()

    print(
        "| Corpus | Split | Filter | 1-ROCA % | Missed at 0.1% | At 1% | Ham lost | Spam missed |"
    )
    print("|---|---|---|---|---|---|---|---|")
    filters: dict[str, Callable[[Fold, Path], Scores]] = {
        "bogofilter": score_bogofilter,
        "riddle": partial(score_riddle, options=[]),
    }
    for size in arguments.max_rules:
        filters[f"riddle, {size} rules"] = partial(score_riddle, options=["--max-rules", size])
    for corpus in arguments.corpus:
        for split in arguments.split or splits:
            folds = list(splits[split](read_corpus(corpus)))
            for name, score in filters.items():
                row = [corpus.name, split, name, *figures(pooled(score, folds))]
                print("| " + " | ".join(row) + " |", flush=True)


if __name__ == "__main__":
    main()
