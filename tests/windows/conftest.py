import pytest

from tests.nodes import BRISCOLA
from tests.windows.wine import Windows, why_not


@pytest.fixture(scope="session")
def windows():
    if reason := why_not():
        pytest.skip(reason)
    with Windows() as machine:
        yield machine


@pytest.fixture(autouse=True)
def _more_patience(monkeypatch):
    """Wine starts processes and opens files several times more slowly than Linux."""
    monkeypatch.setattr("tests.nodes.PATIENCE_S", 240)


@pytest.fixture
def briscola(windows):
    """The command line on each system."""
    return {"windows": windows.briscola, "linux": windows.linux(BRISCOLA)}
