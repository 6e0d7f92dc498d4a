"""The files that `briscola starter` gives a student."""
