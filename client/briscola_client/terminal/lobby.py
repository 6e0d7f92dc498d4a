"""The table before its match: how others join, and who sits where."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from briscola.v1.game_pb2 import Occupant
from briscola_client.language import _, printable
from briscola_client.player import Seat
from briscola_client.terminal.dialogs import Menu
from briscola_client.terminal.picture import Picture
from briscola_client.terminal.setup import bot_levels


class Lobby(Vertical):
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

    def show(self, picture: Picture) -> None:
        self.query_one("#invite", Static).update(_invitation(picture))
        remarks = (
            Content.assemble((f"{name}: ", "bold $primary"), text) if name else Content.styled(text, "$text-muted")
            for name, text in picture.remarks[-50:]
        )
        self.query_one("#remarks", Static).update(Content("\n").join(remarks))
        rows = [_row(picture, seat) for seat in range(picture.seats)]
        if rows != self._rows:
            self._rows = rows
            seats = self.query_one(OptionList)
            seats.border_title = Content(_("Seats"))
            current = seats.highlighted
            seats.set_options(Option(Content(row)) for row in rows)
            seats.highlighted = (first_free(picture) or 0) if current is None else current


def first_free(picture: Picture) -> int | None:
    return next((seat for seat in range(picture.seats) if _occupant(picture, seat) is None), None)


def bot_choices() -> dict[str, str]:
    return {f"bot:{bot}": _("Add a bot: {level}", level=level) for bot, level in bot_levels().items()}


def seat_choices(picture: Picture, seat: int) -> dict[str, str]:
    """What the user may do with a seat. `arrange` carries the choice out."""
    occupant = _occupant(picture, seat)
    if occupant is None:
        return ({"sit": _("Sit here")} if picture.seat is not None else {}) | bot_choices()
    own = _occupant(picture, picture.seat)
    hosting = picture.lobby is not None and picture.lobby.hosting
    if seat == picture.seat or not (hosting or (own and own.node == occupant.node)):
        return {}
    return {"": _("Back"), "free": _("Remove {name}", name=printable(occupant.name))}


async def arrange(place: Seat, seat: int | None, choice: str) -> None:
    if choice.startswith("bot:"):
        await place.add_bot(choice.removeprefix("bot:"), seat)
    elif seat is not None:
        await (place.change_seat(seat) if choice == "sit" else place.free_seat(seat))


def _occupant(picture: Picture, seat: int | None) -> Occupant | None:
    return next((each for each in picture.lobby.occupants if each.seat == seat), None) if picture.lobby else None


def _row(picture: Picture, seat: int) -> str:
    couple = _("Couple {letter}", letter="AB"[seat % 2]) + "  " if picture.settings.couples else ""
    occupant = _occupant(picture, seat)
    if occupant is None:
        return f"{seat + 1}  {couple}· {_('free')} ·"
    name = printable(occupant.name)
    notes = [_("you")] if seat == picture.seat else []
    if occupant.kind == "bot":
        notes.append(_("bot"))
    elif occupant.kind == "guest":
        notes.append(_("guest of {name}", name=printable(occupant.node)))
    elif name == picture.host:
        notes.append(_("host"))
    return f"{seat + 1}  {couple}{name}" + (f" ({', '.join(notes)})" if notes else "")


def _invitation(picture: Picture) -> Content:
    table = picture.table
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
