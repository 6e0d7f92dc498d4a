"""A match of Briscola between two moves, as everybody may know it.

DECK -> CARDS -> DECISION -> AUDIT -> NOTHING
 ^        ^---------'          |
 '-----------------------------'

With signals, SHOWING comes between the last CARDS of a round and the next DECISION.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from briscola_node.game.needs import WORDS, Carried, Decision, Move, Need, face_down, position_of
from briscola_node.rules import POINTS, Card, IllegalMove, Match, Round, Rules, card_name, cheapest, parse_signal
from briscola_node.rules.auction import AUCTION_WORDS

_CARDS_A_HAND = 3
_VERBS = {
    Decision.CARD: ("play", "offer_draw"),
    Decision.SWITCH: ("switch", "draw"),
    Decision.ANSWER: ("accept", "decline"),
}
# What the game waits for after a move.
_PLAYING, _SWITCHING = (Need.DECISION, Decision.CARD), (Need.DECISION, Decision.SWITCH)
_DRAWING, _AUDITING = (Need.CARDS, None), (Need.AUDIT, None)
_CARD = itemgetter(1)
_new = tuple.__new__  # A contest makes millions of moves, and NamedTuple's own constructor is slow.


class Briscola(NamedTuple):
    """The game's loop, as a value: `need` says what it waits for, and each answer gives the next value.

    A node answers with signed actions and a locked deck. The arena answers from a plain list of cards.
    """

    match: Match
    need: Need = Need.DECK
    round: Round | None = None  # None until the cards are dealt.
    decision: Decision | None = None  # Set only when the need is a decision.
    offered: tuple[int, ...] = ()  # The seats that have offered a draw in this trick.
    drawn: bool = False
    needs_lots: bool = False  # Whether this round's first player is still to be drawn by lot.

    @classmethod
    def start(cls, rules: Rules, carried: Carried | None = None) -> Briscola:
        if carried is None:
            return cls(Match.start(rules), needs_lots=True)
        number, hand, rounds_won, _ = carried
        return cls(Match(rules, hand or 0, number, rounds_won), needs_lots=hand is None)

    @property
    def in_play(self) -> Round:
        if self.round is None:
            raise LookupError("no cards are dealt")
        return self.round

    # The deck.

    @property
    def cards(self) -> tuple[Card, ...]:
        return self.match.rules.deck

    def led_by(self, seat: int) -> Briscola:
        return self._replace(match=replace(self.match, hand=seat), needs_lots=False)

    def shuffled(self) -> Briscola:
        return self._replace(need=Need.CARDS)

    @property
    def takers(self) -> dict[int, int | None]:
        """The positions that are handed out next, in order, and the seat that may see each. None is everybody."""
        rules = self.match.rules
        if self.round is None:
            dealt = _CARDS_A_HAND * rules.seats
            return {**{position: position // _CARDS_A_HAND for position in range(dealt)}, dealt: None}
        drawing = zip(map(position_of, self.round.stock), rules.seats_from(self.round.mover), strict=False)
        return {position: seat for position, seat in drawing if position is not None}

    def handed_out(self, known: Mapping[int, Card]) -> Briscola:
        """The game once the takers have their cards. `known` has at least those that lie face up."""
        if self.round is not None:
            game = self._with(round := self.round.draw())
            return game._replace(need=Need.SHOWING, decision=None) if round.partners_see else game
        return self._with(self.match.deal([known.get(place) or face_down(place) for place in range(len(self.cards))]))

    def held_by(self, seat: int) -> tuple[str, ...]:
        """The seat's cards, oldest first. Most are face down."""
        return self.round.hands[seat] if self.round else ()

    # Partners.

    @property
    def showings(self) -> dict[int, tuple[int, ...]]:
        """The seats that are to show their cards now, and to whom."""
        rules = self.match.rules
        return {seat: rules.partners(seat) for seat in range(rules.seats)} if self.need is Need.SHOWING else {}

    def shown(self) -> Briscola:
        """The game once every seat has seen its partners' cards."""
        return self._with(self.in_play)

    @property
    def may_signal(self) -> bool:
        return self.round is not None and self.round.signals_allowed and not self.drawn

    def check_signal(self, word: str) -> str:
        """The signal that a player typed. Raises a Refusal, with the reason, unless it may be sent now."""
        if not self.match.rules.signals:
            raise IllegalMove("This table plays without signals.")
        signal = parse_signal(word)
        if not self.may_signal:
            raise IllegalMove("You can signal only from the end of a round's first trick to its last card.")
        return signal

    # Decisions.

    @property
    def deciders(self) -> tuple[int, ...]:
        if self.decision is None or self.round is None:
            return ()
        if self.decision is Decision.ANSWER:
            return tuple(sorted(self.round.rules.seats_from(self.round.mover)[1:]))
        return (self.round.mover,)

    def choices(self, cards: Sequence[Card]) -> list[str]:
        """The words that a decider with these cards may choose from."""
        if self.decision is Decision.CARD:
            return list(cards)
        if self.decision is Decision.SWITCH:
            return ["switch", "draw"] if self.in_play.switch_card in cards else ["draw"]
        return ["accept", "decline"]

    def can_offer_draw(self, seat: int) -> bool:
        return self.decision is Decision.CARD and seat not in self.offered

    def forced(self, choices: Sequence[str], so_far: Collection[Move]) -> str | None:
        """The word to say without asking the player, given the other deciders' moves, if there is nothing to ask."""
        if so_far and any(move.verb == "decline" for move in so_far):
            return "decline"
        return "draw" if choices and choices[0] == "draw" else None

    def fallback(self, choices: Sequence[str], cards: Sequence[Card] = ()) -> str:
        """What the turn clock chooses for a seat that holds `cards`."""
        if self.decision is Decision.CARD:
            return cheapest(choices, self.in_play.trump)
        return "switch" if self.decision is Decision.SWITCH else "decline"

    def check(self, seat: int, word: str, choices: Sequence[str]) -> None:
        """Raises IllegalMove, with the reason, unless the decider may say that word."""
        if word in choices or (word == "offer_draw" and self.can_offer_draw(seat)):
            return
        if word in AUCTION_WORDS:
            raise IllegalMove("Only Chiamata has an auction.")
        if self.decision is Decision.ANSWER:
            raise IllegalMove("A draw is on offer: accept or decline.")
        if self.decision is Decision.SWITCH:
            raise IllegalMove("Switch or draw first.")
        if word == "offer_draw":
            raise IllegalMove("You have already offered a draw in this trick.")
        if word in WORDS:
            raise IllegalMove("You must play a card now.")
        raise IllegalMove("You do not hold the {card}.", card=card_name(word))

    def move_for(self, seat: int, word: str) -> Move:
        """The move that a legal word stands for. The caller adds the card's position, if it is face down."""
        if word in POINTS:
            return _new(Move, (seat, "play", word, None))
        return Move(seat, word, self.in_play.switch_card or "") if word == "switch" else Move(seat, word)

    def is_due(self, move: Move) -> bool:
        """Whether a decider's move is of a kind that it may make now."""
        in_turn = self.decision is not None and move.verb in _VERBS[self.decision]
        return in_turn and (move.verb != "offer_draw" or self.can_offer_draw(move.seat))

    def may_show(self, move: Move) -> bool:
        """Whether the move's card could be the seat's to show. Only the deal knows what a face-down card really is."""
        if move.card not in self.cards or (move.verb == "switch" and move.card != self.in_play.switch_card):
            return False
        return (move.card if move.position is None else face_down(move.position)) in self.held_by(move.seat)

    def after(self, moves: Sequence[Move]) -> Briscola:
        """The game after these moves, one from each decider. The caller has checked `is_due` and `may_show`."""
        (seat, verb, card, position), round = moves[0], self.in_play
        if position is not None:
            round = round.turn_over(face_down(position), card)
        match verb:
            case "play":
                return self._with(round.play(card))
            case "switch":
                return self._with(round.switch())
            case "draw":
                return Briscola(self.match, Need.CARDS, round, None, self.offered)
            case "offer_draw":
                return self._replace(decision=Decision.ANSWER, offered=(*self.offered, seat))
        if all(move.verb == "accept" for move in moves):
            return self._replace(need=Need.AUDIT, decision=None, drawn=True)
        return self._with(round)

    # The score.

    def counted(self) -> Briscola:
        """The game once the round has passed its audit, and is added to the score."""
        match = self.match if self.drawn else self.match.score(self.in_play)
        return self._replace(match=match, need=Need.NOTHING) if self.drawn or match.winners else Briscola(match)

    @property
    def decided(self) -> bool:
        """Whether only the audit, if anything, stands between the match and its result."""
        return (self.counted() if self.need is Need.AUDIT else self).need is Need.NOTHING

    @property
    def round_number(self) -> int:
        return self.match.number

    @property
    def rounds_won(self) -> tuple[int, ...]:
        return self.match.rounds_won

    @property
    def points(self) -> tuple[int, ...]:
        """By seat, in the round in play. Empty if there is none."""
        return self.round.points if self.round else ()

    @property
    def totals(self) -> tuple[int, ...]:
        """Empty, since only Chiamata adds up scores."""
        return ()

    @property
    def carried(self) -> Carried:
        """What a match that continues this one, and deals the round in play again, begins with."""
        return Carried(self.round_number, None if self.needs_lots else self.match.hand, self.rounds_won)

    @property
    def tricks_taken(self) -> int:
        return len(self.round.seen) // self.match.rules.seats if self.round else 0

    def final_standings(self) -> tuple[tuple[int, ...], ...]:
        """The sides of a match that was played out, best first. Ties go by the last round's points and first player."""
        last = Match(self.match.rules, self.in_play.hand, self.match.number, self.rounds_won)
        return last.standings((), self.points)

    def standings_without(self, at_fault: Collection[int], *, audited: bool) -> tuple[tuple[int, ...], ...]:
        """The other sides, best first. The points of an unfinished round break ties only if its deal was audited."""
        return self.match.standings(at_fault, self.points if audited else ())

    def _with(self, round: Round) -> Briscola:
        offered = self.offered
        if offered and len(round.seen) != len(self.in_play.seen):
            offered = ()
        if not round.drawing:
            need, decision = _AUDITING if round.over else _PLAYING
        # The trick's winner gets a step of its own even if it lacks the card to switch with. Skipping the step would
        # tell the others that it lacks it. We skip it only when everybody knows that no switch is possible.
        elif (needed := round.switch_card) and needed not in map(_CARD, round.seen) and needed in self.cards:
            need, decision = _SWITCHING
        else:
            need, decision = _DRAWING
        return _new(Briscola, (self.match, need, round, decision, offered, False, False))
