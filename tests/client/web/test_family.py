"""A family's table, through the real command: a desktop page, phones, and other nodes."""

import asyncio
import re
import shlex

import pytest
from playwright.async_api import expect

from briscola_node.rules.cards import card_name
from tests.client.web.pages import (
    OFF_SCREEN,
    PLAYABLE,
    SIDEWAYS,
    Browser,
    hand,
    play_out,
    press,
    serious_faults,
    skip_to,
    skip_to_card,
    take_turn,
)
from tests.client.web.wifi import Wifi
from tests.client.web.wire import cards_in
from tests.namespaces import Lan
from tests.nodes import BRISCOLA, run


def leave_open(node, turn):
    return None


def leaks(frames, ever_held):
    """The cards that a page was told of while they were neither public nor in its own hand."""
    known, leaked = set(), set()
    for frame in frames:
        for entry in frame.get("events", []):
            ((kind, event),) = entry["event"].items()
            if kind == "round_started":
                known |= {event["trump"], *ever_held.intersection(event["cards"])}
            elif kind == "drew":
                known |= ever_held & {event["card"]}
            elif kind in ("played", "switched"):
                known |= cards_in(event)
            leaked |= cards_in(entry) - known
        leaked |= cards_in({**frame, "events": []})
    return leaked


@pytest.mark.long
async def test_two_phones_a_desktop_and_a_bot_on_another_node_finish_a_couples_match(browser, nodes, stack):
    ana = nodes.start("Ana", "host", "--couples", "--seats", 4, "--web", "--guests", policy=leave_open)
    table = await asyncio.to_thread(ana.wait, "table")
    wifi = await stack.enter_async_context(Wifi(table["guest_url"]))
    desktop = await browser.open(table["url"])
    await expect(desktop.get_by_alt_text("QR code")).to_be_visible()
    bo = await browser.seat_guest(table["guest_url"], "Bo")
    cy = await browser.seat_guest(wifi.url, "Cy", SIDEWAYS)
    await expect(bo.locator(".lobby")).to_contain_text(re.compile("Ana's computer holds your seat.*plain HTTP"))
    di = nodes.start("Di", "join", table["invite"], "--bot", "greedy", policy=leave_open)

    async def reloading():
        for _ in range(3):
            await take_turn(bo, "touch")
        await skip_to_card(bo)
        before = await hand(bo)
        await expect(bo).to_have_title(re.compile("Your turn"))
        await bo.reload()
        await skip_to(bo, PLAYABLE)
        assert await hand(bo) == before
        assert await bo.evaluate(OFF_SCREEN) == []
        assert await serious_faults(bo) == []
        await play_out(bo, "touch")

    async def dropping_off():
        for _ in range(6):
            await take_turn(cy, "touch")
        await skip_to_card(cy)
        before = await hand(cy)
        wifi.drop()
        await expect(cy.get_by_text("The connection is lost")).to_be_visible()
        for key in "123":
            await cy.keyboard.press(key)
        wifi.restore()
        await expect(cy.get_by_text("The connection is lost")).to_be_hidden()
        await skip_to(cy, PLAYABLE)
        assert await hand(cy) == before
        assert await cy.evaluate(OFF_SCREEN) == []
        await play_out(cy, "touch")

    async with asyncio.TaskGroup() as players:
        for playing in (play_out(desktop, "keys"), reloading(), dropping_off()):
            players.create_task(playing)

    ending = await asyncio.to_thread(di.finish)
    assert ending["reason"] == "played"
    points = di.seen("round_ended")[0]["points"]
    for seat, page in enumerate([desktop, bo, cy]):
        await expect(page.locator(".sheet td")).to_have_text([str(sum(points[0::2])), str(sum(points[1::2]))])
        assert ("You win" in await page.locator(".sheet h2").inner_text()) == (seat in ending["winners"])
        await expect(page.locator(".plate small", has_text="guest of Ana")).to_have_count(2)
        # What each seat held is taken from the other node's account of the match.
        held = {play["card"] for play in di.seen("played") if play["seat"] == seat}
        held |= {switch["gave"] for switch in di.seen("switched") if switch["seat"] == seat}
        assert leaks(page.received, held) == set()
        assert leaks(page.received, set()), "the check does see hidden cards"
        assert {url.split("/")[2].split(":")[0] for url in page.requested} == {"127.0.0.1"}
    assert (await asyncio.to_thread(run, "verify", ana.seen("match_ended")[0]["record"])).returncode == 0


@pytest.mark.long
async def test_a_phone_finds_its_seat_and_cards_again_after_the_node_is_killed_and_resumed(browser, nodes):
    ana = nodes.start("Ana", "host", "--web", "--guests")
    bo = await browser.seat_guest((await asyncio.to_thread(ana.wait, "table"))["guest_url"], "Bo")
    await take_turn(bo)
    await skip_to_card(bo)
    before = await hand(bo)
    ana.kill()
    await expect(bo.get_by_text("The connection is lost")).to_be_visible()

    ana = nodes.start("Ana", "resume", "--web", "--guests")
    await expect(bo.get_by_text("The connection is lost")).to_be_hidden()
    await skip_to(bo, PLAYABLE)
    assert await hand(bo) == before
    await take_turn(bo)
    await asyncio.to_thread(ana.until, lambda: any(card_name(play["card"]) in before for play in ana.seen("played")))
    # Chromium itself logs each try that finds nobody listening.
    browser.errors[:] = [error for error in browser.errors if "ERR_CONNECTION_REFUSED" not in error]


@pytest.mark.long
async def test_on_a_lan_a_page_finds_the_table_a_phone_reaches_it_and_its_loss_is_shown(chromium, nodes, tmp_path):
    with Lan() as lan:
        here, there = lan.host(), lan.host()
        hosting = ("host", "--seats", 3, "--web", "--guests")
        ana = nodes.start("Ana", *hosting, command=there.command(BRISCOLA), flags=[], policy=leave_open)
        bo = nodes.start("Bo", "--web", command=here.command(BRISCOLA), flags=[])
        table = await asyncio.to_thread(ana.wait, "table")
        assert table["guest_url"].startswith(f"http://{there.ip}:")
        launcher = tmp_path / "chromium"
        launcher.write_text(f'#!/bin/sh\nexec {shlex.join(here.command([chromium]))} "$@"\n')
        launcher.chmod(0o700)
        async with Browser.launch(launcher) as browser:
            page = await browser.open((await asyncio.to_thread(bo.wait, "web"))["url"])
            await expect(page.locator(".rows li", has_text="Ana")).to_contain_text("2 free seats")
            await press(page, "Join: Ana")
            await expect(page.locator(".seating b")).to_have_text(["Ana", "Bo", "Free"])
            phone = await browser.seat_guest(table["guest_url"], "Cy")
            await expect(page.locator(".right .plate")).to_contain_text("guest of Ana")
            await expect(phone.locator(".trump")).to_be_visible()
            await phone.close()
            ana.kill()
            await skip_to(page, ".plate.away")
            await expect(page.locator(".plate.away .clock")).to_have_count(2)
            await expect(page.locator(".near .plate")).to_contain_text("host")
