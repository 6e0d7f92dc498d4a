"""Write the deck into the web client's static files."""

from pathlib import Path

from briscola_node.rules.cards import CARDS
from scripts.draw_deck.courts import court
from scripts.draw_deck.frame import back, frame, svg
from scripts.draw_deck.pips import pips
from scripts.draw_deck.suits import SIGNS

FOLDER = Path(__file__).parents[2] / "client/briscola_client/web/static/deck"


def deck() -> dict[str, str]:
    """Each file's text, by its name."""
    files = {"back.svg": back()}
    for card in CARDS:
        rank, suit = card[0], card[1]
        picture = court(rank, suit) if rank in "JQK" else pips(rank, suit)
        files[f"{card}.svg"] = svg(picture, frame(rank, suit), defs=f'<g id="sign">{SIGNS[suit]}</g>')
    for suit, sign in SIGNS.items():
        view, turn = ("-52 -52 104 104", 0) if suit in "oc" else ("-80 -80 160 160", 40)
        files[f"{suit}.svg"] = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}">'
            f'<g stroke="#2e1e17" stroke-linejoin="round" transform="rotate({turn})">{sign}</g></svg>\n'
        )
    return files


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, text in deck().items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
