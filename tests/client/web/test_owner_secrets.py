"""Another user of the computer, who sees command lines and can take a free port, gets nothing that opens the page."""

import asyncio
import contextlib
import json
import sys
from urllib.parse import urlsplit

import pytest
from aiohttp import web
from playwright.async_api import expect

from briscola_client.cli.screens.page_backups import PageBackups
from briscola_client.web import bookmark, owner_secrets, serve, with_ticket
from tests.client.plain.pseudo_terminal import Terminal
from tests.client.web.pages import forgive_lost_connections, press
from tests.client.web.wire import origin, secret
from tests.nodes import BRISCOLA, LOOPBACK
from tests.seats import until


@pytest.fixture
def running(player, tmp_path):
    """One run of Ana's page."""
    home = tmp_path / "ana"
    return lambda: serve(player, None, home=home, name="Ana", remember=True, backups=PageBackups(home))


@pytest.fixture
def opens(dial):
    async def opens(url, given):
        page = await dial(url, given)
        welcome = await page.welcome()
        await page.socket.close()
        return welcome

    return opens


@contextlib.asynccontextmanager
async def squatting(port, answer):
    """Takes the port, and answers each message on a socket. Yields the messages, and the paths of other requests."""
    heard = []

    async def listen(request):
        if request.path != "/socket":
            heard.append(request.path)
            return web.Response()
        await (socket := web.WebSocketResponse()).prepare(request)
        async for message in socket:
            heard.append(message.json())
            with contextlib.suppress(ConnectionError):
                await socket.send_json(await answer(message.json()))
        return socket

    runner = web.ServerRunner(web.Server(listen), shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
        yield heard
    finally:
        await runner.cleanup()


async def test_a_ticket_works_once_and_not_for_long(running, opens, http, monkeypatch):
    async with running() as served:
        ticket = secret(with_ticket(served.url))
        async with http.get(f"{origin(served.url)}/backup", headers={"Authorization": f"Bearer {ticket}"}) as response:
            assert response.status == 401
        assert not await opens(served.url, f"9{ticket}")
        assert await opens(served.url, ticket)
        assert not await opens(served.url, ticket)
        monkeypatch.setattr(owner_secrets, "TICKET_S", 0)
        assert not await opens(served.url, secret(with_ticket(served.url)))


async def test_the_address_of_one_run_opens_nothing_in_the_next(running, opens):
    async with running() as first:
        key, ticket = (await opens(first.url, secret(first.url)))["token"], secret(with_ticket(first.url))
    async with running() as second:
        assert origin(second.url) == origin(first.url)
        assert not await opens(second.url, secret(first.url)) and not await opens(second.url, ticket)
        assert await opens(second.url, key)


async def test_a_token_from_before_there_were_keys_is_void(running, opens, tmp_path):
    async with running() as first:
        stored = {"version": 1, "port": urlsplit(first.url).port, "token": "t" * 32}
    (tmp_path / "ana" / bookmark.FILE).write_text(json.dumps(stored))
    async with running() as second:
        assert origin(second.url) == origin(first.url)
        assert not await opens(second.url, stored["token"]) and not await opens(second.url, "")


@pytest.mark.only_on("linux")
@pytest.mark.long
async def test_the_browsers_command_line_has_only_a_ticket(tmp_path, opens):
    (opened := tmp_path / "opened").touch()
    (script := tmp_path / "browser.py").write_text(f"import sys\nprint(sys.argv[1], file=open({str(opened)!r}, 'a'))")
    command = [*BRISCOLA, "--web", "--home", tmp_path / "ana", *LOOPBACK]
    with contextlib.ExitStack() as stack:
        for count in (1, 2):  # The second command finds the page of the first.
            stack.callback(Terminal(command, DISPLAY=":99", BROWSER=f"{sys.executable} {script} %s").close)
            await until(lambda count=count: opened.read_text().count("\n") == count)
        kept = bookmark.read(tmp_path / "ana")
        for url in opened.read_text().split():
            assert kept.token not in url and kept.key not in url
            assert await opens(url, secret(url)) and not await opens(url, secret(url))


@pytest.mark.long
async def test_a_page_that_a_ticket_opened_can_be_reloaded_and_keeps_no_key_on_disk(browser, running):
    async with running() as served:
        page = await browser.open(with_ticket(served.url))
        await expect(page).to_have_url(served.url)
        await page.reload()
        await expect(page.get_by_role("button", name="Backup")).to_be_visible()
        assert served.secrets.key not in await page.evaluate("JSON.stringify([localStorage, sessionStorage, history])")
        await page.close()


@pytest.mark.long
async def test_a_tab_tells_nothing_to_whoever_takes_the_port_even_if_that_one_asks_the_node(browser, running, http):
    async with running() as first:
        page = await browser.open(first.url)
        await press(page, "Backup")

    async def ask_the_node(message):
        await started.wait()
        async with http.ws_connect(f"{origin(second.url)}/socket", origin=origin(second.url)) as socket:
            await socket.send_json(message)
            return await socket.receive_json()

    started = asyncio.Event()
    async with squatting(urlsplit(first.url).port, ask_the_node) as heard, running() as second:
        started.set()
        await until(lambda: len(heard) >= 2)
        await page.locator("input[type=file]").set_input_files({"name": "a.zip", "mimeType": "", "buffer": b"secret"})
        await expect(page.get_by_text("Briscola did not answer.")).to_be_visible()
        await page.close()
    assert any("proof" in frame for frame in page.received)
    assert {tuple(message) for message in heard} == {("challenge",)}
    forgive_lost_connections(browser)
