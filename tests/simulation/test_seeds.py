"""A sample of what scripts/simulate.py runs. To see why one fails: python -m scripts.simulate --story SEED"""

import pytest

from scripts.simulate import tell
from tests.simulation.checks import check
from tests.simulation.seeds import TABLES, draw_plan
from tests.simulation.tricks import CHEATS
from tests.simulation.world import staged

SAMPLE = range(375)


def run(seed):
    with staged(draw_plan(seed)) as world:
        try:
            check(world.run())
        except Exception as error:
            error.add_note(f"python -m scripts.simulate --story {seed}")
            raise


@pytest.mark.long
@pytest.mark.parametrize("first", SAMPLE[::25])
def test_every_promise_holds(first):
    for seed in range(first, first + 25):
        run(seed)


def test_the_sample_holds_every_cheat_fault_and_mode():
    plans = list(map(draw_plan, SAMPLE))

    assert {plot.cheat for plan in plans for plot in plan.plots} == set(CHEATS)
    assert {fault.kind for plan in plans for fault in plan.faults} == {"crash", "freeze", "cut", "mute", "storm"}
    assert {plan.holders for plan in plans} == set(TABLES)
    assert len({(len(plan.holders), plan.couples, plan.rules) for plan in plans}) == 8
    for feature in ("real", "resigns", "watcher_after", "staying", "disk_s"):
        assert any(getattr(plan, feature) for plan in plans)
    assert {plan.rounds for plan in plans} == {1, 2}
    assert {(0, 8), (60, 120)} <= {(plan.turn_s, plan.grace_s) for plan in plans}
    faults = [fault for plan in plans for fault in plan.faults]
    assert {"charter", "ending"} <= {fault.after for fault in faults}
    assert any(fault.kind == "crash" and fault.args[3:] for fault in faults), "no journal loses its tail"


def test_a_seed_tells_the_same_story_every_time(capsys):
    seed = next(s for s in SAMPLE if not draw_plan(s).plots and [f.kind for f in draw_plan(s).faults] == ["crash"])

    assert tell(seed, real=False)
    story = capsys.readouterr().out
    assert tell(seed, real=False)

    assert capsys.readouterr().out == story
    assert all(words in story for words in (f"Seed {seed}: ", " crashes, and loses ", " closes the match: "))
