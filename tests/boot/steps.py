"""An admin's way through the manual, on a booted Debian. scripts/boot runs these in order."""

import json
import mailbox
import os
import re
import smtplib
import subprocess
import threading
import time
import uuid
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from boot.guest import PASSWORD, Guest
from harness import SAMPLES, block_in, message, parsed
from rig.common import ROOT, is_listening, wait_for
from rig.console import Client
from rig.name_server import NameServer, txt

FOLDER = Path(os.environ["BOOT_FOLDER"])
COMMIT, *EARLIER = os.environ["BOOT_COMMITS"].split()
SETTINGS = "/etc/riddle/riddle.yaml"
# These are on loopback too, but to systemd's filter they are other machines.
RESOLVER, REDIS = "192.0.2.53", "192.0.2.63"
ZONE = [
    f"redis.example.test A {REDIS}",
    txt("sender.example", "v=spf1 ip4:127.0.0.1 -all"),
    "2.0.0.127.hosts.list.example A 127.0.0.2",
]
DOVECOT = {"bookworm": "2.3", "trixie": "2.4"}[FOLDER.name]
MAILDIRS = {
    "2.3": "mail_location = maildir:~/Maildir\nauth_username_format = %n\n",
    "2.4": "mail_driver = maildir\nmail_path = ~/Maildir\nmail_inbox_path = ~/Maildir\n"
    "protocol lmtp {\n auth_username_format = %{user | username}\n}\n",
}
LMTP = (
    "service lmtp {\n unix_listener /var/spool/postfix/private/lmtp-in {\n user = postfix\n }\n}\n"
)
SITE = f"""
    useradd -m robin && chmod 700 /home/robin && echo robin:{PASSWORD} | chpasswd
    postconf -e myhostname=mx.example.test mydestination=example.test \
        mailbox_transport=lmtp:unix:private/lmtp-in
    systemctl restart dovecot postfix
    echo 'APT::Get::Assume-Yes "true";' >/etc/apt/apt.conf.d/yes
"""
# Stands in for the admin at each `editor` of the manual.
EDITOR = """#!/bin/sh
if grep -q '# ham:' "$1"; then sed -i -E 's/# (ham|spam): \\[/\\1: [/' "$1"; exit; fi
sed -i 's/# spool:/spool:/' "$1"
"""


@contextmanager
def booted_site():
    """Postfix and Dovecot as Debian has them, and one user with last spring's mail."""
    folder = FOLDER / "booted"
    subprocess.run(["rm", "-rf", folder], check=True)
    subprocess.run(["cp", "-a", FOLDER / "site", folder], check=True)
    (folder / "etc/resolv.conf").write_text(f"nameserver {RESOLVER}\n")
    (folder / "etc/hostname").write_text("mx\n")
    (folder / "etc/hosts").write_text("127.0.0.1 localhost mx.example.test mx\n")
    guest = Guest(folder)
    try:
        guest.start()
        guest.write("/etc/dovecot/conf.d/91-site.conf", MAILDIRS[DOVECOT] + LMTP)
        guest.write("/usr/local/bin/editor", EDITOR)
        guest.run(SITE + "chmod +x /usr/local/bin/editor")
        with guest.imap() as imap:
            imap.create("Junk")
            for name, source in [("INBOX", "ham.mbox"), ("Junk", "spam.mbox")]:
                for mail in mailbox.mbox(SAMPLES / source):
                    imap.append(name, r"\Seen", time.time() - 30 * 86400, mail.as_bytes())
        yield guest
    finally:
        guest.stop()


@pytest.fixture(scope="module", autouse=True)
def network(tmp_path_factory):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for address in (RESOLVER, REDIS):
        subprocess.run(["ip", "address", "add", address, "dev", "lo"], check=True)
    with NameServer(tmp_path_factory.mktemp("dns"), ZONE, 53, seconds=0, host=RESOLVER):
        yield


@pytest.fixture(scope="class")
def site():
    with booted_site() as guest:
        yield guest


def follow(site, page, holding):
    """Runs a block of the manual as it stands, but for the version of Dovecot."""
    return site.run(block_in(page, holding).replace("2.3.conf", f"{DOVECOT}.conf"))


def wait_for_dovecot(site):
    """Mail that comes while it reloads stays in Postfix's queue for minutes."""
    time.sleep(1)
    site.imap().logout()


