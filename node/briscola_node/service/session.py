"""This node's presence at one match, and at the lobby before it if the table is for that match alone."""

from __future__ import annotations

import asyncio
import contextlib
import hmac
import time
from collections.abc import Callable, Collection, Coroutine, Iterable, Sequence
from enum import IntEnum, auto
from typing import Any, Protocol

from briscola.v1.evening_pb2 import Choose
from briscola.v1.events_pb2 import Autopilot, Event, Lobby, TableReached, Turn
from briscola.v1.player_pb2 import Listing
from briscola.v1.table_pb2 import Envelope, Hello, RematchCall, Seating, Welcome
from briscola.v1.transcript_pb2 import Signed
from briscola_node import limits
from briscola_node.game.settings import rules_of
from briscola_node.game.view import sides
from briscola_node.match.charter import CheckedCharter, occupants
from briscola_node.match.verdict import Verdict
from briscola_node.net import clock
from briscola_node.net.invite import Invite
from briscola_node.net.link import Link
from briscola_node.net.links import Links
from briscola_node.refusal import Code, Refusal
from briscola_node.service.chair import Chair
from briscola_node.service.own_faults import closing_on_error
from briscola_node.service.parts import NodeParts
from briscola_node.service.stage import Stage
from briscola_node.service.tasks import Tasks
from briscola_node.service.watchers import Watchers
from briscola_node.table.gossip import Gossip
from briscola_node.table.state import removed_by_host


class Progress(IntEnum):
    """How far a table has come. It only goes forward."""

    LOBBY = auto()
    PLAYING = auto()
    DECIDED = auto()  # The ending is known, and on its way to the record and the ledger.
    ENDED = auto()  # Our clients have been shown the ending.
    PARTED = auto()  # No member needs anything more from us.


class Registry(Protocol):
    """The holder of all the node's sessions. A session tells it what concerns more than one table."""

    def rematch_called(self, session: Session, caller: bytes, call: RematchCall) -> None: ...
    def chair_dropped(self, chair: Chair) -> None: ...
    def session_closed(self, session: Session) -> None: ...


