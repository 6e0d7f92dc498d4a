"""The page in positions that a random deal cannot be relied on to bring, and under inputs that come too early."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.client.view.script import ScriptedSeat
from tests.client.web.pages import (
    DESKTOP,
    PHONE,
    PLAYABLE,
    SIDEWAYS,
    from_menu,
    press,
    skip_to,
)
from tests.seats import until


@pytest.fixture
def show(browser, serving):
    """Opens a scripted seat's page, with a clock that `stop_time` can stop."""

    async def show(seat, device=DESKTOP, **options):
        page = await browser.open((await serving(seat)).url, device, **options)
        await page.clock.install()
        await page.locator(".trump:not(.gone)").wait_for()
        return page

    return show


async def stop_time(page):
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000") + 1)


async def settle(page, seat):
    """Returns once every move that the page has sent so far has reached the seat."""
    await page.evaluate("moduleAt('link.js').then(({ call }) => call('Ping'))")
    return seat.moves


@pytest.mark.parametrize("key", ["Space", "Enter"])
@pytest.mark.parametrize("first_card_by", ["mouse", "keyboard"])
@pytest.mark.long
async def test_a_key_that_skips_the_pause_after_a_card_does_not_play_the_next(show, key, first_card_by):
    seat = ScriptedSeat()
    seat.ask(1, "Ac", "7o", "2b")
    page = await show(seat)
    first = page.locator(PLAYABLE).first
    await (first.click() if first_card_by == "mouse" else first.press("Enter"))
    await until(lambda: seat.moves)
    await stop_time(page)
    seat.trick("Ac", "4c")
    seat.tell(stock_drawn={"stock": 32})
    seat.tell(drew={"card": "5e"})
    seat.ask(2, "5e", "7o", "2b")
    await skip_to(page, ".taker:not([hidden])")
    await settle(page, seat)
    await page.keyboard.down(key)
    await page.locator(PLAYABLE).first.wait_for()
    await page.keyboard.down(key)  # It is held down, and repeats.
    await page.keyboard.up(key)
    assert await settle(page, seat) == [("Ac", 1)]
    await page.clock.resume()
    await page.keyboard.press("2")
    await until(lambda: len(seat.moves) == 2)


@pytest.mark.long
async def test_a_rounds_result_stays_until_dismissed_and_a_double_tap_on_it_plays_no_card(browser, serving):
    seat = ScriptedSeat(rounds=2)
    page = await browser.open((await serving(seat)).url, SIDEWAYS)
    await page.locator(".trump:not(.gone)").wait_for()
    seat.tell(round_ended={"points": [60, 60], "winners": [0], "tied": [0, 1], "rounds_won": [1, 0]})
    cards = ["4c", "5c", "6c"]
    seat.tell(round_started={"round": 2, "trump": "3e", "cards": cards, "stock": 34, "hand_sizes": [3, 3]})
    seat.ask(9, *cards)
    await expect(page.locator(".sheet")).to_contain_text("a tie goes to whoever played first")
    await page.keyboard.press("Tab")
    await expect(page.get_by_role("button", name="OK")).to_be_focused()
    await asyncio.sleep(6.5)  # Longer than the result is shown to somebody who must not be kept from their turn.
    await expect(page.locator(".sheet")).to_be_visible()

    # The taps carry their own times, so they are 150 ms apart however slow this machine is.
    box = await page.locator(".hand button").first.bounding_box()
    finger = await page.context.new_cdp_session(page)
    first_tap_s = await page.evaluate("Date.now() / 1000")

    async def tap(at_s):
        point = {"x": box["x"] + 10, "y": box["y"] + 30}
        for kind, points in (("touchStart", [point]), ("touchEnd", [])):
            await finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": at_s})

    await tap(first_tap_s)
    await page.locator(PLAYABLE).first.wait_for()
    await tap(first_tap_s + 0.15)
    assert await settle(page, seat) == []
    await tap(await page.evaluate("Date.now() / 1000") + 1)
    await until(lambda: seat.moves == [("4c", 9)])


@pytest.mark.long
async def test_taking_the_seat_back_jumps_to_the_present(show):
    seat = ScriptedSeat()
    page = await show(seat)
    await from_menu(page, "Let a bot play for me")
    await page.get_by_role("button", name="Take my seat back").wait_for()
    await stop_time(page)
    for mine, theirs in (("Ac", "4c"), ("7o", "5c")):
        seat.trick(mine, theirs)
    await page.get_by_role("button", name="Take my seat back").dispatch_event("click")
    await expect(page.locator(".near .points")).to_have_text("22")
    await expect(page.locator(".log li", has_text="You play")).to_have_count(2)
    await expect(page.locator(".trick > img:not(.gone)")).to_have_count(0)


@pytest.mark.long
async def test_the_switch_shows_both_cards_and_has_a_key_and_an_open_menu_follows_the_turn(show):
    seat = ScriptedSeat(waits=True)
    seat.tell(turn={"id": 1, "decision": "switch", "switch_card": "7o", "legal": ["switch", "draw"]})
    page = await show(seat, PHONE)
    await expect(page.locator(".prompt p")).to_have_text("Give the Seven of coins and take the King of coins?")
    for card in ("Seven of coins", "King of coins"):
        await expect(page.locator(f'.offered [alt="{card}"]')).to_be_visible()
    await page.keyboard.press("y")
    await until(lambda: seat.moves == [("switch", 1)])

    await press(page, "Menu")
    await expect(page.get_by_role("button", name="Offer a draw")).to_be_disabled()
    seat.ask(2, "Ac", can_offer_draw=True)
    await expect(page.get_by_role("button", name="Offer a draw")).to_be_enabled()
    await expect(page.get_by_role("button", name="Invite")).to_have_count(0)
    await press(page, "Leave")
    await expect(page.locator("dialog[open]")).to_contain_text("The match will wait for you.")


@pytest.mark.long
async def test_a_click_that_goes_down_before_the_turn_and_comes_up_in_it_plays_no_card(show):
    seat = ScriptedSeat()
    page = await show(seat)
    await page.locator(".hand button").first.hover()
    await page.mouse.down()
    seat.ask(1, "Ac", "7o", "2b")
    await page.locator(PLAYABLE).first.wait_for()
    await page.mouse.up()
    assert await settle(page, seat) == []
    await page.keyboard.press("3")
    await until(lambda: seat.moves == [("2b", 1)])


@pytest.mark.long
async def test_a_card_is_played_by_dragging_it_to_the_table_and_not_by_putting_it_back(show):
    seat = ScriptedSeat()
    seat.ask(1, "Ac", "7o", "2b")
    page = await show(seat)
    box = await page.locator(PLAYABLE).nth(1).bounding_box()
    x, y = box["x"] + 40, box["y"] + 60
    await page.mouse.move(x, y)
    await page.mouse.down()
    await page.mouse.move(x, y - 250, steps=2)
    assert (await page.locator(".dragged").bounding_box())["y"] < box["y"] - 200
    await page.mouse.move(x, y, steps=2)
    await page.mouse.up()
    assert await settle(page, seat) == []

    finger = await page.context.new_cdp_session(page)
    for kind, up in (("touchStart", 0), ("touchMove", 60), ("touchMove", 250), ("touchEnd", None)):
        points = [] if up is None else [{"x": x, "y": y - up}]
        await finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    await until(lambda: seat.moves == [("7o", 1)])
    assert await page.evaluate("document.activeElement.tagName") == "BODY"
