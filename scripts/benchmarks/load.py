"""What a node uses of the machine: at many tables, over many matches, and at rest."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path

import psutil

from briscola.v1.game_pb2 import Settings
from briscola_client.player import Player, Seat, connect
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.rig import Rig

MB = 1 << 20


def tables() -> Iterator[Figure]:
    async def measure(at_once: int, batches: int) -> tuple[float, float]:
        async with _two_nodes() as (host, guest, process):
            await _play(host, guest, 1, rounds=1)
            before_s, before, peak, moves = _cpu_s(process), process.memory_info().rss, 0, 0
            for _ in range(batches):
                playing = asyncio.create_task(_play(host, guest, at_once, rounds=3))
                while not (await asyncio.wait([playing], timeout=0.2))[0]:
                    peak = max(peak, process.memory_info().rss)
                moves += playing.result()
            return 1000 * (_cpu_s(process) - before_s) / moves, (peak - before) / at_once / MB

    (few_ms, _), (many_ms, table_mb) = asyncio.run(measure(5, 10)), asyncio.run(measure(50, 1))
    yield Figure("CPU a move at 50 tables, beside 5", [many_ms], "ms", [few_ms], "1.3x")
    yield Figure("memory a table, at 50", [table_mb], "MB", reach="3 MB")


def memory() -> Iterator[Figure]:
    async def measure() -> list[tuple[float, int, int]]:
        used = []
        async with _two_nodes() as (host, guest, process):
            for matches in (50, 450):
                for _ in range(matches):
                    await _play(host, guest, 1, rounds=1)
                await asyncio.sleep(1)  # The last table takes a moment to close.
                used.append((process.memory_info().rss / MB, process.num_threads(), process.num_fds()))
        return used

    early, late = asyncio.run(measure())
    yield Figure("memory after 500 matches, beside 50", [late[0]], "MB", [early[0]], "1.1x")
    yield Figure("  threads", [late[1]], "", [early[1]], "level")
    yield Figure("  open files", [late[2]], "", [early[2]], "level")


def idle() -> Iterator[Figure]:
    with Rig() as rig:
        host = rig.start("Host", "host", "--seats", 4)
        for name in ("Ana", "Bo"):
            rig.wait(rig.start(name, "join", rig.wait(host, "table")["invite"]), "lobby")
        process = psutil.Process(host.process.pid)
        before_s = _cpu_s(process)
        rig.rest(20)
        yield Figure("an idle lobby of three, at its host", [100 * (_cpu_s(process) - before_s) / 20], "%", reach="1%")


def _cpu_s(process: psutil.Process) -> float:
    return process.cpu_times().user + process.cpu_times().system


@asynccontextmanager
async def _two_nodes() -> AsyncIterator[tuple[Player, Player, psutil.Process]]:
    """Two `briscola node` processes, and the first of them to measure."""
    with Rig() as rig:
        clients = [rig.start(name, "node") for name in ("Host", "Guest")]
        nodes = [rig.wait(client, "node") for client in clients]
        first, second = (connect(node["player"], Path(node["token_file"]).read_text().strip()) for node in nodes)
        async with first as host, second as guest:
            yield host, guest, psutil.Process(clients[0].process.pid)


async def _play(host: Player, guest: Player, at_once: int, rounds: int) -> int:
    """Play a match at each of so many tables, and count the cards played."""

    async def follow(seat: Seat) -> int:
        return sum([event.HasField("played") async for event in seat.events()])

    async def match() -> int:
        table = await host.create_table("Host", Settings(rounds=rounds), no_seat=True, bots=["greedy"])
        seat = await guest.join_table(table.invite, "", bot="greedy")
        moves = await follow(seat)
        await asyncio.gather(table.leave(), seat.leave())
        return moves

    return sum(await asyncio.gather(*(match() for _ in range(at_once))))
