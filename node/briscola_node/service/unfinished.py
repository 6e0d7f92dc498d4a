"""What a client is told of a match that it can resume."""

from datetime import UTC, datetime, timedelta

from briscola.v1 import player_pb2 as pb
from briscola_node.game.settings import rules_of
from briscola_node.game.view import sides
from briscola_node.refusal import Refusal
from briscola_node.store.journal import Journal, Unfinished


def describe(journal: Journal, match: Unfinished) -> pb.Unfinished:
    """It reads the match's journal, and so blocks."""
    seats, settings = match.charter.seats, match.charter.settings
    own = next((chair.nonce for chair in match.opening.chairs if chair.owner and chair.nonce), None)
    told = pb.Unfinished(
        match_id=match.match_id.hex(),
        names=[seat.name for seat in seats],
        settings=settings,
        seat=next((number for number, seat in enumerate(seats) if seat.nonce == own), None),
        sides=sides(rules_of(settings)),
    )
    try:
        entries, away_s = journal.read(match.match_id)
    except Refusal:
        return told  # It is damaged, which a resume will say.
    told.played_at = f"{datetime.now(UTC) - timedelta(seconds=away_s):%Y-%m-%dT%H:%M:%SZ}"
    if scores := [entry.score for entry in entries if entry.HasField("score")]:
        told.rounds_won.extend(scores[-1].rounds_won)
        told.points.extend(scores[-1].points)
        told.totals.extend(scores[-1].totals)
        told.paused = scores[-1].paused
    return told
