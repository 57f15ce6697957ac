"""A restart while systemd holds the socket."""

import smtplib
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import message, rule_file, word_rule
from rig.mta import on_the_wire

PASS_STANDARD_INPUT = ["sh", "-c", 'LISTEN_PID=$$ LISTEN_FDS=1 exec "$@" 3<&0 </dev/null', "-"]


@pytest.fixture
def daemon(serve):
    with socket.create_server(("127.0.0.1", 0)) as held:
        yield serve(rule_file(word_rule("buy", "buy")), wrapper=PASS_STANDARD_INPUT, stdin=held)


def stop_during_a_message(daemon, smtp):
    smtp.ehlo()
    smtp.mail("a@sender.example")
    daemon.process.terminate()
    daemon.wait_for_log("stopping; 1 open message")


def test_new_session_waits_while_an_open_message_ends(daemon, either_mta):
    mta = either_mta(daemon)
    with ThreadPoolExecutor(1) as pool:
        with mta.connect() as smtp:
            stop_during_a_message(daemon, smtp)
            later = pool.submit(mta.send, message())
            time.sleep(0.3)
            smtp.rcpt("b@example.test")
            assert smtp.data(on_the_wire(message()))[0] == 250
        assert daemon.process.wait(60) == 0
        daemon.start()
        later.result()
    mta.take(2)


def test_message_that_stays_open_keeps_no_other_waiting(daemon, either_mta):
    mta = either_mta(daemon)
    with mta.connect() as smtp:
        stop_during_a_message(daemon, smtp)
        with pytest.raises(smtplib.SMTPSenderRefused, match="451.*restarting"):
            mta.send(message())
    assert daemon.process.wait(60) == 0
