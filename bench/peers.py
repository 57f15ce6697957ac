"""Other filters, from Debian's packages. They need root, and a network namespace of their own."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator, Sequence

from rig.common import Server, is_listening, text_of, wait_for

RSPAMD_MILTER = "inet:127.0.0.1:11332"
SPAMD_PORT = 7830
NETWORK_MODULES = """arc asn dkim dkim_signing dmarc fuzzy_check greylist hfilter mx_check rbl
    rspamd_update spf surbl whitelist""".split()


@contextmanager
def rspamd(folder: Path, files: dict[str, str], config: str) -> Iterator[int]:
    """Yields the process id, once the regexes are compiled and the milter scans by itself."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    shutil.chown(folder, "_rspamd")
    places = [f"--var={name}={folder}" for name in ("LOCAL_CONFDIR", "DBDIR", "RUNDIR", "LOGDIR")]
    log = folder / "rspamd.log"

    def is_ready() -> bool:
        return bool(re.search(r"\(rspamd_proxy\).* regexps has been loaded", text_of(log)))

    command = ["rspamd", "-f", "-u", "_rspamd", "-g", "_rspamd", "-c", config, *places]
    with Server(*command) as server:
        wait_for(is_ready, "Rspamd's regexes", 600, lambda: server.log() + text_of(log))
        yield server.process.pid


@contextmanager
def stock_rspamd(folder: Path, mail: dict[str, Path]) -> Iterator[list[int]]:
    """With Bayes trained on `mail`, a folder for each label. Yields its and Redis's process ids."""
    files = {f"override.d/{name}.conf": "enabled = false;" for name in NETWORK_MODULES} | {
        "local.d/redis.conf": 'servers = "127.0.0.1";',
        "local.d/worker-normal.inc": "enabled = false;",
        "local.d/worker-proxy.inc": 'upstream "local" { self_scan = yes; }',
    }
    with Server("redis-server", "--save", "") as redis:
        with rspamd(folder, files, "/etc/rspamd/rspamd.conf") as pid:
            for label, path in mail.items():
                # It fails on the few messages that are too short to learn from.
                subprocess.run(["rspamc", f"learn_{label}", *path.iterdir()], capture_output=True)
            sample = sorted((mail["spam"] / "cur").iterdir())[:20]
            assert b"BAYES_SPAM" in subprocess.check_output(["rspamc", *sample]), "Bayes is idle"
            yield [pid, redis.process.pid]


@contextmanager
def regex_rspamd(folder: Path, regexes: Sequence[tuple[str, str]]) -> Iterator[int]:
    """With no rule or module but these regexes, each with its field."""

    def rule(number: int, field: str, regex: str) -> str:
        literal = "/" + regex.replace("/", r"\/") + "/i"
        expression = f"Subject={literal}H" if field == "subject" else literal + "{sa_body}"
        return f"R{number} {{ re = {json.dumps(expression)}; score = 0.01; }}\n"

    config = f"""
        options {{
          filters = "regexp"; check_all_filters = true; pidfile = "$RUNDIR/pid";
          url_tld = "$SHAREDIR/effective_tld_names.dat"; hs_cache_dir = "$DBDIR/";
        }}
        logging {{ type = "file"; filename = "$LOGDIR/rspamd.log"; level = "info"; }}
        actions {{ reject = 15; }}
        worker "rspamd_proxy" {{
          bind_socket = "127.0.0.1:11332"; milter = yes; count = 1;
          upstream "local" {{ default = yes; self_scan = yes; }}
        }}
        regexp {{ {"".join(rule(number, *one) for number, one in enumerate(regexes))} }}
    """
    with rspamd(folder, {"rspamd.conf": config}, str(folder / "rspamd.conf")) as pid:
        yield pid


@contextmanager
def spamd() -> Iterator[int]:
    """SpamAssassin with its stock local rules."""
    options = ["--local", "--nouser-config", "--username=nobody", "--syslog=null"]
    with Server("spamd", *options, f"--listen=127.0.0.1:{SPAMD_PORT}", "-m1") as server:
        server.wait_until(lambda: is_listening(SPAMD_PORT), "the start of spamd", seconds=120)
        yield server.process.pid


def ask_spamd(message: bytes) -> None:
    command = f"spamc --no-safe-fallback -d 127.0.0.1 -p {SPAMD_PORT} -s 50000000".split()
    assert b"X-Spam-Status" in subprocess.check_output(command, input=message, timeout=120)
