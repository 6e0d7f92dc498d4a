"""A pytest plugin for running the ordinary suite under Wine. Every test runs there, unless a rule below says why not.

python -m tests.windows.wine -m pytest -p tests.windows.under_wine
"""

import subprocess

import pytest

# The name of a test, and the difference between Wine and Windows that defeats it.
WINE_CANNOT_SHOW = {
    "test_closing_ends_a_hung_bot_with_its_children_and_frees_the_asker": "Wine's taskkill has no /T",
}


def pytest_addoption(parser):
    parser.addoption("--commands", action="store_true", help="also run the tests that start the briscola command")


def pytest_ignore_collect(collection_path):
    # The simulator brings its own network, clock and disk, so it would only repeat its run on Linux, slowly.
    return collection_path.name == "simulation" or None


def pytest_runtest_setup(item):
    if reason := WINE_CANNOT_SHOW.get(item.originalname):
        pytest.skip(reason)


@pytest.fixture(scope="session", autouse=True)
def _leave_out_the_command(pytestconfig):
    """Each start of it takes Wine seconds, and the suite makes hundreds. The tests in this folder cover it instead."""
    start = subprocess.Popen.__init__

    def start_unless_briscola(process, args, *more, **options):
        if isinstance(args, list | tuple) and "briscola_client" in args:
            pytest.skip("starts the briscola command: see --commands")
        start(process, args, *more, **options)

    with pytest.MonkeyPatch.context() as patch:
        if not pytestconfig.getoption("commands"):
            patch.setattr(subprocess.Popen, "__init__", start_unless_briscola)
        yield
