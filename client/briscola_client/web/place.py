"""Where one person sits. A place outlives its pages, which come and go, and its seat, which a rematch replaces."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Callable

from briscola.v1.events_pb2 import Autopilot
from briscola_client.player import Refusal, Seat
from briscola_client.view.feed import Feed
from briscola_client.view.fold import Moment
from briscola_client.view.table import TableView
from briscola_client.web.changes import Changes
from briscola_node.refusal import Code

# A table's past comes in a burst with no mark at its end, so a pause this long is taken for one.
PAUSE_S = 0.05


class Place:
    """One person's seat, with every moment of its table so far, for any number of pages to follow."""

    def __init__(self, on_change: Callable[[], None] = lambda: None) -> None:
        # Held while changing tables, so that two taps or two pages cannot take two seats.
        self.moving = asyncio.Lock()
        self._feed: Feed | None = None
        self._moments: list[Moment] = []
        self._on_change = on_change
        self._news = Changes()
        self._listener: asyncio.Task[None] | None = None

    @property
    def seat(self) -> Seat | None:
        return self._feed.seat if self._feed else None

    @property
    def busy(self) -> bool:
        """Whether the person is at a table whose match has yet to end."""
        return self._feed is not None and not self._feed.view.over

    @property
    def in_lobby(self) -> bool:
        return self._view.in_lobby

    @property
    def in_match(self) -> bool:
        return self._view.started and not self._view.over

    @property
    def has_cards(self) -> bool:
        return self._view.seat is not None

    @property
    def solo(self) -> bool:
        return self._view.solo

    @property
    def takes_guests(self) -> bool:
        """Whether the person is at a table that others may come to."""
        return self.busy and not self.solo

    @property
    def removed(self) -> bool:
        return self._view.closed is not None and self._view.closed.code == Code.REMOVED

    @property
    def _view(self) -> TableView:
        return self._feed.view if self._feed else TableView()

    def shares_table_with(self, other: Place) -> bool:
        return self.busy and other.busy and self.invite == other.invite

    @property
    def invite(self) -> str:
        return self._view.reached.invite if self._view.reached else ""

    async def sit(self, seat: Seat) -> None:
        """Follow this seat from now on. Refusal if the node does not know it."""
        feed = Feed(seat)
        stream = feed.moments()
        moments = [await anext(stream)]
        await self.stop()
        self._listener = asyncio.create_task(self._listen(stream, moments))
        for _pause in range(10):
            count = len(moments)
            await asyncio.sleep(PAUSE_S)
            if len(moments) == count:
                break
        self._feed, self._moments = feed, moments
        self._changed()

    async def leave(self) -> None:
        if seat := self.seat:
            await self.stop()
            self._feed, self._moments = None, []
            self._changed()
            # A table that has closed may have forgotten the ticket already.
            with contextlib.suppress(Refusal):
                await seat.leave()

    async def stop(self) -> None:
        if listener := self._listener:
            self._listener = None
            listener.cancel()
            await asyncio.gather(listener, return_exceptions=True)

    async def set_autopilot(self, autopilot: Autopilot) -> None:
        if not self._feed:
            raise Refusal("You are not at a table.", Code.NOT_SEATED)
        await self._feed.set_autopilot(bot=autopilot.bot, switch_at_once=autopilot.switch_at_once)

    async def follow(self) -> AsyncGenerator[tuple[bool, list[Moment]], None]:
        """All the moments so far, then each addition. True marks a fresh start: another table, or none."""
        moments, told = None, 0
        while True:
            if fresh := moments is not self._moments:
                moments, told = self._moments, 0
            news = self._moments[told:]
            told += len(news)
            if fresh or news:
                yield fresh, news
            else:
                await self._news.wait()

    async def _listen(self, stream: AsyncGenerator[Moment, None], moments: list[Moment]) -> None:
        async with contextlib.aclosing(stream):
            async for moment in stream:
                moments.append(moment)
                self._news.note()
                if moment.view.over and not moment.before.over:
                    self._on_change()

    def _changed(self) -> None:
        self._news.note()
        self._on_change()
