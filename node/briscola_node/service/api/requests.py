"""Turns what a client asks for into what a table can use."""

from __future__ import annotations

from briscola.v1 import player_pb2 as pb
from briscola.v1.game_pb2 import Settings
from briscola_node.game.settings import rules_of, with_defaults
from briscola_node.service.runtime.resources import Resources
from briscola_node.store.rooms import stakes_for


async def checked_settings(wanted: Settings, resources: Resources) -> Settings:
    """With their defaults and their room's stakes. Raises Refusal unless a match can be played on them."""
    settings = with_defaults(wanted)
    settings.DiscardUnknownFields()
    settings.room = settings.room.strip().lower()
    rules_of(settings)
    settings.stakes.CopyFrom(stakes_for(settings))
    if settings.stand_in:
        await resources.bots.load(settings.stand_in)
    return settings


def seat_in(request: pb.CreateTableRequest | pb.JoinTableRequest | pb.AddBotRequest | pb.AddGuestRequest) -> int | None:
    return request.seat if request.HasField("seat") else None
