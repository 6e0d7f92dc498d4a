"""The coach's part of a table's view, as the page is sent it. static/js/coach/types.js has the same type."""

from __future__ import annotations

from typing import Any

from briscola_client.coach.chances import percent
from briscola_client.view import coaching
from briscola_client.view.table import TableView


def coaching_json(view: TableView) -> dict[str, Any]:
    advice = coaching.shown_advice(view)
    return {
        "exercise": view.exercise,
        "title": coaching.exercise_title(view),
        "lines": coaching.advice_lines(advice) if advice else [],
        "move": advice.move if advice else "",
        "chances": {chance.move: percent(chance.win) for chance in advice.chances} if advice else {},
        "can_hint": coaching.may_hint(view),
        "again": coaching.again_label(view) if view.exercise else "",
    }
