"""A node around a real Replica: its disk, its players, and the ways in which it stops."""

import math
from dataclasses import dataclass, field, replace

from briscola.v1.table_pb2 import Actions, Envelope
from briscola_node import limits
from briscola_node.game.needs import parse_move
from briscola_node.match.effects import Halt, Save, Show
from briscola_node.match.peers import forwarding, pausing
from briscola_node.match.record import as_entries, write_record
from briscola_node.match.replica import Replica
from briscola_node.refusal import Refusal
from briscola_node.service.matches.effect_loop import EffectLoop
from tests.simulation.disk import Disk
from tests.simulation.network import KEEPALIVE_S

FLUSH_S = 1.0


@dataclass
class Life:
    """What a node did between a start and a crash."""

    replica: Replica
    shown: list = field(default_factory=list)
    # Each envelope's bytes, with the time and with how many actions the node then held.
    sent: list = field(default_factory=list)


class Node:
    """It feeds its Replica as a real node does, and has the real EffectLoop carry out the effects."""

    def __init__(self, world, number, name, signer, watching=False):
        self.world, self.number, self.name, self.signer, self.watching = world, number, name, signer, watching
        self.seats = () if watching else world.charter.seats_of(number)
        self.cheat, self._dice = None, world.dice(name)
        self.replica, self._loop, self.lives = None, None, []
        self.up, self.up_since, self.gone = False, 0.0, False
        self.port_closed = False  # It has stopped, on a machine that still answers.
        self.disk, self._down_since, self._flushed_at = Disk(world, self.seats), 0.0, 0.0
        self.sown = {}  # Its seeds, by seat and round, whatever has become of its disk.
        self.fuse = None  # The effects left until it crashes, and then the arguments of the crash.
        self._held_up = None  # What waits for a frozen node.
        self.verdict = self.record = self.halt = self.ended_at = self.left_at = None
        self.moves = {}  # The words that the node accepted from its players, by turn and seat.
        self._unsaved_moves = {}
        self.refusals = []
        self.heard_for_s, self.waited_s = {}, 0.0  # As things stood when it ended.
        self.heard_when_voting = {}  # The same, by each vote that it has cast.
        self._place, self.moved_at = None, 0.0

    @property
    def journal(self):
        return self.disk.journal

    @property
    def final_replica(self):
        """The one that it ended with, which a restart after the ending does not replace."""
        ended = (life.replica for life in self.lives if self.verdict and life.replica.verdict is self.verdict)
        return next(ended, self.replica)

    @property
    def done(self):
        return self.gone or self.verdict is not None

    def events(self, kind, seat=None):
        """The events of one kind that a seat's client, or a seatless one, has had since the node last started."""
        viewer = (-1, seat if seat is not None else self.seats[0] if self.seats else -2)
        return [getattr(event, kind) for event, to in self.lives[-1].shown if to in viewer and event.HasField(kind)]

    def start(self):
        self._boot()
        self.call("begin")

    def restart(self, longer_s=0):
        """It finds that it was down `longer_s` more than the world's clock says, which spares a test the wait."""
        if self.up or self.gone or self._held_up is not None:
            return
        self.world.tell(f"{self.name} starts again, from {len(self.journal)} journal entries")
        self._boot()
        entries = [*self.journal, *(as_entries(self.record) if self.record else ())]
        self.call("restore", entries, self.world.now - self._down_since + longer_s)
        self.world.network.redial(self.number)

    def crash(self, down_s=None, noticed_s=None, losing=0):
        """Without `down_s` it stays down until somebody restarts it. Its disk loses the last `losing` entries."""
        world = self.world
        self._loop.stop()
        world.tell(f"{self.name} crashes, and loses {self.disk.lose_power()} writes")
        if losing and self.journal:
            world.tell(f"{self.name}'s journal loses its last {losing} entries")
            for place in self.disk.lose_tail(losing):
                self.moves.pop(place, None)
        self._unsaved_moves, self._down_since = {}, world.now
        world.outage([self.number], down_s)
        # A killed process closes its links at once. A power cut is noticed only when they time out.
        self._stop(noticed_s or world.random.choice((0.01, 0.01, KEEPALIVE_S)))
        # A real node keeps the journal of a proved ending for the grace time, for members that lack its last words.
        useful = not self.verdict or (not self.verdict.gave_up and (down_s or 0) < world.plan.grace_s)
        if down_s == math.inf or not useful:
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
        replica, now = self.replica, self.world.now
        if method in ("link", "unlink"):
            self._loop.forget_statuses(args[0])
        if method in ("move", "signal", "work") and self._loop.waiting:
            self.world.later(self.world.plan.disk_s, self._call_again, replica, method, args)
            return
        step = replica.transcript.step
        try:
            getattr(replica, method)(*args, now)
        except Refusal as refusal:
            if method not in ("move", "signal"):
                raise
            self.refusals.append(refusal)
            return
        if method == "move" and args[1] == "resign":
            self.world.resigned(args[0])
        elif method == "move" and parse_move(args[1]) not in pausing.WORDS:
            self._unsaved_moves[step, args[0]] = args[1]
        if method == "tick" and now - self._flushed_at > FLUSH_S:
            self._flushed_at = now
            self._loop.flush()
        self._go_on(replica, method)

    def _call_again(self, replica, method, args):
        if replica is self.replica:
            self.call(method, *args)

    def _go_on(self, replica, method):
        now = self.world.now
        if not self._carry_out():
            return
        if self.world.plan.busy and self.world.random.random() < self.world.plan.busy:
            self.world.later(0.002, self.call, "work")
        else:
            more = True
            while more and not self._loop.waiting:
                more = replica.work(now)
                if not self._carry_out():
                    return
        self._afterwards(replica, now, method)

    def _afterwards(self, replica, now, method):
        place = replica.transcript.step, replica.evidence.stopping, len(replica.transcript)
        if place != self._place:
            if self._place is None or place[:2] != self._place[:2]:
                self.moved_at = now
            self._place = place
            self.world.progress(place[2])
        if self._loop.waiting:
            return
        if self.cheat:
            self.cheat.scheme(method == "tick")
        if self.world.watcher and self.world.watcher.source is self:
            self.world.watcher.feed(method == "tick" or self.verdict is not None)
        if (
            replica.verdict
            and not (self.world.plan.staying or (self.cheat and self.cheat.stays))
            and replica.farewell_done(now)
        ):
            self.leave()

    def _boot(self):
        world = self.world
        self.replica = Replica(
            world.charter,
            self.signer,
            world.group,
            self._dice.randbytes,
            world.now,
            watching=self.watching,
        )
        self.replica.attend(self.number in world.plan.attended)
        self._loop = EffectLoop(Outlets(self))
        self.lives.append(Life(self.replica))
        self.up, self.up_since, self._place, self.port_closed = True, world.now, None, False
        if self.cheat:
            self.cheat.sit()
        world.later(world.random.uniform(0, world.plan.tick_s), self._tick, self.replica)

    def _tick(self, replica):
        if replica is self.replica and not self.gone:
            if self.up:
                self.call("tick")
            self.world.later(self.world.plan.tick_s, self._tick, replica)

    def _stop(self, noticed_s):
        self.up, self._held_up, self.fuse = False, None, None
        self.port_closed = noticed_s < KEEPALIVE_S
        if not self.watching:
            for other in self.world.plan.members:
                self.world.network.hang_up(self.number, other, noticed_s)

    def leave(self):
        self.gone, self.left_at = True, self.world.now
        # A node that leaves in good order lets its last messages out first.
        self.up = False
        self.world.later(2 * self.world.plan.latency_s, self._stop, 0.01)

    def _carry_out(self):
        """False if the node did not live through it."""
        if effects := self.replica.drain():
            for effect in effects:
                if type(effect) is Save and effect.entry.HasField("seed"):
                    self.sown[effect.entry.seed.seat, effect.entry.seed.round] = effect.entry.seed.seed
                elif type(effect) is Save and effect.entry.vote.payload:
                    heard = {other: self.world.heard_for_s(self.number, other) for other in self.world.plan.members}
                    self.heard_when_voting[effect.entry.vote.payload] = heard
            self._loop.carry_out(effects)
        if self._unsaved_moves and self.up and not self._loop.waiting:
            self.moves |= self._unsaved_moves
            self._unsaved_moves = {}
        return self.up

    def survives_an_effect(self):
        if self.fuse:
            left, *how = self.fuse
            if not left:
                self.crash(*how)
                return False
            self.fuse = left - 1, *how
        return True

    def write(self, take_effect):
        loop, replica = self._loop, self.replica

        def done():
            if self._held_up is not None and replica is self.replica:
                self.world.later(self.world.plan.tick_s, done)
            elif self.up and replica is self.replica:
                loop.written()
                if self.world.plan.disk_s and self.up:
                    self._go_on(replica, "written")

        self.disk.write(take_effect, done)

    def finish(self, verdict):
        world = self.world
        if self.verdict:
            assert len(self.lives) > 1, f"{self.name} ended twice"
            return  # It restarted after its ending, and its record stands.
        if not self.watching:
            self.record = write_record(replace(verdict, ended_at_ms=round(1000 * world.now)), self.signer)
            self.heard_for_s = {other: world.heard_for_s(self.number, other) for other in world.plan.members}
        self.verdict, self.ended_at, self.waited_s = verdict, world.now, world.now - self.moved_at
        world.ended(self)


