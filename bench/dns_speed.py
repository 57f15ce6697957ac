"""Measures the daemon with SPF, DKIM, DMARC and DNS lists, for docs/dns.md."""

import base64
import importlib
import re
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Iterator

from rig.common import ROOT, memory_megabytes, riddle_json, wait_for
from rig.daemon import Daemon
from rig.mta import on_the_wire
from rig.name_server import NameServer, Relay, txt
from speed import SHIPPED_RULES, Bench, least, row, run_parts

DELAY = 0.1
CONNECTIONS = 200
CLIENT = "192.0.2.10"
CHECKS = """verify: [spf, dkim, dmarc]
dns_lists:
  - {name: hosts, zone: hosts.list.example, of: client.ip}
  - {name: names, zone: names.list.example, of: [mail_from.domain, url.domain]}
"""
# So that MAIL waits for the lists.
REFUSAL = "  - {id: listed, when: {listed: {is: hosts}}, then: spam, action: reject}\n"


def signed_mail(bench: Bench, folder: Path) -> list[str]:
    """Writes a third of the corpus, each message from and signed by a domain of its own. Returns
    the zone."""
    dkim = importlib.import_module("dkim")
    key = subprocess.check_output(["openssl", "genrsa", "-traditional", "2048"])
    public = subprocess.run(
        ["openssl", "rsa", "-pubout", "-outform", "DER"], input=key, capture_output=True
    ).stdout
    zone = [
        txt("sender.example", "v=spf1 include:a.sender.example include:b.sender.example -all"),
        txt("a.sender.example", "v=spf1 ip4:203.0.113.0/24 -all"),
        txt("b.sender.example", f"v=spf1 ip4:{CLIENT} -all"),
    ]
    (folder / "cur").mkdir()
    for number, data in enumerate(bench.messages[::3]):
        domain = f"d{number}.example"
        data = on_the_wire(
            re.sub(rb"(?mi)^From:.*(\n[ \t].*)*", f"From: jo@{domain}".encode(), data, 1)
        )
        try:
            signature = dkim.sign(
                data, b"s", domain.encode(), key, include_headers=[b"from", b"subject"]
            )
        except dkim.DKIMException:
            continue
        (folder / "cur" / str(number)).write_bytes(signature + data)
        zone += [txt(f"_dmarc.{domain}", "v=DMARC1; p=reject")]
        zone += [txt(f"s._domainkey.{domain}", "p=" + base64.b64encode(public).decode())]
    return zone


def load(daemon: Daemon, mail: Path, count: int) -> Any:
    envelope = ["--client-ip", CLIENT, "--mail-from", "bounces@sender.example"]
    bounds = [f"--count={count}", "--seconds=120", f"--connections={CONNECTIONS}"]
    [result] = riddle_json("send", "--milter", daemon.address, *envelope, *bounds, mail)
    assert result["answers"] == {"accept": count}, result
    return result


@contextmanager
def shipped_daemon(bench: Bench, settings: str, first_rule: str = "") -> Iterator[Daemon]:
    rules = SHIPPED_RULES.read_text().replace("rules:\n", "rules:\n" + first_rule, 1)
    files = f"{ROOT / 'config/starter.yaml'}, {bench.learned}"
    with bench.serving(rules, settings, files) as daemon:
        yield daemon


def checks(bench: Bench) -> None:
    mail = bench.new_folder()
    zone = signed_mail(bench, mail)
    count = len(list((mail / "cur").iterdir()))
    # Answers that may not be kept leave the cache cold for each message, whatever it asks.
    for cache, seconds, passes in [("warm", 3600, 5), ("cold", 0, 1)]:
        with ExitStack() as stack:
            server = stack.enter_context(NameServer(bench.new_folder(), zone, seconds=seconds))
            relay = Relay(server, lambda name: DELAY)
            stack.callback(relay.stop)
            settings = CHECKS + f'dns: {{servers: ["{relay.address}"]}}'
            daemon = stack.enter_context(shipped_daemon(bench, settings, REFUSAL))
            plain = stack.enter_context(shipped_daemon(bench, ""))
            load(daemon, mail, count)
            relay.asked.clear()
            turns = [[load(one, mail, passes * count) for one in (daemon, plain)] for _ in range(3)]
            ours, theirs = (
                min(side, key=lambda one: float(one["seconds"])) for side in zip(*turns)
            )
            sent = count * (1 + 3 * passes)
            wait_for(lambda: daemon.log().count("dns_ms=") == sent, "the log")
            log = daemon.log()
            assert "temperror" not in log and "lists_failed" not in log
            rates = [one["messages"] / one["seconds"] for one in (ours, theirs)]
            row(
                f"With a {cache} cache, messages a second",
                f"{rates[0]:,.0f}",
                f"no DNS: {rates[1]:,.0f}",
                rates[0] / rates[1],
            )
            for name, key in [("Median", "p50_ms"), ("99th percentile", "p99_ms")]:
                row(
                    f"{name}, from MAIL to the verdict",
                    f"{ours[key]:.0f} ms",
                    f"no DNS: {theirs[key]:.0f} ms",
                )
            row("Queries a message", f"{len(relay.asked) / (sent - count):.1f}")
            row("Verified", f"{log.count('dmarc=pass') / sent:.1%}")
            row(
                "Peak memory",
                f"{memory_megabytes(daemon.process.pid, 'VmHWM'):.0f} MB",
                f"no DNS: {memory_megabytes(plain.process.pid, 'VmHWM'):.0f} MB",
            )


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
    run_parts("bench/dns", __doc__, (checks, starter))
