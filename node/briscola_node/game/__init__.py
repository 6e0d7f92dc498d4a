"""The game as its seats meet it: who decides what, what each seat may see, and which events follow.

It knows no cryptography. It asks for cards by their positions in a shuffled deck, and is told what they are.
"""
