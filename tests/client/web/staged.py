"""Evenings that are described instead of played, for the screens that would take a whole evening to reach."""

import asyncio

from briscola.v1 import player_pb2 as pb
from briscola.v1.evening_pb2 import Evening, Person, ScoreLine, TableOptions
from briscola.v1.events_pb2 import (
    Event,
    Lobby,
    MatchEnded,
    RoundStarted,
    Seated,
    Standing,
    Standings,
    TableReached,
    TrickWon,
    Waiting,
)
from briscola.v1.game_pb2 import Occupant, SeatCard, Settings, Side
from briscola.v1.tournament_pb2 import Contender, TableScore, TableScores, Tournament, TournamentPlan
from briscola_client.player import Seat
from briscola_node.game.settings import with_defaults
from briscola_node.table.state import closed_by_host
from briscola_node.table.tournament import calling, course, entering, pairings
from briscola_node.table.tournament.plan import checked_plan
from briscola_node.table.tournament.view import for_screens

LONG_NAMES = [
    "Maximiliana Wollstonecra",
    "WWWWWWWWWWWWWWWWWWWWWWWW",
    "Bartolomeo Buonaventura1",
    "María de los Ángeles Paz",
    "Gianfrancesco Mastrangel",
    "Wilhelmina Featherstoneh",
    "Hermenegildo Etxeberriaz",
    "Massimiliano Dell'Acquaa",
]
FAMILY = ["Ana", "Nonna Lucia", "Bo", "Iñaki", "Carmen", "Niccolò", "Zoe", "Tío Paco"]
WATCHER = "Gumersindo Villaescusa Z"


class Staged:
    """A Player service that only tells the events that it is given."""

    def __init__(self, events):
        self._events = events
        self.seat = Seat(self, pb.Ticket(token="staged"))

    async def call(self, method, request):
        return getattr(pb, f"{method}Response")()

    async def events(self, request):
        for number, event in enumerate(self._events, 1):
            yield pb.EventsResponse(number=number, event=event)
        await asyncio.Event().wait()


