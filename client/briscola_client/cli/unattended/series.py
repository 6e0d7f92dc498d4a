"""--matches: a node that keeps playing with nobody watching, at a table or in a league."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress

from briscola.v1.evening_pb2 import Choose, Summoned
from briscola.v1.events_pb2 import Event
from briscola.v1.game_pb2 import Settings
from briscola_client.cli.flags.options import SeriesOptions
from briscola_client.cli.screens.showing import report
from briscola_client.cli.sitting.opponents import awaits_us
from briscola_client.cli.unattended.matches import Unattended
from briscola_client.player import Player, Seat
from briscola_client.streams.backlog import Output
from briscola_client.text.language import _, render
from briscola_node.net.invite import read_invite
from briscola_node.refusal import Code, Refusal

# Joins the table of an invite. Unless the room is None, a table that plays for chips in another room is refused.
Join = Callable[[str, str | None], Awaitable[Seat]]

RETRY_S = 0.5
# After these refusals we try to join again in silence: another node took the seat first, or the host is about to open
# its next table.
_ROUTINE = (Code.TABLE_FULL, Code.MATCH_STARTED, Code.TABLE_CLOSED)
# After these we try again too, but print the reason once, because the user may be able to mend it.
_WORTH_A_WORD = (
    Code.UNREACHABLE,
    Code.WRONG_NODE,
    Code.BUSY,
    Code.TOO_SLOW,
    Code.SEAT_TAKEN,
    Code.ALREADY_SEATED,
    Code.REMOVED,
)


class _OtherStake(Refusal):
    """The host has changed the stake. This ends the series: if we joined again, we would accept the new one."""


def check_unattended(options: SeriesOptions, *, has_seat: bool) -> None:
    if options.in_browser or (has_seat and not options.bot):
        raise Refusal("--matches is for unattended play: give --bot too, and not --web.", Code.BAD_REQUEST)


async def host(player: Player, table: Seat, options: SeriesOptions, name: str, output: Output) -> None:
    """Play the series at a table that this node has opened."""
    async with aclosing(_Series(player, options, name, output, joiner=False)) as series:
        await series.host(table)


async def visit(player: Player, join: Join, invite: str, options: SeriesOptions, name: str, output: Output) -> None:
    """Play the series at the invite's table or, with no invite, at any tables that the network has."""
    if invite:
        read_invite(invite)  # Refuse a mistyped invite now, or we would wait for its table for ever.
    elif options.no_discovery:
        await player.tables()  # With discovery off, this raises a refusal that says so.
    async with aclosing(_Series(player, options, name, output, joiner=True)) as series:
        while not series.done:
            await series.visit(await _find_seat(player, join, invite, series.room))


