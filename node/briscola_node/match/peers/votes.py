"""Which of the absence votes in a member's status we keep."""

from briscola.v1.table_pb2 import Status
from briscola_node.match.evidence import Evidence
from briscola_node.match.peers.presence import Presence


def hear_votes(evidence: Evidence, presence: Presence, me: int | None, member: int, status: Status, now: float) -> None:
    standing = status.notices.missing[: len(evidence.charter.members)]
    if me is None:
        evidence.forget_votes()  # A watcher knows only what its one member holds.
    elif member in evidence.votes and evidence.votes[member].signed not in standing:
        evidence.withdraw_vote(member)
    for signed in standing:
        vote = evidence.read_vote(signed)
        if vote is None or vote.member == me:
            continue
        # A member that we hear speaks for itself, so nobody can hoard a vote that it has withdrawn.
        passed_on = status.ended or not presence.direct(vote.member, now)
        if vote.member == member or (passed_on and evidence.is_current(vote)):
            evidence.add_vote(vote, signed)
