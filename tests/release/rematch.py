"""A program in which two nodes play a match and a rematch: python rematch.py FOLDER. It prints each one's events."""

import asyncio
import json
import sys
from contextlib import aclosing
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from briscola_client.local import open_player


async def follow(seat, told, last, after=0):
    """Play, up to an event of the `last` kind. Gives the number of that event."""
    async with aclosing(seat.events(after=after, linger=True)) as events:
        async for event in events:
            after += 1
            told.append(
                MessageToDict(event, always_print_fields_with_no_presence=True, preserving_proto_field_name=True)
            )
            if event.HasField("turn"):
                await seat.move(event.turn.legal[0], event.turn.id)
            if event.HasField(last):
                return after
    raise AssertionError(f"The events ended with no {last}.")


async def main(folder):
    told = {"Ana": [], "Bo": []}

    async def play(*seats):
        return await asyncio.gather(*map(follow, seats, told.values(), ["match_ended"] * 2))

    async with open_player(folder / "Ana") as anas_node, open_player(folder / "Bo") as bos_node:
        ana = await anas_node.create_table("Ana")
        bo = await bos_node.join_table(ana.invite, "Bo")
        _, ended = await play(ana, bo)
        ana = await ana.rematch()
        await follow(bo, told["Bo"], "rematch_offered", after=ended)
        await play(ana, await bo.rematch())
    return told


if __name__ == "__main__":
    print(json.dumps(asyncio.run(main(Path(sys.argv[1])))))
