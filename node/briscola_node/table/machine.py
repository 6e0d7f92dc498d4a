"""One node's part in one lasting table, as a state machine with no I/O.

Messages, its own people's wishes, news of its match and ticks go in, each with the time. What to send and do comes out
of `drain`. Nothing that another node sends raises an exception.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from briscola.v1.evening_pb2 import Change, Choice, Takeover
from briscola.v1.game_pb2 import Text
from briscola.v1.keeping_pb2 import CallEnded, OwnMatch, StoredTable, TablePerson, TableState
from briscola.v1.table_link_pb2 import Keeping, Pulse, TableAnswer, TableRequest
from briscola.v1.transcript_pb2 import Charter, Seat, Signed
from briscola_node import limits
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.peers import choice
from briscola_node.names import is_numbered
from briscola_node.refusal import Code, Refusal
from briscola_node.table import orders
from briscola_node.table import state as ask
from briscola_node.table.choosing import Choosing, anybody_can_answer, is_person
from briscola_node.table.commitment import Commitment, Part
from briscola_node.table.editions import Editions
from briscola_node.table.keeper import Keeper
from briscola_node.table.party import Acceptance, Party, is_shown_as
from briscola_node.table.succession import Role, Succession

# A script's node waits for the people at other nodes through a change of keeper, which takes less than this.
_KEEPER_GAP_S = 6.0


class Send(NamedTuple):
    node: bytes
    message: Keeping


class HangUp(NamedTuple):
    """Close the links to a node that has gone silent, so that new ones are made."""

    node: bytes


class Answer(NamedTuple):
    """The outcome of a request. A refusal's words may be another node's."""

    number: int
    refusal: Text | None


class Dismiss(NamedTuple):
    """One of our people is at the table no more. The words may be another node's."""

    person: str
    why: Text


class Begin(NamedTuple):
    """Sign the charter and play."""

    charter: CheckedCharter
    match: OwnMatch


Effect = Send | HangUp | Answer | Dismiss | Begin


class _Asked(NamedTuple):
    request: TableRequest
    at: float
    acceptance: Acceptance | None  # What the person accepts if it succeeds.
    sent: bool = False


