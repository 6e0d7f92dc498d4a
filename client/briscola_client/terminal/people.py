"""The people at a table, as rows of a list, and what the user may do with each."""

from __future__ import annotations

from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from briscola.v1.evening_pb2 import Change, Deputy, GiveSeat, Person, Place, SamePerson
from briscola_client.text.language import _, listed
from briscola_client.view import cast, evening_words, tournament
from briscola_client.view.evening import EveningView, name_of
from briscola_client.view.fold import sides_from
from briscola_client.view.table import TableView
from briscola_client.view.tournament import TournamentView
from briscola_node.limits import NAME_CHARACTERS
from briscola_node.table.tournament.plan import KNOCKOUT


class Row(NamedTuple):
    text: str
    # A free seat has no person, and somebody on the bench no seat.
    seat: int | None
    person: Person | None


class Deed(NamedTuple):
    """Something that may be done with a row: a change to the table, or a bot for its seat."""

    label: str
    change: Change | None = None
    bot: str = ""


def rows(view: EveningView) -> list[Row]:
    """The seats, the bench, the watchers and those who have left, each with the matches won this evening."""
    sides = TableView(sides=sides_from(view.table.sides))
    seated = [
        (f"{seat + 1}  {sides.side_name(sides.side_of(seat)) if sides.has_partners else ''}".strip(), seat, person)
        for seat, person in enumerate(view.seats)
    ]
    others = [("", None, each) for each in (*view.watchers, *view.gone)]
    places = [*seated, *((_("Bench"), None, each) for each in view.bench), *others]
    indent = max((cell_len(place) for place, _seat, _person in places), default=0)
    width = min(NAME_CHARACTERS, max((cell_len(name_of(each)) for *_place, each in places if each), default=0))
    return [
        Row(f"{set_cell_size(place, indent)}  {_about(view, person, width)}".rstrip(), seat, person)
        for place, seat, person in places
    ]


def _about(view: EveningView, person: Person | None, width: int) -> str:
    if person is None:
        return f"· {_('free')} ·"
    won = next((line.won for line in view.table.score if line.person == person.id), 0)
    notes = [
        _("you") if person.id == view.table.you else "",
        _("host") if person.id == view.table.host else {"bot": _("bot"), "guest": _("guest")}.get(person.kind, ""),
        _("deputy") if person.deputy else "",
        evening_words.status(view, person),
    ]
    wins = f"★ {won:<2}  " if view.table.matches else ""
    return f"{set_cell_size(name_of(person), width)}  {wins}{', '.join(filter(None, notes))}"


def deeds(view: EveningView, row: Row) -> list[Deed]:
    if (person := row.person) is None:
        return _moves(view, row)
    return [*_about_namesake(view, person), *_moves(view, row), *_appointing(view, person)]


def _about_namesake(view: EveningView, person: Person) -> list[Deed]:
    if person not in view.namesakes or (old := view.person(person.namesake)) is None:
        return []
    answers = (_("This is {name}, on another phone", name=name_of(old)), True), (_("This is somebody else"), False)
    return [Deed(label, Change(same_person=SamePerson(person=person.id, same=same))) for label, same in answers]


def _appointing(view: EveningView, person: Person) -> list[Deed]:
    name, change = name_of(person), Change(deputy=Deputy(person=person.id, appointed=not person.deputy))
    label = (
        _("Stop {name} running the evening", name=name) if person.deputy else _("Let {name} run the evening", name=name)
    )
    return [Deed(label, change)] if view.may_appoint(person) else []


def _moves(view: EveningView, row: Row) -> list[Deed]:
    person = row.person
    if person and person.left:
        return []
    if person and person.kind == "watcher":
        return [_removing(person)] if view.hosting else []
    if view.between_matches:
        return _for_person(view, person) if person else _for_free_seat(view, row.seat)
    if person and view.may_give(person):
        return _giving(view, person.seat)
    return _on_the_bench(person) if person and person == view.you and row.seat is None else []


def _move(person: Person, seat: int | None, *, wait: bool = False) -> Change:
    return Change(place=Place(person=person.id, seat=seat, wait=wait))


