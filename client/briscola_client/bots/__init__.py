"""Bots. A bot is a function from a seat's view to a move, built in or in a process of its own."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.signals import true_signals
from briscola_client.bots.spec import BUILT_IN, built_in_name, command_for
from briscola_node.refusal import Code, Refusal

__all__ = ["BUILT_IN", "Turn", "built_in", "check", "read_position", "view_of", "write_position"]

if TYPE_CHECKING:
    from briscola_client.bots.position import read_position, view_of, write_position
else:

    def __getattr__(name: str) -> object:
        """Every Python bot's process imports this package, and few need positions. So those are loaded on first use."""
        if name in ("read_position", "view_of", "write_position"):
            return getattr(import_module("briscola_client.bots.position"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def built_in(name: str, seed: str | None = None) -> Callable[[Turn], str]:
    """The `choose` function of one of `BUILT_IN`, in any letter case. Only `random` has a use for a seed."""
    from briscola_client.bots import easy, greedy  # Late, so that a Python bot's process starts without them.

    match built_in_name(name):
        case "random":
            return partial(_any_move, random.Random(seed))  # Unlike a closure, this can be copied with its dice.
        case "easy":
            return easy.choose
        case "greedy":
            return greedy.choose
        case "expert":
            from briscola_client.bots import expert  # Late, because it loads numpy.

            return expert.choose
    raise Refusal(
        'The built-in bots are easy, medium, hard, random, greedy and expert, not "{bot}".', Code.BAD_BOT, bot=name[:40]
    )


def _any_move(dice: random.Random, view: Turn) -> str:
    return dice.choice(view.legal)


def signals_of(name: str, cards: Sequence[str], trump: str) -> list[str]:
    """What a built-in bot signals when it has drawn, and holds `cards`. At a table, every level tells the truth."""
    return true_signals(cards, trump) if built_in_name(name) else []


def check(spec: str, folder: Path = Path()) -> None:
    """Refuse a bot that could never start, before anybody waits for it."""
    if not built_in_name(spec):
        command_for(spec, folder)
