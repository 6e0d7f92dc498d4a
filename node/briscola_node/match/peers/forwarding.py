"""How actions travel: through the host, and straight to a member that is waiting for one or does not hear the host."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from briscola.v1.table_pb2 import Actions, Envelope, PublicState, Start, Status
from briscola.v1.transcript_pb2 import Signed
from briscola_node.limits import ACTIONS_A_MESSAGE, ECHO_S
from briscola_node.match.effects import Emit, Send
from briscola_node.match.peers.election import Election
from briscola_node.match.peers.outbox import Outbox
from briscola_node.match.peers.presence import MOST_MEMBERS, Presence
from briscola_node.match.transcript import Transcript


def public_state(transcript: Transcript) -> PublicState:
    public = transcript.state.public()
    public.step, public.head = transcript.step, transcript.head
    return public


def start(transcript: Transcript) -> Envelope:
    return Envelope(start=Start(charter=transcript.charter.payload, endorsements=transcript.endorsements.values()))


class Forwarder:
    """Sends each action to the members that need it, and sends again whatever their statuses show that they lack."""

    def __init__(
        self, transcript: Transcript, presence: Presence, election: Election, me: int | None, emit: Emit
    ) -> None:
        self._transcript, self._presence, self._election, self._me = transcript, presence, election, me
        self._emit = emit
        self._unechoed: dict[bytes, tuple[float, Signed]] = {}  # Our actions, by signature, and when the host got them.
        self._statuses: dict[int, Status] = {}  # Each member's last.
        self._outbox = Outbox(transcript, presence.others)

    def send(self, member: int, envelope: Envelope) -> None:
        self._serve([member])  # Queued actions go first, or a status would speak of actions that are yet to come.
        if self._me is not None and member in self._presence.linked:
            self._emit(Send(member, envelope))

    def send_own(self, action: Signed, for_all: bool, now: float) -> None:
        """Send what one of our seats has just signed. With `for_all`, every player is waiting to see it."""
        served = [] if self._election.host == self._me else self._waiting_for_us(for_all, now)
        for member in served:
            # It also needs every action since its own last one, and may not have been sent those yet.
            acted_in = self._transcript.last_step_of(self._transcript.charter.seats_of(member))
            actions = self._transcript.actions(self._transcript.start_of(acted_in))
            self.send(member, Envelope(actions=Actions(actions=actions)))
        self._spread([action], None, served, now)

    def _spread(self, actions: list[Signed], source: int | None, served: Collection[int], now: float) -> None:
        """Pass on actions that are new to us. Our own have no source. The `served` members have been sent them."""
        host, presence = self._election.host, self._presence
        if host == self._me:
            self._serve(self._outbox.add(actions, source, served))
            return
        hosted = host in presence.linked and presence.direct(host, now) and not self._election.vote
        if hosted and source is None:
            self._unechoed |= {signed.signature: (now, signed) for signed in actions}
        envelope = Envelope(actions=Actions(actions=actions, also_sent_to=served))
        for member in presence.others:
            # Normally the host gets an action from its source, and the others get it from the host. We send it
            # ourselves only to a member that does not hear the node that it should get it from.
            sender = source if member == host else host
            unserved = not hosted or sender is None or sender not in presence.hears.get(member, (sender,))
            if unserved and member != source and member not in served:
                self.send(member, envelope)

    def hear(self, member: int, batch: Actions, fresh: list[Signed], held: list[Signed], now: float) -> None:
        if fresh:
            self._spread(fresh, member, set(batch.also_sent_to[:MOST_MEMBERS]), now)
        if self._election.host == self._me and len(held) == 1 and not batch.HasField("state"):
            # We had this action from another member already, but its author still waits for our echo.
            self.send(member, Envelope(actions=Actions(actions=held, state=public_state(self._transcript))))
        if member == self._election.host:
            for signed in held:
                self._unechoed.pop(signed.signature, None)
            told, transcript = batch.state, self._transcript
            if told.step == transcript.step and told.head == transcript.head and told != public_state(transcript):
                self._election.call()

    def pass_signal(self, signed: Signed, readers: Iterable[int], source: int | None, now: float) -> None:
        """Send a signal straight to the members that can read it. Others learn of it only if they have to carry it."""
        presence, envelope = self._presence, Envelope(signal=signed)
        heard, members = presence.heard(now), set[int]()
        for reader in set(readers) - {self._me, source}:
            if reader in heard:
                members.add(reader)
            elif source is None:
                members.update(member for member in heard if reader in presence.hears.get(member, ()))
        for member in sorted(members):
            self.send(member, envelope)

    def forget_echoes(self) -> None:
        """Stop waiting for echoes, since the host or our link to it has changed. Statuses will show what was lost."""
        self._unechoed.clear()

    def review(self, now: float) -> None:
        self._serve(self._presence.others)
        if any(now - sent_at > ECHO_S for sent_at, _ in self._unechoed.values()):
            actions = [signed for _, signed in self._unechoed.values()][-ACTIONS_A_MESSAGE:]
            self._unechoed.clear()
            self._election.call()
            for member in self._presence.others:
                self.send(member, Envelope(actions=Actions(actions=actions)))

    def ahead(self, status: Status) -> bool:
        """Whether the member holds something that we lack."""
        step = self._transcript.step
        return status.step > step or (status.step == step and not set(status.acted) <= self._transcript.open.keys())

    def behind(self, now: float) -> list[int]:
        """The members that we hear, and whose last status showed something that we lack."""
        return [m for m in self._presence.heard(now) if m not in self._statuses or self.ahead(self._statuses[m])]

    def send_what_it_lacks(self, member: int, status: Status) -> None:
        transcript, last = self._transcript, self._statuses.get(member)
        self._statuses[member] = status
        # If the member has advanced since its last status, the rest is probably on its way, and we send nothing.
        stuck = status.asking or (last is not None and (last.step, len(last.acted)) == (status.step, len(status.acted)))
        if not stuck or status.step > transcript.step:
            return
        if status.step == 0:
            self.send(member, start(transcript))
            return
        first = transcript.start_of(status.step)
        if not transcript.has(status.step, status.head):
            # The member's chain differs from ours, so a seat has signed twice. That was recent, since no chain gets
            # far without every seat. Our last actions therefore include the one that proves it.
            first = max(0, first - ACTIONS_A_MESSAGE)
        elif status.step == transcript.step and transcript.open.keys() <= set(status.acted):
            return
        if actions := transcript.actions(first, first + ACTIONS_A_MESSAGE):
            self.send(member, Envelope(actions=Actions(actions=actions)))

    def _serve(self, members: Iterable[int]) -> None:
        state = None
        for member in members:
            if actions := self._outbox.take(member):
                state = state or public_state(self._transcript)
                self.send(member, Envelope(actions=Actions(actions=actions, state=state)))

    def _waiting_for_us(self, for_all: bool, now: float) -> list[int]:
        """The members that should get our latest action straight from us, which is quicker than by way of the host."""
        state, presence = self._transcript.state, self._presence
        holders = state.charter.holders
        if for_all:
            waiting = set(holders)
        else:
            waiting = {holders[state.owing[0]]} if state.follows_in_a_row and not self._transcript.whole else set()
        return [
            member
            for member in presence.heard(now)
            if member in waiting and member != self._election.host and self._hears_us(member)
        ]

    def _hears_us(self, member: int) -> bool:
        return member not in self._presence.hears or self._me in self._presence.hears[member]
