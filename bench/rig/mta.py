"""A real Postfix or Sendmail. Both need root."""

import os
import smtplib
import subprocess
from pathlib import Path
from typing import Sequence

from rig.common import ROOT, free_port, is_listening, wait_for


def on_the_wire(text: str | bytes) -> bytes:
    data = text.encode() if isinstance(text, str) else text
    return b"\r\n".join(line.rstrip(b"\r") for line in data.split(b"\n"))


class Mta:
    name = ""

    def __init__(self, folder: Path, milter: str, *settings: str):
        self.folder = folder
        self.port = free_port()
        self.script = ROOT / f"scripts/private-{self.name}"
        self.process = subprocess.Popen([self.script, folder, str(self.port), milter, *settings])

    def connect(self) -> smtplib.SMTP:
        return smtplib.SMTP("127.0.0.1", self.port, "client.example.net", timeout=60)

    def send(
        self,
        text: str | bytes,
        sender: str = "a@sender.example",
        to: Sequence[str] = ("b@example.test",),
    ) -> dict[str, tuple[int, bytes]]:
        with self.connect() as smtp:
            return smtp.sendmail(sender, to, on_the_wire(text))

    def delivered(self) -> list[Path]:
        return sorted((self.folder / "mail/box/new").glob("*"))

    def take(self, count: int = 1) -> list[bytes]:
        """Waits for so many messages, and removes them from the mailbox."""
        wait_for(lambda: len(self.delivered()) >= count, f"{count} deliveries", seconds=120)
        paths = self.delivered()
        messages = [path.read_bytes() for path in paths]
        for path in paths:
            path.unlink()
        assert len(messages) == count
        return messages

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait(30)


class Postfix(Mta):
    name = "postfix"

    def __init__(self, folder: Path, milter: str, *settings: str):
        super().__init__(folder, milter, *settings)
        wait_for(lambda: "daemon started" in self.log(), "Postfix")

    def log(self) -> str:
        path = self.folder / "maillog"
        return path.read_text(errors="replace") if path.exists() else ""

    def submit(self, text: str) -> None:
        """As a program on the machine itself would."""
        files = ROOT / "build/mta/postfix"
        paths = {
            "MAIL_CONFIG": str(self.folder / "etc"),
            "LD_LIBRARY_PATH": str(files / "usr/lib/postfix"),
        }
        command = [str(files / "usr/sbin/sendmail"), "-f", "cron@example.test", "b@example.test"]
        subprocess.run(command, input=text, text=True, env=os.environ | paths, check=True)

    def queued(self, *queues: str) -> list[Path]:
        queues = queues or ("maildrop", "incoming", "active", "deferred")
        found = (path for queue in queues for path in (self.folder / "spool" / queue).rglob("*"))
        return [path for path in found if path.is_file()]

    def held(self) -> list[Path]:
        return self.queued("hold")


class Sendmail(Mta):
    name = "sendmail"

    def __init__(self, folder: Path, milter: str, *settings: str):
        if milter.startswith("inet:"):
            _, host, port = milter.split(":")
            milter = f"inet:{port}@{host}"
        super().__init__(folder, milter, *settings)
        wait_for(lambda: (folder / "pid").exists() and is_listening(self.port), "Sendmail")

    def submit(self, text: str) -> None:
        """As a program on the machine itself would."""
        command = [str(self.script), "--submit", str(self.folder)]
        envelope = "HELO localhost\nMAIL FROM:<cron@example.test>\nRCPT TO:<b@example.test>\n"
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as sendmail:
            # It refuses a client that speaks before the greeting.
            assert sendmail.stdout and sendmail.stdout.readline().startswith(b"220")
            sendmail.communicate(on_the_wire(f"{envelope}DATA\n{text}.\nQUIT\n"))

    def queued(self) -> list[Path]:
        return list(self.folder.glob("queue/qf*"))

    def held(self) -> list[Path]:
        return list(self.folder.glob("queue/hf*"))
