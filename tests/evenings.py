"""Evenings of nodes in the test's own process."""

import asyncio
from contextlib import aclosing, suppress

from briscola_node.refusal import Refusal
from tests.seats import PATIENCE_S


async def evening(seat, where=lambda evening: True):
    """The table as the seat sees it, once that is so."""
    async with asyncio.timeout(PATIENCE_S):
        view = await seat.view()
        if view.HasField("evening") and where(view.evening):
            return view.evening
        async with aclosing(seat.events(after=view.number, linger=True)) as events:
            async for event in events:
                if event.HasField("evening") and where(event.evening):
                    return event.evening
    raise AssertionError("The table closed.")


def seats_in(evening):
    return {person.seat: person.name for person in evening.people if person.HasField("seat")}


def bench_in(evening):
    return [one.name for one in evening.people if not (one.HasField("seat") or one.left or one.kind == "watcher")]


def person_in(evening, name):
    return next(person for person in evening.people if person.name == name)


def score_in(evening):
    return {line.name: (line.played, line.won) for line in evening.score}


class Listener:
    """Reads a seat's events all evening, and makes the first legal move whenever `playing` is on."""

    def __init__(self, seat, *, playing=True):
        self.seat, self.playing, self.events = seat, playing, []
        self.stops_in_round = None
        self._task = asyncio.create_task(self._read())

    async def _read(self):
        with suppress(Refusal):  # Its node is gone.
            async for event in self.seat.events(linger=True):
                self.events.append(event)
                if event.HasField("turn") and self.playing and event.turn.round != self.stops_in_round:
                    await self._answer(event.turn)

    async def _answer(self, turn):
        with suppress(Refusal):
            await self.seat.move(turn.legal[0], turn.id)

    async def play_on(self):
        self.playing = True
        if (turn := (await self.seat.view()).view).legal:
            await self._answer(turn)

    def seen(self, kind):
        return [getattr(event, kind) for event in self.events if event.HasField(kind)]

    async def wait(self, kind, count=1):
        try:
            async with asyncio.timeout(PATIENCE_S):
                while len(self.seen(kind)) < count:
                    await asyncio.sleep(0.005)
        except TimeoutError:
            raise AssertionError(f"No {kind} number {count}. The last events: {self.events[-4:]}") from None
        return self.seen(kind)[count - 1]


async def play_match(host, *listeners):
    """Start a match as soon as it can be, and give its ending once everybody has seen it."""
    ended = [len(listener.seen("match_ended")) for listener in listeners]
    await evening(host, lambda table: table.state == "between" and not table.HasField("cannot_start"))
    await host.start()
    endings = [await one.wait("match_ended", count + 1) for one, count in zip(listeners, ended, strict=True)]
    await evening(host, lambda table: table.state == "between")
    return endings[0]
