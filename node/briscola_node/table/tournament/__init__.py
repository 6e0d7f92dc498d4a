"""A tournament's pairings and standings, which follow from its entrants, its results and its organiser's decisions."""
