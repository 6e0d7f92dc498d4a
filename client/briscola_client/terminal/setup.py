"""The dialog that shows a table's form, with a row for each field."""

from __future__ import annotations

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from briscola_client.terminal.dialogs import Chooser, Dialog, line
from briscola_client.terminal.painted import Key
from briscola_client.text.language import _
from briscola_client.view.form import Form, Row


class Setup(Dialog[Form]):
    """Its answer is the form, filled in."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept")]

    def __init__(self, form: Form) -> None:
        super().__init__(form.title)
        self._form = form

    def contents(self) -> ComposeResult:
        for row in self._form.rows():
            yield Chooser(row.name, row.label, _options(row), row.answer)
        yield line("", "faint", id="hint")

    def key_bar(self) -> list[Key]:
        keys = [Key("down", _("Move")), Key("right", _("Change"))]
        return [*keys, Key("enter", self._form.verb), Key("escape", _("Back"))]

    def on_mount(self) -> None:
        self._show()

    def on_descendant_focus(self) -> None:
        self._show()

    def on_chooser_turned(self) -> None:
        for chooser in self.query(Chooser):
            self._form.answer(str(chooser.id), chooser.value)
        self._show()

    def _show(self) -> None:
        rows = self._form.rows()
        for row in rows:
            self.query_one(f"#{row.name}", Chooser).display = row.applies
        # The hint is about the row that has the focus or, if that has nothing to say, about the game or the room.
        focused = [row for row in rows if self.focused and row.name == self.focused.id]
        notes = (row.note for row in (*focused, *(row for row in rows if row.applies and not row.sentence)))
        self.query_one("#hint", Static).update(Content(next(filter(None, notes), "")))

    def action_accept(self) -> None:
        self.on_chooser_turned()  # Enter may come before the message about the last turn of a row.
        for row in self._form.rows():
            if row.applies and any(choice.locked and choice.answer == row.answer for choice in row.choices):
                self.query_one(f"#{row.name}").focus()  # The hint then says what is missing.
                return
        self.close(self._form)


def _options(row: Row) -> list[tuple[str, str]]:
    return [(choice.answer, choice.label) for choice in row.choices]
