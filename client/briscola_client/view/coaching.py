"""The coach at a table, as every screen shows it: advice, hints, and how an exercise ended."""

from __future__ import annotations

import asyncio

from briscola.v1.events_pb2 import Event
from briscola.v1.game_pb2 import Text
from briscola.v1.profile_pb2 import Advice
from briscola_client.coach.hints import hint_for
from briscola_client.text.language import _
from briscola_client.text.phrases import points_phrase
from briscola_client.view.table import TableView
from briscola_node.refusal import Code, Refusal


def said(text: Text) -> str:
    """One of the coach's sentences, in the current language."""
    values = {name: _(value) if name.startswith(("card", "suit")) else value for name, value in text.values.items()}
    if "points" in values:
        values["points"] = points_phrase(int(values["points"]))
    line = _(text.id, **values)
    return line[:1].upper() + line[1:]  # It may begin with a card's name.


def advice_lines(advice: Advice) -> list[str]:
    return list(map(said, advice.lines))


def shown_advice(view: TableView) -> Advice | None:
    """The advice that a screen is to show now."""
    advice = view.advice
    if advice is None or view.over:
        return None
    return advice if not advice.HasField("turn") or (view.turn and view.turn.id == advice.turn) else None


def may_hint(view: TableView) -> bool:
    """Hints are for practice: never against a person, never for chips, and not where they would give a puzzle away."""
    others = [occupant for occupant in view.occupants if occupant.seat != view.seat]
    against_bots = all(occupant.kind == "bot" for occupant in others)
    return view.in_play and against_bots and not view.settings.room and view.exercise not in ("lesson", "puzzle")


async def hint(view: TableView) -> Event:
    if not may_hint(view):
        raise Refusal("Hints are only for matches against bots, with no chips at stake.", Code.NOT_ALLOWED)
    if view.turn is None:
        raise Refusal("It is not your turn.", Code.NOT_YOUR_TURN)
    return Event(advice=await asyncio.to_thread(hint_for, view.turn))


def closing_lines(view: TableView) -> list[str]:
    """How an exercise ended. The first line is its headline."""
    return list(map(said, view.match_ended.explanation)) if view.match_ended else []


def again_label(view: TableView) -> str:
    """What a rematch is called after an exercise."""
    return _("Next puzzle") if view.exercise == "puzzle" else _("Play it again")


def exercise_title(view: TableView) -> str:
    return {"lesson": _("Guided round"), "retry": _("Second try"), "puzzle": _("Puzzle")}.get(view.exercise, "")


def may_leave_for_exercise(view: TableView) -> bool:
    """Whether the viewer's table can be left with no question: no match is lost by it, and nobody is left behind."""
    if view.reached is None or view.exercise or view.closed:
        return True
    people = [person for person in view.evening.present if person.kind != "bot"]
    return view.over and len(people) <= 1


def can_review(view: TableView) -> bool:
    return bool(view.match_ended and view.match_ended.record and view.round)
