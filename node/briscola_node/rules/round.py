"""One round, from the deal to the last trick."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from briscola_node.rules.cards import CARDS, POINTS, Card, card_name, parse_card
from briscola_node.rules.errors import IllegalMove, MalformedMove
from briscola_node.rules.modes import Rules
from briscola_node.rules.trick import Play, trick_winner

# A bot's search makes millions of moves, so the common ones skip NamedTuple's slow constructors.
_new = tuple.__new__
_PLAYS = [{card: Play(seat, card) for card in CARDS} for seat in range(6)]
_SWITCHES = {card: ("7" if POINTS[card] else "2") + card[1] for card in CARDS if card[0] != "2"}


class Round(NamedTuple):
    """A position. In `hands` and `stock`, any string that is no card stands for one that lies face down."""

    rules: Rules
    hand: int  # The seat that led the first trick.
    trump: Card  # The card that is, or last was, face up.
    hands: tuple[tuple[Card, ...], ...]
    stock: tuple[Card, ...]  # In drawing order, so the face-up card is last.
    trick: tuple[Play, ...]
    seen: tuple[Play, ...]  # The finished tricks, in playing order.
    taken: tuple[Play, ...]  # The face-up cards that went into a hand.
    points: tuple[int, ...]
    mover: int  # Once the round is over, the winner of its last trick.
    drawing: bool  # The mover has taken a trick, and nobody has drawn yet.

    @classmethod
    def deal(cls, rules: Rules, deck: Sequence[Card], hand: int = 0) -> Round:
        """Three cards to seat 0, three to seat 1 and so on; then the face-up card; then the stock."""
        if rules.chiamata:
            raise ValueError("Chiamata is played with a ChiamataRound")
        if len(set(deck)) != len(deck) or len(deck) != len(rules.deck) or not 0 <= hand < rules.seats:
            raise ValueError(f"a deal needs {len(rules.deck)} different cards, and one of the seats as the hand")
        dealt = 3 * rules.seats
        hands = tuple(tuple(deck[first : first + 3]) for first in range(0, dealt, 3))
        stock = (*deck[dealt + 1 :], deck[dealt])
        return cls(rules, hand, deck[dealt], hands, stock, (), (), (), (0,) * rules.seats, hand, False)

    @property
    def over(self) -> bool:
        return not self.hands[self.mover]

    @property
    def switch_card(self) -> Card | None:
        """The card that may be given for the face-up one."""
        return _SWITCHES.get(self.trump) if self.stock and self.rules.name == "spanish" else None

    @property
    def legal(self) -> tuple[str, ...]:
        if not self.drawing:
            return self.hands[self.mover]
        return ("switch", "draw") if self.switch_card in self.hands[self.mover] else ("draw",)

    @property
    def known(self) -> tuple[Play, ...]:
        """The cards that everybody knows to be in a hand."""
        return tuple(play for play in self.taken if play.card in self.hands[play.seat])

    @property
    def signals_allowed(self) -> bool:
        return self.rules.signals and bool(self.seen) and not self.over

    @property
    def partners_see(self) -> bool:
        """Whether partners see each other's cards."""
        return self.rules.signals and not self.stock

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that win if the round ends now. None for a tie under the Italian rules."""
        totals = {side: sum(map(self.points.__getitem__, side)) for side in self.rules.sides_from(self.hand)}
        most = max(totals.values())
        leaders = [side for side, total in totals.items() if total == most]
        return () if len(leaders) > 1 and self.rules.name == "italian" else leaders[0]

    def move(self, word: str) -> Round:
        """Make one of the `legal` moves. Everybody then draws, unless the mover has a switch to consider."""
        if word in POINTS:
            return self._play(word, True)
        if word == "draw":
            return self.draw()
        if word != "switch":
            raise self._objection(word)
        after = self.switch()
        return after if "switch" in after.legal else after.draw()

    def play(self, card: Card) -> Round:
        """Play a card, and draw nothing even if it ends the trick."""
        if card not in POINTS:
            raise self._objection(card)
        return self._play(card, False)

    def switch(self) -> Round:
        gave = self.switch_card
        if not self.drawing or gave is None or gave not in self.hands[self.mover]:
            raise IllegalMove("You cannot switch the face-up card now.")
        return self._exchange(gave, self.trump)._replace(
            trump=gave, stock=(*self.stock[:-1], gave), taken=(*self.taken, Play(self.mover, self.trump))
        )

    def draw(self) -> Round:
        """Every seat draws a card, the mover first."""
        rules, hand, trump, hands, stock, trick, seen, taken, points, mover, drawing = self
        if not drawing:
            raise IllegalMove("There is nothing to draw now.")
        filled = list(hands)
        stock, taken = _draw(filled, stock, taken, mover)
        return _new(Round, (rules, hand, trump, tuple(filled), stock, trick, seen, taken, points, mover, False))

    def turn_over(self, face_down: str, card: Card) -> Round:
        """Show what one of the mover's face-down cards is."""
        return self._exchange(face_down, card)

    def _play(self, card: Card, then_draw: bool) -> Round:
        rules, hand, trump, hands, stock, trick, seen, taken, points, mover, drawing = self
        held = list(hands[mover])
        if drawing or card not in held:
            raise self._objection(card)
        held.remove(card)
        left = list(hands)
        left[mover] = tuple(held)
        trick += (_PLAYS[mover][card],)
        if len(trick) < len(left):
            mover = (mover + 1) % len(left)
        else:
            mover = trick_winner(trick, trump).seat
            totals = list(points)
            for play in trick:
                totals[mover] += POINTS[play.card]
            points, seen, trick = tuple(totals), seen + trick, ()
            if stock:
                drawing = not then_draw or (_SWITCHES.get(trump) in left[mover] and rules.name == "spanish")
                if not drawing:
                    stock, taken = _draw(left, stock, taken, mover)
        return _new(Round, (rules, hand, trump, tuple(left), stock, trick, seen, taken, points, mover, drawing))

    def _objection(self, word: str) -> IllegalMove | MalformedMove:
        card = parse_card(word)
        if card != word:
            return MalformedMove('Write that card as "{word}".', word=card)
        if self.over:
            return IllegalMove("The round is over.")
        if self.drawing:
            return IllegalMove("Switch or draw first.")
        return IllegalMove("You do not hold the {card}.", card=card_name(card))

    def _exchange(self, old: str, new: Card) -> Round:
        held = tuple(new if card == old else card for card in self.hands[self.mover])
        return self._replace(hands=(*self.hands[: self.mover], held, *self.hands[self.mover + 1 :]))


def _draw(
    hands: list[tuple[Card, ...]], stock: tuple[Card, ...], taken: tuple[Play, ...], first: int
) -> tuple[tuple[Card, ...], tuple[Play, ...]]:
    """Add a card to each of `hands`. Returns the new `stock` and `taken`."""
    seats = len(hands)
    seat = first - seats  # A negative index goes round the table.
    for card in stock[:seats]:
        hands[seat] += (card,)
        seat += 1
    if len(stock) == seats:
        taken += (Play((first - 1) % seats, stock[-1]),)
    return stock[seats:], taken
