"""What an agent reads and answers: a seat's view as a row of numbers, and moves as actions.

It needs only numpy, so a trained agent can play where the `env` extra is not installed.
docs/training.md describes the row.
"""

from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from briscola.v1.events_pb2 import Turn
from briscola_node.rules import CARDS, Rules

SWITCH, DRAW, ACTIONS = 40, 41, 42

# Where each part of an observation starts.
HAND, FACE_UP, TRICK, SEEN, KNOWN, LEFT_OUT, POINTS, STOCK, FIRST, SEATS, COUPLES, SPANISH, OBSERVATION_SIZE = (
    accumulate((0, 40, 10, 4 * 40, 4 * 40, 4 * 10, 4, 4, 1, 4, 3, 1, 1))
)

# By trump suit. Suits are renamed so that trumps come first, and an agent need not learn the game once for each.
_MOVES = {CARDS[first][1]: (*CARDS[first:], *CARDS[:first], "switch", "draw") for first in range(0, 40, 10)}
_ACTIONS = {suit: {move: action for action, move in enumerate(moves)} for suit, moves in _MOVES.items()}
_NOT_DEALT = {name: set(CARDS).difference(Rules(3, name=name).deck) for name in ("spanish", "italian")}


def observe(view: Turn) -> NDArray[np.float32]:
    """The observation of the seat that has this view. Seats are counted from that one, in playing order."""
    number, me, seats = _ACTIONS[view.trump[1]], view.seat, view.seats
    ones = [HAND + number[card] for card in view.cards]
    for part, width, plays in ((TRICK, 40, view.trick), (SEEN, 40, view.seen), (KNOWN, 10, view.known)):
        ones += [part + (play.seat - me) % seats * width + number[play.card] for play in plays]
    if view.stock:
        ones.append(FACE_UP + number[view.trump])
    if seats == 3:
        ones += [LEFT_OUT + number[card] // 10 for card in _NOT_DEALT[view.rules]]
    row = np.zeros(OBSERVATION_SIZE, np.float32)
    row[[*ones, FIRST + (view.hand - me) % seats, SEATS + seats - 2]] = 1
    for seat, points in enumerate(view.points):
        row[POINTS + (seat - me) % seats] = points / 120
    row[STOCK], row[COUPLES], row[SPANISH] = view.stock / 40, view.couples, view.rules == "spanish"
    return row


def action_mask(view: Turn) -> NDArray[np.int8]:
    """1 for each legal action. The answers to a draw offer are no actions, so such a turn has none."""
    number = _ACTIONS[view.trump[1]]
    mask = np.zeros(ACTIONS, np.int8)
    mask[[number[move] for move in view.legal if move in number]] = 1
    return mask


def move_for(trump: str, action: int) -> str:
    """The move that an action stands for, in a round whose face-up card is or was `trump`."""
    if not 0 <= action < ACTIONS:
        raise ValueError(f"an action is a number from 0 to {ACTIONS - 1}, not {action}")
    return _MOVES[trump[1]][action]
