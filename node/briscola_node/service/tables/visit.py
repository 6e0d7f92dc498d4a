"""One client's time at a table."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto

from briscola.v1.events_pb2 import Autopilot, Event
from briscola.v1.keeping_pb2 import StoredClient, TablePerson
from briscola_node.refusal import Refusal
from briscola_node.service.matches.chair import Chair, Shown
from briscola_node.service.tables.event_log import EventLog


class Seen(Enum):
    """How much a client has been shown of its latest match."""

    NO_MATCH = auto()
    START = auto()
    ENDING = auto()


class Visit:
    """A token and a stream of events. During a match it follows one of that match's chairs.

    A screen's visit lasts all evening. A script's is for one match, and a rematch gives it a new one.
    """

    def __init__(self, token: str, person: TablePerson, *, resumed: bool = False) -> None:
        """A visit is `resumed` if the node has read it from its home."""
        self.token, self.person, self.resumed = token, person, resumed
        self.chair: Chair | None = None
        self.seen = Seen.NO_MATCH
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
    def done(self) -> bool:
        """Whether this is a script that has had the match that it came for."""
        return not self.person.lasting and self.seen is Seen.ENDING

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

    def has_been_shown(self, kind: str) -> bool:
        """For the kinds that `show_state` shows."""
        return kind in self._states

    def set_autopilot(self, autopilot: Autopilot) -> None:
        if autopilot != self.autopilot:
            self.autopilot.CopyFrom(autopilot)
            self.show(Event(autopilot=autopilot))

    def follow(self, chair: Chair, is_false_end: Callable[[], bool], *, goes_on: bool = False) -> None:
        """Show what the chair has been shown, and all that comes. With `goes_on` it is the same seat and match.

        `is_false_end` says that the others have gone on without this chair, so that its ending is not the match's.
        A script is shown that ending all the same, since it waits for one.
        """

        def hides(kind: str) -> bool:
            return goes_on if kind == "seated" else kind == "match_ended" and self.person.lasting and is_false_end()

        self.unfollow()
        self.chair, self._hides = chair, hides
        # A script that starts to read late still gets the lobby that led to its match.
        if not goes_on and (self.person.lasting or self.seen is not Seen.NO_MATCH):
            self.log.begin_match()
            self._states.pop("lobby", None)
        for shown in chair.so_far():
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
        if not self._hides(shown.kind):
            self.seen = {"seated": Seen.START, "match_ended": Seen.ENDING}.get(shown.kind, self.seen)
            self.log.add(shown)
