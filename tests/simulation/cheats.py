"""Dishonest members. Each runs a real Table, and tampers with what its seats sign or with what it sends."""

from typing import NamedTuple

from briscola.v1.table_pb2 import Actions, Envelope
from briscola.v1.transcript_pb2 import Action, Notices, Proof, Signed, Stop
from briscola_node.deal.dealing import Phase
from briscola_node.deal.group import split
from briscola_node.game.needs import Decision

TWO = (2).to_bytes(32, "little")
UNKNOWN_FIELD = b"\xf8\x07\x01"


class Deed(NamedTuple):
    # "crooked": it passes for legal until the audit. "plain": it is proof by itself. "withheld": it was never sent.
    # "notice": it is a stop.
    kind: str
    seat: int
    step: int
    payload: bytes = b""


class Cheat:
    """Follows the protocol, but for the hooks that a subclass overrides."""

    needs_seat = True
    proof_by_itself = True
    stays = False  # Whether its node runs on when, for its own part, the match is over.

    def __init__(self, node, from_step):
        self.node, self.world, self.from_step = node, node.world, from_step
        self.random = node.world.dice(f"cheat {node.name}")
        self.deed = None
        self.swaps = {}  # What to send in place of one of its own actions, and to whom.
        self.versions = set()  # Whether honest members were sent the swap (True), the true action (False) or both.
        self.silent = self._spread = False

    @property
    def replica(self):
        return self.node.replica

    @property
    def due(self):
        return self.deed is None and self.replica.transcript.step >= self.from_step

    @property
    def linked(self):
        return len(self.replica.members.presence.linked) == len(self.replica.members.presence.others)

    @property
    def seat(self):
        return self.replica.local.seats[self.node.seats[0]]

    def sit(self):
        if not self.node.seats:
            return
        seat, routine, decide = self.seat, self.seat.routine, self.seat.decide
        self.honest_decide = decide
        seat.routine = lambda state: self._signing(state, routine(state))
        seat.decide = lambda state, word: self._signing(state, decide(state, word))

    def tamper(self, state, action):
        """Its first seat is about to sign this action, which may be changed in place."""

    def decide(self, turn):
        """A word for its turn, or None to play as anybody would."""

    def scheme(self, ticked):
        """Called after every input."""
        if self.swaps and not self._spread:
            # An action normally goes only to the host, and a swap is meant to reach others too.
            self._spread = True
            true = Envelope(actions=Actions(actions=[self.replica.transcript.action(self.deed.step, self.deed.seat)]))
            for member in self.replica.members.presence.others:
                self.push(self.send(member, true), [member])

    def send(self, member, envelope):
        if self.silent:
            return None
        if not (self.swaps and envelope.HasField("actions")):
            return envelope
        actions = []
        for signed in envelope.actions.actions:
            instead, members = self.swaps.get(signed.payload, ((), ()))
            actions += instead if member in members else [signed]
            if instead and member in self.replica.members.presence.linked and not self.world.nodes[member].cheat:
                self.versions.add(member in members)
        return Envelope(actions=Actions(actions=actions))

    def exposed(self, node):
        """Whether its deed must reach this honest node in time, on a sound network."""
        # A match that is ending needs no more than the seeds, which may outrun a proof.
        late = (
            node.verdict.ending.reason in ("played", "drawn", "resigned")
            and node.replica.transcript.step <= self.deed.step + 3
        )
        return not late and (
            not self.swaps or (True in self.versions and (self.proof_by_itself or False in self.versions))
        )

    def did(self, kind, what, payload=b""):
        self.deed = Deed(kind, self.node.seats[0], self.replica.transcript.step, payload)
        self.world.stop_due_at = min(self.world.stop_due_at, self.world.now)
        self.says(what)

    def says(self, what):
        self.world.tell(f"CHEAT: {self.node.name} {what} (step {self.replica.transcript.step})")

    def sign(self, action, suffix=b""):
        payload = action.SerializeToString() + suffix
        return Signed(payload=payload, signature=self.seat.signer.signature("action", payload))

    def stop(self, why, **fields):
        transcript, round = self.replica.transcript, max(self.seat.secrets.seeds, default=0)
        stop = Stop(match_id=transcript.charter.match_id, seat=self.seat.number, step=transcript.step, why=why)
        stop.head, stop.round, stop.seed = transcript.head, round, self.seat.secrets.seeds.get(round, b"")
        stop.MergeFrom(Stop(**fields))
        return self.seat.signer.sign("stop", stop)

    def some_others(self):
        others = self.replica.members.presence.others
        return self.random.sample(others, self.random.randint(1, max(1, len(others) - 1)))

    def push(self, envelope, members=None):
        for member in self.replica.members.presence.others if members is None else members:
            self.world.network.send(self.node.number, member, envelope)

    def push_status(self, members=None, **fields):
        status = self.replica.status()
        status.MergeFrom(type(status)(**fields))
        self.push(Envelope(status=status), members)

    def _signing(self, state, action):
        if self.due:
            transcript = self.replica.transcript
            action.match_id, action.seat = transcript.charter.match_id, self.seat.number
            action.step, action.head = transcript.step, transcript.head
            self.tamper(state, action)
        return action


