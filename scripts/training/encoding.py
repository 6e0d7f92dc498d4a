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
# A GPU has little room for constants, so these are of bytes.
COUNT = np.array([mask.bit_count() for mask in range(1024)], np.int8)
WORTH = np.array([sum(VALUE[i] for i in range(10) if mask >> i & 1) for mask in range(1024)], np.int8)


@compiled
def observed_width(others: int) -> int:
    return 3 * SLOT + COMMON + others * OTHER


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
def described(game: Array, seat: int, place: int) -> int:
    """The other seat that is described in a `place`. Of six, they are the next two and the one before."""
    return (seat + (5 if game[SEATS] == 6 and place == 2 else place + 1)) % game[SEATS]


@compiled
def write_score(points: int, out: Array) -> None:
    floor = 0
    for i in range(9):
        out[i] = min(max((points - floor) / (RAMPS[i] - floor), 0), 1)
        floor = RAMPS[i]


@compiled
def write_trick(game: Array, seat: int, out: Array) -> None:
    seats, played, friend = game[SEATS], game[PLAYED], allied(game, seat, game[TAKER])
    place, since = (seat - game[LEADER]) % seats, (seat - game[TAKER]) % seats
    if seats == 6 and place:
        since = 2 if friend else 3 if place == 5 else 1
        place = 3 if place == 5 else 2 if friend else 2 - place % 2
    if played:
        out[grade(game[BEST])] = 1
        out[20] = game[POT] / 16
        out[21] = friend
        out[22] = since / 2
    out[23 + place] = 1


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
    write_trick(game, seat, out[at:])
    at += 27
    write_score(ours, out[at:])
    write_score(theirs, out[at + 9 :])
    at += 18
    out[at] = (ours - theirs) / 32
    out[at + 1] = (WORTH[unseen[0]] + WORTH[unseen[1]] + WORTH[unseen[2]] + WORTH[unseen[3]]) / 64
    out[at + 2] = COUNT[unseen[0]] / 4
    out[at + 3] = game[SPANISH]
    out[at + 4] = game[SPANISH] * (1 if allied(game, seat, game[FIRST]) else -1)
    out[at + 5] = seats % 3 == 0
    out[at + 6] = game[COUPLES]
    out[at + 7] = following
    at += 8
    for place in range(min(seats - 1, 3)):
        other = described(game, seat, place)
        for i in range(10):
            out[at + i] = game[KNOWN + other] >> i & 1
        out[at + 10] = game[POINTS + other] / 64
        for i in range(2 * KINDS):
            out[at + 11 + i] = habits[other, i]
        at += OTHER


@compiled
def reveal(game: Array, styles: Array, seat: int, unseen: Array, out: Array) -> None:
    """After what `observe` wrote in `out`, write those other seats' hands, and the styles that they play in."""
    for place in range(min(game[SEATS] - 1, 3)):
        other = described(game, seat, place)
        arrange(game, other, unseen)
        at = observed_width(1 if game[SEATS] == 2 else 3) + place * HIDDEN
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
