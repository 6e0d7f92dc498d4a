"""What lies under a `Link`: calls that are answered, refused or lost, and streams that behave as TCP's do."""

import asyncio
import contextvars
import random
from collections import deque
from types import SimpleNamespace

import grpc

from briscola_node.net.link import METHOD
from briscola_node.net.tls import REACH_S, NobodyListens, Unreached

TABLE, MATCH = "table", "match"
# Which of the two a task is calling for. A cut can hold up one and not the other.
CALLING_FOR = contextvars.ContextVar("calling_for", default=TABLE)
PING_S = 1.5
KEEPALIVE_S = 4.0, 4.0 + PING_S  # gRPC drops a connection whose pings get no answer for between these two times.


class End:
    """One end of a stream, with the methods of gRPC's that a node uses."""

    def __init__(self, network, laptop, kind):
        self._network, self.laptop, self.kind = network, laptop, kind
        self.process = laptop.process
        self.other = self.timeout = self._reader = None
        self.closed = self._sending = False
        self._outbox, self._inbox = [], deque()

    def peer(self):
        return self.other.laptop.address

    async def read(self):
        """None at the stream's end."""
        while not self._inbox:
            self._reader = self.process.create_future()
            await self._reader
        return self._inbox.popleft() if self._inbox[0] is not None else None

    async def write(self, data):
        if self.closed:
            raise asyncio.InvalidStateError
        self._outbox.append(data)
        self.send()

    async def done_writing(self):
        await self.write(None)

    def close(self):
        if not self.closed:
            self.closed = True
            self._outbox.append(None)
            self.send()

    def time_out(self):
        """The other end is told nothing. It has a timer of its own."""
        self.closed, self._network.timed_out_at = True, self._network.timeline.now
        self._outbox.clear()
        self._take([None])

    def send(self):
        if self._outbox and not self._sending:
            self._sending = True
            self._network.timeline.after(self._network.delay_s(self.laptop, self.other.laptop), self._arrive)

    def _arrive(self):
        self._sending = False
        if self._network.carries(self.laptop, self.other.laptop, self.kind):
            sent, self._outbox = self._outbox, []
            self.other._take(sent)

    def _take(self, messages):
        self._inbox.extend(messages)
        if self._reader and not self._reader.done():
            self._reader.set_result(None)


@grpc.aio.StreamStreamCall.register
class CallingEnd(End):
    """A `Link` tells by the type that this end must say when it has done writing."""

    cancel = End.close


class Network:
    """A cut holds data up. If it ends in time the data arrives late, and otherwise the stream breaks."""

    def __init__(self, timeline, seed, latency_s):
        self.timeline, self._seed, self._latency_s = timeline, seed, latency_s
        self._chances = {}
        self.laptops = {}  # By address.
        self._cuts = []  # Each is (from, to, kind).
        self._ends = []
        self.timed_out_at = 0.0  # When an end last did. That can be a moment after its fault is over.

    def delay_s(self, sender, receiver):
        return self._latency_s * self._chance(sender, receiver).uniform(0.5, 1.5)

    def carries(self, sender, receiver, kind):
        return sender.online and receiver.online and (sender, receiver, kind) not in self._cuts

    def cut(self, ways):
        self._cuts += ways
        self.review()

    def mend(self, ways):
        for way in ways:
            self._cuts.remove(way)
        self.review()

    def close_streams_of(self, process):
        """A system does so for a program that has ended, or says so once it has started again."""
        for end in self._ends:
            if end.process is process:
                end.close()

    def review(self):
        """Call it whenever `carries` may have changed."""
        self._ends = [end for end in self._ends if not (end.closed and end.other.closed)]
        for end in self._ends:
            end.send()
            if not self._both_ways(end.laptop, end.other.laptop, end.kind):
                patience_s = self._chance(end.laptop, end.other.laptop).uniform(*KEEPALIVE_S)
                end.timeout = end.timeout or self.timeline.after(patience_s, self._break, end)
            elif end.timeout:
                end.timeout.cancel()
                end.timeout = None

    async def serve(self, name, handler, host, port, *options, **named):
        """Stands for `net.server.serve`."""
        laptop = asyncio.get_running_loop().owner
        laptop.listener = handler.service(SimpleNamespace(method=METHOD)).stream_stream

        async def stop(grace_s):
            laptop.listener = None

        return SimpleNamespace(stop=stop), port

    async def reach(self, addresses, pin=b""):
        """Stands for `net.tls.reach`. Like TCP, it tries once more after a second."""
        caller, callee, kind = asyncio.get_running_loop().owner, self.laptops[addresses[0]], CALLING_FOR.get()
        for wait_s in (1.0, REACH_S - 1.0):
            await asyncio.sleep(2 * self.delay_s(caller, callee))
            if self._both_ways(caller, callee, kind):
                if callee.listener is None:
                    raise NobodyListens("Nothing listens there.")
                channel = lambda: self._channel(caller, callee)  # noqa: E731
                return SimpleNamespace(address=callee.address, certificate_hash=callee.pin, channel=channel)
            await asyncio.sleep(wait_s)
        raise Unreached("It does not answer.")

    def _channel(self, caller, callee):
        """Its streams fail one by one, which is worse than a real connection's do."""

        async def close():
            pass

        def call():
            return self._connect(caller, callee, CALLING_FOR.get())

        return SimpleNamespace(stream_stream=lambda method: call, close=close)

    def _connect(self, caller, callee, kind):
        near, far = CallingEnd(self, caller, kind), End(self, callee, kind)
        near.other, far.other = far, near
        self._ends += near, far
        if callee.listener:
            answering = callee.process.create_task(callee.listener(None, far), context=contextvars.Context())
            answering.add_done_callback(lambda task: far.close())
        else:
            far.close()
        return near

    def _both_ways(self, one, other, kind):
        return self.carries(one, other, kind) and self.carries(other, one, kind)

    def _chance(self, sender, receiver):
        """Each way has its own. A node may go through its peers in a set's order, which differs between processes."""
        if (sender, receiver) not in self._chances:
            self._chances[sender, receiver] = random.Random(f"{self._seed} {sender} {receiver}")
        return self._chances[sender, receiver]

    def _break(self, end):
        """The other end follows by its own timer, or when its next ping is answered with a reset."""
        end.time_out()
        self.timeline.after(self._chance(end.other.laptop, end.laptop).uniform(0, PING_S), end.other.time_out)
