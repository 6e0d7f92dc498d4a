"""Which pairings are to be played next, and when programs that are away forfeit theirs."""

from __future__ import annotations

from collections.abc import Collection, Set

from briscola.v1.tournament_pb2 import Pairing, Tournament
from briscola_node.table.tournament import course, pairings
from briscola_node.table.tournament.pairings import entrants_in


def queue(tournament: Tournament) -> list[Pairing]:
    """Every pair meets once before any pair meets again."""
    return sorted(filter(pairings.is_playable, tournament.pairings), key=lambda one: (one.played, one.round))


def to_call(tournament: Tournament, called: Collection[int], missing: Set[int]) -> list[Pairing]:
    """The pairings to add to those that are `called`, which are given by number. The `missing` entrants are left out.

    Programs play whichever opponent is free. People keep to the order, because they have been told whom they meet next.
    """
    held = {entrant for number in called for entrant in entrants_in(tournament.pairings[number - 1])}
    people = {number for number, entrant in enumerate(tournament.entrants) if not pairings.is_program(entrant)}
    calling = []
    for pairing in queue(tournament):
        pair = entrants_in(pairing)
        if not missing.isdisjoint(pair):
            continue
        if held.isdisjoint(pair):
            calling.append(pairing)
            held.update(pair)
        elif people.issuperset(pair):
            held.update(pair)
    return calling


def given_up(tournament: Tournament, missing: Set[int], lost: Set[int]) -> list[Pairing]:
    """The pairings that the `lost` programs forfeit: none, while any other could be played.

    The lost are those of the `missing` who have been away for too long.
    """
    left = queue(tournament)
    hopeless = (not lost.isdisjoint(pair) and (missing - lost).isdisjoint(pair) for pair in map(entrants_in, left))
    return left if all(hopeless) else []


def forfeit_absent(tournament: Tournament, pairing: Pairing, absent: Set[int], *, rest: bool) -> None:
    """The absent programs lose the pairing's next match, or the `rest` of them. Each is noted only once."""
    noted = {decision.names[0] for decision in tournament.decisions if decision.kind == "absent"}
    losers = [side for side, entrant in enumerate(entrants_in(pairing)) if entrant in absent]
    for side in losers:
        if (name := pairings.name_of(tournament.entrants[pairing.sides[side].entrant])) not in noted:
            course.note(tournament, "absent", name)
    (pairings.forfeit_rest if rest else pairings.forfeit_match)(tournament, pairing, losers)
