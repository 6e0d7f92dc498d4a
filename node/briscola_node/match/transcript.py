"""The chain of steps. It only grows, and only by actions that are signed, legal and built on its own head."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import Enum, auto
from hashlib import sha256
from typing import NamedTuple

from briscola.v1.transcript_pb2 import Action, Endorsement, Proof, Signed
from briscola_node import limits
from briscola_node.match.state import State
from briscola_node.signing import bare, parse, signed_by


class Offer(Enum):
    ACCEPTED = auto()
    HELD = auto()  # We had it already.
    EARLY = auto()  # For a step that we have not reached, or built on another history.
    FORGED = auto()  # Not signed by its seat for this match. It proves nothing about anybody.


class Step(NamedTuple):
    """A step that has just become whole."""

    before: State
    actions: list[Action]
    after: State


class Charge(NamedTuple):
    """What a seat is proved to have done wrong, and at which step."""

    seat: int
    step: int
    what: str


def step_hash(head: bytes, payloads: list[bytes]) -> bytes:
    """The head after a step. It covers the payloads in seat order, and not their signatures."""
    return sha256(b"briscola/1/step\0" + head + b"".join(sha256(payload).digest() for payload in payloads)).digest()


class Transcript:
    """The signed actions of a match, in steps. What an action means is the state's business, not this class's."""

    def __init__(
        self,
        opening: State,
        on_action: Callable[[Signed, bool], None] = lambda signed, own: None,
        on_step: Callable[[Step], None] = lambda step: None,
    ) -> None:
        """`on_action` hears of each action that is taken, before `on_step` hears of the step that it makes whole."""
        charter = self.charter = opening.charter
        self.state = opening
        self.endorsements: dict[int, Signed] = {}
        self.open: dict[int, Action] = {}  # The open step's actions so far, by seat.
        # The payload and signature of every action, in order of arrival. A parsed one takes ten times the memory.
        self._log: list[tuple[bytes, bytes]] = []
        self._places: dict[tuple[int, int], int] = {}  # Where in the log each step and seat is.
        self.last_steps: dict[int, int] = {}  # By seat: the last step in which it has acted.
        self._starts = [0, 0]  # Where in the log each step starts.
        self._heads = [b"", charter.match_id]  # The hash of all that comes before each step.
        self._on_action, self._on_step = on_action, on_step

    def __len__(self) -> int:
        return len(self._log)

    @property
    def step(self) -> int:
        """The open step: 0 until every member has signed the charter."""
        return len(self._heads) - 1 if len(self.endorsements) == len(self.charter.member_keys) else 0

    @property
    def head(self) -> bytes:
        return self._heads[self.step]

    @property
    def awaited(self) -> tuple[int, ...]:
        return tuple(seat for seat in self.state.owing if seat not in self.open)

    @property
    def whole(self) -> bool:
        """Whether the open step has all its actions, and only waits for `seal` to close it."""
        return 0 < len(self.open) == len(self.state.owing)

    def has(self, step: int, head: bytes) -> bool:
        return 0 < step <= self.step and self._heads[step] == head

    def head_before(self, step: int) -> bytes:
        return self._heads[step]

    def last_step_of(self, seats: Iterable[int]) -> int:
        """The last step in which any of these seats has acted, or 0."""
        return max(self.last_steps.get(seat, 0) for seat in seats)

    def start_of(self, step: int) -> int:
        return self._starts[step]

    def actions(self, start: int = 0, stop: int | None = None) -> list[Signed]:
        return [Signed(payload=payload, signature=signature) for payload, signature in self._log[start:stop]]

    def action(self, step: int, seat: int) -> Signed | None:
        place = self._places.get((step, seat))
        return None if place is None else self.actions(place, place + 1)[0]

    def payload(self, step: int, seat: int) -> bytes:
        """Empty if we hold no action of the seat for that step."""
        place = self._places.get((step, seat))
        return b"" if place is None else self._log[place][0]

    def endorse(self, signed: Signed) -> bool:
        """Take a member's signature of the charter. True if it is new and good."""
        endorsement = parse(Endorsement, signed.payload, limits.NOTE_BYTES)
        if (
            endorsement is None
            or endorsement.match_id != self.charter.match_id
            or endorsement.member not in self.charter.members
            or endorsement.member in self.endorsements
            or not signed_by(self.charter.member_keys[endorsement.member], "charter", signed)
        ):
            return False
        self.endorsements[endorsement.member] = bare(signed)
        return True

    def offer(self, signed: Signed, *, own: bool = False, forwarding: bool = False) -> Offer | Proof:
        """Take an action if it is the next thing owed. An `own` one has just been signed here.

        With `forwarding`, other nodes wait for this action from us. If closing its step takes much arithmetic, we
        leave that to a later `seal`, so that the action can be sent first.
        """
        self.seal()
        payload = signed.payload
        action = self._read(payload)
        if action is None:
            return Offer.FORGED
        place = self._places.get((action.step, action.seat))
        if place is not None and self._log[place][0] == payload:
            return Offer.HELD
        if place is None and not self.has(action.step, action.head):
            return Offer.EARLY
        if not own and not signed_by(self.charter.seat_keys[action.seat], "action", signed):
            return Offer.FORGED
        if place is not None:
            return Proof(actions=[*self.actions(place, place + 1), bare(signed)])
        if action.step < self.step or self.state.foul(action):
            return Proof(actions=[bare(signed)])
        self._places[action.step, action.seat] = len(self._log)
        self._log.append((payload, signed.signature))
        self.open[action.seat], self.last_steps[action.seat] = action, action.step
        self._on_action(signed, own)
        if not (forwarding and self.state.slow_to_close):
            self.seal()
        return Offer.ACCEPTED

    def seal(self) -> None:
        """Close the open step, if it is whole."""
        if not self.whole:
            return
        step, seats = self.step, sorted(self.open)
        before, actions = self.state, [self.open[seat] for seat in seats]
        self.state, self.open = before.after(step, actions), {}
        self._heads.append(step_hash(self._heads[-1], [self._log[self._places[step, seat]][0] for seat in seats]))
        self._starts.append(len(self._log))
        self._on_step(Step(before, actions, self.state))

    def charge(self, proof: Proof) -> Charge | None:
        """What a proof shows, if it can be checked against this chain."""
        actions = [action for signed in proof.actions[:3] if (action := self._authentic(signed))]
        if not 0 < len(actions) == len(proof.actions) <= 2:
            return None
        seat, step, payload = actions[0].seat, actions[0].step, proof.actions[0].payload
        if len(actions) == 2:
            twice = (actions[1].seat, actions[1].step) == (seat, step) and proof.actions[1].payload != payload
            return Charge(seat, step, "twice") if twice else None
        held = self.action(step, seat)
        if not self.has(step, actions[0].head) or (held and held.payload == payload):
            return None
        what = "twice" if held else "out of turn" if step < self.step else self.state.foul(actions[0])
        return Charge(seat, step, what) if what else None

    def _read(self, payload: bytes) -> Action | None:
        action = parse(Action, payload, limits.ACTION_BYTES)
        if action is None or action.match_id != self.charter.match_id or action.seat >= self.charter.seats:
            return None
        return action if len(payload) <= self.state.most_bytes(action) else None

    def _authentic(self, signed: Signed) -> Action | None:
        action = self._read(signed.payload)
        return action if action and signed_by(self.charter.seat_keys[action.seat], "action", signed) else None
