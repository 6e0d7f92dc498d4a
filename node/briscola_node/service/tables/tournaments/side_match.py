"""The keeper's part in one of a tournament's matches."""

from __future__ import annotations

import contextlib
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from briscola.v1.events_pb2 import Event
from briscola.v1.keeping_pb2 import StoredSide, TablePerson
from briscola.v1.tournament_pb2 import TableScore
from briscola.v1.transcript_pb2 import Action
from briscola_node.match.moves import CLOCK, FAULT, played_by
from briscola_node.match.verdict import Verdict
from briscola_node.net import clock
from briscola_node.refusal import Code, Refusal
from briscola_node.service.matches.chair import Shown
from briscola_node.service.matches.match import RunningMatch
from briscola_node.service.runtime.threads import in_thread
from briscola_node.service.tables.client import Client
from briscola_node.service.tables.table import Table
from briscola_node.service.tables.tournaments.grounds import Grounds
from briscola_node.store.home import record_path
from briscola_node.store.results import load_record
from briscola_node.table import state as ask
from briscola_node.table.tournament.pairings import Result

# However short the grace time, a program has this long to answer a summons or to come back.
LEAST_PATIENCE_S = 10.0


class Player(NamedTuple):
    person: TablePerson
    side: int  # Of the pairing.
    program: bool


class NoShow(NamedTuple):
    """The programs of these sides are at the tournament's table, and did not sit down in time."""

    sides: set[int]


def patience_s(table: Table) -> float:
    return max(table.state.settings.grace_ms / 1000, LEAST_PATIENCE_S)


class SideMatch:
    """Opens a side table or takes it up again, summons its players, and reads the result from its own record.

    The keeper's node is a member of the match, and so checks each move and each deal itself.
    """

    def __init__(self, grounds: Grounds, players: Sequence[Player], stored: StoredSide) -> None:
        """The players are by seat. `stored` has no id yet for a match that is still to be opened."""
        self._grounds, self.players, self.stored = grounds, players, stored
        self.table: Table | None = None
        self._followed: RunningMatch | None = None
        self._points, self._rounds_won = [0, 0], [0, 0]

    @property
    def is_patient(self) -> bool:
        """Only two programs at other nodes may find each other absent. The keeper's own outage costs nobody a match."""
        keeper = self._grounds.table.machine.node
        return any(not one.program or one.person.node == keeper for one in self.players)

    @property
    def score(self) -> TableScore:
        return TableScore(table=self.stored.table, points=self._points, rounds_won=self._rounds_won)

    async def play(self, store: Callable[[], Awaitable[None]]) -> Result | NoShow | None:
        """None if it came to nothing. `store` saves `stored`, so that a keeper that restarts finds the match again."""
        if not self.stored.table_id:
            await self._open(store)
        while True:
            if self.table is None:
                while self._hears_no_player():
                    await self._grounds.table.settled()
                self.table = await self._grounds.tables.resume_side(self.stored.table_id)
            if self.table is None:
                return self._result(await self._recorded())
            outcome = await self._follow(self.table, store)
            if self.table.closed or not (self.table.match and self._hears_no_player()):
                return outcome
            # A member without a seat gives a match up when it has heard nobody for the grace time, and the players may
            # well be finishing it. So we put it down, and take it up from the journal once one of them is back.
            self.table.close()
            self.table = None

    def summon(self) -> None:
        if side := self.table:
            people = [one.person for one in self.players]
            self._grounds.table.league.summon(side.links.own_invite(), people, lambda: not side.closed)

    async def _open(self, store: Callable[[], Awaitable[None]]) -> None:
        grounds, people = self._grounds, [one.person for one in self.players]
        self.table = await grounds.tables.open_side(grounds.table, people, patient=self.is_patient)
        self.stored.table_id = self.table.table_id
        if ask.id_prefix(grounds.table.machine.node) not in [person.id for person in people]:
            await Client.for_keeper(grounds.resources, grounds.tables, self.table)
        await store()

    async def _follow(self, side: Table, store: Callable[[], Awaitable[None]]) -> Result | NoShow | None:
        self.summon()
        sit_by = clock.now() + patience_s(side)
        while not side.verdict:
            if side.why and side.why.code in (Code.FILE_ERROR, Code.INTERNAL):
                raise side.why
            if side.closed or (ask.is_over(side.state) and not side.match):
                return self._result(await self._recorded())
            if side.match and side.match is not self._followed:
                self._keep_score(side.match)
                self.stored.match_id = side.match.charter.match_id
                await store()
                continue
            if side.match and self._hears_no_player():
                return None
            if not (side.match or side.state.HasField("call")):
                if any(map(self._is_away, self.players)):
                    return None
                late = [one for seat, one in enumerate(self.players) if seat not in ask.by_seat(side.state)]
                if clock.now() > sit_by:
                    sides = {one.side for one in late if one.program}
                    return NoShow(sides) if sides else None
            await side.settled()
        return self._result(side.verdict)

    def _is_away(self, player: Player) -> bool:
        node = ask.node_with(self._grounds.table.state, player.person.node)
        return node is None or node.away

    def _hears_no_player(self) -> bool:
        return all(map(self._is_away, self.players))

    async def _recorded(self) -> Verdict | None:
        """The match may have ended while we were away, and another member's record has then given us ours."""
        match_id = self.stored.match_id
        if match_id and await self._grounds.resources.storage.has_ended(match_id):
            with contextlib.suppress(Refusal):
                return await in_thread(lambda: load_record(record_path(self._grounds.tables.files.home, match_id)))
        return None

    def _result(self, verdict: Verdict | None) -> Result | None:
        """A person's absence decides nothing without the organiser's word, so that match is played again."""
        if verdict is None or verdict.ending.reason == "abandoned":
            return None
        ending, players, faults = verdict.ending, self.players, [0, 0]
        if any(not players[seat].program for seat in ending.absent):
            return None
        for signed in verdict.evidence.transcript.actions():
            action = Action.FromString(signed.payload)
            faults[players[action.seat].side] += played_by(action) in (CLOCK, FAULT)
        winner = players[ending.winners[0]].side if ending.winners else None
        return Result(winner, {players[seat].side for seat in ending.at_fault}, faults)

    def _keep_score(self, match: RunningMatch) -> None:
        self._followed, chair = match, match.chair_for(None, owner=False)
        for shown in chair.so_far():
            self._note(shown)
        chair.add_follower(self._note)

    def _note(self, shown: Shown) -> None:
        if shown.kind == "round_started":
            self._points = [0, 0]
        elif shown.kind == "trick_won":
            won = Event.FromString(shown.data).trick_won
            self._points[self.players[won.seat].side] += won.points
        elif shown.kind == "round_ended":
            for player, won_so_far in zip(
                self.players, Event.FromString(shown.data).round_ended.rounds_won, strict=True
            ):
                self._rounds_won[player.side] = won_so_far
