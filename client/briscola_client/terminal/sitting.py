"""One stay at a table: its events coming in, and the player's decisions going out."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from briscola.v1.events_pb2 import Event, Turn
from briscola_client.player import Refusal, Seat
from briscola_client.terminal.pacing import THINK_S, Pacer
from briscola_client.terminal.picture import Picture

STAND_IN = "expert"


class Sitting:
    def __init__(self, seat: Seat, show: Callable[[], None], *, decides: bool, practice: bool, pace: float) -> None:
        self.seat = seat
        self.decides = decides
        self.picture = Picture(practice=practice)
        self.pacer = Pacer(self.picture, self._changed, pace, decides=decides)
        self.bot_plays = False
        self._resigned = False
        self._show = show
        self._pace = pace
        self._answered: int | None = None
        self._stirred = asyncio.Event()

    @property
    def playing(self) -> bool:
        """Whether the user has cards in a match that is under way."""
        return self.picture.started and self.picture.seat is not None and not (self.pacer.complete or self._resigned)

    @property
    def can_rematch(self) -> bool:
        picture = self.picture
        hosts = picture.lobby is not None and picture.lobby.hosting
        return not picture.closed and picture.over and (picture.seat is not None or hosts)

    @property
    def turn(self) -> Turn | None:
        """The open turn, unless a move for it is already on its way."""
        turn = self.picture.turn
        return turn if self.decides and turn and turn.id != self._answered else None

    @property
    def legal(self) -> tuple[str, ...]:
        """What the user may answer now."""
        return tuple(self.turn.legal) if self.turn and not self.bot_plays else ()

    @property
    def can_offer_draw(self) -> bool:
        return bool(self.legal and self.turn and self.turn.can_offer_draw)

    async def follow(self) -> None:
        """Keep the picture up to date, until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.pacer.run())
            tasks.create_task(self._stand_in())
            try:
                async for event in self.seat.events(linger=True):
                    self.pacer.receive(event)
            except Refusal as refusal:
                self.pacer.receive(Event(closed=refusal.refused))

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
        self.pacer.skip()

    def let_bot_play(self, plays: bool) -> None:
        self.bot_plays = plays
        self._changed()

    def _changed(self) -> None:
        self._stirred.set()
        self._show()

    async def _stand_in(self) -> None:
        """Decide here, not in the node: at a table of bots the node would finish before the seat was taken back."""
        while True:
            await self._stirred.wait()
            self._stirred.clear()
            if not (self.bot_plays and (turn := self.turn)):
                continue
            deadline = self.picture.deadline
            await asyncio.sleep(0 if deadline and deadline - monotonic() < 5 else THINK_S * self._pace)
            move = await asyncio.to_thread(_choose, turn)
            if self.bot_plays:
                with suppress(Refusal):  # The turn has just closed.
                    await self.answer(move, turn)


def _choose(turn: Turn) -> str:
    from briscola_client.bots import built_in

    return built_in(STAND_IN)(turn)
