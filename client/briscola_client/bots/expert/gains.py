"""Where one card gains on another: both are played out in the same deals, and each trick's points are compared."""

from typing import NamedTuple

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert import endgame, net, search
from briscola_client.bots.expert.cards import VALUE, Array, number
from briscola_client.bots.expert.chiamata import belief, styles
from briscola_client.bots.expert.chiamata.rounds import HAND, SEATS
from briscola_client.bots.expert.public import own_world

DEALS = 96


class Gains(NamedTuple):
    """By how many points the better card does better, on average. A point that goes to an opponent counts against."""

    trick: float  # From the other cards of this trick.
    scored: float  # From the better card's own points, when they are played now and not later.
    saved: float  # From the worse card's own points, when they are played later and not now.
    kept: float  # From the other cards of the later trick, in which the card that was kept falls.
    face_up: float  # From the trick in which the face-up card falls.
    lead: float  # From the other cards of the next trick.


class _Trials(NamedTuple):
    """Rounds that were played to their end, from this trick on. Each array has a row for each round."""

    cards: Array  # [round, trick, place]
    shares: Array  # [round, trick]: what each of the trick's points is worth to the mover's side.


def gains(view: Turn, worse: str, better: str) -> Gains:
    """Both are cards that the view may play."""
    good, bad, face_up = (number(card, view.trump) for card in (better, worse, view.trump))
    first = np.repeat([good, bad], DEALS)
    cards, shares = _of_chiamata(view, first) if view.rules == "chiamata" else _of_briscola(view, first)

    def gain(by_trick: Array) -> float:
        totals = by_trick.reshape(2, DEALS, -1).sum(2).mean(1)
        return float(totals[0] - totals[1])

    has_good, has_bad, has_face_up = ((cards == card).any(2) for card in (good, bad, face_up))
    points = VALUE[cards].sum(2)
    others = shares * (points - VALUE[good] * has_good - VALUE[bad] * has_bad)
    return Gains(
        trick=gain(others[:, 0]),
        scored=gain(shares * has_good * VALUE[good]),
        saved=gain(shares * has_bad * VALUE[bad]),
        kept=gain((others * (has_good | has_bad))[:, 1:]),
        face_up=gain(shares * points * has_face_up),
        lead=gain(others[:, 1]),
    )


def _of_briscola(view: Turn, first: Array) -> _Trials:
    world = own_world(view)
    deals = search.dealer_for(view, world)(DEALS)
    worlds, takers = deals.take(np.tile(deals.rows, 2)), []
    laid: list[Array] = []
    while worlds.tricks_left:
        if not laid:
            card = first
        elif worlds.seats == 2 and not worlds.stock.size:
            card = endgame.best_cards(worlds)
        else:
            card = net.favourites(worlds) if worlds.tricks_left > 1 else worlds.held().max(1)
        worlds.play(card)
        laid.append(card)
        if not worlds.played:
            takers.append(worlds.taker)
    ours = np.stack(takers, 1) % world.sides == view.seat % world.sides
    return _Trials(_by_trick(view, laid), np.where(ours, 1, -1 / (world.sides - 1)))


def _of_chiamata(view: Turn, first: Array) -> _Trials:
    deals = belief.deals(view, DEALS, np.random.default_rng(len(view.seen)))
    rounds, ours = deals.take(np.tile(deals.rows, 2)), []
    laid: list[Array] = []
    while rounds.count < SEATS * HAND:
        card = styles.favourites(rounds) if laid else first
        rounds.play(card)
        laid.append(card)
        if not rounds.count % SEATS:
            ours.append(rounds.with_caller(rounds.taker) == rounds.with_caller(view.seat))
    return _Trials(_by_trick(view, laid), np.where(np.stack(ours, 1), 1, -1))


def _by_trick(view: Turn, laid: list[Array]) -> Array:
    """The cards that lay on the table already, and then those of each trial."""
    on_table = [np.full(2 * DEALS, number(play.card, view.trump)) for play in view.trick]
    return np.stack([*on_table, *laid], 1).reshape(2 * DEALS, -1, view.seats)
