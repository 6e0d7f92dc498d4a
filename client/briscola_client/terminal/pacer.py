"""Lets a table's moments onto the screen one by one, at the times that view/pacing.py gives."""

from __future__ import annotations

import asyncio
import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from briscola_client.terminal.log import TableLog
from briscola_client.view.fold import Moment
from briscola_client.view.narration import narrate
from briscola_client.view.pacing import SCORE_S, timing
from briscola_client.view.table import TableView

# With no turn clock, a player may read a round's score for as long as they like.
UNHURRIED_S = 3600.0
# With more tricks than this waiting to be shown, the screen catches up at once.
TRICKS_BEHIND = 1
# The time that is left before the next move is counted from the last of these.
_LANDMARKS = ("played", "bid", "passed", "round_started", "round_ended", "match_ended")


class Pacer:
    """A queue of moments, and the view of the one that is on the screen."""

    def __init__(self, show: Callable[[], None], pace: Callable[[], float]) -> None:
        """`pace()` multiplies every pause."""
        self.view = TableView()
        self.log = TableLog()
        # The sentence for a trick, a switch or a call, for as long as the screen rests on it.
        self.headline = ""
        self._show = show
        self._pace = pace
        self._backlog: deque[Moment] = deque()
        self._tricks_behind = 0
        # When the screen must have caught up with the queue.
        self._show_by_s = math.inf
        self._woken = asyncio.Event()
        self._skipping = False
        self._bot_plays = False
        self._last_move_s = 0.0

    def receive(self, moment: Moment) -> None:
        when = timing(moment)
        self._bot_plays = moment.view.bot_plays
        if when.at_once:
            self.log.write(moment)
            if moment.view.bot_plays != moment.before.bot_plays:
                # Whoever takes their seat back must see the table as it is, and not the bot's last moves.
                self._show_by_s = math.inf if self._bot_plays else -math.inf
                self.skip()
            self._show()
            return
        if moment.kind in ("match_ended", "closed") and self.view.round_ended:
            self.skip()
        self._backlog.append(moment)
        self._tricks_behind += moment.kind == "trick_won"
        if when.within_s is not None:
            self._show_by_s = min(self._show_by_s, monotonic() + when.within_s)
        self._woken.set()

    def skip(self) -> None:
        """End the present pause."""
        self._skipping = True
        self._woken.set()

    def put_result_away(self) -> None:
        """The next match need not wait for the last one's result to be read."""
        self._last_move_s = -math.inf
        self.skip()

    @property
    def result_was_read(self) -> bool:
        return monotonic() >= self._last_move_s + SCORE_S * self._pace()

    async def run(self) -> None:
        while True:
            while not self._backlog:
                self._show_by_s = math.inf
                self._show()
                self._woken.clear()
                await self._woken.wait()
            await self._play(self._backlog.popleft())

    async def _play(self, moment: Moment) -> None:
        kind, view, when = moment.kind, moment.view, timing(moment)
        if when.think_s:
            await self._pause(when.think_s, since_s=self._last_move_s)
        elif kind == "round_started" and self.view.round_ended:
            reads = view.seat is not None and not (self._bot_plays or view.settings.turn_time_ms)
            await self._pause(UNHURRIED_S if reads else SCORE_S, since_s=self._last_move_s)
        elif kind == "seated" and self.view.match_ended:
            await self._pause(SCORE_S, since_s=self._last_move_s)
        self.log.write(moment)
        self._tricks_behind -= kind == "trick_won"
        if when.rest_s:
            self.view, self.headline = moment.passing or view, narrate(moment)[0]
            await self._pause(when.rest_s, since_s=monotonic())
        self.view, self.headline = view, ""
        if when.rest_s or kind in _LANDMARKS:
            self._last_move_s = monotonic()

    async def _pause(self, length_s: float, *, since_s: float) -> None:
        self._skipping = False
        # When bots play only each other, on this machine, the user is there to watch them. So every trick is shown,
        # however far ahead they run.
        exhibition = self.view.program_plays and self.view.waits
        while not self._skipping and (exhibition or self._tricks_behind <= TRICKS_BEHIND):
            left_s = min(since_s + length_s * self._pace(), self._show_by_s) - monotonic()
            if left_s <= 0:
                return
            self._show()
            self._woken.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(left_s):
                    await self._woken.wait()
