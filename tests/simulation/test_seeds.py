"""A sample of what scripts/simulate.py runs. To see why one fails: python -m scripts.simulate --story SEED"""

import pytest

from scripts.simulate import tell
from tests.simulation.checks import check
from tests.simulation.seeds import TABLES, draw_plan
from tests.simulation.tricks import CHEATS
from tests.simulation.world import staged

SAMPLE = range(300)
# Seeds that once failed, by what was wrong. A change to seeds.py gives them other plans.
ONCE_FAILED = {
    "a record closed without the last actions in the stops": (78, 572, 688, 827, 853, 967),
    "a seat played on after its stop": (244,),
    "a node without a seat believed a false vote": (264, 1123, 1162),
    "the charge depended on which of two stops came first": (340, 1050, 1136),
    "a lone illegal action read as another charge in the record": (390, 450, 548, 555, 834, 1006, 1011, 1055),
    "a watcher waited on after its member had given up": (35,),
    "a node without a seat gave up on an ending that it had not yet been sent": (8064,),
    "a wrong key in the open step was not audited": (16073,),
    # In these the check was wrong, not the table.
    "a cheat's message was sent on no link": (
        2942,
        3075,
        3428,
        6168,
        9578,
        9636,
        10226,
        10950,
        12903,
        15633,
        16522,
        19134,
    ),
    "a cheat thought for ever where there was no clock": (8150, 11915),
    "a stray answer came late": (10117, 10122),
}


def run(seed):
    with staged(draw_plan(seed)) as world:
        try:
            check(world.run())
        except Exception as error:
            error.add_note(f"python -m scripts.simulate --story {seed}")
            raise


@pytest.mark.parametrize("first", SAMPLE[::25])
def test_every_promise_holds(first):
    for seed in range(first, first + 25):
        run(seed)


@pytest.mark.parametrize("fault", ONCE_FAILED)
def test_seeds_that_once_failed(fault):
    for seed in ONCE_FAILED[fault]:
        run(seed)


def test_the_sample_holds_every_cheat_fault_and_mode():
    plans = list(map(draw_plan, SAMPLE))

    assert {plot.cheat for plan in plans for plot in plan.plots} == set(CHEATS)
    assert {fault.kind for plan in plans for fault in plan.faults} == {"crash", "freeze", "cut", "mute", "storm"}
    assert {plan.holders for plan in plans} == set(TABLES)
    assert len({(len(plan.holders), plan.couples, plan.rules) for plan in plans}) == 8
    for feature in ("real", "resigns", "watcher_after", "gentle"):
        assert any(getattr(plan, feature) for plan in plans)
    assert {plan.rounds for plan in plans} == {1, 2}
    assert any(plan.turn_s == 0 for plan in plans)


def test_a_seed_tells_the_same_story_every_time(capsys):
    seed = next(s for s in SAMPLE if not draw_plan(s).plots and [f.kind for f in draw_plan(s).faults] == ["crash"])

    assert tell(seed, real=False)
    story = capsys.readouterr().out
    assert tell(seed, real=False)

    assert capsys.readouterr().out == story
    assert all(words in story for words in (f"Seed {seed}: ", " crashes, and loses ", " closes the match: "))
