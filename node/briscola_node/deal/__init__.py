"""The fair deal: commitments, commuting locks and the audit. It does no I/O.

It knows the positions of a deck and who may see them. It knows no game: to it, a card is a name.
"""
