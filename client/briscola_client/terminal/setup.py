"""The form that sets the terms of a table: a new one, or the next match at a lasting one."""

from __future__ import annotations

from typing import ClassVar, Literal, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from briscola.v1.game_pb2 import Settings
from briscola.v1.profile_pb2 import Profile, Room
from briscola_client.preferences import LastMatch
from briscola_client.terminal import faces
from briscola_client.terminal.dialogs import Chooser, Dialog, line
from briscola_client.terminal.painted import Key
from briscola_client.text.language import _, render
from briscola_client.text.phrases import bot_level, room_name, seconds_phrase, stakes_line
from briscola_client.view.evening import ROTATIONS, STAND_IN

# The seats of each way to play, by the names that a room's prizes are listed under.
_SEATS = {"two": 2, "three": 3, "four": 4, "couples": 4, "six": 6, "chiamata": 5}
_IN_TEAMS = ("couples", "six")
_CLOCKS_MS = (15_000, 30_000, 60_000, 120_000)

Purpose = Literal["play", "host", "change"]


def bot_levels() -> dict[str, str]:
    return {"easy": _("Easy"), "greedy": _("Medium"), "expert": _("Hard")}


def settings_of(last: LastMatch) -> Settings:
    """What the form starts from. Whatever it does not offer falls back to its first choice."""
    return Settings(
        seats=last.seats if last.seats in _SEATS.values() else 2,
        couples=last.couples,
        rounds=min(max(last.rounds, 1), 99),
        rules=last.rules,
        signals=last.signals,
        room=last.room,
        turn_time_ms=min(max(last.turn_time_ms, 0), 3_600_000),
    )


class Plan(NamedTuple):
    settings: Settings
    private: bool
    bots: list[str]
    rotation: str
    # Whether the settings differ from those that the form began with.
    changes_settings: bool
    # For the preference `last_match`.
    remembered: dict[str, object]


