"""The bots of `briscola play`. They sit at a second node, so the match is dealt and checked as on a network."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, closing, suppress
from pathlib import Path

from briscola.v1.game_pb2 import Settings
from briscola_client.bots.spec import built_in_name
from briscola_client.cli.sitting.opponents import Opponents
from briscola_client.local import open_opponents
from briscola_client.player import Player, Seat
from briscola_node.game.settings import with_defaults
from briscola_node.refusal import Refusal
from briscola_node.store.identity import load_identity
from briscola_node.store.journal import Journal

# The bots' home, inside the player's own.
FOLDER = "practice"


def is_practice(home: Path, match_id: str = "") -> bool:
    """Whether `briscola play` began this unfinished match or, with no id, the newest."""
    bots = load_identity(home / FOLDER)
    if bots is None:
        return False
    with closing(Journal(home)) as journal:
        match = next((match for match in journal.unfinished() if match.match_id.hex().startswith(match_id)), None)
    return match is not None and any(member.key == bots.signer.key for member in match.charter.members)


class HomePlayer(Player):
    """A Player that starts the bots' node when a match needs it. `stack` keeps that node running."""

    def __init__(self, player: Player, home: Path, stack: AsyncExitStack, report: Callable[[str], None]) -> None:
        super().__init__(player.service, player.token)
        self._home, self._stack = home, stack
        self._bots: Player | None = None
        self.opponents = Opponents(home / FOLDER / "opponents.json", report)
        stack.push_async_callback(self.opponents.aclose)

    async def practise(self, name: str, settings: Settings, bot: str) -> Seat:
        seat = await self.create_table(name, settings, private=True)
        if not built_in_name(bot):
            await self.opponents.seat(seat, bot, with_defaults(settings).seats - 1)
            return seat
        first = await (await self._bots_node()).join_table(seat.invite, "", bot=bot)
        for _ in range(2, with_defaults(settings).seats):
            await first.add_bot(bot)
        return seat

    async def resume(self, match_id: str = "", address: str = "", *, table_id: str = "", lasting: bool = False) -> Seat:
        newest = "".join([match.match_id for match in await self.unfinished()][:1])
        if table_id or not await asyncio.to_thread(is_practice, self._home, match_id or newest):
            seat = await super().resume(match_id, address, table_id=table_id, lasting=lasting)
            await self.opponents.come_back(self)
            return seat
        match_id = match_id or newest
        # Start the bots' node first. The player's node then knows that these opponents leave the match whenever it
        # does, and so that no clock runs against a player who quits.
        bots = await self._bots_node()
        seat = await super().resume(match_id, address)
        with suppress(Refusal):  # The bots' node may have finished the match already, and have nothing to resume.
            await bots.resume(match_id, seat.invite)
        return seat

    async def _bots_node(self) -> Player:
        self._bots = self._bots or await self._stack.enter_async_context(open_opponents(self._home / FOLDER, self))
        return self._bots
