"""Which seats are overdue, and whether this member has the evidence to call them absent.

Silence is no evidence, since both ends of a cut hear the same silence. A member finds a seat absent only when that
seat's node cannot be finding the same of it. docs/protocol.md gives the argument, under "Absence".
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from briscola.v1.table_pb2 import Status
from briscola_node.limits import POLL_S
from briscola_node.match.effects import Emit
from briscola_node.match.ending import absent_ending, ending_by_seeds
from briscola_node.match.evidence import Evidence
from briscola_node.match.peers.deadlines import Deadlines
from briscola_node.match.peers.never_began import may_not_have_begun
from briscola_node.match.peers.pausing import Pausing
from briscola_node.match.peers.presence import Presence
from briscola_node.match.peers.time_away import TimeAway
from briscola_node.match.peers.votes import OwnVote
from briscola_node.signing import Signer


class Witness:
    """What one member, with seats or without, can say about the others."""

    def __init__(
        self,
        evidence: Evidence,
        presence: Presence,
        deadlines: Deadlines,
        pausing: Pausing,
        me: int,
        signer: Signer,
        emit: Emit,
    ) -> None:
        self._evidence, self._presence, self._deadlines, self._pausing = evidence, presence, deadlines, pausing
        self._charter, self.me = evidence.charter, me
        self.away, self.vote = TimeAway(self._charter, me, emit), OwnVote(evidence, me, signer, emit)
        # A member is *level* while its statuses show that it holds just what we hold. By level member: the edition of
        # our evidence at which it became so, and when.
        self._level: dict[int, tuple[int, float]] = {}
        self._outage = False

    def note_outage(self, outage: bool, now: float) -> None:
        """Whether the way to other members is known to be broken. When it is mended, they get their grace time anew."""
        if self._outage and not outage:
            self._deadlines.restart(now)
        self._outage = outage

    def hear(self, member: int, status: Status, now: float) -> None:
        if not status.ended and self.me in status.hears:
            against_us = any(seat in status.voted_against for seat in self._charter.seats_of(self.me))
            self.away.find_playing(member, now, bound=against_us)
            self.vote.find_playing(member, now)
        evidence, transcript = self._evidence, self._evidence.transcript
        stops, proofs = status.notices.stops, status.notices.proofs
        behind = status.asking or status.step < transcript.step or (evidence.stopping and not (stops or proofs))
        ahead = status.step > transcript.step or len(stops) > len(evidence.held_stops())
        if behind or ahead or not transcript.open.keys() >= set(status.acted):
            self._level.pop(member, None)
        elif member not in self._level or self._level[member][0] != evidence.edition:
            self._level[member] = evidence.edition, now

    def walked_out(self, member: int, now: float) -> bool:
        """Whether a member that now says that it has ended left while it heard us, and owed the next action.

        If it holds half the seats, that counts as its node going down. Otherwise a losing player could void a match
        just by saying that it has given up.
        """
        owing = {self._charter.holders[seat] for seat in self._evidence.awaited()}
        return owing == {member} and self._lead(owing) == 0 and self._presence.in_touch_for_s(member, now) > 0

    def overdue(self, now: float) -> tuple[int, ...]:
        """The seats that the match has waited for in vain. None while any of them has time left."""
        presence, deadlines, holders = self._presence, self._deadlines, self._charter.holders
        grace_s = self._charter.grace_s
        if self._pausing.resuming:
            return self._pausing.awaited if now - deadlines.waiting_since >= grace_s else ()
        awaited = self._evidence.awaited()
        if not awaited or any(holders[seat] == self.me or now < deadlines.of(seat, now) for seat in awaited):
            return ()
        # A member that we are in touch with may just have missed a message. We wait until we can tell that it stalls.
        unclear = (m for m in self._holders(awaited) if presence.in_touch_for_s(m, now) and not self._stalls(m, now))
        if any(now < deadlines.last_chance(member) + deadlines.longest_wait_s for member in unclear):
            return ()
        # A dead node must not win just because another seat was the one awaited, so lost seats are accused too. Each
        # gets its own grace time first. A member that has ended has not gone missing.
        lost = [s for s, holder in enumerate(holders) if holder in presence.lost and holder not in presence.ended_at]
        in_grace = [seat for seat in lost if seat not in awaited and presence.lost_for_s(holders[seat], now) < grace_s]
        if in_grace and now < max(deadlines.of(seat, now) for seat in awaited) + grace_s + POLL_S:
            return ()
        return tuple(sorted({*awaited, *lost}.difference(in_grace)))

    def has_evidence(self, accused: Sequence[int], now: float) -> bool:
        """Whether we, and the members that are with us, can find these seats absent."""
        if not self.may_accuse(accused, now):
            return False
        lead = self._lead(self._holders(accused) | self._presence.lost)
        held = self._evidence.current_votes().get(self._charter.tie_breaker)
        tie_broken = held is not None and list(held.vote.accused) == list(accused)
        return lead > 0 or (lead == 0 and (tie_broken or self.saw(accused, now)))

    def hopes_for_tie_break(self, accused: Sequence[int]) -> bool:
        member = self._charter.tie_breaker
        there = member in self._presence.others and member not in self._presence.lost
        return there and self._lead(self._holders(accused)) == 0 and not (self.away.under_way or self._pausing.holding)

    def saw(self, accused: Sequence[int], now: float) -> bool:
        """Whether these are the whole other half of the table, and we know more than that they are silent.

        We know more if each of their nodes went down, or hears us and does not act. This is only for an even split.
        If Ana and Bo accuse Cy at a table of four, Di's vote is needed, since she has no reason to believe the two.
        """
        members = self._holders(accused)
        seen = all(self._is_down(member, now) or self._stalls(member, now) for member in members)
        return seen and self._lead(members) == 0

    def is_sure_of(self, accused: Sequence[int], now: float) -> bool:
        """Whether a member without a seat may break a tie against these seats.

        It votes POLL_S later than the seats do. Say that Ana is cut off from this member, and sees Bo go down. She
        finds Bo absent after the grace time, and can be sure that this member has not yet helped him find her absent.
        """
        lost_s = self._charter.grace_s + POLL_S
        return self.may_accuse(accused, now) and all(
            member not in self._presence.ended_at
            and (self._presence.lost_for_s(member, now) >= lost_s or self._stalls(member, now))
            for member in self._holders(accused)
        )

    def may_accuse(self, accused: Sequence[int], now: float) -> bool:
        """False if the match may have had another ending already, or if these seats may rightly be away."""
        evidence, members = self._evidence, self._holders(accused)
        if self.away.under_way or not self.vote.is_free_for(accused) or not members.isdisjoint(self._pausing.excused):
            return False
        if may_not_have_begun(evidence, members):
            return False
        if self._outage and any(m in self._presence.lost and m not in self._presence.down for m in members):
            return False  # Their silence is not their fault, however many seats we have.
        # The care below is for accidents. After a dispute somebody has cheated, and must not escape by falling silent.
        if (
            evidence.only_seeds_left
            and not evidence.disputed
            and not all(self._stalls(member, now) for member in members)
        ):
            # A lost node may have had every other seed, and with them the true result. We must not contradict that.
            return absent_ending(evidence, accused).winners in ((), ending_by_seeds(evidence).winners)
        return True

    def _holders(self, seats: Sequence[int]) -> set[int]:
        return {self._charter.holders[seat] for seat in seats}

    def _lead(self, against: Collection[int]) -> int:
        """By how many the other members' seats outnumber those of these. A proved cheat is on neither side."""
        cheats = self._evidence.charges()
        holders = (holder for seat, holder in enumerate(self._charter.holders) if seat not in cheats)
        return sum(-1 if holder in against else 1 for holder in holders)

    def _is_down(self, member: int, now: float) -> bool:
        return member in self._presence.down and self._presence.lost_for_s(member, now) >= self._charter.grace_s

    def _stalls(self, member: int, now: float) -> bool:
        """Whether the member hears us and will not act.

        An honest node that has been level with us for a whole turn has acted, since its turn clock plays for it. A
        member that keeps saying that it is behind or ahead gets the longest wait to put that right.
        """
        deadlines, in_touch_s = self._deadlines, self._presence.in_touch_for_s(member, now)
        edition, since = self._level.get(member, (-1, now))
        level = edition == self._evidence.edition and min(in_touch_s, now - since) >= deadlines.turn_s + POLL_S
        return level or min(in_touch_s, now - deadlines.waiting_since) >= deadlines.longest_wait_s
