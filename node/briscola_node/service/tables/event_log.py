"""The events that one client has been shown, kept so that it can read them from any point."""

from __future__ import annotations

import asyncio
from bisect import bisect_right
from collections import Counter
from collections.abc import AsyncGenerator, Callable

from briscola.v1.events_pb2 import Event
from briscola.v1.player_pb2 import EventsResponse
from briscola_node import limits
from briscola_node.net import clock
from briscola_node.refusal import Code, Refusal
from briscola_node.service.matches.chair import Shown

_TIMED = ("turn", "waiting", "away")
_FRESH_S = 0.02
# The kinds that outlast a match, and how many of each still matter.
_LASTING = {"table": 1, "relay_changed": 1, "autopilot": 1, "evening": 1, "standings": 1, "said": limits.CHAT_LINES}
# A table can stay long between matches, or in one. Of these kinds it then keeps only so many.
_PILING = {
    "table": 16,
    "relay_changed": 16,
    "evening": 64,
    "lobby": 64,
    "standings": 16,
    "summoned": 16,
    "said": 4 * limits.CHAT_LINES,
}
_THIN_EVERY = 128


class EventLog:
    """Numbered events. Old ones are dropped, and the rest keep their numbers."""

    def __init__(self, turn_is_open: Callable[[], bool]) -> None:
        """`turn_is_open` says whether the last turn that was shown can still be answered."""
        self._turn_is_open = turn_is_open
        self._events: list[tuple[int, Shown]] = []
        self.last = 0  # The number of the newest event.
        self.listeners = 0
        self.ended = False
        self._floor = 0  # The last event before the present match.
        self._last_turn = self._piled = 0
        self._grown = asyncio.Event()

    def add(self, shown: Shown) -> None:
        self.last += 1
        self._events.append((self.last, shown))
        self._last_turn = self.last if shown.kind == "turn" else self._last_turn
        self._grown.set()

    def thin(self) -> None:
        """Call it after adding an event of the table's own, so that these cannot pile up."""
        self._piled += 1
        if self._piled % _THIN_EVERY == 0:
            kept = self._newest(_PILING, self.last)
            self._events = [event for event in self._events if event[1].kind not in _PILING or event[0] in kept]

    def begin_match(self) -> None:
        """New readers are not told of the match before. It is kept through this one, for a reader that is behind."""
        kept = self._newest(_LASTING, self._floor)
        self._events = [event for event in self._events if event[0] > self._floor or event[0] in kept]
        self._floor = self.last

    def end(self) -> None:
        self.ended = True
        self._grown.set()

    def reopen(self) -> None:
        self.ended = False

    def latest(self, *kinds: str) -> Event:
        """The newest event of one of these kinds, or an empty one."""
        found = next((shown for _, shown in reversed(self._events) if shown.kind in kinds), None)
        return _up_to_date(found) if found else Event()

    async def stream(self, after: int, linger: bool) -> AsyncGenerator[EventsResponse, None]:
        """The events after the given number, without turns that have closed, and with clocks brought up to date."""
        past = self.last
        if after > past:
            raise Refusal(
                "There is no event {number}. After the node restarts, ask from 0 again.", Code.NOT_FOUND, number=after
            )
        if not linger and any(self._floor < n <= after and shown.kind == "match_ended" for n, shown in self._events):
            return
        floor = 0 if after else self._floor
        kept = self._newest(_LASTING, floor)
        self.listeners += 1
        try:
            while after < self.last or not self.ended:
                if after >= self.last:
                    self._grown.clear()
                    await self._grown.wait()
                    continue
                place = bisect_right(self._events, after, key=lambda event: event[0])
                if place == len(self._events):
                    after = self.last
                    continue
                after, shown = self._events[place]
                stale = shown.kind == "turn" and after <= past and not self._is_open(after)
                if stale or (after <= floor and after not in kept):
                    continue
                yield EventsResponse(number=after, event=_up_to_date(shown))
                if shown.kind == "match_ended" and not linger:
                    return
        finally:
            self.listeners -= 1

    def _is_open(self, turn: int) -> bool:
        return turn == self._last_turn and self._turn_is_open()

    def _newest(self, most: dict[str, int], up_to: int) -> set[int]:
        """The numbers of the last few events of each kind, among those up to a number."""
        seen: Counter[str] = Counter()
        kept = set()
        for number, shown in reversed(self._events):
            if number <= up_to and seen[shown.kind] < most.get(shown.kind, 0):
                seen[shown.kind] += 1
                kept.add(number)
        return kept


def _up_to_date(shown: Shown) -> Event:
    event = Event.FromString(shown.data)
    if shown.kind in _TIMED and (age_s := clock.now() - shown.at) > _FRESH_S:
        timed = getattr(event, shown.kind)
        if timed.time_left_ms and not (shown.kind == "away" and timed.held):
            timed.time_left_ms = max(0, timed.time_left_ms - round(1000 * age_s))
    return event
