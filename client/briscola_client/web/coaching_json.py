"""The coach's part of a table's view, as the page is sent it. static/js/coach/types.js has the same type."""

from __future__ import annotations

from typing import Any

from briscola.v1.profile_pb2 import Advice
from briscola_client.coach.chances import percent
from briscola_client.view import coaching, signals
from briscola_client.view.table import TableView


def coaching_json(view: TableView) -> dict[str, Any]:
    advice = coaching.shown_advice(view)
    return {
        "exercise": view.exercise,
        "title": coaching.exercise_title(view),
        "lines": coaching.advice_lines(advice, view) if advice else [],
        "move": advice.move if advice else "",
        "chances": {chance.move: percent(chance.win) for chance in advice.chances} if advice else {},
        "can_hint": coaching.may_hint(view),
        "button": _button(view, advice) if advice else "",
        "verdict": coaching.verdict_lines(view) if view.exercise else [],
        "puzzle": _puzzle(view),
        "again": coaching.again_label(view) if view.exercise else "",
    }


def _button(view: TableView, advice: Advice) -> str:
    if advice.signal:
        return signals.signal(advice.signal).meaning
    return coaching.move_label(view, advice.move) if view.chiamata and not view.trump else ""


def trick_json(view: TableView) -> list[dict[str, str]]:
    return [{"card": card, "name": view.name(seat)} for seat, card in view.trick.plays]


def _puzzle(view: TableView) -> dict[str, Any] | None:
    if (puzzle := coaching.answered_puzzle(view)) is None:
        return None
    options = [
        {
            "move": each.move,
            "label": coaching.move_label(view, each.move),
            "percent": percent(each.win),
            "played": each.move == puzzle.answer,
            "best": each.move == puzzle.move,
        }
        for each in sorted(puzzle.chances, key=lambda each: view.hand.index(each.move) if each.move in view.hand else 0)
    ]
    return {"trump": view.trump, "trick": trick_json(view), "options": options, "mover": ""}
