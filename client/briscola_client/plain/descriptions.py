"""A table's view as lines of text: its heading, the hand, the open question, and the whole position."""

from __future__ import annotations

from briscola_client.plain import gathering, tournament
from briscola_client.text.howto import SUITS
from briscola_client.text.language import _, card_name, listed, ngettext, printable, the_card
from briscola_client.text.phrases import player_name, points_phrase, stakes_line, terms
from briscola_client.view import (
    chiamata,
    coaching,
    evening_words,
    interruptions,
    inviting,
    lost_seats,
    signals,
)
from briscola_client.view.narration import partner_cards_line, rounds_line, score
from briscola_client.view.results import round_lines
from briscola_client.view.table import TableView, Trick
from briscola_node.rules import POINTS


def numbered_cards(view: TableView) -> dict[int, str]:
    """The hand, by the numbers that are typed to play it. Once nothing is left to draw, the numbers close up."""
    slots = view.hand if view.stock else view.cards
    return {number: card for number, card in enumerate(slots, 1) if card}


def numbered_calls(view: TableView) -> dict[int, str]:
    """The cards that the winner of an auction may call."""
    best = view.auction.best
    return {number: best.rank + suit for number, suit in enumerate(SUITS, 1)} if best else {}


def heading(view: TableView) -> str:
    if title := coaching.exercise_title(view):
        return f"{title}."
    settings = view.evening.settings if view.evening.between_matches else view.settings
    return _("{host}'s table: {terms}.", host=view.host_name or player_name(view.host), terms=terms(settings))


def invitation(view: TableView, invite: str) -> list[str]:
    if inviting.has_relay(view):
        return [inviting.elsewhere_line(), "", *inviting.message(view, invite), ""]
    if view.evening.is_league:
        for_bots = f"{_('For a bot, add:')} --bot BOT --matches 0"
        return [_("Entrants join with:"), f"briscola join {printable(invite)}", for_bots]
    if view.started and not view.evening.lasts:
        return [_("Others can watch with this command:"), f"briscola watch {printable(invite)}"]
    return [_("Others can join with this command:"), f"briscola join {printable(invite)}"]


def hand(view: TableView) -> list[str]:
    return [f"  {number}. {_described(view, card)}" for number, card in numbered_cards(view).items()]


def _described(view: TableView, card: str) -> str:
    notes = [points_phrase(POINTS[card])] if POINTS[card] else []
    notes += [_("a trump")] if view.is_trump(card) else []
    return f"{card_name(card)} ({', '.join(notes)})" if notes else card_name(card)


def question(view: TableView) -> list[str]:
    """What the open turn asks, or else what the table is waiting for."""
    if view.turn is None:
        return awaited(view)
    if view.turn.decision == "switch":
        gave, took = the_card(view.turn.switch_card), the_card(view.trump)
        return [_("Switch {gave} for {took}? Type yes or no.", gave=gave, took=took)]
    if view.turn.decision == "answer":
        return [_("Do you accept the draw? Type yes or no.")]
    if view.turn.decision == "bid":
        # Whoever does not bid first has been told their cards with the deal.
        return [*([] if view.auction.bids else [_("Your cards:"), *hand(view)]), _bidding(view)]
    if view.turn.decision == "call":
        calls = [
            f"  {number}. {card_name(card)}. {chiamata.call_note(view, f'call:{card[1]}')}".rstrip(". ")
            for number, card in numbered_calls(view).items()
        ]
        return [_("You have won the auction. Call a card, and its suit will be trumps:"), *calls]
    return [_("Your turn. Trumps are {suit}. Choose a card:", suit=_(SUITS[view.trump[1]])), *hand(view)]


def _bidding(view: TableView) -> str:
    offers = chiamata.offers(view)
    ranks = [offer.label for offer in offers if offer.move.count(":") == 1]
    if not ranks:
        least = view.auction.promised + 1
        return _("Your bid. Type pass, or bid and your points, from {least} to 120.", least=least)
    if view.turn and "pass" in view.turn.legal:
        return _("Your bid. Type pass, or bid and one of: {ranks}.", ranks=", ".join(ranks))
    return _("The others have passed, so type bid and one of: {ranks}.", ranks=", ".join(ranks))


def first_bid(view: TableView) -> list[str]:
    """What a bid promises, with the lowest one as the example."""
    if not (offers := chiamata.offers(view)):
        return []
    example = _("Say that you bid: {bid}.", bid=offers[0].label)
    return [_("The weakest card bid wins the auction."), example, *chiamata.promise_lines(view, offers[0].move)]


