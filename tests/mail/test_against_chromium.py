"""The text and links found in HTML, against what Chromium shows on a desktop or a phone."""

import email
import random
import re
import tarfile
from collections import Counter
from pathlib import Path

import pytest

from harness import riddle_json

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture
def both_readings(browser, write):
    def read(documents):
        # The frames inherit this policy, and so ask for nothing.
        policy = "default-src 'none'; style-src 'unsafe-inline'"
        page = f'<meta http-equiv=Content-Security-Policy content="{policy}"><body>'
        browser.get(write("frames.html", page).as_uri())
        browser.execute_script(Path(__file__).with_name("what_is_shown.js").read_text())
        browser.set_script_timeout(300)
        theirs = browser.execute_script("return readAll(arguments[0], [1000, 360])", documents)
        browser.get_log("browser")
        header = "Content-Type: text/html; charset=utf-8\n\n"
        paths = [write(f"mail/{i:05}", header + html) for i, html in enumerate(documents)]
        ours = [one["fields"] for one in riddle_json("inspect", paths[0].parent)]
        return zip(documents, theirs, ours, strict=True)

    return read


def html_parts(archive_path):
    with tarfile.open(archive_path) as archive:
        files = [one for one in archive if one.isfile() and "newsletters" in one.name]
        for message in [email.message_from_binary_file(archive.extractfile(one)) for one in files]:
            for part in message.walk():
                if part.get_content_type() == "text/html":
                    data = part.get_payload(decode=True)
                    yield data.decode(part.get_content_charset("utf-8"), "replace")


def letters_in(texts):
    return Counter(character for text in texts for character in text if character.isalnum())


def test_newsletters_are_read_as_they_are_shown(both_readings, public_data):
    documents = list(html_parts(public_data / "recent.tar.xz"))
    shown = lost = added = differing = 0
    for _, theirs, ours in both_readings(documents):
        seen, found = letters_in(theirs["shown"]), letters_in(ours.get("body", []))
        shown += seen.total()
        lost += (seen - found).total()
        added += (found - seen).total()
        differing += seen != found
        assert {host.rstrip(".") for host in theirs["hosts"]} <= set(ours.get("url.domain", []))
    print(f"{differing} of {len(documents)} differ; of {shown} letters {lost} lost, {added} added")
    assert len(documents) > 200
    assert lost == 0
    assert added < 0.002 * shown


TAGS = "div div p span span b font a table tr td td li ul h1 center button x-y pre form".split()
STYLES = [
    *["display:none", "display:block", "display:inline", "display:none!important", "opacity:0"],
    *["font-size:0", "font-size:1px", "font-size:14px", "font-size:10em", "font-size:0%"],
    *["color:#fff", "color:black", "color:transparent", "background:#000", "background:white"],
    *["visibility:hidden", "visibility:visible", "max-height:0;overflow:hidden", "padding:9px"],
    *["position:absolute;left:-9999px", "display:block!important", "font:0/0 a", "color:inherit"],
]
ATTRIBUTES = ["hidden", "class=a", "class='b a'", "id=i", "bgcolor=black", "color=white", "size=2"]
SELECTORS = [".a", ".b", "#i", "p", "div .a", "td > span", ".a.b", "*", "b + p", ".A", "[id=i]"]


def made_up_page(chance):
    def style():
        return ";".join(chance.choices(STYLES, k=chance.randint(1, 2)))

    def sheet():
        rule = f"{','.join(chance.choices(SELECTORS, k=chance.randint(1, 2)))}{{{style()}}}"
        media = chance.choice(["", "", "", "print", "(max-width:400px)"])
        return f"<style>@media {media}{{{rule}}}</style>" if media else f"<style>{rule}</style>"

    pieces = [chance.choice(["", "<!DOCTYPE html>"])]
    opened = ["p"]
    for number in range(chance.randint(5, 25)):
        roll = chance.random()
        if roll < 0.45:
            opened.append(chance.choice(TAGS))
            attribute = chance.choice(["", "", f'style="{style()}"', chance.choice(ATTRIBUTES)])
            pieces.append(f"<{opened[-1]} {attribute}>")
        elif roll < 0.65:
            pieces.append(f"</{chance.choice(opened[-3:])}>")
        else:
            pieces.append(sheet() if roll < 0.7 else f" w{number} ")
    return "".join(pieces)


def test_no_word_that_is_shown_is_taken_for_hidden(both_readings):
    chance = random.Random(1)
    hidden = caught = 0
    for html, theirs, ours in both_readings([made_up_page(chance) for _ in range(400)]):
        texts = (html, " ".join(theirs["shown"]), " ".join(ours.get("body", [])))
        written, shown, found = (set(re.findall(r"w\d+", text)) for text in texts)
        assert shown <= found, html
        hidden += len(written - shown)
        caught += len(written - found)
    assert caught > 0.8 * hidden > 200
