"""The bots that an agent trains against."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from briscola.v1.events_pb2 import Event, Turn
from briscola_client.bots import check
from briscola_client.bots.bot import Answer, Bot
from briscola_client.bots.function import FunctionBot
from briscola_client.bots.program import open_bot
from briscola_client.bots.spec import built_in_name
from briscola_node.refusal import Code, Refusal

AGENT = 0  # The agent's seat. Any seat may be dealt the lead.

# A bot as the command line names it, the path of its file, or its `choose` function.
Opponent = str | Path | Callable[[Turn], str]


def by_seat(opponent: Opponent | Sequence[Opponent], seats: int) -> dict[int, str | Callable[[Turn], str]]:
    """Who sits in each seat but the agent's, from one bot for all of them or a list with one for each."""
    bots = opponent if isinstance(opponent, list | tuple) else [opponent] * (seats - 1)
    if len(bots) != seats - 1:
        raise Refusal(
            "A list of opponents needs one bot for each seat but the agent's: {needed}, not {given}.",
            Code.BAD_BOT,
            needed=seats - 1,
            given=len(bots),
        )
    return {seat: _checked(bot) for seat, bot in enumerate(bots, AGENT + 1)}


def open_bots(opponent: Opponent | Sequence[Opponent], seats: int) -> dict[int, Bot]:
    bots = by_seat(opponent, seats)
    # All are checked before any starts, so that a mistake in the last name leaves no process behind.
    for bot in bots.values():
        if isinstance(bot, str):
            check(bot)
    return {seat: _open(bot) for seat, bot in bots.items()}


def _checked(bot: object) -> str | Callable[[Turn], str]:
    if isinstance(bot, str | Path):
        return str(bot)
    if callable(bot):
        return bot
    raise Refusal("An opponent is a bot's name or a function, not {given}.", Code.BAD_BOT, given=repr(bot)[:40])


def _open(bot: str | Callable[[Turn], str]) -> Bot:
    if not isinstance(bot, str):
        return FunctionBot(bot)
    # The other built-in bots remember nothing between two moves, so Python can copy them as they are.
    return _CopyableBot(bot) if built_in_name(bot) in (None, "random") else open_bot(bot)


class _CopyableBot(Bot):
    """Lets `deepcopy` and `pickle` copy a bot that has dice or a process of its own.

    It notes what the bot is told and asked in the present round. On first use, a copy starts a new bot and takes it
    through those notes. Bots are seeded at the start of each round, so the new one reaches the same state.
    """

    def __init__(self, spec: str) -> None:
        self._spec, self._folder = spec, Path.cwd()
        self._notes: list[Event | Turn] = []
        self._bot: Bot | None = None
        self.follows_play = self._started().follows_play

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_bot": None}

    def tell(self, *events: Event) -> None:
        for event in events:
            if event.HasField("seated"):
                self._notes = []
            self._notes.append(event)
        if self._bot:
            self._bot.tell(*events)

    def wait_until_ready(self) -> None:
        self._started().wait_until_ready()

    def ask(self, view: Turn) -> Answer:
        bot = self._started()
        self._notes.append(view)
        return bot.ask(view)

    def close(self) -> None:
        if self._bot:
            self._bot.close()

    def _started(self) -> Bot:
        if self._bot is None:
            self._bot = open_bot(self._spec, self._folder, seeded=True)
            for note in self._notes:
                if isinstance(note, Event):
                    self._bot.tell(note)
                else:
                    self._bot.wait_until_ready()
                    self._bot.ask(note)
        return self._bot
