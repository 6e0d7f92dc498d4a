"""Draws the browser's forty cards and their back. Run it as `python -m scripts.draw_deck`."""
