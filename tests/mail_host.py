"""A host with users' Maildirs of made-up mail, and the settings to retrain on them."""

import json
import os
import random
import shutil
import time
from email.utils import formatdate

from harness import riddle, riddle_json
from made_up_mail import KEYWORDS, FILLER

FOLDERS = {"ham": "", "spam": ".Junk"}
DAY = 86400


class MailHost:
    def __init__(self, folder, count=100):
        self.folder = folder
        self.config = folder / "riddle.yaml"
        self.state = folder / "state"
        self.learned = self.state / "learned.yaml"
        self.dice = random.Random(1)
        self.configure()
        for label in FOLDERS:
            self.add(label, count)

    def configure(self, settings="", rules="", **retrain):
        mailboxes = {"ham": ["users/*/Maildir"], "spam": ["users/*/Maildir/.Junk"]}
        section = {"output": "state/learned.yaml", "mailboxes": mailboxes} | retrain
        self.settings = f"retrain: {json.dumps(section)}\n{settings}\n"
        self.config.write_text(f"version: 1\nrules: [{rules}state/learned.yaml]\n{self.settings}")

    def maildir(self, folder, user="ann"):
        path = self.folder / "users" / user / "Maildir" / FOLDERS.get(folder, folder)
        for part in ("cur", "new"):
            (path / part).mkdir(parents=True, exist_ok=True)
        return path

    def text(self, keywords, headers=""):
        words = self.dice.sample(FILLER, self.dice.randint(12, 24)) + self.dice.sample(
            keywords.split(), 2
        )
        return (
            f"{headers}Message-ID: <{self.dice.getrandbits(60)}@x>\n"
            f"Subject: {self.dice.choice(FILLER)}\n\n{' '.join(words)}\n"
        )

    def add(self, folder, count, keywords=None, days=30, tagged=None, place="cur/{}:2,S"):
        """The file's own time is now, as after a move or a restore."""
        for number in range(count):
            headers = f"Received: by mx; {formatdate(time.time() - days * DAY - number)}\n"
            headers += f"X-Riddle: {tagged}; score=1.00; rules=\n" if tagged else ""
            maildir = self.maildir(folder, ["ann", "bob"][number % 2])
            path = maildir / place.format(self.dice.getrandbits(60))
            path.write_text(self.text(keywords or KEYWORDS[folder], headers))

    def files(self, label):
        return sorted(self.folder.glob(f"users/*/Maildir/{FOLDERS[label] or '.'}/cur/*"))

    def run(self, command, *arguments, **options):
        return riddle(command, "--config", self.config, *arguments, **options)

    def json(self, command, *arguments, **options):
        return riddle_json(command, "--config", self.config, *arguments, **options)

    def retrain(self, *arguments, **options):
        return self.json("retrain", *arguments, **options)[0]

    def refusal(self):
        before = self.learned.read_bytes()
        result = self.retrain(status=1)
        assert (result["result"], self.learned.read_bytes()) == ("refused", before)
        return "\n".join(result["reasons"])

    def new_generation(self):
        self.add("spam", 3)
        return self.retrain()["generation"]

    def history(self):
        return self.json("history")

    def label_of(self, keywords):
        return self.run("classify", "-", input=self.text(keywords)).stdout.split("\t")[1]

    def stored(self):
        return {path: path.read_bytes() for path in self.state.rglob("*") if path.is_file()}

    def give_to(self, user):
        """As a package would leave things: the state is the daemon's, the mail is private."""
        self.state.mkdir(mode=0o750, exist_ok=True)
        shutil.chown(self.state, user, "nogroup")
        os.chmod(self.folder / "users", 0o700)
