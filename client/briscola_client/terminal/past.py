"""The player's past: the list of finished matches, and what the coach makes of them all."""

from __future__ import annotations

from typing import ClassVar

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region
from textual.screen import Screen
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from briscola.v1.profile_pb2 import PastMatch
from briscola_client.coach.chances import percent
from briscola_client.coach.local_table import sit_at
from briscola_client.coach.progress import Progress
from briscola_client.coach.study import Study
from briscola_client.player import Refusal
from briscola_client.terminal.canvas import Canvas, wrap
from briscola_client.terminal.chart import GAIN, paint_column, paint_scale, progress_bar
from briscola_client.terminal.dialogs import Menu, line
from briscola_client.terminal.household import Household
from briscola_client.terminal.painted import Key, KeyBar, Painted, Targets
from briscola_client.terminal.palette import BRIGHT, FAINT, LIT, PLAIN, STRONG
from briscola_client.terminal.review import TableFor, open_review
from briscola_client.text.language import _, render
from briscola_client.text.phrases import terms
from briscola_client.view import review as words
from briscola_client.view.history import facts, fits, players, when
from briscola_client.view.replay import view_of_match

# Matches are fetched this many at a time, and no more than this many that fit the filter are listed.
_LOT = 200
_TITLE_CSS = "#title { background: $panel; text-align: center; text-style: bold; }"


