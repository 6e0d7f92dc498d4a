"""Works a saved game out again from its deck and its moves, so that no figure in it has to be taken on trust."""

from dataclasses import replace

from briscola_client.arena.result import Course, Result, scored
from briscola_node.game.needs import face_down
from briscola_node.rules import POINTS, ChiamataRound, Round, Rules


def deck_of(course: Course) -> list[str]:
    return [card if card in POINTS else face_down(place) for place, card in enumerate(course.deck.split())]


def follows_from_moves(rules: Rules, result: Result) -> bool:
    """An impossible deck or move raises a ValueError or a Refusal."""
    end = _last_position(rules, result.course) if result.course.deck else None
    played_out = end if end and end.over else None
    if not (played_out or result.at_fault or result.reason == "drawn"):
        return False
    if played_out and result.reason == "drawn":
        return False
    if any(showing.forfeited and not showing.faults for showing in result.seats):
        return False
    again = scored(
        rules,
        result.fixture,
        [replace(showing) for showing in result.seats],
        result.course,
        end.points if end else [0] * rules.seats,
        played_out.winners if played_out else (),
        resigned=() if played_out else result.at_fault,  # Nobody resigns after the last card.
        drawn=result.reason == "drawn",
        scores=played_out.scores if isinstance(played_out, ChiamataRound) else (),
    )
    return _outcome(again) == _outcome(result)


def _outcome(result: Result) -> object:
    return result.seats, result.reason, sorted(result.winners), result.at_fault


def _last_position(rules: Rules, course: Course) -> Round | ChiamataRound:
    position = (ChiamataRound if rules.chiamata else Round).deal(rules, deck_of(course), course.hand)
    for move in course.moves.split():
        if move != "switch" and "draw" in position.legal:
            position = position.move("draw")
        position = position.move(move)
    return position
