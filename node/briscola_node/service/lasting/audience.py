"""This node's clients at a lasting table, and what each is shown."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from briscola.v1.evening_pb2 import Evening, SeatReplaced
from briscola.v1.events_pb2 import Event, RematchOffered, TableReached
from briscola.v1.keeping_pb2 import TableState
from briscola_node.refusal import Refusal
from briscola_node.service.lasting.place import Place
from briscola_node.service.lasting.table_match import TableMatch
from briscola_node.table import view
from briscola_node.table.machine import TableMachine
from briscola_node.table.state import by_seat


class Audience:
    """The places, by their people's ids. It points each at the chair that it should follow, and shows it the table."""

    def __init__(self, retire: Callable[[Place], None]) -> None:
        self._retire = retire
        self._places: dict[str, Place] = {}
        self._greeted: set[Place] = set()
        self.was_used = False
        self.last_refusal: Refusal | None = None  # Why the last place to go was sent away, if it was.
        self._match: TableMatch | None = None
        self._names: dict[int, str] = {}  # Who has each seat of that match, as far as the places have been told.
        self._offered: set[str] = set()  # Those who have asked for a rematch since the last match.

    def __iter__(self) -> Iterator[Place]:
        return iter(list(self._places.values()))

    def get(self, person: str) -> Place | None:
        return self._places.get(person)

    def add(self, place: Place) -> None:
        if (old := self._places.get(place.id)) and old is not place:
            self.drop(old)
        self._places[place.id], self.was_used = place, True

    def drop(self, place: Place, why: Refusal | None = None) -> None:
        place.leave(why)
        if self._places.get(place.id) is place:
            del self._places[place.id]
            self._greeted.discard(place)
            self.last_refusal = why
            self._retire(place)

    def show(self, event: Event, *, scripts_too: bool = True, only: Collection[str] | None = None) -> None:
        for place in self._present():
            if place in self._greeted and (scripts_too or place.person.lasting) and (only is None or place.id in only):
                place.show(event)

    def show_table(
        self,
        table: TableReached,
        evening: Evening,
        machine: TableMachine,
        arrived: Collection[str],
        greet: Callable[[Place], None],
    ) -> None:
        """A place is shown nothing until it has arrived. Then `greet` follows its first `table`."""
        state = machine.state
        for place in self._present():
            # A script is told of its table once, and of nothing new after its match.
            scripted = not place.person.lasting and place.log.latest("seated").HasField("seated")
            if scripted or place.id not in arrived:
                continue
            place.show_state(Event(table=table))
            if place not in self._greeted:
                self._greeted.add(place)
                greet(place)
            if place.person.lasting:
                place.show_state(Event(evening=view.evening_for(evening, machine, place.id)))
            if evening.state != "playing" and state.options.start != "league":
                place.show_state(Event(lobby=view.lobby_for(state, place.id)))
        if evening.state != "playing":
            self._offer_rematches(state)

    def follow(self, match: TableMatch | None, seats: Mapping[int, str], state: TableState) -> None:
        """Point the places at the match. `seats` has the ids of the people in this node's seats."""
        before, self._match = self._match, match
        if match is None:
            for place in self._places.values():
                place.unfollow()
            return
        cited = match.charter.message.continues
        goes_on = before is not None and before is not match and before.charter.match_id == cited.match_id
        if before is not match:
            self._names = self._names if goes_on else dict(enumerate(match.charter.names))
            self._offered.clear()
        replaced = cited.replaced if goes_on else ()
        if state.call.id == match.call:
            self._tell_replacements(state, replaced)
        own = {person: seat for seat, person in seats.items()}
        for place in self._present():
            seat = own.get(place.id)
            chair = match.chair_for(seat, owner=place.person.owner)
            if chair is place.chair or place not in self._greeted:
                continue
            if goes_on and place.chair and place.chair.seat == seat:
                place.follow(chair, lambda: match.went_on_without_us, goes_on=True)
            elif seat is not None or place.person.lasting or place.person.resting or place.person.kind == "watcher":
                place.follow(chair, lambda: match.went_on_without_us)
                for event in self._replacements_in(match, state):
                    place.show(event)
        for seat, person in seats.items():
            if person in self._places:
                match.set_autopilot(seat, self._places[person].autopilot)

    def _present(self) -> Iterator[Place]:
        return (place for place in self if not place.left)

    def _tell_replacements(self, state: TableState, surely: Iterable[int]) -> None:
        for seat, person in sorted(by_seat(state).items()):
            if (was := self._names.get(seat)) and (was != person.name or seat in surely):
                self._names[seat] = person.name
                replaced = SeatReplaced(seat=seat, name=person.name, occupant=view.occupant(state, person), was=was)
                for place in self._present():
                    if place.chair:
                        place.show(Event(seat_replaced=replaced))

    def _replacements_in(self, match: TableMatch, state: TableState) -> Iterator[Event]:
        """The charter names those who sat down. A latecomer is also told who has taken over since."""
        for seat, person in sorted(by_seat(state).items()):
            if state.call.id == match.call and match.begun and (was := match.charter.names[seat]) != person.name:
                occupant = view.occupant(state, person)
                yield Event(seat_replaced=SeatReplaced(seat=seat, name=person.name, occupant=occupant, was=was))

    def _offer_rematches(self, state: TableState) -> None:
        for person in by_seat(state).values():
            if person.ready and person.kind != "bot" and person.id not in self._offered:
                self._offered.add(person.id)
                for place in self._present():
                    ended = place.log.latest("match_ended").HasField("match_ended")
                    if ended and not place.person.lasting and place.id != person.id:
                        place.show(Event(rematch_offered=RematchOffered(name=person.name)))
