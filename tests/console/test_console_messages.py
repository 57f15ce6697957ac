"""The help desk in Chromium, with a daemon and Postfix."""

import base64
import smtplib

import pytest
from selenium.webdriver import ActionChains, Keys

from console_site import ANN, BOB
from fleet_servers import fleet_settings
from harness import message, parsed, recipients_of, rule_file, tags_of, word_rule
from made_up_mail import KEYWORDS
from rig.common import wait_for
from signed_mail import LISTED, LISTS, VERIFY, asking, deliver, letter, signed

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture
def site(root, console_site):
    site = console_site()
    site.start_postfix()
    return site


def test_overview_follows_the_mail_the_daemon_and_the_doctor(site, page):
    page.sign_in(site, path="/")
    assert "No mail has come through it yet" in page.text("#flow")
    page.wait_for("Nothing has been learned yet", "#checks")
    for number, body in enumerate(["hello", "buy", "buy", "doubtful"]):
        site.receive(body, f"number {number}")
    with pytest.raises(smtplib.SMTPDataError):
        site.receive("awful", "refused")
    site.rows(1, "--action", "reject")
    for days in ("24 hours", "7 days", "30 days"):
        page.press(days)
        assert page.texts(".tiles b") == ["5", "4", "1", "1"]
        counts = [one.get_attribute("textContent") for one in page.all("#traffic td.number")]
        assert [sum(map(int, counts[kind::3])) for kind in range(3)] == [1, 4, 0]
    assert "Mail is flowing" in page.text("#flow")
    assert page.subjects("#held") == ["number 3"]
    assert page.texts("#busiest .what > a")[0] == 'body has "buy"'
    assert page.texts("#busiest .hits")[0] == "2 hits"
    page.leave_by(page.all(".columns rect.spam")[-1].click)
    assert "refused" in page.subjects()

    site.host.retrain()
    site.daemon.stop()
    page.open("/")
    assert "Generation 1" in page.text("#learning") and "installed" in page.text("#learning")
    assert "The filter does not answer" in page.text("#flow")
    page.wait_for("Check again", "#checks")
    page.press("Check again")
    page.wait_for("systemctl restart riddle", "#checks")
    page.wait_for("The checks found", "#alarm")
    assert "Nothing has been learned yet" not in page.text("#checks")


def test_overview_lists_the_fleet(console_site, page, redis, start_node):
    start_node(redis.url, "mx2")
    site = console_site(settings=fleet_settings({"redis": redis.url}).splitlines()[-1])
    site.host.retrain()
    wait_for(lambda: [one["state"] for one in site.json("fleet")] == ["current"] * 2, "the nodes")
    page.sign_in(site, path="/")
    page.wait_for("mx2 Generation 1 · 0 messages current", "#fleet")


def test_search_and_filters_have_addresses_that_can_be_shared(site, page):
    first = site.receive("hello", "Grüße aus Köln")
    site.receive("buy", "an offer", [BOB])
    site.receive("doubtful", "a doubt", [BOB])
    page.sign_in(site, role="help-desk", path="/messages?q=GR%C3%9CSSE")
    assert page.subjects() == ["Grüße aus Köln"]
    queue_id = site.json("why", "--id", first)[0]["queue_id"]
    searches = {"bob": 2, "Jo <jo@sender.example>": 3, first: 1, queue_id: 1, "offer  BOB": 1}
    searches |= {"offer ann": 0, "a a a a aus köln": 1}
    for typed, found in searches.items():
        page.fill(q=typed)
        page.press("Search")
        assert len(page.subjects()) == found
    page.open("/messages")
    page.control("Filters").click()
    page.fill(to="bob", action="tag", since="1h")
    page.press("Search")
    assert page.browser.current_url.endswith("/messages?to=bob&since=1h&action=tag")
    assert page.subjects() == ["an offer"]
    page.press("Ham")
    assert "No such mail" in page.text()
    page.fill(since="yesterday")
    page.press("Search")
    assert "is no time; write 30m" in page.text()
    page.open("/messages")
    page.press("Held")
    page.press("a doubt")
    page.leave_by(page.one(".crumb").click)
    assert page.subjects() == ["a doubt"]


