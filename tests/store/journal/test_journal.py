"""What the daemon keeps, for how long, and what happens when it cannot."""

import shutil
import signal
import sqlite3
from contextlib import closing

import pytest

from harness import NO_RULES, message, on_both_engines, riddle, rule_file, word_rule
from journal_desk import RULES, Desk, journal_settings
from rig.common import ROOT, replace, wait_for

LARGE = "a line of filler\n" * 60_000


def fate(answer):
    return answer["reply"][:9] or answer["answer"]


def test_row_has_the_envelope_the_headers_and_the_rules_with_what_they_matched(desk):
    rules = rule_file(
        "{id: price, when: {body: {matches: '\\$[0-9]{2}'}}, points: 3.5}",
        "{id: word, when: {subject: {has: prize}}, points: 2}",
        "{id: idle, when: {subject: {has: never}}, points: 2}",
    )
    site = desk(rules, "policies: [{name: sales, when: {rcpt: {is: 'sales@*'}}}]")
    text = "From: Jo <jo@sender.example>\nMessage-ID: <m1@x>\nSubject: A prize\n\nonly $99 now\n"
    envelope = "--client-ip 192.0.2.7 --client-name mx.sender.example --helo mx --macro i=Q1"
    site.daemon.send(text, *envelope.split(), "--mail-from", "b@x", "--rcpt", "sales@example.test")
    [row] = site.rows(1)
    expected = {
        "from": "jo@sender.example",
        "from_name": "Jo",
        "mail_from": "b@x",
        "subject": "A prize",
        "message_id": "m1@x",
        "queue_id": "Q1",
        "client": {"ip": "192.0.2.7", "name": "mx.sender.example", "helo": "mx", "login": ""},
        "label": "spam",
        "action": "tag",
        "points": 5.5,
    }
    assert {key: row[key] for key in expected} == expected
    [to] = row["recipients"]
    assert (to["address"], to["policy"], to["action"]) == ("sales@example.test", "sales", "tag")
    reasons = [(rule["id"], rule["weight"], rule["matched"]) for rule in row["rules"]]
    assert reasons == [("price", 3.5, ["$99"]), ("word", 2, ["prize"])]
    assert "price +3.5 points" in site.run("why").stdout


def test_verdict_stays_as_it_was_given_when_its_rule_changes(desk):
    site = desk(rule_file("{id: a, when: {body: {has: buy}}, points: 6}"))
    site.daemon.send(message("buy", "first"))
    [before] = site.rows(1)
    replace(site.daemon.rules, rule_file("{id: a, when: {body: {has: sell}}, points: 1}"))
    site.daemon.process.send_signal(signal.SIGHUP)
    site.daemon.wait_for_log("reloaded generation")
    site.daemon.send(message("sell", "second"))
    second, first = site.rows(2)
    assert first == before
    assert [(one["weight"], one["matched"]) for one in second["rules"]] == [(1, ["sell"])]


@on_both_engines
def test_refusals_have_rows_at_each_stage(desk):
    client = "{id: bad, when: {client.ip: {is: 192.0.2.66}}, then: spam, action: reject}"
    gone = "{id: gone, when: {rcpt: {is: gone@x}}, then: spam, action: reject}"
    awful = word_rule("awful", "awful", more=", action: reject")
    site = desk(rule_file(client, gone, awful))
    site.daemon.send(message(), "--client-ip", "192.0.2.66")
    site.daemon.send(
        message("awful"), "--client-ip", "192.0.2.1", "--rcpt", "gone@x", "--rcpt", "b@x"
    )
    rows = site.rows(3, "--action", "reject")
    found = [(row["rules"][0]["id"], [to["address"] for to in row["recipients"]]) for row in rows]
    assert found == [("awful", ["b@x"]), ("gone", ["gone@x"]), ("bad", [])]
    assert [row["copy"] for row in rows] == [True, False, False]


