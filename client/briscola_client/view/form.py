"""The form for a table's settings. All three screens draw it from `FIELDS`, so a new setting is one entry there."""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import fields
from typing import NamedTuple

from briscola.v1.evening_pb2 import Change, TableOptions
from briscola.v1.game_pb2 import Settings
from briscola.v1.player_pb2 import CreateTableRequest
from briscola.v1.profile_pb2 import Room
from briscola_client.bots.spec import built_in_name
from briscola_client.player import Player, Seat
from briscola_client.preferences import LastMatch
from briscola_client.text.language import N_, _, listed, ngettext, render
from briscola_client.text.phrases import ROOM_NAMES, room_name, seconds_phrase, stakes_line
from briscola_client.view import cast
from briscola_client.view.evening import EveningView
from briscola_client.view.evening_words import ROTATIONS
from briscola_client.view.form_fields import (
    NO,
    Competition,
    Field,
    Filling,
    Games,
    Mode,
    Number,
    Opponents,
    Players,
    Purpose,
    Tick,
)
from briscola_client.view.tournament import FORMATS
from briscola_node.game.settings import with_defaults
from briscola_node.refusal import Code, Refusal
from briscola_node.rules.modes import MAX_ROUNDS

_MODES = {
    "2": Mode(2, "two"),
    "3": Mode(3, "three"),
    "4": Mode(4, "four"),
    "couples": Mode(4, "couples", in_teams=True),
    "6": Mode(6, "six", in_teams=True),
    "chiamata": Mode(5, ""),
}
_ROUNDS = (*range(1, 11), 15, 20, 30, MAX_ROUNDS)
_WITH_PEOPLE: tuple[Purpose, ...] = ("host", "change")


def _players(filling: Filling) -> dict[str, str]:
    alone = {seats: _("{seats} players", seats=seats) for seats in "234"}
    return alone | {"couples": _("4 in couples"), "6": _("6 in two teams"), "chiamata": _("5, Chiamata")}


def _is_chiamata(filling: Filling) -> bool:
    return filling.answers["players"] == "chiamata"


def _is_briscola(filling: Filling) -> bool:
    return not _is_chiamata(filling)


def _format(filling: Filling) -> str:
    """Empty unless the answers so far make a tournament."""
    return filling.answers.get("tournament", "") if _has_two_sides(filling) else ""


def _has_two_sides(filling: Filling) -> bool:
    return filling.answers["players"] in ("2", "couples")


def _games(name: str, label: str, plan_format: str, usual: str, numbers: Iterable[int]) -> Games:
    def choices(filling: Filling) -> dict[str, str]:
        return ({} if usual else {"": _("Enough to find a winner")}) | {str(number): str(number) for number in numbers}

    return Games(
        name=name,
        label=label,
        path="options.tournament.games",
        purposes=("host",),
        usual=usual,
        choices=choices,
        applies=lambda filling: _format(filling) == plan_format,
    )


def _about_players(filling: Filling) -> str:
    return _("An auction, and a secret partner. It is always a friendly match.") if _is_chiamata(filling) else ""


def _rooms(filling: Filling) -> dict[str, str]:
    labels = {
        room: _("{room} (locked)", room=room_name(room)) if _lock_of_room(filling, room) else room_name(room)
        for room in filling.rooms or ROOM_NAMES
    }
    return {"": _("friendly").capitalize(), **labels}


def _lock_of_room(filling: Filling, name: str) -> str:
    room = filling.rooms.get(name)
    return render(room.missing) if room and room.HasField("missing") else ""


def _about_room(filling: Filling) -> str:
    if not (name := filling.answers["room"]):
        return _("Choose a room to play for chips and experience.")
    prizes = _MODES[filling.answers["players"]].prizes
    stakes = next((each.stakes for each in filling.rooms.get(name, Room()).modes if each.mode == prizes), None)
    return f"{stakes_line(stakes)} {_('Chips are play money.')}" if stakes else ""


