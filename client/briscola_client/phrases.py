"""Short phrases that several screens and commands share, in the current language."""

from __future__ import annotations

from briscola.v1.game_pb2 import Settings
from briscola.v1.player_pb2 import Listing
from briscola.v1.profile_pb2 import Settlement
from briscola_client.language import _, get_language, ngettext, printable


def mode_name(settings: Settings) -> str:
    return _("couples") if settings.couples else _("{seats} players", seats=settings.seats or 2)


def terms(settings: Settings) -> str:
    """A match's terms in a phrase: "2 players, Spanish rules, one round, friendly"."""
    rounds = settings.rounds or 1
    rules = _("Italian rules") if settings.rules == "italian" else _("Spanish rules")
    return ", ".join(
        (
            mode_name(settings),
            rules if get_language() == "en" else rules.lower(),  # Only English gives nationalities a capital.
            _("one round") if rounds == 1 else _("first to {rounds} rounds", rounds=rounds),
            _("{room} room", room=printable(settings.room.capitalize())) if settings.room else _("friendly"),
        )
    )


def listing_line(listing: Listing) -> str:
    """One of the LAN's tables: host, mode, room and free seats."""
    free = ngettext("{n} free seat", "{n} free seats", listing.free_seats)
    return _(
        "{host}'s table: {terms}; {seats}",
        host=printable(listing.host),
        terms=terms(listing.settings),
        seats=_("in play") if listing.started else free,
    )


def points_phrase(points: int) -> str:
    return ngettext("{n} point", "{n} points", points)


def seconds_phrase(time_ms: int) -> str:
    return ngettext("{n} second", "{n} seconds", max(1, round(time_ms / 1000)))


def settlement_lines(settlement: Settlement) -> list[str]:
    lines = [_("Chips: {chips}. Experience: {points}.", chips=f"{settlement.chips:+}", points=f"{settlement.points:+}")]
    if settlement.HasField("new_level"):
        lines.append(_("You reach level {level}!", level=settlement.new_level))
    lines += [_("The {room} room is now open to you.", room=room.capitalize()) for room in settlement.new_rooms]
    return lines
