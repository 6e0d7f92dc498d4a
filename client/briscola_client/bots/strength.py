"""How strong the built-in bots are with two seats, as a scale for rating people. docs/bots.md gives the method."""

# Elo ratings, from each bot's score against `greedy`.
RATINGS = {"random": 600, "easy": 820, "greedy": 1000, "expert": 1180}
# What each gives away in a round: the sum, over its moves, of the best chance less the chance of the move played.
GIVEN_AWAY = {"random": 0.79, "easy": 0.54, "greedy": 0.31, "expert": 0.01}