@pytest.mark.parametrize(
    "copies, kept",
    [
        ("none", ["doubtful"]),
        ("not-ham", ["awful", "buy", "doubtful"]),
        ("all", ["awful", "buy", "doubtful", "hello"]),
    ],
)
@on_both_engines
def test_copies_are_kept_whole_as_the_setting_says(desk, copies, kept):
    site = desk(copies=copies)
    sent = {}
    for word in ["hello", "buy", "awful", "doubtful"]:
        for size, filler in {"small": "", "large": LARGE}.items():
            sent[f"{word} {size}"] = message(f"{word}\n{filler}.\nthe end", f"{word} {size}")
            site.daemon.send(sent[f"{word} {size}"])
    rows = [row for row in site.rows(8) if row["copy"]]
    assert sorted(row["subject"].split()[0] for row in rows) == sorted(kept * 2)
    for row in rows:
        assert site.run("why", "--id", row["id"], "--message").stdout.endswith(sent[row["subject"]])
    assert not list(site.folder.glob("copies/.*"))


def test_nothing_is_kept_unless_it_is_set_and_hold_needs_it(serve, folder, write):
    serve(NO_RULES, "state: state").send(message())
    assert not (folder / "state/journal").exists()
    assert "journal: {" in riddle("why", "-c", folder / "riddle.yaml", status=1).stderr
    write("holds.yaml", RULES)
    for text in [
        "rules: [holds.yaml]",
        "rules: [rules.yaml]\nactions: {spam: {action: hold}}",
        "rules: [rules.yaml]\nthresholds: {hold: 9}",
    ]:
        config = write("other.yaml", f"version: 1\nlisten: inet:0\n{text}\n")
        result = riddle("check", config, status=1)
        assert "hold keeps mail in the journal" in result.stdout + result.stderr, text


def test_shipped_settings_turn_it_on_with_one_line(write):
    shipped = (ROOT / "config/riddle.yaml").read_text()
    write("local.yaml", RULES)
    write("starter.yaml", (ROOT / "config/starter.yaml").read_text())
    riddle("check", write("riddle.yaml", shipped), status=1)
    riddle("check", write("riddle.yaml", shipped.replace("# journal:", "journal:")))


def test_files_are_private_under_any_umask(serve):
    site = Desk(serve(RULES, journal_settings(), umask=0))
    site.daemon.send(message("doubtful"))
    site.release_through("cat >/dev/null")
    site.run("release", "--id", site.rows(1)[0]["id"], umask=0)
    paths = [site.folder, *site.folder.rglob("*")]
    assert {"journal.db-wal", "release.key", "release.lock"} <= {path.name for path in paths}
    assert {path.stat().st_mode & 0o777 for path in paths} == {0o700, 0o600}


def test_dry_run_holds_nothing(desk):
    site = desk(settings="dry_run: true")
    assert site.daemon.tag_of(message("doubtful")).startswith("spam")
    [row] = site.rows(1)
    assert (row["action"], row["dry_run"], row["held"]) == ("hold", True, False)
    assert "dry run" in site.run("release", "--id", row["id"], status=1).stderr


def test_oldest_mail_makes_room_but_held_mail_never_does(desk):
    site = desk(max_size="1MB")
    site.daemon.send(message("doubtful", "held"))
    for number in range(40):
        site.daemon.send(message("buy\n" + LARGE[:60_000], f"spam {number}"))
    site.rows(1, "--subject", "spam 39")
    wait_for(lambda: site.size() <= 1 << 20, "room", log=site.daemon.log)
    *newest, oldest = site.subjects()
    assert oldest == "held" and 5 < len(newest) < 20
    assert newest == [f"spam {39 - age}" for age in range(len(newest))]


@on_both_engines
def test_holds_get_a_451_once_they_fill_the_space_until_one_is_released(desk):
    site = desk(max_size="1MB")
    text = message("doubtful\n" + LARGE[:190_000])
    assert [fate(site.daemon.send(text)) for _ in range(6)] == ["discard"] * 4 + ["451 4.3.1"] * 2
    assert site.daemon.tag_of(message()).startswith("ham")
    held = site.rows(4, "--held")
    assert site.daemon.metrics()["riddle_journal_held_messages"] == 4
    assert "held mail has filled its room" in site.run("doctor", status=1).stdout
    site.release_through("cat >/dev/null")
    site.run("release", "--id", held[0]["id"])
    assert fate(site.daemon.send(text)) == "discard"


