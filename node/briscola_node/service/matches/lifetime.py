"""How far a match has come at this node, and the tasks that last as long as it runs."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from enum import IntEnum, auto
from typing import Any

from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Refusal
from briscola_node.service.runtime.bugs import closing_on_error
from briscola_node.service.runtime.tasks import Tasks


class Progress(IntEnum):
    """It only goes forward."""

    PLAYING = auto()
    DECIDED = auto()  # The ending is known, and on its way to the record and the ledger.
    ENDED = auto()  # Our clients have been shown the ending.
    PARTED = auto()  # No other node needs anything more from us.


class Lifetime:
    """A match can close at any point of its `progress`. If it is unfinished, it then stays in the journal."""

    def __init__(self, tasks: Tasks, closing: Callable[[], None], on_news: Callable[[], None]) -> None:
        """`closing` is called once, as the match closes. `on_news` is called then too, and when it has a verdict."""
        self.progress = Progress.PLAYING
        self.verdict: Verdict | None = None
        self.closed = False
        self.why: Refusal | None = None  # Why it closed.
        self.at_table = True  # An ended match outlasts its time at the table, for members that lack the ending.
        self._closing, self._on_news = closing, on_news
        self._tasks = Tasks(tasks)
        self._progressed = asyncio.Event()

    @property
    def over(self) -> bool:
        return self.progress >= Progress.DECIDED

    def advance(self, progress: Progress) -> None:
        self.progress = progress
        self._progressed.set()

    async def reached(self, progress: Progress) -> None:
        """Wait until the match has come so far, or has closed."""
        while self.progress < progress and not self.closed:
            self._progressed.clear()
            await self._progressed.wait()

    def note_verdict(self, verdict: Verdict) -> None:
        """The record is written. Either the ending is about to be shown, or the match may go on under a new charter."""
        self.verdict = verdict
        self._on_news()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.spawn(work)

    def close_on_error(self) -> contextlib.AbstractContextManager[None]:
        return closing_on_error(self.close)

    def close(self, why: Refusal | None = None) -> None:
        if not self.closed:
            self.closed, self.why = True, why
            self._progressed.set()
            self._closing()
            self._tasks.cancel()
            self._on_news()
