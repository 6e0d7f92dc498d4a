"""The questions that a lost node raises: what to do about its seats, and whether to take one of them over."""

from __future__ import annotations

from typing import NamedTuple

from briscola.v1.evening_pb2 import Change, Choice, Choose, Takeover
from briscola_client.text.language import _, listed, ngettext
from briscola_client.view import costs
from briscola_client.view.cast import STAND_IN, introduced
from briscola_client.view.chiamata import signed
from briscola_client.view.evening import name_of
from briscola_client.view.table import TableView

MOST_FROM_THE_BENCH = 3


class Option(NamedTuple):
    """One answer. `Seat.arrange` takes its change."""

    label: str
    change: Change


class Question(NamedTuple):
    title: str
    headline: str
    notes: tuple[str, ...] = ()
    # Empty for somebody who has no say.
    options: tuple[Option, ...] = ()
    # Whether the viewer can leave instead of answering, and lose nothing.
    may_leave: bool = False


def question(view: TableView) -> Question | None:
    """What is to be decided now. Usually nothing."""
    table = view.evening.table
    if table.HasField("takeover"):
        return _about_taking_over(view, table.takeover)
    return _about_lost_seats(view, choice) if (choice := view.evening.choice) else None


def _about_lost_seats(view: TableView, choice: Choice) -> Question:
    names, title = listed(map(introduced, choice.names)), _("An empty seat")
    if choice.waiting:
        headline = _("Still waiting for {names}.", names=names)
    else:
        headline = ngettext("{names} has not come back.", "{names} have not come back.", len(choice.names), names=names)
    if not choice.yours:
        return Question(title, headline, (_("The players choose what to do."),))
    own = view.occupant(view.seat)
    # Leaving is not offered to a guest, who could not resume, nor to a player who could take the win now, since
    # that offer may not come again.
    may_leave = own is not None and own.kind == "player" and costs.leaving_is_safe(view) and not choice.can_take_win
    notes = (
        _why_no_win(view, choice),
        _("If you go on, the round is dealt again, and rounds won are kept.") if choice.can_go_on else "",
        costs.no_result_line(view) if choice.can_void else "",
        costs.safe_leaving_line() if may_leave else "",
    )
    return Question(title, headline, tuple(filter(None, notes)), _answers(view, choice), may_leave)


def _why_no_win(view: TableView, choice: Choice) -> str:
    if choice.can_take_win:
        return ""
    if not choice.can_void:
        return _("The win would not be yours, so there is none to take.")
    if view.paused_by is not None:
        return _("The match was paused, so there is no win to take.")
    return _("Nobody can tell whose network failed, so there is no win to take.")


def _answers(view: TableView, choice: Choice) -> tuple[Option, ...]:
    bench = [person for person in map(view.evening.person, choice.bench) if person][:MOST_FROM_THE_BENCH]
    answers = [
        (_("Wait"), Choose(wait=True), not choice.waiting),
        *((_("Go on with {name}", name=name_of(each)), Choose(person=each.id), choice.can_go_on) for each in bench),
        (_("Go on with a bot"), Choose(bot=STAND_IN), choice.can_go_on),
        (_("Take the win"), Choose(take_win=True), choice.can_take_win),
        (_("End with no result"), Choose(void=True), choice.can_void),
    ]
    edition = view.evening.table.edition
    return tuple(Option(label, Change(edition=edition, choose=answer)) for label, answer, given in answers if given)


def _about_taking_over(view: TableView, takeover: Takeover) -> Question:
    shown, edition = view.evening, view.evening.table.edition

    def name(seat: int) -> str:
        person = shown.at_seat(seat)
        return _("your seat") if seat == takeover.seat else name_of(person) if person else view.name(seat)

    sides = [side.seats for side in shown.table.sides]
    figures = list(map(signed, takeover.totals) if takeover.totals else map(str, takeover.rounds_won))
    score = ", ".join(f"{listed(map(name, side))} ({figures[side[0]]})" for side in sides if side[0] < len(figures))
    return Question(
        _("A seat for you"),
        _("You are asked to take seat {seat}, in a match that has begun.", seat=takeover.seat + 1),
        (
            _("Score sheet: {score}.", score=score) if takeover.totals else _("Rounds won: {score}.", score=score),
            _("You did not see it played, so you have only the others' word for that score."),
        ),
        (
            Option(_("Take the seat"), Change(edition=edition, ready=True)),
            Option(_("Stay on the bench"), Change(edition=edition, ready=False)),
        ),
    )
