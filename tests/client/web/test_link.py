"""A page's way to its node: by which address, and what happens when that fails."""

import asyncio
import socket
from urllib.parse import urlsplit

import aiohttp
import pytest
from playwright.async_api import expect

from briscola.v1.game_pb2 import Settings
from briscola_client.text.language import _, speaking
from briscola_client.web import serve
from briscola_node.net.invite import read_invite
from tests.client.web.pages import PHONE, from_menu, press, serious_faults
from tests.client.web.wifi import Wifi

FAKE_WAKE_LOCK = """
window.locks = [];
navigator.wakeLock.request = async () => {
  const lock = { released: false, release: async () => { lock.released = true; } };
  return locks.push(lock) && lock;
};"""


@pytest.fixture
async def seat(player):
    return await player.create_table("Ana", Settings(seats=3, turn_time_ms=0))


async def test_guests_may_call_the_machine_by_its_own_name_and_by_no_other(monkeypatch, serving):
    monkeypatch.setattr(socket, "gethostname", lambda: "Ana-Laptop.lan")
    port = urlsplit((await serving()).guest_url).port
    names = {"ana-laptop.local": 200, "ANA-laptop.local.": 200, "ana-laptop": 200, "ana-laptop.lan": 200}
    names |= {"bo.local": 403, "ana-laptop.local.example.org": 403}
    async with aiohttp.ClientSession() as http:
        for name, status in names.items():
            async with http.get(f"http://127.0.0.1:{port}/", headers={"Host": f"{name}:{port}"}) as response:
                assert response.status == status, name


@pytest.mark.long
async def test_the_host_switches_the_qr_code_and_the_invite_to_another_address(stack, player, tmp_path, browser):
    seat = await player.create_table("Ana", Settings(seats=3), public_address="127.0.0.2")

    async def hosts(port):
        yield ["127.0.0.1", "ana-laptop.local"]

    options = {"guests": True, "listen_host": "127.0.0.1", "lan_hosts": hosts}
    served = await stack.enter_async_context(serve(player, seat, home=tmp_path / "ana", name="Ana", **options))
    page = await browser.open(served.url)
    url, command = page.locator(".invitation code").first, page.locator(".invitation code").last

    async def leads_with():
        return read_invite(await command.inner_text()).addresses[0].partition(":")[0]

    assert await leads_with() == "127.0.0.2"
    await page.get_by_label("another address").select_option("127.0.0.1")
    assert await leads_with() == "127.0.0.1"
    first_code = await page.locator(".qr").get_attribute("src")
    await page.get_by_label("another address").select_option("ana-laptop.local")
    assert await page.locator(".qr").get_attribute("src") != first_code
    await seat.add_bot("random")
    await expect(page.locator(".seats .free")).to_have_count(1)
    await expect(url).to_have_text(served.guest_url.replace("127.0.0.1", "ana-laptop.local"))
    assert await serious_faults(page) == []


@pytest.mark.long
async def test_a_socket_that_never_opens_gets_advice_in_the_browsers_language(serving, seat, browser):
    served = await serving(seat)
    page = await browser.open("about:blank", PHONE, locale="es-ES")
    await page.add_init_script(
        "window.WebSocket = class { constructor() { setTimeout(() => this.onclose?.({})); } close() {} }"
    )
    await page.goto(served.guest_url)
    await expect(page.locator("#link")).to_contain_text(".local")
    with speaking("es"):
        assert await page.locator("#link").inner_text() == _(
            "This browser cannot connect to the table. Turn off any VPN or iCloud Private Relay, or ask your host to "
            "choose the address that ends in .local and scan the new code."
        )
    await expect(page.locator("html")).to_have_attribute("lang", "es")


@pytest.mark.long
async def test_a_phone_that_wakes_with_a_dead_socket_does_not_wait_for_its_pings_to_fail(stack, serving, seat, browser):
    wifi = await stack.enter_async_context(Wifi((await serving(seat)).guest_url))
    page = await browser.open("about:blank", PHONE)
    await page.add_init_script("window.setInterval = () => 0")  # No pings: only waking can notice the loss.
    await page.goto(wifi.url)
    await page.locator(".door input").wait_for()
    wifi.drop(silently=True)
    async with page.expect_websocket():
        await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    wifi.restore()
    async with asyncio.timeout(60):
        while sum("welcome" in frame for frame in page.received) < 2:
            await asyncio.sleep(0.05)


@pytest.mark.long
async def test_the_screen_stays_on_at_a_table_and_not_after_it(serving, seat, browser):
    page = await browser.open("about:blank")
    await page.add_init_script(FAKE_WAKE_LOCK)
    await page.goto((await serving(seat)).url)
    await page.wait_for_function("() => locks.length === 1")
    # As the browser does when the page is hidden, and then shown.
    await page.evaluate("locks[0].released = true; document.dispatchEvent(new Event('visibilitychange'))")
    await page.wait_for_function("() => locks.length === 2 && !locks[1].released")
    await from_menu(page, "Leave")
    await press(page, "Leave")
    await page.wait_for_function("() => locks.every((lock) => lock.released)")


async def test_the_door_opens_before_the_other_screens_and_a_guest_sits_though_they_were_lost(serving, player, browser):
    served = await serving(await player.create_table("Ana"))
    page = await browser.open("about:blank", PHONE)
    await page.route("**/table/screen.js", lambda route: route.abort(), times=1)

    async with page.expect_event("requestfailed"):
        await page.goto(served.guest_url)
    await page.locator(".door input").fill("Bo")
    await page.locator(".door form button").tap()

    await page.locator(".hand button").first.wait_for()
    assert ["ERR_FAILED" in error for error in browser.errors] == [True]
    browser.errors.clear()
