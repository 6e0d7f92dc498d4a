"""One node's part in pausing a match, and in calling play again."""

from __future__ import annotations

from collections.abc import Collection

from briscola.v1.events_pb2 import Event, PauseAsked, Paused, Unpaused
from briscola.v1.table_pb2 import Status
from briscola.v1.transcript_pb2 import Pause
from briscola_node import limits, versions
from briscola_node.match.effects import Emit, Show
from briscola_node.match.local_seats import LocalSeats
from briscola_node.match.log import MatchLog
from briscola_node.match.peers.presence import Presence
from briscola_node.refusal import Code, Refusal

WORDS = ("pause", "go_on")
# At a friendly table the nodes agree by themselves, and people hear of the asking only if that takes longer.
_A_MOMENT_S = 1.0


class Pausing:
    """Signs for our seats, and tells our clients how the latest pause stands. The signatures travel in the statuses."""

    def __init__(
        self, log: MatchLog, local: LocalSeats, presence: Presence, features: Collection[str], emit: Emit
    ) -> None:
        self._log, self._local, self._presence, self._emit = log, local, presence, emit
        self._charter, self._evidence, self._pauses = log.charter, log.evidence, log.evidence.pauses
        self.enabled = versions.PAUSE in features
        self._stage, self._since = (0, False, False), 0.0  # How the pause stood at the last review, and since when.
        self._have_it: set[int] = set()  # The members whose statuses show that they have the whole pause on disk.
        self._shown: Event | None = None  # What our clients know of a pause that is not over,
        self._shown_number = 0  # and of which.

    def say(self, seat: int, word: str) -> None:
        """Raises Refusal, and then changes nothing."""
        pauses = self._pauses
        if not self._log.transcript.step:
            raise Refusal("The match has not started.", Code.NOT_STARTED)
        if word == "go_on":
            if not (pauses.asked or self._evidence.paused):
                raise Refusal("The match is not paused.", Code.ILLEGAL_MOVE)
            self._sign(seat, pauses.number, go_on=True)
        elif self._evidence.paused:
            raise Refusal("The match is paused already.", Code.PAUSED)
        elif why := self._obstacle():
            raise why
        elif not pauses.asked:
            if pauses.number >= limits.PAUSES:
                raise Refusal("A match can be paused at most {most} times.", Code.NOT_ALLOWED, most=limits.PAUSES)
            self._sign(seat, pauses.number + 1, asks=True)
        elif seat in pauses.awaited:
            self._sign(seat, pauses.number)

    def hear(self, member: int, status: Status) -> None:
        if not self.enabled:
            return
        for signed in status.pause[: self._charter.seats]:
            self._log.add_pause(signed)
        if len(status.pause) == self._charter.seats and self._pauses.standing:
            self._have_it.add(member)
        else:
            self._have_it.discard(member)

    def review(self, now: float) -> None:
        if not self._pauses.number:
            return
        if self._pauses.asked:
            self._answer(now)
        self._tell(self._waited_s(now), now)

    def _obstacle(self) -> Refusal | None:
        if self._evidence.stopping or self._log.transcript.state.decided:
            return Refusal("The match is ending: only the check of the deal is left.", Code.MATCH_OVER)
        if not self.enabled:
            return Refusal("This match cannot be paused.", Code.NOT_ALLOWED)
        if lacking := self._presence.lacking(versions.PAUSE):
            return Refusal(
                "The match cannot be paused, because Briscola needs an update at: {names}.",
                Code.NEEDS_UPDATE,
                names=", ".join(self._charter.member_names[member] for member in lacking),
            )
        return None

    def _answer(self, now: float) -> None:
        """Agree for the seats that need no asking. A pause that cannot come about is declined, as is an old request."""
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
        """How long the pause has stood as it does."""
        stage = self._pauses.number, self._pauses.asked, self._evidence.paused
        if stage != self._stage:
            self._stage, self._since = stage, now
        return now - self._since

    def _tell(self, waited_s: float, now: float) -> None:
        pauses = self._pauses
        asked = pauses.asked and not self._evidence.stopping
        if self._shown and (self._shown_number != pauses.number or not (asked or self._evidence.paused)):
            self._tell_over(declined=self._shown.HasField("pause_asked"))
        if self._evidence.paused:
            # A member that lacks a signature would count our time away, so we do not call it safe to leave before.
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
