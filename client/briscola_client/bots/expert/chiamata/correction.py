"""From the share of imagined rounds that a card wins, to its chance in a real one.

The imagined seats play more simply than real ones, so the shares are too sure. Late in a round they also credit the
caller with too little in hand. `scripts/training/correct_chiamata.py` fits the figures.
"""

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.cards import Array
from briscola_client.bots.expert.chiamata.rounds import HAND

# For each of `columns`.
WEIGHTS = np.array([0.76, -0.27, -0.4, -0.05, 0.02, 1.46, -0.88])
# So that every share has log odds.
_LEAST = 0.002


def corrected(view: Turn, shares: Array) -> Array:
    """A card that wins every imagined round, or none, keeps its share: the position may be certain."""
    return np.where(np.isin(shares, (0, 1)), shares, 1 / (1 + np.exp(-columns(view, shares) @ WEIGHTS)))


def columns(view: Turn, shares: Array) -> Array:
    """[card, column]: the share as log odds, then the seat's role (caller, partner or foe), plain and as it ages."""
    shares = shares.clip(_LEAST, 1 - _LEAST)
    is_partner = view.trump in view.cards or (view.HasField("partner") and view.partner == view.seat)
    role = np.arange(3) == (0 if view.seat == view.caller else 1 if is_partner else 2)
    situation = np.concatenate([role, role * (1 - len(view.cards) / HAND)])
    return np.column_stack([np.log(shares / (1 - shares)), np.tile(situation, (len(shares), 1))])
