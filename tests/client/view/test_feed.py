"""The bot that stands in for a player."""

from contextlib import aclosing

import pytest

from briscola.v1.game_pb2 import Settings
from briscola.v1.player_pb2 import Ticket
from briscola_client.player import Refusal, Seat
from briscola_client.view.feed import Feed

NO_CLOCK = Settings(turn_time_ms=0, rules="italian")


async def until(moments, wanted):
    async for moment in moments:
        if wanted(moment):
            return moment


async def test_the_stand_in_moves_at_once_then_waits_so_that_the_seat_can_be_taken_back(owner):
    seat = await (await owner("Ana")).create_table("Ana", NO_CLOCK, bots=["random"])
    feed = Feed(seat, pace=lambda: 10_000)
    async with aclosing(feed.moments()) as moments:
        first = (await until(moments, lambda moment: moment.view.turn)).view.turn
        await feed.set_autopilot(bot="greedy")
        second = (await until(moments, lambda moment: moment.kind == "turn")).view.turn
        assert (second.id > first.id, feed.view.autopilot.bot) == (True, "greedy")
        await feed.set_autopilot(bot="")
        assert (feed.view.turn.id, feed.view.autopilot.bot) == (second.id, "")
        await seat.move(second.legal[0], second.id)


async def test_the_stand_in_finishes_a_match_and_outlasts_a_change_of_the_other_setting(owner):
    feed = Feed(await (await owner("Ana")).create_table("Ana", NO_CLOCK, bots=["random"]), pace=lambda: 0)
    async with aclosing(feed.moments()) as moments:
        await until(moments, lambda moment: moment.view.turn)
        await feed.set_autopilot(bot="greedy")
        await feed.set_autopilot(switch_at_once=True)
        view = (await until(moments, lambda moment: moment.view.over)).view
    assert (view.match_ended.reason, view.autopilot.bot, view.autopilot.switch_at_once) == ("played", "greedy", True)


async def test_an_unknown_bot_or_seat_is_refused(owner):
    ana = await owner("Ana")
    feed = Feed(await ana.create_table("Ana", NO_CLOCK))
    with pytest.raises(Refusal, match="clever"):
        await feed.set_autopilot(bot="clever")
    with pytest.raises(Refusal):
        await anext(Feed(Seat(ana.service, Ticket(token="none"))).moments())
