"""How fast a table is shown. Events come as fast as bots can play, so a screen queues them and rests between them.

The terminal's Pacer and the page's pace.js keep the queue, and take every time from here. Plain mode has no need to
rest, since its lines stay on the screen. All times are for the normal speed of play.
"""

from __future__ import annotations

from typing import NamedTuple

from briscola_client.view.fold import Moment

# From one move to the next, when somebody else makes it.
THINK_S = 0.7
# A trick that has been won stays on the table this long, and a little longer for each of its cards.
TRICK_S = 1.0
TRICK_PER_CARD_S = 0.15
# For a switch, a call, or a partner who is revealed.
NEWS_S = 2.5
# For a round's or a match's result, if the viewer is not free to read it for as long as they like.
SCORE_S = 8.0
# A screen's rests may use up this share of the viewer's turn clock. A stand-in's may use up more, as it needs no time.
CLOCK_SHARE = 0.2
STAND_INS_CLOCK_SHARE = 0.5

_MOVES = ("played", "bid", "passed", "called")
_NEWS = ("switched", "called", "partner_revealed")
_APART_FROM_PLAY = ("said", "autopilot", "refused")
# These stop the play or start it again, so they must not wait behind a result that is being read.
_URGENT = ("paused", "pause_asked", "unpaused", "grace_over", "deserted", "seat_replaced")


class Timing(NamedTuple):
    """When to show one moment."""

    # It is no part of the play, and so goes ahead of the queue.
    at_once: bool
    # The time to leave between the last move and this moment.
    think_s: float
    # The time to rest on it.
    rest_s: float
    # If set, the screen must have caught up with it this soon after it arrives. The speed of play does not change it.
    within_s: float | None


def timing(moment: Moment) -> Timing:
    kind, view = moment.kind, moment.view
    by_another = kind in _MOVES and getattr(moment.event, kind).seat != view.seat
    rest_s = _trick_s(len(view.seats)) if kind == "trick_won" else NEWS_S if kind in _NEWS else 0
    return Timing(kind in _APART_FROM_PLAY, THINK_S if by_another else 0, rest_s, _within_s(moment))


def whole_trick_s(seats: int) -> float:
    """How long a screen takes to show a trick that bots play. A stand-in waits this long between its moves."""
    return THINK_S * seats + _trick_s(seats)


def _trick_s(seats: int) -> float:
    return TRICK_S + TRICK_PER_CARD_S * seats


def _within_s(moment: Moment) -> float | None:
    # A puzzle or a second try begins with all the moves that led to its position, which are not worth watching.
    if moment.kind in _URGENT or (moment.kind == "seated" and moment.view.exercise in ("puzzle", "retry")):
        return 0
    turn = moment.event.turn
    if turn.HasField("time_left_ms") and not moment.view.program_plays:
        return CLOCK_SHARE * turn.time_left_ms / 1000
    return None
