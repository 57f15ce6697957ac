"""Running the program, and waiting for things, for the tests that use it from outside."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("RIDDLE_BUILD", ROOT / "build"))
SAMPLES = ROOT / "scripts/sample-mail"


def riddle(*arguments, status=0, **options):
    options.setdefault("text", True)
    result = subprocess.run(
        [BUILD / "riddle", *map(str, arguments)], capture_output=True, timeout=300, **options
    )
    assert result.returncode == status, result.stderr
    return result


def riddle_json(*arguments, **options):
    """One object for each line of output."""
    return [
        json.loads(line) for line in riddle(*arguments, "--json", **options).stdout.splitlines()
    ]


def need(condition, reason):
    """Skips the test visibly, or fails it in CI, where nothing may be skipped."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def wait_for(probe, what, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.005)
    return found


def message(body="hello", subject="hi", headers=""):
    return f"From: jo@sender.example\nSubject: {subject}\n{headers}\n{body}\n"


def rule_file(*rules, heading=""):
    return f"version: 1\n{heading}rules:\n" + "".join(f"  - {rule}\n" for rule in rules)


def word_rule(name, word, label="spam", more=""):
    return f"{{id: {name}, when: {{body: {{has: {word}}}}}, then: {label}{more}}}"


def replace(path, text):
    draft = path.with_suffix(".new")
    draft.write_text(text)
    draft.rename(path)


class Daemon:
    def __init__(self, folder, rules, settings="", listen="inet:127.0.0.1:0", **options):
        self.folder = folder
        self.rules = folder / "rules.yaml"
        self.config = folder / "riddle.yaml"
        self.log_path = folder / "riddle.log"
        self.rules.write_text(rules)
        self.config.write_text(f"version: 1\nrules: [rules.yaml]\nlisten: {listen}\n{settings}")
        with self.log_path.open("w") as log:
            command = [BUILD / "riddle", "serve", "--config", self.config]
            self.process = subprocess.Popen(command, stderr=log, **options)
        self.address = self.wait_for_log(r"listening on (\S+)")[1]

    def log(self):
        return self.log_path.read_text()

    def wait_for_log(self, pattern):
        def probe():
            ended = self.process.poll() is not None
            found = re.search(pattern, self.log())
            assert found or not ended, self.log()
            return found

        return wait_for(probe, pattern)

    def send(self, text, *options):
        return riddle_json("send", "--milter", self.address, *options, "-", input=text)[0]

    def tag_of(self, text, *options):
        changes = self.send(text, *options)["changes"]
        return next(one["value"] for one in changes if one["change"] == "add header")

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            assert self.process.wait(60) == 0, self.log()
