"""Runs a node for one command, and stops it cleanly."""

from __future__ import annotations

import argparse
import asyncio
import contextlib
import dataclasses
import getpass
import signal
import sys

from briscola.v1.player_pb2 import Unfinished
from briscola_client import bots, preferences
from briscola_client.cli import INTERRUPTED, screens, sitting_down
from briscola_client.cli.practice import HomePlayer, is_practice
from briscola_client.cli.table_flags import HOME_SCREEN
from briscola_client.language import _, listed, printable
from briscola_client.local import LOOPBACK, open_player
from briscola_client.player import Player
from briscola_node.refusal import Refusal
from briscola_node.table.limits import NAME_CHARACTERS
from briscola_node.table.names import checked_name


def run(args: argparse.Namespace) -> int:
    args.web |= args.guests
    if args.matches is not None and (args.web or not (args.bot or getattr(args, "no_seat", False))):
        raise Refusal("--matches is for unattended play: give --bot too, and not --web.")
    if args.command == HOME_SCREEN and not (args.web or screens.has_terminal(args)):
        raise Refusal("The home screen needs a full terminal. Try: briscola play")
    if args.bot:
        bots.check(args.bot)
    return asyncio.run(_until_signalled(args))


async def _until_signalled(args: argparse.Namespace) -> int:
    """Ctrl-C and SIGTERM both cancel the command, so that every `finally` runs."""
    loop, command = asyncio.get_running_loop(), asyncio.create_task(_command(args))
    signals: list[int] = []
    unanswered = False

    def stop(number: int) -> None:
        nonlocal unanswered
        unanswered = False
        signals.append(number)
        command.cancel()

    def note(number: int, frame: object) -> None:
        nonlocal unanswered
        if unanswered:  # The loop is stuck, as when nobody reads our output.
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        unanswered = True
        if sys.platform == "win32":
            loop.call_soon_threadsafe(stop, number)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        # Under nohup SIGHUP is ignored, and stays so.
        if (number := getattr(signal, name, None)) and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):
            if sys.platform != "win32":
                loop.add_signal_handler(number, stop, number)
            signal.signal(number, note)
    try:
        await command
    except asyncio.CancelledError:
        if not signals:
            raise
        return INTERRUPTED if signals[0] == signal.SIGINT else 0
    finally:
        # gRPC's own tasks outlive its server by a moment, and print a traceback if they are cancelled.
        if lingering := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(lingering, timeout=0.5)
    return 0


async def _command(args: argparse.Namespace) -> None:
    if args.command == "tables":
        from briscola_client.cli.tables import list_tables

        await list_tables(args)
        return
    chosen, args.name = args.name, checked_name(_name(args))
    if args.command == "node":
        from briscola_client.cli.node import serve_clients

        await serve_clients(args)
        return
    args.practice = args.command == "play" or (args.command == "resume" and is_practice(args.home))
    listen, discovery = args.listen or (LOOPBACK if args.practice else None), not (args.practice or args.no_discovery)
    async with open_player(args.home, listen, discovery) as owner, contextlib.AsyncExitStack() as others:
        player = HomePlayer(owner, args.home, others)
        earlier = (await player.unfinished())[args.command == "resume" :]
        args.notice = _unfinished(earlier[0]) if earlier and args.command in ("play", "host", "join") else ""
        if args.notice:
            screens.report(args.notice)
        if args.matches is not None:
            from briscola_client.cli.series import play_series

            await play_series(player, args)
            return
        seat = await sitting_down.sit_down(player, args)
        _remember(args, chosen)
        try:
            await screens.show(player, seat, args)
        except asyncio.CancelledError:
            await _mention_left(player, args, earlier)
            raise
        await _mention_left(player, args, earlier)


async def _mention_left(player: Player, args: argparse.Namespace, earlier: list[Unfinished]) -> None:
    with contextlib.suppress(Refusal, OSError):
        if match := next((match for match in await player.unfinished() if match not in earlier), None):
            screens.report(_unfinished(match, urgent=not args.practice))


def _unfinished(match: Unfinished, *, urgent: bool = False) -> str:
    names = listed(map(printable, match.names))
    if urgent:
        return _("You left your match with {names}. To return within the grace time: briscola resume", names=names)
    return _("Your match with {names} is unfinished. To return: briscola resume", names=names)


def _name(args: argparse.Namespace) -> str:
    if args.name is not None:
        return str(args.name)
    try:
        login = getpass.getuser().capitalize()[:NAME_CHARACTERS]
    except (OSError, KeyError, ImportError):
        login = ""
    for name in (preferences.load(args.home).name, login):
        with contextlib.suppress(Refusal):
            return checked_name(name)
    return _("Player")


def _remember(args: argparse.Namespace, name: str | None) -> None:
    before = preferences.load(args.home)
    after = dataclasses.replace(before, name=args.name if name else before.name, language=args.lang or before.language)
    if after != before:
        with contextlib.suppress(Refusal):  # Not worth leaving the table for.
            preferences.save(args.home, after)
