"""The settings of a match: their defaults, and which of them can be played."""

from briscola.v1.game_pb2 import Settings
from briscola_node import limits, versions
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules

_HOUR_MS = 3_600_000


def with_defaults(wanted: Settings) -> Settings:
    settings = Settings(seats=usual_seats(wanted.rules, couples=wanted.couples), rounds=1, rules="spanish")
    settings.turn_time_ms, settings.grace_ms = 60_000, 120_000
    settings.MergeFrom(wanted)
    if settings.seats == 6 and settings.rules != "chiamata":
        settings.couples = True
    features = _features(settings)
    others = [name for name in wanted.requires if name not in features]
    settings.requires[:] = [*(name for name, needed in features.items() if needed), *others]
    return settings


def usual_seats(rules: str, *, couples: bool) -> int:
    """The number of seats when none is given."""
    return 5 if rules == "chiamata" else 4 if couples else 2


def rules_of(settings: Settings) -> Rules:
    """Raises Refusal unless a match can be played on these settings."""
    # We check the features first, since settings that need a newer Briscola may look invalid to this one.
    versions.check_features(settings.requires)
    rules = Rules(settings.seats, settings.couples, settings.rounds, settings.rules, settings.signals)
    # Each feature in use must be named. A node that lacks it would otherwise ignore the setting, and play another game.
    unnamed = any(needed and name not in settings.requires for name, needed in _features(settings).items())
    if unnamed or rules.couples != settings.couples:
        raise Refusal("The table's settings contradict each other.", Code.BAD_SETTINGS)
    if rules.chiamata and settings.room:
        raise Refusal("Chiamata is played at friendly tables only, not in a room.", Code.BAD_SETTINGS)
    if settings.stand_in and settings.room:
        raise Refusal("A bot can stand in only at a friendly table, not in a room.", Code.BAD_SETTINGS)
    if len(settings.stand_in) > limits.NAME_CHARACTERS:
        raise Refusal("A stand-in is one of the built-in bots.", Code.BAD_SETTINGS)
    if settings.turn_time_ms and not 100 <= settings.turn_time_ms <= _HOUR_MS:
        raise Refusal("The turn time is 0 for no clock, or 0.1 to 3600 seconds.", Code.BAD_SETTINGS)
    if not 1000 <= settings.grace_ms <= _HOUR_MS:
        raise Refusal("The grace time is 1 to 3600 seconds.", Code.BAD_SETTINGS)
    if settings.room and not (settings.room.isalpha() and len(settings.room) <= limits.NAME_CHARACTERS):
        raise Refusal("A room's name is one word.", Code.BAD_SETTINGS)
    return rules


def _features(settings: Settings) -> dict[str, bool]:
    """The features that a setting can require, and whether these settings do."""
    return {
        "six_seats": settings.seats == 6,
        "signals": settings.signals,
        "chiamata": settings.rules == "chiamata",
        "stand_in": bool(settings.stand_in),
    }
