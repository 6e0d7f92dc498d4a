"""One node's part in pausing a match, and in calling play again."""

from __future__ import annotations

from briscola.v1.events_pb2 import Event, PauseAsked, Paused, Unpaused
from briscola.v1.journal_pb2 import Entry
from briscola.v1.table_pb2 import Status
from briscola.v1.transcript_pb2 import Pause, Signed
from briscola_node import limits
from briscola_node.match.effects import Emit, Save, Show
from briscola_node.match.local_seats import LocalSeats
from briscola_node.match.log import MatchLog
from briscola_node.match.peers.presence import Presence
from briscola_node.refusal import Code, Refusal
from briscola_node.signing import parse

WORDS = ("pause", "go_on")
# At a friendly table the nodes agree by themselves, and people hear of the asking only if that takes longer.
_A_MOMENT_S = 1.0


class Pausing:
    """Signs for our seats, and tells our clients how the latest pause stands. The signatures travel in the statuses.

    Nodes may be shut down during a pause. So after "go on" the match is *resuming* until every seat's node is back.
    """

    def __init__(self, log: MatchLog, local: LocalSeats, presence: Presence, me: int | None, emit: Emit) -> None:
        self._log, self._local, self._presence, self._me, self._emit = log, local, presence, me, emit
        self._charter, self._evidence, self._pauses = log.charter, log.evidence, log.evidence.pauses
        self._stage, self._since = (0, False, False), 0.0  # How the pause stood at the last review, and since when.
        self._have_it: set[int] = set()  # The members whose statuses show that they have the whole pause on disk.
        self._shown: Event | None = None  # What our clients were last told of a pause that is not over,
        self._shown_number = 0  # and that pause's number.
        self._numbers: dict[int, int] = {}  # By member: the latest pause that it knows of.
        self._called: dict[int, int] = {}  # By member: the latest pause that it knows to have been called off.
        self._playing: dict[int, int] = {}  # By member: the latest pause after which it has played on.
        self._over = 0  # The latest pause after which we have played on,
        self._over_at_step = 0  # and the step that was open then.

    @property
    def resuming(self) -> bool:
        pauses = self._pauses
        return bool(pauses.go_on) and not (pauses.awaited or self._evidence.stopping) and self._over < pauses.number

    @property
    def holding(self) -> bool:
        """Whether play stands still."""
        return self._evidence.paused or self.resuming

    @property
    def awaited(self) -> tuple[int, ...]:
        """While resuming, the seats whose nodes are not back."""
        away = {m for m in self._presence.others if self._called.get(m) != self._pauses.number} | self._presence.lost
        return tuple(seat for seat, holder in enumerate(self._charter.holders) if holder in away and self.resuming)

    @property
    def excused(self) -> set[int]:
        """The members that may still take the match for paused. Nobody may find those absent."""
        pauses, transcript, holders = self._pauses, self._log.transcript, self._charter.holders
        if not pauses.number or (pauses.go_on is None and not pauses.agreed.keys() >= self._local.seats.keys()):
            return set()
        back = {member for member, number in self._playing.items() if number == pauses.number}
        if self._over == pauses.number:
            back |= {holders[seat] for seat, step in transcript.last_steps.items() if step > self._over_at_step}
        return set(self._presence.others) - back

    def restore_over(self, number: int) -> None:
        self._over, self._over_at_step = number, self._log.transcript.step

    def to_tell(self, now: float) -> list[Signed]:
        """The signatures for our status."""
        if not self._pauses.number:
            return []
        known = min((self._numbers.get(member, 0) for member in self._presence.heard(now)), default=self._pauses.number)
        return [*self._pauses.requests_after(known), *self._pauses.latest()]

    def say(self, seat: int, word: str) -> None:
        """Raises Refusal, and then changes nothing."""
        pauses = self._pauses
        if not self._log.transcript.step:
            raise Refusal("The match has not started.", Code.NOT_STARTED)
        if word == "go_on":
            if not (pauses.asked or self.holding):
                raise Refusal("The match is not paused.", Code.ILLEGAL_MOVE)
            self._sign(seat, pauses.number, go_on=True)
        elif self.holding:
            raise Refusal("The match is paused already.", Code.PAUSED)
        elif why := self._obstacle():
            raise why
        elif not pauses.asked:
            if not pauses.may_ask(seat):
                raise Refusal("A player can pause a match at most {most} times.", Code.NOT_ALLOWED, most=pauses.share)
            self._sign(seat, pauses.number + 1, asks=True)
        elif seat in pauses.awaited:
            self._sign(seat, pauses.number)

    def hear(self, member: int, status: Status) -> None:
        told = status.pause[: limits.PAUSES + self._charter.seats]
        for signed in told:
            self._log.add_pause(signed, in_order=self._me is not None)
        if not told:
            return
        # The rest only notes what this member knows of the pause. We take its word for that, and check no signature.
        latest = [pause for signed in told if (pause := parse(Pause, signed.payload, limits.NOTE_BYTES))] or [Pause()]
        number = self._numbers[member] = latest[-1].number
        if latest[-1].go_on:
            self._called[member] = number
        if (latest[-1].go_on or status.notices.stops or status.notices.proofs) and not status.held:
            self._playing[member] = number
        agreed = {pause.seat for pause in latest if pause.number == self._pauses.number}
        if len(agreed) == self._charter.seats and self._pauses.standing:
            self._have_it.add(member)
        else:
            self._have_it.discard(member)

    def review(self, now: float) -> None:
        if not self._pauses.number:
            return
        if self._pauses.asked:
            self._answer(now)
        number = self._pauses.number
        # The pause is over when every node is back. We may not hear them all, so it is enough that one member plays on.
        if self._pauses.go_on and self._over < number and (not self.awaited or number in self._playing.values()):
            self.restore_over(number)
            self._emit(Save(Entry(unpaused=number), durable=True))
        self._tell(self._waited_s(now), now)

    def _obstacle(self) -> Refusal | None:
        if self._evidence.stopping or self._log.transcript.state.decided:
            return Refusal("The match is ending: only the check of the deal is left.", Code.MATCH_OVER)
        return None

    def _answer(self, now: float) -> None:
        """Answer a request for a pause, where no player has to be asked.

        We agree for every seat at a friendly table, and for bots in a room. We decline if the match is ending, or if
        the request has gone unanswered for too long.
        """
        pauses, seats = self._pauses, self._local.seats
        why = self._obstacle()
        if seats and (why or self._waited_s(now) > limits.PAUSE_ASKED_S):
            if why and pauses.asker in seats:
                self._emit(Show(Event(refused=why.refused), pauses.asker))
            self._sign(min(seats, key=lambda seat: seat in pauses.agreed), pauses.number, go_on=True)
            return
        for seat in pauses.awaited:
            if seat in seats and not (self._charter.settings.room and self._charter.message.seats[seat].kind != "bot"):
                self._sign(seat, pauses.number)

    def _waited_s(self, now: float) -> float:
        """How long ago the pause was last asked for, agreed or called off."""
        stage = self._pauses.number, self._pauses.asked, self._evidence.paused
        if stage != self._stage:
            self._stage, self._since = stage, now
        return now - self._since

    def _tell(self, waited_s: float, now: float) -> None:
        pauses = self._pauses
        asked = pauses.asked and not self._evidence.stopping
        if self._shown and (self._shown_number != pauses.number or not (asked or self.holding)):
            self._tell_over(declined=self._shown.HasField("pause_asked"))
        if self.resuming:
            if waited_s > _A_MOMENT_S or self._presence.lost:
                self._show(Event(paused=Paused(seat=pauses.asker, awaited=self.awaited)))
        elif self._evidence.paused:
            # People may shut down once they see `paused`. A member that lacks a signature would count that as
            # absence, so we first wait for the members to show that they have them all.
            if self._have_it.issuperset(self._presence.heard(now)) or waited_s > limits.SILENT_S:
                self._show(Event(paused=Paused(seat=pauses.asker)))
        elif asked and (self._charter.settings.room or waited_s > _A_MOMENT_S):
            self._show(Event(pause_asked=PauseAsked(seat=pauses.asker, awaited=pauses.awaited)))

    def _tell_over(self, *, declined: bool) -> None:
        pauses, stops = self._pauses, self._evidence.held_stops()
        if pauses.go_on:
            seat = pauses.go_on.pause.seat
        elif stops:
            seat = stops[0].stop.seat
        else:  # The next pause has ended it.
            seat = pauses.asker
        self._shown = None
        self._emit(Show(Event(unpaused=Unpaused(seat=seat, declined=declined or None))))

    def _show(self, event: Event) -> None:
        if event != self._shown:
            self._shown, self._shown_number = event, self._pauses.number
            self._emit(Show(event))

    def _sign(self, seat: int, number: int, *, asks: bool = False, go_on: bool = False) -> None:
        step = self._log.transcript.step
        pause = Pause(match_id=self._charter.match_id, seat=seat, number=number, step=step, asks=asks, go_on=go_on)
        self._log.add_pause(self._local.sign(seat, "pause", pause))
