"""A bot's view from a `Round`, or from a line of text such as "cards=Ac,7o,2b trump=Ko played=4c"."""

import re
from collections import Counter

from briscola.v1.events_pb2 import Turn
from briscola_node.game.view import seat_view
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import POINTS, Card, Match, Play, Round, Rules, parse_card, trick_winner

LONGEST_POSITION = 1000
_FIELDS = ("cards", "trump", "played", "known", "hand", "seats", "rules", "choice")
_ANSWERS = {"switch": ("switch", "draw"), "offer": ("accept", "decline")}


def view_of(round: Round, seat: int | None = None) -> Turn:
    """What a seat may know of a round; by default, the seat that is to move. Any other has no legal moves."""
    seat = round.mover if seat is None else seat
    legal = round.legal if seat == round.mover else ()
    return seat_view(Match.start(round.rules, round.hand), round, seat, round.hands[seat], legal)


def check_complete(view: Turn) -> None:
    """Refuse a view, made by hand, that lacks what a bot needs to count the cards."""
    if missing := [name for name in ("legal", "cards", "trump", "seats", "rules") if not getattr(view, name)]:
        raise _lacking(missing)
    deck = len(Rules(view.seats, view.couples, name=view.rules).deck)
    found = len(view.seen) + view.stock + view.seats * len(view.cards)
    if found != deck:
        raise Refusal(
            "The position lacks cards in seen or stock: with the hands they make {found}, and the deck has {deck}.",
            Code.BAD_REQUEST,
            found=found,
            deck=deck,
        )


def write_position(view: Turn) -> str:
    """The view's round as one line, which `read_position` takes. The match's score and the clock are left out."""
    is_offer = "accept" in view.legal
    fields = {
        "cards": ",".join(view.cards),
        "trump": view.trump,
        "played": ",".join(play.card for play in (*view.seen, *view.trick)),
        "known": ",".join(f"{held.seat}:{held.card}" for held in view.known),
        "hand": view.hand,
        "seats": "couples" if view.couples else view.seats != 2 and view.seats,
        "rules": view.rules != "spanish" and view.rules,
        "choice": f"offer:{view.seat}" if is_offer else "switch" in view.legal and "switch",
    }
    return " ".join(f"{name}={value}" for name, value in fields.items() if value)


def read_position(text: str) -> Turn:
    """The view that a line describes. Whose turn it is, the points and the stock follow from the cards played."""
    fields = _fields(text)
    # A seat that has played its last card can still be offered a draw.
    needed = ("trump",) if "choice" in fields else ("cards", "trump")
    if missing := [name for name in needed if not fields.get(name)]:
        raise _lacking(missing)
    seats = fields.get("seats", "2")
    couples = seats == "couples"
    rules = Rules(4 if couples else _number("seats", seats, 10), couples, name=fields.get("rules", "spanish"))
    choice, _, asked = fields.get("choice", "").partition(":")
    if choice and choice not in _ANSWERS:
        raise _unreadable("choice", fields["choice"])

    cards, played = (tuple(map(parse_card, _items(fields.get(name, "")))) for name in ("cards", "played"))
    trump, hand = parse_card(fields["trump"]), _number("hand", fields.get("hand", "0"), rules.seats)
    known = tuple(
        Play(_number("known", seat, rules.seats), parse_card(card))
        for seat, _, card in (item.partition(":") for item in _items(fields.get("known", "")))
    )
    round = _after(rules, hand, trump, played, drawing=choice == "switch")
    seat = _number("choice", asked, rules.seats) if choice == "offer" else round.mover
    if not round.stock and trump not in played and all(held.card != trump for held in known):
        known += (Play(_last_to_draw(round), trump),)
    _check_cards(round, seat, cards, known)

    hands = [tuple(held.card for held in known if held.seat == other) for other in range(rules.seats)]
    hands[seat] = cards
    round = round._replace(hands=tuple(hands), taken=known)
    if choice == "switch" and (round.trick or not round.seen or round.switch_card not in cards):
        raise Refusal("You cannot switch the face-up card now.", Code.ILLEGAL_MOVE)
    view = view_of(round, seat)
    view.legal[:] = _ANSWERS.get(choice, cards)
    view.id = 1
    return view


