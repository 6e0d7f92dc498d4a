"""The form that sets the terms of a new table."""

from __future__ import annotations

from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from briscola.v1.game_pb2 import Settings
from briscola.v1.profile_pb2 import Profile, Room
from briscola_client.language import _, render
from briscola_client.phrases import room_name, seconds_phrase, stakes_line
from briscola_client.terminal.dialogs import Chooser, Dialog, line
from briscola_client.terminal.painted import Key

# The form's choices of players, by the names that a room's prizes are listed under.
_MODES = {"2": "two", "3": "three", "4": "four", "couples": "couples"}


def bot_levels() -> dict[str, str]:
    return {"easy": _("Easy"), "greedy": _("Medium"), "expert": _("Hard")}


class Plan(NamedTuple):
    settings: Settings
    private: bool
    bots: list[str]


class Setup(Dialog[Plan]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept")]

    def __init__(self, profile: Profile, chosen: dict[str, str], *, against_bots: bool) -> None:
        """`chosen` holds the last answers, and takes the new ones."""
        super().__init__(_("Play against bots") if against_bots else _("Host a table"))
        self.rooms = {room.name: room for room in profile.rooms}
        self.chosen = chosen
        self.against_bots = against_bots

    def contents(self) -> ComposeResult:
        modes = [(seats, _("{seats} players", seats=seats)) for seats in "234"]
        yield self._row("mode", _("Players"), [*modes, ("couples", _("4 in couples"))])
        if self.against_bots:
            yield self._row("bots", _("Bots"), list(bot_levels().items()), "greedy")
        yield self._row("rounds", _("Rounds to win"), [(rounds, rounds) for rounds in "12345"])
        yield self._row("rules", _("Rules"), [("spanish", _("Spanish rules")), ("italian", _("Italian rules"))])
        rooms = [(room.name, _room_label(room)) for room in self.rooms.values()]
        yield self._row("room", _("Room"), [("", _("None: a friendly match")), *rooms])
        if not self.against_bots:
            clocks = [(str(time_ms), seconds_phrase(time_ms)) for time_ms in (15_000, 30_000, 60_000, 120_000)]
            yield self._row("clock", _("Time for a turn"), [*clocks, ("0", _("No limit"))], "60000")
            yield self._row("private", _("Who may join"), [("", _("Anyone on this network")), ("yes", _("By invite"))])
        yield line("", "faint", id="hint")

    def key_bar(self) -> list[Key]:
        return [Key("down", _("Move")), Key("right", _("Change")), Key("enter", _("Start")), Key("escape", _("Back"))]

    def _row(self, id: str, label: str, options: list[tuple[str, str]], default: str = "") -> Chooser:
        return Chooser(id, label, options, self.chosen.get(id, default))

    def on_mount(self) -> None:
        self.on_chooser_turned()

    def on_chooser_turned(self) -> None:
        self.chosen.update({str(chooser.id): chooser.value for chooser in self.query(Chooser)})
        room = self.rooms.get(self.chosen["room"])
        if room is None:
            hint = _("Choose a room to play for chips and experience.")
        elif room.HasField("missing"):
            hint = render(room.missing)
        else:
            stakes = next(each.stakes for each in room.modes if each.mode == _MODES[self.chosen["mode"]])
            hint = f"{stakes_line(stakes)} {_('Chips are play money.')}"
        self.query_one("#hint", Static).update(Content(hint))

    def action_accept(self) -> None:
        self.on_chooser_turned()
        chosen = self.chosen
        room = self.rooms.get(chosen["room"])
        if room and room.HasField("missing"):
            self.query_one("#room").focus()  # The hint already says what is missing.
            self.app.bell()
            return
        couples = chosen["mode"] == "couples"
        settings = Settings(
            seats=4 if couples else int(chosen["mode"]),
            couples=couples,
            rounds=int(chosen["rounds"]),
            rules=chosen["rules"],
            room=chosen["room"],
            turn_time_ms=0 if self.against_bots else int(chosen["clock"]),
        )
        bots = [chosen["bots"]] * (settings.seats - 1) if self.against_bots else []
        self.close(Plan(settings, self.against_bots or bool(chosen["private"]), bots))


def _room_label(room: Room) -> str:
    name = room_name(room.name)
    return _("{room} (locked)", room=name) if room.HasField("missing") else name
