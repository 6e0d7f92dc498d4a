"""What the owner's page may ask about past matches and exercises.

An analysis is worked on only while a call is waiting for it, a short stretch at a time. So the page shows its progress
by calling again, and cancels it by not calling again, as a tab that is closed does too.
"""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from time import monotonic
from typing import TypeVar

from briscola_client.coach.analysis import Analysis
from briscola_client.coach.exercise import Exercise
from briscola_client.coach.lessons import LESSONS, open_lesson
from briscola_client.coach.local_table import sit_at
from briscola_client.coach.retry import Retry
from briscola_client.coach.signal_log import add_signals
from briscola_client.coach.study import Study
from briscola_client.player import Player, Refusal
from briscola_client.view.coaching import may_leave_for_exercise
from briscola_client.web.coach_json import progress_json, replay_json, review_json
from briscola_client.web.view_json import Json
from briscola_client.web.viewpoint import Viewpoint
from briscola_node.refusal import Code

_STRETCH_S = 0.3
T = TypeVar("T")


class CoachCalls:
    """It remembers the last match that was asked about, and how far the latest matches have been studied."""

    def __init__(self, player: Player, home: Path, place: Viewpoint, name: Callable[[], str]) -> None:
        self._player, self._home, self._place, self._name = player, home, place, name
        self._latest: dict[str, Analysis] = {}
        self._study: Study | None = None
        self.calls: dict[str, Callable[[Json], Awaitable[Json]]] = {
            "GetReplay": self._replay,
            "Review": self._review,
            "Study": self._study_on,
            "Learn": self._learn,
            "Retry": self._retry,
            "Puzzles": self._puzzles,
        }

    async def _replay(self, fields: Json) -> Json:
        """With the chances too, if they are known."""
        match_id = _field(fields, "match_id", "")
        if _field(fields, "advice", False):
            return replay_json(await asyncio.to_thread(add_signals, await self._player.replay(match_id, advice=True)))
        return replay_json((await self._analysis(match_id, again=True)).replay)

    async def _review(self, fields: Json) -> Json:
        analysis, until_s = await self._analysis(_field(fields, "match_id", "")), monotonic() + _STRETCH_S
        while not analysis.finished and monotonic() < until_s:
            await analysis.advance()
        if not analysis.finished:
            return {"done": analysis.done / analysis.total}
        match = analysis.replay.match
        seat = _field(fields, "seat", match.seat)
        if not 0 <= seat < len(match.names):
            raise _unreadable()
        return {"done": 1, "review": review_json(analysis.replay, seat)}

    async def _study_on(self, fields: Json) -> Json:
        """The first call of a visit says `begin`. It does no work, so that what is known is shown at once."""
        if _field(fields, "begin", False) or (study := self._study) is None:
            self._study = study = await Study.of(self._player, self._home)
            changed = True
        else:
            waiting, until_s = study.waiting, monotonic() + _STRETCH_S
            while study.waiting and monotonic() < until_s:
                await study.advance()
            changed = study.waiting != waiting
        progress = progress_json(await study.progress(), has_puzzles=await study.has_puzzles()) if changed else None
        return {"done": study.share_done, "progress": progress}

    async def _learn(self, fields: Json) -> Json:
        if (game := _field(fields, "game", "briscola")) not in LESSONS:
            raise _unreadable()
        return await self._sit(await asyncio.to_thread(open_lesson, self._home, game))

    async def _retry(self, fields: Json) -> Json:
        analysis = await self._analysis(_field(fields, "match_id", ""))
        return await self._sit(Retry(analysis.replay, _field(fields, "frame", 0)))

    async def _puzzles(self, fields: Json) -> Json:
        return await self._sit(await (await Study.of(self._player, self._home)).puzzle())

    async def _analysis(self, match_id: str, *, again: bool = False) -> Analysis:
        """With `again` the record is read anew, so that one that has gone or been damaged is noticed."""
        known = self._latest.get(match_id)
        if known is None or again:
            replay = await self._player.replay(match_id)
            known = known or await Analysis.of(replay, self._home)
            self._latest = {match_id: known}
        return known

    async def _sit(self, exercise: Exercise) -> Json:
        async with self._place.moving:
            if not may_leave_for_exercise(self._place.view):
                raise Refusal("Leave your table first.", Code.ALREADY_SEATED)
            await self._place.leave()
            await self._place.sit(sit_at(exercise, self._name()))
        return {}


def _field(fields: Json, name: str, default: T) -> T:
    value = fields.get(name, default)
    if type(value) is not type(default):
        raise _unreadable()
    return value


def _unreadable() -> Refusal:
    return Refusal("The page sent something that the node cannot read.", Code.BAD_REQUEST)
