"""The keeper's record of a tournament."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from briscola.v1.keeping_pb2 import StoredTournament
from briscola.v1.tournament_pb2 import Tournament
from briscola_node.service.runtime.threads import in_thread
from briscola_node.service.tables.table import Table
from briscola_node.table.state import MOST_ENTRANTS
from briscola_node.table.tournament import course, pairings


class Book:
    """Makes one change at a time, each on a copy, and has it on disk before anything is done about it."""

    def __init__(self, table: Table) -> None:
        self._table, self._league = table, table.league
        self._changing = asyncio.Lock()
        if not self.results.state:
            results = Tournament(plan=table.state.options.tournament, state="gathering")
            self._league.stored = StoredTournament(results=results)

    @property
    def stored(self) -> StoredTournament:
        return self._league.stored

    @property
    def results(self) -> Tournament:
        return self._league.stored.results

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[StoredTournament]:
        """Gives a draft. If the block raises, nothing has changed."""
        async with self._changing:
            draft = StoredTournament()
            draft.CopyFrom(self.stored)
            yield draft
            results = draft.results
            await in_thread(lambda: course.advance(results))
            for number in list(draft.sides):
                if results.state not in course.UNDER_WAY or not pairings.is_playable(results.pairings[number - 1]):
                    close_side(draft, number, cancel=True)
            self._league.stored = draft
        await self._table.store()


def close_side(draft: StoredTournament, number: int, *, cancel: bool) -> None:
    """The pairing with this number has no match in play any more. With `cancel`, the players' nodes are told so."""
    draft.results.pairings[number - 1].playing = False
    if number in draft.sides:
        if cancel:
            draft.cancelled[:] = [*draft.cancelled, draft.sides[number].table_id][-MOST_ENTRANTS:]
        del draft.sides[number]
