"""What a ticket's token can do. It opens a chair at a table of one match, or a place at a lasting table."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

from briscola.v1 import player_pb2 as pb
from briscola.v1.evening_pb2 import Change
from briscola.v1.events_pb2 import Autopilot, Standings, Turn
from briscola_node.refusal import Code, Refusal, WrongToken
from briscola_node.service.chair import Chair
from briscola_node.service.parts import NodeParts
from briscola_node.service.session import Session
from briscola_node.service.sessions import Sessions
from briscola_node.table.calls import bot_name


class Client(ABC):
    """One client that is still at its table. Each method raises Refusal, and then has changed nothing."""

    @property
    @abstractmethod
    def ticket(self) -> pb.Ticket: ...

    @abstractmethod
    async def move(self, word: str, turn: int | None, by: str) -> None: ...

    @abstractmethod
    async def signal(self, word: str) -> None: ...

    @abstractmethod
    def say(self, text: str) -> None: ...

    @abstractmethod
    def view(self) -> Turn | None: ...

    @abstractmethod
    async def add_bot(self, bot: str, seat: int | None) -> None: ...

    @abstractmethod
    async def add_guest(self, name: str, seat: int | None) -> Client: ...

    @abstractmethod
    async def free_seat(self, seat: int) -> None: ...

    @abstractmethod
    async def change_seat(self, seat: int) -> None: ...

    @abstractmethod
    def set_autopilot(self, autopilot: Autopilot) -> None: ...

    @abstractmethod
    async def rematch(self) -> Client: ...

    @abstractmethod
    def leave(self) -> None: ...

    async def add_watcher(self) -> Client:
        raise _for_one_match()

    async def arrange(self, change: Change) -> None:
        raise _for_one_match()

    async def open_side_match(self, people: Sequence[str]) -> Client:
        raise _for_one_match()

    def post_standings(self, standings: Standings) -> None:
        raise _for_one_match()


class ChairClient(Client):
    """A client at a table of one match."""

    def __init__(self, parts: NodeParts, sessions: Sessions, session: Session, chair: Chair) -> None:
        self._parts, self._sessions, self._session, self._chair = parts, sessions, session, chair

    @property
    def ticket(self) -> pb.Ticket:
        return pb.Ticket(token=self._chair.token, invite=str(self._session.invite))

    async def sit_down(self, wanted: int | None, partner: str = "") -> ChairClient:
        """Give a new chair its place. If that is refused, we leave a table at which we have nobody else."""
        try:
            await self._sessions.seat(self._session, self._chair, wanted, partner)
        except BaseException:
            self._session.close_if_unwanted()
            raise
        return self

    async def move(self, word: str, turn: int | None, by: str) -> None:
        await self._session.move(self._chair, word, turn, by)

    async def signal(self, word: str) -> None:
        await self._session.signal(self._chair, word)

    def say(self, text: str) -> None:
        self._session.say(self._chair, text)

    async def arrange(self, change: Change) -> None:
        if not change.HasField("choose"):
            raise _for_one_match()
        self._session.choose(self._chair, change.choose)

    def view(self) -> Turn | None:
        return self._session.view(self._chair)

    async def add_bot(self, bot: str, seat: int | None) -> None:
        self._check_runs_node()
        await self._parts.bots.load(bot)
        await self._beside(Chair.new(self._parts.signer, bot_name(bot), "bot", owner=False, bot=bot)).sit_down(seat)

    async def add_guest(self, name: str, seat: int | None) -> Client:
        self._check_runs_node()
        return await self._beside(Chair.new(self._parts.signer, name, "guest", owner=False)).sit_down(seat)

    async def free_seat(self, seat: int) -> None:
        self._check_runs_node()
        self._session.free(seat)

    async def change_seat(self, seat: int) -> None:
        self._check_seated()
        await self._session.sit(self._chair, seat)

    def set_autopilot(self, autopilot: Autopilot) -> None:
        self._check_seated()
        self._session.set_autopilot(self._chair, autopilot)

    async def rematch(self) -> Client:
        if not self._session.started:
            raise Refusal("The match has not started.", Code.NOT_STARTED)
        return ChairClient(self._parts, self._sessions, *await self._sessions.rematch(self._session, self._chair))

    def leave(self) -> None:
        self._session.leave(self._chair)

    def _beside(self, chair: Chair) -> ChairClient:
        return ChairClient(self._parts, self._sessions, self._session, chair)

    def _check_seated(self) -> None:
        if not self._chair.key:
            raise Refusal("You have no seat at this table.", Code.NOT_SEATED)

    def _check_runs_node(self) -> None:
        if not self._chair.owner or self._session.watching:
            raise not_for_guests()


def not_for_guests() -> Refusal:
    return WrongToken("Guests and watchers cannot change who sits at the table.")


def _for_one_match() -> Refusal:
    return Refusal("This table is for one match. Only a lasting table can do that.", Code.NOT_ALLOWED)
