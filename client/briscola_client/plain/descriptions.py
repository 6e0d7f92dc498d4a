"""A table's view as lines of text: its heading, the hand, the open question, and the whole position."""

from __future__ import annotations

from briscola_client.howto import SUITS
from briscola_client.language import _, card_name, ngettext, printable, the_card
from briscola_client.phrases import player_name, points_phrase, stakes_line, terms
from briscola_client.view.interruptions import held_up_line
from briscola_client.view.narration import rounds_line, score
from briscola_client.view.table import TableView, Trick
from briscola_node.rules import POINTS


def numbered_cards(view: TableView) -> dict[int, str]:
    """The hand, by the numbers that are typed to play it. Once nothing is left to draw, the numbers close up."""
    slots = view.hand if view.stock else view.cards
    return {number: card for number, card in enumerate(slots, 1) if card}


def heading(view: TableView) -> str:
    return _("{host}'s table: {terms}.", host=player_name(view.host), terms=terms(view.settings))


def invitation(view: TableView, invite: str) -> list[str]:
    if view.started:
        return [_("Others can watch with this command:"), f"briscola watch {printable(invite)}"]
    return [_("Others can join with this command:"), f"briscola join {printable(invite)}"]


def hand(view: TableView) -> list[str]:
    return [f"  {number}. {_described(card, view.trump)}" for number, card in numbered_cards(view).items()]


def _described(card: str, trump: str) -> str:
    notes = [points_phrase(POINTS[card])] if POINTS[card] else []
    notes += [_("a trump")] if card[1] == trump[1] else []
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
    return [_("Your turn. Trumps are {suit}. Choose a card:", suit=_(SUITS[view.trump[1]])), *hand(view)]


def awaited(view: TableView) -> list[str]:
    if view.over and view.exercise == "puzzle":
        return [_("Type rematch for the next puzzle, or quit to leave.")]
    if view.over:
        return [_("Type rematch to play again, or quit to leave.")] if view.seat is not None else []
    if view.held_up_by:
        return [held_up_line(view)]
    if view.free_seats:
        return [ngettext("Waiting for {n} more player.", "Waiting for {n} more players.", len(view.free_seats))]
    others = [seat for seat in view.waiting.seats if seat != view.seat]
    return [_("Waiting for {names}.", names=view.named(others))] if others else []


def position(view: TableView) -> list[str]:
    lines = [heading(view)]
    if view.plays_for_chips:
        lines.append(stakes_line(view.settings.stakes))
    if not view.round:
        return lines + [
            f"  {seat + 1}. {view.name(seat) if view.occupant(seat) else _('(free)')}" for seat in view.seats
        ]
    if view.stock:
        stock = _("The stock has {n} cards, and {card} lies face up.", n=view.stock, card=the_card(view.trump))
    else:
        stock = _("The stock is empty.")
    lines.append(_("Trumps are {suit}.", suit=_(SUITS[view.trump[1]])) + " " + stock)
    lines += scores(view)
    if view.last_trick.taker is not None:
        taker, cards = view.name(view.last_trick.taker), _plays(view, view.last_trick)
        lines.append(_("Last trick, taken by {name}: {cards}.", name=taker, cards=cards))
    if view.trick.plays:
        lines.append(_("On the table: {cards}.", cards=_plays(view, view.trick)))
    if view.away:
        lines.append(_("Away: {names}.", names=view.named(sorted(view.away))))
    return lines


def scores(view: TableView) -> list[str]:
    points = _("Points: {score}.", score=score(view))
    return [points, rounds_line(view)] if view.settings.rounds > 1 else [points]


def _plays(view: TableView, trick: Trick) -> str:
    return ", ".join(f"{card_name(card)} ({view.name(seat)})" for seat, card in trick.plays)
