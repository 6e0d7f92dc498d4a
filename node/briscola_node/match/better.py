"""Which of two members' endings of one match rests on better evidence. Nodes that meet again both keep that one."""

from __future__ import annotations

from dataclasses import replace
from enum import IntEnum

from briscola_node.match.ending import has_majority
from briscola_node.match.evidence import Evidence
from briscola_node.match.verdict import Verdict


class Strength(IntEnum):
    """How much an ending's evidence shows."""

    NOTHING = 0  # The nodes lost each other.
    A_FAULT = 1  # A seat has signed away its own chances, but nobody is shown to have won.
    AN_ABSENCE = 2
    PROOF = 3


def strength(verdict: Verdict) -> Strength:
    if not verdict.gave_up:
        return Strength.PROOF
    if verdict.ending.absent:
        return Strength.AN_ABSENCE
    return Strength.A_FAULT if verdict.ending.at_fault else Strength.NOTHING


def convinces_anybody(verdict: Verdict) -> bool:
    """Whether a node that saw nothing of the match can rely on this ending.

    An absence that only half the seats claim is their word against the other half's. It takes the record of an
    absent seat's own node to settle that.
    """
    absent = verdict.ending.absent
    admitted = not set(absent).isdisjoint(verdict.charter.seats_of(verdict.keeper))
    return not absent or admitted or has_majority(verdict.evidence, verdict.ending)


def acceptable(theirs: Verdict, me: int, ours: Evidence | None, *, was_away: bool) -> bool:
    """Whether a member can take another's ending for its own. `ours` is what it holds of the match itself."""
    ending = theirs.ending
    if not theirs.gave_up:
        return True
    if ours and not ours.charges().keys() <= {charge.seat for charge in ending.charges}:
        return False  # It leaves out a cheat that we have caught.
    if not ending.absent:
        return True
    # Votes can be kept and shown later. They are spent if every voter has played on since.
    if ours and all(ours.transcript.last_steps.get(seat, 0) > ending.step for seat in ending.claimed_by):
        return False
    seats = theirs.charter.seats_of(me)
    if not set(ending.absent).isdisjoint(seats):
        return was_away or has_majority(theirs.evidence, ending)
    return convinces_anybody(theirs) or (bool(seats) and me in theirs.evidence.current_votes())


def improved(ours: Verdict, theirs: Verdict) -> Verdict | None:
    """What our record should say now that we have seen another member's. None if it stays as it is."""
    assert ours.keeper is not None
    if not ours.provisional or theirs.charter.match_id != ours.charter.match_id or strength(theirs) <= strength(ours):
        return None
    if not acceptable(theirs, ours.keeper, ours.evidence, was_away=ours.was_away):
        return None
    better = adopted(theirs, ours.keeper, was_away=ours.was_away)
    # If we gave the match up, we have still lost it where the better record names no winner.
    return replace(better, ended_at_ms=ours.ended_at_ms, keeper_left=ours.keeper_left and better.gave_up)


def adopted(theirs: Verdict, me: int | None, *, was_away: bool) -> Verdict:
    """Another member's ending, as our own record holds it."""
    unproved = theirs.gave_up
    return replace(theirs, keeper=me, keeper_left=False, provisional=unproved, was_away=was_away and unproved)