def signal_list() -> list[str]:
    listed_signals = map(signals.signal, signals.WORDS)
    return [f"  {number}. {each.meaning} ({each.gesture})" for number, each in enumerate(listed_signals, 1)]


def way_out(view: TableView) -> list[str]:
    """What the user can type about whatever has stopped the play."""
    if view.deserted:
        return [_("You can wait, type quit to resume later, or type resign to give up.")]
    if view.pause_asked and view.seat in view.pause_asked.awaited:
        return [_("Type pause to agree, or continue to refuse.")]
    if view.may_go_on and view.may_pause:
        return [_("Type continue to play on.")]
    return gathering.choices(view)


def awaited(view: TableView) -> list[str]:
    if not view.deserted and (asked := lost_seats.question(view)):
        return [asked.headline, *gathering.choices(view)]
    if view.over and view.exercise == "puzzle":
        more = coaching.again_label(view)
        return [_("Type rematch for the next puzzle, or quit to leave.") if more else _("Type quit to leave.")]
    if view.evening.lasts and (view.over or not view.started) and not view.held_up_by:
        return [] if view.closed else gathering.awaited(view.evening)
    if view.over:
        return [_("Type rematch to play again, or quit to leave.")] if view.seat is not None else []
    if standstill := interruptions.standstill_line(view):
        return [standstill, *way_out(view)]
    if view.free_seats:
        return [ngettext("Waiting for {n} more player.", "Waiting for {n} more players.", len(view.free_seats))]
    others = [seat for seat in view.waiting.seats if seat != view.seat]
    return [_("Waiting for {names}.", names=view.named(others))] if others else []


def position(view: TableView) -> list[str]:
    lines = [heading(view)]
    if (board := view.evening.board) and not board.side:
        return lines + tournament.position(board)
    if view.evening.is_league and not view.evening.side:
        return lines + (scores(view) or gathering.bench(view.evening))
    if view.evening.lasts and (view.over or not view.round):
        return [*lines, *gathering.people(view.evening), *filter(None, [evening_words.score_line(view.evening)])]
    if view.plays_for_chips:
        lines.append(stakes_line(view.settings.stakes))
    if not view.round:
        return lines + [
            f"  {seat + 1}. {view.name(seat) if view.occupant(seat) else _('(free)')}" for seat in view.seats
        ]
    lines += [*_trumps(view), *scores(view)]
    lines += [partner_cards_line(view, seat) for seat in view.partners if any(view.hand_of(seat))]
    if view.last_trick.taker is not None:
        taker, cards = view.name(view.last_trick.taker), _plays(view, view.last_trick)
        lines.append(_("Last trick, taken by {name}: {cards}.", name=taker, cards=cards))
    if view.trick.plays:
        lines.append(_("On the table: {cards}.", cards=_plays(view, view.trick)))
    if away := [seat for seat in view.seats if seat in view.away or view.evening.is_away(seat)]:
        lines.append(_("Away: {names}.", names=listed(f"{view.name(seat)} ({seat + 1})" for seat in away)))
    return lines + ([] if view.evening.is_league else gathering.bench(view.evening))


def _trumps(view: TableView) -> list[str]:
    if view.chiamata and not view.trump:
        return [chiamata.bid_line(view, bid) for bid in view.auction.bids]
    if view.chiamata:
        return [*chiamata.call_lines(view), *filter(None, [chiamata.revealed_line(view)])]
    if not view.trump:  # The round is about to be dealt again.
        return []
    if view.stock:
        stock = _("The stock has {n} cards, and {card} lies face up.", n=view.stock, card=the_card(view.trump))
    else:
        stock = _("The stock is empty.")
    return [_("Trumps are {suit}.", suit=_(SUITS[view.trump[1]])) + " " + stock]


def scores(view: TableView) -> list[str]:
    """Of the round, the match and the evening: whichever there are."""
    lines = [_("Points: {score}.", score=score(view))] if view.round else []
    lines += [rounds_line(view)] if view.round and view.settings.rounds > 1 else []
    lines += round_lines(view) if view.chiamata else []
    return [*lines, *filter(None, [evening_words.score_line(view.evening)]), *gathering.standings(view.evening)]


def _plays(view: TableView, trick: Trick) -> str:
    return ", ".join(f"{card_name(card)} ({view.name(seat)})" for seat, card in trick.plays)
