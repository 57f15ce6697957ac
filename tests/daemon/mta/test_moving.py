"""The steps of "Moving from SpamAssassin", with the real one, Postfix and Dovecot."""

import os
import re
import shutil
import subprocess

from harness import block_in, riddle
from rig.common import BUILD, ROOT, replace
from rig.dovecot import OWN_SCRIPT, Dovecot, version_of_dovecot
from rig.spamassassin import SpamAssassin

USER = "ann@example.test"
LOCAL_CF = """required_score 6
rewrite_header Subject [SPAM]
header   LOCAL_PRIZE  Subject =~ /\\byour prize\\b/i
score    LOCAL_PRIZE  9
body     __LOCAL_PAY  /pay(?! slip)/i
uri      __LOCAL_LINK /invoice\\.example\\.com/
meta     LOCAL_FRAUD  __LOCAL_PAY && __LOCAL_LINK
score    LOCAL_FRAUD  9
header   LOCAL_SHOUTS eval:subject_is_all_caps()
score    LOCAL_SHOUTS 9
whitelist_from boss@partner.example
"""
SIEVE = """require ["fileinto", "mailbox"];
if header :contains "X-Spam-Flag" "YES" { fileinto :create "Junk"; }
"""
# By subject: the sender, the body, and where SpamAssassin and then riddle have it filed.
MAIL = {
    "Lunch": ("jo@sender.example", "At noon?", "INBOX", "INBOX"),
    "Claim your prize": ("jo@sender.example", "Now.", "Junk", "Junk"),
    "About your prize": ("boss@partner.example", "Well done.", "INBOX", "INBOX"),
    "Overdue": ("jo@sender.example", "Pay at http://invoice.example.com/", "Junk", "Junk"),
    "May": ("jo@sender.example", "Pay slip: http://invoice.example.com/", "INBOX", "INBOX"),
    "PLEASE READ THIS TODAY": ("jo@sender.example", "Thanks.", "Junk", "INBOX"),
}


def test_site_imports_runs_beside_its_old_filter_compares_and_switches_over(
    serve, postfix, folder, write, servers
):
    def run(holding):
        script = block_in("spamassassin.md", holding)
        for usual, here in [
            ("/etc/spamassassin", old.site),
            ("/etc/riddle", folder),
            ("/var/vmail", folder / "dovecot/home"),
        ]:
            script = script.replace(usual, str(here))
        environment = os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}"}
        command = ["bash", "-e", "-c", script]
        return subprocess.run(command, env=environment, text=True, capture_output=True, check=True)

    def send_all(old_filter):
        for subject, (sender, body, *_) in MAIL.items():
            headers = f"From: {sender}\nTo: {USER}\nSubject: {subject}\n"
            mta.send(f"{headers}Message-Id: <{len(subject)}@sender.example>\n\n{body}\n", sender)
            imap.deliver(USER, old_filter(mta.take()[0]))
        found = imap.run("doveadm", "fetch", "-u", USER, "hdr.subject mailbox", "all")
        return dict(re.findall(r"hdr.subject: (.*)\nmailbox: (.*)", found))

    def filed(column):
        places = {subject: row[column] for subject, row in MAIL.items()}
        return {"[SPAM] " * (place == "Junk") + s: place for s, place in places.items()}

    old = SpamAssassin(folder / "old")
    write("old/site/local.cf", LOCAL_CF)
    write(
        "dovecot/etc/dovecot/conf.d/10-site.conf",
        OWN_SCRIPT[version_of_dovecot(folder / "dovecot")],
    )
    shutil.chown(write(f"dovecot/home/{USER}/own.sieve", SIEVE).parent, "nobody")
    servers.append(imap := Dovecot(folder / "dovecot", "maildir", [USER]))
    for name in ("local.yaml", "starter.yaml"):
        shutil.copy(ROOT / "config" / name, folder)

    imported = run("riddle import spamassassin /etc/spamassassin ")
    assert re.search(r"local.cf:9:1: left out: LOCAL_SHOUTS", imported.stderr)
    settings = block_in("spamassassin.md", "dry_run: true").replace(":8895", ":0")
    settings = settings.replace("/var/lib/riddle", str(folder))
    settings = settings.split("# What the import printed")[0] + imported.stdout
    daemon = serve(None, settings)
    mta = postfix(daemon)
    beside = send_all(
        lambda data: subprocess.check_output(old.command(), input=data, env=old.environment)
    )
    assert beside == filed(2)

    [differing] = run("grep -rl").stdout.split()
    assert "PLEASE READ THIS TODAY" in open(differing).read()
    assert "ham" in riddle("explain", "--config", daemon.config, differing).stdout

    imap.run("doveadm", "expunge", "-u", USER, "mailbox", "*", "all")
    replace(daemon.config, settings.replace("dry_run: true\n", ""))
    daemon.wait_for_log(r"generation 2")
    assert send_all(lambda data: data) == filed(3)
    statuses = imap.run("doveadm", "fetch", "-u", USER, "hdr.x-spam-status", "subject", "Overdue")
    assert "required=6.0 tests=LOCAL_FRAUD" in statuses and "__" not in statuses
