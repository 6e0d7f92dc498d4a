"""Under CI, a missing tool fails its test, in whichever way the test asks for it."""

import pytest

MISSING_TOOL = {
    "by a call": "def test_it(): pytest.skip('needs a tool')",
    "by a mark": "@pytest.mark.skipif(True, reason='needs a tool')\ndef test_it(): pass",
    "by a fixture": "@pytest.fixture\ndef tool(): pytest.skip('needs a tool')\ndef test_it(tool): pass",
    "by an import": "pytest.importorskip('a_tool_that_is_missing', reason='needs a tool')\ndef test_it(): pass",
}


@pytest.fixture
def run(pytester, monkeypatch):
    def run(source, ci):
        monkeypatch.setenv("CI", ci)
        monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        pytester.makepyfile(f"import sys, pytest\n{source}")
        return pytester.runpytest_inprocess("-p", "tests.skips")

    return run


@pytest.mark.parametrize("way", MISSING_TOOL)
def test_a_missing_tool_is_a_skip_at_home_and_a_failure_under_ci(run, way):
    run(MISSING_TOOL[way], ci="").assert_outcomes(skipped=1)
    result = run(MISSING_TOOL[way], ci="true")
    assert result.ret in (pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.INTERRUPTED)
    result.stdout.fnmatch_lines(["No test may be skipped*needs a tool"])


def test_ci_still_skips_a_test_for_another_system_and_accepts_an_expected_failure(run):
    source = """
@pytest.mark.only_on("another system")
def test_elsewhere(): assert False
@pytest.mark.only_on("another system", sys.platform)
def test_here(): pass
@pytest.mark.xfail
def test_known(): assert False
"""
    run(source, ci="true").assert_outcomes(passed=1, skipped=1, xfailed=1)


def test_this_suite_runs_under_that_rule(pytestconfig):
    assert pytestconfig.pluginmanager.has_plugin("tests.skips")
