import shutil
from contextlib import AsyncExitStack

import pytest

from briscola_client.local import open_player
from briscola_client.web import serve
from tests.web.pages import Browser


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def player(stack, tmp_path):
    return await stack.enter_async_context(open_player(tmp_path / "ana"))


@pytest.fixture
def serving(stack, player, tmp_path):
    """Serves Ana's seat, or her home screen, with guests on loopback."""

    async def start(seat=None):
        options = {"home": tmp_path / "ana", "name": "Ana", "guests": True, "listen_host": "127.0.0.1"}
        return await stack.enter_async_context(serve(player, seat, **options))

    return start


@pytest.fixture
async def browser(stack):
    """Chromium. A test fails if any of its pages logged an error."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    async with Browser.launch(chromium) as browser:
        yield browser
    assert browser.errors == []