class HistoryScreen(Screen[None]):
    """Typing narrows the list, and the arrow keys choose from it."""

    DEFAULT_CSS = f"""
    HistoryScreen {_TITLE_CSS}
    HistoryScreen OptionList, HistoryScreen OptionList:focus {{ height: 1fr !important; }}
    HistoryScreen #notes {{ padding: 0 1; max-height: 5; }}
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        *(Binding(key, f"move({step})") for key, step in (("up", -1), ("down", 1), ("pageup", -8), ("pagedown", 8))),
    ]

    def __init__(self, household: Household, table_for: TableFor) -> None:
        super().__init__()
        self._household, self._table_for = household, table_for
        self._matches: list[PastMatch] = []
        self._problems: list[str] = []
        self._complete = False

    def compose(self) -> ComposeResult:
        menu = Menu()
        menu.can_focus = False
        yield line(_("History"), id="title")
        yield Input(placeholder=_("Type a player, a room, a result or a date to narrow the list."))
        yield from (Static(id="notes"), menu)
        yield KeyBar(lambda: [Key("down", _("Move")), Key("enter", _("Replay and coach")), Key("escape", _("Back"))])

    def on_mount(self) -> None:
        self._list("")

    def on_input_changed(self, changed: Input.Changed) -> None:
        self._list(changed.value)

    @work(exclusive=True, group="list")
    async def _list(self, search: str) -> None:
        while True:
            fitting = [match for match in self._matches if fits(match, search)]
            if self._complete or len(fitting) >= _LOT:
                break
            await self._fetch()
        none = _("No match fits that.") if self._matches else _("You have not finished a match yet.")
        notes = self.query_one("#notes", Static)
        notes.update(Content("\n".join([*self._problems, *[none] * (not fitting)])))
        notes.display = bool(self._problems) or not fitting
        menu = self.query_one(OptionList)
        menu.set_options(Option(_row(match), id=match.match_id) for match in fitting[:_LOT])
        menu.highlighted = 0 if fitting else None

    async def _fetch(self) -> None:
        try:
            found = await self._household.player.history(_LOT, len(self._matches))
        except Refusal as refusal:
            self._problems, self._complete = [render(refusal)], True
            return
        self._matches += found.matches
        self._problems, self._complete = list(map(render, found.problems)), len(found.matches) < _LOT

    def action_move(self, step: int) -> None:
        menu = self.query_one(OptionList)
        if menu.highlighted is not None:
            menu.highlighted = max(0, min(menu.option_count - 1, menu.highlighted + step))

    def on_input_submitted(self) -> None:
        self.query_one(OptionList).action_select()

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        selected.stop()
        self._open(str(selected.option.id))

    @work(exclusive=True, group="open")
    async def _open(self, match_id: str) -> None:
        try:
            await open_review(self, self._household, match_id, self._table_for)
        except Refusal as refusal:
            self.notify(render(refusal), severity="error", markup=False, timeout=8)


def _row(match: PastMatch) -> Content:
    title = " · ".join((players(view_of_match(match)), *facts(match)))
    return Content.assemble((title, "bold"), "\n", (f"{when(match.ended_at)} · {terms(match.settings)}", "not bold"))


class ProgressScreen(Screen[None]):
    """The plot of what the player gives away, the rating, and the way to the puzzles."""

    DEFAULT_CSS = f"ProgressScreen {_TITLE_CSS}"

    def __init__(self, household: Household, table_for: TableFor) -> None:
        super().__init__()
        self._household, self._table_for = household, table_for
        self._plot = _Plot()
        self._bar = KeyBar(self.key_bar)
        self._study: Study | None = None
        self._has_puzzles = False

    def compose(self) -> ComposeResult:
        yield from (line(_("Your play"), id="title"), self._plot, self._bar)

    def key_bar(self) -> list[Key]:
        cancel = [Key("x", _("Cancel"))] * (self._plot.done is not None)
        return [*[Key("p", _("Puzzles"))] * self._has_puzzles, *cancel, Key("escape", _("Back"))]

    def on_mount(self) -> None:
        self._catch_up()

    @work(group="study")
    async def _catch_up(self) -> None:
        try:
            self._study = study = await Study.of(self._household.player, self._household.home)
        except Refusal as refusal:
            self.notify(render(refusal), severity="error", markup=False, timeout=8)
            return
        progress, self._has_puzzles = await study.progress(), await study.has_puzzles()
        while waiting := study.waiting:
            self._show(progress, study.share_done)
            await study.advance()
            if study.waiting != waiting:
                progress, self._has_puzzles = await study.progress(), await study.has_puzzles()
        self._show(progress, None)

    def _show(self, progress: Progress | None, done: float | None) -> None:
        self._plot.show(progress, done)
        self._bar.refresh()

    def on_key(self, key: events.Key) -> None:
        key.stop()
        pressed = key.key.lower()
        if pressed in ("escape", "q") and self.app.screen is self:
            self.dismiss()
        elif pressed == "x":
            self.workers.cancel_group(self, "study")
            self._show(self._plot.progress, None)
        elif pressed == "p":
            self._puzzles()

    @work(exclusive=True, group="puzzles")
    async def _puzzles(self) -> None:
        try:
            if self._study:
                self.app.push_screen(self._table_for(sit_at(await self._study.puzzle(), self._household.name)))
        except Refusal as refusal:
            self.notify(render(refusal), markup=False, timeout=8)


class _Plot(Painted):
    DEFAULT_CSS = "_Plot { height: 1fr; }"

    def __init__(self) -> None:
        super().__init__()
        self.progress: Progress | None = None
        # The share of the waiting matches that has been analysed, while that is going on.
        self.done: float | None = None

    def show(self, progress: Progress | None, done: float | None) -> None:
        self.progress, self.done = progress, done
        self.refresh()

    def paint(self, canvas: Canvas) -> Targets:
        width = min(canvas.width - 4, 100)
        left = (canvas.width - width) // 2
        if self.done is not None:
            busy = f"{_('The coach is going through your latest matches…')} {progress_bar(self.done, 16)}"
            canvas.centre(canvas.width // 2, canvas.height - 1, busy, BRIGHT)
        if self.progress:
            for y, text in enumerate(wrap(" ".join(words.progress_lines(self.progress)), width), 1):
                canvas.write(left, y, text, STRONG)
            self._paint_scale(canvas, Region(left + 7, 4, width - 14, 4), self.progress)
            self._paint_matches(canvas, Region(left, 9, width, min(16, canvas.height - 11)), self.progress)
        return []

    def _paint_scale(self, canvas: Canvas, place: Region, progress: Progress) -> None:
        bots = words.bot_ratings()
        least, most = bots[0][1], bots[-1][1]

        def column(rating: int) -> int:
            return place.x + round((place.width - 1) * (rating - least) / (most - least))

        canvas.write(place.x, place.y + 1, "─" * place.width, FAINT)
        for name, rating in bots:
            canvas.write(column(rating), place.y + 1, "┼", PLAIN)
            canvas.centre(column(rating), place.y + 2, str(rating), PLAIN)
            canvas.centre(column(rating), place.y + 3, name, FAINT)
        if progress.rating is not None:
            canvas.centre(column(progress.rating), place.y, f" {progress.rating} ", LIT)
            canvas.write(column(progress.rating), place.y + 1, "▼", BRIGHT)

    def _paint_matches(self, canvas: Canvas, place: Region, progress: Progress) -> None:
        plot = Region(place.x + 5, place.y + 1, place.width - 5, max(1, place.height - 2))
        if not (showings := progress.showings[-plot.width :]):
            return
        top = max(0.2, *(showing.each_round for showing in showings))
        canvas.write(place.x, place.y, _("Chances given away, match by match"), BRIGHT)
        paint_scale(canvas, plot, f"{percent(top)}%")
        step = min(5, plot.width // len(showings))
        for number, showing in enumerate(showings):
            column = Region(plot.x + number * step, plot.y, max(1, step - 1), plot.height)
            paint_column(canvas, column, showing.each_round / top, GAIN)
        first, last = (when(showing.ended_at)[:10] for showing in (showings[0], showings[-1]))
        canvas.write(plot.x, plot.bottom, first if first == last else f"{first} – {last}", FAINT)
