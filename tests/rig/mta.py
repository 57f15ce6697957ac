"""A real Postfix or Sendmail. Both need root."""

import os
import signal
import smtplib
import subprocess
from pathlib import Path
from typing import Sequence

from rig.common import ROOT, Server, end_of, environment_of, free_port, is_listening, text_of


def on_the_wire(text: str | bytes) -> bytes:
    data = text.encode() if isinstance(text, str) else text
    return b"\r\n".join(line.rstrip(b"\r") for line in data.split(b"\n"))


class Mta(Server):
    name = ""

    def __init__(self, folder: Path, milter: str, *settings: str):
        self.folder = folder
        self.port = free_port()
        self.script = ROOT / f"scripts/private-{self.name}"
        super().__init__(self.script, folder, str(self.port), milter, *settings)

    def connect(self, client: str = "127.0.0.1") -> smtplib.SMTP:
        try:
            return smtplib.SMTP("127.0.0.1", self.port, "client.example.net", 60, (client, 0))
        except smtplib.SMTPServerDisconnected as error:
            error.add_note(f"while waiting for the greeting of {self.name}\n{end_of(self.log())}")
            raise

    def code_without_milter(self) -> int:
        return 451

    def send(
        self,
        text: str | bytes,
        sender: str = "a@sender.example",
        to: Sequence[str] = ("b@example.test",),
        client: str = "127.0.0.1",
    ) -> dict[str, tuple[int, bytes]]:
        with self.connect(client) as smtp:
            return smtp.sendmail(sender, to, on_the_wire(text))

    def sendmail_command(self) -> list[str]:
        """What stands for /usr/sbin/sendmail."""
        return [str(self.script), "--client", str(self.folder)]

    def delivered(self) -> list[Path]:
        return sorted((self.folder / "mail/box/new").glob("*"))

    def take(self, count: int = 1) -> list[bytes]:
        """Waits for so many messages, and removes them from the mailbox."""
        self.wait_until(
            lambda: len(self.delivered()) >= count, f"{count} deliveries", seconds=max(30, count)
        )
        paths = self.delivered()
        messages = [path.read_bytes() for path in paths]
        for path in paths:
            path.unlink()
        assert len(messages) == count
        return messages


class Postfix(Mta):
    name = "postfix"

    def __init__(self, folder: Path, milter: str, *settings: str):
        super().__init__(folder, milter, *settings)
        self.wait_until(lambda: "daemon started" in self.log(), "the start of Postfix")

    def log(self) -> str:
        return super().log() + text_of(self.folder / "maillog")

    def environment(self) -> dict[str, str]:
        """For Postfix's commands."""
        return environment_of("postfix") | {"MAIL_CONFIG": str(self.folder / "etc")}

    def sendmail_command(self) -> list[str]:
        own = self.environment()
        names = ("PATH", "LD_LIBRARY_PATH", "MAIL_CONFIG")
        return ["env", *(f"{name}={own[name]}" for name in names), "sendmail"]

    def code_without_milter(self) -> int:
        """Later versions hang up by default."""
        command = ["postconf", "-h", "milter_default_action"]
        action = subprocess.check_output(command, text=True, env=self.environment(), timeout=60)
        return {"tempfail": 451, "shutdown": 421}[action.strip()]

    def submit(self, text: str, to: Sequence[str] = ("b@example.test",)) -> None:
        """As a program on the machine itself would."""
        command = ["sendmail", "-f", "cron@example.test", *to]
        env = self.environment()
        subprocess.run(command, input=text, text=True, env=env, check=True, timeout=60)

    def reload(self) -> None:
        before = self.log().count("reload --")
        # Postfix waits for a settings file that has only just been written.
        os.utime(self.folder / "etc/main.cf", (0, 0))
        self.process.send_signal(signal.SIGHUP)
        self.wait_until(lambda: self.log().count("reload --") > before, "the reload")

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
        self.wait_until(
            lambda: (folder / "pid").exists() and is_listening(self.port), "the start of Sendmail"
        )

    def submit(self, text: str, to: Sequence[str] = ("b@example.test",)) -> None:
        """As a program on the machine itself would."""
        command = [str(self.script), "--submit", str(self.folder)]
        envelope = ["HELO localhost", "MAIL FROM:<cron@example.test>"]
        envelope += [f"RCPT TO:<{address}>" for address in to]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as sendmail:
            assert sendmail.stdin and sendmail.stdout
            # It refuses a client that speaks out of turn.
            for line in [*envelope, "DATA", f"{text}.", "QUIT"]:
                reply = sendmail.stdout.readline()
                assert reply.startswith((b"2", b"3")), reply
                sendmail.stdin.write(on_the_wire(line + "\n"))
                sendmail.stdin.flush()

    def queued(self) -> list[Path]:
        return list(self.folder.glob("queue/qf*"))

    def held(self) -> list[Path]:
        return list(self.folder.glob("queue/hf*"))
