"""The home screen: ways into a match, the LAN's tables, and the player's level and rooms."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from briscola.v1.player_pb2 import Listing, OpenTable, Unfinished
from briscola.v1.profile_pb2 import Profile, Room
from briscola_client.player import Refusal, Seat
from briscola_client.terminal.banner import Banner
from briscola_client.terminal.dialogs import Choice, Introduction, Menu, Question
from briscola_client.terminal.household import Household
from briscola_client.terminal.options import Options
from briscola_client.terminal.pages import Guide
from briscola_client.terminal.painted import Key, KeyBar, Painted
from briscola_client.terminal.palette import BRIGHT, FAINT, PLAIN
from briscola_client.terminal.past import HistoryScreen, ProgressScreen
from briscola_client.terminal.setup import Setup
from briscola_client.terminal.table import TableScreen
from briscola_client.terminal.welcome import lesson_seat
from briscola_client.text import howto
from briscola_client.text.language import _, listed, ngettext, printable, render
from briscola_client.text.phrases import level_progress, room_name, terms
from briscola_client.view.cast import introduced
from briscola_client.view.form import new_table, open_table
from briscola_client.view.history import giving_up_unfinished_line, unfinished_line

LOOK_EVERY_S = 2.0


class HomeScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "app.quit"),
        Binding("question_mark,f1", "guide"),
        Binding("g", "give_up"),
    ]

    def __init__(self, household: Household) -> None:
        super().__init__()
        self.household = household
        self.profile = Profile()
        self.unfinished: list[Unfinished] = []
        self.listings: list[Listing] | None = None
        # The latest table that this home can go back to. One with a match in play is listed as that match instead.
        self.stored: list[OpenTable] = []
        self._menu: list[tuple[str, str, str]] = []
        self._busy = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="middle"):
            yield Banner()
            with Horizontal(id="columns"):
                yield Menu(id="menu")
                yield Static(id="rooms", classes="box")
        yield KeyBar(self.key_bar)

    def key_bar(self) -> list[Key]:
        return [
            Key("down", _("Move")),
            Key("enter", _("Choose")),
            *[Key("g", _("Give up"))] * bool(self.unfinished),
            Key("question_mark", _("Rules")),
            Key("q", _("Quit")),
        ]

    async def on_mount(self) -> None:
        await self._take_stock()
        self._look_for_tables()
        self._choose("welcome")

    async def _take_stock(self) -> None:
        try:
            self.unfinished = await self.household.player.unfinished()
            self.profile = await self.household.player.profile()
            tables = await self.household.player.open_tables()
            self.stored = [table for table in tables if table.state == "stored" and not table.match_id][-1:]
        except Refusal as refusal:
            self.notify(render(refusal), severity="error", markup=False, timeout=15)
        self._show_menu()
        rooms = self.query_one("#rooms", Static)
        rooms.border_title = Content(printable(self.household.name))
        rooms.update(_standing(self.profile))
        self.query(Painted).refresh()  # The language may have changed.

    @work
    async def _look_for_tables(self) -> None:
        while True:
            if self.app.screen is self:
                found = []
                with suppress(Refusal):  # The menu then offers the way in by invite, as when none is found.
                    found = await self.household.player.tables()
                self.listings = sorted(found, key=lambda listing: (listing.started, listing.host, listing.table_id))
                self._show_menu()
            await asyncio.sleep(LOOK_EVERY_S)

    def _show_menu(self) -> None:
        entries = [
            (f"resume:{match.match_id}", _("Resume the match"), unfinished_line(match)) for match in self.unfinished
        ]
        entries += [
            (f"return:{table.table_id}", _("Back to the table"), listed(map(introduced, table.names)))
            for table in self.stored
        ]
        entries += [("play", _("Play against bots"), ""), ("host", _("Host a table"), "")]
        entries += [
            (f"table:{each.table_id}", _listing_title(each), terms(each.settings)) for each in self.listings or ()
        ]
        if not self.listings:
            searching = self.listings is None
            entries.append(("none", _("Looking for tables…") if searching else _("No tables found nearby"), ""))
        entries += [
            ("invite", _("Join with an invite"), ""),
            ("guide", _(howto.TITLE), ""),
            ("learn", _("Guided round"), ""),
            ("history", _("History and coach"), ""),
            ("progress", _("Rating and puzzles"), ""),
            ("options", _("Options"), ""),
            ("introduce", _("Name and language"), ""),
            ("quit", _("Quit"), ""),
        ]
        if entries == self._menu:
            return
        menu = self.query_one(OptionList)
        # The cursor stays on its entry while tables come and go.
        current = menu.highlighted_option.id if menu.highlighted_option else None
        self._menu = entries
        menu.set_options(Option(_entry(*entry), id=entry[0]) for entry in entries)
        menu.highlighted = next((place for place, entry in enumerate(entries) if entry[0] == current), 0)

    def action_guide(self) -> None:
        self.app.push_screen(Guide())

    def action_give_up(self) -> None:
        chosen = self.query_one(OptionList).highlighted_option
        entry, _colon, match_id = str(chosen and chosen.id).partition(":")
        if entry == "resume" and not self._busy:
            self._busy = True
            self._choose(f"give up:{match_id}")
        elif self.unfinished:
            self.notify(_("Move to the match that you want to give up."))

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        if not self._busy:
            self._busy = True
            self._choose(str(selected.option.id))

    @work
    async def _choose(self, entry: str) -> None:
        try:
            await self._follow(*entry.partition(":")[::2])
        except Refusal as refusal:
            await self.app.push_screen_wait(Choice(_("That did not work"), render(refusal), {"ok": _("OK")}))
        finally:
            self._busy = False
        await self._take_stock()

    async def _follow(self, entry: str, which: str) -> None:
        ask, player, name = self.app.push_screen_wait, self.household.player, self.household.name
        if entry in ("play", "host"):
            await self._open_table(hosting=entry == "host")
        elif entry == "resume":
            await self._sit(player.resume(which, lasting=True))
        elif entry == "return":
            await self._sit(player.resume(table_id=which, lasting=True))
        elif entry == "options":
            self.household.prefer(**await ask(Options(self.household.preferences)) or {})
        elif entry == "table":
            for listing in self.listings or ():
                if listing.table_id == which:
                    await self._sit(
                        player.join_table(listing.invite, name, watch=_is_full(listing), lasting=True, enter=True)
                    )
        elif entry in ("invite", "none"):
            await self._join_by_invite(explain=entry == "none")
        elif entry == "give up":
            await self._give_up(which)
        elif entry in ("welcome", "learn"):
            if seat := await lesson_seat(self.app, self.household, unasked=entry == "welcome"):
                await ask(TableScreen(self.household, seat))
        elif entry in ("history", "progress"):
            screen = HistoryScreen if entry == "history" else ProgressScreen
            await ask(screen(self.household, partial(TableScreen, self.household)))
        elif entry == "guide":
            self.action_guide()
        elif entry == "introduce":
            if answer := await ask(Introduction(name)):
                self.household.introduce(*answer)
        else:
            self.app.exit()

    async def _give_up(self, match_id: str) -> None:
        answers = {"": _("Cancel"), "resign": _("Give up")}
        for match in await self.household.player.unfinished():
            if match.match_id != match_id:
                continue
            if await self.app.push_screen_wait(Choice(_("Give up"), giving_up_unfinished_line(match), answers)):
                await self._sit(self._resigned(match_id))

    async def _resigned(self, match_id: str) -> Seat:
        seat = await self.household.player.resume(match_id)
        await seat.move("resign")
        return seat

    async def _open_table(self, *, hosting: bool) -> None:
        household, player = self.household, self.household.player
        form = new_table(household.preferences.last_match, self.profile.rooms, against_bots=not hosting)
        if await self.app.push_screen_wait(Setup(form)):
            household.remember(form)
            await self._sit(open_table(player, household.name, form))

    async def _join_by_invite(self, *, explain: bool) -> None:
        text = _("Paste the invite that the host's screen shows, or type its address as HOST:PORT.")
        if explain:
            why = _(
                "Tables on this network appear here by themselves. A private table does not, "
                "and a firewall, a VPN or a guest Wi-Fi can hide the others."
            )
            text = f"{why}\n\n{text}"
        words = await self.app.push_screen_wait(Question(_("Join with an invite"), text))
        if words:
            await self._sit(self.household.player.join_table(words, self.household.name, lasting=True, enter=True))

    async def _sit(self, reaching: Awaitable[Seat]) -> None:
        menu = self.query_one(OptionList)
        menu.border_subtitle = Content(_("Reaching the table…"))
        try:
            seat = await reaching
        finally:
            menu.border_subtitle = None
        await self.app.push_screen_wait(TableScreen(self.household, seat))
        menu.highlighted = None
        self._menu = []


def _is_full(listing: Listing) -> bool:
    """An evening always has room, on its bench."""
    return not listing.lasting and (listing.started or not listing.free_seats)


def _listing_title(listing: Listing) -> str:
    host = printable(listing.host)
    if listing.tournament:
        return _("Enter {host}'s tournament", host=host)
    if _is_full(listing):
        return _("Watch {host}'s table", host=host)
    if listing.started or not listing.free_seats:
        return _("Join {host}: on the bench", host=host)
    return ngettext("Join {host}: {n} free seat", "Join {host}: {n} free seats", listing.free_seats, host=host)


def _entry(id: str, title: str, detail: str) -> Content:
    if id == "none":
        return Content.styled(title, "italic")
    return Content.assemble((title, "bold"), "\n", (detail, "not bold italic")) if detail else Content(title)


def _standing(profile: Profile) -> Table:
    """Level, chips, and each room with its stake or what opens it."""
    earned, needed = level_progress(profile)
    filled = 12 * earned // max(1, needed)
    rooms = Table.grid(padding=(0, 2))
    for room in profile.rooms:
        locked = room.HasField("missing")
        name = Text(f"{'✗' if locked else '✓'} {room_name(room.name)}", FAINT if locked else BRIGHT, no_wrap=True)
        rooms.add_row(name, Text(_opening(room, profile), FAINT if locked else PLAIN))
    chips = _("Chips: {chips}", chips=profile.chips)
    if profile.chips_held:
        chips = _("Chips: {chips}, and {held} at stake", chips=profile.chips, held=profile.chips_held)
    standing = Table.grid()
    standing.add_row(
        Text.assemble(
            (_("Level {level}", level=profile.level), BRIGHT),
            f" {'■' * filled}{'·' * (12 - filled)} {earned}/{needed}",
        )
    )
    standing.add_row(Text(chips))
    standing.add_row(rooms)
    return standing


def _opening(room: Room, profile: Profile) -> str:
    if not room.HasField("missing"):
        return _("stake {stake}", stake=room.stake)
    if profile.level < room.level and profile.chips >= room.stake:
        return _("opens at level {level}", level=room.level)
    if profile.level < room.level:
        return _("needs level {level} and {stake} chips", level=room.level, stake=room.stake)
    return _("needs {stake} chips", stake=room.stake)
