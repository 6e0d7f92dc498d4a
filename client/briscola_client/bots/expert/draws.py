"""Whether to accept an offer of a draw."""

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert import endgame
from briscola_client.bots.expert.cards import Array
from briscola_client.bots.expert.dealer import dealer
from briscola_client.bots.expert.net import favourites
from briscola_client.bots.expert.playout import prospects, shares
from briscola_client.bots.expert.public import own_world
from briscola_client.bots.position import check_complete
from briscola_node.refusal import Refusal

DEALS, MATCHES = 128, 2048
# The match is probably lost below this part of an even chance: 30% for two sides, 20% for three, 15% for four.
PROBABLY_LOST = 0.6


def wants_draw(view: Turn) -> bool:
    if not _can_be_judged(view):
        return False
    return match_chance(view) < PROBABLY_LOST / (2 if view.couples else view.seats)


def match_chance(view: Turn) -> float:
    """The seat's chance of winning the match, if all sides are equally good in the rounds after this one."""
    dice = np.random.default_rng(len(view.seen))
    results = round_results(view, dice)
    sides = results.shape[1]
    needed = max(view.rounds, 1) - np.array([*view.rounds_won, *[0] * sides][:sides])
    needed = needed - (results[np.arange(MATCHES) % len(results)] == 1)
    # If each side won rounds at random moments, its last would come after a gamma-distributed time.
    winners = dice.gamma(needed.clip(min=0)).argmin(1)
    return float((winners == view.seat % sides).mean())


def round_results(view: Turn, dice: np.random.Generator) -> Array:
    """[deal, side]: 1 for the side that wins this round, from the view of a seat that is offered a draw."""
    deal = dealer(view, own_world(view), dice)
    if view.seats == 2 and not view.stock:
        world = deal(1)
        while world.tricks_left:
            world.lay(np.array([endgame.best_card(world)]))
        return shares(world)
    worlds = deal(DEALS)
    worlds.lay(favourites(worlds))
    return prospects(worlds, trace=1)


def _can_be_judged(view: Turn) -> bool:
    """Whether the view holds the whole round. A view made by hand may hold only the offer."""
    before = Turn()
    before.CopyFrom(view)
    before.cards.extend(play.card for play in view.trick if play.seat == view.seat)
    try:
        check_complete(before)
    except Refusal:
        return False
    return True
