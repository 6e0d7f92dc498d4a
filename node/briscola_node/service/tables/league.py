"""What a league's table adds: the keeper summons people to side tables, and tells everybody how things stand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from briscola.v1.evening_pb2 import Change, Summoned
from briscola.v1.events_pb2 import Event, Standings
from briscola.v1.game_pb2 import Settings
from briscola.v1.keeping_pb2 import StoredTournament, TablePerson
from briscola.v1.table_link_pb2 import Keeping, Summons, WatchWish
from briscola.v1.table_pb2 import Envelope
from briscola.v1.tournament_pb2 import Tournament
from briscola_node import limits
from briscola_node.names import is_name, tidy
from briscola_node.net import clock
from briscola_node.net.invite import SECRET_SIZE, Invite
from briscola_node.refusal import Code, Refusal
from briscola_node.service.matches.chair import Shown
from briscola_node.service.tables.audience import Audience
from briscola_node.service.tables.links import TableLinks
from briscola_node.service.tables.visit import Visit
from briscola_node.table.outlook import Outlook
from briscola_node.table.state import MOST_ENTRANTS, bench, host_of, id_prefix, is_tournament
from briscola_node.table.tournament.course import UNDER_WAY
from briscola_node.table.tournament.view import is_sound

# A summons is sent again after this long, since its node may have restarted or failed to reach the side table.
SUMMON_AGAIN_S = 2.0
# A program that has not come is told again only after this long, or it would try to join twice.
TELL_AGAIN_S = 5.0
_REMEMBERED_SUMMONSES = 256
# What a keeper tells everybody, in the order in which a newcomer is told. A program may exit at the final standings.
_NEWS = ("tournament", "table_scores", "standings")


class Venue(Protocol):
    """The part of a league's table that goes to other tables. It is above `Table`, which therefore cannot name it."""

    async def arrange(self, visit: Visit, change: Change) -> bool:
        """False if the change is left to the table itself. Raises Refusal."""

    def summoned(self, summons: Summons, side: Invite) -> None: ...
    def cancelled(self, table_ids: Iterable[bytes]) -> None: ...
    def asked_to_watch(self, node: bytes, wish: WatchWish) -> None: ...
    def close(self) -> None: ...


class _Open(NamedTuple):
    summons: Summons
    node: bytes  # Whom it is for.
    holds: Callable[[], bool]  # False once its match is over.


class _Told(NamedTuple):
    summons: Summons
    at: float


