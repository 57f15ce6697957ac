"""Passwords, ACL users, TLS and unix sockets."""

import re
import subprocess

import pytest

from fleet_servers import Trainer
from harness import riddle
from rig.common import ROOT, free_port

SECRET = "s3cret#word"


def assert_followed(trainer, node):
    node.wait_for_generation(trainer.publish("first"))
    assert node.rule_in_use() == "first"


def test_a_unix_socket_and_a_password_saved_on_windows(folder, write, start_redis, start_node):
    url = f"unix:{start_redis('--requirepass', SECRET).socket}"
    access = {"password_file": write("password", f"\ufeff{SECRET}\r\n")}
    assert_followed(Trainer(folder / "trainer", redis=url, **access), start_node(url, **access))


def test_two_fleets_share_a_redis_in_two_databases(folder, redis, start_node):
    Trainer(folder / "other", redis=redis.url).publish("other")
    url = redis.url + "/3"
    assert_followed(Trainer(folder / "trainer", redis=url), start_node(url))
    assert "id: other" in redis.ask("GET", "riddle:rules")


def test_the_manuals_users_suffice_and_a_node_cannot_publish(
    folder, write, start_redis, start_node
):
    users = re.findall(r"(?m)^user .*\n", (ROOT / "docs/fleet.md").read_text())
    redis = start_redis("--aclfile", write("users", "".join(users).replace("PASSWORD", SECRET)))
    password = write("password", SECRET)
    trainer = Trainer(folder / "trainer", redis=redis.url, user="trainer", password_file=password)
    node = start_node(redis.url, user="node", password_file=password)
    assert_followed(trainer, node)
    assert list(trainer.nodes()) == ["node"]

    node.learned.write_text("version: 1\nrules: []\n")
    assert "NOPERM" in riddle("publish", "--config", node.config, status=1).stderr


@pytest.mark.parametrize("options", [("--requirepass", "other"), ("--rename-command", "AUTH", "")])
def test_a_refused_password_is_never_shown(folder, write, start_redis, start_node, options):
    redis = start_redis(*options)
    password = write("password", SECRET)
    node = start_node(redis.url, password_file=password)
    node.wait_for_log("refuses the login")
    told = riddle("fleet", "--config", node.config, status=1).stderr
    assert "refuses the login" in told
    assert SECRET not in told + node.log() + node.get("/metrics")[1]


def test_a_new_password_needs_no_restart(write, start_redis, start_node):
    node = start_node(start_redis("--requirepass", SECRET).url, password_file=write("word", "old"))
    node.wait_for_problem("unreachable")
    write("word", SECRET)
    node.wait_for_problem("empty")


@pytest.mark.parametrize(
    "password, words",
    [(None, "set fleet.password_file"), ("", "password alone"), ("a\nb\n", "password alone")],
)
def test_a_missing_password_is_named(folder, write, start_redis, password, words):
    access = {} if password is None else {"password_file": write("password", password)}
    trainer = Trainer(folder / "trainer", redis=start_redis("--requirepass", SECRET).url, **access)
    assert words in trainer.run("fleet", status=1).stderr


@pytest.mark.parametrize(
    "fleet, words",
    [
        ({"redis": f"redis://:{SECRET}@127.0.0.1"}, "password_file"),
        ({"redis": f"unix:/run/r.sock?password={SECRET}"}, "password_file"),
        ({"redis": "127.0.0.1:6379"}, "redis://HOST:PORT"),
        ({"redis": "redis://127.0.0.1:70000"}, "redis://HOST:PORT"),
        ({"redis": "redis://127.0.0.1", "ca_file": "ca.pem"}, "rediss://"),
        ({"redis": "redis://127.0.0.1", "user": "node"}, "needs a password_file"),
        ({"redis": "redis://127.0.0.1", "password": SECRET}, "password_file"),
    ],
)
def test_wrong_settings_are_named_without_the_secret(folder, fleet, words):
    result = riddle("check", Trainer(folder, **fleet).config, status=1)
    assert words in result.stdout + result.stderr and SECRET not in result.stdout + result.stderr


def certificate(folder, name, address):
    """Its own authority, with its key in the same file."""
    path = folder / f"{name}.pem"
    command = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", f"/CN={name}"]
    command += ["-addext", f"subjectAltName=IP:{address}", "-keyout", "-"]
    path.write_bytes(subprocess.run(command, capture_output=True, check=True).stdout)
    return path


@pytest.fixture
def start_tls(folder, start_redis):
    def start(address="127.0.0.1"):
        server, client = certificate(folder, "server", address), certificate(folder, "mx", address)
        port = str(free_port())
        files = ["--tls-cert-file", server, "--tls-key-file", server, "--tls-ca-cert-file", client]
        start_redis("--tls-port", port, *files)
        return f"rediss://127.0.0.1:{port}", {"ca_file": server, "cert_file": client}

    return start


def test_tls_with_a_client_certificate(folder, start_tls, start_node):
    url, access = start_tls()
    trainer = Trainer(folder / "trainer", redis=url, **access)
    assert_followed(trainer, start_node(url, key_file=access["cert_file"], **access))


@pytest.mark.parametrize(
    "address, left_out, words",
    [
        ("127.0.0.1", "ca_file", "certificate is refused: self-signed"),
        ("127.0.0.2", "", "certificate is refused: IP address mismatch"),
        ("127.0.0.1", "cert_file", "certificate required|closed the connection|TLS failed"),
    ],
)
def test_tls_trusts_no_stranger(folder, start_tls, address, left_out, words):
    url, access = start_tls(address)
    access.pop(left_out, None)
    trainer = Trainer(folder / "trainer", redis=url, **access)
    assert re.search(words, trainer.run("fleet", status=1).stderr)
