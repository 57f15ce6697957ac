"""The starter rules: what they catch with no training, and what they cost learned rules."""

import subprocess

import pytest
import yaml

from harness import riddle, riddle_json, rule_file, word_rule
from rig.common import ROOT
from signed_mail import ID, letter

STARTER = ROOT / "config/starter.yaml"


def share_called_spam(mail, *files):
    rules = [word for path in files for word in ("--rules", path)]
    labels = [one["label"] for one in riddle_json("classify", *rules, mail)]
    return labels.count("spam") / len(labels)


def test_each_rule_gives_points_and_has_a_description_and_examples():
    for rule in yaml.safe_load(STARTER.read_text())["rules"]:
        assert rule["points"] >= 0 and rule["description"], rule["id"]
        assert rule["examples"]["match"] and rule["examples"]["no_match"], rule["id"]


def test_they_catch_spam_of_the_corpora_and_spare_the_ham(corpus, folder):
    assert share_called_spam(corpus / "test/spam", STARTER) >= 0.4
    assert share_called_spam(corpus / "test/ham", STARTER) <= 0.003
    learned = folder / "learned.yaml"
    riddle("learn", "--ham", corpus / "train/ham", "--spam", corpus / "train/spam", "-o", learned)
    alone, together = (
        share_called_spam(corpus / "test/ham", *more, learned) for more in ([], [STARTER])
    )
    assert together - alone <= 0.001


def test_they_catch_recent_spam_and_spare_newsletters_and_bounces(public_data, folder):
    subprocess.run(["tar", "-C", folder, "-xf", public_data / "recent.tar.xz"], check=True)
    assert share_called_spam(folder / "spam", STARTER) >= 0.4
    for kind in ("newsletters", "bounces"):
        assert share_called_spam(folder / kind, STARTER) <= 0.01


@pytest.mark.parametrize("result, label", [("fail", "spam"), ("pass", "ham"), ("temperror", "ham")])
def test_shipped_settings_load_them_and_a_forgery_is_spam(write, result, label):
    dmarc = f"{ID}; dmarc={result} header.from=partner.example policy.dmarc=reject"
    mail = write("a.eml", letter(headers=f"Authentication-Results: {dmarc}\n"))
    settings = ["--config", ROOT / "config/riddle.yaml", "--trusted-authserv-id", ID]
    assert riddle_json("classify", *settings, mail)[0]["label"] == label


RECEIPT = """From: Corner Shop <orders@shop.example>
To: jo@example.org
Subject: YOUR PAYPAL RECEIPT FOR ORDER 1042
Content-Type: text/html

<p>Dear customer,</p><p>Your card has been charged $349.00. If you did not make this purchase,
call us on +1 555 010 0199 for a refund.</p>
<a href="https://click.esp.example/1">www.shop.example</a>
"""


def test_weak_signs_do_not_add_up_against_a_verified_business(write):
    passed = f"Authentication-Results: {ID}; dkim=pass header.d=shop.example\n"
    mail = [write("plain", RECEIPT), write("verified", passed + RECEIPT)]
    verdicts = riddle_json("classify", "-r", STARTER, "--trusted-authserv-id", ID, *mail)
    assert [one["label"] for one in verdicts] == ["spam", "ham"]


def test_explanation_can_be_read_and_all_gives_the_rest(write):
    command = ["explain", "-r", STARTER, write("plain", RECEIPT)]
    text = riddle(*command).stdout
    assert len(text.splitlines()) < 200 and "«dear customer»" in text and "With 0 points: " in text
    assert len(riddle(*command, "--all").stdout) > 10 * len(text)


def test_why_gives_a_long_rule_by_its_description(desk):
    site = desk(STARTER.read_text())
    site.daemon.send(RECEIPT)
    [row] = site.rows(1)
    strongest = row["rules"][0]
    assert f"points: {strongest['description']}; matched" in site.run("why").stdout
    assert strongest["when"] in site.run("why", "--all").stdout


def test_doctor_tells_of_them_until_they_are_used_or_removed(write):
    def is_told(rules):
        config = write("riddle.yaml", f"version: 1\nlisten: unix:none\nrules: [{rules}]\n")
        return "starter.yaml has rules" in riddle("doctor", "--config", config, status=1).stdout

    for name in ("local.yaml", "starter.yaml"):
        path = write(name, "version: 1\nrules: []\n")
    assert is_told("local.yaml") and not is_told("local.yaml, starter.yaml")
    path.unlink()
    assert not is_told("local.yaml")


def test_check_has_effort_left_for_the_rules_that_follow(write):
    own = write("own.yaml", rule_file(word_rule("a", "x"), word_rule("b", "x y")))
    settings = write("riddle.yaml", f"version: 1\nrules: [{STARTER}, {own}]\n")
    assert 'rule "b" is hidden' in riddle("check", settings).stderr
