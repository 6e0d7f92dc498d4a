"""The tables of a tournament: which pairing is called to each, when its match opens, and what is counted of it."""

from __future__ import annotations

import asyncio
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import count

from briscola.v1.keeping_pb2 import StoredSide, StoredTournament, TablePerson
from briscola.v1.tournament_pb2 import Contender, Pairing, TableScore
from briscola_node.net import clock
from briscola_node.refusal import Code, Refusal
from briscola_node.service.tables.table import Table
from briscola_node.service.tables.tournaments.book import Book, close_side
from briscola_node.service.tables.tournaments.grounds import Grounds
from briscola_node.service.tables.tournaments.side_match import NoShow, Player, SideMatch, patience_s
from briscola_node.table.tournament import calling, pairings
from briscola_node.table.tournament.course import UNDER_WAY
from briscola_node.table.tournament.pairings import Result, entrants_in

# Two programs that are present, and whose match has come to nothing so many times, both lose it.
MOST_TRIES = 3
# The most notice that people get of a match when they have no result to read first: at the start, and after a pause.
SHORT_BREAK_S = 5.0
# The rest before a match that came to nothing is opened again.
RETRY_S = 1.0


@dataclass(slots=True)
class _Call:
    """A pairing that has a table."""

    table: int
    opens_at: float
    match: SideMatch | None = None
    task: asyncio.Task[None] | None = None


