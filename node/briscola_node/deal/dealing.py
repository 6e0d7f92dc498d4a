"""One round's deal between two steps, as everybody may know it.

    COMMIT -> SHUFFLE -> RELOCK -> IDLE -> REVEAL -> AUDITED
                                  |  ^
                                  v  |
                            KEYS or CONFIDE

From the last pass on, it goes to SPOILED if the deck turns out to be broken.

The last seat to shuffle needs no relock, since it can lock with a key a position at once. And each seat gives its keys
to the first cards with its last pass, so play begins with no KEYS. That is the *short* deal. Some stored matches have a
long one, with neither saving.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from briscola.v1.transcript_pb2 import Action, Shown
from briscola_node.deal.audit import Stray, audit
from briscola_node.deal.deck import Confided, Deck, Published
from briscola_node.deal.group import Group, split
from briscola_node.deal.locks import binding, seat_by_lot


class Phase(Enum):
    """What the deal waits for. Where seats owe an action, the value is the name of its body."""

    COMMIT = "commit"
    SHUFFLE = "shuffle"
    RELOCK = "relock"
    IDLE = "idle"  # Nothing: the deck is locked, and the players decide.
    KEYS = "keys"
    CONFIDE = "confided"  # Seats show cards that they hold to some of the others.
    REVEAL = "reveal"
    SPOILED = "spoiled"  # The deck showed a card twice, or one that is no card. Every seat disputes.
    AUDITED = "audited"


PASSES = (Phase.SHUFFLE, Phase.RELOCK)


class Setup(NamedTuple):
    """What is fixed for the whole of one deal."""

    group: Group
    match_id: bytes
    round: int
    seats: int
    cards: tuple[str, ...]
    draws_lots: bool  # Whether a seat is drawn by lot along the way.
    has_boxes: bool = False  # Whether the seats commit with a box key, so that others can seal things for them.
    short: bool = False

    def bound(self, seat: int) -> bytes:
        """The `binding` of the seat's seed in this deal."""
        return binding(self.match_id, self.round, seat)

    def has_one_pass(self, seat: int) -> bool:
        return self.short and seat == self.seats - 1


class Confidence(NamedTuple):
    """The positions whose cards a seat has to show, and the seats that alone may see them."""

    positions: tuple[int, ...]
    readers: tuple[int, ...]


