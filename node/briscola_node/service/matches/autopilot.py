"""Turns that the node answers by itself: for a bot's seat, or for a player who asked it to."""

from __future__ import annotations

import contextlib
from collections.abc import Awaitable, Callable

from briscola.v1.events_pb2 import Autopilot, Event, Turn
from briscola_node.match.moves import BOT
from briscola_node.match.replica import Replica
from briscola_node.net import clock
from briscola_node.refusal import Refusal
from briscola_node.service.matches.chair import Chair
from briscola_node.service.matches.lifetime import Lifetime
from briscola_node.service.runtime.bots import Bots


class Autopilots:
    """Hands each turn of a match's chairs to whoever decides it: the client, a bot, or the wish to always switch."""

    def __init__(
        self, bots: Bots, lifetime: Lifetime, replica: Replica, move: Callable[[Chair, str, int, str], Awaitable[None]]
    ) -> None:
        self._bots, self._lifetime, self._replica, self._make_move = bots, lifetime, replica, move
        self._thinking: set[tuple[Chair, str]] = set()

    def open_turn(self, chair: Chair, turn: Turn) -> None:
        if not self._switch_at_once(chair, turn):
            chair.show(Event(turn=turn))
            self._ask_bot(chair)

    def change(self, chair: Chair, autopilot: Autopilot) -> None:
        """It may come in the middle of the chair's turn."""
        if autopilot == chair.autopilot:
            return
        chair.autopilot.CopyFrom(autopilot)
        if chair.open_turn and not self._switch_at_once(chair, chair.open_turn):
            self._ask_bot(chair)

    def drew(self, chair: Chair, card: str) -> None:
        """A bot signals what it holds after each draw. It does so now, so that the next to play knows of it."""
        if not (chair.autopilot.bot and self._replica.charter.settings.signals) or chair.seat is None:
            return
        view = self._replica.view(chair.seat, clock.now())
        if view and view.stock and view.cards[-1:] == [card]:  # A resumed match shows its past draws again.
            with contextlib.suppress(Refusal):
                for word in self._bots.signals(chair.autopilot.bot, view.cards, view.trump):
                    self._replica.signal(chair.seat, word, clock.now())

    def _switch_at_once(self, chair: Chair, turn: Turn) -> bool:
        if switching := chair.autopilot.switch_at_once and "switch" in turn.legal:
            self._lifetime.spawn(self._move(chair, "switch", turn, ""))
        return switching

    def _ask_bot(self, chair: Chair) -> None:
        # A bot that is still busy with an earlier turn is not asked again, or one that hangs would take a new thread
        # at every turn. The turn's clock plays for it meanwhile.
        if (bot := chair.autopilot.bot) and (chair, bot) not in self._thinking:
            self._thinking.add((chair, bot))
            self._lifetime.spawn(self._think(chair, bot))

    async def _think(self, chair: Chair, bot: str) -> None:
        answered = None
        with self._lifetime.close_on_error():
            while chair.autopilot.bot == bot and (turn := chair.open_turn) and turn is not answered:
                word, answered = await self._bots.choose(bot, turn), turn
                if chair.autopilot.bot == bot:
                    await self._move(chair, word, turn, BOT)
        self._thinking.remove((chair, bot))

    async def _move(self, chair: Chair, word: str, turn: Turn, by: str) -> None:
        with contextlib.suppress(Refusal):  # The turn has closed meanwhile.
            await self._make_move(chair, word, turn.id, by)
