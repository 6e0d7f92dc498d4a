"""A round of Briscola as one row of integers, compiled by numba for training.

A card is `suit * 10 + strength`, and suits are renamed at the deal so that trumps are suit 0.
Every switch is taken. `tests/bots/test_simulator.py` holds this to the rules engine.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]
# Without Python's checks for division by zero, numba can also drop its reference counting.
compiled = njit(cache=True, error_model="numpy", forceinline=True)

VALUE = np.array([0, 0, 0, 0, 0, 2, 3, 4, 10, 11] * 4)
TWO, SEVEN, JACK = 0, 4, 5

# Columns of a row. HANDS has three slots a seat, -1 when empty. KNOWN (a seat's public trumps) and
# GONE (a suit's played cards) are bit masks. DECK is drawn from its end; DECK + 0 lies face up.
HANDS, POINTS, KNOWN, GONE = 0, 12, 16, 20
STOCK, MOVER, LEADER, PLAYED, BEST, TAKER, POT, FIRST, SEATS, COUPLES, SPANISH = range(24, 35)
DECK, COLUMNS = 35, 75


@compiled
def start(game: Array, deck: Array, seats: int, couples: int, spanish: int, first: int) -> None:
    """Set `game` up from `deck`: three cards a seat, then the stock with the face-up card first."""
    game[:] = 0
    game[HANDS : HANDS + 12] = -1
    game[GONE : GONE + 4] = 1023
    for card in deck:
        game[GONE + card // 10] ^= 1 << card % 10
    game[HANDS : HANDS + 3 * seats] = deck[: 3 * seats]
    game[STOCK] = len(deck) - 3 * seats
    game[DECK : DECK + game[STOCK]] = deck[3 * seats :]
    game[MOVER] = game[LEADER] = game[FIRST] = first
    game[SEATS], game[COUPLES], game[SPANISH] = seats, couples, spanish


@compiled
def deal(count: int, seats: int, couples: int, spanish: int, seed: int) -> Array:
    np.random.seed(seed)
    games = np.empty((count, COLUMNS), np.int32)
    cards = np.arange(40)
    if seats == 3:
        cards = cards[cards % 10 != TWO] if spanish else cards[cards != 30 + TWO]
    for game in games:
        deck = np.random.permutation(cards)
        deck = (deck // 10 - deck[3 * seats] // 10) % 4 * 10 + deck % 10
        start(game, deck, seats, couples, spanish, np.random.randint(seats))
    return games


@compiled
def beats(card: int, best: int) -> bool:
    return card > best if card // 10 == best // 10 else card < 10


@compiled
def allied(game: Array, seat: int, other: int) -> bool:
    return seat == other or (game[COUPLES] == 1 and seat % 2 == other % 2)


@compiled
def side_points(game: Array, seat: int) -> int:
    return game[POINTS + seat] + (game[POINTS + (seat ^ 2)] if game[COUPLES] else 0)


@compiled
def rival_points(game: Array, seat: int) -> int:
    most = 0
    for other in range(game[SEATS]):
        if not allied(game, seat, other):
            most = max(most, side_points(game, other))
    return most


@compiled
def lay(game: Array, slot: int) -> None:
    """Play the mover's card in `slot`, up to but not including the draw."""
    seat = game[MOVER]
    card = game[HANDS + 3 * seat + slot]
    game[HANDS + 3 * seat + slot] = -1
    game[GONE + card // 10] |= 1 << card % 10
    if card < 10:
        game[KNOWN + seat] &= ~(1 << card)
    if game[PLAYED] == 0 or beats(card, game[BEST]):
        game[BEST], game[TAKER] = card, seat
    game[POT] += VALUE[card]
    game[PLAYED] += 1
    game[MOVER] = (seat + 1) % game[SEATS]
    if game[PLAYED] == game[SEATS]:
        game[POINTS + game[TAKER]] += game[POT]
        game[MOVER] = game[LEADER] = game[TAKER]
        game[POT] = game[PLAYED] = 0
        if game[SPANISH] and game[STOCK]:
            switch(game)
            switch(game)


@compiled
def switch(game: Array) -> None:
    seat, face = game[LEADER], game[DECK]
    needed = SEVEN if face >= JACK else TWO
    for column in range(HANDS + 3 * seat, HANDS + 3 * seat + 3):
        if game[column] == needed:
            game[column], game[DECK] = face, needed
            game[KNOWN + seat] = game[KNOWN + seat] & ~(1 << needed) | 1 << face
            return


@compiled
def draw(game: Array) -> None:
    """Refill the hands if a trick has just ended."""
    if game[PLAYED] or not game[STOCK]:
        return
    for step in range(game[SEATS]):
        seat = (game[LEADER] + step) % game[SEATS]
        game[STOCK] -= 1
        for column in range(HANDS + 3 * seat, HANDS + 3 * seat + 3):
            if game[column] < 0:
                game[column] = game[DECK + game[STOCK]]
                break
        if not game[STOCK]:
            game[KNOWN + seat] |= 1 << game[DECK]


@compiled
def lead_of_two(ours: tuple[int, int], theirs: tuple[int, int]) -> int:
    """By how many points the leader outscores the other seat in two open tricks, at best."""
    most = -120
    for i in range(2):
        least = 120
        for j in range(2):
            ours_last, theirs_last = ours[1 - i], theirs[1 - j]
            pot, last = VALUE[ours[i]] + VALUE[theirs[j]], VALUE[ours_last] + VALUE[theirs_last]
            if beats(theirs[j], ours[i]):
                least = min(least, -pot + (last if beats(ours_last, theirs_last) else -last))
            else:
                least = min(least, pot + (-last if beats(theirs_last, ours_last) else last))
        most = max(most, least)
    return most


@compiled
def lead_of_three(ours: Array, theirs: Array) -> int:
    most = -120
    for i in range(3):
        least = 120
        for j in range(3):
            ours_left, theirs_left = (ours[i - 1], ours[i - 2]), (theirs[j - 1], theirs[j - 2])
            pot = VALUE[ours[i]] + VALUE[theirs[j]]
            if beats(theirs[j], ours[i]):
                least = min(least, -pot - lead_of_two(theirs_left, ours_left))
            else:
                least = min(least, pot + lead_of_two(ours_left, theirs_left))
        most = max(most, least)
    return most


@compiled
def finish(game: Array) -> None:
    """Score what needs no policy: two seats' last three tricks, or more seats' last one."""
    if game[SEATS] == 2:
        seat = game[LEADER]
        a, b = HANDS + 3 * seat, HANDS + 3 * (1 - seat)
        left = 120 - game[POINTS] - game[POINTS + 1]
        game[POINTS + seat] += (left + lead_of_three(game[a : a + 3], game[b : b + 3])) // 2
        game[POINTS + 1 - seat] = 120 - game[POINTS + seat]
        return
    for _ in range(game[SEATS]):
        held = HANDS + 3 * game[MOVER]
        lay(game, np.argmax(game[held : held + 3]))


@compiled
def share(game: Array, seat: int) -> float:
    """What `seat` scores for a finished round: 1, 0, or a half for an `italian` tie."""
    ours, theirs = side_points(game, seat), rival_points(game, seat)
    if ours != theirs:
        return 1.0 if ours > theirs else 0.0
    if not game[SPANISH]:
        return 0.5
    other = game[FIRST]
    while side_points(game, other) != ours:
        other = (other + 1) % game[SEATS]
    return 1.0 if allied(game, seat, other) else 0.0


@compiled
def reward(game: Array, seat: int, margin_weight: float) -> float:
    margin = (side_points(game, seat) - rival_points(game, seat)) / 40
    return (1 - margin_weight) * (2 * share(game, seat) - 1) + margin_weight * margin
