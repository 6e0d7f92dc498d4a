"""One stay at a table: its events coming in, and the player's decisions going out."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from time import monotonic

from briscola.v1.events_pb2 import Event, Turn
from briscola_client.player import Refusal, Seat
from briscola_client.terminal.log import TableLog
from briscola_client.terminal.pacing import Pacer
from briscola_client.view.feed import STAND_IN, Feed
from briscola_client.view.fold import fold
from briscola_client.view.table import TableView


class Sitting:
    """What the table's screen draws, and what its keys act on. A rematch gets a new one."""

    def __init__(self, seat: Seat, show: Callable[[], None], *, decides: bool, pace: float) -> None:
        """`decides` is false when a bot given on the command line makes the seat's moves."""
        self.seat = seat
        self.decides = decides
        self._feed = Feed(seat, pace)
        self._pacer = Pacer(show, pace, decides=decides)
        self._resigned = False
        self._show = show
        self._answered: int | None = None

    @property
    def view(self) -> TableView:
        """The table as the screen shows it, which may be some moves behind the node."""
        return self._pacer.view

    @property
    def log(self) -> TableLog:
        return self._pacer.log

    @property
    def headline(self) -> str:
        return self._pacer.headline

    @property
    def bot_plays(self) -> bool:
        return bool(self._feed.view.autopilot.bot)

    @property
    def playing(self) -> bool:
        """Whether the user has cards in a match that is under way."""
        return self.view.in_play and not (self._feed.view.over or self._resigned)

    @property
    def turn(self) -> Turn | None:
        """The turn that is the user's to answer, unless a move for it is already on its way."""
        turn = self.view.turn
        return turn if self.decides and not self.bot_plays and turn and turn.id != self._answered else None

    @property
    def legal(self) -> tuple[str, ...]:
        """What the user may answer now."""
        return tuple(self.turn.legal) if self.turn else ()

    async def follow(self) -> None:
        """Keep the view up to date, until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._pacer.run())
            try:
                async with aclosing(self._feed.moments()) as moments:
                    async for moment in moments:
                        self._pacer.receive(moment)
            except Refusal as refusal:
                self._pacer.receive(fold(self.view, Event(closed=refusal.refused), monotonic()))

    def skip_pause(self) -> None:
        self._pacer.skip()

    async def answer(self, move: str, turn: Turn | None) -> None:
        """Answer a turn, if it is still open. However many keys are pressed, one move is sent."""
        if turn is None or turn is not self.turn:
            return
        self._answered = turn.id
        self._show()
        try:
            await self.seat.move(move, turn.id)
        except Refusal:
            self._answered = None
            self._show()
            raise

    async def resign(self) -> None:
        await self.seat.move("resign")
        self._resigned = True
        self._pacer.skip()

    async def let_bot_play(self, plays: bool) -> None:
        await self._feed.set_autopilot(bot=STAND_IN if plays else "")

    async def switch_at_once(self, at_once: bool) -> None:
        await self._feed.set_autopilot(switch_at_once=at_once)
