"""Reads a position of any game that has a stock."""

from collections.abc import Iterator

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.position.fields import (
    OFF,
    ON,
    cards_in,
    check_placed,
    face_down_hands,
    items,
    lacking,
    number,
    played_out,
    refuse_any,
    unreadable,
    wrong_hand,
)
from briscola_client.bots.position.views import view_of
from briscola_node.game.needs import Signal
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Card, Play, Round, Rules, parse_card, parse_signal

_ANSWERS = {"switch": ("switch", "draw"), "offer": ("accept", "decline")}


def read_briscola(fields: dict[str, str], rules: Rules) -> Turn:
    # A seat that has played its last card can still be offered a draw.
    needed = ("trump",) if "choice" in fields else ("cards", "trump")
    if missing := [name for name in needed if not fields.get(name)]:
        raise lacking(missing)
    refuse_any(fields, "bids")
    choice, _, asked = fields.get("choice", "").partition(":")
    if choice and choice not in _ANSWERS:
        raise unreadable("choice", fields["choice"])

    cards, played = cards_in(fields, "cards"), cards_in(fields, "played")
    trump, hand = parse_card(fields["trump"]), number("hand", fields.get("hand", "0"), rules.seats)
    known, shown = _held(fields, "known", rules), _held(fields, "shown", rules)
    round = _after(rules, hand, trump, played, drawing=choice == "switch")
    seat = number("choice", asked, rules.seats) if choice == "offer" else round.mover
    if not round.stock and trump not in played and all(held.card != trump for held in known):
        known += (Play(_last_to_draw(round), trump),)
    partners = rules.partners(seat) if round.partners_see else ()
    if any(held.seat not in partners for held in shown):
        raise unreadable("shown", fields["shown"])
    held = (*shown, *(play for play in known if play not in shown))
    _check_cards(round, seat, cards, held)

    hands = [tuple(card for holder, card in held if holder == other) for other in range(rules.seats)]
    hands[seat] = cards
    if any(len(hands[partner]) < len(round.hands[partner]) for partner in partners):
        raise lacking(["shown"])
    filled = ((*given, *backs[len(given) :]) for given, backs in zip(hands, round.hands, strict=True))
    round = round._replace(hands=tuple(filled), taken=known)
    if choice == "switch" and (round.trick or not round.seen or round.switch_card not in cards):
        raise Refusal("You cannot switch the face-up card now.", Code.ILLEGAL_MOVE)
    view = view_of(round, seat, list(_signals(fields, round, seat)))
    view.legal[:] = _ANSWERS.get(choice, cards)
    if choice == "offer":
        view.decision = "answer"
    return view


def _held(fields: dict[str, str], name: str, rules: Rules) -> tuple[Play, ...]:
    pairs = (item.partition(":") for item in items(fields, name))
    return tuple(Play(number(name, seat, rules.seats), parse_card(card)) for seat, _, card in pairs)


def _signals(fields: dict[str, str], round: Round, seat: int) -> Iterator[Signal]:
    """Each is SEAT:WORD, with @TRICKS if it came when fewer tricks had been taken than now."""
    taken = len(round.seen) // round.rules.seats
    for item in () if fields.get("signals") in (*ON, *OFF) else items(fields, "signals"):
        sender, _, rest = item.partition(":")
        word, _, when = rest.partition("@")
        trick = number("signals", when, taken + 1) if when else taken
        if not trick or sender not in map(str, round.rules.side(seat)):
            raise unreadable("signals", item)
        yield Signal(int(sender), parse_signal(word), trick)


def _after(rules: Rules, hand: int, trump: Card, played: tuple[Card, ...], *, drawing: bool) -> Round:
    """The round once these cards have been played, with every card that is left face down."""
    trick, seen, points, mover = played_out(rules, hand, trump, played)
    left = len(rules.deck) - len(seen)
    each = min(2 if drawing else 3, left // rules.seats)
    hands, stock = face_down_hands(rules.seats, each, trick), ("?",) * (left - each * rules.seats)
    return Round(rules, hand, trump, hands, stock, trick, seen, (), points, mover, drawing)


def _last_to_draw(round: Round) -> int:
    """The seat that took the face-up card: the one before the leader of the third trick from the end."""
    seats = round.rules.seats
    plays, first = (*round.seen, *round.trick), len(round.rules.deck) - 3 * seats
    return ((plays[first].seat if first < len(plays) else round.mover) - 1) % seats


def _check_cards(round: Round, seat: int, cards: tuple[Card, ...], held: tuple[Play, ...]) -> None:
    placed = [*cards, *(play.card for play in (*round.seen, *round.trick))]
    placed += [card for holder, card in held if holder != seat or card not in cards]
    check_placed(round.rules, [*placed, round.trump] if round.stock else placed)
    for other, hand in enumerate(round.hands):
        given = {*(cards if other == seat else ()), *(card for holder, card in held if holder == other)}
        if len(given) > len(hand) or (other == seat and len(cards) != len(hand)):
            raise wrong_hand(other, len(hand), given)
