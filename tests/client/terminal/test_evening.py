"""An evening in the terminal, through real nodes."""

import pytest

from briscola.v1.game_pb2 import Settings
from tests.client.terminal.screens import terminal
from tests.evenings import Listener, evening, play_match, seats_in

NO_CLOCK = Settings(turn_time_ms=0)


@pytest.mark.long
async def test_the_host_changes_the_game_swaps_partners_and_starts_and_the_bench_comes_in(owner, tmp_path):
    ana, bo = await owner("ana"), await owner("bo")
    mine = await ana.create_table("Ana", NO_CLOCK, lasting=True)
    await bo.join_table(mine.invite, "Bo", lasting=True)
    guests = [await mine.add_guest(name) for name in ("Cy", "Di", "Ed")]
    async with terminal(ana, mine, home=tmp_path / "ana") as t:
        await t.sees("Bench  Cy", "Bench  Ed")
        await t.press("t")
        await t.sees("The next match")
        await t.press("right", "right", "right", "up", "up", "up", "right", "enter")
        await t.sees("3  Couple A  Cy", "4  Couple B  Di", "Winners stay")
        await t.click("2  Couple B  Bo")
        await t.click("Swap with Cy")
        await t.sees("3  Couple A  Bo", "Start when you like.")
        await t.click("Start  ")
        await t.sees("28 to draw", "your partner")
        assert t.view.name(*t.view.partners) == "Bo"
        await guests[0].move("resign")
        await t.sees("You win the match!", "Wins after 1 match")
        await t.press("enter")
        await t.sees("Ana  ★ 1", "Bo   ★ 1", "Couple B  Ed")


async def test_a_guest_is_shown_away_and_back_and_the_seat_can_be_given_to_the_bench(owner, tmp_path):
    ana = await owner("ana")
    mine = await ana.create_table("Ana", NO_CLOCK, lasting=True)
    cy = await mine.add_guest("Cy")
    await mine.add_guest("Di")
    await mine.start()
    async with terminal(ana, mine, home=tmp_path / "ana") as t:
        await t.sees("34 to draw")
        await cy.set_away(True)
        await t.until(lambda: "away" in t.rows[1])
        await cy.set_away(False)
        await t.sees("Cy is back.")
        await t.press("q")
        await t.sees("Your guests play through")
        await t.press("escape", "e")
        await t.click("2      Cy")
        await t.click("Give the seat to Di")
        await t.until(lambda: "Di" in t.rows[1])
        assert len(t.view.cards) == 3


@pytest.mark.long
async def test_a_host_with_no_seat_follows_two_matches_with_no_key(owner, tmp_path):
    ana = await owner("ana")
    mine = await ana.create_table("Ana", NO_CLOCK, no_seat=True, lasting=True)
    guests = [Listener(await mine.add_guest(name)) for name in ("Cy", "Di")]
    async with terminal(ana, mine, home=tmp_path / "ana") as t:
        for number in (1, 2):
            guests[0].playing = False
            await mine.start()
            await t.sees("to draw")
            await guests[0].play_on()
            await t.until(lambda number=number: t.view.evening.table.matches == number)
            await t.sees("Waiting for Cy and Di to be ready.", "Cy   ★")


async def test_a_pause_stops_both_screens_and_either_can_end_it(owner, tmp_path):
    ana, bo = await owner("ana"), await owner("bo")
    mine = await ana.create_table("Ana", NO_CLOCK)
    theirs = await bo.join_table(mine.invite, "Bo")
    async with terminal(ana, mine, home=tmp_path / "ana") as a, terminal(bo, theirs, home=tmp_path / "bo") as b:
        await a.until(lambda: a.sitting.legal or b.sitting.legal)
        mover = a if a.sitting.legal else b
        await a.sees("34 to draw")
        await a.press("p")
        await a.sees("You paused the match.")
        await b.sees("Ana paused the match.")
        assert not mover.sitting.legal
        await b.press("p")
        await mover.sees("Your turn")
        await mover.play()


@pytest.mark.long
async def test_a_lost_player_is_replaced_by_a_bot_when_those_present_choose_so(owner, tmp_path):
    ana, bo = await owner("ana"), await owner("bo")
    mine = await ana.create_table("Ana", Settings(turn_time_ms=0, grace_ms=1000), lasting=True)
    theirs = await bo.join_table(mine.invite, "Bo", lasting=True)
    await evening(mine, lambda table: len(seats_in(table)) == 2)
    await mine.start()
    async with terminal(ana, mine, home=tmp_path / "ana") as t:
        await t.until(lambda: t.view.waiting.what == "card")
        await theirs.leave()
        if t.view.waiting.seats == (0,):
            await t.play()
        await t.click("Choose what to do")
        await t.click("Wait")
        await t.sees("Still waiting for Bo.")
        await t.press("enter")
        await t.click("Go on with a bot")
        await t.sees("Ettore", "34 to draw")
        await t.play()


async def test_somebody_who_comes_after_a_match_sees_the_seats_and_its_score(owner, tmp_path):
    ana, bo = await owner("ana"), await owner("bo")
    mine = await ana.create_table("Ana", NO_CLOCK, bots=["random"], lasting=True)
    await play_match(mine, Listener(mine))
    theirs = await bo.join_table(mine.invite, "Bo", lasting=True)
    async with terminal(bo, theirs, home=tmp_path / "bo", pace=10_000) as t:
        await t.sees("You are on the bench", "★ 1")


@pytest.mark.long
async def test_the_host_appoints_a_deputy_knows_a_guest_again_and_ends_with_the_standings(owner, tmp_path):
    ana = await owner("ana")
    mine = await ana.create_table("Ana", NO_CLOCK, lasting=True)
    cy = await mine.add_guest("Cy")
    async with terminal(ana, mine, home=tmp_path / "ana") as t:
        await t.click("2  Cy")
        await t.click("Let Cy run the evening")
        await t.sees("guest, deputy")
        await cy.start()
        await t.sees("34 to draw")
        await mine.move("resign")
        await t.sees("You play the next match, against Cy.")
        await t.press("enter")
        await cy.set_away(True)
        await mine.add_guest("Cy")
        await t.click("Bench  Cy 2")
        await t.click("This is Cy, on another phone")
        await t.loses("Bench")
        await t.press("q")
        await t.click("End the evening for everybody")
        await t.sees("The evening is over", "Cy wins the evening!")
