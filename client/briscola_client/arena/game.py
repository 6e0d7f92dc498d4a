"""One game, straight on the rules engine, with the events that a real node would give each seat."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from briscola.v1 import events_pb2 as pb
from briscola.v1.events_pb2 import Event, Turn
from briscola.v1.game_pb2 import SeatCard, Settings
from briscola_client.arena.plan import Fixture, Plan, match_id
from briscola_client.arena.result import Course, Result, Showing, scored
from briscola_client.bots.bot import Answer, Bot
from briscola_client.bots.greedy import cheap_move
from briscola_node.game.view import seat_view, sides
from briscola_node.rules import Match, Round

# Called with the position, the view of the seat that was asked, and its answer.
Onlooker = Callable[[Round, Turn, Answer], None]


def settings_for(plan: Plan) -> Settings:
    rules = plan.rules
    return Settings(
        seats=rules.seats, couples=rules.couples, rounds=1, rules=rules.name, turn_time_ms=plan.turn_time_ms
    )


class Game:
    """Asks each bot in turn, and tells it what its seat would learn at a real table.

    A seat that has forfeited is asked nothing more. Cheap moves are made for it while the game can still tell the
    other sides apart, and in any case through the first trick, so that no bot wins without having run.
    """

    def __init__(self, plan: Plan, fixture: Fixture, bots: Sequence[Bot], onlooker: Onlooker | None = None) -> None:
        self._plan, self._fixture, self._bots, self._onlooker = plan, fixture, bots, onlooker
        self._followers = [(seat, bot) for seat, bot in enumerate(bots) if bot.follows_play]
        self._match = Match.start(plan.rules)
        self._deck = plan.deck(fixture)
        self._round = self._match.deal(self._deck)
        self._showings = [Showing() for _ in bots]
        self._moves: list[str] = []
        self._turns = 0
        self._offered: set[int] = set()  # The seats that have offered a draw in this trick.
        self._forfeited: set[int] = set()

    def play(self) -> Result:
        self._open()
        while not self._round.over:
            before, seat = self._round, self._round.mover
            move = self._ask(seat, before.legal, can_offer_draw=not before.drawing and seat not in self._offered)
            if move == "resign":
                return self._end(resigned=[seat])
            if move == "offer_draw":
                if ending := self._consider_draw(seat):
                    return ending
                continue
            self._round = before.move(move)
            if move != "draw":
                self._moves.append(move)
            if not self._round.trick:
                self._offered.clear()
            for follower, bot in self._followers:
                bot.tell(*move_events(before, move, self._round, follower))
            if self._forfeited and self._round.seen and len(self._match.standings(self._forfeited)) < 2:
                return self._end()
        self._match = self._match.score(self._round)
        winners = self._round.winners
        ended = pb.RoundEnded(points=self._round.points, winners=winners, rounds_won=self._match.rounds_won)
        self._tell_all(Event(round_ended=ended))
        return self._end(winners)

    def _open(self) -> None:
        plan, fixture, dealt = self._plan, self._fixture, self._round
        seated = pb.Seated(
            names=[plan.names[bot].encode(errors="replace").decode() for bot in fixture.lineup],
            settings=settings_for(plan),
            match_id=match_id(fixture, dealt.trump),
            sides=sides(plan.rules),
        )
        started = pb.RoundStarted(
            round=1, hand=dealt.hand, trump=dealt.trump, stock=len(dealt.stock), hand_sizes=map(len, dealt.hands)
        )
        for seat, bot in enumerate(self._bots):
            seated.seat, started.cards[:] = seat, dealt.hands[seat]
            bot.tell(Event(seated=seated), Event(round_started=started))
        # All of them first, so that one's start-up does not take the processor while another's clock runs.
        for bot in self._bots:
            bot.wait_until_ready()

    def _ask(self, seat: int, legal: Sequence[str], *, can_offer_draw: bool = False) -> str:
        self._turns += 1
        view = seat_view(self._match, self._round, seat, self._round.hands[seat], legal)
        view.id, view.can_offer_draw = self._turns, can_offer_draw
        if self._plan.turn_time_ms:
            view.time_left_ms = self._plan.turn_time_ms
        if seat in self._forfeited:
            answer = Answer(cheap_move(view))
        else:
            self._bots[seat].wait_until_ready()
            answer = self._bots[seat].ask(view)
            self._showings[seat].count(answer, strict=self._plan.strict)
            if self._showings[seat].forfeited:
                self._forfeited.add(seat)
                answer = replace(answer, move=cheap_move(view))
        if self._onlooker:
            self._onlooker(self._round, view, answer)
        return answer.move

    def _consider_draw(self, offerer: int) -> Result | None:
        self._offered.add(offerer)
        self._tell_all(Event(draw_offered=pb.DrawOffered(seat=offerer)))
        for seat in self._plan.rules.seats_from(offerer)[1:]:
            answer = self._ask(seat, ("accept", "decline"))
            if answer == "resign":
                return self._end(resigned=[seat])
            if answer == "decline":
                self._tell_all(Event(draw_declined=pb.DrawDeclined(seats=[seat])))
                return None
        return self._end(drawn=True)

    def _end(self, winners: Sequence[int] = (), *, resigned: Sequence[int] = (), drawn: bool = False) -> Result:
        course = Course(" ".join(self._deck), self._round.hand, " ".join(self._moves))
        rules, points = self._plan.rules, self._round.points
        result = scored(rules, self._fixture, self._showings, course, points, winners, resigned=resigned, drawn=drawn)
        ended = pb.MatchEnded(
            reason=result.reason, winners=result.winners, at_fault=result.at_fault, rounds_won=self._match.rounds_won
        )
        self._tell_all(Event(match_ended=ended))
        return result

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
