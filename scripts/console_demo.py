"""Makes a small site from the sample mail, and serves its console until it is interrupted."""

import mailbox
import os
import random
import re
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Iterator

from rig.common import BUILD, ROOT, free_port, riddle_json, with_false_clock
from rig.console import Console
from rig.daemon import Daemon
from rig.mta import Postfix

SAMPLES = ROOT / "scripts/sample-mail"
USERS = [f"{name}@example.test" for name in ("robin", "alex", "kim", "sam", "office")]
SETTINGS = """
retrain:
  output: state/learned.yaml
  mailboxes: {ham: ham, spam: spam}
  min_age_days: 0
journal: {copies: all, sendmail: ./sendmail}
thresholds: {spam: 5, hold: 10, reject: 13}
console: {listen: "127.0.0.1:0"}
"""
WAVE = """From: Courier desk <notice@parcels{0}.example>
To: {1}
Subject: Shipment {0} could not be delivered

Our driver found nobody at the address on shipment {0}. To book a second delivery attempt,
settle the small redelivery charge at http://parcels{0}.example/book before the depot sends it back.
"""
dice = random.Random(1)


def samples_of(label: str) -> list[mailbox.mboxMessage]:
    return list(mailbox.mbox(SAMPLES / f"{label}.mbox", create=False))


def sentences_of(label: str) -> list[str]:
    text = " ".join(str(one.get_payload()) for one in samples_of(label))
    return re.split(r"(?<=[.?!]) ", " ".join(text.split()))


def varied(label: str) -> Iterator[str]:
    """A sample's sender and subject, with the sentences of others; some are of the other label."""
    other = "ham" if label == "spam" else "spam"
    samples, own, others = samples_of(label), sentences_of(label), sentences_of(other)
    # Some spam takes the name of a known sender.
    samples += samples_of(other)[:3] * (label == "spam")
    while True:
        sample = dice.choice(samples)
        lines = [dice.choice(others if dice.random() < 0.12 else own) for _ in range(5)]
        yield (
            f"From: {sample['From']}\nSubject: {sample['Subject']}\n"
            f"Message-ID: <{dice.getrandbits(48):x}@mail.example>\n\n" + "\n".join(lines) + "\n"
        )


MAIL = {label: varied(label) for label in ("ham", "spam")}


def learn_from_more(folder: Path, count: int) -> None:
    for label, messages in MAIL.items():
        (folder / label / "cur").mkdir(parents=True, exist_ok=True)
        for _ in range(count):
            (folder / label / "cur" / str(dice.getrandbits(48))).write_text(next(messages))
    command = [str(BUILD / "riddle"), "retrain", "--force", "--config", str(folder / "riddle.yaml")]
    subprocess.run(command, check=True, capture_output=True)


def send(daemon: Daemon, messages: list[str], to: str) -> None:
    for text in messages:
        sender = re.findall(r"<(.*?)>", text)[0]
        envelope = ["--mail-from", sender, "--rcpt", to, "--helo", sender.split("@")[1]]
        command = [str(BUILD / "riddle"), "send", "--milter", daemon.address, *envelope, "-"]
        subprocess.run(command, input=text.encode(), check=True, capture_output=True)


def pass_a_day_of_mail(daemon: Daemon) -> None:
    """For each hour, the daemon runs with its clock set back."""
    for hours in range(23, -1, -1):
        daemon.stop()
        daemon.options = {"env": with_false_clock(FAKETIME=f"-{hours}h")} if hours else {}
        daemon.start()
        is_at_work = 7 <= time.localtime(time.time() - 3600 * hours).tm_hour < 18
        labels = ["ham"] * dice.randint(*(18, 34) if is_at_work else (3, 9))
        labels += ["spam"] * dice.randint(3, 9)
        for label in dice.sample(labels, len(labels)):
            send(daemon, [next(MAIL[label])], dice.choice(USERS))
    for number, user in enumerate(USERS[:4]):
        send(daemon, [WAVE.format(7310 + 97 * number, user)], user)
    send(daemon, [(SAMPLES / "invoice.eml").read_text()], USERS[0])


def deliver_releases(folder: Path, daemon: Daemon, stack: ExitStack) -> str:
    """Returns where they go."""
    if os.geteuid() == 0:
        postfix = stack.enter_context(Postfix(folder / "postfix", daemon.address))
        command, place = " ".join(postfix.sendmail_command()) + ' "$@"', "postfix/mail/box"
    else:
        command, place = f"cat >>{folder}/released", "released"
    (folder / "sendmail").write_text(f"#!/bin/sh\nexec {command}\n")
    (folder / "sendmail").chmod(0o755)
    return str(folder / place)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(prefix="riddle."))
        stack.callback(shutil.rmtree, folder)
        folder.chmod(0o755)
        rules, listen = (SAMPLES / "local.yaml").read_text(), f"inet:127.0.0.1:{free_port()}"
        settings = SETTINGS.replace("./sendmail", str(folder / "sendmail"))
        daemon = Daemon(folder, rules, settings, listen, learned="state/learned.yaml")
        stack.callback(daemon.stop)
        print("Learning twice, and passing a day of sample mail through the daemon.", flush=True)
        learn_from_more(folder, 250)
        learn_from_more(folder, 100)
        pass_a_day_of_mail(daemon)
        place = deliver_releases(folder, daemon, stack)
        console = stack.enter_context(Console(daemon.config))
        held = riddle_json("why", "--held", "--config", daemon.config)
        print(f"{len(held)} messages are held. What you release goes to {place}.")
        print(f"The settings are {daemon.config}.\n\n  Address:  {console.url}/")
        for name, role in [("admin", "admin"), ("desk", "help-desk")]:
            print(f"  Name:     {name}\n  Password: {console.add_account(name, role)}")
        print("\nCtrl-C stops it, and removes all that it made.", flush=True)
        console.process.wait()


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        pass