def _fields(text: str) -> dict[str, str]:
    if len(text) > LONGEST_POSITION:
        raise Refusal("A position has at most {most} characters.", Code.BAD_REQUEST, most=LONGEST_POSITION)
    before, *parts = re.split(r"(\w+)\s*=", text.lower())
    names = parts[::2]
    if wrong := before.strip() or next((name for name in names if name not in _FIELDS or names.count(name) > 1), ""):
        raise Refusal(
            'A position reads like "{example}", with each of {fields} at most once. "{word}" does not fit.',
            Code.BAD_REQUEST,
            example="cards=Ac,7o,2b trump=Ko played=4c",
            fields=", ".join(_FIELDS),
            word=wrong[:40],
        )
    return {name: value.strip(" \t\r\n,;") for name, value in zip(names, parts[1::2], strict=True)}


def _items(value: str) -> list[str]:
    return re.findall(r"[^\s,;]+", value)


def _number(field: str, word: str, below: int) -> int:
    if word not in map(str, range(below)):
        raise _unreadable(field, word)
    return int(word)


def _after(rules: Rules, hand: int, trump: Card, played: tuple[Card, ...], *, drawing: bool) -> Round:
    """The round once these cards have been played, with every card that is left face down."""
    mover, points = hand, [0] * rules.seats
    seen: tuple[Play, ...] = ()
    trick: tuple[Play, ...] = ()
    for card in played:
        trick += (Play(mover, card),)
        mover = (mover + 1) % rules.seats
        if len(trick) == rules.seats:
            mover = trick_winner(trick, trump).seat
            points[mover] += sum(POINTS[play.card] for play in trick)
            seen, trick = seen + trick, ()
    left = len(rules.deck) - len(seen)
    each = min(2 if drawing else 3, left // rules.seats)
    hands = tuple(("?",) * (each - any(play.seat == seat for play in trick)) for seat in range(rules.seats))
    stock = ("?",) * (left - each * rules.seats)
    return Round(rules, hand, trump, hands, stock, trick, seen, (), tuple(points), mover, drawing)


def _last_to_draw(round: Round) -> int:
    """The seat that took the face-up card: the one before the leader of the third trick from the end."""
    seats = round.rules.seats
    plays, first = (*round.seen, *round.trick), len(round.rules.deck) - 3 * seats
    return ((plays[first].seat if first < len(plays) else round.mover) - 1) % seats


def _check_cards(round: Round, seat: int, cards: tuple[Card, ...], known: tuple[Play, ...]) -> None:
    placed = Counter([*cards, *(play.card for play in (*round.seen, *round.trick))])
    placed.update(held.card for held in known if held.seat != seat or held.card not in cards)
    placed.update([round.trump] if round.stock else [])
    for card, count in placed.items():
        if count > 1:
            raise Refusal("The position has {word} in two places.", Code.BAD_REQUEST, word=card)
        if card not in round.rules.deck:
            raise Refusal("With these seats and rules the deck has no {word}.", Code.BAD_REQUEST, word=card)
    for other, hand in enumerate(round.hands):
        given = {*(cards if other == seat else ()), *(held.card for held in known if held.seat == other)}
        if len(given) > len(hand) or (other == seat and len(cards) != len(hand)):
            raise Refusal(
                "After the cards in played, seat {seat} holds {due}, but the position gives it: {cards}.",
                Code.BAD_REQUEST,
                seat=other,
                due=len(hand),
                cards=" ".join(sorted(given)),
            )


def _lacking(fields: list[str]) -> Refusal:
    return Refusal("The position lacks: {fields}.", Code.BAD_REQUEST, fields=", ".join(fields))


def _unreadable(field: str, word: str) -> Refusal:
    return Refusal('In a position, {field} cannot be "{word}".', Code.BAD_REQUEST, field=field, word=word[:40])
