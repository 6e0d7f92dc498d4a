"""Whole matches, and the ways out of one, through real nodes."""

import asyncio
from contextlib import aclosing
from pathlib import Path

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_client import preferences
from tests.client.terminal.screens import terminal

NO_CLOCK = Settings(turn_time_ms=0)


async def next_event(seat, kind):
    async with aclosing(seat.events(linger=True)) as events:
        async for event in events:
            if event.HasField(kind):
                return getattr(event, kind)


@pytest.mark.parametrize(
    ("turns", "seats", "couples", "size"),
    [(0, 2, False, (80, 24)), (1, 3, False, (80, 24)), (2, 4, False, (80, 24)), (3, 4, True, (120, 40))],
)
@pytest.mark.long
async def test_a_whole_match_against_bots_from_the_home_screen(owner, tmp_path, turns, seats, couples, size):
    async with terminal(await owner("ana"), home=tmp_path / "ana", size=size) as t:
        await t.click("Play against bots")
        await t.sees("Rounds to win")
        await t.press(*["right"] * turns, "enter")
        await t.sees("to draw")
        assert (len(t.view.seats), t.view.settings.couples) == (seats, couples)
        assert t.view.settings.turn_time_ms == 0
        await t.play_out(mouse=couples)
        await t.sees("The match is over", "Rematch")
        assert not any(word in t.text for word in ("Host", "verified"))
        assert t.view.match_ended.reason == "played"
        assert Path(t.view.match_ended.record).is_file()
        assert t.view.points == tuple(t.view.round_ended.points)
        assert sum(t.view.points) == 120
        await t.press("q")
        await t.sees("Host a table")


@pytest.mark.long
async def test_two_terminals_chat_agree_a_draw_and_play_a_rematch(owner, tmp_path):
    ana, bo = await owner("ana"), await owner("bo")
    async with terminal(ana, home=tmp_path / "ana") as a, terminal(bo, home=tmp_path / "bo", name="Bo") as b:
        await a.click("Host a table")
        await a.sees("Who may join")
        await a.press("enter")
        await a.sees("Ana  you, host", "free")
        invite = a.sitting.seat.invite
        assert invite in "".join(row.strip() for row in a.rows)

        await b.click("Join with an invite")
        await b.sees("HOST:PORT")
        await b.paste(f"briscola join {invite}")
        await b.press("enter")
        await b.sees("Waiting for Ana to start.")
        await a.sees("Start when you like.")
        await a.press("s")
        await b.sees("Host: Ana", "34 to draw")
        b.type("cgood luck")
        await b.press("enter")
        await a.sees("Bo: good luck")

        await a.until(lambda: a.sitting.legal or b.sitting.legal)
        leader, other = (a, b) if a.sitting.legal else (b, a)
        await leader.press("d")
        await leader.sees("Play on")
        await leader.press("down", "enter")
        await other.sees("offers a draw")
        await other.press("y")
        await a.sees("The match is over")
        await b.sees("The match is over")
        assert a.view.match_ended.reason == "drawn"

        await a.sees("Wins after 1 match")
        await b.sees("Wins after 1 match")
        await b.press("r")
        await a.sees("Bo is ready.")
        await a.press("r")
        await a.sees("you, host, ready")
        await a.press("s")
        await a.sees("34 to draw")
        await b.until(lambda: b.sitting.playing)
        await asyncio.gather(a.play_out(), b.play_out())
        assert a.view.match_ended.reason == "played"
        assert a.view.match_ended.winners == b.view.match_ended.winners


async def test_a_table_for_one_match_offers_a_rematch(owner, tmp_path):
    ana, bo = await owner("ana"), await owner("bo")
    mine = await ana.create_table("Ana", NO_CLOCK)
    theirs = await bo.join_table(mine.invite, "Bo")
    async with terminal(ana, mine, home=tmp_path / "ana") as t:
        await t.sees("to draw")
        await theirs.move("resign")
        await next_event(theirs, "match_ended")
        await theirs.rematch()
        await t.sees("Bo wants a rematch.")
        await t.press("r")
        await t.sees("34 to draw")


