"""What the nets read, from the simulator's rows.

`observe` is the compiled twin of `briscola_client.bots.expert.features`, and a test keeps them
equal. `reveal` adds the hidden hands for the critic, which only training uses.
"""

import numpy as np

from briscola_client.env.simulator import (
    BEST,
    COUPLES,
    DECK,
    FIRST,
    GONE,
    HANDS,
    KNOWN,
    LEADER,
    MOVER,
    PLAYED,
    POINTS,
    POT,
    SEATS,
    SPANISH,
    STOCK,
    TAKER,
    VALUE,
    Array,
    allied,
    beats,
    compiled,
    rival_points,
    side_points,
)

# A seat's habits: how often it made each kind of play, how lately, and the suits it let pass.
KINDS = 20
OFTEN, LATELY, PASSED, HABITS = 0, KINDS, 2 * KINDS, 2 * KINDS + 4
FADE = 0.65

SLOT, COMMON, OTHER, HIDDEN = 35, 100, 51, 80
RAMPS = np.array([10, 20, 30, 38, 44, 50, 55, 60, 61])
COUNT = np.array([mask.bit_count() for mask in range(1024)])
WORTH = np.array([sum(VALUE[i] for i in range(10) if mask >> i & 1) for mask in range(1024)])


@compiled
def described(seats: int) -> int:
    """How many other seats the nets have room for. Three and four seats share a net."""
    return 3 if seats == 3 else seats - 1


@compiled
def observed_width(seats: int) -> int:
    return 3 * SLOT + COMMON + described(seats) * OTHER + (2 if seats == 6 else 0)


@compiled
def revealed_width(seats: int) -> int:
    return observed_width(seats) + described(seats) * HIDDEN


