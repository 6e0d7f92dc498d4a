"""Rounds between bots in this process, for measuring."""

import random
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.signals import true_signals
from briscola_node.game.open_deal import OpenDeal
from briscola_node.rules import POINTS, Card, ChiamataRound, Round, Rules

Choose = Callable[[Turn], str]


class Decision(NamedTuple):
    view: Turn
    move: str
    cpu_s: float


class Played(NamedTuple):
    deck: list[Card]
    decisions: list[Decision]
    end: Round | ChiamataRound

    @property
    def cards(self) -> list[Card]:
        return [decision.move for decision in self.decisions if decision.move in POINTS]

    def share(self, seat: int) -> float:
        """1 for a win, and a half for a void tie for first."""
        if self.end.winners:
            return float(seat in self.end.winners)
        totals = {side: sum(self.end.points[one] for one in side) for side in self.end.rules.sides_from(0)}
        return (totals[self.end.rules.side(seat)] == max(totals.values())) / 2


def play(rules: Rules, bots: Sequence[Choose], dice: random.Random) -> Played:
    """One round, led by seat 0. Where there are signals, every seat signals as `expert` does."""
    deck = dice.sample(rules.deck, len(rules.deck))
    deal, decisions = OpenDeal(rules, deck), []
    while view := deal.turn():
        started = time.process_time()
        move = bots[view.seat](view)
        decisions.append(Decision(view, move, time.process_time() - started))
        deal.answer(move)
        if rules.signals and 0 < len((round := deal.game.in_play).stock) < view.stock:
            for seat, cards in enumerate(round.hands):
                for word in true_signals(cards, round.trump):
                    deal.signal(seat, word)
    return Played(deck, decisions, deal.game.in_play)
