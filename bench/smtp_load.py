"""SMTP clients that cost little, so that they hide little of what the server costs."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Sequence

from rig.mta import on_the_wire

ENVELOPE = [
    b"EHLO client.example.net\r\n",
    b"MAIL FROM:<a@sender.example>\r\n",
    b"RCPT TO:<b@discarded.example>\r\n",
    b"DATA\r\n",
]


def as_data(message: bytes) -> bytes:
    return on_the_wire(message.rstrip(b"\r\n")).replace(b"\n.", b"\n..") + b"\r\n.\r\n"


def session_seconds(port: int, data: bytes) -> float:
    start = time.perf_counter()
    with socket.create_connection(("127.0.0.1", port), 60) as smtp:
        for request in [b"", *ENVELOPE, data, b"QUIT\r\n"]:
            smtp.sendall(request)
            reply = smtp.recv(4096)
            assert reply[:1] in (b"2", b"3"), reply
    return time.perf_counter() - start


def send_all(port: int, all_data: Sequence[bytes], clients: int) -> list[float]:
    """A session for each message. Returns how long each took."""
    with ThreadPoolExecutor(clients) as pool:
        return list(pool.map(lambda data: session_seconds(port, data), all_data))
