"""What a league's table adds: the keeper summons people to side tables, and posts the standings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from briscola.v1.evening_pb2 import Summoned
from briscola.v1.events_pb2 import Event, Standings
from briscola.v1.game_pb2 import Settings
from briscola.v1.keeping_pb2 import TablePerson
from briscola.v1.table_link_pb2 import Keeping, Summons
from briscola.v1.table_pb2 import Envelope
from briscola_node import limits
from briscola_node.names import tidy
from briscola_node.net.invite import SECRET_SIZE, Invite
from briscola_node.refusal import Code, Refusal
from briscola_node.service.tables.audience import Audience
from briscola_node.service.tables.links import TableLinks
from briscola_node.service.tables.visit import Visit
from briscola_node.table.outlook import Outlook
from briscola_node.table.state import bench, host_of


class _Open(NamedTuple):
    summons: Summons
    node: bytes  # Whom it is for.
    holds: Callable[[], bool]  # False once its match is over.


class League:
    """A side table is a private script's table, whose seats are kept for the summoned.

    The pairings and the ratings are the host's business.
    """

    def __init__(self, outlook: Outlook, links: TableLinks, audience: Audience) -> None:
        self._outlook, self._links, self._audience = outlook, links, audience
        self._open: list[_Open] = []
        self.standings: Standings | None = None
        self._summoned: dict[bytes, str] = {}  # Whom we have told of each side table, by its secret.

    def check_host(self, visit: Visit) -> None:
        host = host_of(self._outlook.state)
        if (
            self._outlook.state.options.start != "league"
            or not self._outlook.keeping
            or not host
            or host.id != visit.id
        ):
            raise Refusal("Only the host of a league can do that.", Code.NOT_ALLOWED)

    def allows(self, invite: Invite, settings: Settings) -> bool:
        """False if a summons leads to a stake other than the one that its person accepted by entering the league."""
        person = self._summoned.get(invite.secret)
        if person is None or not (settings.room or settings.stakes.ByteSize()):
            return True
        return settings == self._outlook.state.settings and self._outlook.is_ready(person)

    def pick(self, ids: Sequence[str]) -> list[TablePerson]:
        """The people for a side match, by seat. Raises Refusal."""
        state = self._outlook.state
        here = {person.id: person for person in bench(state) if person.node != state.keeper}
        if len(ids) != state.settings.seats or len(set(ids)) != len(ids):
            raise Refusal(
                "Name one person for each of the {seats} seats.", Code.BAD_REQUEST, seats=state.settings.seats
            )
        if not all(person in here for person in ids):
            raise Refusal("That person is not at the table.", Code.NOT_FOUND)
        return [here[person] for person in ids]

    def summon(self, side: Invite, people: Sequence[TablePerson], holds: Callable[[], bool]) -> None:
        """Call people to a side table, by seat. While the summons `holds`, a node that comes back gets it again."""
        self._open = [one for one in self._open if one.holds()]
        for seat, person in enumerate(people):
            summons = Summons(person=person.id, table_id=side.tag, secret=side.secret, seat=seat)
            self._open.append(_Open(summons, person.node, holds))
            self._send(person.node, Keeping(summons=summons))

    def post(self, standings: Standings) -> None:
        self._show(standings)
        self._links.open.send_all(Envelope(keeping=Keeping(standings=self.standings)))

    def remind(self, node: bytes) -> None:
        """The node has just arrived or come back, and may have missed these."""
        if self._outlook.keeping:
            if self.standings:
                self._send(node, Keeping(standings=self.standings))
            for summons, wanted, holds in self._open:
                if wanted == node and holds():
                    self._send(node, Keeping(summons=summons))

    def hear(self, node: bytes, message: Keeping) -> None:
        state = self._outlook.state
        if node != state.keeper or state.options.start != "league":
            return
        if message.HasField("standings"):
            self._show(message.standings)
            return
        summons, invite = message.summons, self._links.way_to(node)
        sound = len(summons.table_id) == limits.TABLE_ID_SIZE and len(summons.secret) == SECRET_SIZE
        if sound and invite and (visit := self._audience.get(summons.person)):
            # Only the table is taken from the summons. We dial no address but those that we dial anyway.
            side = replace(invite, tag=summons.table_id, secret=summons.secret)
            self._summoned = dict([*self._summoned.items(), (side.secret, visit.id)][-limits.SCORE_MATCHES :])
            visit.show(Event(summoned=Summoned(invite=str(side), seat=summons.seat)))

    def _show(self, standings: Standings) -> None:
        self.standings = Standings()
        self.standings.CopyFrom(standings)
        self.standings.DiscardUnknownFields()
        del self.standings.bots[limits.SCORE_LINES :]
        for line in self.standings.bots:
            line.name = tidy(line.name[: 4 * limits.NAME_CHARACTERS])
        self._audience.show(Event(standings=self.standings), scripts_too=False)

    def _send(self, node: bytes, message: Keeping) -> None:
        self._links.open.send(node, Envelope(keeping=message))