@pytest.mark.parametrize(
    ("steps", "terms"),
    [(["left"], "Chiamata"), (["left", "left", "down", "right"], "teams of three, signals")],
    ids=["chiamata", "six"],
)
@pytest.mark.long
async def test_a_game_for_company_is_played_through_and_its_settings_are_remembered(owner, tmp_path, steps, terms):
    async with terminal(await owner("ana"), home=tmp_path / "ana") as t:
        await t.click("Play against bots")
        await t.sees("Rounds to win")
        await t.press(*steps, "enter")
        await t.sees(terms)
        await t.play_out()
        await t.sees("The match is over")
        assert (t.view.match_ended.reason, sum(t.view.points)) == ("played", 120)
        told = " ".join(t.sitting.log.story)
        assert (" holds the " if t.view.settings.signals else "and needed") in told
        await t.press("q")
        await t.click("Play against bots")
        await t.sees("5, Chiamata" if terms == "Chiamata" else "6 in two teams")


async def test_a_declined_draw_lets_play_go_on(owner, tmp_path):
    ana, bo = await owner("ana"), await owner("bo")
    mine = await ana.create_table("Ana", NO_CLOCK)
    theirs = await bo.join_table(mine.invite, "Bo")
    async with terminal(ana, mine, home=tmp_path / "ana") as t:
        await t.until(lambda: t.view.waiting.what == "card")
        if t.view.waiting.seats == (0,):
            await t.play()
        await next_event(theirs, "turn")
        await theirs.move("offer_draw")
        await t.click("Play on")
        await t.sees("declined", "Waiting for Bo")
        assert not t.view.over


@pytest.mark.long
async def test_the_lobby_changes_seats_and_adds_and_removes_players(owner, tmp_path):
    ana, bo = await owner("ana"), await owner("bo")
    mine = await ana.create_table("Ana", Settings(seats=4, couples=True))
    async with terminal(ana, mine, home=tmp_path / "ana") as t:
        await t.click("4  Couple B")
        await t.click("Sit here")
        await t.sees("4  Couple B  Ana")
        theirs = await bo.join_table(mine.invite, "Bo", seat=0)
        await t.click("1  Couple A  Bo")
        await t.click("Remove Bo")
        await t.sees("1  Couple A  · free ·")
        assert (await next_event(theirs, "closed")).reason

        await t.click("2  Couple B")
        await t.click("Add a bot: Easy")
        await t.click("Nico (Easy)")
        await t.click("Remove")
        await t.sees("2  Couple B  · free ·")
        for bots in (1, 2, 3):
            await t.press("b")
            await t.click("Add a bot: Medium")
            await t.until(
                lambda bots=bots: t.view.started or t.text_of(t.table.query_one("#seats")).count("(Medium)") == bots
            )
        await t.sees("28 to draw", "your partner")
        assert t.view.seat == 3


@pytest.mark.long
async def test_a_watcher_who_comes_mid_match_sees_the_table_and_no_hand(owner, tmp_path):
    ana, wen = await owner("ana"), await owner("wen")
    mine = await ana.create_table("Ana", NO_CLOCK, bots=["greedy"])
    async with terminal(ana, mine, home=tmp_path / "ana") as a:
        while a.view.stock != 24:
            await a.play()
            await a.my_turn()
        watching = await wen.join_table(mine.invite, "Wen", watch=True)
        async with terminal(wen, watching, home=tmp_path / "wen") as w:
            await w.sees("24 to draw", "Waiting for Ana", "Last trick")
            assert w.view.cards == []
            assert w.view.points == a.view.points
            await a.play_out()
            await w.sees("The match is over")
            assert "Rematch" not in w.text


