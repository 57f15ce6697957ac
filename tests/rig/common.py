"""Paths, ports, processes, and waiting."""

import errno
import json
import os
import random
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Callable, Iterator, Optional, Self, TypeVar

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RIDDLE_BUILD", ROOT / "build"))
UNPACKED = ROOT / "build/unpacked"

# So that no run depends on an earlier one, riddle has a cache only where it is given one.
os.environ["XDG_CACHE_HOME"] = os.devnull

# Below Linux's ephemeral ports.
PORTS = range(20_000, 32_000)
MAX_CLAIMS = 50
claims: list[socket.socket] = []

Found = TypeVar("Found")


def end_of(log: str) -> str:
    return log[-4000:]


def wait_for(
    probe: Callable[[], Optional[Found]],
    what: str,
    seconds: float = 30,
    log: Callable[[], str] = str,
) -> Found:
    """`log` gives that of the server that is waited for."""
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}\n{end_of(log())}"
        time.sleep(0.005)
    return found


def text_of(path: Path) -> str:
    return path.read_text(errors="replace") if path.exists() else ""


def environment_of(name: str) -> dict[str, str]:
    """For the programs that `unpack_packages` has put under this name; see `use_unpacked`."""
    files = UNPACKED / name
    libraries = [*files.glob("lib/*-linux-*"), *files.glob("usr/lib/*-linux-*")]
    own = ["usr/lib", "usr/lib/postfix", "usr/lib/dovecot"]
    return os.environ | {
        "PATH": f"{files}/usr/sbin:{files}/usr/bin:{os.environ['PATH']}",
        "LD_LIBRARY_PATH": ":".join(map(str, [*libraries, *(files / one for one in own)])),
    }


def with_false_clock(**settings: str) -> dict[str, str]:
    """An environment, with these settings of libfaketime."""
    [library] = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    return os.environ | {"LD_PRELOAD": str(library), "DONT_FAKE_MONOTONIC": "1"} | settings


class Server:
    """A process whose output goes to a log."""

    def __init__(self, *command: str | Path, **options: Any):
        self.output = tempfile.NamedTemporaryFile("a", prefix="riddle.")
        self.process = subprocess.Popen(command, stdout=self.output, stderr=self.output, **options)

    def log(self) -> str:
        return text_of(Path(self.output.name))

    def wait_until(self, probe: Callable[[], object], what: str, seconds: float = 30) -> None:
        def probe_while_running() -> bool:
            assert self.process.poll() is None, f"it ended before {what}\n{end_of(self.log())}"
            return bool(probe())

        wait_for(probe_while_running, what, seconds, self.log)

    def stop(self) -> None:
        self.process.terminate()
        wait_for(lambda: self.process.poll() is not None, "a server to stop", log=self.log)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


def riddle_json(*arguments: str | Path) -> list[Any]:
    output = subprocess.check_output([BUILD / "riddle", *arguments, "--json"])
    return [json.loads(line) for line in output.splitlines()]


def free_port() -> int:
    """One that the kernel gives to nobody by itself, and that no other process here is given."""
    for port in random.SystemRandom().sample(PORTS, 1000):
        claim = socket.socket(socket.AF_UNIX)
        try:
            claim.bind(f"\0riddle-port-{port}")
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            claim.close()
            continue
        claims.append(claim)
        if len(claims) > MAX_CLAIMS:
            claims.pop(0).close()
        return port
    raise AssertionError("no port is free")


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def replace(path: Path, text: str) -> None:
    draft = path.with_suffix(".new")
    draft.write_text(text)
    draft.rename(path)


@contextmanager
def small_disk(path: Path, megabytes: int, mode: int = 0o700) -> Iterator[Path]:
    """A file system in memory, which needs root."""
    path.mkdir()
    options = f"size={megabytes}m,mode={mode:o}"
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "none", path], check=True)
    try:
        yield path
    finally:
        subprocess.run(["umount", "--lazy", path], check=True)


def fill_disk(disk: Path, bytes_left: int = 0) -> Path:
    """Returns the file that fills a `small_disk`."""
    with open(disk / "filler", "wb", buffering=0) as filler:
        try:
            for _ in range(1 << 16):
                filler.write(bytes(1 << 16))
        except OSError as error:
            assert error.errno == errno.ENOSPC
        filler.truncate(max(0, filler.tell() - bytes_left))
    return disk / "filler"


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
