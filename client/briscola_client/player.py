"""A small typed library over the Player service. A refused call raises Refusal and changes nothing."""

from __future__ import annotations

import asyncio
import os
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from typing import Any, Protocol

from google.protobuf.message import Message

from briscola.v1 import player_pb2 as pb
from briscola.v1.evening_pb2 import Change, Choose, Deputy, GiveSeat, Place, SamePerson, TableOptions
from briscola.v1.events_pb2 import Autopilot, Event, MatchEnded, Standings, Turn
from briscola.v1.game_pb2 import Settings
from briscola.v1.profile_pb2 import Profile, Replay
from briscola.v1.tournament_pb2 import Ruling, Tournament
from briscola_client import contact
from briscola_node.refusal import Code, Refusal
from briscola_node.store.home import default_home

__all__ = ["Player", "Refusal", "Seat", "connect"]


class Service(Protocol):
    """The Player service: in this process, or at the end of a channel."""

    async def call(self, method: str, request: Message) -> Any: ...

    def events(self, request: pb.EventsRequest) -> AsyncGenerator[pb.EventsResponse, None]: ...


class Seat:
    """A place at a table, with cards or (for a watcher, or a host who does not play) without."""

    def __init__(self, service: Service, ticket: pb.Ticket) -> None:
        self.service = service
        self.token = ticket.token
        self.invite = ticket.invite

    async def events(self, *, after: int = 0, linger: bool = False) -> AsyncGenerator[Event, None]:
        """Events up to `match_ended` or `closed`; with `linger`, until the seat is left.

        If the connection drops, it is made again, and no event is lost or repeated. If the node is gone for good, or
        has restarted, this raises Refusal.
        """
        request = pb.EventsRequest(token=self.token, after=after, linger=linger)
        async with aclosing(self.service.events(request)) as stream:
            async for response in stream:
                yield response.event

    async def play(self, choose: Callable[[Turn], str]) -> MatchEnded:
        """Play the match with a bot's function, and return its ending. Between matches, wait for the next and play it.

        `choose` runs in a thread. If it raises, or answers with no legal move, this raises too and the turn stays open.
        Raises Refusal if the table closes first.
        """
        # Late, so that a client that makes its own moves does not load the bots.
        from briscola_client.bots.function import FunctionBot
        from briscola_client.bots.seat import drive

        bot = FunctionBot(choose)
        now = await self.view()
        if now.HasField("evening") and now.HasField("match_ended"):
            await self._next_match(after=now.number)
        events = await drive(self, bot, lambda answer: None)
        if events and events[-1].HasField("match_ended"):
            return events[-1].match_ended
        raise _why_ended(events[-1] if events else Event())

    async def _next_match(self, after: int) -> None:
        event = Event()
        async with aclosing(self.events(after=after, linger=True)) as events:
            async for event in events:
                if event.HasField("seated"):
                    return
        raise _why_ended(event)

    async def move(self, move: str, turn: int | None = None, *, fallback: bool = False, by_bot: bool = False) -> None:
        """Give the `turn`'s id, and the move can never land on a later turn, and is sent again if the connection drops.

        The other players are told if it is a `fallback` for a bot that failed, or is made `by_bot` for a person.
        """
        request = pb.SendRequest(token=self.token, move=move, turn=turn, fallback=fallback, by_bot=by_bot)
        await self.service.call("Send", request)

    async def signal(self, signal: str) -> None:
        await self.service.call("Send", pb.SendRequest(token=self.token, signal=signal))

    async def view(self) -> pb.GetViewResponse:
        response: pb.GetViewResponse = await self.service.call("GetView", pb.GetViewRequest(token=self.token))
        return response

    async def say(self, text: str) -> None:
        await self.service.call("Send", pb.SendRequest(token=self.token, say=text))

    async def add_bot(self, bot: str, seat: int | None = None) -> None:
        await self.service.call("AddBot", pb.AddBotRequest(token=self.token, bot=bot, seat=seat))

    async def add_guest(self, name: str, seat: int | None = None, *, watch: bool = False) -> Seat:
        request = pb.AddGuestRequest(token=self.token, name=name, seat=seat, watch=watch)
        return Seat(self.service, (await self.service.call("AddGuest", request)).ticket)

    async def free_seat(self, seat: int) -> None:
        await self.service.call("FreeSeat", pb.FreeSeatRequest(token=self.token, seat=seat))

    async def change_seat(self, seat: int) -> None:
        await self.service.call("ChangeSeat", pb.ChangeSeatRequest(token=self.token, seat=seat))

    async def set_autopilot(self, bot: str = "", *, switch_at_once: bool = False) -> None:
        autopilot = Autopilot(bot=bot, switch_at_once=switch_at_once)
        await self.service.call("SetAutopilot", pb.SetAutopilotRequest(token=self.token, autopilot=autopilot))

    async def rematch(self) -> Seat:
        """Leave this seat, and return a seat at the next match with the same players."""
        return Seat(self.service, (await self.service.call("Rematch", pb.RematchRequest(token=self.token))).ticket)

    async def leave(self) -> None:
        await self.service.call("Leave", pb.LeaveRequest(token=self.token))

    # The calls below arrange an evening. Give the `edition` of the Evening that the person was looking at, and the
    # call is refused if the table has changed since. evening.proto has the details.

    async def arrange(self, change: Change) -> None:
        await self.service.call("Arrange", pb.ArrangeRequest(token=self.token, change=change))

    async def start(self, *, edition: int | None = None) -> None:
        await self.arrange(Change(edition=edition, start=True))

    async def set_ready(self, ready: bool = True, *, edition: int | None = None) -> None:
        await self.arrange(Change(edition=edition, ready=ready))

    async def place(
        self, seat: int | None, person: str = "", *, wait: bool = False, edition: int | None = None
    ) -> None:
        """Move yourself, or another person, to a seat or with None to the bench."""
        await self.arrange(Change(edition=edition, place=Place(person=person, seat=seat, wait=wait)))

    async def set_settings(self, settings: Settings, *, edition: int | None = None) -> None:
        await self.arrange(Change(edition=edition, settings=settings))

    async def set_options(self, options: TableOptions) -> None:
        await self.arrange(Change(options=options))

    async def remove(self, person: str) -> None:
        await self.arrange(Change(remove=person))

    async def set_away(self, away: bool) -> None:
        await self.arrange(Change(away=away))

    async def give_seat(self, seat: int, *, bot: str | None = None, person: str | None = None) -> None:
        given = GiveSeat(seat=seat, person=person) if person else GiveSeat(seat=seat, bot=bot or "")
        await self.arrange(Change(give_seat=given))

    async def choose(self, choice: Choose, *, edition: int | None = None) -> None:
        await self.arrange(Change(edition=edition, choose=choice))

    async def appoint_deputy(self, person: str, appointed: bool = True) -> None:
        await self.arrange(Change(deputy=Deputy(person=person, appointed=appointed)))

    async def same_person(self, person: str, same: bool = True) -> None:
        """Say whether this person is their absent `namesake`, on another phone."""
        await self.arrange(Change(same_person=SamePerson(person=person, same=same)))

    async def close_table(self) -> None:
        await self.arrange(Change(close=True))

    # At a tournament. tournament.proto has the details.

    async def rule(self, ruling: Ruling) -> None:
        await self.arrange(Change(ruling=ruling))

    async def choose_partner(self, person: str) -> None:
        await self.arrange(Change(partner=person))

    async def watch(self, table: int) -> None:
        """Follow the match at the table with this number, or with 0 go back to the standings."""
        await self.arrange(Change(watch=table))

    async def tournament(self) -> Tournament:
        """With every pairing. For the organiser."""
        request = pb.GetTournamentRequest(token=self.token)
        response: pb.GetTournamentResponse = await self.service.call("GetTournament", request)
        return response.tournament

    # At a league whose host does the pairing itself.

    async def open_side_match(self, people: Sequence[str]) -> Seat:
        request = pb.OpenSideMatchRequest(token=self.token, people=people)
        return Seat(self.service, (await self.service.call("OpenSideMatch", request)).ticket)

    async def post_standings(self, standings: Standings) -> None:
        await self.service.call("PostStandings", pb.PostStandingsRequest(token=self.token, standings=standings))