class TableMachine:
    """Holds the table's `state`, which it orders while it is the keeper and otherwise takes from the keeper.

    The state is replaced and never changed, so a caller can tell by `is` whether there is a new one.
    """

    def __init__(self, stored: StoredTable, new_seat: Callable[[], Seat], now: float) -> None:
        """`new_seat` gives a random nonce and its key. A node that joins starts with no state, and waits for one."""
        self.node, self.state = stored.node, stored.state
        self._party = Party(self.node, stored.people)
        self._commitment = Commitment(self.node, stored.table_id, self._party, new_seat, stored.match)
        self._succession = Succession(self.node, now, b"" if stored.state.keeper else stored.via)
        self._keeper = Keeper(stored.table_id, new_seat().nonce)
        self._effects: list[Effect] = []
        self._answers: list[Effect] = []  # They follow the state that they led to.
        self._asked: dict[int, _Asked] = {}
        self._wished: dict[bytes, bool] = {}  # Our open wishes, and whether each was sent since the last pulse.
        self._told: set[bytes] = set()  # The nodes that have had our state since the last pulse.
        self._whereabouts = Signed()
        self._numbers = 0
        self._editions = Editions(self.state)
        # As it was when we signed, so that a keeper cannot have a match ended by calling its table a series.
        self._asks_people = self.state.options.start == "host"
        self._announced: tuple[TableState, Role] = self.state, self._succession.role
        self._now = self._pulsed_at = now
        if self.state.keeper == self.node and not self.state.version:  # We have just created it.
            self._succession.become(Role.KEEPING, now)

    # What the node may read.

    @property
    def keeping(self) -> bool:
        return self._succession.role is Role.KEEPING

    @property
    def in_touch(self) -> bool:
        return self._succession.role is not Role.SEARCHING

    @property
    def searching_s(self) -> float:
        return 0.0 if self.in_touch else self._now - self._succession.since

    @property
    def people(self) -> list[TablePerson]:
        return list(self._party.people.values())

    @property
    def match(self) -> OwnMatch:
        return self._commitment.match

    @property
    def part(self) -> Part:
        return self._commitment.part

    @property
    def wanted_links(self) -> list[bytes]:
        """The nodes to call. A keeper calls those that are away, since they may have a keeper of their own."""
        if self._succession.role is Role.FOLLOWING:
            return []
        order, linked = ask.heirs(self.state), self._succession.linked
        wanted = dict.fromkeys(order if self.keeping or not self.state.keeper else [self.state.keeper, *order])
        return [node for node in wanted if node != self.node and node not in linked]

    @property
    def attended(self) -> bool:
        """Whether there are people to ask before our match is ended for a seat's absence."""
        state, playing = self.state, self._commitment.playing
        if not self._asks_people:
            return False
        if any(person.id in playing and is_person(person) for person in self._party.people.values()):
            return True
        at_table = state.call.id == self.match.call and self.searching_s < _KEEPER_GAP_S
        return at_table and anybody_can_answer(state)

    @property
    def choosing(self) -> Choosing:
        return self._commitment.choosing

    @property
    def answer(self) -> choice.Answer | None:
        """What the people have chosen for our match. None while they wait."""
        return self.choosing.answer(self.state, self.match)

    @property
    def edition(self) -> int:
        return self._editions.latest

    def choice_for(self, person: str) -> Choice | None:
        return self.choosing.choice_for(self.state, person, self._seat_of(person), has_keeper=self._has_keeper)

    def takeover_for(self, person: str) -> Takeover | None:
        return self._commitment.takeover_for(person, self.state)

    def players(self) -> Iterator[tuple[int, str, str]]:
        """Each of our seats in the match, with the name and kind of whoever has it now."""
        for seat, person in self.match.seats.items():
            if not (own := self._party.people.get(person)):
                continue
            if (shown := ask.person_with(self.state, person)) and is_shown_as(own, shown):
                yield seat, shown.name, own.kind
            else:  # The table may have forgotten the person, and with that the number that it gave to a namesake.
                signed = Charter.FromString(self.match.charter).seats[seat].name
                yield seat, signed if is_numbered(signed, own.name) else own.name, own.kind

    def may_send_us_away(self, node: bytes) -> bool:
        """The keeper may. So may an earlier heir, who can have been keeping the table while we were cut off."""
        order = ask.heirs(self.state)
        earlier = order[: order.index(self.node)] if self.node in order else order
        return self.part is Part.NONE and (node == self.state.keeper or node in earlier)

    def has_arrived(self, person: str) -> bool:
        return self._party.has_arrived(person)

    def is_ready(self, person: str) -> bool:
        return person in self._party.people and self._party.is_ready(person, self.state)

    @property
    def has_effects(self) -> bool:
        return bool(self._effects)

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
        self._party.add(person, new=new)
        if accepting:
            self._party.accept(person.id, self._party.shown_to(person.id, self.state))
        self._review()

    def depart(self, person: str, now: float) -> None:
        self._advance(now)
        self._party.remove(person)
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
        self._party.update(person, away=away, autopilot=autopilot, lasting=lasting)
        self._review()

    def set_ready(self, person: str, ready: bool, edition: int | None, now: float) -> None:
        """Raises Refusal. It needs no keeper, since a yes is between the person and this node."""
        self._advance(now)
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
        self._party.accept(person, self._party.shown_to(person, self.state) if ready else None)
        self._review()

    def request(self, person: str, change: Change, now: float) -> int:
        """Ask the keeper for a change. An Answer with the number that this returns always follows."""
        self._advance(now)
        self._numbers += 1
        request = TableRequest(number=self._numbers, person=person, change=change)
        seated = any(one.id == person for one in ask.by_seat(self.state).values())
        acceptance = self._party.shown_to(person, self.state) if change.start and seated else None
        seat = self._seat_of(person) if change.HasField("choose") else None
        try:
            if change.HasField("edition"):
                if change.edition != self.edition:
                    raise orders.stale()
                request.change.edition = self.state.edition
            if seat is not None and self.choosing.take(seat, change.choose, has_keeper=self._has_keeper):
                self._answers.append(Answer(self._numbers, None))
            else:
                self._asked[self._numbers] = _Asked(request, now, acceptance)
        except Refusal as refusal:
            self._answers.append(Answer(self._numbers, refusal.text))
        self._review()
        return self._numbers

    def give_seat(self, seat: int, comer: TablePerson, now: float) -> None:
        """Give one of our seats in the match to a stand-in, or to one of our people. Raises Refusal."""
        self._advance(now)
        old = self.match.seats.get(seat) if self.part is Part.PLAYING else None
        holder = old and (self._party.people.get(old) or ask.person_with(self.state, old))
        if not holder or holder.kind == "player" or holder.owner:
            raise Refusal("Only a seat of this node's guests or bots can be given away, in a match.", Code.NOT_ALLOWED)
        if comer.id in self._commitment.playing or comer.kind == "watcher":
            raise Refusal("That person is not on the bench, or is away.", Code.NOT_FOUND)
        self._party.add(comer, new=False)
        self._commitment.give(seat, comer.id)
        if holder.kind == "bot":
            self._party.remove(holder.id)
        self._review()

    def leave(self, now: float) -> None:
        """The node is about to close its links. If it is the keeper, it names the next."""
        self._advance(now)
        if self.keeping:
            self._set_state(self._keeper.pass_on(self.state, leaving=True))
            self._announce()

    # From our match, and from the clock.

    def note_question(self, question: choice.Question, now: float) -> None:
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
            self._wished = dict.fromkeys(self._wished, False)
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

    @property
    def _has_keeper(self) -> bool:
        """Whether there is a keeper that still has our match, and so could seat a stand-in."""
        return self.in_touch and self.state.call.id == self.match.call

    def _seat_of(self, person: str) -> int | None:
        """In our own match, if this is somebody at a screen."""
        own = self._party.people.get(person)
        seats = self.match.seats.items() if own and is_person(own) and self.part is Part.PLAYING else ()
        return next((seat for seat, one in seats if one == person), None)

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
                if person.stand_in and person.node == self.node and person.id not in self._party.people:
                    self._party.add(TablePerson.FromString(person.SerializeToString()), new=False)
        self.state = state

    def _hear_answer(self, answer: TableAnswer) -> None:
        refusal = answer.refusal if answer.HasField("refusal") else None
        if asked := self._asked.pop(answer.number, None):
            if asked.acceptance and not refusal:
                self._party.accept(asked.request.person, asked.acceptance)
            self._answers.append(Answer(answer.number, refusal))
        elif refusal and answer.person in self._party.people and answer.person not in self._commitment.playing:
            self._dismiss(answer.person, refusal)

    def _dismiss(self, person: str, why: Text) -> None:
        self._party.remove(person)
        self._answers.append(Dismiss(person, why))

    def _review(self, *, repeated: bool = False) -> None:
        """Draw the consequences of all that we now know. A keeper's own wishes change the state, so it goes round.

        With `repeated`, only time has passed since the last review.
        """
        waiting = self._wished or self._asked or self.part is Part.INTERRUPTED
        self._mind_role()
        for _ in range(8):
            before = self.state
            if self.keeping:
                self._set_state(self._keeper.review(before, self._follows_us, self._now))
            if not repeated or waiting or self._announced != (self.state, self._succession.role):
                self._mind_own_things()
            if self.state is before:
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
                self._asks_people = self.state.options.start == "host"
                self._answers.append(Begin(charter, commitment.match))
            for person, why in list(self._party.review(self.state, commitment.playing)):
                self._dismiss(person, why.text)
        commitment.review(self.state, self.in_touch, self._now)
        if self.in_touch:
            self._send_wishes()
        for number, asked in list(self._asked.items()):
            if self._now - asked.at > limits.ANSWER_S:
                del self._asked[number]
                self._answers.append(Answer(number, Refusal("The host did not answer.", Code.TOO_SLOW).text))
            elif self.in_touch and not asked.sent:
                self._asked[number] = asked._replace(sent=True)
                self._send(asked.request)

    def _send_wishes(self) -> None:
        state, commitment = self.state, self._commitment
        wishes = [*commitment.wishes(state, self.keeping), *self._party.wishes(state, commitment.playing)]
        news = commitment.news(state)
        news.whereabouts.CopyFrom(self._whereabouts)
        if (entry := ask.node_with(state, self.node)) and entry.news != news:
            wishes.append(TableRequest(news=news))
        # A wish that an earlier state had granted may be needed again, so only those still open are remembered.
        earlier, self._wished = self._wished, {}
        for wish in wishes:
            self._wished[data := wish.SerializeToString()] = True
            if self.keeping or not earlier.get(data):
                self._send(wish)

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
