"""Two seats, near the end of the stock: try each card in many deals of the unseen cards."""

from itertools import permutations
from math import factorial

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.belief import likely_hands
from briscola_client.bots.expert.cards import EMPTY, Array, cards_in
from briscola_client.bots.expert.endgame import final_worth
from briscola_client.bots.expert.net import favourites, policy
from briscola_client.bots.expert.worlds import Worlds

FROM_STOCK = 8
# The work is bounded by a count, not a clock, so that a view always gets the same answer.
POSITIONS = 4000
# A sample is noisy, so it has to outweigh the net's own opinion, and skips what the net rules out.
TRUST_IN_NET = 0.004
LEAST_ODDS = 1e-4


def best_card(view: Turn, world: Worlds) -> int:
    (hand,), (odds,) = policy(world)
    sampled = view.stock > 4
    worth_trying = odds > LEAST_ODDS if sampled else hand != EMPTY
    cards, odds = hand[worth_trying], odds[worth_trying]
    if len(cards) == 1 or (sampled and max(view.points) > 60):
        return int(cards[odds.argmax()])
    plays_left = view.stock - len(view.trick) - 1
    deals, weights = _deal_unseen(view, world, POSITIONS // (len(cards) * max(plays_left, 1)))
    worlds = deals.take(np.tile(deals.rows, len(cards)))
    worlds.play(cards.repeat(len(weights)))
    for _ in range(plays_left):
        worlds.play(favourites(worlds))
    values = final_worth(worlds, view.seat).reshape(len(cards), -1) @ weights
    if sampled:
        values += TRUST_IN_NET * np.log(odds)
    return int(cards[values.argmax()])


def _deal_unseen(view: Turn, world: Worlds, most: int) -> tuple[Worlds, Array]:
    """Every deal of the unseen cards with its odds or, if there are over `most`, a fair sample."""
    unseen = cards_in(world.unseen()[0])
    hands, odds = likely_hands(view, unseen)
    stocks = np.array([[card for card in unseen if card not in hand] for hand in hands.tolist()])
    orders = factorial(view.stock - 1)
    if len(hands) * orders <= most:
        picks = np.arange(len(hands)).repeat(orders)
        stocks = stocks[:, list(permutations(range(view.stock - 1)))].reshape(len(picks), -1)
        weights = odds[picks] / orders
    else:
        picks = np.searchsorted(odds.cumsum(), (np.arange(most) + 0.5) / most)
        stocks = np.random.default_rng(unseen).permuted(stocks[picks], axis=1)
        weights = np.full(most, 1 / most)
    deals = world.copies(len(picks))
    deals.hands[:, 1 - view.seat, : hands.shape[1]] = hands[picks]
    deals.stock[:, 1:] = stocks
    return deals, weights
