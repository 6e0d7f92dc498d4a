"""Events come as fast as bots can play. This lets them onto the screen at a speed that people can follow."""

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
from briscola_client.view.table import TableView

THINK_S = 0.7
TRICK_S = 1.0
TRICK_PER_CARD_S = 0.25
NEWS_S = 2.5
SCORE_S = 8.0
# A player reads a round's score for as long as they like, unless their clock runs.
UNHURRIED_S = 3600.0
# Pauses may use up this share of a turn's clock, and no more.
CLOCK_SHARE = 0.2
# With more tricks than this waiting to be shown, the screen catches up at once.
TRICKS_BEHIND = 1
# The screen rests on these, with their sentence beneath the felt.
_HEADLINES = ("trick_won", "switched", "called", "partner_revealed")
_MOVES = ("played", "bid", "passed", "called")
# Whatever stops the play, or starts it again, must not wait behind a score that is being read.
_URGENT = ("paused", "pause_asked", "unpaused", "grace_over", "deserted", "seat_replaced")


class Pacer:
    """A queue of moments, and the view of the one that is on the screen."""

    def __init__(self, show: Callable[[], None], pace: Callable[[], float], *, decides: bool) -> None:
        """`pace()` multiplies every pause. `decides` is false when the user only watches a bot play their seat."""
        self.view = TableView()
        self.log = TableLog()
        # The sentence for a trick, a switch or a call, for as long as the screen rests on it.
        self.headline = ""
        self._decides = decides
        self._show = show
        self._pace = pace
        self._backlog: deque[Moment] = deque()
        self._tricks_behind = 0
        self._show_by_s = math.inf
        self._woken = asyncio.Event()
        self._skipping = False
        self._catching_up = False
        self._bot_plays = False
        self._last_move_s = 0.0

    def receive(self, moment: Moment) -> None:
        if moment.kind in ("said", "autopilot"):  # These are no part of the play, so they do not wait behind it.
            self.log.write(moment)
            if moment.view.autopilot.bot != moment.before.autopilot.bot:
                self._bot_plays = bool(moment.view.autopilot.bot)
                # Whoever takes their seat back must see the table as it is, and not the bot's last moves.
                self._catching_up = not self._bot_plays
                self.skip()
            self._show()
            return
        if moment.kind in ("match_ended", "closed") and self.view.round_ended:
            self.skip()
        # A puzzle or a second try begins with all the moves that led to its position.
        led_up = moment.kind == "seated" and moment.view.exercise not in ("", "lesson")
        self._catching_up |= led_up or moment.kind in _URGENT
        self._backlog.append(moment)
        self._tricks_behind += moment.kind == "trick_won"
        turn = moment.event.turn
        if self._decides and turn.HasField("time_left_ms"):
            self._show_by_s = min(self._show_by_s, monotonic() + CLOCK_SHARE * turn.time_left_ms / 1000)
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
                self._show_by_s, self._catching_up = math.inf, False
                self._show()
                self._woken.clear()
                await self._woken.wait()
            await self._play(self._backlog.popleft())

    async def _play(self, moment: Moment) -> None:
        kind, view = moment.kind, moment.view
        if kind in _MOVES and getattr(moment.event, kind).seat != view.seat:
            await self._pause(THINK_S, since_s=self._last_move_s)
        elif kind == "round_started" and self.view.round_ended:
            reads = self._decides and view.seat is not None and not (self._bot_plays or view.settings.turn_time_ms)
            await self._pause(UNHURRIED_S if reads else SCORE_S, since_s=self._last_move_s)
        elif kind == "seated" and self.view.match_ended:
            await self._pause(SCORE_S, since_s=self._last_move_s)
        self.log.write(moment)
        self._tricks_behind -= kind == "trick_won"
        if kind in _HEADLINES:
            self.view, self.headline = moment.passing or view, narrate(moment)[0]
            length_s = TRICK_S + TRICK_PER_CARD_S * len(view.seats) if kind == "trick_won" else NEWS_S
            await self._pause(length_s, since_s=monotonic())
        self.view, self.headline = view, ""
        if kind in (*_MOVES, *_HEADLINES, "round_started", "round_ended", "match_ended"):
            self._last_move_s = monotonic()

    async def _pause(self, length_s: float, *, since_s: float) -> None:
        self._skipping = False
        # When bots play only each other, on this machine, the user is there to watch them. So every trick is shown,
        # however far ahead they run.
        exhibition = not self._decides and self.view.waits
        while not (self._skipping or self._catching_up) and (exhibition or self._tricks_behind <= TRICKS_BEHIND):
            left_s = min(since_s + length_s * self._pace(), self._show_by_s) - monotonic()
            if left_s <= 0:
                return
            self._show()
            self._woken.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(left_s):
                    await self._woken.wait()
