"""Rules and mail for the benchmarks, made from a corpus with a fixed seed."""

import json
import random
import re
from pathlib import Path
from typing import Sequence

HEAD = "version: 1\nmode: vote\ndefault: ham\nrules:\n"
REGEX_SHAPES = [
    r"\b{0}\s+{1}\b",
    r"\b{0}\b.{{0,40}}\b{1}\b",
    r"\b(?:{0}|{1})\s+\d{{2,}}",
    r"\b{0}[a-z]{{0,3}}\W+(?:\w+\W+)?{1}",
    r"https?://[a-z0-9.-]*{0}[a-z0-9.-]*\.[a-z]{{2,4}}",
]


def word_pairs(messages: Sequence[bytes]) -> list[tuple[str, str]]:
    """Words that follow each other somewhere in the bodies, in a shuffled order."""
    found = set()
    for message in messages:
        body = message.partition(b"\n\n")[2].decode("latin-1").lower()
        found.update(re.findall(r"\b([a-z]{4,12}) ([a-z]{4,12})\b", body))
    pairs = sorted(found)
    random.Random(1).shuffle(pairs)
    return pairs


def as_rules(conditions: Sequence[tuple[str, str, str]]) -> str:
    """From fields, operators and operands."""
    return HEAD + "".join(
        f"  - id: r{number}\n    when:\n      - {field}: {{{operator}: {json.dumps(operand)}}}\n"
        f"    then: {'spam' if number % 2 else 'ham'}\n    weight: {1 + number % 7}\n"
        for number, (field, operator, operand) in enumerate(conditions)
    )


def word_rules(pairs: Sequence[tuple[str, str]], count: int) -> str:
    """Half are words, each as likely to be chosen as another, and half are phrases."""
    words = random.Random(1).sample(sorted({word for pair in pairs for word in pair}), count // 2)
    phrases = [" ".join(pair) for pair in pairs[: count - len(words)]]
    return as_rules([("body", "has", operand) for operand in words + phrases])


def regexes(pairs: Sequence[tuple[str, str]], count: int) -> list[tuple[str, str]]:
    """Each with its field: one in seven is on the subject, and the rest are on the body."""
    return [
        ("body" if number % 7 else "subject", REGEX_SHAPES[number % 5].format(*pair))
        for number, pair in enumerate(pairs[:count])
    ]


def write_large_site(folder: Path, more_rules: Sequence[Path]) -> str:
    """Settings for 100 domains with a policy each, whose 10,000 users each have two lists of 20."""
    dice = random.Random(1)
    for user in range(10_000):
        for kind in ("allow", "block"):
            names = [f"d{dice.getrandbits(32):x}.example" for _ in range(20)]
            entries = names[:5] + [f"some.person@{name}" for name in names[5:]]
            path = folder / f"user{user}@domain{user % 100}.example.{kind}"
            path.write_text("\n".join(entries) + "\n")
    policies = [
        f"  - name: policy{number}\n"
        f"    when: [rcpt.domain: {{is: domain{number}.example}}]\n"
        f"    rules: [rules.yaml, {', '.join(map(str, more_rules))}]\n"
        f"    thresholds: {{spam: {4 + number % 3}, reject: 15}}\n"
        for number in range(100)
    ]
    return f"sender_lists: {folder}\nrecipient_delimiter: +\npolicies:\n" + "".join(policies)


def write_varied_mbox(messages: Sequence[bytes], count: int, path: Path) -> None:
    """Each message has the headers of one, lines of two, and words that no other has."""
    dice = random.Random(1)
    parts = [message.partition(b"\n\n")[::2] for message in messages]
    with path.open("wb") as mbox:
        for number in range(count):
            (head, body), (_, other) = dice.sample(parts, 2)
            head = re.sub(rb"(?im)^(message-id:\s*<?)", rb"\g<1>%d." % number, head)
            own = [line for line in body.split(b"\n") if dice.random() < 0.8 or b":" in line]
            own.insert(len(own) // 2, b" ".join(b"w%x" % dice.getrandbits(40) for _ in range(5)))
            own[len(own) // 2 : len(own) // 2] = other.split(b"\n")[:10]
            text = (head + b"\n\n" + b"\n".join(own)).replace(b"\nFrom ", b"\n>From ")
            mbox.write(b"From a@example.org Thu Jan  1 00:00:00 2026\n" + text + b"\n\n")
