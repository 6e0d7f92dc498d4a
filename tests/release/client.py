"""A program written against the release's Python client: python client.py ADDRESS TOKEN_FILE."""

import asyncio
import json
import sys
from pathlib import Path

from briscola.v1.game_pb2 import Settings
from briscola_client.player import Refusal, connect


async def refusal(call):
    try:
        await call
    except Refusal as refused:
        return type(refused).__name__


async def play_out(seat):
    async for event in seat.events():
        if event.HasField("turn"):
            assert await refusal(seat.move("no such card", event.turn.id)) == "Refusal"
            await seat.move(event.turn.legal[0], event.turn.id)
        elif event.HasField("match_ended"):
            return event.match_ended


async def main(address, token):
    async with connect(address, "a wrong token") as stranger:
        wrong_token = await refusal(stranger.profile())
    async with connect(address, token) as player:
        nine_seats = await refusal(player.create_table("Ana", Settings(seats=9)))
        seat = await player.create_table("Ana", Settings(seats=3, rules="italian"), bots=["greedy", "random"])
        endings = [await play_out(seat)]
        seat = await seat.rematch()
        endings.append(await play_out(seat))
        await seat.leave()
        return {
            "refusals": [wrong_token, nine_seats],
            "reasons": [ending.reason for ending in endings],
            "records": sorted(ending.record for ending in endings),
            "history": sorted(match.record for match in (await player.history()).matches),
            "unfinished": len(await player.unfinished()),
            "chips": (await player.profile()).chips,
        }


if __name__ == "__main__":
    print(json.dumps(asyncio.run(main(sys.argv[1], Path(sys.argv[2]).read_text().strip()))))