class Setup(Dialog[Plan]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept")]

    def __init__(
        self, profile: Profile, start: Settings, purpose: Purpose, *, bot: str = "greedy", rotation: str = "keep"
    ) -> None:
        titles = {"play": _("Play against bots"), "host": _("Host a table"), "change": _("The next match")}
        super().__init__(titles[purpose])
        self.rooms = {room.name: room for room in profile.rooms}
        self.start = start
        self.purpose = purpose
        self.bot = bot
        self.rotation = rotation
        self._at_first = Settings()

    def contents(self) -> ComposeResult:
        start = self.start
        modes = [(mode, _("{seats} players", seats=_SEATS[mode])) for mode in ("two", "three", "four")]
        modes += [("couples", _("4 in couples")), ("six", _("6 in two teams")), ("chiamata", _("5, Chiamata"))]
        alone = next(mode for mode, seats in _SEATS.items() if seats == start.seats)
        yield Chooser("mode", _("Players"), modes, "couples" if start.couples and alone == "four" else alone)
        yield Chooser("signals", _("Signals"), [("", _("No")), ("yes", _("Yes"))], "yes" if start.signals else "")
        if self.purpose == "play":
            levels = [(bot, f"{faces.BOTS[bot_level(bot.title())]} {name}") for bot, name in bot_levels().items()]
            yield Chooser("bots", _("Bots"), levels, self.bot)
        rounds = [(str(each), str(each)) for each in sorted({1, 2, 3, 4, 5, 10, start.rounds})]
        yield Chooser("rounds", _("Rounds to win"), rounds, str(start.rounds))
        rules = [("spanish", _("Spanish rules")), ("italian", _("Italian rules"))]
        yield Chooser("rules", _("Rules"), rules, start.rules)
        rooms = [(room.name, _room_label(room)) for room in self.rooms.values()]
        yield Chooser("room", _("Room"), [("", _("None: a friendly match")), *rooms], start.room)
        if self.purpose != "play":
            yield from self._for_company()
        yield line("", "faint", id="hint")

    def _for_company(self) -> ComposeResult:
        start = self.start
        clocks = [(str(each), seconds_phrase(each)) for each in sorted({*_CLOCKS_MS, start.turn_time_ms} - {0})]
        yield Chooser("clock", _("Time for a turn"), [*clocks, ("0", _("No limit"))], str(start.turn_time_ms))
        rotations = [(word, _(name)) for word, (name, _meaning) in ROTATIONS.items()]
        yield Chooser("rotation", _("After a match"), rotations, self.rotation)
        stand_ins = [("", _("The others choose")), (start.stand_in or STAND_IN, _("A bot takes the seat"))]
        yield Chooser("stand_in", _("If a player is lost"), stand_ins, start.stand_in)
        if self.purpose == "host":
            yield Chooser("private", _("Who may join"), [("", _("Anyone on this network")), ("yes", _("By invite"))])

    def key_bar(self) -> list[Key]:
        accept = _("Start") if self.purpose == "play" else _("OK")
        return [Key("down", _("Move")), Key("right", _("Change")), Key("enter", accept), Key("escape", _("Back"))]

    def on_mount(self) -> None:
        self.on_chooser_turned()
        self._at_first = self._settings()

    def on_descendant_focus(self) -> None:
        self.on_chooser_turned()

    def _chosen(self, id: str) -> str:
        """A row's value. One that is absent, or does not apply to this way to play, has none."""
        return next((row.value for row in self.query(Chooser) if row.id == id and row.display), "")

    def on_chooser_turned(self) -> None:
        mode, rows = self._chosen("mode"), {row.id: row for row in self.query(Chooser)}
        rows["signals"].display = mode in _IN_TEAMS
        rows["rules"].display = rows["room"].display = mode != "chiamata"
        rows["rounds"].relabel(_("Rounds to play") if mode == "chiamata" else _("Rounds to win"))
        if "stand_in" in rows:
            rows["stand_in"].display = not self._chosen("room")
        self.query_one("#hint", Static).update(Content(self._hint(mode)))

    def _hint(self, mode: str) -> str:
        focused, room = self.focused.id if self.focused else "", self.rooms.get(self._chosen("room"))
        if focused == "rotation":
            return _(ROTATIONS[self._chosen("rotation")][1])
        if focused == "signals":
            return _("Partners may signal to each other, and see each other's last cards.")
        if mode == "chiamata":
            return _("An auction, and a secret partner. It is always a friendly match.")
        if room is None:
            return _("Choose a room to play for chips and experience.")
        if room.HasField("missing"):
            return render(room.missing)
        stakes = next(each.stakes for each in room.modes if each.mode == mode)
        return f"{stakes_line(stakes)} {_('Chips are play money.')}"

    def _settings(self) -> Settings:
        mode = self._chosen("mode")
        return Settings(
            seats=_SEATS[mode],
            couples=mode in _IN_TEAMS,
            signals=bool(self._chosen("signals")),
            rounds=int(self._chosen("rounds")),
            rules=self._chosen("rules") or "chiamata",
            room=self._chosen("room"),
            turn_time_ms=int(self._chosen("clock") or 0),
            grace_ms=self.start.grace_ms or None,
            stand_in=self._chosen("stand_in") or None,
        )

    def action_accept(self) -> None:
        room = self.rooms.get(self._chosen("room"))
        if room and room.HasField("missing"):
            self.query_one("#room").focus()  # The hint then says what is missing.
            return
        settings, bot = self._settings(), self._chosen("bots")
        names = ("seats", "couples", "rounds", "rules", "signals", "room")
        remembered: dict[str, object] = {name: getattr(settings, name) for name in names}
        remembered |= {"bot": bot} if bot else {"turn_time_ms": settings.turn_time_ms}
        private, bots = bool(bot or self._chosen("private")), [bot] * (settings.seats - 1) if bot else []
        self.close(Plan(settings, private, bots, self._chosen("rotation"), settings != self._at_first, remembered))


def _room_label(room: Room) -> str:
    name = room_name(room.name)
    return _("{room} (locked)", room=name) if room.HasField("missing") else name
