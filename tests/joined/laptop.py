"""One machine with one home, on which a real node is started, stopped and killed."""

import asyncio
import contextlib
import contextvars

from briscola.v1 import player_pb2 as pb
from briscola_node.refusal import Refusal
from briscola_node.service.api.player_service import PlayerService
from briscola_node.service.startup import open_node
from tests.joined.people import Person
from tests.joined.timeline import Process


class Laptop:
    """Its people use the node through the Player service alone, as a screen or a script does."""

    def __init__(self, world, number, name, home, folder):
        self.world, self.name, self.home, self.folder = world, name, home, folder
        self.address = f"127.0.0.{number + 2}:7000"  # Only a name: no socket is ever opened.
        self.online = True  # False while it is asleep or has no power.
        self.script = home.script
        self.owner_left = False  # Whether the owner has left the table, and means to resume.
        self.process = self.service = self.listener = self.key = self.pin = self._main = self._done = None
        self.people = {}  # By token.
        self.endings_seen = set()  # The ids of the matches whose end its owner was shown.
        folder.mkdir()

    def __repr__(self):
        return self.name

    @property
    def running(self):
        return self._main is not None

    @property
    def owner(self):
        """The owner's place at the newest table that it is at, if any."""
        return next((one for one in reversed(self.people.values()) if one.is_owner and not one.gone), None)

    # The machine and the program.

    def start(self, then):
        """Start the node if need be, and then run a coroutine function on it."""
        if not self.running:
            self.process, self.people = Process(self.world.timeline, self), {}
            self._main = self.spawn(self._run(then))
            self._main.add_done_callback(lambda task: self.kill())
        else:
            self.spawn(then())

    def spawn(self, coroutine):
        return self.process.create_task(coroutine, context=contextvars.Context())

    def kill(self):
        if self.running and not self.world.over:
            self.process.stop()
            self._main = self.service = self.listener = None
            self.people = {}
            self.world.network.close_streams_of(self.process)
            self.world.tell(f"{self}'s node is down")

    def quit(self):
        """As with Ctrl-C."""
        if self.running:
            self.service = None
            self._main.cancel()

    def finish(self):
        """As a script does after its match: the node stays a while for members that have yet to learn the ending."""
        self.service = None
        self._done.set()

    def set_online(self, online):
        self.online = online
        self.world.network.review()

    async def _run(self, then):
        self._done = asyncio.Event()
        async with open_node(self.folder, self.address, False, lambda name: self.world.bot) as node:
            self.key, self.pin = node.identity.signer.key, node.identity.certificate_hash
            self.service = PlayerService(node)
            self.spawn(then())
            await self._done.wait()

    # The owner's calls.

    async def call(self, method, **fields):
        """With the owner's token, unless another is given. Raises Refusal."""
        if self.service is None:
            raise Refusal("The node has stopped.")
        fields.setdefault("token", self.service.node.token)
        return await self.service.call(method, getattr(pb, f"{method}Request")(**fields))

    def ask(self, method, **fields):
        """The same from outside the node. Time passes until it has answered."""

        async def answer():
            try:
                return await self.call(method, **fields)
            except Refusal as refusal:
                return refusal

        task = self.spawn(answer())
        assert self.world.timeline.run_until(task.done, 60, step_s=0.005), f"{self} does not answer {method}."
        if isinstance(task.result(), Refusal):
            raise task.result()
        return task.result()

    def listen(self, ticket, *, owner):
        if ticket.token not in self.people or self.people[ticket.token].gone:
            self.people[ticket.token] = person = Person(self, ticket, owner)
            self.spawn(person.listen(self.service))

    async def leave(self):
        with contextlib.suppress(Refusal):
            for token in reversed(list(self.people)):
                await self.call("Leave", token=token)

    async def come_back(self):
        """As with `briscola resume`. A script that has nothing to resume exits."""
        try:
            unfinished = (await self.call("ListUnfinished")).matches
            tables = [table for table in (await self.call("ListOpenTables")).tables if table.lasting]
            if unfinished or (tables and not self.script):
                which = {"match_id": unfinished[0].match_id} if unfinished else {"table_id": tables[-1].table_id}
                self.listen((await self.call("ResumeTable", lasting=not self.script, **which)).ticket, owner=True)
                for table in (await self.call("ListOpenTables")).tables:
                    for client in table.clients if table.state != "stored" else ():
                        if client.kind == "guest":
                            self.listen(client.ticket, owner=False)
                self.world.tell(f"{self} has resumed")
                return
        except Refusal as refusal:
            self.world.tell(f"{self} cannot resume: {refusal}")
        if self.script and self.service:
            self.finish()
