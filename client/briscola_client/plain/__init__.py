"""The table as lines of text that are only ever appended: for screen readers, dumb terminals and scripts."""

import contextlib

from briscola_client.plain.console import open_console
from briscola_client.plain.conversation import Conversation
from briscola_client.player import Refusal, Seat
from briscola_client.text.language import _

__all__ = ["follow"]


async def follow(seat: Seat, *, decides: bool) -> None:
    """Show the seat's match, and any rematches, until they are over or the user leaves.

    `decides` is false when a bot plays the seat. The caller leaves `seat`; a rematch's seat is left here.
    Raises Refusal if a table closes with no result.
    """
    with open_console() as console:
        console.write(_("Type help at any time to see what you can do."))
        next_seat = await Conversation(seat, console, decides=decides).run()
        while next_seat is not None:
            seat = next_seat
            try:
                next_seat = await Conversation(seat, console, decides=decides, is_rematch=True).run()
            finally:
                with contextlib.suppress(Refusal):  # Another rematch has left it already.
                    await seat.leave()
