"""What comes after a match: who plays next, and at the end of the evening who has won it."""

from __future__ import annotations

from typing import NamedTuple

from briscola_client.text.language import _, listed, ngettext
from briscola_client.view.evening import EveningView, name_of
from briscola_client.view.evening_words import ScoreRow, bench_line, score_line, score_rows
from briscola_client.view.tournament import PODIUM


class Finale(NamedTuple):
    """The standings of an evening that is over."""

    headline: str
    podium: list[ScoreRow]
    score: list[ScoreRow]


def _has_next_match(view: EveningView) -> bool:
    return view.table.options.start == "host" and not view.table.ended


def own_next_line(view: EveningView) -> str:
    """What happens to the viewer next, for a match's result. Empty until the table has changed the seats."""
    if not (_has_next_match(view) and view.between_matches and (you := view.you)):
        return ""
    if not you.HasField("seat"):
        return bench_line(view)
    side = next((side.seats for side in view.table.sides if you.seat in side.seats), ())
    others = [person for person in view.seats if person and person.id != you.id]
    if partners := [name_of(person) for person in others if person.seat in side]:
        return _("You play the next match, with {names}.", names=listed(partners))
    if len(others) == 1 and len(view.seats) == 2:
        return _("You play the next match, against {name}.", name=name_of(others[0]))
    return _("You play the next match.")


def up_next_line(view: EveningView) -> str:
    """For the whole room. During a match, who will come off the bench; after it, who plays whom."""
    if not _has_next_match(view):
        return ""
    if not view.between_matches:
        winners = min((len(side.seats) for side in view.table.sides), default=0)
        free = {"winners_stay": len(view.seats) - winners, "take_turns": len(view.seats)}.get(view.rotation, 0)
        coming = view.in_line[:free]
        return _("Up next: {names}.", names=listed(map(name_of, coming))) if coming else ""
    names = [name_of(person) for person in view.seats if person]
    if len(names) < len(view.seats):
        return ""
    if len(view.table.sides) != 2:
        return _("Up next: {names}.", names=listed(names))
    one, other = (listed(names[seat] for seat in side.seats) for side in view.table.sides)
    return _("Up next: {one} against {other}.", one=one, other=other)


def finale(view: EveningView) -> Finale | None:
    """None until the host has ended the evening, and if nobody won a match."""
    rows = score_rows(view)
    podium = [row for row in rows if row.place <= PODIUM and row.won]
    if not (view.table.ended and podium):
        return None
    first = [row.name for row in podium if row.place == 1]
    headline = ngettext("{names} wins the evening!", "{names} share the evening!", len(first), names=listed(first))
    return Finale(headline, podium, rows)


def finale_lines(view: EveningView) -> list[str]:
    return [over.headline, score_line(view)] if (over := finale(view)) else []
