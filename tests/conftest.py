import ctypes
import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from console_site import ConsoleSite, Page
from fleet_servers import Node, unpacked
from harness import Daemon, need
from journal_desk import RULES, Desk, journal_settings
from made_up_mail import write_mailboxes
from mail_host import MailHost
from rig.common import BUILD
from rig.mta import Postfix, Sendmail
from rig.name_server import NameServer, Relay
from rig.redis import Redis
from signed_mail import LISTED, PARTNER, STRANGER, usual_zone

pytest_plugins = ["whole_run"]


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
def engine():
    """Unless a test is marked with `on_both_engines`."""
    return "asio"


@pytest.fixture
def serve(folder, servers, engine):
    def start(*arguments, **options):
        servers.append(Daemon(folder, *arguments, engine=engine, **options))
        return servers[-1]

    return start


@pytest.fixture
def desk(serve):
    def start(rules=RULES, settings="", **journal):
        return Desk(serve(rules, journal_settings(**journal) + settings))

    return start


@pytest.fixture
def root():
    need(os.geteuid() == 0, "this needs root")


def starter(kind, folder, servers):
    def start(daemon, *settings, address=None):
        servers.append(kind(folder / kind.name, address or daemon.address, *settings))
        return servers[-1]

    return start


@pytest.fixture
def postfix(root, folder, servers):
    return starter(Postfix, folder, servers)


@pytest.fixture(params=[Postfix, Sendmail])
def either_mta(root, folder, servers, request):
    return starter(request.param, folder, servers)


@pytest.fixture
def name_server(folder, servers):
    def start(records=None, **options):
        zone = usual_zone() if records is None else records
        servers.append(NameServer(folder / f"nsd{len(servers)}", zone, **options))
        return servers[-1]

    return start


@pytest.fixture
def relay(name_server, servers):
    def start(records=None, delay=lambda name: 0, **options):
        servers.append(Relay(name_server(records, **options), delay))
        return servers[-1]

    return start


@pytest.fixture
def own_network(root):
    """The test, and all that it starts, has only loopback, with a few more addresses on it."""
    new_network = 0x40000000
    libc = ctypes.CDLL(None)
    with open("/proc/thread-self/ns/net") as before:
        assert libc.unshare(new_network) == 0
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            for address in (PARTNER, LISTED, STRANGER):
                subprocess.run(["ip", "address", "add", address, "dev", "lo"], check=True)
            yield
        finally:
            assert libc.setns(before.fileno(), new_network) == 0


def made_once(name, *command):
    """A folder that `command` fills for all the workers of a run. No test may change it."""
    path = Path(os.environ["RIDDLE_SHARED_FOLDER"]) / name
    with open(path.with_suffix(".lock"), "a+") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.with_suffix(".done").exists():
            subprocess.run([*command, path], check=True)
            path.with_suffix(".done").touch()
    return path


@pytest.fixture(scope="session")
def public_data():
    path = Path(os.environ.get("RIDDLE_TEST_DATA", "unset"))
    need((path / "corpus/unpack").exists(), "set RIDDLE_TEST_DATA to run the tests on public mail")
    return path


@pytest.fixture(scope="session")
def corpora(public_data):
    return made_once("corpora", sys.executable, public_data / "corpus/unpack")


@pytest.fixture(params=["spamassassin", "csdmc2010"])
def corpus(corpora, request):
    return corpora / request.param


@pytest.fixture
def host(folder):
    return MailHost(folder)


@pytest.fixture(scope="session")
def installed():
    return made_once("installed", "cmake", "--install", BUILD, "--prefix")


@pytest.fixture
def start_redis(folder, servers):
    unpacked()

    def start(*options):
        servers.append(Redis(folder, *options))
        return servers[-1]

    return start


@pytest.fixture
def redis(start_redis):
    return start_redis()


@pytest.fixture
def start_node(folder, servers):
    def start(url, name="node", **fleet):
        servers.append(Node(folder / name, redis=url, **fleet))
        return servers[-1]

    return start


@pytest.fixture(scope="session")
def browser():
    """It reaches only loopback. Its tests share the xdist group `browser`, so one serves all."""
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    quiet = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    quiet += " disable-component-update disable-sync no-proxy-server"
    for flag in quiet.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument("--" + flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


@pytest.fixture
def console_site(host, servers):
    def start(*arguments, **options):
        return ConsoleSite(host, servers, *arguments, **options)

    return start


@pytest.fixture
def mail_site(root, console_site):
    """With Postfix, and with rules that were learned."""
    site = console_site()
    site.start_postfix()
    site.retrain()
    return site


@pytest.fixture
def page(browser):
    page = Page(browser)
    yield page
    page.close()
