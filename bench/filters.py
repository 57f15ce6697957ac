"""Training riddle and bogofilter on some messages, and scoring others."""

import json
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

RIDDLE = Path(__file__).resolve().parent.parent / "build/riddle"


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
Filter = Callable[[Fold, Path], Scores]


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


def score_riddle(fold: Fold, work: Path, options: Sequence[str] = ()) -> Scores:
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


def scores_of(score: Filter, folds: Sequence[Fold]) -> list[Scores]:
    def in_own_folder(fold: Fold) -> Scores:
        with tempfile.TemporaryDirectory() as work:
            return score(fold, Path(work))

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(in_own_folder, folds))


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
