"""Rounds played on, with the policy in every seat."""

import numpy as np

from briscola_client.bots.expert.cards import Array
from briscola_client.bots.expert.endgame import POINT_WORTH, settle
from briscola_client.bots.expert.judge import judged
from briscola_client.bots.expert.net import favourites
from briscola_client.bots.expert.worlds import Worlds


def prospects(worlds: Worlds, trace: float) -> Array:
    """[world, side]: the chances, from worlds in which a card has just been laid.

    The judge is asked after each trick. Its opinion errs a little, and what follows has the luck of a draw in it, so
    the two are mixed, with `trace` as the weight of what follows. With 0, play stops after this trick. With 1, only
    the result counts.
    """
    chances, weight = np.zeros((len(worlds.mover), worlds.sides)), 1.0
    while worlds.stock.size:
        if not worlds.played and trace < 1:
            chances += weight * (1 - trace) * np.where(is_decided(worlds)[:, None], shares(worlds), judged(worlds))
            if not (weight := weight * trace):
                return chances
        worlds.draw()
        if worlds.stock.size:
            worlds.lay(favourites(worlds))
    return chances + weight * final_shares(worlds)


def final_shares(worlds: Worlds) -> Array:
    """[world, side]: the results of worlds whose stock is gone. Two seats must have just drawn."""
    if worlds.seats == 2:
        settle(worlds)
        return shares(worlds)
    while worlds.tricks_left > 1:
        worlds.lay(favourites(worlds))
    while worlds.tricks_left:
        worlds.lay(worlds.held().max(1))
    return shares(worlds)


def shares(worlds: Worlds) -> Array:
    """[world, side]: 1 for the winner of a finished round, and a half for each side in an `italian` tie for first."""
    totals = worlds.totals()
    if worlds.spanish:
        # A tie goes to the first of the sides in playing order.
        totals = totals * worlds.sides - (np.arange(worlds.sides) - worlds.first) % worlds.sides
    top = totals == totals.max(1, keepdims=True)
    result: Array = top / top.sum(1, keepdims=True).clip(max=2)
    return result


def is_decided(worlds: Worlds) -> Array:
    """Whether the points that are left can no longer change the winner."""
    totals = np.sort(worlds.totals())
    decided: Array = totals[:, -1] - totals[:, -2] > 120 - totals.sum(1)
    return decided


def for_points(worlds: Worlds, side: int) -> Array:
    """A little for each point by which the side leads, to choose among cards that win equally often."""
    totals = worlds.totals()
    bonus: Array = POINT_WORTH * (totals[:, side] - np.delete(totals, side, axis=1).max(1))
    return bonus
