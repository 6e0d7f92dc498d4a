"""A round of Briscola as one row of integers, compiled by numba for speed.

A card is `suit * 10 + strength`, and suits are renamed at the deal so that trumps are suit 0.
Nothing here checks that a move is legal. The tests hold it to the rules library.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]
# With numpy's error model no division can raise, which lets numba leave out its reference counting.
_compile = partial(njit, error_model="numpy", forceinline=True)


def compiled(function: Callable[..., Any]) -> Any:
    """Have numba compile the function on its first call, and keep the result on disk if it can."""
    try:
        return _compile(function, cache=True)
    except RuntimeError:  # numba found no folder that it may write to.
        return _compile(function)


VALUE = np.array([0, 0, 0, 0, 0, 2, 3, 4, 10, 11] * 4)
TWO, SEVEN, JACK = 0, 4, 5

# Columns of a row.
HANDS = 0  # Three slots a seat, -1 when empty.
POINTS = 18  # By seat.
KNOWN = 24  # By seat: a bit mask of the trumps that all know it to hold.
GONE = 30  # By suit: a bit mask of the cards that are played, or not in this deck.
STOCK, MOVER, FIRST = 34, 35, 36  # The cards left to draw, the seat to move, and the seat that led the first trick.
# The open trick: who led it, how many cards it has, the best of them, who played that one, and their points.
LEADER, PLAYED, BEST, TAKER, POT = range(37, 42)
SEATS, COUPLES, SPANISH = 42, 43, 44
LAID = 45  # How many cards have been played in the round.
DECK = 46  # The stock, drawn from its end; DECK + 0 lies face up.
HISTORY = 80  # Each card played so far, as `seat * 64 + card`.
TRUMPS = 120  # Which suit is trumps, by the numbers that suits had before they were renamed.
COLUMNS = 121

# Each card's suit, its bit in that suit's mask, and its number when each suit is trumps.
# Looking these up is quicker than dividing.
SUIT = np.arange(40) // 10
BIT = 1 << np.arange(40) % 10
RENAMED = (np.arange(40) - 10 * np.arange(4)[:, None]) % 40


@compiled
def start(game: Array, deck: Array, seats: int, couples: int, spanish: int, first: int) -> None:
    """Deal `deck` into `game`: three cards a seat, then the face-up card, then the stock with its top card last."""
    for column in range(DECK):
        game[column] = -1 if column < POINTS else 0
    dealt, trumps = 3 * seats, SUIT[deck[3 * seats]]
    for i in range(dealt):
        game[HANDS + i] = RENAMED[trumps, deck[i]]
    for i in range(dealt, len(deck)):
        game[DECK + i - dealt] = RENAMED[trumps, deck[i]]
    if len(deck) < 40:
        game[GONE : GONE + 4] = 1023
        for card in deck:
            game[GONE + SUIT[RENAMED[trumps, card]]] ^= BIT[card]
    game[STOCK], game[TRUMPS] = len(deck) - dealt, trumps
    game[MOVER] = game[LEADER] = game[FIRST] = first
    game[SEATS], game[COUPLES], game[SPANISH] = seats, couples, spanish


@compiled
def redeal(games: Array, rows: Array, seats: int, couples: int, spanish: int, chances: Array) -> None:
    """Deal these rows anew, with any seat to lead. Each uses 40 `chances`, random numbers from 0 to 1."""
    deck = np.arange(40)
    if seats == 3 or seats == 6:
        deck = deck[deck % 10 != TWO] if spanish or seats == 6 else deck[deck != 30 + TWO]
    for n, row in enumerate(rows):
        for i in range(1, len(deck)):
            j = int(chances[n, i] * (i + 1))
            deck[i], deck[j] = deck[j], deck[i]
        start(games[row], deck, seats, couples, spanish, int(chances[n, 0] * seats))


def deal(count: int, seats: int, couples: int, spanish: int, dice: np.random.Generator) -> Array:
    games = np.zeros((count, COLUMNS), np.int16)
    redeal(games, np.arange(count), seats, couples, spanish, dice.random((count, 40)))
    return games


@compiled
def beats(card: int, best: int) -> bool:
    return card > best if SUIT[card] == SUIT[best] else card < 10


@compiled
def allied(game: Array, seat: int, other: int) -> bool:
    return seat == other or (game[COUPLES] == 1 and seat % 2 == other % 2)


@compiled
def side_points(game: Array, seat: int) -> int:
    if not game[COUPLES]:
        return game[POINTS + seat]
    lowest = POINTS + (seat & 1)  # With four seats the third partner's points stay 0.
    return game[lowest] + game[lowest + 2] + game[lowest + 4]


@compiled
def rival_points(game: Array, seat: int) -> int:
    most = 0
    for other in range(game[SEATS]):
        if not allied(game, seat, other):
            most = max(most, side_points(game, other))
    return most


@compiled
def next_seat(game: Array, seat: int) -> int:
    return seat + 1 if seat + 1 < game[SEATS] else 0


@compiled
def slot_of(game: Array, card: int) -> int:
    """Which of the mover's slots holds `card`, or -1. Arithmetic is quicker here than unpredictable branches."""
    held = HANDS + 3 * game[MOVER]
    return max(game[held] == card, 2 * (game[held + 1] == card), 3 * (game[held + 2] == card)) - 1


