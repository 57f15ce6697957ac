"""The manual, the shipped files and the schemas against the program."""

import json
import re
import subprocess

import jsonschema
import pytest
import yaml

from harness import NO_RULES, commands, message, riddle, riddle_json
from rig.common import BUILD, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = [text for page in PAGES for text in re.findall(r"(?s)```yaml\n(.*?)```", page.read_text())]
BLOCKS += [path.read_text() for path in sorted((ROOT / "config").glob("*.yaml"))]


@pytest.fixture(scope="module")
def schemas():
    found = {kind: json.loads(riddle("schema", kind).stdout) for kind in ["rules", "settings"]}
    for schema in found.values():
        jsonschema.Draft7Validator.check_schema(schema)
    return {kind: jsonschema.Draft7Validator(schema) for kind, schema in found.items()}


@pytest.mark.parametrize("text", BLOCKS, ids=range(len(BLOCKS)))
def test_example_passes_check_and_the_schema(text, write, schemas):
    write("bad-domains.txt", "bad.example\n")
    write("points.yaml", NO_RULES)
    write("imported.yaml", NO_RULES)
    write("lists/example.org.block", "bad.example\n")
    for name in ("local.yaml", "starter.yaml"):
        write(name, (ROOT / "config" / name).read_text())
    riddle("check", "--strict", write("example.yaml", text))
    schemas["settings" if "listen:" in text else "rules"].validate(yaml.safe_load(text))


GROUPS = {"all", "any", "not", "at_least", "of", "rule"}


def fields_in(schemas):
    condition = schemas["rules"].schema["definitions"]["condition"]
    named = [
        pattern[1:].split("[")[0].replace("\\", "") + "NAME"
        for pattern in condition["patternProperties"]
    ]
    return sorted(set(condition["properties"]) - GROUPS) + named


def test_schema_and_loader_agree_on_every_field_and_operator(write, schemas):
    types = dict(re.findall(r"(?m)^\| `(\S+)` \| (\w+) \|", (ROOT / "docs/rules.md").read_text()))

    def operand(field, operator):
        if operator == "exists":
            return True
        if operator in ("gt", "ge", "lt", "le") or types.get(field) == "number":
            return 1
        if types.get(field) == "ip":
            return "192.0.2.1"
        return "nul-byte" if field == "defect" else "a.example"

    operators = "has contains is in under matches exists gt ge lt le equals".split()
    rules = [
        {"id": f"{field}-{op}", "when": [{field: {op: operand(field, op)}}], "then": "spam"}
        for field in [*fields_in(schemas), "subjet"]
        for op in operators
    ]
    text = "version: 1\nrules:\n" + "".join(f"  - {json.dumps(rule)}\n" for rule in rules)
    [report] = riddle_json("check", write("r.yaml", text), status=1)
    by_loader = {rules[error["line"] - 3]["id"] for error in report["errors"]}
    by_schema = {
        r["id"] for r in rules if not schemas["rules"].is_valid({"version": 1, "rules": [r]})
    }
    assert by_loader == by_schema
    assert 100 < len(by_loader) < len(rules) - 200


RULE = "version: 1\nrules: [{id: a, when: {size: {gt: 1}}, then: b, %s}]"


@pytest.mark.parametrize(
    "kind, text",
    [
        ("rules", "rules: []"),
        ("rules", "version: 2\nrules: []"),
        ("rules", "version: 1\nmode: best\nrules: []"),
        ("rules", "version: 1\nrules: [{id: a b, when: [], then: b}]"),
        *(
            ("rules", RULE % key)
            for key in [
                "wieght: 1",
                "weight: -1",
                "accuracy: 85",
                "action: drop",
                "points: 1",
                "expires: soon",
            ]
        ),
        *(
            ("settings", f"version: 1\nrules: [r]\n{key}")
            for key in [
                "lisen: x",
                "on_error: reject",
                "limits: {parts: 1}",
                "actions: {spam: reject}",
                "thresholds: {tag: 5}",
                "policies: [{name: a}]",
                "policies: [{name: a, when: {subject: {has: b}}}]",
            ]
        ),
    ],
)
def test_schema_and_loader_both_refuse(kind, text, write, schemas):
    write("r", "version: 1\nrules: []")
    riddle("check", write("file.yaml", text), status=1)
    assert not schemas[kind].is_valid(yaml.safe_load(text))


