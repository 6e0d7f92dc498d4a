"""Bots. A bot is a function from a seat's view to a move, built in or in a process of its own."""

import random
from collections.abc import Callable
from pathlib import Path

from briscola.v1.events_pb2 import Turn
from briscola_client.bots import greedy
from briscola_client.bots.spec import BUILT_IN, command_for
from briscola_node.refusal import Refusal

__all__ = ["BUILT_IN", "Turn", "built_in", "check"]


def built_in(name: str, seed: str | None = None) -> Callable[[Turn], str]:
    """The `choose` function of `random`, `greedy` or `expert`. Only `random` has a use for a seed."""
    if name == "random":
        dice = random.Random(seed)
        return lambda view: dice.choice(view.legal)
    if name == "greedy":
        return greedy.choose
    if name == "expert":
        from briscola_client.bots import expert

        return expert.choose
    raise Refusal('The built-in bots are random, greedy and expert, not "{bot}".', bot=name[:40])


def check(spec: str, folder: Path = Path()) -> None:
    """Refuse a bot that could never start, before anybody waits for it."""
    if spec not in BUILT_IN:
        command_for(spec, folder)
