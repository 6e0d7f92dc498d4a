"""A bot's view from a round, or from a line of text such as "cards=Ac,7o,2b trump=Ko played=4c"."""

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.position.briscola import read_briscola
from briscola_client.bots.position.chiamata import read_chiamata
from briscola_client.bots.position.fields import LONGEST_POSITION, fields_in, rules_in
from briscola_client.bots.position.views import check_complete, view_of
from briscola_node.rules import Bid

__all__ = ["LONGEST_POSITION", "check_complete", "read_position", "view_of", "write_position"]


def write_position(view: Turn) -> str:
    """The view's round as one line, which `read_position` takes. The match's score and the clock are left out."""
    is_offer = "accept" in view.legal
    signalled = ",".join(f"{one.seat}:{one.signal}@{one.trick}" for one in view.signalled)
    fields = {
        "cards": ",".join(view.cards),
        "bids": ",".join(Bid(bid.seat, bid.rank, bid.points).word.removeprefix("bid:") for bid in view.auction),
        "trump": view.trump,
        "played": ",".join(play.card for play in (*view.seen, *view.trick)),
        "known": ",".join(f"{held.seat}:{held.card}" for held in view.known),
        "hand": view.hand,
        "seats": "couples" if view.couples and view.seats == 4 else view.seats not in (2, 5) and view.seats,
        "rules": view.rules != "spanish" and view.rules,
        "signals": view.signals and (signalled or "on"),
        "shown": ",".join(f"{partner.seat}:{card}" for partner in view.partner_cards for card in partner.cards),
        "choice": f"offer:{view.seat}" if is_offer else "switch" in view.legal and "switch",
    }
    return " ".join(f"{name}={value}" for name, value in fields.items() if value)


def read_position(text: str) -> Turn:
    """The view that a line describes. Whose turn it is, the points and the stock follow from the cards played."""
    fields = fields_in(text)
    rules = rules_in(fields)
    view = read_chiamata(fields, rules) if rules.chiamata else read_briscola(fields, rules)
    view.id = 1
    return view
