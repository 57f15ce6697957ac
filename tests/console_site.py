"""A site with a daemon, a journal and a console, and a person at a browser."""

import fcntl
import html
import re
import signal
import time
from contextlib import contextmanager

from selenium.common.exceptions import JavascriptException, WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from harness import Daemon, message, tags_of
from journal_desk import RULES, Desk, journal_settings
from made_up_mail import KEYWORDS
from rig.common import free_port, wait_for
from rig.console import Console
from rig.mta import Postfix

ANN, BOB = "ann@example.test", "bob@example.test"


def draft(name="pills", word="pills", outcome="then: spam"):
    return f"- id: {name}\n  when:\n    - body: {{has: {word}}}\n  {outcome}\n"


def text_in(reply):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", reply.text)).split())


def done(client, path, fields=None):
    """What the next page says of an action."""
    reply = client.post(path, {"back": "/account"} | (fields or {}))
    return text_in(client.get(reply.headers["Location"]) if reply.status == 303 else reply)


@contextmanager
def kept_waiting(path):
    """Another process that opens the file waits for the lease on it, for up to 45 seconds."""
    with open(path, "r+") as file:
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        yield


class ConsoleSite(Desk):
    def __init__(self, host, servers, rules=RULES, settings="", console="", journal=True):
        self.host, self.servers = host, servers
        settings += f'\nconsole: {{listen: "127.0.0.1:0", {console}}}\n{host.settings}'
        settings += journal_settings(copies="all") if journal else ""
        listen = f"inet:127.0.0.1:{free_port()}"
        servers.append(Daemon(host.folder, rules, settings, listen, learned="state/learned.yaml"))
        super().__init__(servers[-1])
        self.files = host.state / "console"
        self.start_console()

    def start_console(self, **options):
        self.console = Console(self.daemon.config, **options)
        self.servers.append(self.console)

    def client(self, name="ada", role="admin"):
        return self.console.client_for(name, role)

    def start_postfix(self):
        self.postfix = Postfix(self.host.folder / "postfix", self.daemon.address)
        self.servers.append(self.postfix)
        self.release_into(self.postfix)

    def retrain(self):
        self.host.retrain("--force")
        self.wait_for_label("spam", self.host.text(KEYWORDS["spam"]))

    def wait_for_label(self, label, text, to=ANN, sender="jo@sender.example"):
        """Until the daemon has loaded a change."""

        def has_label():
            changes = self.daemon.send(text, "--rcpt", to, "--mail-from", sender)["changes"]
            return any(str(one.get("value")).strip().startswith(label + ";") for one in changes)

        wait_for(has_label, f"the label {label}", log=self.daemon.log)

    def expect_delivery_as(self, label, text, to=ANN):
        """Through Postfix. Returns the header."""
        self.wait_for_label(label, text, to)
        self.postfix.send(text, "jo@sender.example", [to])
        [tag] = tags_of(self.postfix.take()[0])
        assert tag.startswith(label.encode() + b";")
        return tag.decode()

    def receive(self, body, subject, to=(ANN,), text=None):
        """Through Postfix, if it runs. Returns the journal's id."""
        text = text or message(body, subject)
        if hasattr(self, "postfix"):
            self.postfix.send(text, "jo@sender.example", to)
        else:
            self.daemon.send(text, *(word for one in to for word in ("--rcpt", one)))
        return self.rows(1, "--subject", subject)[0]["id"]


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.resize(1280)
        browser.get_log("browser")

    def close(self):
        self.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
        self.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})
        self.browser.execute_cdp_cmd("Network.clearBrowserCookies", {})
        complaints = self.complaints()
        self.browser.get("about:blank")
        assert complaints == []

    def complaints(self):
        """A script's error, or anything that the content security policy stopped."""
        logged = [entry["message"] for entry in self.browser.get_log("browser")]
        return [line for line in logged if "the server responded with a status" not in line]

    def resize(self, width, scheme="light"):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def sign_in(self, site, name="ada", role="admin", path="/account"):
        self.url = site.console.url
        password = site.console.add_account(name, role)
        self.open(path)
        self.fill(name=name, password=password)
        self.press("Sign in")
        return self

    def open(self, path):
        self.browser.get(self.url + path)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(one => one.innerText)"
        return [" ".join(one.split()) for one in self.browser.execute_script(script, selector)]

    def text(self, selector="main"):
        return " ".join(self.texts(selector))

    def wait_for(self, words, selector="main", seconds=60):
        def has_them():
            time.sleep(0.05)
            try:
                return words in self.text(selector)
            except JavascriptException:
                # The page is being loaded again.
                return False

        wait_for(has_them, repr(words), seconds, self.text)

    def wait_for_jobs(self):
        wait_for(lambda: not self.all("[data-live]"), "the page's jobs", 60, self.text)

    def fill(self, **values):
        for name, value in values.items():
            field = self.one(f"main [name={name}]:not([type=hidden])")
            if field.tag_name == "select":
                Select(field).select_by_value(value)
            else:
                field.clear()
                field.send_keys(value)

    def control(self, words):
        """The first that is shown with this text or label; those of the navigation come last."""
        script = """return ["main :is(a, button, summary)", "body > header :is(a, button)"]
            .flatMap(selector => [...document.querySelectorAll(selector)])
            .find(one => one.checkVisibility()
                && [one.textContent.trim(), one.ariaLabel].includes(arguments[0]))"""
        found = self.browser.execute_script(script, words)
        assert found, f"there is no {words} in: {self.text()}"
        return found

    def leave_by(self, act):
        """Waits for the next page."""
        self.browser.execute_script("window.isOld = true")
        act()

        def has_arrived():
            try:
                return self.browser.execute_script(
                    "return !window.isOld && document.readyState === 'complete'"
                )
            except WebDriverException:
                return False

        wait_for(has_arrived, "the next page")

    def press(self, words):
        self.leave_by(self.control(words).click)

    def choose(self, *ids):
        for one in ids:
            self.one(f"[type=checkbox][value='{one}']").click()

    def subjects(self, within="main"):
        return self.texts(f"{within} .messages .what > a")
