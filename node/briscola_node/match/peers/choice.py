"""What is to follow when seats are past their grace time. Where there are people, they say."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from briscola_node import limits
from briscola_node.match.evidence import Evidence
from briscola_node.match.peers.never_began import may_not_have_begun
from briscola_node.match.peers.presence import Presence


class Answer(Enum):
    """The ways to stop waiting."""

    TAKE_WIN = auto()
    GO_ON = auto()  # Under a new charter, with others in the lost seats.
    VOID = auto()  # No result.


class Question(NamedTuple):
    """What the people are asked. A question with no seats means that there is nothing to ask."""

    seats: tuple[int, ...] = ()  # The seats that are past their grace time.
    # Whether there is evidence against them. With it the match can be won, and without it only voided.
    proved: bool = False
    winners: tuple[int, ...] = ()  # The seats that would win by their absence.
    can_go_on: bool = False

    def allows(self, answer: Answer) -> bool:
        allowed = {Answer.TAKE_WIN: self.proved, Answer.GO_ON: self.can_go_on, Answer.VOID: not self.proved}
        return bool(self.seats) and allowed[answer]


class Choice:
    """Asks the people, and keeps their answer while the question allows it. A script's node answers by itself."""

    def __init__(self, evidence: Evidence, presence: Presence) -> None:
        self._evidence, self._presence, self._charter = evidence, presence, evidence.charter
        self.attended = False  # Whether there are people to ask.
        self.question = Question()
        self.giving_up = False  # Whether they have found the match deserted, and chosen not to wait.
        self._answer: Answer | None = None

    def can_go_on(self, accused: Sequence[int]) -> bool:
        """Whether a new charter could continue the match. Not after the last card: a lost node may hold the result."""
        charter, evidence = self._charter, self._evidence
        return (
            not (charter.settings.room or evidence.stopping or evidence.transcript.state.decided)
            and charter.message.continues.parts + 1 < limits.PARTS
            and not set(accused).isdisjoint(evidence.awaited())
        )

    def make(self, answer: Answer) -> None:
        if self.question.allows(answer):
            self._answer = answer

    def forget(self) -> None:
        """Nobody is overdue any more."""
        self.question, self._answer, self.giving_up = Question(), None, False

    def about(self, question: Question, me: int) -> Answer | None:
        """What is to be done about these seats, or None while the people have not said."""
        settings, holders = self._charter.settings, self._charter.holders
        if self._answer and not question.allows(self._answer):
            self._answer = None
        # We ask the people only if waiting could help. It cannot if an accused node has ended the match, never began
        # it, or hears us and does not act. Nor do we ask if there is evidence and no stand-in is possible, as in a
        # room: the absence then decides the match.
        members = {holders[seat] for seat in question.seats}
        ended = not members.isdisjoint(self._presence.ended_at) or may_not_have_begun(self._evidence, members)
        lost = members <= self._presence.lost
        if settings.stand_in and question.can_go_on:
            answer: Answer | None = Answer.GO_ON
        elif question.proved and not (lost and question.can_go_on):
            answer = Answer.TAKE_WIN
        else:
            answer = self._answer or self._chosen_elsewhere(question, me)
        if answer is None and (ended or not self.attended):
            answer = Answer.TAKE_WIN if question.proved else Answer.VOID
        self.question = Question() if answer else question
        return answer

    def _chosen_elsewhere(self, question: Question, me: int) -> Answer | None:
        """What the people at another node have chosen. An accused seat has no say, nor has a member without one."""
        others = {holder for seat, holder in enumerate(self._charter.holders) if seat not in question.seats} - {me}
        for member, (vote, _) in self._evidence.current_votes().items():
            answer = Answer.GO_ON if vote.go_on else Answer.TAKE_WIN
            if member in others and tuple(vote.accused) == question.seats and question.allows(answer):
                return answer
        return None
