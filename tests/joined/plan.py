"""What a seed picks: the company, the settings, how the match is meant to end, and the faults."""

import random
from dataclasses import dataclass

from tests.joined.network import MATCH, TABLE

NAMES = "Ana", "Bo", "Cy", "Di"
CHARTER, LAST_SEEDS = -1, 99  # Moments of a match. The others are the number of cards that have been played.
ANSWERS = "wait", "void", "take_win", "go_on", "give_up", "resign"


@dataclass(frozen=True)
class Home:
    """One node. The first opens the table."""

    role: str = "player"  # Or, without a seat for its owner: "keeper", "bench" or "watcher".
    script: bool = False
    guests: int = 0
    bots: int = 0
    # What its people do when seats are past their grace time: the first of these that they are offered, or else wait.
    answers: tuple[str, ...] = ()
    answer_s: float = 0.5


@dataclass(frozen=True)
class Cut:
    """Parts some nodes from the rest."""

    at: int
    delay_s: float
    side: tuple[int, ...]
    lasts_s: dict[str, float]  # For the table's links and the match's.
    one_way: bool = False  # Only what the side sends is held up.


@dataclass(frozen=True)
class Outage:
    at: int
    delay_s: float
    home: int
    how: str  # "kill", "power", "sleep", "quit" or "leave".
    lasts_s: float


@dataclass(frozen=True)
class Pause:
    """The seats agree on a pause. Each outage begins its `delay_s` after that."""

    at: int
    delay_s: float
    outages: tuple[Outage, ...]


@dataclass(frozen=True)
class Plan:
    seed: int = 0
    homes: tuple[Home, ...] = (Home(), Home())
    seats: int = 2
    couples: bool = False
    stakes: str = "friendly"  # Or "stand_in" or "room".
    grace_s: float = 4.0
    turn_s: float = 0.0
    think_s: float = 0.01
    latency_s: float = 0.002
    ending: str = "draw"  # Or "resign" or "play".
    ends_at: int = 4  # The number of cards after which the players draw or resign.
    faults: tuple[Cut | Outage | Pause, ...] = ()
    meet_later: bool = False  # Whether they meet again at another table.

    @property
    def evening(self):
        """Whether the table is a screen's. A script's has one match."""
        return not self.homes[0].script


def draw_plan(seed):
    chance = random.Random(f"plan {seed}")
    seats, couples = _pick(chance, {(2, False): 11, (3, False): 4, (4, True): 4, (4, False): 1})
    homes, grace_s = _homes(chance, seats), _pick(chance, {2.0: 1, 4.0: 6, 6.0: 2})
    ending = _pick(chance, {"draw": 4, "resign": 4, "play": 1})
    ends_at = 39 if ending == "play" else chance.randint(1, 6)
    faults = []
    for _ in range(_pick(chance, {1: 5, 2: 4, 3: 1})):
        at = _pick(chance, {CHARTER: 1, LAST_SEEDS: 2, chance.randrange(ends_at): 7})
        delay_s = chance.uniform(0, 0.03 if at == CHARTER else 0.012)
        if faults and chance.random() < 0.7:  # It comes during the one before, or just as that ends.
            at, delay_s = faults[-1].at, faults[-1].delay_s + chance.uniform(0, chance.choice((1, 2 * grace_s + 4)))
        faults.append(_fault(chance, at, delay_s, len(homes), grace_s))
    return Plan(
        seed=seed,
        homes=homes,
        seats=seats,
        couples=couples,
        stakes=_pick(chance, {"friendly": 4, "room": 5, "stand_in": 1}),
        grace_s=grace_s,
        turn_s=chance.choice((0.0, 2.0)),
        think_s=0.01 if ending == "play" else chance.choice((0.01, 0.01, 0.4)),
        latency_s=_pick(chance, {0.002: 9, 0.04: 1}),
        ending=ending,
        ends_at=ends_at,
        faults=tuple(faults),
        meet_later=homes[0].script or chance.random() < 0.3,
    )


def _pick(chance, weights):
    return chance.choices(list(weights), weights.values())[0]


def _homes(chance, seats):
    scripts = _pick(chance, {"none": 7, "some": 1, "all": 2})
    roles = ["player"] * min(seats, _pick(chance, {2: 4, 3: 3, 4: 2}))
    if len(roles) < len(NAMES) and chance.random() < 0.25:
        extra = chance.choice(("keeper", "watcher") if scripts == "all" else ("keeper", "keeper", "bench", "watcher"))
        roles.insert(0 if extra == "keeper" else len(roles), extra)
    holders = [number for number, role in enumerate(roles) if role in ("player", "keeper")]
    others = [(chance.choice(holders), chance.choice(("guest", "bot"))) for _ in range(seats - roles.count("player"))]
    patient = chance.random() < 0.3
    return tuple(
        Home(
            role=role,
            script=scripts == "all" or (scripts == "some" and number == 1),
            guests=others.count((number, "guest")),
            bots=others.count((number, "bot")),
            answers=() if patient else tuple(chance.sample(ANSWERS, 3)),
            answer_s=chance.choice((0.1, 1.0, 4.0)),
        )
        for number, role in enumerate(roles)
    )


def _length_s(chance, grace_s):
    """Short, around the grace time, or far past it. A node is lost some seconds before its grace time begins."""
    spans = {(0.05, 3): 20, (grace_s - 1, grace_s + 8): 55, (grace_s + 8, 3 * grace_s + 12): 24, (130, 150): 0.3}
    return chance.uniform(*_pick(chance, spans))


def _fault(chance, at, delay_s, homes, grace_s):
    how = _pick(chance, {"cut": 9, "kill": 3, "power": 2, "sleep": 3, "quit": 1, "leave": 1, "pause": 2})
    if how == "cut":
        side = tuple(sorted(chance.sample(range(homes), chance.randint(1, homes - 1))))
        kinds = _pick(chance, {(TABLE, MATCH): 6, (MATCH,): 3, (TABLE,): 1})
        together_s = _length_s(chance, grace_s)
        lasts_s = {kind: chance.choice((together_s, _length_s(chance, grace_s))) for kind in kinds}
        return Cut(at, delay_s, side, lasts_s, one_way=chance.random() < 0.2)
    if how == "pause":
        hows = ("quit", "quit", "kill", "power", "sleep")
        away = (home for home in range(homes) if chance.random() < 0.8)
        outages = (Outage(at, chance.uniform(0, 1), n, chance.choice(hows), _length_s(chance, grace_s)) for n in away)
        return Pause(at, delay_s, tuple(outages))
    return Outage(at, delay_s, chance.randrange(homes), how, _length_s(chance, grace_s))
