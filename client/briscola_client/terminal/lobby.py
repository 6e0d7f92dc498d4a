"""The table before its match: how others join, and who sits where."""

from __future__ import annotations

from string import ascii_uppercase

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from briscola.v1.events_pb2 import Invitation, TableReached
from briscola_client.language import _, printable
from briscola_client.phrases import stakes_line
from briscola_client.player import Seat
from briscola_client.terminal.dialogs import Menu
from briscola_client.terminal.log import Remark
from briscola_client.terminal.setup import bot_levels
from briscola_client.view.table import TableView


class LobbyPanel(Vertical):
    """The invite, the seats and the chat, shown until the match starts."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[str] = []
        self._table = TableReached()
        self._address_changes = 0

    def compose(self) -> ComposeResult:
        yield Static(id="invite")
        yield Menu(id="seats")
        with VerticalScroll(id="talk", can_focus=False):
            yield Static(id="remarks")

    def on_mount(self) -> None:
        self.query_one("#talk").anchor()

    def show(self, view: TableView, remarks: list[Remark]) -> None:
        self._table = view.reached or TableReached()
        self._show_invitation()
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
            seats.border_subtitle = Content(stakes_line(view.settings.stakes) if view.plays_for_chips else "")
            current = seats.highlighted
            seats.set_options(Option(Content(row)) for row in rows)
            seats.highlighted = min(view.free_seats, default=0) if current is None else current

    def show_next_address(self) -> None:
        self._address_changes += 1
        self._show_invitation()

    def copy_invite(self) -> None:
        # A terminal does not say whether it has obeyed.
        self.app.copy_to_clipboard(f"briscola join {self._invitation.invite}")
        self.notify(
            _(
                "Your terminal was asked to copy the invite. macOS Terminal cannot: there, select it holding Fn. "
                "In others, hold Shift."
            ),
            timeout=10,
        )

    @property
    def _invitation(self) -> Invitation:
        choices = self._table.invitations or [Invitation(address=self._table.address, invite=self._table.invite)]
        return choices[self._address_changes % len(choices)]

    def _show_invitation(self) -> None:
        text = _invitation_text(
            self._invitation, private=self._table.private, among_several=len(self._table.invitations) > 1
        )
        self.query_one("#invite", Static).update(text)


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


def _invitation_text(invitation: Invitation, *, private: bool, among_several: bool) -> Content:
    address, command = printable(invitation.address), (f"briscola join {printable(invitation.invite)}", "bold $primary")
    hint = (
        Content.styled("\n" + _("If they cannot connect, press A for another address."), "$text-muted")
        if among_several
        else ""
    )
    if private:
        return Content.assemble(
            _("This table is private, at {address}. Others join it with:", address=address), "\n", command, hint
        )
    return Content.assemble(
        _("On this network, others join with:"),
        " ",
        ("briscola join", "bold $primary"),
        "\n",
        _("If that finds nothing, give them the address or the invite:"),
        "\n",
        (f"briscola join {address}\n", "bold $primary"),
        command,
        hint,
    )
