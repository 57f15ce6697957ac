"""The last commit, cloned and built far from this checkout."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import SAMPLES
from rig.common import ROOT

pytestmark = [pytest.mark.long, pytest.mark.xdist_group("package"), pytest.mark.timeout(2400)]

# A throw-away copy of this machine, with a network of its own.
ENTER_COPY = """
    mount -t tmpfs none "$0" && mkdir "$0/changes" "$0/work" "$0/root"
    mount -t overlay -o "lowerdir=/,upperdir=$0/changes,workdir=$0/work" none "$0/root"
    mount --rbind /dev "$0/root/dev" && mount -t proc none "$0/root/proc"
    script=$1 && shift && cp "$@" "$0/root/srv" && ip link set lo up
    exec chroot "$0/root" sh -exc "cd /srv; $script"
"""

LEARN_AND_SERVE = """
    trap 'kill $daemon' EXIT
    $as_daemon "$riddle" serve --config "$settings" 2>log & daemon=$!
    await() { for _ in $(seq 200); do grep -q "$1" log && return; sleep 0.1; done; cat log; false; }
    await listening
    "$riddle" send prize.eml
    sed -i "s|# ham: .*|ham: $PWD/ham.mbox|; s|# spam: \\[.*|spam: $PWD/spam.mbox|" "$settings"
    touch -d '1 week ago' ham.mbox spam.mbox && chmod 600 ham.mbox spam.mbox
    "$riddle" retrain --config "$settings" >&2
    await 'reloaded.*learned.yaml'
    "$riddle" send prize.eml lunch.eml
"""


@pytest.fixture(scope="module")
def clone():
    with tempfile.TemporaryDirectory() as path:
        subprocess.run(["git", "clone", "-q", ROOT.as_uri(), path], check=True)
        subprocess.run([Path(path) / "scripts/package"], check=True)
        yield Path(path)


@pytest.fixture
def package(clone):
    [path] = clone.glob("build/package/riddle_*.deb")
    return path


def labels_from(script, folder, *files):
    namespaces = ["unshare", "--mount", "--net", "--pid", "--fork", "--kill-child"]
    command = [*namespaces, "sh", "-ec", ENTER_COPY, folder, script, *SAMPLES.iterdir(), *files]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    return [part.split(";")[0] for part in result.stdout.split("add header X-Riddle: ")[1:]]


def test_lintian_finds_no_error(package):
    subprocess.run(["lintian", "--fail-on", "error", package], check=True)


def test_package_learns_serves_and_keeps_its_settings(root, package, folder):
    script = f"""
        dpkg -i {package.name}
        riddle=riddle settings=/etc/riddle/riddle.yaml
        as_daemon='setpriv --reuid=riddle --regid=riddle --init-groups'
        {LEARN_AND_SERVE}
        enabled=$(ls /etc/systemd/system/*.wants | grep riddle | LC_ALL=C sort | xargs)
        test "$enabled" = 'riddle-retrain.path riddle.service'
        riddle console 2>&1 | grep 'the console is off'

        cp $settings mine && dpkg-deb -R {package.name} next
        sed -i 's/^Version: .*/&+1/' next/DEBIAN/control && echo '# new' >>next$settings
        dpkg-deb -b next next.deb && dpkg -i --force-confdef next.deb
        cmp mine $settings && riddle history | grep '^\\* *1 '
        dpkg --purge riddle && test ! -e /var/lib/riddle
    """
    assert labels_from(script, folder, package) == ["ham", "spam", "ham"]


def test_upgrade_keeps_unedited_settings_and_a_filter_and_tells_of_starter_rules(
    root, package, folder
):
    drop_ins = "/etc/systemd/system/riddle.service.d"
    script = f"""
        settings=/etc/riddle/riddle.yaml
        dpkg-deb -R {package.name} old && rm old/etc/riddle/starter.yaml
        sed -i /starter/d old$settings old/DEBIAN/conffiles && dpkg-deb -b old old.deb
        dpkg -i old.deb
        mkdir -p {drop_ins} && printf '[Service]\\nIPAddressAllow=10.0.0.5\\n' >{drop_ins}/mta.conf
        dpkg -i {package.name} | grep 'add starter.yaml to "rules"'
        cmp old$settings $settings && test -f /etc/riddle/starter.yaml
        grep -x IPAddressDeny=any {drop_ins}/*.conf
        dpkg --purge riddle && dpkg -i {package.name} && grep '^  - starter.yaml' $settings
    """
    assert labels_from(script, folder, package) == []


def test_upgrade_leaves_the_timer_and_socket_running_and_removal_stops_them(root, package, folder):
    # This stands in for a running systemd, and notes what it is told.
    script = f"""
        dpkg -i {package.name}
        mkdir -p /run/systemd/system && rm -f /usr/sbin/policy-rc.d
        printf '#!/bin/sh\\necho "$*" >>/srv/told\\n' >/bin/systemctl
        dpkg -i {package.name}
        grep 'riddle.service' told
        if grep -E '(stop|restart).*(timer|socket)' told; then false; fi
        dpkg -r riddle
        grep 'stop.*riddle.socket' told
        grep 'stop.*riddle-retrain.timer' told
        grep 'stop.*riddle-retrain.path' told
        grep 'stop.*riddle-console.service' told
    """
    assert labels_from(script, folder, package) == []


def test_install_from_a_clone_learns_and_serves(root, clone, folder, tmp_path):
    build = clone / "build/package/source/build-deb"
    install = ["cmake", "--install", build, "--prefix", "/opt/riddle"]
    subprocess.run(install, env=os.environ | {"DESTDIR": str(tmp_path)}, check=True)
    subprocess.run(["tar", "-cf", "files.tar", "opt"], cwd=tmp_path, check=True)
    script = f"""
        tar -xf files.tar -C / && rm -rf {clone}
        riddle=/opt/riddle/bin/riddle settings=/opt/riddle/etc/riddle/riddle.yaml
        {LEARN_AND_SERVE}
    """
    assert labels_from(script, folder, tmp_path / "files.tar") == ["ham", "spam", "ham"]
