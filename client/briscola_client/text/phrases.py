"""Short phrases that several screens and commands share, in the current language."""

from __future__ import annotations

from briscola.v1.game_pb2 import Settings, Stakes
from briscola.v1.player_pb2 import Listing
from briscola.v1.profile_pb2 import Profile, Settlement
from briscola_client.text.language import N_, _, get_language, listed, ngettext, printable

# A node names rooms and built-in bots in English, in what it signs. Screens show these names in their place.
ROOM_NAMES = {
    "passport": N_("Passport"),
    "tourist": N_("Tourist"),
    "priority": N_("Priority"),
    "business": N_("Business"),
    "luxury": N_("Luxury"),
}
_BOTS = {
    "Random bot": N_("Random bot"),
    "Easy bot": N_("Easy bot"),
    "Greedy bot": N_("Medium bot"),
    "Medium bot": N_("Medium bot"),
    "Expert bot": N_("Hard bot"),
    "Hard bot": N_("Hard bot"),
}
_LEVELS = {"Random": "easy", "Easy": "easy", "Greedy": "medium", "Medium": "medium", "Expert": "hard", "Hard": "hard"}


def room_name(room: str) -> str:
    return _(ROOM_NAMES[room]) if room in ROOM_NAMES else printable(room.capitalize())


def player_name(name: str) -> str:
    """The name as it is shown: safe to print and, for a built-in bot, with the level's name that menus use."""
    stem = name.rstrip("0123456789 ")  # The second bot of a kind has a number.
    return _(_BOTS[stem]) + name.removeprefix(stem) if stem in _BOTS else printable(name)


def bot_level(name: str) -> str:
    """The level of the built-in bot that signs with this name, or nothing."""
    return _LEVELS.get(name.partition(" ")[0], "")


def mode_name(settings: Settings) -> str:
    if settings.rules == "chiamata":
        return _("Chiamata")
    if settings.seats == 6:
        return _("teams of three")
    return _("couples") if settings.couples else _("{seats} players", seats=settings.seats or 2)


def terms(settings: Settings) -> str:
    """A match's terms in a phrase: "2 players, Spanish rules, one round, friendly"."""
    rounds = settings.rounds or 1
    parts = [mode_name(settings), *([_("signals")] if settings.signals else [])]
    if settings.rules == "chiamata":
        parts.append(_("one round") if rounds == 1 else _("{rounds} rounds", rounds=rounds))
    else:
        rules = _("Italian rules") if settings.rules == "italian" else _("Spanish rules")
        parts.append(rules if get_language() == "en" else rules.lower())  # Only English gives nationalities a capital.
        parts.append(_("one round") if rounds == 1 else _("first to {rounds} rounds", rounds=rounds))
    return ", ".join([*parts, _("{room} room", room=room_name(settings.room)) if settings.room else _("friendly")])


def listing_line(listing: Listing) -> str:
    """One of the LAN's tables: host, mode, room and free seats."""
    free = ngettext("{n} free seat", "{n} free seats", listing.free_seats)
    return _(
        "{host}'s table: {terms}; {seats}",
        host=player_name(listing.host),
        terms=terms(listing.settings),
        seats=_("in play") if listing.started else free,
    )


def points_phrase(points: int) -> str:
    return ngettext("{n} point", "{n} points", points)


def seconds_phrase(time_ms: int) -> str:
    return ngettext("{n} second", "{n} seconds", max(1, round(time_ms / 1000)))


def stakes_line(stakes: Stakes) -> str:
    """What a match in a room costs and pays."""
    prizes = [str(prize) for prize in stakes.prizes if prize]
    return ngettext(
        "You stake {stake} chips, and first place wins {prizes}.",
        "You stake {stake} chips, and the first {n} places win {prizes}.",
        len(prizes),
        stake=stakes.stake,
        prizes=listed(prizes),
    )


def level_progress(profile: Profile) -> tuple[int, int]:
    """The experience earned at this level, and how much the level takes in all."""
    return profile.points - profile.level_points, profile.next_level_points - profile.level_points


def progress_line(profile: Profile) -> str:
    earned, needed = level_progress(profile)
    return _(
        "Experience: {earned} of {needed} for level {level}", earned=earned, needed=needed, level=profile.level + 1
    )


def settlement_lines(settlement: Settlement) -> list[str]:
    lines = [_("Chips: {chips}. Experience: {points}.", chips=f"{settlement.chips:+}", points=f"{settlement.points:+}")]
    if settlement.HasField("new_level"):
        lines.append(_("You reach level {level}!", level=settlement.new_level))
    lines += [_("The {room} room is now open to you.", room=room_name(room)) for room in settlement.new_rooms]
    return lines
