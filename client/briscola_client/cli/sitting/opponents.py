"""`--against FILE`. A node runs only the built-in bots, so a user's bot sits as a guest, and we make its moves."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Callable
from contextlib import aclosing, suppress
from pathlib import Path

from briscola.v1.events_pb2 import Event
from briscola_client.bots.seat import play_every_match
from briscola_client.bots.spec import is_exec, path_of
from briscola_client.player import Player, Seat
from briscola_node.files import read_whole, write_whole
from briscola_node.limits import NAME_CHARACTERS
from briscola_node.names import is_numbered, tidy
from briscola_node.refusal import Refusal

LONGEST_NOTE = 1 << 20


class Opponents:
    """The user's own bots at this node's tables. `note` is a file that remembers them, for `briscola resume`."""

    def __init__(self, note: Path, report: Callable[[str], None]) -> None:
        self._note, self._report = note, report
        self._playing: dict[str, asyncio.Task[None]] = {}  # By the token of the seat.

    async def seat(self, table: Seat, spec: str, count: int) -> None:
        name = tidy(spec.split()[-1] if is_exec(spec) else path_of(spec).resolve().name)
        name = Path(name.strip("\"'")).name[:NAME_CHARACTERS].strip() or "bot"
        known = self._known() | {name: [spec, str(Path.cwd())]}
        await asyncio.to_thread(write_whole, self._note, json.dumps(known).encode())
        for _ in range(count):
            self._play(await table.add_guest(name), spec, Path.cwd())

    async def come_back(self, player: Player) -> None:
        """After a resume, start the bots again. We know a guest for one of them by its name, which is in the note."""
        known = self._known()
        for client in [
            client for table in await player.open_tables() if table.state != "stored" for client in table.clients
        ]:
            for name, (spec, folder) in known.items():
                if client.kind == "guest" and is_numbered(client.name, name):
                    self._play(Seat(player.service, client.ticket), spec, Path(folder))

    async def aclose(self) -> None:
        for task in self._playing.values():
            task.cancel()
        await asyncio.gather(*self._playing.values(), return_exceptions=True)

    def _known(self) -> dict[str, list[str]]:
        """For each bot's name at the table: what was typed after --against, and the working folder at the time."""
        with suppress(OSError, ValueError, TypeError, AttributeError):
            known = json.loads(read_whole(self._note, LONGEST_NOTE))
            return {name: [str(spec), str(folder)] for name, (spec, folder) in known.items()}
        return {}

    def _play(self, seat: Seat, spec: str, folder: Path) -> None:
        if seat.token not in self._playing:
            self._playing[seat.token] = asyncio.create_task(self._keep_seat(seat, spec, folder))

    async def _keep_seat(self, seat: Seat, spec: str, folder: Path) -> None:
        with suppress(Refusal):  # The table has closed, or the seat was given to somebody else.
            while True:
                playing = asyncio.create_task(play_every_match(seat, spec, self._report, folder))
                try:
                    if not await _rematch_is_offered(seat):
                        return
                finally:
                    playing.cancel()
                    await asyncio.gather(playing, return_exceptions=True)
                seat = await seat.rematch()


async def _rematch_is_offered(seat: Seat) -> bool:
    """Follow the seat until somebody offers a rematch (True), or until its events end (False).

    An evening has no rematches. There this says that the bot is ready, each time that the table asks.
    """
    async with aclosing(seat.events(linger=True)) as events:
        async for event in events:
            if event.HasField("rematch_offered"):
                return True
            if awaits_us(event):
                with suppress(Refusal):
                    await seat.set_ready(edition=event.evening.edition)
    return False


def awaits_us(event: Event) -> bool:
    """Whether the table is between matches, and we have yet to say that we are ready for the next."""
    evening = event.evening
    unready = any(person.id == evening.you and not person.ready for person in evening.people)
    return unready and evening.state == "between"
