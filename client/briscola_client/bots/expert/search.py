"""Two seats, near the end of the stock: try each card in the deals that the unseen cards may make.

All work is bounded by counts, never by a clock, so a view always gets the same answer.
"""

from itertools import permutations

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.belief import likely_hands
from briscola_client.bots.expert.cards import Array, cards_in
from briscola_client.bots.expert.endgame import final_worth
from briscola_client.bots.expert.net import favourites, policy
from briscola_client.bots.expert.worlds import Worlds

FROM_STOCK = 10
EXHAUSTIVE_STOCK = 4
# By stock: the deals in each round of sampling, and how much the net's own opinion counts beside them.
SAMPLES = {6: (64, 128, 192), 8: (48, 80, 96), 10: (48, 96)}
TRUST_IN_NET = {6: 0.001, 8: 0.002, 10: 0.006}
LEAST_ODDS = {6: 1e-6, 8: 1e-4, 10: 1e-2}
# A card this many standard errors behind gets no more samples; nor does one that can gain no more than a trifle.
HOPELESS, TRIFLE = 1.5, 0.002
# How often the other seat is taken to find the reply that hurts most, or to play at random, in place of the net's.
SHARP, CARELESS = 0.15, 0.1


def best_card(view: Turn, world: Worlds) -> int:
    if view.stock > EXHAUSTIVE_STOCK:
        return _best_by_sampling(view, world)
    hands, stocks, odds = _hidden_cards(view, world)
    orders = list(permutations(range(view.stock - 1)))
    picks = np.arange(len(hands)).repeat(len(orders))
    deals = _deal(world, hands[picks], stocks[:, orders].reshape(len(picks), -1))
    weights = odds[picks] / len(orders)
    cards, values, _ = _every_line(deals, weights, view.seat)
    return int(cards[0, (weights @ values).argmax()])


def _every_line(worlds: Worlds, weights: Array, seat: int) -> tuple[Array, Array, Array]:
    """[world, slot]: the mover's cards, their worth to `seat` if it then plays its best, and the other seat's odds."""
    cards = np.sort(worlds.hands[worlds.rows, worlds.mover])
    odds = np.ones(cards.shape)
    if len(theirs := np.flatnonzero(worlds.mover != seat)):
        cards[theirs], odds[theirs] = policy(worlds.take(theirs))
        odds[theirs] = (1 - CARELESS) * odds[theirs] + CARELESS / 3
    after = worlds.take(worlds.rows.repeat(3))
    after.play(cards.ravel())
    if not after.stock.size:
        return cards, final_worth(after, seat).reshape(-1, 3), odds
    reach = (weights[:, None] * odds).ravel()
    _, values, next_odds = _every_line(after, reach, seat)
    # The seat cannot see which world it is in, so it must pick one card for all that look alike.
    _, groups = after.situations()
    totals = np.stack([np.bincount(groups, reach * column) for column in values.T], 1)
    chosen = values[after.rows, totals.argmax(1)[groups]]
    answered = (1 - SHARP) * (next_odds * values).sum(1) + SHARP * values.min(1)
    return cards, np.where(after.mover == seat, chosen, answered).reshape(-1, 3), odds


def _best_by_sampling(view: Turn, world: Worlds) -> int:
    (hand,), (odds,) = policy(world)
    worth_trying = odds > LEAST_ODDS[view.stock]
    cards, odds = hand[worth_trying], odds[worth_trying]
    if len(cards) == 1 or max(view.points) > 60:
        return int(cards[odds.argmax()])
    hands, stocks, hand_odds = _hidden_cards(view, world)
    dice = np.random.default_rng(world.gone[0])
    opinion, values = TRUST_IN_NET[view.stock] * np.log(odds), np.empty((len(cards), 0))
    for count in SAMPLES[view.stock]:
        picks = np.searchsorted(hand_odds.cumsum()[:-1], (np.arange(count) + dice.random()) / count)
        deals = _deal(world, hands[picks], dice.permuted(stocks[picks], axis=1))
        values = np.hstack([values, _played_out(deals, cards, view.seat) + opinion[:, None]])
        best = values.mean(1).argmax()
        lead = values - values[best]
        hopeful = lead.mean(1) + HOPELESS * lead.std(1) / np.sqrt(values.shape[1]) > TRIFLE
        if not hopeful.any():
            return int(cards[best])
        hopeful[best] = True
        cards, opinion, values = cards[hopeful], opinion[hopeful], values[hopeful]
    return int(cards[values.mean(1).argmax()])


def _played_out(deals: Worlds, cards: Array, seat: int) -> Array:
    """[card, deal]: what each card is worth when the net plays both seats up to the last draw."""
    worlds = deals.take(np.tile(deals.rows, len(cards)))
    worlds.play(cards.repeat(len(deals.rows)))
    while worlds.stock.size:
        worlds.play(favourites(worlds))
    return final_worth(worlds, seat).reshape(len(cards), -1)


def _hidden_cards(view: Turn, world: Worlds) -> tuple[Array, Array, Array]:
    """Each hand that the other seat may hold, the stock that it leaves, and its odds."""
    unseen = cards_in(world.unseen()[0])
    hands, odds = likely_hands(view, unseen)
    return hands, np.array([[card for card in unseen if card not in hand] for hand in hands.tolist()]), odds


def _deal(world: Worlds, hands: Array, stocks: Array) -> Worlds:
    deals = world.copies(len(hands))
    deals.hands[:, 1 - world.mover[0], : hands.shape[1]] = hands
    deals.stock[:, 1:] = stocks
    return deals
