"""One client's place at a lasting table."""

from __future__ import annotations

from collections.abc import Callable

from briscola.v1.events_pb2 import Autopilot, Event
from briscola.v1.keeping_pb2 import StoredClient, TablePerson
from briscola_node.refusal import Refusal
from briscola_node.service.chair import Chair
from briscola_node.service.event_log import EventLog, Shown

# A match's session says these things of itself. A place hears them from the table.
_THE_TABLES_OWN = ("table", "lobby", "said", "autopilot", "rematch_offered", "closed")


class Place:
    """A token and a stream of events that last all evening. During a match it follows one of that match's chairs."""

    def __init__(self, token: str, person: TablePerson) -> None:
        self.token, self.person = token, person
        self.chair: Chair | None = None
        self.autopilot = Autopilot(bot=person.autopilot)
        self.log = EventLog(lambda: bool(self.chair and self.chair.open_turn))
        self._states: dict[str, bytes] = {}  # The last event of each kind that holds a whole state.
        self._hides: Callable[[str], bool] = lambda kind: False

    @property
    def id(self) -> str:
        return self.person.id

    @property
    def left(self) -> bool:
        return self.log.ended

    @property
    def keeps_table(self) -> bool:
        """A node stays at a table for people, not for a television that they left on."""
        return not self.left and (self.person.owner or self.person.kind != "watcher")

    def stored(self) -> StoredClient:
        return StoredClient(token=self.token, person=self.person)

    def show(self, event: Event) -> None:
        self.log.add(Shown.now(event))
        self.log.thin()

    def show_state(self, event: Event) -> None:
        """Show an event that holds a whole state, unless the last of its kind said the same."""
        kind, data = event.WhichOneof("kind") or "", event.SerializeToString()
        if self._states.get(kind) != data:
            self._states[kind] = data
            self.show(event)

    def set_autopilot(self, autopilot: Autopilot) -> None:
        if autopilot != self.autopilot:
            self.autopilot.CopyFrom(autopilot)
            self.show(Event(autopilot=autopilot))

    def follow(self, chair: Chair, is_false_end: Callable[[], bool], *, goes_on: bool = False) -> None:
        """Show what the chair has been shown, and all that comes. With `goes_on` it is the same seat and match.

        `is_false_end` says whether the chair's ending is only that of a part. A script is shown it all the same.
        """

        def hides(kind: str) -> bool:
            return goes_on if kind == "seated" else kind == "match_ended" and self.person.lasting and is_false_end()

        self.unfollow()
        self.chair, self._hides = chair, hides
        if not goes_on:
            self.log.begin_match()
            self._states.pop("lobby", None)
        for shown in chair.log:
            self._pass_on(shown)
        chair.add_follower(self._pass_on)

    def unfollow(self) -> None:
        if self.chair:
            self.chair.remove_follower(self._pass_on)
            self.chair, self._hides = None, lambda kind: False

    def leave(self, why: Refusal | None = None) -> None:
        self.unfollow()
        if why and not self.left:
            self.show(Event(closed=why.refused))
        self.log.end()

    def _pass_on(self, shown: Shown) -> None:
        if shown.kind not in _THE_TABLES_OWN and not self._hides(shown.kind):
            self.log.add(shown)
