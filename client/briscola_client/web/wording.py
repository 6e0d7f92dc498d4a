"""How the page is spoken to: in its own language, and with advice that can be followed in a browser."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from briscola_client.text.language import N_, rewording, speaking

# The node's sentences that name a command for which the page has a button.
IN_A_BROWSER = {
    "You have a seat in that match already. Return to it with: briscola resume": N_(
        "You have a seat in that match already. Choose Resume on the home screen."
    ),
    "Briscola met a fault of its own, and left the table. Try: briscola resume": N_(
        "Briscola met a fault of its own, and left the table. Try Resume on the home screen."
    ),
    "The journal {path} cannot be written: {cause}. Mend that, then run: briscola resume": N_(
        "The journal {path} cannot be written: {cause}. Mend that, then choose Resume on the home screen."
    ),
    "Chips are staked on an unfinished match. Settle it first: briscola resume": N_(
        "Chips are staked on an unfinished match. First resume it or give it up, on the home screen."
    ),
}


@contextmanager
def for_the_page(language: str) -> Iterator[None]:
    with speaking(language), rewording(IN_A_BROWSER):
        yield