def test_all_expires_and_a_held_message_is_logged(desk):
    site = desk(days=2 / 86400)
    site.daemon.send(message("buy"))
    site.daemon.send(message("doubtful secret", "wanted"), "--macro", "i=Q7")
    site.daemon.wait_for_log("a held message has expired unreleased: .*sender@example.net.*Q7")
    assert site.json("why") == [] and not list(site.folder.glob("copies/*"))
    wait_for(lambda: site.daemon.metrics()["riddle_journal_expired_holds_total"] == 1, "the count")


@on_both_engines
def test_locked_database_lets_mail_pass_puts_holds_off_and_is_told_of(desk):
    site = desk()
    # A lock during the journal's first pruning would use up its one complaint for the moment.
    site.daemon.send(message())
    site.rows(1)
    with site.locked():
        assert site.daemon.tag_of(message("buy", "lost")).startswith("spam")
        # The answer came before the journal had given up.
        assert "could not take" not in site.daemon.log()
        assert fate(site.daemon.send(message("doubtful", "put off"))) == "451 4.3.0"
        site.daemon.wait_for_log("the journal could not take .*locked")
    assert fate(site.daemon.send(message("doubtful", "again"))) == "discard"
    assert site.subjects("--held") == ["again"]
    assert len(list(site.folder.glob("copies/*"))) == 1
    assert site.daemon.metrics()["riddle_journal_lost_total{kind=row}"] == 1
    assert "could not take 1 row" in site.run("doctor", status=1).stdout


@pytest.mark.parametrize("fault", ["damaged", "from a later version"])
def test_database_that_cannot_be_used_is_left_alone_and_mail_flows(desk, fault):
    site = desk()
    site.daemon.send(message("doubtful"))
    site.daemon.stop()
    if fault == "damaged":
        site.database.write_text("this is no database\n" * 1000)
    else:
        with closing(sqlite3.connect(site.database)) as database:
            database.execute("PRAGMA user_version = 99")
    before = site.database.read_bytes()
    site.daemon.start()
    site.daemon.wait_for_log("the journal cannot be opened")
    assert site.daemon.tag_of(message()).startswith("ham")
    assert fate(site.daemon.send(message("doubtful"))) == "451 4.3.0"
    assert str(site.database) in site.run("why", status=1).stderr
    assert site.database.read_bytes() == before and len(list(site.folder.glob("copies/*"))) == 1


def test_journal_that_is_removed_under_the_daemon_is_made_again(desk):
    site = desk()
    site.daemon.send(message("doubtful", "before"))
    shutil.rmtree(site.folder)
    assert fate(site.daemon.send(message("doubtful", "after"))) == "discard"
    assert site.subjects() == ["after"]


def test_reload_turns_it_on(serve):
    site = Desk(serve(rule_file(word_rule("buy", "buy")), "http: 0"))
    settings = site.daemon.config.read_text().replace("http: 0\n", journal_settings())
    replace(site.daemon.config, settings)
    site.daemon.process.send_signal(signal.SIGHUP)
    site.daemon.wait_for_log("reloaded generation")
    site.daemon.send(message("buy"))
    wait_for(site.database.exists, "the journal", log=site.daemon.log)
    assert site.rows(1)[0]["label"] == "spam"


def test_rows_and_holds_from_many_connections_all_arrive(desk, write):
    site = desk()
    for word in ["hello", "buy", "doubtful"]:
        write(f"mail/{word}.eml", message(word))
    mail = write("mail/large.eml", message(f"doubtful\n{LARGE[:300_000]}")).parent
    riddle("send", "--milter", site.daemon.address, "--count", 400, "--connections", 8, mail)
    site.daemon.stop()
    rows = site.json("why")
    assert (len(rows), sum(row["held"] for row in rows)) == (400, 200)
