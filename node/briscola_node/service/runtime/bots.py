"""The built-in bots that a node runs for its seats. They think on threads."""

import asyncio
import functools
from collections.abc import Callable, Sequence

from briscola.v1.events_pb2 import Turn
from briscola.v1.profile_pb2 import Frame
from briscola_node.refusal import Code, Refusal
from briscola_node.service.runtime.threads import in_thread

Choose = Callable[[Turn], str]
# Gives a built-in bot by name, or raises Refusal. Bots are clients, so whoever runs the node supplies them.
FindBot = Callable[[str], Choose]
# Fills in a frame's chances. The expert bot judges, so this too is supplied.
Judge = Callable[[Frame], None]
# The signals that a built-in bot sends, given its name, its cards and the face-up card. It answers at once.
SignalsOf = Callable[[str, Sequence[str], str], list[str]]

# Each thread that runs Python makes the loop wait for the interpreter, so only a few bots think at once.
THINKERS = 4
# A bot that has thought for this long may never answer, so the next one no longer waits for it.
PATIENCE_S = 2.0


class Bots:
    """Loads bots and asks them for moves, without ever blocking the loop."""

    def __init__(self, find: FindBot, judge: Judge | None = None, signals: SignalsOf | None = None) -> None:
        self._judge, self._signals = judge, signals
        self._find = functools.cache(find)
        self._thinkers = asyncio.Semaphore(THINKERS)

    async def load(self, name: str) -> Choose:
        """Raises Refusal if there is no such bot."""
        return await in_thread(lambda: self._find(name))

    async def analyse(self, frames: Sequence[Frame]) -> None:
        """Fill in their chances one at a time, so that the work stops when the call is cancelled."""
        if self._judge is None:
            raise Refusal("This node cannot analyse a match.", Code.NOT_ALLOWED)
        for frame in frames:
            await in_thread(functools.partial(self._judge, frame))

    def signals(self, name: str, cards: Sequence[str], trump: str) -> list[str]:
        return self._signals(name, cards, trump) if self._signals else []

    async def choose(self, name: str, turn: Turn) -> str:
        async with self._thinkers:
            thought = in_thread(lambda: self._find(name)(turn))
            await asyncio.wait([thought], timeout=PATIENCE_S)
        return await thought
