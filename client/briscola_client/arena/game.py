"""One game between bots. The nodes' own game loop runs it, on a deck that lies open to the arena."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from briscola.v1 import events_pb2 as pb
from briscola.v1.events_pb2 import Event, Turn
from briscola.v1.game_pb2 import Settings
from briscola_client.arena.plan import Fixture, Plan, match_id
from briscola_client.arena.result import Course, Result, Showing, scored
from briscola_client.bots.bot import Answer, Bot
from briscola_client.bots.greedy import cheap_move
from briscola_node.game.events import EVERYBODY, Show
from briscola_node.game.open_deal import OpenDeal
from briscola_node.game.view import sides
from briscola_node.rules import POINTS, ChiamataRound, Round
from briscola_node.rules.auction import AUCTION_WORDS

# Called with the position, the view of the seat that was asked, and its answer.
Onlooker = Callable[[Round | ChiamataRound, Turn, Answer], None]


def settings_for(plan: Plan) -> Settings:
    rules = plan.rules
    settings = Settings(seats=rules.seats, couples=rules.couples, rounds=1, rules=rules.name, signals=rules.signals)
    settings.turn_time_ms = plan.turn_time_ms
    return settings


class Game:
    """Puts each turn to its seat's bot, passes on what that seat would learn at a real table, and keeps the score.

    A seat that has forfeited is asked nothing more. Cheap moves are made for it while the game can still tell the
    other sides apart, and in any case through the first trick, so that no bot wins without having run.
    """

    def __init__(self, plan: Plan, fixture: Fixture, bots: Sequence[Bot], onlooker: Onlooker | None = None) -> None:
        self._plan, self._fixture, self._bots, self._onlooker = plan, fixture, bots, onlooker
        self._followers = [(seat, bot) for seat, bot in enumerate(bots) if bot.follows_play]
        self._deck, self._turn_time_ms = plan.deck(fixture), plan.turn_time_ms
        self._showings = [Showing() for _ in bots]
        self._moves: list[str] = []
        self._turns = 0
        self._forfeited: set[int] = set()

    def play(self) -> Result:
        self._seat_bots()
        deal = OpenDeal(self._plan.rules, self._deck, self._pass_on if self._followers else None)
        signals = self._plan.rules.signals
        while view := deal.turn():
            answer = self._ask(view, deal)
            move = answer.move
            if move == "resign":
                return self._end(deal, resigned=[view.seat])
            if answer.signals:
                deal.signal_if_allowed(view.seat, answer.signals)
            deal.answer(move)
            if move in POINTS or move in AUCTION_WORDS or move == "switch":
                self._moves.append(move)
            if signals and 0 < len(deal.game.in_play.stock) < view.stock:
                self._signal_after_draw(deal)
            if self._forfeited and self._is_settled_by_forfeit(deal):
                break
        return self._end(deal)

    def _seat_bots(self) -> None:
        plan, fixture = self._plan, self._fixture
        # Bots seed themselves from the match's id. In a round robin that is made from the deal's number rather than the
        # game's, so that every entry has the same luck, whenever it joined.
        number = fixture.deal if plan.round_robin else fixture.number
        seated = pb.Seated(
            # A file's name need not be valid Unicode, which a message's text must be.
            names=[plan.names[bot].encode(errors="replace").decode() for bot in fixture.lineup],
            settings=settings_for(plan),
            match_id=match_id(number, "" if plan.rules.chiamata else Round.deal(plan.rules, self._deck).trump),
            sides=sides(plan.rules),
        )
        for seat, bot in enumerate(self._bots):
            seated.seat = seat
            bot.tell(Event(seated=seated))
        # Every bot loads before the first turn, so that no start-up takes the processor while another's clock runs.
        for bot in self._bots:
            bot.wait_until_ready()

    def _pass_on(self, show: Show) -> None:
        for seat, bot in self._followers:
            if show.to in (EVERYBODY, seat):
                bot.tell(show.event)

    def _ask(self, view: Turn, deal: OpenDeal) -> Answer:
        self._turns += 1
        view.id, seat = self._turns, view.seat
        if self._turn_time_ms:
            view.time_left_ms = self._turn_time_ms
        if seat in self._forfeited:
            answer = Answer(cheap_move(view))
        else:
            bot, showing = self._bots[seat], self._showings[seat]
            bot.wait_until_ready()
            answer = bot.ask(view)
            showing.count(answer, strict=self._plan.strict)
            if showing.forfeited:
                self._forfeited.add(seat)
                answer = replace(answer, move=cheap_move(view))
        if self._onlooker:
            self._onlooker(deal.game.in_play, view, answer)
        return answer

    def _signal_after_draw(self, deal: OpenDeal) -> None:
        round = deal.game.in_play
        for seat, bot in enumerate(self._bots):
            if seat not in self._forfeited:
                deal.signal_if_allowed(seat, bot.signals(round.hands[seat], round.trump))

    def _is_settled_by_forfeit(self, deal: OpenDeal) -> bool:
        if not deal.game.in_play.seen:
            return False
        return sum(self._forfeited.isdisjoint(side) for side in self._plan.rules.sides_from(0)) < 2

    def _end(self, deal: OpenDeal, resigned: Sequence[int] = ()) -> Result:
        game, round = deal.game, deal.game.in_play
        course = Course(" ".join(self._deck), round.hand, " ".join(self._moves))
        winners = round.winners if round.over else ()
        result = scored(
            round.rules,
            self._fixture,
            self._showings,
            course,
            round.points,
            winners,
            resigned=resigned,
            drawn=game.drawn,
            scores=round.scores if isinstance(round, ChiamataRound) and round.over else (),
        )
        final = game.counted() if round.over else game
        ended = pb.MatchEnded(
            reason=result.reason,
            winners=result.winners,
            at_fault=result.at_fault,
            rounds_won=final.rounds_won,
            totals=final.totals,
        )
        for bot in self._bots:
            bot.tell(Event(match_ended=ended))
        return result
