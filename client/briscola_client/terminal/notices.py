"""What the table says: the line beneath the felt, and the notices laid on it for questions, scores and endings."""

from __future__ import annotations

from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from textual.geometry import Region

from briscola_client.language import _, get_language, the_card
from briscola_client.terminal.canvas import Canvas, shorten, wrap
from briscola_client.terminal.layout import NOTICE_WIDTH
from briscola_client.terminal.painted import Key, Targets, keys_width, paint_keys
from briscola_client.terminal.palette import BRIGHT, FAINT, GOLD, PLAIN, PLATE, STRONG
from briscola_client.terminal.sitting import Sitting
from briscola_client.view.interruptions import held_up_line
from briscola_client.view.results import Result, result
from briscola_client.view.table import TableView

_GAP = 3
Line = tuple[str, Style]


class Notice(NamedTuple):
    title: str
    lines: list[Line]
    keys: list[Key]


def prompt(sitting: Sitting) -> str:
    """What is going on, in one line."""
    view = sitting.view
    waiting = view.waiting
    if view.over:
        return ""
    if view.held_up_by:
        return held_up_line(view)
    if not view.started:
        return _("The match starts when every seat is taken.") if view.occupants else _("Reaching the table…")
    if sitting.headline:
        return sitting.headline
    if sitting.bot_plays and not view.away:
        return _("A bot plays for you. Press b to take your seat back.")
    if sitting.turn and sitting.turn.decision == "card":
        return _("Your turn: press a card's number, or click it.")
    others = [seat for seat in waiting.seats if seat != view.seat or not sitting.decides]
    if waiting.what == "answer" and others and not sitting.legal:
        return _("A draw is offered. Waiting for {names}…", names=view.named(others))
    if missing := [seat for seat in others if waiting.what == "card" or seat in view.away]:
        names = view.named(missing)
        if waiting.what == "reveal":
            return _("Play has ended. The deal cannot be checked without {names}…", names=names)
        return _("Waiting for {names}…", names=names)
    if view.round_ended:
        return ""
    return {"deal": _("Shuffling…"), "reveal": _("Checking the deal…")}.get(waiting.what, "")


def notice(sitting: Sitting) -> Notice | None:
    view, turn = sitting.view, sitting.turn
    yes = "y" if get_language() == "en" else "s"
    if outcome := result(view):
        return _ending(view, outcome) if view.over else _round_end(view, outcome)
    if turn and turn.decision == "switch":
        question = _("Give {gave} and take {took}?", gave=the_card(turn.switch_card), took=the_card(view.trump))
        return Notice(_("The trump switch"), [(question, STRONG)], [Key(yes, _("Switch")), Key("n", _("Keep my card"))])
    if turn and turn.decision == "answer" and view.draw_offerer is not None:
        offer = _("{name} offers a draw.", name=view.name(view.draw_offerer))
        lines = [(offer, STRONG), (_("If everybody accepts, the match ends with no winner."), PLAIN)]
        return Notice(_("A draw?"), lines, [Key(yes, _("Accept")), Key("n", _("Play on"))])
    return None


def _score(view: TableView) -> list[Line]:
    """A row for each side, best first, with the round's winners marked."""
    if view.round_ended is None:
        return []
    winners = view.round_ended.winners
    names = {side: shorten(view.named(side), 24) for side in view.sides}
    width = max(map(cell_len, names.values()))
    lines: list[Line] = [("", PLAIN)]
    for side in sorted(names, key=lambda side: (side[0] not in winners, -view.points_of(side))):
        won = side[0] in winners
        row = f"{'▶' if won else '·'} {names[side]}{' ' * (width - cell_len(names[side]))} {view.points_of(side):>4}"
        if view.settings.rounds > 1:
            row += f"   ★ {view.rounds_won_by(side)}/{view.settings.rounds}"
        lines.append((row, BRIGHT if won else PLAIN))
    return [*lines, ("✓ " + _("The deal was verified."), FAINT)]


def _said(outcome: Result) -> list[Line]:
    return [(outcome.headline, STRONG), *((line, PLAIN) for line in outcome.details)]


def _round_end(view: TableView, outcome: Result) -> Notice:
    return Notice(_("Round {round}", round=view.round), _said(outcome) + _score(view), [Key("enter", _("Next round"))])


def _ending(view: TableView, outcome: Result) -> Notice:
    keys = [Key("r", _("Rematch"))] * view.can_rematch + [Key("q", _("Leave"))]
    if view.match_ended is None:
        return Notice(outcome.headline, [(line, STRONG) for line in outcome.details], keys)
    offers = [(_("{name} wants a rematch.", name=name), BRIGHT) for name in view.rematchers[-1:]]
    return Notice(_("The match is over"), _said(outcome) + _score(view) + offers, keys)


def paint_notice(canvas: Canvas, shown: Notice, over: Region) -> Targets:
    width = min(canvas.width, max(NOTICE_WIDTH, min(over.width, 70)))
    lines = [(part, style) for text, style in shown.lines for part in wrap(text, width - 4)]
    lines = lines[: max(1, canvas.height - 5)]
    height = len(lines) + 5
    middle = canvas.width // 2
    top = max(0, min(max(1, over.y + (over.height - height) // 2), canvas.height - height))
    place = Region(middle - width // 2, top, width, height)
    canvas.fill(place, PLATE)
    canvas.frame(place, Style(color=GOLD))
    canvas.centre(middle, top, f" {shown.title} ", BRIGHT)
    for y, (text, style) in enumerate(lines, top + 2):
        canvas.centre(middle, y, text, style)
    keys = paint_keys(canvas, middle - keys_width(shown.keys, _GAP) // 2, place.bottom - 2, shown.keys, _GAP)
    # A click on the notice must not reach a card beneath it.
    return [(place, ""), *keys]
