"""What the terminal shows at a table that has a relay: the message for a friend elsewhere, and a relay that fails."""

from __future__ import annotations

from rich.cells import cell_len
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from briscola_client.view import inviting
from briscola_client.view.table import TableView

# One row more than the felt and its bars need.
_ROOMY_HEIGHT = 25


def message_text(view: TableView, invite: str) -> Content:
    message = "\n".join(inviting.message(view, invite))
    return Content.assemble(inviting.elsewhere_line(), "\n", (message, "bold $primary"))


class RelayTrouble(Static):
    """It takes the header's place for as long as the relay cannot be reached."""

    DEFAULT_CSS = """
    RelayTrouble { display: none; padding: 0 1; color: $text; background: $error; text-align: center; }
    RelayTrouble.one-row { text-wrap: nowrap; text-overflow: ellipsis; }
    """

    def show(self, view: TableView, header: Widget, *, at_the_felt: bool) -> None:
        trouble, size = inviting.trouble_line(view), self.screen.size
        # A small terminal's felt has no row to spare. The first sentence must do there, and the log has the rest.
        one_row = at_the_felt and size.height < _ROOMY_HEIGHT
        if one_row and cell_len(trouble) > size.width - 2:
            trouble = "".join(trouble.partition(". ")[:2]).rstrip()
        self.set_class(one_row, "one-row")
        if trouble != str(self.content):
            self.update(Content(trouble))
            self.display, header.display = bool(trouble), not trouble
