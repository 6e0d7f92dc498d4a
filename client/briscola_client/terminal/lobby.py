"""The table before and between its matches: how others join, and who sits where."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from briscola.v1.events_pb2 import Invitation
from briscola_client.player import Seat
from briscola_client.terminal import people, relay
from briscola_client.terminal.dialogs import Menu
from briscola_client.terminal.log import Remark
from briscola_client.text.language import _, printable
from briscola_client.text.phrases import stakes_line
from briscola_client.view import cast, evening_words, inviting, tournament
from briscola_client.view.table import TableView


class LobbyPanel(Vertical):
    """The invite, the seats and the chat, shown while no match is."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[str] = []
        self._view = TableView()
        self._address = ""
        self._league = False

    def compose(self) -> ComposeResult:
        yield Static(id="invite")
        yield Menu(id="seats")
        yield Static(id="stakes")
        with VerticalScroll(id="talk", can_focus=False):
            yield Static(id="remarks")

    def on_mount(self) -> None:
        self.query_one("#talk").anchor()

    def show(self, view: TableView, remarks: list[Remark]) -> None:
        self._view = view
        self._league = view.evening.is_league
        self._show_invitation()
        lines = (
            Content.assemble((f"{name}: ", "bold $primary"), text) if name else Content.styled(text, "$text-muted")
            for name, text, *_marks in remarks[-50:]
        )
        self.query_one("#remarks", Static).update(Content("\n").join(lines))
        self._show_seats(view)

    def _show_seats(self, view: TableView) -> None:
        shown, seats = view.evening, self.query_one(OptionList)
        if board := shown.board:
            title, rows = tournament.plan_line(board.tournament.plan), people.board(board)
            notes = [tournament.own_line(board)]
        elif self._league:
            title, rows, notes = _("The league"), people.standings(shown), []
        elif shown.lasts:
            title, rows = _("Seats"), [row.text for row in people.rows(shown)]
            notes = [
                evening_words.own_trouble(shown) or evening_words.stake_line(shown),
                evening_words.bench_line(shown),
            ]
            notes += [evening_words.namesake_question(shown, person) for person in shown.namesakes[:1]]
        else:
            title, rows = _("Seats"), [_row(view, seat) for seat in view.seats]
            notes = [stakes_line(view.settings.stakes)] if view.plays_for_chips else []
        rotates = shown.rotation in evening_words.ROTATIONS and shown.rotation != "keep"
        seats.border_title = Content(title)
        seats.border_subtitle = Content(_(evening_words.ROTATIONS[shown.rotation][0]) if rotates else "")
        seats.set_class(self._league and not inviting.has_relay(view), "league")  # The message needs the room.
        stakes = self.query_one("#stakes", Static)
        stakes.update(Content(" ".join(filter(None, notes))))
        stakes.display = any(notes)
        if rows != self._rows:
            self._rows, current = rows, seats.highlighted
            seats.set_options(Option(Content(row)) for row in rows)
            free = [seat for seat, person in enumerate(shown.seats) if not person] if shown.lasts else view.free_seats
            first = None if self._league else min(free, default=0)
            seats.highlighted = first if current is None else min(current, len(rows) - 1)

    def show_next_address(self) -> None:
        self._address = inviting.next_address(self._view, self._address)
        self._show_invitation()

    def copy_invite(self) -> None:
        # A terminal does not report whether it has copied, so the message cannot promise that it has.
        invite = self._invitation.invite
        lines = inviting.message(self._view, invite) if inviting.has_relay(self._view) else [f"briscola join {invite}"]
        self.app.copy_to_clipboard("\n".join(lines))
        self.notify(
            _(
                "Your terminal was asked to copy the invite. macOS Terminal cannot: there, select it holding Fn. "
                "In others, hold Shift."
            ),
            timeout=10,
        )

    @property
    def _invitation(self) -> Invitation:
        return inviting.chosen(self._view, self._address)

    def _show_invitation(self) -> None:
        if inviting.has_relay(self._view):
            text = relay.message_text(self._view, self._invitation.invite)
        elif self._league:
            command = f"briscola join {printable(self._invitation.invite)}"
            for_bots = f"{_('For a bot, add:')} --bot BOT --matches 0"
            text = Content.assemble(_("Entrants join with:"), " ", (command, "bold $primary"), "\n", for_bots)
        else:
            several = len(inviting.invitations(self._view)) > 1
            private = bool(self._view.reached and self._view.reached.private)
            text = _invitation_text(self._invitation, private=private, among_several=several)
        self.query_one("#invite", Static).update(text)


def seat_choices(view: TableView, seat: int) -> dict[str, str]:
    """What the user may do with a seat. `arrange` carries the choice out."""
    occupant = view.occupant(seat)
    if occupant is None:
        bots = {f"bot:{bot}": _("Add a bot: {level}", level=level) for bot, level in cast.levels().items()}
        return ({"sit": _("Sit here")} if view.seat is not None else {}) | bots
    own = view.occupant(view.seat)
    if seat == view.seat or not (view.hosting or (own and own.node == occupant.node)):
        return {}
    return {"": _("Back"), "free": _("Remove {name}", name=view.name(seat))}


async def arrange(own: Seat, seat: int, choice: str) -> None:
    if choice.startswith("bot:"):
        await own.add_bot(choice.removeprefix("bot:"), seat)
    else:
        await (own.change_seat(seat) if choice == "sit" else own.free_seat(seat))


def _row(view: TableView, seat: int) -> str:
    couple = f"{view.side_name(view.side_of(seat))}  " if view.has_partners else ""
    occupant = view.occupant(seat)
    if occupant is None:
        return f"{seat + 1}  {couple}· {_('free')} ·"
    name = view.name(seat)
    notes = [_("you")] if seat == view.seat else []
    if occupant.kind == "bot":
        notes += [] if view.character(seat) else [_("bot")]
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
    if not address:
        return Content.assemble(_("Others can join with this command:"), "\n", command)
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
