"""Which hands the other seats may hold, judging by the cards that they chose to play."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.cards import EMPTY, Array, cards_in, number
from briscola_client.bots.expert.net import policy
from briscola_client.bots.expert.worlds import Worlds, public_world

# Gives this many deals of the hidden cards.
Dealer = Callable[[int], Worlds]

# How many of a seat's latest plays count, by the number of seats.
PLAYS_WEIGHED = {2: 4, 3: 3, 4: 3}
# The other seats need not think like the net, so no play rules a hand out.
DOUBT = 0.1
# With more than two seats there are too many deals to list, so they are picked from this many shuffles.
SHUFFLES = 4096
_HIDDEN = -2


def likely_hands(view: Turn, unseen: list[int]) -> tuple[Array, Array]:
    """Every hand that the other of two seats may hold while the stock lasts, and the odds of each."""
    known = set(_known(view, 1 - view.seat))
    size = 3 - len(view.trick)
    hands = np.array([hand + (EMPTY,) * (3 - size) for hand in combinations(unseen, size) if known <= set(hand)])
    weights = _weigh(_kept(view, 1 - view.seat, unseen), hands)
    return hands[:, :size], weights / weights.sum()


def dealer(view: Turn, world: Worlds, dice: np.random.Generator) -> Dealer:
    """Deals the hidden cards of the seat's `world`, each deal as often as it explains the others' plays."""
    unseen = cards_in(world.unseen(view.seat)[0])
    hands, stocks = _shuffles(view, world, unseen, dice)
    weights = np.ones(SHUFFLES)
    for seat in set(range(view.seats)) - {view.seat}:
        if (hands[0, seat] != EMPTY).any():
            weights *= _weigh(_kept(view, seat, unseen), hands[:, seat])

    def deal(count: int) -> Worlds:
        picks = pick(weights / weights.sum(), count, dice)
        return world.dealt(hands[picks], stocks[picks])

    return deal


def pick(odds: Array, count: int, dice: np.random.Generator) -> Array:
    """Indices drawn by their odds, at even steps, which leaves less to chance than separate draws would."""
    return np.searchsorted(odds.cumsum()[:-1], (np.arange(count) + dice.random()) / count)


def _shuffles(view: Turn, world: Worlds, unseen: list[int], dice: np.random.Generator) -> tuple[Array, Array]:
    """The hands and the face-down stock of many deals, all equally likely."""
    have_played = {play.seat for play in view.trick}
    full = len(view.cards) + (view.seat in have_played)
    layout = world.hands[0].copy()
    for seat in set(range(view.seats)) - {view.seat}:
        known = _known(view, seat)
        layout[seat, : full - (seat in have_played)] = _HIDDEN
        layout[seat, : len(known)] = known
    loose = [card for card in unseen if card not in layout]
    shuffled = dice.permuted(np.tile(np.array(loose, int), (SHUFFLES, 1)), axis=1)
    hands, held = np.tile(layout, (SHUFFLES, 1, 1)), (layout == _HIDDEN).sum()
    hands[:, layout == _HIDDEN] = shuffled[:, :held]
    return hands, shuffled[:, held:]


def _known(view: Turn, seat: int) -> list[int]:
    return [number(held.card, view.trump) for held in view.known if held.seat == seat]


def _kept(view: Turn, seat: int, unseen: list[int]) -> Array:
    """[card, card]: how well it explains the seat's latest plays that it kept these two back from the last one."""
    plays = [*view.seen, *view.trick]
    theirs = [i for i, play in enumerate(plays) if play.seat == seat][-PLAYS_WEIGHED[view.seats] :]
    cards = [number(plays[i].card, view.trump) for i in theirs]
    kept = np.ones((41, 41))  # The last row and column are what EMPTY indexes.
    for step, (index, card) in enumerate(zip(theirs, cards, strict=True)):
        past = public_world(view, len(plays) - index)
        # What it kept back is still unseen, or has been played since. It was not the card that lay face up.
        candidates = sorted({*unseen, *cards[step + 1 :]}.difference(past.stock[0, :1].tolist()))
        size = min(past.tricks_left, 3) - 1
        hands = np.array([(card, *rest) + (EMPTY,) * (2 - size) for rest in combinations(candidates, size)])
        worlds = past.copies(len(hands))
        worlds.hands[:, seat] = hands
        ordered, odds = policy(worlds)
        weights = (DOUBT + odds[ordered == card]) * _weigh(kept, hands)
        kept = np.zeros_like(kept)
        kept[hands[:, 1], hands[:, 2]] = kept[hands[:, 2], hands[:, 1]] = weights
    return kept


def _weigh(kept: Array, hands: Array) -> Array:
    """Each hand's weight, given that any one of its three slots may have been drawn, or left empty, since."""
    weights: Array = kept[hands, np.roll(hands, 1, axis=1)].sum(1)
    return weights
