"""Crowded positions: the longest names, and as much on the table as it ever holds."""

from briscola_node.rules import SIGNALS
from briscola_node.table.state import closed_by_host
from tests.client.view.script import ScriptedSeat

NAMES = [
    "María Guadalupe Fernánde",
    "Wolfgangamadeusmozartiii",
    "Bartolomeo Giannini Ross",
    "Xx Yyyyyyyyyyyyyyyyyy Zz",
    "Concepción de los Ángele",
    "Gianfrancesco Malatestaa",
]
BENCH = ["Esperanza Villanueva Paz", "Pierpaolo Castelfranchii"]
EIGHT = ["Ao", "Ko", "4c", "Qc", "3e", "7e", "Jb", "2b"]
TRICK = ["Ac", "3o", "Qo", "Ae", "3b", "Jo"]
INVITE = "0123456789abcdefghjkmnpqrstvwxyz" * 2
CLOCK = {"time_left_ms": 59_000}


def seated(seats, **table):
    teams = [list(range(first, seats, 2)) for first in (0, 1)] if table.pop("teams", False) else None
    return ScriptedSeat(seats=seats, names=NAMES, sides=teams, **{"rounds": 3, **table})


def take_trick(seat, cards, taker=1, points=47):
    for each, card in enumerate(cards):
        seat.tell(played={"seat": each, "card": card})
    seat.tell(trick_won={"seat": taker, "points": points})


def in_play(seats, **table):
    """The viewer is last to play in the second trick, and the next seat is away."""
    seat = seated(seats, **table)
    take_trick(seat, TRICK[:seats])
    seat.tell(stock_drawn={"stock": 18})
    seat.tell(drew={"card": "Kc"})
    if table.get("signals"):
        seat.tell(signals_allowed={"signals": list(SIGNALS)})
    seat.tell(said={"name": NAMES[1], "text": "ok"})
    for each, card in zip(range(1, seats), ["Qe", "Kb", "5c", "6e", "Jc"], strict=False):
        if each == seats - 1:
            seat.tell(played_for={"seat": each, "by": "clock"})
        seat.tell(played={"seat": each, "card": card})
    seat.tell(away={"seat": 1, "time_left_ms": 119_000, "held": True})
    if table.get("signals"):
        seat.tell(signalled={"seat": 2, "signal": "king"})
    seat.tell(waiting={"seats": [0], "what": "card", **CLOCK})
    seat.ask(5, "Kc", "7o", "2b", can_offer_draw=True, **CLOCK)
    return seat


