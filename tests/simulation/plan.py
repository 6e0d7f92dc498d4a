"""What happens in one run: the table, how its players behave, the faults and the cheats."""

from dataclasses import dataclass
from typing import NamedTuple

NAMES = ("Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gil")


class Fault(NamedTuple):
    kind: str  # A method of World: crash, freeze, cut, mute or storm.
    args: tuple
    after: int | str  # It is set off once some node holds this many actions, or at "charter" or "ending",
    delay_s: float = 0  # and strikes this much later.


class Plot(NamedTuple):
    member: int
    cheat: str  # A key of CHEATS or COMPANY_CHEATS.
    from_step: int = 0


class Break(NamedTuple):
    """A pause. Once every node has called it safe, some are shut down until play is called again."""

    seat: int
    after: int
    lasting_s: float
    off: tuple[int, ...] = ()


@dataclass(frozen=True)
class Plan:
    seed: int = 0
    holders: tuple[int, ...] = (0, 1)  # The member at each seat. Member 0 is the creator, with or without one.
    guests: tuple[int, ...] = ()  # The seats that can change hands.
    couples: bool = False
    rounds: int = 1
    rules: str = "spanish"
    signals: bool = False
    room: str = ""
    stand_in: bool = False
    older: bool = False  # The charter is one that a release stored, with its deal.
    turn_s: float = 2
    grace_s: float = 4
    watcher_after: int | None = None  # A watcher comes once this many actions are made.

    # The chances that a player offers a draw, accepts one, or lets the clock decide.
    offers: float = 0
    accepts: float = 0.5
    dawdles: float = 0
    lull_after: int | None = None  # The first turn after this many actions is left to the clock.
    resigns: tuple[tuple[int, int], ...] = ()  # Seats, each after so many actions.
    breaks: tuple[Break, ...] = ()
    signalling: float = 0  # The chance that a player signals after a card, where it may.
    attended: tuple[int, ...] = ()  # The members that have people at a screen.
    # Whether those go on without a lost seat, and how long they take to choose. With None, a test chooses.
    goes_on: bool | None = None
    choosing_s: float = 1

    faults: tuple[Fault, ...] = ()
    plots: tuple[Plot, ...] = ()
    staying: bool = False  # Nodes that have ended never exit, as when their players stay for a rematch.

    latency_s: float = 0.002
    tick_s: float = 0.1
    disk_s: float = 0  # How long a write takes. Messages arrive meanwhile.
    busy: float = 0  # The chance that a node takes further inputs before it gets down to what it owes.
    real: bool = False  # The real group and signatures, and nothing cached.

    @property
    def members(self):
        return range(max(self.holders) + 1)

    @property
    def longest_wait_s(self):
        """How long a seat that comes and goes is waited for."""
        return 2 * (self.turn_s + self.grace_s + 3)
