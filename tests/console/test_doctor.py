"""The doctor beside real MTAs. Where a fix is a command, the test runs it."""

import json
import os
import re
import shutil
import subprocess
import time

import pytest

from harness import NO_RULES, Daemon, message, riddle_json, rule_file, tags_of, word_rule
from mail_host import DAY
from rig.common import free_port
from rig.mta import Sendmail


def fixed_port():
    return f"inet:127.0.0.1:{free_port()}"


def examine(config, *arguments, **options):
    """What is not ok, by topic."""
    [report] = riddle_json("doctor", "--config", config, *arguments, **options)
    assert report["ok"] == (options.get("status", 0) == 0)
    faults = {}
    for check in report["checks"]:
        if check["status"] != "ok":
            faults.setdefault(check["topic"], []).append(check)
    return faults


def examine_with(mta, daemon, **options):
    arguments = ["--postfix-config", mta.folder / "etc"]
    return examine(daemon.config, *arguments, env=mta.environment(), **options)


def apply(fix, mta):
    # `postfix reload` needs an installed Postfix; the private one is told by its master instead.
    subprocess.run(fix.split(" && postfix")[0], shell=True, env=mta.environment(), check=True)
    mta.reload()


def test_sound_installation_has_no_fault(host, servers, postfix):
    host.retrain()
    servers.append(
        daemon := Daemon(
            host.folder, NO_RULES, host.settings, learned="state/learned.yaml", listen=fixed_port()
        )
    )
    mta = postfix(daemon)
    assert examine_with(mta, daemon) == {}
    assert mta.delivered() == []


def test_expired_rules_unverified_allow_lists_and_another_delimiter_are_warnings(
    serve, postfix, write
):
    write("lists/example.test.allow", "partner.example\n")
    expired = rule_file(word_rule("old", "old", more=", expires: 2020-01-31"))
    daemon = serve(expired, "sender_lists: lists", listen=fixed_port())
    mta = postfix(daemon, "recipient_delimiter = +")
    faults = examine_with(mta, daemon)
    assert [one["finding"][:22] for one in faults["rules"]] == [
        "1 rule expired",
        "nothing tells of DMARC",
    ]
    assert "recipient_delimiter: '+'" in faults["mta"][0]["fix"]
    write("lists/example.test.allow", "")
    broken = examine_with(mta, daemon, status=1)["rules"][-1]
    assert "example.test.allow: the list is empty" in broken["finding"]


def test_missing_milter_setting_is_added_after_the_others(serve, postfix):
    daemon = serve(NO_RULES, listen=fixed_port())
    other = "{ inet:127.0.0.1:%d, default_action=accept }" % free_port()
    mta = postfix(daemon, f"smtpd_milters = {other}", "milter_default_action = accept")
    faults = examine_with(mta, daemon, status=1)["mta"]
    assert [fault["status"] for fault in faults] == ["problem", "warning"]
    assert f"{other}, {daemon.address}" in faults[0]["fix"]
    for fault in faults:
        apply(fault["fix"], mta)
    assert "mta" not in examine_with(mta, daemon)
    mta.send(message())
    assert tags_of(mta.take()[0])


def test_socket_outside_the_chroot_is_found(serve, postfix, folder):
    daemon = serve(NO_RULES, listen=f"unix:{folder}/milter")
    mta = postfix(daemon, address="unix:../../milter")
    fault = examine_with(mta, daemon, status=1)["mta"][0]
    assert "chrooted" in fault["finding"] and f"unix:{mta.folder}/spool/riddle/" in fault["fix"]


def test_whole_path_in_a_chroot_and_a_closed_socket_are_mended(serve, postfix, folder):
    sockets = folder / "postfix/spool/riddle"
    sockets.mkdir(parents=True)
    daemon = serve(NO_RULES, listen=f"unix:{sockets}/milter")
    mta = postfix(daemon, f"smtpd_milters = {daemon.address}", address="unix:riddle/milter")
    [fault] = examine_with(mta, daemon, status=1)["mta"]
    assert "chrooted" in fault["finding"]
    apply(fault["fix"], mta)

    [fault] = examine_with(mta, daemon, status=1)["mta"]
    command, setting = re.match(r'(.*); set "(.*)"', fault["fix"]).groups()
    subprocess.run(command, shell=True, check=True)
    daemon.stop()
    daemon.config.write_text(daemon.config.read_text() + setting)
    daemon.start()
    assert "mta" not in examine_with(mta, daemon)
    mta.send(message())
    assert tags_of(mta.take()[0])


