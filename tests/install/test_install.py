"""What `cmake --install` leaves."""

import os
import re
import subprocess

import pytest

from harness import commands, riddle
from rig.common import BUILD

UNITS = ["riddle.service", "riddle.socket", "riddle-retrain.service", "riddle-retrain.timer"]
UNITS += ["riddle-retrain.path", "riddle-export.service", "riddle-console.service"]


def output_of(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_units_are_valid_with_and_without_the_drop_in(installed, write):
    units = [write(name, (installed / "lib/systemd/system" / name).read_text()) for name in UNITS]
    manual = os.environ | {"MANPATH": str(installed / "share/man")}
    assert output_of("systemd-analyze", "verify", *units, env=manual) == ""
    write(
        "riddle-retrain.service.d/a.conf", (installed / "share/riddle/read-mail.conf").read_text()
    )
    assert output_of("systemd-analyze", "verify", *units, env=manual) == ""


@pytest.mark.parametrize("unit", ["riddle.service", "riddle-retrain.service"])
def test_exposure_is_at_most_2(installed, unit):
    path = installed / "lib/systemd/system" / unit
    rating = output_of("systemd-analyze", "security", "--offline=true", path)
    assert float(re.search(r"exposure level for \S+ ([\d.]+)", rating)[1]) <= 2.0


def test_console_may_run_a_setgid_sendmail_and_mail_does_not_depend_on_it(installed):
    units = installed / "lib/systemd/system"
    rating = output_of("systemd-analyze", "security", "--offline=true", units / UNITS[-1])
    assert float(re.search(r"exposure level for \S+ ([\d.]+)", rating)[1]) <= 5.6
    # For a user other than root, each of these implies the first: systemd.exec(5).
    barred = "NoNewPriv DynamicUser LockPersonality MemoryDeny PrivateDevices ProtectClock"
    barred += " ProtectHostname ProtectKernel Restrict SystemCall"
    lines = (units / UNITS[-1]).read_text().splitlines()
    assert [line for line in lines if line.startswith(tuple(barred.split()))] == []
    assert "console" not in (units / "riddle.service").read_text()


@pytest.mark.parametrize(
    "name, drop_in, is_open",
    [
        ("riddle.service", "loopback-only.conf", True),
        ("riddle-retrain.service", "any-host.conf", False),
    ],
)
def test_only_the_daemon_reaches_any_resolver_and_a_drop_in_changes_that(
    installed, write, name, drop_in, is_open
):
    unit = write(name, (installed / "lib/systemd/system" / name).read_text())

    def reaches_any_host():
        rating = output_of("systemd-analyze", "security", "--offline=true", unit)
        return "does not define an IP address allow list" in rating

    assert reaches_any_host() == is_open
    write(f"{name}.d/a.conf", (installed / "share/riddle" / drop_in).read_text())
    assert reaches_any_host() != is_open


def test_user_and_folders_are_made(root, installed, folder):
    (folder / "etc").mkdir()
    for kind, options in {"sysusers": [], "tmpfiles": ["--create"]}.items():
        entry = installed / f"lib/{kind}.d/riddle.conf"
        subprocess.run([f"systemd-{kind}", f"--root={folder}", *options, entry], check=True)
    user = int((folder / "etc/passwd").read_text().split("riddle:x:")[1].split(":")[0])
    state = (folder / "var/lib/riddle").stat()
    assert (state.st_uid, state.st_mode & 0o777) == (user, 0o750)


def test_second_install_keeps_the_settings(folder):
    command = ["cmake", "--install", BUILD, "--prefix", folder]
    output_of(*command)
    settings = folder / "etc/riddle/riddle.yaml"
    assert "not learned yet" in riddle("check", "--strict", settings).stdout
    settings.write_text("mine")
    output_of(*command)
    assert settings.read_text() == "mine"


def test_man_page_of_each_command_has_all_its_options(installed):
    assert "retrain" in commands()
    for command in commands():
        page = output_of("man", "--nh", "-l", installed / f"share/man/man1/riddle-{command}.1")
        options = re.findall(r"--[a-z-]+", riddle(command, "--help").stdout)
        assert [option for option in options if option not in page] == []


@pytest.mark.parametrize(
    "line, offered",
    [
        ("riddle re", "report release retrain"),
        ("riddle mark u", "undo"),
        ("riddle retrain --d", "--dry-run"),
        ("riddle learn --algorithm c", "covering c4.5 cart chaid c5.0"),
    ],
)
def test_completion(installed, line, offered):
    script = """
        source "$0/share/bash-completion/completions/riddle"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _riddle "$0/bin/riddle" && echo "${COMPREPLY[*]}"
    """
    assert output_of("bash", "-c", script, installed, *line.split()).split() == offered.split()
