"""A contest's folder: its settings, and one line for each game, written as the game ends."""

from __future__ import annotations

import hashlib
import json
import os
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from briscola_client.arena.plan import Fixture, Plan
from briscola_client.arena.result import Course, Result, Showing
from briscola_client.bots.program import Fault
from briscola_client.bots.spec import built_in_name, is_exec, main_file
from briscola_node.files import unreadable, unwritable, write_whole
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules
from briscola_node.rules.chiamata import MOST_SCORE

FORMAT = 1
SETTINGS, GAMES = "contest.json", "games.jsonl"
SYNC_EVERY_S = 1.0
MOST_FAULTS = 1000  # Of one kind, for one seat in one game. Far more than there are turns.

_FIGURES = {field.name: field.default for field in fields(Showing) if field.name not in ("faults", "round_score")}
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


class Saved:
    """An open contest folder, which no other arena can write to meanwhile."""

    def __init__(self, path: Path, file: BinaryIO, results: list[Result]) -> None:
        self._path, self._file = path, file
        self._synced = time.monotonic()
        self.earlier = results  # The games that the folder had when it was opened.

    def add(self, result: Result) -> None:
        """The game then survives a kill. A power cut can cost the last few, which are played again."""
        try:
            self._file.write(json.dumps(_line_of(result), separators=(",", ":")).encode() + b"\n")
            self._file.flush()
            if time.monotonic() - self._synced > SYNC_EVERY_S:
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()
        except OSError as error:
            raise unwritable(self._path, error) from None


@contextmanager
def open_saved(folder: Path, plan: Plan) -> Iterator[Saved]:
    """Make the folder, or check that it holds this very contest."""
    path = folder / GAMES
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / ".lock", timeout=0))
            _agree(folder, _settings_of(plan))
            file = stack.enter_context(path.open("a+b"))
            file.seek(0)
            results = list({result.fixture.number: result for result in _read(file, path, plan)}.values())
            file.truncate()
        except Timeout:
            raise Refusal("Another arena is writing to {folder}.", Code.BUSY, folder=folder) from None
        except OSError as error:
            raise unwritable(folder, error) from None
        yield Saved(path, file, results)


def saved_settings(folder: Path) -> dict[str, Any] | None:
    """None if the folder holds no contest yet."""
    path = folder / SETTINGS
    try:
        settings: dict[str, Any] = json.loads(path.read_bytes())
        if settings["format"] > FORMAT:
            raise Refusal("{path} is from a newer version of Briscola.", Code.NEEDS_UPDATE, path=path)
        _expect(type(settings["seed"]) is int and type(settings["seats"]) is int)
        _expect(isinstance(settings["rules"], str) and isinstance(settings["couples"], bool))
        _expect(all(isinstance(bot["name"], str) and "version" in bot for bot in settings["bots"]))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise unreadable(path, error) from None
    except _MALFORMED:
        raise Refusal("{path} is damaged, or is not a contest's.", Code.DAMAGED, path=path) from None
    return settings


def saved_rules(settings: dict[str, Any]) -> Rules:
    return Rules(settings["seats"], settings["couples"], name=settings["rules"], signals=bool(settings.get("signals")))


def saved_game(folder: Path, number: int) -> Result:
    path = folder / GAMES
    try:
        with path.open("rb") as file:
            found = next((result for result in _read(file, path) if result.fixture.number == number), None)
    except OSError as error:
        raise unreadable(path, error) from None
    if found is None:
        raise Refusal("{path} has no game {number}.", Code.NOT_FOUND, path=path, number=number)
    return found


def _settings_of(plan: Plan) -> dict[str, Any]:
    """All that decides the games. Each key but the first two is the name of a flag."""
    return {
        "format": FORMAT,
        "bots": [
            {"name": name, "version": _version(spec, plan.folder)}
            for name, spec in zip(plan.names, plan.bots, strict=True)
        ],
        "games": plan.games,
        "seed": plan.seed,
        "rules": plan.rules.name,
        "couples": plan.rules.couples,
        "seats": plan.rules.seats,
        "signals": plan.rules.signals,
        "gauntlet": plan.gauntlet,
        "round_robin": plan.round_robin,
        "strict": plan.strict,
        "sequential": plan.margin and round(100 * plan.margin, 6),
        "turn_time": plan.turn_time_ms / 1000,
        "start_time": plan.start_s,
        "network": plan.network,
    }


