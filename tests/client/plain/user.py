"""Somebody at plain mode's keyboard."""

import asyncio
import contextlib
import re

from briscola_client.plain.console import Console
from briscola_client.plain.conversation import Conversation
from tests.seats import until

TURN = r"Your turn.*\n(?P<hand>(  \d\. .*\n)+)"


class User(Console):
    def __init__(self, seat):
        super().__init__()
        self.interactive, self.screen, self._read_to = True, "", 0
        self._typed = asyncio.Queue()
        self.sitting = asyncio.create_task(Conversation(seat, self, decides=True).run())

    async def lines(self):
        while True:
            yield await self._typed.get()

    def _emit(self, text):
        self.screen += text

    def type(self, *lines):
        for line in lines:
            self._typed.put_nowait(line)

    async def reads(self, pattern):
        """The next place where the screen shows this."""
        search = re.compile(pattern).search
        with contextlib.suppress(TimeoutError):
            await until(lambda: search(self.screen, self._read_to) or self.sitting.done())
        found = search(self.screen, self._read_to)
        assert found, self.screen[-2000:]
        self._read_to = found.end()
        return found

    async def plays_until(self, pattern):
        """Play cards by name and decline every switch, until the screen shows this."""
        while not (found := await self.reads(f"(?P<goal>{pattern})|Switch the|{TURN}"))["goal"]:
            names = re.findall(r"\w+ of \w+", found["hand"] or "")
            # Sevens and Twos are held back, so that a switch soon comes up.
            self.type(min(names, key=lambda name: name.startswith(("Seven", "Two")), default="no"))
        return found
