"""What the console writes, how the daemon takes it, and that mail flows whatever befalls either."""

import re
import shutil
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from console_site import ANN, BOB, done, draft, text_in
from harness import message, riddle, rule_file, word_rule
from rig.common import replace, wait_for

PILLS = message("agenda minutes pills")


def stored_rules(site):
    return (site.files / "rules.yaml").read_text().split("rules:\n")[1]


def test_rules_go_after_the_admins_and_before_the_learned_but_not_into_an_unfiltered_policy(
    console_site,
):
    policies = "policies:\n" + "".join(
        f"  - {{name: {name}, when: {{rcpt: {{is: {name}@example.test}}}}, rules: [{files}]}}\n"
        for name, files in [("none", ""), ("own", "state/learned.yaml")]
    )
    site = console_site(rule_file(word_rule("mine", "mine", "ham")), policies)
    site.retrain()
    done(site.client(), "/editor/save", {"text": draft()})
    site.wait_for_label("spam", PILLS)
    site.wait_for_label("spam", PILLS, "own@example.test")
    site.wait_for_label("ham", PILLS, "none@example.test")
    site.wait_for_label("ham", message("pills of mine"))
    assert site.json("classify", "-", input=PILLS)[0]["rules"] == ["pills"]
    replace(site.daemon.config, re.sub("console:.*", "", site.daemon.config.read_text()))
    site.wait_for_label("ham", PILLS)


def test_a_users_lists_go_before_the_domains_and_of_each_the_admins_first(console_site, write):
    write("lists/example.test.block", "sender.example\n")
    write(f"lists/{BOB}.block", "sender.example\n")
    site = console_site(settings="sender_lists: lists\nrecipient_delimiter: +")
    one = site.receive("hello", "hi", ["ann+shop@example.test", BOB])
    done(site.client(), "/messages/list", {"id": one, "list": "allow"})
    site.wait_for_label("ham", message())
    site.wait_for_label("spam", message(), BOB)
    assert site.json("classify", "--rcpt", ANN, "-", input=message())[0]["rules"] == [
        "sender-allowed"
    ]


def test_it_writes_only_in_its_own_folder_and_the_spool(console_site):
    site = console_site()
    site.retrain()
    one, client = site.receive("buy", "an offer"), site.client()
    rule = re.findall(r"id: (\S+)", site.host.learned.read_text())[0]

    def other_files():
        ours = {"console", "spool", "journal.db-shm", "riddle.log"}
        paths = [path for path in site.host.folder.rglob("*") if not ours & set(path.parts)]
        return {path: path.stat().st_mtime_ns for path in paths if path.is_file()}

    before = other_files()
    done(client, "/editor/save", {"text": draft()})
    done(client, f"/rules/{rule}/veto")
    done(client, "/messages/mark", {"id": one, "label": "ham"})
    done(client, "/messages/list", {"id": one, "list": "block"})
    for number in (4, 3, 2, 1):
        assert "Undone" in done(client, f"/changes/{number}/undo", {"back": "/changes"})
    assert other_files() == before


@pytest.mark.parametrize(
    "typed",
    [
        draft().replace("\n", "\r\n"),
        f"```yaml\n---\nversion: '1'  # format\nrules:  # mine\n{draft()}```\n",
        "\ufeff\n\n" + draft().rstrip(),
        "id: pills\nwhen:\n  - body: {has: pills}\nthen: spam\n",
        "".join("    " + line for line in draft().splitlines(True)),
        "# mine\nversion: 1\nrules:\n" + "".join("  " + line for line in draft().splitlines(True)),
    ],
)
def test_rule_as_it_is_typed_or_pasted_is_stored_as_a_clean_one(console_site, typed):
    site = console_site()
    done(site.client(), "/editor/save", {"text": typed})
    assert stored_rules(site) == draft()


