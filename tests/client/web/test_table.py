"""What can be done at the table, in a browser, against real nodes."""

import re
from contextlib import aclosing

import pytest
from playwright.async_api import expect

from briscola.v1.game_pb2 import Settings
from briscola_client import preferences
from briscola_client.local import open_player
from briscola_client.view import pacing
from briscola_node.rules.cards import card_name
from tests.client.web.pages import (
    PHONE,
    PLAYABLE,
    SHEET,
    calmly,
    from_menu,
    hand,
    press,
    serious_faults,
    skip_to,
    skip_to_card,
    take_turn,
)
from tests.client.web.wifi import Wifi

NO_CLOCK = Settings(turn_time_ms=0)
MARKUP = "<img src=x onerror=a()>"
# Notes each card that is set flying.
WATCH_FLIGHTS = """window.flights = [];
new MutationObserver((changes) => {
  for (const { addedNodes: [node] } of changes) if (node?.matches?.(".flying")) flights.push(node.getAttribute("src"));
}).observe(document, { childList: true, subtree: true });"""


async def play_until_switch(player):
    """A seat whose open turn is the switch, and that turn. The deals are random, so this takes a few rounds."""
    seat = await player.create_table("Ana", Settings(turn_time_ms=0, rounds=50), private=True, bots=["random"])
    async with aclosing(seat.events()) as events:
        async for event in events:
            if "switch" in event.turn.legal:
                return seat, event.turn
            if event.HasField("turn"):
                await seat.move(min(event.turn.legal, key=lambda card: card[0] in "27"))
    raise AssertionError("no switch in fifty rounds")


@pytest.mark.long
async def test_the_switch_is_offered_and_its_cards_change_places(browser, player, serving):
    seat, turn = await play_until_switch(player)
    page = await browser.open((await serving(seat)).url, PHONE, reduced_motion="no-preference")
    await expect(page.locator(".prompt")).to_contain_text(f"and take the {card_name(turn.trump)}?")
    await page.evaluate(WATCH_FLIGHTS)
    before = await hand(page)
    await press(page, "Switch")
    await expect(page.locator(".hand button").get_by_alt_text(card_name(turn.trump))).to_be_visible()
    gave = before[(await hand(page)).index(card_name(turn.trump))]
    assert gave.split()[0] in ("Seven", "Two")
    await expect(page.locator(".log")).to_contain_text(f"You switch the {gave} for the {card_name(turn.trump)}.")
    assert f"deck/{turn.trump}.svg" in await page.evaluate("flights")


@pytest.mark.long
async def test_cards_move_and_plays_are_announced_but_nothing_moves_under_reduced_motion(browser, serving):
    page = await browser.open((await serving()).url, reduced_motion="no-preference")
    await page.evaluate(WATCH_FLIGHTS)
    await press(page, "Play against bots")
    await press(page, "Play")
    await page.locator(PLAYABLE).first.wait_for()
    assert (await page.evaluate("flights")).count("deck/back.svg") == 6
    first, *others = await hand(page)
    source = await page.locator(".hand button img").first.get_attribute("src")
    await (await calmly(page.locator(PLAYABLE).first)).click()
    # Once to the table, and once to whoever takes the trick.
    await page.wait_for_function("(source) => flights.filter((card) => card === source).length === 2", arg=source)
    await expect(page.locator("#announcer")).to_contain_text(re.compile(f"You play the {first}.*the trick"))
    await skip_to_card(page)
    assert (await hand(page))[1:] == others

    await page.emulate_media(reduced_motion="reduce")
    await page.evaluate("flights.length = 0")
    await page.keyboard.press("2")
    await expect(page.locator(".last").get_by_alt_text(others[0])).to_be_visible()
    assert await page.evaluate("flights") == []


@pytest.mark.long
async def test_an_owner_and_a_guest_chat_draw_play_again_and_resign(browser, player, serving):
    served = await serving(await player.create_table("Ana", NO_CLOCK))
    ana = await browser.open(served.url)
    guest = await browser.seat_guest(served.guest_url, MARKUP)
    await ana.get_by_label("Message").fill("half a th")
    await press(guest, "Chat")
    await guest.get_by_label("Message").fill(f"123 {MARKUP}")
    await guest.keyboard.press("Enter")
    await expect(ana.locator(".said")).to_have_text(f"{MARKUP}123 {MARKUP}")
    await expect(ana.locator(".far .plate b")).to_have_text(MARKUP)
    await expect(ana.get_by_label("Message")).to_have_value("half a th")
    assert await serious_faults(guest) == []
    await press(guest, "Close")

    await skip_to(ana, ".to-play")
    mover, other = (ana, guest) if await ana.locator(".near .to-play").count() else (guest, ana)
    await skip_to(mover, PLAYABLE)
    await expect(other).to_have_title("Briscola")
    await from_menu(mover, "Offer a draw")
    await press(other, "Decline")
    await expect(mover.locator("#notices")).to_contain_text("The draw is declined")
    await take_turn(mover, "mouse")
    await skip_to(other, PLAYABLE)
    await from_menu(other, "Offer a draw")
    await press(mover, "Accept")
    await expect(guest.locator(".sheet h2")).to_have_text("The match is drawn.")

    await press(guest, "Rematch")
    await expect(ana.locator(".sheet")).to_contain_text(f"{MARKUP} wants a rematch.")
    assert await serious_faults(ana) == []
    await press(ana, "Rematch")
    await guest.reload()
    await skip_to(guest, ".to-play")
    await from_menu(guest, "Resign")
    await press(guest, "Cancel")
    await expect(guest.locator(".sheet")).to_have_count(0)
    await from_menu(guest, "Resign")
    await press(guest, "Resign")
    await expect(ana.locator(".sheet h2")).to_have_text("You win the match!")
    assert [match.reason for match in (await player.history()).matches] == ["resigned", "drawn"]


