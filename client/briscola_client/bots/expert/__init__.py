"""The strongest built-in bot: a net trained by self-play and, for two seats, a late search."""

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert import endgame, search
from briscola_client.bots.expert.cards import number
from briscola_client.bots.expert.net import favourites
from briscola_client.bots.expert.worlds import own_world


def choose(view: Turn) -> str:
    for word in ("switch", "decline"):
        if word in view.legal:
            return word
    if len(view.legal) == 1:
        return view.legal[0]
    world = own_world(view)
    if view.seats > 2 or view.stock > search.FROM_STOCK:
        best = int(favourites(world)[0])
    elif view.stock:
        best = search.best_card(view, world)
    else:
        best = endgame.best_card(world)
    return next(card for card in view.legal if number(card, view.trump) == best)
