"""What a judge reads, from the simulator's rows.

`describe` is the compiled twin of `briscola_client.bots.expert.judge.evidence`, and a test keeps them equal.
"""

from encoding import COUNT, WORTH, grade, write_score

from briscola_client.env.simulator import (
    COUPLES,
    DECK,
    FIRST,
    GONE,
    HANDS,
    LEADER,
    SEATS,
    SPANISH,
    STOCK,
    VALUE,
    Array,
    allied,
    compiled,
    side_points,
)

HAND, TABLE, SIDE = 28, 36, 11


def evidence_width(seats: int, couples: int) -> int:
    return seats * HAND + TABLE + (2 if couples else seats) * SIDE


@compiled
def describe(game: Array, face_down: Array, out: Array) -> None:
    """Write a round that is between a trick and its draw into the zeroed `out`. `face_down` is room to work in."""
    seats, leader = game[SEATS], game[LEADER]
    for suit in range(4):
        face_down[suit] = 1023 ^ game[GONE + suit]
    face_down[0] &= ~(1 << game[DECK])
    for step in range(seats):
        for slot in range(3):
            card = game[HANDS + 3 * ((leader + step) % seats) + slot]
            if card >= 0:
                face_down[card // 10] &= ~(1 << card % 10)
                _add_card(card, 1023 ^ game[GONE + card // 10], out[step * HAND :])
    _write_stock(game, face_down, out[seats * HAND :])
    _write_standing(game, out[seats * HAND + TABLE :])


@compiled
def _add_card(card: int, in_play: int, out: Array) -> None:
    strength = card % 10
    higher, lower = in_play >> strength + 1 << strength + 1, in_play & (1 << strength) - 1
    out[grade(card)] += 1
    if card < 10:
        if COUNT[higher] < 3:
            out[20 + COUNT[higher]] += 1
        out[23] += WORTH[lower] / 16
    else:
        out[24] += WORTH[lower] / 16
        out[25] += WORTH[higher] / 16
        out[26] += (higher == 0) * VALUE[card] / 8
        out[27] += COUNT[lower] * VALUE[card] / 40


@compiled
def _write_stock(game: Array, face_down: Array, out: Array) -> None:
    for i in range(10):
        out[i] = face_down[0] >> i & 1
    for suit in range(1, 4):
        for i in range(5):
            out[10 + i] += (face_down[suit] >> 5 + i & 1) / 2
        out[15] += COUNT[face_down[suit] & 31] / 8
    draws = game[STOCK] // game[SEATS]
    out[16 + game[DECK]] = 1
    out[25 + min(draws, 8)] = 1
    out[34] = draws / 8
    out[35] = game[SPANISH]


@compiled
def _write_standing(game: Array, out: Array) -> None:
    sides, taken = 2 if game[COUPLES] else game[SEATS], 0
    for seat in range(sides):
        taken += side_points(game, seat)
    for side in range(sides):
        seat = (game[LEADER] + side) % game[SEATS]
        write_score(side_points(game, seat), out[9 * side :])
        out[9 * sides + side] = (side_points(game, seat) - taken / sides) / (130 - taken) ** 0.5 / 2
        out[10 * sides + side] = game[SPANISH] * allied(game, seat, game[FIRST])
