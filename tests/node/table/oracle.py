"""What a node's people have seen and said, written down apart from the node, to hold its signatures against."""

from briscola.v1.keeping_pb2 import StoredScore
from briscola_node.match.peers.choice import Answer
from briscola_node.table import state as ask
from briscola_node.table import view
from briscola_node.table.score import Score


class Oracle:
    def __init__(self, node):
        self._node = node
        self._yes = {}  # By person: the settings that were on the screen, and the partners.
        self._spent = {}
        self._signed = set()
        self._takeovers = {}
        self._checked = None
        self.has_voided = False

    def screen(self):
        machine = self._node.machine
        return view.evening(machine, Score(StoredScore()), playing=False)

    def says_yes(self, person, screen=None, takeover=None):
        if takeover:
            self._takeovers[person] = takeover
            return
        screen = screen or self.screen()
        self._yes.setdefault(person, []).append((screen.settings, _partners(screen, person)))

    def restarted(self):
        self._yes, self._spent = {}, {}

    def never_began(self):
        for person, yeses in self._spent.items():
            self._yes.setdefault(person, []).extend(yeses)

    def check_signature(self, charter, own):
        node, screen = self._node, self.screen()
        assert charter.match_id not in self._signed, "It signed one charter twice."
        assert node.match is None, "It signed a charter while it was in a match."
        self._signed.add(charter.match_id)
        self.has_voided = False
        shown = {person.seat: person for person in screen.people if person.HasField("seat")}
        held = charter.seats_of(charter.member_with(node.key))
        assert set(held) == set(own.seats) == {seat for seat, person in shown.items() if person.local}
        assert all(shown[seat].id == person for seat, person in own.seats.items())
        if charter.message.HasField("continues"):
            assert not (charter.settings.room or charter.settings.stakes.stake), "A continued match has a stake."
            assert (charter.settings.seats, charter.settings.rounds) == (screen.settings.seats, screen.settings.rounds)
            self._check_continuation(charter, own)
            return
        assert charter.settings == screen.settings, "The settings are not those on the screen."
        assert list(charter.names) == [shown[seat].name for seat in range(charter.seats)], "Nor are the seats."
        people = {person.id: person for person in node.machine.people}
        self._spent = {person: self._yes.pop(person, []) for person in own.seats.values()}
        for seat, person in own.seats.items():
            mine, yeses = people[person], self._spent[person]
            assert charter.names[seat].startswith(mine.name), "One of its people was renamed."
            assert charter.message.seats[seat].kind == mine.kind
            if mine.kind == "player" and charter.settings.room:
                free = not mine.lasting or screen.options.start != "host"  # A script takes any partner.
                fits = (s == charter.settings and (free or p <= _partners(screen, person)) for s, p in yeses)
                assert any(fits), "A player was moved into a stake."
            elif not mine.lasting and mine.kind != "bot":
                assert yeses, "A script was dealt into a match that it had not asked for."

    def _check_continuation(self, charter, own):
        cited, people = charter.message.continues, {person.id: person for person in self._node.machine.people}
        if cited.match_id in self._signed:
            assert not any(cited.rounds_won), "It went on from another score than its match had."
            return
        for seat, person in own.seats.items():
            assert charter.names[seat].startswith(people[person].name), "A newcomer was renamed."
            if people[person].kind != "bot":
                shown = self._takeovers.get(person)
                assert shown and (shown.seat, shown.rounds_won) == (seat, cited.rounds_won), "A newcomer was not asked."

    def check_answer(self, answer, question, charter):
        assert answer is None or question.allows(answer), "It carried out an answer that its question does not allow."
        if answer is Answer.VOID and charter.settings.room:
            assert self.has_voided, "A staked match was voided on another's word."
        if answer is Answer.TAKE_WIN:
            assert set(question.winners) & set(self._node.machine.match.seats), "It took a win for its rivals."

    def check_state(self):
        machine = self._node.machine
        if machine.state is self._checked or not machine.state.keeper:
            return
        self._checked = machine.state
        if not self._node.world.honest:
            self.screen()  # Whatever a node takes from a liar, it must be able to show.
        elif machine.keeping:
            assert ask.is_sound(machine.state), "An honest keeper made a state that the others would refuse."


def _partners(screen, person):
    seats = {one.id: one.seat for one in screen.people if one.HasField("seat")}
    side = next((side.seats for side in screen.sides if seats.get(person) in side.seats), ())
    return {other for other, seat in seats.items() if seat in side and other != person}
