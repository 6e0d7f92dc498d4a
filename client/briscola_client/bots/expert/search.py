"""Try each card in the deals that the unseen cards may make.

All work is bounded by counts, never by a clock, so a view always gets the same answer.
"""

from typing import NamedTuple

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.cards import EMPTY, Array
from briscola_client.bots.expert.dealer import Dealer, dealer, every_deal, has_few_deals
from briscola_client.bots.expert.net import policy
from briscola_client.bots.expert.partners import courtesy
from briscola_client.bots.expert.playout import for_points, is_decided, prospects
from briscola_client.bots.expert.worlds import Worlds


class Effort(NamedTuple):
    """How one decision is sampled."""

    samples: tuple[int, ...]  # The deals in each round of sampling; none where every deal is tried.
    trace: float  # How much later play counts beside the judge's opinion.
    trust_in_net: float  # How much the logarithm of the policy's own odds counts beside the samples.
    least_odds: float  # A card that the policy finds less likely is not tried.


# By the tricks that are left.
DUEL = {
    6: Effort((96, 192, 384, 512), 0.8, 0.0006, 1e-6),
    7: Effort((64, 128, 256, 384), 0.7, 0.001, 1e-5),
    8: Effort((64, 128, 224, 256), 0.65, 0.0012, 1e-4),
    9: Effort((48, 96, 160, 192), 0.6, 0.0015, 1e-4),
    10: Effort((48, 80, 128, 160), 0.55, 0.0018, 1e-4),
}
TABLE = {
    1: Effort((), 1, 0, 0),
    2: Effort((), 1, 0, 0),
    3: Effort((96, 128), 1, 0.0005, 0),  # Only a switch before the last draw is sampled.
    4: Effort((64, 128, 224, 288), 0.6, 0.001, 1e-6),
    5: Effort((48, 96, 160, 192), 0.55, 0.0015, 1e-5),
}
SIX = {
    1: Effort((96,), 1, 0, 0),
    2: Effort((64, 128), 1, 0.0007, 1e-6),
    3: Effort((64, 96, 128), 1, 0.001, 1e-5),
    4: Effort((48, 80, 96), 0.5, 0.0015, 1e-4),
}
EARLY = Effort((64, 128, 192), 0, 0.0025, 1e-4)
# The policy knows nothing of signals. Once there are any, this replaces `trust_in_net`.
TRUST_WITH_SIGNALS = 0.0007
# A card gets no more samples once, even with HOPELESS standard errors added, it would lead by no more than a TRIFLE.
HOPELESS, TRIFLE = 1.5, 0.002


def effort_for(view: Turn, world: Worlds) -> Effort:
    effort = {2: DUEL, 6: SIX}.get(world.seats, TABLE).get(world.tricks_left, EARLY)
    if view.signalled or view.partner_cards:
        return effort._replace(trust_in_net=TRUST_WITH_SIGNALS, least_odds=0)
    return effort


def dealer_for(view: Turn, world: Worlds) -> Dealer:
    """Its dice are seeded by the position."""
    return dealer(view, world, np.random.default_rng(world.gone[0]))


def best_card(view: Turn, world: Worlds) -> int:
    effort, side = effort_for(view, world), view.seat % world.sides
    (hand,), (odds,) = policy(world)
    odds, asked = odds.clip(min=1e-30), courtesy(view, hand)  # So that each has a logarithm.
    worth_trying = (hand != EMPTY) & ((odds > effort.least_odds) | (asked > 0))
    cards, opinion = hand[worth_trying], (effort.trust_in_net * np.log(odds) + asked)[worth_trying]
    if len(cards) == 1 or is_decided(world)[0]:
        return int(cards[opinion.argmax()])
    if has_few_deals(world):
        deals, weights = every_deal(view, world)
        return int(cards[(tried(deals, cards, side, effort, count_points=True) @ weights + opinion).argmax()])
    deal, values = dealer_for(view, world), np.empty((len(cards), 0))
    for count in effort.samples:
        values = np.hstack([values, tried(deal(count), cards, side, effort, count_points=True) + opinion[:, None]])
        best = values.mean(1).argmax()
        lead = values - values[best]
        hopeful = lead.mean(1) + HOPELESS * lead.std(1) / np.sqrt(values.shape[1]) > TRIFLE
        if not hopeful.any():
            return int(cards[best])
        hopeful[best] = True
        cards, opinion, values = cards[hopeful], opinion[hopeful], values[hopeful]
    return int(cards[values.mean(1).argmax()])


def tried(deals: Worlds, cards: Array, side: int, effort: Effort, *, count_points: bool) -> Array:
    """[card, deal]: the side's chance after each card. `count_points` adds a little for a finished round's points."""
    worlds = deals.take(np.tile(deals.rows, len(cards)))
    worlds.lay(cards.repeat(len(deals.rows)))
    worth = prospects(worlds, effort.trace)[:, side]
    if count_points and not worlds.stock.size:
        worth = worth + for_points(worlds, side)
    return worth.reshape(len(cards), -1)
