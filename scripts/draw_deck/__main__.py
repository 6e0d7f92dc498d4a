"""Write both decks, and the faces, into the web client's static files."""

from pathlib import Path

from briscola_node.rules.cards import CARDS
from scripts.draw_deck.courts import court
from scripts.draw_deck.faces import faces
from scripts.draw_deck.frame import back, frame, svg
from scripts.draw_deck.neapolitan.deck import neapolitan_deck
from scripts.draw_deck.pen import INK
from scripts.draw_deck.pips import pips
from scripts.draw_deck.suits import SIGNS, mark

STATIC = Path(__file__).parents[2] / "client/briscola_client/web/static"


def deck() -> dict[str, str]:
    """The Spanish deck: each file's text, by its name."""
    files = {"back.svg": back()}
    for card in CARDS:
        rank, suit = card[0], card[1]
        picture = court(rank, suit) if rank in "JQK" else pips(rank, suit)
        files[f"{card}.svg"] = svg(picture, frame(rank, suit), defs=f'<g id="sign">{SIGNS[suit]}</g>')
    return files | {f"{suit}.svg": mark(suit, sign, INK) for suit, sign in SIGNS.items()}


if __name__ == "__main__":
    for folder, files in (("deck", deck()), ("deck-neapolitan", neapolitan_deck()), ("faces", faces())):
        (STATIC / folder).mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (STATIC / folder / name).write_text(text, encoding="utf-8", newline="\n")
