"""From a user's correction to a new verdict, with real mail behind the rules."""

import random

from harness import NO_RULES, Daemon, riddle, riddle_json, tags_of

PHRASES = [
    "your validator rewards are waiting",
    "the staking snapshot was taken",
    "connect the wallet to sync tokens",
    "the airdrop closes on friday",
    "gas fees are covered for holders",
    "bridge your coins before the fork",
]


def new_spam(dice):
    return (
        f"From: Desk <desk@{dice.choice(['mint', 'ledger', 'chain'])}.example>\n"
        f"To: b@example.test\nSubject: {dice.choice(PHRASES)}\n"
        f"Message-ID: <{dice.getrandbits(60)}@sender.example>\n\n"
        f"Hi, {'. '.join(dice.sample(PHRASES, 4))}. I think that is all.\n"
    )


def test_spam_moved_to_junk_is_caught_next_time_until_a_rollback(folder, servers, postfix, corpora):
    mail = corpora / "spamassassin/train"
    junk = folder / "Maildir/.Junk/cur"
    junk.mkdir(parents=True)
    settings = (
        f"retrain: {{output: learned.yaml, mailboxes: {{ham: {mail}/ham, spam: [{mail}/spam%s]}}}}"
    )
    daemon = Daemon(folder, NO_RULES, settings % "", learned="learned.yaml")
    servers.append(daemon)
    mta = postfix(daemon)
    dice = random.Random(1)

    def deliver():
        mta.send(new_spam(dice))
        [delivered] = mta.take()
        return tags_of(delivered)[0].split(b";")[0], delivered

    def change(command):
        before = daemon.log().count("reloaded")
        [result] = riddle_json(command, "--config", daemon.config)
        daemon.wait_for_log(f"reloaded generation {before + 2}")
        return result

    change("retrain")
    for number in range(10):
        label, delivered = deliver()
        assert label == b"ham"
        (junk / f"{number}:2,S").write_bytes(delivered)

    with_junk = daemon.config.read_text().replace(settings % "", settings % ", Maildir/.Junk")
    daemon.config.write_text(with_junk)
    daemon.wait_for_log("reloaded generation 3")
    assert change("retrain")["generation"] == 2
    assert [deliver()[0] for _ in range(5)] == [b"spam"] * 5
    unseen = riddle("classify", "--config", daemon.config, mail.with_name("test") / "ham").stdout
    assert unseen.count("\tspam\t") <= 4

    assert change("rollback")["generation"] == 1
    assert deliver()[0] == b"ham"
    assert daemon.process.poll() is None
