"""Finding mail in the journal, and erasing it."""

import json
import time
from email.header import Header

import pytest

from harness import message, riddle

SUBJECTS = ["Grüße aus der STRASSE", "ПРИВЕТ, мир", "請求書のご案内", "100% a_b 'x' \"y\"", "plain"]


def encoded(subject):
    return Header(subject, "utf-8").encode()


def test_subject_is_found_in_any_case_and_script_and_no_character_is_special(desk):
    site = desk()
    for subject in SUBJECTS:
        site.daemon.send(message(subject=encoded(subject)))
    site.rows(len(SUBJECTS))
    searches = {"GRÜSSE": 0, "straße": 0, "привет": 1, "請求書": 2, "%": 3, "_": 3, "'x' \"": 3}
    for text, place in searches.items():
        assert site.subjects("--subject", text) == [SUBJECTS[place]], text
    for text in ["p%n", "pl_in", "*", "' OR 1=1 --", "'; DROP TABLE messages; --"]:
        assert site.subjects("--subject", text) == [], text
    assert "nothing to look for" in site.run("why", "--to", " ", status=2).stderr


def test_mail_is_found_by_addresses_ids_and_time(desk):
    site = desk()
    first = "From: Zoë <Zoe@xn--bcher-kva.example>\nMessage-ID: <One@x>\nSubject: one\n\nbuy\n"
    envelope = "--rcpt Alice@example.test --mail-from bounce@list.example --macro i=4Bx9Yz"
    site.daemon.send(first, *envelope.split(), "--client-ip", "192.0.2.7")
    site.daemon.send(message("doubtful", "two"), "--rcpt", "bob@example.test")
    two, one = site.rows(2)
    today = time.strftime("%F", time.localtime(one["time"]))
    for search in [
        "--to ALICE@",
        "--from zoë",
        "--to <alice@example.test> --label SPAM --action TAG",
        "--from @bücher.example",
        "--from xn--bcher-kva.example",
        "--from bounce@list",
        "--client 0.2.7",
        "--id 4bx9yz",
        "--id <One@x>",
        "--id one@x",
        f"--id {one['id']}",
        f"--action tag --since {today} --until {today}",
    ]:
        assert site.subjects(*search.split()) == ["one"], search
    assert site.subjects("--since", "1h", "--label", "spam") == ["two", "one"]
    assert site.subjects("--held") == site.subjects("-n", "1") == ["two"]
    assert site.subjects("--until", "1h") == site.subjects("--to", "bob", "--from", "zoe") == []
    assert site.subjects("--from", "Zoë <Zoe@bücher.example>") == ["one"]
    site.daemon.send(message(subject="bounce"), "--mail-from", "<>")
    assert site.rows(1, "--from", "<>")[0]["subject"] == "bounce"
    assert "earlier than" in site.run("why", "--since", "1h", "--until", "2d", status=2).stderr
    assert "is no time" in site.run("why", "--since", "yesterday", status=2).stderr


def test_one_recipients_fate_is_found_and_is_the_one_that_a_mark_corrects(desk):
    site = desk(settings="retrain: {output: state/learned.yaml}")
    site.daemon.send(message(), "--rcpt", "b@example.test", "--rcpt", "wary@example.test")
    [row] = site.rows(1, "--action", "hold", "--label", "spam")
    assert site.json("why", "--action", "tag", "--label", "ham") == [row]
    assert site.json("why", "--action", "reject") == []
    for label, mailbox in [("ham", "wary@example.test"), ("spam", "b@example.test")]:
        site.run("mark", label, "--id", row["id"])
        [path] = site.daemon.folder.glob(f"state/spool/*.{label}.mark")
        assert f"Delivered-To: {mailbox}\n" in path.read_text()


def test_points_that_are_shown_add_up(desk):
    votes = "version: 1\nmode: vote\nrules:\n"
    votes += "  - {id: buy, when: {body: {has: buy}}, then: spam, weight: 2}\n"
    votes += "  - {id: now, when: {body: {has: now}}, points: 1.5}\n"
    site = desk(votes)
    site.daemon.send(message("buy now"))
    site.rows(1)
    text = site.run("why").stdout
    assert "spam, 8.50 points" in text and "vote gives 7.00 points" in text and "+1.5" in text


def test_what_is_missing_is_named(desk):
    site = desk(settings="retrain: {output: state/learned.yaml}", sendmail="no-such-mta")
    site.daemon.send(message())
    name = site.rows(1)[0]["id"]
    assert "copies: all" in site.run("mark", "spam", "--id", name, status=1).stderr
    assert "mark list" in site.run("mark", "undo", "--id", "663d0ed421c0b", status=1).stderr
    assert 'no program "no-such-mta"' in site.run("doctor", status=1).stdout


