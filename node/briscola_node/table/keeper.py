"""The keeper's work: each request, and each change in who is present, makes the next state."""

from __future__ import annotations

from collections.abc import Callable

from briscola.v1.keeping_pb2 import TableState
from briscola.v1.table_link_pb2 import TableRequest
from briscola_node import limits
from briscola_node.table import calls, choosing, orders, seating
from briscola_node.table.editions import decided_on
from briscola_node.table.state import heirs, node_with

# A newcomer to a match may have to read its score and accept it. The members stop waiting after limits.CONTINUE_S.
TAKEOVER_S = 45.0
# How long a seat waits for somebody who was called to it from the bench.
COME_S = 60.0


class Keeper:
    """Makes new states from old ones, which it never changes. It gives the old one back if nothing differs."""

    def __init__(self, table_id: bytes, salt: bytes) -> None:
        self._table_id, self._salt = table_id, salt
        self._starting: tuple[bytes, float] = b"", 0.0  # The call that waits for agreements, and since when.
        self._settled: TableState | None = None  # The last state that we made, whose consequences are all drawn.
        self._called_at: dict[str, float] = {}  # By the person's id.

    def take_over(self, state: TableState, node: bytes) -> TableState:
        draft = _draft(state)
        draft.keeper = node
        return draft

    def order(self, state: TableState, node: bytes, request: TableRequest) -> TableState:
        """Raises Refusal."""
        draft = _draft(state)
        orders.carry_out(draft, node, request, self._table_id, self._salt)
        if entry := node_with(draft, node):
            entry.away = False
        return self._finished(state, draft)

    def review(self, state: TableState, is_present: Callable[[bytes], bool], now: float) -> TableState:
        away = [not (n.key == state.keeper or is_present(n.key)) for n in state.nodes]
        starting = state.call.id and not state.call.charter
        self._called_at = {one.id: self._called_at.get(one.id, now) for one in seating.called(state)}
        late = [person for person, at in self._called_at.items() if now - at > COME_S]
        if state is self._settled and not (starting or late) and away == [node.away for node in state.nodes]:
            return state
        draft = _draft(state)
        for node, is_away in zip(draft.nodes, away, strict=True):
            node.away = is_away
        seating.pass_over(draft, late)
        if starting:
            if self._starting[0] != draft.call.id:
                self._starting = draft.call.id, now
            elif now - self._starting[1] > (TAKEOVER_S if draft.call.HasField("after") else limits.CALL_S):
                draft.ClearField("call")
        return self._finished(state, draft)

    def pass_on(self, state: TableState, *, leaving: bool) -> TableState:
        """Give the table to the first heir that is present. If we leave and it has no heir at all, it closes."""
        order = [node for node in heirs(state) if not (leaving and node == state.keeper)]
        away = {node.key for node in state.nodes if node.away}
        heir = next((node for node in order if node not in away), None)
        starting = state.call.id and not state.call.charter
        if not leaving and (heir in (None, state.keeper) or starting):
            return state
        draft = _draft(state)
        if heir:
            draft.keeper = heir
        else:
            draft.closed |= not order and not state.call.charter and state.keeper not in heirs(state)
        return draft

    def _finished(self, state: TableState, draft: TableState) -> TableState:
        calls.review(draft, self._salt)
        choosing.review(draft)
        draft.version = state.version
        if draft == state:
            self._settled = state
            return state
        self._settled = draft
        draft.version += 1
        draft.edition += decided_on(draft) != decided_on(state)
        if draft.settings != state.settings:
            draft.settings_edition = draft.edition
        return draft


def _draft(state: TableState) -> TableState:
    draft = TableState()
    draft.CopyFrom(state)
    draft.version += 1
    return draft
