"""Trains and scores riddle and bogofilter on the same mail, for docs/accuracy.md."""

import argparse
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from pathlib import Path
from zlib import crc32

import robustness
from filters import Filter, Fold, Message, Scores
from filters import read_corpus, score_bogofilter, score_riddle, scores_of

FOLDS = 5


def by_key(messages: list[Message], keys: list[int]) -> Iterator[Fold]:
    for fold in range(FOLDS):
        yield (
            [m for m, key in zip(messages, keys) if key % FOLDS != fold],
            [m for m, key in zip(messages, keys) if key % FOLDS == fold],
        )


def fixed(messages: list[Message]) -> Iterator[Fold]:
    yield robustness.fixed_split(messages)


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


SPLITS = {"fixed": fixed, "name": by_name, "sender": by_sender, "age": by_age}


def split_rows(
    messages: list[Message], filters: dict[str, Filter], names: list[str]
) -> Iterator[list[str]]:
    for split in names:
        folds = list(SPLITS[split](messages))
        for name, score in filters.items():
            pooled = [one for scores in scores_of(score, folds) for one in scores]
            yield [split, name, *figures(pooled)]


def main() -> None:
    tables = ["splits", "tricks", "labels", "small", "unlike"]
    parser = argparse.ArgumentParser(prog="bench/compare-bogofilter", description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+", help="has folders named ham and spam")
    parser.add_argument("--table", choices=tables, action="append", help="all by default")
    parser.add_argument("--split", choices=SPLITS, action="append", help="all by default")
    parser.add_argument("--max-rules", action="append", default=[], help="also try this size")
    parser.add_argument("--algorithm", action="append", default=[], help="also try this one")
    parser.add_argument("--seed", action="append", default=[], help="also try this one")
    parser.add_argument("--unlike", type=Path, nargs="+", default=[], help="Maildirs of other ham")
    arguments = parser.parse_args()

    filters: dict[str, Filter] = {"bogofilter": score_bogofilter, "riddle": score_riddle}
    for size in arguments.max_rules:
        filters[f"riddle, {size} rules"] = partial(score_riddle, options=["--max-rules", size])
    for name in arguments.algorithm:
        filters[f"riddle, {name}"] = partial(score_riddle, options=["--algorithm", name])
    for seed in arguments.seed:
        filters[f"riddle, seed {seed}"] = partial(score_riddle, options=["--seed", seed])
    others = " | ".join(folder.name for folder in arguments.unlike)
    makers: dict[str, tuple[str, robustness.Table]] = {
        "splits": (
            "Split | Filter | 1-ROCA % | Missed at 0.1% | At 1% | Ham lost | Spam missed",
            partial(split_rows, names=arguments.split or list(SPLITS)),
        ),
        "tricks": ("Trick | Target | " + " | ".join(filters), robustness.trick_rows),
        "labels": (
            "Spam filed as ham | Filter | Catch | Points lost | Ham lost",
            robustness.wrong_label_rows,
        ),
        "small": ("Filter | Catch | Ham lost", robustness.small_site_rows),
        "unlike": (
            f"Ham learned | Filter | Catch | {others}",
            partial(robustness.unlike_mail_rows, folders=arguments.unlike),
        ),
    }
    for table in arguments.table or tables[: None if arguments.unlike else -1]:
        heading, rows = makers[table]
        print(f"| Corpus | {heading} |\n" + "|---" * (heading.count("|") + 2) + "|")
        for corpus in arguments.corpus:
            for row in rows(read_corpus(corpus), filters):
                print("| " + " | ".join([corpus.name, *row]) + " |", flush=True)
        print()


if __name__ == "__main__":
    main()
