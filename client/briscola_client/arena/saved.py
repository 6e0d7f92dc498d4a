"""A contest's folder: its settings, and one line for each game, written as the game ends.

A plan numbers its games by their place in it, and those places shift when an entry joins. So the folder gives each
game a number of its own, which never changes: the lowest that is free, in the order of the plan.
"""

from __future__ import annotations

import json
import time
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from briscola_client.arena import lines
from briscola_client.arena.checking import follows_from_moves
from briscola_client.arena.folder import GAMES
from briscola_client.arena.plan import Plan, shuffled
from briscola_client.arena.result import Result
from briscola_client.arena.settings import Settings, agreed, first_format, may_lack_seal, save_settings, saved_rules
from briscola_node.files import sync, unreadable, unwritable
from briscola_node.refusal import Code, Refusal

SYNC_EVERY_S = 1.0


class Saved:
    """An open contest folder, which no other arena can write to meanwhile."""

    def __init__(self, folder: Path, file: BinaryIO, plan: Plan, settings: Settings, places: list[int]) -> None:
        self._folder, self._path, self._file = folder, folder / GAMES, file
        self._settings, self._places = settings, places
        self._synced = time.monotonic()
        self._take_in(plan)
        # `earlier` fills these in. `_numbers` maps the plan's number of each saved game to the folder's.
        # `_planned` has its keys in order, and `_taken` has every number that the folder uses, in order.
        self._numbers: dict[int, int] = {}
        self._planned = self._taken = array("q")
        self.set_aside: set[str] = set()  # The bots that have games of a version that no longer takes part.

    def earlier(self, *, only_to_look: bool = False) -> Iterator[Result]:
        """The saved games that count, each once. Read them to the end before adding any."""
        bots = {place: bot for bot, place in enumerate(self._places)}
        self._numbers, taken, self.set_aside = {}, array("q"), set()
        for place, line, result in self._games():
            taken.append(result.number)
            lineup = result.fixture.lineup
            if gone := [self._settings["bots"][one]["name"] for one in lineup if one not in bots]:
                self.set_aside.update(gone)
                continue
            fixture = self.plan.find(tuple(bots[one] for one in lineup), result.fixture.deal)
            if fixture and fixture.number not in self._numbers:
                with lines.reading(self._path, place):
                    _check(self._settings, line, result)
                self._numbers[fixture.number] = result.number
                yield replace(result, fixture=fixture)
        self._planned, self._taken = array("q", sorted(self._numbers)), array("q", sorted(set(taken)))
        if not only_to_look:
            with self._writing():
                self._file.truncate()
            save_settings(self._folder, self._settings)

    def number_of(self, planned: int) -> int:
        """The folder's number for a game of the plan, played or not."""
        if planned in self._numbers:
            return self._numbers[planned]
        nth, taken = planned - bisect_left(self._planned, planned), self._taken
        # Below the taken number at index i, taken[i] - 1 - i numbers are free.
        return nth + bisect_left(range(len(taken)), nth, key=lambda i: taken[i] - 1 - i)

    def planned_as(self, number: int) -> int:
        """The plan's number for the game that has this number in the folder."""
        if saved := next((planned for planned, own in self._numbers.items() if own == number), None):
            return saved
        nth = number - bisect_left(self._taken, number)
        planned = nth + bisect_left(range(len(self._planned)), nth, key=lambda i: self._planned[i] - 1 - i)
        if planned > self.plan.total or self.number_of(planned) != number:
            raise Refusal("Game {number} is not among the games that count now.", Code.NOT_FOUND, number=number)
        return planned

    def add(self, result: Result) -> Result:
        """Save a game, so that it survives a kill. A power cut can lose the last few, which are played again."""
        result = replace(result, saved_as=self.number_of(result.fixture.number))
        line = lines.line_of(result, [self._places[bot] for bot in result.fixture.lineup])
        line["seal"] = _seal(self._settings, line)
        with self._writing():
            self._file.write(json.dumps(line, separators=(",", ":")).encode() + b"\n")
            self._file.flush()
            if time.monotonic() - self._synced > SYNC_EVERY_S:
                sync(self._file.fileno())
                self._synced = time.monotonic()
        return result

    def start_afresh(self, bot: int) -> None:
        """Set aside all the bot's games so far, though its version is the same. Call `earlier` again afterwards."""
        roster = self._settings["bots"]
        roster.append(dict(roster[self._places[bot]]))
        roster[self._places[bot]]["set_aside"] = True
        self._places[bot] = len(roster) - 1
        self._take_in(self.plan)

    def _take_in(self, plan: Plan) -> None:
        """Each table keeps the deals that it had before, whoever has joined since."""
        # Format 1 staggered its tables in another way, so no table of such a folder is staggered again.
        places = (0,) * len(self._places) if first_format(self._settings)["games"] else tuple(self._places)
        self.plan = replace(plan, places=places, first_deals=self._deals_of_format_1(plan))

    def _games(self) -> Iterator[tuple[int, dict[str, Any], Result]]:
        self._file.seek(0)
        return _games_in(self._file, self._path, self._settings)

    def _deals_of_format_1(self, plan: Plan) -> dict[tuple[int, ...], int]:
        """Format 1 gave some tables a run of deals of their own. Those tables go on with it."""
        bots = {place: bot for bot, place in enumerate(self._places)}
        games, first_deals = first_format(self._settings)["games"], {}
        for _, line, result in self._games() if games else ():
            if "seal" not in line and all(one in bots for one in result.fixture.lineup):
                table = tuple(sorted({bots[one] for one in result.fixture.lineup}))
                deal, run = result.fixture.deal - plan.network, games if plan.network else -(-games // len(table))
                first_deals[table] = deal - deal % run
        return first_deals

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise unwritable(self._path, error) from None


@contextmanager
def open_saved(folder: Path, plan: Plan) -> Iterator[Saved]:
    """Make the folder, or check that this plan can go on from it."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / ".lock", timeout=0))
            settings, places = agreed(folder, plan)
            if not (folder / GAMES).exists():
                save_settings(folder, settings)
            saved = Saved(folder, stack.enter_context((folder / GAMES).open("a+b")), plan, settings, places)
        except Timeout:
            raise Refusal("Another arena is writing to {folder}.", Code.BUSY, folder=folder) from None
        except OSError as error:
            raise unwritable(folder, error) from None
        yield saved


def saved_game(folder: Path, settings: Settings, number: int) -> Result:
    """The game with this number, even if it no longer counts. Its lineup has places in the settings' `bots`."""
    path = folder / GAMES
    try:
        with path.open("rb") as file:
            for place, line, result in _games_in(file, path, settings):
                if result.number == number:
                    with lines.reading(path, place):
                        _check(settings, line, result)
                    return result
    except OSError as error:
        raise unreadable(path, error) from None
    raise Refusal("{path} has no game {number}.", Code.NOT_FOUND, path=path, number=number)


def _games_in(file: BinaryIO, path: Path, settings: Settings) -> Iterator[tuple[int, dict[str, Any], Result]]:
    for place, text in lines.whole_lines(file, path):
        with lines.reading(path, place):
            line = json.loads(text)
            result = lines.result_of(line)
            lines.expect(max(result.fixture.lineup) < len(settings["bots"]))
            if "seal" in line or not may_lack_seal(settings, result.number, result.fixture.lineup):
                lines.expect(line["seal"] == _seal(settings, line))
        yield place, line, result


def _check(settings: Settings, line: dict[str, Any], result: Result) -> None:
    rules, course = saved_rules(settings), result.course
    if not settings.get("network"):  # Real nodes shuffle for themselves.
        lines.expect((course.hand, course.deck.split()) == (0, shuffled(rules, settings["seed"], line["deal"])))
    lines.expect(len(result.seats) == rules.seats and follows_from_moves(rules, result))


def _seal(settings: Settings, line: dict[str, Any]) -> str:
    return lines.seal(line, settings["seed"], [settings["bots"][place] for place in line["lineup"]])