@compiled
def play(game: Array, slot: int) -> None:
    """Play the mover's card in `slot`. After a trick, its taker moves next and nobody has drawn yet."""
    seat = game[MOVER]
    card = game[HANDS + 3 * seat + slot]
    game[HANDS + 3 * seat + slot] = -1
    game[GONE + SUIT[card]] |= BIT[card]
    game[KNOWN + seat] &= ~(1 << np.int64(card))
    game[HISTORY + game[LAID]] = seat * 64 + card
    game[LAID] += 1
    takes = (game[PLAYED] == 0) | beats(card, game[BEST])
    game[BEST] += takes * (card - game[BEST])
    game[TAKER] += takes * (seat - game[TAKER])
    game[POT] += VALUE[card]
    game[PLAYED] += 1
    game[MOVER] = next_seat(game, seat)
    if game[PLAYED] == game[SEATS]:
        game[POINTS + game[TAKER]] += game[POT]
        game[MOVER] = game[LEADER] = game[TAKER]
        game[POT] = game[PLAYED] = 0


@compiled
def switch_slot(game: Array) -> int:
    """Just after a trick, the slot of the card that its taker may give for the face-up one, or -1."""
    if not game[SPANISH] or not game[STOCK] or game[PLAYED]:
        return -1
    return slot_of(game, SEVEN if game[DECK] >= JACK else TWO)


@compiled
def switch(game: Array, slot: int) -> None:
    seat, face = game[MOVER], game[DECK]
    given = game[HANDS + 3 * seat + slot]
    game[HANDS + 3 * seat + slot], game[DECK] = face, given
    game[KNOWN + seat] = game[KNOWN + seat] & ~(1 << given) | 1 << face


@compiled
def lay(game: Array, slot: int) -> None:
    """Play the mover's card in `slot`, and take every switch that follows."""
    play(game, slot)
    while switch_slot(game) >= 0:
        switch(game, switch_slot(game))


@compiled
def draw(game: Array) -> None:
    """Refill the hands if a trick has just ended."""
    if game[PLAYED] or not game[STOCK]:
        return
    seat = game[LEADER]
    for _ in range(game[SEATS]):
        game[STOCK] -= 1
        held = HANDS + 3 * seat
        # Exactly one of the three slots is empty, and the sum is its number.
        game[held + (game[held + 1] < 0) + 2 * (game[held + 2] < 0)] = game[DECK + game[STOCK]]
        if not game[STOCK]:
            game[KNOWN + seat] |= 1 << game[DECK]
        seat = next_seat(game, seat)


@compiled
def share(game: Array, seat: int) -> float:
    """What `seat` scores for a finished round: 1, 0, or a half for an `italian` tie."""
    ours, theirs = side_points(game, seat), rival_points(game, seat)
    if ours != theirs:
        return 1.0 if ours > theirs else 0.0
    if not game[SPANISH]:
        return 0.5
    # A `spanish` tie goes to the first of the tied sides, counting from the seat that led the first trick.
    other = game[FIRST]
    while side_points(game, other) != ours:
        other = (other + 1) % game[SEATS]
    return 1.0 if allied(game, seat, other) else 0.0