def test_rule_that_does_not_load_is_never_saved(console_site, write):
    site = console_site(journal=False, rules=rule_file(word_rule("a", "a")))
    client = site.client()
    done(client, "/editor/save", {"text": draft("first") + draft("second", "x", "points: 0")})
    done(client, "/editor/save", {"text": "{id: third, when: {rule: second}, points: 1}"})
    before = stored_rules(site)
    for typed, said in [
        (draft(word="[a"), "Line "),
        (draft(outcome="then: spam\n  acton: hold"), "Line 5 : Unknown key"),
        (draft("x") + draft("y").replace("body", "bdy"), "Line 7 : Unknown field"),
        (draft().replace("has: pills", "matches: '(a'"), "Line 3"),
        (draft(outcome="then: spam\n  action: hold"), "Line 1 : Hold keeps mail in the journal"),
        (draft(outcome="then: spam\n  examples: {match: [{body: no}]}"), "Line 5"),
        (draft() + "default: spam\n", "Line 5 : This is part of no rule"),
        (draft(word=f"{{file: {write('private', 'x!' * 9)}}}"), "cannot name a file"),
        ("{id: b, when: {rule: nobody}, then: spam}", "Line 1"),
        (draft("first"), 'There is a rule "first" already'),
        (draft("a"), 'rules.yaml has a rule "a" already'),
        ("version: 1\nmode: vote\nrules:\n" + draft(), '"mode: vote" is for a whole file'),
        ("# nothing\n", "no rule here yet"),
        ("just words", "Line 1"),
        (b"- id: \xff", "not UTF-8"),
    ]:
        reply = client.post("/editor/save", {"text": typed})
        assert (reply.status, said in text_in(reply)) == (422, True), text_in(reply)
    removal = {"base": draft("second", "x", "points: 0")}
    assert "the rule third would not load" in done(client, "/editor/remove", removal)
    assert stored_rules(site) == before


def test_rule_behind_a_default_gets_a_warning(console_site):
    site = console_site(rule_file(word_rule("a", "a"), heading="default: ham\n"))
    client = site.client()
    for path in ("/editor/check", "/editor/save"):
        assert re.search(
            "default.*rules.yaml|rules.yaml.*default", done(client, path, {"text": draft()})
        )


def test_rule_on_a_dns_list_that_the_settings_lack_gets_a_warning(console_site):
    text = "- {id: listed, when: {listed: {is: nowhere}}, points: 1}"
    assert "dns_lists has no list" in done(console_site().client(), "/editor/check", {"text": text})


def test_comments_stay_with_their_rules_and_a_removed_rule_returns_to_its_place(console_site):
    site = console_site()
    client = site.client()
    texts = {name: f"# before {name} \n{draft(name, name)}# after {name}\n" for name in "abc"}
    done(client, "/editor/save", {"text": texts["c"]})
    done(client, "/editor/save", {"text": draft("a", "a") + "\n" + texts["b"]})
    whole = stored_rules(site)
    assert re.findall(r"id: (\w)", whole) == ["a", "b", "c"]
    for number, name in enumerate("abc", 3):
        base = re.search(r'(?s)name="base" value="(.*?)"', client.get(f"/editor?id={name}").text)[1]
        assert re.findall(r"# \w+ (\w)", base) == [name] * 2 * (name != "a")
        assert "Removed" in done(client, "/editor/remove", {"base": base.replace("\n", "\r\n")})
        done(client, f"/changes/{number}/undo")
        assert stored_rules(site).split() == whole.split()


def test_people_who_save_at_once_lose_nothing(console_site):
    site = console_site()
    clients = [site.client(f"user{number}") for number in range(4)]
    done(clients[0], "/editor/save", {"text": draft()})

    def work(number):
        for turn in range(5):
            name = f"r{number}x{turn}"
            assert clients[number].post("/editor/save", {"text": draft(name, name)}).status == 303
            entry = {"owner": ANN, "sender": f"{name}.example", "list": "block"}
            done(clients[number], "/senders", entry)
        edit = {"base": draft(), "text": draft(word=f"by{number}")}
        return clients[number].post("/editor/save", edit).status

    with ThreadPoolExecutor(4) as pool:
        statuses = list(pool.map(work, range(4)))
    assert sorted(statuses) == [303, 409, 409, 409]
    assert stored_rules(site).count("- id:") == 21 and f"by{statuses.index(303)}" in stored_rules(
        site
    )
    assert (site.files / f"lists/{ANN}.block").read_text().count(".example") == 20
    assert "has been changed or removed since" in done(clients[0], "/changes/1/undo")


@pytest.mark.parametrize(
    "name", ["*@x.example", "a?@x.example", "#a@x.example", "a/../b@x.example"]
)
def test_address_from_mail_cannot_widen_an_entry_or_name_another_file(console_site, name):
    site = console_site()
    client = site.client()
    as_sender = site.receive("", "one", text=f"From: <{name}>\nSubject: one\n\nhi\n")
    as_owner = site.receive("hello", "two", [name])
    for one in (as_sender, as_owner):
        assert "not one plain address" in done(
            client, "/messages/list", {"id": one, "list": "allow"}
        )
    assert not (site.files / "lists").exists()


def test_mark_is_undone_in_order_and_after_the_journal_has_lost_the_message(console_site):
    site = console_site()
    one, client = site.receive("prize winner", "wanted"), site.client()
    for _ in range(2):
        done(client, "/messages/mark", {"id": one, "label": "ham"})
    assert "changed again since" in done(client, "/changes/1/undo")
    site.retrain()
    with closing(sqlite3.connect(site.database, 30)) as journal, journal:
        journal.execute("DELETE FROM messages")
    for number, left in [(2, ["ham"]), (1, [])]:
        assert "Undone" in done(client, f"/changes/{number}/undo")
        assert [mark["label"] for mark in site.json("mark", "list")] == left


