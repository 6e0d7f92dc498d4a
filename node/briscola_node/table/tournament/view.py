"""A tournament as its clients see it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set

from briscola.v1.tournament_pb2 import Contender, Pairing, Tournament
from briscola_node import limits
from briscola_node.names import is_name, tidy
from briscola_node.table.state import ID_CHARACTERS, MOST_ENTRANTS, MOST_PEOPLE
from briscola_node.table.tournament import calling, entering, pairings, standings
from briscola_node.table.tournament.course import UNDER_WAY
from briscola_node.table.tournament.plan import FORMATS, KNOCKOUT, SWISS

SHOWN_DECISIONS = 50
# Each kind of decision, and how many names it has.
_DECISIONS = {"admitted": 1, "withdrawn": 1, "absent": 1, "replaced": 2, "walkover": 2}
_DECISIONS |= dict.fromkeys(("paused", "resumed", "called_off"), 0)


def in_full(results: Tournament) -> Tournament:
    """With the ranking and the progress worked out."""
    view = Tournament()
    view.CopyFrom(results)
    view.ranking.extend(standings.ranking(results))
    view.round = pairings.present_round(results)
    view.rounds = results.plan.games if results.plan.format == SWISS else pairings.last_round(results)
    view.played, view.planned = standings.progress(results)
    return view


def for_screens(
    results: Tournament, waiting: Sequence[Contender], here: Set[str], tables: Mapping[int, int], people_a_side: int
) -> Tournament:
    """`here` has the ids of the people who are not away, and `tables` the table of each pairing that is called."""
    view = in_full(results)
    view.waiting.extend(waiting)
    del view.decisions[:-SHOWN_DECISIONS], view.pairings[:]
    view.pairings.extend(_worth_showing(results, tables))
    for pairing in view.pairings:
        pairing.table = tables.get(pairing.number, 0)
    for entrant in view.entrants:
        for member in entrant.members:
            member.away = member.person not in here
    players = sum(not one.resting for one in waiting)
    if results.state == "gathering" and (why := entering.obstacle(players, people_a_side)):
        view.cannot_start.CopyFrom(why.text)
    return view


def is_sound(view: Tournament) -> bool:
    """Whether a tournament from another node makes sense, so that no screen is surprised by it."""
    entrants = len(view.entrants)
    if entrants > MOST_ENTRANTS or len(view.waiting) > MOST_PEOPLE or len(view.pairings) > 2 * MOST_ENTRANTS:
        return False
    people = [*view.waiting, *(member for entrant in view.entrants for member in entrant.members)]
    return (
        view.plan.format in FORMATS
        and view.state in ("gathering", *UNDER_WAY, *standings.ENDED)
        and all(len(entrant.members) in (1, 2) for entrant in view.entrants)
        and all(is_name(one.name) and len(one.person) <= ID_CHARACTERS for one in people)
        and all(len(one.sides) == 2 and 0 < one.round <= view.rounds for one in view.pairings)
        and all(
            pairings.UNDECIDED <= entrant < entrants
            for one in view.pairings
            for entrant in (*pairings.entrants_in(one), one.winner)
        )
        and view.round <= view.rounds <= MOST_ENTRANTS**2
        and sorted(line.entrant for line in view.ranking) == list(range(entrants))
        and all(0 <= figure < 2**32 for line in view.ranking for figure in (line.points, line.opposition))
        and len(view.decisions) <= SHOWN_DECISIONS
        and all(_DECISIONS.get(one.kind) == len(one.names) for one in view.decisions)
        and all(_is_names(name) for one in view.decisions for name in one.names)
        and view.cannot_start.ByteSize() <= limits.NOTE_BYTES
    )


def _is_names(text: str) -> bool:
    return len(text) <= 3 * limits.NAME_CHARACTERS and tidy(text) == text


def _worth_showing(results: Tournament, called: Mapping[int, int]) -> list[Pairing]:
    """A round robin has up to two thousand pairings, which are too many to send after every match."""
    if results.plan.format == KNOCKOUT:
        return list(results.pairings)
    if results.plan.format == SWISS:
        round = pairings.last_round(results)
        return [pairing for pairing in results.pairings if pairing.round == round]
    shown, told = [results.pairings[number - 1] for number in called], set[int]()
    for pairing in calling.queue(results):
        if pairing.number not in called and not told.issuperset(pairings.entrants_in(pairing)):
            shown.append(pairing)
            told.update(pairings.entrants_in(pairing))
    return shown