def last_cards(seats):
    seat = seated(seats, teams=True, signals=True)
    take_trick(seat, TRICK[:seats])
    seat.tell(stock_drawn={"stock": 0})
    seat.tell(drew={"card": "Kc"})
    for partner in range(2, seats, 2):
        seat.tell(partner_cards={"seat": partner, "cards": [rank + "eb"[partner // 4] for rank in "KQJ"]})
    seat.tell(waiting={"seats": [2], "what": "card", **CLOCK})
    return seat


def switching():
    seat = seated(3)
    take_trick(seat, TRICK[:3], taker=0)
    seat.tell(turn={"id": 2, "decision": "switch", "switch_card": "7o", "legal": ["switch", "draw"], **CLOCK})
    return seat


def auction():
    seat = seated(5, rules="chiamata", cards=EIGHT)
    seat.tell(bid={"seat": 1, "rank": "3", "points": 61})
    seat.tell(passed={"seat": 2})
    seat.tell(bid={"seat": 3, "rank": "Q", "points": 61})
    seat.tell(passed={"seat": 4})
    seat.tell(waiting={"seats": [0], "what": "bid", **CLOCK})
    seat.tell(turn={"id": 1, "decision": "bid", "legal": ["pass", *(f"bid:{rank}" for rank in "J76542")], **CLOCK})
    return seat


def calling():
    seat = auction()
    seat.tell(bid={"seat": 0, "rank": "J", "points": 61})
    seat.tell(turn={"id": 2, "decision": "call", "legal": [f"call:{suit}" for suit in "oceb"]})
    return seat


def called():
    seat = auction()
    seat.tell(passed={"seat": 0})
    seat.tell(called={"seat": 3, "card": "Qc"})
    take_trick(seat, ["4c", *TRICK[1:5]], taker=0)
    seat.tell(played={"seat": 3, "card": "Ke"})
    seat.tell(waiting={"seats": [4], "what": "card", **CLOCK})
    return seat


def ended(seats, *, winner, **table):
    seat, teams = seated(seats, **table), table.get("teams")
    winners = list(range(winner, seats, 2)) if teams else [winner]
    for _round in range(5):
        seat.tell(round_ended={"points": [120 // seats] * seats, "winners": winners, "tied": list(range(seats))})
    rounds_won = [3 if each in winners else 2 for each in range(seats)]
    seat.tell(match_ended={"reason": "played", "winners": winners, "rounds_won": rounds_won})
    return seat


def score_sheet():
    seat = called()
    contract = {"caller": 3, "partner": 0, "card": "Qc", "promised": 61, "taken": 70}
    scores = [1, -1, -1, 2, -1]
    for number in (1, 2):
        totals = [number * score for score in scores]
        result = {"points": [24] * 5, "winners": [0, 3], "scores": scores, "totals": totals, "contract": contract}
        seat.tell(round_ended=result)
    return seat


def evening(state="between", seats=4, **more):
    people = [
        {"id": str(each), "name": name, "kind": "guest" if each % 2 else "player", "local": each < 2}
        | ({"seat": each, "ready": each == 2, "away": each == 1} if each < seats else {})
        for each, name in enumerate([*NAMES[:seats], *BENCH])
    ]
    score = [{"name": one["name"], "person": one["id"], "played": 12, "won": 10 - int(one["id"])} for one in people]
    return {
        "edition": 7,
        "you": "0",
        "host": "0",
        "keeper": NAMES[0],
        "state": state,
        "people": people,
        "score": score,
        "matches": 12,
        "options": {"rotation": "winners_stay"},
        "settings": {"seats": seats, "couples": True, "rounds": 3, "rules": "spanish", "turn_time_ms": 60_000},
        "sides": [{"seats": list(range(first, seats, 2))} for first in (0, 1)],
        **more,
    }


def at_the_seats(**more):
    seat = ScriptedSeat(dealt=False)
    seat.tell(table={"host": NAMES[0], "invite": INVITE, "address": "10.0.0.7:4000"})
    seat.tell(evening=evening(**more))
    return seat


def league():
    seat = at_the_seats(options={"start": "league"})
    line = {"games": 22, "score": 0.5, "rating": 1500, "forfeits": 1, "faults": 12}
    seat.tell(standings={"bots": [{"name": name, **line} for name in NAMES * 2], "played": 66, "planned": 132})
    return seat


def then(seat, **events):
    for kind, event in events.items():
        seat.tell(**{kind: event})
    return seat


CHOICE = {"seats": [1], "names": [NAMES[1]], "yours": True, "bench": ["4", "5"], "can_go_on": True, "can_void": True}
TAKEOVER = {"seat": 1, "rounds_won": [2, 1, 2, 1]}
POSITIONS = {
    "two": lambda: in_play(2),
    "three": lambda: in_play(3),
    "four": lambda: in_play(4),
    "couples": lambda: then(in_play(4, teams=True, signals=True), evening=evening("playing")),
    "six": lambda: in_play(6, teams=True, signals=True),
    "couples_last": lambda: last_cards(4),
    "six_last": lambda: last_cards(6),
    "switching": switching,
    "auction": auction,
    "calling": calling,
    "called": called,
    "paused": lambda: then(in_play(6, teams=True), paused={"seat": 2}),
    "lost_node": lambda: then(in_play(4), grace_over={"seats": [1]}, evening=evening("playing", choice=CHOICE)),
    "resuming": lambda: then(in_play(6, teams=True), paused={"seat": 2, "awaited": [1, 3]}),
    "takeover": lambda: at_the_seats(state="playing", takeover=TAKEOVER),
    "no_result": lambda: then(in_play(2), match_ended={"reason": "abandoned"}),
    "deserted": lambda: then(in_play(2), deserted={"away_ms": 600_000, "may_have_ended": True}),
    "score_sheet": score_sheet,
    "won": lambda: then(ended(6, winner=0, teams=True), evening=evening(seats=6)),
    "lost": lambda: ended(4, winner=1),
    "seats": lambda: at_the_seats(seats=6),
    "standings": lambda: then(at_the_seats(seats=6, ended=True), closed=closed_by_host().refused),
    "league": league,
}
