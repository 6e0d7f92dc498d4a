"""Clients of a Briscola node: the command line, the terminal, the browser, bots and the arena."""
