import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")

MARKERS = [
    "heavy: needs a heavy extra or a server, so only `scripts/test --all` runs it",
    "hardware: may skip, even in CI, on a machine that lacks the CPU features or the device",
    "posix(reason): is about something that Windows lacks, and is left out there",
    "windows(reason): is about something that only Windows has, and is left out elsewhere",
]


def pytest_addoption(parser):
    parser.addoption(
        "--all",
        action="store_true",
        help="run the heavy tests too, and fail on any skip that missing hardware does not explain",
    )


def pytest_configure(config):
    for marker in MARKERS:
        config.addinivalue_line("markers", marker)


def pytest_collection_modifyitems(config, items):
    """Leaves out the other system's tests, and heavy ones unless --all or -m asks for them."""
    unwanted = {"posix" if sys.platform == "win32" else "windows"}
    if not (config.getoption("all") or config.getoption("markexpr")):
        unwanted.add("heavy")
    left_out = {item for item in items if any(map(item.get_closest_marker, unwanted))}
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return forbid_skip((yield), item)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return forbid_skip((yield), collector)


def forbid_skip(report, node):
    """A test that skips for want of a program or a package would otherwise go unrun for ever."""
    is_skip = report.skipped and not hasattr(report, "wasxfail")
    if is_skip and node.config.getoption("all") and not node.get_closest_marker("hardware"):
        _path, _line, reason = report.longrepr
        report.outcome, report.longrepr = "failed", f"With --all, a skip is a failure. {reason}"
    return report


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def recorded():
    """The folder of inputs and of the C tools' output for them, which scripts/record-c-tools writes."""
    return Path(__file__).parent / "c-tools"