class Deal(NamedTuple):
    """A deal never changes: each method makes the next. `hand_out` asks for cards, and `call_seeds` for the audit."""

    setup: Setup
    phase: Phase
    owing: tuple[int, ...]
    deck: Deck = Deck((), (), (), {})  # Empty until every seat has committed.
    lot_hashes: tuple[bytes, ...] = ()
    lots: tuple[bytes, ...] = ()
    takers: Mapping[int, int | None] = {}  # The positions last handed out, and who may see each. None is everybody.
    face_up: Mapping[int, str] = {}  # The cards that were handed out to everybody, by position.
    shown: frozenset[str] = frozenset()  # Those, and the cards that their holders have shown.
    strays: tuple[Stray, ...] = ()
    box_keys: tuple[bytes, ...] = ()  # By seat, as they were committed.
    confidences: Mapping[int, Confidence] = {}  # Those last asked for, by seat.

    @classmethod
    def begin(cls, setup: Setup, first_takers: Mapping[int, int | None] | None = None) -> Deal:
        """A short deal needs `first_takers` now, because the keys to the first cards travel with the passes."""
        return cls(setup, Phase.COMMIT, tuple(range(setup.seats)), takers=first_takers or {})

    @property
    def committed(self) -> bool:
        return self.phase is not Phase.COMMIT

    @property
    def lot(self) -> int | None:
        """The seat that is drawn by lot, once every seat has shuffled."""
        return seat_by_lot(self.lots) if len(self.lots) == self.setup.seats else None

    @property
    def pass_has_keys(self) -> bool:
        """Whether the open step is a seat's last pass in a short deal."""
        return self.setup.short and self.phase in PASSES and (self.phase is Phase.RELOCK or self._last_seat_owes)

    @property
    def gives_cards(self) -> bool:
        """Whether the takers can open their cards once the open step is whole."""
        last_pass = self.setup.short and self.phase is Phase.RELOCK and self.owing == (self.setup.seats - 2,)
        return last_pass or self.phase is Phase.KEYS

    @property
    def _last_seat_owes(self) -> bool:
        return self.owing == (self.setup.seats - 1,)

    def keys_due(self, seat: int) -> list[int]:
        """The positions that the seat must unlock: those that are being handed to anybody but itself."""
        return [position for position, taker in self.takers.items() if taker != seat]

    def hand_out(self, takers: Mapping[int, int | None]) -> Deal:
        owing = tuple(seat for seat in range(self.setup.seats) if any(taker != seat for taker in takers.values()))
        return self._replace(phase=Phase.KEYS, owing=owing, takers=takers)

    def confide(self, confidences: Mapping[int, Confidence]) -> Deal:
        return self._replace(phase=Phase.CONFIDE, owing=tuple(sorted(confidences)), confidences=confidences)

    def readers_of(self, seat: int) -> dict[int, bytes]:
        """The box keys of the seats in which this one confides."""
        return {reader: self.box_keys[reader] for reader in self.confidences[seat].readers}

    def keys_given_early(self, step: int, action: Action) -> Deal:
        """One seat has given its keys in a step of its own. The others still owe theirs."""
        owing = tuple(seat for seat in self.owing if seat != action.seat)
        return self._replace(deck=self._deck_with(step, [action]), owing=owing)

    def card_shown(self, step: int, seat: int, shown: Shown) -> Deal:
        """A holder has shown one of its cards, with the last key to it."""
        deck = self.deck.publish([Published(step, seat, shown.position, shown.key)])
        phase = Phase.SPOILED if shown.card in self.shown else self.phase
        return self._replace(deck=deck, shown=self.shown | {shown.card}, phase=phase)

    def call_seeds(self) -> Deal:
        return self._replace(phase=Phase.REVEAL, owing=tuple(range(self.setup.seats)))

    def after(self, step: int, actions: Sequence[Action]) -> Deal:
        """The deal once a step of its own is whole. The actions are in seat order, and each is free of fouls."""
        match self.phase:
            case Phase.COMMIT:
                hashes = (action.commit.seed_hash for action in actions)
                deck = Deck.committed(self.setup.group, self.setup.cards, hashes, step)
                lot_hashes = tuple(action.commit.lot_hash for action in actions)
                keys = tuple(action.commit.box_key for action in actions)
                return self._replace(phase=Phase.SHUFFLE, owing=(0,), deck=deck, lot_hashes=lot_hashes, box_keys=keys)
            case Phase.SHUFFLE | Phase.RELOCK:
                return self._passed(step, actions[0])
            case Phase.KEYS:
                return self._unlocked(self._deck_with(step, actions))
            case Phase.CONFIDE:
                return self._replace(phase=Phase.IDLE, owing=(), deck=self._deck_with(step, actions))
        found = (self.audit(action.seat, action.reveal) for action in actions)
        return self.audited(tuple(stray for stray in found if stray))

    def audit(self, seat: int, seed: bytes, step: int = 0, unfinished: Iterable[Action] = ()) -> Stray | None:
        """Check one seat against its seed. `unfinished` has the actions of a step that is not whole."""
        setup, deck = self.setup, self._deck_with(step, unfinished)
        return audit(setup.group, deck, seat, seed, setup.bound(seat), one_pass=setup.has_one_pass(seat))

    def audited(self, strays: tuple[Stray, ...]) -> Deal:
        return self._replace(phase=Phase.AUDITED, owing=(), strays=strays)

    def _deck_with(self, step: int, actions: Iterable[Action]) -> Deck:
        if self.phase is Phase.CONFIDE:
            return self.deck.confide(
                Confided(step, one.seat, self.confidences[one.seat].positions, self.readers_of(one.seat), one.confided)
                for one in actions
            )
        return self.deck.publish(
            published for one in actions if one.keys for published in self._published(step, one.seat, one.keys)
        )

    def _published(self, step: int, seat: int, keys: bytes) -> list[Published]:
        return [Published(step, seat, *pair) for pair in zip(self.keys_due(seat), split(keys), strict=True)]

    def _passed(self, step: int, action: Action) -> Deal:
        shuffling = self.phase is Phase.SHUFFLE
        passed = action.shuffle if shuffling else action.relock
        deck = self.deck.passed(step, split(passed.deck))
        if self.pass_has_keys:
            deck = deck.publish(self._published(step, action.seat, passed.keys))
        if self.gives_cards:
            return self._unlocked(deck)
        deal = self._replace(deck=deck)
        if shuffling and self.setup.draws_lots:
            deal = deal._replace(lots=(*self.lots, action.shuffle.lot))
        if not self._last_seat_owes:
            return deal._replace(owing=(action.seat + 1,))
        return deal._replace(phase=Phase.RELOCK, owing=(0,)) if shuffling else deal._replace(phase=Phase.IDLE, owing=())

    def _unlocked(self, deck: Deck) -> Deal:
        deal = self._replace(phase=Phase.IDLE, owing=(), deck=deck)
        for position in (position for position, taker in self.takers.items() if taker is None):
            card = deck.open(self.setup.group, position)
            if card is None or card not in self.setup.cards or card in deal.shown:
                return deal._replace(phase=Phase.SPOILED)
            deal = deal._replace(face_up={**deal.face_up, position: card}, shown=deal.shown | {card})
        return deal
