"""Runs a tournament at its table: the keeper's node opens the side tables, and each node takes its own people there."""
