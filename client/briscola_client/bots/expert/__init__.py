"""The strongest built-in bot: nets trained by self-play, and a search. See docs/expert.md."""

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert import chiamata, endgame, lines, search
from briscola_client.bots.expert.analysis import chances, is_exact
from briscola_client.bots.expert.cards import number
from briscola_client.bots.expert.draws import wants_draw
from briscola_client.bots.expert.gains import gains
from briscola_client.bots.expert.public import own_world
from briscola_client.bots.position import check_complete

__all__ = ["chances", "choose", "gains", "is_exact"]


def choose(view: Turn) -> str:
    if "switch" in view.legal:
        return "switch"
    if "decline" in view.legal:
        return "accept" if wants_draw(view) else "decline"
    if len(view.legal) == 1:
        return view.legal[0]
    check_complete(view)
    if view.rules == "chiamata":
        return chiamata.choose(view)
    world = own_world(view)
    if view.seats == 2 and not view.stock:
        best = endgame.best_card(world)
    elif view.seats == 2 and world.tricks_left <= lines.MOST_TRICKS:
        cards, worth = lines.worth_of_lines(view, world, count_points=True)
        best = cards[worth.argmax()]
    else:
        best = search.best_card(view, world)
    return next(card for card in view.legal if number(card, view.trump) == best)
