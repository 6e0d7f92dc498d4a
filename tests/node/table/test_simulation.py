"""A few seeds of the table's simulator, and proof that its checks can fail. scripts/simulate_table.py runs many."""

from collections import Counter

import pytest

from briscola_node.table import commitment, succession
from briscola_node.table import own_people as party
from tests.node.table.simulation import simulate


@pytest.mark.parametrize("first", range(0, 120, 30))
def test_no_node_signs_what_its_people_did_not_accept_and_the_table_recovers(first):
    counts = sum((Counter(simulate(seed)) for seed in range(first, first + 30)), Counter())

    assert all(counts[what] for what in ("signed", "staked", "played", "crashed", "recovered"))


def test_a_table_finds_a_keeper_when_its_first_heir_does_not_know_that_it_is_one():
    assert simulate(11689)["crashed"]


def test_a_seed_gives_the_same_evening_each_time():
    assert [simulate(seed) for seed in range(4)] == [simulate(seed) for seed in range(4)]


@pytest.mark.long
@pytest.mark.parametrize(
    ("owner", "method", "careless", "caught"),
    [
        (party.OwnPeople, "agrees", lambda self, seated, state: seated.id in self.people, "stake|script|renamed"),
        (commitment.Commitment, "_free_for", lambda self, state: True, "while it was in a match"),
        (succession.Succession, "should_take_over", lambda self, state, now: False, "did not come to rest"),
        (commitment.Commitment, "_unasked", lambda self, state: {}, "newcomer was not asked"),
    ],
    ids=["takes the keeper's word for a yes", "joins a second match", "never takes over", "asks no newcomer"],
)
def test_a_careless_node_is_caught(monkeypatch, owner, method, careless, caught):
    monkeypatch.setattr(owner, method, careless)
    with pytest.raises(AssertionError, match=caught):
        for seed in range(600):
            simulate(seed)
