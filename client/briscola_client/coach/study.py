"""A home's latest matches, as the coach studies them for the profile and for puzzles."""

from __future__ import annotations

import asyncio
from pathlib import Path
from typing import Protocol

from briscola.v1.player_pb2 import ListHistoryResponse
from briscola.v1.profile_pb2 import PastMatch, Replay
from briscola_client.coach.analysis import SAME_CHANCES_SINCE, Analysis, kept
from briscola_client.coach.progress import Progress, progress, puzzles
from briscola_client.coach.retry import Puzzle
from briscola_node.refusal import Code, Refusal

# The latest MOST_PLOTTED matches are plotted, if they have been analysed. The study itself analyses only the latest
# MOST_ANALYSED.
MOST_PLOTTED, MOST_ANALYSED = 100, 30


class Past(Protocol):
    """Where finished matches come from: a Player, or a home that a command reads by itself."""

    async def history(self, limit: int) -> ListHistoryResponse: ...

    async def replay(self, match_id: str) -> Replay: ...


class Study:
    """The matches that have been analysed, and those that `advance` has yet to get through, the newest first."""

    def __init__(self, past: Past, home: Path, matches: list[PastMatch], analysed: dict[str, Replay]) -> None:
        self._past, self._home, self._matches, self._analysed = past, home, matches, analysed
        self._waiting = [match for match in matches[:MOST_ANALYSED] if match.match_id not in analysed]
        self._total = len(self._waiting)
        self._current: Analysis | None = None
        self._working = asyncio.Lock()

    @classmethod
    async def of(cls, past: Past, home: Path) -> Study:
        history = await past.history(MOST_PLOTTED)
        matches = [match for match in history.matches if match.record and match.HasField("seat")]
        found = await asyncio.to_thread(lambda: [kept(home, match, SAME_CHANCES_SINCE) for match in matches])
        return cls(past, home, matches, {replay.match.match_id: replay for replay in found if replay})

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def share_done(self) -> float:
        begun = self._current.done / max(1, self._current.total) if self._current else 0
        return (self._total - self.waiting + begun) / self._total if self._total else 1

    async def advance(self) -> None:
        """Do a little of the work that is waiting."""
        async with self._working:
            if not self._waiting:
                return
            if self._current is None:
                try:
                    self._current = await Analysis.of(await self._past.replay(self._waiting[0].match_id), self._home)
                except Refusal:  # The history already says which records cannot be read.
                    del self._waiting[0]
                    return
            await self._current.advance()
            if self._current.finished:
                self._analysed[self._waiting.pop(0).match_id] = self._current.replay
                self._current = None

    async def progress(self) -> Progress:
        return await asyncio.to_thread(progress, self._replays())

    async def has_puzzles(self) -> bool:
        return bool(await asyncio.to_thread(puzzles, self._replays()))

    async def puzzle(self) -> Puzzle:
        if not (positions := await asyncio.to_thread(puzzles, self._replays())):
            raise Refusal(
                "There are no puzzles yet. They come from the costly moves of your own matches.", Code.NOT_FOUND
            )
        return Puzzle(positions)

    def _replays(self) -> list[Replay]:
        return [self._analysed[match.match_id] for match in self._matches if match.match_id in self._analysed]
