"""A sample of scripts/simulate.py --company, and each of its cheats on a sound network."""

import pytest

from tests.simulation.company import TABLES, draw_company
from tests.simulation.company_cheats import COMPANY_CHEATS
from tests.simulation.plan import Break, Plot
from tests.simulation.sequel import check_with_sequel
from tests.simulation.test_cheats import played_out, said_of
from tests.simulation.world import staged

SAMPLE = range(100)
SIX = {"holders": (0, 1, 2, 0, 2, 0), "couples": True, "signals": True}
CHIAMATA = {"holders": (0, 1, 2, 0, 2), "rules": "chiamata"}
# The table that each cheat needs, and what the honest nodes' records say of it.
CASES = {
    "false cards": (SIX, {"confided"}),
    "weak box key": (SIX, {"malformed"}),
    "forged signal": (SIX, set()),
    "illegal bid": (CHIAMATA, {"out of turn"}),
    "leaves on a bad hand": (CHIAMATA, {"absent"}),
    "forged pause": ({}, set()),
    "stolen pause": ({"breaks": (Break(0, 20, 5),), "dawdles": 0.2}, set()),
}


@pytest.mark.long
@pytest.mark.parametrize("first", SAMPLE[::20])
def test_every_promise_holds(first):
    for seed in range(first, first + 20):
        with staged(draw_company(seed)) as world:
            try:
                check_with_sequel(world.run())
            except Exception as error:
                error.add_note(f"python -m scripts.simulate --company --story {seed}")
                raise


def test_the_seeds_hold_every_table_and_cheat_and_the_sample_every_mode():
    plans, sample = list(map(draw_company, range(2000))), list(map(draw_company, SAMPLE))

    assert {plot.cheat for plan in plans for plot in plan.plots} > set(COMPANY_CHEATS) == set(CASES)
    assert {plan.holders for plan in plans} == {holders for tables in TABLES.values() for holders in tables}
    assert {(len(plan.holders), plan.signals) for plan in sample} == {(4, True), (5, False), (6, True), (6, False)}
    for feature in ("breaks", "stand_in", "attended", "room"):
        assert any(getattr(plan, feature) for plan in sample)


@pytest.mark.parametrize("cheat", CASES)
def test_a_cheat_is_named_by_every_honest_node_or_changes_nothing(cheat):
    plan, said = CASES[cheat]
    worlds = (played_out((Plot(1, cheat),), seed=seed, **plan) for seed in range(20))
    world = next(world for world in worlds if world.nodes[1].cheat.deed or not said)

    for node in world.honest:
        # A cheat's stop may enclose the action that it had swapped, and then it has signed twice too.
        assert said_of(node.verdict.ending, 1) in (said, {"twice"})
        assert node.verdict.ending.at_fault == ((1,) if said else ())
        assert not node.events("signalled")
        assert bool(node.events("paused")) == (cheat == "stolen pause")
