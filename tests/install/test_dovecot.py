"""The shipped files for Dovecot, with a real one of whichever version Debian has."""

import random
import re
import shutil

import pytest

from harness import block_in, message, riddle, riddle_json, rule_file, word_rule
from made_up_mail import FILLER, KEYWORDS
from rig.dovecot import OWN_SCRIPT, Dovecot, version_of_dovecot

USERS = ["ann@example.test", "bob@example.test"]


@pytest.fixture
def version(root, folder):
    return version_of_dovecot(folder / "dovecot")


@pytest.fixture
def dovecot(folder, servers, installed, version):
    def start(storage, settings=""):
        original = installed / "share/riddle"
        copy = shutil.copytree(original, folder / "share")
        shipped = (copy / f"dovecot-{version}.conf").read_text()
        own = folder / "dovecot/etc/dovecot/conf.d"
        (own / "10-site.conf").write_text(settings)
        (own / "99-riddle.conf").write_text(shipped.replace(str(original), str(copy)))
        servers.append(Dovecot(folder / "dovecot", storage, USERS))
        return servers[-1]

    return start


def tagged(label, body="hello"):
    return message(body, headers=f"X-Riddle: {label}; score=1.00; rules=\n")


@pytest.mark.parametrize("prefix", ["", "INBOX."])
def test_spam_is_filed_into_a_subscribed_junk_with_no_error(dovecot, prefix):
    server = dovecot("maildir", f"namespace inbox {{\n prefix = {prefix}\n separator = .\n}}\n")
    for label in ["spam", "ham", "spam"]:
        server.deliver(USERS[0], tagged(label))
    found = server.run("doveadm", "fetch", "-u", USERS[0], "mailbox", "all").split()
    assert sorted(found[1::2]) == ["INBOX", f"{prefix}Junk", f"{prefix}Junk"]
    assert f"{prefix}Junk" in server.run("doveadm", "mailbox", "list", "-s", "-u", USERS[0]).split()
    assert "Error" not in server.log()


USUAL_RECIPES = {
    "flag": 'header :contains "X-Spam-Flag" "YES"',
    "level": 'header :contains "X-Spam-Level" "*****"',
    "status": 'header :contains "X-Spam-Status" "Yes"',
}


def test_usual_sieve_recipes_file_spam_by_its_spam_headers_and_by_no_forged_ones(
    serve, postfix, folder, write, servers, version
):
    users = [f"{name}@example.test" for name in USUAL_RECIPES]
    write("dovecot/etc/dovecot/conf.d/10-site.conf", OWN_SCRIPT[version])
    for user, test in zip(users, USUAL_RECIPES.values()):
        script = f'require ["fileinto", "mailbox"];\nif {test} {{ fileinto :create "Junk"; }}\n'
        shutil.chown(write(f"dovecot/home/{user}/own.sieve", script).parent, "nobody")
    servers.append(server := Dovecot(folder / "dovecot", "maildir", users))
    rules = [
        word_rule("listed", "listed"),
        word_rule("friend", "friend", "ham"),
        "{id: buy, when: {body: {has: buy}}, points: 5}",
        "{id: near, when: {body: {has: near}}, points: 4.99}",
    ]
    mta = postfix(serve(rule_file(*rules), "spam_headers: true"))
    forged = "x-spam-flag: YES\nX-Spam-Level: ********\nX-Spam-Status: Yes\nX-Spam-Flag: YES\n"
    expected = {"buy": "Junk", "listed": "Junk", "near": "INBOX", "friend buy": "INBOX"}
    for body, mailbox in expected.items():
        mta.send(message(body, body, forged if mailbox == "INBOX" else "X-Spam-Flag: NO\n"))
        [filtered] = mta.take()
        for user in users:
            server.deliver(user, filtered)
    for user in users:
        found = server.run("doveadm", "fetch", "-u", user, "hdr.subject mailbox", "all")
        assert dict(re.findall(r"hdr.subject: (.*)\nmailbox: (.*)", found)) == expected, user


LZ4 = {
    "2.3": "mail_plugins = zlib\nplugin {\n zlib_save = lz4\n}\n",
    "2.4": "mail_plugins {\n mail_compress = yes\n}\nmail_compress_write_method = lz4\n",
}


@pytest.mark.parametrize("storage", ["mdbox", "sdbox", "maildir"])
def test_mail_that_only_dovecot_can_read_is_refused_and_retrained_on_once_exported(
    dovecot, folder, write, version, storage
):
    server = dovecot(storage, LZ4[version])
    chance = random.Random(1)
    for label in ["ham", "spam"] * 40:
        words = chance.sample(FILLER, 15) + chance.sample(KEYWORDS[label].split(), 2)
        server.deliver(chance.choice(USERS), tagged(label, " ".join(words)))
    home = server.folder / "home" / USERS[0]
    for path in [home / "mail", *home.glob("mail/**/[mu].1")]:
        assert "doveadm" in riddle("inspect", "--subfolders", path, status=1).stderr

    settings = block_in("retraining.md", "riddle-mail").replace("/var/lib/", f"{folder}/")
    config = write("riddle.yaml", settings + "  min_age_days: 0\n")
    write("local.yaml", "version: 1\nrules: []\n")
    (folder / "riddle").mkdir()

    def export_and_count():
        server.run(folder / "share/export-mail", folder / "riddle-mail", "INBOX", "Junk")
        return riddle_json("retrain", "--force", "--config", config)[0]["learned_from"]

    assert export_and_count() == {"ham": 40, "spam": 40}
    server.run("doveadm", "move", "-u", USERS[0], "Junk", "mailbox", "INBOX", "uid", "1")
    flag = ["doveadm", "flags", "add", "-u", USERS[1], "\\Deleted"]
    server.run(*flag, "mailbox", "Junk", "uid", "1")
    assert export_and_count() == {"ham": 39, "spam": 40}
    server.set_users(USERS[:1])
    server.wait_until(lambda: USERS[1] not in server.run("doveadm", "user", "*"), "one user less")
    assert sum(export_and_count().values()) < 60
    assert not (folder / "riddle-mail" / USERS[1]).exists()
