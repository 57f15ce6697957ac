"""Rules and learning in Chromium, with a daemon and Postfix."""

import re
import smtplib

import pytest
from selenium.webdriver import Keys

from console_site import ANN, done, draft, kept_waiting
from harness import message
from made_up_mail import FILLER, KEYWORDS
from rig.common import wait_for

pytestmark = pytest.mark.xdist_group("browser")

PILLS = message("agenda minutes pills", "next")


def learned_rules(site):
    return re.findall(r"id: (\S+)", site.host.learned.read_text())


def test_rules_are_found_with_their_hits_accuracy_and_recent_messages(mail_site, page):
    for number in range(3):
        mail_site.receive("buy", f"offer {number}")
    page.sign_in(mail_site, role="help-desk", path="/rules")
    assert f"{5 + len(learned_rules(mail_site))} rules." in page.text()
    page.fill(q="PRIZE body.shown")
    page.press("Search")
    assert page.texts(".rules .accuracy")[0] == "100.0% right"
    assert all("prize" in text for text in page.texts(".rules .what > a"))
    page.fill(q="", sort="hits")
    page.press("Search")
    page.press("Files")
    assert page.texts(".rules .hits") == ["3 hits"] + ["0 hits"] * 4
    page.press('body has "buy"')
    assert page.subjects("#recent") == ["offer 2", "offer 1", "offer 0"]
    assert page.all("main button") == []


def test_rule_is_written_tested_put_live_changed_removed_and_each_step_undone(mail_site, page):
    site = mail_site
    site.receive("agenda minutes pills", "kept")
    site.postfix.take()
    page.sign_in(site, path="/rules")
    page.press("New rule")
    page.fill(text=draft().replace("body", "bdy"))
    page.wait_for('Line 3: Unknown field "bdy"; did you mean "body"?', "#findings")
    assert page.texts("#gutter .problem") == ["3"]
    page.press("Put live")
    assert "Line 3" in page.text("#findings") and not (site.files / "rules.yaml").exists()

    page.fill(text=draft(word="agenda"))
    page.press("Test on the site's mail")
    page.wait_for("This would give 100 labelled messages the wrong label", "#backtest")
    assert "Labelled ham 100 100 100 0 100" in page.texts("#backtest tr")
    page.fill(text=draft())
    page.press("Test on the site's mail")
    page.wait_for("No labelled message would get a wrong label", "#backtest")
    assert page.texts("#backtest li") == [
        "kept jo@sender.example · in the journal ham · Delivered → becomes spam · Delivered"
    ]
    site.expect_delivery_as("ham", PILLS)
    page.press("Put live")
    assert site.expect_delivery_as("spam", PILLS).endswith("rules=pills")

    page.press("Edit")
    page.one("textarea").send_keys(Keys.CONTROL, Keys.END, Keys.NULL, "  action: reject # why\n")
    page.press("Put live")
    assert "# why" in page.text("pre")
    wait_for(lambda: site.daemon.send(PILLS)["answer"] == "reject", "the reload")
    with pytest.raises(smtplib.SMTPDataError):
        site.postfix.send(PILLS)
    page.press("Edit")
    page.press("Remove")
    site.expect_delivery_as("ham", PILLS)

    page.press("Changes")
    assert re.search(r"Removed the rule pills ada · \d{4}-\d\d-\d\d \d\d:\d\d", page.text())
    page.press("Undo: Removed the rule pills")
    page.press("Undo: Changed the rule pills")
    site.expect_delivery_as("spam", PILLS)
    page.press("Undo: Added the rule pills")
    site.expect_delivery_as("ham", PILLS)


