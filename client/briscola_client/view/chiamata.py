"""Chiamata in words: the auction, the call, who is with whom, and what a round scored."""

from __future__ import annotations

from typing import NamedTuple

from briscola.v1.game_pb2 import Contract
from briscola_client.text.howto import RANKS, SUITS
from briscola_client.text.language import _, card_name, ngettext, the_card
from briscola_client.view.table import Bid, TableView
from briscola_node.rules import POINTS

# What a bid of a rank alone promises.
MAJORITY = 61


class Offer(NamedTuple):
    """One answer that the viewer may give in the auction."""

    move: str
    label: str


def bid_name(rank: str, points: int) -> str:
    """As it is called out: "King", or "Two, 70"."""
    name = next((_(each.name) for each in RANKS if each.code == rank), rank)
    return f"{name}, {points}" if points > MAJORITY else name


def move_name(view: TableView, move: str) -> str:
    """Any move of an auction: "Pass", "Two, 70" or, for a call, "King of coins"."""
    verb, what, points = [*move.split(":"), "", ""][:3]
    if verb == "call" and view.auction.best:
        return card_name(view.auction.best.rank + what)
    return bid_name(what, int(points or 0)) if verb == "bid" else _("Pass")


def offers(view: TableView) -> list[Offer]:
    """The bids or calls that the open turn allows, lowest first. A pass is not among them."""
    if not (view.turn and view.turn.decision in ("bid", "call")):
        return []
    return [Offer(move, move_name(view, move)) for move in view.turn.legal if move != "pass"]


def card_for(view: TableView, move: str) -> str:
    """The card that a call names. For a bid, the one of that rank that would suit the viewer's hand best.

    That is in the suit of which they hold most, and then most points, among those where another player has the card.
    """
    verb, what = move.split(":")[:2]
    if verb == "call":
        return view.auction.best.rank + what if view.auction.best else ""

    def merit(suit: str) -> tuple[bool, int, int]:
        held = [card for card in view.cards if card[1] == suit]
        return what + suit not in held, len(held), sum(POINTS[card] for card in held)

    return what + max(SUITS, key=merit)


def promise_lines(view: TableView, move: str) -> list[str]:
    """What the viewer would have to do if this bid won the auction, with the hand that they hold."""
    card, points = card_for(view, move), [*move.split(":"), MAJORITY][2]
    call = ngettext(
        "You could call {card}, and would hold {n} trump.",
        "You could call {card}, and would hold {n} trumps.",
        sum(held[1] == card[1] for held in view.cards),
        card=the_card(card),
    )
    if card in view.cards:
        return [call, _("You hold all four, so you must take {points} of the 120 points alone.", points=points)]
    return [call, _("You and whoever holds it must take {points} of the 120 points.", points=points)]


def call_note(view: TableView, move: str) -> str:
    """A warning for a call of one of the viewer's own cards."""
    best = view.auction.best
    own = best and move.startswith("call:") and best.rank + move[-1] in view.cards
    return _("You hold it, so you would play alone.") if own else ""


def role(view: TableView, seat: int) -> str:
    """What a seat's plate says: its last word in the auction and then, as far as the viewer knows, its part."""
    auction = view.auction
    if auction.caller is None:
        last = next((bid for bid in reversed(auction.bids) if bid.seat == seat), None)
        return "" if last is None else bid_name(last.rank, last.points) if last.rank else _("passed")
    if seat == auction.caller:
        return _("alone") if seat == view.known_partner else _("caller")
    return _("partner") if seat == view.known_partner else ""


def bid_line(view: TableView, bid: Bid) -> str:
    name, own = view.name(bid.seat), bid.seat == view.seat
    if not bid.rank:
        return _("You pass.") if own else _("{name} passes.", name=name)
    said = bid_name(bid.rank, bid.points)
    return _("You bid: {bid}.", bid=said) if own else _("{name} bids: {bid}.", name=name, bid=said)


def call_lines(view: TableView) -> list[str]:
    caller, card, points = view.auction.caller, the_card(view.trump), view.auction.promised
    if caller is None:
        return []
    if caller == view.seat:
        lines = [_("You call {card}, and promise {points} points.", card=card, points=points)]
    else:
        name = view.name(caller)
        lines = [_("{name} calls {card}, and promises {points} points.", name=name, card=card, points=points)]
    lines.append(_("Trumps are {suit}.", suit=_(SUITS[view.trump[1]])))
    return [*lines, secret] if (secret := secret_line(view)) else lines


def secret_line(view: TableView) -> str:
    """What the holder of the called card knows, and nobody else does yet."""
    caller = view.auction.caller
    if caller is None or view.auction.partner is not None or view.trump not in view.cards:
        return ""
    if caller == view.seat:
        return _("You play alone, and nobody knows it.")
    return _("You are {name}'s secret partner.", name=view.name(caller))


def revealed_line(view: TableView) -> str:
    caller, partner = view.auction.caller, view.auction.partner
    if caller is None or partner is None:
        return ""
    if caller == partner:
        return _("Now they know: you play alone.") if caller == view.seat else _alone_line(view, caller)
    if partner == view.seat:
        return _("Now they know: you are {name}'s partner.", name=view.name(caller))
    if caller == view.seat:
        return _("{name} is your partner!", name=view.name(partner))
    return _("{name} is {caller}'s partner!", name=view.name(partner), caller=view.name(caller))


def taken_by_callers(view: TableView) -> int | None:
    """The points of caller and partner together, once the viewer knows who they are."""
    caller, partner = view.auction.caller, view.known_partner
    return None if caller is None or partner is None else view.points_of(tuple({caller, partner}))


def contract_line(view: TableView, contract: Contract) -> str:
    """How a round came out."""
    taken, promised = contract.taken, contract.promised
    caller, partner = view.name(contract.caller), view.name(contract.partner)
    if contract.caller == contract.partner:
        return _("{name}, alone, took {taken} and needed {promised}.", name=caller, taken=taken, promised=promised)
    return _(
        "{caller} and {partner} took {taken} and needed {promised}.",
        caller=caller,
        partner=partner,
        taken=taken,
        promised=promised,
    )


def round_line(view: TableView, contract: Contract) -> str:
    """The same for a score sheet, where the called card is no longer in sight."""
    return f"{_('The called card was {card}.', card=the_card(contract.card))} {contract_line(view, contract)}"


def signed(score: int) -> str:
    return f"{score:+}" if score else "0"


def totals_line(view: TableView) -> str:
    totals = ", ".join(f"{view.name(seat)} ({signed(view.total_of(seat))})" for seat in view.seats)
    return _("Score sheet: {score}.", score=totals)


def _alone_line(view: TableView, caller: int) -> str:
    return _("{name} has no partner, and plays alone!", name=view.name(caller))