@pytest.mark.long
async def test_quitting_asks_first_and_a_match_that_is_left_resumes_with_the_same_cards(owner, tmp_path):
    async with terminal(await owner("ana"), home=tmp_path / "ana") as t:
        await t.click("Play against bots")
        await t.sees("Rounds to win")
        await t.press("enter")
        await t.sees("to draw")
        await t.play()
        await t.my_turn()
        before = (sorted(t.view.cards), t.view.points, t.view.stock)
        await t.press("ctrl+c")
        await t.sees("Leave the match?", "The match will wait for you.")
        await t.press("enter")
        await t.loses("Leave the match?")
        await t.press("q")
        await t.click("Leave, and resume later")
        await t.sees("Ana against Nico (Easy)")
        await t.click("Resume the match")
        await t.sees("to draw")
        await t.my_turn()
        assert (sorted(t.view.cards), t.view.points, t.view.stock) == before

        await t.press("q")
        await t.click("Resign, and lose")
        await t.sees("The match is over")
        assert (t.view.match_ended.reason, t.view.match_ended.at_fault) == ("resigned", [t.view.seat])
        await t.press("q")
        await t.sees("Host a table")
        await t.loses("Resume the match")


@pytest.mark.long
async def test_a_bot_takes_over_the_seat_and_gives_it_back(owner, tmp_path):
    ana, bo = await owner("ana"), await owner("bo")
    mine = await ana.create_table("Ana", Settings(turn_time_ms=0, rules="italian"))
    theirs = await bo.join_table(mine.invite, "Bo")
    async with terminal(ana, mine, home=tmp_path / "ana") as t:
        await t.sees("to draw")
        await t.press("b")
        await t.sees("A bot plays for you")
        async with aclosing(theirs.events()) as events:
            async for event in events:
                if event.HasField("turn"):
                    if event.turn.stock == 32 and t.sitting.stand_in_plays:
                        await t.press("b")
                    await theirs.move(event.turn.legal[0])
                elif event.waiting.what == "card" and event.waiting.seats == [0] and not t.sitting.stand_in_plays:
                    break
        await t.sees("Your turn")
        assert t.view.stock < 34


async def test_a_seat_that_a_bot_decides_for_is_shown_trick_by_trick(owner, tmp_path):
    ana = await owner("ana")
    mine = await ana.create_table("Ana", NO_CLOCK, bots=["random"])
    await mine.set_autopilot("random")
    await next_event(mine, "match_ended")
    async with terminal(ana, mine, home=tmp_path / "ana", pace=10_000, decides=False) as t:
        await t.sees("34 to draw")
        assert not t.view.over
        assert "Offer a draw" not in t.text


async def test_the_table_shows_who_is_away_and_who_hosts_now(owner, tmp_path):
    ana, bo, cy = await owner("ana"), await owner("bo"), await owner("cy")
    hosts = await ana.create_table("Ana", Settings(seats=3, turn_time_ms=0))
    mine = await bo.join_table(hosts.invite, "Bo")
    await cy.join_table(hosts.invite, "Cy")
    async with terminal(bo, mine, home=tmp_path / "bo") as t:
        await t.sees("Host: Ana", "to draw")
        await hosts.leave()
        await t.sees("Host: Bo", "away ")
        assert list(t.view.away) == [0]
        await ana.resume()
        await t.sees("Ana is back.")


async def test_resigning_while_another_is_away_says_what_the_ending_waits_for(owner, tmp_path):
    ana, bo = await owner("ana"), await owner("bo")
    mine = await ana.create_table("Ana", NO_CLOCK)
    theirs = await bo.join_table(mine.invite, "Bo")
    async with terminal(ana, mine, home=tmp_path / "ana") as t:
        await t.sees("to draw")
        await theirs.leave()
        await t.sees("away ")
        await t.press("q")
        await t.sees("You lose nothing by leaving")
        await t.click("Resign, and lose")
        await t.sees("cannot be checked without Bo")
        await bo.resume()
        await t.sees("The match is over")


async def test_the_switch_can_be_set_to_happen_at_once_and_that_is_remembered(owner, tmp_path):
    ana = await owner("ana")
    mine = await ana.create_table("Ana", NO_CLOCK, bots=["random"])
    async with terminal(ana, mine, home=tmp_path / "ana") as t:
        await t.sees("to draw")
        await t.press("o")
        await t.sees("Trump switch")
        await t.press("up", "right", "enter")
        await t.until(lambda: preferences.load(tmp_path / "ana").switch_at_once)
    later = await ana.create_table("Ana", NO_CLOCK, bots=["random"])
    async with terminal(ana, later, home=tmp_path / "ana"):
        assert (await next_event(later, "autopilot")).switch_at_once
