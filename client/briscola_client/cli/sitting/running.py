"""Runs the node for a command that sits at a table, shows the table, and says what is left unfinished."""

from __future__ import annotations

import asyncio
import contextlib
import dataclasses
from collections.abc import AsyncIterator, Awaitable, Callable

from briscola.v1.player_pb2 import Unfinished
from briscola_client import bots, preferences
from briscola_client.cli.flags.options import MatchOptions, NodeOptions, ScreenOptions
from briscola_client.cli.lifetime import run_to_end
from briscola_client.cli.screens import browser, showing
from briscola_client.cli.screens.page_backups import PageBackups
from briscola_client.cli.sitting.practice import HomePlayer
from briscola_client.local import LOOPBACK, open_player
from briscola_client.player import Player, Seat
from briscola_client.streams.backlog import Output
from briscola_client.text.language import _, listed, printable
from briscola_node.names import checked_name
from briscola_node.refusal import Refusal
from briscola_node.store.home import default_name

# A node closes well within this time, unless it is staying for a member that has not heard how the match ended.
MOMENT_S = 3.0

# How a command gets its seat, given the node's player and the person's name.
SitDown = Callable[[HomePlayer, str], Awaitable[Seat]]


def show_table(
    options: ScreenOptions,
    sit_down: SitDown | None,
    *,
    practice: bool = False,
    resuming: bool = False,
    notice: str = "",
) -> int:
    """Run the node, take a seat and show its table. With no `sit_down`, show the home screen. Returns the exit status.

    A `practice` match is against this home's own bots, so the node stays on loopback. `resuming` says that `sit_down`
    returns to the newest unfinished match. The `notice` is shown unless there is an unfinished match to mention.
    """
    name = _prepare(options, has_screen=True)
    backups = PageBackups(options.home)

    async def sit(output: Output) -> None:
        async with _open_node(options, practice=practice) as player:
            unfinished = await player.unfinished()
            left_alone = unfinished[1:] if resuming else unfinished
            said = _remind(options, left_alone, notice)
            seat = await sit_down(player, name) if sit_down else None
            await asyncio.to_thread(_remember, options, name)
            async with _mentioning_what_is_left(player, left_alone, practice=practice):
                await showing.show(player, seat, options, name=name, notice=said, backups=backups)
        # The page stops the node to import a profile. Afterwards the node starts again, on the home screen.
        while await asyncio.to_thread(backups.import_now):
            await _show_home_screen(options, backups)

    return run_to_end(sit, needs_window=_needs_window(options))


def run_on_node(
    options: ScreenOptions, work: Callable[[HomePlayer, str, Output], Awaitable[None]], *, has_screen: bool
) -> int:
    """Run the node for a series or a tournament, which takes its own seats. Returns the exit status."""
    name = _prepare(options, has_screen=has_screen)

    async def run(output: Output) -> None:
        async with _open_node(options, practice=False) as player:
            _remind(options, await player.unfinished())
            await work(player, name, output)

    return run_to_end(run, needs_window=has_screen and _needs_window(options))


def _prepare(options: ScreenOptions, *, has_screen: bool) -> str:
    """Load the screen and refuse mistakes, before the node starts. Returns the person's name."""
    if has_screen:
        showing.load(options)
    browser.check_no_page_is_running(options)
    if options.bot:
        bots.check(options.bot)
    if isinstance(options, MatchOptions):
        bots.check(options.against)
    return checked_name(_name(options))


def _needs_window(options: ScreenOptions) -> bool:
    return not (options.in_browser or options.json)


async def _show_home_screen(command: ScreenOptions, backups: PageBackups) -> None:
    shared = {field.name: getattr(command, field.name) for field in dataclasses.fields(ScreenOptions)}
    options = ScreenOptions(**shared)
    name = _name(options)  # The imported profile may have brought another.
    async with _open_node(options, practice=False) as player:
        await asyncio.to_thread(_remember, options, name)
        async with _mentioning_what_is_left(player, await player.unfinished(), practice=False):
            await showing.show(player, None, options, name=name, notice="", backups=backups)


@contextlib.asynccontextmanager
async def _open_node(options: ScreenOptions, *, practice: bool) -> AsyncIterator[HomePlayer]:
    """Run the home's node. If it is slow to close, it is waiting for another player, so tell the person that."""
    listen, discovery = options.listen or (LOOPBACK if practice else None), not (practice or options.no_discovery)
    with contextlib.ExitStack() as when_closed:
        report = when_closed.enter_context(showing.bots_reports(options))
        async with open_player(options.home, listen, discovery) as owner, contextlib.AsyncExitStack() as others:
            yield HomePlayer(owner, options.home, others, report)
            staying = _("Waiting for a player who has not heard how the match ended. Ctrl-C leaves now.")
            when_closed.callback(asyncio.get_running_loop().call_later(MOMENT_S, showing.report, staying).cancel)


def _remind(options: ScreenOptions, unfinished: list[Unfinished], otherwise: str = "") -> str:
    """Before a new match, mention an unfinished one, or else say `otherwise`. Returns what was said."""
    notice = _unfinished(unfinished[0]) if unfinished and options.starts_match else otherwise
    if notice:
        showing.report(notice)
    return notice


@contextlib.asynccontextmanager
async def _mentioning_what_is_left(player: Player, earlier: list[Unfinished], *, practice: bool) -> AsyncIterator[None]:
    """When the person quits or presses Ctrl-C, mention the match that they leave, unless it is an `earlier` one."""
    try:
        yield
    except asyncio.CancelledError:
        await _mention_left(player, earlier, practice=practice)
        raise
    await _mention_left(player, earlier, practice=practice)


async def _mention_left(player: Player, earlier: list[Unfinished], *, practice: bool) -> None:
    with contextlib.suppress(Refusal, OSError):
        known = {match.match_id for match in earlier}
        if match := next((match for match in await player.unfinished() if match.match_id not in known), None):
            showing.report(_unfinished(match, urgent=not (practice or match.paused)))


def _unfinished(match: Unfinished, *, urgent: bool = False) -> str:
    names = listed(map(printable, match.names))
    if urgent:
        return _("You left your match with {names}. To return within the grace time: briscola resume", names=names)
    return _("Your match with {names} is unfinished. To return: briscola resume", names=names)


def _name(options: NodeOptions) -> str:
    return default_name(options.home, _("Player")) if options.name is None else options.name


def _remember(options: NodeOptions, name: str) -> None:
    """Keep the name and the language for next time, if the command line gave them."""
    before = preferences.load(options.home)
    after = dataclasses.replace(
        before, name=name if options.name else before.name, language=options.lang or before.language
    )
    if after != before:
        with contextlib.suppress(Refusal):  # If they cannot be saved, the person can still play.
            preferences.save(options.home, after)
