"""One match on a fake clock and network. Everything in it follows from the plan, so a run can be told again."""

import math
from contextlib import contextmanager, nullcontext
from heapq import heappop, heappush
from itertools import count, product
from random import Random

from briscola.v1.game_pb2 import Settings
from briscola.v1.transcript_pb2 import Charter
from briscola_node.deal.group import Group
from briscola_node.game.settings import with_defaults
from briscola_node.match.charter import CheckedCharter
from briscola_node.refusal import fill
from briscola_node.rules import CARDS
from briscola_node.signing import Signer
from briscola_node.versions import CHARTER_VERSION
from tests.simulation.company_cheats import ALL_CHEATS
from tests.simulation.network import KEEPALIVE_S, Network
from tests.simulation.node import Node, Watcher
from tests.simulation.people import People
from tests.simulation.plan import NAMES
from tests.simulation.standins import CHEAP_GROUP, cheapened
from tests.simulation.story import Story

REAL_GROUP = Group(CARDS)
MOST_EVENTS = 100_000
# From the end of an outage until the members hear each other again: a new link, and a heartbeat each way.
RECONNECTING_S = 2.0


@contextmanager
def staged(plan, telling=False):
    """A world with its match just begun."""
    with nullcontext() if plan.real else cheapened():
        yield World(plan, telling)


def draw_up(plan, signers, random):
    settings = Settings(seats=len(plan.holders), couples=plan.couples, rounds=plan.rounds, rules=plan.rules)
    settings.turn_time_ms, settings.grace_ms = round(1000 * plan.turn_s), round(1000 * plan.grace_s)
    settings.signals, settings.room = plan.signals, plan.room
    if plan.stand_in:
        settings.stand_in = "greedy"
    settings = with_defaults(settings)
    version = 1 + bool(settings.requires) if plan.older else CHARTER_VERSION
    charter = Charter(protocol_version=version, table_id=random.randbytes(16), settings=settings)
    for name, signer in zip(NAMES, signers, strict=False):
        charter.members.add(key=signer.key, name=name)
    for seat, member in enumerate(plan.holders):
        nonce, nth = random.randbytes(16), plan.holders[: seat + 1].count(member)
        name = NAMES[member] if nth == 1 else f"{NAMES[member]} {nth}"
        kind = "guest" if seat in plan.guests else "player"
        charter.seats.add(name=name, key=signers[member].for_seat(nonce).key, nonce=nonce, member=member, kind=kind)
    return CheckedCharter.read(charter.SerializeToString())


