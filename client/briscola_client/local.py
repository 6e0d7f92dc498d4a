"""A node in this process, and the Player that drives it."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from briscola_client.bots import built_in
from briscola_client.player import Player
from briscola_node.net.node import open_node
from briscola_node.net.player_service import PlayerService

__all__ = ["open_player"]

LOOPBACK = "127.0.0.1:0"


@asynccontextmanager
async def open_player(home: Path, listen: str | None = LOOPBACK, discovery: bool = False) -> AsyncIterator[Player]:
    """Run a node on this home. With `listen=None` it serves every interface."""
    async with open_node(home, listen, discovery, built_in) as node:
        yield Player(PlayerService(node), node.token)
