"""How a node with a seat stops waiting: it votes that seats are absent, or it gives the match up."""

from __future__ import annotations

import math
from enum import Enum, auto

from briscola.v1.events_pb2 import Deserted
from briscola.v1.journal_pb2 import Entry
from briscola.v1.table_pb2 import Status
from briscola.v1.transcript_pb2 import Missing
from briscola_node.limits import POLL_S, SILENT_S
from briscola_node.match.continuation import lost_seats
from briscola_node.match.effects import Emit, Save
from briscola_node.match.ending import Ending, abandoned_ending, claimed_ending
from briscola_node.match.evidence import Evidence
from briscola_node.match.peers.catch_up import CatchUp
from briscola_node.match.peers.choice import Choice
from briscola_node.match.peers.deadlines import Deadlines
from briscola_node.match.peers.presence import Presence
from briscola_node.match.verdict import Verdict
from briscola_node.signing import Signer

_MOST_MS = 2**32 - 1
_SHORTEST_OUTAGE_S = 0.001  # A restart is an outage even if the clock says that it took no time.


class Wait(Enum):
    """How the wait for the awaited seats stands."""

    IN_TIME = auto()  # Some awaited seat has time left.
    OVERDUE = auto()  # None has. We vote, unless our own absence makes us a bad witness.
    STRANDED = auto()  # Our own seat is awaited, and it will never be safe to sign for it.


