"""What has changed at an evening, for the screens that tell it line by line."""

from __future__ import annotations

from briscola.v1.evening_pb2 import Person
from briscola_client.text.language import _
from briscola_client.text.phrases import terms
from briscola_client.view import tournament as tournament_words
from briscola_client.view.evening import EveningView, name_of
from briscola_client.view.evening_words import (
    ROTATIONS,
    bench_line,
    namesake_question,
    own_trouble,
    score_line,
    stake_line,
    watchers_line,
)


def news(before: EveningView, view: EveningView) -> list[str]:
    """What has changed between two views, a sentence to a line."""
    if view.table.options.HasField("tournament"):
        return tournament_words.news(before.board, view.board) if view.board else []
    if not before.lasts:
        return [line for line in (_own_place(view), own_trouble(view), watchers_line(view), score_line(view)) if line]
    lines = [line for person in view.table.people if (line := _of_person(before, view, person))]
    if view.table.host != before.table.host and (host := view.person(view.table.host)):
        lines.append(
            _("You now host the table.") if view.hosting else _("{name} now hosts the table.", name=name_of(host))
        )
    if view.settings != before.settings and view.between_matches and before.between_matches:
        lines += [_("The next match: {terms}.", terms=terms(view.settings)), stake_line(view)]
    if view.rotation != before.rotation and view.rotation in ROTATIONS:
        lines.append(_(ROTATIONS[view.rotation][1]))
    if own_trouble(view) != own_trouble(before):
        lines.append(own_trouble(view))
    asked = {person.id for person in before.namesakes}
    lines += [namesake_question(view, person) for person in view.namesakes if person.id not in asked]
    if view.table.matches != before.table.matches:
        lines.append(score_line(view))
    return [line for line in lines if line]


def _own_place(view: EveningView) -> str:
    if (you := view.you) is None or not you.HasField("seat"):
        return bench_line(view)
    return _("You sit in seat {seat}, as {name}.", seat=you.seat + 1, name=name_of(you))


def _of_person(before: EveningView, view: EveningView, person: Person) -> str:
    was, name, own = before.person(person.id), name_of(person), person.id == view.table.you
    if person.kind == "watcher":
        arrives = person in view.watchers and not own and (was is None or was.left)
        return _("{name} is watching.", name=name) if arrives else ""
    if person.left:
        return _("{name} leaves the table.", name=name) if was and not was.left else ""
    if was is None or was.left or _seat_of(was) != _seat_of(person):
        if own:
            return _own_place(view)
        if person.HasField("seat"):
            return _("{name} sits in seat {seat}.", name=name, seat=person.seat + 1)
        if view.table.scripted:
            return ""  # It has no bench. A script that has stood up after its match is about to leave.
        return _("{name} joins the league.", name=name) if view.is_league else _("{name} is on the bench.", name=name)
    if person.name != was.name:
        return _("{name} is back.", name=name)
    if person.deputy != was.deputy:
        if person.deputy:
            return _("{name} can now start matches and move people.", name=name)
        return _("{name} no longer runs the evening.", name=name)
    # During a match, a seated player's absence has an event of its own, whose sentence also gives the time left.
    told_otherwise = not view.between_matches and person.kind == "player" and person.HasField("seat")
    if person.away != was.away and not own and not told_otherwise:
        return _("{name} is away.", name=name) if person.away else _("{name} is back.", name=name)
    if person.ready and not was.ready and not own and person.kind != "bot" and view.between_matches:
        return _("{name} is ready.", name=name)
    return ""


def _seat_of(person: Person) -> int | None:
    return person.seat if person.HasField("seat") else None
