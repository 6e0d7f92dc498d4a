"""What the people may do about seats that are past their grace time, and whose answer a node carries out.

Each node with a seat has its own question, which comes from its match. After a split the two halves have opposite
ones, so questions are never merged: a player answers that of their own node. Taking the win and ending with no result
need no keeper, and the other members learn of them from the match. The keeper passes on the answers that need it:
waiting, going on with a stand-in, and those of a host without a seat.
"""

from __future__ import annotations

from briscola.v1.evening_pb2 import Choice, Choose
from briscola.v1.keeping_pb2 import NodeNews, OwnMatch, TablePerson, TableState
from briscola.v1.transcript_pb2 import Charter
from briscola_node.match.peers.choice import Answer, Question
from briscola_node.refusal import Code, Refusal
from briscola_node.table import state as ask
from briscola_node.table.calls import STAND_INS


def as_news(question: Question) -> NodeNews:
    seats, proved, winners, can_go_on = question
    return NodeNews(overdue=seats, proved=proved, winners=winners, can_go_on=can_go_on)


def is_person(person: TablePerson) -> bool:
    """Whether this is somebody at a screen, who could be asked."""
    return person.lasting and not person.left and person.kind in ("player", "guest")


def is_open(state: TableState) -> bool:
    return not state.call.chosen and bool(_questions(state))


def anybody_can_answer(state: TableState) -> bool:
    """Whether the table has a person for whom a script's node should wait."""
    out = {node.key for node in state.nodes if node.news.dropped == state.call.id}
    for person in state.people:
        if is_person(person) and not ask.is_away(state, person) and person.node not in out:
            if not person.HasField("seat"):
                if person == ask.host_of(state) and not ask.has_stake(state):
                    return True
            elif person.node not in _questions(state) or _answers_at_table(state, person):
                return True
    return False


def order(draft: TableState, asker: TablePerson, choice: Choose) -> None:
    """The keeper's part. Raises Refusal."""
    if not is_open(draft):
        raise _nothing_to_choose()
    if not (question := _question_for(draft, asker)).seats:
        raise _not_yours()
    _check(choice, _answers_at_table(draft, asker))
    if choice.bot and choice.bot.lower() not in STAND_INS:
        raise Refusal("A stand-in is one of the built-in bots.", Code.BAD_BOT)
    if choice.person and choice.person not in [person.id for person in ask.substitutes(draft)]:
        raise Refusal("That person is not on the bench, or is away.", Code.NOT_FOUND)
    draft.call.choice.CopyFrom(choice)
    draft.call.chosen, draft.call.chosen_about[:] = not choice.wait, question.seats


def review(draft: TableState) -> None:
    """The keeper forgets an answer once no member is left to carry it out. Who was to stand in is kept."""
    call = draft.call
    if not (call.chosen or call.choice.wait):
        return
    asked = [one for one in _questions(draft).values() if list(one.seats) == call.chosen_about]
    if not any(call.choice.wait or question.allows(_answer_in(call.choice)) for question in asked):
        call.chosen = False
        call.choice.ClearField("wait")


