"""Which tournaments can be held."""

from __future__ import annotations

from briscola.v1.game_pb2 import Settings
from briscola.v1.tournament_pb2 import TournamentPlan
from briscola_node.refusal import Code, Refusal
from briscola_node.table.state import MOST_ENTRANTS

ROUND_ROBIN, SWISS, KNOCKOUT = FORMATS = ("round_robin", "swiss", "knockout")
MOST_GAMES = 1000
USUAL_BREAK_MS, LONGEST_BREAK_MS = 20_000, 3_600_000


def checked_plan(wanted: TournamentPlan, settings: Settings) -> TournamentPlan:
    """With its defaults. Raises Refusal unless such a tournament can be played on these settings."""
    form = "_".join(wanted.format.lower().replace("-", " ").split())
    if form not in FORMATS:
        raise Refusal("A tournament's format is one of: {words}.", Code.BAD_SETTINGS, words=", ".join(FORMATS))
    if (settings.seats, settings.couples) not in ((2, False), (4, True)):
        raise Refusal("A tournament's matches are between two players, or two couples.", Code.BAD_SETTINGS)
    if settings.room:
        raise Refusal("A tournament's matches are friendly ones, so it cannot be held in a room.", Code.BAD_SETTINGS)
    plan = TournamentPlan(format=form, entrants=wanted.entrants)
    plan.break_ms = wanted.break_ms if wanted.HasField("break_ms") else USUAL_BREAK_MS
    if plan.entrants:
        check_size(plan.entrants)
    if plan.break_ms > LONGEST_BREAK_MS:
        raise Refusal("The break before a match is 0 to 3600 seconds.", Code.BAD_SETTINGS)
    if wanted.HasField("games"):
        plan.games = wanted.games
        _check_games(plan)
    elif form != SWISS:  # A Swiss's rounds depend on how many come.
        plan.games = 2 if form == ROUND_ROBIN else 1
    return plan


def check_size(entrants: int) -> None:
    if not 2 <= entrants <= MOST_ENTRANTS:
        raise Refusal("A tournament has 2 to {most} entrants.", Code.BAD_SETTINGS, most=MOST_ENTRANTS)


def people_a_side(settings: Settings) -> int:
    return settings.seats // 2


def most_swiss_rounds(entrants: int) -> int:
    """After so many, everybody has met everybody. An odd number takes one more, since each sits a round out."""
    return entrants - 1 + entrants % 2


def _check_games(plan: TournamentPlan) -> None:
    if plan.format == SWISS:
        if not 1 <= plan.games <= (most := most_swiss_rounds(plan.entrants or MOST_ENTRANTS)):
            raise Refusal(
                "Nobody meets twice in a Swiss, so this one can have 1 to {most} rounds.", Code.BAD_SETTINGS, most=most
            )
    elif not 1 <= plan.games <= MOST_GAMES:
        raise Refusal("Each pair plays 1 to {most} matches.", Code.BAD_SETTINGS, most=MOST_GAMES)
    elif plan.format == KNOCKOUT and not plan.games % 2:
        raise Refusal("A knockout is the best of an odd number of matches, such as 1 or 3.", Code.BAD_SETTINGS)
