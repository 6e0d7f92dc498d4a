"""The actions that a host has yet to send."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from briscola.v1.transcript_pb2 import Signed
from briscola_node.match.state import Pace
from briscola_node.match.transcript import Transcript


class Outbox:
    """Holds back the actions that nobody is waiting for, since one message of many actions is cheaper than many.

    Such an action travels with the next message to its member, or at the next tick.
    """

    def __init__(self, transcript: Transcript, members: Sequence[int]) -> None:
        self._transcript, self._members = transcript, members
        self._unsent: dict[int, list[Signed]] = {}
        self._lacking: set[int] = set()  # The members with something in their queue that nobody else has sent them.
        self._informed_in = dict.fromkeys(members, 1)  # The step that was open when each member last lacked nothing.

    def add(self, actions: Sequence[Signed], source: int | None, served: Collection[int]) -> list[int]:
        """Queue the actions for every member. Returns the members that should get them now, the most urgent first.

        Their source gets them back as an echo, and has itself sent them to the `served`. Their copies can wait,
        unless they lack something else.
        """
        informed = {*served, source} - self._lacking
        for member in self._members:
            self._unsent.setdefault(member, []).extend(actions)
            if member in informed:
                self._informed_in[member] = self._transcript.step
            else:
                self._lacking.add(member)
        return [member for member in self._waiting(source) if member not in informed]

    def take(self, member: int) -> list[Signed]:
        if actions := self._unsent.pop(member, []):
            self._informed_in[member] = self._transcript.step
            self._lacking.discard(member)
        return actions

    def _waiting(self, source: int | None) -> Iterable[int]:
        """The members that can act on what has just come from `source`, or show it."""
        transcript, state, holders = self._transcript, self._transcript.state, self._transcript.charter.holders
        if state.pace is Pace.IN_A_ROW and not transcript.whole:
            # The seat after the next checks the earlier actions now, so that it has just one to check in its turn.
            first, second = (holders[(state.owing[0] + places) % len(holders)] for places in (0, 1))
            return (first,) if second == source else (first, second)
        if state.pace is Pace.TOGETHER and not transcript.whole and len(self._members) > 1:
            return [member for member in self._members if self._informed_in[member] != transcript.step]
        return self._members
