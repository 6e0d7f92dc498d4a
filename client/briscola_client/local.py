"""A node in this process, and the Player that drives it."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from briscola_client.bots import built_in, signals_of
from briscola_client.coach.chances import fill_chances
from briscola_client.player import Player
from briscola_node.service.api.player_service import PlayerService
from briscola_node.service.startup import open_node

__all__ = ["open_player"]

LOOPBACK = "127.0.0.1:0"


@asynccontextmanager
async def open_player(
    home: Path, listen: str | None = LOOPBACK, discovery: bool = False, *, stay: bool = True
) -> AsyncIterator[Player]:
    """Run a node on this home. With `listen=None` it serves every interface.

    If another node has yet to learn how a match ended, leaving the block waits a while for it. It does not with
    `stay=False`, or when an exception or a cancellation leaves the block.
    """
    async with open_node(home, listen, discovery, built_in, signals=signals_of, stay=stay, judge=fill_chances) as node:
        yield Player(PlayerService(node), node.token)


@asynccontextmanager
async def open_opponents(home: Path, player: Player) -> AsyncIterator[Player]:
    """Run a second node, for the bots that a player from `open_player` practises against.

    It leaves an unfinished match whenever the player's node does, so such a match waits until both resume it.
    """
    assert isinstance(player.service, PlayerService), "the player's node must be in this process"
    players_node = player.service.node
    async with open_node(home, LOOPBACK, False, built_in, signals=signals_of, stay=False) as node:
        players_node.add_follower(node)
        yield Player(PlayerService(node), node.token)
        # If the bots left first, the player's node would stay for them.
        await players_node.wait_for_members()
