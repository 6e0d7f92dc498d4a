"""Rounds for the rules' tests: drawn by Hypothesis, or laid out by hand."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from briscola_node.rules import Round
from tests.modes import WITH_A_STOCK, mode_name

every_mode = pytest.mark.parametrize("rules", WITH_A_STOCK, ids=mode_name)


def for_any_round(test):
    """Run a test in every mode, on the same drawn examples each time. Pass its `data` to `play_out`."""
    seeded = settings(derandomize=True, database=None, deadline=None, max_examples=15)
    return every_mode(seeded(given(data=st.data())(test)))


def play_out(data, rules):
    """Every move of a whole round, as (before, move, after)."""
    deck = data.draw(st.permutations(rules.deck), label="deck")
    round = Round.deal(rules, deck, data.draw(st.integers(0, rules.seats - 1), label="hand"))
    choices = random.Random(data.draw(st.integers(0, 2**32), label="seed of the moves"))
    moves = []
    while not round.over:
        move = choices.choice(round.legal)
        moves.append((round, move, round := round.move(move)))
    return moves


def random_round(rules, chance, hand=0):
    """The positions of a round of random moves, from the deal to the end."""
    round = Round.deal(rules, chance.sample(rules.deck, len(rules.deck)), hand)
    yield round
    while not round.over:
        yield (round := round.move(chance.choice(round.legal)))


def laid_out(rules, hands, trump, hand=0):
    """A deal that begins each seat's hand with the given cards. The rest follow in the deck's order."""
    chosen = [cards.split() for cards in hands]
    rest = [card for card in rules.deck if card != trump and not any(card in cards for cards in chosen)]
    dealt = [card for cards in chosen for card in cards + [rest.pop() for _ in range(3 - len(cards))]]
    return Round.deal(rules, [*dealt, trump, *rest], hand)


def after(round, moves):
    for move in moves.split():
        round = round.move(move)
    return round
