"""Quick looks that leave the match running: the last trick with the cards that are gone, and the list of signals."""

from __future__ import annotations

from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region

from briscola_client.terminal import cards, faces, keys
from briscola_client.terminal.canvas import Canvas
from briscola_client.terminal.dialogs import KeyedChoice
from briscola_client.terminal.pages import Reader
from briscola_client.terminal.painted import Painted, Targets
from briscola_client.terminal.palette import BRIGHT, FAINT, LIT, PLAIN, STRONG
from briscola_client.terminal.plates import two_lines
from briscola_client.text.language import _
from briscola_client.text.phrases import points_phrase
from briscola_client.view import aids, signals
from briscola_client.view.table import TableView


def gone_strips(view: TableView) -> list[str]:
    """The cards that are gone on one line, in words and then in signs: trumps by rank, Aces and Threes by suit."""
    if not (groups := aids.counted(view)):
        return []
    trumps = " ".join(cards.index(card[0]) for card in groups[0].gone) or "–"
    aces, threes = ("".join(cards.SIGNS[card[1]] for card in group.gone) or "–" for group in groups[1:])
    return [
        _("Gone: trumps {trumps} · Aces {aces} · Threes {threes}", trumps=trumps, aces=aces, threes=threes),
        f"{cards.SIGNS[view.trump[1]]}: {trumps} · {cards.index('A')}: {aces} · 3: {threes}",
    ]


class _Memory(Painted):
    DEFAULT_CSS = "_Memory { height: 21; }"

    def __init__(self, view: TableView) -> None:
        super().__init__()
        self.view = view

    def paint(self, canvas: Canvas) -> Targets:
        view, last, middle = self.view, self.view.last_trick, canvas.width // 2
        if last.taker is None:
            canvas.centre(middle, 6, _("No trick has been taken yet."), FAINT)
        width, height = cards.SMALL
        step = min(canvas.width // max(1, len(last.plays)), 16)
        for number, (seat, card) in enumerate(last.plays):
            x = middle - (step * (len(last.plays) - 1) + width) // 2 + number * step
            name = two_lines(view.name(seat), step - 1)
            for y, text in enumerate(name, 3 - len(name)):
                canvas.centre(x + width // 2, y, text, BRIGHT if seat == last.taker else STRONG)
            canvas.paste(x, 3, cards.face(card, cards.SMALL, colour=not self.app.no_color))
            if seat == last.taker:
                canvas.fill(Region(x, 3 + height, width, 1), LIT)
                canvas.centre(x + width // 2, 3 + height, f"+{points_phrase(last.points)}", LIT)
        groups = aids.counted(view)
        indent = max((cell_len(group.title) for group in groups), default=0) + 2
        left = max(0, (canvas.width - indent - 49) // 2)
        for row, group in enumerate(groups):
            y = height + 6 + 2 * row
            canvas.write(left, y, group.title, PLAIN)
            for number, card in enumerate(group.cards):
                canvas.write(
                    left + indent + 5 * number, y, *(cards.tag(card) if card in group.gone else ("  ·", FAINT))
                )
        return []


class LastTrick(Reader):
    """Who played what, and which trumps, Aces and Threes have been played."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("v", "close")]

    def __init__(self, view: TableView) -> None:
        super().__init__(_("The last trick, and the cards that are gone"))
        self.view = view

    def contents(self) -> ComposeResult:
        yield _Memory(self.view)


def signal_list() -> KeyedChoice:
    listed = {key: signals.signal(word) for key, word in keys.SIGNALS.items()}
    width = max(cell_len(signal.meaning) for signal in listed.values())
    rows = {
        key: f"{set_cell_size(meaning, width)}  {faces.gesture(word):<8}{gesture}"
        for key, (word, gesture, meaning) in listed.items()
    }
    text = _("Only your side sees a signal. These keys work at the table too.")
    return KeyedChoice(_("Signals"), text, rows).add_class("wide")
