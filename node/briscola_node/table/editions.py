"""The numbers by which a client says which table it was looking at."""

from __future__ import annotations

from briscola.v1.keeping_pb2 import TableState
from briscola_node.table import choosing
from briscola_node.table.state import by_seat


def decided_on(state: TableState) -> object:
    """What a person looks at before asking for a change."""
    seats = {seat: person.id for seat, person in by_seat(state).items()}
    return seats, state.settings, state.call.id, state.call.after, choosing.is_open(state)


class Editions:
    """The editions that this node's clients are shown. They follow the keeper's, but rise even if the keeper's do not.

    Otherwise a keeper could add a stake under the old number, and a yes to the friendly match would accept it.
    """

    def __init__(self, state: TableState) -> None:
        self.latest, self.of_settings = state.edition, state.settings_edition
        self._state, self._overdue = state, tuple[int, ...]()

    def note(self, state: TableState, overdue: tuple[int, ...]) -> None:
        """`overdue` has the seats that this node's own match asks about."""
        before = self._state
        if overdue != self._overdue or (state is not before and decided_on(state) != decided_on(before)):
            self.latest = max(self.latest + 1, state.edition)
            if state.settings != before.settings:
                self.of_settings = self.latest
        self._state, self._overdue = state, overdue
