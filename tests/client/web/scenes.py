"""Every kind of moment at a table, played by the real game on a seeded deck, for tests that look at the page."""

import asyncio
import random

from briscola.v1.events_pb2 import Event
from briscola_node.game.events import EVERYBODY
from briscola_node.game.open_deal import OpenDeal
from briscola_node.rules import Rules
from tests.client.view.script import ScriptedSeat

# As long as a name may be. One has no space to break at.
LONG_NAMES = [
    "Maximiliano Fernández Ru",
    "Annunziata Della Roveres",
    "Wolfgang-Amadeus Mozarts",
    "Guadalupe de los Ángeles",
    "MariaAssuntaMontemaggior",
    "Bartolomeo Buonaventuras",
]
ROOM = {"room": "passport", "stakes": {"stake": 10, "prizes": [28, 12, 0, 0]}}
LOST = {"seats": [1], "names": LONG_NAMES[1:2], "yours": True}
TEAMS = {4: [[0, 2], [1, 3]], 6: [[0, 2, 4], [1, 3, 5]]}


class Scene(ScriptedSeat):
    """Seat 0 of a round that is played, for every seat, as far as a test wants. Its moves are only noted."""

    def __init__(
        self, seats=2, *, names=LONG_NAMES, teams=False, signals=False, rounds=3, seed=1, solo=False, viewer=0, **more
    ):
        rules = "chiamata" if seats == 5 else "spanish"
        self.rules = Rules(seats, teams, rounds, rules, signals=signals)
        self.moves, self.signals, self.service = [], [], self
        self._viewer, self._random, self._turns, self._rounds = viewer, random.Random(seed), 0, 0
        self._script = asyncio.Queue()
        settings = {"seats": seats, "rounds": rounds, "rules": rules, "couples": teams, "signals": signals, **more}
        sides = [{"seats": side} for side in (TEAMS[seats] if teams else [[seat] for seat in range(seats)])]
        kinds = ["player", *["bot" if solo else "guest"] * (seats - 1)]
        occupants = [{"seat": at, "name": names[at], "node": names[0], "kind": kinds[at]} for at in range(seats)]
        self.tell(table={"host": names[0], "settings": settings, "sides": sides})
        seated = {"occupants": occupants, "settings": settings, "sides": sides, "match_id": "ab", "waits": solo}
        self.tell(seated={**seated, "seat": viewer})
        self.deal()

    def deal(self):
        self._rounds += 1
        deck = self._random.sample(self.rules.deck, len(self.rules.deck))
        self.round = OpenDeal(self.rules, deck, self._show, hand=1)
        return self

    def until(self, reached):
        """Play at random until `reached(turn)`, and leave that turn open. With none reached, the round ends."""
        while (turn := self.round.turn()) and not reached(turn):
            cheap = [move for move in turn.legal if move not in ("offer_draw", "switch")]
            self.round.answer(self._random.choice(cheap[:3]))
        if turn:
            self._turns += 1
            self.tell(waiting={"seats": [turn.seat], "what": turn.decision, "time_left_ms": 59_000})
            if turn.seat == self._viewer:
                turn.id, turn.time_left_ms = self._turns, 59_000
                self._script.put_nowait(Event(turn=turn))
        return self

    def play_round(self):
        return self.until(lambda turn: False)

    def last_to_play(self, tricks):
        """Until the viewer is the last to play to a trick, which is when the table is at its fullest."""
        wanted = (self._viewer, "card", self.rules.seats - 1, tricks)
        return self.until(
            lambda turn: (turn.seat, turn.decision, len(turn.trick), self.round.game.tricks_taken) == wanted
        )

    async def signal(self, word):
        self.signals.append(word)

    def _show(self, show):
        if show.event.HasField("round_started"):
            show.event.round_started.round = self._rounds
        if show.to in (EVERYBODY, self._viewer):
            self._script.put_nowait(show.event)


def first_that_gets_there(make, play):
    """The scene of the lowest seed in which `play` leaves a turn open."""
    return next(scene for seed in range(2000) if (scene := play(make(seed=seed))).round.turn())