class World:
    def __init__(self, plan, telling=False, signers=None, charter=None):
        """A continued match is given its `charter`, and the `signers` of its members."""
        self.plan, self.now = plan, 0.0
        # Deals, players and cheats have dice of their own, so that one more message does not change the cards.
        self.random, self._players = self.dice("world"), self.dice("players")
        self.group = REAL_GROUP if plan.real else CHEAP_GROUP
        self._agenda, self._serials = [], count()
        signers = signers or [Signer(self.random.randbytes(32)) for _ in plan.members]
        self.charter = charter or draw_up(plan, signers, self.random)
        self.story = Story(self) if telling else None
        self.network = Network(self)
        self.nodes = [Node(self, member, NAMES[member], signers[member]) for member in plan.members]
        for plot in plan.plots:
            self.nodes[plot.member].cheat = ALL_CHEATS[plot.cheat](self.nodes[plot.member], plot.from_step)
        self.honest = [node for node in self.nodes if not node.cheat]
        self.watcher = None
        self.earlier = {}  # Of a continued match: each member's records of the parts before, by its key.
        self.decide = self._decide_at_random  # A test may put its own players here.
        self.resigners = set()
        self.stop_due_at = math.inf  # When somebody first gave the seats a reason to give up their seeds.
        self.stirred_at = 0.0  # The last action, ending or end of a fault.
        self.faulted = False
        self.away_s = dict.fromkeys(plan.members, 0.0)  # All of each member's outages together.
        cues = [(fault.after, fault.delay_s, getattr(self, fault.kind), fault.args) for fault in plan.faults]
        self._cues = [cue for cue in cues if isinstance(cue[0], int)]
        self._moments = [cue for cue in cues if isinstance(cue[0], str)]
        self._cues += [(after, 0, self.move, (seat, "resign")) for seat, after in plan.resigns]
        self.people = People(self)
        self._cues += [(wish.after, 0, self.people.take_break, (wish,)) for wish in plan.breaks]
        if plan.watcher_after is not None:
            self._cues.append((max(1, plan.watcher_after), 0, self.watch, ()))
        self._lull_due, self._lull = False, None
        if plan.lull_after is not None:
            self._cues.append((plan.lull_after, 0, setattr, (self, "_lull_due", True)))
        self._cues.sort(key=lambda cue: -cue[0])
        self.later(0, self._begin)

    def dice(self, purpose):
        return Random(f"{purpose} {self.plan.seed}")

    def at(self, time, call, *args):
        heappush(self._agenda, (time, next(self._serials), call, args))

    def later(self, delay_s, call, *args):
        heappush(self._agenda, (self.now + delay_s, next(self._serials), call, args))

    def run_until(self, condition, within_s=600):
        limit = self.now + within_s
        while not condition():
            assert self._agenda and self._agenda[0][0] <= limit, f"it did not happen within {within_s} s"
            self.now, _, call, args = heappop(self._agenda)
            call(*args)

    def run_for(self, seconds):
        rung = []
        self.later(seconds, rung.append, True)
        self.run_until(lambda: rung, seconds)

    def run(self):
        """Until every honest node has ended, or nothing has happened for longer than any rule allows."""
        # A seat may be waited for, then the votes of the others, and then a node without a seat gives up.
        patience_s = 2 * self.plan.longest_wait_s + 2 * len(self.nodes) * self.plan.grace_s + 15
        agenda, self.stirred_at = self._agenda, max(self.stirred_at, self.now)
        while agenda and self.now - self.stirred_at < patience_s and self.unfinished():
            assert next(self._serials) < MOST_EVENTS, "the nodes chatter without end"
            for _ in range(16):
                if agenda:
                    self.now, _, call, args = heappop(agenda)
                    call(*args)
        return self

    def unfinished(self):
        return [node for node in (*self.honest, self.watcher) if node and not node.done]

    def holder(self, seat):
        return self.nodes[self.plan.holders[seat]]

    def move(self, seat, word, turn=None):
        self.holder(seat).call("move", seat, word, turn)

    def watch(self):
        if any(node.up and node.replica.transcript.step for node in self.honest):
            self.watcher = Watcher(self, None, "The watcher", Signer(self.random.randbytes(32)), watching=True)
            self.watcher.start()
            self.watcher.call("tick")

    # Faults. One that lasts for None seconds is for the test to end, and math.inf is for good.

    def crash(self, member, lasting_s=None, after_effects=None, losing=0):
        node = self.nodes[member]
        if node.up and after_effects is None:
            node.crash(lasting_s, None, losing)
        elif node.up:
            node.fuse = after_effects, lasting_s, None, losing

    def freeze(self, member, lasting_s=None, timing_out=True):
        node = self.nodes[member]
        if node.up:
            node.freeze()
            self.outage([member], lasting_s, node.thaw)
            for other in self.plan.members if timing_out else ():
                self.later(KEEPALIVE_S, self.network.time_out, member, other)

    def cut(self, these, those, lasting_s=None, timing_out=True):
        self._sever(these, those, lasting_s, timing_out, self._cut_off(these, those))
        self._sever(those, these, lasting_s, timing_out, ())

    def mute(self, these, those, lasting_s=None, timing_out=True):
        """A partition in one direction."""
        self._sever(these, those, lasting_s, timing_out, self._cut_off(these, those))

    def storm(self, loss, duplication, delay_s, lasting_s):
        self.tell(f"a storm loses {loss:.0%} of messages, doubles {duplication:.0%} and delays by up to {delay_s} s")
        self.network.storms.append((loss, duplication, delay_s))
        self.outage(self.plan.members, lasting_s + delay_s)
        self.later(lasting_s, self._calm, (loss, duplication, delay_s))

    def outage(self, members, lasting_s, end=None, *args):
        """Count a fault against the members that it takes away, and arrange its end."""
        self.faulted = True
        for member in members:
            self.away_s[member] += math.inf if lasting_s is None else lasting_s + RECONNECTING_S
        if lasting_s is not None and lasting_s < math.inf:
            self.stirred_at = max(self.stirred_at, self.now + lasting_s)
            if end:
                self.later(lasting_s, end, *args)

    def _sever(self, these, those, lasting_s, timing_out, away):
        self.tell(f"nothing gets from {self._listed(these)} to {self._listed(those)}")
        for a, b in product(these, those):
            self.network.cut(a, b)
            if timing_out:
                self.later(KEEPALIVE_S, self.network.time_out, a, b)
        self.outage(away, lasting_s, self._mend, these, those)

    def _cut_off(self, these, those):
        """Who is away in a partition: one node that loses all the rest and has under half the seats; else both ends."""
        for few, rest in ((these, those), (those, these)):
            lone = len(few) == 1 and len(rest) == len(self.nodes) - 1 > 1
            if lone and 2 * self.plan.holders.count(few[0]) < len(self.plan.holders):
                return few
        return (*these, *those)

    # What the nodes report.

    def tell(self, line):
        if self.story:
            self.story.add(line)

    def progress(self, actions):
        self.stirred_at = max(self.stirred_at, self.now)
        while self._cues and self._cues[-1][0] <= actions:
            _, delay_s, call, args = self._cues.pop()
            self.later(delay_s, call, *args)

    def shown(self, node, show):
        if self.story:
            self.story.shown(node, show)
        if show.to >= 0 and show.event.HasField("turn"):
            turn = show.event.turn
            word = (node.cheat and node.cheat.decide(turn)) or self.decide(turn)
            if word:
                self.later(self.random.random() * 0.02, self._answer, node, node.replica, show.to, word, turn.id)
        elif show.event.HasField("played") and show.event.played.seat in node.seats:
            self.people.played(show.event.played.seat)

    def resigned(self, seat):
        self.tell(f"{self.charter.names[seat]} resigns")
        self.resigners.add(seat)
        self.stop_due_at = min(self.stop_due_at, self.now)

    def ended(self, node):
        self._strike("ending")
        self.stirred_at = max(self.stirred_at, self.now)
        if self.story:
            said = " ".join(fill(text.id, text.values) for text in node.verdict.explanation)
            self.tell(f"{node.name} closes the match: {said}")

    def heard_for_s(self, a, b):
        """How long a has had a working two-way path to b, which has not ended: direct, or through one honest node."""
        if a == b or self.nodes[b].verdict:
            return 0
        steady = self.network.steady_since
        between = [node.number for node in self.honest if node.number not in (a, b) and not node.verdict]
        return max(0, self.now - min([steady(a, b), *(max(steady(a, c), steady(c, b)) for c in between)]))

    def _begin(self):
        for node in self.nodes:
            node.start()
        for a, b in product(self.plan.members, repeat=2):
            if a < b:
                self.later(self.random.uniform(0.001, 0.02 if a else 0.001), self.network.dial, a, b)
        self._strike("charter")

    def _decide_at_random(self, turn):
        plan, chance = self.plan, self._players.random
        if self._lull_due:
            self._lull_due, self._lull = False, turn.id
        if plan.turn_s and (turn.id == self._lull or chance() < plan.dawdles):
            return None
        if "accept" in turn.legal:
            return "accept" if chance() < plan.accepts else "decline"
        if "pass" in turn.legal:  # Bids at random would reach 120 in nearly every auction.
            return "pass" if chance() < 0.55 else self._players.choice(turn.legal[: 4 if chance() < 0.9 else None])
        return "offer_draw" if turn.can_offer_draw and chance() < plan.offers else self._players.choice(turn.legal)

    def _answer(self, node, replica, seat, word, turn):
        if node.replica is replica:
            node.call("move", seat, word, turn)

    def _strike(self, moment):
        for _, delay_s, call, args in (cue for cue in self._moments if cue[0] == moment):
            self.later(delay_s, call, *args)
        self._moments = [cue for cue in self._moments if cue[0] != moment]

    def _mend(self, these, those):
        self.tell(f"messages get from {self._listed(these)} to {self._listed(those)} again")
        for a, b in product(these, those):
            self.network.mend(a, b)

    def _calm(self, storm):
        self.tell("the storm passes")
        self.network.storms.remove(storm)

    def _listed(self, members):
        return " and ".join(NAMES[member] for member in members)
