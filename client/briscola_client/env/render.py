"""The table as text, with every hand open, for a person who watches the training."""

import warnings

from briscola_node.rules import ChiamataRound, Round

# Gymnasium wants a frame rate from every environment that renders. Nothing here waits between two frames.
METADATA = {"render_modes": ["human", "ansi"], "render_fps": 1}


def checked_mode(mode: str | None) -> str | None:
    if mode not in (None, "human", "ansi"):
        raise ValueError(f"render_mode is human, ansi or None, not {mode!r}")
    return mode


def render(round: Round | ChiamataRound, mode: str | None) -> str | None:
    """`ansi` returns the text, and `human` prints it."""
    if mode == "ansi":
        return _as_text(round)
    if mode == "human":
        print(_as_text(round), end="\n\n")
    else:
        warnings.warn('render() shows nothing unless the environment has render_mode="ansi" or "human"', stacklevel=3)
    return None


def _as_text(round: Round | ChiamataRound) -> str:
    played = {play.seat: f", played {play.card}" for play in round.trick}
    if isinstance(round, ChiamataRound):
        heading, width = f"called {round.trump or 'nothing'} after {[bid.word for bid in round.auction.bids]}", 23
    else:
        heading, width = f"trump {round.trump}, {len(round.stock)} in the stock", 8
    seats = [
        f"player_{seat}: {' '.join(cards):{width}} {round.points[seat]:3} points{played.get(seat, '')}"
        for seat, cards in enumerate(round.hands)
    ]
    return "\n".join([heading, *seats])
