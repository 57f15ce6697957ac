"""Real Redis and HAProxy on loopback, and a trainer and nodes that use them."""

import csv
import json
import re
import socket

from harness import Daemon, need, riddle, riddle_json, rule_file, word_rule
from rig.common import ROOT, UNPACKED, Server, environment_of, free_port, is_listening, wait_for


def unpacked():
    """The environment in which Redis, HAProxy and promtool are found."""
    need((UNPACKED / "fleet").exists(), "scripts/test unpacks Redis, HAProxy and promtool")
    return environment_of("fleet")


def rules_named(name):
    return rule_file(word_rule(name, "buy"), heading="default: ham\n")


def fleet_settings(fleet):
    return f"retrain: {{output: learned.yaml}}\nfleet: {json.dumps(fleet, default=str)}\n"


class Trainer:
    def __init__(self, folder, **fleet):
        folder.mkdir(exist_ok=True)
        self.config = folder / "riddle.yaml"
        self.learned = folder / "learned.yaml"
        self.config.write_text(f"version: 1\nrules: [learned.yaml]\n{fleet_settings(fleet)}")

    def run(self, command, *arguments, **options):
        return riddle(command, "--config", self.config, *arguments, **options)

    def publish(self, name):
        self.learned.write_text(rules_named(name))
        return json.loads(self.run("publish", "--json").stdout)["generation"]

    def nodes(self):
        return {node["node"]: node for node in riddle_json("fleet", "--config", self.config)}


class Node(Daemon):
    def __init__(self, folder, **fleet):
        folder.mkdir()
        self.port, self.http_port = free_port(), free_port()
        self.learned = folder / "learned.yaml"
        settings = f"http: {self.http_port}\n" + fleet_settings({"node": folder.name} | fleet)
        listen = f"inet:127.0.0.1:{self.port}"
        super().__init__(
            folder, "version: 1\nrules: []\n", settings, listen, learned="learned.yaml"
        )

    def rule_in_use(self):
        return self.tag_of("Subject: hi\n\nbuy\n").split("rules=")[1]

    def problems(self):
        names = [name for name, value in self.metrics().items() if value == 1]
        return re.findall(r"riddle_fleet_problem{kind=(\w+)}", " ".join(names))

    def wait_for_problem(self, *kind):
        wait_for(lambda: self.problems() == list(kind), f"the problems to be {kind}")


class Haproxy(Server):
    """With the manual's configuration, in which only the addresses are changed."""

    def __init__(self, folder, nodes):
        self.socket = folder / "admin.sock"
        port = free_port()
        self.address = f"inet:127.0.0.1:{port}"
        places = {"/run/haproxy/admin.sock": self.socket, ":8894": f":{port}"}
        for number, node in enumerate(nodes, 11):
            places[
                f"192.0.2.{number}:8895 port 8896"
            ] = f"127.0.0.1:{node.port} port {node.http_port}"
        text = (ROOT / "docs/haproxy.cfg").read_text()
        for theirs, ours in places.items():
            text = text.replace(theirs, str(ours))
        assert "192.0.2." not in text
        (folder / "haproxy.cfg").write_text(text)
        super().__init__("haproxy", "-db", "-f", folder / "haproxy.cfg", env=unpacked())
        self.wait_until(lambda: is_listening(port) and self.socket.exists(), "the start of HAProxy")

    def ask(self, command):
        with socket.socket(socket.AF_UNIX) as admin:
            admin.settimeout(30)
            admin.connect(str(self.socket))
            admin.sendall(f"{command}\n".encode())
            return admin.makefile().read()

    def stat(self, server, column):
        rows = csv.DictReader(self.ask("show stat").splitlines())
        return next(row[column] for row in rows if row["svname"] == server)
