"""Drives one match's Table: feeds it messages and time, and carries out its effects in order."""

from __future__ import annotations

import asyncio
import contextlib
import dataclasses
import os
import secrets
import time
from collections.abc import Iterable, Sequence

from briscola.v1.events_pb2 import Event, MatchEnded
from briscola.v1.journal_pb2 import Entry, Opening
from briscola.v1.table_pb2 import Envelope, Hello, Seating
from briscola.v1.transcript_pb2 import Signed
from briscola_node.files import write_whole
from briscola_node.net import clock
from briscola_node.net.autopilot import pilot
from briscola_node.net.chair import Chair
from briscola_node.net.link import Link
from briscola_node.net.mesh import keep_linked, keep_watching
from briscola_node.net.rematch import Rematch
from briscola_node.net.session import Session
from briscola_node.refusal import Refusal
from briscola_node.store.home import record_path
from briscola_node.table import limits
from briscola_node.table.effects import EVERYBODY, SEATLESS, Finish, Halt, Save, Send, Show
from briscola_node.table.record import Verdict, write_record
from briscola_node.table.table import Table
from briscola_node.table.terms import Terms

TICK_S = 0.1
# Nothing is sent while we work, so long work gives the links this much time to empty first.
SEND_WAITS, SEND_WAIT_S = 4, 0.0005
# Others' actions mostly reach the disk with our next one. Any that a crash loses, their authors send again.
FLUSH_S = 1.0
# How long an ended table stays for a member that may return, or for a client that has stopped listening.
LINGER_S = 600.0


