import os

import pytest

from tests.support.courses import SHIPPED, pages_of


def pytest_collection_modifyitems(items):
    """A test of what one shipped lesson says goes when that lesson is dropped or renamed."""
    present = pages_of(SHIPPED)
    items[:] = [
        item
        for item in items
        if all(name in present for mark in item.iter_markers("lessons") for name in mark.args)
    ]


def pytest_sessionfinish(session):
    """In CI a skipped test fails the run, so a missing browser cannot pass unnoticed."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    skipped = reporter.stats.get("skipped", []) if reporter else []
    if skipped and os.environ.get("CI") == "true":
        reporter.write_line(f"\nCI allows no skipped test; {len(skipped)} skipped.", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
