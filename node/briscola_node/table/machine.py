"""One node's part in one table, as a state machine with no I/O.

Messages, its own people's wishes, news of its match and ticks go in, each with the time. What to send and do comes out
of `drain`. Nothing that another node sends raises an exception.
"""

from __future__ import annotations

from collections.abc import Callable

from briscola.v1.evening_pb2 import Change
from briscola.v1.game_pb2 import Text
from briscola.v1.keeping_pb2 import CallEnded, StoredTable, TablePerson, TableState
from briscola.v1.table_link_pb2 import Keeping, Pulse, TableAnswer, TableRequest
from briscola.v1.transcript_pb2 import Seat, Signed
from briscola_node import limits
from briscola_node.match.peers.choice import Question
from briscola_node.refusal import Code, Refusal
from briscola_node.table import orders
from briscola_node.table import state as ask
from briscola_node.table.commitment import MatchStatus
from briscola_node.table.effects import Answer, Begin, Dismiss, Effect, HangUp, Send
from briscola_node.table.keeper import Keeper
from briscola_node.table.outlook import Outlook
from briscola_node.table.requests import OpenRequests
from briscola_node.table.succession import Role


class TableMachine(Outlook):
    """Orders the table's state while this node is the keeper, and otherwise takes it from the keeper."""

    def __init__(self, stored: StoredTable, new_seat: Callable[[], Seat], now: float) -> None:
        """`new_seat` gives a random nonce and its key. A node that joins starts with no state, and waits for one."""
        super().__init__(stored, new_seat, now)
        self._keeper = Keeper(stored.table_id, new_seat().nonce)
        self._requests = OpenRequests()
        self._effects: list[Effect] = []
        self._answers: list[Effect] = []  # They are held back until the state that they led to has been sent.
        self._told: set[bytes] = set()  # The nodes that have had our state since the last pulse.
        self._whereabouts = Signed()
        self._announced: tuple[TableState, Role] = self.state, self._succession.role
        self._pulsed_at = now
        if self.state.keeper == self.node and not self.state.version:  # We have just created it.
            self._succession.become(Role.KEEPING, now)

    def drain(self) -> list[Effect]:
        effects, self._effects = self._effects, []
        return effects

    # From other nodes.

    def link(self, node: bytes, now: float, *, invited: bool = False) -> None:
        """`invited` says that our user has just given this node's invite."""
        self._advance(now)
        self._succession.link(node, now)
        if invited:
            self._succession.introduce(node)
        self._effects.append(Send(node, self._pulse(with_state=True)))

    def unlink(self, node: bytes, now: float) -> None:
        self._advance(now)
        self._succession.unlink(node)
        self._review()

    def receive(self, node: bytes, message: Keeping, now: float) -> None:
        self._advance(now)
        match message.WhichOneof("kind"):
            case _ if node not in self._succession.linked:
                pass  # We have hung up, as after a sleep. What was still on its way tells of the table as it was.
            case "pulse" if not self._hear_pulse(node, message.pulse):
                return
            case "request" if self.keeping:
                self._succession.hear(node, Pulse(keeper=self.node, in_touch=True), now)
                if answer := self._order(node, message.request):
                    self._answers.append(Send(node, Keeping(answer=answer)))
            case "answer" if node == self.state.keeper:
                self._hear_answer(message.answer)
        self._review()

    # From our own people.

    def arrive(self, person: TablePerson, now: float, *, accepting: bool, new: bool = True) -> None:
        """The person is at the table once `has_arrived` says so, unless a Dismiss comes first."""
        self._advance(now)
        self._own.add(person, new=new)
        if accepting:
            self._own.accept(person.id, self._own.shown_to(person.id, self.state))
        self._review()

    def depart(self, person: str, now: float) -> None:
        self._advance(now)
        self._own.remove(person)
        self._review()

    def update(
        self,
        person: str,
        now: float,
        *,
        away: bool | None = None,
        autopilot: str | None = None,
        lasting: bool | None = None,
    ) -> None:
        self._advance(now)
        self._own.update(person, away=away, autopilot=autopilot, lasting=lasting)
        self._review()

    def note_barred(self, why: Text | None, now: float) -> None:
        """The others are told only that the home's player is barred. Its level and chips are its own business."""
        self._advance(now)
        self.why_barred = why
        for person in self.people:
            person.barred = why is not None and person.kind == "player"
        self._review()

    def set_ready(self, person: str, ready: bool, edition: int | None, now: float) -> None:
        """Raises Refusal. It needs no keeper, since a yes is between the person and this node."""
        self._advance(now)
        if person not in self._own.people:
            raise Refusal("You have left this table.", Code.LEFT_TABLE)
        if self.takeover_for(person):
            if edition not in (None, self.edition):
                raise orders.stale()
            self._commitment.answer_takeover(person, self.state, accepted=ready)
            self._review()
            return
        if ready and person in self._commitment.playing:
            raise Refusal("A match is in play. Wait for its end.", Code.MATCH_STARTED)
        # With a stake, the partners matter as much as the settings.
        needed = (
            self.edition if ask.has_stake(self.state) and self.state.settings.couples else self._editions.of_settings
        )
        if ready and edition is not None and edition < needed:
            raise orders.stale()
        self._own.accept(person, self._own.shown_to(person, self.state) if ready else None)
        self._review()

    def request(self, person: str, change: Change, now: float) -> int:
        """Ask the keeper for a change. An Answer with the number that this returns always follows."""
        self._advance(now)
        number = self._requests.new_number()
        request = TableRequest(number=number, person=person, change=change)
        seated = any(one.id == person for one in ask.by_seat(self.state).values())
        acceptance = self._own.shown_to(person, self.state) if change.start and seated else None
        seat = self._seat_of(person) if change.HasField("choose") else None
        try:
            if change.HasField("edition"):
                if change.edition != self.edition:
                    raise orders.stale()
                request.change.edition = self.state.edition
            if seat is not None and self.choosing.take(seat, change.choose, has_keeper=self._has_keeper):
                self._answers.append(Answer(number, None))
            else:
                if change.place.HasField("seat") and change.place.person in ("", person):
                    self._own.allow_seat(person, change.place.seat)
                self._requests.add_change(request, acceptance, now)
        except Refusal as refusal:
            self._answers.append(Answer(number, refusal.text))
        self._review()
        return number

    def give_seat(self, seat: int, comer: TablePerson, now: float) -> None:
        """Give one of our seats in the match to a stand-in, or to one of our people. Raises Refusal."""
        self._advance(now)
        old = self.match.seats.get(seat) if self.match_status is MatchStatus.PLAYING else None
        holder = old and (self._own.people.get(old) or ask.person_with(self.state, old))
        if not holder or holder.kind == "player" or holder.owner:
            raise Refusal("Only a seat of this node's guests or bots can be given away, in a match.", Code.NOT_ALLOWED)
        if comer.id in self._commitment.playing or comer.kind == "watcher":
            raise Refusal("That person is not on the bench, or is away.", Code.NOT_FOUND)
        self._own.add(comer, new=False)
        self._commitment.give(seat, comer.id)
        if holder.kind == "bot":
            self._own.remove(holder.id)
        self._review()

    def leave(self, now: float) -> None:
        """The node is about to close its links. If it is the keeper, it names the next."""
        self._advance(now)
        if self.keeping:
            self._set_state(self._keeper.pass_on(self.state, leaving=True))
            self._announce()

    # From our match, and from the clock.

    def note_question(self, question: Question, now: float) -> None:
        self._advance(now)
        if question != self.choosing.question:
            self.choosing.note(question)
            self._review()

    def note_end(self, ended: CallEnded, now: float) -> None:
        self._advance(now)
        self._commitment.note_end(ended, now)
        self._review()

    def note_watched(self, ended: CallEnded, now: float) -> None:
        self._advance(now)
        self._commitment.note_watched(ended)
        self._review()

    def note_loss(self, now: float, *, begun: bool) -> None:
        self._advance(now)
        self._commitment.note_loss(begun=begun)
        self._review()

    def set_whereabouts(self, signed: Signed) -> None:
        if signed != self._whereabouts:
            self._whereabouts = signed
            self._review()

    def tick(self, now: float) -> None:
        """Call it a few times a second."""
        self._advance(now)
        if now - self._pulsed_at >= limits.PULSE_S:
            self._pulsed_at = now
            self._requests.note_pulse()
            self._told.clear()
            for node in self._succession.silent(now):
                self._succession.unlink(node)
                self._effects.append(HangUp(node))
            pulse = self._pulse(with_state=False)
            self._effects += (Send(node, pulse) for node in self._succession.linked)
        elif self.in_touch:
            return
        self._review(repeated=True)

    # The rest is private.

    def _advance(self, now: float) -> None:
        """Every input begins here. After a sleep, the others may have gone on without us."""
        slept_s, self._now = now - self._now, now
        if slept_s > limits.TABLE_SILENT_S:
            for node in self._succession.linked:
                self._succession.unlink(node)
                self._effects.append(HangUp(node))
            self._succession.become(Role.FOLLOWING, now)  # So that the search starts afresh.
            self._succession.become(Role.SEARCHING, now)

    def _pulse(self, *, with_state: bool) -> Keeping:
        state = self.state
        pulse = Pulse(keeper=state.keeper, version=state.version, in_touch=self.in_touch)
        if with_state and state.keeper:
            pulse.state.CopyFrom(state)
        return Keeping(pulse=pulse)

    def _hear_pulse(self, node: bytes, pulse: Pulse) -> bool:
        """Whether it may have changed anything."""
        succession, ours = self._succession, self.state
        before = succession.follows_us(node, self._now), succession.hears_keeper(ours)
        succession.hear(node, pulse, self._now)
        theirs = pulse.state
        if theirs.keeper and theirs != ours and succession.prefers(node, pulse, ours) and ask.is_sound(theirs):
            self.state = TableState()
            self.state.CopyFrom(theirs)
            if theirs.keeper == self.node and node == ours.keeper and succession.role is Role.FOLLOWING:
                succession.become(Role.KEEPING, self._now, {entry.key for entry in theirs.nodes if not entry.away})
                self._set_state(self._keeper.take_over(self.state, self.node))
            elif self.keeping:
                succession.become(Role.SEARCHING, self._now)
            return True
        following_it = succession.role is Role.FOLLOWING and node == ours.keeper
        differs = (pulse.keeper, pulse.version) != (ours.keeper, ours.version)
        if differs and not following_it and node not in self._told:
            self._told.add(node)
            self._effects.append(Send(node, self._pulse(with_state=True)))
        return not self.in_touch or before != (succession.follows_us(node, self._now), succession.hears_keeper(ours))

    def _order(self, node: bytes, request: TableRequest) -> TableAnswer | None:
        answer = TableAnswer(number=request.number)
        try:
            self._set_state(self._keeper.order(self.state, node, request))
        except Refusal as refusal:
            answer.refusal.CopyFrom(refusal.text)
            answer.person = request.arrival.person.id[:100]
        return answer if answer.number or answer.person else None

    def _set_state(self, state: TableState) -> None:
        """As the keeper. The stand-ins that it has just seated are ours to run."""
        if state.call.HasField("after") and state.call.id != self.state.call.id:
            for person in ask.by_seat(state).values():
                if person.stand_in and person.node == self.node and person.id not in self._own.people:
                    self._own.add(TablePerson.FromString(person.SerializeToString()), new=False)
        self.state = state

    def _hear_answer(self, answer: TableAnswer) -> None:
        refusal = answer.refusal if answer.HasField("refusal") else None
        if asked := self._requests.take_answered(answer.number):
            if asked.acceptance and not refusal:
                self._own.accept(asked.request.person, asked.acceptance)
            self._answers.append(Answer(answer.number, refusal))
        elif refusal and answer.person in self._own.people and answer.person not in self._commitment.playing:
            self._dismiss(answer.person, refusal)

    def _dismiss(self, person: str, why: Text) -> None:
        self._own.remove(person)
        self._answers.append(Dismiss(person, why))

    def _review(self, *, repeated: bool = False) -> None:
        """Draw the consequences of all that we now know. With `repeated`, only time has passed since the last review.

        A keeper grants its own requests at once. Each changes the state, which may call for another, so it goes round.
        The loop ends: every round but the last sends a request that this review had not sent, and there are only so
        many. A node has a few wishes for each of its people, and answers at most one call in a review.
        """
        quiet = repeated and not self._requests and self.match_status is not MatchStatus.INTERRUPTED
        self._mind_role()
        sent: set[object] = set()
        while True:
            if self.keeping:
                self._set_state(self._keeper.review(self.state, self._follows_us, self._now))
            if quiet and self._announced == (self.state, self._succession.role):
                break
            self._mind_own_things()
            requests = [request for request in self._requests_to_send() if _identity(request) not in sent]
            sent.update(map(_identity, requests))
            for request in requests:
                self._send(request)
            if not (self.keeping and requests):
                break
        news = self.keeping and (self.state is not self._announced[0] or self._announced[1] is not Role.KEEPING)
        if news and (state := self._keeper.pass_on(self.state, leaving=False)) is not self.state:
            self.state = state
            self._announce()
            self._succession.become(Role.SEARCHING, self._now)
        self._announce()
        self._editions.note(self.state, self.choosing.question.seats)
        self._effects += self._answers
        self._answers.clear()

    def _follows_us(self, node: bytes) -> bool:
        return self._succession.follows_us(node, self._now)

    def _mind_role(self) -> None:
        succession = self._succession
        if not self.keeping:
            succession.become(Role.FOLLOWING if succession.hears_keeper(self.state) else Role.SEARCHING, self._now)
        if not self.state.closed and succession.should_take_over(self.state, self._now):
            succession.become(Role.KEEPING, self._now, set(succession.linked))
            self._set_state(self._keeper.take_over(self.state, self.node))

    def _mind_own_things(self) -> None:
        commitment = self._commitment
        if self.in_touch:
            if charter := commitment.sign(self.state):
                self._asks_people, self._patient = ask.asks_people(self.state), self.state.patient
                self._answers.append(Begin(charter, commitment.match))
            for person, why in list(self._own.review(self.state, commitment.playing)):
                self._dismiss(person, why.text)
        commitment.review(self.state, self.in_touch, self._now)
        for number in self._requests.take_overdue(self._now):
            self._answers.append(Answer(number, Refusal("The host did not answer.", Code.TOO_SLOW).text))

    def _requests_to_send(self) -> list[TableRequest]:
        if not self.in_touch:
            return []
        state, commitment = self.state, self._commitment
        wishes = [*commitment.wishes(state, self.keeping), *self._own.wishes(state, commitment.playing)]
        news = commitment.news(state)
        news.whereabouts.CopyFrom(self._whereabouts)
        if (entry := ask.node_with(state, self.node)) and entry.news != news:
            wishes.append(TableRequest(news=news))
        return self._requests.wishes_to_send(wishes, again=self.keeping) + self._requests.changes_to_send()

    def _send(self, request: TableRequest) -> None:
        if not self.keeping:
            self._effects.append(Send(self.state.keeper, Keeping(request=request)))
        elif answer := self._order(self.node, request):
            self._hear_answer(answer)

    def _announce(self) -> None:
        """A keeper tells every new state. Any other node tells only of a change of keeper or of role."""
        (state, role), now = self._announced, (self.state, self._succession.role)
        self._announced = now
        if role is not now[1] or state.keeper != self.state.keeper or (self.keeping and state is not self.state):
            pulse = self._pulse(with_state=self.keeping)
            self._effects += (Send(node, pulse) for node in self._succession.linked)


def _identity(request: TableRequest) -> object:
    """Every call has a new id, so two answers to calls would never be equal. They count as one request."""
    kind = request.WhichOneof("kind")
    return kind if kind in ("agreement", "decline") else request.SerializeToString()