def delivery_of(site, text):
    """The folder that it came to, and the message."""
    mark = uuid.uuid4().hex
    site.send(f"X-Mark: {mark}\n{text}")
    return find_delivered(site, mark)


def find_delivered(site, mark):
    def probe():
        found = [(name, site.mail_in(name)) for name in ("INBOX", "Junk")]
        return [(name, parsed(one.encode())) for name, mail in found for one in mail if mark in one]

    [delivery] = wait_for(probe, "a delivery", log=lambda: site.log("*"))
    return delivery


def sample(name):
    return (SAMPLES / f"{name}.eml").read_text()


def expect_filtering(site, spam_in="Junk"):
    for name, label, folder in [("prize", "spam", spam_in), ("lunch", "ham", "INBOX")]:
        came_to, mail = delivery_of(site, sample(name))
        assert (came_to, mail["X-Riddle"].split(";")[0]) == (folder, label)
        assert f"{label}-" in mail["X-Riddle"], "no learned rule had a say"


def verdicts_on_samples(site):
    """The label, the score and the rules of each."""
    known_spam = mailbox.mbox(SAMPLES / "spam.mbox")[0].as_string()
    texts = [sample("lunch"), sample("prize"), known_spam]
    return [re.split(r"[;,]\s*", delivery_of(site, text)[1]["X-Riddle"]) for text in texts]


@contextmanager
def reloading(site):
    seen = site.log()
    yield
    site.wait_for_log("reloaded", seen=seen)


def add_to(site, name, text):
    with reloading(site):
        site.write(name, site.path(name).read_text() + text + "\n")


@contextmanager
def retraining(site, seconds=60):
    """What happens within must start the service, which must then succeed."""
    wait_for(lambda: site.show("riddle-retrain", "ActiveState") != "activating", "a pause", 90)
    seen = site.log("riddle-retrain")
    yield
    site.wait_for_log("Finished|Failed", "riddle-retrain", seen, seconds)
    assert site.show("riddle-retrain", "Result") == "success", site.log("riddle-retrain")


def expect_timer_to_run(site):
    due = site.show("riddle-retrain.timer", "NextElapseUSecRealtime")
    assert re.search(r" 03:\d\d:", due), due
    drop_in = "/etc/systemd/system/riddle-retrain.timer.d/soon.conf"
    with retraining(site):
        site.write(drop_in, "[Timer]\nOnCalendar=*:*:0/5\nRandomizedDelaySec=0\nAccuracySec=1\n")
        site.run("systemctl daemon-reload")
        wait_for(lambda: site.show("riddle-retrain", "ActiveState") == "activating", "the timer")
        site.run(f"rm {drop_in} && systemctl daemon-reload")


@contextmanager
def traffic(site):
    """Yields the count of each SMTP reply. In the end, all that was accepted must be there once."""
    replies, accepted, done = Counter(), [], threading.Event()
    prefix = uuid.uuid4().hex

    def send():
        for number in range(10_000):
            try:
                site.send(f"X-Mark: {prefix}-{number}\n{sample('lunch')}")
                accepted.append(f"{prefix}-{number}")
                replies[250] += 1
            except smtplib.SMTPResponseException as error:
                replies[error.smtp_code] += 1
            except (smtplib.SMTPException, OSError) as error:
                replies[repr(error)] += 1
            if done.wait(0.02):
                return

    def wait_for_more():
        count = len(accepted)
        wait_for(lambda: len(accepted) > count + 20, "traffic", log=lambda: str(replies))

    sender = threading.Thread(target=send)
    sender.start()
    try:
        wait_for_more()
        yield replies
        wait_for_more()
    finally:
        done.set()
        sender.join()
    wait_for(lambda: "is empty" in site.run("postqueue -p"), "an empty queue")
    delivered = [parsed(one.encode()) for one in site.mail_in("INBOX") if prefix in one]
    assert sorted(mail["X-Mark"] for mail in delivered) == sorted(accepted)
    assert all(mail["X-Riddle"].startswith("ham;") for mail in delivered)
    print("Replies:", dict(replies))


