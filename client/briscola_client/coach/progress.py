"""How much a player gives away a round, match after match, and the rating that this is worth."""

from __future__ import annotations

import random
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from briscola.v1.profile_pb2 import Replay
from briscola_client.bots import easy, greedy
from briscola_client.bots.strength import GIVEN_AWAY, RATINGS
from briscola_client.coach.chances import cost_of, is_bid, view_in
from briscola_client.coach.retry import can_retry
from briscola_client.coach.review import is_own, mistakes
from briscola_node.rules import POINTS

# A match in which the player made less than this share of one round's moves says too little to be plotted.
LEAST_SHARE = 0.5
# A rating needs at least LEAST_ROUNDS, and uses only the LATEST_ROUNDS.
LEAST_ROUNDS, LATEST_ROUNDS = 3, 20
# A move must have cost this much to make a puzzle, so that its answer is beyond doubt. The costliest few are set.
PUZZLE_COST, MOST_PUZZLES = 0.05, 20


class Showing(NamedTuple):
    """The player's own moves in one match."""

    match_id: str
    ended_at: str
    # How many rounds those moves come to.
    rounds: float
    given_away: float
    # What each of these bots would have given away in the same positions.
    by_bots: dict[str, float]

    @property
    def each_round(self) -> float:
        return self.given_away / self.rounds


class Progress(NamedTuple):
    # The oldest first.
    showings: Sequence[Showing]
    # What the player gives away in an average round, lately. None until there are enough rounds to tell.
    given_away: float | None
    rating: int | None


def progress(replays: Sequence[Replay]) -> Progress:
    """`replays` are analysed matches in which the player had a seat, the newest first."""
    showings = list(filter(None, map(_showing, replays)))
    before = accumulate((showing.rounds for showing in showings), initial=0.0)
    latest = [showing for showing, rounds in zip(showings, before, strict=False) if rounds < LATEST_ROUNDS]
    rounds = sum(showing.rounds for showing in latest)
    if round(rounds, 6) < LEAST_ROUNDS:
        return Progress(showings[::-1], None, None)
    given_away = sum(showing.given_away for showing in latest)
    by_bots = {bot: sum(showing.by_bots[bot] for showing in latest) for bot in latest[0].by_bots}
    return Progress(showings[::-1], given_away / rounds, rating(given_away, by_bots))


def rating(given_away: float, by_bots: dict[str, float]) -> int | None:
    """Place a player among the bots, by what each gave away in the same positions. None if no move mattered.

    The same positions make it fair in every mode, and whether the matches were close or not.
    """
    if not by_bots["random"]:
        return None
    # Asking the expert about every position would double the work. So it is taken to give away the same share of
    # greedy's figure as it does in measured games.
    losses = {"expert": by_bots["greedy"] * GIVEN_AWAY["expert"] / GIVEN_AWAY["greedy"], **by_bots}
    strongest_first = sorted(losses, key=lambda bot: -RATINGS[bot])
    # Over a few rounds a weaker bot may happen to give away less than a stronger one. Its figure is then raised to the
    # stronger one's, so that giving away more never earns a higher rating.
    rising = accumulate((losses[bot] for bot in strongest_first), max)
    scale = list(zip(rising, (RATINGS[bot] for bot in strongest_first), strict=True))
    if given_away <= scale[0][0]:
        return scale[0][1]
    for (less, higher), (more, lower) in pairwise(scale):
        if given_away <= more:
            return round(higher - (higher - lower) * (given_away - less) / (more - less))
    return scale[-1][1]


def puzzles(replays: Sequence[Replay]) -> list[tuple[Replay, int]]:
    """The player's costliest moves, as matches and frames of them, in a new order each time."""
    found = [
        (mistake.cost, replay, mistake.frame)
        for replay in replays
        for mistake in mistakes(replay, replay.match.seat)
        if mistake.cost >= PUZZLE_COST and can_retry(replay.frames[mistake.frame])
    ]
    worst = [(replay, frame) for _, replay, frame in sorted(found, key=lambda each: -each[0])[:MOST_PUZZLES]]
    random.SystemRandom().shuffle(worst)
    return worst


def _showing(replay: Replay) -> Showing | None:
    own = [frame for frame in replay.frames if is_own(frame, replay.match.seat) and not is_bid(frame.move)]
    if not own:
        return None
    first = replay.frames[0]
    tricks = (first.stock + sum(len(hand.cards) for hand in first.hands)) // first.seats
    rounds = sum(frame.move in POINTS for frame in own) / tricks
    if rounds < LEAST_SHARE:
        return None
    by_bots = {
        "greedy": sum(cost_of(greedy.choose(view_in(frame)), frame.chances) for frame in own),
        "easy": sum(cost_of(easy.choose(view_in(frame)), frame.chances) for frame in own),
        "random": sum(cost_of(move, frame.chances) / len(frame.legal) for frame in own for move in frame.legal),
    }
    given_away = sum(cost_of(frame.move, frame.chances) for frame in own)
    return Showing(replay.match.match_id, replay.match.ended_at, rounds, given_away, by_bots)
