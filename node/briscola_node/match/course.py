"""The course of a match at one node: when it changes stage, and what the clients are told when it does."""

from __future__ import annotations

import math

from briscola.v1.events_pb2 import Deserted, Event, Waiting
from briscola_node.match import narrator
from briscola_node.match.effects import Emit, Finish, Halt, Show
from briscola_node.match.ending import proved_ending
from briscola_node.match.local_seats import LocalSeats
from briscola_node.match.log import MatchLog
from briscola_node.match.peers import farewell
from briscola_node.match.peers.bulletins import Bulletins
from briscola_node.match.peers.choice import Question
from briscola_node.match.peers.members import Members
from briscola_node.match.stage import Stage
from briscola_node.match.transcript import Step
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Refusal


class Course:
    """Holds the `stage` and the `verdict`. Nothing else changes either."""

    def __init__(self, log: MatchLog, local: LocalSeats, members: Members, emit: Emit) -> None:
        self._log, self._local, self._members, self._emit = log, local, members, emit
        self._transcript, self._evidence = log.transcript, log.evidence
        self._bulletins = Bulletins(log.evidence, members.presence, members.deadlines, emit)
        self.stage = Stage.SIGNING
        self.verdict: Verdict | None = None
        self.deserted_at = -math.inf  # The last time at which the match was found deserted.
        self._ended_at = 0.0

    @property
    def question(self) -> Question:
        return Question() if self.verdict else self._members.absence.question

    def owed_ending(self, now: float) -> tuple[int, ...]:
        """The members that we stay for after our ending."""
        if self.verdict is None or self._members.me is None:
            return ()
        return farewell.owed_ending(self.verdict, self._members.presence, now - self._ended_at, now)

    def wake(self, slept_s: float) -> None:
        """This node has slept. It served nobody meanwhile, so that time is no part of its stay after the ending."""
        self._ended_at += slept_s

    def start(self, now: float) -> None:
        """Every member has signed the charter."""
        if self.stage is Stage.SIGNING:
            self.stage = Stage.PLAYING
        self._show(*narrator.seated(self._log.charter, self._local.seats), *narrator.waiting(self._transcript.state))
        self._members.deadlines.restart(now)

    def note_step(self, step: Step, now: float) -> None:
        """A step has become whole."""
        self._local.close_turns()
        if not self.stage.stopping:  # The seeds have one deadline, however many late actions arrive.
            self._members.deadlines.restart(now)
        if not self._local.seed_lost:
            self._show(*narrator.narrate(step, self._local.seats, held=self.stage.held))
        self._local.signals.review()

    def review(self, now: float) -> None:
        """Move to the stage that follows from all that we now know."""
        members = self._members
        if self.stage is Stage.SIGNING:
            unsigned = [member for member in members.presence.others if member not in self._transcript.endorsements]
            self._bulletins.held_up(unsigned, now)
        elif not self.stage.over:
            self._review_stage(now)
            self._review_ending(now)

    def finish(self, verdict: Verdict, now: float) -> None:
        self.stage, self.verdict, self._ended_at = Stage.ENDED, verdict, now
        self._bulletins.grace_over(Question())
        self._local.close_turns()
        self._show(*narrator.last_round(verdict.evidence.transcript.state, verdict.ending))
        self._emit(Finish(verdict))

    def halt(self, why: Refusal, *, keep: bool) -> None:
        if self.stage is not Stage.HALTED:
            self.stage = Stage.HALTED
            self._emit(Halt(why, keep))

    def _review_stage(self, now: float) -> None:
        members, evidence = self._members, self._evidence
        members.pausing.review(now)
        if members.witness:
            members.witness.away.review(now)
        deserted = members.absence.deserted(now)
        self._bulletins.deserted(deserted)
        if deserted:
            self.deserted_at = now
        before, self.stage = self.stage, self._stage_in_play(deserted)
        if self.stage.held:
            self._local.close_turns()
        elif before.held:
            self._end_hold(now)
        self._bulletins.held_up([] if self.stage.held else members.catch_up.awaited, now)
        self._log.open_stops()
        if self.stage.stopping and not before.stopping:
            self._local.close_turns()
            members.deadlines.restart(now)
            self._show(Show(Event(waiting=Waiting(seats=evidence.awaited(), what="reveal"))))

    def _stage_in_play(self, deserted: Deserted | None) -> Stage:
        if self._evidence.stopping:
            return Stage.STOPPING_DESERTED if deserted else Stage.STOPPING
        if self._members.pausing.holding:
            return Stage.PAUSED
        return Stage.DESERTED if deserted else Stage.PLAYING

    def _end_hold(self, now: float) -> None:
        """The time for which the match stood still counts against nobody."""
        self._members.presence.restart_clocks(now)
        self._members.deadlines.restart(now)
        if not self.stage.stopping:
            self._show(*narrator.waiting(self._transcript.state))

    def _review_ending(self, now: float) -> None:
        """End the match if it has come to that. Otherwise tell the clients who hosts, and who is missing."""
        members = self._members
        if ending := proved_ending(self._evidence):
            self.finish(Verdict(self._evidence, ending, members.me), now)
            return
        outcome = members.absence.review(now, resigning=self._local.resigning, deserted=self.stage.deserted)
        if isinstance(outcome, Verdict):
            self.finish(outcome, now)
        elif outcome:
            self.halt(outcome, keep=False)
        else:
            members.election.review(now)
            self._bulletins.host(members.election.host, members.election.term)
            self._bulletins.away_and_back(now, held=self.stage.held)
            self._bulletins.grace_over(self.question)

    def _show(self, *shows: Show) -> None:
        for show in shows:
            self._emit(show)
