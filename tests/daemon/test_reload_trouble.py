"""No edit, and no passing shortage, keeps the daemon from loading its files."""

import os
import resource
import shutil

import pytest

from harness import message, riddle, rule_file, wait_for_compiling, word_rule
from rig.common import replace

SLOW = rule_file(r"{id: slow, when: {body: {matches: '\p{L}{1,500}@x'}}, then: spam}")
LISTED = rule_file("{id: listed, when: {body: {contains: {file: lists/words}}}, then: spam}")


def rules_named(name):
    return rule_file(word_rule(name, "hello"))


def label_of(daemon, body):
    return daemon.tag_of(message(body)).split(";")[0]


def test_newer_edit_overtakes_a_slow_regex_and_so_does_a_stop(serve):
    daemon = serve(rules_named("old"))
    replace(daemon.rules, SLOW)
    wait_for_compiling(daemon)
    replace(daemon.rules, rules_named("new"))
    daemon.wait_for_log("(?s)starts over.*reloaded generation 2")
    assert daemon.tag_of(message()).endswith("rules=new")
    replace(daemon.rules, SLOW)
    wait_for_compiling(daemon)
    daemon.stop()
    assert "reload failed" not in daemon.log()


def test_slow_regex_is_refused_with_its_line_and_the_limit(write):
    complaint = riddle("check", write("r.yaml", SLOW), status=1).stderr
    assert "r.yaml:3:" in complaint and "limit of 10 s" in complaint


def test_long_list_of_substrings_loads(write):
    write("lists/words", "".join(f"offer number {number} now\n" for number in range(40_000)))
    text = message("an offer number 39999 now")
    assert "spam" in riddle("classify", "-r", write("r.yaml", LISTED), "-", input=text).stdout


def test_pipe_in_a_lists_place_is_refused(serve, write):
    words = write("lists/words", "first\n")
    daemon = serve(LISTED)
    os.mkfifo(words.with_name("pipe"))
    words.with_name("pipe").rename(words)
    daemon.wait_for_log("words: this is not a regular file")
    replace(words, "second\n")
    daemon.wait_for_log("reloaded generation 2")
    assert label_of(daemon, "second") == "spam"


def remake(lists, new):
    shutil.rmtree(lists.resolve())
    new.rename(lists.resolve())


def relink(lists, new):
    lists.with_name("link").symlink_to(new)
    lists.with_name("link").rename(lists)


@pytest.mark.parametrize("swap", [remake, relink])
@pytest.mark.parametrize("user", ["", "user: nobody"], ids=["owner", "other"])
def test_half_written_list_in_a_new_folder_is_waited_for(root, serve, write, folder, swap, user):
    (folder / "lists").symlink_to(write("old/words", "first\nsecond\n").parent)
    daemon = serve(LISTED, user)
    with write("new/words", "").open("w") as words:
        print("first", file=words, flush=True)
        swap(folder / "lists", folder / "new")
        daemon.wait_for_log("still being written")
        assert label_of(daemon, "second") == "spam"
        print("third", file=words)
    daemon.wait_for_log("reloaded generation 2")
    assert label_of(daemon, "third") == "spam"


def test_reload_that_finds_no_descriptor_is_tried_again(serve):
    daemon = serve(rules_named("old"))
    pid = daemon.process.pid
    usual = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, usual[1]))
    replace(daemon.rules, rules_named("new"))
    daemon.wait_for_log("Too many open files")
    resource.prlimit(pid, resource.RLIMIT_NOFILE, usual)
    daemon.wait_for_log("reloaded generation 2")
    assert daemon.tag_of(message()).endswith("rules=new")
