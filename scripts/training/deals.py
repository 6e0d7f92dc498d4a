"""New rounds as one batch of `expert`'s worlds."""

from briscola_client.bots.expert.cards import Array
from briscola_client.bots.expert.public import Public
from briscola_client.bots.expert.worlds import Worlds


def worlds_from(seats: int, couples: bool, spanish: bool, decks: Array) -> Worlds:
    """Each deck has three cards for each seat, the face-up card, and the stock with its top card last."""
    in_use = (1 << decks).sum(1)
    worlds = Public(seats, couples, spanish, 0, int(in_use[0]), 0, (0,) * seats, ()).world().copies(len(decks))
    worlds.hands[:], worlds.stock[:] = decks[:, : 3 * seats].reshape(-1, seats, 3), decks[:, 3 * seats :]
    worlds.gone, worlds.story = (1 << 40) - 1 - in_use, worlds.rows << 32
    return worlds
