"""Whether a node that stays at one table for a long evening grows."""

import asyncio
from collections.abc import Iterator
from contextlib import aclosing
from pathlib import Path

import psutil

from briscola.v1.evening_pb2 import TableOptions
from briscola_client.player import Seat, connect
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.rig import Rig

EARLY, LATE = 50, 200
MB = 1024 * 1024


def evening(early: int = EARLY, late: int = LATE) -> Iterator[Figure]:
    """Two `briscola node` processes play at one table and chat, while a guest of the keeper's watches."""
    used = asyncio.run(_measure(early, late))
    for node, name in enumerate(("keeper", "other node")):
        before, after = used[early][node], used[late][node]
        yield Figure(f"one table's {name} after {late} matches, beside {early}", [after[0]], "MB", [before[0]], "1.1x")
        yield Figure("  threads", [after[1]], "", [before[1]], "level")
        yield Figure("  open files", [after[2]], "", [before[2]], "level")


async def _measure(early: int, late: int) -> dict[int, list[tuple[float, int, int]]]:
    used = {}
    with Rig() as rig:
        clients = [rig.start(name, "node") for name in ("Host", "Guest")]
        processes = [psutil.Process(client.process.pid) for client in clients]
        nodes = [rig.wait(client, "node") for client in clients]
        first, second = (connect(node["player"], Path(node["token_file"]).read_text().strip()) for node in nodes)
        async with first as keeper, second as other:
            host = await keeper.create_table("Host", lasting=True, options=TableOptions(rotation="take_turns"))
            seats = [host, await other.join_table(host.invite, "Guest", lasting=True)]
            seats.append(await host.add_guest("", watch=True))
            for match in range(1, late + 1):
                numbers = [(await seat.view()).number for seat in seats]
                await host.start()
                await asyncio.gather(*map(_play, seats, numbers))
                if match % 10 == 0:
                    await seats[1].say(f"That was match {match}.")
                if match in (early, late):
                    await asyncio.sleep(2)  # The last match takes a moment to close.
                    used[match] = [(p.memory_info().rss / MB, p.num_threads(), p.num_fds()) for p in processes]
            assert (await host.view()).evening.matches == late
    return used


async def _play(seat: Seat, after: int) -> None:
    """Make the first legal move at each turn, until the table is between matches again."""
    ended = False
    async with aclosing(seat.events(after=after, linger=True)) as events:
        async for event in events:
            if event.HasField("turn"):
                await seat.move(event.turn.legal[0], event.turn.id)
            ended |= event.HasField("match_ended")
            if ended and event.evening.state == "between":
                return
