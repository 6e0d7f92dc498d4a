"""The coach's own table. It answers as a node does, so every screen draws an exercise as it draws a match.

It plays the nodes' game on an open deck. Nothing here is shuffled, signed or recorded, so no profile counts it.
"""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import AsyncGenerator
from typing import Any

from google.protobuf.message import Message

from briscola.v1 import events_pb2 as events
from briscola.v1 import player_pb2 as pb
from briscola.v1.events_pb2 import Event, Turn
from briscola.v1.game_pb2 import Occupant
from briscola_client.bots.signals import true_signals
from briscola_client.coach.exercise import Ending, Exercise, repeat, signal_word
from briscola_client.player import Seat
from briscola_node.game.events import EVERYBODY, Show
from briscola_node.game.needs import AT_ANY_TIME, parse_move
from briscola_node.game.open_deal import OpenDeal
from briscola_node.game.settings import rules_of
from briscola_node.game.view import sides
from briscola_node.refusal import Code, Refusal, sentence


def sit_at(exercise: Exercise, name: str) -> Seat:
    """The learner's seat. Its `rematch` gives the exercise that follows."""
    service = _Service(name)
    return Seat(service, service.open(exercise))


class _Service:
    """The Player service, for one learner's exercises, one after another. Only the latest ticket is good."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._tables: dict[str, _Table] = {}

    def open(self, exercise: Exercise) -> pb.Ticket:
        token = secrets.token_hex(16)
        self._tables = {token: _Table(exercise, self._name)}
        return pb.Ticket(token=token)

    def events(self, request: pb.EventsRequest) -> AsyncGenerator[pb.EventsResponse, None]:
        return self._table(request.token).stream(request.after, linger=request.linger)

    async def call(self, method: str, request: Message) -> Any:
        match request:
            case pb.SendRequest() if request.move:
                turn_id = request.turn if request.HasField("turn") else None
                await self._table(request.token).move(request.move, turn_id, by_bot=request.by_bot)
                return pb.SendResponse()
            case pb.SendRequest() if request.signal:
                self._table(request.token).signal(request.signal)
                return pb.SendResponse()
            case pb.SetAutopilotRequest():
                # The switch is a part of what is being learned, so the learner is always asked about it.
                self._table(request.token).tell(Event(autopilot=request.autopilot))
                return pb.SetAutopilotResponse()
            case pb.RematchRequest():
                table = self._table(request.token)
                following = table.exercise.again()
                await table.leave()
                return pb.RematchResponse(ticket=self.open(following))
            case pb.LeaveRequest():
                await self._table(request.token).leave()
                return pb.LeaveResponse()
        raise Refusal("That cannot be done in an exercise.", Code.NOT_ALLOWED)

    def _table(self, token: str) -> _Table:
        if token not in self._tables:
            raise Refusal("You have left this table.", Code.LEFT_TABLE)
        return self._tables[token]


class _Table:
    """One exercise in play, and every event that its learner has been told."""

    def __init__(self, exercise: Exercise, name: str) -> None:
        self.exercise = exercise
        self._seat = exercise.deal.seat
        self._events: list[Event] = []
        self._news = asyncio.Event()
        self._turn: Turn | None = None
        self._turns = 0
        self._over = self._left = False
        self._keeping = asyncio.Lock()
        self._seat_everybody(name)
        self._deal = OpenDeal(rules_of(exercise.deal.settings), exercise.deal.deck, self._show, exercise.deal.hand)
        self._past = list(exercise.deal.past)
        for word in self._past:
            repeat(self._deal, word)
        self._ask(self._deal.turn())

    async def stream(self, after: int, *, linger: bool) -> AsyncGenerator[pb.EventsResponse, None]:
        while True:
            while after < len(self._events):
                event, after = self._events[after], after + 1
                if not event.HasField("turn") or event.turn == self._turn:
                    response = pb.EventsResponse(number=after, event=event)
                    yield response
            if self._left or (self._over and not linger):
                return
            await self._news.wait()

    def tell(self, event: Event) -> None:
        self._events.append(event)
        self._wake()

    async def leave(self) -> None:
        self._left, self._turn = True, None
        self._wake()
        await self._keep()

    async def move(self, word: str, turn_id: int | None, *, by_bot: bool) -> None:
        """Returns once the other seats have replied."""
        move = parse_move(word)
        self._check_in_play()
        if move == "resign":
            self._end(Ending(False, [sentence("You stopped the exercise.")]))
            await self._keep()
            return
        if (turn := self._turn) is None:
            raise Refusal("It is not your turn.", Code.NOT_YOUR_TURN)
        if turn_id not in (None, turn.id):
            raise Refusal("That turn is over.", Code.STALE_TURN)
        if move in ("offer_draw", *AT_ANY_TIME):
            raise Refusal("That cannot be done in an exercise.", Code.NOT_ALLOWED)
        self._deal.game.check(self._seat, move, turn.legal)
        if by_bot:  # A bot that stands in for the learner knows nothing of a lesson's script.
            move = self.exercise.scripted(turn) or move
        else:
            self.exercise.check(self._view(), move)
        self._turn = None
        # The round must go on even if the screen that sent the move is closed meanwhile.
        await asyncio.shield(self._go_on(move))

    def signal(self, word: str) -> None:
        """The coach may have more to say once the learner has signalled."""
        self._check_in_play()
        before = self._turn and self.exercise.advise(self._view())
        self._signal(self._seat, self._deal.game.check_signal(word))
        if self._turn and (advice := self.exercise.advise(self._view())) != before:
            self.tell(Event(advice=advice))

    def _check_in_play(self) -> None:
        if self._over or self._left:
            raise Refusal("The round is over.", Code.MATCH_OVER)

    def _view(self) -> Turn:
        """The learner's open turn, with any signals that have come since it began."""
        view = self._deal.view(self._seat)
        view.id, view.can_offer_draw = self._turns, False
        return view

    async def _go_on(self, move: str) -> None:
        """A puzzle's answer is judged and never played, so that its position stays on the table."""
        ending = await asyncio.to_thread(self.exercise.ends_with, move)
        if self._over or self._left:
            return
        if ending:
            self._end(ending)
            return
        self._answer(move)
        while (turn := self._deal.turn()) and turn.seat != self._seat:
            self.tell(Event(waiting=events.Waiting(seats=[turn.seat], what=turn.decision)))
            move = await asyncio.to_thread(self.exercise.reply, turn)
            if self._over or self._left:
                return
            self._answer(move)
        self._ask(turn)
        await self._keep()

    def _answer(self, move: str) -> None:
        """As at a real table, the bots signal what they hold after every draw but the last."""
        stock = len(self._deal.game.in_play.stock)
        self._deal.answer(move)
        self._past.append(move)
        round = self._deal.game.in_play
        if round.rules.signals and 0 < len(round.stock) < stock:
            for seat in round.rules.seats_from(self._seat)[1:]:
                for word in true_signals(round.hands[seat], round.trump):
                    self._signal(seat, word)

    def _signal(self, seat: int, word: str) -> None:
        self._deal.signal(seat, word)
        self._past.append(signal_word(seat, word))

    async def _keep(self) -> None:
        async with self._keeping:  # One at a time, so that an older state never replaces a newer one.
            if self._turn or self._over or self._left:
                await asyncio.to_thread(self.exercise.keep, tuple(self._past) if self._turn else ())

    def _ask(self, turn: Turn | None) -> None:
        if turn is None:
            ended = next(event.round_ended for event in reversed(self._events) if event.HasField("round_ended"))
            self._end(self.exercise.ending(ended), ended)
            return
        self._turns += 1
        self._turn = self._view()
        self.tell(Event(waiting=events.Waiting(seats=[self._seat], what=turn.decision)))
        if advice := self.exercise.advise(self._turn):
            self.tell(Event(advice=advice))
        self.tell(Event(turn=self._turn))

    def _end(self, ending: Ending, ended: events.RoundEnded | None = None) -> None:
        self._over, self._turn = True, None
        result = events.MatchEnded(reason="played", explanation=ending.lines, winners=[self._seat] * ending.won)
        if ended:
            result.winners[:], result.rounds_won[:], result.totals[:] = ended.winners, ended.rounds_won, ended.totals
        if ending.advice:
            self.tell(Event(advice=ending.advice))
        self.tell(Event(match_ended=result))

    def _seat_everybody(self, name: str) -> None:
        settings, bot = self.exercise.deal.settings, f"{self.exercise.bot.capitalize()} bot"
        others = [seat for seat in range(settings.seats) if seat != self._seat]
        occupants = [
            Occupant(seat=seat, name=bot if number == 1 else f"{bot} {number}", kind="bot", node=name)
            for number, seat in enumerate(others, 1)
        ]
        occupants.insert(self._seat, Occupant(seat=self._seat, name=name, kind="player", node=name))
        every_side = sides(rules_of(settings))
        self.tell(Event(table=events.TableReached(host=name, settings=settings, private=True, sides=every_side)))
        seated = events.Seated(
            seat=self._seat,
            names=[occupant.name for occupant in occupants],
            occupants=occupants,
            settings=settings,
            match_id=secrets.token_hex(32),
            sides=every_side,
            waits=True,
            exercise=self.exercise.kind,
        )
        self.tell(Event(seated=seated))

    def _show(self, show: Show) -> None:
        if show.to in (EVERYBODY, self._seat):
            self.tell(show.event)

    def _wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()