class TestNewSite:
    def test_readme_installs_trains_and_filters(self, site):
        site.run(f"cp {COMMIT}/*.deb .")
        follow(site, "../README.md", "apt install")
        expect_filtering(site, spam_in="INBOX")

    def test_spam_is_filed_into_junk(self, site):
        follow(site, "mta.md", "dovecot-sieve")
        wait_for_dovecot(site)
        expect_filtering(site)

    def test_timer_retrains(self, site):
        follow(site, "install.md", "riddle-retrain.timer")
        expect_timer_to_run(site)
        assert "warning" not in site.run("riddle doctor").lower().replace("0 warnings", "")

    def test_a_mark_starts_retraining(self, site):
        assert delivery_of(site, sample("voucher"))[0] == "Junk"
        site.write("/srv/voucher.eml", sample("voucher"))
        with reloading(site), retraining(site):
            site.run("riddle mark ham voucher.eml")
        assert delivery_of(site, sample("voucher"))[0] == "INBOX"

    def test_so_does_a_users_move_into_junk(self, site):
        with reloading(site):
            follow(site, "help-desk.md", "dovecot-marks")
        wait_for_dovecot(site)
        text = message("The minutes of the meeting are in the team folder.", "Unwanted")
        assert delivery_of(site, text)[0] == "INBOX"
        with reloading(site), retraining(site), site.imap() as imap:
            imap.select("INBOX")
            [number] = imap.uid("SEARCH", "SUBJECT", "Unwanted")[1][0].split()
            assert imap.uid("MOVE", number, "Junk")[0] == "OK"
        assert delivery_of(site, text)[0] == "Junk"

    def test_mail_is_exported_before_retraining(self, site):
        follow(site, "retraining.md", "riddle-export")
        site.run("rm -r /var/lib/riddle-mail")
        with retraining(site):
            site.run("systemctl start riddle-retrain")
        assert len(list(site.path("/var/lib/riddle-mail/robin/.Junk/cur").iterdir())) > 24
        assert site.run("ls /var/lib/riddle-mail") == "robin"

    def test_reload_checks_first_and_regexes_compile_in_the_sandbox(self, site):
        local = "/etc/riddle/local.yaml"
        add_to(site, local, "  - {id: x, when: {body: {matches: 'a(?=b).{0,900}z'}}, then: spam}")
        assert "rules=x" in delivery_of(site, message("ab z"))[1]["X-Riddle"]
        site.run("ls /var/cache/riddle/daemon/riddle/* && systemctl reload riddle")
        site.run(f"echo '  - broken' >>{local} && ! systemctl reload riddle")
        expect_filtering(site)
        site.run(f"sed -i '$d' {local} && systemctl reload riddle")

    def test_watchdog_restarts_only_a_daemon_that_hangs(self, site):
        first = site.show("riddle", "WatchdogTimestampMonotonic")
        time.sleep(25)
        assert site.show("riddle", "WatchdogTimestampMonotonic") != first
        assert site.show("riddle", "NRestarts") == "0"
        seen = site.log()
        site.run("systemctl kill --signal STOP riddle")
        site.wait_for_log("(?s)Watchdog timeout.*listening on", seen=seen, seconds=120)
        expect_filtering(site)

    def test_unix_socket_in_postfixs_chroot(self, site):
        before = site.path(SETTINGS).read_text()
        follow(site, "mta.md", "install -d -o riddle -g postfix")
        listen = "".join(block_in("mta.md", "listen: unix:").partition("listen:")[1:])
        site.write(SETTINGS, re.sub(r"(?m)^listen: .*\n", listen, before))
        site.run("systemctl restart riddle && postfix reload && riddle doctor")
        expect_filtering(site)
        site.write(SETTINGS, before)
        site.run("systemctl restart riddle")
        follow(site, "mta.md", "non_smtpd_milters=inet:127.0.0.1:8895")

    def test_socket_starts_the_daemon_and_holds_connections_over_a_restart(self, site):
        follow(site, "install.md", "riddle.socket")
        site.run("systemctl stop riddle")
        expect_filtering(site)
        with traffic(site) as replies:
            for _ in range(5):
                site.run("systemctl restart riddle && sleep 1")
        assert replies[250] == replies.total(), replies

    def test_dns_reaches_the_resolver_unless_addresses_are_filtered(self, site):
        lists = "dns_lists: [{name: bad, zone: hosts.list.example, of: client.ip}]"
        add_to(site, SETTINGS, f"verify: [spf, dkim, dmarc]\n{lists}")
        _, mail = delivery_of(site, sample("lunch"))
        assert "spf=pass" in mail["Authentication-Results"]
        follow(site, "install.md", "loopback-only.conf")
        assert "spf=temperror" in delivery_of(site, sample("lunch"))[1]["Authentication-Results"]
        site.run("rm /etc/systemd/system/riddle.service.d/loopback-only.conf")
        site.run("systemctl daemon-reload && systemctl restart riddle")

    def test_console_releases_held_mail_and_retrains(self, site):
        add_to(site, SETTINGS, "journal: {days: 30}\nconsole: {listen: 127.0.0.1:8897}")
        hold = "  - {id: held, when: {subject: {has: doubtful}}, then: spam, action: hold}"
        add_to(site, "/etc/riddle/local.yaml", hold)
        said = follow(site, "console.md", "riddle account add")
        client = Client(8897)
        assert client.sign_in("alice", re.findall(r"(?i)password\W+(\S+)", said)[0]).status == 303
        assert all(client.get(page).status == 200 for page in ["/", "/rules", "/learning"])

        site.send(message("Held for a while", "doubtful"))
        held = json.loads(site.run("riddle why --held --json"))
        assert client.post("/messages/release", {"id": held["id"]}).status == 303
        assert "rules=released" in find_delivered(site, "Held for a while")[1]["X-Riddle"]

        last_run = site.path("/var/lib/riddle/last-run.json")
        before = last_run.read_text()
        assert client.post("/learning/retrain").status == 303
        wait_for(lambda: last_run.read_text() != before, "the console's retraining")
        wait_for(lambda: re.search("installed|unchanged", last_run.read_text()), "its success")

    def test_fleet_finds_redis_by_name(self, site):
        site.run(f"printf 'bind {REDIS}\\nprotected-mode no\\n' >>/etc/redis/redis.conf")
        site.run("systemctl restart redis-server")
        add_to(site, SETTINGS, 'fleet: {redis: "redis://redis.example.test:6379"}')
        site.run("! systemctl start riddle-retrain")
        follow(site, "install.md", "any-host.conf")
        with retraining(site):
            site.run("systemctl start riddle-retrain")
        wait_for(lambda: " current " in site.run("riddle fleet"), "the node's report")

    def test_all_comes_back_after_a_reboot(self, site):
        site.reboot()
        for unit in ["", ".socket", "-retrain.timer", "-retrain.path", "-console"]:
            site.run(f"systemctl is-active riddle{unit}")
        expect_filtering(site)
        site.run("riddle doctor")

    def test_removal_stops_all_and_purging_leaves_nothing(self, site):
        site.run("apt remove riddle")
        site.run("! pgrep -u riddle")
        site.run("! systemctl list-units --state=active | grep riddle")
        assert not is_listening(8895)
        site.run(f"ls {SETTINGS} /var/lib/riddle/learned.yaml && apt purge riddle")
        places = "/etc/riddle /etc/systemd /usr /var/lib /var/cache/riddle /var/spool/riddle"
        left = site.run(f"find {places} -name '*riddle*' -not -name '*.d' 2>/dev/null || true")
        assert left == ""