@compiled
def note(game: Array, habits: Array, card: int) -> None:
    """Add the card that the mover is about to play to its habits."""
    own = habits[game[MOVER]]
    for i in range(LATELY, HABITS):
        own[i] *= FADE
    points, pot = VALUE[card], game[POT]
    if game[PLAYED] == 0:
        kind = 3 if card < 10 else (points > 0) + (points >= 10)
    else:
        takes = beats(card, game[BEST])
        answer = int(card < 10) if takes else 2 + (points > 0)
        kind = 4 + 4 * ((pot > 0) + (pot >= 4) + (pot >= 10)) + answer
        if not takes or card // 10 != game[BEST] // 10:
            own[PASSED + game[BEST] // 10] = 1
    own[OFTEN + kind] += 0.25
    own[LATELY + kind] += 1


@compiled
def unseen_by(game: Array, seat: int, unseen: Array) -> None:
    for suit in range(4):
        unseen[suit] = 1023 ^ game[GONE + suit]
    for slot in range(3):
        card = game[HANDS + 3 * seat + slot]
        if card >= 0:
            unseen[card // 10] &= ~(1 << card % 10)
    if game[STOCK]:
        unseen[0] &= ~(1 << game[DECK])


@compiled
def grade(card: int) -> int:
    """A card with its plain suit forgotten: 0 to 9 plain, 10 to 19 trumps."""
    return card % 10 + 10 * (card < 10)


@compiled
def arrange(game: Array, seat: int, unseen: Array) -> None:
    """Sort a hand, dearest first, so that the nets need not learn each order and suit apart."""
    first = HANDS + 3 * seat
    for i in (first, first + 1, first):
        a, b = game[i], game[i + 1]
        if b >= 0 and (a < 0 or (grade(a), unseen[a // 10], a) < (grade(b), unseen[b // 10], b)):
            game[i], game[i + 1] = b, a


@compiled
def observe(game: Array, habits: Array, seat: int, unseen: Array, out: Array) -> None:
    """Write what `seat` may know into the zeroed `out`, after arranging its hand."""
    unseen_by(game, seat, unseen)
    arrange(game, seat, unseen)
    seats, pot, following = game[SEATS], game[POT], game[PLAYED] > 0
    ours, theirs = side_points(game, seat), rival_points(game, seat)
    for slot in range(3):
        card, at = game[HANDS + 3 * seat + slot], slot * SLOT
        if card < 0:
            continue
        mask, strength = unseen[card // 10], card % 10
        higher = mask >> strength << strength
        takes = following and beats(card, game[BEST])
        stake = pot + VALUE[card]
        out[at + grade(card)] = 1
        for i in range(5):
            out[at + 20 + i] = mask >> 5 + i & 1
        out[at + 25] = COUNT[higher] / 4
        out[at + 26] = COUNT[mask ^ higher] / 4
        out[at + 27] = WORTH[higher] / 16
        out[at + 28] = takes
        out[at + 29] = following * (stake if takes else -stake) / 16
        out[at + 30] = following and card // 10 == game[BEST] // 10
        for other in range(3):
            out[at + 31] += other != slot and game[HANDS + 3 * seat + other] // 10 == card // 10
        out[at + 32] = ours + stake > 60
        out[at + 33] = theirs + stake > 60
        out[at + 34] = habits[(seat + 1) % seats, PASSED + card // 10]
    at = 3 * SLOT
    for i in range(10):
        out[at + i] = unseen[0] >> i & 1
    low, high = min(unseen[1], unseen[2], unseen[3]), max(unseen[1], unseen[2], unseen[3])
    at += 10
    for mask in (low, unseen[1] + unseen[2] + unseen[3] - low - high, high):
        for i in range(5):
            out[at + i] = mask >> 5 + i & 1
        out[at + 5] = COUNT[mask & 31] / 4
        at += 6
    draws = game[STOCK] // seats
    if draws:
        out[at + game[DECK]] = 1
    out[at + 10 + min(draws, 7)] = 1
    out[at + 18] = draws / 8
    at += 19
    if following:
        out[at + grade(game[BEST])] = 1
        out[at + 20] = pot / 16
        out[at + 21] = allied(game, seat, game[TAKER])
        out[at + 22] = (seat - game[TAKER]) % seats / 2
    place = (seat - game[LEADER]) % seats
    out[at + 23 + place if place < 4 else observed_width(seats) - 6 + place] = 1
    at += 27
    floor = 0
    for i in range(9):
        out[at + i] = min(max((ours - floor) / (RAMPS[i] - floor), 0), 1)
        out[at + 9 + i] = min(max((theirs - floor) / (RAMPS[i] - floor), 0), 1)
        floor = RAMPS[i]
    at += 18
    out[at] = (ours - theirs) / 32
    out[at + 1] = (WORTH[unseen[0]] + WORTH[unseen[1]] + WORTH[unseen[2]] + WORTH[unseen[3]]) / 64
    out[at + 2] = COUNT[unseen[0]] / 4
    out[at + 3] = game[SPANISH]
    out[at + 4] = game[SPANISH] * (1 if allied(game, seat, game[FIRST]) else -1)
    out[at + 5] = seats == 3
    out[at + 6] = game[COUPLES]
    out[at + 7] = following
    at += 8
    for step in range(1, seats):
        other = (seat + step) % seats
        for i in range(10):
            out[at + i] = game[KNOWN + other] >> i & 1
        out[at + 10] = game[POINTS + other] / 64
        for i in range(2 * KINDS):
            out[at + 11 + i] = habits[other, i]
        at += OTHER


@compiled
def reveal(game: Array, styles: Array, seat: int, unseen: Array, out: Array) -> None:
    """Write the other seats' hands, and the styles that they play in, into the zeroed `out`."""
    for step in range(1, game[SEATS]):
        other = (seat + step) % game[SEATS]
        arrange(game, other, unseen)
        at = (step - 1) * HIDDEN
        for i in range(5):
            out[at + 75 + i] = styles[other, i]
        for slot in range(3):
            card = game[HANDS + 3 * other + slot]
            if card >= 0:
                out[at + grade(card)] = 1
                out[at + 20] = game[PLAYED] > 0 and beats(card, game[BEST])
                out[at + 21] = WORTH[unseen[card // 10] >> card % 10 + 1 << card % 10 + 1] / 16
                for own in range(3):
                    held = game[HANDS + 3 * seat + own]
                    if held // 10 == card // 10:
                        out[at + 22 + own] = 1 if card > held else -1
            at += 25