def test_two_people_who_edit_one_rule_lose_nothing(mail_site, page):
    site, other = mail_site, mail_site.client("bea")
    done(other, "/editor/save", {"text": draft()})
    page.sign_in(site, path="/editor?id=pills")
    done(other, "/editor/save", {"base": draft(), "text": draft(word="tablets")})
    page.fill(text=draft(word="drops"))
    page.press("Put live")
    assert "bea has changed this rule" in page.text() and "tablets" in page.text("#findings")
    assert page.one("textarea").get_property("value") == draft(word="drops")
    site.expect_delivery_as("spam", message("agenda minutes tablets"))
    page.fill(text=draft(word="[drops, tablets]"))
    page.press("Put live")
    site.expect_delivery_as("spam", message("agenda minutes drops"))


def test_draft_outlives_the_session(console_site, page):
    site = console_site()
    page.sign_in(site, path="/editor")
    page.fill(text=draft())
    password = site.json("account", "password", "ada")[0]["password"]
    page.press("Put live")
    assert "Your session had ended, so nothing was done" in page.text()
    page.fill(name="ada", password=password)
    page.press("Sign in")
    page.open("/editor")
    page.control("Bring back what you typed").click()
    page.press("Put live")
    site.wait_for_label("spam", PILLS)
    page.open("/editor")
    assert not page.one("#restore").is_displayed()


def test_rule_is_made_from_chosen_messages_and_stops_the_next_of_the_wave(mail_site, page):
    site = mail_site
    body = "agenda minutes: our driver found nobody at your door, so settle the redelivery charge"
    wave = [message(f"{word} {body} of {word}", f"parcel {word}") for word in FILLER[:5]]
    ids = [site.receive("", f"parcel {word}", text=text) for word, text in zip(FILLER, wave[:4])]
    others = [site.receive(text, f"other {text}") for text in ("agenda", "minutes")]
    site.postfix.take(6)
    page.sign_in(site, path="/messages")
    page.choose(*others)
    page.press("Make a rule")
    page.wait_for("No rule came of these")
    page.open("/messages")
    page.choose(*ids)
    page.press("Make a rule")
    page.wait_for("for 4 of 4 samples and none of 100 ham")
    site.expect_delivery_as("ham", wave[4])
    page.press("Put live")
    assert "rules=wave-" in site.expect_delivery_as("spam", wave[4])


def test_veto_holds_at_once_and_through_retraining_until_it_is_lifted(mail_site, page):
    site, text = mail_site, message("prize winner")

    def voters():
        return site.daemon.tag_of(text).split("rules=")[1].split(",")

    rule = voters()[0]
    page.sign_in(site, path=f"/rules/{rule}")
    page.press("Measure on the site's mail")
    page.wait_for("100.0% accurate", "#backtest")
    before = site.host.learned.read_bytes()
    page.press("Veto")
    wait_for(lambda: rule not in voters(), "the veto")
    site.postfix.send(text)
    assert rule.encode() not in site.postfix.take()[0]
    assert site.host.learned.read_bytes() == before
    page.press("Undo")
    wait_for(lambda: rule in voters(), "the rule's return")

    page.press("Veto")
    site.host.retrain("--force")
    assert rule not in learned_rules(site)
    page.open("/rules?source=vetoed")
    page.press(rule)
    page.press("Lift the veto")
    site.host.retrain("--force")
    assert rule in learned_rules(site)


def test_pasted_and_uploaded_messages_get_the_daemons_verdict_and_can_be_marked(
    mail_site, page, write
):
    site, text = mail_site, message("agenda minutes, café", "missed")
    page.sign_in(site, role="help-desk", path="/try")
    page.fill(text="just some words")
    page.press("Try")
    assert "This is not mail" in page.text()
    page.fill(text=text)
    page.press("Try")
    assert page.text("#result") == "It would be ham and Delivered"
    site.daemon.send(text, "--rcpt", ANN)
    assert page.text(".total") == f"{site.rows(1, '--subject', 'missed')[0]['points']:.2f} points"
    page.control("Envelope, for policies and sender lists").click()
    page.fill(to="wary@example.test")
    page.press("Try")
    assert page.text("#result") == "It would be spam and Held for wary@example.test"
    page.fill(to="", text="To: Wary <wary@example.test>\n" + text)
    page.press("Try")
    assert "Held" in page.text("#result")

    page.open("/try")
    saved = "From jo Mon Mar  2 09:00:00 2026\n" + text
    page.one("[type=file]").send_keys(str(write("saved.eml", saved.replace("\n", "\r\n"))))
    page.press("Try")
    page.press("Mark as spam")
    assert "café" in page.text(".text") and site.postfix.delivered() == []
    site.host.retrain("--force")
    site.expect_delivery_as("spam", text)
    page.press("Undo")
    site.host.retrain("--force")
    site.expect_delivery_as("ham", text)


