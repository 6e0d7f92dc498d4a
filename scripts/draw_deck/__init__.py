"""Draws the browser's two decks, the Spanish and the Neapolitan. Run it as `python -m scripts.draw_deck`."""
