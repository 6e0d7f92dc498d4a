"""A bot that is a function of the caller's own program, for `Seat.play`."""

import inspect
from collections.abc import Callable

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.bot import Answer, Bot
from briscola_node.refusal import Code, Refusal


class FunctionBot(Bot):
    """Its author is also its caller, so a mistake is raised to them. No cheap move is made to cover for it."""

    def __init__(self, choose: Callable[[Turn], str]) -> None:
        if inspect.iscoroutinefunction(choose):
            raise TypeError("choose must be a plain function, not an async one. It is run in a thread.")
        self._choose = choose

    def ask(self, view: Turn) -> Answer:
        legal = list(view.legal)  # A copy, because `choose` may change the view.
        allowed = {move.lower(): move for move in (*legal, "resign", *["offer_draw"] * view.can_offer_draw)}
        word = str(self._choose(view)).strip()
        if word.lower() not in allowed:
            raise Refusal(
                "It answered {move}, but the legal moves were {legal}.",
                Code.BAD_BOT,
                move=ascii(word[:40]),
                legal=" ".join(legal),
            )
        return Answer(allowed[word.lower()])
