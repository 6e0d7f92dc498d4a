"""What the mover can be sure of, and the odds of the rest. All that the coach says of a trick comes from here.

The odds come from counting alone: every card that the mover cannot see is taken to be as likely in one hidden place as
in another. So a player can check them at the table.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import comb
from typing import NamedTuple

from briscola.v1.events_pb2 import Turn
from briscola_node.rules import POINTS, Card, Play, Rules, beats, trick_winner

ALL_POINTS, MAJORITY = 120, 61


class Outlook(NamedTuple):
    """The trick, just after the mover has played one card."""

    card: Card
    # The play that is winning the trick, and whether its seat is known to be on the mover's side.
    top: Play
    ours: bool
    points: int
    # The chance that a rival holds a card that beats `top`.
    risk: float
    # The seat that takes the trick, if no later seat can change that.
    taker: int | None

    @property
    def sure(self) -> bool:
        """Whether the mover's side takes the trick, whatever the others hold and play."""
        return self.ours and not self.risk


class Sight:
    """One seat's view of a trick that it is to play to."""

    def __init__(self, view: Turn) -> None:
        self.view = view
        self._rules = Rules(view.seats, view.couples, name=view.rules)
        self.trick = [Play(play.seat, play.card) for play in view.trick]
        self.top = trick_winner(self.trick, view.trump) if self.trick else None
        self.points = sum(POINTS[card] for _, card in self.trick)
        self.side = self.side_of(view.seat)
        # The seats that play after the mover in this trick. The rivals are those that may be against it.
        self.later = self._rules.seats_from(view.seat)[1 : view.seats - len(self.trick)]
        self.rivals = [seat for seat in self.later if seat not in self.side]
        gone = {*view.cards, *(play.card for play in (*view.seen, *view.trick))}
        # The cards in the other hands and in the stock, with the face-up one.
        self.left = [card for card in self._rules.deck if card not in gone]
        self._holders = {held.card: held.seat for held in view.known}
        self._holders |= {card: shown.seat for shown in view.partner_cards for card in shown.cards}
        face_up = view.trump if view.stock else None
        self._unseen = [card for card in self.left if card not in self._holders and card != face_up]

    def side_of(self, seat: int) -> tuple[int, ...]:
        """The seats that the mover knows to win or lose with this one, itself included."""
        view = self.view
        if not view.HasField("partner"):
            return self._rules.side(seat)
        callers = (view.caller, view.partner)
        return tuple(other for other in range(view.seats) if (other in callers) == (seat in callers))

    def is_opponent(self, seat: int) -> bool:
        """Until Chiamata's called card falls, a seat without it knows only that it is against the caller."""
        view = self.view
        if self._rules.chiamata and not view.HasField("partner"):
            return seat == view.caller != view.seat
        return seat not in self.side

    def goal_of(self, seat: int) -> int:
        """The points with which a seat is sure of the round. The seat is the mover, or a known opponent."""
        if not self._rules.chiamata:
            return MAJORITY
        view = self.view
        return view.promised if view.caller in self.side_of(seat) else ALL_POINTS + 1 - view.promised

    def taken_by(self, seat: int) -> int:
        return sum(self.view.points[each] for each in self.side_of(seat))

    def is_trump(self, card: Card) -> bool:
        return card[1] == self.view.trump[1]

    def beating(self, card: Card) -> list[Card]:
        """The cards that are left, and take a trick from this one."""
        return [other for other in self.left if beats(other, card, self.view.trump)]

    def chance_that(self, seats: Sequence[int], cards: Iterable[Card]) -> float:
        """That one of these seats holds one of these cards. It is 0 or 1 only if that is certain."""
        wanted = set(cards)
        held = [card for card, seat in self._holders.items() if seat in seats]
        if wanted.intersection(held):
            return 1
        played = {seat for seat, _ in self.trick}
        places = sum(len(self.view.cards) - (seat in played) for seat in seats) - len(held)
        others = sum(card not in wanted for card in self._unseen)
        return 1 - comb(others, places) / comb(len(self._unseen), places)

    def chance_to_beat(self, seats: Sequence[int], top: Play, kind: Callable[[Card], bool] = bool) -> float:
        """That one of these seats can take the trick from `top`, with a card of some kind."""
        return self.chance_that(seats, filter(kind, self.beating(top.card)))

    def after(self, card: Card) -> Outlook:
        top = trick_winner([*self.trick, Play(self.view.seat, card)], self.view.trump)
        taker = None if self.chance_to_beat(self.later, top) else top.seat
        risk = self.chance_to_beat(self.rivals, top)
        return Outlook(card, top, top.seat in self.side, self.points + POINTS[card], risk, taker)

    @property
    def switch_card(self) -> Card | None:
        """The trump that the winner of a trick may give for the face-up card."""
        view = self.view
        if view.rules != "spanish" or not view.stock or view.trump[0] == "2":
            return None
        return ("7" if POINTS[view.trump] else "2") + view.trump[1]

    def points_with_best_play(self, card: Card) -> int | None:
        """What the mover ends the round with. It is known only with two seats and no stock, when nothing is hidden."""
        view = self.view
        if view.seats != 2 or view.stock:
            return None
        own, theirs = frozenset(view.cards), frozenset(self.left)
        if self.top:
            gain = _from_trick(own - {card}, theirs, self.top.card, card, view.trump, leading=False)
        else:
            gain = min(_from_trick(own - {card}, theirs - {one}, card, one, view.trump, leading=True) for one in theirs)
        return view.points[view.seat] + gain


def _from_trick(
    own: frozenset[Card], theirs: frozenset[Card], lead: Card, answer: Card, trump: Card, *, leading: bool
) -> int:
    """The points that the holder of `own` takes from this trick and the rest, if both seats play their best."""
    won = beats(answer, lead, trump) != leading
    points = POINTS[lead] + POINTS[answer] if won else 0
    if not own:
        return points

    def then(mine: Card, other: Card) -> int:
        first, second = (mine, other) if won else (other, mine)
        return _from_trick(own - {mine}, theirs - {other}, first, second, trump, leading=won)

    if won:
        return points + max(min(then(mine, other) for other in theirs) for mine in own)
    return min(max(then(mine, other) for mine in own) for other in theirs)
