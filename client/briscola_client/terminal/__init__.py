"""The game in a terminal, drawn with Textual."""

from __future__ import annotations

from pathlib import Path

from briscola_client.player import Player, Seat

__all__ = ["run"]


async def run(player: Player, seat: Seat | None, *, home: Path, name: str, decides: bool = True) -> None:
    """Show a seat's table or, with no seat, the home screen, until the user quits.

    Pass `decides=False` when something else makes the seat's moves.
    """
    from briscola_client.terminal.app import BriscolaApp

    app = BriscolaApp(player, seat, home=home, name=name, decides=decides)
    await app.run_async()
    if app.return_code:
        raise SystemExit(app.return_code)  # Textual has already shown the cause.
