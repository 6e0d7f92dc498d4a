"""The matches of a node that nobody watches: a bot plays each one, and each is logged."""

from __future__ import annotations

import asyncio
from datetime import datetime

from briscola.v1.events_pb2 import Event, MatchEnded
from briscola_client.bots.seat import play_seat
from briscola_client.cli.flags.options import ScreenOptions
from briscola_client.cli.screens import jsonlines
from briscola_client.cli.screens.showing import report
from briscola_client.player import Seat
from briscola_client.streams.jsonform import as_dict
from briscola_client.text.language import _, listed, printable, render
from briscola_node.refusal import Refusal


class Unattended:
    """Follows a table's events: it starts the bot for each match, and prints and counts the match.

    A `joiner` neither prints nor counts a match that it only watches from the bench. The host counts them all.
    """

    def __init__(self, options: ScreenOptions, *, joiner: bool) -> None:
        self._options, self._joiner = options, joiner
        self.played = 0
        self._names: list[str] = []  # The players of the match that we are in. Empty between matches.
        self._on_bench = False
        self._bot: asyncio.Task[None] | None = None
        self._table: Event | None = None
        self._table_told = False

    @property
    def in_play(self) -> bool:
        return bool(self._names)

    async def follow(self, seat: Seat, event: Event) -> None:
        """Raises Refusal if the table has closed."""
        kind = event.WhichOneof("kind")
        if kind == "seated":
            await self.stop_bot()
            self._on_bench = self._joiner and not event.seated.HasField("seat")
            self._names = [] if self._on_bench else [printable(name) for name in event.seated.names]
            if self._options.bot and event.seated.HasField("seat"):
                self._bot = asyncio.create_task(play_seat(seat, self._options.bot, report))
        if self._options.json and (kind == "closed" or not self._on_bench):
            self._write(event)
        if kind == "closed":
            raise Refusal.from_text(event.closed.text)
        if kind == "match_ended":
            if not self._on_bench:
                self.played += 1
                self._log(event.match_ended)
            self._names, self._on_bench, self._table_told = [], False, False
            await self.stop_bot()
        elif kind == "standings" and event.standings.final and not self._options.json:
            from briscola_client.cli.unattended.league import print_standings

            print_standings(event.standings)

    async def stop_bot(self) -> None:
        if bot := self._bot:
            self._bot = None
            bot.cancel()
            await asyncio.gather(bot, return_exceptions=True)

    def _write(self, event: Event) -> None:
        """Print the event. A program may split the output into matches at `table`, so repeat that before each match."""
        if event.HasField("table"):
            self._table, self._table_told = event, True
        elif self._table and not self._table_told and event.WhichOneof("kind") in ("lobby", "seated"):
            self._table_told = True
            jsonlines.write(as_dict(self._table))
        jsonlines.write(as_dict(event))

    def _log(self, ended: MatchEnded) -> None:
        if not self._options.json:
            outcome = " ".join(map(render, ended.explanation))
            names = listed(self._names)
            line = _("Match {number}, {names}: {outcome}", number=self.played, names=names, outcome=outcome)
            print(f"{datetime.now():%Y-%m-%d %H:%M:%S} {line}", flush=True)
