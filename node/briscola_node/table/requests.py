"""What a node has asked of the keeper, and still waits for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from briscola.v1.table_link_pb2 import TableRequest
from briscola_node import limits
from briscola_node.table.own_people import Acceptance


class Asked(NamedTuple):
    request: TableRequest
    at: float
    acceptance: Acceptance | None  # What the person accepts if the keeper grants the request.
    sent: bool = False


class OpenRequests:
    """There are two kinds of request.

    A *change* is one that a person asks for, such as another seat. It has a number, is sent once, and gets an answer.
    A *wish* is the node's own, such as "Bo is ready". It is sent again after each pulse, until the state shows it.
    """

    def __init__(self) -> None:
        self._last_number = 0
        self._changes: dict[int, Asked] = {}
        self._wishes: dict[bytes, bool] = {}  # For each, whether it was sent since the last pulse.

    def __bool__(self) -> bool:
        return bool(self._changes or self._wishes)

    def new_number(self) -> int:
        self._last_number += 1
        return self._last_number

    def add_change(self, request: TableRequest, acceptance: Acceptance | None, now: float) -> None:
        self._changes[request.number] = Asked(request, now, acceptance)

    def take_answered(self, number: int) -> Asked | None:
        return self._changes.pop(number, None)

    def take_overdue(self, now: float) -> list[int]:
        overdue = [number for number, asked in self._changes.items() if now - asked.at > limits.ANSWER_S]
        for number in overdue:
            del self._changes[number]
        return overdue

    def changes_to_send(self) -> list[TableRequest]:
        unsent = [asked for asked in self._changes.values() if not asked.sent]
        for asked in unsent:
            self._changes[asked.request.number] = asked._replace(sent=True)
        return [asked.request for asked in unsent]

    def wishes_to_send(self, wishes: Iterable[TableRequest], *, again: bool) -> list[TableRequest]:
        """`wishes` are all that the state has yet to show. With `again`, those that were just sent are sent too."""
        # A wish that was granted may be needed again later, so only those that are still open are remembered.
        sent, open_now = self._wishes, {wish.SerializeToString(): wish for wish in wishes}
        self._wishes = dict.fromkeys(open_now, True)
        return [wish for data, wish in open_now.items() if again or not sent.get(data)]

    def note_pulse(self) -> None:
        self._wishes = dict.fromkeys(self._wishes, False)
