"""Users' corrections through the shipped Dovecot files, and a day at the help desk."""

import glob
import re
import shutil

import pytest

from harness import Daemon, message, parsed, tags_of
from journal_desk import Desk, journal_settings
from made_up_mail import KEYWORDS
from rig.common import ROOT
from rig.dovecot import Dovecot, version_of_dovecot

USER = "ann@example.test"


@pytest.fixture
def dovecot(root, host, folder, servers, installed):
    """With both shipped files, and the spool of the manual."""
    (folder / "spool").mkdir()
    (folder / "spool").chmod(0o3733)
    host.configure(spool="spool")

    def start(settings=""):
        version = version_of_dovecot(folder / "dovecot")
        copy = shutil.copytree(installed, folder / "usr")
        own = folder / "dovecot/etc/dovecot/conf.d"
        (own / "10-site.conf").write_text(settings)
        for name in (f"dovecot-{version}.conf", f"dovecot-marks-{version}.conf"):
            shipped = (copy / "share/riddle" / name).read_text()
            (own / f"99-{name}").write_text(shipped.replace(str(installed), str(copy)))
        pipe = copy / "share/riddle/sieve-pipe/riddle-mark"
        text = pipe.read_text().replace(str(installed), str(copy))
        pipe.write_text(re.sub(r"\S*/riddle.yaml", str(host.config), text))
        servers.append(Dovecot(folder / "dovecot", "maildir", [USER]))
        return servers[-1]

    return start


def spooled(folder):
    marks = sorted((folder / "spool").glob("*.mark"))
    return [(path.suffixes[0][1:], parsed(path.read_bytes())["Subject"]) for path in marks]


@pytest.mark.parametrize("prefix", ["", "INBOX."])
def test_moves_into_and_out_of_junk_are_marks_and_no_others(dovecot, folder, prefix):
    server = dovecot(f"namespace inbox {{\n prefix = {prefix}\n separator = .\n}}\n")
    moves = {
        "wanted": ("spam", "Junk", "INBOX"),
        "filed": ("spam", "Junk", "Work"),
        "deleted": ("spam", "Junk", "Trash"),
        "removed": ("spam", "Junk", "Deleted Items"),
        "missed": ("ham", "INBOX", "Junk"),
        "read": ("ham", "INBOX", "Trash"),
        "kept": ("ham", "INBOX", "Work"),
    }
    for subject, (label, *names) in moves.items():
        server.deliver(USER, message(subject=subject, headers=f"X-Riddle: {label}; score=1.00\n"))
        server.move(USER, subject, *(name if name == "INBOX" else prefix + name for name in names))
    assert spooled(folder) == [("ham", "wanted"), ("ham", "filed"), ("spam", "missed")]
    assert "Error" not in server.log()


def test_folders_of_any_name_are_known_by_their_special_use(dovecot, folder):
    uses = {"Werbung": "Junk", "Papierkorb": "Trash"}
    boxes = "".join(
        f" mailbox {name} {{\n special_use = \\{use}\n }}\n" for name, use in uses.items()
    )
    server = dovecot(f"namespace inbox {{\n{boxes}}}\n")
    server.deliver(USER, message(subject="offer"))
    path = ["INBOX", "Werbung", "INBOX", "Werbung", "Papierkorb"]
    for source, target in zip(path, path[1:]):
        server.move(USER, "offer", source, target)
    assert [label for label, _ in spooled(folder)] == ["spam", "ham", "spam"]


def test_move_succeeds_although_the_mark_cannot_be_made(dovecot, folder):
    server = dovecot()
    (folder / "spool").chmod(0o700)
    server.deliver(USER, message(subject="missed"))
    server.move(USER, "missed", "INBOX", "Junk")
    assert server.run("doveadm", "fetch", "-u", USER, "mailbox", "all").split()[1::2] == ["Junk"]
    server.wait_until(lambda: "cannot write to the spool" in server.log(), "the reason")


def path_unit_would_fire(spool):
    unit = (ROOT / "systemd/riddle-retrain.path").read_text()
    [pattern] = re.findall(r"PathExistsGlob=/var/spool/riddle/(.*)", unit)
    return bool(glob.glob(f"{spool}/{pattern}"))


def test_held_and_junked_mail_is_found_released_corrected_and_ham_from_then_on(
    host, folder, servers, postfix, dovecot
):
    host.retrain()
    unknown = "[{id: stranger, when: {from: {is: new@partner.example}}, points: 30}]"
    settings = host.settings + journal_settings() + "thresholds: {spam: 5, hold: 30}\n"
    rules = f"version: 1\nrules: {unknown}\n"
    servers.append(daemon := Daemon(folder, rules, settings, learned="state/learned.yaml"))
    site, mta, server = Desk(daemon), postfix(daemon), dovecot()
    site.release_into(mta)
    held = host.text(KEYWORDS["spam"], "From: new@partner.example\n")
    junked = host.text(KEYWORDS["spam"], "From: old@partner.example\n")

    def deliver():
        """The label, and the folder that Dovecot files it in."""
        [data] = mta.take()
        server.deliver(USER, data)
        queue_id = re.search(r"\bid (\w+)", parsed(data)["Received"])[1]
        search = ["header", "Received", queue_id]
        found = server.run("doveadm", "fetch", "-u", USER, "mailbox", *search)
        return tags_of(data)[0].split(b";")[0].decode(), found.split()[1]

    mta.send(held, to=[USER])
    [row] = site.rows(1, "--to", "ann", "--from", "PARTNER", "--since", "1h")
    assert (row["action"], row["held"], mta.delivered()) == ("hold", True, [])
    assert "stranger" in [rule["id"] for rule in row["rules"]]
    site.run("release", "--id", row["id"])
    assert deliver() == ("ham", "INBOX")

    mta.send(junked, to=[USER])
    assert deliver() == ("spam", "Junk")
    server.move(USER, parsed(junked.encode())["Subject"], "Junk", "INBOX")

    assert path_unit_would_fire(folder / "spool")
    [result] = site.json("retrain")
    assert (result["marks"], result.get("marks_not_honoured", [])) == (2, [])
    assert not path_unit_would_fire(folder / "spool")
    daemon.wait_for_log(rf"reloaded generation \d+: {result['rules'] + 1} rules")
    for text in (held, junked):
        mta.send(text, to=[USER])
        assert deliver() == ("ham", "INBOX")
    mta.send(host.text(KEYWORDS["spam"], "From: old@partner.example\n"), to=[USER])
    assert deliver() == ("spam", "Junk")
    assert site.rows(1, "--id", row["id"])[0]["rules"] == row["rules"]
