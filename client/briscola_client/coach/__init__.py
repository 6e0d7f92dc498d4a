"""All that teaches: the chances of each move, a match's review, hints, and exercises at a table of the coach's own.

It draws nothing, and its sentences are `Text`s, which view/coaching.py puts in the player's language.
"""