class League:
    """The summonses and the news, at the keeper and at every other node.

    A side table is a private script's table, whose seats are kept for the summoned. At a tournament the keeper's node
    does the pairing. At any other league the host's client does, with OpenSideMatch and PostStandings.
    """

    def __init__(
        self,
        outlook: Outlook,
        links: TableLinks,
        audience: Audience,
        is_at: Callable[[bytes], bool],
        stored: StoredTournament,
    ) -> None:
        """`is_at` says whether this node is at the table with some id."""
        self._outlook, self._links, self._audience, self._is_at = outlook, links, audience, is_at
        self.venue: Venue | None = None
        self.stored = stored  # Empty unless we keep a tournament. It is replaced, and never changed.
        self.tournament = Tournament()  # As the keeper last told it.
        self.is_over = False  # Whether the final standings are out.
        self._open: list[_Open] = []
        self._summoned_at = 0.0
        self._told: dict[bytes, _Told] = {}  # The last summons to each side table, by its secret.
        self._sent: dict[str, Keeping] = {}  # The latest news of each kind.
        self._news: dict[str, Shown] = {}

    @property
    def is_gathering(self) -> bool:
        return self.tournament.state == "gathering"

    @property
    def is_under_way(self) -> bool:
        return self.tournament.state in UNDER_WAY

    @property
    def keeps_unfinished(self) -> bool:
        return self.stored.results.state not in ("", "gathering") and not self.is_over

    def is_organiser(self, visit: Visit) -> bool:
        state = self._outlook.state
        return is_tournament(state) and state.creator == self._outlook.node and visit.id == id_prefix(state.creator)

    def check_organiser(self, visit: Visit) -> None:
        if not self.is_organiser(visit):
            raise Refusal("Only a tournament's organiser can do that.", Code.NOT_ALLOWED)

    def check_host(self, visit: Visit) -> None:
        state, host = self._outlook.state, host_of(self._outlook.state)
        if state.options.start != "league" or not self._outlook.keeping or not host or host.id != visit.id:
            raise Refusal("Only the host of a league can do that.", Code.NOT_ALLOWED)
        if is_tournament(state):
            raise Refusal("A tournament opens its own matches, and posts its own standings.", Code.NOT_ALLOWED)

    def allows(self, invite: Invite, settings: Settings) -> bool:
        """False if a summons leads to a stake other than the one that its person accepted by entering the league."""
        told = self._told.get(invite.secret)
        if told is None or not (settings.room or settings.stakes.ByteSize()):
            return True
        return settings == self._outlook.state.settings and self._outlook.is_ready(told.summons.person)

    def name_at(self, invite: Invite) -> str:
        """The name under which we were summoned to that table. Empty if we were not."""
        return self._told[invite.secret].summons.name if invite.secret in self._told else ""

    # At the keeper.

    def pick(self, ids: Sequence[str]) -> list[TablePerson]:
        """The people for a side match, by seat. Raises Refusal."""
        state = self._outlook.state
        here = {person.id: person for person in bench(state) if person.node != state.keeper or not person.owner}
        if len(ids) != state.settings.seats or len(set(ids)) != len(ids):
            raise Refusal(
                "Name one person for each of the {seats} seats.", Code.BAD_REQUEST, seats=state.settings.seats
            )
        if not all(person in here for person in ids):
            raise Refusal("That person is not at the table.", Code.NOT_FOUND)
        return [here[person] for person in ids]

    def summon(self, side: Invite, people: Sequence[TablePerson], holds: Callable[[], bool]) -> None:
        """Call people to a side table, by seat, for as long as the summons `holds`. It replaces any earlier one."""
        self._open = [one for one in self._open if one.summons.table_id != side.tag]
        for seat, person in enumerate(people):
            summons = Summons(person=person.id, table_id=side.tag, secret=side.secret, seat=seat, name=person.name)
            self._open.append(_Open(summons, person.node, holds))
            self.send(person.node, Keeping(summons=summons))

    def post(self, standings: Standings) -> None:
        self.tell(Keeping(standings=_tidied(standings)))

    def tell(self, news: Keeping) -> None:
        """Tell every node, unless it is no news."""
        if news != self._sent.get(kind := news.WhichOneof("kind") or ""):
            self._sent[kind] = news
            self._links.open.send_all(Envelope(keeping=news))
            self.hear(self._outlook.node, news)

    def remind(self, node: bytes) -> None:
        """The node has just arrived or come back, and may have missed these."""
        if self._outlook.keeping:
            for kind in filter(self._sent.__contains__, _NEWS):
                self.send(node, self._sent[kind])
            self._summon_again(node)

    # At every node.

    def send(self, node: bytes, message: Keeping) -> None:
        if node == self._outlook.node:
            self.hear(node, message)
        else:
            self._links.open.send(node, Envelope(keeping=message))

    def hear(self, node: bytes, message: Keeping) -> None:
        state, kind = self._outlook.state, message.WhichOneof("kind")
        message.DiscardUnknownFields()
        if kind == "watch" and self.venue:
            self.venue.asked_to_watch(node, message.watch)
        elif node != state.keeper or state.options.start != "league":
            return
        elif kind == "summons":
            self._hear_summons(node, message.summons)
        elif kind == "standings":
            self.is_over = message.standings.final
            self._show(Event(standings=_tidied(message.standings)))
        elif kind == "table_scores" and len(message.table_scores.tables) <= MOST_ENTRANTS:
            self._show(Event(table_scores=message.table_scores))
        elif kind == "tournament" and is_sound(message.tournament.tournament):
            before, self.tournament = self.tournament, message.tournament.tournament
            if self.venue:
                self.venue.cancelled(message.tournament.cancelled[:MOST_ENTRANTS])
            self._show(Event(tournament=self.tournament))
            for visit in self._audience.greeted() if before.state != self.tournament.state else ():
                visit.show_shared(self._news["tournament"])  # Even a phone in play must know of a pause.

    def show_news(self, visit: Visit) -> None:
        """A phone that is at a side table gets the news when it comes back, so that other tables cost it nothing."""
        if visit.at_side_table and not visit.person.owner:
            return
        for kind in filter(self._news.__contains__, _NEWS):
            if kind != "table_scores" or not (visit.at_side_table or visit.person.away or _is_program(visit)):
                visit.show_shared(self._news[kind])

    def tick(self, now: float) -> None:
        if self._open and now - self._summoned_at > SUMMON_AGAIN_S:
            self._summoned_at = now
            self._summon_again(None)
        for visit in self._audience.greeted() if self._news else ():
            self.show_news(visit)

    def close(self) -> None:
        if self.venue:
            self.venue.close()

    def _summon_again(self, only: bytes | None) -> None:
        self._open = [one for one in self._open if one.holds()]
        for summons, node, _ in self._open:
            if only in (None, node):
                self.send(node, Keeping(summons=summons))

    def _hear_summons(self, node: bytes, summons: Summons) -> None:
        sound = len(summons.table_id) == limits.TABLE_ID_SIZE and len(summons.secret) == SECRET_SIZE
        person = next((one for one in self._outlook.people if one.id == summons.person), None)
        if not (sound and person and is_name(summons.name) and (invite := self._links.way_to(node))):
            return
        # Only the table is taken from the summons. We dial no address but those that we dial anyway.
        side = replace(invite, tag=summons.table_id, secret=summons.secret)
        if not summons.HasField("seat"):
            pass
        elif person.escorted:
            self._remember(summons)
        elif not self._is_at(side.tag) and (visit := self._audience.get(person.id)):
            told = self._told.get(side.secret)
            if told is None or told.summons != summons or clock.now() - told.at > TELL_AGAIN_S:
                self._remember(summons)
                visit.show(Event(summoned=Summoned(invite=str(side), seat=summons.seat)))
        if self.venue and (person.escorted or not summons.HasField("seat")):
            self.venue.summoned(summons, side)

    def _remember(self, summons: Summons) -> None:
        self._told[summons.secret] = _Told(summons, clock.now())
        if len(self._told) > _REMEMBERED_SUMMONSES:
            del self._told[next(iter(self._told))]

    def _show(self, event: Event) -> None:
        shown = Shown.now(event)
        self._news[shown.kind] = shown
        for visit in self._audience.greeted():
            self.show_news(visit)


def _is_program(visit: Visit) -> bool:
    return not (visit.person.escorted or visit.person.kind == "watcher")


def _tidied(standings: Standings) -> Standings:
    shown = Standings()
    shown.CopyFrom(standings)
    shown.DiscardUnknownFields()
    del shown.bots[limits.SCORE_LINES :]
    for line in shown.bots:
        line.name = tidy(line.name[: 4 * limits.NAME_CHARACTERS])
    return shown
