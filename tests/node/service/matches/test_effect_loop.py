from briscola.v1.events_pb2 import Event
from briscola.v1.journal_pb2 import Entry, Seed
from briscola.v1.table_pb2 import Envelope, Status
from briscola_node.match.effects import Finish, Halt, Save, Send, Show
from briscola_node.refusal import Refusal
from briscola_node.service.matches.effect_loop import EffectLoop


class Notebook:
    """Outlets that note what they are asked to do."""

    def __init__(self, quick_disk=False):
        self.loop, self.noted, self._quick_disk = EffectLoop(self), [], quick_disk

    def send(self, member, envelope):
        self.noted.append(f"send {member}")

    def show(self, event, to):
        self.noted.append("show")

    def save(self, entries):
        self._write(f"save {[entry.seed.round for entry in entries]}")

    def record(self, verdict):
        self._write("record")

    def halt(self, why, keep):
        self.noted.append("halt")

    def _write(self, what):
        self.noted.append(what)
        if self._quick_disk:
            self.loop.written()


def save(number, durable=False):
    return Save(Entry(seed=Seed(round=number)), durable)


def send(member):
    return Send(member, Envelope(status=Status()))


def test_nothing_behind_a_durable_save_happens_until_it_is_on_disk():
    node = Notebook()
    node.loop.carry_out([save(1), send(1), save(2, durable=True), Show(Event()), send(2)])
    node.loop.carry_out([send(3)])
    assert (node.noted, node.loop.waiting) == (["send 1", "save [1, 2]"], True)
    node.loop.written()
    assert (node.noted[2:], node.loop.waiting) == (["send 2", "send 3", "show"], False)


def test_a_flush_delays_nothing_and_is_not_taken_for_the_durable_save_after_it():
    node = Notebook()
    node.loop.carry_out([save(1)])
    node.loop.flush()
    node.loop.carry_out([send(1), save(2, durable=True), send(2)])
    node.loop.written()
    assert node.noted == ["save [1]", "send 1", "save [2]"]
    node.loop.written()
    assert node.noted[-1] == "send 2"


def test_members_hear_of_the_ending_only_once_its_record_is_on_disk():
    node = Notebook()
    node.loop.carry_out([save(1), Show(Event()), Finish(None), send(1)])
    node.loop.written()
    assert node.noted == ["show", "save [1]", "record"]
    node.loop.written()
    assert node.noted[-1] == "send 1"


def test_a_disk_may_answer_at_once():
    node = Notebook(quick_disk=True)
    node.loop.carry_out([save(1, durable=True), send(1), save(2), Finish(None), send(2)])
    assert node.noted == ["save [1]", "send 1", "save [2]", "record", "send 2"]


def test_what_waited_for_a_write_that_failed_never_leaves():
    node = Notebook()
    node.loop.carry_out([save(1, durable=True), send(1)])
    node.loop.stop()
    node.loop.written()
    node.loop.carry_out([send(2)])
    assert node.noted == ["save [1]"]


def test_nothing_follows_a_halt():
    node = Notebook()
    node.loop.carry_out([Show(Event()), Halt(Refusal("The match is over."), keep=True), send(1)])
    assert node.noted == ["show", "halt"]


def test_a_status_that_waited_for_an_old_link_is_not_sent_on_a_new_one():
    node = Notebook()
    node.loop.carry_out([save(1, durable=True), send(1), send(2)])
    node.loop.forget_statuses(1)
    node.loop.written()
    assert node.noted == ["save [1]", "send 2"]