def test_erase_reaches_the_list_of_changes_and_the_counts_start_over(console_site):
    site = console_site()
    site.release_through("cat >/dev/null")
    client = site.client()
    site.receive("buy", "for bob", [BOB])
    done(client, "/messages/release", {"id": site.receive("doubtful", "for ann")})
    assert "Messages 2 " in text_in(client.get("/"))
    site.run("erase", ANN)
    assert ANN.encode() not in (site.files / "console.db").read_bytes()
    site.receive("hello", "later", [BOB])
    assert "Messages 2 1 of them ham" in text_in(client.get("/"))


def test_mail_flows_while_the_console_hangs_is_killed_or_has_lost_its_files(mail_site):
    site = mail_site
    done(site.client(), "/editor/save", {"text": draft()})
    site.console.process.send_signal(signal.SIGSTOP)
    try:
        site.expect_delivery_as("spam", PILLS)
        site.receive("doubtful", "held meanwhile")
    finally:
        site.console.process.kill()
    site.expect_delivery_as("spam", PILLS)
    site.start_console()
    assert "Added the rule pills" in site.client("bea").get("/changes").text
    shutil.rmtree(site.files)
    site.expect_delivery_as("ham", PILLS)


@pytest.mark.parametrize(
    "name, text",
    [
        ("rules.yaml", "version: 1\nrules: ["),
        ("rules.yaml", rule_file("{id: a, when: {rule: nobody}, then: spam}")),
        ("vetoes.txt", ""),
    ],
)
def test_damage_to_its_files_neither_changes_a_verdict_nor_stops_a_start(console_site, name, text):
    site = console_site()
    site.retrain()
    done(site.client(), "/editor/save", {"text": draft()})
    site.wait_for_label("spam", PILLS)
    sound = (site.files / "rules.yaml").read_text()
    replace(site.files / name, text)
    site.daemon.wait_for_log("reload failed")
    site.wait_for_label("spam", PILLS)

    site.daemon.stop()
    site.daemon.start()
    site.daemon.wait_for_log("running without the console's rules")
    site.wait_for_label("spam", message("buy"))
    assert name in site.run("doctor", status=1).stdout
    (site.files / name).unlink()
    replace(site.files / "rules.yaml", sound)
    site.wait_for_label("spam", PILLS)


def test_fault_in_the_admins_files_is_shown_and_the_help_desk_goes_on(console_site):
    site = console_site()
    one, client = site.receive("buy", "an offer"), site.client()
    for path in (site.daemon.rules, site.daemon.config):
        sound = path.read_text()
        replace(path, sound + "oops: 1\n")
        page = text_in(client.get(f"/messages/{one}"))
        assert "does not load" in page and path.name in page and "an offer" in page
        assert client.post("/editor/save", {"text": draft()}).status == 422
        replace(path, sound)
        assert "does not load" not in client.get("/").text


def test_database_of_a_later_release_is_left_alone(console_site):
    site = console_site()
    with closing(sqlite3.connect(site.files / "console.db")) as database:
        database.execute("PRAGMA user_version = 99")
    for command in (["console"], ["account", "list"]):
        assert "version 99" in site.run(*command, status=1).stderr


def test_backtest_counts_what_a_draft_changes_for_each_recipient(console_site, write):
    site = console_site()
    site.retrain()
    site.receive("agenda minutes pills", "for both", [BOB, "wary@example.test"])
    wait_for(lambda: len(site.json("why")) > 1, "the rows")
    [result] = site.json("backtest", write("draft.yaml", rule_file(word_rule("a", "pills"))))
    assert (result["kept"]["triggered"], result["kept"]["changed"]) == (1, 1)
    assert [one["subject"] for one in result["examples"]] == ["for both"]

    other = write("other.yaml", rule_file(word_rule("a", "agenda")))
    [result] = site.json("backtest", other, "--instead-of", site.daemon.rules, "--limit", "70")
    counts = {"messages": 70, "triggered": 70, "changed": 70, "mended": 0, "broken": 70}
    assert result["labelled"]["ham"] == counts and len(result["examples"]) == 50
    assert "ham (tag) -> spam (tag)" in site.run("backtest", other).stdout
    assert "no rule" in site.run("backtest", "--rule", "nobody", status=1).stderr
    assert "do not name" in site.run("backtest", other, "--instead-of", other, status=1).stderr
    riddle("backtest", status=2)
