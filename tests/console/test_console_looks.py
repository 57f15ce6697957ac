"""Every page, at the widths of a desktop and of a phone, in light and in dark."""

import re

import pytest

from console_site import ANN, done, draft
from harness import riddle_json
from rig.common import ROOT

pytestmark = pytest.mark.xdist_group("browser")

FAINT_TEXTS = (ROOT / "tests/console/faint_texts.js").read_text() + "return faintTexts()"
CONTROLS = {"button", "link", "textbox", "searchbox", "checkbox", "combobox", "slider", "image"}


def check_page(page):
    where = page.browser.current_url
    page.browser.execute_script("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert len(page.all("h1")) == len(page.all("main")) == 1, where
    ids = re.findall(r' id="(.*?)"', page.browser.page_source)
    assert len(ids) == len(set(ids)), where
    for width, scheme in [(360, "dark"), (1280, "light")]:
        page.resize(width, scheme)
        overflow = (
            "const root = document.documentElement; return root.scrollWidth - root.clientWidth"
        )
        assert page.browser.execute_script(overflow) == 0, (where, width)
        assert page.browser.execute_script(FAINT_TEXTS) == [], (where, scheme)
    for node in page.browser.execute_cdp_cmd("Accessibility.getFullAXTree", {})["nodes"]:
        if not node["ignored"] and node["role"]["value"] in CONTROLS:
            assert node["name"]["value"].strip(), (where, node)


def test_each_page_fits_has_contrast_and_names_its_controls(mail_site, page):
    site = mail_site
    page.url = site.console.url
    page.open("/")
    assert "riddle account add" in page.text()
    check_page(page)
    client = site.client("bea")
    page.open("/")
    check_page(page)

    long = "w" * 150
    held = site.receive(f"doubtful {long}", long, [ANN, long[:60] + "@example.test"])
    voted = site.receive("prize winner agenda", "voted")
    done(client, "/editor/save", {"text": draft(long[:64], long)})
    done(client, "/messages/list", {"id": held, "list": "block"})
    done(client, "/messages/mark", {"id": voted, "label": "spam"})
    site.host.new_generation()
    test = client.post("/editor/test", {"text": draft(word="agenda")}).headers["Location"]
    pages = {
        "/messages/*": [f"/messages/{held}", f"/messages/{voted}", "/messages/1"],
        "/rules/*": [f"/rules/{long[:64]}", "/rules/doubtful", "/rules/gone-since"],
        "/learning/generations/*": ["/learning/generations/2"],
        "/editor": ["/editor", test],
        "/messages": ["/messages", "/messages?q=nothing&since=never"],
    }
    not_pages = ("/assets/*", "/messages/*/source", "/messages/*/attachments/*", "/learning/report")
    page.sign_in(site)
    for route in riddle_json("console", "--routes"):
        if route["method"] == "GET" and route["path"] not in not_pages:
            for path in pages.get(route["path"], [route["path"]]):
                page.open(path)
                page.wait_for_jobs()
                check_page(page)
    page.open("/learning/report")
    page.resize(360)
    assert page.browser.execute_script("return document.documentElement.scrollWidth") <= 360
    page.open("/try")
    page.fill(text=f"Subject: {long}\n\nprize winner {long}")
    page.press("Try")
    check_page(page)

    page.browser.execute_script("document.querySelector('h1').style.color = '#bbb'")
    assert page.browser.execute_script(FAINT_TEXTS) == ["Try a message"]
