"""The site and the mail of bench/soak, and what the manual says must become of each message."""

import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rig.name_server import txt

# Far apart, so that no retraining moves a message across one.
THRESHOLDS = {"site": (50, 250, 350), "law": (50, 150, 250)}
POLICY_OF = {"abuse": "open", "lawyer": "law"}
USERS = ["alice", "bob", "carol", "trap", "lawyer", "abuse"]
POINTS_OF_WORD = {"hello": 0, "offer": 100, "doubtful": 200, "shady": 300, "awful": 400}
SHARES_OF_WORDS = [0.72, 0.27, 0.004, 0.002, 0.004]
PRIVATE, REMOTE, LISTED = "10.0.0.7", "192.0.2.7", "192.0.2.66"
HONEST, FORGED, BLOCKED, ALLOWED = (
    f"jo@{name}.example" for name in ["honest", "forged", "blocked", "allowed"]
)
ZONE = [
    "66.2.0.192.hosts.list.example A 127.0.0.2",
    txt("honest.example", "v=spf1 +all"),
    txt("forged.example", "v=spf1 -all"),
]


def settings(folder: Path, resolver: str, redis: str, sendmail: str) -> str:
    (folder / "lists").mkdir()
    (folder / "lists/alice@example.test.block").write_text(BLOCKED + "\n")
    (folder / "lists/bob@example.test.allow").write_text(ALLOWED + "\n")
    site, law = ("{spam: %d, hold: %d, reject: %d}" % THRESHOLDS[name] for name in ("site", "law"))
    return f"""
thresholds: {site}
policies:
  - {{name: open, when: {{rcpt: {{is: abuse@example.test}}}}, rules: []}}
  - {{name: law, when: {{rcpt: {{is: lawyer@example.test}}}}, thresholds: {law}}}
sender_lists: lists
on_block: discard
state: state
journal: {{max_size: 40MB, sendmail: {sendmail}}}
console: {{listen: 127.0.0.1:0}}
verify: [spf, dkim, dmarc]
dns: {{servers: ["{resolver}"], timeout: 5s}}
dns_lists: [{{name: bad, zone: hosts.list.example, of: client.ip}}]
retrain: {{output: state/learned.yaml}}
fleet: {{redis: "{redis}"}}
"""


def rules(version: int) -> str:
    """All versions give the same verdicts, and are large enough for the cache."""
    points = POINTS_OF_WORD | {f"word{version}x{number}": 1 for number in range(300)}
    lines = [
        "{id: trap, when: {rcpt: {is: trap@example.test}}, then: spam, action: discard}",
        "{id: listed, when: {listed: {is: bad}}, points: 100}",
        "{id: forged, when: {auth.spf: {is: fail}}, points: 100}",
        *(f"{{id: {w}, when: {{body: {{has: {w}}}}}, points: {n}}}" for w, n in points.items()),
    ]
    return "version: 1\nrules:\n" + "".join(f"  - {line}\n" for line in lines)


@dataclass(frozen=True)
class Envelope:
    client: str
    sender: str
    users: tuple[str, ...]
    word: str


def draw_client(dice: random.Random) -> str:
    return dice.choices([PRIVATE, REMOTE, LISTED], [5, 4, 1])[0]


def draw_envelope(dice: random.Random, client: str) -> Envelope:
    """At most one answer from DNS gives it points."""
    senders = [HONEST, BLOCKED, ALLOWED, HONEST if client == LISTED else FORGED]
    return Envelope(
        client,
        dice.choices(senders, [7, 1, 1, 1])[0],
        tuple(dice.sample(USERS, dice.choices([1, 2, 3], [6, 3, 1])[0])),
        dice.choices(list(POINTS_OF_WORD), SHARES_OF_WORDS)[0],
    )


def body_of(number: int, word: str) -> bytes:
    filler = b"The minutes of the review are in the team folder.\n"
    return filler * (3000 if number % 500 == 0 else 20) + f"{word} {number}\n".encode()


def message(number: int, envelope: Envelope) -> bytes:
    headers = f"From: {envelope.sender}\nSubject: {number}\nX-Riddle: forged\n\n"
    return headers.encode() + body_of(number, envelope.word)


def fate_alone(envelope: Envelope, user: str, has_dns: bool) -> str:
    if user == "abuse" or (user, envelope.sender) == ("bob", ALLOWED):
        return "ham"
    if user == "trap" or (user, envelope.sender) == ("alice", BLOCKED):
        return "discard"
    points = POINTS_OF_WORD[envelope.word]
    points += 100 * (has_dns and (envelope.client == LISTED or envelope.sender == FORGED))
    reached = sum(points >= least for least in THRESHOLDS[POLICY_OF.get(user, "site")])
    return ["ham", "spam", "hold", "reject"][reached]


def users_taken(envelope: Envelope) -> tuple[str, ...]:
    """The others must get a 452."""
    first = POLICY_OF.get(envelope.users[0])
    return tuple(
        u for u in envelope.users if envelope.client == PRIVATE or POLICY_OF.get(u) == first
    )


# The reply to the message, and each user who gets it, with its label or as `released`.
Outcome = tuple[int, tuple[tuple[str, str], ...]]


@cache
def outcome_of(envelope: Envelope, has_dns: bool) -> Outcome:
    fates = {user: fate_alone(envelope, user, has_dns) for user in users_taken(envelope)}
    if "reject" in fates.values() and set(fates.values()) <= {"reject", "discard"}:
        return 550, ()
    mildest = "ham" if "ham" in fates.values() else "spam"
    return 250, tuple(
        (user, "released" if fate in ("hold", "reject") else mildest)
        for user, fate in sorted(fates.items())
        if fate != "discard"
    )
