"""A pytest plugin for the run as a whole: its order, the long tests, and how it ends."""

import os
import shutil
import tempfile
from collections import Counter

import pytest

from rig.common import end_of

OUTCOMES = ["passed", "failed", "skipped"]
outcome_of = {}


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run the tests that take minutes")


def is_worker(config):
    return hasattr(config, "workerinput")


def is_long(item):
    return item.get_closest_marker("long") is not None


def pytest_configure(config):
    if not is_worker(config):
        os.environ["RIDDLE_SHARED_FOLDER"] = tempfile.mkdtemp(prefix="riddle.")
        os.chmod(os.environ["RIDDLE_SHARED_FOLDER"], 0o755)


def pytest_collection_modifyitems(config, items):
    """The slowest go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: (not is_long(item), "corpora" not in item.fixturenames))
    for item in items:
        if is_long(item) and not config.getoption("long"):
            item.add_marker(pytest.mark.skip(reason="it takes minutes; pass --long"))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    """Shows the logs of a failed test's servers."""
    report = (yield).get_result()
    if report.failed and report.when != "teardown":
        for server in getattr(item, "funcargs", {}).get("servers", []):
            report.sections.append((f"log of {type(server).__name__}", end_of(server.log())))


def pytest_runtest_logreport(report):
    if not report.passed or report.when == "call":
        outcome_of[report.nodeid] = report.outcome


def pytest_collectreport(report):
    if report.failed:
        outcome_of[report.nodeid] = "failed"


def pytest_unconfigure(config):
    if not is_worker(config):
        shutil.rmtree(os.environ["RIDDLE_SHARED_FOLDER"])
        counts = Counter(outcome_of.values())
        print(", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES))
