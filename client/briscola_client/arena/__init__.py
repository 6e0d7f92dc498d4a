"""Measures bots against each other. A plan is cut into batches of games, which can be played anywhere."""
