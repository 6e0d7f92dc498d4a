"""A pytest plugin: with CI=true, a skipped test is a failed test.

On a developer's machine, a test whose tool is missing is skipped. CI installs every tool, so a skip there means that
something was not tested and nobody would notice. The one exception is a test that is marked for other systems:

    @pytest.mark.only_on("win32", "darwin")
"""

import os
import sys

import pytest


def pytest_configure(config):
    config.addinivalue_line("markers", "only_on(*systems): the values of sys.platform on which the test makes sense")


def _is_for_another_system(item):
    return any(sys.platform not in mark.args for mark in item.iter_markers("only_on"))


def _fail_if_skipped(report):
    # pytest also reports an expected failure as skipped.
    if os.environ.get("CI") == "true" and report.skipped and not hasattr(report, "wasxfail"):
        _file, _line, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped under CI (see tests/skips.py). {reason}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if _is_for_another_system(item):
        pytest.skip(f"not for {sys.platform}")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    report = yield
    return report if _is_for_another_system(item) else _fail_if_skipped(report)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))