def test_older_pages_miss_no_message(site, page):
    for number in range(53):
        site.daemon.send(message(subject=f"n{number}"))
    site.rows(53)
    page.sign_in(site, path="/messages")
    seen = page.subjects()
    site.receive("hello", "meanwhile")
    page.press("Older")
    assert seen + page.subjects() == [f"n{number}" for number in range(52, -1, -1)]


def test_message_shows_its_reasons_its_matches_in_place_and_each_fate(root, console_site, page):
    rules = rule_file(
        "{id: strasse, when: [{subject: {has: strasse}}, {body: {has: cheap pills}}], points: 4}",
        "{id: code, when: {body: {matches: 'x[0-9]+y'}}, points: 2.5}",
        "{id: list, when: {header.list-id: {contains: walk}}, points: -1}",
    )
    policy = f"policies: [{{name: strict, when: {{rcpt: {{is: {BOB}}}}}, thresholds: {{hold: 5}}}}]"
    site = console_site(rules, policy)
    site.start_postfix()
    body = "Straße? Buy CHEAP,\n ｐills; cheap pillsbury. Code x42y"
    body += " http://a.shop.example/ http://a.shop.example/b"
    text = message(body, "Die Straße, cheap pills", "List-Id: <Walkers.example>\n")
    one = site.receive("", "Die Straße", [ANN, BOB], text)
    assert recipients_of(site.postfix.take()) == [ANN]
    page.sign_in(site, role="help-desk", path=f"/messages/{one}")
    assert page.texts(".fates li") == [
        f"{ANN} Delivered spam, by the policy default",
        f"{BOB} Held spam, by the policy strict",
    ]
    assert page.texts(".total") == ["5.50 points"] * 2
    assert page.texts(".reasons:first-child td.number") == ["+4.00", "+2.50", "−1.00"]
    bars = [bar.rect for bar in page.all(".reasons:first-child .bar rect")]
    assert bars[0]["width"] / bars[2]["width"] == pytest.approx(4, rel=0.05)
    assert bars[2]["x"] + bars[2]["width"] == pytest.approx(bars[0]["x"], abs=1)
    assert page.texts(".hosts bdi") == ["a.shop.example"]
    assert page.texts(".envelope mark") == ["Straße"]
    assert page.texts(".text mark") == ["CHEAP, ｐills", "x42y"]
    assert page.texts(".elsewhere dt, .elsewhere mark.ham") == ["header.list-id", "Walk"]


def test_message_shows_each_check_in_dns_and_how_long_it_took(console_site, relay, page):
    site = console_site(settings=VERIFY + LISTS + asking(relay(delay=lambda name: 0.1)))
    deliver(site.daemon, signed(letter()), LISTED)
    [row] = site.rows(1)
    page.sign_in(site, role="help-desk", path=f"/messages/{row['id']}")
    checks = ["SPF of partner.example", "DKIM of partner.example", "DMARC of partner.example"]
    assert page.texts("#checks dt") == [*checks, "List bad-hosts", "List bad-names"]
    results = [
        "fail",
        "pass",
        "pass (the policy is reject)",
        f"listed ({LISTED}: 127.0.0.2)",
        "not-listed",
    ]
    assert page.texts("#checks dd") == [
        f"{text}, {one['ms']} ms" for text, one in zip(results, row["checks"])
    ]
    assert row["checks"][0]["ms"] >= 200


def test_bars_of_a_vote_add_up_to_its_points(mail_site, page):
    one = mail_site.receive("", "voted", text="Subject: voted\n\n" + " ".join(KEYWORDS.values()))
    page.sign_in(mail_site, path=f"/messages/{one}")
    shown = [float(text.replace("−", "-")) for text in page.texts(".reasons > table td.number")]
    assert min(shown) < 0 < max(shown)
    assert sum(shown) == pytest.approx(mail_site.json("why", "--id", one)[0]["points"], abs=0.06)
    assert "prize" in page.text(".text mark.spam") and "agenda" in page.text(".text mark.ham")


