"""How `briscola learn`, `retry` and `puzzles` get their seat, and how a first visit comes to one in plain mode."""

from __future__ import annotations

import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from briscola_client import preferences
from briscola_client.cli import records
from briscola_client.cli.options import HomeScreenOptions, PlayOptions, ScreenOptions
from briscola_client.coach.welcome import is_first_visit, note_welcomed
from briscola_client.streams.stdin import MAX_LINE
from briscola_client.text.language import _, render
from briscola_node.names import checked_name
from briscola_node.refusal import Code, Refusal
from briscola_node.store.home import RECORDS

if TYPE_CHECKING:
    from briscola_client.coach.exercise import Exercise
    from briscola_client.player import Player, Seat


@dataclass(frozen=True, kw_only=True)
class ExerciseOptions(ScreenOptions):
    """An exercise needs no other node, so its own is not to be found on the network."""

    exercise: str  # The command's name.
    record: str | None = None
    position: int | None = None  # From 1, as it is typed.
    listen: str | None = "127.0.0.1:0"
    no_discovery: bool = True


async def sit_at_exercise(player: Player, options: ExerciseOptions, name: str) -> Seat:
    from briscola_client.cli.analysing import studied
    from briscola_client.coach.lesson import Lesson
    from briscola_client.coach.local_table import sit_at

    if options.exercise == "puzzles":
        return sit_at(await (await studied(player, options.home)).puzzle(), name)
    return sit_at(Lesson() if options.exercise == "learn" else await _retry(options), name)


async def _retry(options: ExerciseOptions) -> Exercise:
    import asyncio

    from briscola_client.cli.analysing import analysed
    from briscola_client.coach.retry import Retry
    from briscola_client.coach.review import mistakes

    home = options.home
    replay = await asyncio.to_thread(lambda: records.replay_of(records.find_record(home, options.record), home))
    if options.position is not None:
        return Retry(replay, options.position - 1)
    if not (found := mistakes(await analysed(replay, home), replay.match.seat)):
        raise Refusal("You made no real mistake in that match. Choose a position with --position N.", Code.NOT_FOUND)
    return Retry(replay, found[0].frame)


def welcome(options: HomeScreenOptions) -> ExerciseOptions | None:
    """Where there is no home screen, a first visit is asked in lines. Gives the guided round, if that is wanted."""
    from briscola_client.plain.vocabulary import yes_or_no

    if not _is_newcomer(options):
        return None
    name = options.name or _ask_name()
    if name:
        with suppress(Refusal):  # The name then holds for this run alone.
            preferences.save(options.home, replace(preferences.load(options.home), name=name))
    print(_("New to Briscola? A guided round teaches it in about five minutes."))
    wanted = yes_or_no(_ask(_("Play it now? Type yes or no.")))
    note_welcomed(options.home)
    if not wanted:
        return None
    return ExerciseOptions(exercise="learn", home=options.home, lang=options.lang, name=name, plain=True, web=False)


def first_visit_notice(options: ScreenOptions) -> str:
    """`briscola play` asks nothing before it deals, so it only mentions the guided round."""
    if isinstance(options, PlayOptions) and not options.bot and _is_newcomer(options):
        return _("New to Briscola? For a guided round of five minutes: briscola learn")
    return ""


def _is_newcomer(options: ScreenOptions) -> bool:
    """Whether a person is at the keyboard, on their first visit."""
    if options.json or not (sys.stdin and sys.stdin.isatty()):
        return False
    return is_first_visit(options.home, has_played=any(options.home.glob(f"{RECORDS}/*")))


def _ask_name() -> str | None:
    while typed := _ask(f"{_('Welcome!')} {_('What should we call you?')}"):
        try:
            return checked_name(typed)
        except Refusal as refusal:
            print(render(refusal))
    return None


def _ask(question: str) -> str:
    print(question, flush=True)
    return sys.stdin.buffer.readline(MAX_LINE).decode(sys.stdin.encoding, "replace").strip()
