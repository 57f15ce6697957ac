"""Today's build against what each release stored and offered."""

import json
import re
from pathlib import Path

import pytest

from interface import interface_of_build
from rig.console import Client
from sample_site import DESK, MAIL, PASSWORD, Site

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.txt"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def answers(release):
    return json.loads((release / "answers.json").read_text())


@pytest.fixture
def site(release, folder, redis, servers):
    for key, value in json.loads((release / "redis.json").read_text()).items():
        if isinstance(value, dict):
            redis.ask("HSET", key, *(word for pair in value.items() for word in pair))
        else:
            redis.ask("SET", key, value)
    return Site(folder, redis, servers, release / "site")


def as_recorded(found, recorded):
    """`found` without the keys that later versions have added."""
    if isinstance(found, dict) and isinstance(recorded, dict):
        return {key: as_recorded(found[key], recorded[key]) for key in recorded if key in found}
    if isinstance(found, list) and isinstance(recorded, list) and len(found) == len(recorded):
        return [as_recorded(*pair) for pair in zip(found, recorded)]
    return found


def test_nothing_that_a_release_offered_is_missing(folder, redis, servers):
    today = interface_of_build(Site(folder, redis, servers))
    assert RELEASES
    for release in RELEASES:
        offered = (release / "interface.txt").read_text().splitlines()
        assert [fact for fact in offered if fact not in today] == [], release.name


def test_settings_and_rule_files_pass_check(site):
    files = [path for path in site.folder.rglob("*.yaml") if path.name != "riddle.yaml"]
    assert len(files) > 15
    for path in [*files, "riddle.yaml", "node/riddle.yaml", "shipped/riddle.yaml"]:
        site.run(f"check {path}")


def test_verdicts_and_history_are_the_same(site, answers):
    milter = site.serve().address
    for line, recorded in answers.items():
        found = site.run(line.replace("MILTER", milter)).splitlines()
        if line.endswith("--json"):
            found = as_recorded([json.loads(one) for one in found], recorded)
        assert found == recorded, line


def test_each_generation_can_be_rolled_back_to(site, answers):
    history = answers["history -c riddle.yaml --json"]
    assert {one["origin"] for one in history} == {"found", "forced", "retrained"}
    for generation in reversed(history[:-1]):
        assert site.json("rollback -c riddle.yaml")[0]["generation"] == generation["generation"]
        stored = f"state/generations/{generation['generation']}.yaml"
        verdicts = site.run(f"classify -r state/learned.yaml {MAIL}").splitlines()
        assert verdicts == answers[f"classify -r {stored} {MAIL}"]


def test_retraining_goes_on_from_the_stored_generations(site, answers):
    before = [one["generation"] for one in answers["history -c riddle.yaml --json"]]
    running = site.learned.read_bytes()
    assert "Last retraining" in site.run("history -c riddle.yaml")
    site.file_as("spam", "prize.eml")
    assert site.json("retrain -c riddle.yaml")[0]["generation"] == before[-1] + 1
    history = site.json("history -c riddle.yaml")
    assert [one["generation"] for one in history] == [*before, before[-1] + 1]
    site.run("rollback -c riddle.yaml")
    assert site.learned.read_bytes() == running


def test_stored_held_mail_can_be_released_and_stored_marks_still_bind(folder, redis, servers):
    """Until a release has a journal, today's build stands in for one."""
    todays = Site(folder / "today", redis, servers)
    todays.hold_and_release().stop()
    todays.run(f"retrain {DESK} --force")
    stored = [path / "site" for path in RELEASES if (path / "site/desk").exists()]
    sites = [Site(folder / path.parent.name, redis, servers, path) for path in stored]
    for site in [todays, *sites]:
        assert site.json(f"release {DESK} --id Q1")[0]["released"] == ["wary@example.test"]
        assert "already released" in site.attempt(f"release {DESK} --id Q2").stderr
        site.run(f"retrain {DESK} --force")
        assert site.json(f"classify {DESK} mail/prize.eml")[0]["label"] == "ham"


def test_stored_console_still_signs_in_applies_its_changes_and_undoes_them(folder, redis, servers):
    """Until a release has a console, today's build stands in for one."""
    todays = Site(folder / "today", redis, servers)
    todays.run(f"retrain {DESK} --force")
    todays.use_console()
    stored = [path / "site" for path in RELEASES if (path / "site/desk/state/console").exists()]
    sites = [Site(folder / path.parent.name, redis, servers, path) for path in stored]
    for site in [todays, *sites]:
        line = f"classify {DESK} --rcpt robin@example.test mail/voucher.eml mail/prize.eml"
        assert [one["rules"][0] for one in site.json(line)] == ["cinema", "sender-blocked"]
        client = Client(site.start_console().port)
        client.sign_in("ada", PASSWORD)
        assert "The last trial" in client.get("/learning").text
        for number in (3, 2, 1):
            client.post(f"/changes/{number}/undo")
        assert client.get("/changes").text.count("Undone by ada") == 3
        assert not re.search("cinema|sender-blocked", site.run(line))


def test_stored_sizes_still_show_that_a_mailbox_has_collapsed(site):
    spam = site.folder / "mail/spam.mbox"
    spam.write_text("\nFrom ".join(spam.read_text().split("\nFrom ")[:10]))
    assert "mail/spam.mbox has collapsed" in site.attempt("retrain -c riddle.yaml").stderr


@pytest.mark.parametrize("is_new", [False, True], ids=["stored node", "new node"])
def test_node_follows_the_stored_rules_and_then_todays(site, is_new):
    [report] = site.json("fleet -c riddle.yaml")
    assert (report["node"], report["messages"], report["problem"]) == ("mx1", 1, "")
    [published] = site.json("publish -c riddle.yaml")
    assert (published["new"], published["generation"]) == (False, report["generation"])
    for path in site.folder.glob("node/**/*.*"):
        if is_new and path.name != "riddle.yaml":
            path.unlink()

    node = site.serve(within="node")

    def follow(number):
        node.wait_for_generation(number)
        assert (site.folder / "node/learned.yaml").read_bytes() == site.learned.read_bytes()

    follow(published["generation"])
    assert ("fleet: took" in node.log()) == is_new
    site.run("rollback -c riddle.yaml")
    follow(published["generation"] + 1)
