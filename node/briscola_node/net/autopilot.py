"""Turns that the node answers by itself: for a bot's seat, or for a player who asked it to."""

from __future__ import annotations

import asyncio
import contextlib

from briscola.v1.events_pb2 import Event, Turn
from briscola_node.net.chair import Chair
from briscola_node.net.session import Session
from briscola_node.refusal import Refusal


def pilot(session: Session, chair: Chair, turn: Turn, *, show: bool) -> None:
    """Hand an open turn to whoever decides for the chair."""
    if chair.autopilot.switch_at_once and "switch" in turn.legal:
        asyncio.get_running_loop().call_soon(_move, session, chair, "switch", turn)
        return
    if show:
        chair.show(Event(turn=turn))
    if chair.autopilot.bot:
        session.chore(_think(session, chair, chair.autopilot.bot, turn))


async def _think(session: Session, chair: Chair, bot: str, turn: Turn) -> None:
    with session.guarded():
        word = await asyncio.to_thread(lambda: session.node.bot(bot)(turn))
        if chair.autopilot.bot == bot:
            _move(session, chair, word, turn)


def _move(session: Session, chair: Chair, word: str, turn: Turn) -> None:
    if session.match and not session.closed:
        with contextlib.suppress(Refusal):  # The turn has closed meanwhile.
            session.match.move(chair, word, turn.id)
