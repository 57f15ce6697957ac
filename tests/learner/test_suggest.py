"""Rules from a few samples of a wave."""

import datetime
import random
import re

import pytest

from harness import riddle, riddle_json
from made_up_mail import FILLER, remixed_samples, write_maildir

PITCH = """Dear customer, your parcel {number} could not be delivered because the customs duty
is still unpaid. Kindly settle the small outstanding amount within two working days, or the
shipment will be returned to its sender at your own expense.

Pay here: http://{host}/track/{number}
"""


def wave(seed, pitch=PITCH):
    dice = random.Random(seed)
    host, number = f"{dice.choice(FILLER)}{dice.choice(FILLER)}.example", dice.getrandbits(40)
    head = f"From: {dice.choice(FILLER)}@{host}\nSubject: Parcel {number} is waiting\n"
    noise = " ".join(dice.sample(FILLER, 8))
    return f"{head}\n{pitch.format(host=host, number=number)}\n{noise}\n".encode()


@pytest.fixture
def ham(folder):
    return write_maildir(folder / "ham", remixed_samples("ham", 200, 1))


@pytest.fixture
def samples(folder):
    return write_maildir(folder / "samples", map(wave, range(4)))


def labels(rules, mailbox):
    return {one["label"] for one in riddle_json("classify", "--rules", rules, mailbox)}


def test_rules_rest_on_what_stays_the_same_and_catch_the_rest(folder, samples, ham):
    out = folder / "wave.yaml"
    [result] = riddle_json("suggest", "--spam", samples, "--ham", ham, "--out", out, "--days", 7)
    [rule] = result["rules"]
    assert (result["samples"], result["ham"], result["samples_missed"]) == (4, 200, [])
    assert not re.search(r"\d{3}|\.example", rule["when"])
    days = (datetime.date.fromisoformat(rule["expires"]) - datetime.date.today()).days
    assert days in (6, 7) and "examples:" in out.read_text()
    riddle("check", "--strict", out)
    assert labels(out, write_maildir(folder / "rest", map(wave, range(4, 50)))) == {"spam"}
    question = b"In-Reply-To: <1@x>\n" + wave(1)
    unseen = [*remixed_samples("ham", 200, 2), question]
    assert labels(out, write_maildir(folder / "unseen", unseen)) == {"ham"}


def test_two_waves_get_a_rule_each_and_a_stray_sample_is_named(folder, ham):
    other = "Congratulations friend, our lottery committee has chosen your mailbox for the grand "
    other += "jackpot. Send your passport and banking details to the claims agent at once.\n"
    second = [
        wave(seed, other).replace(b"Parcel", b"Award").replace(b"waiting", b"yours")
        for seed in range(3)
    ]
    mail = [*map(wave, range(3, 6)), *second, b"Subject: stray\n\nnothing like those\n"]
    mixed = write_maildir(folder / "mixed", mail)
    [result] = riddle_json("suggest", "--spam", mixed, "--ham", ham, "--out", folder / "out.yaml")
    assert len(result["rules"]) == 2
    assert result["samples_missed"] == [str(mixed / "cur/0006")]


def test_nothing_is_written_if_no_rule_is_safe(folder, samples, ham):
    out = folder / "wave.yaml"
    unlike = write_maildir(folder / "unlike", remixed_samples("ham", 4, 3))
    result = riddle("suggest", "--spam", unlike, "--ham", ham, "--out", out, status=1)
    assert "There is no safe rule" in result.stderr
    (ham / "cur/genuine").write_bytes(wave(99))
    result = riddle("suggest", "--spam", samples, "--ham", ham, "--out", out, status=1)
    assert "There is no safe rule" in result.stderr and "genuine" in result.stderr
    assert not out.exists()


def test_one_sample_and_a_file_that_exists_are_refused(samples, ham, write):
    one = ["--spam", samples / "cur/0000"] * 2
    assert "name three or four" in riddle("suggest", *one, "--ham", ham, "-o", "-", status=1).stderr
    out = write("local.yaml", "mine")
    riddle("suggest", "--spam", samples, "--ham", ham, "--out", out, status=1)
    assert out.read_text() == "mine"


def test_ham_is_by_default_the_sites_without_the_wave_that_has_just_come(host, samples):
    (host.maildir("ham") / "new/wave").write_bytes(wave(99))
    [result] = host.json("suggest", "--spam", samples, "--out", host.folder / "wave.yaml")
    assert (len(result["rules"]), result["ham"]) == (1, 100)
