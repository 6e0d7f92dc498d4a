"""Links between members, and all that can go wrong with them."""

import math
from collections import Counter, defaultdict
from itertools import count

KEEPALIVE_S = 2.5


def pair(a, b):
    return (a, b) if a < b else (b, a)


class Network:
    def __init__(self, world):
        self._world, self._random = world, world.random
        self._links = {}  # By pair: a serial, so that nothing sent on an old link arrives on a new one.
        self._serials = count()
        self._cuts = Counter()  # By direction.
        self._last_arrival = defaultdict(float)
        self._troubled_until = defaultdict(float)  # By pair: the last time that it lost or held up a message.
        self.storms = []  # Each is the chance of a loss, the chance of a duplicate, and the longest delay.
        self.loses = None  # A scene may put a function here, which says which messages from a to b get lost.

    def dial(self, a, b):
        ends = self._world.nodes[a], self._world.nodes[b]
        if pair(a, b) in self._links or self._cuts[a, b] or self._cuts[b, a]:
            return
        for caller, callee in (ends, ends[::-1]):
            if caller.up and callee.port_closed:
                caller.call("note_down", callee.number, self._world.now)
        if not all(end.up for end in ends):
            return
        self._links[pair(a, b)] = next(self._serials)
        self._trouble(a, b, self._world.now)
        ends[0].call("link", b)
        if pair(a, b) in self._links:
            ends[1].call("link", a)

    def redial(self, member):
        for other in self._world.plan.members:
            if other != member:
                self._world.later(self._random.uniform(0.01, 0.4), self.dial, member, other)

    def hang_up(self, a, b, noticed_s=0.01):
        if self._links.pop(pair(a, b), None) is not None:
            self._world.later(noticed_s, self._notice, a, b)
            self._world.later(noticed_s, self._notice, b, a)

    def cut(self, a, b):
        """Nothing more gets from a to b."""
        self._cuts[a, b] += 1

    def mend(self, a, b):
        self._cuts[a, b] -= 1
        self._trouble(a, b, self._world.now)
        self._world.later(self._random.uniform(0.01, 0.4), self.dial, a, b)

    def time_out(self, a, b):
        """The transport's keepalive gives up on a link that is still dead."""
        if self._cuts[a, b] or not self._world.nodes[a].up:
            self.hang_up(a, b)

    def send(self, a, b, envelope):
        world, link = self._world, self._links.get(pair(a, b))
        if link is None or self._cuts[a, b] or (self.loses and self.loses(a, b, envelope)):
            return
        arrival = world.now + world.plan.latency_s * (0.5 + self._random.random())
        if not self.storms:
            arrival = self._last_arrival[a, b] = max(arrival, self._last_arrival[a, b])
            world.at(arrival, self._deliver, a, b, link, envelope)
            return
        loss, duplication, delay_s = self.storms[-1]
        if self._random.random() < loss:
            self._trouble(a, b, world.now)
            return
        for _ in range(1 + (self._random.random() < duplication)):
            late = arrival + delay_s * self._random.random() ** 3
            if late - arrival > 0.25:
                self._trouble(a, b, late)
            world.at(late, self._deliver, a, b, link, envelope)

    def steady_since(self, a, b):
        """Since when the two have been running, and their link has carried everything promptly both ways."""
        ends = self._world.nodes[a], self._world.nodes[b]
        if pair(a, b) not in self._links or self._cuts[a, b] or self._cuts[b, a] or not all(end.up for end in ends):
            return math.inf
        return max(self._troubled_until[pair(a, b)], ends[0].up_since, ends[1].up_since)

    def _trouble(self, a, b, until):
        self._troubled_until[pair(a, b)] = max(until, self._troubled_until[pair(a, b)])

    def _deliver(self, a, b, link, envelope):
        if self._links.get(pair(a, b)) == link and not self._cuts[a, b]:
            self._world.nodes[b].call("receive", a, envelope)

    def _notice(self, member, other):
        if pair(member, other) not in self._links:
            self._world.nodes[member].call("unlink", other)
            if self._world.nodes[other].port_closed:
                self.dial(member, other)
