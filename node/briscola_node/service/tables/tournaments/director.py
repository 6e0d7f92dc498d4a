"""The keeper's work at a tournament: it starts it, carries out the organiser's rulings, and tells how it stands."""

from __future__ import annotations

import asyncio
import contextlib
import secrets
from functools import partial

from briscola.v1.keeping_pb2 import StoredTournament
from briscola.v1.table_link_pb2 import Keeping, Summons, TournamentNews, WatchWish
from briscola.v1.tournament_pb2 import Contender, Replacement, Ruling, TableScores, Tournament
from briscola_node.net import clock
from briscola_node.refusal import Code, Refusal
from briscola_node.service.runtime.threads import in_thread
from briscola_node.service.tables.tournaments.book import Book, close_side
from briscola_node.service.tables.tournaments.floor import Floor
from briscola_node.service.tables.tournaments.grounds import Grounds
from briscola_node.table import state as ask
from briscola_node.table.tournament import course, entering, pairings, rulings, view
from briscola_node.table.tournament.plan import people_a_side
from briscola_node.table.tournament.standings import ENDED, progress, standings

# The least time between two pieces of news of one kind. Each goes to every screen, so a burst of changes makes one.
NEWS_S, SCORES_S = 0.5, 1.0


class Director:
    def __init__(self, grounds: Grounds) -> None:
        self._table, self._league = grounds.table, grounds.table.league
        self._book = Book(self._table)
        self._floor = Floor(grounds, self._book)
        self._size = people_a_side(self._table.state.settings)
        self._told: object = None
        self._told_at = self._scores_at = 0.0
        grounds.spawn(self._keep())
        grounds.spawn(self._post_standings())

    @property
    def results(self) -> Tournament:
        return self._book.results

    async def start(self, most: int | None = None) -> None:
        """With those who are present, or the first so many of them. Raises Refusal."""
        async with self._book.changing() as draft:
            if draft.results.state in ENDED:
                raise rulings.is_over()
            if draft.results.state != "gathering":
                raise Refusal("The tournament has started.", Code.MATCH_STARTED)
            players = self._players()[:most]
            if why := entering.obstacle(len(players), self._size):
                raise why
            lot = secrets.SystemRandom()
            entrants = entering.entrants_of(lot.sample(players, len(players)), self._size)
            course.begin(draft.results, lot.sample(entrants, len(entrants)))
            self._note_nodes(draft)
        self._follow_up()

    async def rule(self, ruling: Ruling) -> None:
        """Raises Refusal."""
        async with self._book.changing() as draft:
            rulings.carry_out(draft.results, ruling, self._waiting())
            self._note_nodes(draft)
            if ruling.HasField("replace") and not self._are_guests_together(ruling.replace):
                self._deal_again(draft, ruling.replace.by)
        if ruling.HasField("replace"):
            self._floor.summon_again()
            self._pass_name_on(ruling.replace)
        self._follow_up()

    def invite_watcher(self, node: bytes, wish: WatchWish) -> None:
        """Only to a match that has begun, so that no watcher can get in the players' way."""
        person, entry = ask.person_with(self._table.state, wish.person), ask.node_with(self._table.state, node)
        side = self._floor.side_table(wish.table)
        if person and entry and person.node == node and side and side.match:
            summons = Summons(person=person.id, table_id=side.table_id, secret=side.links.secret)
            summons.name = person.name or entry.name
            self._league.send(node, Keeping(summons=summons))

    async def _keep(self) -> None:
        while not self._table.closed:
            wanted, now = self.results.plan.entrants * self._size, clock.now()
            if self.results.state == "gathering" and 0 < wanted <= len(self._players()):
                with contextlib.suppress(Refusal):  # The organiser has started it just now, or somebody has left.
                    await self.start(wanted)
            if self._table.machine.keeping:
                await self._floor.review()
                if now - self._told_at >= NEWS_S:
                    self._tell()
                if now - self._scores_at >= SCORES_S and self.results.entrants:
                    self._scores_at = now
                    self._league.tell(Keeping(table_scores=TableScores(tables=self._floor.scores())))
            await self._table.settled()

    async def _post_standings(self) -> None:
        posted = None
        while not (self._table.closed or self._league.is_over):
            results, stored = self.results, self._book.stored
            if results.state != "gathering" and (stored is not posted) and self._table.machine.keeping:
                before, posted = posted, stored
                if before is None or _gist(before.results) != _gist(results):
                    told = await in_thread(partial(standings, results))
                    if told.final:
                        self._tell()
                    self._league.post(told)
                    await asyncio.sleep(0 if told.final else NEWS_S / 5)
            else:
                await self._table.settled()

    def _follow_up(self) -> None:
        """The organiser sees the outcome of a decision before its answer."""
        self._floor.call_pairings()
        self._tell()

    def _tell(self) -> None:
        stored, state, tables = self._book.stored, self._table.state, self._floor.tables
        if (stored, state, tables) != self._told:
            self._told, self._told_at = (stored, state, tables), clock.now()
            shown = view.for_screens(stored.results, self._waiting(), self._floor.here(), tables, self._size)
            self._league.tell(Keeping(tournament=TournamentNews(tournament=shown, cancelled=stored.cancelled)))

    def _waiting(self) -> list[Contender]:
        return entering.waiting(self.results, self._table.state)

    def _players(self) -> list[Contender]:
        return [one for one in self._waiting() if not one.resting]

    def _note_nodes(self, draft: StoredTournament) -> None:
        """An id holds only the start of its node's key, which is too little to keep a seat by."""
        entered = {member.person for entrant in draft.results.entrants for member in entrant.members}
        for person in self._table.state.people:
            if person.id in entered and person.id not in draft.nodes:
                draft.nodes[person.id] = person.node

    def _are_guests_together(self, replacement: Replacement) -> bool:
        """A node holds its guests' keys, so it can pass a seat from one phone to another."""
        node, comer = self._book.stored.nodes[replacement.person], ask.person_with(self._table.state, replacement.by)
        # The table may have forgotten whoever is replaced. That was a guest, unless it was a bot or the node's owner.
        was_guest = not self._member(replacement.person).program and replacement.person != ask.id_prefix(node)
        return was_guest and comer is not None and (comer.node, comer.kind) == (node, "guest")

    def _member(self, person: str) -> Contender:
        return next(one for entrant in self.results.entrants for one in entrant.members if one.person == person)

    def _deal_again(self, draft: StoredTournament, person: str) -> None:
        results = draft.results
        for number in list(draft.sides):
            entrants = (results.entrants[one] for one in pairings.entrants_in(results.pairings[number - 1]))
            if any(member.person == person for entrant in entrants for member in entrant.members):
                close_side(draft, number, cancel=True)

    def _pass_name_on(self, replacement: Replacement) -> None:
        """Send our own guest's old phone away. The new one then gets its name at the table too, and so in the chat."""
        table = self._table
        old, new = table.audience.get(replacement.person), table.audience.get(replacement.by)
        if old and old.person.kind == "guest":
            table.machine.depart(old.id, clock.now())
            table.audience.drop(old, Refusal("The organiser has given your place to another phone.", Code.REMOVED))
        if new and new.person.kind == "guest" and (old is None or old.left):
            table.machine.depart(new.id, clock.now())
            new.person.name = self._member(new.id).name
            table.machine.arrive(new.person, clock.now(), accepting=False, new=False)
        table.settle()


def _gist(results: Tournament) -> object:
    """It differs whenever the standings may."""
    return progress(results), len(results.entrants), len(results.pairings), results.state in ENDED
