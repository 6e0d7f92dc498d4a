"""The table before its match: how others join, and who sits where."""

from __future__ import annotations

from string import ascii_uppercase

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from briscola_client.language import _, printable
from briscola_client.player import Seat
from briscola_client.terminal.dialogs import Menu
from briscola_client.terminal.log import Remark
from briscola_client.terminal.setup import bot_levels
from briscola_client.view.table import TableView


class LobbyPanel(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self._rows: list[str] = []

    def compose(self) -> ComposeResult:
        yield Static(id="invite")
        yield Menu(id="seats")
        with VerticalScroll(id="talk", can_focus=False):
            yield Static(id="remarks")

    def on_mount(self) -> None:
        self.query_one("#talk").anchor()

    def show(self, view: TableView, remarks: list[Remark]) -> None:
        self.query_one("#invite", Static).update(_invitation(view))
        lines = (
            Content.assemble((f"{name}: ", "bold $primary"), text) if name else Content.styled(text, "$text-muted")
            for name, text in remarks[-50:]
        )
        self.query_one("#remarks", Static).update(Content("\n").join(lines))
        rows = [_row(view, seat) for seat in view.seats]
        if rows != self._rows:
            self._rows = rows
            seats = self.query_one(OptionList)
            seats.border_title = Content(_("Seats"))
            current = seats.highlighted
            seats.set_options(Option(Content(row)) for row in rows)
            seats.highlighted = min(view.free_seats, default=0) if current is None else current


def bot_choices() -> dict[str, str]:
    return {f"bot:{bot}": _("Add a bot: {level}", level=level) for bot, level in bot_levels().items()}


def seat_choices(view: TableView, seat: int) -> dict[str, str]:
    """What the user may do with a seat. `arrange` carries the choice out."""
    occupant = view.occupant(seat)
    if occupant is None:
        return ({"sit": _("Sit here")} if view.seat is not None else {}) | bot_choices()
    own = view.occupant(view.seat)
    if seat == view.seat or not (view.hosting or (own and own.node == occupant.node)):
        return {}
    return {"": _("Back"), "free": _("Remove {name}", name=view.name(seat))}


async def arrange(own: Seat, seat: int | None, choice: str) -> None:
    if choice.startswith("bot:"):
        await own.add_bot(choice.removeprefix("bot:"), seat)
    elif seat is not None:
        await (own.change_seat(seat) if choice == "sit" else own.free_seat(seat))


def _row(view: TableView, seat: int) -> str:
    letter = ascii_uppercase[view.sides.index(view.side_of(seat))] if view.has_partners else ""
    couple = letter and _("Couple {letter}", letter=letter) + "  "
    occupant = view.occupant(seat)
    if occupant is None:
        return f"{seat + 1}  {couple}· {_('free')} ·"
    name = view.name(seat)
    notes = [_("you")] if seat == view.seat else []
    if occupant.kind == "bot":
        notes.append(_("bot"))
    elif occupant.kind == "guest":
        notes.append(_("guest of {name}", name=printable(occupant.node)))
    elif name == view.host:
        notes.append(_("host"))
    return f"{seat + 1}  {couple}{name}" + (f" ({', '.join(notes)})" if notes else "")


def _invitation(view: TableView) -> Content:
    table = view.reached
    if table is None:
        return Content()
    command = (f"briscola join {printable(table.invite)}", "bold $primary")
    if table.private:
        return Content.assemble(_("This table is private. Others join it with:"), "\n", command)
    return Content.assemble(
        _("On this network, others join with:"),
        " ",
        ("briscola join", "bold $primary"),
        "\n",
        _("If that finds nothing, give them the address or the invite:"),
        "\n",
        (f"briscola join {printable(table.address)}\n", "bold $primary"),
        command,
    )
