"""Which hands the other of two seats may hold, judging by the cards that it chose to play."""

from itertools import combinations

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.cards import Array, number
from briscola_client.bots.expert.net import policy
from briscola_client.bots.expert.worlds import public_world

PLAYS_WEIGHED = 4
# The other seat need not think like the net, so no play rules a hand out.
DOUBT = 0.1


def likely_hands(view: Turn, unseen: list[int]) -> tuple[Array, Array]:
    """Every hand that the other seat may hold, and the odds of each."""
    plays = [*view.seen, *view.trick]
    theirs = [i for i, play in enumerate(plays) if play.seat != view.seat][-PLAYS_WEIGHED:]
    cards = [number(plays[i].card, view.trump) for i in theirs]
    kept: dict[tuple[int, ...], float] = {}
    for step, (index, card) in enumerate(zip(theirs, cards, strict=True)):
        # The two cards that it kept back are still unseen, or have been played since.
        pairs = list(combinations(sorted(unseen + cards[step + 1 :]), 2))
        worlds = public_world(view, len(plays) - index).copies(len(pairs))
        worlds.hands[:, 1 - view.seat] = [(card, *pair) for pair in pairs]
        hand, odds = policy(worlds)
        kept = {
            pair: (DOUBT + chosen) * (_after_draw(kept, (card, *pair)) if kept else 1)
            for pair, chosen in zip(pairs, odds[hand == card].tolist(), strict=True)
        }
    known = {number(held.card, view.trump) for held in view.known if held.seat != view.seat}
    hands = [hand for hand in combinations(unseen, 3 - len(view.trick)) if known <= set(hand)]
    weights = np.array([_after_draw(kept, hand) for hand in hands])
    return np.array(hands), weights / weights.sum()


def _after_draw(kept: dict[tuple[int, ...], float], hand: tuple[int, ...]) -> float:
    return sum(kept[pair] for pair in combinations(sorted(hand), 2))
