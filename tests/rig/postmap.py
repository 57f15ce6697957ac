"""What Postfix's own tables say of a message, by the real postmap."""

import os
import re
import subprocess
from pathlib import Path

from rig.common import UNPACKED, environment_of

# By Postfix's action, riddle's.
ACTIONS = {"REJECT": "reject", "DISCARD": "discard", "HOLD": "quarantine", "REDIRECT": "redirect"}


class Postmap:
    def __init__(self, folder: Path):
        folder.mkdir(parents=True)
        libraries = UNPACKED / "postmap/usr/lib/postfix"
        (folder / "dynamicmaps.cf").write_text("pcre postfix-pcre.so dict_pcre_open\n")
        (folder / "main.cf").write_text(
            f"compatibility_level = 3.6\nmeta_directory = {folder}\nshlib_directory = {libraries}\n"
            "mail_owner = nobody\nsetgid_group = mail\ndefault_privs = daemon\n"
            "myhostname = mx.example.test\ninet_protocols = ipv4\n"
        )
        # Postfix waits for a settings file that has only just been written.
        os.utime(folder / "main.cf", (0, 0))
        self.environment = environment_of("postmap") | {"MAIL_CONFIG": str(folder)}

    def results(self, table: str, message: bytes) -> list[str]:
        """Those of `ACTIONS`, with their text, in the order of the message."""
        mode = "-bmq" if "body_checks" in table else "-hmq"
        command = ["postmap", mode, "-", table]
        run = subprocess.run(command, input=message, env=self.environment, capture_output=True)
        assert b"fatal" not in run.stderr, run.stderr
        found = re.findall(
            rf"(?m)\t((?:{'|'.join(ACTIONS)}) line \d+|REDIRECT \S+)$", run.stdout.decode("latin-1")
        )
        return list(found)