class Choosing:
    """This node's own question, and the answer that its match is to be given."""

    def __init__(self) -> None:
        self.question = Question()
        self._answer: Answer | None = None
        self._waiting = False

    @property
    def shown(self) -> object:
        """Differs whenever our people should be shown another choice."""
        return self.question, self._answer, self._waiting

    def note(self, question: Question) -> None:
        if question != self.question:
            self.question, self._answer, self._waiting = question, None, False

    def answer(self, state: TableState, match: OwnMatch) -> Answer | None:
        """Our own people's answer, or else the table's if it is about our question and costs our people nothing."""
        call, question = state.call, self.question
        if self._answer or not question.seats:
            return self._answer
        if not (call.id == match.call and call.chosen and call.chosen_about == list(question.seats)):
            return None
        answer = _answer_in(call.choice)
        if answer is Answer.VOID and Charter.FromString(match.charter).settings.room:
            return None
        if answer is Answer.TAKE_WIN and set(question.winners).isdisjoint(match.seats):
            return None
        return answer if question.allows(answer) else None

    def take(self, seat: int, choice: Choose, *, has_keeper: bool) -> bool:
        """Take the answer of our person in this seat. False if the keeper must have it. Raises Refusal."""
        if self._answer or not self.question.seats:
            raise _nothing_to_choose()
        _check(choice, self._answers(seat, has_keeper))
        if choice.take_win or choice.void:
            self._answer = _answer_in(choice)
            return True
        self._waiting |= choice.wait and not has_keeper
        return not has_keeper

    def choice_for(self, state: TableState, person: str, seat: int | None, *, has_keeper: bool) -> Choice | None:
        """`seat` is the person's in our own match. `has_keeper` says that the table still has that match."""
        own, answers = ask.person_with(state, person), set[Answer]()
        if self.question.seats and not self._answer and seat is not None:
            seats, yours, answers = self.question.seats, True, self._answers(seat, has_keeper)
        elif is_open(state) and not self._answer:
            asked = _question_for(state, own).seats if own and seat is None else ()
            seats = asked or tuple(sorted({seat for one in _questions(state).values() for seat in one.seats}))
            if (yours := bool(asked)) and own:
                answers = _answers_at_table(state, own)
        else:
            return None
        return Choice(
            seats=seats,
            yours=yours,
            waiting=self._waiting or state.call.choice.wait,
            bench=[one.id for one in ask.substitutes(state)],
            can_take_win=Answer.TAKE_WIN in answers,
            can_go_on=Answer.GO_ON in answers,
            can_void=Answer.VOID in answers,
        )

    def _answers(self, seat: int, has_keeper: bool) -> set[Answer]:
        return _answers(self.question, seat) - (set() if has_keeper else {Answer.GO_ON})


def _questions(state: TableState) -> dict[bytes, Question]:
    """Those of the nodes that are present and hold seats."""
    seated, questions = ask.by_seat(state), {}
    for node in state.nodes if state.call.charter else ():
        news = node.news
        if news.overdue and not node.away and any(person.node == node.key for person in seated.values()):
            seats = tuple(seat for seat in sorted(seated) if seat in news.overdue and seated[seat].node != node.key)
            questions[node.key] = Question(seats, news.proved, tuple(news.winners), news.can_go_on)
    return {node: question for node, question in questions.items() if question.seats}


def _question_for(state: TableState, person: TablePerson) -> Question:
    """A host without a seat answers for the members only if they all miss the same seats."""
    questions = _questions(state)
    if not is_person(person):
        return Question()
    if person.HasField("seat"):
        return questions.get(person.node, Question())
    asked = list(questions.values())
    if person != ask.host_of(state) or len({one.seats for one in asked}) != 1:
        return Question()
    proved = [one for one in asked if one.proved]
    return (proved or asked)[0]._replace(can_go_on=all(one.can_go_on for one in asked))


def _answers_at_table(state: TableState, person: TablePerson) -> set[Answer]:
    seat = person.seat if person.HasField("seat") else None
    answers = _answers(_question_for(state, person), seat)
    return answers - {Answer.VOID} if seat is None and ask.has_stake(state) else answers


def _answers(question: Question, seat: int | None) -> set[Answer]:
    wins = bool(question.winners) if seat is None else seat in question.winners
    return {answer for answer in Answer if question.allows(answer) and (wins or answer is not Answer.TAKE_WIN)}


def _answer_in(choice: Choose) -> Answer:
    return Answer.TAKE_WIN if choice.take_win else Answer.VOID if choice.void else Answer.GO_ON


def _check(choice: Choose, answers: set[Answer]) -> None:
    if not (choice.wait or choice.take_win or choice.void or choice.bot or choice.person):
        raise Refusal("Say what to change at the table.", Code.BAD_REQUEST)
    if choice.wait or _answer_in(choice) in answers:
        return
    if choice.take_win:
        raise Refusal("Only the side that would win can take the win, and only with evidence.", Code.NOT_ALLOWED)
    if choice.void:
        raise Refusal("You cannot end this match with no result.", Code.NOT_ALLOWED)
    raise Refusal("This match cannot go on with a stand-in.", Code.NOT_ALLOWED)


def _nothing_to_choose() -> Refusal:
    return Refusal("There is nothing to choose any more.", Code.STALE_TABLE)


def _not_yours() -> Refusal:
    return Refusal("Only the host and those who are playing may choose.", Code.NOT_ALLOWED)
