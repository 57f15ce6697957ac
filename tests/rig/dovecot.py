"""A real Dovecot, which needs root."""

import imaplib
import smtplib
import socket
import subprocess
from pathlib import Path
from typing import Optional, Sequence

from rig.common import ROOT, Server, text_of
from rig.mta import on_the_wire

SCRIPT = ROOT / "scripts/private-dovecot"
PASSWORD = "secret"
# By version, the settings with which each user's ~/own.sieve runs.
OWN_SCRIPT = {
    "2.3": "protocol lmtp {\n mail_plugins = sieve\n}\nplugin {\n sieve = ~/own.sieve\n}\n",
    "2.4": "protocol lmtp {\n mail_plugins {\n sieve = yes\n }\n}\n"
    "sieve_script personal {\n driver = file\n path = ~/own.sieve\n}\n",
}


class Imap(imaplib.IMAP4):
    """Its host is the path of a unix socket."""

    def _create_socket(self, timeout: Optional[float]) -> socket.socket:
        client = socket.socket(socket.AF_UNIX)
        client.settimeout(60)
        client.connect(self.host)
        return client


class Dovecot(Server):
    def __init__(self, folder: Path, storage: str, users: Sequence[str]):
        """It also reads the files in `folder`/etc/dovecot/conf.d."""
        self.folder = folder
        self.set_users(users)
        super().__init__(SCRIPT, folder, storage)
        self.wait_until(lambda: "starting up" in self.log(), "the start of Dovecot")

    def log(self) -> str:
        return super().log() + text_of(self.folder / "log")

    def set_users(self, users: Sequence[str]) -> None:
        self.folder.mkdir(exist_ok=True)
        lines = [
            f"{user}:{{PLAIN}}{PASSWORD}:65534:65534::{self.folder}/home/{user}\n" for user in users
        ]
        (self.folder / "users").write_text("".join(lines))

    def deliver(self, user: str, text: str | bytes) -> None:
        with smtplib.LMTP(str(self.folder / "run/lmtp"), local_hostname="mx.example.test") as lmtp:
            lmtp.sendmail("a@sender.example", [user], on_the_wire(text))

    def move(self, user: str, subject: str, source: str, target: str) -> None:
        """As a mail client does. It makes the target if that is missing."""
        with Imap(str(self.folder / "run/imap")) as imap:
            imap.login(user, PASSWORD)
            imap.create(f'"{target}"')
            imap.select(f'"{source}"')
            [number] = imap.uid("SEARCH", "SUBJECT", f'"{subject}"')[1][0].split()
            imap.uid("STORE", number, "+FLAGS", "\\Seen")
            assert imap.uid("MOVE", number, f'"{target}"')[0] == "OK"

    def run(self, *command: str | Path) -> str:
        return run_with_dovecot(self.folder, *command)


def run_with_dovecot(folder: Path, *command: str | Path) -> str:
    (folder / "etc/dovecot/conf.d").mkdir(parents=True, exist_ok=True)
    return subprocess.check_output([SCRIPT, "--run", folder, *command], text=True, timeout=120)


def version_of_dovecot(folder: Path) -> str:
    return run_with_dovecot(folder, "/usr/sbin/dovecot", "--version")[:3]