class Absence:
    """One member's part in ending a match whose seats do not all come back.

    A match ends as `absent` when half the seats vote against the same ones, and as `abandoned` when they cannot.
    """

    def __init__(
        self,
        evidence: Evidence,
        presence: Presence,
        deadlines: Deadlines,
        catch_up: CatchUp,
        choice: Choice,
        me: int,
        signer: Signer,
        emit: Emit,
    ) -> None:
        self._evidence, self._presence, self._deadlines, self._catch_up = evidence, presence, deadlines, catch_up
        self._charter, self._me, self._signer, self._emit = evidence.charter, me, signer, emit
        self._seats, self._choice = self._charter.seats_of(me), choice
        self._overdue_since: float | None = None
        self._missed_s = 0.0  # How long we have been away since we last heard a member that was still playing.
        self._trust_from = 0.0

    def wake(self, now: float, away_s: float, stale_s: float) -> None:
        """We were away. What arrives in the next `stale_s` may have been sent long ago."""
        self._trust_from = now + stale_s
        self._note_missed(self._missed_s + max(away_s, _SHORTEST_OUTAGE_S))

    def hear(self, member: int, status: Status, now: float) -> None:
        if self._missed_s and not status.ended and now >= self._trust_from:
            self._note_missed(0)

    def excuse(self) -> None:
        """We were away during a pause, when nobody was waiting for us."""
        if self._missed_s:
            self._note_missed(0)

    @property
    def overdue(self) -> tuple[int, ...]:
        """The seats past their grace time, about which our people have yet to choose."""
        return self._choice.asked_about

    @property
    def deserted(self) -> Deserted | None:
        """Set while a script's node would be on its way to giving up because it was away. People decide that."""
        if not (self._choice.attended and self._presence.alone) or self._evidence.paused:
            return None
        cannot_sign = self._catch_up.hopeless and any(seat in self._seats for seat in self._evidence.awaited())
        if not (cannot_sign or self._may_have_missed_the_end):
            return None
        return Deserted(away_ms=min(round(1000 * self._missed_s), _MOST_MS), may_have_ended=self._overstayed)

    def review(self, now: float, *, resigning: bool) -> Verdict | None:
        """Vote, or withdraw our vote, and give the ending if it has come to that."""
        if verdict := self._accept_own_absence() or self._join_the_ended(now):
            return verdict
        presence, holders, unsigned = self._presence, self._charter.holders, self._catch_up.under_way
        if resigning and self._choice.attended and presence.alone and (unsigned or self._evidence.stopping):
            # Nobody is there to hear it, and no wait could make the result any better for us. If it is not safe to
            # sign, the record says instead that we left, which loses too.
            self._evidence.forget_votes()
            return self._give_up(keeper_left=unsigned)
        if self._choice.giving_up and self.deserted:
            self._evidence.forget_votes()
            return self._give_up(keeper_left=self._overstayed)
        back = any(holders[seat] not in presence.lost for seat in self.overdue)
        if back or self.deserted or self._evidence.paused:
            self._deadlines.restart(now)
        wait = Wait.IN_TIME if self.deserted or self._evidence.paused else self._wait(now)
        if wait is Wait.IN_TIME:
            self._overdue_since = None
            self._choice.forget()
            self._evidence.withdraw_vote(self._me)
            return None
        if wait is Wait.STRANDED or self._may_have_missed_the_end:
            self._evidence.forget_votes()
            return self._give_up(keeper_left=self._overstayed)
        if self._overdue_since is None or self._overdue_since < self._deadlines.waiting_since:
            self._overdue_since = now
        return self._vote_and_count(now, now - self._overdue_since)

    def _note_missed(self, missed_s: float) -> None:
        """It goes in the journal, or a second restart would make a long absence look short."""
        self._missed_s = missed_s
        self._emit(Save(Entry(missed_ms=math.ceil(1000 * missed_s))))

    @property
    def _overstayed(self) -> bool:
        """Whether we were away for so long that the others may rightly have stopped waiting."""
        return self._missed_s > 0 and self._missed_s >= self._charter.grace_s - SILENT_S

    @property
    def _may_have_missed_the_end(self) -> bool:
        """Whether the members that we cannot find may have ended the match properly and gone."""
        only_seeds_left = self._evidence.stopping or self._evidence.transcript.state.decided
        return self._overstayed or (self._missed_s > 0 and only_seeds_left)

    def _wait(self, now: float) -> Wait:
        evidence, deadlines = self._evidence, self._deadlines
        awaited = evidence.awaited()
        if not any(seat in self._seats for seat in awaited):
            overdue = awaited and all(now >= deadlines.of(seat, now) for seat in awaited)
            return Wait.OVERDUE if overdue else Wait.IN_TIME
        if self._catch_up.hopeless:
            presence, grace_s = self._presence, self._charter.grace_s
            deserted = all(presence.lost_for_s(member, now) >= grace_s for member in presence.others)
            stranded = deserted or now - presence.returned_at > deadlines.longest_wait_s
        else:
            # A stop of ours that is still awaited cites steps that our journal has lost, and that nobody has sent.
            stopped = any(seat in self._seats and seat in evidence.stops for seat in awaited)
            stranded = stopped and now > deadlines.last_chance(self._me)
        return Wait.STRANDED if stranded else Wait.IN_TIME

    def _accept_own_absence(self) -> Verdict | None:
        """We know that we were gone for too long, so we take the others' word for it."""
        if self._presence.ended_at and self._overstayed:
            ending = claimed_ending(self._evidence, None)
            if ending and not set(ending.absent).isdisjoint(self._seats):
                return Verdict(self._evidence, ending, self._me, keeper_left=True, gave_up=True)
        return None

    def _join_the_ended(self, now: float) -> Verdict | None:
        """Our own outage restarted our clock. If the others have ended meanwhile, we do not wait all over again."""
        if not self._presence.ended_at or now - self._presence.returned_at < SILENT_S:
            return None
        ending = claimed_ending(self._evidence, None)
        if not ending or not all(self._presence.unseen(self._charter.holders[seat]) for seat in ending.absent):
            return None
        self._vote(list(ending.absent), go_on=bool(lost_seats(self._evidence, ending)))
        return self._count()

    def _vote_and_count(self, now: float, overdue_s: float) -> Verdict | None:
        presence, holders, grace_s = self._presence, self._charter.holders, self._charter.grace_s
        # A dead node must not win just because another seat was the one awaited, so lost seats are accused too. Each
        # gets its own grace time first. A member that has ended has not gone missing.
        awaited = self._evidence.awaited()
        lost = [s for s, holder in enumerate(holders) if holder in presence.lost and holder not in presence.ended_at]
        in_grace = [seat for seat in lost if seat not in awaited and presence.lost_for_s(holders[seat], now) < grace_s]
        if in_grace and overdue_s < grace_s + POLL_S:
            self._evidence.withdraw_vote(self._me)
            return None
        accused = sorted({*awaited, *lost}.difference(in_grace))
        go_on = self._choice.about(accused, self._me)
        if go_on is None:
            self._overdue_since = now
            return None
        self._vote(accused, go_on=go_on)
        if verdict := self._count():
            return verdict
        # The others' clocks may have started later than ours, so wait for them if they could make half the seats.
        voters = [s for s, holder in enumerate(holders) if s not in accused and holder not in presence.lost]
        hopeful = 2 * (len(voters) + len(in_grace)) >= len(holders) - len(self._evidence.charges())
        patience_s = self._deadlines.longest_wait_s if hopeful else POLL_S
        if presence.alone and not (hopeful or go_on or self._choice.attended):
            patience_s += grace_s  # We cannot tell their outage from one of our own that began before theirs ended.
        return self._give_up() if overdue_s > patience_s else None

    def _vote(self, accused: list[int], *, go_on: bool) -> None:
        evidence = self._evidence
        vote = Missing(
            match_id=self._charter.match_id,
            member=self._me,
            step=evidence.transcript.step,
            head=evidence.transcript.head,
            stopping=evidence.stopping,
            accused=accused,
            go_on=go_on,
        )
        if self._me not in evidence.votes or evidence.votes[self._me].vote != vote:
            evidence.add_vote(vote, self._signer.sign("missing", vote))

    def _count(self) -> Verdict | None:
        ending = claimed_ending(self._evidence, self._me)
        return self._verdict(ending) if ending else None

    def _give_up(self, *, keeper_left: bool = False) -> Verdict:
        return self._verdict(abandoned_ending(self._evidence), keeper_left)

    def _verdict(self, ending: Ending, keeper_left: bool = False) -> Verdict:
        lost = lost_seats(self._evidence, ending)
        ours = any(seat in self._seats for seat in lost)
        return Verdict(self._evidence, ending, self._me, keeper_left, gave_up=True, lost_seats=() if ours else lost)
