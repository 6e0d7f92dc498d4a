"""Games through real nodes on loopback: TLS, the fair deal, the journal and the audit, as on a LAN."""

import asyncio
import tempfile
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path

from briscola.v1.events_pb2 import Event, Turn
from briscola_client.arena.game import Game, settings_for
from briscola_client.arena.plan import Fixture, Plan
from briscola_client.arena.result import Course, Result, Showing, scored
from briscola_client.bots.bot import Answer, Bot
from briscola_client.bots.seat import drive
from briscola_client.local import open_player
from briscola_client.player import Player
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Bid, Rules


class Nodes:
    """One node for each seat, kept for a batch of games."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._runner = asyncio.Runner()
        self._closing = AsyncExitStack()
        self._players: list[Player] = []

    def play(self, fixture: Fixture, bots: Sequence[Bot]) -> Result:
        for bot in bots:
            bot.wait_until_ready()
        result = self._runner.run(self._play(fixture, bots))
        if any(seat.forfeited for seat in result.seats) and not all(seat.moves for seat in result.seats):
            # The nodes ended it before every bot had been asked, and a bot must not win without having run.
            return Game(self._plan, fixture, bots).play()
        return result

    def close(self) -> None:
        with self._runner:
            self._runner.run(self._closing.aclose())

    async def _open(self) -> None:
        folder = Path(self._closing.enter_context(tempfile.TemporaryDirectory(prefix="briscola-arena-")))
        for seat in range(self._plan.rules.seats):
            node = open_player(folder / str(seat), listen="127.0.0.1:0", discovery=False)
            self._players.append(await self._closing.enter_async_context(node))

    async def _play(self, fixture: Fixture, bots: Sequence[Bot]) -> Result:
        if not self._players:
            await self._open()
        plan, (host, *others) = self._plan, self._players
        seats = [await host.create_table("Seat 1", settings_for(plan), private=True, seat=0)]
        for place, player in enumerate(others, 1):
            seats.append(await player.join_table(seats[0].invite, f"Seat {place + 1}", seat=place))
        showings = [Showing() for _ in seats]
        judged = [_Judged(bot, showing, plan.strict) for bot, showing in zip(bots, showings, strict=True)]
        heard = await asyncio.gather(
            *(drive(seat, bot, lambda _: None) for seat, bot in zip(seats, judged, strict=True))
        )
        for seat in seats:
            await seat.leave()
        return _result(plan.rules, fixture, showings, heard)


class _Judged(Bot):
    """Counts a bot's answers, and resigns for it when it forfeits."""

    def __init__(self, bot: Bot, showing: Showing, strict: bool) -> None:
        self._bot, self._showing, self._strict = bot, showing, strict

    def tell(self, *events: Event) -> None:
        self._bot.tell(*events)

    def signals(self, cards: Sequence[str], trump: str) -> list[str]:
        return self._bot.signals(cards, trump)

    def ask(self, view: Turn) -> Answer:
        answer = self._bot.ask(view)
        self._showing.count(answer, strict=self._strict)
        return replace(answer, move="resign") if self._showing.forfeited else answer


def _result(rules: Rules, fixture: Fixture, showings: list[Showing], heard: Sequence[list[Event]]) -> Result:
    # A game is one round. After an Italian tie the nodes deal another, which does not count.
    rounds = [_first_round(events) for events in heard]
    last, course = rounds[0][-1], _course(rules, rounds)
    if last.HasField("round_ended"):
        round = last.round_ended
        return scored(rules, fixture, showings, course, round.points, round.winners, scores=round.scores)
    ended = last.match_ended
    if ended.reason not in ("drawn", "resigned"):
        raise Refusal("Game {number} broke off between its nodes.", Code.INTERNAL, number=fixture.number)
    tricks = [event.trick_won for event in rounds[0] if event.HasField("trick_won")]
    points = [sum(trick.points for trick in tricks if trick.seat == seat) for seat in range(rules.seats)]
    return scored(rules, fixture, showings, course, points, resigned=ended.at_fault, drawn=ended.reason == "drawn")


def _first_round(events: list[Event]) -> list[Event]:
    ends = (place for place, event in enumerate(events, 1) if event.HasField("round_ended"))
    return events[: next(ends, len(events))]


def _course(rules: Rules, heard: Sequence[list[Event]]) -> Course:
    """The deck and the moves, pieced together from what each seat was told."""
    starts = [event.round_started for events in heard for event in events if event.HasField("round_started")]
    if len(starts) < rules.seats:
        return Course()
    drawn = [iter([event.drew.card for event in events if event.HasField("drew")]) for events in heard]
    deck = [*(card for start in starts for card in start.cards), starts[0].trump]
    moves = []
    for event in heard[0]:
        if event.HasField("stock_drawn"):
            deck += [next(drawn[seat], "?") for seat in rules.seats_from(event.stock_drawn.first)]
        elif event.HasField("played") or event.HasField("switched"):
            moves.append(event.played.card or "switch")
        elif event.HasField("bid") or event.HasField("passed"):
            moves.append(Bid(event.bid.seat, event.bid.rank, event.bid.points).word)
        elif event.HasField("called"):
            moves.append(f"call:{event.called.card[1]}")
    # The last card drawn is the face-up one, which the deck has already. Chiamata's deck ends with the hands.
    deck = (deck + ["?"] * len(rules.deck))[: len(rules.deck)]
    return Course(" ".join(deck), starts[0].hand, " ".join(moves))
