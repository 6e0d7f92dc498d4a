"""From a seed to a plan."""

import math
from random import Random

from tests.simulation.company_cheats import ALL_CHEATS
from tests.simulation.plan import Fault, Plan, Plot
from tests.simulation.tricks import CHEATS
from tests.simulation.world import RECONNECTING_S

# The member at each seat, and how often that table comes up.
TABLES = {
    (0, 1): 8,
    (1, 0): 4,
    (1, 2): 6,
    (0, 1, 2): 6,
    (2, 0, 1): 3,
    (1, 2, 3): 2,
    (0, 1, 1): 2,
    (0, 0, 1): 1,
    (0, 1, 2, 3): 4,
    (1, 2, 3, 4): 1,
    (0, 1, 0, 1): 2,
    (0, 1, 2, 0): 2,
    (1, 1, 2, 1): 1,
}
ACTIONS_A_ROUND = 95
REAL_EVERY = 200


def draw_plan(seed):
    random = Random(f"plan {seed}")
    (holders,) = random.choices(list(TABLES), TABLES.values())
    return draw_at(random, seed, holders)


def draw_at(random, seed, holders, cheats=tuple(CHEATS), actions_a_round=ACTIONS_A_ROUND):
    """The rest of a plan, once the table is chosen."""
    members, seats = max(holders) + 1, len(holders)
    kind = random.choice(("gentle", "accidents", "accidents", "faults", "faults", "cheats", "cheats", "both", "both"))
    rounds = 2 if random.random() < 0.06 else 1
    turn_s = random.choice((0, 1, 1, 2, 5))
    grace_s = 30 if kind == "gentle" else random.choice((1, 2, 2, 4, 6))

    def moment():
        """The deal and the end are short, and much can go wrong in them."""
        end = actions_a_round * rounds
        return random.choice((random.randrange(4 * seats + 2), random.randrange(end), random.randrange(end - 25, end)))

    faults, after = [], moment()
    lull_after = after if random.random() < 0.25 else None
    if kind == "accidents":
        # A run under the default clocks costs ten times as much, so most use short ones.
        turn_s, grace_s = random.choices(((60, 120), (4, 8), (0, 8)), (1, 8, 2))[0]
        faults = draw_accidents(random, members, grace_s, moment)
    elif kind != "cheats":
        for _ in range(random.choice((1, 1, 2, 2, 3, 4))):
            # Faults that overlap each other, or a running clock, find more than faults that come alone.
            overlaps = random.random() < 0.6 if faults else lull_after is not None
            after, delay_s = (after, random.uniform(0, 4 if faults else turn_s)) if overlaps else (moment(), 0)
            if kind == "gentle":
                lasting_s = random.uniform(0, 3.4)
            else:
                lasting_s = random.choice((1, 4, grace_s + 1, grace_s + turn_s + 5)) * random.uniform(0.3, 1.3)
            faults.append(Fault(*draw_fault(random, members, lasting_s, kind != "gentle"), after, delay_s))
    plotting = kind in ("cheats", "both") or (kind == "gentle" and random.random() < 0.2)
    plots = draw_plots(random, holders, moment, cheats) if plotting else []
    plotters = {plot.member for plot in plots}
    # A cheat's own node stays up, so that what it has done is never in doubt.
    faults = [fault for fault in faults if fault.kind != "crash" or fault.args[0] not in plotters]
    if not plots and random.random() < 0.4:
        faults = with_lost_tails(random, faults)
    resigns, after = [], random.choice((after, moment()))
    while random.random() < 0.2:
        resigns.append((random.randrange(seats), after))
    return Plan(
        seed=seed,
        holders=holders,
        couples=seats == 4 and random.random() < 0.6,
        rounds=rounds,
        rules=random.choice(("spanish", "spanish", "italian")),
        turn_s=turn_s,
        grace_s=grace_s,
        watcher_after=moment() if random.random() < 0.1 else None,
        offers=random.choice((0, 0, 0.03, 0.1)),
        accepts=random.choice((0.4, 0.9)),
        dawdles=random.choice((0, 0, 0, 0, 0.02)),
        lull_after=lull_after,
        resigns=tuple(resigns),
        faults=tuple(faults),
        plots=tuple(plots),
        staying=kind == "gentle" and random.random() < 0.5,
        latency_s=random.choice((0.001, 0.001, 0.005, 0.02)),
        tick_s=0.9 if grace_s == 120 else 0.1 if random.random() < 0.05 else 0.51,
        disk_s=random.choice((0, 0, 0, 0.003)),
        busy=random.choice((0, 0, 0.2)),
        real=seed % REAL_EVERY == 0,
    )


