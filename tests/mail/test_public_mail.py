"""The parser against others, on public mail. docs/comparisons.md explains the differences."""

import json
import re
import subprocess
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

from harness import riddle_json
from rig.common import BUILD


def packed(text):
    """Parsers differ in the white space that they keep, which rules never see."""
    return re.sub(r"[\s\x00-\x1f]", "", text)


def ascii_of(text):
    return re.sub(r"[^!-~]", "", text)


def texts(values):
    return [text for text in map(packed, values) if text]


class VisibleText(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text = ""
        self.feed(re.sub(r"(?is)<(style|script|title).*?</\1>", "", html))
        self.close()

    def handle_data(self, data):
        self.text += data


def header_of(part, name):
    return [header["value"] for header in part["headers"] if header["name"] == name]


def addresses_in(value):
    address = value["Address"] if isinstance(value, dict) else {}
    groups = address.get("Group", [{"addresses": address.get("List", [])}])
    return [one["address"] for group in groups for one in group["addresses"] if one["address"]]


def parameter_of(part, header, name):
    for value in header_of(part, header):
        for attribute in value["ContentType"]["attributes"] or []:
            if attribute["name"] == name:
                return attribute["value"]


def expected_parts(reading):
    for part in reading["parts"]:
        yield part
        if "Message" in part["body"]:
            yield from expected_parts(part["body"]["Message"])


def expected_fields(reading):
    top = reading["parts"][0]
    fields = {"subject": [v["Text"] for v in header_of(top, "subject") if v != "Empty"]}
    for name in ["from", "to", "cc"]:
        fields[name] = [one for value in header_of(top, name) for one in addresses_in(value)]
    fields["attachment.name"], fields["body"] = [], []
    for part in expected_parts(reading):
        name = parameter_of(part, "content_disposition", "filename")
        name = name or parameter_of(part, "content_type", "name")
        fields["attachment.name"] += [name] if name else []
        kinds = [value["ContentType"]["c_type"] for value in header_of(part, "content_type")]
        if "Html" in part["body"]:
            fields["body"].append(VisibleText(part["body"]["Html"]).text)
        elif "Text" in part["body"] and kinds[:1] in ([], ["text"], ["multipart"], ["message"]):
            fields["body"].append(part["body"]["Text"])
    return fields


def test_mime_examples_agree_with_their_expected_results(public_data):
    differences = set()
    paths = sorted(public_data.glob("mime/*/*.eml"))
    for path, ours in zip(paths, riddle_json("inspect", *paths), strict=True):
        expected = expected_fields(json.loads(path.with_suffix(".json").read_text()))
        for name, values in expected.items():
            if texts(values) != texts(ours["fields"].get(name, [])):
                differences.add((f"{path.parent.name}/{path.stem}", name))
    assert len(paths) == 30
    assert differences == {
        ("rfc/001", "body"),  # We show message/external-body as text.
        ("thirdparty/009", "body"),  # And message/partial.
        ("thirdparty/002", "body"),  # We decode on after base64 padding and junk.
        ("thirdparty/005", "body"),  # A boundary counts only at the start of a line.
        ("thirdparty/007", "body"),  # We read a .txt file whatever its type.
        ("thirdparty/015", "body"),  # A boundary right after a header still ends the part.
        ("thirdparty/015", "attachment.name"),
    }


def test_mail_cases_are_read_rightly(public_data):
    subprocess.run([public_data / "mail-cases/run", BUILD / "riddle"], check=True)


def is_within(shorter, longer):
    rest = iter(longer)
    return all(character in rest for character in shorter)


def declares_own_charset(message):
    return re.search(rb"(?i)<meta[^>]*charset=(3D)?.?(big5|gb|ks_c|euc|iso-2022|shift)", message)


def kind_of_difference(name, theirs, ours, fields, message):
    defects, hidden = fields.get("defect", []), ascii_of("".join(fields.get("html.hidden", [])))
    if name in ("from", "to", "cc"):
        theirs = [address.replace('"', "") for address in theirs if "@" in address]
    their_text, our_text = ascii_of("".join(theirs)), ascii_of("".join(ours))
    if their_text == our_text:
        return "charset or address form"
    if is_within(their_text, our_text):
        return "they drop text"
    if name == "body" and sorted(their_text) == sorted(our_text):
        return "text moved out of a table"
    if name == "body" and hidden and not Counter(their_text) - Counter(our_text + hidden):
        return "hidden text"
    if name == "body" and declares_own_charset(message):
        return "an HTML part's own charset"
    for defect in ("bad-header-line", "bad-quoted-printable", "bad-charset-bytes"):
        if defect in defects:
            return defect
    return "unexplained"


def test_corpus_is_read_as_gmime_and_gumbo_read_it(corpus):
    ours = {one["source"]: one["fields"] for one in riddle_json("inspect", corpus / "*/*")}
    oracle = subprocess.run(
        [BUILD / "mime_oracle"], input="\n".join(ours), capture_output=True, text=True, check=True
    )
    kinds, differing = Counter(), set()
    for theirs in map(json.loads, oracle.stdout.splitlines()):
        fields, message = ours[theirs["source"]], Path(theirs["source"]).read_bytes()
        for name in ["subject", "from", "to", "cc", "attachment.name", "body"]:
            pair = texts(theirs.get(name, [])), texts(fields.get(name, []))
            if name == "body" and b"flowed" in message.lower():
                # They leave the quote marks in the middle of a paragraph.
                pair = [[text.replace(">", "") for text in side] for side in pair]
            if pair[0] != pair[1]:
                kind = kind_of_difference(name, *pair, fields, message)
                assert kind != "unexplained", (theirs["source"], name, pair)
                kinds[kind] += 1
                differing.add(theirs["source"])
    print(f"{corpus.name}: {len(differing)} of {len(ours)} differ: {dict(kinds)}")
    assert len(oracle.stdout.splitlines()) == len(ours) == len(list(corpus.glob("*/*/cur/*")))
    assert len(differing) < 0.06 * len(ours)
    assert sum(count for kind, count in kinds.items() if kind.startswith("bad-")) < 0.005 * len(
        ours
    )
