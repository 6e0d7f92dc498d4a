"""How `briscola verify` words a record that is not a plain, proved match."""

import json
from contextlib import aclosing
from pathlib import Path

from briscola.v1.game_pb2 import Settings
from briscola_client.cli.commands.verify import _verify
from briscola_client.local import open_player
from tests.client.cli.mistakes import refused


async def test_a_seat_that_changed_hands_is_named_for_whoever_finished_it(tmp_path, capsys):
    async with open_player(tmp_path) as player:
        seat = await player.create_table("Ana", Settings(turn_time_ms=0), lasting=True)
        await seat.add_guest("Cy")
        await seat.start()
        async with aclosing(seat.events(linger=True)) as events:
            async for event in events:
                if event.HasField("round_started"):
                    await seat.give_seat(1, bot="easy")
                    await seat.move("resign")
                elif record := event.match_ended.record:
                    break
    assert _verify(Path(record), as_json=False, named=False) and _verify(Path(record), as_json=True, named=False)
    *lines, fields = capsys.readouterr().out.splitlines()
    assert lines[1].startswith("Ana and Easy bot:") and lines[2] == "The seat of Cy was given to Easy bot."
    assert [json.loads(fields)[key] for key in ("names", "players", "provisional")] == [
        ["Ana", "Cy"],
        ["Ana", "Easy bot"],
        False,
    ]


def test_verify_refuses_what_is_no_record(tmp_path):
    assert "cannot be read" in refused("verify", tmp_path / "missing")
    assert "not a Briscola record" in refused("verify", __file__)
