"""What the organiser can decide. A refused ruling raises Refusal, and the caller throws the draft away."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from briscola.v1.tournament_pb2 import Contender, Entrant, Replacement, Ruling, Tournament, Walkover
from briscola_node.names import unique_name
from briscola_node.refusal import Code, Refusal
from briscola_node.table.tournament import course, pairings
from briscola_node.table.tournament.entering import entrant_of
from briscola_node.table.tournament.pairings import name_of
from briscola_node.table.tournament.plan import check_size
from briscola_node.table.tournament.standings import ENDED

MOST_DECISIONS = 1000  # Far more than any evening needs. Without a limit, the stored file would have none.


def carry_out(draft: Tournament, ruling: Ruling, waiting: Sequence[Contender]) -> None:
    """`waiting` are those at the table who are not among the entrants."""
    kind, comers = ruling.WhichOneof("kind"), {one.person: one for one in waiting}
    if draft.state in ENDED:
        raise is_over()
    if kind == "call_off" and ruling.call_off:
        draft.state = "called_off"
        course.note(draft, "called_off")
        return
    if draft.state == "gathering":
        raise Refusal("The tournament has not started.", Code.NOT_STARTED)
    if len(draft.decisions) >= MOST_DECISIONS:
        raise Refusal("A tournament takes at most {most} decisions.", Code.NOT_ALLOWED, most=MOST_DECISIONS)
    match kind:
        case "admit":
            _admit(draft, ruling.admit.people, comers)
        case "withdraw":
            entrant, _ = _entered(draft, ruling.withdraw)
            entrant.withdrawn = True
            course.note(draft, "withdrawn", name_of(entrant))
        case "replace":
            _replace(draft, ruling.replace, comers)
        case "walkover":
            _award(draft, ruling.walkover)
        case "pause":
            _pause(draft, ruling.pause)
        case _:
            raise Refusal("Say what to change at the table.", Code.BAD_REQUEST)


def is_over() -> Refusal:
    return Refusal("The tournament is over.", Code.MATCH_OVER)


def _admit(draft: Tournament, people: Sequence[str], comers: Mapping[str, Contender]) -> None:
    if not len(people) == len(set(people)) == len(draft.entrants[0].members):
        raise Refusal("Name one latecomer, or the two of a couple.", Code.BAD_REQUEST)
    entrant = entrant_of([_comer(comers, person) for person in people])
    check_size(len(draft.entrants) + 1)
    # The table forgets somebody who has left, and may have given that entrant's name to the latecomer.
    taken = [member.name for other in draft.entrants for member in other.members]
    for member in entrant.members:
        member.name = unique_name(member.name, taken)
        taken.append(member.name)
    draft.entrants.append(entrant)
    course.FORMATS[draft.plan.format].admit(draft, len(draft.entrants) - 1)
    course.note(draft, "admitted", name_of(entrant))


def _replace(draft: Tournament, replacement: Replacement, comers: Mapping[str, Contender]) -> None:
    comer = _comer(comers, replacement.by)
    _, member = _entered(draft, replacement.person)
    member.person, member.program = comer.person, comer.program
    course.note(draft, "replaced", member.name, comer.name)


def _award(draft: Tournament, walkover: Walkover) -> None:
    pairing = draft.pairings[walkover.pairing - 1] if 0 < walkover.pairing <= len(draft.pairings) else None
    if pairing is None or walkover.winner not in (pair := pairings.entrants_in(pairing)):
        raise Refusal("There is no such pairing.", Code.NOT_FOUND)
    if pairing.done:
        raise Refusal("That pairing is decided already.", Code.MATCH_OVER)
    if not pairings.is_playable(pairing):
        raise Refusal("The opponent is not known yet.", Code.NOT_STARTED)
    loser = 1 - pair.index(walkover.winner)
    course.note(draft, "walkover", name_of(draft.entrants[walkover.winner]), name_of(draft.entrants[pair[loser]]))
    pairings.forfeit_rest(draft, pairing, [loser])


def _pause(draft: Tournament, pause: bool) -> None:
    if pause and draft.state == "paused":
        raise Refusal("The tournament is paused already.", Code.PAUSED)
    if not pause and draft.state != "paused":
        raise Refusal("The tournament is not paused.", Code.BAD_REQUEST)
    draft.state = "paused" if pause else "playing"
    course.note(draft, "paused" if pause else "resumed")


def _entered(draft: Tournament, person: str) -> tuple[Entrant, Contender]:
    for entrant in draft.entrants:
        for member in entrant.members:
            if member.person == person and entrant.withdrawn:
                raise Refusal("{name} has been withdrawn already.", Code.NOT_FOUND, name=member.name)
            if member.person == person:
                return entrant, member
    raise Refusal("That person is not in the tournament.", Code.NOT_FOUND)


def _comer(comers: Mapping[str, Contender], person: str) -> Contender:
    if person not in comers:
        raise Refusal("That person is not waiting to play.", Code.NOT_FOUND)
    return comers[person]