class _Series:
    """Stays at a table for as long as it lasts, and is ready for each match. A script's table lasts for one."""

    def __init__(self, player: Player, options: SeriesOptions, name: str, output: Output, *, joiner: bool) -> None:
        self._player, self._options, self._name, self._output = player, options, name, output
        self._joiner = joiner
        self._matches = Unattended(options, joiner=joiner)
        self._league_over = False
        self.room: str | None = None  # The room of the first table that we sat at, or empty if that was friendly.

    @property
    def done(self) -> bool:
        return self._league_over or 0 < (self._options.matches or 0) <= self._matches.played

    async def aclose(self) -> None:
        await self._matches.stop_bot()

    async def host(self, table: Seat) -> None:
        if not self._options.json:
            print(_("Other computers join with: {command}", command=f"briscola join {table.invite}"), flush=True)
        try:
            await self._stay(table)
        finally:
            with suppress(Refusal):  # A table refuses to close during a match, which can then be resumed.
                await table.close_table()
            await _leave(table)

    async def visit(self, table: Seat) -> None:
        try:
            await self._stay(table)
        except Refusal as why:
            if self._matches.in_play or isinstance(why, _OtherStake):
                raise
            if why.code not in (Code.TABLE_FULL, Code.MATCH_STARTED):
                _say_waiting(why)
        finally:
            await _leave(table)

    async def _stay(self, table: Seat) -> None:
        """Returns when we are done, or the table has no more matches. Raises Refusal if it closes."""
        lasting = entered = False
        async with aclosing(table.events(linger=True)) as events:
            async for event in events:
                await self._matches.follow(table, event)
                match event.WhichOneof("kind"):
                    case "table":
                        self._check_stake(event.table.settings)
                    case "evening" if event.evening.scripted:
                        if not await self._stays_with_script(table, event):
                            return
                    case "evening":
                        lasting = True
                        self._check_stake(event.evening.settings)
                        if event.evening.HasField("takeover"):
                            await self._get_ready(table, event.evening.edition)
                        elif event.evening.options.start == "league" and not entered:
                            entered = await _enter_league(table, event.evening.edition)
                        elif awaits_us(event):
                            await self._get_ready(table, event.evening.edition)
                    case "summoned":
                        await self._play_side_match(event.summoned)
                    case "standings":
                        self._league_over = event.standings.final
                    case "match_ended" if not lasting:
                        return
                if self.done:
                    return

    async def _stays_with_script(self, table: Seat, event: Event) -> bool:
        """At a script's table a series acts as a script does. It waits for no lost seat, and for no second match."""
        evening, choice = event.evening, event.evening.choice
        if choice.yours and (choice.can_take_win or choice.can_void):
            with suppress(Refusal):  # The seat may have come back just now.
                await table.choose(Choose(take_win=True) if choice.can_take_win else Choose(void=True))
        return self._matches.in_play or not (awaits_us(event) or evening.host == evening.you)

    def _check_stake(self, settings: Settings) -> None:
        """Refuse to play for chips in any room but the first table's.

        The user accepted that room's stake by starting the series, and is not here to accept another.
        """
        self.room = settings.room if self.room is None else self.room
        if settings.room not in ("", self.room) and self._joiner:
            raise _OtherStake("The host has changed the settings. Join again to accept them.", Code.NOT_AGREED)

    async def _get_ready(self, table: Seat, edition: int) -> None:
        # If nobody reads our output, wait here before the backlog has to drop lines. No clock runs between matches.
        while self._output.half_full:
            await asyncio.sleep(RETRY_S)
        try:
            await table.set_ready(edition=edition)
        except Refusal as refusal:
            if refusal.code is Code.ROOM_LOCKED:
                raise

    async def _play_side_match(self, summons: Summoned) -> None:
        try:
            seat = await self._sit_as_summoned(summons)
        except Refusal:
            return  # The match was called off, or is over. The keeper will summon us again if it wants us.
        try:
            async with aclosing(seat.events()) as events:
                async for event in events:
                    await self._matches.follow(seat, event)
                    # End every pause, or an opponent who is losing could hold up the league for ever.
                    if event.HasField("paused") and not event.paused.awaited:
                        with suppress(Refusal):
                            await seat.move("go_on")
        except Refusal as why:
            report(render(why))
        finally:
            await self._matches.stop_bot()
            await _leave(seat)

    async def _sit_as_summoned(self, summons: Summoned) -> Seat:
        try:
            return await self._player.join_table(summons.invite, self._name, seat=summons.seat)
        except Refusal as refusal:
            if refusal.code is not Code.ALREADY_SEATED:
                raise
            return await self._player.resume()  # This node has restarted in the middle of the match.


async def _enter_league(table: Seat, edition: int) -> bool:
    """Say that we are ready to play in the league. Returns False if the settings have changed since that edition."""
    try:
        await table.set_ready(edition=edition)
    except Refusal as refusal:
        if refusal.code is not Code.STALE_TABLE:
            raise
        return False
    return True


async def _leave(seat: Seat) -> None:
    with suppress(Refusal):
        await seat.leave()


async def _find_seat(player: Player, join: Join, wanted: str, room: str | None) -> Seat:
    said = set(_ROUTINE)
    while True:
        given = [wanted] if wanted else []
        for invite in given or [table.invite for table in await player.tables() if table.lasting or not table.started]:
            try:
                return await join(invite, room)
            except Refusal as refusal:
                if given and refusal.code not in (*_ROUTINE, *_WORTH_A_WORD):
                    raise
                if refusal.code not in said:
                    said.add(refusal.code)
                    _say_waiting(refusal)
        await asyncio.sleep(RETRY_S)


def _say_waiting(why: Refusal) -> None:
    # On two lines, because a reason may end in a command to copy.
    report(render(why))
    report(_("Waiting for a table."))
