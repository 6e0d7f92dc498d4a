"""A match of Chiamata between two moves, as everybody may know it. Nothing here says who holds the called card.

DECK -> CARDS -> DECISION (bids, the call, then cards) -> AUDIT -> NOTHING
 ^                                                          |
 '----------------------------------------------------------'
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from briscola_node.game.needs import AT_ANY_TIME, WORDS, Carried, Decision, Move, Need, face_down
from briscola_node.rules import CARDS, STRENGTH, Card, ChiamataRound, IllegalMove, Rules, ScoreSheet, cheapest
from briscola_node.rules.auction import AUCTION_WORDS
from briscola_node.rules.chiamata import CARDS_A_HAND


class Chiamata(NamedTuple):
    """The same loop as `Briscola`, whose methods say what each of these is for."""

    match: ScoreSheet
    need: Need = Need.DECK
    round: ChiamataRound | None = None  # None until the cards are dealt.
    needs_lots: bool = False

    @classmethod
    def start(cls, rules: Rules, carried: Carried | None = None) -> Chiamata:
        if carried is None:
            return cls(ScoreSheet.start(rules), needs_lots=True)
        number, hand, rounds_won, totals = carried
        return cls(ScoreSheet(rules, hand or 0, number, rounds_won, totals), needs_lots=hand is None)

    @property
    def in_play(self) -> ChiamataRound:
        if self.round is None:
            raise LookupError("no cards are dealt")
        return self.round

    # The deck.

    @property
    def cards(self) -> tuple[Card, ...]:
        return CARDS

    def led_by(self, seat: int) -> Chiamata:
        return self._replace(match=replace(self.match, hand=seat), needs_lots=False)

    def shuffled(self) -> Chiamata:
        return self._replace(need=Need.CARDS)

    @property
    def takers(self) -> dict[int, int | None]:
        return {} if self.round else {position: position // CARDS_A_HAND for position in range(len(CARDS))}

    def handed_out(self, known: Mapping[int, Card]) -> Chiamata:
        deck = [known.get(place) or face_down(place) for place in range(len(CARDS))]
        return Chiamata(self.match, Need.DECISION, self.match.deal(deck))

    def held_by(self, seat: int) -> tuple[str, ...]:
        return self.round.hands[seat] if self.round else ()

    # Partners, who here neither signal nor show their cards.

    @property
    def showings(self) -> dict[int, tuple[int, ...]]:
        return {}

    def shown(self) -> Chiamata:
        return self

    @property
    def may_signal(self) -> bool:
        return False

    def check_signal(self, word: str) -> str:
        raise IllegalMove("This table plays without signals.")

    # Decisions.

    @property
    def decision(self) -> Decision | None:
        if self.need is not Need.DECISION:
            return None
        if self.in_play.trump:
            return Decision.CARD
        return Decision.CALL if self.in_play.auction.over else Decision.BID

    @property
    def deciders(self) -> tuple[int, ...]:
        return (self.in_play.mover,) if self.need is Need.DECISION else ()

    def choices(self, cards: Sequence[Card]) -> list[str]:
        return list(cards if self.in_play.trump else self.in_play.legal)

    def can_offer_draw(self, seat: int) -> bool:
        return False

    def forced(self, choices: Sequence[str], so_far: Collection[Move]) -> str | None:
        return None

    def fallback(self, choices: Sequence[str], cards: Sequence[Card] = ()) -> str:
        """The clock passes if it may, and otherwise bids the least. It calls the longest suit of `cards`."""
        if self.decision is Decision.CARD:
            return cheapest(choices, self.in_play.trump)
        if self.decision is Decision.BID:
            return choices[0]

        def length_and_strength(call: str) -> tuple[int, int]:
            strengths = [STRENGTH[card] for card in cards if card[1] == call[-1]]
            return len(strengths), sum(strengths)

        return max(choices, key=length_and_strength)

    def check(self, seat: int, word: str, choices: Sequence[str]) -> None:
        if word in choices:
            return
        if word in AT_ANY_TIME:
            raise IllegalMove("That is no move of the game itself.")
        if word in WORDS:
            raise IllegalMove("Chiamata has no stock, no switch and no draws.")
        raise self.in_play.objection(word)

    def move_for(self, seat: int, word: str) -> Move:
        return Move(seat, word) if word in AUCTION_WORDS else Move(seat, "play", word)

    def is_due(self, move: Move) -> bool:
        if self.decision is Decision.CARD:
            return move.verb == "play"
        return self.decision is not None and move.verb in self.in_play.legal

    def may_show(self, move: Move) -> bool:
        held = move.card if move.position is None else face_down(move.position)
        return move.card in CARDS and held in self.held_by(move.seat)

    def after(self, moves: Sequence[Move]) -> Chiamata:
        (_, verb, card, position), round = moves[0], self.in_play
        if position is not None:
            round = round.turn_over(face_down(position), card)
        round = round.move(card or verb)
        return Chiamata(self.match, Need.AUDIT if round.over else Need.DECISION, round)

    # The score.

    def counted(self) -> Chiamata:
        sheet = self.match.score(self.in_play)
        return self._replace(match=sheet, need=Need.NOTHING) if sheet.winners else Chiamata(sheet)

    @property
    def drawn(self) -> bool:
        return False

    @property
    def decided(self) -> bool:
        return self.need is Need.NOTHING or (self.need is Need.AUDIT and self.match.number >= self.match.rules.rounds)

    @property
    def round_number(self) -> int:
        return self.match.number

    @property
    def rounds_won(self) -> tuple[int, ...]:
        return self.match.rounds_won

    @property
    def totals(self) -> tuple[int, ...]:
        return self.match.totals

    @property
    def carried(self) -> Carried:
        return Carried(self.round_number, None if self.needs_lots else self.match.hand, self.rounds_won, self.totals)

    @property
    def points(self) -> tuple[int, ...]:
        return self.round.points if self.round else ()

    @property
    def tricks_taken(self) -> int:
        return len(self.round.seen) // self.match.rules.seats if self.round else 0

    def final_standings(self) -> tuple[tuple[int, ...], ...]:
        return self.match.standings()

    def standings_without(self, at_fault: Collection[int], *, audited: bool) -> tuple[tuple[int, ...], ...]:
        """An unfinished round counts for nothing, so the ending tells nobody who the partner was."""
        return self.match.standings(at_fault)
