"""What to make of a partner's signals. A person may signal only a part of a hand, or something untrue."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.cards import COUNT, VALUE, Array
from briscola_client.bots.signals import HOLDINGS, holding
from briscola_node.rules import CARDS

# The odds that a signal is untrue. Then the odds that a seat leaves out a card that it holds: OVERLOOKED if it has
# signalled in every trick, and so seems to tell all, and UNTOLD otherwise.
UNTRUE, OVERLOOKED, UNTOLD = 0.003, 0.02, 0.5
# The chance of winning that it will give up to do as a partner asks, who may know better.
COURTESY = 0.03

_WORD_BIT = {word: 1 << place for place, word in enumerate(HOLDINGS)}
# The first of CARDS is in suit 0, which is trumps. The extra entry is what EMPTY indexes.
_CARD_BIT = np.array([*(_WORD_BIT.get(holding(card, CARDS[0]) or "", 0) for card in CARDS), 0])
_TRUMP = np.arange(40) < 10
_ASKED_FOR = {"play_load": ~_TRUMP & (VALUE >= 10), "play_trump": _TRUMP, "play_low": ~_TRUMP & (VALUE == 0)}


def signal_odds(view: Turn, seat: int) -> dict[int, Callable[[Array], Array]]:
    """For each trick in which a seat told of its cards: how well any hands, held before it played, fit what it said."""
    said: dict[int, int] = defaultdict(int)
    for signal in view.signalled:
        if signal.seat == seat and signal.signal not in _ASKED_FOR:
            said[signal.trick] |= _WORD_BIT.get(signal.signal, 0)
    thorough = bool(said) and len(said) > max(said) - min(said) and (len(said) > 1 or 1 in said)
    return {
        trick: partial(_fit, words, OVERLOOKED if thorough or not words else UNTOLD) for trick, words in said.items()
    }


def _fit(said: int, left_out: float, hands: Array) -> Array:
    bits = _CARD_BIT[hands]
    true = bits[..., 0] | bits[..., 1] | bits[..., 2]
    odds: Array = UNTRUE ** COUNT[said & ~true] * left_out ** COUNT[true & ~said]
    return odds


def courtesy(view: Turn, cards: Array) -> Array:
    """What each card gains by being what a partner last asked for in this trick."""
    trick = len(view.seen) // view.seats
    for signal in reversed(view.signalled):
        if signal.trick == trick and signal.seat != view.seat and signal.signal in _ASKED_FOR:
            gains: Array = COURTESY * _ASKED_FOR[signal.signal][cards]
            return gains
    return np.zeros(len(cards))
