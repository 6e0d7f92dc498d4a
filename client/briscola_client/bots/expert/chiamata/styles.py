"""How seats are taken to play Chiamata: by a small net, or by the rules of thumb that many people follow.

Either gives a liking for each kind of card, from the table and the mover's own side alone, and the mover plays the card
that it likes best. A kind is a card's grade, and whether it would take the trick.
"""

from itertools import product

import numpy as np

from briscola_client.bots.expert.cards import BIT, COUNT, GRADE, TAKES, VALUE, WHOLE_SUIT, WORTH, Array, by_suit
from briscola_client.bots.expert.chiamata.rounds import HAND, NO_CARD, SEATS, Rounds
from briscola_client.bots.expert.features import ONE_HOT, SUIT_BITS
from briscola_client.bots.expert.net import Layers, run, shipped

KINDS = 40
# [best card, card]. The extra kind, of an empty slot, is never liked.
KIND = np.full((41, 41), KINDS)
KIND[:40, :40], KIND[NO_CARD, :40] = GRADE[:40] + 20 * TAKES.reshape(40, 40).T, GRADE[:40]

_FOE, _FRIEND, _UNSURE = range(3)
_FRIEND_TAKES = 6 + _FRIEND  # A column of the table below.


def _company(caller: int, partner: int, revealed: int, played: int, taker: int) -> list[bool]:
    """What seat 0 knows of its own part, of the seat that is taking the trick, and of those that play after it."""

    def relation(seat: int) -> int:
        if revealed or partner == 0:
            return int((seat in (caller, partner)) == (0 in (caller, partner)))
        return _FOE if seat == caller else _UNSURE

    role = (0 if caller == 0 else 1 if partner == 0 else 2) + 3 * (revealed or caller == partner == 0)
    columns = [role == each for each in range(6)]
    for seat, counts in ((taker, played > 0), *((seat, seat >= 1) for seat in range(4 - played, -played, -1))):
        columns += [counts and relation(seat) == each for each in range(3)] + [counts and seat == caller]
    return columns


_COMPANY = np.array([_company(*each) for each in product(*map(range, (5, 5, 2, 5, 5)))], np.float32)


def _rules_of_thumb() -> Array:
    """[case, kind]: to lead; to follow to an empty trick, to one with points, and to a friend's."""
    takes, trump, strength = np.indices((2, 2, 10)).reshape(3, -1)
    loss = 200 + 40 * VALUE[strength] + 20 * trump + strength
    empty = np.where(takes & ~trump, 50 - strength, loss)
    costs = np.array(
        [10 * trump + strength, empty, np.where(takes & trump, 100 + strength, empty), loss + 1000 * takes]
    )
    likings: Array = -1.5 * costs.argsort().argsort().astype(np.float32)
    return likings


_RULES_OF_THUMB = _rules_of_thumb()


def observe(rounds: Rounds) -> Array:
    """The net's inputs."""
    mover, live, hidden = rounds.mover, by_suit(~rounds.gone), rounds.gone & BIT[rounds.called] == 0
    caller, partner, taker = ((seat - mover) % SEATS for seat in (rounds.caller, rounds.partner, rounds.taker))
    company = (((caller * 5 + partner) * 2 + ~hidden) * 5 + rounds.count % SEATS) * 5 + taker
    above = WHOLE_SUIT << np.where(rounds.best < 10, rounds.best, 0)
    inputs = np.zeros((len(mover), 78), np.float32)
    inputs[:, :26] = _COMPANY.take(company, 0)
    inputs[:, 26:46] = ONE_HOT.take(GRADE[rounds.best], 0)
    inputs[:, 46:56] = SUIT_BITS.take(live[:, 0], 0)
    inputs[rounds.rows, 56 + rounds.called] = hidden
    inputs[:, 66 + rounds.count // SEATS] = 1
    inputs[:, 74] = rounds.pot / 12
    inputs[:, 75] = COUNT[live[:, 0] & above] / 4
    inputs[:, 76] = COUNT[live[:, 0]] / (HAND - rounds.count // SEATS)
    inputs[:, 77] = (WORTH[live[:, 1]] + WORTH[live[:, 2]] + WORTH[live[:, 3]]) / 12 / (HAND - rounds.count // SEATS)
    return inputs


def likings(rounds: Rounds, inputs: Array, layers: Layers | None = None) -> Array:
    """[round, kind], as logarithms of odds."""
    liked = np.full((len(inputs), KINDS + 1), -1e4, np.float32)
    liked[:, :KINDS] = run(layers or shipped("chiamata"), inputs)
    if len(plain := np.flatnonzero(rounds.plain[rounds.rows, rounds.mover])):
        following = np.where(inputs[plain, _FRIEND_TAKES], 3, 1 + (rounds.pot[plain] > 0))
        liked[plain, :KINDS] = _RULES_OF_THUMB.take(following * (rounds.count % SEATS > 0), 0)
    return liked


def favourites(rounds: Rounds, layers: Layers | None = None) -> Array:
    """The card that each mover likes best, in its own style."""
    rows, held = rounds.rows, rounds.held()
    if rounds.count >= SEATS * (HAND - 1):
        cards: Array = held.max(1)  # It is the only one.
    else:
        kinds = rows[:, None] * (KINDS + 1) + KIND[rounds.best[:, None], held]
        cards = held[rows, likings(rounds, observe(rounds), layers).take(kinds).argmax(1)]
    return cards


def play_out(rounds: Rounds, layers: Layers | None = None) -> None:
    while rounds.count < SEATS * HAND:
        rounds.play(favourites(rounds, layers))
