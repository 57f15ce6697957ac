"""Made-up mailboxes: of nonsense words and a keyword, or of the sample mail's sentences."""

import mailbox
import random
import re

from harness import SAMPLES, riddle
from rig.tricks import LIST, MAILER, REPLY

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


def _sample_lines(label):
    """The subjects and the sentences of the sample mail."""
    box = list(mailbox.mbox(SAMPLES / f"{label}.mbox", create=False))
    text = " ".join(re.sub(r"http\S+", "", one.get_payload()) for one in box)
    return [one["Subject"] for one in box], re.split(r"(?<=[.?!]) ", " ".join(text.split()))


def remixed_samples(label, count, seed):
    """Messages of the sample mail's sentences, one in ten from the other label's. As in real mail,
    most ham has the headers of a reply, a list or a mailer, and most spam has a link."""
    dice = random.Random(f"{label} {seed}")
    subjects, own = _sample_lines(label)
    _, others = _sample_lines("ham" if label == "spam" else "spam")
    for _ in range(count):
        host = f"{dice.choice(FILLER)}{label[0]}.example"
        headers = {"From": f"{dice.choice(FILLER)}@{host}", "Subject": dice.choice(subjects)}
        headers["Message-ID"] = f"<{dice.getrandbits(60)}@{host}>"
        for group in (REPLY, LIST, MAILER):
            if dice.random() < (0.7 if label == "ham" else 0.02):
                headers |= {name: value.replace("walkers", host) for name, value in group.items()}
        lines = [dice.choice(others if dice.random() < 0.1 else own) for _ in range(6)]
        if dice.random() < (0.9 if label == "spam" else 0.2):
            lines.append(f"http://{host}/{'offer' if label == 'spam' else 'wiki'}")
        head = "".join(f"{name}: {value}\n" for name, value in headers.items())
        yield (head + "\n" + "\n".join(lines) + "\n").encode()


def write_maildir(folder, messages):
    (folder / "cur").mkdir(parents=True)
    for number, data in enumerate(messages):
        (folder / "cur" / f"{number:04}").write_bytes(data)
    return folder
