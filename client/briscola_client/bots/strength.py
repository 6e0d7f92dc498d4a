"""How strong the built-in bots are with two seats, as a scale for rating people. docs/bots.md gives the method."""

# Elo ratings, from each bot's score against `greedy`.
RATINGS = {"random": 600, "easy": 820, "greedy": 1000, "expert": 1180}
