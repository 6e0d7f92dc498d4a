"""One seat's private side of the deal."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

from briscola.v1.transcript_pb2 import Action, Commit, Pass, Shown
from briscola_node.deal.boxes import BoxKey, seal_keys
from briscola_node.deal.dealing import Deal, Phase, Setup
from briscola_node.deal.deck import Confided
from briscola_node.deal.group import is_key
from briscola_node.deal.locks import SEED_SIZE, Locks, lot_hash, seed_hash


class SeatSecrets:
    """A seat's seeds, the keys that follow from them, and the cards that only it can open.

    A key leaves here only for a position that the deal hands to somebody else, with a card that we show, or
    sealed for the seats that the deal names.
    """

    def __init__(self, seat: int, box_seed: bytes = b"") -> None:
        """`box_seed` is needed only in a deal that has boxes."""
        self._seat, self.box_key = seat, BoxKey(box_seed)
        self.seeds: dict[int, bytes] = {}  # By round.
        self.spare_seed = b""  # The next round's seed. Nothing that follows from it is signed until `sow` takes it.
        self._derive = lru_cache(2)(Locks.derive)  # This round's and the next's.
        self._opened: dict[int, str | None] = {}  # What our positions hold,
        self._opened_in = 0  # and in which round.
        self._read: dict[tuple[int, int], list[str | None]] = {}  # What each seat confided to us at a step.

    def sow(self, round: int, random: Callable[[int], bytes]) -> bytes:
        """Choose the round's seed. The caller must save it before anything that follows from it leaves the node."""
        self.seeds[round], self.spare_seed = self.spare_seed or random(SEED_SIZE), b""
        return self.seeds[round]

    def restore(self, round: int, seed: bytes) -> None:
        self.seeds[round] = seed

    def prepare(self, setup: Setup) -> None:
        """Do the part of this round's deal that needs nothing from the other seats."""
        self._work_ahead(setup, self.seeds[setup.round])

    def prepare_next(self, setup: Setup, random: Callable[[int], bytes]) -> None:
        """Do what `prepare` does, for the next round. Its seed is not saved yet, so a restart just draws another."""
        if not self.spare_seed:
            self.spare_seed = random(SEED_SIZE)
            self._work_ahead(setup._replace(round=setup.round + 1), self.spare_seed)

    def locks(self, setup: Setup) -> Locks:
        return self._derive(self.seeds[setup.round], setup.bound(self._seat), len(setup.cards))

    def action(self, deal: Deal) -> Action:
        """The body of the action that the seat owes the deal. Raises BadPoint if we were handed a broken deck."""
        setup = deal.setup
        locks, seed, bound = self.locks(setup), self.seeds[setup.round], setup.bound(self._seat)
        giving = deal.phase is Phase.KEYS or deal.pass_has_keys
        keys = b"".join(locks.position_keys[place] for place in deal.keys_due(self._seat)) if giving else b""
        match deal.phase:
            case Phase.COMMIT:
                lot = lot_hash(bound, locks.lot) if setup.draws_lots else b""
                box_key = self.box_key.public if setup.has_boxes else b""
                return Action(commit=Commit(seed_hash=seed_hash(bound, seed), lot_hash=lot, box_key=box_key))
            case Phase.SHUFFLE:
                shuffle = locks.shuffle_last if setup.has_one_pass(self._seat) else locks.shuffle
                deck = b"".join(shuffle(setup.group, deal.deck.points))
                return Action(shuffle=Pass(deck=deck, lot=locks.lot if setup.draws_lots else b"", keys=keys))
            case Phase.RELOCK:
                return Action(relock=Pass(deck=b"".join(locks.relock(setup.group, deal.deck.points)), keys=keys))
            case Phase.KEYS:
                return Action(keys=keys)
            case Phase.CONFIDE:
                positions, readers = deal.confidences[self._seat].positions, deal.readers_of(self._seat).values()
                return Action(confided=seal_keys(seed, bound, locks, positions, readers))
            case Phase.REVEAL:
                return Action(reveal=seed)
        raise LookupError(f"no action is owed in phase {deal.phase.value}")

    def open(self, deal: Deal, position: int) -> str | None:
        """The card at a position that was handed to us. None if the deck has been tampered with."""
        setup = deal.setup
        self._turn_to(setup.round)
        if position not in self._opened:
            card = deal.deck.open(setup.group, position, self.locks(setup).position_keys[position])
            self._opened[position] = card if card in setup.cards else None
        return self._opened[position]

    def confided(self, deal: Deal) -> dict[int, str | None]:
        """The cards that other seats have shown to us, by position. None where what we were given does not open."""
        self._turn_to(deal.setup.round)
        cards: dict[int, str | None] = {}
        for confided in deal.deck.confided:
            if self._seat in confided.readers:
                if (confided.seat, confided.step) not in self._read:
                    self._read[confided.seat, confided.step] = self._unseal(deal, confided)
                cards.update(zip(confided.positions, self._read[confided.seat, confided.step], strict=True))
        return cards

    def show(self, deal: Deal, position: int, card: str) -> Shown:
        return Shown(card=card, position=position, key=self.locks(deal.setup).position_keys[position])

    def wronged(self, deal: Deal, positions: Sequence[int]) -> bool:
        """Whether we can see, from the positions that we hold, that somebody has tampered with the deck."""
        if deal.phase is Phase.SPOILED or None in self.confided(deal).values():
            return True
        cards = [self.open(deal, position) for position in positions]
        return None in cards or len(set(cards)) < len(cards) or not deal.shown.isdisjoint(cards)

    def _turn_to(self, round: int) -> None:
        if self._opened_in != round:
            self._opened, self._read, self._opened_in = {}, {}, round

    def _unseal(self, deal: Deal, confided: Confided) -> list[str | None]:
        """The cards that a seat has confided to us. We try each key on the deck, so it cannot show a card it lacks."""
        _, holder, positions, readers, sealed = confided
        keys = self.box_key.unseal_keys(sealed, positions, list(readers).index(self._seat))
        if keys is None or not all(map(is_key, keys)):
            return [None] * len(positions)
        cards = (deal.deck.open_for(deal.setup.group, holder, *pair) for pair in zip(positions, keys, strict=True))
        return [card if card in deal.setup.cards else None for card in cards]

    def _work_ahead(self, setup: Setup, seed: bytes) -> None:
        """Derive the keys. Seat 0 starts from the plain cards, so it can shuffle too: the group recalls the result."""
        locks = self._derive(seed, setup.bound(self._seat), len(setup.cards))
        if self._seat == 0:
            locks.shuffle(setup.group, tuple(setup.group.points[card] for card in setup.cards))
