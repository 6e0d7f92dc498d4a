"""While one seat is honest, the others gain nothing by choosing their seeds, and nothing by pooling them."""

from collections import Counter
from functools import reduce
from hashlib import sha256
from itertools import combinations
from random import Random

import pytest

from briscola_node.deal.deck import Deck
from briscola_node.deal.group import Group, compose, invert
from briscola_node.deal.locks import Locks, binding, seat_by_lot, seed_hash
from briscola_node.rules import CARDS

MATCH = sha256(b"a match").digest()
GROUP = Group(CARDS)
DEALS = 1600


def locks(seat, seed):
    return Locks.derive(seed, binding(MATCH, 1, seat), len(CARDS))


def order_of(everybody):
    return reduce(lambda deck, seat: [deck[place] for place in seat.order], everybody, CARDS)


def dealt(everybody):
    deck = Deck.committed(GROUP, CARDS, (), 1)
    for lock in (Locks.shuffle, Locks.relock):
        for seat in everybody:
            deck = deck.passed(0, lock(seat, GROUP, deck.points))
    return deck


def looks_uniform(counts, cells, freedom):
    """Pearson's statistic is within four standard deviations of its mean."""
    expected = sum(counts.values()) / cells
    statistic = sum(count**2 for count in counts.values()) / expected - cells * expected
    return statistic < freedom + 4 * (2 * freedom) ** 0.5


def best_seed(seat):
    """What a schemer would pick, out of many: a seed that leaves the Ace of coins where it is."""
    seeds = (number.to_bytes(32, "big") for number in range(1000))
    ace = CARDS.index("Ao")
    return next(chosen for seed in seeds if (chosen := locks(seat, seed)).order[ace] == ace)


def tallies(seats, honest, seeds):
    chosen = [best_seed(seat) for seat in range(seats)]
    places, neighbours, hands = Counter(), Counter(), Counter()
    for seed in seeds:
        everybody = [*chosen[:honest], locks(honest, seed), *chosen[honest + 1 :]]
        order = order_of(everybody)
        places.update(enumerate(order))
        neighbours[order[0][1], order[1][0]] += 1
        hands[seat_by_lot([seat.lot for seat in everybody])] += 1
    return (
        looks_uniform(places, 40 * 40, 39 * 40),
        looks_uniform(neighbours, 40, 39),
        looks_uniform(hands, seats, seats - 1),
    )


@pytest.mark.parametrize(("seats", "honest"), [(2, 0), (3, 1), (4, 3)])
def test_positions_and_the_first_hand_are_uniform_when_all_seats_but_one_choose_their_seeds(seats, honest):
    random = Random(seats)

    assert tallies(seats, honest, (random.randbytes(32) for _ in range(DEALS))) == (True, True, True)


def test_that_measure_notices_a_last_seat_with_only_a_few_seeds():
    assert tallies(3, 1, (bytes([number % 2]) * 32 for number in range(200))) == (False, False, False)


def test_the_locked_deck_opens_to_the_order_that_all_the_permutations_make():
    everybody = [locks(seat, bytes([seat]) * 32) for seat in range(3)]
    deck = dealt(everybody)

    keys = (compose(*(seat.position_keys[position] for seat in everybody)) for position in range(40))

    assert list(map(GROUP.open, deck.points, keys)) == order_of(everybody)


def test_all_that_the_other_seats_hold_does_not_open_a_hidden_card():
    *others, honest = everybody = [locks(seat, Random(seat).randbytes(32)) for seat in range(3)]
    deck, own, stock = dealt(everybody), (6, 7, 8), (10, 39)
    # The honest seat has published its key to every other position: far more than any round gives away so soon.
    given = [key for position, key in enumerate(honest.position_keys) if position not in (*own, *stock)]

    for position in (*own, *stock):
        theirs = compose(*(seat.position_keys[position] for seat in others))
        deck_keys = [seat.deck_key for seat in others]
        deck_keys += [*map(invert, deck_keys), compose(*deck_keys)]
        guesses = [theirs, *(compose(theirs, key) for key in (*given, *deck_keys))]
        assert not any(GROUP.open(deck.points[position], key) for key in guesses)
        assert GROUP.open(deck.points[position], compose(theirs, honest.position_keys[position]))


@pytest.mark.parametrize("honest", [0, 1])
def test_no_point_goes_through_an_honest_seats_pass_in_a_form_that_the_other_can_follow(honest):
    everybody = [locks(seat, Random(seat).randbytes(32)) for seat in range(2)]
    deck, other = dealt(everybody), everybody[1 - honest]

    passes = [set(passed.points) for passed in deck.passes]
    assert not any(a & b for a, b in combinations(passes, 2))
    # Taking its own locks off again shows it no card, and no point that it has seen before the honest seat's pass.
    shuffled = {GROUP.lock(point, invert(other.deck_key)) for point in deck.passes[2].points}
    final = set(GROUP.lock_each(deck.points, list(map(invert, other.position_keys))))
    assert not (shuffled | final) & passes[0]
    assert not final & set().union(*passes[:3])


def test_no_card_is_a_small_multiple_of_another():
    multiples = {GROUP.lock(point, n.to_bytes(32, "little")) for point in GROUP.points.values() for n in range(1, 41)}

    assert len(multiples) == 40 * 40


def test_a_commitment_cannot_be_copied_to_another_seat_round_or_match():
    places = [(MATCH, 1, 0), (MATCH, 1, 1), (MATCH, 2, 0), (MATCH[::-1], 1, 0)]

    assert len({seed_hash(binding(*place), bytes(32)) for place in places}) == 4
    assert len({Locks.derive(bytes(32), binding(*place), 40).order for place in places}) == 4