class Crooked(Cheat):
    """Spoils a shuffle or a relock in a way that only the audit can show. It may then keep its seed to itself."""

    def sit(self):
        super().sit()
        self.phase = self.random.choice((Phase.SHUFFLE, self.last_pass))
        # It complains only when it has no card left that it could show.
        seat = self.seat
        seat.wronged = lambda state: (
            state.phase is Decision.CARD and state.owing == (seat.number,) and not seat.cards(state)
        )

    @property
    def last_pass(self):
        one_pass = self.replica.transcript.state.deal.setup.has_one_pass(self.seat.number)
        return Phase.SHUFFLE if one_pass else Phase.RELOCK

    @property
    def due(self):
        """In the first deal or, for a late plot in a longer match, in the second."""
        waits = self.from_step >= 60 and self.world.plan.rounds > 1
        return self.deed is None and self.replica.transcript.state.round_number > waits

    def tamper(self, state, action):
        if state.phase is self.phase:
            passed = getattr(action, state.phase.value)
            points = list(split(passed.deck))
            self.spoil(state, points, *self.random.sample(range(len(points)), 2))
            if len(set(points)) < len(points):
                return  # Another cheat has marked the same card. A plain duplicate would be a different cheat.
            passed.deck = b"".join(points)
            self.did("crooked", f"{self.what} in its {state.phase.value}", action.SerializeToString())


class StackedDeck(Crooked):
    what = "puts two cards where it wants them"

    def spoil(self, state, points, i, j):
        if state.phase is Phase.SHUFFLE:
            points[i], points[j] = points[j], points[i]
        else:
            deck = list(state.deal.deck.points)
            deck[i], deck[j] = deck[j], deck[i]
            points[:] = self.seat.secrets.locks(state.deal.setup).relock(state.deal.setup.group, tuple(deck))


class HiddenDuplicate(Crooked):
    what = "locks one card into two positions"

    def sit(self):
        super().sit()
        self.phase = self.last_pass

    def spoil(self, state, points, i, j):
        deck = list(state.deal.deck.points)
        deck[j] = deck[i]
        locks = self.seat.secrets.locks(state.deal.setup)
        lock = locks.relock if state.phase is Phase.RELOCK else locks.shuffle_last
        points[:] = lock(state.deal.setup.group, tuple(deck))


class CorruptCard(Crooked):
    what = "passes on bytes that are no point"

    def spoil(self, state, points, i, j):
        points[i] = self.random.choice((bytes(32), b"\xff" * 32))


class MarkedDeck(Crooked):
    what = "marks a card by sending its double too"

    def spoil(self, state, points, i, j):
        points[j] = state.deal.setup.group.lock(points[i], TWO)


class MarkedThenDraw(MarkedDeck):
    def decide(self, turn):
        return "offer_draw" if turn.can_offer_draw else "accept" if "accept" in turn.legal else None


class WrongKey(Crooked):
    @property
    def due(self):
        return self.deed is None and self.replica.transcript.step >= self.from_step

    def tamper(self, state, action):
        if holder := next((part for part in (action, action.shuffle, action.relock) if part.keys), None):
            holder.keys = holder.keys[:-32] + TWO
            self.did("crooked", "publishes a wrong key", action.SerializeToString())


class Foul(Cheat):
    """Sends an illegal action in place of its own, to everybody or to a few."""

    to_a_few = 0.3

    def tamper(self, state, action):
        illegal = Action.FromString(action.SerializeToString())
        if self.spoil(state, illegal):
            members = (
                self.some_others() if self.random.random() < self.to_a_few else self.replica.members.presence.others
            )
            self.swaps[action.SerializeToString()] = [self.sign(illegal)], members
            self.did("plain", self.what)


