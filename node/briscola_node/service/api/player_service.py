"""The Player service. A client in this process calls it directly; player_server.py puts it on a port."""

from __future__ import annotations

import hmac
from collections.abc import AsyncGenerator
from typing import Any

from google.protobuf.message import Message

from briscola.v1 import player_pb2 as pb
from briscola.v1.evening_pb2 import Change
from briscola_node.match.moves import BOT, FAULT
from briscola_node.names import checked_chat, checked_name
from briscola_node.refusal import Code, Refusal, WrongToken
from briscola_node.service.api.descriptions import describe_open, describe_stored
from briscola_node.service.api.entrance import Entrance
from briscola_node.service.api.requests import checked_settings, seat_in
from briscola_node.service.node import Node
from briscola_node.service.tables.client import Client
from briscola_node.service.tables.event_log import EventLog
from briscola_node.service.tables.leaving import you_have_left

METHODS = pb.DESCRIPTOR.services_by_name["Player"].methods_by_name
_PRESENT = {
    "table": (),
    "evening": (),
    "lobby": ("seated",),
    "seated": (),
    "waiting": ("seated", "match_ended", "paused"),
    "match_ended": ("seated",),
}


class PlayerService:
    """A node's face to its clients, with a method for each call in player.proto. Each checks its token first."""

    def __init__(self, node: Node) -> None:
        self.node, self._tables = node, node.tables
        self._storage, self._bots, self._finder = node.resources.storage, node.resources.bots, node.resources.finder
        self._entrance = Entrance(node)

    async def call(self, method: str, request: Message) -> Any:
        return await getattr(self, METHODS[method].name)(request)

    def events(self, request: pb.EventsRequest) -> AsyncGenerator[pb.EventsResponse, None]:
        return self._find(request.token)[1].stream(request.after, request.linger)

    # With the owner's token.

    async def CreateTable(self, request: pb.CreateTableRequest) -> pb.CreateTableResponse:
        self._check_owner(request.token)
        return pb.CreateTableResponse(ticket=(await self._entrance.create(request)).ticket)

    async def JoinTable(self, request: pb.JoinTableRequest) -> pb.JoinTableResponse:
        self._check_owner(request.token)
        return pb.JoinTableResponse(ticket=(await self._entrance.join(request)).ticket)

    async def ResumeTable(self, request: pb.ResumeTableRequest) -> pb.ResumeTableResponse:
        self._check_owner(request.token)
        return pb.ResumeTableResponse(ticket=(await self._entrance.resume(request)).ticket)

    async def ListOpenTables(self, request: pb.ListOpenTablesRequest) -> pb.ListOpenTablesResponse:
        self._check_owner(request.token)
        stored = [describe_stored(table, self.node.resources.location) for table in await self._tables.stored()]
        return pb.ListOpenTablesResponse(tables=[*stored, *map(describe_open, self._tables)])

    async def ListTables(self, request: pb.ListTablesRequest) -> pb.ListTablesResponse:
        self._check_owner(request.token)
        return pb.ListTablesResponse(tables=await self._finder.tables())

    async def ListUnfinished(self, request: pb.ListUnfinishedRequest) -> pb.ListUnfinishedResponse:
        self._check_owner(request.token)
        return pb.ListUnfinishedResponse(matches=await self._storage.unfinished())

    async def GetProfile(self, request: pb.GetProfileRequest) -> pb.GetProfileResponse:
        self._check_owner(request.token)
        return pb.GetProfileResponse(profile=await self._storage.profile(await self._tables.stakes.held()))

    async def ListHistory(self, request: pb.ListHistoryRequest) -> pb.ListHistoryResponse:
        self._check_owner(request.token)
        return await self._storage.history(request.limit, request.offset)

    async def GetReplay(self, request: pb.GetReplayRequest) -> pb.GetReplayResponse:
        self._check_owner(request.token)
        try:
            match_id = bytes.fromhex(request.match_id[:64])
        except ValueError:
            raise Refusal("A match id is 64 hexadecimal digits.", Code.BAD_REQUEST) from None
        adviser = await self._bots.load("expert") if request.advice else None
        replay = await self._storage.replay(match_id, adviser)
        if request.analyse:
            await self._bots.analyse(replay.frames)
        return pb.GetReplayResponse(replay=replay)

    # With a ticket's token.

    async def GetView(self, request: pb.GetViewRequest) -> pb.GetViewResponse:
        client, log = self._find(request.token)
        told = pb.GetViewResponse(number=log.last, view=client.view() if client and not log.ended else None)
        # Each of these holds until an event of one of the other kinds.
        for kind, until in _PRESENT.items():
            if (event := log.latest(kind, *until)).WhichOneof("kind") == kind:
                getattr(told, kind).CopyFrom(getattr(event, kind))
        return told

    async def Send(self, request: pb.SendRequest) -> pb.SendResponse:
        client = self._client(request.token)
        if not (request.move or request.say or request.signal):
            raise Refusal('Give a "move", or something to "say".', Code.BAD_REQUEST)
        if request.say:
            checked_chat(request.say)  # First, so that a refused line has made no move.
        if request.move:
            turn = request.turn if request.HasField("turn") else None
            await client.move(request.move, turn, FAULT if request.fallback else BOT if request.by_bot else "")
        if request.signal:
            try:
                await client.signal(request.signal)
            except Refusal:
                if not request.move:  # A refusal must mean that nothing happened.
                    raise
        if request.say:
            # A refusal must mean that nothing happened, so beside a move, chat that comes too fast is just dropped.
            try:
                client.say(request.say)
            except Refusal:
                if not (request.move or request.signal):
                    raise
        return pb.SendResponse()

    async def AddBot(self, request: pb.AddBotRequest) -> pb.AddBotResponse:
        await self._client(request.token).add_bot(request.bot, seat_in(request))
        return pb.AddBotResponse()

    async def AddGuest(self, request: pb.AddGuestRequest) -> pb.AddGuestResponse:
        host = self._client(request.token)
        guest = await (
            host.add_watcher() if request.watch else host.add_guest(checked_name(request.name), seat_in(request))
        )
        return pb.AddGuestResponse(ticket=guest.ticket)

    async def FreeSeat(self, request: pb.FreeSeatRequest) -> pb.FreeSeatResponse:
        await self._client(request.token).free_seat(request.seat)
        return pb.FreeSeatResponse()

    async def ChangeSeat(self, request: pb.ChangeSeatRequest) -> pb.ChangeSeatResponse:
        await self._client(request.token).change_seat(request.seat)
        return pb.ChangeSeatResponse()

    async def SetAutopilot(self, request: pb.SetAutopilotRequest) -> pb.SetAutopilotResponse:
        self._client(request.token)
        if request.autopilot.bot:
            await self._bots.load(request.autopilot.bot)
        self._client(request.token).set_autopilot(request.autopilot)
        return pb.SetAutopilotResponse()

    async def Arrange(self, request: pb.ArrangeRequest) -> pb.ArrangeResponse:
        client, change = self._client(request.token), Change()
        change.CopyFrom(request.change)
        if change.HasField("settings"):
            change.settings.CopyFrom(await checked_settings(change.settings, self.node.resources))
        await client.arrange(change)
        return pb.ArrangeResponse()

    async def OpenSideMatch(self, request: pb.OpenSideMatchRequest) -> pb.OpenSideMatchResponse:
        return pb.OpenSideMatchResponse(
            ticket=(await self._client(request.token).open_side_match(request.people)).ticket
        )

    async def PostStandings(self, request: pb.PostStandingsRequest) -> pb.PostStandingsResponse:
        self._client(request.token).post_standings(request.standings)
        return pb.PostStandingsResponse()

    async def Rematch(self, request: pb.RematchRequest) -> pb.RematchResponse:
        return pb.RematchResponse(ticket=(await self._client(request.token).rematch()).ticket)

    async def Leave(self, request: pb.LeaveRequest) -> pb.LeaveResponse:
        if client := self._find(request.token)[0]:
            client.leave()
        return pb.LeaveResponse()

    def _check_owner(self, token: str) -> None:
        if not hmac.compare_digest(token.strip().encode(), self.node.token.encode()):
            raise WrongToken("This needs the owner's token, which is in the file player.token in the node's home.")

    def _find(self, token: str) -> tuple[Client | None, EventLog]:
        """The client that a token opens, unless its table has closed, and its events."""
        if found := self._tables.find_visit(token):
            table, visit = found
            return self._entrance.client_of(table, visit) if table else None, visit.log
        raise WrongToken("That token opens no seat.")

    def _client(self, token: str) -> Client:
        client, log = self._find(token)
        if client is None or log.ended:
            raise you_have_left()
        return client
