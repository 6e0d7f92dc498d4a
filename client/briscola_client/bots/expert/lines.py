"""Two seats' fourth and fifth tricks from the end: few enough to try every deal and every line of play."""

from itertools import permutations

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.belief import Belief
from briscola_client.bots.expert.cards import Array, cards_in
from briscola_client.bots.expert.net import policy
from briscola_client.bots.expert.playout import final_shares, for_points
from briscola_client.bots.expert.public import Public
from briscola_client.bots.expert.worlds import Worlds

MOST_TRICKS = 5
# How often the other seat is taken to find the reply that hurts most, or to play at random, in place of the net's.
SHARP, CARELESS = 0.15, 0.1


def worth_of_lines(view: Turn, world: Worlds, *, count_points: bool) -> tuple[Array, Array]:
    """The seat's cards, and its chance with each. `count_points` adds a little for the points that it takes."""
    other, unseen = 1 - view.seat, cards_in(world.unseen()[0])
    belief = Belief(view, Public.of(view), other)
    hands = belief.hands(np.array([card for card in unseen if card not in belief.sure]))
    stocks = np.array([[card for card in unseen if card not in hand] for hand in hands.tolist()])
    orders = list(permutations(range(view.stock - 1)))
    picks = np.arange(len(hands)).repeat(len(orders))
    both = world.hands.repeat(len(picks), axis=0)
    both[:, other] = hands[picks]
    deals = world.dealt(both, stocks[:, orders].reshape(len(picks), -1))
    weights = belief.weights(hands)[picks]
    weights /= weights.sum()
    cards, values, _ = _every_line(deals, weights, view.seat, count_points)
    return cards[0], weights @ values


def _every_line(worlds: Worlds, weights: Array, seat: int, count_points: bool) -> tuple[Array, Array, Array]:
    """[world, slot]: the mover's cards, their worth to `seat` if it then plays its best, and the other seat's odds."""
    cards = np.sort(worlds.held())
    odds = np.ones(cards.shape)
    if len(theirs := np.flatnonzero(worlds.mover != seat)):
        cards[theirs], odds[theirs] = policy(worlds.take(theirs))
        odds[theirs] = (1 - CARELESS) * odds[theirs] + CARELESS / 3
    after = worlds.take(worlds.rows.repeat(3))
    after.play(cards.ravel())
    if not after.stock.size:
        worth = final_shares(after)[:, seat] + count_points * for_points(after, seat)
        return cards, worth.reshape(-1, 3), odds
    reach = (weights[:, None] * odds).ravel()
    _, values, next_odds = _every_line(after, reach, seat, count_points)
    # The seat cannot see which world it is in, so it must pick one card for all that look alike.
    _, groups = after.situations()
    totals = np.stack([np.bincount(groups, reach * column) for column in values.T], 1)
    chosen = values[after.rows, totals.argmax(1)[groups]]
    answered = (1 - SHARP) * (next_odds * values).sum(1) + SHARP * values.min(1)
    return cards, np.where(after.mover == seat, chosen, answered).reshape(-1, 3), odds
