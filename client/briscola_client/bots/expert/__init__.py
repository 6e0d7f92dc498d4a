"""The strongest built-in bot: a net trained by self-play, and a search over the last tricks. See docs/expert.md."""

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert import endgame, search
from briscola_client.bots.expert.cards import number
from briscola_client.bots.expert.draws import wants_draw
from briscola_client.bots.expert.net import favourites
from briscola_client.bots.expert.worlds import own_world
from briscola_client.bots.position import check_complete


def choose(view: Turn) -> str:
    if "switch" in view.legal:
        return "switch"
    if "decline" in view.legal:
        return "accept" if wants_draw(view) else "decline"
    if len(view.legal) == 1:
        return view.legal[0]
    check_complete(view)
    world = own_world(view)
    if view.seats == 2 and not view.stock:
        best = endgame.best_card(world)
    elif search.in_reach(world):
        best = search.best_card(view, world)
    else:
        best = int(favourites(world)[0])
    return next(card for card in view.legal if number(card, view.trump) == best)
