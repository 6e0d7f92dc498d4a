"""Which members a node stays for after its match has ended."""

from briscola_node.limits import FAREWELL_S, POLL_S
from briscola_node.match.peers.presence import Presence
from briscola_node.match.verdict import Verdict


def owed_ending(verdict: Verdict, presence: Presence, stayed_s: float, now: float) -> tuple[int, ...]:
    """The members that have not ended, and may lack what we hold.

    If we left at once, a player who missed our last seed would have no result until we next met. So we wait for an
    honest player for as long as the grace time allows it to be away. Any other member gets FAREWELL_S, if we hear it.
    """
    ending, charter = verdict.ending, verdict.charter
    excluded = {*ending.absent, *(charge.seat for charge in ending.charges)}
    players = {holder for seat, holder in enumerate(charter.holders) if seat not in excluded}
    patient = ending.reason != "abandoned" and stayed_s <= presence.outages_in_a_row * (charter.grace_s + POLL_S)
    return tuple(
        member
        for member in presence.not_ended
        if (patient and member in players and not presence.told_by_another(member))
        or (stayed_s <= FAREWELL_S and presence.direct(member, now))
    )
