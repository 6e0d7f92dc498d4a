"""Who may hold which card in Chiamata, the called one above all, judging by the auction and the cards played."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.cards import BIT, EMPTY, Array, number
from briscola_client.bots.expert.chiamata.rounds import HAND, SEATS, Rounds
from briscola_client.bots.expert.chiamata.styles import KIND, likings, observe
from briscola_node.rules import STRENGTH

# How many times likelier the caller is than another seat to hold each trump, the Two first; and the called card.
CALLERS_TRUMPS, ALONE = np.array([1.9, 1.9, 1.9, 1.9, 1.9, 2.2, 2.6, 4, 10, 18]), 0.01
# How many times likelier the caller is to hold a trump whose rank it skipped in the auction. And how many times
# likelier a rival bidder is to hold any trump, which is under 1 as it wanted another suit.
PASSED_OVER, RIVALS_TRUMPS = 6.0, 0.8
# How many seats play by rules of thumb, before their play says more.
PLAIN_SHARE = 0.3
# Nobody need play as either style would, so no play rules anything out.
DOUBT = 0.3
SWEEPS = 24


class Reading(NamedTuple):
    """What everybody can tell from the cards played."""

    rounds: Rounds  # A row for each style and each seat that may be the partner. They have no hands.
    styles: Array  # [style, partner, seat]: how well these explain the seat's plays.
    cards: Array  # [style, seat, card]: how well it explains them that the seat held this card all along.


def deals(view: Turn, count: int, dice: np.random.Generator) -> Rounds:
    """The round as it stands, with the hidden cards and the seats' styles drawn by their odds."""
    plays = tuple((play.seat, number(play.card, view.trump)) for play in (*view.seen, *view.trick))
    own, called = [number(card, view.trump) for card in view.cards], number(view.trump, view.trump)
    reading = _read(view.hand, view.caller, called, plays)
    fits = reading.styles * np.array([1 - PLAIN_SHARE, PLAIN_SHARE])[:, None, None]
    as_partner = fits.sum(0).diagonal() / ((fits.sum((0, 1)) - fits.sum(0).diagonal()) / (SEATS - 1))
    styles = fits[:, view.partner] if view.HasField("partner") else fits.sum(1)
    styles = styles / styles.sum(0)
    odds = (styles[:, :, None] * reading.cards).sum(0) * _from_auction(view, called)
    odds[:, called] *= as_partner

    sizes = HAND - np.bincount(np.array([seat for seat, _ in plays], int), minlength=SEATS)
    slots = (np.arange(HAND) < sizes[:, None]) & (np.arange(SEATS) != view.seat)[:, None]
    hidden = np.setdiff1d(np.arange(40), [*own, *(card for _, card in plays)])
    rounds = reading.rounds.take(np.zeros(count, int))
    rounds.hands[:, view.seat, : len(own)] = own
    rounds.hands[:, slots] = shuffle_by_odds(hidden, slots.nonzero()[0], odds, count, dice)
    if not view.HasField("partner") or called in own:
        rounds.partner = (rounds.hands == called).any(2).argmax(1)
    rounds.plain = dice.random((count, SEATS)) < styles[1] * (np.arange(SEATS) != view.seat)
    return rounds


def shuffle_by_odds(cards: Array, holders: Array, odds: Array, count: int, dice: np.random.Generator) -> Array:
    """[deal, place]: the cards in places that belong to `holders`, as often as the product of odds[holder, card].

    From a fair shuffle, pairs of cards change places again and again, each time with the odds of the outcome.
    """
    dealt = dice.permuted(np.tile(cards[:, None], count), axis=0)
    pairs, flat = len(cards) // 2, odds.ravel()
    for chance in dice.random((SWEEPS, pairs, count)):
        left, right = dice.permutation(len(cards))[: 2 * pairs].reshape(2, pairs)
        one, other, here, there = dealt[left], dealt[right], 40 * holders[left, None], 40 * holders[right, None]
        stay, swap = flat[here + one] * flat[there + other], flat[here + other] * flat[there + one]
        change = (other - one) * (chance * (stay + swap) < swap)
        dealt[left], dealt[right] = one + change, other - change
    return dealt.T


def _from_auction(view: Turn, called: int) -> Array:
    """[seat, card]."""
    odds, next_rank = np.ones((SEATS, 40)), 9
    odds[view.caller, :10] = CALLERS_TRUMPS
    for bid in view.auction:
        if bid.rank:
            strength = STRENGTH[bid.rank + "o"]
            if bid.seat != view.caller:
                odds[bid.seat, :10] = RIVALS_TRUMPS
            elif strength == called:
                odds[bid.seat, strength + 1 : next_rank + 1] *= PASSED_OVER
            next_rank = strength - 1
    odds[view.caller, called] = ALONE
    return odds


# Each move of a round adds one play to what was read for the move before.
@lru_cache(maxsize=512)
def _read(first: int, caller: int, called: int, plays: tuple[tuple[int, int], ...]) -> Reading:
    if not plays:
        plain, partner = np.indices((2, SEATS)).reshape(2, -1)
        hands = np.full((len(plain), SEATS, HAND), EMPTY)
        rounds = Rounds.called_for(hands, *(np.full(len(plain), each) for each in (caller, called, first)))
        rounds.partner, rounds.plain[:] = partner, plain[:, None]
        return Reading(rounds, np.ones((2, SEATS, SEATS)), np.ones((2, SEATS, 40)))
    before, (seat, card) = _read(first, caller, called, plays[:-1]), plays[-1]
    rounds, styles, cards = before.rounds.take(before.rounds.rows), before.styles.copy(), before.cards.copy()
    if card == called:
        rounds.partner[:] = seat
    liked = likings(rounds, observe(rounds))[:, KIND[rounds.best[0], :40]].reshape(2, SEATS, 40)
    # The chance that it would pick this card sooner than each other one, and sooner than a whole hand of them.
    sooner = 1 / (1 + np.exp((liked - liked[:, :, card, None]).clip(-30, 30)))
    others = (BIT[:40] & rounds.gone[0] == 0) & (np.arange(40) != card)
    if rivals := HAND - 1 - rounds.count // SEATS:
        styles[:, :, seat] *= DOUBT / (rivals + 1) + (1 - DOUBT) * sooner[:, :, others].mean(2) ** rivals
        cards[:, seat] *= DOUBT + (1 - DOUBT) * sooner.mean(1)
        cards[:, seat] /= cards[:, seat, others].mean(1, keepdims=True)
    rounds.play(np.full(len(rounds.rows), card))
    return Reading(rounds, styles, cards)
