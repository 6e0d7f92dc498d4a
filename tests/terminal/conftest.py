from contextlib import AsyncExitStack

import pytest

from briscola_client.language import set_language


@pytest.fixture(autouse=True)
def english_in_colour(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    set_language("en")
    yield
    set_language("en")


@pytest.fixture
async def node(tmp_path):
    """Starts a real node on loopback, with a home named after its player."""
    from briscola_client.local import open_player

    async with AsyncExitStack() as nodes:
        yield lambda name: nodes.enter_async_context(
            open_player(tmp_path / name, listen="127.0.0.1:0", discovery=False)
        )
