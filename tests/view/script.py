"""Events as a node would send them, for positions that a random deal cannot be relied on to bring."""

from briscola.v1.events_pb2 import Event
from briscola_client.view.fold import fold
from briscola_client.view.narration import narrate
from briscola_client.view.table import TableView

NAMES = ["Ana", "Bo", "Cy", "Di"]


def opening(*, seats=2, seat=0, names=NAMES, rounds=1, sides=None, cards=("Ac", "7o", "2b"), **settings):
    """Up to the first deal. The King of coins lies face up."""
    settings = {"seats": seats, "rounds": rounds, "rules": "spanish", "couples": bool(sides), **settings}
    sides = [{"seats": side} for side in sides or [[each] for each in range(seats)]]
    occupants = [
        {"seat": each, "name": name, "node": name, "kind": "player"} for each, name in enumerate(names[:seats])
    ]
    dealt = {"round": 1, "trump": "Ko", "cards": cards, "stock": 34, "hand_sizes": [len(cards) or 3] * seats}
    return [
        Event(table={"host": names[0], "settings": settings, "sides": sides}),
        Event(seated={"seat": seat, "occupants": occupants, "settings": settings, "sides": sides, "match_id": "ab"}),
        Event(round_started=dealt),
    ]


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
