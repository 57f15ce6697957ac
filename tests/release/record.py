"""Records the build in RIDDLE_BUILD as a release. scripts/record-release runs it."""

import json
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from rig.redis import Redis
from harness import algorithms
from interface import LABELLED, interface_of_build
from rig.common import wait_for
from sample_site import DESK, MAIL, STORED_URL, Site, copy_site

NEW_MAIL = "mail/lunch.eml mail/prize.eml mail/voucher.eml"
ENVELOPES = [
    "",
    "--auth-user jo",
    "--client-ip 2001:db8::1",
    "--helo mx.busy.example --macro daemon_name=MTA",
    "--rcpt sales1999@example.test --rcpt robin@example.test",
]


@contextmanager
def new_site():
    with tempfile.TemporaryDirectory(prefix="riddle.") as name:
        servers = [Redis(Path(name))]
        try:
            yield Site(Path(name), servers[0], servers)
        finally:
            for server in reversed(servers):
                server.stop()


def live_a_while(site):
    """Leaves generations of each origin, and a node that has followed the last two."""
    for name in algorithms():
        site.run(f"learn {LABELLED} --algorithm {name} --out learned-by-{name}.yaml")
    site.learned.parent.mkdir()
    shutil.copy(site.folder / "learned-by-ripper.yaml", site.learned)
    site.run("retrain -c riddle.yaml --force")
    node = site.serve(within="node")
    node.wait_for_generation(1)
    spam = site.folder / "mail/spam.mbox"
    whole = spam.read_text()
    spam.write_text("\nFrom ".join(whole.split("\nFrom ")[:10]))
    site.run("retrain -c riddle.yaml --force")
    spam.write_text(whole)
    site.file_as("ham", "voucher.eml")
    site.run("retrain -c riddle.yaml")
    node.wait_for_generation(3)
    node.send((site.folder / "mail/prize.eml").read_text())
    wait_for(lambda: site.json("fleet -c riddle.yaml")[0]["messages"], "its report", log=node.log)
    node.stop()
    site.hold_and_release().stop()
    site.run(f"retrain {DESK} --force")
    site.use_console()
    site.run(f"mark {DESK} spam mail/voucher.eml")
    for report in site.folder.rglob("report.html"):
        report.unlink()


def answers_of(site):
    """By command line. MILTER stands for the site's daemon."""
    rule_files = [*site.folder.glob("learned-by-*"), *site.folder.glob("state/generations/*.yaml")]
    lines = [f"classify -r {path.relative_to(site.folder)} {MAIL}" for path in sorted(rule_files)]
    lines += [f"classify -c riddle.yaml {MAIL}", f"classify -r shipped/local.yaml {MAIL}"]
    answers = {line: site.run(line).splitlines() for line in lines}

    lines = [f"classify -c riddle.yaml {NEW_MAIL}", "send -m MILTER mail/spam.mbox"]
    lines += [f"send -m MILTER {envelope} {NEW_MAIL}" for envelope in ENVELOPES]
    lines += ["history -c riddle.yaml", "history -c node/riddle.yaml"]
    lines += [f"why {DESK}", f"classify {DESK} {NEW_MAIL}"]
    daemon = site.serve()
    for line in lines:
        answers[f"{line} --json"] = site.json(line.replace("MILTER", daemon.address))
    daemon.stop()
    return answers


def contents_of(redis):
    def exactly(*command):
        return json.loads(redis.ask("--json", *command))

    return {
        key: exactly("HGETALL" if redis.ask("TYPE", key) == "hash" else "GET", key)
        for key in sorted(exactly("KEYS", "*"))
    }


def one_item_to_a_line(answers):
    entries = (
        f"{json.dumps(line)}: [\n " + ",\n ".join(map(json.dumps, items)) + "\n]"
        for line, items in answers.items()
    )
    return "{\n" + ",\n".join(entries) + "\n}\n"


def record(source, target):
    with new_site() as site:
        interface = sorted(interface_of_build(site))
    with new_site() as site:
        (site.folder / "shipped").mkdir()
        for path in source.glob("config/*.yaml"):
            shutil.copy(path, site.folder / "shipped")
        live_a_while(site)
        redis = contents_of(site.redis)
        answers = answers_of(site)
        copy_site(site.folder, target / "site", site.redis.url, STORED_URL)
    (target / "interface.txt").write_text("".join(f"{fact}\n" for fact in interface))
    (target / "redis.json").write_text(json.dumps(redis, indent=1) + "\n")
    (target / "answers.json").write_text(one_item_to_a_line(answers))


if __name__ == "__main__":
    record(Path(sys.argv[1]), Path(sys.argv[2]))
