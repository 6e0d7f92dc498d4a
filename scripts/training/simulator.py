"""A round of Briscola as one row of integers, compiled by numba for training.

A card is `suit * 10 + strength`, and suits are renamed at the deal so that trumps are suit 0.
Every switch is taken. `tests/bots/test_simulator.py` holds this to the rules engine.
"""

import numpy as np
from numba import njit

VALUE = np.array([0, 0, 0, 0, 0, 2, 3, 4, 10, 11] * 4)
TWO, SEVEN, JACK = 0, 4, 5

# Columns of a row. HANDS has three slots a seat, -1 when empty. KNOWN (a seat's public trumps) and
# GONE (a suit's played cards) are bit masks. DECK is drawn from its end; DECK + 0 lies face up.
HANDS, POINTS, KNOWN, GONE = 0, 12, 16, 20
STOCK, MOVER, LEADER, PLAYED, BEST, TAKER, POT, FIRST, SEATS, COUPLES, SPANISH = range(24, 35)
DECK, COLUMNS = 35, 75


@njit(cache=True)
def start(game, deck, seats, couples, spanish, first):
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


@njit(cache=True)
def deal(count, seats, couples, spanish, seed):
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


@njit(cache=True, inline="always")
def beats(card, best):
    return card > best if card // 10 == best // 10 else card < 10


@njit(cache=True, inline="always")
def allied(game, seat, other):
    return seat == other or (game[COUPLES] == 1 and seat % 2 == other % 2)


@njit(cache=True, inline="always")
def side_points(game, seat):
    return game[POINTS + seat] + (game[POINTS + (seat ^ 2)] if game[COUPLES] else 0)


@njit(cache=True)
def rival_points(game, seat):
    most = 0
    for other in range(game[SEATS]):
        if not allied(game, seat, other):
            most = max(most, side_points(game, other))
    return most


@njit(cache=True)
def lay(game, slot):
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


@njit(cache=True)
def switch(game):
    seat, face = game[LEADER], game[DECK]
    needed = SEVEN if face >= JACK else TWO
    for column in range(HANDS + 3 * seat, HANDS + 3 * seat + 3):
        if game[column] == needed:
            game[column], game[DECK] = face, needed
            game[KNOWN + seat] = game[KNOWN + seat] & ~(1 << needed) | 1 << face
            return


@njit(cache=True)
def draw(game):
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


@njit(cache=True)
def lead_of_two(ours, theirs):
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


@njit(cache=True)
def lead_of_three(ours, theirs):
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


@njit(cache=True)
def finish(game):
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


@njit(cache=True)
def share(game, seat):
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


@njit(cache=True)
def reward(game, seat, margin_weight):
    margin = (side_points(game, seat) - rival_points(game, seat)) / 40
    return (1 - margin_weight) * (2 * share(game, seat) - 1) + margin_weight * margin