class Driver:
    def __init__(self, session: Session, terms: Terms) -> None:
        self._session, self._node, self.terms = session, session.node, terms
        node = session.node
        self.table = Table(terms, node.signer, node.group, secrets.token_bytes, clock.now(), watching=session.watching)
        self.rematch = Rematch(session)
        self.parted = asyncio.Event()  # Set once the members that we can reach know the ending.
        self._unsaved: list[Entry] = []
        self._flushed_at = clock.now()
        self._work_due = False
        self._actions = 0
        session.stage = session.match = self
        session.seated(Seating(members=terms.charter.members, seats=terms.charter.seats))
        for chair in [chair for chair in session.chairs if chair.key and chair.seat is None]:
            session.drop_chair(chair, Refusal("The table is full."))

    @classmethod
    def begin(cls, session: Session, terms: Terms, endorsements: Iterable[Signed]) -> None:
        driver = cls(session, terms)
        chairs = [chair.saved for chair in session.chairs]
        driver._unsaved = [Entry(opening=Opening(charter=terms.payload, secret=session.secret, chairs=chairs))]
        driver._unsaved += [Entry(whereabouts=signed) for _, signed in session.gossip.whereabouts.values()]
        driver.table.begin(endorsements, clock.now())
        driver._start()

    @classmethod
    def resume(cls, session: Session, terms: Terms, entries: Sequence[Entry], away_s: float, hint: str) -> None:
        driver = cls(session, terms)
        for entry in entries:
            if entry.HasField("whereabouts"):
                session.gossip.hear_whereabouts(entry.whereabouts, session.seating, None)
        driver.table.restore(entries, away_s, clock.now())
        driver._start(hint)

    def _start(self, hint: str = "") -> None:
        session = self._session
        for member, key in enumerate(self.terms.member_keys):
            if key in session.links:
                self.table.link(member, clock.now())
            if not session.watching and member != self.table.me:
                session.chore(keep_linked(session, member, hint))
        session.chore(self._ticking())
        if session.watching:
            session.chore(keep_watching(session))
        else:
            self._node.advertise(session)
        self._carry_out()

    # The stage.

    def admit(self, hello: Hello) -> None:
        if hello.purpose != Hello.PURPOSE_RETURN or self.terms.member_with(hello.key) in (None, self.table.me):
            if hello.key in self.terms.member_keys:
                raise Refusal("You have a seat in that match already. Return to it with: briscola resume")
            raise Refusal("That table is full, and its match has started. You can follow it with: briscola watch")

    def linked(self, link: Link) -> None:
        if (member := self.terms.member_with(link.peer)) is None:
            link.close(Refusal("The table is full."))
            return
        if not self._session.watching:
            self._session.send_whereabouts(link)
        self.table.link(member, clock.now())
        self._carry_out()

    def unlinked(self, link: Link) -> None:
        if (member := self.terms.member_with(link.peer)) is not None:
            # If a second link remains, what was queued on this one is lost, so it counts as new.
            (self.table.link if link.peer in self._session.links else self.table.unlink)(member, clock.now())
            self._carry_out()

    def hear(self, link: Link, envelope: Envelope) -> None:
        if envelope.HasField("rematch"):
            self.rematch.hear(link, envelope.rematch)
        elif (member := self.terms.member_with(link.peer)) is not None:
            self.table.receive(member, envelope, link.heard_at)
            self._carry_out()

    async def sit(self, chair: Chair, wanted: int | None, partner: str = "") -> None:
        raise Refusal("The match has started, so the seats are fixed.")

    def stand(self, chair: Chair) -> None:
        pass

    def free(self, seat: int) -> None:
        raise Refusal("The match has started, so the seats are fixed.")

    # This node's own doings.

    def move(self, chair: Chair, word: str, turn: int | None) -> None:
        if chair.seat is None:
            raise Refusal("You have no seat at this table.")
        self.table.move(chair.seat, word, turn, clock.now())
        self._carry_out()

    def note_whereabouts(self, signed: Signed) -> None:
        if not self.parted.is_set():
            self._unsaved.append(Entry(whereabouts=signed))

    def flush(self) -> None:
        unsaved, self._unsaved, self._flushed_at = self._unsaved, [], clock.now()
        if unsaved and not self._session.watching and not self.parted.is_set():
            self._node.journal.append(self.terms.match_id, unsaved)

    async def _ticking(self) -> None:
        session, table = self._session, self.table
        wanted_at = clock.now()
        while True:
            await asyncio.sleep(limits.HEARTBEAT_S if self.parted.is_set() else TICK_S)
            now = clock.now()
            with session.guarded():
                table.tick(now)
                self._carry_out(flush=now - self._flushed_at > FLUSH_S)
                session.gallery.feed(table, now)
            if not self.parted.is_set() or any(chair.listeners for chair in session.chairs):
                wanted_at = now
            owed = table.presence.ended_at.keys() != set(table.presence.others) and not session.watching
            unwanted = self.parted.is_set() and not owed and not any(chair.keeps_table for chair in session.chairs)
            if unwanted or now - wanted_at > LINGER_S:
                session.close()

    def _work(self, waits: int = SEND_WAITS) -> None:
        if waits and self.table.long_work_ahead and not self._session.all_sent:
            asyncio.get_running_loop().call_later(SEND_WAIT_S, self._work, waits - 1)
            return
        self._work_due = False
        if not self._session.closed:
            with self._session.guarded():
                self._carry_out(more=self.table.work(clock.now()))

    def _carry_out(self, *, more: bool = True, flush: bool = False) -> None:
        if not self._session.closed:
            with self._session.guarded():
                self._run_effects(more, flush)

    def _run_effects(self, more: bool, flush: bool) -> None:
        session, table = self._session, self.table
        # Events wait for the sends among them, so that our own client's work delays no other player.
        shows: list[Show] = []
        try:
            for effect in table.drain():
                match effect:
                    case Send(member, envelope):
                        session.send(self.terms.member_keys[member], envelope)
                    case Show():
                        shows.append(effect)
                    case Save(entry, durable):
                        self._unsaved.append(entry)
                        if durable:
                            self.flush()
                    case Finish(verdict):
                        self._show(shows)
                        self._finish(verdict)
                    case Halt(why, keep):
                        if not keep:
                            self._part()
                        raise why
            self._show(shows)
            if flush:
                self.flush()
            if table.verdict and not self.parted.is_set() and table.farewell_done(clock.now()):
                self._part()
        except Refusal as refusal:
            # Whatever we signed and could not save has not been sent, and now never will be.
            session.close(refusal)
            return
        self._after_effects(more)

    def _after_effects(self, more: bool) -> None:
        session, table = self._session, self.table
        for chair in session.chairs:
            if chair.open_turn and chair.seat not in table.hands.turns:
                chair.open_turn = None
        if fresh := len(table.transcript) - self._actions:
            self._actions += fresh
            for both in session.links.values():
                for link in both:
                    link.earned += fresh * limits.MESSAGES_AN_ACTION
        if more and not self._work_due:
            self._work_due = True
            asyncio.get_running_loop().call_soon(self._work)

    def _show(self, shows: list[Show]) -> None:
        for event, to in shows:
            kind = event.WhichOneof("kind")
            if kind == "host_changed":
                self._session.host = event.host_changed.host
            for chair in self._session.chairs:
                if to in (EVERYBODY, SEATLESS if chair.seat is None else chair.seat):
                    if kind == "turn":
                        pilot(self._session, chair, event.turn, show=True)
                    else:
                        chair.show(event)
        shows.clear()

    def _finish(self, verdict: Verdict) -> None:
        session, node, ending = self._session, self._node, verdict.ending
        public = MatchEnded(
            reason=ending.reason,
            winners=ending.winners,
            at_fault=ending.at_fault,
            rounds_won=ending.rounds_won,
            explanation=verdict.explanation,
        )
        own = MatchEnded()
        own.CopyFrom(public)
        if not session.watching:
            self.flush()
            verdict = dataclasses.replace(verdict, ended_at_ms=time.time_ns() // 1_000_000)
            path = record_path(node.home, self.terms.match_id)
            if not path.exists():
                write_whole(path, write_record(verdict, node.signer))
            own.record = os.fsencode(path).decode(errors="replace")
            with contextlib.suppress(Refusal):  # The ledger will find the record when it can be written again.
                if settlement := node.ledger.settle(path, verdict):
                    own.settlement.CopyFrom(settlement)
        for chair in session.chairs:
            chair.show(Event(match_ended=own if chair.owner else public))
        session.gallery.feed(self.table, clock.now(), last=True)
        node.advertise(session)

    def _part(self) -> None:
        """Nobody needs anything more from our journal."""
        self.parted.set()
        if not self._session.watching:
            with contextlib.suppress(Refusal):  # The next start tidies up.
                self._node.journal.drop(self.terms.match_id)
