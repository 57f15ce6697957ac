"""A real Postfix of the test's own."""

import os
import smtplib
import socket
import subprocess

from harness import ROOT, wait_for


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def on_the_wire(text):
    data = text.encode() if isinstance(text, str) else text
    return b"\r\n".join(line.rstrip(b"\r") for line in data.split(b"\n"))


class Postfix:
    def __init__(self, folder, milter, *settings):
        self.folder = folder
        self.port = free_port()
        script = ROOT / "scripts/private-postfix"
        self.process = subprocess.Popen([script, folder, str(self.port), milter, *settings])
        wait_for(lambda: "daemon started" in self.log(), "Postfix")

    def log(self):
        path = self.folder / "maillog"
        return path.read_text(errors="replace") if path.exists() else ""

    def connect(self):
        return smtplib.SMTP("127.0.0.1", self.port, "client.example.net", timeout=60)

    def send(self, text, sender="a@sender.example", to=("b@example.test",)):
        with self.connect() as smtp:
            return smtp.sendmail(sender, to, on_the_wire(text))

    def submit(self, text):
        """As a program on the machine itself would."""
        files = ROOT / "build/mta/postfix"
        paths = {"MAIL_CONFIG": self.folder / "etc", "LD_LIBRARY_PATH": files / "usr/lib/postfix"}
        command = [files / "usr/sbin/sendmail", "-f", "cron@example.test", "b@example.test"]
        subprocess.run(command, input=text, text=True, env=os.environ | paths, check=True)

    def delivered(self):
        return sorted((self.folder / "mail/box/new").glob("*"))

    def take(self, count=1):
        """Waits for so many messages, and removes them from the mailbox."""
        wait_for(lambda: len(self.delivered()) >= count, f"{count} deliveries", seconds=120)
        paths = self.delivered()
        messages = [path.read_bytes() for path in paths]
        for path in paths:
            path.unlink()
        assert len(messages) == count
        return messages

    def stop(self):
        self.process.terminate()
        self.process.wait(30)
