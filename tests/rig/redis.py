"""A real Redis on loopback."""

import re
import subprocess
from pathlib import Path

from rig.common import Server, environment_of, free_port


class Redis(Server):
    """It stores nothing unless told to SAVE. `ask` reaches it by a socket of its own."""

    def __init__(self, folder: Path, *options: str | Path):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.socket = folder / "redis.sock"
        self.command: list[str | Path] = ["redis-server", "--bind", "127.0.0.1"]
        self.command += ["--port", str(self.port), "--dir", folder, "--save", ""]
        self.command += ["--unixsocket", self.socket, *options]
        self.start()

    def start(self) -> None:
        super().__init__(*self.command, env=environment_of("fleet"))
        self.wait_until(lambda: re.search("PONG|NOAUTH", self.ask("PING")), "the start of Redis")

    def ask(self, *words: str) -> str:
        command = ["redis-cli", "-s", str(self.socket), *words]
        env = environment_of("fleet")
        result = subprocess.run(command, capture_output=True, text=True, timeout=30, env=env)
        return result.stdout.strip()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait(30)
