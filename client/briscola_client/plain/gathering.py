"""An evening as lines of text: its people, what it waits for between matches, and a league's standings."""

from __future__ import annotations

from briscola_client.plain import tournament
from briscola_client.plain.vocabulary import typed_word
from briscola_client.text.language import _, ngettext
from briscola_client.view import cast, evening_words, lost_seats
from briscola_client.view.evening import EveningView, name_of
from briscola_client.view.fold import sides_from
from briscola_client.view.table import TableView


def people(shown: EveningView) -> list[str]:
    sides, lines = TableView(sides=sides_from(shown.table.sides)), []
    for seat, person in enumerate(shown.seats):
        notes = [sides.side_name(sides.side_of(seat)) if sides.has_partners else ""]
        name = name_of(person) if person else _("(free)")
        if person and (bot := cast.character(person.name, person.kind)):
            name, notes = bot.name, [bot.level, *notes]
        if person:
            role = _("host") if person.id == shown.table.host else _("deputy") if person.deputy else ""
            notes += [role, evening_words.status(shown, person)]
        lines.append(f"  {seat + 1}. {_with(name, notes)}")
    return lines + bench(shown)


def bench(shown: EveningView) -> list[str]:
    names = ", ".join(_with(name_of(person), [evening_words.status(shown, person)]) for person in shown.bench)
    lines = [_("On the bench: {names}.", names=names) if names else "", evening_words.watchers_line(shown)]
    return [line for line in lines if line]


def _with(name: str, notes: list[str]) -> str:
    return f"{name} ({', '.join(filter(None, notes))})" if any(notes) else name


def awaited(shown: EveningView) -> list[str]:
    """Between matches, what the table is waiting for and what the user can do about it."""
    if board := shown.board:
        return tournament.awaited(board)
    if shown.table.ended or (shown.table.state != "between" and not shown.is_league):
        return []
    lines, you = [evening_words.headline(shown)], shown.you
    if shown.can_start and not shown.is_league:
        awaits = lines if evening_words.not_ready(shown) else []
        return [*awaits, _("Type start when you like, or help to see what you can change.")]
    if you and you.HasField("seat") and not (you.ready or shown.hosting or you.barred):
        lines += [evening_words.stake_line(shown), _("Type ready to play, or quit to leave.")]
    return [line for line in lines if line]


def verb_for(option: lost_seats.Option) -> str:
    """The command that gives this answer. Declining a seat has only its number."""
    verbs = {"wait": "wait", "bot": "replace", "person": "replace", "take_win": "win", "void": "void"}
    return "ready" if option.change.ready else verbs.get(option.change.choose.WhichOneof("kind") or "", "")


def choices(view: TableView) -> list[str]:
    """What there is to know about a lost player's seat and the answers that the user may give."""
    if (asked := lost_seats.question(view)) is None:
        return []
    lines = [*asked.notes, *[_("Type choose and a number, or the words in brackets:")] * bool(asked.options)]
    for number, option in enumerate(asked.options, 1):
        person = view.evening.person(option.change.choose.person) if option.change.choose.person else None
        words = f"{typed_word(verb_for(option))} {name_of(person) if person else ''}".strip()
        lines.append(f"  {number}. {_with(option.label, [words])}")
    return [*lines, _("To leave and resume later, type quit.")] if asked.may_leave else lines


def standings(shown: EveningView, most: int | None = None) -> list[str]:
    if board := shown.board:
        return tournament.ranking(board)[:most]
    lines = []
    for row in evening_words.standing_rows(shown)[:most]:
        games = ngettext("{n} game", "{n} games", row.games)
        won = _("{score} won, rating {rating}", score=row.score, rating=row.rating) if row.games else ""
        lines.append(f"  {row.place}. {row.name}: {', '.join(filter(None, (games, won, row.note)))}")
    return lines
