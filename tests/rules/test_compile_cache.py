"""Compiled patterns are kept between runs, and never change a verdict."""

import os
import shutil
import subprocess

import pytest

from harness import message, riddle, riddle_json, rule_file
from rig.common import BUILD


def rules_for(word):
    """Slow enough to be kept. The look-ahead needs PCRE2."""
    regexes = [f"'{word}{number}[a-z]{{2,9}}.{{0,20}}[0-9]+x'" for number in range(60)]
    return rule_file(
        f"{{id: many, when: [{{body: {{matches: [{', '.join(regexes)}]}}}}], then: spam}}",
        f"{{id: ahead, when: [{{body: {{matches: '{word}(?! beer)'}}}}], then: spam}}",
    )


@pytest.fixture
def rules_that_decide(write, folder):
    texts = ["free7ab 12x", "free gift", "free beer", "cheap gift"]
    mail = [write(f"{number}.eml", message(text)) for number, text in enumerate(texts)]

    def classify(word, **variables):
        env = os.environ | {"XDG_CACHE_HOME": "", "HOME": str(folder / "home")} | variables
        rules = write("rules.yaml", rules_for(word))
        return [one["rules"] for one in riddle_json("classify", "--rules", rules, *mail, env=env)]

    return classify


FOR_FREE = [["many"], ["ahead"], [], []]


def backdate(cache):
    """Returns a test of whether a large file was read since, and none written anew."""
    (links := cache.with_name("links")).mkdir()
    for path in cache.iterdir():
        os.utime(path, (0, 0))
        os.link(path, links / path.name)
    large = [path for path in links.iterdir() if path.stat().st_size > 10_000]
    return lambda: any(path.stat().st_mtime > 0 for path in large) and all(
        path.samefile(cache / path.name) for path in large
    )


def test_second_run_compiles_nothing_and_an_edit_counts(rules_that_decide, folder):
    cache = folder / "home/.cache/riddle"
    assert rules_that_decide("free") == FOR_FREE
    assert all(path.stat().st_mode & 0o077 == 0 for path in [cache, *cache.iterdir()])
    was_used = backdate(cache)
    assert rules_that_decide("free") == FOR_FREE and was_used()
    assert rules_that_decide("cheap") == [[], [], [], ["ahead"]]


def test_another_build_takes_only_what_hyperscan_made(rules_that_decide, folder):
    cache = folder / "home/.cache/riddle"
    rules_that_decide("free")
    backdate(cache)
    command = [shutil.copy(BUILD / "riddle", folder), "classify", "--rules=rules.yaml", "0.eml"]
    subprocess.run(command, cwd=folder, env={"HOME": str(folder / "home")}, check=True)
    large = [path for path in (cache.parent / "links").iterdir() if path.stat().st_size > 10_000]
    hyperscans = [path for path in large if b"\nhyperscan " in path.read_bytes()]
    read_and_kept = [p for p in large if p.samefile(cache / p.name) and p.stat().st_mtime > 0]
    assert 0 < len(hyperscans) < len(large) and read_and_kept == hyperscans


def test_damaged_or_unusable_cache_changes_nothing(rules_that_decide, folder):
    rules_that_decide("free", XDG_CACHE_HOME=str(folder / "xdg"))
    for path in (files := list((folder / "xdg/riddle").iterdir())):
        path.write_bytes(path.read_bytes()[:-100] + bytes(100))
    assert files and not (folder / "home").exists()
    for place in [folder / "xdg", folder / "rules.yaml", "/proc/none"]:
        assert rules_that_decide("free", XDG_CACHE_HOME=str(place)) == FOR_FREE


def test_root_makes_nothing_in_the_home_of_another(root, rules_that_decide, folder):
    (home := folder / "home").mkdir()
    shutil.chown(home, "nobody")
    assert rules_that_decide("free") == FOR_FREE
    assert not list(home.iterdir())


def test_daemon_starts_from_what_check_has_compiled(serve, write, folder):
    env = os.environ | {"XDG_CACHE_HOME": str(folder / "xdg")}
    riddle("check", write("draft.yaml", rules_for("free")), env=env)
    was_used = backdate(folder / "xdg/riddle")
    assert serve(rules_for("free"), env=env).tag_of(message("free7ab 12x")).startswith("spam")
    assert was_used()
