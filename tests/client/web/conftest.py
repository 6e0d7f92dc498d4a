import shutil
from contextlib import AsyncExitStack

import aiohttp
import pytest

from briscola_client.local import open_player
from briscola_client.web import serve
from tests.client.web.pages import Browser
from tests.client.web.wire import Wire, origin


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
def chromium():
    return shutil.which("chromium") or pytest.skip("there is no chromium on PATH")


@pytest.fixture
async def browser(chromium, stack):
    """It asks for `stack` so as to close before the servers that its pages are connected to."""
    async with Browser.launch(chromium) as browser:
        yield browser


@pytest.fixture
async def http(stack):
    return await stack.enter_async_context(aiohttp.ClientSession())


@pytest.fixture
def dial(http):
    async def dial(url, token="", key=""):
        socket = await http.ws_connect(f"{origin(url)}/socket", origin=origin(url))
        await socket.send_json({"token": token, "key": key, "languages": ["en"]})
        return Wire(socket)

    return dial
