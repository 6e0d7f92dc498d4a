"""The parts of a position's line, and what can be wrong with them in any game."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from briscola_node.game.settings import usual_seats
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import POINTS, Card, Play, Rules, parse_card, trick_winner

LONGEST_POSITION = 1000
ON, OFF = ("on", "yes", "true"), ("off", "no", "false")
_FIELDS = ("cards", "trump", "played", "known", "hand", "seats", "rules", "choice", "signals", "shown", "bids")


def fields_in(text: str) -> dict[str, str]:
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


def rules_in(fields: dict[str, str]) -> Rules:
    name = fields.get("rules", "chiamata" if "bids" in fields else "spanish")
    couples = fields.get("seats") == "couples"
    given = "seats" in fields and not couples
    seats = number("seats", fields["seats"], 10) if given else usual_seats(name, couples=couples)
    return Rules(seats, couples, name=name, signals=fields.get("signals", "off") not in OFF)


def items(fields: dict[str, str], name: str) -> list[str]:
    return re.findall(r"[^\s,;]+", fields.get(name, ""))


def cards_in(fields: dict[str, str], name: str) -> tuple[Card, ...]:
    return tuple(map(parse_card, items(fields, name)))


def number(field: str, word: str, below: int) -> int:
    if word not in map(str, range(below)):
        raise unreadable(field, word)
    return int(word)


def played_out(
    rules: Rules, hand: int, trump: Card, played: Iterable[Card]
) -> tuple[tuple[Play, ...], tuple[Play, ...], tuple[int, ...], int]:
    """The open trick, the finished ones, the points and the mover, once these cards have been played."""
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
    return trick, seen, tuple(points), mover


def face_down_hands(seats: int, each: int, trick: Sequence[Play]) -> tuple[tuple[str, ...], ...]:
    """`each` is the number of cards that a seat held when the trick began."""
    return tuple(("?",) * (each - any(play.seat == seat for play in trick)) for seat in range(seats))


def check_placed(rules: Rules, cards: Iterable[Card]) -> None:
    for card, count in Counter(cards).items():
        if count > 1:
            raise Refusal("The position has {word} in two places.", Code.BAD_REQUEST, word=card)
        if card not in rules.deck:
            raise Refusal("With these seats and rules the deck has no {word}.", Code.BAD_REQUEST, word=card)


def wrong_hand(seat: int, due: int, given: Collection[Card]) -> Refusal:
    return Refusal(
        "After the cards in played, seat {seat} holds {due}, but the position gives it: {cards}.",
        Code.BAD_REQUEST,
        seat=seat,
        due=due,
        cards=" ".join(sorted(given)),
    )


def lacking(fields: list[str]) -> Refusal:
    return Refusal("The position lacks: {fields}.", Code.BAD_REQUEST, fields=", ".join(fields))


def unreadable(field: str, word: str) -> Refusal:
    return Refusal('In a position, {field} cannot be "{word}".', Code.BAD_REQUEST, field=field, word=word[:40])


def refuse_any(fields: dict[str, str], *names: str) -> None:
    """These fields mean nothing in the position's game."""
    for name in names:
        if fields.get(name):
            raise unreadable(name, fields[name])
