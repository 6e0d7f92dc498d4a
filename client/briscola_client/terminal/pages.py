"""Pages to read: how to play, with the key to the cards; and all that has happened at a table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen

from briscola_client.terminal import cards, keys
from briscola_client.terminal.canvas import Canvas
from briscola_client.terminal.dialogs import line
from briscola_client.terminal.examples import section_widgets
from briscola_client.terminal.painted import Key, KeyBar, Painted, Targets
from briscola_client.terminal.palette import BRIGHT, PLAIN, STRONG
from briscola_client.text import howto
from briscola_client.text.language import _
from briscola_client.text.phrases import points_phrase


class Reader(ModalScreen[None]):
    """A screenful of text that scrolls."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,question_mark,f1,l,enter", "close")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.heading = title

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield line(self.heading, id="title")
        yield VerticalScroll(*self.contents())
        yield KeyBar(lambda: [Key("down", _("Scroll")), Key("escape", _("Back"))])

    def action_close(self) -> None:
        if self.app.screen is self:
            self.dismiss()


class CardKey(Painted):
    """The ranks that score, strongest first, in all four suits."""

    DEFAULT_CSS = "CardKey { height: 11; }"

    def paint(self, canvas: Canvas) -> Targets:
        width, height = cards.SMALL
        for place, (rank, suit) in enumerate(zip(howto.RANKS[:5], "ocebo", strict=True)):
            x = place * (width + 1)
            canvas.paste(x, 1, cards.face(rank.code + suit, cards.SMALL, colour=not self.app.no_color))
            canvas.centre(x + width // 2, height + 1, _(rank.name), STRONG)
            canvas.centre(x + width // 2, height + 2, points_phrase(rank.points), PLAIN)
        x = 5 * (width + 1) + 1
        for y, (suit, name) in enumerate(howto.SUITS.items(), 2):
            canvas.write(x, y, f"{cards.SIGNS[suit]} {_(name)}", BRIGHT)
        rest = " ".join(rank.code for rank in howto.RANKS[5:])
        canvas.write(x, height + 1, rest, STRONG)
        canvas.centre(x + cell_len(rest) // 2, height + 2, points_phrase(0), PLAIN)
        return []


class Guide(Reader):
    def __init__(self, rules: str = "") -> None:
        super().__init__(_(howto.TITLE))
        self._rules = rules

    def contents(self) -> ComposeResult:
        for section in howto.sections_for(self._rules):
            if section is howto.SECTIONS[0]:
                yield CardKey()
            yield from section_widgets(section)
        yield line(_("Keys at the table"), "heading")
        for key, meaning in keys.LISTED:
            yield line(f"{key:<7}{_(meaning)}")


class Story(Reader):
    def __init__(self, lines: Sequence[str]) -> None:
        super().__init__(_("Moves and chat so far"))
        self.lines = lines

    def contents(self) -> ComposeResult:
        yield line("\n".join(self.lines))

    def on_mount(self) -> None:
        self.query_one(VerticalScroll).scroll_end(animate=False)