def test_release_by_keyboard_alone_delivers_once_and_cannot_be_undone(site, page):
    site.receive("doubtful", "wanted", [ANN, BOB])
    page.sign_in(site, "dee", "help-desk", "/messages")

    def type_keys(*keys):
        ActionChains(page.browser).send_keys(*keys).perform()

    def tab_to(words):
        for _ in range(40):
            type_keys(Keys.TAB)
            if page.browser.switch_to.active_element.accessible_name.strip() == words:
                return
        raise AssertionError(f"the keyboard does not reach {words}")

    page.leave_by(lambda: type_keys("/", "wanted", Keys.ENTER))
    tab_to("wanted")
    page.leave_by(lambda: type_keys(Keys.ENTER))
    tab_to("Act for")
    type_keys("bob")
    tab_to("Release")
    page.leave_by(lambda: type_keys(Keys.ENTER))
    assert page.browser.switch_to.active_element.text == f"Released 1 message to {BOB}."
    [copy] = site.postfix.take()
    assert parsed(copy)["Delivered-To"] == BOB and tags_of(copy)[0].startswith(b"ham")
    assert [one["label"] for one in site.json("mark", "list")] == ["ham"]

    page.press("Release")
    assert recipients_of(site.postfix.take()) == [ANN]
    page.press("Release")
    assert "already released" in page.text() and site.postfix.queued() == []
    page.open("/changes")
    releases = [one for one in page.all(".changes li") if "Released" in one.text]
    assert len(releases) == 2
    assert all("dee" in one.text and "wanted" in one.text for one in releases)
    assert not any("Undo" in one.text for one in releases)


def test_many_are_released_without_scripts_and_one_failure_stops_no_other(site, page):
    ids = [site.receive(body, body + "!") for body in ("doubtful a", "hello", "doubtful b")]
    site.postfix.take()
    page.sign_in(site, role="help-desk")
    page.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    page.open("/messages")
    assert not page.one("#choose-all").is_displayed()
    page.choose(*ids, 1)
    page.press("Release")
    assert site.json("mark", "list") == []
    assert "Released 2 messages" in page.text() and "needs no release" in page.text()
    subjects = sorted(parsed(copy)["Subject"] for copy in site.postfix.take(2))
    assert subjects == ["doubtful a!", "doubtful b!"] and site.json("why", "--held") == []


def test_marks_change_the_verdict_with_the_retraining_and_can_be_undone(mail_site, page):
    site = mail_site
    texts = [message(f"prize winner {word}", f"wanted {word}") for word in ("one", "two")]
    ids = [site.receive("", parsed(text.encode())["Subject"], text=text) for text in texts]
    assert all(tags_of(copy)[0].startswith(b"spam") for copy in site.postfix.take(2))
    page.sign_in(site, "dee", "help-desk", "/messages?q=wanted")
    page.one("#choose-all").click()
    page.press("Mark as ham")
    site.host.retrain("--force")
    for text in texts:
        site.expect_delivery_as("ham", text)

    page.open(f"/messages/{ids[0]}")
    page.press("Mark as spam")
    assert "dee marked it as spam" in page.text("#act")
    page.press("Undo: Marked 2 messages as ham")
    assert "changed again since" in page.text()
    page.press("Undo: Marked 1 message as spam")
    assert [one["label"] for one in site.json("mark", "list")] == ["ham", "ham"]
    page.press("Undo: Marked 2 messages as ham")
    assert "Undone by dee" in page.text()
    site.host.retrain("--force")
    for text in texts:
        site.expect_delivery_as("spam", text)


