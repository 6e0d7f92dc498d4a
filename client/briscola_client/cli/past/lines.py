"""A profile and a history, as lines of text."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Mapping, Sequence

from google.protobuf.message import Message
from rich.cells import cell_len, set_cell_size

from briscola.v1.game_pb2 import Text
from briscola.v1.player_pb2 import Unfinished
from briscola.v1.profile_pb2 import PastMatch, Profile, Tally
from briscola_client.cli.flags.parser import Options
from briscola_client.streams.jsonform import as_dict
from briscola_client.text.language import N_, _, render
from briscola_client.text.phrases import level_progress, player_name, progress_line, room_name, terms
from briscola_client.view.history import outcome, short_score, unfinished_line, when
from briscola_client.view.replay import view_of_match

SHORT_ID = 8
_BAR = 20
_MODES = {
    "two": N_("2 players"),
    "three": N_("3 players"),
    "four": N_("4 players"),
    "couples": N_("couples"),
    "six": N_("6 players"),
    "chiamata": N_("Chiamata"),
}


def print_found(
    options: Options,
    found: Message,
    lines: Iterable[str] = (),
    problems: Iterable[Text] = (),
    more: Mapping[str, object] | None = None,
) -> None:
    """Print the `lines` or, with --json, the message `found` and `more` fields. `problems` go to standard error."""
    print(json.dumps({**as_dict(found), **(more or {})}) if options.json else "\n".join(lines), flush=True)
    for problem in problems:
        tell(problem)


def tell(news: Text) -> None:
    print(render(news), file=sys.stderr)


def profile_lines(profile: Profile) -> list[str]:
    earned, needed = level_progress(profile)
    done = _BAR * earned // needed
    lines = [
        f"{_('Level {level}', level=profile.level)} [{'#' * done}{'-' * (_BAR - done)}] {progress_line(profile)}",
        _("Chips: {chips}, and {held} staked on unfinished matches", chips=profile.chips, held=profile.chips_held)
        if profile.chips_held
        else _("Chips: {chips}", chips=profile.chips),
        _("Chips are play money, and a level is a player's own word."),
    ]
    if profile.key:
        lines.append(_("Others know you by the key {key}.", key=profile.key[:16]))
    rooms = [
        (room_name(room.name), room.level, room.stake, render(room.missing) if room.missing.id else _("Open"))
        for room in profile.rooms
    ]
    lines += ["", *_columns([(_("Room"), _("Level"), _("Stake"), ""), *rooms])]
    score = (_("Wins"), _("Losses"), _("Draws"), _("No result"))
    if profile.by_mode:
        modes = [(_(_MODES[mode.name]), mode.wins, mode.losses, mode.draws, mode.voided) for mode in profile.by_mode]
        lines += ["", *_columns([(_("Mode"), *score), *modes])]
    if profile.by_opponent:
        met = [
            (player_name(one.name), one.ahead, one.behind, one.draws, one.voided, _known_by(one))
            for one in profile.by_opponent
        ]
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
    rows = [
        (
            _("Match"),
            _("Ended"),
            _("Result"),
            _("Score"),
            _("Chips"),
            _("Experience"),
            _("With"),
            _("Against"),
            _("Terms"),
        )
    ]
    for match in matches:
        staked, view = match.HasField("settlement"), view_of_match(match)
        others = (seat for seat in view.seats if seat != view.seat and seat not in view.partners)
        rows.append(
            (
                match.match_id[:SHORT_ID],
                when(match.ended_at),
                outcome(match),
                short_score(view),
                f"{match.settlement.chips:+}" if staked else "",
                f"{match.settlement.points:+}" if staked else "",
                ", ".join(map(view.name, view.partners)),
                ", ".join(map(view.name, others)),
                terms(match.settings),
            )
        )
    # A column with nothing in it, such as partners where nobody had one, only takes room.
    filled = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return _columns(list(zip(*filled, strict=True)))


def unfinished_lines(matches: Sequence[Unfinished]) -> list[str]:
    if not matches:
        return []
    advice = _("To return to the newest: briscola resume. To give it up, resign there.")
    return [_("Unfinished matches"), *(f"  {unfinished_line(match)}" for match in matches), advice, ""]


def _columns(rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in cells]