class PlainDuplicate(Foul):
    what = "puts a card in the deck twice"
    due = Crooked.due

    def spoil(self, state, action):
        if action.HasField("shuffle"):
            action.shuffle.deck = action.shuffle.deck[:32] + action.shuffle.deck[:-32]
        return action.HasField("shuffle")


class WrongSeed(Foul):
    what = "reveals a seed that it did not commit to"
    to_a_few = 0

    def spoil(self, state, action):
        if action.reveal:
            action.reveal = bytes(32)
        return action.HasField("reveal")


class WrongLot(Foul):
    what = "opens a lot that it did not commit to"
    due = Crooked.due

    def spoil(self, state, action):
        if action.shuffle.lot:
            action.shuffle.lot = bytes(32)
        return bool(action.shuffle.lot)


class CardNotHeld(Foul):
    what = "shows a card that it does not hold"

    def spoil(self, state, action):
        if action.HasField("play"):
            action.play.card = self.random.choice(
                [c for c in state.charter.rules.deck if c not in self.seat.cards(state)]
            )
        return action.HasField("play")


class KeysOutOfTurn(Foul):
    what = "starts the draw in the middle of a trick, to be answered with keys"

    def spoil(self, state, action):
        if state.phase is Decision.CARD:
            action.keys = TWO
        return state.phase is Decision.CARD


class TwoMoves(Cheat):
    def second(self, state, action):
        """Another card where it has one, else the same action in other bytes."""
        cards = [card for card in self.seat.cards(state) if card != action.play.card] if action.HasField("play") else []
        if not cards:
            return self.sign(action, UNKNOWN_FIELD)
        other = Action.FromString(action.SerializeToString())
        other.play.CopyFrom(self.honest_decide(state, cards[0]).play)
        return self.sign(other)

    def tamper(self, state, action):
        self.members = self.replica.members.presence.others
        self.swaps[action.SerializeToString()] = (
            self.random.sample([self.second(state, action), self.sign(action)], 2),
            self.members,
        )
        self.did("plain", "signs two moves for one step")


class TwoHistories(TwoMoves):
    proof_by_itself = False

    def tamper(self, state, action):
        self.members = self.some_others()
        self.swaps[action.SerializeToString()] = [self.second(state, action)], self.members
        self.did("plain", f"gives members {sorted(self.members)} another history")


class HalfAProof(TwoMoves):
    """Shows one member a second action as a proof by itself, which members that hold that one cannot check."""

    def tamper(self, state, action):
        if not self.linked:
            return
        self.first, self.other, self.members = self.sign(action), self.second(state, action), self.some_others()
        self.did("plain", f"signs twice, and gives members {sorted(self.members)} one action as a proof")

    def scheme(self, ticked):
        if self.deed and not self.silent:
            self.silent = True
            self.push(Envelope(actions=Actions(actions=[self.first])), self.members)
            self.push_status(self.members, notices=Notices(proofs=[Proof(actions=[self.other])]))
            rest = [member for member in self.replica.members.presence.others if member not in self.members]
            self.push(Envelope(actions=Actions(actions=[self.other])), rest)

    def exposed(self, node):
        """If only other cheats were given the proof, every honest node holds the same action and sees nothing amiss.

        A node that never got the cheat's earlier actions cannot check it either. It has met only silence.
        """
        if node.replica.transcript.step < self.deed.step and not node.verdict.ending.winners:
            return False
        return super().exposed(node) and any(other.number in self.members for other in self.world.honest)


class WithheldReveal(Cheat):
    """Keeps its seed when it sees how the round went. It either vanishes or stays and stalls."""

    def withholds(self, state):
        return state.phase is Phase.REVEAL

    def tamper(self, state, action):
        if self.withholds(state):
            self.silent, self.stays = True, self.random.random() < 0.5
            self.status = self.replica.status(asking=self.random.random() < 0.3)
            self.did("withheld", f"sends no more, {'but for heartbeats' if self.stays else 'and vanishes'}")

    def scheme(self, ticked):
        if self.silent and self.stays and ticked:
            self.push(Envelope(status=self.status))


class Stall(WithheldReveal):
    def withholds(self, state):
        return bool(self.world.plan.turn_s) or not state.deciding


class MarkedThenSilent(MarkedDeck):
    def send(self, member, envelope):
        revealing = self.replica.evidence.stopping or self.replica.transcript.state.phase in (
            Phase.REVEAL,
            Phase.AUDITED,
        )
        self.silent |= bool(self.deed and revealing)
        return super().send(member, envelope)
