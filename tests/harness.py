"""Running the program, and waiting for things, for the tests that use it from outside."""

import email
import email.policy
import json
import os
import re
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

import rig.daemon
from rig.common import BUILD, ROOT, wait_for

SAMPLES = ROOT / "scripts/sample-mail"
NO_RULES = "version: 1\nrules: []\n"


on_both_engines = pytest.mark.parametrize("engine", ["asio", "libmilter"])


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


def commands():
    return re.findall(r"(?m)^  (\w+) ", riddle("--help").stdout)


def algorithms():
    """The default one first."""
    choices = riddle("learn", "--help").stdout.split("--algorithm NAME")[1].split("--seed")[0]
    return re.findall(r"(?m)^ {20,}(\S+)", choices)


def need(condition, reason):
    """Skips the test visibly, or fails it in CI, where nothing may be skipped."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def message(body="hello", subject="hi", headers=""):
    return f"From: jo@sender.example\nSubject: {subject}\n{headers}\n{body}\n"


def rule_file(*rules, heading=""):
    return f"version: 1\n{heading}rules:\n" + "".join(f"  - {rule}\n" for rule in rules)


def word_rule(name, word, label="spam", more=""):
    return f"{{id: {name}, when: {{body: {{has: {word}}}}}, then: {label}{more}}}"


# "buy" alone counts 1.5 times and wins. Beside three more words it counts once and loses, as it
# would in a plain sum.
NORMALISED_VOTE = rule_file(
    word_rule("buy", "buy", more=", weight: 2"),
    *(word_rule(word, word, more=", weight: 0.25") for word in ["milk", "eggs", "tea"]),
    heading="mode: vote\nnormalize_to: 4\nbias: {ham: 2.875}\ndefault: ham\n",
)


def tags_of(data):
    return re.findall(rb"(?im)^X-Riddle: (.*)$", data.split(b"\n\n")[0])


def parsed(data):
    return email.message_from_bytes(data, policy=email.policy.default)


def recipients_of(messages):
    return sorted(parsed(data)["Delivered-To"] for data in messages)


def block_in(page, holding):
    """The block of code in a page of the manual that holds this text."""
    blocks = re.findall(r"(?s)```\w*\n(.*?)```", (ROOT / "docs" / page).read_text())
    [block] = [one for one in blocks if holding in one]
    return block


class Daemon(rig.daemon.Daemon):
    def send(self, text, *options):
        return riddle_json("send", "--milter", self.address, *options, "-", input=text)[0]

    def tag_of(self, text, *options):
        changes = self.send(text, *options)["changes"]
        return next(one["value"] for one in changes if one["change"] == "add header")

    def wait_for_generation(self, number):
        name = "riddle_fleet_generation"
        wait_for(lambda: self.metrics().get(name) == number, f"generation {number}", log=self.log)

    def metrics(self):
        """Values by `name` or `name{label=value,…}`."""
        samples = [
            sample
            for family in text_string_to_metric_families(self.get("/metrics")[1])
            for sample in family.samples
        ]
        values = {}
        for name, labels, value, *_ in samples:
            pairs = ",".join(f"{key}={text}" for key, text in sorted(labels.items()))
            values[name + (f"{{{pairs}}}" if pairs else "")] = value
        assert len(values) == len(samples), "a series stands twice"
        return values

    def get(self, path, method="GET"):
        port = int(self.wait_for_log(r"/healthz are on inet:127.0.0.1:(\d+)")[1])
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            connection.request(method, path)
            response = connection.getresponse()
            return response.status, response.read().decode()


def wait_for_compiling(server):
    tasks = Path(f"/proc/{server.process.pid}/task")
    wait_for(lambda: any(path.read_text() for path in tasks.glob("*/children")), "the compiler")
