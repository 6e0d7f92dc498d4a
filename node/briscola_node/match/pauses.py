"""The seats' signatures of a match's pauses.

They are notices, and not steps of the chain. Any seat may ask for a pause at any time, so as a step it would race with
the action that the chain is waiting for, and nothing could say which of the two came first.
"""

from __future__ import annotations

from typing import NamedTuple

from briscola.v1.transcript_pb2 import Pause, Signed
from briscola_node import limits
from briscola_node.match.charter import CheckedCharter
from briscola_node.signing import bare, parse, signed_by

_PAUSE_BYTES = 64


class HeldPause(NamedTuple):
    pause: Pause
    signed: Signed


class Pauses:
    """The latest pause, and the earlier ones that every seat agreed to. It holds only what it has checked.

    none -> asked -> standing -> over, and from there to the next number
              '------------------^
    """

    def __init__(self, charter: CheckedCharter) -> None:
        self._charter = charter
        self.number = 0
        self.agreed: dict[int, HeldPause] = {}  # By seat.
        self.go_on: HeldPause | None = None
        self._past: list[list[HeldPause]] = []
        self._requests: dict[int, HeldPause] = {}  # By number: the first signature that we held of each pause.

    @property
    def asked(self) -> bool:
        return bool(self.agreed) and self.go_on is None and bool(self.awaited)

    @property
    def standing(self) -> bool:
        return self.go_on is None and not self.awaited

    @property
    def awaited(self) -> list[int]:
        return [seat for seat in range(self._charter.seats) if seat not in self.agreed]

    @property
    def asker(self) -> int:
        """Of several seats that asked at once, the lowest, so that every node names the same."""
        return min(self.agreed, key=lambda seat: (not self.agreed[seat].pause.asks, seat))

    def latest(self) -> list[Signed]:
        """What another member needs in order to know how the latest pause stands."""
        return [held.signed for held in ([self.go_on] if self.go_on else self.agreed.values())]

    def requests_after(self, number: int) -> list[Signed]:
        """The requests for the pauses after this one. A member that missed them needs them before `latest`."""
        return [held.signed for later, held in self._requests.items() if later > number]

    def may_ask(self, seat: int) -> bool:
        """Each seat has its share of the pauses, so that none can use up the others'."""
        asked = sum(held.pause.seat == seat for held in self._requests.values())
        return asked < self.share and self.number < limits.PAUSES

    @property
    def share(self) -> int:
        return limits.PAUSES // self._charter.seats

    def taken(self) -> list[list[HeldPause]]:
        """Each pause that every seat agreed to: their signatures, then the one that ended it, if we hold that."""
        latest = [*(held for _, held in sorted(self.agreed.items())), *([self.go_on] if self.go_on else ())]
        return self._past if self.awaited else [*self._past, latest]

    def add(self, signed: Signed, *, in_order: bool = False) -> bool:
        """True if it is new and good. A later number ends the pause before it, as any seat may do anyway.

        With `in_order`, a new pause must have the next number and be within its asker's share. A member insists on
        that. A record's reader cannot, because a record leaves out the pauses that were declined.
        """
        charter, pause = self._charter, parse(Pause, signed.payload, _PAUSE_BYTES)
        if pause is None or pause.match_id != charter.match_id or pause.seat >= charter.seats:
            return False
        if not max(1, self.number) <= pause.number <= limits.PAUSES:
            return False
        next_request = pause.number == self.number + 1 and pause.asks and self.may_ask(pause.seat)
        if in_order and pause.number > self.number and not next_request:
            return False
        if pause.number == self.number and (self.go_on if pause.go_on else pause.seat in self.agreed):
            return False
        if not signed_by(charter.seat_keys[pause.seat], "pause", signed):
            return False
        if pause.number > self.number:
            self._past, self.number, self.agreed, self.go_on = self.taken(), pause.number, {}, None
            self._requests[pause.number] = HeldPause(pause, bare(signed))
        if pause.go_on:
            self.go_on = HeldPause(pause, bare(signed))
        else:
            self.agreed[pause.seat] = HeldPause(pause, bare(signed))
        return True
