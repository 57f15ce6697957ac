"""Debian under its own systemd, in a container. It shares the caller's network namespace."""

import imaplib
import os
import re
import smtplib
import subprocess
from pathlib import Path

from rig.common import Server, is_listening, wait_for
from rig.mta import on_the_wire

PASSWORD = "secret"
# In a cgroup of its own. With bpf, systemd can filter a unit's addresses.
START = """
    mount -t cgroup2 none /sys/fs/cgroup
    mkdir /sys/fs/cgroup/$1 && echo $$ >/sys/fs/cgroup/$1/cgroup.procs
    systemd-nspawn --quiet --boot --directory "$0" --machine "$1" --register=no --keep-unit \
        --resolv-conf=off --link-journal=no --system-call-filter=bpf --console=pipe </dev/null
"""
REMOVE_CGROUP = """
    mount -t cgroup2 none /sys/fs/cgroup
    find /sys/fs/cgroup/$0 -depth -type d -exec rmdir {} +
"""
# What nspawn ends with when the container asks to be started again.
REBOOTED = 133


def child_of(pid):
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return children[0] if children else None


class Guest:
    def __init__(self, folder):
        self.folder = folder
        self.name = f"riddle-boot-{os.getpid()}"
        self.start()

    def start(self):
        self.container = Server("unshare", "--mount", "sh", "-ec", START, self.folder, self.name)
        self.container.wait_until(self.find_systemd, "the start of systemd")
        state = self.run("systemctl is-system-running --wait || systemctl --failed")
        assert state == "running", state

    def find_systemd(self):
        try:
            self.init = child_of(child_of(self.container.process.pid))
        except OSError:
            return False
        return Path(f"/proc/{self.init}/root/run/dbus/system_bus_socket").exists()

    def shut_down(self, command):
        subprocess.run(["nsenter", "--all", "--target", self.init, "systemctl", command])
        status = self.container.process.wait(120)
        subprocess.run(["unshare", "--mount", "sh", "-ec", REMOVE_CGROUP, self.name], check=True)
        return status

    def reboot(self):
        assert self.shut_down("reboot") == REBOOTED
        self.start()

    def run(self, script, status=0):
        """As root, in /srv. Returns all that it printed."""
        environment = ["PATH=/usr/local/bin:/usr/sbin:/usr/bin", "DEBIAN_FRONTEND=noninteractive"]
        command = [
            "nsenter",
            "--all",
            "--target",
            self.init,
            "env",
            "-i",
            "-C",
            "/srv",
            "HOME=/root",
        ]
        result = subprocess.run(
            [*command, *environment, "bash", "-ec", script],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        print(f"# {script.strip()}\n{result.stdout}")
        assert result.returncode == status, f"{script}\n{result.stdout}"
        return result.stdout.strip()

    def path(self, name):
        return self.folder / name.lstrip("/")

    def write(self, name, text):
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        self.path(name).write_text(text)

    def show(self, unit, name):
        return self.run(f"systemctl show --value --property {name} {unit}")

    def log(self, unit="riddle"):
        command = ["journalctl", "--directory", self.path("/var/log/journal"), "-qocat", "-u", unit]
        return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout

    def wait_for_log(self, pattern, unit="riddle", seen="", seconds=30):
        """In what the unit has logged after `seen`."""

        def probe():
            return re.search(pattern, self.log(unit)[len(seen) :])

        return wait_for(probe, pattern, seconds, lambda: self.log(unit))

    def send(self, text, sender="a@sender.example"):
        wait_for(lambda: is_listening(25), "Postfix")
        with smtplib.SMTP("127.0.0.1", 25, "client.sender.example", 60) as smtp:
            smtp.sendmail(sender, "robin@example.test", on_the_wire(text))

    def imap(self):
        client = imaplib.IMAP4("127.0.0.1", timeout=60)
        client.login("robin", PASSWORD)
        return client

    def mail_in(self, folder):
        maildir = self.path("/home/robin/Maildir") / ("" if folder == "INBOX" else f".{folder}")
        return [path.read_text() for half in ("cur", "new") for path in maildir.glob(f"{half}/*")]
