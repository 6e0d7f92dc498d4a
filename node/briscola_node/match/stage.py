"""The stages that a match passes through at one node."""

from enum import Enum, auto


class Stage(Enum):
    """Where a match stands at this node. Other nodes may be at another stage for a moment.

        SIGNING -> PLAYING, PAUSED or DESERTED -> STOPPING or STOPPING_DESERTED -> ENDED

    A match moves freely among the stages of one group, and never back to an earlier group. One that is played out
    skips STOPPING. Any stage before ENDED can also lead to HALTED.
    """

    SIGNING = auto()  # We lack some member's signature of the charter.
    PLAYING = auto()
    PAUSED = auto()  # Every seat has agreed to a pause, and not every node is back from it.
    DESERTED = auto()  # This node was away, and its people have found nobody at the match on their return.
    STOPPING = auto()  # We hold a stop or a proof. Play is over, and the seeds are being gathered.
    STOPPING_DESERTED = auto()  # The seeds are being gathered, and the match is deserted too.
    ENDED = auto()  # We have a verdict, and only serve the members that are behind.
    HALTED = auto()  # The match cannot go on here, and we have no verdict.

    @property
    def deserted(self) -> bool:
        return self in (Stage.DESERTED, Stage.STOPPING_DESERTED)

    @property
    def held(self) -> bool:
        """Whether the match stands still: no player is asked for a move, and no clock runs."""
        return self is Stage.PAUSED or self.deserted

    @property
    def stopping(self) -> bool:
        return self in (Stage.STOPPING, Stage.STOPPING_DESERTED)

    @property
    def over(self) -> bool:
        return self in (Stage.ENDED, Stage.HALTED)
