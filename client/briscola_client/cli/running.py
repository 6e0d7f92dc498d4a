"""The commands that sit at a table: run a node, take a seat, show the table, and say what is left unfinished."""

from __future__ import annotations

import asyncio
import contextlib
import dataclasses
import getpass
from collections.abc import AsyncIterator

from briscola.v1.player_pb2 import Unfinished
from briscola_client import bots, preferences
from briscola_client.cli import exercises, screens, sitting_down
from briscola_client.cli.lifetime import run_to_end
from briscola_client.cli.options import (
    HomeScreenOptions,
    HostOptions,
    JoinOptions,
    MatchOptions,
    NodeOptions,
    PlayOptions,
    ResumeOptions,
    ScreenOptions,
)
from briscola_client.cli.page_backups import PageBackups
from briscola_client.cli.practice import HomePlayer, is_practice
from briscola_client.local import LOOPBACK, open_player
from briscola_client.player import Player
from briscola_client.streams.backlog import Output
from briscola_client.text.language import _, listed, printable
from briscola_node.limits import NAME_CHARACTERS
from briscola_node.names import checked_name
from briscola_node.refusal import Code, Refusal

# A node closes well within this time, unless it is staying for a member that has not heard how the match ended.
MOMENT_S = 3.0


def run(options: ScreenOptions) -> int:
    if isinstance(options, HomeScreenOptions) and not (options.in_browser or screens.has_terminal(options)):
        options = exercises.welcome(options) or options
    if isinstance(options, HostOptions | JoinOptions) and options.matches is not None:
        unattended = options.bot or (isinstance(options, HostOptions) and options.no_seat)
        if options.in_browser or not unattended:
            raise Refusal("--matches is for unattended play: give --bot too, and not --web.", Code.BAD_REQUEST)
        needs_window = False
    else:
        screens.load(options)
        needs_window = not (options.in_browser or options.json)
    if isinstance(options, HomeScreenOptions) and not (options.in_browser or screens.has_terminal(options)):
        raise Refusal("The home screen needs a full terminal. Try: briscola play", Code.BAD_REQUEST)
    if options.in_browser and screens.open_running_page(options):
        return 0
    if options.bot:
        bots.check(options.bot)
    if isinstance(options, MatchOptions):
        bots.check(options.against)
    name = checked_name(_name(options))
    resuming = isinstance(options, ResumeOptions)
    practice = isinstance(options, PlayOptions) or (resuming and is_practice(options.home))
    return run_to_end(lambda output: _run(options, name, output, practice=practice), needs_window=needs_window)


async def _run(options: ScreenOptions, name: str, output: Output, *, practice: bool) -> None:
    backups = PageBackups(options.home)
    await _sit(options, name, output, backups, practice=practice)
    while await asyncio.to_thread(backups.import_now):
        shared = {field.name: getattr(options, field.name) for field in dataclasses.fields(ScreenOptions)}
        options = HomeScreenOptions(**shared)
        await _sit(options, _name(options), output, backups, practice=False)


async def _sit(options: ScreenOptions, name: str, output: Output, backups: PageBackups, *, practice: bool) -> None:
    async with _open_node(options, practice=practice) as player:
        # The matches that this command leaves alone: all, or all but the newest if it resumes that one.
        earlier = (await player.unfinished())[isinstance(options, ResumeOptions) :]
        notice = _unfinished(earlier[0]) if earlier and isinstance(options, MatchOptions | JoinOptions) else ""
        if notice := notice or await asyncio.to_thread(exercises.first_visit_notice, options):
            screens.report(notice)
        if isinstance(options, HostOptions) and options.league is not None:
            from briscola_client.cli.league import keep_league

            await keep_league(player, options, name)
            return
        if isinstance(options, HostOptions | JoinOptions) and options.matches is not None:
            from briscola_client.cli.series import play_series

            await play_series(player, options, name, output)
            return
        seat = await sitting_down.sit_down(player, options, name)
        await asyncio.to_thread(_remember, options, name)
        try:
            await screens.show(player, seat, options, name=name, notice=notice, backups=backups)
        except asyncio.CancelledError:
            await _mention_left(player, earlier, practice=practice)
            raise
        await _mention_left(player, earlier, practice=practice)


@contextlib.asynccontextmanager
async def _open_node(options: ScreenOptions, *, practice: bool) -> AsyncIterator[HomePlayer]:
    """Run the home's node. If it stays after the command is done, say why."""
    listen, discovery = options.listen or (LOOPBACK if practice else None), not (practice or options.no_discovery)
    with contextlib.ExitStack() as when_closed:
        report = when_closed.enter_context(screens.bots_reports(options))
        async with open_player(options.home, listen, discovery) as owner, contextlib.AsyncExitStack() as others:
            yield HomePlayer(owner, options.home, others, report)
            staying = _("Waiting for a player who has not heard how the match ended. Ctrl-C leaves now.")
            when_closed.callback(asyncio.get_running_loop().call_later(MOMENT_S, screens.report, staying).cancel)


async def _mention_left(player: Player, earlier: list[Unfinished], *, practice: bool) -> None:
    with contextlib.suppress(Refusal, OSError):
        known = {match.match_id for match in earlier}
        if match := next((match for match in await player.unfinished() if match.match_id not in known), None):
            screens.report(_unfinished(match, urgent=not (practice or match.paused)))


def _unfinished(match: Unfinished, *, urgent: bool = False) -> str:
    names = listed(map(printable, match.names))
    if urgent:
        return _("You left your match with {names}. To return within the grace time: briscola resume", names=names)
    return _("Your match with {names} is unfinished. To return: briscola resume", names=names)


def _name(options: NodeOptions) -> str:
    if options.name is not None:
        return options.name
    try:
        login = getpass.getuser().capitalize()[:NAME_CHARACTERS]
    except (OSError, KeyError, ImportError):
        login = ""
    for name in (preferences.load(options.home).name, login):
        with contextlib.suppress(Refusal):
            return checked_name(name)
    return _("Player")


def _remember(options: NodeOptions, name: str) -> None:
    """Keep the name and the language for next time, if the command line gave them."""
    before = preferences.load(options.home)
    after = dataclasses.replace(
        before, name=name if options.name else before.name, language=options.lang or before.language
    )
    if after != before:
        with contextlib.suppress(Refusal):  # Not worth leaving the table for.
            preferences.save(options.home, after)
