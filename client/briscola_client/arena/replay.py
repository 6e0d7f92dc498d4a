"""A contest's saved game, in the form that a match's replay has."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from briscola.v1.game_pb2 import Settings, Side
from briscola.v1.profile_pb2 import PastMatch, Replay
from briscola_client.arena.checking import deck_of
from briscola_client.arena.folder import GAMES, SETTINGS
from briscola_client.arena.plan import match_id
from briscola_client.arena.result import Course
from briscola_client.arena.saved import saved_game
from briscola_client.arena.settings import saved_rules, saved_settings
from briscola_client.text.language import printable
from briscola_node.game.frames import Advise, Made, round_frames
from briscola_node.game.games import Game, start_game
from briscola_node.game.needs import Decision
from briscola_node.game.open_deal import OpenDeal
from briscola_node.game.view import sides
from briscola_node.names import unique_name
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import POINTS, Rules


def contest_at(path: Path) -> Path | None:
    """The contest's folder, if the path names one or a file in one."""
    folders = [path, path.parent] if path.name in (GAMES, SETTINGS) else [path]
    return next((folder for folder in folders if saved_settings(folder)), None)


def saved_replay(path: Path, number: int | None, advise: Advise | None = None) -> Replay:
    folder = contest_at(path)
    if folder is None or (settings := saved_settings(folder)) is None:
        raise Refusal("{path} is not a folder that briscola arena --out wrote.", Code.NOT_FOUND, path=path)
    if number is None:
        raise Refusal("{path} holds a contest. Choose one of its games with --game N.", Code.BAD_REQUEST, path=path)
    result = saved_game(folder, settings, number)
    rules = saved_rules(settings)
    try:
        names: list[str] = []
        for bot in result.fixture.lineup:
            names.append(unique_name(printable(settings["bots"][bot]["name"]), names))
        ended_at = datetime.fromtimestamp(result.ended_at, UTC)
        undealt = start_game(rules).led_by(result.course.hand)
        moves, end = played(rules, result.course) if result.course.deck else ([], undealt)
    except (Refusal, ValueError, LookupError, OverflowError, OSError):
        raise Refusal("Game {number} of {path} is damaged.", Code.DAMAGED, number=number, path=folder / GAMES) from None

    frames = round_frames(moves, end, {}, advise) if end.round else []
    if frames and end.in_play.over:
        end = end.counted()
        frames[-1].rounds_won[:], frames[-1].totals[:] = end.rounds_won, end.totals
    if not result.winners:
        standings: Sequence[tuple[int, ...]] = ()
    elif result.reason == "played" and end.round:
        standings = end.final_standings()
    else:
        standings = end.standings_without(result.at_fault, audited=True)
    past = PastMatch(
        match_id=match_id(number, frames[0].trump if frames else ""),
        ended_at=f"{ended_at:%Y-%m-%dT%H:%M:%SZ}",
        settings=Settings(seats=rules.seats, couples=rules.couples, rounds=1, rules=rules.name, signals=rules.signals),
        names=names,
        reason=result.reason,
        winners=result.winners,
        at_fault=result.at_fault,
        resigned=result.at_fault,
        rounds_won=end.rounds_won,
        totals=end.totals,
        sides=sides(rules),
        standings=[Side(seats=side) for side in standings],
        points=frames[-1].points if frames and result.reason == "played" else (),
    )
    return Replay(match=past, frames=frames)


def played(rules: Rules, course: Course) -> tuple[list[Made], Game]:
    """The game's moves, and the game as they left it."""
    deal, moves = OpenDeal(rules, deck_of(course), hand=course.hand), []
    if deal.game.in_play.stock and deal.game.in_play.trump not in POINTS:
        raise ValueError("the face-up card is unknown")
    for saved in course.moves.split():
        declined_switch = deal.game.decision is Decision.SWITCH and saved != "switch"
        for move in ("draw", saved) if declined_switch else (saved,):
            moves.append(Made(deal.game, move))
            deal.answer(move)
    return moves, deal.game
