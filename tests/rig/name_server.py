"""A real DNS server, NSD, on loopback. It holds the root zone, so it never asks anybody else."""

import heapq
import select
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Callable, Iterable, Optional

from rig.common import Server, environment_of, free_port, is_listening

HEADER_BYTES = 12


def txt(name: str, text: str) -> str:
    """A line of a zone."""
    escaped = [c if c.isalnum() and c.isascii() else f"\\{ord(c):03}" for c in text]
    pieces = ["".join(escaped[at : at + 255]) for at in range(0, len(text) or 1, 255)]
    return f"{name} TXT " + " ".join(f'"{piece}"' for piece in pieces)


class NameServer(Server):
    """Each record is a line such as `a.example A 192.0.2.1`, and lives `seconds` in a cache."""

    def __init__(
        self,
        folder: Path,
        records: Iterable[str],
        port: int = 0,
        seconds: int = 300,
        host: str = "127.0.0.1",
    ):
        self.port = port or free_port()
        self.address = f"{host}:{self.port}"
        folder.mkdir(exist_ok=True)
        top = f"$ORIGIN .\n$TTL {seconds}\n. SOA ns. admin. 1 1 1 1 {seconds}\n. NS ns.\n"
        (folder / "zone").write_text(top + "".join(line + "\n" for line in records))
        (folder / "nsd.conf").write_text(
            f"""server:
              ip-address: {host}@{self.port}
              username: ""
              zonesdir: "{folder}"
              zonelistfile: "zone.list"
              xfrdfile: ""
              xfrdir: "{folder}"
              pidfile: ""
              database: ""
              rrl-ratelimit: 0
              verbosity: 2
            remote-control:
              control-enable: no
            zone:
              name: "."
              zonefile: "zone"
            """
        )
        super().__init__("nsd", "-d", "-c", folder / "nsd.conf", env=environment_of("nsd"))
        self.wait_until(lambda: "nsd started" in self.log(), "the start of NSD")
        assert "error" not in self.log(), self.log()

    def stop(self) -> None:
        super().stop()
        # Its children hold the port a moment longer.
        deadline = time.monotonic() + 10
        while is_listening(self.port) and time.monotonic() < deadline:
            time.sleep(0.01)


def name_in(query: bytes) -> str:
    labels, at = [], HEADER_BYTES
    while query[at]:
        labels.append(query[at + 1 : at + 1 + query[at]].decode("latin-1"))
        at += 1 + query[at]
    return ".".join(labels).lower()


class Relay:
    """Stands before a server, for UDP. It notes each name that is asked, and holds the answer back
    for `delay(name)` seconds; for None it gives none. `change` may damage an answer."""

    def __init__(self, server: NameServer, delay: Callable[[str], Optional[float]] = lambda _: 0):
        self.delay = delay
        self.change: Callable[[bytes], bytes] = lambda answer: answer
        self.asked: list[str] = []
        self.front, self.back = (socket.socket(type=socket.SOCK_DGRAM) for _ in range(2))
        self.front.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
        self.front.bind(("127.0.0.1", free_port()))
        self.back.connect(("127.0.0.1", server.port))
        self.back.settimeout(5)
        self.address = f"127.0.0.1:{self.front.getsockname()[1]}"
        self.is_running = True
        self.thread = threading.Thread(target=self.run)
        self.thread.start()

    def run(self) -> None:
        due: list[tuple[float, bytes, tuple[str, int]]] = []
        while self.is_running:
            wait = max(0, due[0][0] - time.monotonic()) if due else 0.05
            if select.select([self.front], [], [], min(wait, 0.05))[0]:
                query, client = self.front.recvfrom(4096)
                self.asked.append(name_in(query))
                if (delay := self.delay(self.asked[-1])) is not None:
                    with suppress(OSError):
                        self.back.send(query)
                        answer = self.change(self.back.recv(4096))
                        heapq.heappush(due, (time.monotonic() + delay, answer, client))
            while due and due[0][0] <= time.monotonic():
                self.front.sendto(*heapq.heappop(due)[1:])

    def log(self) -> str:
        return "\n".join(self.asked)

    def stop(self) -> None:
        self.is_running = False
        self.thread.join()
        self.front.close()
        self.back.close()