def test_message_id_cannot_pose_as_the_id_of_another_message(desk):
    site = desk()
    site.daemon.send(message("doubtful", "wanted"))
    [wanted] = site.rows(1)
    site.daemon.send(message("doubtful", "poser", f"Message-ID: <{wanted['id']}>\n"))
    assert site.subjects("--id", wanted["id"]) == ["wanted"]


def test_text_from_mail_cannot_drive_the_terminal(desk):
    site = desk()
    evil = "a\x1b[2J\x07\x9b\u202e\r\n  Verdict: ham"
    word = "=?utf-8?q?" + "".join(f"={byte:02X}" for byte in evil.encode()) + "?="
    text = f"From: {word} <a@x>\nSubject: {word}\nMessage-ID: <\x1b[1m@x>\n\ndoubtful\n"
    site.daemon.send(text, "--helo", "\x1b]0;x\x07", "--rcpt", "\x1b[H@x", "--macro", "i=\x1bc")
    site.rows(1)
    for output in (site.run("why").stdout, site.run("why", "--json").stdout):
        assert output.replace("\n", "").isprintable()
        assert "\n  Verdict: ham" not in output
    assert "\x1b[2J" in json.loads(site.run("why", "--json").stdout)["subject"]


@pytest.fixture
def site_with_alice(desk):
    site = desk(settings="recipient_delimiter: +\nretrain: {output: state/learned.yaml}")
    send = site.daemon.send
    send(message("buy", "to her"), "--rcpt", "Alice+shop@example.test")
    send("From: alice@example.test\nSubject: from her\n\nhello\n")
    send(message("buy from ALICE@example.test.\n" + "filler\n" * 50_000, "about her"))
    send(message("doubtful", "held for her"), "--rcpt", "alice@example.test")
    send(message("buy", "to another"), "--rcpt", "malice@example.test")
    site.rows(5)
    return site


def test_erase_leaves_no_byte_of_an_address_and_all_of_others(site_with_alice):
    site = site_with_alice
    site.run("mark", "ham", "--id", site.rows(1, "--subject", "to her")[0]["id"])
    assert site.json("erase", "alice@example.test") == [{"messages": 4, "marks": 1, "left": []}]
    assert site.subjects() == ["to another"] and site.json("mark", "list") == []
    left = site.bytes_on_disk().lower()
    assert b"malice@" in left and b"alice" not in left.replace(b"malice", b"")
    assert "whole address" in site.run("erase", "example.test", status=1).stderr


def test_erase_leaves_the_copies_that_share_a_file_with_the_erased(desk, write):
    site = desk()
    for name in ["alice", "bob", "carol"]:
        path = write(f"mail/{name}.eml", message(f"buy from {name}@example.test", name))
    riddle("send", "--milter", site.daemon.address, "--count", 90, path.parent)
    site.rows(90)
    assert len(list(site.folder.glob("copies/*"))) < 60
    assert site.json("erase", "bob@example.test")[0]["messages"] == 30
    assert b"bob" not in site.bytes_on_disk()
    for row in site.rows(60)[:10]:
        copy = site.run("why", "--id", row["id"], "--message").stdout
        assert copy.endswith((path.parent / f"{row['subject']}.eml").read_text())
    site.run("erase", "jo@sender.example")
    assert not list(site.folder.glob("copies/*"))


def test_copy_that_a_power_cut_has_damaged_is_not_handed_out(desk):
    site = desk()
    site.daemon.send(message("awful"))
    [row] = site.rows(1)
    [path] = site.folder.glob("copies/*")
    path.write_bytes(bytes(path.stat().st_size))
    assert "the copy is damaged" in site.run("release", "--id", row["id"], status=1).stderr


def test_erase_spares_a_held_copy_whose_row_is_lost_unless_forced(desk):
    site = desk()
    site.daemon.send(message("doubtful alice@example.test"))
    site.daemon.stop()
    for path in site.folder.glob("journal.db*"):
        path.unlink()
    site.daemon.start()
    [copy] = site.folder.glob("copies/*")
    assert str(copy) in site.run("erase", "alice@example.test", status=1).stderr
    site.run("erase", "alice@example.test", "--force")
    assert not copy.exists()


def test_erase_spares_what_is_held_for_somebody_else_unless_forced(site_with_alice):
    site = site_with_alice
    site.daemon.send("From: alice@example.test\nSubject: for bob\n\ndoubtful\n", "--rcpt", "bob@x")
    [result] = site.json("erase", "alice@example.test", status=1)
    assert result["left"] == [site.rows(1, "--held")[0]["id"]]
    site.run("erase", "alice@example.test", "--force")
    assert site.subjects() == ["to another"]
