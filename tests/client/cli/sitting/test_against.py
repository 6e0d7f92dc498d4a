"""`--against` with a bot of the user's own."""

import asyncio
from contextlib import AsyncExitStack, aclosing

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_client.cli.sitting.practice import HomePlayer
from tests.client.bots.programs import exec_bot, processes_left_under, python_bot
from tests.nodes import mover, until_played

LAST = "def choose(view):\n print('my move')\n return view.legal[-1]"


def test_play_against_a_file_in_every_other_seat_and_resume_after_a_kill(nodes, tmp_path):
    bot = python_bot(tmp_path, LAST, "mybot.py")
    first = nodes.start("Ana", "play", "--seats", 3, "--against", bot, policy=until_played(4))
    mover([first])
    assert first.wait("seated")["names"] == ["Ana", "mybot.py", "mybot.py 2"]
    first.kill()
    again = nodes.start("Ana", "resume")
    assert again.finish()["reason"] == "played"
    assert "my move" in again.errors() and "cheap" not in again.errors()
    assert not processes_left_under(tmp_path)


@pytest.mark.long
def test_a_series_against_a_program(nodes, tmp_path):
    host = nodes.start(
        "Ana",
        "host",
        "--bots",
        1,
        "--against",
        exec_bot(tmp_path),
        "--bot",
        "easy",
        "--matches",
        2,
        policy=lambda *_: None,
    )
    assert host.exit() == 0
    assert [ending["reason"] for ending in host.seen("match_ended")] == ["played"] * 2


async def test_the_bot_takes_up_a_rematch(owner, tmp_path):
    async with AsyncExitStack() as stack, asyncio.timeout(60):
        player = HomePlayer(await owner("Ana"), tmp_path / "Ana", stack, print)
        seat = await player.practise("Ana", Settings(), python_bot(tmp_path, LAST))
        for is_last in (False, True):
            async with aclosing(seat.events()) as events:
                async for event in events:
                    if event.HasField("turn"):
                        await seat.move(event.turn.legal[0], event.turn.id)
            assert event.match_ended.reason == "played"
            seat = seat if is_last else await seat.rematch()


@pytest.mark.parametrize(
    "words, advice",
    [("play --against missing.py", "Cannot read the bot missing.py"), ("host --bots 2 --against BOT", "room for 1")],
)
def test_a_mistake_is_refused_before_the_deal(nodes, tmp_path, words, advice):
    node = nodes.start("Ana", *(python_bot(tmp_path, LAST) if word == "BOT" else word for word in words.split()))
    assert (node.exit(), node.events) == (1, []) and advice in node.errors()
