"""How filters stand up to tricks, wrong labels, little mail and mail unlike their training."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from statistics import median

from filters import Filter, Fold, Message, Scores, scores_of
from rig.tricks import TRICKS, disguised

Table = Callable[[list[Message], dict[str, Filter]], Iterator[list[str]]]
DRAWS = range(10)


def fixed_split(messages: list[Message]) -> Fold:
    """What lies in a folder named test, or else every third message, is held out."""
    test = {m for m in messages if "test" in m.path.parts[-4:]} or set(messages[2::3])
    return [m for m in messages if m not in test], [m for m in messages if m in test]


def of_label(messages: list[Message], is_spam: bool) -> list[Message]:
    return [m for m in messages if m.is_spam == is_spam]


def called_spam(scores: Scores, is_spam: bool) -> float:
    """The percentage of the spam, or of the ham."""
    calls = [called for truth, _, called in scores if truth == is_spam]
    return 100 * sum(calls) / len(calls)


def scores_by_group(
    score: Filter, training: list[Message], groups: list[list[Message]]
) -> list[Scores]:
    scores = iter(scores_of(score, [(training, [m for group in groups for m in group])])[0])
    return [[next(scores) for _ in group] for group in groups]


def trick_rows(messages: list[Message], filters: dict[str, Filter]) -> Iterator[list[str]]:
    """The share of the plain catch that is kept."""
    training, test = fixed_split(messages)
    groups = [of_label(test, True)]
    with tempfile.TemporaryDirectory() as work:
        for number, (trick, _) in enumerate(TRICKS.values()):
            paths = (Path(work, f"{number}-{i}") for i in range(len(groups[0])))
            groups.append([Message(path, True) for path in paths])
            for plain, copy in zip(groups[0], groups[-1]):
                copy.path.write_bytes(disguised(plain.path.read_bytes(), trick))
        catches = [
            [called_spam(scores, True) for scores in scores_by_group(score, training, groups)]
            for score in filters.values()
        ]
    for number, (name, (_, target)) in enumerate(TRICKS.items(), 1):
        yield [name, f"{target:.0%}", *(f"{catch[number] / catch[0]:.0%}" for catch in catches)]


def wrong_label_rows(messages: list[Message], filters: dict[str, Filter]) -> Iterator[list[str]]:
    """The worst of the draws, in each column."""
    training, test = fixed_split(messages)
    spam = of_label(training, True)
    plain = {
        name: called_spam(scores_of(score, [(training, test)])[0], True)
        for name, score in filters.items()
    }
    counts = {"1": 1, "2": 2, "4%": len(spam) * 4 // 100, "10%": len(spam) // 10}
    for amount, count in counts.items():
        strays = [set(Random(seed).sample(spam, count)) for seed in DRAWS]
        folds = [
            ([Message(m.path, False) if m in moved else m for m in training], test)
            for moved in strays
        ]
        for name, score in filters.items():
            draws = scores_of(score, folds)
            catch = min(called_spam(scores, True) for scores in draws)
            lost = max(called_spam(scores, False) for scores in draws)
            yield [amount, name, f"{catch:.1f}%", f"{plain[name] - catch:.1f}", f"{lost:.2f}%"]


def small_site_rows(messages: list[Message], filters: dict[str, Filter]) -> Iterator[list[str]]:
    """From 40 spam and 300 ham: the median of the draws, and the worst."""
    training, test = fixed_split(messages)
    ham, spam = of_label(training, False), of_label(training, True)
    folds = [(Random(s).sample(ham, 300) + Random(s).sample(spam, 40), test) for s in DRAWS]
    for name, score in filters.items():
        draws = scores_of(score, folds)
        catch, lost = ([called_spam(one, is_spam) for one in draws] for is_spam in (True, False))
        yield [
            name,
            f"{median(catch):.1f}% ({min(catch):.1f}%)",
            f"{median(lost):.2f}% ({max(lost):.2f}%)",
        ]


def unlike_mail_rows(
    messages: list[Message], filters: dict[str, Filter], folders: list[Path]
) -> Iterator[list[str]]:
    """The share of each folder that is called spam, with all the ham learned or only one list's."""
    training, test = fixed_split(messages)
    groups = [of_label(test, True)] + [
        [Message(path.resolve(), False) for path in sorted(folder.glob("cur/*"))]
        for folder in folders
    ]
    lists = {m: m.header("List-Id") for m in of_label(training, False)}
    largest = Counter(filter(None, lists.values())).most_common(1)[0][0]
    narrow = [m for m in training if m.is_spam or lists[m] == largest]
    for ham, mail in [("all", training), ("one list", narrow)]:
        for name, score in filters.items():
            spam, *others = scores_by_group(score, mail, groups)
            shares = [called_spam(spam, True)] + [called_spam(one, False) for one in others]
            yield [ham, name, *(f"{share:.0f}%" for share in shares)]
