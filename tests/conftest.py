from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")

MARKERS = [
    "heavy: needs a heavy extra or a server, so only `scripts/test --all` runs it",
    "hardware: may skip, even in CI, on a machine that lacks the CPU features or the device",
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
    """Heavy tests are left out, unless --all or -m asks for them."""
    if not (config.getoption("all") or config.getoption("markexpr")):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("heavy")])
        items[:] = [item for item in items if not item.get_closest_marker("heavy")]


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
