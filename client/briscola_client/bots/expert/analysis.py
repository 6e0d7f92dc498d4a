"""What the coach asks: each legal move's chance of winning the round."""

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert import chiamata, endgame, lines, search
from briscola_client.bots.expert.cards import Array, number
from briscola_client.bots.expert.dealer import every_deal, has_few_deals
from briscola_client.bots.expert.draws import round_results
from briscola_client.bots.expert.playout import is_decided, prospects, shares
from briscola_client.bots.expert.public import own_world
from briscola_client.bots.expert.worlds import Worlds
from briscola_client.bots.position import check_complete


def chances(view: Turn) -> dict[str, float]:
    """For each legal move, the chance that the seat's side wins the round. A void tie counts half."""
    if "decline" in view.legal:
        results = round_results(view, np.random.default_rng(len(view.seen)))
        return dict.fromkeys(view.legal, float(results[:, view.seat % results.shape[1]].mean()))
    check_complete(view)
    if view.rules == "chiamata":
        return chiamata.chances(view)
    world = own_world(view)
    if is_decided(world)[0]:
        return dict.fromkeys(view.legal, float(shares(world)[0, view.seat % world.sides]))
    if "switch" in view.legal:
        return _of_a_switch(view, world)
    cards, values = _of_cards(view, world)
    by_number = dict(zip(cards.tolist(), values.clip(0, 1).tolist(), strict=True))
    return {card: by_number[number(card, view.trump)] for card in view.legal}


def is_exact(view: Turn) -> bool:
    """Whether `chances` solves the position, or only estimates."""
    if "decline" in view.legal:
        return False
    check_complete(view)
    if view.rules == "chiamata":
        return chiamata.is_decided(view)
    return (view.seats == 2 and not view.stock) or bool(is_decided(own_world(view))[0])


def _of_cards(view: Turn, world: Worlds) -> tuple[Array, Array]:
    if view.seats == 2 and not view.stock:
        cards, ends = endgame.outcomes(world)
        return cards, endgame.share_for(world, ends).min(1)
    if view.seats == 2 and world.tricks_left <= lines.MOST_TRICKS:
        return lines.worth_of_lines(view, world, count_points=False)
    cards, effort = np.sort(world.held()[0, : len(view.cards)]), search.effort_for(view, world)
    deals, weights = every_deal(view, world) if has_few_deals(world) else (_deals(view, world), None)
    values = search.tried(deals, cards, view.seat % world.sides, effort, count_points=False)
    return cards, np.average(values, 1, weights)


def _of_a_switch(view: Turn, world: Worlds) -> dict[str, float]:
    drawn = _deals(view, world)
    switched = drawn.take(drawn.rows)
    switched.switch()
    return {
        word: float(prospects(worlds, search.effort_for(view, world).trace)[:, view.seat % world.sides].mean())
        for word, worlds in (("switch", switched), ("draw", drawn))
    }


def _deals(view: Turn, world: Worlds) -> Worlds:
    """Every card gets as many as the search gives to two that it cannot tell apart at first."""
    return search.dealer_for(view, world)(sum(search.effort_for(view, world).samples[:2]))
