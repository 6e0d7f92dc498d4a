"""A profile and a history, as lines of text."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime

from rich.cells import cell_len, set_cell_size

from briscola.v1.profile_pb2 import PastMatch, Profile, Tally
from briscola_client.language import N_, _, listed, printable, render
from briscola_client.narration import terms

SHORT_ID = 8
_BAR = 20
_MODES = {"two": N_("2 players"), "three": N_("3 players"), "four": N_("4 players"), "couples": N_("couples")}
_RESULTS = {"won": N_("Won"), "lost": N_("Lost"), "drawn": N_("Drawn"), "void": N_("Not counted")}
_ENDINGS = {
    "resigned": N_("resignation"),
    "absent": N_("absence"),
    "cheating": N_("cheating"),
    "abandoned": N_("abandoned"),
}


def profile_lines(profile: Profile) -> list[str]:
    done = _BAR * (profile.points - profile.level_points) // (profile.next_level_points - profile.level_points)
    lines = [
        _(
            "Level {level} {bar} {points} of the {needed} points for level {next}",
            level=profile.level,
            bar="[" + "#" * done + "-" * (_BAR - done) + "]",
            points=profile.points,
            needed=profile.next_level_points,
            next=profile.level + 1,
        ),
        _("Chips: {chips}, and {held} staked on unfinished matches", chips=profile.chips, held=profile.chips_held)
        if profile.chips_held
        else _("Chips: {chips}", chips=profile.chips),
        _("Chips are play money, and a level is a player's own word."),
    ]
    if profile.key:
        lines.append(_("Others know you by the key {key}.", key=profile.key[:16]))
    rooms = [
        (room.name.capitalize(), room.level, room.stake, render(room.missing) if room.missing.id else _("Open"))
        for room in profile.rooms
    ]
    lines += ["", *_columns([(_("Room"), _("Level"), _("Stake"), ""), *rooms])]
    score = (_("Wins"), _("Losses"), _("Draws"))
    if profile.by_mode:
        modes = [(_(_MODES[mode.name]), mode.wins, mode.losses, mode.draws) for mode in profile.by_mode]
        lines += ["", *_columns([(_("Mode"), *score), *modes])]
    if profile.by_opponent:
        met = [(printable(one.name), one.ahead, one.behind, one.draws, _known_by(one)) for one in profile.by_opponent]
        lines += ["", *_columns([(_("Opponent"), *score, _("Key")), *met])]
    return lines


def _known_by(opponent: Tally) -> str:
    key = opponent.key[:16]
    if opponent.kind == "bot":
        return _("bot")
    if opponent.kind == "guest":
        return _("guest of {key}", key=key)
    return _("{key}: a new key for a name that you know", key=key) if opponent.new_key else key


def history_lines(matches: Sequence[PastMatch]) -> list[str]:
    rows = [(_("Match"), _("Ended"), _("Result"), _("Chips"), _("Points"), _("Against"), _("Terms"))]
    for match in matches:
        staked = match.HasField("settlement")
        others = (name for seat, name in enumerate(match.names) if not _on_our_side(match, seat))
        rows.append(
            (
                match.match_id[:SHORT_ID],
                ended(match),
                result(match),
                f"{match.settlement.chips:+}" if staked else "",
                f"{match.settlement.points:+}" if staked else "",
                printable(", ".join(others)),
                terms(match.settings),
            )
        )
    return _columns(rows)


def _on_our_side(match: PastMatch, seat: int) -> bool:
    return match.HasField("seat") and any({seat, match.seat} <= set(side.seats) for side in match.sides)


def ended(match: PastMatch) -> str:
    return f"{datetime.fromisoformat(match.ended_at).astimezone():%Y-%m-%d %H:%M}"


def result(match: PastMatch) -> str:
    """The result for the record's keeper; or, if it had no seat, who won."""
    place = next((place for place, side in enumerate(match.standings, 1) if match.seat in side.seats), None)
    if match.result == "lost" and place and len(match.sides) > 2:
        outcome = _("Place {place} of {sides}", place=place, sides=len(match.sides))
    elif match.result:
        outcome = _(_RESULTS[match.result])
    elif match.winners:
        outcome = _("Won by {names}", names=listed(printable(match.names[seat]) for seat in match.winners))
    else:
        outcome = _("No winner")
    return f"{outcome} ({_(_ENDINGS[match.reason])})" if match.reason in _ENDINGS else outcome


def _columns(rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in cells]
