"""Bots at real tables, on real nodes."""

import asyncio
import json
import shutil
import time
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from briscola.v1.events_pb2 import Event
from briscola.v1.game_pb2 import Settings
from briscola_client.bots.bot import Answer, Bot
from briscola_client.bots.seat import drive, play_seat
from briscola_client.local import open_player
from tests.client.bots.positions import turn
from tests.client.bots.programs import exec_bot, processes_left_under, python_bot

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"


@pytest.fixture
async def seats(tmp_path):
    """Two seats at one table, each on a node of its own."""
    async with (
        open_player(tmp_path / "ana", listen="127.0.0.1:0", discovery=False) as ana,
        open_player(tmp_path / "bo", listen="127.0.0.1:0", discovery=False) as bo,
    ):
        first = await ana.create_table("Ana", Settings())
        yield first, await bo.join_table(first.invite, "Bo")


async def play(seats, *specs):
    """The first seat's events, and all that was reported."""
    reports = []
    await asyncio.gather(*(play_seat(seat, spec, reports.append) for seat, spec in zip(seats, specs, strict=True)))
    return [event async for event in seats[0].events()], reports


async def first(seat, kind):
    return await anext(getattr(event, kind) async for event in seat.events() if event.HasField(kind))


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
async def test_the_examples_play_each_other(seats):
    events, reports = await play(seats, str(EXAMPLES / "thrifty.py"), f'exec:node "{EXAMPLES / "thrifty.js"}"')
    assert (events[-1].match_ended.reason, reports) == ("played", [])


async def test_the_table_goes_on_past_a_bot_that_crashes_and_the_cause_is_told(seats, tmp_path):
    crashing = "answer(turn['legal'][0]) if turn['stock'] == 34 else sys.exit('\\x1b[2Jno luck')"
    events, reports = await play(seats, exec_bot(tmp_path, crashing), "expert")
    assert events[-1].match_ended.reason == "played"
    fault = next(line for line in reports if "cheap move" in line)
    assert "status 1, after writing: \\x1b[2Jno luck" in fault
    marks = {(event.played_for.seat, event.played_for.by) for event in events if event.HasField("played_for")}
    assert marks == {(0, "bot"), (0, "fault"), (1, "bot")}


async def test_a_program_can_chat_offer_draws_and_hear_the_ending(seats, tmp_path):
    log = tmp_path / "ending"
    bot = exec_bot(
        tmp_path,
        "answer('offer_draw' if turn['can_offer_draw'] else turn['legal'][0], say='hola' * (turn['stock'] == 34))",
        f"'match_ended' in event and open({str(log)!r}, 'w').write(line)",
    )
    events, reports = await play(seats, bot, "greedy")
    assert sum(event.HasField("draw_declined") for event in events) == 20
    assert "hola" in [event.said.text for event in events]
    assert (json.loads(log.read_text())["match_ended"]["reason"], reports) == ("played", [])


async def test_a_node_stays_alive_to_the_table_while_its_bot_hangs_and_ends_the_bot_afterwards(seats, tmp_path):
    hung = python_bot(tmp_path, "def choose(view):\n while True: pass")
    playing = asyncio.gather(play_seat(seats[0], hung, print), play_seat(seats[1], "greedy", print))
    await first(seats[0], "turn")
    await seats[1].say("still there?")
    assert (await first(seats[0], "said")).text == "still there?"
    await seats[1].move("resign")
    await playing
    assert (await first(seats[0], "match_ended")).reason == "resigned"
    assert not processes_left_under(tmp_path)


@pytest.mark.long
async def test_signals_of_a_built_in_bot_and_of_a_file_reach_their_partners_alone(tmp_path):
    asking = python_bot(tmp_path, "def choose(view): return view.legal[0]\ndef signals(view): return ['play_low']")
    async with open_player(tmp_path / "ana", listen="127.0.0.1:0", discovery=False) as ana:
        seats = [await ana.create_table("Ana", Settings(seats=4, couples=True, signals=True, rules="italian"))]
        async with AsyncExitStack() as stack:
            for name in ("Bo", "Cy", "Di"):
                player = open_player(tmp_path / name, listen="127.0.0.1:0", discovery=False)
                seats.append(await (await stack.enter_async_context(player)).join_table(seats[0].invite, name))
            await play(seats, "expert", asking, "greedy", "greedy")
            heard = [
                [event.signalled async for event in seat.events() if event.HasField("signalled")] for seat in seats
            ]
    assert [{signal.seat for signal in signals} for signals in heard] == [{2}, {3}, {0}, {1}]
    assert len(heard[2]) >= 6
    assert {signal.signal for signal in heard[3]} == {"play_low"}


async def test_a_turn_that_comes_twice_is_asked_once_and_one_that_waited_has_less_time():
    asked, sent, answered = [], [], asyncio.Event()

    class Slow(Bot):
        def ask(self, view):
            asked.append((view.id, view.time_left_ms))
            time.sleep(0.1)
            return Answer("Ac")

    class Reconnected:
        async def events(self):
            for number in (1, 1, 2):
                yield Event(turn=turn(id=number, time_left_ms=60_000))
            await answered.wait()

        async def move(self, move, number, **marks):
            sent.append(number)
            if number == 2:
                answered.set()

    await drive(Reconnected(), Slow(), print)
    assert ([number for number, _ in asked], sent) == ([1, 2], [1, 1, 2])
    assert asked[1][1] <= 59_700
