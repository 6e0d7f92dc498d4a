"""A node around a real Table: its disk, its players, and the ways in which it stops."""

from dataclasses import dataclass, field, replace

from briscola.v1.table_pb2 import Actions, Envelope
from briscola_node.refusal import Refusal
from briscola_node.table import limits, relay
from briscola_node.table.effects import Finish, Save, Send, Show
from briscola_node.table.record import write_record
from briscola_node.table.table import Table
from tests.simulation.network import KEEPALIVE_S


@dataclass
class Life:
    """What a node did between a start and a crash."""

    table: Table
    shown: list = field(default_factory=list)
    # Each envelope's bytes, with the time and with how many actions the node then held.
    sent: list = field(default_factory=list)


class Node:
    def __init__(self, world, number, name, signer, watching=False):
        self.world, self.number, self.name, self.signer, self.watching = world, number, name, signer, watching
        self.seats = () if watching else world.terms.seats_of(number)
        self.cheat, self._dice = None, world.dice(name)
        self.table, self.lives = None, []
        self.up, self.up_since, self.gone = False, 0.0, False
        self.journal, self._durable, self._written_at = [], 0, 0.0
        self.fuse = None  # The effects left until it crashes, and how long it then stays down.
        self._held_up = None  # What waits for a frozen node.
        self.verdict = self.record = self.halt = self.ended_at = None
        self.moves = {}  # The words that the node accepted from its players, by turn and seat.
        self.refusals = []
        self.heard_for_s, self.waited_s = {}, 0.0  # As things stood when it ended.
        self._place, self.moved_at = None, 0.0

    @property
    def done(self):
        return self.gone or self.verdict is not None

    def events(self, kind, seat=None):
        """The events of one kind that a seat's client, or a seatless one, has had since the node last started."""
        viewer = (-1, seat if seat is not None else self.seats[0] if self.seats else -2)
        return [getattr(event, kind) for event, to in self.lives[-1].shown if to in viewer and event.HasField(kind)]

    def start(self, endorsements=()):
        self._boot()
        self.call("begin", endorsements)

    def restart(self):
        if self.up or self.gone or self._held_up is not None:
            return
        self.world.tell(f"{self.name} starts again, from {len(self.journal)} journal entries")
        self._boot()
        self.call("restore", list(self.journal), self.world.now - self._written_at)
        self.world.network.redial(self.number)

    def crash(self, down_s=None, noticed_s=None):
        """What was not saved durably may be lost. Without `down_s` it stays down until somebody restarts it."""
        world = self.world
        kept = world.random.randint(self._durable, len(self.journal))
        world.tell(f"{self.name} crashes, and loses {len(self.journal) - kept} journal entries")
        del self.journal[kept:]
        self._durable = kept
        world.faulted = True
        # A killed process closes its links at once. A power cut is noticed only when they time out.
        self._stop(noticed_s or world.random.choice((0.01, 0.01, KEEPALIVE_S)))
        if self.verdict or down_s == float("inf"):
            self.gone = True
        elif down_s is not None:
            world.later(down_s, self.restart)

    def freeze(self):
        self.world.tell(f"{self.name} freezes")
        self.up, self._held_up = False, []

    def thaw(self):
        if self._held_up is None:
            return
        self.world.tell(f"{self.name} thaws")
        waiting, self._held_up = self._held_up, None
        self.up, self.up_since = True, self.world.now
        for call in waiting:
            self.call(*call)
        self.world.network.redial(self.number)

    def call(self, method, *args):
        """One input, and all that follows from it."""
        if not self.up:
            if self._held_up is not None:
                self._held_up.append((method, *args))
            return
        table, now = self.table, self.world.now
        try:
            getattr(table, method)(*args, now)
        except Refusal as refusal:
            if method != "move":
                raise
            self.refusals.append(refusal)
            return
        if method == "move" and args[1] == "resign":
            self.world.resigned(args[0])
        if not self._carry_out():
            return
        if method == "move" and args[1] != "resign":
            self.moves[self._place[0] if args[2] is None else args[2], args[0]] = args[1]
        if self.world.plan.busy and self.world.random.random() < self.world.plan.busy:
            self.world.later(0.002, self.call, "work")
            self._afterwards(table, now, method)
            return
        while table.work(now):
            if not self._carry_out():
                return
        if self._carry_out():
            self._afterwards(table, now, method)

    def _afterwards(self, table, now, method):
        place = table.transcript.step, table.evidence.stopping, len(table.transcript)
        if place != self._place:
            if self._place is None or place[:2] != self._place[:2]:
                self.moved_at = now
            self._place = place
            self.world.progress(place[2])
        if self.cheat:
            self.cheat.scheme(method == "tick")
        if self.world.watcher and self.world.watcher.source is self:
            self.world.watcher.feed(method == "tick" or self.verdict is not None)
        if self.verdict and not self.world.plan.gentle and table.farewell_done(now):
            self._leave()

    def _boot(self):
        world = self.world
        self.table = Table(
            world.terms, self.signer, world.group, self._dice.randbytes, world.now, watching=self.watching
        )
        self.lives.append(Life(self.table))
        self.up, self.up_since, self._place = True, world.now, None
        if self.cheat:
            self.cheat.sit()
        world.later(world.random.uniform(0, world.plan.tick_s), self._tick, self.table)

    def _tick(self, table):
        if table is self.table and not self.gone:
            if self.up:
                self.call("tick")
            self.world.later(self.world.plan.tick_s, self._tick, table)

    def _stop(self, noticed_s):
        self.up, self._held_up, self.fuse = False, None, None
        if not self.watching:
            for other in self.world.plan.members:
                self.world.network.hang_up(self.number, other, noticed_s)

    def _leave(self):
        self.gone = True
        # A node that leaves in good order lets its last messages out first.
        self.up = False
        self.world.later(2 * self.world.plan.latency_s, self._stop, 0.01)

    def _carry_out(self):
        """False if the node did not live through it."""
        world, life, last = self.world, self.lives[-1], None
        for effect in self.table.drain():
            if self.fuse:
                left, down_s = self.fuse
                if not left:
                    self.crash(down_s)
                    return False
                self.fuse = left - 1, down_s
            kind = type(effect)
            if kind is Send:
                envelope = effect.envelope
                if self.cheat:
                    envelope = self.cheat.send(effect.member, envelope)
                elif envelope is not last:
                    last = envelope
                    life.sent.append((envelope.SerializeToString(), world.now, len(self.table.transcript)))
                if envelope is not None:
                    world.network.send(self.number, effect.member, envelope)
            elif kind is Show:
                life.shown.append(effect)
                world.shown(self, effect)
            elif kind is Save:
                self.journal.append(effect.entry)
                self._written_at = world.now
                if effect.durable:
                    self._durable = len(self.journal)
            elif kind is Finish:
                self._finish(effect.verdict)
            else:
                world.tell(f"{self.name} halts: {effect.why}")
                self.halt = effect
                self._leave()
                return False
        return True

    def _finish(self, verdict):
        world = self.world
        assert self.verdict is None, f"{self.name} ended twice"
        if not self.watching:
            self.record = write_record(replace(verdict, ended_at_ms=round(1000 * world.now)), self.signer)
            self.heard_for_s = {other: world.heard_for_s(self.number, other) for other in world.plan.members}
        self.verdict, self.ended_at, self.waited_s = verdict, world.now, world.now - self.moved_at
        if world.plan.gentle:
            self.fuse = None
        world.ended(self)


class Watcher(Node):
    """It is fed by one member at a time, and turns to another when that one stops."""

    source = None

    def call(self, method, *args):
        if method == "tick" and not (self.source and self.source.up):
            if self.source:
                super().call("unlink", self.source.number)
            ready = (node for node in self.world.honest if node.up and node.table.transcript.step)
            self.source, self._fed = next(ready, None), None
            if self.source:
                self.feed(with_status=True)
        super().call(method, *args)
        assert not self.lives[-1].sent, "a watcher spoke"

    def feed(self, with_status):
        member, table = self.source.number, self.source.table
        if self._fed is None or self._fed[0] is not table:
            if not table.transcript.step:
                return
            self._fed = table, 0
            self.call("link", member)
            self.call("receive", member, relay.start(table.transcript))
        for start in range(self._fed[1], len(table.transcript), limits.ACTIONS_A_MESSAGE):
            actions = table.transcript.actions(start, start + limits.ACTIONS_A_MESSAGE)
            self.call("receive", member, Envelope(actions=Actions(actions=actions)))
        self._fed = table, len(table.transcript)
        if with_status:
            self.call("receive", member, Envelope(status=table.status()))
