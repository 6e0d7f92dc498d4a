"""Dishonest members that abuse notices, votes and the host's office, and the list of every cheat."""

from briscola.v1.table_pb2 import Actions, Envelope, Vote
from briscola.v1.transcript_pb2 import Action, Missing, Notices, Proof, Signed, Stop
from briscola_node.match.peers import forwarding
from briscola_node.signing import parse
from tests.simulation import cheats
from tests.simulation.cheats import Cheat


class FalseDispute(Cheat):
    what = "disputes a fair deal"

    def notice(self):
        return self.stop(Stop.WHY_DISPUTE)

    def scheme(self, ticked):
        replica = self.replica
        if self.due and replica.transcript.step and not (replica.evidence.stopping or replica.transcript.state.decided):
            self.did("notice", self.what)
            replica.log.add_stop(self.notice())


class ResignsWithWrongSeed(FalseDispute):
    what = "resigns with a seed that it did not commit to"

    def notice(self):
        return self.stop(Stop.WHY_RESIGN, seed=bytes(32))


class StopsNowhere(FalseDispute):
    what = "resigns at a step that never was"

    def notice(self):
        return self.stop(Stop.WHY_RESIGN, step=self.replica.transcript.step + 5)


class StopsTwice(FalseDispute):
    what = "resigns to some and disputes to others"

    def notice(self):
        self.push_status(self.some_others(), notices=Notices(stops=[self.stop(Stop.WHY_RESIGN)]))
        return super().notice()


class ResignsAndPlaysOn(Cheat):
    """Tells a few that it has resigned, and signs on for the rest."""

    def tamper(self, state, action):
        if self.linked and not state.decided:
            self.did("notice", "resigns to some, and plays on")
            self.push_status(self.some_others(), notices=Notices(stops=[self.stop(Stop.WHY_RESIGN)]))


class Friend(Cheat):
    """Resigns as soon as the cards are dealt, to get a friend's marked deck past the audit."""

    def scheme(self, ticked):
        if self.replica.transcript.state.game.round and not self.replica.evidence.stopping and not self.replica.verdict:
            self.world.later(0, self.world.move, self.seat.number, "resign")


class Meddler(Cheat):
    """Plays fairly, and now and then sends something that must have no effect."""

    needs_seat = False
    every_steps = 5
    _meddled_at = -9

    def scheme(self, ticked):
        step = self.replica.transcript.step
        if self.due and step and not self.replica.verdict and (step >= self._meddled_at + self.every_steps or ticked):
            if self._meddled_at < 0:
                self.says(self.what)
            self._meddled_at = step
            self.meddle(self.replica.transcript)

    def victim(self, seats=None):
        seats = range(len(self.world.plan.holders)) if seats is None else seats
        seats = [seat for seat in seats if not self.world.holder(seat).cheat]
        return self.random.choice(seats) if seats else None

    def forged(self, domain, message):
        return (self.seat.signer if self.node.seats else self.node.signer).sign(domain, message)

    def vote(self, transcript, accused, member=None):
        vote = Missing(
            match_id=transcript.charter.match_id, step=transcript.step, head=transcript.head, accused=accused
        )
        vote.member, vote.stopping = self.node.number if member is None else member, self.replica.evidence.stopping
        return self.node.signer.sign("missing", vote)


class Forger(Meddler):
    what = "starts to forge actions and notices in other seats' names"

    def meddle(self, transcript):
        seat = self.victim(transcript.awaited)
        seat = self.victim() if seat is None else seat
        here = {"match_id": transcript.charter.match_id, "step": transcript.step, "head": transcript.head, "seat": seat}
        action = self.forged("action", Action(offer_draw=True, **here))
        stop = self.forged("stop", Stop(why=Stop.WHY_RESIGN, **here))
        self.push(Envelope(actions=Actions(actions=[action])))
        self.push_status(notices=Notices(stops=[stop], proofs=[Proof(actions=[action])]))


class Replayer(Meddler):
    what = "starts to replay old actions, as they were and moved to the open step"

    def meddle(self, transcript):
        if not len(transcript):
            return
        place = self.random.randrange(len(transcript))
        (old,) = transcript.actions(place, place + 1)
        moved = Action.FromString(old.payload)
        moved.step, moved.head = transcript.step, transcript.head
        moved = Signed(payload=moved.SerializeToString(), signature=old.signature)
        self.push(Envelope(actions=Actions(actions=[old, moved])))
        proofs = [Proof(actions=[old, old]), Proof(actions=[old]), Proof(actions=[old, moved])]
        self.push_status(notices=Notices(stops=[old], proofs=proofs))


