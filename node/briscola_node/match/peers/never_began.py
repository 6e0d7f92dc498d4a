"""A match may have begun at one node and never at another.

A node begins once it holds every member's signature of the charter. Say that Ana gets Bo's, and Bo's link fails before
he gets hers. Ana's match has begun. Bo's node waits a while, and then leaves with no record and pays no stake. If Ana
found him absent, she would win chips that nobody lost. So such a match ends with no result, without asking her.
"""

from collections.abc import Iterable, Mapping

from briscola.v1.table_pb2 import Status
from briscola_node.match.evidence import Evidence


def may_not_have_begun(evidence: Evidence, members: Iterable[int]) -> bool:
    """Whether one of these members has signed no action or stop, and so may never have held every signature."""
    signers = {evidence.charter.holders[seat] for seat in (*evidence.transcript.last_steps, *evidence.stops)}
    return not signers.issuperset(members)


def left_in_first_step(evidence: Evidence, last_words: Mapping[int, Status]) -> bool:
    """Whether a seat's node has given up in step 1, as it must if it thinks that another node never began.

    `last_words` has the status with which each member gave up. Such a node has seen no card, so we lose nothing by
    ending with no result too: it could have had the same by never signing at all.
    """
    acted = evidence.transcript.last_steps
    early = (evidence.charter.seats_of(member) for member, status in last_words.items() if status.step == 1)
    return not evidence.stopping and any(seats and all(acted.get(seat, 0) <= 1 for seat in seats) for seats in early)
