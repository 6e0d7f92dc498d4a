"""Every way to play, and seeded rounds of each, for the tests of the game and of what is built on it."""

import random

from briscola_node.rules import ChiamataRound, Round, Rules

CHIAMATA = Rules(5, name="chiamata")
PLAIN = [
    Rules(seats, couples, name=name)
    for name in ("spanish", "italian")
    for seats, couples in ((2, False), (3, False), (4, False), (4, True))
]
WITH_SIGNALS = [Rules(4, True, signals=True), Rules(6, name="italian", signals=True)]
WITH_A_STOCK = [*PLAIN, Rules(6), Rules(6, name="italian"), *WITH_SIGNALS]
EVERY_MODE = [*WITH_A_STOCK, CHIAMATA]


def mode_name(rules):
    seats = "couples" if rules.couples and rules.seats == 4 else rules.seats
    return f"{rules.name}-{seats}{'-signals' * rules.signals}"


def dealt(rules, deck, hand=0):
    return (ChiamataRound if rules.chiamata else Round).deal(rules, deck, hand)


def any_move(legal, dice):
    """Mostly a pass or a small raise, since an even choice would drive nearly every auction to 120."""
    return dice.choice(legal[:3] if legal[0] == "pass" and dice.random() < 0.9 else legal)


def every_position(rules, seed):
    """Each position of a round of random moves in which there is a move to make."""
    dice = random.Random(seed)
    position = dealt(rules, dice.sample(rules.deck, len(rules.deck)), dice.randrange(rules.seats))
    while not position.over:
        yield position
        position = position.move(any_move(position.legal, dice))
