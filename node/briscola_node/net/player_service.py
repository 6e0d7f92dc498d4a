"""The Player service. A client in this process calls it directly; player_server.py puts it on a port."""

from __future__ import annotations

import asyncio
import hmac
from collections.abc import AsyncGenerator
from typing import Any

from google.protobuf.message import Message

from briscola.v1 import player_pb2 as pb
from briscola.v1.events_pb2 import Event
from briscola.v1.profile_pb2 import Replay
from briscola_node.net.addresses import join_address, split_address
from briscola_node.net.autopilot import pilot
from briscola_node.net.chair import Chair
from briscola_node.net.invite import read_invite
from briscola_node.net.node import Node
from briscola_node.net.session import Session
from briscola_node.refusal import Refusal, WrongToken
from briscola_node.store.home import record_path
from briscola_node.store.results import load_record
from briscola_node.store.rooms import stakes_for
from briscola_node.table.names import checked_chat, checked_name
from briscola_node.table.terms import rules_of, with_defaults
from briscola_node.table.turns import parse_move

METHODS = pb.DESCRIPTOR.services_by_name["Player"].methods_by_name


class PlayerService:
    def __init__(self, node: Node) -> None:
        self.node = node

    async def call(self, method: str, request: Message) -> Any:
        return await getattr(self, METHODS[method].name)(request)

    def events(self, request: pb.EventsRequest) -> AsyncGenerator[pb.EventsResponse, None]:
        return self._chair(request.token)[1].stream(request.after, request.linger)

    # With the owner's token.

    async def CreateTable(self, request: pb.CreateTableRequest) -> pb.CreateTableResponse:
        node, settings = self._owner(request.token), with_defaults(request.settings)
        settings.room = settings.room.strip().lower()
        name, room = checked_name(request.name), rules_of(settings).seats - (not request.no_seat)
        settings.stakes.CopyFrom(stakes_for(settings))
        if len(request.bots) > room:
            raise Refusal("This table has room for {most} bots, not {bots}.", most=room, bots=len(request.bots))
        bots = [await self._bot_chair(bot) for bot in request.bots]
        chair = Chair.new(node.signer, name, "player", owner=True, seated=not request.no_seat)
        after = read_invite(request.invite) if request.invite else None
        session = node.open_table(name, settings, private=request.private, after=after)
        ticket = await self._seat(session, chair, _seat_in(request))
        for bot in bots:
            await node.seat(session, bot)
        return pb.CreateTableResponse(ticket=ticket)

    async def JoinTable(self, request: pb.JoinTableRequest) -> pb.JoinTableResponse:
        node, invite = self._owner(request.token), read_invite(request.invite)
        name = "" if request.watch or request.bot else checked_name(request.name)
        bot = await self._bot_chair(request.bot, owner=True) if request.bot and not request.watch else None
        session = await node.reach_table(invite, watch=request.watch)
        # The home has one player. A second client of the owner's sits as a guest.
        kind = "guest" if any(chair.kind == "player" and chair.key for chair in session.chairs) else "player"
        chair = bot or Chair.new(node.signer, name, kind, owner=True, seated=not request.watch)
        return pb.JoinTableResponse(ticket=await self._seat(session, chair, _seat_in(request), request.partner))

    async def ResumeTable(self, request: pb.ResumeTableRequest) -> pb.ResumeTableResponse:
        node = self._owner(request.token)
        hint = join_address(*split_address(read_invite(request.address).addresses[0])) if request.address else ""
        ids = (match.match_id for match in node.journal.unfinished())
        match_id = next((known for known in ids if known.hex().startswith(request.match_id.lower())), None)
        if match_id is None:
            raise Refusal("There is no unfinished match to resume.")
        session = node.resume(match_id, hint)
        if session.closed:
            raise session.why or Refusal("That table is no longer open.")
        return pb.ResumeTableResponse(ticket=_ticket(session, max(session.chairs, key=lambda chair: chair.owner)))

    async def ListTables(self, request: pb.ListTablesRequest) -> pb.ListTablesResponse:
        return pb.ListTablesResponse(tables=await self._owner(request.token).finder.tables())

    async def ListUnfinished(self, request: pb.ListUnfinishedRequest) -> pb.ListUnfinishedResponse:
        node, response = self._owner(request.token), pb.ListUnfinishedResponse()
        for match_id, _, charter in node.journal.unfinished():
            if not record_path(node.home, match_id).exists():
                names = [seat.name for seat in charter.seats]
                response.matches.add(match_id=match_id.hex(), names=names, settings=charter.settings)
        return response

    async def GetProfile(self, request: pb.GetProfileRequest) -> pb.GetProfileResponse:
        node = self._owner(request.token)
        return pb.GetProfileResponse(profile=await asyncio.to_thread(node.ledger.profile, node.held()))

    async def ListHistory(self, request: pb.ListHistoryRequest) -> pb.ListHistoryResponse:
        return await asyncio.to_thread(self._owner(request.token).ledger.history, request.limit, request.offset)

    async def GetReplay(self, request: pb.GetReplayRequest) -> pb.GetReplayResponse:
        from briscola_node.table.replay import replay

        node = self._owner(request.token)
        try:
            path = record_path(node.home, bytes.fromhex(request.match_id[:64]))
        except ValueError:
            raise Refusal("A match id is 64 hexadecimal digits.") from None

        def read() -> Replay:
            verdict = load_record(path)
            frames = replay(verdict, node.bot("expert") if request.advice else None)
            return Replay(match=node.ledger.past_match(path, verdict), frames=frames)

        return pb.GetReplayResponse(replay=await asyncio.to_thread(read))

    # With a ticket's token.

    async def Send(self, request: pb.SendRequest) -> pb.SendResponse:
        session, chair = self._sitting(request.token)
        if not request.move and not request.say:
            raise Refusal('Give a "move", or something to "say".')
        if request.say:
            checked_chat(request.say)  # First, so that a refused line has made no move.
        if request.move:
            if session.match is None:
                parse_move(request.move)
                raise Refusal("The match has not started.")
            session.match.move(chair, request.move, request.turn if request.HasField("turn") else None)
        if request.say:
            # A refusal must mean that nothing happened, so beside a move, chat that comes too fast is just dropped.
            try:
                session.say(chair, request.say)
            except Refusal:
                if not request.move:
                    raise
        return pb.SendResponse()

    async def AddBot(self, request: pb.AddBotRequest) -> pb.AddBotResponse:
        await self._seat(self._run_by(request.token), await self._bot_chair(request.bot), _seat_in(request))
        return pb.AddBotResponse()

    async def AddGuest(self, request: pb.AddGuestRequest) -> pb.AddGuestResponse:
        session = self._run_by(request.token)
        chair = Chair.new(self.node.signer, checked_name(request.name), "guest", owner=False)
        return pb.AddGuestResponse(ticket=await self._seat(session, chair, _seat_in(request)))

    async def FreeSeat(self, request: pb.FreeSeatRequest) -> pb.FreeSeatResponse:
        self._run_by(request.token).stage.free(request.seat)
        return pb.FreeSeatResponse()

    async def ChangeSeat(self, request: pb.ChangeSeatRequest) -> pb.ChangeSeatResponse:
        session, chair = self._sitting(request.token, seated=True)
        await session.stage.sit(chair, request.seat)
        return pb.ChangeSeatResponse()

    async def SetAutopilot(self, request: pb.SetAutopilotRequest) -> pb.SetAutopilotResponse:
        session, chair = self._sitting(request.token, seated=True)
        if request.autopilot.bot:
            await asyncio.to_thread(self.node.bot, request.autopilot.bot)
        if request.autopilot != chair.autopilot:
            chair.autopilot.CopyFrom(request.autopilot)
            chair.show(Event(autopilot=chair.autopilot))
            if chair.open_turn:
                pilot(session, chair, chair.open_turn, show=False)
        return pb.SetAutopilotResponse()

    async def Rematch(self, request: pb.RematchRequest) -> pb.RematchResponse:
        session, chair = self._sitting(request.token)
        if session.match is None:
            raise Refusal("The match has not started.")
        return pb.RematchResponse(ticket=_ticket(*await session.match.rematch.take(chair)))

    async def Leave(self, request: pb.LeaveRequest) -> pb.LeaveResponse:
        session, chair = self._chair(request.token)
        if session:
            session.leave(chair)
        return pb.LeaveResponse()

    def _owner(self, token: str) -> Node:
        if not hmac.compare_digest(token.strip().encode(), self.node.token.encode()):
            raise WrongToken("This needs the owner's token, which is in the file player.token in the node's home.")
        return self.node

    def _chair(self, token: str) -> tuple[Session | None, Chair]:
        if token not in self.node.chairs:
            raise WrongToken("That token opens no seat.")
        return self.node.chairs[token]

    def _sitting(self, token: str, *, seated: bool = False) -> tuple[Session, Chair]:
        session, chair = self._chair(token)
        if session is None or chair.left:
            raise Refusal("You have left this table.")
        if seated and not chair.key:
            raise Refusal("You have no seat at this table.")
        return session, chair

    def _run_by(self, token: str) -> Session:
        session, chair = self._sitting(token)
        if not chair.owner or session.watching:
            raise WrongToken("Guests and watchers cannot change who sits at the table.")
        return session

    async def _bot_chair(self, bot: str, *, owner: bool = False) -> Chair:
        await asyncio.to_thread(self.node.bot, bot)
        return Chair.new(self.node.signer, f"{bot.capitalize()} bot", "bot", owner=owner, bot=bot)

    async def _seat(self, session: Session, chair: Chair, wanted: int | None, partner: str = "") -> pb.Ticket:
        try:
            await self.node.seat(session, chair, wanted, partner)
        except BaseException:
            self.node.abandon(session)
            raise
        return _ticket(session, chair)


def _seat_in(
    request: pb.CreateTableRequest | pb.JoinTableRequest | pb.AddBotRequest | pb.AddGuestRequest,
) -> int | None:
    return request.seat if request.HasField("seat") else None


def _ticket(session: Session, chair: Chair) -> pb.Ticket:
    return pb.Ticket(token=chair.token, invite=str(session.invite))