def test_reference_names_every_field_key_and_defect(schemas, write):
    def spelled_in(page):
        return set(re.findall(r"`([^`\n]+)`", (ROOT / "docs" / page).read_text()))

    rules, settings = (
        schemas["rules"].schema["properties"],
        schemas["settings"].schema["properties"],
    )
    assert {*fields_in(schemas), *rules, *rules["rules"]["items"]["properties"]} <= spelled_in(
        "rules.md"
    )
    assert {*settings, *settings["limits"]["properties"]} <= spelled_in("daemon.md")
    assert {*settings["retrain"]["properties"]} <= spelled_in("retraining.md")
    assert {*settings["fleet"]["properties"]} <= spelled_in("fleet.md")
    assert {*settings["journal"]["properties"]} <= spelled_in("help-desk.md")
    lists = settings["dns_lists"]["items"]["properties"]
    assert {*settings["dns"]["properties"], *lists} <= spelled_in("dns.md")
    assert {*settings["console"]["properties"]} <= spelled_in("console.md")
    unknown = write("r.yaml", RULE.replace("size: {gt: 1}", "defect: {is: x}") % "shadow: no")
    defects = riddle("check", unknown, status=1).stderr.split("use one of: ")[1].strip().split(", ")
    assert set(defects) <= spelled_in("mail.md")


def test_every_option_and_link_in_the_manual_exists():
    helps = "".join(riddle(command, "--help").stdout for command in commands())
    helps += "".join(script.read_text() for script in (ROOT / "bench").glob("*.py"))
    helps += (ROOT / "scripts/test").read_text() + (ROOT / "scripts/demo").read_text()
    # Of cmake and systemd.
    helps += "--install --prefix --create --now"
    for page in PAGES:
        text = page.read_text()
        assert [
            option for option in re.findall(r"\B--[a-z][a-z-]+", text) if option not in helps
        ] == []
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
            linked = (page.parent / target if target else page).read_text(errors="replace")
            headings = [
                title.lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", linked)
            ]
            assert not anchor or anchor in headings, (page, target, anchor)


def test_shipped_rules_let_users_through_and_flag_only_the_test_string():
    def label(text, *envelope):
        command = [
            BUILD / "riddle",
            "classify",
            "--config",
            ROOT / "config/riddle.yaml",
            *envelope,
            "-",
        ]
        return subprocess.check_output(command, input=text, text=True).split("\t")[1]

    test_string = message("XJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X")
    assert label(test_string) == "spam"
    assert label(test_string, "--auth-user", "jo") == "ham"


def test_local_rules_flag_no_public_ham(corpus):
    verdicts = riddle_json("classify", "--rules", ROOT / "config/local.yaml", corpus / "*/ham")
    assert {one["label"] for one in verdicts} == {"ham"}


@pytest.mark.parametrize("kind", ["rules", "settings"])
def test_shipped_schema_is_the_one_that_the_program_prints(kind):
    shipped = (ROOT / f"config/{kind}.schema.json").read_text()
    assert shipped == riddle("schema", kind).stdout, "run scripts/update-reference"


def test_tables_in_the_manual_are_those_in_the_code(write, folder):
    (folder / "config").mkdir()
    for page in PAGES[1:]:
        write(f"docs/{page.name}", re.sub(r"(?m)(?<=-->\n)(\|.*\n)+", "", page.read_text()))
    subprocess.run([BUILD / "update_reference", folder], check=True, timeout=60)
    for page in PAGES[1:]:
        written = (folder / "docs" / page.name).read_text()
        assert page.read_text() == written, "run scripts/update-reference"
