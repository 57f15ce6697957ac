import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from harness import Daemon, need
from made_up_mail import write_mailboxes
from postfix import Postfix


@pytest.fixture
def folder():
    """Unlike tmp_path, one that an MTA's users may enter, and short enough for a socket."""
    path = Path(tempfile.mkdtemp(prefix="riddle."))
    path.chmod(0o755)
    yield path
    shutil.rmtree(path)


@pytest.fixture
def write(folder):
    def write_file(name, content):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def mailboxes(folder):
    def make(*arguments, name="mail", **options):
        return write_mailboxes(folder / name, *arguments, **options)

    return make


@pytest.fixture
def servers(folder):
    started = []
    yield started
    for server in reversed(started):
        server.stop()


@pytest.fixture
def serve(folder, servers):
    def start(*arguments, **options):
        servers.append(Daemon(folder, *arguments, **options))
        return servers[-1]

    return start


@pytest.fixture
def postfix(folder, servers):
    need(os.geteuid() == 0, "a real Postfix needs root")

    def start(daemon, *settings):
        servers.append(Postfix(folder / "postfix", daemon.address, *settings))
        return servers[-1]

    return start


@pytest.fixture(scope="session")
def public_data():
    path = Path(os.environ.get("RIDDLE_TEST_DATA", "unset"))
    need((path / "corpus/unpack").exists(), "set RIDDLE_TEST_DATA to run the tests on public mail")
    return path


@pytest.fixture(scope="session")
def corpora(public_data):
    with tempfile.TemporaryDirectory() as path:
        subprocess.run([sys.executable, public_data / "corpus/unpack", path], check=True)
        yield Path(path)


@pytest.fixture(params=["spamassassin", "csdmc2010"])
def corpus(corpora, request):
    return corpora / request.param
