"""A past match: its replay, and above that the coach's review, which is worked out while the replay is looked at."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from rich.cells import cell_len
from textual import events, work
from textual.app import ComposeResult
from textual.geometry import Region
from textual.screen import Screen

from briscola.v1.profile_pb2 import Replay
from briscola_client.coach.analysis import Analysis
from briscola_client.coach.chances import AS_GOOD
from briscola_client.coach.local_table import sit_at
from briscola_client.coach.retry import Retry, can_retry
from briscola_client.coach.review import Review, review
from briscola_client.coach.signal_log import add_signals
from briscola_client.player import Refusal, Seat
from briscola_client.terminal import cards
from briscola_client.terminal.canvas import Canvas, shorten, wrap
from briscola_client.terminal.chart import GAIN, paint_column, paint_scale, progress_bar
from briscola_client.terminal.dialogs import line
from briscola_client.terminal.household import Household
from briscola_client.terminal.painted import Key, KeyBar, Painted, Targets, keys_width
from briscola_client.terminal.palette import BRIGHT, FAINT, LIT, MARKING, PLAIN, PLATE, STRONG
from briscola_client.text import howto
from briscola_client.text.language import _, render
from briscola_client.view import chiamata, signals
from briscola_client.view import review as words
from briscola_client.view.history import outcome, players, short_score
from briscola_client.view.replay import Position, positions, trick_starts, view_of_match

# Makes the screen of an exercise's table. It is handed in, since a table's screen opens reviews too.
TableFor = Callable[[Seat], Screen[None]]

_GO_TO = "frame:"
_WIDEST, _TALLEST_GRAPH = 110, 12
_CAPTION_ROWS = 4
# The keys of the moves that were made for the seat's side, after the numbers of its own mistakes.
_LAPSE_KEYS = "abc"
_TAG_WIDTH = 5


class ReviewScreen(Screen[None]):
    def __init__(self, household: Household, replay: Replay, table_for: TableFor) -> None:
        """The replay has at least one frame. Use `open_review`, which sees to that."""
        super().__init__()
        self._household, self._table_for = household, table_for
        self._sheet = _Sheet(replay)
        self._bar = KeyBar(self.key_bar)

    def compose(self) -> ComposeResult:
        match = self._sheet.replay.match
        view = view_of_match(match)
        title = line(" · ".join(filter(None, (outcome(match), short_score(view), players(view)))))
        title.styles.height, title.styles.text_align, title.styles.text_style = 1, "center", "bold"
        title.styles.background = self.app.current_theme.panel or ""
        yield from (title, self._sheet, self._bar)

    def key_bar(self) -> list[Key]:
        sheet, keys = self._sheet, [Key("right", _("Move")), Key("n", _("Trick"))]
        keys += [Key("r", _("Round"))] * (sheet.replay.frames[0].round != sheet.replay.frames[-1].round)
        if sheet.review:
            keys.append(Key("down", _("Your moves")))
        else:
            keys.append(Key("x", _("Coach") if sheet.done is None else _("Cancel")))
        if sheet.position.move and can_retry(sheet.replay.frames[sheet.position.frame]):
            keys.append(Key("t", _("Try again")))
        keys += [*[Key("s", _("Seat"))] * bool(sheet.review), Key("escape", _("Back"))]
        # Where they do not all fit, the arrow keys are the easiest to guess.
        while keys_width(keys, 2) > self.size.width and (arrow := [key for key in keys if key[0] in ("right", "down")]):
            keys.remove(arrow[0])
        return keys

    def on_mount(self) -> None:
        self._analyse()

    @work(exclusive=True, group="analysis")
    async def _analyse(self) -> None:
        sheet = self._sheet
        analysis = await Analysis.of(sheet.replay, self._household.home)
        while not analysis.finished:
            sheet.show_progress(analysis.done / analysis.total)
            self._bar.refresh()
            await analysis.advance()
        sheet.show_review(sheet.replay.match.seat)
        self._bar.refresh()

    def on_key(self, key: events.Key) -> None:
        key.stop()
        self._press(key.key.lower())

    def on_painted_pressed(self, pressed: Painted.Pressed) -> None:
        pressed.stop()
        self._press(pressed.key)

    def _press(self, key: str) -> None:
        sheet = self._sheet
        if key in ("escape", "q"):
            if self.app.screen is self:
                self.dismiss()
        elif key == "t":
            self._retry()
        elif key == "x" and not sheet.review and sheet.done is None:
            self._analyse()
        elif key == "x" and not sheet.review:
            self.workers.cancel_group(self, "analysis")
            sheet.show_progress(None)
        elif key == "s" and sheet.review:
            sheet.show_review((sheet.review.seat + 1) % len(sheet.replay.match.names))
        else:
            sheet.step(key)
        self._bar.refresh()

    def _retry(self) -> None:
        position = self._sheet.position
        try:
            if position.move and self.app.screen is self:
                seat = sit_at(Retry(self._sheet.replay, position.frame), self._household.name)
                self.app.push_screen(self._table_for(seat))
        except Refusal as refusal:
            self.notify(render(refusal), markup=False)


async def open_review(screen: Screen[None], household: Household, match_id: str, table_for: TableFor) -> None:
    """Raises Refusal if the match cannot be replayed."""
    replay = await asyncio.to_thread(add_signals, await household.player.replay(match_id))
    if replay.frames:
        await screen.app.push_screen(ReviewScreen(household, replay, table_for))
    else:
        screen.notify(_("The match ended before any card was dealt."))


class _Sheet(Painted):
    """The position that is being looked at, and the review once there is one."""

    DEFAULT_CSS = "_Sheet { height: 1fr; }"

    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self.replay = replay
        self.review: Review | None = None
        # The share of the analysis that is done, while it is running.
        self.done: float | None = 0
        self._positions = positions(replay)
        self._at = 0
        self._stepped = False

    @property
    def position(self) -> Position:
        return self._positions[self._at]

    @property
    def _marks(self) -> dict[str, tuple[int, float]]:
        """By its key, the frame and the cost of each move that the review marks."""
        if self.review is None:
            return {}
        own = {str(rank): (each.frame, each.cost) for rank, each in enumerate(self.review.mistakes, 1)}
        return own | {key: (each.frame, each.cost) for key, each in zip(_LAPSE_KEYS, self.review.lapses, strict=False)}

    def show_progress(self, done: float | None) -> None:
        self.done = done
        self.refresh()

    def show_review(self, seat: int) -> None:
        """It opens at the costliest move, unless the reader has gone to a position of their own choice."""
        another_seat, self.review = self.review is not None, review(self.replay, seat)
        if self._marks and (another_seat or not self._stepped):
            self._go_to(next(iter(self._marks.values()))[0])
        self.refresh()

    def step(self, key: str) -> None:
        last, frame = len(self._positions) - 1, self.position.frame
        own = [point.frame for point in self.review.graph] if self.review else []
        starts = trick_starts(self.replay)
        if key in ("left", "right", "home", "end"):
            self._at = {"left": max(0, self._at - 1), "right": min(last, self._at + 1), "home": 0, "end": last}[key]
        elif key == "down":
            self._go_to(next((other for other in own if other > frame), frame))
        elif key == "up":
            self._go_to(next((other for other in reversed(own) if other < frame), frame))
        elif key in ("n", "pagedown"):
            self._go_to(next((start for start in starts.values() if start > frame), frame))
        elif key in ("p", "pageup"):
            self._go_to(next((start for start in reversed(starts.values()) if start < frame), frame))
        elif key == "r":  # After the last round comes the first.
            self._go_to(next((start for (round, _), start in starts.items() if round > self.position.view.round), 0))
        elif key in self._marks:
            self._go_to(self._marks[key][0])
        elif key.startswith(_GO_TO):
            self._go_to(int(key.removeprefix(_GO_TO)))
        else:
            return
        self._stepped = True
        self.refresh()

    def _go_to(self, frame: int) -> None:
        self._at = next(place for place, position in enumerate(self._positions) if position.frame == frame)

    def paint(self, canvas: Canvas) -> Targets:
        width = min(canvas.width - 2, _WIDEST)
        left = (canvas.width - width) // 2
        # A heading, a row for each seat, one for the chances, and the caption.
        needed = 2 + len(self.position.view.seats) + max(_CAPTION_ROWS, len(self._caption(width)))
        above = Region(left, 0, width, max(0, min(canvas.height - needed, _TALLEST_GRAPH + 5)))
        canvas.fill(Region(0, 0, canvas.width, above.height), PLATE)
        self._paint_position(canvas, Region(left, above.bottom, width, canvas.height - above.bottom))
        if self.review:
            return self._paint_review(canvas, above, self.review)
        if self.done is not None:
            canvas.centre(canvas.width // 2, above.height // 2 - 1, _("The coach is going through the match…"), PLAIN)
            canvas.centre(canvas.width // 2, above.height // 2, progress_bar(self.done), BRIGHT)
        else:
            canvas.centre(canvas.width // 2, above.height // 2, _("Press x for the coach's review."), FAINT)
        return []

    def _paint_review(self, canvas: Canvas, place: Region, found: Review) -> Targets:
        balance = " · ".join(f"{row.label} {row.signed}" for row in words.balance_rows(found))
        name = shorten(self.position.view.name(found.seat), 24)
        said = [(part, STRONG) for part in wrap(f"{name}: {words.verdict(found)}", place.width)]
        said += [(balance, PLAIN), *((part, FAINT) for note in words.notes(found) for part in wrap(note, place.width))]
        for y, (text, style) in enumerate(said, place.y):
            canvas.write(place.x, y, text, style)
        targets: Targets = []
        x, y = place.x, place.bottom - 1
        for key, label in self._mark_labels(found, place.width).items():
            end = canvas.write(canvas.write(x, y, f" {key} ", LIT) + 1, y, label, PLAIN)
            targets.append((Region(x, y, end - x, 1), key))
            x = end + 2
        plot = Region(place.x + 5, place.y + len(said), place.width - 5, max(1, place.height - len(said) - 2))
        return targets + self._paint_graph(canvas, plot, found)

    def _mark_labels(self, found: Review, width: int) -> dict[str, str]:
        """Each cost with its place in the match, or with its mover if that was somebody else; or, to fit, alone."""
        costs = {key: words.cost_phrase(cost) for key, (_frame, cost) in self._marks.items()}
        labels = {
            key: f"{costs[key]} {words.mover(self.replay, frame, found.seat) or words.place_name(self.replay, frame)}"
            for key, (frame, _cost) in self._marks.items()
        }
        return labels if sum(cell_len(label) + 6 for label in labels.values()) <= width + 2 else costs

    def _caption(self, width: int) -> list[str]:
        _view, caption, number, move, _advice = self.position
        return wrap(" ".join([caption, *(words.judgement(self.replay, number) if move and self.review else [])]), width)

    def _paint_graph(self, canvas: Canvas, plot: Region, found: Review) -> Targets:
        """Of the round that is being looked at. The row beneath it marks the costliest moves, and the present one."""
        frames, now = self.replay.frames, self.position.frame
        points = [point for point in found.graph if frames[point.frame].round == frames[now].round]
        if not points:
            return []
        paint_scale(canvas, plot, "100%")
        step = max(1, min(6, plot.width // len(points)))
        ranks = {frame: key for key, (frame, _cost) in self._marks.items()}
        targets = []
        for number, point in enumerate(points):
            column = Region(plot.x + number * step, plot.y, max(1, step - 1), plot.height)
            style, lost = BRIGHT if point.frame == now else GAIN, point.cost * (point.cost >= AS_GOOD)
            paint_column(canvas, column, point.chance - point.cost, style, lost)
            mark = ranks.get(point.frame, "▲" if point.frame == now else "")
            canvas.write(column.x + (column.width - 1) // 2, plot.bottom, mark, LIT if point.frame == now else STRONG)
            targets.append((Region(column.x, plot.y, step, plot.height + 1), f"{_GO_TO}{point.frame}"))
        return targets

    def _paint_position(self, canvas: Canvas, place: Region) -> None:
        view, _caption, number, move, _advice = self.position
        facts = [words.place_name(self.replay, number)]
        if view.trump:
            facts.append(_("Trumps: {suit}", suit=f"{cards.SIGNS[view.trump[1]]} {_(howto.SUITS[view.trump[1]])}"))
        x = canvas.write(place.x, place.y, " · ".join(facts) + " ", BRIGHT)
        if view.stock or (view.chiamata and view.trump):
            x = canvas.write(x, place.y, *cards.tag(view.trump))
        if view.stock:
            canvas.write(x + 1, place.y, _("{n} to draw", n=view.stock), PLAIN)
        options = words.options(self.replay, number) if move else []
        y = place.y + 1
        for seat in view.seats:
            moving = bool(move) and seat == self.replay.frames[number].seat
            hand_x = self._paint_seat(canvas, place.x, y, seat, moving=moving)
            y += 1
            if moving and options:
                self._paint_chances(canvas, hand_x, y, seat, options)
                y += 1
        for row, text in enumerate(self._caption(place.width), place.y + len(view.seats) + 2):
            canvas.write(place.x, row, text, STRONG)

    def _paint_seat(self, canvas: Canvas, x: int, y: int, seat: int, *, moving: bool) -> int:
        """Name, points, the card on the table, and the hand. Returns the column at which the hand begins."""
        view = self.position.view
        width = 12 if view.chiamata or view.settings.signals else 24
        name = shorten(view.name(seat), width)
        canvas.write(x, y, f"{'▶' if moving else ' '} {name}", LIT if moving else PLAIN)
        x = canvas.write(x + width + 2, y, f"{view.points_of(view.side_of(seat)):>4} ", PLAIN)
        if view.chiamata:
            x = canvas.write(x, y, f"({chiamata.signed(view.total_of(seat))})".rjust(5), FAINT)
            x = canvas.write(x + 1, y, _padded(chiamata.role(view, seat), 10), FAINT)
        played = next((play.card for play in view.trick.plays if play.seat == seat), None)
        canvas.write(x, y, *(cards.tag(played) if played else ("  · ", MARKING)))
        x = canvas.write(x + _TAG_WIDTH, y, "◀ " if view.trick.taker == seat else "│ ", FAINT)
        for slot, card in enumerate(view.hand_of(seat)):
            if card is not None:
                canvas.write(x + slot * _TAG_WIDTH, y, *(cards.tag(card) if card else (" ?? ", FAINT)))
        if signalled := ", ".join(signals.signal(word).meaning for word in view.signalled.get(seat, ())):
            left = x + 3 * _TAG_WIDTH + 1
            canvas.write(left, y, shorten(signalled, canvas.width - left), BRIGHT)
        return x

    def _paint_chances(self, canvas: Canvas, x: int, y: int, seat: int, options: list[words.Option]) -> None:
        """Beneath each card, or in words where the moves are not cards. The best is lit."""
        hand, after = self.position.view.hand_of(seat), x - 24
        for option in options:
            style = LIT if option.best else STRONG if option.played else FAINT
            if option.move in hand:
                canvas.write(x + hand.index(option.move) * _TAG_WIDTH, y, f"{option.percent:>3}%", style)
            else:
                after = canvas.write(after, y, f"{option.label} {option.percent}%", style) + 2


def _padded(text: str, width: int) -> str:
    text = shorten(text, width - 1)
    return text + " " * (width - cell_len(text))