class EarlyAsker(Meddler):
    what = "starts to ask for keys and seeds before their time"

    def meddle(self, transcript):
        # No message asks for a key. The nearest things are a state that says it is due, and an answer to no stop.
        state = forwarding.public_state(transcript)
        state.owing[:] = range(transcript.charter.seats)
        self.push(Envelope(actions=Actions(state=state)))
        self.push_status(step=transcript.step + 3, asking=True)
        if self.node.seats and not self.replica.evidence.stopping:
            stop = self.stop(Stop.WHY_ANSWER, seed=bytes(32))
            self.push_status(notices=Notices(stops=[stop]))


class FalseVoter(Meddler):
    what = "starts to vote that honest seats are absent"
    every_steps = 1

    def meddle(self, transcript):
        seat = self.victim(self.replica.evidence.awaited())
        if seat is not None:
            votes = [self.vote(transcript, [seat]), self.vote(transcript, [seat], self.victim())]
            friends = [node.cheat for node in self.world.nodes if isinstance(node.cheat, FalseVoter)]
            votes += [friend.vote(transcript, [seat]) for friend in friends if friend is not self]
            self.push_status(notices=Notices(missing=votes), ended=self.random.random() < 0.5)


class Hoarder(Meddler):
    what = "starts to keep absence votes, to show them when they no longer stand"

    def sit(self):
        super().sit()
        self.hoard = {}
        # It casts no vote of its own, so that the others' go unused.
        self.replica.members.absence.review = lambda *_, **__: None

    def scheme(self, ticked):
        self.hoard |= {member: held.signed for member, held in self.replica.evidence.votes.items()}
        super().scheme(ticked)

    def meddle(self, transcript):
        if self.hoard and self.random.random() < 0.5:
            self.push_status(notices=Notices(missing=self.hoard.values()), ended=self.random.random() < 0.5)


class Censor(Meddler):
    """Passes on nothing that one seat signs. If it is not the host, it first makes itself that."""

    what = "starts to sit on another seat's moves"
    target = None

    def meddle(self, transcript):
        if self.target is None:
            self.target = self.victim()
            self.usurp()

    def usurp(self):
        election, me = self.replica.members.election, self.node.number
        if election.host != me:
            vote = Vote(match_id=self.world.charter.match_id, member=me, term=election.term + 1, candidate=me)
            election._install(vote.term, me, [self.node.signer.sign("vote", vote)])

    def send(self, member, envelope):
        if self.target is None or not envelope.HasField("actions"):
            return envelope
        actions = [
            signed for signed in envelope.actions.actions if Action.FromString(signed.payload).seat != self.target
        ]
        return Envelope(actions=Actions(actions=actions)) if actions else None


class Usurper(Censor):
    what = "starts to take the host's office again and again"

    def meddle(self, transcript):
        self.usurp()


class Babbler(Meddler):
    what = "starts to send damaged messages"

    def meddle(self, transcript):
        last = Envelope(actions=Actions(actions=transcript.actions(max(0, len(transcript) - 2))))
        for envelope in (last, Envelope(status=self.replica.status()), forwarding.start(transcript)):
            data = bytearray(envelope.SerializeToString())
            data[self.random.randrange(len(data))] = self.random.randrange(256)
            if damaged := parse(Envelope, bytes(data), len(data)):
                self.push(damaged)


CHEATS = {
    "stacked deck": cheats.StackedDeck,
    "plain duplicate": cheats.PlainDuplicate,
    "hidden duplicate": cheats.HiddenDuplicate,
    "corrupt card": cheats.CorruptCard,
    "marked deck": cheats.MarkedDeck,
    "marked deck, then a draw": cheats.MarkedThenDraw,
    "marked deck, then silence": cheats.MarkedThenSilent,
    "friend's resignation": Friend,
    "wrong key": cheats.WrongKey,
    "wrong seed": cheats.WrongSeed,
    "wrong lot": cheats.WrongLot,
    "withheld reveal": cheats.WithheldReveal,
    "stall": cheats.Stall,
    "card not held": cheats.CardNotHeld,
    "keys out of turn": cheats.KeysOutOfTurn,
    "two moves": cheats.TwoMoves,
    "two histories": cheats.TwoHistories,
    "half a proof": cheats.HalfAProof,
    "false dispute": FalseDispute,
    "resignation with a wrong seed": ResignsWithWrongSeed,
    "stop at no step": StopsNowhere,
    "two stops": StopsTwice,
    "resigns and plays on": ResignsAndPlaysOn,
    "forged action": Forger,
    "replayed action": Replayer,
    "key asked for early": EarlyAsker,
    "false vote": FalseVoter,
    "hoarded vote": Hoarder,
    "censored move": Censor,
    "usurper": Usurper,
    "damaged messages": Babbler,
}
