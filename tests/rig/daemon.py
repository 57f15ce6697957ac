"""`riddle serve`, with its files in a folder."""

import re
import signal
import socket
import subprocess
from pathlib import Path
from typing import Any, Optional, Sequence

from rig.common import BUILD, wait_for


class Daemon:
    """`learned` is a second rule file, `wrapper` runs the daemon, and `options` go to Popen.

    With no `rules`, the `settings` are the whole file.
    """

    def __init__(
        self,
        folder: Path,
        rules: Optional[str],
        settings: str = "",
        listen: str = "inet:127.0.0.1:0",
        engine: str = "asio",
        learned: str = "",
        wrapper: Sequence[str] = (),
        **options: Any,
    ):
        self.folder = folder
        self.rules = folder / "rules.yaml"
        self.config = folder / "riddle.yaml"
        self.log_path = folder / "riddle.log"
        if rules is not None:
            self.rules.write_text(rules)
            settings = (
                f"version: 1\nrules: [rules.yaml, {learned}]\n"
                f"listen: {listen}\nengine: {engine}\n{settings}\n"
            )
        self.config.write_text(settings)
        self.command = [*wrapper, str(BUILD / "riddle"), "serve", "--config", str(self.config)]
        self.options = options
        self.start()

    def start(self) -> None:
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(self.command, stderr=log, **self.options)
        self.address = self.wait_for_log(r"[Ll]istening on (\S+)")[1]

    def log(self) -> str:
        return self.log_path.read_text()

    def wait_for_log(self, pattern: str) -> re.Match[str]:
        def probe() -> Optional[re.Match[str]]:
            ended = self.process.poll() is not None
            found = re.search(pattern, self.log())
            assert found or not ended, self.log()
            return found

        # Under ThreadSanitizer, loading a large list can take half a minute.
        return wait_for(probe, pattern, 120, self.log)

    def connect(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", int(self.address.split(":")[-1])), 60)

    def stop(self) -> None:
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            assert self.process.wait(60) == 0, self.log()
