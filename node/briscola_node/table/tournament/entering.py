"""From the people at a tournament's table to its entrants."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from briscola.v1.keeping_pb2 import TableState
from briscola.v1.tournament_pb2 import Contender, Entrant, Tournament
from briscola_node.refusal import Code, Refusal
from briscola_node.table.state import MOST_ENTRANTS, bench


def waiting(tournament: Tournament, state: TableState) -> list[Contender]:
    """Those who have come to play and are not among the entrants, in the order in which they came.

    A phone that waits is usually asleep, so a guest counts even when away. Somebody whose node is lost does not.
    """
    entered = {member.person for entrant in tournament.entrants for member in entrant.members}
    lost = {node.key for node in state.nodes if node.away}
    people = [one for one in bench(state) if (one.ready or one.escorted) and one.id not in entered]
    ids = {one.name.casefold(): one.id for one in people}
    return [
        Contender(
            person=one.id,
            name=one.name,
            program=one.kind == "bot" or not one.escorted,
            away=one.away,
            resting=one.resting,
            partner=ids.get(one.partner, ""),
        )
        for one in people
        if one.node not in lost
    ]


def obstacle(players: int, people_a_side: int) -> Refusal | None:
    """Why a tournament cannot start with so many people."""
    if players < 2 * people_a_side:
        return Refusal("It takes at least {least} players to start.", Code.NOT_READY, least=2 * people_a_side)
    if players > MOST_ENTRANTS * people_a_side:
        return Refusal("A tournament has 2 to {most} entrants.", Code.TABLE_FULL, most=MOST_ENTRANTS)
    if players % people_a_side:
        return Refusal("One player has no partner. Wait for another, or add a bot.", Code.NOT_READY)
    return None


def chosen_couples(players: Sequence[Contender]) -> list[tuple[Contender, Contender]]:
    """First those who have named each other, and then those who have named somebody who has named nobody."""
    free, couples = {one.person: one for one in players}, []
    for mutual in (True, False):
        for one in players:
            other = free.get(one.partner)
            if other and other is not one and one.person in free and other.partner == (one.person if mutual else ""):
                couples.append((free.pop(one.person), free.pop(other.person)))
    return couples


def entrants_of(shuffled: Sequence[Contender], people_a_side: int) -> list[Entrant]:
    """Those who have no partner of their choice get the next one in the list."""
    if people_a_side == 1:
        return [entrant_of([one]) for one in shuffled]
    couples = chosen_couples(shuffled)
    paired = {one.person for couple in couples for one in couple}
    rest = [one for one in shuffled if one.person not in paired]
    return list(map(entrant_of, [*couples, *zip(rest[::2], rest[1::2], strict=True)]))


def entrant_of(people: Iterable[Contender]) -> Entrant:
    return Entrant(members=[Contender(person=one.person, name=one.name, program=one.program) for one in people])