class Outlets:
    """Where a node's effects go. It may crash before any of them."""

    def __init__(self, node):
        self._node, self._world = node, node.world
        self._last_sent = None

    def send(self, member, envelope):
        node, world = self._node, self._world
        if not node.survives_an_effect():
            return
        if node.cheat:
            envelope = node.cheat.send(member, envelope)
        elif envelope is not self._last_sent:
            self._last_sent = envelope
            node.lives[-1].sent.append((envelope.SerializeToString(), world.now, len(node.replica.transcript)))
        if envelope is not None:
            world.network.send(node.number, member, envelope)

    def show(self, event, to):
        if self._node.survives_an_effect():
            self._node.lives[-1].shown.append(Show(event, to))
            self._world.shown(self._node, Show(event, to))

    def save(self, entries):
        if self._node.survives_an_effect():
            self._node.write(lambda: self._node.journal.extend(entries))

    def record(self, verdict):
        if self._node.survives_an_effect():
            self._node.write(lambda: self._node.finish(verdict))

    def halt(self, why, keep):
        self._world.tell(f"{self._node.name} halts: {why}")
        self._node.halt = Halt(why, keep)
        self._node.leave()


class Watcher(Node):
    """It is fed by one member at a time, and turns to another when that one stops."""

    source = None

    def freeze(self):
        super().freeze()
        self.source = None

    def thaw(self):
        self.up, self._held_up = True, None

    def call(self, method, *args):
        if method == "tick" and self.up and not (self.source and self.source.up):
            if self.source:
                super().call("unlink", self.source.number)
            ready = (node for node in self.world.honest if node.up and node.replica.transcript.step)
            self.source, self._fed = next(ready, None), None
            if self.source:
                self.feed(with_status=True)
        super().call(method, *args)
        assert not self.lives[-1].sent, "a watcher spoke"

    def feed(self, with_status):
        member, replica = self.source.number, self.source.replica
        if self.source._loop.waiting:  # As a real node does, it tells nobody of what is not yet on its disk.
            return
        if self._fed is None or self._fed[0] is not replica:
            if not replica.transcript.step:
                return
            self._fed = replica, 0
            self.call("link", member)
            self.call("receive", member, forwarding.start(replica.transcript))
        held, status = replica.for_watchers()
        for start in range(self._fed[1], held, limits.ACTIONS_A_MESSAGE):
            actions = replica.transcript.actions(start, min(held, start + limits.ACTIONS_A_MESSAGE))
            self.call("receive", member, Envelope(actions=Actions(actions=actions)))
        self._fed = replica, max(held, self._fed[1])
        if with_status:
            self.call("receive", member, Envelope(status=status))
