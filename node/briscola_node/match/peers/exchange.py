"""The messages that members exchange: what this node makes of each one, and when it sends its own status."""

from __future__ import annotations

from briscola.v1.table_pb2 import Actions, Envelope, Status
from briscola.v1.transcript_pb2 import Signed
from briscola_node import limits
from briscola_node.match.local_seats import LocalSeats
from briscola_node.match.log import MatchLog
from briscola_node.match.peers import forwarding
from briscola_node.match.peers.members import Members
from briscola_node.match.peers.receipts import Receipts
from briscola_node.match.peers.reports import report
from briscola_node.match.peers.votes import hear_votes
from briscola_node.match.signals import HeldSignal
from briscola_node.match.transcript import Offer
from briscola_node.match.verdict import Verdict


class Exchange:
    """Hands each part of a member's message to the object that it concerns, and builds our status from them all.

    A status is *asking* when it says "I may be behind: send me what I lack".
    """

    def __init__(self, log: MatchLog, local: LocalSeats, members: Members, now: float) -> None:
        self._log, self._local, self._members, self._me = log, local, members, members.me
        self._charter, self._transcript, self._evidence = log.charter, log.transcript, log.evidence
        self._presence, self._election, self._forwarder = members.presence, members.election, members.forwarder
        self._verdict: Verdict | None = None
        self._asked: dict[int, int] = {}  # By member: how much we held when we last asked it for more.
        self._asking = False  # Whether our next status to everybody is to be an asking one.
        self._told: object = None  # The news in our last status to everybody,
        self._told_at = now  # and when we sent it.
        self._hosting = self._election.term, self._election.host
        self._receipts = Receipts(log.evidence, local.seats)
        self._receipt_asked_at = 0  # The step at which we last asked for one.

    # What we hear.

    def hear_actions(self, member: int, batch: Actions, now: float) -> None:
        fresh, held, more = [], [], len(batch.actions) >= limits.ACTIONS_A_MESSAGE
        for signed in batch.actions[: limits.ACTIONS_A_MESSAGE]:
            offer = self._log.add_action(signed, forwarding=self._me == self._election.host)
            if offer is Offer.ACCEPTED:
                fresh.append(signed)
            elif offer is Offer.HELD:
                held.append(signed)
            elif offer is Offer.EARLY:
                more = True
            else:
                break  # We read no further than a forged or illegal action, so a bad message costs us little.
        self._forwarder.hear(member, batch, fresh, held, now)
        if more:
            self._ask(member, now)

    def hear_status(self, member: int, status: Status, now: float) -> None:
        members, witness, catch_up = self._members, self._members.witness, self._members.catch_up
        if status.ended and witness and witness.walked_out(member, now):
            self._presence.down.add(member)
        self._presence.note(member, status, self._me, now)
        self._forwarder.send_what_it_lacks(member, status)
        if self._verdict or not self._transcript.step:
            return
        ahead = self._forwarder.ahead(status)
        if ahead and (status.asking or status.ended or status.notices.stops or catch_up.under_way):
            self._ask(member, now)
        self._log.add_notices(status.notices)
        self._receipts.hear(status)
        members.pausing.hear(member, status)
        # If a seat has signed twice, a member may be ahead on a branch that we can never take. We do not wait for that.
        catch_up.hear(member, status, ahead and not self._evidence.forked, now)
        self._election.hear(member, status, now)
        hear_votes(self._evidence, self._presence, self._me, member, status, now)
        for signed in status.handovers[: self._charter.seats]:
            self._log.add_handover(signed)
        if witness:
            witness.hear(member, status, now)
        members.absence.hear(member, status, now)
        if status.wants_receipt:
            self._forwarder.send(member, Envelope(status=self.status(now)))

    def hear_signal(self, member: int, signed: Signed, now: float) -> None:
        """We pass a signal on only if it came straight from its author's node, so that it cannot go round."""
        held = self._local.signals.add(signed)
        if held and member == self._charter.holders[held.signal.seat]:
            self._forwarder.pass_signal(held.signed, self._readers(held), member, now)

    # What we say.

    def greet(self, member: int, now: float) -> None:
        """A new link to the member is open. Send again whatever an older link may have lost."""
        self._presence.link(member)
        if member == self._election.host:
            self._forwarder.forget_echoes()
        if self._transcript.step <= 1:  # Until a step is whole, the member may still lack a signature of the charter.
            self._forwarder.send(member, forwarding.start(self._transcript))
        if len(self._transcript):
            self._forwarder.send(member, Envelope(status=self.status(now, asking=True)))
        for held in self._local.signals.held.values():
            if held.signal.seat in self._local.seats and member in self._readers(held):
                self._forwarder.send(member, Envelope(signal=held.signed))

    def start(self) -> None:
        """Every member has signed the charter. The host passes all the signatures on."""
        self._asking |= bool(self._asked)  # We dropped any actions that came before the last signature.
        if self._me == self._election.host and len(self._presence.others) > 1:
            for member in self._presence.others:
                self._forwarder.send(member, forwarding.start(self._transcript))

    def send_action(self, action: Signed, for_all: bool, now: float) -> None:
        """One of our seats has signed it. With `for_all`, every player is waiting to see it."""
        self._presence.note_signed(self._transcript.last_step_of(self._local.seats))
        self._forwarder.send_own(action, for_all, now)

    def send_signal(self, held: HeldSignal, now: float) -> None:
        self._forwarder.pass_signal(held.signed, self._readers(held), None, now)

    def wake(self) -> None:
        """This node has slept. An asking status also tells the others to start our turn's clock again."""
        self._asking = True

    def tick(self, now: float) -> None:
        """Even with no news, a status is due once a heartbeat has passed."""
        if now - self._told_at >= limits.HEARTBEAT_S:
            self._told = None

    def tell_news(self, verdict: Verdict | None, now: float) -> None:
        """Send everybody our status, if it has news or is due. From a `verdict` on, it says that we have ended."""
        self._verdict, hosting = verdict, (self._election.term, self._election.host)
        if hosting != self._hosting and verdict is None:
            self._hosting = hosting
            self._forwarder.forget_echoes()
            self._asking = True  # The old host may have held actions that it never passed on.
        news = self._news(now)
        if self._asking or news != self._told:
            envelope = Envelope(status=self.status(now, asking=self._asking))
            self._told, self._told_at, self._asking = news, now, False
            for member in self._presence.others:
                self._forwarder.send(member, envelope)

    def for_watchers(self, now: float) -> tuple[int, Status]:
        """How many actions a watcher may be sent, and our status for it. If some must wait, ask for a receipt."""
        transcript, status = self._transcript, self.status(now)
        if self._verdict or not self._presence.others:
            return len(transcript), status
        safe = self._receipts.safe_actions
        if safe < len(transcript) and self._receipt_asked_at != transcript.step:
            self._receipt_asked_at, asking = transcript.step, Envelope(status=status)
            asking.status.wants_receipt = True
            for member in self._presence.others:
                self._forwarder.send(member, asking)
        if not self._receipts.stops_are_safe:
            status.notices.ClearField("stops")
        return safe, status

    def status(self, now: float, *, asking: bool = False) -> Status:
        members, transcript = self._members, self._transcript
        status = Status(
            step=transcript.step,
            head=transcript.head,
            acted=transcript.open,
            # We sign nothing while we catch up after a restart, and the others must not count that against us.
            asking=asking or members.catch_up.under_way,
            hears=self._presence.heard(now),
            elected=self._election.elected,
            vote=self._election.vote,
            notices=self._evidence.notices(),
            behind=self._forwarder.behind(now),
            gone=self._presence.gone_before(transcript.step),
            held=members.pausing.holding,
            voted_against=members.witness.vote.against if members.witness else (),
            pause=members.pausing.to_tell(now),
            overdue=self._overdue,
            deserted=bool(members.absence.deserted(now)),
            handovers=self._evidence.handovers.latest(),
        )
        return report(self._verdict, status) if self._verdict else status

    @property
    def _overdue(self) -> tuple[int, ...]:
        return () if self._verdict else self._members.absence.question.seats

    def _news(self, now: float) -> object:
        """The things that we tell at once when they change. The rest of a status waits for the heartbeat.

        Other members' votes of absence are left out, or one member could make us flood the rest by changing its mind.
        """
        election, evidence = self._election, self._evidence
        return (
            self._presence.heard(now),
            (election.term, election.host, election.vote),
            evidence.stopping and evidence.edition,
            self._me is not None and evidence.votes.get(self._me),
            bool(self._verdict),
            (evidence.pauses.latest(), self._members.pausing.holding),
            self._overdue,
            evidence.handovers.latest(),
        )

    def _ask(self, member: int, now: float) -> None:
        """Ask a member for what we lack, unless we have got nothing since we last asked it."""
        held = len(self._transcript) + len(self._transcript.endorsements)
        if self._asked.get(member) != held:
            self._asked[member] = held
            self._forwarder.send(member, Envelope(status=self.status(now, asking=True)))

    def _readers(self, held: HeldSignal) -> set[int]:
        """The members whose seats a signal is meant for."""
        return {self._charter.holders[seat] for seat in self._charter.rules.partners(held.signal.seat)}
