"""The table's simulator: real state machines, on a network, a clock and matches that a seed controls.

A match here is only its outline: who has signed, who is there, whether it is paused, and how it ends. The matches'
own simulator covers the rest. Every node is watched by an `Oracle`, which fails the run if it signs what it should not.
"""

from collections import deque
from dataclasses import dataclass, field
from random import Random

from briscola.v1.keeping_pb2 import CallEnded, StoredTable, TablePerson, TableState
from briscola.v1.table_link_pb2 import Keeping
from briscola.v1.transcript_pb2 import Charter, Continuation, Seat
from briscola_node import versions
from briscola_node.match.peers.choice import Answer, Question
from briscola_node.table import effects
from briscola_node.table import state as ask
from briscola_node.table.commitment import MatchStatus
from briscola_node.table.machine import TableMachine
from tests.node.table.oracle import Oracle

TABLE_ID = bytes(range(16))
GRACE_S, SIGNING_S = 4.0, 6.0


@dataclass
class Match:
    call: bytes
    charter: object
    began_at: float
    signed: set = field(default_factory=set)
    paused: bool = False
    missing_s: float = 0.0
    ending: CallEnded | None = None


class Node:
    def __init__(self, world, name):
        self.world, self.name, self.key = world, name, name.encode().ljust(32, b".")
        self.machine, self.stored, self.match = None, None, None
        self.asleep, self.sent_away, self.lie = False, False, None
        self.oracle = Oracle(self)
        self.open_requests, self.answers = set(), {}

    @property
    def up(self):
        return self.machine is not None and not self.asleep

    def boot(self, stored):
        random = self.world.random
        self.machine = TableMachine(
            stored, lambda: Seat(key=random.randbytes(32), nonce=random.randbytes(16)), self.world.now
        )
        self.open_requests.clear()
        self.last_screen = None
        self.sent_away = False
        self.oracle.restarted()

    def person(self, name, kind="player", **fields):
        owner = kind == "player" or fields.pop("owner", False)
        own_id = ask.id_prefix(self.key) + ("" if owner else self.world.random.randbytes(4).hex())
        return TablePerson(id=own_id, name=name, kind=kind, node=self.key, owner=owner, **fields)

    def snapshot(self):
        machine = self.machine
        match = None if machine.match_status is MatchStatus.NONE else machine.match
        return StoredTable(node=self.key, table_id=TABLE_ID, state=machine.state, people=machine.people, match=match)

    def stop(self):
        self.machine, self.asleep = None, False
        for other in self.world.nodes:
            self.world.cut(self, other)

    def drain(self):
        if not (drained := self.machine.drain()):
            return
        for effect in drained:
            match effect:
                case effects.Send(key, message):
                    self.world.send(self, key, message)
                case effects.HangUp(key):
                    self.world.cut(self, self.world.by_key[key])
                case effects.Answer(number, refusal):
                    self.open_requests.remove(number)  # Each is answered once.
                    self.answers[number] = refusal
                case effects.Begin(charter, own):
                    self.oracle.check_signature(charter, own)
                    match = Match(own.call, charter, self.world.now)
                    self.match = self.world.matches.setdefault(charter.match_id, match)
                    self.match.signed.add(self.key)
                    self.stored = self.snapshot()
                    self.world.count("continued" if charter.message.HasField("continues") else "signed")
                    self.world.count("staked", bool(charter.settings.room))
                case effects.Dismiss():
                    self.world.count("dismissed")
            if self.machine is None:
                return
        self.oracle.check_state()


