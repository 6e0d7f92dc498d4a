"""Where one person sits. A place outlives its pages, which come and go, and its seat, which a rematch replaces."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import AsyncGenerator, Callable
from typing import NamedTuple

from briscola.v1.events_pb2 import Autopilot, Event
from briscola_client.bots import built_in
from briscola_client.player import Refusal, Seat
from briscola_client.web.standin import stand_in

# A table's past comes in a burst with no mark at its end, so a pause this long is taken for one.
PAUSE_S = 0.05


class Heard(NamedTuple):
    event: Event
    # When it came, by time.monotonic: a page that comes late needs the true time left on a clock.
    at_s: float


class Place:
    def __init__(self, on_change: Callable[[], None] = lambda: None) -> None:
        self.seat: Seat | None = None
        self.heard: list[Heard] = []
        # At a table whose match has yet to end.
        self.busy = False
        # Held while changing tables, so that two taps or two pages cannot take two seats.
        self.moving = asyncio.Lock()
        self._on_change = on_change
        self._news = asyncio.Event()
        self._listener: asyncio.Task[None] | None = None
        self._stand_in: asyncio.Task[None] | None = None
        self._bot = ""

    async def sit(self, seat: Seat) -> None:
        """Follow this seat from now on. Refusal if the node does not know it."""
        events = seat.events(linger=True)
        heard = [Heard(await anext(events), time.monotonic())]
        await self.stop()
        self._listener = asyncio.create_task(self._listen(events, heard))
        for _pause in range(10):
            count = len(heard)
            await asyncio.sleep(PAUSE_S)
            if len(heard) == count:
                break
        self.seat, self.heard = seat, heard
        self.busy = not any(_is_ending(event) for event, _at_s in heard)
        self._changed()

    async def stand(self) -> None:
        await self.stop()
        self.seat, self.heard, self.busy = None, [], False
        self._changed()

    async def stop(self) -> None:
        tasks = [task for task in (self._listener, self._stand_in) if task]
        self._listener, self._stand_in, self._bot = None, None, ""
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def set_autopilot(self, seat: Seat, autopilot: Autopilot) -> None:
        """The node takes the switches, and a stand-in here plays the cards."""
        choose = await asyncio.to_thread(built_in, autopilot.bot) if autopilot.bot else None
        await seat.set_autopilot(switch_at_once=autopilot.switch_at_once)
        if autopilot.bot != self._bot:
            if self._stand_in:
                self._stand_in.cancel()
            self._bot = autopilot.bot
            self._stand_in = asyncio.create_task(stand_in(seat, choose)) if choose else None
            self._hear(Event(autopilot=autopilot), self.heard)

    async def follow(self) -> AsyncGenerator[tuple[bool, list[Heard]], None]:
        """All that has been heard, then each addition. True marks a fresh start: another table, or none."""
        heard, told = None, 0
        while True:
            if fresh := heard is not self.heard:
                heard, told = self.heard, 0
            news = self.heard[told:]
            told += len(news)
            if fresh or news:
                yield fresh, news
            else:
                await self._news.wait()

    async def _listen(self, events: AsyncGenerator[Event, None], heard: list[Heard]) -> None:
        try:
            async with contextlib.aclosing(events):
                async for event in events:
                    self._hear(event, heard)
        except Refusal as refusal:
            self._hear(Event(closed=refusal.refused), heard)

    def _hear(self, event: Event, heard: list[Heard]) -> None:
        if event.HasField("autopilot") and self._bot:
            event.autopilot.bot = self._bot
        heard.append(Heard(event, time.monotonic()))
        self._wake()
        if _is_ending(event):
            self.busy = False
            self._on_change()

    def _changed(self) -> None:
        self._wake()
        self._on_change()

    def _wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()


def _is_ending(event: Event) -> bool:
    return event.WhichOneof("kind") in ("match_ended", "closed")
