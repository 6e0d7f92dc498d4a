"""New rounds as one batch of `expert`'s worlds."""

import numpy as np

from briscola_client.bots.expert.cards import Array
from briscola_client.bots.expert.public import Public
from briscola_client.bots.expert.worlds import Worlds


def shuffled_worlds(seats: int, couples: bool, spanish: bool, count: int, dice: np.random.Generator) -> Worlds:
    """Rounds on random decks, with seat 0 as the hand."""
    deck = np.arange(40)
    if seats == 6 or (seats == 3 and spanish):
        deck = deck[deck % 10 > 0]
    elif seats == 3:
        deck = deck[deck != 30]
    decks = dice.permuted(np.tile(deck, (count, 1)), axis=1)
    return worlds_from(seats, couples, spanish, (decks - decks[:, 3 * seats, None] // 10 * 10) % 40)


def worlds_from(seats: int, couples: bool, spanish: bool, decks: Array) -> Worlds:
    """Each deck has three cards for each seat, the face-up card, and the stock with its top card last."""
    in_use = (1 << decks).sum(1)
    worlds = Public(seats, couples, spanish, 0, int(in_use[0]), 0, (0,) * seats, ()).world().copies(len(decks))
    worlds.hands[:], worlds.stock[:] = decks[:, : 3 * seats].reshape(-1, seats, 3), decks[:, 3 * seats :]
    worlds.gone, worlds.story = (1 << 40) - 1 - in_use, worlds.rows << 32
    return worlds
