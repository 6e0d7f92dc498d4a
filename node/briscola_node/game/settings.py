"""The settings of a match: their defaults, and which of them can be played."""

from briscola.v1.game_pb2 import Settings
from briscola_node import limits, versions
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules

_HOUR_MS = 3_600_000


def with_defaults(wanted: Settings) -> Settings:
    settings = Settings(seats=4 if wanted.couples else 2, rounds=1, rules="spanish")
    settings.turn_time_ms, settings.grace_ms = 60_000, 120_000
    settings.MergeFrom(wanted)
    return settings


def rules_of(settings: Settings) -> Rules:
    """Raises Refusal unless a match can be played on these settings."""
    # First, since a newer node's settings may make no sense without the feature.
    versions.check_features(settings.requires, versions.FEATURES)
    rules = Rules(settings.seats, settings.couples, settings.rounds, settings.rules)
    if settings.turn_time_ms and not 100 <= settings.turn_time_ms <= _HOUR_MS:
        raise Refusal("The turn time is 0 for no clock, or 0.1 to 3600 seconds.", Code.BAD_SETTINGS)
    if not 1000 <= settings.grace_ms <= _HOUR_MS:
        raise Refusal("The grace time is 1 to 3600 seconds.", Code.BAD_SETTINGS)
    if settings.room and not (settings.room.isalpha() and len(settings.room) <= limits.NAME_CHARACTERS):
        raise Refusal("A room's name is one word.", Code.BAD_SETTINGS)
    return rules
