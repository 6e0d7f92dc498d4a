"""Events as a node would send them, for positions that a random deal cannot be relied on to bring."""

import asyncio

from briscola.v1.events_pb2 import Event
from briscola.v1.profile_pb2 import Profile
from briscola_client.view.fold import fold
from briscola_client.view.narration import narrate
from briscola_client.view.table import TableView

NAMES = ["Ana", "Bo", "Cy", "Di"]


def opening(*, seats=2, seat=0, names=NAMES, rounds=1, sides=None, cards=("Ac", "7o", "2b"), waits=False, **settings):
    """Up to the first deal. The King of coins lies face up."""
    settings = {"seats": seats, "rounds": rounds, "rules": "spanish", "couples": bool(sides), **settings}
    sides = [{"seats": side} for side in sides or [[each] for each in range(seats)]]
    occupants = [
        {"seat": each, "name": name, "node": name, "kind": "bot" if name.endswith(" bot") else "player"}
        for each, name in enumerate(names[:seats])
    ]
    dealt = {"round": 1, "trump": "Ko", "cards": cards, "stock": 34, "hand_sizes": [len(cards) or 3] * seats}
    if settings["rules"] == "chiamata":
        dealt |= {"trump": "", "stock": 0}
    seated = {"seat": seat, "occupants": occupants, "settings": settings, "sides": sides, "match_id": "ab"}
    return [
        Event(table={"host": names[0], "settings": settings, "sides": sides}),
        Event(seated={**seated, "waits": waits}),
        Event(round_started=dealt),
    ]


def lost(**choice):
    """Ana's evening once Bo's grace time is over. Cy is on the bench."""
    seated = [{"id": "ana", "name": "Ana", "seat": 0}, {"id": "bo", "name": "Bo", "seat": 1, "away": True}]
    return {
        "edition": 7,
        "you": "ana",
        "state": "playing",
        "settings": {"seats": 2},
        "sides": [{"seats": [0]}, {"seats": [1]}],
        "people": [{"kind": "player", **person} for person in (*seated, {"id": "cy", "name": "Cy"})],
        "choice": {"seats": [1], "names": ["Bo"], "yours": True, "bench": ["cy"], **choice},
    }


class ScriptedSeat:
    """Stands in for a node: a screen is told what the test says, and its moves are only noted."""

    invite = token = "scripted"

    def __init__(self, *, dealt=True, **table):
        self.moves, self.signals, self.changes = [], [], []
        self.service = self
        self._script = asyncio.Queue()
        for event in opening(**table) if dealt else ():
            self._script.put_nowait(event)

    def tell(self, **event):
        self._script.put_nowait(Event(**event))

    def trick(self, mine, theirs, winner=0):
        self.tell(played={"seat": 0, "card": mine})
        self.tell(played={"seat": 1, "card": theirs})
        self.tell(trick_won={"seat": winner, "points": 11})

    def ask(self, turn, *cards, **more):
        self.tell(turn={"id": turn, "decision": "card", "legal": cards, **more})

    async def events(self, linger):
        while True:
            yield await self._script.get()

    @property
    def all_told(self):
        return self._script.empty()

    async def move(self, move, turn=None, by_bot=False):
        self.moves.append((move, turn))

    async def signal(self, word):
        self.signals.append(word)

    async def profile(self):
        return Profile()

    async def arrange(self, change):
        self.changes.append(change)

    async def set_autopilot(self, switch_at_once):
        pass

    async def call(self, method, request):
        if method == "Arrange":
            return await self.arrange(request.change)
        assert method == "Send"
        await self.move(request.move, request.turn)


class Viewer:
    """Folds events as it is told them."""

    def __init__(self, **table):
        self.view, self.lines = TableView(), []
        for event in opening(**table):
            self.take(event)

    def take(self, event, at_s=0):
        moment = fold(self.view, event, at_s)
        self.view = moment.view
        self.lines += narrate(moment)
        return moment

    def tell(self, at_s=0, **event):
        return self.take(Event(**event), at_s)
