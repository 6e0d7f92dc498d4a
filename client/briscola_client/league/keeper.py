"""The keeper of a league: it waits for the entrants, runs their matches side by side, and posts the standings."""

from __future__ import annotations

import asyncio
from collections import Counter
from contextlib import aclosing, suppress

from briscola.v1.evening_pb2 import Evening
from briscola.v1.events_pb2 import Standings
from briscola_client.league.schedule import Pairing, Schedule
from briscola_client.league.standings import Result, standings
from briscola_client.player import Seat
from briscola_node.refusal import Code, Refusal

# How often the keeper looks at its clocks.
TICK_S = 0.1
# A match that has come to nothing so many times counts as lost by both.
MOST_TRIES = 3
# However short the grace time, an entrant has this long to answer a summons.
_LEAST_TO_SIT_S = 10.0


class Keeper:
    """Runs a league from the host's place at its table.

    The keeper's node is a member of every match, without a seat. So it checks each move and each deal itself, and
    keeps the record. A match that leaves it no record has no result, and is played again.
    """

    def __init__(self, table: Seat, entrants: int, games: int) -> None:
        self._table, self._wanted = table, entrants
        self._schedule = Schedule(entrants, games)
        self._ids: list[str] = []  # The entrants' ids at the table. Empty until they have all come.
        self._names: list[str] = []
        self._away_since: dict[int, float] = {}
        self._grace_s = 0.0
        self._results: list[Result] = []
        self._tries = Counter[Pairing]()

    async def run(self) -> Standings:
        """Returns the final standings. Raises Refusal if the table closes first."""
        try:
            async with asyncio.TaskGroup() as tasks:
                following = tasks.create_task(self._follow_table())
                final = await self._keep(tasks)
                following.cancel()
        except* Refusal as refused:
            raise refused.exceptions[0] from None
        return final

    async def _keep(self, tasks: asyncio.TaskGroup) -> Standings:
        posted = None
        while posted is None or not posted.final:
            await asyncio.sleep(TICK_S)
            if not self._ids:
                continue
            present = [entrant for entrant in range(self._wanted) if entrant not in self._away_since]
            for pairing in self._schedule.start(present):
                tasks.create_task(self._play(pairing))
            lost = [entrant for entrant, since in self._away_since.items() if _now() - since > self._grace_s]
            for pairing in self._schedule.give_up_on(present, lost):
                self._results.append(Result.forfeit(pairing, [seat for seat in (0, 1) if pairing[seat] in lost]))
            if posted is None or posted.played < len(self._results):
                posted = await asyncio.to_thread(standings, self._names, list(self._results), self._schedule.planned)
                await self._table.post_standings(posted)
        return posted

    async def _follow_table(self) -> None:
        async with aclosing(self._table.events(linger=True)) as events:
            async for event in events:
                if event.HasField("evening"):
                    self._note_people(event.evening)
                elif event.HasField("closed"):
                    raise Refusal.from_text(event.closed.text)
        raise Refusal("You have left this table.", Code.LEFT_TABLE)

    def _note_people(self, evening: Evening) -> None:
        self._grace_s = evening.settings.grace_ms / 1000
        present = [person for person in evening.people if not (person.away or person.left or person.local)]
        ready = [person for person in present if person.ready][: self._wanted]
        if not self._ids and len(ready) == self._wanted:
            self._ids, self._names = [person.id for person in ready], [person.name for person in ready]
        present_ids = {person.id for person in present}
        self._away_since = {
            entrant: self._away_since.get(entrant, _now())
            for entrant, person in enumerate(self._ids)
            if person not in present_ids
        }

    async def _play(self, pairing: Pairing) -> None:
        result = None
        with suppress(Refusal):  # An entrant may have gone just now.
            match = await self._table.open_side_match([self._ids[entrant] for entrant in pairing])
            try:
                result = await self._gather(match, pairing) or await _follow_match(match, pairing)
            finally:
                await match.leave()
        # A match that an entrant missed by being away is only put off. Its grace time runs all the same.
        if result is None and not any(entrant in self._away_since for entrant in pairing):
            self._tries[pairing] += 1
            if self._tries[pairing] >= MOST_TRIES:
                result = Result.forfeit(pairing, (0, 1))
        if result:
            self._results.append(result)
            self._schedule.finished(pairing)
        else:
            self._schedule.put_off(pairing)

    async def _gather(self, match: Seat, pairing: Pairing) -> Result | None:
        """Wait for the match to start. An entrant that is at the league but does not sit down in time forfeits."""
        deadline = _now() + max(self._grace_s, _LEAST_TO_SIT_S)
        while not (view := await match.view()).HasField("seated"):
            if any(entrant in self._away_since for entrant in pairing):
                raise Refusal("That table is no longer open.", Code.TABLE_CLOSED)
            if _now() > deadline:
                sitting = {occupant.seat for occupant in view.lobby.occupants}
                return Result.forfeit(pairing, [seat for seat in (0, 1) if seat not in sitting])
            await asyncio.sleep(TICK_S)
        return None


async def _follow_match(match: Seat, pairing: Pairing) -> Result | None:
    faults = [0, 0]
    async with aclosing(match.events()) as events:
        async for event in events:
            if event.HasField("played_for") and event.played_for.by in ("fault", "clock"):
                faults[event.played_for.seat] += 1
            elif event.HasField("match_ended") and event.match_ended.record and event.match_ended.reason != "abandoned":
                ended = event.match_ended
                return Result(pairing, tuple(ended.winners), tuple(ended.at_fault), tuple(faults))
    return None


def _now() -> float:
    return asyncio.get_running_loop().time()
