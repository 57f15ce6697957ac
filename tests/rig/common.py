"""Paths, ports, processes, and waiting."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Callable, Iterator, Optional, TypeVar

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RIDDLE_BUILD", ROOT / "build"))

Found = TypeVar("Found")


def wait_for(probe: Callable[[], Optional[Found]], what: str, seconds: float = 30) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.005)
    return found


@contextmanager
def running(*command: str | Path) -> Iterator["subprocess.Popen[bytes]"]:
    """A server whose output is of no interest."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT) as process:
        try:
            yield process
        finally:
            process.terminate()


def riddle_json(*arguments: str | Path) -> list[Any]:
    output = subprocess.check_output([BUILD / "riddle", *arguments, "--json"])
    return [json.loads(line) for line in output.splitlines()]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def replace(path: Path, text: str) -> None:
    draft = path.with_suffix(".new")
    draft.write_text(text)
    draft.rename(path)


def memory_megabytes(pid: int, kind: str = "VmRSS") -> float:
    """VmHWM is the peak."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split(f"{kind}:")[1].split()[0]) / 1024


def cpu_seconds(pid: int) -> float:
    """Of all the process's threads and descendants, past and present."""
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    own = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return own + sum(cpu_seconds(int(child)) for child in children)
