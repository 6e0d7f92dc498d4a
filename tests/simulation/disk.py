"""A node's journal: what is on disk, what is on its way there, and what an accident takes from it."""

from collections import deque

from briscola.v1.transcript_pb2 import Action


class Disk:
    def __init__(self, world, seats):
        self._world, self._seats = world, seats
        self.journal = []
        self._writes = deque()  # Begun, oldest first. Each is a function that makes it take effect.
        self.forgotten = set()  # The payloads of the node's own actions and stops that the disk has lost.
        self.lost_a_seed = False

    def write(self, take_effect, done):
        if not self._world.plan.disk_s:
            take_effect()
            done()
            return
        self._writes.append(take_effect)
        self._world.later(self._world.plan.disk_s, self._land, self._writes, done)

    def lose_power(self):
        """Some of the writes under way get there, in order. Returns how many did not."""
        writes, self._writes = self._writes, deque()
        for _ in range(self._world.random.randint(0, len(writes)) if writes else 0):
            writes.popleft()()
        return len(writes)

    def lose_tail(self, count):
        """As a damaged log or a restored backup does. Returns the steps and seats of the lost own actions."""
        lost, places = self.journal[-count:], []
        del self.journal[-count:]
        for entry in lost:
            action = Action.FromString(entry.action.payload)
            if entry.HasField("action") and action.seat in self._seats:
                self.forgotten.add(entry.action.payload)
                places.append((action.step, action.seat))
            elif entry.HasField("stop"):
                self.forgotten.add(entry.stop.payload)
            self.lost_a_seed |= entry.HasField("seed")
        return places

    def _land(self, writes, done):
        if writes is self._writes:
            writes.popleft()()
            done()