def test_retraining_shows_its_progress_and_rollback_and_undo_reach_the_mail(mail_site, page):
    site, text = mail_site, message("casino jackpot")
    site.host.add("spam", 40, "casino jackpot", days=3)
    site.host.add("spam", 40, "casino jackpot", days=40)
    site.host.add("ham", 40, days=3)
    site.expect_delivery_as("ham", text)
    page.sign_in(site, path="/learning")
    with kept_waiting(site.host.files("ham")[0]):
        page.press("Retrain now")
        page.wait_for("Looking through the mailboxes", ".stages")
        assert "Retrain now" not in page.text()
        site.expect_delivery_as("ham", text)
    page.wait_for("Generation 2", "#generations")
    site.expect_delivery_as("spam", text)

    page.press("Generation 2")
    added = [one for one in page.texts(".differences li") if one.startswith("added")]
    assert any("casino" in one or "jackpot" in one for one in added)
    page.press("Learning")
    page.press("Roll back to generation 1")
    site.expect_delivery_as("ham", text)
    page.press("Retrain now")
    page.wait_for("refused", "#retraining")
    page.press("Lift")
    assert not any(one["held"] for one in site.host.history())
    page.press("Undo")
    assert site.host.history()[0]["held"]

    page.press("Changes")
    page.press("Undo: Rolled back to generation 1")
    site.expect_delivery_as("spam", text)
    assert not any(one["held"] for one in site.host.history())
    page.press("Undo: Retrained: generation 2")
    site.expect_delivery_as("ham", text)


def test_the_very_first_retraining_can_be_undone(root, console_site, page):
    site = console_site()
    site.start_postfix()
    text = site.host.text(KEYWORDS["spam"])
    page.sign_in(site, path="/learning")
    page.press("Retrain now")
    page.wait_for("Generation 1", "#generations")
    site.expect_delivery_as("spam", text)
    page.press("Changes")
    page.press("Undo: Retrained: generation 1")
    site.expect_delivery_as("ham", text)
    page.press("Learning")
    page.press("Generation 2")
    assert {one.split()[0] for one in page.texts(".differences li")} == {"file", "removed"}
    page.press("Learning")
    page.press("Retrain now")
    page.wait_for("Generation 3", "#generations")
    site.expect_delivery_as("spam", text)


def test_charts_and_the_effect_of_a_threshold_agree_with_the_report(mail_site, page):
    page.sign_in(mail_site, role="help-desk", path="/learning")
    charts = [one.get_attribute("innerHTML") for one in page.all("#roc svg, #histogram svg")]
    assert page.texts("#threshold b") == ["0.0%", "100.0%"]
    page.one("[type=range]").send_keys(Keys.END)
    moved = page.texts("#threshold [data-cell]")
    assert moved[0] == "20" and moved[3] != "100.0%"
    page.leave_by(page.browser.refresh)
    assert page.texts("#threshold [data-cell]") == moved

    page.press("Full report")
    assert len(charts) == 2
    assert [one.get_attribute("innerHTML") for one in page.all("figure svg")] == charts
    assert page.texts("#thresholds tr")[-1].endswith(f"({moved[4].split()[0]})")
    assert " of " in page.text("#shown"), "its script runs"
