"""A daemon with a journal, and the help desk's commands on it."""

import json
import os
import sqlite3
from contextlib import closing, contextmanager

from harness import riddle, riddle_json, rule_file, word_rule
from rig.common import wait_for

RULES = rule_file(
    word_rule("doubtful", "doubtful", more=", action: hold"),
    word_rule("awful", "awful", more=", action: reject"),
    word_rule("buy", "buy"),
    "{id: gone, when: {rcpt: {is: gone@example.test}}, then: spam, action: reject}",
    "{id: wary, when: {rcpt: {is: wary@example.test}}, then: spam, action: hold}",
)


def journal_settings(**journal):
    return f"state: state\nhttp: 0\njournal: {json.dumps(journal)}\n"


class Desk:
    def __init__(self, daemon):
        self.daemon = daemon
        self.folder = daemon.folder / "state/journal"
        self.database = self.folder / "journal.db"

    def command(self, name, *arguments):
        return [name, "--config", self.daemon.config, *arguments]

    def run(self, *words, **options):
        return riddle(*self.command(*words), **options)

    def json(self, *words, **options):
        return riddle_json(*self.command(*words), **options)

    def rows(self, count, *search):
        """Waits until the search finds so many, since plain rows are written a moment later."""
        wait_for(lambda: len(self.json("why", *search)) >= count, "rows", log=self.daemon.log)
        found = self.json("why", *search)
        assert len(found) == count
        return found

    def subjects(self, *search):
        return [row["subject"] for row in self.json("why", *search)]

    def release_through(self, *command):
        """Gives the settings a `sendmail` that runs this."""
        script = self.daemon.folder / "submit"
        script.write_text("#!/bin/sh\n" + " ".join(command) + "\n")
        script.chmod(0o755)
        config = self.daemon.config
        if "sendmail" not in (text := config.read_text()):
            own = f'journal: {{"sendmail": "{script}", '
            config.write_text(text.replace("journal: {", own).replace(", }", "}"))

    def release_into(self, mta):
        self.release_through("exec", *mta.sendmail_command(), '"$@"')

    def bytes_on_disk(self):
        return b"".join(path.read_bytes() for path in self.folder.rglob("*") if path.is_file())

    def size(self):
        files = [os.path.join(at, name) for at, _, names in os.walk(self.folder) for name in names]
        return sum(os.path.getsize(path) for path in files if not path.endswith("-shm"))

    @contextmanager
    def locked(self):
        with closing(sqlite3.connect(self.database, 30, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            yield
