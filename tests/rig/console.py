"""`riddle console`, and a client that is no browser."""

import re
import signal
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from pathlib import Path
from typing import Any, Optional
from urllib.parse import urlencode

from rig.common import BUILD, Server, riddle_json


class Console(Server):
    def __init__(self, config: Path, **options: Any):
        self.config = config
        super().__init__(BUILD / "riddle", "console", "--config", config, **options)
        self.wait_until(lambda: "http://" in self.log(), "the console's address")
        self.port = int(re.findall(r"http://\S+:(\d+)/", self.log())[0])
        self.url = f"http://127.0.0.1:{self.port}"

    def add_account(self, name: str, role: str) -> str:
        """Returns its password."""
        [made] = riddle_json("account", "add", name, "--role", role, "--config", self.config)
        return str(made["password"])

    def client_for(self, name: str, role: str) -> "Client":
        client = Client(self.port)
        assert client.sign_in(name, self.add_account(name, role)).status == 303
        return client

    def stop(self) -> None:
        super().stop()
        assert self.process.returncode in (0, -signal.SIGKILL), self.log()


@dataclass
class Reply:
    status: int
    headers: HTTPMessage
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode()


class Client:
    """It keeps its cookie and its forms' token, and follows no redirect."""

    def __init__(self, port: int):
        self.port = port
        self.cookie = ""
        self.token = ""

    def connect(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self.port, timeout=60)

    def request(
        self, method: str, path: str, body: Optional[bytes] = None, **headers: str
    ) -> Reply:
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        with closing(self.connect()) as connection:
            connection.request(method, path, body, {"Cookie": self.cookie} | named)
            response = connection.getresponse()
            self.cookie = response.headers.get("Set-Cookie", self.cookie).split(";")[0]
            return Reply(response.status, response.headers, response.read())

    def get(self, path: str, **headers: str) -> Reply:
        return self.request("GET", path, None, **headers)

    def post(self, path: str, fields: Optional[dict[str, Any]] = None, **headers: str) -> Reply:
        body = urlencode({"token": self.token} | (fields or {}), doseq=True)
        return self.request("POST", path, body.encode(), **headers)

    def sign_in(self, name: str, password: str, **headers: str) -> Reply:
        reply = self.post("/sign-in", {"name": name, "password": password}, **headers)
        if reply.status == 303:
            self.token = re.findall(r'name="token" value="(\w+)"', self.get("/account").text)[0]
        return reply
