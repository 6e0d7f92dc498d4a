"""What each screen says of friends elsewhere and of their relay, and that it shows the table's present invite."""

import asyncio
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from playwright.async_api import expect

from briscola.v1.events_pb2 import TableReached
from briscola.v1.game_pb2 import Settings
from briscola_client.player import Player
from briscola_client.preferences import LastMatch
from briscola_client.terminal.dialogs import Chooser
from briscola_client.text.language import _, render, speaking
from briscola_client.view import inviting
from briscola_client.view.form import new_table
from briscola_client.view.table import TableView
from briscola_client.web import serve
from briscola_client.web.qr import qr_image
from briscola_client.web.view_json import view_json
from briscola_node.net import relay as relay_defaults
from briscola_node.net.addresses import PUBLIC_RELAY
from briscola_node.net.invite import Invite, read_invite
from briscola_node.net.relay.transit import _silent
from tests.client.plain.user import User
from tests.client.terminal.screens import terminal
from tests.client.view.script import ScriptedSeat, Viewer
from tests.client.web import staged
from tests.client.web.pages import DESKTOP, PHONE, SIDEWAYS, TELEVISION, Browser, press, serious_faults
from tests.client.web.sight import out_of_sight, too_small, untranslated
from tests.client.web.test_evening_screens import CLIPPED, scripted
from tests.relays import TransitRelay

# The tables that name the public relay are only described to a screen. No node is at them, so nothing calls it.
WHY = _silent(PUBLIC_RELAY).text
DOWN, UP = {"address": PUBLIC_RELAY, "why": WHY}, {"address": PUBLIC_RELAY, "reachable": True}


def invite_at(ip):
    return str(Invite((f"{ip}:47440",), b"p" * 12, b"id", b"s" * 8, relay=PUBLIC_RELAY))


def moved(events, ip):
    """The first of these events, which is the table, once it has a relay and is at that address."""
    table = events[0].table
    table.invite, table.address, table.relay = invite_at(ip), f"{ip}:47440", PUBLIC_RELAY
    return TableReached.FromString(table.SerializeToString())


def words(text):
    return "".join(text.split())


@pytest.fixture
def own_relay(monkeypatch):
    """A real relay on loopback, in place of the public one."""
    pytest.importorskip("wormhole_transit_relay")
    with TransitRelay() as relay:
        monkeypatch.setattr(relay_defaults, "PUBLIC_RELAY", relay.address)
        assert relay_defaults.checked_relay("") == relay.address
        yield relay


@asynccontextmanager
async def chromium():
    async with Browser.launch(shutil.which("chromium") or pytest.skip("there is no chromium on PATH")) as browser:
        yield browser


def test_the_internet_is_off_until_it_is_ticked_and_then_leaves_no_question_of_privacy():
    form = new_table(LastMatch(), (), against_bots=False)
    assert not form.request().internet
    form.answer("internet", "yes")
    assert form.request().internet
    assert not next(row for row in form.rows() if row.name == "private").applies


def test_the_message_installs_as_the_readme_does_can_be_pasted_whole_and_is_not_for_guests():
    view = TableView(reached=TableReached(invite=invite_at("10.0.0.1"), relay=PUBLIC_RELAY))
    assert f"\n{inviting.INSTALL} " in (Path(__file__).parents[3] / "README.md").read_text(encoding="utf-8")
    assert str(read_invite(view_json(view, guest=False)["relay"]["message"])) == view.reached.invite
    assert view.reached.invite not in str(view_json(view, guest=True))


def test_a_relays_trouble_outlasts_the_start_of_a_match():
    viewer = Viewer()
    viewer.tell(relay_changed=DOWN)
    viewer.tell(seated={"match_id": "cd", "settings": {"seats": 2}})
    assert inviting.trouble_line(viewer.view) == render(WHY)


async def test_plain_mode_gives_the_message_and_tells_of_the_relay():
    events = staged.table(staged.FAMILY, Settings())
    moved(events, "10.0.0.1")
    user = User(seat := scripted(events))
    await user.reads(f"(?s)A friend elsewhere needs Briscola.*\nuv tool install .\n.*join {invite_at('10.0.0.1')}\n")
    seat.tell(relay_changed=DOWN)
    await user.reads(render(WHY))
    seat.tell(relay_changed=UP)
    await user.reads("The relay can be reached again.")
    user.sitting.cancel()


@pytest.mark.parametrize("language", ["en", "es", "it"])
async def test_the_terminals_lobby_has_room_for_the_whole_message_and_follows_the_address(tmp_path, language):
    events = staged.table(staged.FAMILY[:6], Settings(seats=6))
    moved(events, "10.0.0.1")
    seat = scripted(events)
    with speaking(language):
        async with terminal(None, seat, home=tmp_path) as t:
            await t.sees(inviting.INSTALL)
            seat.tell(table=moved(events, "10.0.0.2"))
            seat.tell(relay_changed=DOWN)
            message = inviting.message(t.view, invite_at("10.0.0.2"))
            wanted = [render(WHY), inviting.elsewhere_line(), *message, *staged.FAMILY[:6]]
            await t.until(lambda: all(words(each) in words(t.text) for each in wanted))
            await t.press("i")
            assert t.app.clipboard == "\n".join(message)


async def test_a_small_terminal_shows_the_relays_trouble_and_still_has_its_felt(tmp_path):
    seat = ScriptedSeat()
    async with terminal(None, seat, home=tmp_path) as t:
        await t.settles(seat)
        header, *rest = t.rows
        seat.tell(relay_changed=DOWN)
        await t.sees(f"The relay at {PUBLIC_RELAY} cannot be reached.")
        assert t.rows[1:] == rest
        seat.tell(relay_changed=UP)
        await t.until(lambda: t.rows[0] == header)


