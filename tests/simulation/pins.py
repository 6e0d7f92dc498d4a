"""Whole runs, written down so that any change in their bytes shows: python -m tests.simulation.pins writes them again.

The lines for actions must never change, because stored records hold the same bytes. The last lines, for what each node
sent, showed and recorded, change only when a message or an event is changed on purpose.
"""

import math
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from briscola.v1.transcript_pb2 import Action
from tests.simulation.plan import Fault, Plan, Plot
from tests.simulation.world import staged

FOLDER = Path(__file__).with_name("pinned")
PLANS = {
    "two-seats-real-group": Plan(seed=1, real=True),
    "three-seats-two-rounds": Plan(seed=2, holders=(2, 0, 1), rounds=2, offers=0.1, accepts=0.3),
    "couples-seatless-host": Plan(seed=3, holders=(1, 2, 3, 4), couples=True, watcher_after=20),
    "italian-two-seats-a-node": Plan(seed=4, holders=(0, 1, 1), rules="italian", dawdles=0.1),
    "drawn": Plan(seed=5, holders=(0, 1, 2), offers=0.1, accepts=1),
    "resigned": Plan(seed=6, holders=(0, 1, 2, 3), resigns=((2, 50),)),
    "restarted": Plan(seed=7, grace_s=30, faults=(Fault("crash", (1, 2), 40),)),
    "absent": Plan(seed=8, holders=(0, 1, 2), faults=(Fault("crash", (2, math.inf), 40),)),
    "stacked-deck": Plan(seed=9, plots=(Plot(1, "stacked deck"),)),
    "card-not-held": Plan(seed=10, plots=(Plot(0, "card not held", 20),)),
}
# Each again under a charter that a release stored, which has that release's deal.
PLANS |= {f"older-{name}": replace(plan, older=True) for name, plan in PLANS.items()}


def digest(*parts):
    return sha256(b"".join(parts)).hexdigest()[:16]


def written_down(plan):
    with staged(plan) as world:
        world.run()
    lines = []
    for signed in world.honest[0].replica.transcript.actions():
        action = Action.FromString(signed.payload)
        body = action.WhichOneof("body")
        lines.append((action.step, action.seat, body, digest(signed.payload, signed.signature)))
    lines.sort()
    for node in world.honest:
        shown = (b"%d" % to + event.SerializeToString() for life in node.lives for event, to in life.shown)
        lines.append((node.name, "sent", digest(*(data for life in node.lives for data, _, _ in life.sent))))
        lines.append((node.name, "showed", digest(*shown)))
        lines.append((node.name, "journalled", digest(*(entry.SerializeToString() for entry in node.journal))))
        lines.append((node.name, "recorded", digest(node.record or b"")))
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


if __name__ == "__main__":
    for name, plan in PLANS.items():
        (FOLDER / f"{name}.txt").write_text(written_down(plan), newline="\n")
