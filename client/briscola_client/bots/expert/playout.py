"""Rounds played to their end, with the net in every seat."""

import numpy as np

from briscola_client.bots.expert.cards import Array
from briscola_client.bots.expert.endgame import POINT_WORTH, final_worth
from briscola_client.bots.expert.net import favourites
from briscola_client.bots.expert.worlds import Worlds


def worth_played_out(worlds: Worlds, seat: int) -> Array:
    """Play the worlds on, and say what each is worth to `seat`. Two seats must still have a stock."""
    if worlds.seats == 2:
        while worlds.stock.size:
            worlds.play(favourites(worlds))
        return final_worth(worlds, seat)
    play_out(worlds)
    totals, side = worlds.totals(), seat % worlds.sides
    margin = totals[:, side] - np.delete(totals, side, axis=1).max(1)
    worth: Array = shares(worlds)[:, side] + POINT_WORTH * margin
    return worth


def play_out(worlds: Worlds) -> None:
    while worlds.tricks_left > 1:
        worlds.play(favourites(worlds))
    while worlds.tricks_left:
        worlds.play(worlds.hands[worlds.rows, worlds.mover].max(1))


def shares(worlds: Worlds) -> Array:
    """[world, side]: 1 for the winner of a finished round, and a half for each side in an `italian` tie for first."""
    totals = worlds.totals()
    if worlds.spanish:
        # A tie goes to the first of the sides in playing order.
        totals = totals * worlds.sides - (np.arange(worlds.sides) - worlds.first) % worlds.sides
    top = totals == totals.max(1, keepdims=True)
    result: Array = top / top.sum(1, keepdims=True).clip(max=2)
    return result