@pytest.mark.long
async def test_the_terminals_form_opens_a_table_that_a_friend_joins_by_the_message(owner, own_relay, tmp_path):
    async with terminal(await owner("ana"), home=tmp_path / "ana") as t:
        await t.click("Host a table")
        await t.sees("Friends elsewhere")
        t.app.screen.query_one("#internet", Chooser).focus()
        await t.press("right")
        await t.sees("volunteer's public relay")
        await t.press("enter")
        await t.sees("A friend elsewhere needs Briscola")
        await t.press("i")
        assert read_invite(t.app.clipboard).relay == own_relay.address
        await (await owner("bo")).join_table(t.app.clipboard, "Bo", lasting=True)
        await t.sees("Bo")


@pytest.mark.long
async def test_the_pages_form_opens_a_table_on_the_internet_and_a_failed_relay_is_shown(owner, own_relay, tmp_path):
    async with serve(await owner("ana"), None, home=tmp_path / "ana", name="Ana") as served, chromium() as browser:
        page = await browser.open(served.url, permissions=["clipboard-read", "clipboard-write"])
        await press(page, "Host a table")
        await page.get_by_label("over the internet").check()
        await press(page, "Open the table")
        await press(page, "Copy the message")
        copied = await page.evaluate("navigator.clipboard.readText()")
        assert inviting.INSTALL in copied.splitlines()
        assert read_invite(copied).relay == own_relay.address
        own_relay.stop()
        await expect(page.locator(".alert.relay")).to_contain_text(f"The relay at {own_relay.address}")
        own_relay.start()
        await expect(page.locator(".alert.relay")).to_have_count(0)


@pytest.mark.long
@pytest.mark.timeout(300)
async def test_the_page_follows_the_network_and_its_words_fit_are_translated_and_are_accessible(tmp_path):
    networks = asyncio.Queue()

    async def hosts(port):
        yield []
        while True:
            yield await networks.get()

    async def look(page, name):
        for device in (SIDEWAYS, DESKTOP, PHONE):
            await page.set_viewport_size(device["viewport"])
            await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
            assert await page.evaluate(CLIPPED, False) == [], (name, device)
            assert await too_small(page) == [], (name, device)
            assert name != "felt" or await out_of_sight(page) == [], device
        assert await serious_faults(page) == [], name
        names = [*staged.FAMILY, staged.WATCHER, PUBLIC_RELAY]
        assert await untranslated(page, "es", names) == [], name

    events = staged.table(staged.FAMILY[:2], Settings(), matches=0)
    moved(events, "10.0.0.1")
    seat = scripted(events)
    options = {"home": tmp_path, "name": "Ana", "guests": True, "listen_host": "127.0.0.1", "lan_hosts": hosts}
    with speaking("es"):
        async with serve(Player(seat, ""), seat, **options) as served, chromium() as browser:
            page = await browser.open(served.url, PHONE)
            await expect(page.locator(".phones")).to_contain_text("ninguna red")
            await expect(page.locator(".qr")).to_have_count(0)
            seat.tell(relay_changed=DOWN)
            await expect(page.locator(".alert.relay")).to_have_text(render(WHY))
            await look(page, "lobby")

            await page.locator(".bar .tonight").click()
            for ip in ("10.0.0.2", "10.0.0.3"):
                networks.put_nowait([ip])
                seat.tell(table=moved(events, ip))
                for place in ("main", "dialog"):
                    await expect(page.locator(f"{place} .phones code")).to_contain_text(f"http://{ip}:")
                    await expect(page.locator(f"{place} .for-friends")).to_contain_text(invite_at(ip))
            await look(page, "dialog")
            await press(page, _("Close"))

            for event in staged.match(staged.FAMILY[:2], Settings(), you="0")[1:]:
                seat.tell(**{event.WhichOneof("kind"): getattr(event, event.WhichOneof("kind"))})
            await expect(page.locator(".plate", has_text="11")).to_be_visible()
            await look(page, "felt")
            await page.goto("about:blank")


@pytest.mark.long
async def test_a_television_shows_all_of_it_without_scrolling_and_its_code_follows_the_network(tmp_path):
    networks = asyncio.Queue()

    async def hosts(port):
        yield ["10.0.0.1"]
        while True:
            yield await networks.get()

    events = staged.table(staged.LONG_NAMES, Settings(seats=6), free=(0,), matches=0)
    moved(events, "10.0.0.1")
    seat = scripted(events)
    seat.tell(relay_changed=DOWN)
    options = {"home": tmp_path, "name": "Ana", "guests": True, "listen_host": "127.0.0.1", "lan_hosts": hosts}
    async with serve(Player(seat, ""), seat, **options) as served, chromium() as browser:
        page = await browser.open(served.url, TELEVISION)
        await expect(page.locator(".television .for-friends")).to_be_visible()
        await expect(page.locator(".television .alert.relay")).to_be_visible()
        assert await page.evaluate(CLIPPED, True) == []
        for event in staged.match(staged.FAMILY, Settings())[1:]:
            seat.tell(**{event.WhichOneof("kind"): getattr(event, event.WhichOneof("kind"))})
        code = page.locator(".broadcast .qr")
        await expect(code).to_have_attribute("src", qr_image(served.guest_url))
        moved_url = served.guest_url.replace("10.0.0.1", "10.0.0.2")
        networks.put_nowait(["10.0.0.2"])
        await expect(code).to_have_attribute("src", qr_image(moved_url))
        await page.goto("about:blank")
