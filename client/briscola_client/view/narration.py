"""What happened at a table, as sentences in the current language. Names and chat come out printable."""

from __future__ import annotations

from briscola.v1 import events_pb2 as events
from briscola_client.text.howto import SUITS
from briscola_client.text.language import _, listed, ngettext, printable, the_card
from briscola_client.text.phrases import player_name, points_phrase, seconds_phrase, stakes_line
from briscola_client.view import (
    chiamata,
    coaching,
    evening_news,
    interruptions,
    inviting,
    lost_seats,
    prospects,
)
from briscola_client.view.fold import Moment
from briscola_client.view.results import match_result, refusal_line, round_lines, round_result
from briscola_client.view.signals import signal_line
from briscola_client.view.table import TableView


def narrate(moment: Moment) -> list[str]:
    """A sentence to a line. Nothing for `table`, `turn` and `waiting`, which each screen shows in its own way."""
    event, before, view = moment
    match moment.kind:
        case "evening" if view.evening.table.ended:
            return [] if before.evening.table.ended else prospects.finale_lines(view.evening)
        case "evening" | "tournament":
            return [*evening_news.news(before.evening, view.evening), *_newly_asked(before, view)]
        case "lobby" if not view.evening.lasts:
            return _seating(before, view)
        case "seated" if not view.exercise:
            return _beginning(view)
        case "round_started":
            return _deal(view, event.round_started)
        case "played" if before.next_move_by in ("clock", "bot"):
            return [interruptions.played_for_card(view, event.played.seat, event.played.card, before.next_move_by)]
        case "played" if event.played.seat == view.seat:
            return [_("You play {card}.", card=the_card(event.played.card))]
        case "played":
            return [_("{name} plays {card}.", name=view.name(event.played.seat), card=the_card(event.played.card))]
        case "trick_won":
            cue = [last_tricks_line(view)] if view.chiamata and view.tricks_left == 3 else []
            return [trick_line(view, event.trick_won.seat, event.trick_won.points), *cue]
        case "signals_allowed" if view.in_play:
            return [_("You may now signal to your side.")]
        case "signalled":
            return [signal_line(view, event.signalled.seat, event.signalled.signal)]
        case "partner_cards":
            return [partner_cards_line(view, event.partner_cards.seat)]
        case "passed" | "bid":
            return [chiamata.bid_line(view, view.auction.bids[-1])]
        case "called":
            return chiamata.call_lines(view)
        case "partner_revealed":
            return [chiamata.revealed_line(view)]
        case "switched":
            return [_switch(view, event.switched)]
        case "stock_drawn" if not view.stock:
            return [_last_draw(view, event.stock_drawn), _("Last three tricks!")]
        case "drew":
            return [_("You draw {card}.", card=the_card(event.drew.card))]
        case "round_ended":
            return _round_end(view, event.round_ended)
        case "draw_offered" if view.draw_offerer == view.seat:
            return [_("You offer a draw.")]
        case "draw_offered":
            return [_("{name} offers a draw.", name=view.name(event.draw_offered.seat))]
        case "draw_declined":
            return [_("The draw is declined. Play goes on.")]
        case "host_changed" if not (view.solo or view.evening.lasts):
            return [_("{name} now hosts the table.", name=player_name(view.host))]
        case "said":
            return [_("{name} says: {text}", name=printable(event.said.name), text=printable(event.said.text))]
        case "autopilot" if view.autopilot.bot != before.autopilot.bot:
            return [_("A bot now plays for you.") if view.autopilot.bot else _("You have your seat back.")]
        case "rematch_offered":
            return [_("{name} wants a rematch.", name=printable(event.rematch_offered.name))]
        case "refused":
            return [refusal_line(event.refused)]
        case "closed":
            return [refusal_line(event.closed)]
        case "advice":
            return coaching.advice_lines(event.advice, view)
        case "match_ended" if view.exercise:
            return coaching.closing_lines(view)
        case "match_ended":
            return _match_end(view, event.match_ended)
    return _interruption(moment)


def _interruption(moment: Moment) -> list[str]:
    event, before, view = moment
    match moment.kind:
        case "away" if event.away.held and event.away.seat not in before.away:
            return [_("{name} is away.", name=view.name(event.away.seat))]
        case "away" if not event.away.held and event.away.seat not in before.away.keys() - before.away_held:
            name, time = view.name(event.away.seat), seconds_phrase(event.away.time_left_ms)
            return [_("{name} is away. The match waits {time} before anything is decided.", name=name, time=time)]
        case "relay_changed":
            return inviting.relay_news(before, view)
        case "back":
            return [_("{name} is back.", name=view.name(event.back.seat))]
        case "held_up" if view.held_up_by:
            return [interruptions.held_up_line(view)]
        case "pause_asked":
            return [interruptions.pause_asked_line(view)]
        case "paused" if view.pause_awaits:
            return [interruptions.paused_line(view, event.paused.seat)]
        case "paused":
            return [interruptions.paused_line(view, event.paused.seat), interruptions.pause_note()]
        case "unpaused":
            return [interruptions.unpaused_line(before, event.unpaused.seat, declined=event.unpaused.declined)]
        case "deserted":
            return interruptions.deserted_lines(view) or [_("Somebody is back at the table.")]
        case "played_for":
            seat, by = event.played_for.seat, event.played_for.by
            # A stand-in is announced once. After that, the sentence for each of its cards says who played it.
            known = by == "bot" and (seat == view.seat or before.played_for.get(seat) == by)
            return [] if known else [interruptions.played_for_line(view, seat, by)]
        case "seat_replaced":
            seat = event.seat_replaced.seat
            name = bot.with_level if (bot := view.character(seat)) else view.name(seat)
            lines = [_("{name} takes the seat of {old}.", name=name, old=before.name(seat))]
            redealt = before.hands and not view.hands
            return [*lines, _("The round is dealt again. Rounds won are kept.")] if redealt else lines
    return []


