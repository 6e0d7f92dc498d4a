import pytest

from briscola_node.deal.audit import Stray, audit
from briscola_node.deal.deck import Deck, Published
from briscola_node.deal.group import ORDER, BadPoint, Group, is_key
from briscola_node.deal.locks import Locks, binding, seed_hash
from briscola_node.rules import CARDS

GROUP = Group(CARDS)
FEW = CARDS[:6]
SEEDS = [bytes([seat]) * 32 for seat in range(3)]
BOUND = [binding(bytes(32), 1, seat) for seat in range(3)]
LOCKS = [Locks.derive(seed, bound, len(FEW)) for seed, bound in zip(SEEDS, BOUND, strict=True)]


def dealt(swapped_at=None):
    """Steps 2 to 4 are the shuffles, and 5 to 7 the relocks."""
    deck = Deck.committed(GROUP, FEW, map(seed_hash, BOUND, SEEDS), 1)
    for step in range(2, 8):
        first, second, *rest = (Locks.shuffle if step < 5 else Locks.relock)(LOCKS[(step - 2) % 3], GROUP, deck.points)
        deck = deck.passed(step, (second, first, *rest) if step == swapped_at else (first, second, *rest))
    return deck


def strays(deck, seeds=SEEDS):
    return [stray for seat in range(3) if (stray := audit(GROUP, deck, seat, seeds[seat], BOUND[seat]))]


def test_an_honest_deal_passes():
    assert strays(dealt().publish([Published(8, 1, 4, LOCKS[1].position_keys[4])])) == []


@pytest.mark.parametrize("step", range(2, 8))
def test_a_crooked_pass_names_its_seat_and_none_that_came_after(step):
    assert strays(dealt(step)) == [Stray((step - 2) % 3, step, "shuffle" if step < 5 else "relock")]


def test_a_key_for_another_position_names_its_seat():
    assert strays(dealt().publish([Published(8, 1, 4, LOCKS[1].position_keys[3])])) == [Stray(1, 8, "key")]


def test_another_seed_names_its_seat():
    assert strays(dealt(), [*SEEDS[:2], SEEDS[0]]) == [Stray(2, 1, "seed")]


@pytest.mark.parametrize(
    "point",
    [
        bytes(32),
        (1).to_bytes(32, "little"),
        (2).to_bytes(32, "little"),
        (2**255 - 20).to_bytes(32, "little"),
        b"\xff" * 32,
    ],
    ids=["order 4", "identity", "off the curve", "order 2", "not canonical"],
)
def test_bytes_outside_the_group_are_never_locked(point):
    with pytest.raises(BadPoint):
        GROUP.lock(point, LOCKS[0].deck_key)


def test_a_key_has_one_spelling():
    assert [is_key(n.to_bytes(32, "little")) for n in (0, 1, ORDER - 1, ORDER, ORDER + 1)] == [
        False,
        True,
        True,
        False,
        False,
    ]
    assert not is_key(b"\x01")
