"""A Swiss of 64 phones at one laptop. Each phone is a page's WebSocket, from a loopback address of its own."""

from __future__ import annotations

import asyncio
import contextlib
import random
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import psutil

from scripts.benchmarks.figures import Figure
from scripts.benchmarks.rig import Client, Rig

GUESTS, ROUNDS = 64, 6
# Several times quicker than people play, so that a run is short and the node has more to do than at any club.
THINK_S = (0.25, 0.75)
MB = 1 << 20


def tournament() -> Iterator[Figure]:
    with Rig() as rig:
        host = rig.start("Host", "host", "--no-seat", "--guests", "--lasting")
        alone, _ = asyncio.run(_play(rig, host, guests=2, matches=2, starts=True))
    with Rig() as rig:
        plan = "--tournament", "swiss", "--entrants", GUESTS, "--games", ROUNDS, "--break", 0
        crowded, peak = asyncio.run(_play(rig, rig.start("Host", "host", *plan, "--guests"), GUESTS, ROUNDS))
    yield Figure(f"a move in a Swiss of {GUESTS} guests, beside a lone table", crowded, "ms", alone, "2x")
    yield Figure("  the most memory that its node took", [peak / MB], "MB", reach="300 MB")


async def _play(rig: Rig, host: Client, guests: int, matches: int, *, starts: bool = False) -> tuple[list[float], int]:
    """Gives the milliseconds from each card's tap to the opponent's page, and the node's largest size in bytes."""
    url, sent, times = rig.wait(host, "table")["guest_url"], dict[str, float](), list[float]()
    process, peak = psutil.Process(host.process.pid), 0
    playing = asyncio.gather(*(_Phone(number, sent, times).play(url, matches) for number in range(guests)))
    while not (await asyncio.wait([playing], timeout=0.2))[0]:
        peak = max(peak, process.memory_info().rss)
        rig.rest(0.0001)  # The node's output must be read.
        evening = host.last["evening"] if starts else {}
        if evening.get("state") == "between" and "cannot_start" not in evening and host.process.stdin:
            host.process.stdin.write(b'{"arrange": {"start": true}}\n')
    playing.result()
    return times, peak


class _Phone:
    def __init__(self, number: int, sent: dict[str, float], times: list[float]) -> None:
        """`sent` has when each card was tapped, by its match and its code."""
        self._number, self._sent, self._times = number, sent, times
        self._view: dict[str, Any] = {}

    async def play(self, url: str, matches: int) -> None:
        parts, ended = urlsplit(url), set[str]()
        origin = f"http://{parts.netloc}"
        connector = aiohttp.TCPConnector(local_addr=(f"127.0.1.{1 + self._number}", 0))
        async with (
            aiohttp.ClientSession(connector=connector) as http,
            http.ws_connect(f"{origin}/socket", origin=origin, max_msg_size=0) as socket,
            asyncio.TaskGroup() as moves,
        ):
            await socket.send_json({"token": "", "key": parts.fragment, "languages": ["en"]})
            await socket.send_json({"id": 0, "call": "Sit", "fields": {"name": f"Guest{self._number}"}})
            async for message in socket:
                now = time.perf_counter()
                for entry in message.json().get("events", ()):
                    self._view = entry.get("view", self._view)
                    if entry["kind"] == "played" and entry["event"]["played"]["seat"] != self._view["seat"]:
                        with contextlib.suppress(KeyError):  # The node plays a last card by itself.
                            tapped = self._sent.pop(self._view["match_id"] + entry["event"]["played"]["card"])
                            self._times.append(1000 * (now - tapped))
                    elif entry["kind"] == "turn":
                        moves.create_task(self._move(socket, entry["event"]["turn"]))
                    elif entry["kind"] == "match_ended":
                        if entry["event"]["match_ended"]["reason"] != "played":
                            raise RuntimeError(f"A match was not played out: {entry['event']}")
                        ended.add(self._view["match_id"])
                if len(ended) == matches:
                    return
        raise RuntimeError("The node closed a page's connection.")

    async def _move(self, socket: aiohttp.ClientWebSocketResponse, turn: dict[str, Any]) -> None:
        await asyncio.sleep(random.uniform(*THINK_S))
        move = turn["legal"][0]
        self._sent[self._view["match_id"] + move] = time.perf_counter()
        await socket.send_json({"id": turn["id"], "call": "Send", "fields": {"move": move, "turn": turn["id"]}})
