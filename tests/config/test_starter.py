"""The starter rules: what they catch with no training, and what they cost learned rules."""

import subprocess

import pytest
import yaml

from harness import riddle, riddle_json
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


def test_doctor_tells_of_them_until_they_are_used_or_removed(write):
    def is_told(rules):
        config = write("riddle.yaml", f"version: 1\nlisten: unix:none\nrules: [{rules}]\n")
        return "starter.yaml has rules" in riddle("doctor", "--config", config, status=1).stdout

    for name in ("local.yaml", "starter.yaml"):
        path = write(name, "version: 1\nrules: []\n")
    assert is_told("local.yaml") and not is_told("local.yaml, starter.yaml")
    path.unlink()
    assert not is_told("local.yaml")
