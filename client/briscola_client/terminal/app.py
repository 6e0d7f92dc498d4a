"""The application: its first screen, its colours, and the keys that work everywhere."""

from __future__ import annotations

import os
import traceback
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App
from textual.binding import Binding, BindingType

from briscola_client.player import Player, Seat
from briscola_client.terminal.home import HomeScreen
from briscola_client.terminal.household import Household
from briscola_client.terminal.painted import Painted
from briscola_client.terminal.palette import THEME
from briscola_client.terminal.table import TableScreen


class BriscolaApp(App[None], inherit_bindings=False):
    TITLE = "Briscola"
    CSS_PATH = "screens.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "interrupt", priority=True)]

    def __init__(
        self,
        player: Player,
        seat: Seat | None,
        *,
        home: Path,
        name: str,
        decides: bool = True,
        notice: str = "",
        pace: float = 1,
    ) -> None:
        """`pace` multiplies every pause at the table."""
        if os.environ.get("NO_COLOR") == "":
            del os.environ["NO_COLOR"]  # Empty means unset, but Textual would obey it.
        # Without ansi_color, Textual answers NO_COLOR with shades of grey, which are colour codes still.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.register_theme(THEME)
        self.theme = THEME.name
        self.household = Household(player, home, name, pace)
        self._seat = seat
        self._decides = decides
        self._notice = notice

    def on_mount(self) -> None:
        if self._seat:
            table = TableScreen(self.household, self._seat, decides=self._decides)
            self.push_screen(table, self.exit)
        else:
            self.push_screen(HomeScreen(self.household))
        if self._notice:
            self.notify(self._notice, markup=False, timeout=8)

    async def on_event(self, event: events.Event) -> None:
        # With Caps Lock on, Q must still quit. Typed text keeps its case, as it is read from `character`.
        if isinstance(event, events.Key) and len(event.key) == 1:
            event.key = event.key.lower()
        await super().on_event(event)

    def _fatal_error(self) -> None:
        # Textual's own report prints every frame's variables, and the node's seeds and tokens are in this process.
        self.panic(Text(traceback.format_exc()))

    def on_painted_pressed(self, pressed: Painted.Pressed) -> None:
        self.simulate_key(pressed.key)

    def action_interrupt(self) -> None:
        """Ctrl+C quits, but never walks out of a match without the question."""
        table = next((screen for screen in self.screen_stack if isinstance(screen, TableScreen)), None)
        if table is None:
            self.exit()
            return
        table.interrupt()
