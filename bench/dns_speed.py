"""Measures the daemon with SPF, DKIM, DMARC and DNS lists, for docs/dns.md."""

import base64
import importlib
import re
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Iterator

from rig.common import ROOT, memory_megabytes, riddle_json
from rig.daemon import Daemon
from rig.mta import on_the_wire
from rig.name_server import NameServer, Relay, txt
from speed import SHIPPED_RULES, Bench, least, row, run_parts

DELAY = 0.1
CONNECTIONS = 200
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
def shipped_daemon(bench: Bench, settings: str, first_rule: str = "") -> Iterator[Daemon]:
    rules = SHIPPED_RULES.read_text().replace("rules:\n", "rules:\n" + first_rule, 1)
    files = f"{ROOT / 'config/starter.yaml'}, {bench.learned}"
    with bench.serving(rules, settings, files) as daemon:
        yield daemon


@contextmanager
def checking_daemon(bench: Bench, zone: list[str], seconds: int) -> Iterator[tuple[Daemon, Relay]]:
    with ExitStack() as stack:
        server = stack.enter_context(NameServer(bench.new_folder(), zone, seconds=seconds))
        relay = Relay(server, lambda name: DELAY)
        stack.callback(relay.stop)
        settings = CHECKS + f'dns: {{servers: ["{relay.address}"]}}'
        daemon = stack.enter_context(shipped_daemon(bench, settings, REFUSAL))
        yield daemon, relay
        daemon.stop()
        log = daemon.log()
        assert log.count("spf=pass") == log.count("dns_ms=") and "lists_failed" not in log
        assert log.count("dmarc=pass") > 0.99 * log.count("dns_ms=")


def warm_cache(bench: Bench) -> None:
    mail, zone = write_signed_mail(bench)
    with checking_daemon(bench, zone, 3600) as (daemon, _), shipped_daemon(bench, "") as plain:

        def seconds(one: Daemon) -> float:
            result = load(one, 0, mail, 5 * len(mail), CONNECTIONS)
            return float(result["seconds"] / result["messages"])

        seconds(daemon)
        ours, theirs = least(lambda: seconds(daemon), lambda: seconds(plain), turns=3)
        peaks = [memory_megabytes(one.process.pid, "VmHWM") for one in (daemon, plain)]
    row(
        "Warm cache, messages a second",
        f"{1 / ours:,.0f}",
        f"no DNS: {1 / theirs:,.0f}",
        theirs / ours,
    )
    row("Peak memory", f"{peaks[0]:.0f} MB", f"no DNS: {peaks[1]:.0f} MB")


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


def starter(bench: Bench) -> None:
    with ExitStack() as stack:
        shipped = stack.enter_context(shipped_daemon(bench, "threads: 1"))
        without = stack.enter_context(
            bench.serving(SHIPPED_RULES.read_text(), learned=str(bench.learned))
        )
        ours, theirs = least(lambda: bench.daemon_cost(shipped), lambda: bench.daemon_cost(without))
    row(
        "With the starter rules, CPU a message",
        f"{ours * 1e6:.0f} µs",
        f"without: {theirs * 1e6:.0f} µs",
        ours / theirs,
    )


if __name__ == "__main__":
    run_parts("bench/dns", __doc__, (warm_cache, cold_cache, starter))
