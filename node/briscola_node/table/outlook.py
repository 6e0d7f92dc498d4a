"""A table as one node knows it. This is the side of `TableMachine` that can only be read."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from briscola.v1.evening_pb2 import Choice, Takeover
from briscola.v1.game_pb2 import Text
from briscola.v1.keeping_pb2 import OwnMatch, StoredTable, TablePerson
from briscola.v1.transcript_pb2 import Charter, Seat
from briscola_node.match.peers.choice import Answer
from briscola_node.names import is_numbered
from briscola_node.table import state as ask
from briscola_node.table.choosing import Choosing, anybody_can_answer, is_person
from briscola_node.table.commitment import Commitment, MatchStatus
from briscola_node.table.editions import Editions
from briscola_node.table.own_people import OwnPeople, is_shown_as
from briscola_node.table.succession import Role, Succession

# A script's node waits for the people at other nodes through a change of keeper, which takes less than this.
_KEEPER_GAP_S = 6.0


class Outlook:
    """The `state` is replaced and never changed, so a reader can tell by `is` whether there is a new one."""

    def __init__(self, stored: StoredTable, new_seat: Callable[[], Seat], now: float) -> None:
        self.node, self.state = stored.node, stored.state
        self._own = OwnPeople(self.node, stored.people)
        self._commitment = Commitment(self.node, stored.table_id, self._own, new_seat, stored.match)
        self._succession = Succession(self.node, now, b"" if stored.state.keeper else stored.via)
        self._editions = Editions(self.state)
        # This is noted when we sign. Otherwise a keeper could say in mid-match that its table is a series, where
        # nobody is asked, and so have our node end the match by itself.
        self._asks_people, self._patient = ask.asks_people(self.state), self.state.patient
        self._now = now
        self.why_barred: Text | None = None  # Why the home's player may not play in the table's room.

    # The keeper.

    @property
    def keeping(self) -> bool:
        return self._succession.role is Role.KEEPING

    @property
    def in_touch(self) -> bool:
        return self._succession.role is not Role.SEARCHING

    @property
    def searching_s(self) -> float:
        return 0.0 if self.in_touch else self._now - self._succession.since

    @property
    def wanted_links(self) -> list[bytes]:
        """The nodes to call. A keeper calls the heirs that are away, since they may have a keeper of their own."""
        if self._succession.role is Role.FOLLOWING:
            return []
        order, linked = ask.heirs(self.state), self._succession.linked
        wanted = dict.fromkeys(order if self.keeping or not self.state.keeper else [self.state.keeper, *order])
        return [node for node in wanted if node != self.node and node not in linked]

    def may_send_us_away(self, node: bytes) -> bool:
        """The keeper may. So may an earlier heir, who can have been keeping the table while we were cut off."""
        order = ask.heirs(self.state)
        earlier = order[: order.index(self.node)] if self.node in order else order
        return self.match_status is MatchStatus.NONE and (node == self.state.keeper or node in earlier)

    # Our people.

    @property
    def people(self) -> list[TablePerson]:
        return list(self._own.people.values())

    @property
    def edition(self) -> int:
        return self._editions.latest

    def has_arrived(self, person: str) -> bool:
        return self._own.has_arrived(person, self.state)

    def is_ready(self, person: str) -> bool:
        return person in self._own.people and self._own.is_ready(person, self.state)

    def choice_for(self, person: str) -> Choice | None:
        return self.choosing.choice_for(self.state, person, self._seat_of(person), has_keeper=self._has_keeper)

    def takeover_for(self, person: str) -> Takeover | None:
        return self._commitment.takeover_for(person, self.state)

    # Our match.

    @property
    def match(self) -> OwnMatch:
        """The last one that we signed."""
        return self._commitment.match

    @property
    def match_status(self) -> MatchStatus:
        return self._commitment.match_status

    @property
    def attended(self) -> bool:
        """Whether there are people to ask before our match is ended for a seat's absence."""
        state, playing = self.state, self._commitment.playing
        if not self._asks_people:
            return self._patient
        if any(person.id in playing and is_person(person) for person in self._own.people.values()):
            return True
        at_table = state.call.id == self.match.call and self.searching_s < _KEEPER_GAP_S
        return at_table and anybody_can_answer(state)

    @property
    def choosing(self) -> Choosing:
        return self._commitment.choosing

    @property
    def answer(self) -> Answer | None:
        """What the people have chosen for our match. None while they wait."""
        return self.choosing.answer(self.state, self.match)

    def players(self) -> Iterator[tuple[int, str, str]]:
        """Each of our seats in the match, with the name and kind of whoever has it now."""
        for seat, person in self.match.seats.items():
            if not (own := self._own.people.get(person)):
                continue
            if (shown := ask.person_with(self.state, person)) and is_shown_as(own, shown):
                yield seat, shown.name, own.kind
            else:  # The table has forgotten the person, so only the charter still says that this Ana is "Ana 2".
                signed = Charter.FromString(self.match.charter).seats[seat].name
                yield seat, signed if is_numbered(signed, own.name) else own.name, own.kind

    @property
    def _has_keeper(self) -> bool:
        """Whether there is a keeper that still has our match, and so could seat a stand-in."""
        return self.in_touch and self.state.call.id == self.match.call

    def _seat_of(self, person: str) -> int | None:
        """In our own match, if this is somebody at a screen."""
        own = self._own.people.get(person)
        seats = self.match.seats.items() if own and is_person(own) and self.match_status is MatchStatus.PLAYING else ()
        return next((seat for seat, one in seats if one == person), None)
