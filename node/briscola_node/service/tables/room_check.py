"""Tells a table whether the home's player may play in its room, before anybody is asked to accept the stake."""

from __future__ import annotations

from collections.abc import Callable

from briscola.v1.game_pb2 import Settings, Text
from briscola_node.net import clock
from briscola_node.refusal import Refusal
from briscola_node.service.runtime.storage import Storage
from briscola_node.service.runtime.tasks import Tasks
from briscola_node.table.machine import TableMachine
from briscola_node.table.state import is_evening


class RoomCheck:
    """Asks the ledger again when the settings change, and after each match, which may bring a level or cost chips."""

    def __init__(self, storage: Storage, tasks: Tasks, machine: TableMachine, changed: Callable[[], None]) -> None:
        self._storage, self._tasks, self._machine, self._changed = storage, tasks, machine, changed
        self._asked: object = None

    def review(self, *, in_match: bool) -> None:
        state = self._machine.state
        players = [person for person in self._machine.people if person.kind == "player"]
        asked = state.settings, in_match, [person.id for person in players]
        if asked != self._asked and is_evening(state):
            self._asked = asked
            if (state.settings.room and players) or any(person.barred for person in players):
                self._tasks.spawn(self._check(state.settings))

    async def _check(self, settings: Settings) -> None:
        why: Text | None = None
        try:
            await self._storage.admit(settings, held=0)  # Chips that are staked elsewhere may be free again in time.
        except Refusal as refusal:
            why = refusal.text
        if settings == self._machine.state.settings:
            self._machine.note_barred(why, clock.now())
            self._changed()
