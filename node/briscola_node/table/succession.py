"""Who keeps a table, as far as one node can tell.

    keeping --hands over, or meets a better keeper--> following
       ^  |                                            |     ^
       |  '--wakes from a sleep--> searching <--silence-'     |
       '-----nobody better is near----'  '--hears a keeper----'

There is no vote, since nothing at the table needs trust. Two parts of a split table each get a keeper, and when they
meet again the smaller part gives way.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from briscola.v1.keeping_pb2 import TableState
from briscola.v1.table_link_pb2 import Pulse
from briscola_node import limits
from briscola_node.table.state import heirs


class Role(Enum):
    KEEPING = auto()
    FOLLOWING = auto()
    SEARCHING = auto()


class _Word(NamedTuple):
    """The last that a linked node said of itself."""

    at: float
    keeper: bytes = b""
    in_touch: bool = False


class Succession:
    """This node's role, and the pulses from which it follows."""

    def __init__(self, node: bytes, now: float, via: bytes) -> None:
        """`via` is the node that our user's invite led to, whose first word on the table we take."""
        self._node, self._via = node, via
        self.role, self.since = Role.SEARCHING, now
        self._words: dict[bytes, _Word] = {}
        self._excused: set[bytes] = set()  # Nodes that a new keeper gives a moment to find it.

    @property
    def linked(self) -> list[bytes]:
        return list(self._words)

    def link(self, node: bytes, now: float) -> None:
        self._words[node] = self._words.get(node, _Word(now))._replace(at=now)

    def unlink(self, node: bytes) -> None:
        self._words.pop(node, None)

    def introduce(self, node: bytes) -> None:
        self._via = node

    def hear(self, node: bytes, pulse: Pulse, now: float) -> None:
        self._words[node] = _Word(now, pulse.keeper, pulse.in_touch)
        if pulse.keeper == self._node:
            self._excused.discard(node)

    def silent(self, now: float) -> list[bytes]:
        return [node for node, word in self._words.items() if now - word.at > limits.TABLE_SILENT_S]

    def follows_us(self, node: bytes, now: float) -> bool:
        word = self._words.get(node)
        excused = node in self._excused and now - self.since <= limits.TABLE_SILENT_S
        return excused or (word is not None and word.keeper == self._node)

    def become(self, role: Role, now: float, excused: set[bytes] | None = None) -> None:
        if role is not self.role:
            self.role, self.since, self._excused = role, now, excused or set()
        if role is not Role.SEARCHING:
            self._via = b""

    def hears_keeper(self, state: TableState) -> bool:
        word = self._words.get(state.keeper)
        return word is not None and word.in_touch and word.keeper == state.keeper

    def prefers(self, node: bytes, pulse: Pulse, ours: TableState) -> bool:
        """Whether the state in a node's pulse should replace ours."""
        theirs = pulse.state
        if node == ours.keeper and (theirs.keeper == node or self.role is Role.FOLLOWING or pulse.in_touch):
            return True
        # Anybody may watch a public table, so only those who could keep it are heard on who does.
        # The members of a call may have become heirs by a state that the keeper did not live to send us.
        called = self.role is Role.SEARCHING and self._node in ours.call.members and node in ours.call.members
        if self.role is Role.FOLLOWING or not (node == self._via or node in heirs(ours) or called):
            return False
        live = pulse.in_touch and theirs.keeper != self._node
        if self.role is Role.KEEPING:
            # A keeper that does not count us as an heir, as after a restart from an old file, would never give way.
            return live and (_standing(theirs) > _standing(ours) or self._node not in heirs(theirs))
        return live or _age(theirs) > _age(ours)

    def should_take_over(self, state: TableState, now: float) -> bool:
        order = heirs(state)
        if self.role is not Role.SEARCHING or self._node not in order:
            return False
        others = [self._words.get(node) for node in order if node != self._node]
        if any(word and word.in_touch and word.keeper != self._node for word in others):
            return False
        if state.keeper == self._node and all(word and word.keeper == self._node for word in others):
            return True
        before = order[: order.index(self._node)]
        return now - self.since >= limits.TAKE_OVER_S and not any(node in self._words for node in before)


def _standing(state: TableState) -> tuple[int, int, int, bytes]:
    """The keeper with more nodes wins, then the one that has seen more play, then the earlier heir."""
    order, playing = heirs(state), {person.node for person in state.people if person.kind != "watcher"}
    present = sum(not node.away and node.key in {state.keeper, *playing} for node in state.nodes)
    place = order.index(state.keeper) if state.keeper in order else len(order)
    return present, state.progress, -place, state.keeper


def _age(state: TableState) -> tuple[int, int, bytes]:
    return state.progress, state.version, state.keeper
