"""One round of Chiamata, the game for five: the auction, the call, and eight tricks with a secret partner."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from briscola_node.rules.auction import AUCTION_WORDS, CALLS, SEATS, Auction, parse_bid
from briscola_node.rules.cards import CARDS, POINTS, Card, card_name, parse_card
from briscola_node.rules.errors import IllegalMove, MalformedMove
from briscola_node.rules.modes import Rules
from briscola_node.rules.trick import Play, trick_winner

CARDS_A_HAND = len(CARDS) // SEATS
MOST_SCORE = 4  # What a lone caller wins or loses.


class ChiamataRound(NamedTuple):
    """A position. In `hands`, any string that is no card stands for one that lies face down."""

    rules: Rules
    hand: int  # The seat that bids first, and leads the first trick.
    auction: Auction
    trump: Card  # The called card, whose suit is trumps. Empty until the call.
    hands: tuple[tuple[Card, ...], ...]
    trick: tuple[Play, ...]
    seen: tuple[Play, ...]  # The finished tricks, in playing order.
    points: tuple[int, ...]
    mover: int  # Once the round is over, the winner of its last trick.

    @classmethod
    def deal(cls, rules: Rules, deck: Sequence[Card], hand: int = 0) -> ChiamataRound:
        """Eight cards to seat 0, eight to seat 1 and so on."""
        if not rules.chiamata:
            raise ValueError(f"the {rules.name} rules are played with a Round")
        if len(set(deck)) != len(deck) or len(deck) != len(CARDS) or not 0 <= hand < SEATS:
            raise ValueError(f"a deal needs {len(CARDS)} different cards, and one of the seats as the hand")
        hands = tuple(tuple(deck[first : first + CARDS_A_HAND]) for first in range(0, len(deck), CARDS_A_HAND))
        return cls(rules, hand, Auction(hand), "", hands, (), (), (0,) * SEATS, hand)

    @property
    def over(self) -> bool:
        return not self.hands[self.mover]

    @property
    def stock(self) -> tuple[Card, ...]:
        """Empty, since every card is dealt."""
        return ()

    @property
    def legal(self) -> tuple[str, ...]:
        if self.trump:
            return self.hands[self.mover]
        return CALLS if self.auction.over else self.auction.legal

    @property
    def caller(self) -> int | None:
        """None until the auction is over."""
        return self.auction.mover if self.auction.over else None

    @property
    def promised(self) -> int:
        """The points of the highest bid so far."""
        return self.auction.leader.points if self.auction.leader else 0

    @property
    def revealed_partner(self) -> int | None:
        """The seat that has played the called card. Until one has, this is all that everybody may know."""
        return next((seat for seat, card in (*self.seen, *self.trick) if card == self.trump), None)

    @property
    def partner(self) -> int | None:
        """The seat that was dealt the called card, which may be the caller. None while that card lies face down."""
        return next((seat for seat, cards in enumerate(self.hands) if self.trump in cards), self.revealed_partner)

    @property
    def caller_and_partner(self) -> tuple[int, int]:
        """The same seat twice, if the caller plays alone."""
        if (partner := self.partner) is None:
            raise ValueError("the caller's partner is not known yet")
        return self.auction.mover, partner

    @property
    def taken(self) -> int:
        """The points of caller and partner together."""
        return sum(self.points[seat] for seat in set(self.caller_and_partner))

    @property
    def scores(self) -> tuple[int, ...]:
        """By seat, if the round ends now. They add up to zero."""
        side, sign = set(self.caller_and_partner), 1 if self.taken >= self.promised else -1
        scores = [sign if seat in side else -sign for seat in range(SEATS)]
        scores[self.auction.mover] *= MOST_SCORE if len(side) == 1 else 2
        return tuple(scores)

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that score above zero if the round ends now."""
        return tuple(seat for seat, score in enumerate(self.scores) if score > 0)

    def move(self, word: str) -> ChiamataRound:
        """Make one of the `legal` moves."""
        if word not in self.legal or (self.trump and word not in POINTS):
            raise self.objection(word)
        if self.trump:
            return self._play(word)
        if self.auction.leader and word in CALLS:
            return self._replace(trump=self.auction.leader.rank + word[-1], mover=self.hand)
        auction = self.auction.say(word)
        return self._replace(auction=auction, mover=auction.mover)

    def turn_over(self, face_down: str, card: Card) -> ChiamataRound:
        """Show what one of the mover's face-down cards is."""
        held = tuple(card if other == face_down else other for other in self.hands[self.mover])
        return self._replace(hands=(*self.hands[: self.mover], held, *self.hands[self.mover + 1 :]))

    def objection(self, word: str) -> IllegalMove | MalformedMove:
        """Why the mover cannot make this move."""
        if (written := parse_bid(word) or parse_card(word)) != word:
            return MalformedMove('Write that move as "{word}".', word=written)
        if self.over:
            return IllegalMove("The round is over.")
        if not self.auction.over:
            return self.auction.objection(word)
        if not self.trump:
            return IllegalMove("You have won the auction: call a suit.")
        if word in AUCTION_WORDS:
            return IllegalMove("The auction is over. You must play a card now.")
        return IllegalMove("You do not hold the {card}.", card=card_name(word))

    def _play(self, card: Card) -> ChiamataRound:
        rules, hand, auction, trump, hands, trick, seen, points, mover = self
        held = tuple(other for other in hands[mover] if other != card)
        hands, trick = (*hands[:mover], held, *hands[mover + 1 :]), (*trick, Play(mover, card))
        if len(trick) < SEATS:
            return ChiamataRound(rules, hand, auction, trump, hands, trick, seen, points, (mover + 1) % SEATS)
        winner, totals = trick_winner(trick, trump).seat, list(points)
        totals[winner] += sum(POINTS[play.card] for play in trick)
        return ChiamataRound(rules, hand, auction, trump, hands, (), seen + trick, tuple(totals), winner)
