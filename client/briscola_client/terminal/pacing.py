"""Events come as fast as bots can play. This lets them into the picture at a speed that people can follow."""

from __future__ import annotations

import asyncio
import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from briscola.v1.events_pb2 import Event
from briscola_client.terminal.picture import Picture

THINK_S = 0.7
TRICK_S = 1.0
TRICK_PER_CARD_S = 0.25
SWITCH_S = 2.5
SCORE_S = 8.0
# Pauses may use up this share of a turn's clock, and no more.
CLOCK_SHARE = 0.2
# With more tricks than this waiting to be shown, the screen catches up at once.
TRICKS_BEHIND = 1


class Pacer:
    def __init__(self, picture: Picture, show: Callable[[], None], pace: float, *, decides: bool) -> None:
        """`pace` multiplies every pause."""
        self.picture = picture
        # Whether the last event has come, though it may not be shown yet.
        self.complete = False
        self._decides = decides
        self._show = show
        self._pace = pace
        self._backlog: deque[tuple[Event, float]] = deque()
        self._tricks_behind = 0
        self._show_by = math.inf
        self._stirred = asyncio.Event()
        self._skipping = False
        self._last_move = 0.0

    def receive(self, event: Event) -> None:
        now = monotonic()
        if event.HasField("said"):
            self.picture.apply(event, now)
            self._show()
            return
        self._backlog.append((event, now))
        self._tricks_behind += event.HasField("trick_won")
        self.complete |= event.WhichOneof("kind") in ("match_ended", "closed")
        if self._decides and event.turn.HasField("time_left_ms"):
            self._show_by = min(self._show_by, now + CLOCK_SHARE * event.turn.time_left_ms / 1000)
        self._stirred.set()

    def skip(self) -> None:
        """End the present pause."""
        self._skipping = True
        self._stirred.set()

    async def run(self) -> None:
        picture = self.picture
        while True:
            while not self._backlog:
                self._show_by = math.inf
                self._show()
                self._stirred.clear()
                await self._stirred.wait()
            event, at = self._backlog.popleft()
            kind = event.WhichOneof("kind")
            if kind == "played" and event.played.seat != picture.seat:
                await self._pause(THINK_S, since=self._last_move)
            elif kind == "round_started" and picture.score:
                await self._pause(SCORE_S, since=self._last_move)
            picture.apply(event, at)
            if kind == "trick_won":
                self._tricks_behind -= 1
                await self._pause(TRICK_S + TRICK_PER_CARD_S * picture.seats, since=monotonic())
                picture.gather()
            elif kind == "switched":
                await self._pause(SWITCH_S, since=monotonic())
                picture.gather()
            if kind in ("round_started", "played", "trick_won", "switched", "round_ended"):
                self._last_move = monotonic()

    async def _pause(self, length_s: float, *, since: float) -> None:
        self._skipping = False
        # Bots that play only each other, in this program, are there to be watched, however far ahead they run.
        exhibition = not self._decides and self.picture.alone
        while not self._skipping and (exhibition or self._tricks_behind <= TRICKS_BEHIND):
            left_s = min(since + length_s * self._pace, self._show_by) - monotonic()
            if left_s <= 0:
                return
            self._show()
            self._stirred.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(left_s):
                    await self._stirred.wait()
