"""The Player service. A client in this process calls it directly; player_server.py puts it on a port."""

from __future__ import annotations

import hmac
from collections.abc import AsyncGenerator
from typing import Any

from google.protobuf.message import Message

from briscola.v1 import player_pb2 as pb
from briscola_node.game.settings import rules_of, with_defaults
from briscola_node.match.moves import BOT, FAULT
from briscola_node.names import checked_chat, checked_name
from briscola_node.net.addresses import join_address, split_address
from briscola_node.net.invite import read_invite
from briscola_node.refusal import Code, Refusal, WrongToken
from briscola_node.service.chair import Chair
from briscola_node.service.node import Node
from briscola_node.service.session import Session
from briscola_node.store.rooms import stakes_for

METHODS = pb.DESCRIPTOR.services_by_name["Player"].methods_by_name


class PlayerService:
    """A node's face to its clients, with a method for each call in player.proto. Each checks its token first."""

    def __init__(self, node: Node) -> None:
        self.node, self._sessions = node, node.sessions
        parts = node.parts
        self._signer, self._storage, self._bots = parts.signer, parts.storage, parts.bots
        self._location, self._finder = parts.location, parts.finder

    async def call(self, method: str, request: Message) -> Any:
        return await getattr(self, METHODS[method].name)(request)

    def events(self, request: pb.EventsRequest) -> AsyncGenerator[pb.EventsResponse, None]:
        return self._chair(request.token)[1].stream(request.after, request.linger)

    # With the owner's token.

    async def CreateTable(self, request: pb.CreateTableRequest) -> pb.CreateTableResponse:
        self._check_owner(request.token)
        settings = with_defaults(request.settings)
        settings.room = settings.room.strip().lower()
        name, room = checked_name(request.name), rules_of(settings).seats - (not request.no_seat)
        settings.stakes.CopyFrom(stakes_for(settings))
        if len(request.bots) > room:
            raise Refusal(
                "This table has room for {most} bots, not {bots}.", Code.TABLE_FULL, most=room, bots=len(request.bots)
            )
        bots = [await self._bot_chair(bot) for bot in request.bots]
        chair = Chair.new(self._signer, name, "player", owner=True, seated=not request.no_seat)
        after = read_invite(request.invite) if request.invite else None
        if request.public_address:
            self._location.publish(await self._location.look_up_public(request.public_address))
        session = self._sessions.open_table(name, settings, private=request.private, after=after)
        ticket = await self._seat(session, chair, _seat_in(request))
        for bot in bots:
            await self._sessions.seat(session, bot)
        return pb.CreateTableResponse(ticket=ticket)

    async def JoinTable(self, request: pb.JoinTableRequest) -> pb.JoinTableResponse:
        self._check_owner(request.token)
        invite = read_invite(request.invite)
        name = "" if request.watch or request.bot else checked_name(request.name)
        bot = await self._bot_chair(request.bot, owner=True) if request.bot and not request.watch else None
        session = await self._sessions.reach_table(invite, watch=request.watch)
        # The home has one player. A second client of the owner's sits as a guest.
        kind = "guest" if any(chair.stakes_chips for chair in session.chairs) else "player"
        chair = bot or Chair.new(self._signer, name, kind, owner=True, seated=not request.watch)
        return pb.JoinTableResponse(ticket=await self._seat(session, chair, _seat_in(request), request.partner))

    async def ResumeTable(self, request: pb.ResumeTableRequest) -> pb.ResumeTableResponse:
        self._check_owner(request.token)
        hint = join_address(*split_address(read_invite(request.address).addresses[0])) if request.address else ""
        ids = [match.match_id for match in await self._storage.resumable()]
        session = await self._resume_one([one for one in ids if one.hex().startswith(request.match_id.lower())], hint)
        if session.closed:
            raise session.why or Refusal("That table is no longer open.", Code.TABLE_CLOSED)
        return pb.ResumeTableResponse(ticket=_ticket(session, max(session.chairs, key=lambda chair: chair.owner)))

    async def ListTables(self, request: pb.ListTablesRequest) -> pb.ListTablesResponse:
        self._check_owner(request.token)
        return pb.ListTablesResponse(tables=await self._finder.tables())

    async def ListUnfinished(self, request: pb.ListUnfinishedRequest) -> pb.ListUnfinishedResponse:
        self._check_owner(request.token)
        return pb.ListUnfinishedResponse(matches=await self._storage.unfinished())

    async def GetProfile(self, request: pb.GetProfileRequest) -> pb.GetProfileResponse:
        self._check_owner(request.token)
        return pb.GetProfileResponse(profile=await self._storage.profile(await self._sessions.chips_held()))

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

    async def Send(self, request: pb.SendRequest) -> pb.SendResponse:
        session, chair = self._sitting(request.token)
        if not (request.move or request.say or request.signal):
            raise Refusal('Give a "move", or something to "say".', Code.BAD_REQUEST)
        if request.say:
            checked_chat(request.say)  # First, so that a refused line has made no move.
        if request.move:
            turn = request.turn if request.HasField("turn") else None
            await session.move(chair, request.move, turn, FAULT if request.fallback else BOT if request.by_bot else "")
        if request.signal:
            try:
                await session.signal(chair, request.signal)
            except Refusal:
                if not request.move:  # A refusal must mean that nothing happened.
                    raise
        if request.say:
            # A refusal must mean that nothing happened, so beside a move, chat that comes too fast is just dropped.
            try:
                session.say(chair, request.say)
            except Refusal:
                if not (request.move or request.signal):
                    raise
        return pb.SendResponse()

    async def AddBot(self, request: pb.AddBotRequest) -> pb.AddBotResponse:
        await self._seat(self._run_by(request.token), await self._bot_chair(request.bot), _seat_in(request))
        return pb.AddBotResponse()

    async def AddGuest(self, request: pb.AddGuestRequest) -> pb.AddGuestResponse:
        session = self._run_by(request.token)
        chair = Chair.new(self._signer, checked_name(request.name), "guest", owner=False)
        return pb.AddGuestResponse(ticket=await self._seat(session, chair, _seat_in(request)))

    async def FreeSeat(self, request: pb.FreeSeatRequest) -> pb.FreeSeatResponse:
        self._run_by(request.token).free(request.seat)
        return pb.FreeSeatResponse()

    async def ChangeSeat(self, request: pb.ChangeSeatRequest) -> pb.ChangeSeatResponse:
        session, chair = self._sitting(request.token, seated=True)
        await session.sit(chair, request.seat)
        return pb.ChangeSeatResponse()

    async def SetAutopilot(self, request: pb.SetAutopilotRequest) -> pb.SetAutopilotResponse:
        session, chair = self._sitting(request.token, seated=True)
        if request.autopilot.bot:
            await self._bots.load(request.autopilot.bot)
        session.set_autopilot(chair, request.autopilot)
        return pb.SetAutopilotResponse()

    async def Rematch(self, request: pb.RematchRequest) -> pb.RematchResponse:
        session, chair = self._sitting(request.token)
        if not session.started:
            raise Refusal("The match has not started.", Code.NOT_STARTED)
        return pb.RematchResponse(ticket=_ticket(*await self._sessions.rematch(session, chair)))

    async def Leave(self, request: pb.LeaveRequest) -> pb.LeaveResponse:
        session, chair = self._chair(request.token)
        if session:
            session.leave(chair)
        return pb.LeaveResponse()

    def _check_owner(self, token: str) -> None:
        if not hmac.compare_digest(token.strip().encode(), self.node.token.encode()):
            raise WrongToken("This needs the owner's token, which is in the file player.token in the node's home.")

    def _chair(self, token: str) -> tuple[Session | None, Chair]:
        if (found := self._sessions.find_chair(token)) is None:
            raise WrongToken("That token opens no seat.")
        return found

    def _sitting(self, token: str, *, seated: bool = False) -> tuple[Session, Chair]:
        session, chair = self._chair(token)
        if session is None or chair.left:
            raise Refusal("You have left this table.", Code.LEFT_TABLE)
        if seated and not chair.key:
            raise Refusal("You have no seat at this table.", Code.NOT_SEATED)
        return session, chair

    def _run_by(self, token: str) -> Session:
        session, chair = self._sitting(token)
        if not chair.owner or session.watching:
            raise WrongToken("Guests and watchers cannot change who sits at the table.")
        return session

    async def _resume_one(self, match_ids: list[bytes], hint: str) -> Session:
        """Resume the first of the matches that is not damaged, so that a ruined one does not hide the rest."""
        damage = None
        for match_id in match_ids:
            try:
                return await self._sessions.resume(match_id, hint)
            except Refusal as refusal:
                if refusal.code is not Code.DAMAGED:
                    raise
                damage = damage or refusal
        raise damage or Refusal("There is no unfinished match to resume.", Code.NOT_FOUND)

    async def _bot_chair(self, bot: str, *, owner: bool = False) -> Chair:
        await self._bots.load(bot)
        return Chair.new(self._signer, f"{bot.capitalize()} bot", "bot", owner=owner, bot=bot)

    async def _seat(self, session: Session, chair: Chair, wanted: int | None, partner: str = "") -> pb.Ticket:
        try:
            await self._sessions.seat(session, chair, wanted, partner)
        except BaseException:
            session.close_if_unwanted()
            raise
        return _ticket(session, chair)


def _seat_in(
    request: pb.CreateTableRequest | pb.JoinTableRequest | pb.AddBotRequest | pb.AddGuestRequest,
) -> int | None:
    return request.seat if request.HasField("seat") else None


def _ticket(session: Session, chair: Chair) -> pb.Ticket:
    return pb.Ticket(token=chair.token, invite=str(session.invite))
