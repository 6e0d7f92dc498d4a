"""The lines at the head and the foot of a table's screen. Each says as much as its width allows."""

from __future__ import annotations

from rich.cells import cell_len

from briscola_client.terminal.canvas import shorten
from briscola_client.terminal.glances import gone_strips
from briscola_client.terminal.painted import Key, keys_width
from briscola_client.terminal.sitting import Sitting
from briscola_client.text.language import _
from briscola_client.text.phrases import terms
from briscola_client.view import coaching, evening_words
from briscola_client.view.table import TableView

# With more than this in the lead, a narrow heading names none of them, and so slights none.
_MOST_LEADERS = 3


def heading(sitting: Sitting, width: int) -> tuple[str, str]:
    """On the left the terms, or the cards that are gone. On the right the evening's score, or the host."""
    view = sitting.view
    if not view.reached:
        return "", ""
    if sitting.at_the_seats:
        left = terms(view.evening.settings if view.evening.lasts else view.settings)
        return left, "" if view.evening.lasts else _fitting(width - cell_len(left), [_host(view)])
    number = f"{_('Round {round}', round=view.round)} · " if view.round and view.settings.rounds > 1 else ""
    gone = gone_strips(view) if sitting.preferences.show_gone and not view.over else []
    wins = _wins(view)
    # The score comes before the terms, which the menu has too.
    room = width - (cell_len(wins[-1]) if wins else 0)
    parts = (coaching.exercise_title(view) or terms(view.settings)).split(", ")
    lefts = [number + gone[0], *gone] if gone else [number + ", ".join(parts[:end]) for end in range(len(parts), 0, -1)]
    left = _fitting(room, lefts) or lefts[-1]
    return left, _fitting(width - cell_len(left), wins or [_host(view)])


def _host(view: TableView) -> str:
    return _("Host: {name}", name=view.host_name) if view.host_name and not view.solo else ""


def _wins(view: TableView) -> list[str]:
    """The evening's score, from the whole of it down to its leaders and the viewer, with their names cut short."""
    rows = evening_words.score_rows(view.evening) if view.evening.table.matches else []
    few, own = [row for row in rows if row.place == 1 or row.yours], [row for row in rows if row.yours]
    last = [(few, 24), (few, 8)] if len(few) <= _MOST_LEADERS else [(few, 8), (own, 8)]
    return [
        "★ " + " · ".join(f"{shorten(row.name, width)} {row.won}" for row in shown)
        for shown, width in ((rows, 24), (rows, 10), *last)
        if shown
    ]


def _fitting(width: int, choices: list[str]) -> str:
    return next((text for text in choices if cell_len(text) <= width), "")


def key_bar(sitting: Sitting, width: int) -> list[Key]:
    """Where the keys do not all fit, those that matter least are left to the menu."""
    wanted = _at_the_seats(sitting.view) if sitting.at_the_seats else _at_the_felt(sitting)
    always = [Key("m", _("Menu")), Key("q", _("Leave"))]
    while wanted and keys_width([*wanted, *always], 2) > width:
        wanted.pop()
    return [*wanted, *always]


def _at_the_seats(view: TableView) -> list[Key]:
    shown = view.evening
    chat, invite = Key("c", _("Chat")), Key("i", _("Copy invite"))
    if board := shown.board:
        starting = [Key("s", _("Start")), Key("b", _("Bot"))] if board.organiser and board.gathering else []
        return [*starting, *([] if board.ended else [Key("e", _("Tournament"))]), invite, chat]
    if shown.is_league:
        return [invite, chat]
    keys = [Key("enter", _("Seat")), Key("b", _("Bot")), chat, invite]
    if shown.table.HasField("takeover"):
        return [Key("r", _("Choose what to do")), *keys]
    if shown.hosting:
        return [Key("s", _("Start")), Key("t", _("Settings")), *keys]
    keys = [Key("s", _("Start"))] * shown.runs + keys
    if shown.you and shown.you.HasField("seat"):
        return [Key("r", _("Not ready") if shown.you.ready else _("Ready")), *keys]
    return [*keys, Key("question_mark", _("Rules"))]


def _at_the_felt(sitting: Sitting) -> list[Key]:
    view = sitting.view
    plays = view.in_play and sitting.decides and not view.exercise
    keys = [
        (Key("g", _("Signals")), view.in_play and sitting.decides and view.settings.signals),
        (Key("h", _("Hint")), sitting.decides and view.in_play and coaching.may_hint(view)),
        (Key("c", _("Chat")), not view.solo),
        (
            Key("e", _("Tournament") if view.evening.tournament else _("People")),
            view.evening.lasts and view.seat is None,
        ),
        (Key("v", _("Tricks")), view.round > 0 and not view.over),
        (Key("question_mark", _("Rules")), True),
        (Key("p", _("Pause")), sitting.may_pause_or_go_on),
        (Key("o", _("Options")), True),
        (Key("b", _("Bot")), plays),
        (Key("l", _("Moves")), view.started),
        (Key("d", _("Offer a draw")), plays and not view.chiamata),
    ]
    return [key for key, offered in keys if offered]
