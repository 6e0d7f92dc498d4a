"""This node's clients at a table, and what each is shown."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from briscola.v1.evening_pb2 import Evening, SeatReplaced
from briscola.v1.events_pb2 import Event, RelayChanged, RematchOffered, TableReached
from briscola.v1.keeping_pb2 import TableState
from briscola_node.game.settings import rules_of
from briscola_node.game.view import sides
from briscola_node.net.invite import Invite
from briscola_node.refusal import Refusal
from briscola_node.service.matches.match import RunningMatch
from briscola_node.service.tables.visit import Seen, Visit
from briscola_node.table import view
from briscola_node.table.outlook import Outlook
from briscola_node.table.state import by_seat, keepers_name


class Audience:
    """The visits, by their people's ids. It points each at the chair that it should follow, and shows it the table."""

    def __init__(self, retire: Callable[[Visit], None]) -> None:
        self._retire = retire
        self._visits: dict[str, Visit] = {}
        self._greeted: set[Visit] = set()
        self.was_used = False
        self.last_refusal: Refusal | None = None  # Why the last visit to go was sent away, if it was.
        self._match: RunningMatch | None = None
        self._names: dict[int, str] = {}  # Who has each seat of that match, as far as the visits have been told.
        self._offered: set[str] = set()  # Those who have asked for a rematch since the last match.

    def __iter__(self) -> Iterator[Visit]:
        return iter(list(self._visits.values()))

    def get(self, person: str) -> Visit | None:
        return self._visits.get(person)

    def add(self, visit: Visit) -> None:
        if (old := self._visits.get(visit.id)) and old is not visit:
            self.drop(old)
        self._visits[visit.id], self.was_used = visit, True

    def drop(self, visit: Visit, why: Refusal | None = None) -> None:
        visit.leave(why)
        if self._visits.get(visit.id) is visit:
            del self._visits[visit.id]
            self._greeted.discard(visit)
            self.last_refusal = why
            self._retire(visit)

    def show(self, event: Event, *, scripts_too: bool = True, only: Collection[str] | None = None) -> None:
        for visit in self._present():
            if visit in self._greeted and (scripts_too or visit.person.lasting) and (only is None or visit.id in only):
                visit.show(event)

    def show_table(
        self,
        table: TableReached,
        evening: Evening,
        outlook: Outlook,
        arrived: Collection[str],
        greet: Callable[[Visit], None],
    ) -> None:
        """A visit is shown nothing until it has arrived. Then `greet` follows its first `table`.

        A script is told of its table once, and of no change after its match has begun.
        """
        state = outlook.state
        for visit in self._present():
            script = not visit.person.lasting
            if visit.id not in arrived or (script and visit.seen is not Seen.NO_MATCH):
                continue
            if visit not in self._greeted:
                visit.show_state(Event(table=table))
                self._greeted.add(visit)
                greet(visit)
            if not script:
                visit.show_state(Event(table=table))
                visit.show_state(Event(evening=view.evening_for(evening, outlook, visit.id)))
            # A script's match may begin in the very change that fills the table. It is shown that last lobby too.
            gathering = evening.state != "playing" or (script and state.scripted and not visit.resumed)
            if gathering and state.options.start != "league":
                visit.show_state(Event(lobby=view.lobby_for(state, visit.id)))
        if evening.state != "playing":
            self._offer_rematches(state)

    def show_relay(self, address: str, trouble: Refusal | None) -> None:
        """A client hears of the relay only once it has failed."""
        for visit in self._present() if address else ():
            if visit in self._greeted and (trouble or visit.has_been_shown("relay_changed")):
                changed = RelayChanged(address=address, reachable=not trouble, why=trouble.text if trouble else None)
                visit.show_state(Event(relay_changed=changed))

    def follow(self, match: RunningMatch | None, seats: Mapping[int, str], state: TableState) -> None:
        """Point the visits at the match. `seats` has the ids of the people in this node's seats."""
        before, self._match = self._match, match
        if match is None:
            for visit in self._visits.values():
                visit.unfollow()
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
        for visit in self._present():
            seat = own.get(visit.id)
            chair = match.chair_for(seat, owner=visit.person.owner)
            if chair is visit.chair or visit not in self._greeted or visit.done:
                continue
            if goes_on and visit.chair and visit.chair.seat == seat:
                visit.follow(chair, lambda: match.went_on_without_us, goes_on=True)
            elif seat is not None or visit.person.lasting or visit.person.resting or visit.person.kind == "watcher":
                visit.follow(chair, lambda: match.went_on_without_us)
                for event in self._replacements_in(match, state):
                    visit.show(event)
        for seat, person in seats.items():
            if person in self._visits:
                match.set_autopilot(seat, self._visits[person].autopilot)

    def _present(self) -> Iterator[Visit]:
        return (visit for visit in self if not visit.left)

    def _tell_replacements(self, state: TableState, surely: Iterable[int]) -> None:
        for seat, person in sorted(by_seat(state).items()):
            if (was := self._names.get(seat)) and (was != person.name or seat in surely):
                self._names[seat] = person.name
                replaced = SeatReplaced(seat=seat, name=person.name, occupant=view.occupant(state, person), was=was)
                for visit in self._present():
                    if visit.chair:
                        visit.show(Event(seat_replaced=replaced))

    def _replacements_in(self, match: RunningMatch, state: TableState) -> Iterator[Event]:
        """The charter names those who sat down. A latecomer is also told who has taken over since."""
        for seat, person in sorted(by_seat(state).items()):
            if state.call.id == match.call and match.begun and (was := match.charter.names[seat]) != person.name:
                occupant = view.occupant(state, person)
                yield Event(seat_replaced=SeatReplaced(seat=seat, name=person.name, occupant=occupant, was=was))

    def _offer_rematches(self, state: TableState) -> None:
        for person in state.people:
            asks = person.ready and not person.left and person.kind != "bot"
            if asks and (person.HasField("seat") or state.scripted) and person.id not in self._offered:
                self._offered.add(person.id)
                for visit in self._present():
                    if visit.done and visit.id != person.id:
                        visit.show(Event(rematch_offered=RematchOffered(name=person.name)))


def table_reached(state: TableState, invite: Invite) -> TableReached:
    table = TableReached(invite=str(invite), address=invite.addresses[0], private=bool(invite.secret))
    table.host, table.relay = keepers_name(state), invite.relay
    table.settings.CopyFrom(state.settings)
    table.sides.extend(sides(rules_of(state.settings)))
    for other in invite.with_each_address_first():
        table.invitations.add(address=other.addresses[0], invite=str(other))
    return table
