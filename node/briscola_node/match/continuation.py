"""A match that has lost a node can go on under a new charter, with others in the lost seats.

The lost node's keys lock the stock, so the open round cannot be saved. The old charter ends as any match does by
absence. The new one cites it, and takes over the score of the rounds that were audited. Each is a *part* of the match.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from briscola.v1.game_pb2 import Settings
from briscola.v1.transcript_pb2 import Charter, Continuation
from briscola_node import versions
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.ending import Ending
from briscola_node.match.evidence import Evidence
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Code, Refusal


def lost_seats(evidence: Evidence, ending: Ending) -> tuple[int, ...]:
    """The seats to fill, if the votes are for going on. Empty if the match is to end here."""
    charter, current = evidence.charter, evidence.current_votes()
    # Only seats that are to play on have a say. An accused seat must not get a lost match dealt again.
    votes = [
        vote
        for member, (vote, _) in current.items()
        if vote.go_on and (seats := charter.seats_of(member)) and {*vote.accused, *ending.absent}.isdisjoint(seats)
    ]
    if not votes or not _can_go_on(evidence, ending):
        return ()
    lost = ending.absent or tuple(seat for seat in range(charter.seats) if seat in votes[0].accused)
    return lost if len(lost) < charter.seats else ()


def with_lost_seats(verdict: Verdict) -> Verdict:
    """The verdict with the seats to fill, if its votes are for going on. A node whose own seats are lost fills none."""
    lost = lost_seats(verdict.evidence, verdict.ending)
    ours = verdict.charter.seats_of(verdict.writer)
    return replace(verdict, lost_seats=lost if set(lost).isdisjoint(ours) else ())


def continuing(charter: Charter, verdict: Verdict) -> Charter:
    """A charter with these members and seats, that goes on from an interrupted match."""
    continued = Charter(table_id=charter.table_id, members=charter.members, seats=charter.seats)
    continued.settings.CopyFrom(_continued(verdict.charter.settings))
    continued.protocol_version = versions.CHARTER_VERSION
    continued.continues.CopyFrom(_citation(verdict, verdict.lost_seats))
    return continued


def same_settings(first: Settings, second: Settings) -> bool:
    """Whether two settings are equal, apart from the feature that marks a continued match."""
    return _continued(first) == _continued(second)


def check(charter: CheckedCharter, verdict: Verdict) -> None:
    """Raises Refusal unless the charter goes on from the match that this node has just seen interrupted."""
    if not follows(charter, verdict) or tuple(charter.message.continues.replaced) != verdict.lost_seats:
        raise Refusal("The new charter does not go on from the match as this node recorded it.", Code.NOT_AGREED)


def follows(charter: CheckedCharter, earlier: Verdict) -> bool:
    """Whether the charter takes over the earlier part's settings and score, and every player who was not lost."""
    cited, before = charter.message.continues, earlier.charter
    kept = [seat for seat in range(before.seats) if seat not in cited.replaced]
    return (
        _can_go_on(earlier.evidence, earlier.ending)
        and cited == _citation(earlier, earlier.ending.absent or cited.replaced)
        and same_settings(charter.settings, before.settings)
        and all(_player(charter, seat) == _player(before, seat) for seat in kept)
    )


def _can_go_on(evidence: Evidence, ending: Ending) -> bool:
    """Whether a new charter may continue the match.

    It may not after a resignation or cheating, since that seat has lost. Nor may it in a room, since the chips were
    staked on these players.
    """
    return ending.reason in ("absent", "abandoned") and not (evidence.stopping or evidence.charter.settings.room)


def _citation(verdict: Verdict, replaced: Iterable[int]) -> Continuation:
    transcript, charter = verdict.evidence.transcript, verdict.charter
    deal, (round, hand, rounds_won, totals) = transcript.state.deal, transcript.state.game.carried
    step = deal.deck.passes[0].step if deal.committed else transcript.step
    return Continuation(
        match_id=charter.match_id,
        first_id=charter.first_id,
        parts=charter.message.continues.parts + 1,
        step=step,
        head=transcript.head_before(step),
        round=round,
        hand=hand,
        rounds_won=rounds_won,
        totals=totals,
        replaced=replaced,
    )


def _continued(settings: Settings) -> Settings:
    continued = Settings(requires=[] if versions.CONTINUED in settings.requires else [versions.CONTINUED])
    continued.MergeFrom(settings)
    return continued


def _player(charter: CheckedCharter, seat: int) -> tuple[bytes, str]:
    """A seat's node and name. Its kind may change, as when a bot has taken over from a guest."""
    return charter.member_keys[charter.holders[seat]], charter.names[seat]
