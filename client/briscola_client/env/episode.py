"""What the PettingZoo and Gymnasium environments share: a round on the rules library, and its rewards."""

from collections.abc import Sequence

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from briscola.v1.events_pb2 import Turn
from briscola_client.bots import view_of
from briscola_client.env.observation import Observer, action_mask, layout_for, move_for
from briscola_node.game.needs import Signal
from briscola_node.rules import Card, ChiamataRound, Round, Rules
from briscola_node.rules.chiamata import MOST_SCORE


class Episode:
    """A round and its signals, and what each seat may know of them."""

    def __init__(self, round: Round | ChiamataRound) -> None:
        self.round = round
        self.ended = False  # An illegal action or a resignation ends an episode before its round is over.
        self._signalled: list[Signal] = []
        self._observers: dict[int, Observer] = {}

    def word_for(self, action: int) -> str:
        return move_for(self.round.trump, action, layout_for(self.round.rules))

    def signal(self, seat: int, word: str) -> None:
        self._signalled.append(Signal(seat, word, len(self.round.seen) // self.round.rules.seats))

    def view(self, seat: int) -> Turn:
        view = view_of(self.round, seat, self._signalled)
        if self.ended:
            del view.legal[:]
        return view

    def observe(self, seat: int) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        """The seat's observation and action mask."""
        view = self.view(seat)
        if seat not in self._observers:
            self._observers[seat] = Observer(view)
        return self._observers[seat].observe(view), action_mask(view)


def observation_box(rules: Rules) -> spaces.Box:
    return spaces.Box(0, 1, (layout_for(rules).size,), np.float32)


def shuffled(rules: Rules, dice: np.random.Generator) -> tuple[list[Card], int]:
    """A deck, and the seat that leads."""
    deck = rules.deck
    return [deck[i] for i in dice.permutation(len(deck)).tolist()], int(dice.integers(rules.seats))


def deal(rules: Rules, deck: Sequence[Card], hand: int) -> Round | ChiamataRound:
    return (ChiamataRound if rules.chiamata else Round).deal(rules, deck, hand)


def rewards_for(round: Round | ChiamataRound) -> list[float]:
    """By seat, for a finished round: 1 for a win, -1 for a loss, and 0 for a share in a tie that nobody wins.

    In Chiamata they are the round's scores.
    """
    if isinstance(round, ChiamataRound):
        return list(map(float, round.scores))
    rules, winners = round.rules, round.winners
    if winners:
        return [1.0 if seat in winners else -1.0 for seat in range(rules.seats)]
    totals = [sum(round.points[partner] for partner in rules.side(seat)) for seat in range(rules.seats)]
    return [0.0 if total == max(totals) else -1.0 for total in totals]


def worst_reward(rules: Rules) -> float:
    """What giving up earns, so that no agent learns to do it."""
    return -float(MOST_SCORE) if rules.chiamata else -1.0
