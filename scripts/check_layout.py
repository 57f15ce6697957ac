"""Fails on an include that points the wrong way, and on a header that does not say its job."""

import re
import sys
from pathlib import Path
from typing import Iterator

# A folder uses only those before it, and so does each subfolder within its folder. The files at
# the root of a folder are what its subfolders share, or what puts them together.
LAYOUT: dict[str, list[str]] = {
    "base": ["yaml", "net"],
    "mail": ["text", "mime", "html", "fields", "byte_fields", "mailbox"],
    "rules": ["file", "match", "check", "explain", "import"],
    "config": ["site", "file", "check"],
    "store": ["generations", "fleet", "journal", "marks", "console"],
    "learner": [
        "core",
        "covering",
        "trees",
        "voting",
        "corpus",
        "features",
        "evaluation",
        "retrain",
        "suggest",
        "backtest",
    ],
    "daemon": ["decide", "dns", "observe", "journal", "milter", "reload"],
    "console": ["report", "doctor", "http", "site", "views", "pages"],
    "cli": ["output", "options"],
}
FOLDERS = list(LAYOUT)

# Where, what may not be included there, and why.
BARRED = [
    ("daemon/", r"learner/", "the daemon never uses the learner"),
    (
        "daemon/decide/",
        r"store/|base/(files|net/)|mail/mailbox/|daemon/(?!decide/)"
        r"|sys/|(unistd|fcntl)\.h|[fi]o?stream|cstdio|filesystem",
        "daemon/decide has no I/O",
    ),
    ("", r"tests/|bench/|scripts/", "the program uses nothing that is only for developers"),
    ("", r"(.*/)?\.\.?/", "name it by its path from the root"),
]


def subfolder_of(path: str) -> str:
    parts = path.split("/")
    return parts[1] if len(parts) > 2 else ""


def objection_to(source: str, included: str) -> str:
    for where, pattern, reason in BARRED:
        if source.startswith(where) and re.match(pattern, included):
            return reason
    ours, theirs = source.split("/")[0], included.split("/")[0]
    if theirs in LAYOUT and FOLDERS.index(theirs) > FOLDERS.index(ours):
        return f"{ours} comes before {theirs}"
    order = LAYOUT[ours]
    pair = subfolder_of(source), subfolder_of(included)
    if theirs == ours and set(pair) <= set(order) and order.index(pair[1]) > order.index(pair[0]):
        return f"{ours}/{pair[0]} comes before {ours}/{pair[1]}"
    return ""


def faults_of(root: Path, path: Path) -> Iterator[str]:
    source = path.relative_to(root).as_posix()
    if subfolder_of(source) not in ["", *LAYOUT[source.split("/")[0]]]:
        yield f"{source}: its subfolder has no place in LAYOUT, in scripts/check_layout.py"
    lines = path.read_text().splitlines()
    if path.suffix != ".cpp" and not "".join(lines[:1]).startswith("// "):
        yield f"{source}:1: open the header with a sentence on its job"
    for number, line in enumerate(lines, 1):
        if not (found := re.match(r'\s*#\s*include\s*["<](.*?)[">]', line)):
            continue
        reason = objection_to(source, found[1])
        if not reason and (path.parent / found[1]).exists():
            reason = "name it by its path from the root"
        if reason:
            yield f"{source}:{number}: must not include {found[1]}: {reason}"


def main(root: Path) -> int:
    paths = [path for folder in LAYOUT for path in sorted((root / folder).rglob("*"))]
    sources = [path for path in paths if path.suffix in (".h", ".cpp", ".def")]
    faults = [fault for path in sources for fault in faults_of(root, path)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