@pytest.mark.long
async def test_a_bot_takes_the_seat_gives_it_back_and_can_finish_the_match(
    browser, player, serving, monkeypatch, tmp_path
):
    monkeypatch.setattr(pacing, "whole_trick_s", lambda seats: 600)
    seat = await player.create_table("Ana", NO_CLOCK, private=True, bots=["random"])
    page = await browser.open((await serving(seat)).url)
    await skip_to(page, PLAYABLE)
    await press(page, "Menu")
    await page.get_by_label("Make every trump switch at once").check()
    assert await serious_faults(page) == []
    await press(page, "Let a bot play for me")
    await expect(page.locator(".log")).to_contain_text("A bot plays the")
    await press(page, "Take my seat back")
    await skip_to(page, PLAYABLE)
    assert preferences.load(tmp_path / "ana").switch_at_once
    monkeypatch.setattr(pacing, "whole_trick_s", lambda seats: 0)
    await from_menu(page, "Let a bot play for me")
    await skip_to(page, SHEET)
    await expect(page.locator(".sheet")).to_contain_text("Points")
    # Alone with bots, nobody needs to hear of checks, hosts or nodes.
    await press(page, "Menu")
    await expect(page.locator("body")).not_to_contain_text(re.compile("[Vv]erif|[Hh]ost|[Nn]ode"))


async def test_a_watcher_who_comes_late_sees_the_table_and_no_hand(browser, serving, stack, tmp_path):
    bo = await stack.enter_async_context(open_player(tmp_path / "bo"))
    seat = await bo.create_table("Bo", Settings(seats=3, turn_time_ms=0), bots=["random", "greedy"])
    async with aclosing(seat.events()) as events:
        async for event in events:
            if len(event.turn.seen) >= 9 and "switch" not in event.turn.legal:
                break
            if event.HasField("turn"):
                await seat.move(event.turn.legal[-1])
    page = await browser.open((await serving()).url, PHONE)
    await press(page, "Join with an invite")
    await page.get_by_label("Invite, or").fill("nonsense!")
    await press(page, "Watch")
    await expect(page.locator("dialog .fault")).to_be_visible()
    await page.get_by_label("Invite, or").fill(f"briscola join {seat.invite}")
    await press(page, "Watch")
    await skip_to(page, f'.count[aria-label^="{event.turn.stock} "]')
    # The next player is on the right.
    for side, name, points in zip(
        ("near", "right", "left"), ("Bo", "Random", "Medium"), event.turn.points, strict=True
    ):
        await expect(page.locator(f".{side} .plate .who")).to_contain_text(name)
        await expect(page.locator(f".{side} .points")).to_have_text(str(points))
    await expect(page.locator('.hand img:not([src$="back.svg"])')).to_have_count(0)


@pytest.mark.long
async def test_a_phone_notices_a_silent_drop_and_speaks_its_own_language(browser, player, serving, stack):
    seat = await player.create_table("Ana", NO_CLOCK)
    wifi = await stack.enter_async_context(Wifi((await serving(seat)).guest_url))
    page = await browser.seat_guest(wifi.url, "Iñaki", locale="es-ES")
    await page.clock.install()
    await page.reload()
    await expect(page.locator(".log")).to_contain_text(re.compile(" de (oros|copas|espadas|bastos)"))
    await expect(page.locator("html")).to_have_attribute("lang", "es")
    wifi.drop(silently=True)
    await seat.say("missed")
    await page.clock.run_for(9000)
    await expect(page.locator("#link")).to_be_visible()
    wifi.restore()
    await expect(page.locator(".said")).to_contain_text("missed")

    await page.locator(".icon.menu").tap()
    await page.get_by_label("Idioma").select_option("it")
    await expect(page.locator(".hand button").first).to_have_accessible_name(
        re.compile(" di (denari|coppe|spade|bastoni)")
    )
