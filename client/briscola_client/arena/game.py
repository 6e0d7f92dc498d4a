"""One game, straight on the rules engine, with the events that a real node would give each seat."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from briscola.v1 import events_pb2 as pb
from briscola.v1.events_pb2 import Event
from briscola.v1.game_pb2 import SeatCard, Settings
from briscola_client.arena.plan import Fixture, Plan
from briscola_client.arena.result import Result
from briscola_client.bots.bot import Answer, Bot
from briscola_node.rules import Match, Round
from briscola_node.table.view import seat_view

# Called with the position, the seat that was asked, and its answer.
Onlooker = Callable[[Round, int, Answer], None]


def settings_for(plan: Plan) -> Settings:
    rules = plan.rules
    return Settings(
        seats=rules.seats, couples=rules.couples, rounds=1, rules=rules.name, turn_time_ms=plan.turn_time_ms
    )


class Game:
    def __init__(self, plan: Plan, fixture: Fixture, bots: Sequence[Bot], onlooker: Onlooker | None = None) -> None:
        self._plan, self._bots, self._onlooker = plan, bots, onlooker
        self._followers = [(seat, bot) for seat, bot in enumerate(bots) if bot.follows_play]
        self._match = Match.start(plan.rules)
        self._round = self._match.deal(plan.deck(fixture))
        self._result = Result(fixture)
        self._turns = 0
        self._offered: set[int] = set()  # The seats that have offered a draw in this trick.

    def play(self) -> Result:
        self._open()
        while not self._round.over:
            before, seat = self._round, self._round.mover
            move = self._ask(seat, before.legal, can_offer_draw=not before.drawing and seat not in self._offered)
            if move == "resign":
                return self._resign(seat)
            if move == "offer_draw":
                if ending := self._consider_draw(seat):
                    return ending
                continue
            self._round = before.move(move)
            if not self._round.trick:
                self._offered.clear()
            for follower, bot in self._followers:
                bot.tell(*move_events(before, move, self._round, follower))
        self._match = self._match.score(self._round)
        winners = self._round.winners
        self._tell_all(
            Event(
                round_ended=pb.RoundEnded(points=self._round.points, winners=winners, rounds_won=self._match.rounds_won)
            )
        )
        return self._end("played", winners)

    def _open(self) -> None:
        plan, fixture, dealt = self._plan, self._result.fixture, self._round
        names = [plan.bots[bot] for bot in fixture.lineup]
        for seat, bot in enumerate(self._bots):
            seated = pb.Seated(seat=seat, names=names, settings=settings_for(plan), match_id=plan.match_id(fixture))
            started = pb.RoundStarted(
                round=1, hand=dealt.hand, trump=dealt.trump, cards=dealt.hands[seat], stock=len(dealt.stock)
            )
            bot.tell(Event(seated=seated), Event(round_started=started))

    def _ask(self, seat: int, legal: Sequence[str], *, can_offer_draw: bool = False) -> str:
        self._turns += 1
        view = seat_view(self._match, self._round, seat, self._round.hands[seat], legal)
        view.id, view.can_offer_draw = self._turns, can_offer_draw
        if self._plan.turn_time_ms:
            view.time_left_ms = self._plan.turn_time_ms
        self._bots[seat].wait_until_ready()
        answer = self._bots[seat].ask(view)
        self._result.seats[seat].count(answer)
        if self._onlooker:
            self._onlooker(self._round, seat, answer)
        return answer.move

    def _consider_draw(self, offerer: int) -> Result | None:
        self._offered.add(offerer)
        self._tell_all(Event(draw_offered=pb.DrawOffered(seat=offerer)))
        for seat in self._plan.rules.seats_from(offerer)[1:]:
            answer = self._ask(seat, ("accept", "decline"))
            if answer == "resign":
                return self._resign(seat)
            if answer == "decline":
                self._tell_all(Event(draw_declined=pb.DrawDeclined(seats=[seat])))
                return None
        return self._end("drawn", ())

    def _resign(self, seat: int) -> Result:
        return self._end("resigned", self._match.forfeit([seat], self._round.points), at_fault=[seat])

    def _end(self, reason: str, winners: Sequence[int], at_fault: Sequence[int] = ()) -> Result:
        ended = pb.MatchEnded(reason=reason, winners=winners, at_fault=at_fault, rounds_won=self._match.rounds_won)
        self._tell_all(Event(match_ended=ended))
        self._result.score(self._plan.rules, self._round.points, winners, drawn=reason == "drawn")
        return self._result

    def _tell_all(self, event: Event) -> None:
        for bot in self._bots:
            bot.tell(event)


def move_events(before: Round, move: str, after: Round, seat: int) -> Iterator[Event]:
    """What `seat` learns from one move."""
    if move == "switch":
        yield Event(switched=pb.Switched(seat=before.mover, gave=after.trump, took=before.trump))
    elif move != "draw":
        yield Event(played=SeatCard(seat=before.mover, card=move))
        if not after.trick:
            yield Event(trick_won=pb.TrickWon(seat=after.mover, points=sum(after.points) - sum(before.points)))
    if len(after.stock) < len(before.stock):
        yield Event(stock_drawn=pb.StockDrawn(first=after.mover, stock=len(after.stock)))
        yield Event(drew=pb.Drew(card=after.hands[seat][-1]))
