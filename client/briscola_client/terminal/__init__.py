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
    notice: str = "",
) -> None:
    """Show a seat's table or, with no seat, the home screen, until the user quits.

    Pass `decides=False` when something else makes the seat's moves. A `notice` is shown at the start, as the screen
    hides what was printed before.
    """
    from briscola_client.terminal.app import BriscolaApp
    from briscola_client.terminal.leftovers import leaving_nothing_behind

    app = BriscolaApp(player, seat, home=home, name=name, decides=decides, notice=notice)
    with leaving_nothing_behind():
        await app.run_async()
    if app.return_code:
        raise SystemExit(app.return_code)  # Textual has already shown the cause.
