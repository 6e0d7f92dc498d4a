"""How a node with a seat stops waiting: it finds seats absent if it has evidence, and otherwise nobody wins."""

from __future__ import annotations

from dataclasses import replace

from briscola.v1.events_pb2 import Deserted
from briscola.v1.table_pb2 import Status
from briscola_node.limits import POLL_S
from briscola_node.match.better import is_decisive, taken_over
from briscola_node.match.continuation import lost_seats, with_lost_seats
from briscola_node.match.ending import absent_ending, unproved_ending
from briscola_node.match.evidence import Evidence
from briscola_node.match.peers.catch_up import CatchUp
from briscola_node.match.peers.choice import Answer, Choice, Question
from briscola_node.match.peers.deadlines import Deadlines
from briscola_node.match.peers.never_began import may_not_have_begun
from briscola_node.match.peers.pausing import Pausing
from briscola_node.match.peers.presence import Presence
from briscola_node.match.peers.reports import Reports
from briscola_node.match.peers.witness import Witness
from briscola_node.match.verdict import Verdict

_MOST_MS = 2**32 - 1


class Absence:
    """One member's part in ending a match whose seats do not all come back.

    The `Witness` says who is overdue, and whether there is evidence against them. The `Choice` says what is to be done.
    """

    def __init__(
        self,
        evidence: Evidence,
        presence: Presence,
        deadlines: Deadlines,
        catch_up: CatchUp,
        pausing: Pausing,
        choice: Choice,
        witness: Witness,
    ) -> None:
        self._evidence, self._presence, self._deadlines, self._catch_up = evidence, presence, deadlines, catch_up
        self._pausing, self._choice, self._witness = pausing, choice, witness
        self._charter, self._me, self._away = evidence.charter, witness.me, witness.away
        self._seats, self._reports = self._charter.seats_of(witness.me), Reports(evidence)
        self._overdue_since: float | None = None
        self._missed: set[int] = set()  # The lost members that the people were last asked about.

    def hear(self, member: int, status: Status, now: float) -> None:
        self._reports.hear(member, status, now)

    @property
    def question(self) -> Question:
        return self._choice.question

    def deserted(self, now: float) -> Deserted | None:
        """What to tell our people if this node was away, finds no other member, and cannot sensibly play on.

        That is so if we were away for so long that the others may have ended the match, if it is our turn and we may
        not sign after a restart, or if only seeds are missing. The people can then wait, or give up with no result.
        """
        if not (self._choice.attended and self._presence.alone and self._away.under_way) or self._pausing.holding:
            return None
        overstayed = self._away.overstayed(self._presence.returned_at)
        cannot_sign = self._catch_up.hopeless and self._awaited_ourselves
        if not (overstayed or cannot_sign or self._evidence.only_seeds_left):
            return None
        return Deserted(away_ms=min(round(1000 * self._away.lasted_s(now)), _MOST_MS), may_have_ended=overstayed)

    def admits_absence(self, now: float) -> bool:
        """Whether we would believe a member that finds us absent: we were away for long enough, and not in a pause."""
        told_at = self._reports.first_at
        in_play = self._away.under_way and not self._pausing.holding
        return in_play and (told_at is None or self._away.overstayed(told_at))

    def settled_by(self, theirs: Verdict, now: float) -> Verdict | None:
        """Our verdict, if another member's record settles the match."""
        return self._take_over(theirs, now) if is_decisive(theirs) else None

    def review(self, now: float, *, resigning: bool, deserted: bool) -> Verdict | None:
        """Vote, or withdraw our vote, and give the ending if it has come to that."""
        if self._reports.first_at is not None and (verdict := self._follow_the_ended(now)):
            return verdict
        presence, unsigned = self._presence, self._catch_up.under_way
        if resigning and self._choice.attended and presence.alone and (unsigned or self._evidence.stopping):
            # Our player resigns and no other member is there. Waiting could not improve our result, so we end now.
            # If it is not safe to sign the stop, the record says that we left, which counts as a loss too.
            return replace(self._give_up(now), writer_left=unsigned)
        if deserted and (self._choice.giving_up or self._left_unbegun(now)):
            return self._give_up(now)
        held = deserted or self._evidence.paused
        if held or self._missed - presence.lost:  # A member that our people were asked about is back.
            self._deadlines.restart(now)
        if not held and self._stranded(now):
            return self._give_up(now)
        if not held and (accused := self._witness.overdue(now)):
            if self._overdue_since is None or self._overdue_since < self._deadlines.waiting_since:
                self._overdue_since = now
            return self._stop_waiting(accused, now, now - self._overdue_since)
        self._overdue_since, self._missed = None, set()
        self._choice.forget()
        self._witness.vote.withdraw(now)
        return None

    @property
    def _awaited_ourselves(self) -> bool:
        return any(seat in self._seats for seat in self._evidence.awaited())

    def _left_unbegun(self, now: float) -> bool:
        """Whether another seat's node may never have begun, and by now would have left. See never_began.py."""
        waited = now - self._presence.returned_at > self._deadlines.longest_wait_s
        return waited and may_not_have_begun(self._evidence, {*self._charter.holders} - {self._me})

    def _stranded(self, now: float) -> bool:
        """Whether our own seat is awaited, and it will never be safe to sign for it."""
        evidence, deadlines, presence = self._evidence, self._deadlines, self._presence
        if self._pausing.holding or not self._awaited_ourselves:
            return False
        if self._catch_up.hopeless:
            gone = all(presence.lost_for_s(member, now) >= self._charter.grace_s for member in presence.others)
            return not self._choice.attended and (gone or now - presence.returned_at > deadlines.longest_wait_s)
        # We hold a stop of our own, yet our seat is still awaited. So the stop cites steps that our journal has lost.
        # If no member has sent them by now, none will.
        stopped = any(seat in self._seats and seat in evidence.stops for seat in evidence.awaited())
        return stopped and now > deadlines.last_chance(self._me)

    def _follow_the_ended(self, now: float) -> Verdict | None:
        """Our verdict, given that another member has stopped waiting. None if we should wait on.

        In order: we take its finding of an absence, or its wish to go on with stand-ins, or we end with no result too.
        """
        presence, holders = self._presence, self._charter.holders
        verdicts = [theirs for theirs in self._reports.verdicts() if theirs.writer in holders or theirs.ending.absent]
        for theirs in verdicts:
            if theirs.ending.absent and (verdict := self._take_over(theirs, now)):
                return verdict
        # If most seats are still here, they can vote that the member that left is absent. Otherwise it is hopeless.
        here = sum(holder not in presence.lost and holder not in presence.ended_at for holder in holders)
        hopeless = 2 * here <= len(holders) or self._away.under_way or self._reports.left_in_first_step
        for theirs in verdicts:
            lost = () if theirs.ending.absent else lost_seats(theirs.evidence, theirs.ending)
            agreed = hopeless or all(holders[seat] in presence.lost for seat in lost)
            if lost and agreed and (verdict := self._take_over(theirs, now)):
                return verdict
        # If our seats have yet to answer a stop, we let them, since their seeds may complete a proved ending.
        answering = self._evidence.stopping and self._awaited_ourselves and not self._catch_up.under_way
        left = any(theirs.writer in holders and theirs.writer not in presence.down for theirs in verdicts)
        return self._give_up(now) if left and hopeless and not answering else None

    def _take_over(self, theirs: Verdict, now: float) -> Verdict | None:
        return taken_over(theirs, self._me, self._evidence, was_away=self.admits_absence(now))

    def _stop_waiting(self, accused: tuple[int, ...], now: float, overdue_s: float) -> Verdict | None:
        """These seats are overdue. Ask our people what to do, and vote or end the match as they answer."""
        presence, witness, choice = self._presence, self._witness, self._choice
        # The others' clocks may have started later than ours. We give their votes the longest wait to come.
        in_vain = overdue_s > self._deadlines.longest_wait_s
        proved = not in_vain and witness.has_evidence(accused, now)
        winners = absent_ending(self._evidence, accused).winners if proved else ()
        answer = choice.about(Question(accused, proved, winners, choice.can_go_on(accused)), self._me)
        self._missed = set() if answer else presence.lost.intersection(self._charter.holders[s] for s in accused)
        if answer and proved:
            witness.vote.cast(accused, go_on=answer is Answer.GO_ON, only_silence=not witness.saw(accused, now))
            evidence = self._evidence.with_votes_against(accused)
            return self._verdict(evidence, now) if unproved_ending(evidence).absent else None
        witness.vote.withdraw(now)
        if answer is None:
            self._overdue_since = self._overdue_since if in_vain else now
            return None
        if not choice.attended and overdue_s <= self._script_patience_s(accused, answer):
            return None
        self._evidence.forget_votes()
        if answer is Answer.GO_ON:
            witness.vote.say_go_on(accused)
        return self._verdict(self._evidence, now)

    def _script_patience_s(self, accused: tuple[int, ...], answer: Answer) -> float:
        """How much longer a node without people waits, once the grace time is over and it has no evidence."""
        if self._witness.hopes_for_tie_break(accused):
            return self._deadlines.longest_wait_s
        if answer is Answer.VOID and self._presence.alone and len(self._presence.others) > 1:
            # We hear nobody, so our own network may have failed just as the accused came back.
            return POLL_S + self._charter.grace_s
        return POLL_S

    def _give_up(self, now: float) -> Verdict:
        self._evidence.forget_votes()
        return self._verdict(self._evidence, now)

    def _verdict(self, evidence: Evidence, now: float) -> Verdict:
        verdict = Verdict(evidence, unproved_ending(evidence), self._me, gave_up=True, provisional=True)
        return with_lost_seats(replace(verdict, was_away=self.admits_absence(now)))
