"""This node's presence at one table: its clients' chairs, its links, and the stage that the table has reached."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import time
from collections.abc import Coroutine, Iterator
from typing import TYPE_CHECKING, Any, Protocol

from briscola.v1.events_pb2 import Event, Lobby, TableReached
from briscola.v1.player_pb2 import Listing
from briscola.v1.table_pb2 import Envelope, Hello, Seating, Welcome
from briscola.v1.transcript_pb2 import Signed
from briscola_node.net import clock
from briscola_node.net.chair import Chair
from briscola_node.net.gallery import Gallery
from briscola_node.net.invite import Invite
from briscola_node.net.link import Link
from briscola_node.refusal import Refusal
from briscola_node.table import limits
from briscola_node.table.gossip import Gossip
from briscola_node.table.terms import occupants, rules_of
from briscola_node.table.view import sides

if TYPE_CHECKING:
    from briscola_node.net.driver import Driver
    from briscola_node.net.node import Node


class Stage(Protocol):
    """The lobby that we host, the lobby that we joined, or the match."""

    def admit(self, hello: Hello) -> None: ...
    def linked(self, link: Link) -> None: ...
    def unlinked(self, link: Link) -> None: ...
    def hear(self, link: Link, envelope: Envelope) -> None: ...
    async def sit(self, chair: Chair, wanted: int | None, partner: str = "") -> None: ...
    def stand(self, chair: Chair) -> None: ...
    def free(self, seat: int) -> None: ...


class Session:
    stage: Stage

    def __init__(self, node: Node, welcome: Welcome, invite: Invite, *, watching: bool = False) -> None:
        self.node, self.invite, self.watching = node, invite, watching
        self.table_id, self.settings, self.host = welcome.table_id, welcome.settings, welcome.host
        self.secret = invite.secret
        self.seating = Seating()
        self.match: Driver | None = None
        self.chairs: list[Chair] = []
        self.links: dict[bytes, list[Link]] = {}  # By node, newest last.
        self.gallery = Gallery()
        self.gossip = Gossip(self.table_id, node.signer)
        self.closed = False
        self.why: Refusal | None = None  # Why it closed.
        self._chores: set[asyncio.Task[None]] = set()
        self._acknowledged_at = 0.0

    @property
    def hosting_lobby(self) -> bool:
        return (
            not self.watching and not self.match and self.node.signer.key in [m.key for m in self.seating.members[:1]]
        )

    @property
    def answers(self) -> bool:
        """Whether other nodes can link to this table here."""
        return self.hosting_lobby or (self.match is not None and not self.watching)

    @property
    def ended(self) -> bool:
        return self.match is not None and self.match.table.verdict is not None

    @property
    def listed(self) -> bool:
        return self.answers and not self.secret and not self.ended

    @property
    def all_sent(self) -> bool:
        return all(link.idle for both in self.links.values() for link in both)

    def welcome(self) -> Welcome:
        return Welcome(table_id=self.table_id, settings=self.settings, host=self.host, private=bool(self.secret))

    def listing(self) -> Listing:
        names = [seat.name for seat in self.seating.seats if seat.key]
        return Listing(
            host=self.host,
            settings=self.settings,
            free_seats=self.settings.seats - len(names),
            started=self.match is not None,
            names=names,
            table_id=self.table_id.hex(),
        )

    @contextlib.contextmanager
    def guarded(self) -> Iterator[None]:
        """A bug of ours closes the table, with its journal kept, instead of leaving everybody waiting."""
        try:
            yield
        except Exception:
            logging.getLogger(__name__).exception("A table failed.")
            self.close(Refusal("Briscola met a fault of its own, and left the table. Try: briscola resume"))

    def chore(self, work: Coroutine[Any, Any, None]) -> None:
        """Run something for as long as the table is open here."""
        task = self.node.spawn(work)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)

    # Clients.

    def add_chair(self, chair: Chair) -> None:
        self.chairs.append(chair)
        self.node.chairs[chair.token] = self, chair
        table = TableReached(invite=str(self.invite), host=self.host, address=self.invite.addresses[0])
        table.settings.CopyFrom(self.settings)
        table.private = bool(self.secret)
        table.sides.extend(sides(rules_of(self.settings)))
        chair.show(Event(table=table))
        if not chair.key and not self.match and self.seating.seats:
            self._show_lobby(chair)

    def drop_chair(self, chair: Chair, why: Refusal | None = None) -> None:
        chair.leave(why)
        if chair in self.chairs:
            self.chairs.remove(chair)
            self.node.retire(chair)

    def leave(self, chair: Chair, why: Refusal | None = None) -> None:
        """A client gives up its chair. In a match the chair stays, for the clock to play and for `resume`."""
        if self.match:
            chair.leave()
        else:
            self.drop_chair(chair, why)
        if not any(other.keeps_table for other in self.chairs) and not self.ended:
            self.close()
        elif not self.match:
            self.stage.stand(chair)

    def show(self, event: Event) -> None:
        for chair in self.chairs:
            chair.show(event)

    def seated(self, seating: Seating) -> None:
        self.seating = seating
        numbers = {seat.key: number for number, seat in enumerate(seating.seats) if seat.key}
        for chair in self.chairs:
            chair.seat = numbers.get(chair.key)
            if not self.match and (chair.seat is not None or not chair.key):
                self._show_lobby(chair)

    def _show_lobby(self, chair: Chair) -> None:
        hosting = self.hosting_lobby and chair.owner
        chair.show(Event(lobby=Lobby(occupants=occupants(self.seating), seat=chair.seat, hosting=hosting)))

    def say(self, chair: Chair, text: str) -> None:
        if self.watching:
            raise Refusal("Watchers cannot chat.")
        if not self._hear_chat(self.gossip.say(chair.key, text, time.time_ns()), None):
            raise Refusal("You are chatting too fast. Wait a moment.")

    # Peers.

    def admit(self, hello: Hello) -> None:
        if hello.purpose == Hello.PURPOSE_WATCH:
            self.gallery.admit()
        else:
            self.stage.admit(hello)

    async def carry(self, link: Link, *, watcher: bool = False) -> None:
        """Use a link until it closes."""
        if self.closed:
            link.close()
        if watcher:
            self.gallery.add(link)
            link.send(Envelope(seating=self.seating))
            self.send_whereabouts(link)
            await link.run(lambda link, envelope: None, self.gallery.remove)
            return
        # Both ends may dial at once. Beyond that, an older link is one that has died unnoticed.
        both = self.links.setdefault(link.peer, [])
        both.append(link)
        for stale in both[:-2]:
            stale.close()
        self.stage.linked(link)
        await link.run(self._hear, self._unlinked)

    def send(self, node: bytes, envelope: Envelope) -> None:
        if both := self.links.get(node):
            both[-1].send(envelope)

    def broadcast(self, envelope: Envelope, but: Link | None = None) -> None:
        if not self.watching:
            for node in self.links.keys() - {but and but.peer}:
                self.send(node, envelope)
            self.gallery.send(envelope)

    def send_whereabouts(self, link: Link) -> None:
        for _, signed in self.gossip.whereabouts.values():
            link.send(Envelope(whereabouts=signed))

    def hear_whereabouts(self, signed: Signed, source: Link | None = None) -> None:
        if self.gossip.hear_whereabouts(signed, self.seating, source.heard_at if source else None):
            self.broadcast(Envelope(whereabouts=signed), but=source)
            if self.match:
                self.match.note_whereabouts(signed)

    def _hear_chat(self, signed: Signed, source: Link | None) -> bool:
        said = self.gossip.hear_chat(signed, self.seating, clock.now(), own=source is None)
        if said:
            self.show(Event(said=said))
            self.broadcast(Envelope(chat=signed), but=source)
        return said is not None

    def _hear(self, link: Link, envelope: Envelope) -> None:
        if self.watching and link.heard_at - self._acknowledged_at > limits.WATCHER_SILENT_S / 4:
            self._acknowledged_at = link.heard_at
            link.send(Envelope())
        match envelope.WhichOneof("kind"):
            case "chat":
                self._hear_chat(envelope.chat, link)
            case "whereabouts":
                self.hear_whereabouts(envelope.whereabouts, link)
            case _:
                self.stage.hear(link, envelope)

    def _unlinked(self, link: Link) -> None:
        self.links[link.peer].remove(link)
        if not self.links[link.peer]:
            del self.links[link.peer]
        if not self.closed:
            self.stage.unlinked(link)

    def close(self, why: Refusal | None = None) -> None:
        """Leave the table. An unfinished match stays in the journal."""
        if self.closed:
            return
        self.closed, self.why = True, why
        if self.match:
            with contextlib.suppress(Refusal):
                self.match.flush()
        farewell = Refusal("The host closed the table.") if self.hosting_lobby else None
        for chair in list(self.chairs):
            self.drop_chair(chair, why or (None if self.ended else Refusal("You have left this table.")))
        for both in self.links.values():
            for link in both:
                link.close(farewell)
        self.gallery.close(farewell)
        for task in self._chores:
            task.cancel()
        self.node.forget(self)