def _newly_asked(before: TableView, view: TableView) -> list[str]:
    was, asked = lost_seats.question(before), lost_seats.question(view)
    return [asked.headline] if asked and not (was and was.headline == asked.headline) else []


def score(view: TableView) -> str:
    """Each side's points: "Ana and Cy (70), Bo and Di (50)". They are in brackets, as a name may end in a number."""
    return ", ".join(f"{view.named(side)} ({view.points_of(side)})" for side in view.sides)


def rounds_line(view: TableView) -> str:
    """How the match stands."""
    if view.chiamata:
        return chiamata.totals_line(view)
    won = ", ".join(f"{view.named(side)} ({view.rounds_won_by(side)})" for side in view.sides)
    return _("Rounds won: {score}.", score=won)


def trick_line(view: TableView, taker: int, points: int) -> str:
    if taker == view.seat:
        return _("You take the trick: {points}.", points=points_phrase(points))
    return _("{name} takes the trick: {points}.", name=view.name(taker), points=points_phrase(points))


def last_tricks_line(view: TableView) -> str:
    """The cue for the end of a round. Empty before then."""
    if not view.in_last_tricks:
        return ""
    return {1: _("Last trick!"), 2: _("Last two tricks!"), 3: _("Last three tricks!")}[view.tricks_left]


def partner_cards_line(view: TableView, seat: int) -> str:
    cards = listed(the_card(card) for card in view.hand_of(seat) if card)
    return _("{name} holds {cards}.", name=view.name(seat), cards=cards)


def _seating(before: TableView, view: TableView) -> list[str]:
    were, are = ({each.seat: at.name(each.seat) for each in at.occupants} for at in (before, view))
    lines = [_("{name} leaves the table.", name=name) for name in were.values() if name not in are.values()]
    for seat, name in are.items():
        if were.get(seat) == name:
            continue
        if seat == view.seat:
            lines.append(_("You sit in seat {seat}, as {name}.", seat=seat + 1, name=name))
        else:
            lines.append(_("{name} sits in seat {seat}.", name=name, seat=seat + 1))
    return lines


def _beginning(view: TableView) -> list[str]:
    lines = [_("The match begins. In playing order: {names}.", names=view.named(view.seats))]
    if view.partners:
        names = view.named(view.partners)
        many = len(view.partners) > 1
        lines.append(_("Your partners are {names}.", names=names) if many else _("Your partner is {name}.", name=names))
    elif view.has_partners:
        first, second = map(view.named, view.sides)
        lines.append(_("{couple} play against {others}.", couple=first, others=second))
    if view.plays_for_chips:
        lines.append(stakes_line(view.settings.stakes))
    return lines


def _deal(view: TableView, dealt: events.RoundStarted) -> list[str]:
    if view.chiamata:
        opens = _("You bid first.") if dealt.hand == view.seat else _("{name} bids first.", name=view.name(dealt.hand))
        return [_("Round {round} of {rounds}.", round=view.round, rounds=view.settings.rounds), opens]
    suit, card = _(SUITS[view.trump[1]]), the_card(view.trump)
    return [
        _("Round {round}. Trumps are {suit}: {card} lies face up.", round=view.round, suit=suit, card=card),
        _("You lead.") if dealt.hand == view.seat else _("{name} leads.", name=view.name(dealt.hand)),
    ]


def _switch(view: TableView, switched: events.Switched) -> str:
    gave, took = the_card(switched.gave), the_card(switched.took)
    if switched.seat == view.seat:
        return _("You switch {gave} for {took}.", gave=gave, took=took)
    return _("{name} switches {gave} for {took}.", name=view.name(switched.seat), gave=gave, took=took)


def _last_draw(view: TableView, drawn: events.StockDrawn) -> str:
    last = view.seats[drawn.first - 1]
    if last == view.seat:
        return _("The stock is empty.")
    return _("The stock is empty: {name} drew {card}.", name=view.name(last), card=the_card(view.trump))


def _round_end(view: TableView, ended: events.RoundEnded) -> list[str]:
    if view.solo:
        lines = [_("The round is over. Points: {score}.", score=score(view))]
    else:
        lines = [_("The round is over, and its deal is verified. Points: {score}.", score=score(view))]
    outcome = round_result(view, ended)
    lines += [outcome.headline, *outcome.details]
    return [*lines, rounds_line(view)] if view.settings.rounds > 1 or view.chiamata else lines


def _match_end(view: TableView, ended: events.MatchEnded) -> list[str]:
    outcome, names = match_result(view, ended), view.named(ended.winners)
    # A tie was explained a moment ago, with its round.
    lines = [] if ended.reason == "played" else list(outcome.reasons)
    if ended.winners:
        lines.append(
            ngettext("{names} won the match.", "{names} won the match together.", len(ended.winners), names=names)
        )
    if view.seat in ended.winners or not lines or ended.reason == "abandoned":
        lines.append(outcome.headline)
    return [*lines, *outcome.gains, *(round_lines(view) if len(view.rounds) > 1 else [])]
