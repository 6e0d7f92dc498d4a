"""The table when play stops: a pause, somebody away, and moves that their players did not make."""

import re

import pytest
from playwright.async_api import expect

from briscola.v1.game_pb2 import Settings
from tests.client.view.script import ScriptedSeat, lost
from tests.client.web.pages import PHONE, PLAYABLE, calmly, from_menu, press, skip_to, take_turn
from tests.seats import until


@pytest.mark.long
async def test_a_guest_pauses_and_the_owner_goes_on_after_a_reload(browser, player, serving):
    served = await serving(await player.create_table("Ana", Settings(turn_time_ms=600_000)))
    ana = await browser.open(served.url)
    bo = await browser.seat_guest(served.guest_url, "Bo")
    await skip_to(bo, ".to-play .clock:not([hidden])")
    await from_menu(bo, "Pause")
    await expect(bo.locator(".standstill")).to_contain_text("You paused the match.")
    await ana.reload()
    await skip_to(ana, ".standstill")
    await expect(ana.locator(".standstill")).to_contain_text("Bo paused the match.")
    for page in (ana, bo):
        await expect(page.locator(f"{PLAYABLE}, .clock:not([hidden])")).to_have_count(0)
    await press(ana, "Go on")
    await skip_to(ana, ".to-play")
    await expect(bo.locator(".standstill")).to_have_count(0)
    mover, other = (ana, bo) if await ana.locator(".near .to-play").count() else (bo, ana)
    await take_turn(mover)
    await skip_to(other, PLAYABLE)


@pytest.mark.long
async def test_the_clock_and_a_bot_are_named_and_a_countdown_runs_only_when_time_does(browser, serving):
    seat = ScriptedSeat(seats=3)
    page = await browser.open((await serving(seat)).url, PHONE)
    for other, by, card in ((1, "clock", "4c"), (2, "bot", "5c")):
        seat.tell(played_for={"seat": other, "by": by})
        seat.tell(played={"seat": other, "card": card})
    await expect(page.locator(".by:not(:empty)")).to_have_text(["by the clock", "by a bot"])

    plate = page.locator(".right .plate")
    seat.tell(away={"seat": 1, "time_left_ms": 600_000, "held": True})
    await expect(plate).to_contain_text("away")
    await expect(plate.locator(".clock")).to_be_hidden()
    seat.tell(away={"seat": 1, "time_left_ms": 600_000})
    await expect(plate.locator(".clock")).to_have_text(re.compile(r"9:\d\d"))
    seat.tell(back={"seat": 1})
    await expect(plate).not_to_contain_text("away")


@pytest.mark.long
async def test_a_pause_that_is_asked_for_can_be_answered_while_play_goes_on(browser, serving):
    seat = ScriptedSeat()
    seat.ask(1, "Ac")
    seat.tell(pause_asked={"seat": 1, "awaited": [0]})
    page = await browser.open((await serving(seat)).url, PHONE)
    await expect(page.locator(".pause-asked")).to_contain_text("Bo asks for a pause.")
    await expect(page.locator(PLAYABLE)).to_have_count(1)
    await press(page, "Play on")
    await until(lambda: [move for move, _turn in seat.moves] == ["go_on"])


@pytest.mark.long
async def test_whoever_finds_nobody_is_not_asked_to_play_and_may_wait_or_give_up(browser, serving):
    seat = ScriptedSeat()
    seat.ask(1, "Ac")
    seat.tell(deserted={"away_ms": 600_000})
    page = await browser.open((await serving(seat)).url, PHONE)
    await expect(page.locator(".standstill")).to_contain_text("You were away for 10 minutes.")
    await expect(page.locator(".standstill button")).to_have_text(["Wait", "Keep it for later", "Give up"])
    await press(page, "Wait")
    await expect(page.locator(".standstill")).to_have_count(0)
    await expect(page.locator(".prompt")).to_have_text("Nobody else is at the table.")
    await expect(page.locator(PLAYABLE)).to_have_count(0)
    await from_menu(page, "Resign")
    await expect(page.locator("dialog[open]")).to_contain_text("If you give up, the match ends with no result.")
    seat.tell(deserted={"over": True})
    await expect(page.locator(PLAYABLE)).to_have_count(1)
    await press(page, "Give up")  # It would now be a loss, so it is asked again.
    await expect(page.locator("dialog[open]")).to_contain_text("Resign, and lose the match?")
    await press(page, "Cancel")
    await (await calmly(page.locator(PLAYABLE))).tap()
    await until(lambda: seat.moves == [("Ac", 1)])


@pytest.mark.long
async def test_a_pause_that_awaits_a_node_has_no_second_go_on_and_ends_with_no_result(browser, serving):
    seat = ScriptedSeat(room="passport", stakes={"stake": 10, "prizes": [20, 0]})
    seat.tell(paused={"seat": 1, "awaited": [1]})
    page = await browser.open((await serving(seat)).url, PHONE)
    await expect(page.locator(".standstill")).to_contain_text("Play goes on when Bo is back.")
    await expect(page.locator(".standstill button")).to_have_text(["Keep it for later"])
    seat.tell(evening=lost(can_void=True))
    await expect(page.locator("dialog[open]")).to_contain_text("your stake of 10 chips returns")
    await expect(page.locator(".deeds button")).to_have_text(["Wait", "End with no result", "Keep it for later"])
    await press(page, "Close")
    await press(page, "Choose")
    await press(page, "End with no result")
    await until(lambda: [(change.choose.void, change.edition) for change in seat.changes] == [(True, 7)])