def _for_free_seat(view: EveningView, seat: int | None) -> list[Deed]:
    you = view.you
    if you is None or you.kind == "watcher":
        return []
    others = [person for person in view.bench if person != you] if view.runs else []
    return [
        Deed(_("Sit here"), _move(you, seat)),
        *(Deed(_("Give it to {name}", name=name_of(person)), _move(person, seat)) for person in others),
        *(Deed(_("Add a bot: {level}", level=level), bot=bot) for bot, level in cast.levels().items()),
    ]


def _for_person(view: EveningView, person: Person) -> list[Deed]:
    own, found = person == view.you, []
    for seat, other in enumerate(view.seats):
        if other is None and (own or view.runs):
            found.append(Deed(_("Move to seat {seat}", seat=seat + 1), _move(person, seat)))
        elif other and other != person and view.runs:
            found.append(Deed(_("Swap with {name}", name=name_of(other)), _move(person, seat)))
    if person.kind != "bot" and (own or view.runs):
        seated = person.HasField("seat")
        found += [Deed(_("Move to the bench"), _move(person, None))] if seated else _on_the_bench(person)
    if not own and (view.hosting or (person.local and person.kind in ("guest", "bot"))):
        found.append(_removing(person))
    return found


def _removing(person: Person) -> Deed:
    return Deed(_("Remove {name}", name=name_of(person)), Change(remove=person.id))


def _on_the_bench(person: Person) -> list[Deed]:
    label = _("Wait for a seat") if person.resting else _("Just watch")
    return [Deed(label, _move(person, None, wait=person.resting))]


def _giving(view: EveningView, seat: int) -> list[Deed]:
    return [
        *(
            Deed(
                _("Give the seat to {name}", name=name_of(each)), Change(give_seat=GiveSeat(seat=seat, person=each.id))
            )
            for each in view.takers
        ),
        Deed(_("Give the seat to a bot"), Change(give_seat=GiveSeat(seat=seat, bot=cast.STAND_IN))),
    ]


def board(view: TournamentView) -> list[str]:
    """A tournament's tables, and then its bracket or its ranking. Before the start, those who have entered."""
    waiting = tournament.roster(view)
    if view.gathering:
        return waiting
    lines = [*map(tournament.table_line, tournament.table_rows(view)), tournament.byes_line(view)]
    lines.append(_("Waiting to play: {names}.", names=listed(waiting)) if waiting and view.under_way else "")
    lines = [line for line in lines if line]
    for stage in [] if view.ended else tournament.bracket(view):
        pairings = [slots for slots in stage.pairings if any(slot.name for slot in slots)]
        lines += [stage.title, *(f"  {' - '.join(map(_slot, slots))}" for slots in pairings)] if pairings else []
    if view.tournament.plan.format == KNOCKOUT and not view.ended:
        return lines
    rows = tournament.ranking_rows(view)
    width = min(2 * NAME_CHARACTERS, max((cell_len(row.name) for row in rows), default=0))
    heading = ("", "", _("Points"), _("Games"), _("Tie-break") if rows and rows[0].opposition else "", "", False)
    return lines + [
        f"{place:>2} {set_cell_size(name, width)} {points:>7} {games:>8} {opposition:>10}  {note}".rstrip()
        for place, name, points, games, opposition, note, _yours in (heading, *rows)
    ]


def _slot(slot: tournament.Slot) -> str:
    return " ".join(filter(None, ("★" * slot.won, slot.name or "…", slot.figure and f"({slot.figure})")))


def standings(view: EveningView) -> list[str]:
    """A league's table, under its headings. Until its first result, those who have joined."""
    lines = evening_words.standing_rows(view)
    if not lines:
        return [name_of(person) for person in view.bench if person.id != view.table.host]
    width = min(NAME_CHARACTERS, max(cell_len(line.name) for line in lines))
    heading = ("", "", _("Games"), _("% won"), "Elo", "")
    return [
        f"{place:>2} {set_cell_size(name, width)} {games:>8} {score:>7} {rating:>5}  {note}".rstrip()
        for place, name, games, score, rating, note in (heading, *lines)
    ]