def _why_ended(last: Event) -> Refusal:
    """Why a seat's events ended with this one, and not with the end of a match."""
    if last.HasField("closed"):
        return Refusal.from_text(last.closed.text)
    return Refusal("You have left this table.", Code.LEFT_TABLE)


class Player:
    """The owner of a node."""

    def __init__(self, service: Service, token: str) -> None:
        self.service = service
        self.token = token

    async def create_table(
        self,
        name: str,
        settings: Settings | None = None,
        *,
        private: bool = False,
        no_seat: bool = False,
        bots: Sequence[str] = (),
        seat: int | None = None,
        invite: str = "",
        public_address: str = "",
        lasting: bool = False,
        options: TableOptions | None = None,
        internet: bool = False,
        relay: str = "",
        go_on: bool = False,
    ) -> Seat:
        request = pb.CreateTableRequest(
            token=self.token,
            name=name,
            settings=settings,
            private=private,
            no_seat=no_seat,
            bots=bots,
            seat=seat,
            invite=invite,
            public_address=public_address,
            lasting=lasting,
            options=options,
            internet=internet,
            relay=relay,
            go_on=go_on,
        )
        return Seat(self.service, (await self.service.call("CreateTable", request)).ticket)

    async def join_table(
        self,
        invite: str,
        name: str,
        *,
        watch: bool = False,
        seat: int | None = None,
        partner: str = "",
        bot: str = "",
        lasting: bool = False,
        accepted_room: str | None = None,
        enter: bool = False,
    ) -> Seat:
        request = pb.JoinTableRequest(
            token=self.token,
            invite=invite,
            name=name,
            watch=watch,
            seat=seat,
            partner=partner,
            bot=bot,
            lasting=lasting,
            accepted_room=accepted_room,
            enter=enter,
        )
        return Seat(self.service, (await self.service.call("JoinTable", request)).ticket)

    async def resume(self, match_id: str = "", address: str = "", *, table_id: str = "", lasting: bool = False) -> Seat:
        request = pb.ResumeTableRequest(
            token=self.token, match_id=match_id, address=address, table_id=table_id, lasting=lasting
        )
        return Seat(self.service, (await self.service.call("ResumeTable", request)).ticket)

    async def tables(self) -> list[pb.Listing]:
        return list((await self.service.call("ListTables", pb.ListTablesRequest(token=self.token))).tables)

    async def open_tables(self) -> list[pb.OpenTable]:
        return list((await self.service.call("ListOpenTables", pb.ListOpenTablesRequest(token=self.token))).tables)

    async def unfinished(self) -> list[pb.Unfinished]:
        return list((await self.service.call("ListUnfinished", pb.ListUnfinishedRequest(token=self.token))).matches)

    async def profile(self) -> Profile:
        response: pb.GetProfileResponse = await self.service.call("GetProfile", pb.GetProfileRequest(token=self.token))
        return response.profile

    async def history(self, limit: int = 20, offset: int = 0) -> pb.ListHistoryResponse:
        request = pb.ListHistoryRequest(token=self.token, limit=limit, offset=offset)
        response: pb.ListHistoryResponse = await self.service.call("ListHistory", request)
        return response

    async def replay(self, match_id: str, *, advice: bool = False, analyse: bool = False) -> Replay:
        request = pb.GetReplayRequest(token=self.token, match_id=match_id, advice=advice, analyse=analyse)
        response: pb.GetReplayResponse = await self.service.call("GetReplay", request)
        return response.replay


@asynccontextmanager
async def connect(
    address: str | None = None,
    token: str | None = None,
    certificate: bytes | None = None,
    *,
    home: str | os.PathLike[str] | None = None,
) -> AsyncIterator[Player]:
    """Reach a running `briscola node`.

    For one on this computer, give its `home`, or nothing for the default home. Otherwise give its `address` and the
    owner's `token`, and its `certificate` (PEM) if it listens beyond loopback.
    """
    from briscola_client import remote  # Late, because it loads gRPC.

    if (address, token, certificate) == (None, None, None):
        folder = Path(home or default_home()).expanduser()
        address, token, certificate = await asyncio.to_thread(contact.read, folder)
        service = remote.RemoteService(address, certificate, remote.HOME_PATIENCE_S)
    elif address is not None and token is not None and home is None:
        folder, service = None, remote.RemoteService(address, certificate, remote.PATIENCE_S)
    else:
        raise TypeError("connect() takes either home=..., or an address and a token.")
    try:
        if folder:
            await service.check_home(folder, token)
        yield Player(service, token)
    finally:
        await service.close()