@pytest.mark.parametrize("earlier", EARLIER)
class TestUpgrade:
    def test_no_mail_is_lost_and_all_is_kept(self, site, earlier):
        def follow_earlier(page, holding):
            text = subprocess.check_output(
                ["git", "show", f"{earlier}:{page}"], cwd=ROOT, text=True
            )
            site.run(
                next(one for one in re.findall(r"(?s)```sh\n(.*?)```", text) if holding in one)
            )

        site.run(f"cp {earlier}/*.deb .")
        follow_earlier("README.md", "apt install")
        follow_earlier("docs/install.md", "riddle-retrain.timer")
        kept = f"sha256sum {SETTINGS} /var/lib/riddle/learned.yaml /var/lib/riddle/generations/*"
        before, daemon = site.run(kept), site.show("riddle", "MainPID")
        verdicts = verdicts_on_samples(site)
        assert {verdict[0] for verdict in verdicts} == {"ham", "spam"}
        with traffic(site) as replies:
            site.run(f"echo | apt install ./{COMMIT}/*.deb")
        assert set(replies) <= {250, 451}, replies
        assert site.show("riddle", "MainPID") not in ("0", daemon)
        assert site.run(kept) == before
        assert "* " in site.run("riddle history") and "why" in site.run("riddle --help")
        assert verdicts_on_samples(site) == verdicts
        expect_timer_to_run(site)
        follow(site, "upgrading.md", "riddle check")
        site.run("systemctl is-active riddle-retrain.path && riddle doctor")
