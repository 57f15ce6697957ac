"""Postfix, HAProxy, three nodes, Redis and a trainer, under traffic."""

import re
import smtplib
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from fleet_servers import Haproxy
from harness import message, riddle_json, tags_of
from made_up_mail import KEYWORDS
from rig.common import wait_for
from rig.mta import on_the_wire

CLIENTS = 4
MAX_SESSIONS = 1000


class Traffic:
    """Sessions of five messages, each of which is accepted or put off."""

    def __init__(self, mta):
        self.mta = mta
        self.accepted = []
        self.put_off = []
        self.done = threading.Event()

    def session(self, name):
        try:
            with closing(self.mta.connect()) as smtp:
                for subject in (f"{name}.{number}" for number in range(5)):
                    text = on_the_wire(message(KEYWORDS["spam"], subject))
                    smtp.sendmail("a@sender.example", "b@example.test", text)
                    self.accepted.append(subject)
                    time.sleep(0.01)
        except smtplib.SMTPResponseException as refusal:
            self.put_off.append(refusal.smtp_code)
        except smtplib.SMTPRecipientsRefused as refusal:
            self.put_off.append(refusal.recipients["b@example.test"][0])

    def client(self, client):
        for number in range(MAX_SESSIONS):
            if not self.done.is_set():
                self.session(f"{client}.{number}")

    @contextmanager
    def flowing(self):
        with ThreadPoolExecutor(CLIENTS) as pool:
            clients = [pool.submit(self.client, client) for client in range(CLIENTS)]
            try:
                self.let_pass()
                yield
                self.let_pass()
            finally:
                self.done.set()
        for client in clients:
            client.result()

    def let_pass(self):
        enough = len(self.accepted) + 100
        wait_for(lambda: len(self.accepted) >= enough, "mail to pass")

    def assert_all_arrived_tagged(self):
        wait_for(lambda: not self.mta.queued(), "an empty queue", seconds=120)
        delivered = self.mta.take(len(self.accepted))
        subjects = [re.search(rb"(?m)^Subject: (.*)", data)[1].decode() for data in delivered]
        assert sorted(subjects) == sorted(self.accepted)
        assert all([tag[:5] for tag in tags_of(data)] == [b"spam;"] for data in delivered)
        assert all(code // 100 == 4 for code in self.put_off)


@pytest.fixture
def nodes(host, redis, start_node):
    host.configure(f"fleet: {{redis: {redis.url}}}")
    host.retrain()
    nodes = [start_node(redis.url, f"node{number}") for number in (1, 2, 3)]
    wait_for_generation(nodes, 1)
    return nodes


@pytest.fixture
def haproxy(folder, servers, nodes):
    servers.append(Haproxy(folder, nodes))
    return servers[-1]


def wait_for_generation(nodes, number):
    for node in nodes:
        node.wait_for_generation(number)


def test_no_mail_is_lost_or_untagged_through_changes_and_failures(
    host, redis, nodes, haproxy, postfix
):
    traffic = Traffic(postfix(haproxy))
    first = host.learned.read_bytes()
    with traffic.flowing():
        host.new_generation()
        wait_for_generation(nodes, 2)
        assert all(node.learned.read_bytes() != first for node in nodes)
        traffic.let_pass()

        redis.stop()
        for node in nodes:
            node.wait_for_problem("unreachable")
        traffic.let_pass()
        assert not traffic.put_off

        wait_for(lambda: haproxy.stat("node2", "scur") != "0", "a session on the node")
        nodes[1].process.kill()
        nodes[1].process.wait(30)
        wait_for(lambda: haproxy.stat("node2", "status") == "DOWN", "the health check")
        traffic.let_pass()

        redis.start()
        host.run("rollback")
        wait_for_generation(nodes[::2], 3)
        nodes[1].start()
        wait_for(lambda: nodes[1].log().count("label=spam") > 10, "mail on the node that is back")

    traffic.assert_all_arrived_tagged()
    # Only the sessions that were open on the killed node.
    assert len(traffic.put_off) <= CLIENTS
    wait_for_generation(nodes, 3)
    assert all(node.learned.read_bytes() == first for node in nodes)

    def listed():
        reports = riddle_json("fleet", "--config", host.config)
        return [(one["generation"], one["state"], one["messages"] > 0) for one in reports]

    wait_for(lambda: listed() == [(3, "current", True)] * 3, "the nodes' reports")


def test_a_drained_node_is_restarted_without_putting_off_a_message(nodes, haproxy, postfix):
    traffic = Traffic(postfix(haproxy))
    with traffic.flowing():
        haproxy.ask("set server riddle/node1 state drain")
        wait_for(lambda: haproxy.stat("node1", "scur") == "0", "the sessions to end")
        nodes[0].stop()
        traffic.let_pass()
        nodes[0].start()
        haproxy.ask("set server riddle/node1 state ready")
        nodes[0].wait_for_log("label=spam")
    traffic.assert_all_arrived_tagged()
    assert not traffic.put_off
