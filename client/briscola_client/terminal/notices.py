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
from briscola_client.terminal.picture import Picture
from briscola_client.terminal.sitting import Sitting
from briscola_node.rules.cards import POINTS

_GAP = 3
Line = tuple[str, Style]


class Notice(NamedTuple):
    title: str
    lines: list[Line]
    keys: list[Key]


def prompt(sitting: Sitting) -> str:
    """What is going on, in one line."""
    picture = sitting.picture
    waiting = picture.waiting
    if picture.over:
        return ""
    if not picture.started:
        return _("The match starts when every seat is taken.") if picture.lobby else _("Reaching the table…")
    if picture.headline:
        return picture.headline
    if sitting.bot_plays and not picture.away:
        return _("A bot plays for you. Press b to take your seat back.")
    if set(sitting.legal) & set(picture.hand):
        return _("Your turn: press a card's number, or click it.")
    others = [seat for seat in waiting.seats if seat != picture.seat or not sitting.decides]
    if waiting.what == "answer" and others and not sitting.legal:
        return _("A draw is offered. Waiting for {names}…", names=picture.narrator.named(others))
    if missing := [seat for seat in others if waiting.what == "card" or seat in picture.away]:
        names = picture.narrator.named(missing)
        if waiting.what == "reveal":
            return _("Play has ended. The deal cannot be checked without {names}…", names=names)
        return _("Waiting for {names}…", names=names)
    if picture.score:
        return ""
    return {"deal": _("Shuffling…"), "reveal": _("Checking the deal…")}.get(waiting.what, "")


def notice(sitting: Sitting) -> Notice | None:
    picture = sitting.picture
    yes = "y" if get_language() == "en" else "s"
    if picture.over:
        return _ending(sitting)
    if picture.score:
        title = _("Round {round}", round=picture.round)
        return Notice(title, [(picture.score_lines[1], STRONG), *_score(picture)], [Key("enter", _("Next round"))])
    if "switch" in sitting.legal:
        gave = ("7" if POINTS[picture.trump] else "2") + picture.trump[1]
        question = _("Give {gave} and take {took}?", gave=the_card(gave), took=the_card(picture.trump))
        return Notice(_("The trump switch"), [(question, STRONG)], [Key(yes, _("Switch")), Key("n", _("Keep my card"))])
    if "accept" in sitting.legal and picture.offerer is not None:
        offer = _("{name} offers a draw.", name=picture.narrator.name(picture.offerer))
        lines = [(offer, STRONG), (_("If everybody accepts, the match ends with no winner."), PLAIN)]
        return Notice(_("A draw?"), lines, [Key(yes, _("Accept")), Key("n", _("Play on"))])
    return None


def _score(picture: Picture) -> list[Line]:
    """A row for each side, best first, with the winners marked."""
    if picture.score is None:
        return []
    narrator, score = picture.narrator, picture.score
    names = {side: shorten(narrator.named(side), 24) for side in narrator.sides}
    points = {side: sum(score.points[seat] for seat in side) for side in names}
    width = max(map(cell_len, names.values()))
    lines: list[Line] = [("", PLAIN)]
    for side in sorted(names, key=lambda side: (side[0] not in score.winners, -points[side])):
        won = side[0] in score.winners
        row = f"{'▶' if won else '·'} {names[side]}{' ' * (width - cell_len(names[side]))} {points[side]:>4}"
        if picture.settings.rounds > 1:
            row += f"   ★ {score.rounds_won[side[0]]}/{picture.settings.rounds}"
        lines.append((row, BRIGHT if won else PLAIN))
    return [*lines, ("✓ " + _("The deal was verified."), FAINT)]


def _ending(sitting: Sitting) -> Notice:
    picture = sitting.picture
    lines = [(line, STRONG) for line in picture.ending] + _score(picture)
    lines += [(line, BRIGHT) for line in picture.rematch_offers[-1:]]
    keys = [Key("r", _("Rematch"))] if sitting.can_rematch else []
    title = _("The match is over") if picture.ended else _("The table is closed")
    return Notice(title, lines, [*keys, Key("q", _("Leave"))])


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