class Session:
    """What a node has at one table, whatever goes on there: its clients' chairs, its links, watchers and chat.

    The lobby and the match are stages, which come and go. A session passes messages and requests to its present
    stage, and knows nothing else of it.
    """

    _stage: Stage  # Whoever makes a session gives it its first stage, with `enter`.

    def __init__(
        self,
        parts: NodeParts,
        registry: Registry,
        welcome: Welcome,
        invite: Invite,
        via: bytes,
        *,
        watching: bool = False,
        came_by: Sequence[str] = (),
    ) -> None:
        """`via` is the identity of the node that the invite leads to. On a resume, `came_by` is from the journal."""
        self._parts, self._registry = parts, registry
        self.invite, self.via, self.watching = invite, via, watching
        self.table_id, self.settings, self.host = welcome.table_id, welcome.settings, welcome.host
        # The addresses by which we reached the table's creator.
        self.came_by = came_by if watching or via == parts.signer.key else invite.addresses
        self.seating = Seating()
        self.progress = Progress.LOBBY
        self.match_id = b""
        self.chairs: list[Chair] = []
        self.links, self.watchers = Links(), Watchers()
        self.removed: set[bytes] = set()  # The nodes that we, as the host, have sent away.
        self.closed = False
        self.why: Refusal | None = None  # Why it closed.
        self.invited: Collection[bytes] | None = None  # If given, the only nodes that may sit down.
        self.verdict: Verdict | None = None
        self._on_news: Callable[[], None] | None = None
        self._end_here: Callable[[], None] | None = None
        self._gossip = Gossip(self.table_id, parts.signer)
        self._tasks = Tasks(parts.tasks)
        self._progressed = asyncio.Event()
        self._acknowledged_at = 0.0

    @property
    def private(self) -> bool:
        return bool(self.invite.secret)

    @property
    def started(self) -> bool:
        return self.progress >= Progress.PLAYING

    @property
    def over(self) -> bool:
        return self.progress >= Progress.DECIDED

    @property
    def of_lasting_table(self) -> bool:
        return self._on_news is not None

    @property
    def hosting_lobby(self) -> bool:
        return not (self.watching or self.started) and self.via == self._parts.signer.key

    @property
    def answers(self) -> bool:
        """Whether other nodes can link to this table here."""
        return self.hosting_lobby or (self.started and not self.watching)

    @property
    def listed(self) -> bool:
        return self.answers and not (self.private or self.over or self.closed or self.of_lasting_table)

    @property
    def wanted(self) -> bool:
        """Whether any client still has a use for the table."""
        return any(chair.keeps_table for chair in self.chairs)

    def welcome(self) -> Welcome:
        return Welcome(table_id=self.table_id, settings=self.settings, host=self.host, private=self.private)

    def listing(self) -> Listing:
        names = [seat.name for seat in self.seating.seats if seat.key]
        return Listing(
            host=self.host,
            settings=self.settings,
            free_seats=self.settings.seats - len(names),
            started=self.started,
            names=names,
            table_id=self.table_id.hex(),
        )

    # Stages.

    def enter(self, stage: Stage) -> None:
        self._stage = stage

    def enter_match(self, stage: Stage, charter: CheckedCharter) -> None:
        self._stage, self.match_id = stage, charter.match_id
        if not self.watching:
            self._parts.records.enter(charter, self.hear_record)
        self.advance(Progress.PLAYING)
        self.set_seating(Seating(members=charter.message.members, seats=charter.message.seats))
        for chair in [chair for chair in self.chairs if chair.key and chair.seat is None]:
            self.drop_chair(chair, Refusal("The table is full.", Code.TABLE_FULL))

    def advance(self, progress: Progress) -> None:
        self.progress = progress
        self._progressed.set()

    async def reached(self, progress: Progress) -> None:
        """Wait until the table has come so far, or has closed."""
        while self.progress < progress and not self.closed:
            self._progressed.clear()
            await self._progressed.wait()

    def set_seating(self, seating: Seating) -> None:
        self.seating = seating
        numbers = {seat.key: number for number, seat in enumerate(seating.seats) if seat.key}
        for chair in self.chairs:
            chair.place_at(numbers.get(chair.key))
            if not self.started and (chair.seat is not None or not chair.key):
                self._show_lobby(chair)

    def report_to(self, on_news: Callable[[], None]) -> None:
        """This is one match of a lasting table, which wants to know of its verdict, and when it closes."""
        self._on_news = on_news

    def on_interruption(self, end_here: Callable[[], None]) -> None:
        """We are in this match without its lasting table, so nobody here will see to a charter that goes on."""
        self._end_here = end_here

    def match_interrupted(self, verdict: Verdict) -> None:
        """The match has lost seats, and may go on under a new charter."""
        self.note_verdict(verdict)
        if self._end_here:
            asyncio.get_running_loop().call_soon(self._end_here)

    def note_verdict(self, verdict: Verdict) -> None:
        """The record is written, and the ending is about to be shown."""
        self.verdict = verdict
        if self._on_news:
            self._on_news()

    def invite_only(self, nodes: Collection[bytes]) -> None:
        self.invited = nodes

    def set_host(self, name: str) -> None:
        self.host = name

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run something for as long as the table is open here."""
        self._tasks.spawn(work)

    def close_on_error(self) -> contextlib.AbstractContextManager[None]:
        return closing_on_error(self.close)

    def close(self, why: Refusal | None = None) -> None:
        """Leave the table. An unfinished match stays in the journal."""
        if self.closed:
            return
        self.closed, self.why = True, why
        self._progressed.set()
        self._stage.close()
        left = None if self.progress >= Progress.ENDED else Refusal("You have left this table.", Code.LEFT_TABLE)
        for chair in list(self.chairs):
            self.drop_chair(chair, why or left)
        farewell = Refusal("The host closed the table.", Code.TABLE_CLOSED) if self.hosting_lobby else None
        self.links.close_all(farewell)
        self.watchers.close_all(farewell)
        self._tasks.cancel()
        if self.match_id and not self.watching:
            self._parts.records.leave(self.match_id)
        self.advertise()
        self._registry.session_closed(self)
        if self._on_news:
            self._on_news()

    def close_if_unwanted(self) -> None:
        """Close a lobby at which none of our clients has a chair."""
        if not (self.started or self.wanted):
            self.close()

    # Clients.

    def add_chair(self, chair: Chair) -> None:
        self.chairs.append(chair)
        chair.show(Event(table=table_reached(self.welcome(), self.invite)))
        if not chair.key and not self.started and self.seating.seats:
            self._show_lobby(chair)

    def drop_chair(self, chair: Chair, why: Refusal | None = None) -> None:
        chair.leave(why)
        if chair in self.chairs:
            self.chairs.remove(chair)
            self._registry.chair_dropped(chair)

    async def sit(self, chair: Chair, wanted: int | None, partner: str = "", *, or_any: bool = False) -> None:
        """Give the chair a seat, or move it. With `or_any`, another seat will do if the wanted one is taken."""
        try:
            await self._stage.sit(chair, wanted, partner)
        except Refusal as refusal:
            if not (or_any and refusal.code is Code.SEAT_TAKEN):
                raise
            await self._stage.sit(chair, None, partner)

    def unseat(self, chair: Chair) -> None:
        """Take away a chair that got no seat, and withdraw its request for one."""
        self.drop_chair(chair)
        self._stage.stand(chair)

    def free(self, seat: int) -> None:
        self._stage.free(seat)

    async def move(self, chair: Chair, word: str, turn: int | None, by: str = "") -> None:
        await self._stage.move(chair, word, turn, by)

    async def signal(self, chair: Chair, word: str) -> None:
        await self._stage.signal(chair, word)

    def choose(self, chair: Chair, choice: Choose) -> None:
        self._stage.choose(chair, choice)

    def view(self, chair: Chair) -> Turn | None:
        return self._stage.view(chair)

    def set_autopilot(self, chair: Chair, autopilot: Autopilot) -> None:
        if autopilot != chair.autopilot:
            chair.set_autopilot(autopilot)
            chair.show(Event(autopilot=autopilot))
            self._stage.autopilot_changed(chair)

    def say(self, chair: Chair, text: str) -> None:
        if self.watching:
            raise Refusal("Watchers cannot chat.", Code.NOT_ALLOWED)
        if not self._hear_chat(self._gossip.say(chair.key, text, time.time_ns()), None):
            raise Refusal("You are chatting too fast. Wait a moment.", Code.TOO_FAST)

    def leave(self, chair: Chair, why: Refusal | None = None) -> None:
        """A client gives up its chair. In a match the chair stays, for the clock to play and for `resume`."""
        if self.started:
            chair.leave()
        else:
            self.drop_chair(chair, why)
        if not (self.wanted or self.over):
            self.close()
        else:
            self._stage.stand(chair)

    def _show_lobby(self, chair: Chair) -> None:
        hosting = self.hosting_lobby and chair.owner
        chair.show(Event(lobby=Lobby(occupants=occupants(self.seating), seat=chair.seat, hosting=hosting)))

    # Other nodes.

    def opens_to(self, secret: bytes) -> bool:
        return not self.private or hmac.compare_digest(self.invite.secret, secret)

    def admit(self, hello: Hello) -> None:
        """Raise Refusal unless the caller may link to this table."""
        watcher = hello.purpose == Hello.PURPOSE_WATCH
        if hello.key in self.removed and (self.private or not watcher):  # Anybody may watch a public table.
            raise removed_by_host()
        if self.invited is not None and hello.key not in self.invited:
            raise Refusal("That table is private. Ask its host for the invite.", Code.TABLE_PRIVATE)
        if watcher:
            self.watchers.admit()
        else:
            self._stage.admit(hello)

    def keep_out(self, nodes: Iterable[bytes]) -> None:
        for node in nodes:
            self.removed.add(node)
            self.links.close(node, removed_by_host())
            if self.private:
                self.watchers.close(node, removed_by_host())

    async def carry(self, link: Link) -> None:
        """Use a link to a member, or to the host of a lobby, until it closes."""
        self.take_link(link)
        await link.run(self.hear, self.unlinked)

    def take_link(self, link: Link) -> None:
        """Whoever runs the link must then call `hear` and `unlinked`."""
        self.links.add(link)
        if self.closed:
            link.close()
        else:
            self._stage.linked(link)
            self._parts.records.meet(link, self.match_id)

    async def carry_watcher(self, link: Link) -> None:
        self.take_watcher(link)
        await link.run(self._hear_watcher, self.watchers.remove)

    def take_watcher(self, link: Link) -> None:
        self.watchers.add(link)
        link.send(Envelope(seating=self.seating))
        self.send_whereabouts(link)
        self._parts.records.meet(link)

    def _hear_watcher(self, link: Link, envelope: Envelope) -> None:
        self._parts.records.hear(link, envelope)

    def broadcast(self, envelope: Envelope, but: Link | None = None) -> None:
        if not self.watching:
            self.links.send_all(envelope, but.peer if but else None)
            self.watchers.send_all(envelope)

    def hear(self, link: Link, envelope: Envelope) -> None:
        if self.watching and link.heard_at - self._acknowledged_at > limits.WATCHER_SILENT_S / 4:
            self._acknowledged_at = link.heard_at
            link.send(Envelope())
        match envelope.WhichOneof("kind"):
            case "swap":
                self._parts.records.hear(link, envelope)
            case "chat":
                self._hear_chat(envelope.chat, link)
            case "whereabouts":
                self.hear_whereabouts(envelope.whereabouts, link)
            case "rematch" if self.started:
                self._registry.rematch_called(self, link.peer, envelope.rematch)
            case _:
                self._stage.hear(link, envelope)

    def _hear_chat(self, signed: Signed, source: Link | None) -> bool:
        said = self._gossip.hear_chat(signed, self.seating, clock.now(), own=source is None)
        if said:
            for chair in self.chairs:
                chair.show(Event(said=said))
            self.broadcast(Envelope(chat=signed), but=source)
        return said is not None

    def hear_record(self, theirs: Verdict) -> None:
        self._stage.hear_record(theirs)

    def unlinked(self, link: Link) -> None:
        self.links.remove(link)
        if not self.closed:
            self._stage.unlinked(link)

    # Where the members are.

    def advertise(self) -> None:
        """Bring what the members and the LAN know of this table up to date."""
        if self.watching:
            return
        location, finder = self._parts.location, self._parts.finder
        self.hear_whereabouts(location.whereabouts)
        if self.listed:
            finder.announce(self.table_id, location.port, location.hosts)
        elif not self.of_lasting_table:
            finder.withdraw(self.table_id)

    def way_to(self, member: bytes) -> Invite | None:
        """An invite to this table at a member, from its signed whereabouts. None if we have had none."""
        if member not in self._gossip.whereabouts:
            return None
        where, _ = self._gossip.whereabouts[member]
        # We may have come by an address that the creator's whereabouts lack, such as a router's or a name.
        came_by = self.came_by if member == self.seating.members[0].key else ()
        addresses = tuple(dict.fromkeys((*where.addresses, *came_by)))
        return Invite(addresses, where.certificate_hash, self.table_id, self.invite.secret, self.match_id)

    def all_whereabouts(self) -> list[Signed]:
        return [signed for _, signed in self._gossip.whereabouts.values()]

    def send_whereabouts(self, link: Link) -> None:
        for signed in self.all_whereabouts():
            link.send(Envelope(whereabouts=signed))

    def hear_whereabouts(self, signed: Signed, source: Link | None = None) -> None:
        if self._gossip.hear_whereabouts(signed, self.seating, source.heard_at if source else None):
            self.broadcast(Envelope(whereabouts=signed), but=source)
            self._stage.note_whereabouts(signed)

    def recall_whereabouts(self, signed: Signed) -> None:
        """Take whereabouts from our own journal, where they are saved already."""
        self._gossip.hear_whereabouts(signed, self.seating, None)

    def forget_whereabouts(self, node: bytes) -> None:
        self._gossip.forget(node)


def table_reached(welcome: Welcome, invite: Invite) -> TableReached:
    table = TableReached(invite=str(invite), host=welcome.host, address=invite.addresses[0], private=welcome.private)
    table.settings.CopyFrom(welcome.settings)
    table.sides.extend(sides(rules_of(welcome.settings)))
    for other in invite.with_each_address_first():
        table.invitations.add(address=other.addresses[0], invite=str(other))
    return table
