"""What a build offers to scripts, found by using it: one fact to a line."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from harness import algorithms, commands, message, riddle, rule_file, word_rule
from rig.common import BUILD, replace, wait_for
from sample_site import DESK, MAIL

LABELLED = "--ham mail/ham.mbox --spam mail/spam.mbox"
# In this order, on a new site. Each is run with and without --json.
JSON_RUNS = [
    "retrain -c riddle.yaml --dry-run",
    "retrain -c riddle.yaml",
    "history -c riddle.yaml",
    "rollback -c riddle.yaml --empty",
    "rollback -c riddle.yaml 1",
    "rollback -c riddle.yaml 99",
    "publish -c riddle.yaml",
    "check riddle.yaml",
    "check hidden.yaml",
    "check --strict hidden.yaml",
    "check broken.yaml",
    f"classify -r local.yaml -r vote.yaml {MAIL}",
    "classify -r local.yaml nowhere",
    f"explain -r local.yaml -r vote.yaml {MAIL}",
    "explain -r local.yaml --rule asks-for-a-card mail/lunch.eml",
    "inspect --raw mail/prize.eml",
    f"eval -r local.yaml {LABELLED}",
    f"diff local.yaml edited.yaml {MAIL}",
    f"learn {LABELLED} --cv 2 --out out.yaml",
    f"learn {LABELLED} --cv 2 --compare",
    "learn --ham mail/ham.mbox --out out.yaml",
    "doctor -c riddle.yaml",
    "import spamassassin old.cf --out imported.yaml",
    "import spamassassin old.cf --out imported.yaml --strict",
]
# The same, after `hold_and_release`.
DESK_RUNS = [
    f"why {DESK} --to wary",
    f"why {DESK} --to nobody",
    f"release {DESK} --id Q1",
    f"mark {DESK} spam mail/voucher.eml",
    f"mark {DESK} list",
    f"retrain {DESK}",
    "suggest --spam mail/spam.mbox --ham mail/ham.mbox --out wave.yaml --force",
    f"backtest {DESK} vote.yaml",
    f"account {DESK} add bea --role help-desk",
    f"account {DESK} list",
    "console --routes",
    f"erase {DESK} wary@example.test",
]
TEXT_RUNS = [
    "--version",
    "no-such-command",
    "show local.yaml",
    "show --format dot --tree hidden.yaml",
    "show broken.yaml",
    f"report -r local.yaml {LABELLED} --out report.html",
    "schema rules",
    "schema neither",
    "serve -r broken.yaml --listen inet:127.0.0.1:0",
]
# Whether their lists have items depends on what was learned.
LEARNING = ("learn", "retrain")
# Labels of metrics that take one of a fixed set of values.
FIXED_LABELS = ("kind", "of", "result", "le")
JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "list"}


def keys_of(value, into_lists=True, path=""):
    if path and value is not None:
        yield f"{path} {JSON_TYPES.get(type(value), 'object')}"
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from keys_of(inner, into_lists, f"{path}.{key}")
    elif isinstance(value, list) and into_lists:
        for inner in value:
            yield from keys_of(inner, into_lists, f"{path}[]")


def flags():
    for command in commands():
        yield f"command {command}"
        for names, value in re.findall(r"(?m)^  (-\S+)( \S)?", riddle(command, "--help").stdout):
            for name in names.split(","):
                yield f"flag {command} {name}" + " VALUE" * bool(value)
    yield from (f"algorithm {name}" for name in algorithms())


def keys_in_schema(schema, node, path, references=()):
    if not isinstance(node, dict):
        return
    if (name := node.get("$ref")) and name not in references:
        definition = schema["definitions"][name.split("/")[-1]]
        yield from keys_in_schema(schema, definition, path, (*references, name))
    yield from (f"{path} = {value}" for value in node.get("enum", []))
    for key, inner in (node.get("properties", {}) | node.get("patternProperties", {})).items():
        yield f"{path} {key}"
        yield from keys_in_schema(schema, inner, f"{path} {key}", references)
    yield from keys_in_schema(schema, node.get("additionalProperties"), f"{path} *", references)
    for inner in [node.get("items"), *node.get("anyOf", []), *node.get("allOf", [])]:
        yield from keys_in_schema(schema, inner, path, references)


def file_keys():
    for kind in ("rules", "settings"):
        schema = json.loads(riddle("schema", kind).stdout)
        yield from keys_in_schema(schema, schema, f"key {kind}")


def installed_files():
    with tempfile.TemporaryDirectory() as prefix:
        install = ["cmake", "--install", BUILD, "--prefix", prefix]
        subprocess.run(install, check=True, capture_output=True, timeout=300)
        paths = [path.relative_to(prefix) for path in Path(prefix).rglob("*") if path.is_file()]
    return [f"installs {path}" for path in paths if "doc" not in path.parts]


def json_run(site, line, shown=None):
    command = line.split()[0]
    result = site.attempt(line + " --json")
    for status in {result.returncode, site.attempt(line).returncode}:
        yield f"exit {status} from {shown or line}"
    for one in map(json.loads, result.stdout.splitlines()):
        yield from (f"json {command} {key}" for key in keys_of(one, command not in LEARNING))


def results(site):
    local = (site.folder / "local.yaml").read_text()
    edited = local.replace("passport}", "lunch}").replace("id: busy", "id: slow")
    for name, text in {
        "edited.yaml": edited.replace("mode:", "default: ham\nmode:"),
        "hidden.yaml": rule_file(word_rule("a", "x"), word_rule("b", "x y")),
        "old.cf": "body A /a(?!b)/\nuse_bayes 1\n",
        "broken.yaml": local.replace("subject:", "subjet:"),
    }.items():
        (site.folder / name).write_text(text)
    for line in JSON_RUNS:
        yield from json_run(site, line)
    for line in TEXT_RUNS:
        yield f"exit {site.attempt(line).returncode} from {line}"


def send_all_kinds(daemon):
    """Yields the changes to the mail."""
    for text in [message("many"), message("voucher"), "Content-Type: message/rfc822\n\n" * 9]:
        recipients = ["--rcpt", "sales1999@example.test", "--rcpt", "robin@example.test"]
        yield from daemon.send(text, *recipients)["changes"]


def log_keys(daemon):
    daemon.stop()
    for line in daemon.log().splitlines():
        if line.startswith("{"):
            yield from (f"log json {key}" for key in keys_of(json.loads(line)))
        elif "queue_id=" in line:
            yield from (f"log text {key}" for key in re.findall(r" (\w+)=", line))


def metrics(daemon):
    for family in text_string_to_metric_families(daemon.get("/metrics")[1]):
        for name, labels, *_ in family.samples:
            shown = [f"{k}={v}" if k in FIXED_LABELS else k for k, v in sorted(labels.items())]
            yield " ".join(["metric", name, family.type, *shown])


def daemon_facts(site):
    """With more rules than a line of the log names."""
    many = [word_rule(f"r{n}", "many", more=", shadow: true" * (n % 2)) for n in range(50)]
    with open(site.folder / "vote.yaml", "a") as vote:
        vote.writelines(f"  - {rule}\n" for rule in many)
    config = site.folder / "riddle.yaml"
    for log in ("", "log: {format: json}\n"):
        replace(config, config.read_text() + log)
        dry = site.serve("--dry-run")
        dry.send(message())
        yield from log_keys(dry)

        daemon = site.serve()
        for change in send_all_kinds(daemon):
            keys = re.findall(r"; (\w+)=", change["value"]) if change["name"] else []
            yield from (f"mail: {change['change']} {change['name']} {key}" for key in ["", *keys])
        for options in ["", "--count 2", "--rcpt sales1999@example.test"]:
            line = f"send {options} mail/prize.eml --milter"
            yield from json_run(site, f"{line} {daemon.address}", f"{line} SOCKET")
        for path in ("/metrics", "/healthz", "/nowhere"):
            for method in ("GET", "HEAD", "POST"):
                yield f"route {method} {path} {daemon.get(path, method)[0]}"
        yield from metrics(daemon)
        wait_for(lambda: site.json("fleet -c riddle.yaml"), "the daemon's report", log=daemon.log)
        yield from json_run(site, "fleet -c riddle.yaml")
        yield from log_keys(daemon)
        yield f"exit {daemon.process.returncode} from serve, on a signal"


def desk_facts(site):
    daemon = site.hold_and_release()
    yield from metrics(daemon)
    for line in DESK_RUNS:
        yield from json_run(site, line)
    for route in site.json("console --routes"):
        yield "route of the console {method} {path} {role}".format(**route)


def interface_of_build(site):
    """`site` is a new one."""
    facts = [*flags(), *file_keys(), *installed_files(), *results(site), *daemon_facts(site)]
    facts += desk_facts(site)
    return {" ".join(fact.split()) for fact in facts}
