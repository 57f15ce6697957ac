"""A restart while systemd holds the socket."""

import smtplib
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import message, rule_file, word_rule
from rig.mta import on_the_wire

PASS_STANDARD_INPUT = ["sh", "-c", 'LISTEN_PID=$$ LISTEN_FDS=1 exec "$@" 3<&0 </dev/null', "-"]


def test_new_session_waits_while_an_open_message_ends(serve, either_mta):
    with socket.create_server(("127.0.0.1", 0)) as held, ThreadPoolExecutor(1) as pool:
        daemon = serve(rule_file(word_rule("buy", "buy")), wrapper=PASS_STANDARD_INPUT, stdin=held)
        mta = either_mta(daemon)
        with mta.connect() as smtp:
            smtp.ehlo()
            smtp.mail("a@sender.example")
            daemon.process.terminate()
            daemon.wait_for_log("stopping; 1 open message")
            later = pool.submit(mta.send, message())
            time.sleep(0.3)
            smtp.rcpt("b@example.test")
            assert smtp.data(on_the_wire(message()))[0] == 250
        assert daemon.process.wait(60) == 0
        daemon.start()
        later.result()
    mta.take(2)


def test_message_that_stays_open_keeps_no_other_waiting(serve, either_mta):
    with socket.create_server(("127.0.0.1", 0)) as held:
        daemon = serve(rule_file(word_rule("buy", "buy")), wrapper=PASS_STANDARD_INPUT, stdin=held)
        mta = either_mta(daemon)
        with mta.connect() as smtp:
            smtp.ehlo()
            smtp.mail("a@sender.example")
            daemon.process.terminate()
            daemon.wait_for_log("stopping; 1 open message")
            with pytest.raises(smtplib.SMTPSenderRefused, match="451.*restarting"):
                mta.send(message())
        assert daemon.process.wait(60) == 0
