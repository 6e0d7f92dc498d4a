"""Near the end of a round: try each card in the deals that the unseen cards may make.

All work is bounded by counts, never by a clock, so a view always gets the same answer.
"""

from itertools import permutations
from typing import NamedTuple

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.belief import Dealer, dealer, likely_hands, pick
from briscola_client.bots.expert.cards import EMPTY, Array, cards_in
from briscola_client.bots.expert.endgame import final_worth
from briscola_client.bots.expert.net import policy
from briscola_client.bots.expert.playout import worth_played_out
from briscola_client.bots.expert.worlds import Worlds


class Effort(NamedTuple):
    """How one decision is sampled."""

    samples: tuple[int, ...]  # The deals in each round of sampling.
    trust_in_net: float  # How much the logarithm of the net's own odds counts beside the samples.
    least_odds: float  # A card that the net finds less likely is not tried.


# By the tricks that are left. Two seats try every line of their last five.
DUEL = {6: Effort((64, 128, 192), 0.001, 1e-6), 7: Effort((48, 80, 96), 0.002, 1e-4), 8: Effort((48, 96), 0.006, 1e-2)}
TABLE = {2: Effort((48, 96), 0.0005, 0), 3: Effort((48, 64, 96), 0.001, 0), 4: Effort((32, 48, 64), 0.003, 1e-6)}
# A card this many standard errors behind gets no more samples; nor does one that can gain no more than a trifle.
HOPELESS, TRIFLE = 1.5, 0.002
# How often the other seat is taken to find the reply that hurts most, or to play at random, in place of the net's.
SHARP, CARELESS = 0.15, 0.1


def in_reach(world: Worlds) -> bool:
    return world.tricks_left <= max(DUEL if world.seats == 2 else TABLE)


def best_card(view: Turn, world: Worlds) -> int:
    if effort := (DUEL if world.seats == 2 else TABLE).get(world.tricks_left):
        return _best_by_sampling(view, world, effort)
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


def _best_by_sampling(view: Turn, world: Worlds, effort: Effort) -> int:
    (hand,), (odds,) = policy(world)
    odds = odds.clip(min=1e-30)  # So that each has a logarithm.
    worth_trying = (hand != EMPTY) & (odds > effort.least_odds)
    cards, odds = hand[worth_trying], odds[worth_trying]
    if len(cards) == 1 or _is_decided(world, view.seat):
        return int(cards[odds.argmax()])
    deal = (_duel_dealer if view.seats == 2 else dealer)(view, world, np.random.default_rng(world.gone[0]))
    opinion, values = effort.trust_in_net * np.log(odds), np.empty((len(cards), 0))
    for count in effort.samples:
        values = np.hstack([values, _played_out(deal(count), cards, view.seat) + opinion[:, None]])
        best = values.mean(1).argmax()
        lead = values - values[best]
        hopeful = lead.mean(1) + HOPELESS * lead.std(1) / np.sqrt(values.shape[1]) > TRIFLE
        if not hopeful.any():
            return int(cards[best])
        hopeful[best] = True
        cards, opinion, values = cards[hopeful], opinion[hopeful], values[hopeful]
    return int(cards[values.mean(1).argmax()])


def _is_decided(world: Worlds, seat: int) -> bool:
    """Whether the points that are left can no longer change the seat's result."""
    (totals,), side = world.totals(), seat % world.sides
    return bool(abs(totals[side] - np.delete(totals, side).max()) > 120 - totals.sum())


def _played_out(deals: Worlds, cards: Array, seat: int) -> Array:
    """[card, deal]: what each card is worth when the net plays on from it."""
    worlds = deals.take(np.tile(deals.rows, len(cards)))
    worlds.play(cards.repeat(len(deals.rows)))
    return worth_played_out(worlds, seat).reshape(len(cards), -1)


def _duel_dealer(view: Turn, world: Worlds, dice: np.random.Generator) -> Dealer:
    """With one other seat its hands are few enough to list, which is truer than picking among shuffles."""
    hands, stocks, odds = _hidden_cards(view, world)

    def deal(count: int) -> Worlds:
        picks = pick(odds, count, dice)
        return _deal(world, hands[picks], dice.permuted(stocks[picks], axis=1))

    return deal


def _hidden_cards(view: Turn, world: Worlds) -> tuple[Array, Array, Array]:
    """Each hand that the other seat may hold, the stock that it leaves, and its odds."""
    unseen = cards_in(world.unseen()[0])
    hands, odds = likely_hands(view, unseen)
    return hands, np.array([[card for card in unseen if card not in hand] for hand in hands.tolist()]), odds


def _deal(world: Worlds, hands: Array, stocks: Array) -> Worlds:
    both = world.hands.repeat(len(hands), axis=0)
    both[:, 1 - world.mover[0], : hands.shape[1]] = hands
    return world.dealt(both, stocks)
