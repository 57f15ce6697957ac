"""A working copy of a site: a trainer with its files and mail, and a node in the folder `node`."""

import json
import shutil
import subprocess
from pathlib import Path

from harness import SAMPLES, Daemon
from rig.common import BUILD

TEMPLATE = Path(__file__).with_name("site")
# The settings name this Redis. A working copy names its own.
STORED_URL = "redis://127.0.0.1:6379"
DESK = "-c desk/riddle.yaml"
MAIL = "mail/ham.mbox mail/spam.mbox mail/lunch.eml mail/prize.eml mail/voucher.eml"


def copy_site(source, target, old_url, new_url):
    shutil.copytree(source, target)
    for path in (target / "riddle.yaml", target / "node/riddle.yaml"):
        assert old_url in path.read_text()
        path.write_text(path.read_text().replace(old_url, new_url))


class SiteDaemon(Daemon):
    def __init__(self, folder, log_path, arguments):
        self.log_path = log_path
        self.command = [BUILD / "riddle", "serve", "--config", "riddle.yaml", *arguments]
        self.options = {"cwd": folder}
        self.start()


class Site:
    """Commands run in its folder, so that no path outside it gets into what is stored."""

    def __init__(self, folder, redis, servers, source=TEMPLATE):
        self.folder = folder / "site"
        self.learned = self.folder / "state/learned.yaml"
        self.redis = redis
        self.servers = servers
        copy_site(source, self.folder, STORED_URL, redis.url)
        if source == TEMPLATE:
            shutil.copytree(SAMPLES, self.folder / "mail")

    def attempt(self, line):
        command = [BUILD / "riddle", *line.split()]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=300)

    def run(self, line):
        result = self.attempt(line)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def json(self, line):
        return [json.loads(one) for one in self.run(line + " --json").splitlines()]

    def serve(self, *arguments, within="."):
        log_path = self.folder.parent / f"daemon{len(self.servers)}.log"
        self.servers.append(SiteDaemon(self.folder / within, log_path, arguments))
        return self.servers[-1]

    def hold_and_release(self):
        """Leaves the message Q1 held, and Q2 released and marked. Returns the running daemon."""
        daemon = self.serve(within="desk")
        for name, queue_id in [("lunch", "Q1"), ("prize", "Q2")]:
            options = f"--rcpt wary@example.test --rcpt robin@example.test --macro i={queue_id}"
            self.run(f"send -m {daemon.address} {options} mail/{name}.eml")
        self.run(f"release {DESK} --id Q2")
        return daemon

    def file_as(self, label, name):
        with open(self.folder / f"mail/{label}.mbox", "a") as mbox:
            text = (self.folder / "mail" / name).read_text()
            mbox.write(f"\nFrom someone@example.net Mon Mar 30 09:00:00 2026\n{text}")
