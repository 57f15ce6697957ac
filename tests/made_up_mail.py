"""Mailboxes of nonsense words, in which a keyword or two gives each label away."""

import random

from harness import riddle

FILLER = [a + b + c for a in "bdgk" for b in "aeiou" for c in "lmnr"]
KEYWORDS = {"ham": "agenda minutes", "spam": "prize winner", "news": "weekly digest"}


def unmarked(label, number):
    return "", ""


def write_mailboxes(folder, labels=("ham", "spam"), mark=unmarked, keywords=KEYWORDS, count=60):
    """`mark` gives a message more headers and a subject tag. Returns the options of `learn`."""
    dice = random.Random(1)
    for label in labels:
        (folder / label / "cur").mkdir(parents=True)
        for number in range(count):
            headers, tag = mark(label, number)
            words = " ".join(dice.sample(FILLER, 15) + dice.sample(keywords[label].split(), 1))
            headers += (
                f"Message-ID: <{dice.getrandbits(60)}@x>\nSubject: {tag}{dice.choice(FILLER)}\n"
            )
            (folder / label / "cur" / str(number)).write_text(f"{headers}\n{words}\n")
    return [word for label in labels for word in ("--label", f"{label}={folder / label}")]


def learned(*arguments, **options):
    return riddle("learn", *arguments, "--out", "-", **options).stdout
