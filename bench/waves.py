"""Finds the waves in a corpus, without riddle: groups of spam with nearly the same text."""

import email
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Sequence

# Of the runs of three words in either of two near-copies, the share that is in both.
LIKENESS = 0.6
LEAST_MESSAGES = 6


def shingles(path: Path) -> set[tuple[str, ...]]:
    parts = email.message_from_bytes(path.read_bytes()).walk()
    bodies = [one.get_payload(decode=True) for one in parts if one.get_content_maintype() == "text"]
    text = " ".join(body.decode("latin-1") for body in bodies if isinstance(body, bytes))
    words = re.findall(r"\w+", re.sub(r"(?s)<[^>]*>", " ", text).lower())
    return set(zip(words, words[1:], words[2:]))


def find_waves(spam: Sequence[Path]) -> list[list[Path]]:
    """Each is a message with all its near-copies that are in no larger wave."""
    texts = [shingles(path) for path in spam]
    having = defaultdict(list)
    for number, text in enumerate(texts):
        for shingle in text:
            having[shingle].append(number)
    near = []
    for text in texts:
        shared = Counter(other for shingle in text for other in having[shingle])
        near.append(
            {
                n
                for n, both in shared.items()
                if both >= LIKENESS * (len(text) + len(texts[n]) - both)
            }
        )
    waves = []
    while len(largest := max(near, key=len)) >= LEAST_MESSAGES:
        waves.append([spam[number] for number in sorted(largest)])
        near = [set() if n in largest else others - largest for n, others in enumerate(near)]
    return waves
