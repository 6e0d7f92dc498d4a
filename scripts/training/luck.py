"""How much the cards favoured each side of finished rounds. Taking that from the results leaves the same mean score,
with about half the spread, so that a measurement needs fewer games.

The luck of a draw is the chance that the nets give a side after it, less their mean for the draws that might have been.
That is zero on average whatever the nets' faults, and whoever was playing.
"""

from collections.abc import Sequence

import numpy as np
from deals import worlds_from

from briscola_client.bots.expert.cards import Array, number
from briscola_client.bots.expert.net import favourites_of_each
from briscola_client.bots.expert.playout import final_shares, prospects
from briscola_client.bots.expert.worlds import Worlds
from briscola_node.rules import Card, Rules

OTHER_DRAWS = 24


def luck(rules: Rules, decks: Sequence[Sequence[Card]], played: Sequence[Sequence[Card]]) -> Array:
    """[round, side], for rounds led by seat 0 in which every switch was taken. The sides must be played in turn."""
    dealt, dice = 3 * rules.seats, np.random.default_rng(0)
    stacked = [[number(card, deck[dealt]) for card in (*deck[: dealt + 1], *deck[:dealt:-1])] for deck in decks]
    plays = np.array([[number(card, deck[dealt]) for card in cards] for deck, cards in zip(decks, played, strict=True)])
    worlds = worlds_from(rules.seats, rules.couples, rules.name == "spanish", np.array(stacked))
    total = _outlook(worlds.take(worlds.rows)) - 1 / worlds.sides
    for cards in plays.T[: worlds.stock.shape[1]]:
        worlds.lay(cards)
        if not worlds.played:
            others = worlds.take(worlds.rows.repeat(OTHER_DRAWS))
            others.stock[:, 1:] = dice.permuted(others.stock[:, 1:], axis=1)
            others.story = others.rows << 32
            others.draw()
            worlds.draw()
            total += _outlook(worlds.take(worlds.rows))
            total -= _outlook(others).reshape(len(decks), OTHER_DRAWS, -1).mean(1)
    return total


def _outlook(worlds: Worlds) -> Array:
    """[world, side]: the chances just after a draw. They add up to 1."""
    if worlds.stock.size:
        worlds.lay(favourites_of_each(worlds))
    chances = prospects(worlds, trace=0) if worlds.stock.size else final_shares(worlds)
    shares: Array = chances / chances.sum(1, keepdims=True)
    return shares
