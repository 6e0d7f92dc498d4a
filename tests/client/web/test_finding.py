"""The page finds its node, and phones their seats: after a closed tab, a slow reload, a crash or an import."""

import asyncio
import json

import pytest
from playwright.async_api import expect

from briscola_client.web import bookmark, running_page, serve, server
from tests.client.web.pages import PLAYABLE, forgive_lost_connections, hand, press, skip_to, skip_to_card
from tests.client.web.wire import origin, secret
from tests.nodes import LOOPBACK, run


def leave_open(node, turn):
    return None


async def address_of(node):
    return (await asyncio.to_thread(node.wait, "web"))["url"]


@pytest.mark.long
async def test_the_command_run_again_gives_the_running_page(nodes):
    ana = nodes.start("Ana", "--web")
    url = await address_of(ana)
    again = await asyncio.to_thread(run, "--web", "--home", ana.home, *LOOPBACK)
    assert (again.returncode, again.stdout) == (0, f"Briscola is already running. Your table is at {url}\n")
    hosting = await asyncio.to_thread(run, "host", "--web", "--home", ana.home, *LOOPBACK)
    assert hosting.returncode == 1 and url in hosting.stderr
    ana.kill()
    assert running_page(ana.home) == ""


@pytest.mark.parametrize("stored", ["", "[]", '{"version": 1, "port": 80, "token": ""}', '{"version": 2}'])
async def test_a_damaged_bookmark_is_replaced(player, tmp_path, stored):
    (tmp_path / bookmark.FILE).write_text(stored)
    async with serve(player, None, home=tmp_path, name="Ana", remember=True) as served:
        assert len(secret(served.url)) == 32
        assert running_page(tmp_path) == served.url
    assert running_page(tmp_path) == ""


async def test_a_reload_that_is_slow_does_not_end_the_node(player, dial, http, tmp_path, monkeypatch):
    monkeypatch.setattr(server, "LINGER_S", 0)
    async with serve(player, None, home=tmp_path, name="Ana") as served:
        finished = asyncio.create_task(served.finished())
        page = await dial(served.url, secret(served.url))
        await page.welcome()
        # A browser asks for the new page first, and only then closes the old one.
        async with http.get(origin(served.url)):
            await page.socket.close()
        await asyncio.wait([finished], timeout=0.3)
        assert not finished.done()
        page = await dial(served.url, secret(served.url))
        await page.welcome()
        await page.socket.close()
        await finished


@pytest.mark.long
async def test_an_open_tab_goes_back_to_its_match_when_the_node_is_started_again(browser, nodes):
    ana = nodes.start("Ana", "play", "--web", policy=leave_open)
    page = await browser.open((await asyncio.to_thread(ana.wait, "table"))["url"])
    await skip_to_card(page)
    before = await hand(page)
    ana.kill()
    await expect(page.get_by_text("run briscola --web again")).to_be_visible()
    await expect(page).to_have_url(await address_of(nodes.start("Ana", "--web")))
    await expect(page.locator("#link")).to_be_hidden()
    await skip_to(page, PLAYABLE)
    assert await hand(page) == before
    forgive_lost_connections(browser)


@pytest.mark.long
async def test_after_a_crash_a_guest_who_scans_again_gets_the_same_seat_by_the_same_link(nodes, dial):
    ana = nodes.start("Ana", "host", "--web", "--guests", policy=leave_open)
    link = (await asyncio.to_thread(ana.wait, "table"))["guest_url"]
    phone = await dial(link, key=secret(link))
    await phone.call("Sit", name="Bo")
    token, cards = (await phone.welcome())["token"], (await phone.event("round_started"))["cards"]
    ana.kill()

    page = await asyncio.to_thread(nodes.start("Ana", "--web").wait, "web")
    assert page["guest_url"] == link
    phone = await dial(link, token, key=secret(link))
    assert (await phone.welcome())["token"] == token
    assert phone.latest("doorway")["waiting"]
    owner = await dial(page["url"], secret(page["url"]))
    await owner.sees("doorway", lambda doorway: doorway["guests_waiting"] == ["Bo"])
    assert "result" in await owner.call("ResumeTable")
    assert (await phone.event("round_started"))["cards"] == cards


async def test_the_guests_link_dies_with_the_evening_and_when_phones_are_turned_off(player, dial, tmp_path):
    options = {"home": tmp_path, "name": "Ana", "listen_host": "127.0.0.1", "remember": True}
    async with serve(player, None, guests=True, **options) as served:
        yesterdays = served.guest_url
    async with serve(player, None, **options) as served:
        assert served.guest_url == ""
        owner = await dial(served.url, secret(served.url))
        await owner.call("LetPhonesIn")
        first = served.guest_url
        assert (await owner.sees("doorway", lambda doorway: doorway["guest_links"]))["guest_links"][0]["url"] == first
        phone = await dial(first, key=secret(first))
        await phone.call("Sit", name="Bo")
        token = (await phone.welcome())["token"]
        await owner.call("TurnPhonesOff")
        await owner.call("LetPhonesIn")
        for old in (yesterdays, first):
            assert await (await dial(served.guest_url, token, key=secret(old))).welcome() is None


@pytest.mark.long
async def test_a_profile_is_exported_from_one_page_and_imported_in_another(browser, nodes, http, tmp_path):
    for name in ("Ana", "Bo"):
        await asyncio.to_thread(nodes.start(name, "play", "--against", "random").finish)
    ana, bo = nodes.start("Ana", "--web"), nodes.start("Bo", "--web")
    page = await browser.open(await address_of(ana))
    async with http.get(f"{origin(page.url)}/backup") as response:
        assert response.status == 401
    await press(page, "Backup")
    async with page.expect_download() as download:
        await press(page, "Export")
    await (await download.value).save_as(file := tmp_path / "ana.zip")

    await page.goto(await address_of(bo))
    await press(page, "Backup")
    picker = page.locator("input[type=file]")
    await picker.set_input_files({"name": "holiday.zip", "mimeType": "application/zip", "buffer": b"photos"})
    await expect(page.locator("dialog .fault")).to_contain_text("holiday.zip is not a profile")
    await picker.set_input_files(file)
    await expect(page.locator("dialog[open]")).to_contain_text("another player's profile")
    await press(page, "Import")
    await expect(page.locator("dialog[open]")).to_contain_text("New matches: 1.")
    keys = [json.loads(run("profile", "--json", "--home", node.home).stdout)["key"] for node in (ana, bo)]
    assert keys[0] == keys[1]
    assert (bo.home / "replaced-1" / "records").is_dir() and not (bo.home / "upload.zip").exists()
    forgive_lost_connections(browser)
