"""Tells this node's clients what has changed among the members."""

from __future__ import annotations

from briscola.v1.events_pb2 import Away, Back, Deserted, Event, GraceOver, HeldUp, HostChanged
from briscola_node.limits import SILENT_S
from briscola_node.match.effects import Emit, Show
from briscola_node.match.evidence import Evidence
from briscola_node.match.peers.choice import Answer, Question
from briscola_node.match.peers.deadlines import Deadlines
from briscola_node.match.peers.presence import Presence


class Bulletins:
    """Remembers what the clients were last told, so that each change is shown once."""

    def __init__(self, evidence: Evidence, presence: Presence, deadlines: Deadlines, emit: Emit) -> None:
        self._evidence, self._presence, self._deadlines, self._emit = evidence, presence, deadlines, emit
        self._charter = evidence.charter
        # By lost seat: when we began to wait for its action, or None if we are not waiting for one.
        self._away: dict[int, float | None] = {}
        self._asked = GraceOver()
        self._deserted = False
        self._hosting = 0, 1  # Member 0 hosts the first term, which is no news.
        self._held_up_by: list[int] = []

    def host(self, host: int, term: int) -> None:
        if (host, term) != self._hosting:
            self._hosting = host, term
            self._emit(Show(Event(host_changed=HostChanged(host=self._charter.member_names[host], term=term))))

    def held_up(self, members: list[int], now: float) -> None:
        """We cannot go on until we hear from these members. A short wait is normal, so clients are not told of it."""
        if members != self._held_up_by and (self._held_up_by or now - self._presence.returned_at > SILENT_S):
            self._held_up_by = members
            self._emit(Show(Event(held_up=HeldUp(nodes=[self._charter.member_names[member] for member in members]))))

    def grace_over(self, question: Question) -> None:
        asked = GraceOver(seats=question.seats, can_void=question.allows(Answer.VOID), winners=question.winners)
        if asked != self._asked:
            self._asked = asked
            self._emit(Show(Event(grace_over=asked)))

    def deserted(self, deserted: Deserted | None) -> None:
        if bool(deserted) != self._deserted:
            self._deserted = bool(deserted)
            self._emit(Show(Event(deserted=deserted or Deserted(over=True))))

    def away_and_back(self, now: float, *, held: bool) -> None:
        """A lost seat's time runs only while something is awaited from it, and not while the match is `held`."""
        lost = self._presence.lost
        if not (self._away or lost):
            return
        awaited, since = () if held else self._evidence.awaited(), self._deadlines.waiting_since
        seats = (seat for seat, holder in enumerate(self._charter.holders) if holder in lost)
        away = {seat: since if seat in awaited else None for seat in seats}
        for seat in sorted(self._away.keys() - away.keys()):
            self._emit(Show(Event(back=Back(seat=seat))))
        for seat in sorted(seat for seat, _ in away.items() - self._away.items()):
            running = away[seat] is not None
            left_s = self._deadlines.of(seat, now) - now if running else self._charter.grace_s
            told = Away(seat=seat, time_left_ms=max(0, round(1000 * left_s)), held=None if running else True)
            self._emit(Show(Event(away=told)))
        self._away = away
