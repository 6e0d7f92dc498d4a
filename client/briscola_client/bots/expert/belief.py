"""Which hand another seat may hold, judging by the cards that it chose to play and by what it signalled."""

from functools import cache, lru_cache
from itertools import combinations

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.cards import EMPTY, Array, cards_in, number
from briscola_client.bots.expert.net import policy
from briscola_client.bots.expert.partners import signal_odds
from briscola_client.bots.expert.public import Public

# How many of a seat's latest plays count.
PLAYS_WEIGHED = 6
# The other seats need not think like the net, so no play rules a hand out.
DOUBT = 0.06
# Every pair of cards, as [card, card]. The last row and column are what EMPTY indexes.
_PAIRS = np.stack(np.meshgrid(*[np.array([*range(40), EMPTY])] * 2, indexing="ij"), 2)


class Belief:
    """What the seat whose view it is makes of one other seat."""

    def __init__(self, view: Turn, public: Public, seat: int) -> None:
        self._signals = signal_odds(view, seat)
        self._trick = len(public.plays) // public.seats
        self._has_played = any(play.seat == seat for play in view.trick)
        self.size = len(view.cards) + any(play.seat == view.seat for play in view.trick) - self._has_played
        sure = [held.card for held in view.known if held.seat == seat]
        sure += [card for shown in view.partner_cards if shown.seat == seat for card in shown.cards]
        self.sure = sorted({number(card, view.trump) for card in sure})
        self._kept = self._follow(public, seat) if len(self.sure) < self.size else np.ones((41, 41))

    @property
    def has_signalled(self) -> bool:
        return bool(self._signals)

    def hands(self, loose: Array) -> Array:
        """[hand, slot]: every hand that it may hold, where `loose` are the cards that may lie anywhere."""
        picks = loose[_choices(len(loose), self.size - len(self.sure))]
        hands = np.full((len(picks), 3), EMPTY)
        hands[:, : len(self.sure)], hands[:, len(self.sure) : self.size] = self.sure, picks
        return hands

    def weights(self, hands: Array) -> Array:
        """How well each hand explains the seat. Any one of the three slots may have been drawn, or left empty, last."""
        first, second, third = hands.T
        weights: Array = self._kept[first, second] + self._kept[first, third] + self._kept[second, third]
        if not self._has_played and self._trick in self._signals:
            weights *= self._signals[self._trick](hands)
        return weights

    def _follow(self, public: Public, seat: int) -> Array:
        """[card, card]: how well it explains the seat's latest plays that it kept these two back from the last one."""
        kept = np.ones((41, 41))
        for index in [i for i, play in enumerate(public.plays) if play[0] == seat][-PLAYS_WEIGHED:]:
            card = public.plays[index][1]
            kept = (kept + kept[card] + kept[card, :, None]) * _odds_of_play(public.until(index), card)
            if fit := self._signals.get(index // public.seats):
                kept *= fit(np.dstack([_PAIRS, np.full((41, 41), card)]))
        return kept


# Each play is weighed again at every later move of the round, and by every seat, since all saw the same.
@lru_cache(maxsize=512)
def _odds_of_play(before: Public, card: int) -> Array:
    """[card, card]: how likely the mover was to play `card`, if it held these two beside it."""
    world = before.world()
    size = min(world.tricks_left - 1, 2)
    others = np.array([other for other in cards_in(world.unseen()[0]) if other != card])
    hands = np.full((len(picks := _choices(len(others), size)), 3), EMPTY)
    hands[:, 0], hands[:, 1 : 1 + size] = card, others[picks]
    worlds = world.copies(len(hands))
    worlds.hands[:, world.mover[0]] = hands
    ordered, odds = policy(worlds)
    table = np.zeros((41, 41), np.float32)
    table[hands[:, 1], hands[:, 2]] = table[hands[:, 2], hands[:, 1]] = DOUBT + odds[ordered == card]
    return table


@cache
def _choices(count: int, size: int) -> Array:
    """Every way to choose `size` of so many places."""
    ways = list(combinations(range(count), size))
    return np.array(ways, np.int8).reshape(len(ways), size)
