"""The whole Neapolitan deck."""

from briscola_node.rules.cards import CARDS
from scripts.draw_deck.neapolitan.aces import ace
from scripts.draw_deck.neapolitan.card import back, indices, svg
from scripts.draw_deck.neapolitan.cavallo import cavallo
from scripts.draw_deck.neapolitan.inks import INK
from scripts.draw_deck.neapolitan.pips import pips
from scripts.draw_deck.neapolitan.standing import fante, king
from scripts.draw_deck.neapolitan.suits import LARGE_SIGNS, SIGNS
from scripts.draw_deck.suits import mark


def neapolitan_deck() -> dict[str, str]:
    """Each file's text, by its name."""
    pictures = {"A": ace, "J": fante, "Q": cavallo, "K": king}
    files = {"back.svg": back()}
    for card in CARDS:
        rank, suit = card[0], card[1]
        picture = pictures[rank](suit) if rank in pictures else pips(rank, suit)
        sign = (LARGE_SIGNS if rank in "A23" else SIGNS)[suit]
        files[f"{card}.svg"] = svg(picture, indices(rank, suit), defs=f'<g id="sign">{sign}</g>')
    return files | {f"{suit}.svg": mark(suit, sign, INK) for suit, sign in SIGNS.items()}
