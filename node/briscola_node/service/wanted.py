"""Turns what a client asks for into what a table can use."""

from __future__ import annotations

import contextlib
import getpass
import json
from pathlib import Path

from briscola.v1.game_pb2 import Settings
from briscola_node.game.settings import rules_of, with_defaults
from briscola_node.limits import MESSAGE_BYTES, NAME_CHARACTERS
from briscola_node.names import checked_name
from briscola_node.refusal import Refusal
from briscola_node.service.parts import NodeParts
from briscola_node.store.home import PREFERENCES
from briscola_node.store.rooms import stakes_for


async def checked_settings(wanted: Settings, parts: NodeParts) -> Settings:
    """With their defaults and their room's stakes. Raises Refusal unless a match can be played on them."""
    settings = with_defaults(wanted)
    settings.DiscardUnknownFields()
    settings.room = settings.room.strip().lower()
    rules_of(settings)
    settings.stakes.CopyFrom(stakes_for(settings))
    if settings.stand_in:
        await parts.bots.load(settings.stand_in)
    return settings


def default_name(home: Path) -> str:
    """The name that the home's screens have saved, or else the user's login. It reads a file, and so blocks."""
    with contextlib.suppress(OSError, ValueError, RecursionError, Refusal), (home / PREFERENCES).open("rb") as file:
        saved = json.loads(file.read(MESSAGE_BYTES))
        if isinstance(saved, dict) and isinstance(saved.get("name"), str):
            return checked_name(saved["name"])
    with contextlib.suppress(OSError, KeyError, ImportError, Refusal):
        return checked_name(getpass.getuser().capitalize()[:NAME_CHARACTERS])
    return "Player"