def midway(seats, **table):
    return first_that_gets_there(
        lambda seed: Scene(seats, seed=seed, **table), lambda scene: scene.last_to_play(4 - seats // 3)
    )


def last_cards(seats, **table):
    """The stock is empty, the partners' cards are face up, and each partner has signalled."""
    scene = first_that_gets_there(
        lambda seed: Scene(seats, seed=seed, teams=True, signals=True, **table),
        lambda scene: scene.last_to_play(len(scene.rules.deck) // seats - 3),
    )
    for seat, word in zip(TEAMS[seats][0][1:], ("load", "play_trump"), strict=False):
        scene.round.signal(seat, word)
    return scene


def asked(seats, wanted, **table):
    """The viewer is to decide, and one of the legal moves begins with `wanted`."""

    def reached(turn):
        return turn.seat == 0 and turn.legal[turn.legal[0] == "pass"].startswith(wanted)

    return first_that_gets_there(lambda seed: Scene(seats, seed=seed, **table), lambda scene: scene.until(reached))


def forced_bid(**table):
    """The four others have passed."""
    scene = Scene(5, **table)
    while scene.round.turn().seat != 0:
        scene.round.answer("pass")
    return scene.until(lambda turn: True)


def round_over(seats, **table):
    return Scene(seats, **table).play_round()


def match_over(seats, rounds=6, winners=(0,), **table):
    scene = Scene(seats, rounds=rounds, **table).play_round()
    for _round in range(rounds - 1):
        scene.deal().play_round()
    totals = [4, -2, 1, -3, 0] if seats == 5 else []
    rounds_won = [rounds if seat in winners else 0 for seat in range(seats)]
    scene.tell(match_ended={"reason": "played", "winners": winners, "rounds_won": rounds_won, "totals": totals})
    return scene


def interrupted(settings=None, **events):
    scene = midway(4, **settings or {})
    for kind, event in events.items():
        scene.tell(**{kind: event})
    return scene


def questioned(**question):
    people = [{"id": str(seat), "name": LONG_NAMES[seat], "kind": "player", "seat": seat} for seat in range(4)]
    sides = [{"seats": [seat]} for seat in range(4)]
    evening = {"you": "0", "state": "playing", "people": people, "sides": sides, "settings": {"seats": 4}, **question}
    return interrupted(ROOM, evening=evening, away={"seat": 1})


def missing_people():
    scene = Scene(4).until(lambda turn: len(turn.seen) > 4 and turn.seat == 1)
    scene.tell(played_for={"seat": 1, "by": "clock"})
    scene.round.answer(scene.round.turn().legal[0])
    scene.tell(away={"seat": 2, "time_left_ms": 95_000})
    scene.tell(away={"seat": 3, "time_left_ms": 120_000, "held": True})
    return scene.until(lambda turn: True)


BOTS = [LONG_NAMES[0], "Easy bot", "Greedy bot", "Expert bot", "Expert bot 2", "Greedy bot 2"]
SCENES = {
    "two": lambda: midway(2),
    "solo": lambda: midway(2, solo=True, names=[BOTS[0], BOTS[3]]),
    "switch": lambda: asked(2, "switch"),
    "three": lambda: midway(3),
    "four": lambda: midway(4),
    "four bots": lambda: midway(4, solo=True, names=BOTS),
    "couples": lambda: midway(4, teams=True),
    "couples' last cards": lambda: last_cards(4),
    "six": lambda: midway(6, teams=True, signals=True),
    "six's switch": lambda: asked(6, "switch", teams=True, signals=True),
    "six's last cards": lambda: last_cards(6),
    "bid": lambda: asked(5, "bid:"),
    "bid points": lambda: asked(5, "bid:2:"),
    "forced bid": lambda: forced_bid(solo=True, names=BOTS),
    "call": lambda: asked(5, "call:"),
    "chiamata": lambda: midway(5),
    "missing people": missing_people,
    "pause asked": lambda: interrupted(pause_asked={"seat": 1, "awaited": [0]}),
    "paused": lambda: interrupted(paused={"seat": 1}),
    "resuming": lambda: interrupted(paused={"seat": 1, "awaited": [1, 3]}),
    "deserted": lambda: interrupted(ROOM, deserted={"away_ms": 600_000, "may_have_ended": True}),
    "not come back": lambda: questioned(choice={**LOST, "can_void": True, "can_go_on": True}),
    "takeover": lambda: questioned(takeover={"seat": 0, "rounds_won": [2, 1, 0, 0]}),
    "no result": lambda: interrupted(ROOM, match_ended={"reason": "abandoned", "settlement": {}}),
    "round over": lambda: round_over(4, teams=True),
    "chiamata's round over": lambda: round_over(5),
    "won": lambda: match_over(2, rounds=1),
    "six won": lambda: match_over(6, rounds=2, winners=(0, 2, 4), teams=True),
    "chiamata lost": lambda: match_over(5, winners=(2,)),
}
