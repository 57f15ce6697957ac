"""Measures the daemon with SPF, DKIM, DMARC and DNS lists, for docs/dns.md."""

import base64
import importlib
import re
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Iterator

from rig.common import cpu_seconds, memory_megabytes, riddle_json
from rig.daemon import Daemon
from rig.mta import on_the_wire
from rig.name_server import NameServer, Relay, txt
from speed import Bench, least, row, run_parts

DELAY = 0.1
CONNECTIONS = 200
BUSY_CONNECTIONS = 100
JOURNAL = "state: state\njournal: {days: 30, copies: not-ham, max_size: 2GB}\n"
CHECKS = """verify: [spf, dkim, dmarc]
dns_lists:
  - {name: hosts, zone: hosts.list.example, of: client.ip}
  - {name: names, zone: names.list.example, of: [mail_from.domain, url.domain]}
"""
# So that MAIL waits for the lists.
REFUSAL = "  - {id: listed, when: {listed: {is: hosts}}, then: spam, action: reject}\n"


def spf_records(number: int) -> list[str]:
    """The client is in the second of two includes."""
    domain = f"sender{number}.example"
    return [
        txt(domain, f"v=spf1 include:a.{domain} include:b.{domain} -all"),
        txt(f"a.{domain}", "v=spf1 ip4:203.0.113.0/24 -all"),
        txt(f"b.{domain}", "v=spf1 ip4:192.0.2.0/24 -all"),
    ]


def write_signed_mail(bench: Bench) -> tuple[list[Path], list[str]]:
    """A third of the corpus, each message from and signed by a domain of its own; and the zone."""
    dkim = importlib.import_module("dkim")
    key = subprocess.check_output(["openssl", "genrsa", "-traditional", "2048"])
    public = subprocess.check_output(["openssl", "pkey", "-pubout", "-outform", "DER"], input=key)
    zone = [line for number in range(CONNECTIONS) for line in spf_records(number)]
    folder, paths = bench.new_folder(), []
    for number, data in enumerate(bench.messages[::3]):
        domain = f"d{number}.example"
        sender = f"From: jo@{domain}".encode()
        data = on_the_wire(re.sub(rb"(?mi)^From:.*(\n[ \t].*)*", sender, data, count=1))
        try:
            signature = dkim.sign(data, b"s", domain.encode(), key, include_headers=[b"from"])
        except dkim.DKIMException:
            continue
        paths.append(folder / str(number))
        paths[-1].write_bytes(signature + data)
        zone += [txt(f"_dmarc.{domain}", "v=DMARC1; p=reject")]
        zone += [txt(f"s._domainkey.{domain}", "p=" + base64.b64encode(public).decode())]
    return paths, zone


def load(daemon: Daemon, sender: int, mail: list[Path], count: int, connections: int) -> Any:
    envelope = [f"--client-ip=192.0.2.{sender + 1}", f"--mail-from=a@sender{sender}.example"]
    bounds = [f"--count={count}", "--seconds=120", f"--connections={connections}"]
    [result] = riddle_json("send", "--milter", daemon.address, *envelope, *bounds, *mail)
    assert result["answers"] == {"accept": count}, result
    return result


@contextmanager
def checking_daemon(
    bench: Bench, zone: list[str], seconds: int, more_settings: str = ""
) -> Iterator[tuple[Daemon, Relay]]:
    with ExitStack() as stack:
        server = stack.enter_context(NameServer(bench.new_folder(), zone, seconds=seconds))
        relay = Relay(server, lambda name: DELAY)
        stack.callback(relay.stop)
        settings = CHECKS + more_settings + f'dns: {{servers: ["{relay.address}"]}}'
        daemon = stack.enter_context(bench.serving_as_shipped(settings, REFUSAL))
        yield daemon, relay
        daemon.stop()
        log = daemon.log()
        assert log.count("spf=pass") == log.count("dns_ms=") and "lists_failed" not in log
        assert log.count("dmarc=pass") > 0.99 * log.count("dns_ms=")


def cold_cache(bench: Bench) -> None:
    """No answer may be kept, and each connection has a client and a sender of its own."""
    mail, zone = write_signed_mail(bench)
    each = 50
    with checking_daemon(bench, zone, 0) as (daemon, relay), ThreadPoolExecutor(
        CONNECTIONS
    ) as pool:
        loads = [
            pool.submit(load, daemon, n, mail[n::CONNECTIONS], each, 1) for n in range(CONNECTIONS)
        ]
        medians = [one.result()["p50_ms"] for one in loads]
    waits = [float(one) for one in re.findall(r"dns_ms=(\S+)", daemon.log())]
    median = statistics.median(waits)
    row(
        "Cold cache, median wait for DNS",
        f"{median:.0f} ms",
        f"one answer: {1000 * DELAY:.0f} ms",
        median / 1000 / DELAY,
    )
    row("The same, 99th percentile", f"{statistics.quantiles(waits, n=100)[-1]:.0f} ms")
    row("From MAIL to the verdict, the connections' median", f"{statistics.median(medians):.0f} ms")
    row("Queries a message", f"{len(relay.asked) / (each * CONNECTIONS):.1f}")


def with_journal(bench: Bench) -> None:
    mail, zone = write_signed_mail(bench)

    def cpu(daemon: Daemon) -> float:
        before = cpu_seconds(daemon.process.pid)
        count = int(load(daemon, 0, mail, 5 * len(mail), BUSY_CONNECTIONS)["messages"])
        return (cpu_seconds(daemon.process.pid) - before) / count

    with ExitStack() as stack:
        daemons = {
            "As shipped": stack.enter_context(bench.serving_as_shipped("")),
            "With the journal": stack.enter_context(bench.serving_as_shipped(JOURNAL)),
            "With DNS": stack.enter_context(checking_daemon(bench, zone, 3600))[0],
            "With both": stack.enter_context(checking_daemon(bench, zone, 3600, JOURNAL))[0],
        }
        costs = least(*(partial(cpu, daemon) for daemon in daemons.values()), turns=3)
        for (name, daemon), cost in zip(daemons.items(), costs):
            peak = memory_megabytes(daemon.process.pid, "VmHWM")
            row(
                f"{name}, CPU a message and peak memory",
                f"{cost * 1e6:.0f} µs, {peak:.1f} MB",
                f"as shipped: {costs[0] * 1e6:.0f} µs",
                cost / costs[0],
            )


if __name__ == "__main__":
    run_parts("bench/dns", __doc__, (with_journal, cold_cache))
