"""The command `set`: one setting of a lasting table's next match, changed by a typed line."""

from __future__ import annotations

from collections.abc import Mapping

from briscola.v1.evening_pb2 import Change, TableOptions
from briscola.v1.game_pb2 import Settings
from briscola_client.plain.vocabulary import folded, number_in, yes_or_no
from briscola_client.player import Refusal
from briscola_client.text.language import N_, _, listed
from briscola_client.text.phrases import ROOM_NAMES
from briscola_client.view.evening import ROTATIONS, EveningView
from briscola_node.refusal import Code

# Each setting's word, with an example of its use.
_EXAMPLES = {
    "players": N_("players couples"),
    "rounds": N_("rounds 3"),
    "rules": N_("rules italian"),
    "room": N_("room passport"),
    "signals": N_("signals yes"),
    "clock": N_("clock 30"),
    "after": N_("after winners"),
}
_SEATS = {"2": 2, "3": 3, "4": 4, "couples": 4, "6": 6, "chiamata": 5}


def change_for(line: str, shown: EveningView) -> Change:
    """Raises Refusal, with the choices, if the line names no setting or no value of it."""
    word, _space, value = folded(line).partition(" ")
    names = {folded(text.split()[0]): name for name, example in _EXAMPLES.items() for text in (example, _(example))}
    if (name := names.get(word)) is None:
        examples = "; ".join(map(_, _EXAMPLES.values()))
        raise Refusal("After set, type a setting and its value: {examples}.", Code.BAD_REQUEST, examples=examples)
    if name == "after":
        rotation = _one_of(value, {each: _(label) for each, (label, _meaning) in ROTATIONS.items()})
        return Change(options=TableOptions(start=shown.table.options.start, rotation=rotation))
    return Change(edition=shown.table.edition, settings=_changed(shown.settings, name, value.strip()))


def _changed(before: Settings, name: str, value: str) -> Settings:
    settings = Settings()
    settings.CopyFrom(before)
    settings.ClearField("stakes")  # The node works out both of these anew.
    settings.ClearField("requires")
    if name == "players":
        labels = {each: each for each in _SEATS} | {"couples": _("couples"), "chiamata": _("Chiamata")}
        _set_players(settings, "chiamata" if value == "5" else _one_of(value, labels))
    elif name == "rules":
        labels = {"spanish": _("Spanish rules"), "italian": _("Italian rules"), "chiamata": _("Chiamata")}
        rules = _one_of(value, labels)
        if "chiamata" in (rules, settings.rules):
            _set_players(settings, "chiamata" if rules == "chiamata" else "couples")
        settings.rules = rules
    elif name == "room":
        room = _one_of(value, {"friendly": _("friendly")} | {each: _(label) for each, label in ROOM_NAMES.items()})
        settings.room = "" if room == "friendly" else room
    elif name == "signals":
        if (wanted := {"on": True, "off": False}.get(value, yes_or_no(value))) is None:
            raise Refusal("Type yes or no.", Code.BAD_REQUEST)
        settings.signals = wanted
    elif (number := number_in(value)) is None or number > 3600:
        raise Refusal("That takes a number, as in: {example}", Code.BAD_REQUEST, example=_(_EXAMPLES[name]))
    elif name == "rounds":
        settings.rounds = number
    else:
        settings.turn_time_ms = 1000 * number
    return settings


def _set_players(settings: Settings, mode: str) -> None:
    """Whatever the new game cannot have is dropped with the old one."""
    settings.seats, settings.couples = _SEATS[mode], mode in ("couples", "6")
    settings.signals &= settings.couples
    if mode == "chiamata":
        settings.rules, settings.room = "chiamata", ""
    elif settings.rules == "chiamata":
        settings.rules = "spanish"


def _one_of(value: str, labels: Mapping[str, str]) -> str:
    """The choice whose English word, or a word of whose label, begins with what was typed."""
    typed = folded(value).replace("_", " ").split()
    fitting = [
        choice
        for choice, label in labels.items()
        if typed and all(any(word.startswith(part) for word in f"{choice} {folded(label)}".split()) for part in typed)
    ]
    if len(fitting) != 1:
        raise Refusal("The choices are {choices}.", Code.BAD_REQUEST, choices=listed(labels.values()))
    return fitting[0]
