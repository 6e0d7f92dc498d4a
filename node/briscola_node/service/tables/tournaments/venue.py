"""Joins a league's table to the side tables around it."""

from __future__ import annotations

from collections.abc import Iterable

from briscola.v1.evening_pb2 import Change
from briscola.v1.table_link_pb2 import Keeping, Summons, WatchWish
from briscola.v1.tournament_pb2 import Ruling
from briscola_node.net.invite import Invite
from briscola_node.refusal import Code, Refusal
from briscola_node.service.runtime.resources import Resources
from briscola_node.service.runtime.tasks import Tasks
from briscola_node.service.tables.table import Table
from briscola_node.service.tables.tables import Tables
from briscola_node.service.tables.tournaments.director import Director
from briscola_node.service.tables.tournaments.escort import Escort
from briscola_node.service.tables.tournaments.grounds import Grounds
from briscola_node.service.tables.visit import Visit
from briscola_node.table.state import is_tournament
from briscola_node.table.tournament.course import UNDER_WAY
from briscola_node.table.tournament.standings import ENDED


def attach(resources: Resources, tables: Tables, table: Table) -> None:
    """Call it whenever a client comes to a table. Only a league's gets a venue, and only once."""
    if table.state.options.start == "league" and table.league.venue is None and not table.closed:
        table.league.venue = Venue(Grounds(resources, tables, table, Tasks(resources.tasks)))


class Venue:
    """Every node has an escort for its own people. The node that keeps a tournament also has its director."""

    def __init__(self, grounds: Grounds) -> None:
        self._grounds, self._table, self._league = grounds, grounds.table, grounds.table.league
        self._escort = Escort(grounds)
        keeps = is_tournament(self._table.state) and self._table.state.creator == self._table.machine.node
        self._director = Director(grounds) if keeps else None

    async def arrange(self, visit: Visit, change: Change) -> bool:
        if not is_tournament(self._table.state):
            return False
        match change.WhichOneof("kind"):
            case "watch":
                self._watch(visit, change.watch)
            case "start" if change.start:
                await self._director_for(visit).start()
            case "ruling":
                await self._director_for(visit).rule(change.ruling)
            case "close" if change.close:
                director = self._director_for(visit)
                if director.results.state not in ENDED:
                    await director.rule(Ruling(call_off=True))
                await self._table.until(lambda: self._league.is_over)
                return False
            case "partner" | "place" if self._has_entered(visit.id):
                raise Refusal("The tournament has started.", Code.MATCH_STARTED)
            case "remove" if self._has_entered(change.remove):
                raise Refusal("That person is in the tournament. Withdraw them first.", Code.NOT_ALLOWED)
            case _:
                return False
        return True

    def summoned(self, summons: Summons, side: Invite) -> None:
        self._escort.summoned(summons, side)

    def cancelled(self, table_ids: Iterable[bytes]) -> None:
        self._escort.cancelled(table_ids)

    def asked_to_watch(self, node: bytes, wish: WatchWish) -> None:
        if self._director:
            self._director.invite_watcher(node, wish)

    def close(self) -> None:
        self._grounds.tasks.cancel()
        # Their matches stay in the journal, and go on when we return to the tournament.
        for side in self._grounds.tables:
            if side.state.league == self._table.table_id and (self._director or self._escort.is_at(side)):
                side.close()

    def _director_for(self, visit: Visit) -> Director:
        self._league.check_organiser(visit)
        assert self._director
        return self._director

    def _has_entered(self, person: str) -> bool:
        tournament = self._league.tournament
        entrants = [one for one in tournament.entrants if not one.withdrawn] if tournament.state in UNDER_WAY else []
        return any(member.person == person for entrant in entrants for member in entrant.members)

    def _watch(self, visit: Visit, table: int) -> None:
        if table and not any(one.table == table and one.playing for one in self._league.tournament.pairings):
            raise Refusal("No match is in play at table {table}.", Code.NOT_FOUND, table=table)
        self._escort.stop_watching(visit, wants_another=bool(table))
        if table:
            self._league.send(self._table.state.keeper, Keeping(watch=WatchWish(person=visit.id, table=table)))
