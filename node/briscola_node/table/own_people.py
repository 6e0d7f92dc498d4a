"""One node's own people at a table, and what they have agreed to.

The node is the authority on these things, and the keeper only repeats them. So whenever the state says otherwise, as
it may after a lost message or a change of keeper, `wishes` gives the requests that put it right.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from briscola.v1.game_pb2 import Settings
from briscola.v1.keeping_pb2 import TablePerson, TableState
from briscola.v1.table_link_pb2 import Arrival, TableRequest
from briscola_node.names import is_numbered
from briscola_node.refusal import Code, Refusal
from briscola_node.table.state import (
    has_stake,
    is_for_one_match,
    must_be_ready,
    partners_of,
    person_with,
    removed_by_host,
    wants_match,
)


class Acceptance(NamedTuple):
    """What a person had been shown when saying yes to the next match."""

    settings: Settings
    partners: frozenset[str]  # Those who must stay partners, because the person's chips depend on their play.
    resting: bool  # Then the yes was to the others' playing, and put down no stake.


class OwnPeople:
    """The people who came with this node. It outlives any one state of the table."""

    def __init__(self, node: bytes, people: Iterable[TablePerson] = ()) -> None:
        self._node = node
        self.people = {person.id: person for person in people}  # Each with the seat that it had last, or wants.
        self._newcomers: set[str] = set()  # Those that no state has shown yet.
        self._accepted: dict[str, Acceptance] = {}
        self._spent: dict[str, Acceptance] = {}
        # A script cannot look at the table before its match starts, so the keeper may give it only a seat that it
        # has asked for or has had. One that has asked for any seat is missing here until it gets one.
        self._allowed_seats: dict[str, set[int]] = {}

    def add(self, person: TablePerson, *, new: bool = True) -> None:
        self.people[person.id] = person
        if new:  # Otherwise the person has been here, and takes any place if the old one is gone.
            self._newcomers.add(person.id)
            if person.HasField("seat"):
                self._allowed_seats[person.id] = {person.seat}

    def remove(self, person: str) -> None:
        self.people.pop(person, None)
        self._newcomers.discard(person)
        self._accepted.pop(person, None)
        self._allowed_seats.pop(person, None)

    def has_arrived(self, person: str, state: TableState) -> bool:
        return person in self.people and person not in self._newcomers and not self._wants_seat_again(person, state)

    def allow_seat(self, person: str, seat: int) -> None:
        """The person is asking to move to this seat."""
        if person in self._allowed_seats:
            self._allowed_seats[person].add(seat)

    def update(self, person: str, *, away: bool | None, autopilot: str | None, lasting: bool | None) -> None:
        own = self.people[person]
        own.away = own.away if away is None else away
        own.autopilot = own.autopilot if autopilot is None else autopilot
        own.lasting = own.lasting if lasting is None else lasting

    # Readiness.

    def shown_to(self, person: str, state: TableState) -> Acceptance:
        chosen = has_stake(state) and state.options.start == "host" and self.people[person].lasting
        settings = Settings()
        settings.CopyFrom(state.settings)
        return Acceptance(settings, partners_of(state, person) if chosen else frozenset(), self.people[person].resting)

    def accept(self, person: str, acceptance: Acceptance | None) -> None:
        if acceptance is None:
            self._accepted.pop(person, None)
        elif person in self.people:
            self._accepted[person] = acceptance

    def spend(self, people: Iterable[str]) -> None:
        """A yes is good for one match."""
        self._spent = {person: self._accepted.pop(person) for person in people if person in self._accepted}

    def refund(self) -> None:
        """That match never began."""
        for person, acceptance in self._spent.items():
            self.accept(person, acceptance)
        self._spent = {}

    def is_ready(self, person: str, state: TableState) -> bool:
        own, accepted = self.people[person], self._accepted.get(person)
        if own.kind == "bot" and (not own.owner or state.options.start == "host") and not is_for_one_match(state, own):
            return True
        if accepted is None or (accepted.resting and not own.resting and has_stake(state)):
            return False
        if accepted.settings != state.settings:
            # A script cannot be asked again, and has nothing to lose at a friendly table.
            return not (own.lasting or has_stake(state))
        return not accepted.partners or accepted.partners <= partners_of(state, person)

    def agrees(self, seated: TablePerson, state: TableState) -> bool:
        """Whether the seated person is one of ours, is shown as we said, and may be dealt in."""
        own = self.people.get(seated.id)
        if own is None or not is_shown_as(own, seated):
            return False
        return self.is_ready(own.id, state) or not must_be_ready(state, own)

    # Keeping the state true.

    def review(self, state: TableState, playing: Iterable[str]) -> Iterator[tuple[str, Refusal]]:
        """Note where our people are, and give those who must go. Nobody is sent away from a match in play."""
        shown, playing = {person.id: person for person in state.people if person.node == self._node}, set(playing)
        for own in list(self.people.values()):
            person, moved = shown.get(own.id), False
            if person and not person.left:
                self._newcomers.discard(own.id)
                moved = not self._note_seat(own, person, state)
            if own.id in playing:
                continue
            if own.kind == "bot" and is_for_one_match(state, own) and wants_match(state) and not state.HasField("call"):
                self.accept(own.id, self.shown_to(own.id, state))  # A bot has nobody to ask it for a rematch.
            if person and person.superseded:
                yield own.id, Refusal("You are at the table on another phone now.", Code.REMOVED)
            elif self._node in state.removed or (person and person.left and person.removed):
                yield own.id, removed_by_host()
            elif moved:
                yield own.id, Refusal("The host gave you a seat that you did not ask for.", Code.NOT_AGREED)
            elif own.stand_in and (person is None or person.left or not person.HasField("seat")):
                yield own.id, Refusal("The match is over.", Code.MATCH_OVER)
            elif not own.lasting and own.id in self._accepted and not self.is_ready(own.id, state):
                yield own.id, settings_changed()

    def wishes(self, state: TableState, playing: Iterable[str]) -> Iterator[TableRequest]:
        shown = {person.id: person for person in state.people if person.node == self._node and not person.left}
        for own in self.people.values():
            own.ready, person = self.is_ready(own.id, state), shown.get(own.id)
            if person is None or self._wants_seat_again(own.id, state):
                if not own.stand_in and (own.lasting or own.id not in playing or state.HasField("call")):
                    if returning := own.id not in self._newcomers:
                        self._allowed_seats.pop(own.id, None)
                    yield TableRequest(arrival=Arrival(person=own, returning=returning))
                continue
            if not (is_shown_as(own, person) or state.HasField("call")):
                yield TableRequest(person=own.id, depart=True)  # And then the person arrives afresh.
                continue
            ready = own.ready or (person.ready and state.options.start == "league")
            said = person.ready, person.away, person.autopilot, person.lasting, person.escorted, person.barred
            if said != (ready, own.away, own.autopilot, own.lasting, own.escorted, own.barred):
                yield TableRequest(person=own.id, update=own)
        for stranger in sorted(shown.keys() - self.people.keys()):
            yield TableRequest(person=stranger, depart=True)

    def _note_seat(self, own: TablePerson, shown: TablePerson, state: TableState) -> bool:
        """False if this is a script, and the keeper has put it in a seat that it did not ask for."""
        own.resting = shown.resting
        if shown.HasField("seat"):
            own.seat = shown.seat
            return not is_for_one_match(state, own) or own.seat in self._allowed_seats.setdefault(own.id, {own.seat})
        if not is_for_one_match(state, own):  # A script remembers its seat, and asks for the same one in a rematch.
            own.ClearField("seat")
        return True

    def _wants_seat_again(self, person: str, state: TableState) -> bool:
        """Whether this is a script that has asked for a rematch, and has no seat in it yet."""
        own = self.people[person]
        if not is_for_one_match(state, own) or own.resting or person not in self._accepted:
            return False
        shown = person_with(state, person)
        return shown is not None and not shown.HasField("seat")


def is_shown_as(own: TablePerson, shown: TablePerson) -> bool:
    return own.kind == shown.kind and is_numbered(shown.name, own.name)


def settings_changed() -> Refusal:
    return Refusal("The host has changed the settings. Join again to accept them.", Code.NOT_AGREED)