class Floor:
    """A match opens when its break is over and all its players are there. People are waited for without end.

    A program that is away forfeits once nothing else can be played. Its time runs only while we hear some other node,
    because otherwise it may well be our own network that has failed.
    """

    def __init__(self, grounds: Grounds, book: Book) -> None:
        self._grounds, self._table, self._book = grounds, grounds.table, book
        self._calls: dict[int, _Call] = {}  # By the number of the pairing.
        self._tries = Counter[int]()
        self._missing_since: dict[int, float] = {}  # By entrant, for programs.
        self._called_for: object = None
        self._paused = False
        for number, stored in book.stored.sides.items():
            self._calls[number] = _Call(stored.table, 0)
            self._open(number, StoredSide.FromString(stored.SerializeToString()))

    @property
    def tables(self) -> dict[int, int]:
        """By the number of the pairing."""
        return {number: call.table for number, call in self._calls.items()}

    def scores(self) -> list[TableScore]:
        return [call.match.score for call in self._calls.values() if call.match]

    def side_table(self, table: int) -> Table | None:
        return next((call.match.table for call in self._calls.values() if call.table == table and call.match), None)

    def here(self) -> set[str]:
        """The ids of the entrants who are at the tournament's table, and not away."""
        state, nodes = self._table.state, self._book.stored.nodes
        lost = {node.key for node in state.nodes if node.away}
        present = (one for one in state.people if not (one.left or one.away or one.node in lost))
        return {one.id for one in present if nodes.get(one.id) == one.node}

    async def review(self) -> None:
        self.call_pairings()
        now, results = clock.now(), self._book.results
        if results.state != "playing":
            return
        due = [number for number, call in self._calls.items() if call.match is None and now >= call.opens_at]
        here = self.here() if due else set()
        for number in due:
            if all(member.person in here for member in self._members(results.pairings[number - 1])):
                self._open(number, StoredSide(table=self._calls[number].table))
        if lost := {one for one, since in self._missing_since.items() if now - since > patience_s(self._table)}:
            await self._give_up_on(lost)

    def call_pairings(self) -> None:
        """Take back the tables of the pairings that cannot be played now, and give tables to those that can."""
        stored, state, now = self._book.stored, self._table.state, clock.now()
        results = stored.results
        if self._called_for == (stored, state, len(self._calls)):
            return
        missing, paused = self._note_missing(now), results.state == "paused"
        for number, call in list(self._calls.items()):
            pairing = results.pairings[number - 1]
            void = results.state not in UNDER_WAY or not pairings.is_playable(pairing)
            cancelled = call.match and call.match.stored.table_id in stored.cancelled
            if void or cancelled or (call.match is None and not missing.isdisjoint(entrants_in(pairing))):
                self._end(number)
            elif self._paused and not paused:
                call.opens_at = now + self._break_s(pairing, short=True)
        self._paused = paused
        for pairing in calling.to_call(results, self._calls, missing) if results.state in UNDER_WAY else ():
            taken = {call.table for call in self._calls.values()}
            rest_s = self._break_s(pairing, short=not any(one.played for one in results.pairings))
            rest_s = max(rest_s, RETRY_S if self._tries[pairing.number] else 0)
            self._calls[pairing.number] = _Call(next(table for table in count(1) if table not in taken), now + rest_s)
        self._called_for = stored, state, len(self._calls)

    def summon_again(self) -> None:
        """Somebody has been replaced."""
        for number, call in self._calls.items():
            if call.match:
                call.match.players = self._players(self._book.results.pairings[number - 1])
                call.match.summon()

    def _members(self, pairing: Pairing) -> list[Contender]:
        return [member for entrant in entrants_in(pairing) for member in self._book.results.entrants[entrant].members]

    def _players(self, pairing: Pairing) -> list[Player]:
        """By seat. The sides change seats from one match to the next."""
        players, stored = [], self._book.stored
        for seat in range(self._table.state.settings.seats):
            side = (seat + pairing.played) % 2
            member = stored.results.entrants[pairing.sides[side].entrant].members[seat // 2]
            person = TablePerson(id=member.person, name=member.name, node=stored.nodes[member.person])
            players.append(Player(person, side, member.program))
        return players

    def _break_s(self, pairing: Pairing, *, short: bool) -> float:
        if all(member.program for member in self._members(pairing)):
            return 0
        break_s = self._book.results.plan.break_ms / 1000
        return min(break_s, SHORT_BREAK_S) if short else break_s

    def _note_missing(self, now: float) -> set[int]:
        """Gives the entrants that are programs, and away."""
        state, results, here = self._table.state, self._book.results, self.here()
        missing = {
            number
            for number, entrant in enumerate(results.entrants)
            if pairings.is_program(entrant) and not all(member.person in here for member in entrant.members)
        }
        clock_runs = results.state == "playing" and any(not n.away and n.key != state.keeper for n in state.nodes)
        self._missing_since = {one: self._missing_since.get(one, now) for one in missing} if clock_runs else {}
        return missing

    async def _give_up_on(self, lost: set[int]) -> None:
        """Stop any match that would wait for these programs for ever. If nothing else is left, they forfeit."""
        missing, results = set(self._missing_since), self._book.results
        stuck = []
        for number, call in self._calls.items():
            gone = lost.intersection(entrants_in(results.pairings[number - 1]))
            if call.match and (len(gone) == 2 or (gone and call.match.is_patient)):
                stuck.append(number)
        if stuck or (not self._calls and calling.given_up(results, missing, lost)):
            async with self._book.changing() as draft:
                for number in stuck:
                    close_side(draft, number, cancel=True)
                for pairing in [] if stuck else calling.given_up(draft.results, missing, lost):
                    calling.forfeit_absent(draft.results, pairing, lost, rest=True)

    def _open(self, number: int, stored: StoredSide) -> None:
        call = self._calls[number]
        call.match = SideMatch(self._grounds, self._players(self._book.results.pairings[number - 1]), stored)
        call.task = self._grounds.spawn(self._play(number, call.match))

    async def _play(self, number: int, match: SideMatch) -> None:
        outcome = None
        try:
            outcome = await match.play(partial(self._store, number, match))
        except Refusal as refusal:
            if refusal.code in (Code.FILE_ERROR, Code.INTERNAL):  # Every other match would fail in the same way.
                self._table.close(refusal)
                return
        async with self._book.changing() as draft:
            if match.stored.table_id not in draft.cancelled and pairings.is_playable(
                draft.results.pairings[number - 1]
            ):
                self._count(draft, number, outcome)
            self._calls[number].task = None  # The result must be stored, so nothing may cancel us from here on.
        if number in self._calls and self._calls[number].match is match:
            self._end(number)
        self._table.settle()

    async def _store(self, number: int, match: SideMatch) -> None:
        async with self._book.changing() as draft:
            if match.stored.table_id not in draft.cancelled:
                draft.sides[number].CopyFrom(match.stored)
                draft.results.pairings[number - 1].playing = True

    def _count(self, draft: StoredTournament, number: int, outcome: Result | NoShow | None) -> None:
        results, pairing = draft.results, draft.results.pairings[number - 1]
        close_side(draft, number, cancel=not isinstance(outcome, Result))
        if results.state not in UNDER_WAY:
            return
        if isinstance(outcome, Result):
            pairings.count(results, pairing, outcome)
            del self._tries[number]
            return
        here, absent = self.here(), outcome.sides if outcome else set()
        # A match that somebody missed by being away is only put off.
        self._tries[number] += all(member.person in here for member in self._members(pairing))
        programs = {side for side in (0, 1) if pairings.is_program(results.entrants[pairing.sides[side].entrant])}
        if self._tries[number] >= MOST_TRIES and len(programs) == 2:
            absent = absent or programs
        if absent := absent & programs:
            calling.forfeit_absent(results, pairing, {pairing.sides[side].entrant for side in absent}, rest=False)
            del self._tries[number]

    def _end(self, number: int) -> None:
        call = self._calls.pop(number)
        if call.task:
            call.task.cancel()
        if call.match and (venue := self._table.league.venue):
            venue.cancelled(self._book.stored.cancelled)  # Our own players are told before their table closes.
            if call.match.table:
                call.match.table.close()
