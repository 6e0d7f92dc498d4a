"""What a table is doing: gathering players in a lobby, or playing a match."""

from __future__ import annotations

from abc import ABC, abstractmethod

from briscola.v1.evening_pb2 import Choose
from briscola.v1.events_pb2 import Turn
from briscola.v1.table_pb2 import Envelope, Hello
from briscola.v1.transcript_pb2 import Signed
from briscola_node.game.needs import parse_move
from briscola_node.match.verdict import Verdict
from briscola_node.net.link import Link
from briscola_node.refusal import Code, Refusal
from briscola_node.service.chair import Chair


class Stage(ABC):
    """The lobby that we host, the lobby that we joined, or the match. A session passes its work to its present stage.

    The methods that have a body here say what happens when a stage has no such thing to do.
    """

    # From other nodes.

    @abstractmethod
    def admit(self, hello: Hello) -> None:
        """Raise Refusal unless the caller may link to us. Watchers do not come this way."""

    @abstractmethod
    def linked(self, link: Link) -> None: ...

    @abstractmethod
    def unlinked(self, link: Link) -> None: ...

    @abstractmethod
    def hear(self, link: Link, envelope: Envelope) -> None: ...

    def note_whereabouts(self, signed: Signed) -> None:
        """A member's addresses have changed."""
        return

    def hear_record(self, theirs: Verdict) -> None:
        """Another member has sent its record of our match, which has been verified."""
        return

    # From this node's clients.

    async def sit(self, chair: Chair, wanted: int | None, partner: str = "") -> None:
        """Give the chair a seat, or another seat. Raises Refusal."""
        raise _seats_are_fixed()

    def stand(self, chair: Chair) -> None:
        """Give up the chair's seat, if it has one."""
        return

    def free(self, seat: int) -> None:
        """Take a seat from whoever has it."""
        raise _seats_are_fixed()

    async def move(self, chair: Chair, word: str, turn: int | None, by: str = "") -> None:
        parse_move(word)
        raise Refusal("The match has not started.", Code.NOT_STARTED)

    async def signal(self, chair: Chair, word: str) -> None:
        raise Refusal("The match has not started.", Code.NOT_STARTED)

    def choose(self, chair: Chair, choice: Choose) -> None:
        """Stop waiting for lost seats, in a match that has no lasting table to ask through. Raises Refusal."""
        raise Refusal("There is nothing for you to choose now.", Code.NOT_ALLOWED)

    def view(self, chair: Chair) -> Turn | None:
        """What the chair's seat may know of the round in play, if there is one."""
        return None

    def autopilot_changed(self, chair: Chair) -> None:
        return

    def close(self) -> None:
        """The node is leaving the table."""
        return


def _seats_are_fixed() -> Refusal:
    return Refusal("The match has started, so the seats are fixed.", Code.MATCH_STARTED)
