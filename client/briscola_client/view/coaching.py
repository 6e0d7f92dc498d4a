"""The coach at a table, as every screen shows it: advice, hints, and how an exercise ended."""

from __future__ import annotations

import asyncio

from briscola.v1.events_pb2 import Event
from briscola.v1.game_pb2 import Text
from briscola.v1.profile_pb2 import Advice
from briscola_client.coach.chances import percent
from briscola_client.coach.hints import hint_for
from briscola_client.text.howto import SUITS
from briscola_client.text.language import _, card_name, listed, the_card
from briscola_client.text.phrases import points_phrase
from briscola_client.view import chiamata
from briscola_client.view.signals import signal
from briscola_client.view.table import TableView
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import POINTS


def said(text: Text, view: TableView) -> str:
    """One of the coach's sentences, in the current language and with the names of the view's seats."""
    line = _(text.id, **{name: _in_words(name, value, view) for name, value in text.values.items()})
    # It may begin with a card's name. A player's name is left as it was typed.
    return line if _(text.id).startswith("{player") else line[:1].upper() + line[1:]


def _in_words(name: str, value: str, view: TableView) -> str:
    """A value's name tells what it is. coach/wording.py makes them."""
    match name.partition("_")[0]:
        case "card" | "suit":
            return _(value)
        case "points":
            return points_phrase(int(value))
        case "player" | "rival":
            return view.name(int(value)) if value.isdecimal() else _(value)
        case "top":
            seat, card = value.split(" ", 1)
            return f"{_(card)} ({view.name(int(seat))})"
        case "signal":
            return signal(value).meaning
    return value


def advice_lines(advice: Advice, view: TableView) -> list[str]:
    return [said(line, view) for line in advice.lines]


def on_the_table(view: TableView) -> list[str]:
    """The trick's cards and who played each, for a screen that is not showing them."""
    cards = listed(f"{the_card(card)} ({view.name(seat)})" for seat, card in view.trick.plays)
    return [_("On the table: {cards}.", cards=cards)] if cards else []


def move_label(view: TableView, move: str) -> str:
    if move in POINTS:
        return card_name(move)
    if move in ("switch", "draw"):
        return _("Switch") if move == "switch" else _("Keep")
    return chiamata.move_name(view, move)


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


def answered_puzzle(view: TableView) -> Advice | None:
    """The best move and every chance, once a puzzle is answered. Its position is still on the table."""
    return view.advice if view.match_ended and view.advice and view.advice.answer else None


def verdict_lines(view: TableView) -> list[str]:
    """How an exercise ended. The first line is its headline."""
    return [said(line, view) for line in view.match_ended.explanation] if view.match_ended else []


def closing_lines(view: TableView) -> list[str]:
    """The same with a puzzle's position in words, since a result hides the table."""
    lines = verdict_lines(view)
    if puzzle := answered_puzzle(view):
        trumps = [_("Trumps are {suit}.", suit=_(SUITS[view.trump[1]]))] if view.trump else []
        chances = ", ".join(f"{move_label(view, each.move)} {percent(each.win)}%" for each in puzzle.chances)
        position = " ".join([*trumps, *on_the_table(view), _("Chance of winning: {chances}.", chances=chances)])
        return [lines[0], position, " ".join(lines[1:-1]), lines[-1]]
    return lines


def again_label(view: TableView) -> str:
    """What a rematch is called after an exercise. Empty after the last puzzle, which nothing follows."""
    if view.exercise != "puzzle":
        return _("Play it again")
    return "" if view.advice and view.advice.last else _("Next puzzle")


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
