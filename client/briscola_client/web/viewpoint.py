"""What one person's pages show. A viewpoint lasts while pages open and close, and goes along from table to table."""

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

# A new seat is first sent all the table's past events, with nothing to mark the last. Silence for this long is taken
# to mean that they have all come.
PAUSE_S = 0.05
# Of what came before the present match, only this many lines of chat are kept.
CHAT_LINES = 100
# A table at which no match is dealt, such as a tournament's, starts afresh after this many moments.
MOST_IDLE_MOMENTS = 200


class Viewpoint:
    """One person's seat, with every moment of its present match, for any number of pages to follow."""

    def __init__(self, on_change: Callable[[], None] = lambda: None) -> None:
        # Held while changing tables, so that two taps or two pages cannot take two seats.
        self.moving = asyncio.Lock()
        self._feed: Feed | None = None
        self._moments: list[Moment] = []
        self._arriving: list[Moment] = []
        self._on_change = on_change
        self._news = Changes()
        self._listener: asyncio.Task[None] | None = None

    @property
    def seat(self) -> Seat | None:
        return self._feed.seat if self._feed else None

    @property
    def view(self) -> TableView:
        return self._feed.view if self._feed else TableView()

    @property
    def busy(self) -> bool:
        """Whether the person is at a table that has a match in play or to come."""
        return self._feed is not None and _is_open(self.view)

    @property
    def in_match(self) -> bool:
        return self.view.started and not self.view.over

    @property
    def must_stay(self) -> bool:
        """Whether others count on the person: in a match, or in a tournament that is being played."""
        board = self.view.evening.board
        return self.in_match or (self.busy and board is not None and board.is_needed)

    @property
    def takes_guests(self) -> bool:
        """Whether the person is at a table that others may come to."""
        return self.busy and (self.view.evening.lasts or not self.view.solo)

    @property
    def removed(self) -> bool:
        return self.view.closed is not None and self.view.closed.code == Code.REMOVED

    def shares_table_with(self, other: Viewpoint) -> bool:
        return self.busy and other.busy and _table_of(self.view) == _table_of(other.view)

    async def sit(self, seat: Seat) -> None:
        """Follow this seat from now on. Refusal if the node does not know it."""
        feed = Feed(seat)
        stream = feed.moments()
        first = await anext(stream)
        await self.stop()
        self._arriving = [first]
        self._listener = asyncio.create_task(self._listen(feed, stream))
        for _pause in range(10):
            last = self._arriving[-1]
            await asyncio.sleep(PAUSE_S)
            if self._arriving[-1] is last:
                break
        self._feed, self._moments = feed, self._arriving
        self._changed()

    async def leave(self) -> None:
        if seat := self.seat:
            await self.stop()
            self._feed, self._moments, self._arriving = None, [], []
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
        await self._fed.set_autopilot(bot=autopilot.bot, switch_at_once=autopilot.switch_at_once)

    async def set_away(self, away: bool) -> None:
        if self.seat and self.view.evening.lasts:
            with contextlib.suppress(Refusal):  # The table has closed.
                await self.seat.set_away(away)

    async def signal(self, signal: str) -> None:
        await self._fed.signal(signal)

    async def hint(self) -> None:
        await self._fed.hint()

    @property
    def _fed(self) -> Feed:
        if not self._feed:
            raise Refusal("You are not at a table.", Code.NOT_SEATED)
        return self._feed

    async def follow(self) -> AsyncGenerator[tuple[bool, list[Moment]], None]:
        """All the moments so far, then each addition. True marks a fresh start: another match or table, or none."""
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

    async def _listen(self, feed: Feed, stream: AsyncGenerator[Moment, None]) -> None:
        async with contextlib.aclosing(stream):
            async for moment in stream:
                another_match = moment.kind in ("seated", "returned") and moment.before.started
                if another_match or (not moment.view.started and len(self._arriving) > MOST_IDLE_MOMENTS):
                    chat = [earlier for earlier in self._arriving if earlier.kind == "said"]
                    self._arriving = [self._arriving[0], *chat[-CHAT_LINES:]]
                self._arriving.append(moment)
                if self._feed is feed:
                    self._moments = self._arriving
                    self._news.note()
                    if _is_open(moment.view) != _is_open(moment.before):
                        self._on_change()

    def _changed(self) -> None:
        self._news.note()
        self._on_change()


def _is_open(view: TableView) -> bool:
    return view.closed is None and (view.evening.lasts or not view.over)


def _table_of(view: TableView) -> str:
    return view.evening.table.table_id or (view.reached.invite if view.reached else "")
