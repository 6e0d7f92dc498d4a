"""The form for how the table looks, sounds and moves. The page shares these preferences."""

from __future__ import annotations

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from briscola_client.preferences import Preferences
from briscola_client.terminal.dialogs import Chooser, Dialog, line
from briscola_client.terminal.painted import Key
from briscola_client.text.language import _


class Options(Dialog[dict[str, object]]):
    """Its answer is the preferences that were changed, by name."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept")]

    def __init__(self, chosen: Preferences) -> None:
        super().__init__(_("Options"))
        self.chosen = chosen

    def contents(self) -> ComposeResult:
        speeds = [("slow", _("Slow")), ("normal", _("Normal")), ("fast", _("Fast"))]
        yield Chooser("speed", _("Speed of play"), speeds, self.chosen.speed)
        yield self._switch("muted", _("Bell"), _("On"), _("Off"))
        yield self._switch("hide_score", _("Running score"), _("Shown"), _("Hidden"))
        yield self._switch("mark_trumps", _("Mark trumps"), _("No"), _("Yes"))
        yield self._switch("show_gone", _("Cards gone"), _("On request"), _("Always in sight"))
        yield self._switch("switch_at_once", _("Trump switch"), _("Ask me"), _("Always, at once"))
        yield line(_("A switch made at once leaves no pause that tells the others what you hold."), "faint", id="hint")

    def key_bar(self) -> list[Key]:
        return [Key("down", _("Move")), Key("right", _("Change")), *super().key_bar()]

    def _switch(self, name: str, label: str, if_false: str, if_true: str) -> Chooser:
        return Chooser(name, label, [("", if_false), ("yes", if_true)], "yes" if getattr(self.chosen, name) else "")

    def action_accept(self) -> None:
        values = {str(row.id): row.value if row.id == "speed" else bool(row.value) for row in self.query(Chooser)}
        self.close({name: value for name, value in values.items() if value != getattr(self.chosen, name)})
