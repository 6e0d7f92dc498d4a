"""A contest's saved game, in the form that a match's replay has."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from briscola.v1.events_pb2 import Turn
from briscola.v1.game_pb2 import Settings, Side
from briscola.v1.profile_pb2 import Cards, Frame, PastMatch, Replay
from briscola_client.arena.plan import match_id
from briscola_client.arena.result import Course
from briscola_client.arena.saved import GAMES, SETTINGS, saved_game, saved_settings
from briscola_client.bots import view_of
from briscola_client.language import printable
from briscola_node.game.needs import face_down
from briscola_node.game.open_deal import OpenDeal
from briscola_node.game.view import sides
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import POINTS, Match, Round, Rules

_OF_THE_VIEW = [field.name for field in Turn.DESCRIPTOR.fields if field.name in Frame.DESCRIPTOR.fields_by_name]


def contest_at(path: Path) -> Path | None:
    """The contest's folder, if the path names one or a file in one."""
    folders = [path, path.parent] if path.name in (GAMES, SETTINGS) else [path]
    return next((folder for folder in folders if saved_settings(folder)), None)


def saved_replay(path: Path, number: int | None, advise: Callable[[Turn], str] | None = None) -> Replay:
    """`advise` is asked about each real choice, and sees only what the mover saw."""
    folder = contest_at(path)
    if folder is None or (settings := saved_settings(folder)) is None:
        raise Refusal("{path} is not a folder that briscola arena --out wrote.", Code.NOT_FOUND, path=path)
    if number is None:
        raise Refusal("{path} holds a contest. Choose one of its games with --game N.", Code.BAD_REQUEST, path=path)
    result = saved_game(folder, number)
    rules = Rules(settings["seats"], settings["couples"], name=settings["rules"])
    try:
        names = [printable(settings["bots"][bot]["name"]) for bot in result.fixture.lineup]
        ended_at = datetime.fromtimestamp(result.ended_at, UTC)
        steps = list(_steps(rules, result.course)) if result.course.deck else []
    except (Refusal, ValueError, LookupError, OverflowError, OSError):
        raise Refusal("Game {number} of {path} is damaged.", Code.DAMAGED, number=number, path=folder / GAMES) from None

    frames = [_frame(position, move, advise) for position, move in steps]
    match, points = Match.start(rules, result.course.hand), steps[-1][0].points if steps else ()
    standings = match.standings(result.at_fault, points) if result.winners else ()
    if steps and steps[-1][0].over:
        match = match.score(steps[-1][0])
        frames[-1].rounds_won[:] = match.rounds_won
        for frame in frames:
            frame.final_points[:] = points
    past = PastMatch(
        match_id=match_id(result.fixture, steps[0][0].trump if steps else ""),
        ended_at=f"{ended_at:%Y-%m-%dT%H:%M:%SZ}",
        settings=Settings(seats=rules.seats, couples=rules.couples, rounds=1, rules=rules.name),
        names=names,
        reason=result.reason,
        winners=result.winners,
        at_fault=result.at_fault,
        resigned=result.at_fault,
        rounds_won=match.rounds_won,
        sides=sides(rules),
        standings=[Side(seats=side) for side in standings],
        points=points if result.reason == "played" else (),
    )
    return Replay(match=past, frames=frames)


def _steps(rules: Rules, course: Course) -> Iterator[tuple[Round, str]]:
    """Each position with its move, and the last with none."""
    deck = [card if card in POINTS else face_down(place) for place, card in enumerate(course.deck.split())]
    if Round.deal(rules, deck, course.hand).trump not in POINTS:
        raise ValueError("the face-up card is unknown")
    deal = OpenDeal(rules, deck, hand=course.hand)
    for saved in course.moves.split():
        declined_switch = deal.game.in_play.drawing and saved != "switch"
        for move in ("draw", saved) if declined_switch else (saved,):
            yield deal.game.in_play, move
            deal.answer(move)
    yield deal.game.in_play, ""


def _frame(position: Round, move: str, advise: Callable[[Turn], str] | None) -> Frame:
    view = view_of(position)
    if not move:
        del view.cards[:], view.legal[:]
    frame = Frame(
        **{name: getattr(view, name) for name in _OF_THE_VIEW},
        hands=[Cards(cards=[card if card in POINTS else "" for card in hand]) for hand in position.hands],
        last_trick=view.seen[-view.seats :],
        move=move,
    )
    if advise and len(view.legal) > 1 and (advice := advise(view)) != move:
        frame.advice = advice
    return frame
