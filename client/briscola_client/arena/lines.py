"""A game as a line of games.jsonl, and back."""

import hmac
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any, BinaryIO

from briscola_client.arena.plan import Fixture
from briscola_client.arena.result import Course, Result, Showing
from briscola_client.bots.program import Fault
from briscola_node.refusal import Code, Refusal
from briscola_node.rules.chiamata import MOST_SCORE

LONGEST_LINE = 4 << 20  # Far more than six seats' faults, with all that is kept of what they printed.
MOST_FAULTS = 1000  # Of one kind, for one seat in one game. Far more than there are turns.
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)

_FIGURES = [field.name for field in fields(Showing) if field.name not in ("faults", "printed", "round_score")]


def expect(holds: bool) -> None:
    if not holds:
        raise ValueError("not as the arena writes it")


def whole_lines(file: BinaryIO, path: Path) -> Iterator[tuple[int, bytes]]:
    """Each line with its number, from 1. A last line that a kill cut short is skipped, and the file left before it."""
    for place, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), b""), 1):
        if len(line) == LONGEST_LINE:
            raise _damaged(path, place)
        if not line.endswith(b"\n"):
            file.seek(-len(line), 1)
            return
        if line.strip():
            yield place, line


@contextmanager
def reading(path: Path, place: int) -> Iterator[None]:
    """Report any error in the block as damage to that line of the file."""
    try:
        yield
    except (*MALFORMED, Refusal):
        raise _damaged(path, place) from None


def _damaged(path: Path, place: int) -> Refusal:
    return Refusal(
        "Line {line} of {path} is damaged, or it or contest.json was edited. "
        "Undo that, or delete the line and its game will be played again.",
        Code.DAMAGED,
        line=place,
        path=path,
    )


def seal(line: dict[str, Any], seed: int, players: list[dict[str, Any]]) -> str:
    """A hash of the line, the seed and its bots. Replaying the moves cannot show who made them, or check a fault."""
    sealed = {key: value for key, value in line.items() if key != "seal"}, [(p["name"], p["version"]) for p in players]
    return hmac.digest(str(seed).encode(), json.dumps(sealed, sort_keys=True).encode(), "sha256")[:8].hex()


def line_of(result: Result, lineup: list[int]) -> dict[str, Any]:
    """`lineup` has each seat's place among the folder's bots."""
    fixture, course = result.fixture, result.course
    return {
        "game": result.number,
        "deal": fixture.deal,
        "rotation": fixture.rotation,
        "lineup": lineup,
        "reason": result.reason,
        "winners": result.winners,
        "at_fault": result.at_fault,
        "ended_at": result.ended_at,
        "deck": course.deck,
        "hand": course.hand,
        "moves": course.moves,
        "seats": [_seat_of(showing) for showing in result.seats],
    }


def _seat_of(showing: Showing) -> dict[str, Any]:
    counts = Counter(fault.template for fault in showing.faults)
    firsts = {fault.template: fault for fault in reversed(showing.faults)}
    faults = [
        {"id": kind, "values": firsts[kind].values, "moves": moves, "printed": showing.printed.get(kind, [])}
        for kind, moves in counts.items()
    ]
    figures = {name: getattr(showing, name) for name in _FIGURES}
    return figures | {
        "thought_s": round(showing.thought_s, 7),
        "slowest_s": round(showing.slowest_s, 7),
        "faults": faults,
        **({"round_score": showing.round_score} if showing.round_score else {}),
    }


def result_of(line: dict[str, Any]) -> Result:
    """Its fixture is as the line has it: the number is the saved one, and the lineup counts among the folder's bots."""
    fixture = Fixture(int(line["game"]), int(line["deal"]), tuple(map(int, line["lineup"])), int(line["rotation"]))
    seats = [_showing_of(seat) for seat in line["seats"]]
    expect(len(seats) == len(fixture.lineup) and 0 < fixture.number < 1 << 62 and min(fixture.lineup) >= 0)
    winners, at_fault = tuple(map(int, line["winners"])), tuple(map(int, line["at_fault"]))
    course = Course(str(line["deck"]), int(line["hand"]), str(line["moves"]))
    ended_at = int(line["ended_at"])
    return Result(fixture, seats, course, str(line["reason"]), winners, at_fault, ended_at, saved_as=fixture.number)


def _showing_of(seat: dict[str, Any]) -> Showing:
    expect(all(0 <= seat[name] < 1e9 for name in _FIGURES))
    showing = Showing(**{name: seat[name] for name in _FIGURES}, round_score=seat.get("round_score", 0))
    for fault in seat["faults"]:
        showing.faults += [Fault(fault["id"], **fault["values"])] * min(fault["moves"], MOST_FAULTS)
        showing.printed[fault["id"]] = [str(line) for line in fault.get("printed", ())]
    expect((bool(showing.faults) or not showing.stalled) and abs(showing.round_score) <= MOST_SCORE)
    return showing
