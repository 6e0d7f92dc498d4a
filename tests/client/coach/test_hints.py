from contextlib import aclosing
from dataclasses import replace

import pytest

from briscola.v1.game_pb2 import Occupant, Settings
from briscola_client.local import open_player
from briscola_client.player import Refusal
from briscola_client.view.coaching import advice_lines, may_hint, shown_advice
from briscola_client.view.feed import Feed
from briscola_client.view.table import TableView


def table(*kinds, room=""):
    occupants = tuple(Occupant(seat=seat, kind=kind) for seat, kind in enumerate(kinds))
    return TableView(match_id="a", seat=0, occupants=occupants, settings=Settings(seats=len(kinds), room=room))


def test_hints_are_only_for_a_seat_among_bots_with_nothing_staked():
    assert may_hint(table("player", "bot")) and may_hint(table("guest", "bot", "bot"))
    assert not any(
        map(
            may_hint,
            [
                table("player", "player"),
                table("player", "bot", "guest", "bot"),
                table("player", "bot", room="passport"),
                replace(table("bot", "bot"), seat=None),
                replace(table("player", "bot"), exercise="puzzle"),
            ],
        )
    )


async def until(moments, kind):
    return await anext(moment async for moment in moments if moment.kind == kind)


async def test_a_hint_names_a_legal_move_and_goes_with_its_turn(tmp_path):
    async with open_player(tmp_path) as player:
        feed = Feed(await player.create_table("Ana", Settings(turn_time_ms=0), bots=["greedy"]))
        async with aclosing(feed.moments()) as moments:
            turn = (await until(moments, "turn")).view.turn
            await feed.hint()
            advice = shown_advice(view := (await until(moments, "advice")).view)
            assert advice.move == max(advice.chances, key=lambda chance: chance.win).move
            assert [chance.move for chance in advice.chances] == turn.legal
            assert advice_lines(advice, view)[0].startswith("Play the ")
            await feed.seat.move(advice.move)
            assert shown_advice((await until(moments, "turn")).view) is None


async def test_a_hint_is_refused_in_a_room(tmp_path):
    async with open_player(tmp_path) as player:
        feed = Feed(await player.create_table("Ana", Settings(room="passport"), bots=["greedy"]))
        async with aclosing(feed.moments()) as moments:
            await until(moments, "turn")
            with pytest.raises(Refusal, match="no chips at stake"):
                await feed.hint()
