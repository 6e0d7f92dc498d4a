"""From a seed to a plan with signals, six seats or Chiamata, and with pauses and matches that go on."""

import math
from dataclasses import replace
from random import Random

from tests.simulation.plan import Break, Fault
from tests.simulation.seeds import draw_at
from tests.simulation.tricks import CHEATS

# The member at each seat, and how often that table comes up. A run costs about the square of its members.
TABLES = {
    "signals": {(0, 1, 2, 3): 3, (0, 1, 0, 1): 1, (0, 1, 1, 0): 3, (0, 1, 2, 0): 3, (1, 2, 2, 1): 1},
    "six": {
        (0, 1, 2, 3, 4, 5): 2,
        (1, 2, 3, 4, 5, 6): 0.3,
        (0, 1, 2, 0, 1, 2): 5,
        (0, 0, 0, 1, 1, 1): 5,
        (0, 1, 1, 2, 3, 0): 2,
    },
    "chiamata": {(0, 1, 2, 3, 4): 3, (1, 2, 3, 4, 5): 0.5, (0, 1, 2, 0, 1): 5, (0, 0, 1, 1, 0): 5, (1, 2, 1, 2, 3): 1},
}
_ALWAYS = ("leaves on a bad hand",) * 3 + ("forged pause", "stolen pause")
_SEALED = ("false cards",) * 4 + ("weak box key", "forged signal")
ACTIONS_A_ROUND = {"signals": 95, "six": 85, "chiamata": 70}


def draw_company(seed):
    random = Random(f"company {seed}")
    mode = random.choice(list(TABLES))
    (holders,) = random.choices(list(TABLES[mode]), TABLES[mode].values())
    signals = mode == "signals" or (mode == "six" and random.random() < 0.7)
    own = _ALWAYS + (_SEALED if signals else ("illegal bid",) * 2 if mode == "chiamata" else ())
    plan = draw_at(random, seed, holders, own * 4 + tuple(CHEATS), ACTIONS_A_ROUND[mode])
    rules = "chiamata" if mode == "chiamata" else plan.rules
    room = "passport" if mode != "chiamata" and random.random() < 0.2 else ""
    plan = replace(plan, couples=mode != "chiamata", rules=rules, room=room, signals=signals, signalling=0.3 * signals)
    end = ACTIONS_A_ROUND[mode] * plan.rounds
    if random.random() < 0.3:
        plan = _with_breaks(random, plan, end)
    if random.random() < 0.3:
        plan = _with_people(random, plan, ACTIONS_A_ROUND[mode])
    return plan


def _with_breaks(random, plan, end):
    breaks = []
    for _ in range(random.choice((1, 1, 2))):
        off = random.sample(plan.members, random.choice((0, 1, len(plan.members), len(plan.members))))
        # Longer than any wait, but for the longest clocks, which would cost too much.
        lasting_s = min(random.choice((1, plan.longest_wait_s + plan.grace_s)), 40)
        breaks.append(Break(random.randrange(len(plan.holders)), random.randrange(1, end), lasting_s, tuple(off)))
    # A disk that has lost its tail may have lost the pause, and no promise is made for that.
    faults = tuple(fault._replace(args=fault.args[:3]) if fault.kind == "crash" else fault for fault in plan.faults)
    return replace(plan, breaks=tuple(breaks), faults=faults)


def _with_people(random, plan, actions_a_round):
    """People at screens, or a stand-in. Mostly a node then dies, often with a round already counted."""
    attended = tuple(member for member in plan.members if random.random() < 0.8)
    stand_in = not plan.room and random.random() < 0.3
    plan = replace(plan, attended=attended, stand_in=stand_in, goes_on=random.random() < 0.8)
    honest = [member for member in plan.members if all(plot.member != member for plot in plan.plots)]
    if plan.grace_s < 30 and random.random() < 0.7:
        rounds = random.choice((plan.rounds, 2))
        lasting_s = random.choice((math.inf, math.inf, plan.grace_s + random.uniform(0, 8)))
        death = Fault("crash", (random.choice(honest), lasting_s, None), random.randrange(actions_a_round * rounds))
        plan = replace(plan, rounds=rounds, faults=(*plan.faults, death), choosing_s=random.choice((0, 1, 6)))
    return plan
