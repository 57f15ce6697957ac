"""Holding and releasing mail, through real MTAs."""

import os
import signal
import smtplib
import subprocess

import pytest

from harness import message, on_both_engines, parsed, recipients_of, rule_file, tags_of
from rig.common import BUILD, replace, wait_for
from rig.mta import Postfix

RELEASED = b"rules=released"


def start_release(site, *arguments, **options):
    command = [BUILD / "riddle", *site.command("release", *arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def ignore_children():
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)


def assert_nothing_else_comes(mta):
    mta.send(message(subject="last"))
    mta.wait_until(lambda: not mta.queued(), "an empty queue")
    assert parsed(mta.take()[0])["Subject"] == "last"


@on_both_engines
def test_held_message_is_released_once_whole_and_not_held_again(desk, either_mta):
    site = desk()
    mta = either_mta(site.daemon)
    site.release_into(mta)
    body = "doubtful\n.\n..\ncafé \t \n" + "a line of filler\n" * 30_000 + "the end"
    mta.send(
        message(body, "wanted", "X-Riddle: ham; forged\n"), to=["a@example.test", "b@example.test"]
    )
    assert_nothing_else_comes(mta)
    [row] = site.rows(1, "--held")
    [result] = site.json("release", "--id", row["queue_id"])
    assert result["released"] == ["a@example.test", "b@example.test"]
    copies = mta.take(2)
    assert recipients_of(copies) == result["released"]
    for copy in copies:
        assert copy.split(b"\n\n", 1)[1].rstrip(b"\n") == body.encode()
        [tag] = tags_of(copy)
        assert tag.startswith(b"ham") and RELEASED in tag
        assert b"X-Riddle-Release" not in copy
    assert "already released" in site.run("release", "--id", row["id"], status=1).stderr
    assert site.json("why", "--held") == []
    assert site.rows(2, "--subject", "wanted")[0]["mail_from"] == "a@sender.example"
    assert_nothing_else_comes(mta)


def test_release_reaches_only_those_who_did_not_get_it(desk, either_mta):
    site = desk()
    mta = either_mta(site.daemon)
    site.release_into(mta)
    mta.send(message(subject="shared"), to=["b@example.test", "wary@example.test"])
    assert recipients_of(mta.take()) == ["b@example.test"]
    [row] = site.rows(1, "--held")
    fates = {to["address"]: to["action"] for to in row["recipients"]}
    assert fates == {"b@example.test": "tag", "wary@example.test": "hold"}
    refusal = site.run("release", "--id", row["id"], "--to", "b@example.test", status=1)
    assert "not among those" in refusal.stderr
    site.run("release", "--id", row["id"])
    assert recipients_of(mta.take()) == ["wary@example.test"]
    assert_nothing_else_comes(mta)


@pytest.fixture
def held(desk, postfix):
    """The desk, its Postfix, and the id of a message that is held for two."""
    site = desk()
    mta = postfix(site.daemon)
    site.release_into(mta)
    mta.send(message("doubtful", "wanted"), to=["a@example.test", "b@example.test"])
    return site, mta, site.rows(1)[0]["id"]


def test_it_stays_held_until_each_recipient_has_it(held):
    site, mta, name = held
    site.run("release", "--id", name, "--to", "B@example.test")
    assert recipients_of(mta.take()) == ["b@example.test"]
    assert site.subjects("--held") == ["wanted"]
    site.run("release", "--id", name)
    assert recipients_of(mta.take()) == ["a@example.test"]
    assert site.subjects("--held") == []


def test_rejected_bounce_is_released_with_its_empty_sender_and_delivered_mail_is_not(held):
    site, mta, _ = held
    with pytest.raises(smtplib.SMTPDataError):
        mta.send(message("awful", "bounce"), sender="")
    site.run("release", "--id", site.rows(1, "--subject", "bounce")[0]["id"])
    assert parsed(mta.take()[0])["Return-Path"] == "<>"
    mta.send(message("buy", "tagged"))
    name = site.rows(1, "--subject", "tagged")[0]["id"]
    assert "it was delivered" in site.run("release", "--id", name, status=1).stderr


def test_many_runs_at_a_time_send_it_once(held):
    site, mta, name = held
    site.release_through("sleep 0.3; exec", *mta.sendmail_command(), '"$@"')
    runs = [start_release(site, "--id", name) for _ in range(6)]
    errors = [run.communicate(timeout=60)[1] for run in runs]
    assert sorted(run.returncode for run in runs) == [0, 1, 1, 1, 1, 1]
    assert sum(b"already released" in text for text in errors) == 5
    mta.take(2)
    assert_nothing_else_comes(mta)


def test_run_that_is_killed_loses_nothing_and_the_next_says_what_is_uncertain(held, folder):
    site, mta, name = held
    site.release_through(f"touch {folder}/begun; exec sleep 60")
    run = start_release(site, "--id", name, start_new_session=True)
    wait_for((folder / "begun").exists, "the release")
    os.killpg(run.pid, signal.SIGKILL)
    run.communicate()
    site.release_into(mta)
    doubt = site.run("release", "--id", name, status=1).stderr
    assert "uncertain whether a@example.test, b@example.test got" in doubt
    assert "perhaps released" in site.run("why", "--held").stdout
    site.run("release", "--id", name, "--force")
    mta.take(2)


def test_message_that_the_mta_does_not_take_stays_held(held):
    site, mta, name = held
    site.release_through("echo the queue is full; exit 75")
    assert "the queue is full" in site.run("release", "--id", name, status=1).stderr
    site.run("release", "--id", name, status=1, preexec_fn=ignore_children)
    site.release_into(mta)
    site.run("release", "--id", name)
    mta.take(2)


def test_release_that_did_not_arrive_can_be_forced_again(held):
    site, mta, name = held
    site.release_through("cat >/dev/null; head -c 2000000 /dev/zero")
    site.run("release", "--id", name)
    site.release_through("exit 75")
    site.run("release", "--id", name, "--force", status=1)
    site.release_into(mta)
    assert "already released" in site.run("release", "--id", name, status=1).stderr
    site.run("release", "--id", name, "--force")
    mta.take(2)


def test_rule_that_has_since_come_to_refuse_the_envelope_loses_nothing(desk, either_mta):
    site = desk()
    mta = either_mta(site.daemon)
    site.release_into(mta)
    mta.send(message("doubtful"), to=["a@example.test", "b@example.test"])
    [row] = site.rows(1)
    rule = "{id: gone, when: {rcpt: {is: b@example.test}}, then: spam, action: reject}"
    replace(site.daemon.rules, rule_file(rule))
    site.daemon.wait_for_log(r"reloaded generation \d+: 1 rule ")
    if isinstance(mta, Postfix):
        site.run("release", "--id", row["id"])
        assert recipients_of(mta.take(2)) == ["a@example.test", "b@example.test"]
    else:
        for _ in range(2):
            assert "it is uncertain" in site.run("release", "--id", row["id"], status=1).stderr
        assert site.rows(1, "--held")[0]["id"] == row["id"]


def test_pass_is_good_only_for_its_own_message_from_this_machine(held, folder):
    site, mta, name = held
    site.release_through(f"cat >{folder}/signed")
    site.run("release", "--id", name)
    signed = (folder / "signed").read_text()
    header, rest = signed.split("\n", 1)
    assert header.startswith("X-Riddle-Release: ")
    mta.send(signed)
    forgeries = [
        signed + "buy now\n",
        signed.replace("wanted", "other"),
        f"{header[:-1]}{'1' if header[-1] == '0' else '0'}\n{rest}",
        f"X-Riddle-Release: yes\nX-Riddle: ham; rules=released\n{rest}",
    ]
    for text in forgeries:
        mta.submit(text)
    site.rows(len(forgeries) + 1, "--held")
    assert_nothing_else_comes(mta)
    mta.submit(signed)
    assert RELEASED in tags_of(mta.take()[0])[0]


def test_addresses_from_mail_are_no_options_of_sendmail(desk, folder):
    site = desk()
    site.daemon.send(message("doubtful"), "--mail-from=-X/tmp/log@x", "--rcpt=-bp $(id)@x")
    site.release_through(f"""cat >/dev/null; printf '%s\\n' "$@" >{folder}/arguments""")
    site.run("release", "--id", site.rows(1)[0]["id"])
    arguments = (folder / "arguments").read_text().splitlines()
    assert arguments == ["-i", "-f", "-X/tmp/log@x", "--", "-bp $(id)@x"]