def test_sender_is_blocked_and_allowed_for_the_recipient_alone_until_undone(mail_site, page):
    site = mail_site
    ham, spam = (message(KEYWORDS[label], "next") for label in ("ham", "spam"))
    one = site.receive("hello", "first")
    site.postfix.take()
    page.sign_in(site, role="help-desk", path=f"/messages/{one}")
    page.press("Block")
    assert site.expect_delivery_as("spam", ham).endswith("sender-blocked")
    site.expect_delivery_as("ham", ham, BOB)
    page.press("Allow")
    assert page.texts(".listing") == [f"jo@sender.example is allowed for {ANN}."]
    assert site.expect_delivery_as("ham", spam).endswith("sender-allowed")
    site.expect_delivery_as("spam", spam, BOB)
    page.press("Undo")
    site.expect_delivery_as("spam", ham)
    page.press("Senders")
    page.press(f"Remove jo@sender.example for {ANN}")
    site.expect_delivery_as("ham", ham)
    page.fill(sender="Sender.Example", owner=BOB)
    page.press("Block")
    site.expect_delivery_as("spam", ham, BOB)


def test_admin_blocks_the_domains_of_many_for_a_whole_domain(site, page):
    texts = [f"From: x@{name}.example\nSubject: {name}\n\nhi\n" for name in ("uno", "due")]
    ids = [site.receive("", name, text=text) for name, text in zip(("uno", "due"), texts)]
    site.postfix.take(2)
    page.sign_in(site, path="/messages")
    page.choose(*ids)
    page.control("Allow or block").click()
    page.fill(sender="domain", owner="domain")
    page.press("Block")
    for text in texts:
        site.expect_delivery_as("spam", text.replace("x@", "y@"), BOB)


def test_hostile_mail_and_rules_stay_text_and_attachments_only_download(
    root, console_site, page, folder
):
    markup = "</textarea></title><img src=//x.example/a onerror=alert(1)><script>alert(1)</script>"
    rules = rule_file(word_rule("buy", "buy", more=f", description: '{markup}'"))
    site = console_site(rules)
    site.start_postfix()
    content = f"<html>{markup}\r\n\0".encode()
    text = (
        f'From: "{markup}" <a\'b@x.example>\nSubject: {{{{token}}}} \u202e {markup}\n'
        f"X-A: {markup}\n"
        "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html\n\n"
        f"<p>buy</p><img src='http://x.example/pixel'><a href='javascript:alert(1)'>x</a>{markup}\n"
        f"--b\n\n{markup}\n--b\nContent-Type: image/svg+xml; name*=utf-8''a%0D%0AX%3A%20b.html\n"
        f"Content-Transfer-Encoding: base64\n\n{base64.b64encode(content).decode()}\n--b--\n"
    )
    one = site.receive("", "{{token}}", text=text)
    page.sign_in(site)
    typed = "%22%3E" + markup.replace(" ", "+")
    for path in ["/messages", f"/messages?q={typed}", "/rules/buy", "/", f"/messages/{one}"]:
        page.open(path)
        assert page.all("main :is(img, script, iframe, [onerror], [href^=javascript])") == []
        loaded = "return performance.getEntriesByType('resource').map(one => one.name)"
        assert all(name.startswith(page.url) for name in page.browser.execute_script(loaded))
    assert page.text("h1") == "{{token}} \\u{202e} " + markup
    assert markup in page.text(".text")

    downloads = folder / "downloads"

    def downloaded(pattern):
        """The browser may make the file before it has the content."""
        return [path for path in downloads.glob(pattern) if path.stat().st_size > 0]

    allow = {"behavior": "allow", "downloadPath": str(downloads)}
    page.browser.execute_cdp_cmd("Browser.setDownloadBehavior", allow)
    page.browser.get(page.one("[href*=attachments]").get_attribute("href"))
    [saved] = wait_for(lambda: downloaded("*.html"), "the download")
    assert saved.read_bytes() == content and page.browser.current_url.endswith(one)
    page.control("Download the message").click()
    [saved] = wait_for(lambda: downloaded("*.eml"), "the download")
    assert saved.read_text().endswith("--b--\n")