def draw_accidents(random, members, grace_s, moment):
    """Outages that overlap, each nearly as long as the grace time allows. Now and then one node dies for good too."""
    after = random.choice(("charter", "ending", moment(), moment()))
    if after == "ending" and random.random() < 0.5:
        after = ACTIONS_A_ROUND - random.randrange(4, 18)  # Where the last seeds are, in most matches.
    faults, delay_s = [], random.choice((0, 0, random.uniform(0, 0.005)))
    for member in random.sample(range(members), random.randint(1, min(members, 3))):
        others = tuple(other for other in range(members) if other != member)
        lasting_s = (grace_s - RECONNECTING_S) * random.choice((0.05, random.random(), 0.99))
        if not faults and members > 2 and random.random() < 0.25:
            kind, args = "crash", (member, math.inf, random.randrange(3))
        elif (kind := random.choice(("crash", "crash", "freeze", "cut", "cut", "mute"))) == "crash":
            args = member, lasting_s, random.choice((None, random.randrange(4)))
        elif kind == "freeze":
            args = member, lasting_s, random.random() < 0.6
        else:
            args = *random.sample(((member,), others), 2), lasting_s, random.random() < 0.6
        faults.append(Fault(kind, args, after, delay_s))
        # The next one strikes at once, or as this one's time runs out.
        delay_s += random.choice((0, random.uniform(0, grace_s), random.uniform(0.8, 1.1) * grace_s))
    return faults


def with_lost_tails(random, faults):
    """One member's disk loses its last entries whenever it crashes."""
    unlucky = next((fault.args[0] for fault in faults if fault.kind == "crash" and fault.args[1] < math.inf), None)
    return [
        fault._replace(args=(*fault.args, random.choice((1, 2, 3, 6, 20))))
        if fault.kind == "crash" and fault.args[0] == unlucky
        else fault
        for fault in faults
    ]


def draw_fault(random, members, lasting_s, for_good):
    member, everybody = random.randrange(members), random.sample(range(members), members)
    split = random.randint(1, members - 1)
    these, those = tuple(everybody[:split]), tuple(everybody[split:])
    if random.random() < 0.4:
        these, those = these[:1], those[:1]
    kind, timing_out = random.choice(("crash", "crash", "freeze", "cut", "mute", "storm")), random.random() < 0.6
    if kind == "storm":
        weather = random.choice((0, 0.1, 0.4)), random.choice((0, 0.3)), random.choice((0, 0.05, 0.2, 2))
        return kind, (*weather, min(lasting_s, 6))
    if kind == "crash":
        return kind, (member, math.inf if for_good and random.random() < 0.15 else lasting_s, random.randrange(12))
    if kind == "freeze":
        return kind, (member, lasting_s, timing_out)
    return kind, (these, those, lasting_s, timing_out)


def draw_plots(random, holders, moment, cheats):
    """One cheat or two, with at least one honest seat left."""
    members, cheat = range(max(holders) + 1), random.choice(cheats)
    first = random.choice([m for m in members if m in holders or not ALL_CHEATS[cheat].needs_seat])
    plots = [Plot(first, cheat, moment() * 2 // 3)]
    friends = [m for m in members if m != first and set(holders) - {m, first}]
    if friends and random.random() < 0.4:
        friend = random.choice(friends)
        plan = "friend's resignation" if cheat == "marked deck" else random.choice((cheat, random.choice(cheats)))
        if friend in holders or not ALL_CHEATS[plan].needs_seat:
            plots.append(Plot(friend, plan, random.choice((plots[0].from_step, moment() * 2 // 3))))
    return plots