def _version(spec: str, folder: Path) -> str:
    """A hash of the bot's main file alone, since a bot may write to its other files as it plays."""
    if built_in_name(spec) or is_exec(spec):
        return built_in_name(spec) or spec
    with suppress(OSError):
        if file := main_file(spec, folder):
            return hashlib.sha256(file.read_bytes()).hexdigest()
    return ""


def _agree(folder: Path, wanted: dict[str, Any]) -> None:
    found = saved_settings(folder)
    if found is None:
        if (folder / GAMES).exists():
            raise Refusal(
                "{folder} has games, but no contest.json to say how they were played. Give another --out.",
                Code.DAMAGED,
                folder=folder,
            )
        write_whole(folder / SETTINGS, json.dumps(wanted, indent=1).encode() + b"\n")
        return
    if found["bots"] != wanted["bots"]:
        odd = [
            bot["name"]
            for bot in found["bots"] + wanted["bots"]
            if bot not in found["bots"] or bot not in wanted["bots"]
        ]
        raise Refusal(
            "{folder} holds a contest with other bots. New, gone, changed or moved: {bots}. Give another --out.",
            Code.BAD_SETTINGS,
            folder=folder,
            bots=", ".join(dict.fromkeys(odd or (bot["name"] for bot in found["bots"]))),
        )
    if flags := [f"--{key.replace('_', '-')}" for key in wanted if key != "format" and found.get(key) != wanted[key]]:
        raise Refusal(
            "{folder} holds a contest with other settings: {flags}. See its contest.json, or give another --out.",
            Code.BAD_SETTINGS,
            folder=folder,
            flags=", ".join(flags),
        )


def _read(file: BinaryIO, path: Path, plan: Plan | None = None) -> Iterator[Result]:
    """The file's games. It is left at the end of the last whole line: what follows was cut off by a kill."""
    for place, line in enumerate(file, 1):
        if not line.endswith(b"\n"):
            file.seek(-len(line), os.SEEK_CUR)
            return
        if not line.strip():
            continue
        try:
            result = _result_of(json.loads(line))
            _expect(plan is None or plan.fixture(result.fixture.number) == result.fixture)
        except (*_MALFORMED, Refusal):
            raise Refusal(
                "Line {line} of {path} is damaged. Delete that line, and its game will be played again.",
                Code.DAMAGED,
                line=place,
                path=path,
            ) from None
        yield result


def _line_of(result: Result) -> dict[str, Any]:
    fixture, course = result.fixture, result.course
    return {
        "game": fixture.number,
        "deal": fixture.deal,
        "rotation": fixture.rotation,
        "lineup": fixture.lineup,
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
    faults = [{"id": kind, "values": firsts[kind].values, "moves": moves} for kind, moves in counts.items()]
    figures = {name: getattr(showing, name) for name in _FIGURES}
    return figures | {
        "thought_s": round(showing.thought_s, 7),
        "slowest_s": round(showing.slowest_s, 7),
        "faults": faults,
        **({"round_score": showing.round_score} if showing.round_score else {}),
    }


def _result_of(line: dict[str, Any]) -> Result:
    fixture = Fixture(int(line["game"]), int(line["deal"]), tuple(map(int, line["lineup"])), int(line["rotation"]))
    seats = [_showing_of(seat) for seat in line["seats"]]
    winners, at_fault = tuple(map(int, line["winners"])), tuple(map(int, line["at_fault"]))
    _expect(len(seats) == len(fixture.lineup) and {*winners, *at_fault} <= set(range(len(seats))))
    _expect(all((showing.share == 1) == (seat in winners) for seat, showing in enumerate(seats)))
    course = Course(str(line["deck"]), int(line["hand"]), str(line["moves"]))
    return Result(fixture, seats, course, str(line["reason"]), winners, at_fault, int(line["ended_at"]))


def _showing_of(seat: dict[str, Any]) -> Showing:
    _expect(all(0 <= seat[name] < 1e9 for name in _FIGURES) and seat["share"] in (0, 0.5, 1))
    faults: list[Refusal] = []
    for fault in seat["faults"]:
        faults += [Fault(fault["id"], **fault["values"])] * min(fault["moves"], MOST_FAULTS)
    _expect(bool(faults) or not seat["stalled"])
    round_score = seat.get("round_score", 0)
    _expect(abs(round_score) <= MOST_SCORE)
    return Showing(**{name: seat[name] for name in _FIGURES}, round_score=round_score, faults=faults)


def _expect(holds: bool) -> None:
    if not holds:
        raise ValueError("not as the arena writes it")
