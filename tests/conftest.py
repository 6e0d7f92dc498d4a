import contextlib
import os

import pytest

from briscola_client.local import open_player
from tests.nodes import Nodes

# Tests read English, and must never touch a real home.
os.environ["LANGUAGE"] = "en"


@pytest.fixture(autouse=True)
def _scratch_home(monkeypatch, tmp_path):
    monkeypatch.setenv("BRISCOLA_HOME", str(tmp_path / "default-home"))


@pytest.fixture
def nodes(tmp_path):
    """Real processes, ended with the test."""
    with Nodes(tmp_path) as started:
        yield started


@pytest.fixture
async def owner(tmp_path):
    """`await owner("Ana")` starts a node in this process, with a home of that name, and gives its Player."""
    async with contextlib.AsyncExitStack() as stack:
        yield lambda name: stack.enter_async_context(open_player(tmp_path / name, stay=False))
