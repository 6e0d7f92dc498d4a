"""A live seat, as a screen follows it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine
from contextlib import aclosing, suppress
from time import monotonic

from briscola.v1.events_pb2 import Autopilot, Event, Turn
from briscola.v1.game_pb2 import Signalled
from briscola_client.bots import built_in, signals_of
from briscola_client.player import Refusal, Seat
from briscola_client.view import coaching, pacing
from briscola_client.view.fold import Moment, fold
from briscola_client.view.signal_log import SignalLogger
from briscola_client.view.table import TableView


class Feed:
    """Folds a seat's events as they arrive, and lets a bot stand in for the seat's player.

    The node has an autopilot of its own, but at a table of bots that would finish the match before anybody could take
    the seat back. So the stand-in plays from here, at a person's speed, and only trump switches are left to the node.
    """

    def __init__(self, seat: Seat, pace: Callable[[], float] = lambda: 1, *, decides: bool = True) -> None:
        """`pace()` multiplies the stand-in's pauses. `decides` is false when a program makes the seat's moves."""
        self.seat = seat
        # The table as it is now. A screen may still be showing an older view.
        self.view = TableView(program_plays=not decides)
        self._pace = pace
        self._moments: asyncio.Queue[Moment | None] = asyncio.Queue()
        self._changing = asyncio.Lock()
        self._switch_at_once = False
        self._bot = ""
        self._choose: Callable[[Turn], str] | None = None
        self._moves: set[asyncio.Task[None]] = set()
        self._last_move_s: float | None = None
        self._signals = SignalLogger()

    async def moments(self) -> AsyncGenerator[Moment, None]:
        """Every moment from the table's first, until the seat is left. The stand-in plays while this is being read.

        Raises Refusal if the node does not know the seat. A later refusal is given as the table's closing.
        """
        listening = asyncio.create_task(self._listen())
        listening.add_done_callback(lambda task: self._moments.put_nowait(None))
        try:
            while moment := await self._moments.get():
                yield moment
            listening.result()
        finally:
            self._choose = None
            tasks = [listening, *self._moves]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def set_autopilot(self, *, bot: str | None = None, switch_at_once: bool | None = None) -> None:
        """Change who decides for the seat. What is left out stays as it is.

        `bot` is the built-in bot that is to stand in, or empty to take the seat back.
        """
        async with self._changing:
            at_once = self._switch_at_once if switch_at_once is None else switch_at_once
            bot = self._bot if bot is None else bot
            choose = await asyncio.to_thread(built_in, bot) if bot else None
            await self.seat.set_autopilot(switch_at_once=at_once)
            self._switch_at_once = at_once
            if bot != self._bot:
                self._bot, self._choose, self._last_move_s = bot, choose, None
                self._take(Event(autopilot=Autopilot(bot=bot, switch_at_once=at_once)))

    async def signal(self, word: str) -> None:
        """Signal to the viewer's partners. The node tells only them, so the viewer's own copy is made here."""
        await self.seat.signal(word)
        if (seat := self.view.seat) is not None:
            self._take(Event(signalled=Signalled(seat=seat, signal=word)))

    async def hint(self) -> None:
        """Ask the coach about the open turn. Its answer comes as an `advice` moment."""
        turn, advice = self.view.turn, await coaching.hint(self.view)
        if self.view.turn is turn:
            self._take(advice)

    async def _listen(self) -> None:
        try:
            async with aclosing(self.seat.events(linger=True)) as events:
                async for event in events:
                    if event.HasField("autopilot"):
                        self._switch_at_once = event.autopilot.switch_at_once
                        # The stand-in plays from here, so the node's event does not name it.
                        event.autopilot.bot = self._bot or event.autopilot.bot
                    if self._bot and (
                        event.HasField("returned") or (event.HasField("seated") and self.view.match_ended)
                    ):
                        await self.set_autopilot(bot="")  # It was asked to stand in for one match.
                    if event.HasField("match_ended"):
                        await self._signals.keep(event.match_ended.record, self.view.seat)
                    self._take(event)
        except Refusal as refusal:
            if self.view.reached is None:
                raise
            self._take(Event(closed=refusal.refused))

    def _take(self, event: Event) -> None:
        moment = fold(self.view, event, monotonic())
        self.view = moment.view
        self._signals.note(moment)
        if moment.kind == "drew" and self._bot and self.view.signals_allowed and self.view.stock:
            self._begin(self._signal_all(signals_of(self._bot, self.view.cards, self.view.trump)))
        self._moments.put_nowait(moment)
        begins = moment.view.autopilot.bot != moment.before.autopilot.bot
        if self._choose and self.view.turn and (begins or moment.kind == "turn"):
            self._begin(self._move(self._choose, self.view.turn))

    def _begin(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._moves.add(task)
        task.add_done_callback(self._moves.discard)

    async def _signal_all(self, words: list[str]) -> None:
        with suppress(Refusal):  # The round has just ended.
            for word in words:
                await self.signal(word)

    async def _move(self, choose: Callable[[Turn], str], turn: Turn) -> None:
        await asyncio.sleep(self._pause_s())
        move = await asyncio.to_thread(choose, turn)
        if self._choose and self.view.turn is turn:
            self._last_move_s = monotonic()
            with suppress(Refusal):  # The turn has just closed.
                await self.seat.move(move, turn.id, by_bot=True)

    def _pause_s(self) -> float:
        if self._last_move_s is None:
            return 0
        now_s, deadline_s = monotonic(), self.view.waiting.deadline_s
        pause_s = self._last_move_s + self._pace() * pacing.whole_trick_s(len(self.view.seats)) - now_s
        return pause_s if deadline_s is None else min(pause_s, pacing.STAND_INS_CLOCK_SHARE * (deadline_s - now_s))