@pytest.mark.parametrize(
    "edit, status, words",
    [
        ("-P SMTP/smtpd_milters=", "problem", "-o smtpd_milters lacks riddle"),
        ("-P SMTP/receive_override_options=no_milters", "problem", "no_milters"),
        ("-P pickup/unix/receive_override_options=no_milters", "warning", "pickup/unix"),
        ("-P SMTP/milter_default_action=accept", "warning", "unfiltered"),
        ("-e smtpd_milters={MILTER,default_action=accept}", "warning", "unfiltered"),
        ("-e milter_default_action=reject", "warning", "bounces"),
        ("-e smtpd_proxy_filter=127.0.0.1:10024", "problem", "smtpd_proxy_filter"),
    ],
)
def test_setting_that_lets_mail_past_is_named(serve, postfix, edit, status, words):
    daemon = serve(NO_RULES, listen=fixed_port())
    mta = postfix(daemon)
    edit = edit.replace("SMTP", f"127.0.0.1:{mta.port}/inet").replace("MILTER", daemon.address)
    subprocess.run(["postconf", *edit.split()], env=mta.environment(), check=True)
    [fault] = examine_with(mta, daemon, status=int(status == "problem"))["mta"]
    assert fault["status"] == status and words in fault["finding"]


def test_trusted_results_need_an_earlier_milter(serve, postfix):
    daemon = serve(NO_RULES, "trusted_authserv_ids: [mx]", listen=fixed_port())
    mta = postfix(daemon)
    [fault] = examine_with(mta, daemon, status=1)["mta"]
    assert "no milter runs before riddle" in fault["finding"]
    apply(f"postconf -e smtpd_milters=unix:opendkim,{daemon.address}", mta)
    assert "mta" not in examine_with(mta, daemon)


def test_sendmail_must_name_our_socket(root, serve, servers, folder):
    daemon = serve(NO_RULES, listen=fixed_port())
    servers.append(Sendmail(folder / "sendmail", daemon.address))
    cf = folder / "sendmail/sendmail.cf"
    assert "mta" not in examine(daemon.config, "--sendmail-config", cf)
    cf.write_text(cf.read_text().replace("S=inet:", "S=inet:1"))
    [fault] = examine(daemon.config, "--sendmail-config", cf, status=1)["mta"]
    assert "INPUT_MAIL_FILTER" in fault["fix"]


@pytest.mark.parametrize(
    "harm, topic, words",
    [
        (lambda host: host.config.write_text("version: 1\nrulez: []"), "settings", "rulez"),
        (lambda host: host.learned.write_text("rules: ["), "rules", "learned.yaml:"),
        (lambda host: None, "daemon", "cannot connect"),
        (lambda host: [p.unlink() for p in host.files("spam")], "mailboxes", "is empty"),
        (lambda host: host.learned.unlink(), "retraining", "nothing has been learned"),
    ],
)
def test_each_fault_is_named_with_a_fix(host, harm, topic, words):
    host.configure("listen: unix:milter")
    host.retrain()
    harm(host)
    fault = examine(host.config, status=1)[topic][0]
    assert words in fault["finding"] and fault["fix"]


def test_stale_rules_and_what_the_daemons_user_cannot_read_are_found(root, host):
    host.configure("listen: unix:milter")
    host.retrain()
    host.give_to("nobody")
    (host.state / "last-run.json").unlink()
    os.utime(host.learned, (time.time() - 30 * DAY,) * 2)
    faults = examine(host.config, status=1)
    assert "30 days old" in faults["retraining"][0]["finding"]
    assert "read-mail.conf" in faults["mailboxes"][0]["fix"]
    subprocess.run(faults["rules"][0]["fix"].split(";")[0], shell=True, check=True)
    assert "rules" not in examine(host.config, status=1)


@pytest.mark.parametrize("closed", ["riddle.yaml", "Permission denied.yaml", "words.txt", None])
def test_only_a_file_that_cannot_be_read_calls_for_root(root, installed, write, folder, closed):
    config = write("riddle.yaml", "version: 1\nrules: Permission denied.yaml\nlisten: unix:milter")
    write("Permission denied.yaml", rule_file(word_rule("a", "{file: words.txt}")))
    write("words.txt", "")
    if closed:
        (folder / closed).chmod(0o600)
    command = [installed / "bin/riddle", "doctor", "--json", "--config", config]
    output = subprocess.run(command, user="nobody", capture_output=True, timeout=60).stdout
    fault = next(one for one in json.loads(output)["checks"] if one["status"] == "problem")
    assert (fault["fix"] == "run this as root") == bool(closed)


def test_node_behind_a_proxy_is_no_problem_but_a_secret_that_it_cannot_read_is(
    write, start_redis, start_node, postfix
):
    password = write("password", "word")
    node = start_node(start_redis("--requirepass", "word").url, password_file=password)
    mta = postfix(node, address=fixed_port())
    assert all("proxy" in check["fix"] for check in examine_with(mta, node)["mta"])

    password.chmod(0o600)
    shutil.chown(node.folder, "nobody")
    [fault] = examine_with(mta, node, status=1)["rules"]
    assert fault["finding"].endswith(f"nobody cannot read {password}")
