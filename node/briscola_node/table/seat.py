"""A seat that this node holds: its secrets, its cards, and the bodies of the actions that it signs.

A key leaves here only for a position that our own state gives to somebody else, or with a card that we show.
"""

from __future__ import annotations

from functools import lru_cache

from briscola.v1.transcript_pb2 import Action, Commit, Pass, Shown
from briscola_node.deal.locks import Locks, binding, lot_hash, seed_hash
from briscola_node.rules import Card
from briscola_node.table.signing import Signer
from briscola_node.table.state import Phase, State, position_of


class Seat:
    def __init__(self, number: int, signer: Signer) -> None:
        self.number = number
        self.signer = signer
        self.seeds: dict[int, bytes] = {}  # By round.
        self.spare_seed = b""  # For the next round. Nothing is signed with it before it is saved among the seeds.
        self._derive = lru_cache(2)(Locks.derive)  # This round's and the next's.
        self._opened: dict[str, Card | None] = {}  # What our face-down cards are,
        self._opened_in = 0  # and in which round.

    def locks(self, state: State) -> Locks:
        return self._locks(state, state.match.number, self.seeds[state.match.number])

    def prepare(self, state: State, round: int, seed: bytes) -> None:
        """Derive a round's keys. Seat 0 starts from the plain cards, so it shuffles too, for the group to recall."""
        locks = self._locks(state, round, seed)
        if self.number == 0:
            locks.shuffle(state.group, tuple(state.group.points[card] for card in state.terms.rules.deck))

    def cards(self, state: State) -> list[Card]:
        """The hand, oldest card first, without any that does not open."""
        return [card for held in state.in_play.hands[self.number] if (card := self._open(state, held))]

    def wronged(self, state: State) -> bool:
        """Whether we can see that somebody has tampered with the deck."""
        if state.phase is Phase.SPOILED:
            return True
        held = state.round.hands[self.number] if state.round else ()
        hidden = [self._open(state, card) for card in held if position_of(card) is not None]
        return None in hidden or len(set(hidden)) < len(hidden) or not state.shown.isdisjoint(hidden)

    def choices(self, state: State) -> list[str]:
        """What the player may choose from, when the seat owes an action. Empty if there is nothing to choose."""
        if state.phase is Phase.PLAY:
            return self.cards(state)
        if state.phase is Phase.SWITCH and state.in_play.switch_card in self.cards(state):
            return ["switch", "draw"]
        return ["accept", "decline"] if state.phase is Phase.ANSWER else []

    def decide(self, state: State, word: str) -> Action:
        """The action for one of the choices, or for offer_draw."""
        if word == "offer_draw":
            return Action(offer_draw=True)
        if word in ("accept", "decline"):
            return Action(accept_draw=word == "accept")
        if word == "draw":
            return self.routine(state)
        if word == "switch":
            return Action(switch=self._show(state, state.in_play.switch_card))
        return Action(play=self._show(state, word))

    def routine(self, state: State) -> Action:
        """The action where there is nothing to choose. Raises BadPoint if we were handed a broken deck."""
        locks, seed, first = self.locks(state), self.seeds[state.match.number], state.match.number == 1
        match state.phase:
            case Phase.COMMIT:
                bound = state.bound(self.number)
                lot = lot_hash(bound, locks.lot) if first else b""
                return Action(commit=Commit(seed_hash=seed_hash(bound, seed), lot_hash=lot))
            case Phase.SHUFFLE:
                deck = b"".join(locks.shuffle(state.group, state.deck.points))
                return Action(shuffle=Pass(deck=deck, lot=locks.lot if first else b""))
            case Phase.RELOCK:
                return Action(relock=Pass(deck=b"".join(locks.relock(state.group, state.deck.points))))
            case Phase.KEYS | Phase.SWITCH:
                return Action(keys=b"".join(locks.position_keys[place] for place in state.keys_due(self.number)))
            case Phase.REVEAL:
                return Action(reveal=seed)
        raise LookupError(f"phase {state.phase.value} has no routine action")

    def _locks(self, state: State, round: int, seed: bytes) -> Locks:
        return self._derive(seed, binding(state.terms.match_id, round, self.number), len(state.terms.rules.deck))

    def _show(self, state: State, card: Card | None) -> Shown:
        position = next(
            position_of(held) for held in state.in_play.hands[self.number] if self._open(state, held) == card
        )
        if position is None:
            return Shown(card=card or "")
        return Shown(card=card or "", position=position, key=self.locks(state).position_keys[position])

    def _open(self, state: State, held: str) -> Card | None:
        position = position_of(held)
        if position is None:
            return held
        if self._opened_in != state.match.number:
            self._opened, self._opened_in = {}, state.match.number
        if held not in self._opened:
            card = state.deck.open(state.group, position, self.locks(state).position_keys[position])
            self._opened[held] = card if card in state.terms.rules.deck else None
        return self._opened[held]