class World:
    def __init__(self, seed, names):
        self.random, self.now = Random(seed), 0.0
        self.nodes = [Node(self, name) for name in names]
        self.by_key = {node.key: node for node in self.nodes}
        self.wires = {}  # For each direction of each link, what is on its way. None is its end.
        self.apart = set()  # The nodes on the far side of a broken network.
        self.matches, self.counts = {}, {}
        self.honest = True

    def count(self, what, happened=True):
        self.counts[what] = self.counts.get(what, 0) + happened

    def create(self, node, settings, options, *, public=False, scripted=False):
        state = TableState(keeper=node.key, creator=node.key, settings=settings, options=options)
        state.open_to_strangers, state.scripted = public, scripted
        state.nodes.add(key=node.key, name=node.name)
        node.boot(StoredTable(node=node.key, table_id=TABLE_ID, state=state))

    # The network.

    def reaches(self, one, other):
        return one.up and other.up and (one in self.apart) == (other in self.apart)

    def connect(self, caller, callee, *, invited=False):
        if (caller, callee) in self.wires or (callee, caller) in self.wires or not self.reaches(caller, callee):
            return
        if not callee.machine.state.keeper:
            return
        if caller.key in callee.machine.state.removed:
            caller.sent_away = caller.machine.may_send_us_away(callee.key)
            return
        self.wires[caller, callee], self.wires[callee, caller] = deque(), deque()
        callee.machine.link(caller.key, self.now)
        caller.machine.link(callee.key, self.now, invited=invited)
        callee.drain()
        caller.drain()

    def cut(self, one, other):
        """`one` closes the link. What it has sent still arrives."""
        self.wires.pop((other, one), None)
        if (wire := self.wires.get((one, other))) is not None and None not in wire:
            wire.append(None)

    def send(self, sender, key, message):
        receiver = self.by_key[key]
        if (wire := self.wires.get((sender, receiver))) is not None and (receiver, sender) in self.wires:
            copy = Keeping()
            copy.CopyFrom(message)
            if sender.lie:
                sender.lie(copy)
            wire.append(copy)

    def deliver(self, share=1.0):
        """One message on each of some wires. Returns whether any moved."""
        moved = False
        for (sender, receiver), wire in [item for item in self.wires.items() if item[1]]:
            if self.wires.get((sender, receiver)) is not wire or (share < 1 and self.random.random() > share):
                continue
            if receiver.machine is None:
                del self.wires[sender, receiver]
            elif receiver.up and (sender in self.apart) == (receiver in self.apart):
                moved = True
                if (message := wire.popleft()) is None:
                    del self.wires[sender, receiver]
                    receiver.machine.unlink(sender.key, self.now)
                else:
                    receiver.machine.receive(sender.key, message, self.now)
                receiver.drain()
        return moved

    def flush(self):
        for _ in range(200 if self.honest else 8):  # A liar can keep a quarrel going for ever.
            if not self.deliver():
                return
        assert not self.honest, "The nodes never fall silent."

    # Time.

    def advance(self, seconds):
        self.now += seconds
        for node in self.nodes:
            if node.up:
                node.machine.tick(self.now)
                node.drain()
                for key in node.machine.wanted_links:
                    if key in self.by_key and not node.sent_away:
                        self.connect(node, self.by_key[key])
                if (node.machine.state.closed or node.sent_away) and node.machine.match_status is MatchStatus.NONE:
                    node.stored = None
                    node.stop()
        for match in self.matches.values():
            if match.ending is None:
                self._play(match, seconds)
        for node in self.nodes:
            if node.up and node.match:
                self._report(node, node.match)

    def run_for(self, seconds, until=lambda: False):
        for _ in range(round(seconds)):
            self.flush()
            if until():
                return True
            self.advance(1.0)
        self.flush()
        return until()

    # Matches.

    def members(self, match):
        return [self.by_key[key] for key in match.charter.member_keys if key in self.by_key]

    def lost_seats(self, match, node):
        keys = (match.charter.member_keys[holder] for holder in match.charter.holders)
        there = {other.key for other in self.members(match) if other.match is match and self.reaches(node, other)}
        return [seat for seat, key in enumerate(keys) if key not in there]

    def _play(self, match, seconds):
        present = [node for node in self.members(match) if node.up and node.match is match]
        if len(match.signed) < len(match.charter.member_keys) or match.paused or not present:
            return
        if self.lost_seats(match, present[0]):
            match.missing_s += seconds
        elif self.random.random() < seconds / 2:
            side = match.charter.rules.side(self.random.randrange(match.charter.seats))
            match.ending = CallEnded(call=match.call, winners=side)
            self.count("played")
        else:
            match.missing_s = 0

    def _question(self, match, node, lost):
        """There is evidence against nodes that have stopped, and none against those that sleep or are cut off."""
        charter = match.charter
        if not (lost and node.machine.match.seats):
            return Question()
        proved = all(self.by_key[charter.member_keys[charter.holders[seat]]].machine is None for seat in lost)
        winners = tuple(seat for seat in range(charter.seats) if set(charter.rules.side(seat)).isdisjoint(lost))
        return Question(tuple(lost), proved, winners if proved else (), not charter.settings.room)

    def _report(self, node, match):
        machine, charter = node.machine, match.charter
        if len(match.signed) < len(charter.member_keys):
            if self.now - match.began_at > SIGNING_S:
                node.match = None
                node.oracle.never_began()
                machine.note_loss(self.now, begun=False)
        elif match.ending is None:
            lost = self.lost_seats(match, node) if match.missing_s > GRACE_S and not match.paused else []
            question = self._question(match, node, lost)
            machine.note_question(question, self.now)
            asks = machine.attended and not (charter.settings.stand_in or (charter.settings.room and question.proved))
            if question.seats and (not asks or machine.answer):
                node.oracle.check_answer(machine.answer, question, charter)
                goes_on = question.can_go_on and (charter.settings.stand_in or machine.answer is Answer.GO_ON)
                match.ending = _interrupted(match, lost) if goes_on else CallEnded(call=match.call)
                self.count("chosen", asks)
        else:
            node.match, ending = None, match.ending
            if set(ending.lost) & set(charter.seats_of(charter.member_with(node.key))):
                ending = CallEnded(call=match.call)
            machine.note_end(ending, self.now)
        node.drain()


def _interrupted(match, lost):
    charter = match.charter
    rest = Charter(protocol_version=versions.CHARTER_VERSION, settings=charter.settings)
    rest.settings.requires[:] = dict.fromkeys([versions.CONTINUED, *charter.settings.requires])
    cited = Continuation(match_id=charter.match_id, first_id=charter.first_id, parts=1, round=1, replaced=lost)
    cited.rounds_won.extend([0] * charter.seats)
    rest.continues.CopyFrom(cited)
    for number, seat in enumerate(charter.message.seats):
        rest.seats.append(Seat() if number in lost else Seat(name=seat.name, kind=seat.kind))
    return CallEnded(call=match.call, lost=lost, rest=rest)