def table(names, settings, *, you="0", free=(), matches=3, **changes):
    """The first name is the host's. Those for whom there is no seat are on the bench. `you` may be "tv"."""
    settings = with_defaults(settings)
    count = settings.seats
    sides = [range(first, count, 2) for first in (0, 1)] if settings.couples else [[seat] for seat in range(count)]
    sides = [Side(seats=side) for side in sides]
    people = [
        Person(
            id=str(number),
            name=name,
            kind="guest" if number else "player",
            node=names[0],
            seat=number if number < count and number not in free else None,
            ready=number % 2 == 0,
            away=number == 3,
            resting=number in free,
            left=number == 7,
            local=True,
        )
        for number, name in enumerate(names)
    ]
    score = [
        ScoreLine(name=name, person=str(number), played=matches, won=max(0, matches - number // 2))
        for number, name in enumerate(names[:6] if matches else [])
    ]
    fields = {"state": "between", "options": TableOptions(start="host", rotation="winners_stay"), **changes}
    evening = Evening(
        you=you,
        host="0",
        keeper=names[0],
        people=[*people, Person(id="tv", kind="watcher"), Person(id="far", name=WATCHER, kind="watcher")],
        settings=settings,
        sides=sides,
        score=score,
        matches=matches,
        table_id="staged",
        **fields,
    )
    reached = TableReached(invite="k3m9x2q7w4" * 5, host=names[0], settings=settings, sides=sides)
    return [Event(table=reached), Event(evening=evening), Event(lobby=Lobby(hosting=you == "0"))]


def match(names, settings, *, you="tv", **changes):
    """The second trick, with one card still to come."""
    events = table(names, settings, you=you, state="playing", **changes)
    evening = events[1].evening
    seats = range(evening.settings.seats)
    seat = int(you) if you != "tv" and int(you) in seats else None
    occupants = [Occupant(seat=at, name=names[at], kind="guest" if at else "player", node=names[0]) for at in seats]
    seated = Seated(seat=seat, occupants=occupants, settings=evening.settings, sides=evening.sides, match_id="ab")
    hand = [] if seat is None else ["Kb", "3e", "Jo"]
    dealt = RoundStarted(round=1, trump="7c", stock=22, cards=hand, hand_sizes=[3] * len(seats))
    tricks = [["2o", "4o", "5o", "Ae", "6o", "7o"], ["Ao", "Kc", "3b", "Qe", "Jb"]]
    first, second = (
        [Event(played=SeatCard(seat=at, card=cards[at])) for at in seats[: len(cards)]] for cards in tricks
    )
    return [
        *events,
        Event(seated=seated),
        Event(round_started=dealt),
        *first,
        Event(trick_won=TrickWon(seat=0, points=11)),
        *second[: len(seats) - 1],
        Event(waiting=Waiting(seats=[seats[-1]], what="card")),
    ]


def decided(names, settings, *, you="tv"):
    """A match that the first seat's side has just won."""
    events = match(names, settings, you=you)
    winners, seats = events[1].evening.sides[0].seats, events[1].evening.settings.seats
    ended = MatchEnded(reason="played", winners=winners, rounds_won=[int(seat in winners) for seat in range(seats)])
    return [*events, Event(match_ended=ended), table(names, settings, you=you)[1]]


def ended(names, settings, *, you):
    return [*table(names, settings, you=you, ended=True), Event(closed=closed_by_host().refused)]


def with_people(events, changes):
    """The same events, with fields of some people changed. `changes` is by the person's number."""
    for number, fields in changes.items():
        events[1].evening.people[number].MergeFrom(Person(**fields))
    return events


def league(names):
    lines = [
        Standing(name=name, games=14, score=0.8 - 0.04 * place, rating=1700 - 31 * place, forfeits=int(place == 5))
        for place, name in enumerate(names)
    ]
    events = table(names, Settings(), free=(0, 1), matches=0, options=TableOptions(start="league"))
    return [*events, Event(standings=Standings(bots=lines, played=84, planned=132))]


def tournament(form, names, waves, *, you, couples=False):
    """After so many waves of matches, or with None before the start. `you` is a name's number, "host" or "tv"."""
    settings, size = with_defaults(Settings(couples=couples)), 1 + couples
    results = Tournament(plan=checked_plan(TournamentPlan(format=form), settings), state="gathering")
    waiting = [Contender(person=str(number), name=name) for number, name in enumerate(names)]
    called = []
    if waves is not None:
        course.begin(results, entering.entrants_of(waiting, size))
        course.advance(results)
        course.note(results, "replaced", names[2], "Spare")
        for _ in range(waves):
            for pairing in calling.to_call(results, (), set()):
                pairings.count(results, pairing, pairings.Result(pairing.number % 2))
            course.advance(results)
        called, waiting = calling.to_call(results, (), set()), [Contender(person="late", name="Lola")]
    tables = {pairing.number: number for number, pairing in enumerate(called, 1)}
    for pairing in called[1:]:
        pairing.playing = True
    here = {str(number) for number in range(len(names)) if number != 3}
    scores = [TableScore(table=number, points=[7 * number % 61, 43], rounds_won=[0, 0]) for number in tables.values()]
    people = [Person(id="host", name="Org", kind="player", resting=True), Person(id="tv", kind="watcher")]
    people += [Person(id=you, name=names[int(you)], kind="guest", node="Org")] if you.isdigit() else []
    options = TableOptions(start="league", tournament=results.plan)
    evening = Evening(you=you, host="host", keeper="Org", people=people, settings=settings, options=options)
    evening.state, evening.table_id = "between", "staged"
    return [
        Event(table=TableReached(invite="k3m9x2q7w4" * 5, host="Org", settings=settings)),
        Event(evening=evening),
        Event(tournament=for_screens(results, waiting, here, tables, size)),
        Event(table_scores=TableScores(tables=scores)),
    ]
