"""A match that is only in the journal: what a client is told of it, and how it can end without being resumed."""

import secrets
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from briscola.v1 import player_pb2 as pb
from briscola.v1.journal_pb2 import Entry
from briscola_node.deal.group import Group
from briscola_node.game.settings import rules_of
from briscola_node.game.view import sides
from briscola_node.match.replica import Replica
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Refusal
from briscola_node.rules import CARDS
from briscola_node.signing import Signer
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


def ending_from(theirs: Verdict, entries: list[Entry], away_s: float, signer: Signer) -> Verdict | None:
    """What a resume would make of another member's record. It checks the whole match, and so blocks.

    The copy of the match that it makes is thrown away, and nothing that it would send or save goes anywhere.
    """
    replica = Replica(theirs.charter, signer, Group(CARDS), secrets.token_bytes, now=0.0)
    replica.attend(True)  # Only the record may end it, and no clock.
    replica.restore(entries, away_s, now=0.0)
    replica.hear_record(theirs, now=0.0)
    # No charter goes on with a node that was not there to sign it.
    return replica.verdict and replace(replica.verdict, lost_seats=(), ended_at_ms=time.time_ns() // 1_000_000)
