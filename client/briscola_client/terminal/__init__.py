"""The game in a terminal, drawn with Textual."""

from __future__ import annotations

from pathlib import Path

from briscola_client.player import Player, Seat

__all__ = ["run"]


async def run(
    player: Player,
    seat: Seat | None,
    *,
    home: Path,
    name: str,
    decides: bool = True,
    practice: bool = False,
    notice: str = "",
) -> None:
    """Show a seat's table or, with no seat, the home screen, until the user quits.

    Pass `decides=False` when something else makes the seat's moves, and `practice=True` when the seat's
    opponents are bots that stop when this program does. A `notice` is shown at the start, as the screen hides what was
    printed before.
    """
    from briscola_client.terminal.app import BriscolaApp

    app = BriscolaApp(player, seat, home=home, name=name, decides=decides, practice=practice, notice=notice)
    await app.run_async()
    if app.return_code:
        raise SystemExit(app.return_code)  # Textual has already shown the cause.
