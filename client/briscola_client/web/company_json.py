"""The parts of a table's view that only signals and Chiamata have. static/js/table/view.js has the same types."""

from __future__ import annotations

from typing import Any

from briscola_client.bots.signals import true_signals
from briscola_client.text.language import _
from briscola_client.view import chiamata, signals
from briscola_client.view.table import TableView


def signals_json(view: TableView) -> dict[str, Any] | None:
    """None for a viewer who will never signal in this match."""
    if not (view.settings.signals and view.in_play):
        return None
    return {
        "allowed": bool(view.signals_allowed),
        "all": [signals.signal(word)._asdict() for word in signals.WORDS],
        "true": true_signals(view.cards, view.trump) if view.cards else [],
    }


def chiamata_json(view: TableView) -> dict[str, Any] | None:
    if not view.chiamata:
        return None
    caller, partner = view.auction.caller, view.known_partner
    taken, promised = chiamata.taken_by_callers(view), view.auction.promised
    return {
        "callers": sorted({seat for seat in (caller, partner) if seat is not None}),
        "sides_known": partner is not None,
        "contract": _contract(view),
        "progress": "" if taken is None else _("Caller's side: {taken} of {points}", taken=taken, points=promised),
        "news": chiamata.secret_line(view) or chiamata.revealed_line(view),
        "offers": [_offer(view, offer) for offer in chiamata.offers(view)],
    }


def _contract(view: TableView) -> str:
    best = view.auction.best
    if best is None:
        return _("No bid yet") if view.round else ""
    if view.auction.caller is None:
        bid = chiamata.bid_name(best.rank, best.points)
        return _("Winning bid: {bid}", bid=bid) if view.waiting.what == "call" else _("Bid to beat: {bid}", bid=bid)
    return _("The caller needs {points}", points=best.points)


def _offer(view: TableView, offer: chiamata.Offer) -> dict[str, Any]:
    verb, _what, *points = offer.move.split(":")
    return {
        **offer._asdict(),
        "card": chiamata.card_for(view, offer.move),
        "raises_points": bool(points),
        "note": chiamata.call_note(view, offer.move),
        "promise": chiamata.promise_lines(view, offer.move) if verb == "bid" else [],
    }
