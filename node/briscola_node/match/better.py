"""Which of two members' endings of one match rests on better evidence. Nodes that meet again both keep that one."""

from __future__ import annotations

from dataclasses import replace
from enum import IntEnum

from briscola_node.match.continuation import with_lost_seats
from briscola_node.match.ending import has_majority
from briscola_node.match.evidence import Evidence
from briscola_node.match.verdict import Verdict


class Strength(IntEnum):
    """How much an ending's evidence shows."""

    NOTHING = 0  # The nodes lost each other, and nobody is at fault.
    A_FAULT = 1  # A seat has resigned or cheated, but nobody is shown to have won.
    AN_ABSENCE = 2
    PROOF = 3


def strength(verdict: Verdict) -> Strength:
    if not verdict.gave_up:
        return Strength.PROOF
    if verdict.ending.absent:
        return Strength.AN_ABSENCE
    return Strength.A_FAULT if verdict.ending.at_fault else Strength.NOTHING


def is_decisive(verdict: Verdict) -> bool:
    """Whether the ending is proved, or finds a seat absent. Any other only says that its node stopped waiting."""
    return strength(verdict) >= Strength.AN_ABSENCE


def convinces_anybody(verdict: Verdict) -> bool:
    """Whether a node that saw nothing of the match can rely on this ending.

    If Ana's record says that Bo was absent from their match of two, that is only her word against his. It convinces
    nobody else. Bo's own record of the same absence does, and so does a claim by a majority.
    """
    absent = verdict.ending.absent
    admitted = not set(absent).isdisjoint(verdict.charter.seats_of(verdict.writer))
    return not absent or admitted or has_majority(verdict.evidence, verdict.ending)


def acceptable(theirs: Verdict, me: int, ours: Evidence | None, *, was_away: bool) -> bool:
    """Whether a member can take another's ending for its own. `ours` is what it holds of the match itself."""
    ending = theirs.ending
    if not theirs.gave_up:
        return True
    if ours and not ours.charges().keys() <= {charge.seat for charge in ending.charges}:
        return False  # Their ending leaves out a cheat that we have caught.
    if not ending.absent:
        return True
    # A member could keep old votes and show them later. So votes no longer count once every voter has played on.
    if ours and all(ours.transcript.last_steps.get(seat, 0) > ending.step for seat in ending.claimed_by):
        return False
    seats = theirs.charter.seats_of(me)
    if not set(ending.absent).isdisjoint(seats):
        return was_away or has_majority(theirs.evidence, ending)
    return convinces_anybody(theirs) or (bool(seats) and me in theirs.evidence.current_votes())


def improved(ours: Verdict, theirs: Verdict) -> Verdict | None:
    """What our record should say now that we have seen another member's. None if it stays as it is."""
    assert ours.writer is not None
    if not ours.provisional or theirs.charter.match_id != ours.charter.match_id or strength(theirs) <= strength(ours):
        return None
    if not acceptable(theirs, ours.writer, ours.evidence, was_away=ours.was_away):
        return None
    better = adopted(theirs, ours.writer, was_away=ours.was_away)
    # If we gave the match up, we have still lost it where the better record names no winner.
    return replace(better, ended_at_ms=ours.ended_at_ms, writer_left=ours.writer_left and better.gave_up)


def taken_over(theirs: Verdict, me: int, ours: Evidence, *, was_away: bool) -> Verdict | None:
    """The verdict with which a member that is still in the match ends, if it can accept this other member's."""
    if not acceptable(theirs, me, ours, was_away=was_away):
        return None
    return with_lost_seats(adopted(theirs, me, was_away=was_away))


def adopted(theirs: Verdict, me: int | None, *, was_away: bool) -> Verdict:
    """Another member's ending, as our own record holds it."""
    unproved = theirs.gave_up
    return replace(theirs, writer=me, writer_left=False, provisional=unproved, was_away=was_away and unproved)