def _time(seconds: float) -> str:
    if not seconds:
        return _("No limit")
    if seconds > 60 and not seconds % 60:
        return ngettext("{n} minute", "{n} minutes", int(seconds // 60))
    return seconds_phrase(round(1000 * seconds))


# In the order in which they are shown. A field may depend only on those above it.
FIELDS: tuple[Field, ...] = (
    Players(
        name="players",
        label=N_("Players"),
        path="settings.seats",
        example=N_("players couples"),
        modes=_MODES,
        choices=_players,
        note=_about_players,
    ),
    Tick(
        name="signals",
        label=N_("Signals"),
        path="settings.signals",
        example=N_("signals yes"),
        sentence=N_("Partners may signal to each other"),
        applies=lambda filling: _MODES[filling.answers["players"]].in_teams,
        note=lambda filling: _("Partners may signal to each other, and see each other's last cards."),
    ),
    Competition(
        name="tournament",
        label=N_("Tournament"),
        path="options.tournament.format",
        purposes=("host",),
        choices=lambda filling: {"": _("None: one table"), **{word: _(name) for word, (name, _how) in FORMATS.items()}},
        applies=_has_two_sides,
        note=lambda filling: _(FORMATS[_format(filling)][1]) if _format(filling) else "",
    ),
    _games("pair_matches", N_("Matches a pair"), "round_robin", "1", (1, 2, 3, 4)),
    _games("swiss_rounds", N_("Matches each"), "swiss", "", (2, 3, 4, 5, 6, 7, 8, 9)),
    _games("best_of", N_("Best of"), "knockout", "1", (1, 3, 5, 7)),
    Opponents(name="bots", label=N_("Bots"), path="bots", purposes=("play",), choices=lambda filling: cast.levels()),
    # These two are apart because five rounds to play make a short match, and five rounds to win a long one.
    Number(
        name="rounds",
        label=N_("Rounds to win"),
        path="settings.rounds",
        example=N_("rounds 3"),
        usual=_ROUNDS,
        applies=_is_briscola,
    ),
    Number(
        name="rounds_to_play",
        label=N_("Rounds to play"),
        path="settings.rounds",
        example=N_("rounds 3"),
        usual=_ROUNDS,
        applies=_is_chiamata,
    ),
    Field(
        name="rules",
        label=N_("Rules"),
        path="settings.rules",
        example=N_("rules italian"),
        choices=lambda filling: {"spanish": _("Spanish rules"), "italian": _("Italian rules")},
        applies=_is_briscola,
    ),
    Field(
        name="room",
        label=N_("Room"),
        path="settings.room",
        example=N_("room passport"),
        choices=_rooms,
        lock=_lock_of_room,
        applies=lambda filling: _is_briscola(filling) and not _format(filling),
        note=_about_room,
    ),
    Number(
        name="clock",
        label=N_("Time for a turn"),
        path="settings.turn_time_ms",
        example=N_("clock 30"),
        purposes=_WITH_PEOPLE,
        usual=(15, 30, 60, 120, 0),
        worded=_time,
        scale=1000,
    ),
    Field(
        name="rotation",
        label=N_("After a match"),
        path="options.rotation",
        example=N_("after winners"),
        purposes=_WITH_PEOPLE,
        choices=lambda filling: {word: _(name) for word, (name, _meaning) in ROTATIONS.items()},
        applies=lambda filling: not _format(filling),
        note=lambda filling: _(ROTATIONS[filling.answers["rotation"]][1]),
    ),
    Tick(
        name="no_seat",
        label=N_("The host"),
        path="no_seat",
        purposes=("host",),
        sentence=N_("Host without playing"),
        no=N_("Plays too"),
        yes=N_("Does not play"),
    ),
    Tick(
        name="internet",
        label=N_("Friends elsewhere"),
        path="internet",
        purposes=("host",),
        sentence=N_("Let friends join over the internet, through a public relay"),
        yes=N_("Over the internet"),
        note=lambda filling: _("An invite that works from anywhere, through a volunteer's public relay."),
    ),
    Number(
        name="grace",
        label=N_("Time to come back"),
        path="settings.grace_ms",
        example=N_("grace 300"),
        purposes=_WITH_PEOPLE,
        usual=(30, 120, 300, 900),
        worded=_time,
        scale=1000,
        note=lambda filling: _("How long the table waits for a computer that is lost."),
        rare=True,
    ),
    Tick(
        name="stand_in",
        label=N_("If a player is lost"),
        path="settings.stand_in",
        example=N_("standin yes"),
        purposes=_WITH_PEOPLE,
        sentence=N_("After that, a bot takes the seat"),
        no=N_("The others choose"),
        yes=N_("A bot takes the seat"),
        ticked=cast.STAND_IN,
        applies=lambda filling: _is_chiamata(filling) or not filling.answers["room"],
        rare=True,
    ),
    Tick(
        name="private",
        label=N_("Who may join"),
        path="private",
        purposes=("host",),
        sentence=N_("Private: by invite only"),
        no=N_("Anyone on this network"),
        yes=N_("By invite"),
        # A table on the internet is always private.
        applies=lambda filling: filling.answers["internet"] == NO,
        rare=True,
    ),
)
# Each purpose's title, and the words on the button that sends the form.
_WORDS = {
    "play": (N_("Play against bots"), N_("Play")),
    "host": (N_("Host a table"), N_("Open the table")),
    "change": (N_("The next match"), N_("Save")),
}


class Choice(NamedTuple):
    answer: str
    label: str
    locked: bool


class Row(NamedTuple):
    """A field as it stands now, in the current language."""

    name: str
    label: str
    # The words beside a tick box. Empty for a field that is not one.
    sentence: str
    answer: str
    choices: list[Choice]
    note: str
    # False while the other answers leave no use for it, as Chiamata leaves none for a room.
    applies: bool
    rare: bool


class Form:
    """The answers that somebody is giving. `new_table` and `next_match` make one."""

    def __init__(self, purpose: Purpose, start: CreateTableRequest, rooms: Iterable[Room]) -> None:
        self.purpose = purpose
        self.title, self.verb = map(_, _WORDS[purpose])
        self.fields = [field for field in FIELDS if purpose in field.purposes]
        self._start = start
        self._answers: dict[str, str] = {}
        self._filling = Filling(self._answers, {room.name: room for room in rooms})
        usual = CreateTableRequest(
            settings=with_defaults(Settings()), options=TableOptions(rotation="keep"), bots=[LastMatch().bot]
        )
        for field in self.fields:
            answer = field.read(start)
            fits = field.applies(self._filling) and field.takes(self._filling, answer)
            # A table that is open keeps its room, even if its host can no longer afford it.
            locked = purpose != "change" and field.lock(self._filling, answer)
            self._answers[field.name] = answer if fits and not locked else field.read(usual)
        self._at_first = self.request()

    def rows(self) -> list[Row]:
        return list(map(self._row, self.fields))

    def answer(self, name: str, answer: str) -> None:
        """Raises Refusal unless the form has such a field, and it takes this answer."""
        if (field := next((field for field in self.fields if field.name == name), None)) is None:
            raise Refusal("This game has no such setting.", Code.BAD_REQUEST)
        if not field.takes(self._filling, answer):
            choices = listed(field.offered(self._filling).values())
            raise Refusal("The choices are {choices}.", Code.BAD_REQUEST, choices=choices)
        self._answers[name] = answer

    def request(self) -> CreateTableRequest:
        """The table that the answers describe. It has yet to be given a name and a token."""
        request = deepcopy(self._start)
        # The node works out both of these from the other settings.
        request.settings.ClearField("stakes")
        request.settings.ClearField("requires")
        # Two fields may share one part of the request, so all the clearing comes before any writing.
        for field in self.fields:
            if not field.applies(self._filling):
                field.clear(request)
        for field in self.fields:
            if field.applies(self._filling):
                field.write(request, self._answers[field.name])
        return request

    def changes(self) -> list[Change]:
        """For a table that is open. Settings that are as they were are left out, or everybody would be asked again."""
        now, before = self.request(), self._at_first
        settings = [Change(settings=now.settings)] if now.settings != before.settings else []
        return settings + ([Change(options=now.options)] if now.options != before.options else [])

    def remembered(self) -> dict[str, object]:
        """For the preference `last_match`. A match against bots has no clock, so it leaves the last one as it is."""
        request = self.request()
        kept = {each.name: getattr(request.settings, each.name) for each in fields(LastMatch) if each.name != "bot"}
        if request.bots:
            del kept["turn_time_ms"]
            kept["bot"] = request.bots[0]
        return kept

    def _row(self, field: Field) -> Row:
        filling, answer = self._filling, self._answers[field.name]
        offered = field.offered(filling).items()
        return Row(
            field.name,
            _(field.label),
            _(field.sentence) if isinstance(field, Tick) else "",
            answer,
            [Choice(each, label, bool(field.lock(filling, each))) for each, label in offered],
            field.lock(filling, answer) or field.note(filling),
            field.applies(filling),
            field.rare,
        )


def new_table(last: LastMatch, rooms: Iterable[Room], *, against_bots: bool) -> Form:
    """It starts from the last match. People edit that by hand, so whatever the form cannot take becomes the usual."""
    settings = Settings(
        seats=min(max(last.seats, 0), 6),
        couples=last.couples,
        rounds=min(max(last.rounds, 1), MAX_ROUNDS),
        rules=last.rules,
        signals=last.signals,
        room=last.room,
        turn_time_ms=0 if against_bots else min(max(last.turn_time_ms, 0), 3_600_000),
    )
    start = CreateTableRequest(settings=with_defaults(settings), private=against_bots, lasting=not against_bots)
    if against_bots:
        start.bots.append(built_in_name(last.bot) or "")
    return Form("play" if against_bots else "host", start, rooms)


def next_match(evening: EveningView, rooms: Iterable[Room] = ()) -> Form:
    start = CreateTableRequest(settings=with_defaults(evening.settings), options=evening.table.options)
    return Form("change", start, rooms)


async def open_table(player: Player, name: str, form: Form) -> Seat:
    request = form.request()
    request.token, request.name = player.token, name
    return Seat(player.service, (await player.service.call("CreateTable", request)).ticket)
