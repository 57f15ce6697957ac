"""Debian under its own systemd, in a container. It shares the caller's network namespace."""

import imaplib
import os
import re
import smtplib
import subprocess
from contextlib import suppress
from pathlib import Path

from rig.common import Server, is_listening, text_of, wait_for
from rig.mta import on_the_wire

PASSWORD = "secret"
# Mounting cgroup2 anew would change its options for the whole machine.
CGROUPS = """
    [ -e /sys/fs/cgroup/cgroup.controllers ] || mount --bind /sys/fs/cgroup/unified /sys/fs/cgroup
    cgroup=/sys/fs/cgroup/$1
"""
# With bpf, systemd can filter a unit's addresses.
START = f"""{CGROUPS}
    mkdir "$cgroup" && echo $$ >"$cgroup/cgroup.procs"
    exec systemd-nspawn --quiet --boot --directory "$0" --machine "$1" --register=no --keep-unit \
        --resolv-conf=off --link-journal=no --system-call-filter=bpf --console=pipe </dev/null
"""
REMOVE_CGROUP = CGROUPS + 'find "$cgroup" -depth -type d -exec rmdir {} +'
# What nspawn ends with when the container asks to be started again.
REBOOTED = 133


class Guest:
    def __init__(self, folder):
        self.folder = folder
        self.name = f"riddle-boot-{os.getpid()}"

    def with_cgroups(self, script):
        return ["unshare", "--mount", "sh", "-ec", script, self.folder, self.name]

    def start(self):
        self.container = Server(*self.with_cgroups(START))
        self.container.wait_until(self.find_systemd, "the start of systemd")
        state = self.run("systemctl is-system-running --wait || systemctl --failed")
        assert state == "running", state

    def find_systemd(self):
        """nspawn's other child has the machine's own root, where no command may ever run."""
        pid = self.container.process.pid
        for child in text_of(Path(f"/proc/{pid}/task/{pid}/children")).split():
            root = Path(f"/proc/{child}/root")
            with suppress(OSError):
                if root.samefile(self.folder) and (root / "run/dbus/system_bus_socket").exists():
                    return child
        return None

    def enter(self):
        assert (init := self.find_systemd()), self.container.log()
        return ["nsenter", "--all", "--target", init]

    def stop(self):
        self.container.process.terminate()
        self.container.process.wait(120)
        subprocess.run(self.with_cgroups(REMOVE_CGROUP), check=True)

    def reboot(self):
        subprocess.run([*self.enter(), "systemctl", "reboot"])
        assert self.container.process.wait(120) == REBOOTED
        self.stop()
        self.start()

    def run(self, script):
        """As root, in /srv. Returns all that it printed."""
        environment = ["PATH=/usr/local/bin:/usr/sbin:/usr/bin", "DEBIAN_FRONTEND=noninteractive"]
        command = [*self.enter(), "env", "-i", "-C", "/srv", "HOME=/root"]
        result = subprocess.run(
            [*command, *environment, "bash", "-ec", script],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        print(f"# {script.strip()}\n{result.stdout}")
        assert result.returncode == 0, f"{script}\n{result.stdout}"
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
