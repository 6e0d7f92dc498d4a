"""The public state of a match between two steps. It always says which seats owe the next action."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from briscola.v1.transcript_pb2 import Action
from briscola_node.deal.audit import Stray, audit
from briscola_node.deal.deck import Deck, Published
from briscola_node.deal.group import Group, split
from briscola_node.deal.locks import binding, first_hand
from briscola_node.rules import Card, Match, Round
from briscola_node.table.terms import Terms


class Phase(Enum):
    COMMIT = "commit"
    SHUFFLE = "shuffle"
    RELOCK = "relock"
    KEYS = "keys"  # Seats publish keys, to deal or to draw.
    PLAY = "play"
    SWITCH = "switch"  # A trick's winner switches, or lets the draw begin.
    ANSWER = "answer"  # To the offer of a draw.
    REVEAL = "reveal"
    SPOILED = "spoiled"  # The deck showed a card twice, or one that is no card. Every seat disputes.
    OVER = "over"


PASSES = (Phase.SHUFFLE, Phase.RELOCK)
DECISIONS = (Phase.PLAY, Phase.SWITCH, Phase.ANSWER)


def face_down(position: int) -> str:
    """What stands in the round for the card at a position of the deck, until it is shown."""
    return f"?{position}"


def position_of(card: str) -> int | None:
    return int(card[1:]) if card[0] == "?" else None


class State(NamedTuple):
    terms: Terms
    group: Group
    phase: Phase
    owing: tuple[int, ...]
    match: Match
    # Empty until every seat has committed.
    deck: Deck = Deck((), (), (), {})
    round: Round | None = None
    lot_hashes: tuple[bytes, ...] = ()
    lots: tuple[bytes, ...] = ()
    shown: frozenset[Card] = frozenset()
    offered: tuple[int, ...] = ()  # The seats that have offered a draw in this trick.
    drawn: bool = False
    strays: tuple[Stray, ...] = ()

    @classmethod
    def opening(cls, terms: Terms, group: Group, match: Match | None = None) -> State:
        return cls(terms, group, Phase.COMMIT, terms.rules.seats_from(0), match or Match.start(terms.rules))

    @property
    def in_play(self) -> Round:
        if self.round is None:
            raise LookupError(f"no cards are dealt in phase {self.phase.value}")
        return self.round

    @property
    def decided(self) -> bool:
        """Whether only the audit stands between the match and its result."""
        if self.phase is Phase.REVEAL:
            return self.drawn or bool(self.match.score(self.in_play).winners)
        return self.phase is Phase.OVER

    @property
    def slow_to_close(self) -> bool:
        """Whether the step ends with the opening of the hands, or with the audit."""
        return self.phase is Phase.REVEAL or (self.phase is Phase.KEYS and self.round is None)

    def bound(self, seat: int) -> bytes:
        return binding(self.terms.match_id, self.match.number, seat)

    def keys_due(self, seat: int) -> list[int]:
        """The positions that are about to go to other seats, or face up."""
        seats = self.terms.rules.seats
        if self.round is None:
            return [position for position in range(3 * seats + 1) if position // 3 != seat]
        drawing = zip(self.terms.rules.seats_from(self.round.mover), map(position_of, self.round.stock), strict=False)
        return [position for taker, position in drawing if taker != seat and position is not None]

    def deck_with(self, step: int, actions: Iterable[Action]) -> Deck:
        """The deck, and the keys that these actions of the open step publish."""
        return self.deck.publish(
            Published(step, action.seat, position, key)
            for action in actions
            if action.keys
            for position, key in zip(self.keys_due(action.seat), split(action.keys), strict=True)
        )

    def after(self, step: int, actions: Sequence[Action]) -> State:
        """The state once a step is whole. Its actions are in seat order, and each is free of fouls."""
        first = actions[0]
        match first.WhichOneof("body"):
            case "commit":
                hashes = (action.commit.seed_hash for action in actions)
                deck = Deck.committed(self.group, self.terms.rules.deck, hashes, step)
                lot_hashes = tuple(action.commit.lot_hash for action in actions)
                return self._replace(phase=Phase.SHUFFLE, owing=(0,), deck=deck, lot_hashes=lot_hashes)
            case "shuffle" | "relock":
                return self._passed(step, first)
            case "keys":
                return self._keys_published(step, actions)
            case "play" | "switch":
                return self._card_shown(step, first)
            case "offer_draw":
                others = tuple(seat for seat in self._everybody if seat != first.seat)
                return self._replace(phase=Phase.ANSWER, owing=others, offered=(*self.offered, first.seat))
            case "accept_draw":
                if all(action.accept_draw for action in actions):
                    return self._replace(phase=Phase.REVEAL, owing=self._everybody, drawn=True)
                return self._awaiting(self.in_play)
            case _:
                found = (audit(self.group, self.deck, a.seat, a.reveal, self.bound(a.seat)) for a in actions)
                return self.audited(tuple(stray for stray in found if stray))

    def audited(self, strays: tuple[Stray, ...]) -> State:
        """The state once every seed of the round has been checked. Only now does the round count."""
        match = self.match if strays or self.drawn else self.match.score(self.in_play)
        if strays or self.drawn or match.winners:
            return self._replace(phase=Phase.OVER, owing=(), match=match, strays=strays)
        return State.opening(self.terms, self.group, match)

    @property
    def _everybody(self) -> tuple[int, ...]:
        return self.terms.rules.seats_from(0)

    def _passed(self, step: int, action: Action) -> State:
        shuffling = self.phase is Phase.SHUFFLE
        state = self._replace(deck=self.deck.passed(step, split((action.shuffle if shuffling else action.relock).deck)))
        if shuffling and self.match.number == 1:
            state = state._replace(lots=(*self.lots, action.shuffle.lot))
        if action.seat + 1 < self.terms.rules.seats:
            return state._replace(owing=(action.seat + 1,))
        if not shuffling:
            return state._replace(phase=Phase.KEYS, owing=self._everybody)
        match = Match.start(self.terms.rules, first_hand(state.lots)) if state.lots else self.match
        return state._replace(phase=Phase.RELOCK, owing=(0,), match=match)

    def _keys_published(self, step: int, actions: Sequence[Action]) -> State:
        deck = self.deck_with(step, actions)
        state = self._replace(deck=deck)
        if self.phase is Phase.SWITCH:
            return state._drawing(but=actions[0].seat)
        if self.round is not None:
            return state._awaiting(self.round.draw())
        cards = [face_down(position) for position in range(len(deck.points))]
        trump = deck.open(self.group, 3 * self.terms.rules.seats)
        if trump is None or trump not in self.terms.rules.deck:
            return state._replace(phase=Phase.SPOILED, owing=())
        cards[3 * self.terms.rules.seats] = trump
        return state._replace(shown=frozenset([trump]))._awaiting(self.match.deal(cards))

    def _card_shown(self, step: int, action: Action) -> State:
        playing = self.phase is Phase.PLAY
        shown, state, round = action.play if playing else action.switch, self, self.in_play
        if shown.key:
            deck = self.deck.publish([Published(step, action.seat, shown.position, shown.key)])
            state = self._replace(deck=deck, shown=self.shown | {shown.card})
            if shown.card in self.shown:
                return state._replace(phase=Phase.SPOILED, owing=())
            round = round.turn_over(face_down(shown.position), shown.card)
        return state._awaiting(round.play(shown.card) if playing else round.switch())

    def _awaiting(self, round: Round) -> State:
        if round.over:
            return self._replace(phase=Phase.REVEAL, owing=self._everybody, round=round)
        offered = self.offered if len(round.seen) == len((self.round or round).seen) else ()
        if not round.drawing:
            return self._replace(phase=Phase.PLAY, owing=(round.mover,), round=round, offered=offered)
        state = self._replace(phase=Phase.SWITCH, owing=(round.mover,), round=round, offered=offered)
        # Where everybody can see that no switch is possible, the winner has nothing to decide.
        possible = round.switch_card in self.terms.rules.deck and round.switch_card not in self.shown
        return state if possible else state._drawing()

    def _drawing(self, but: int | None = None) -> State:
        owing = tuple(seat for seat in self._everybody if seat != but and self.keys_due(seat))
        return self._replace(phase=Phase.KEYS, owing=owing)
