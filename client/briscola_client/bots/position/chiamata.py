"""Reads a position of Chiamata."""

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.position.fields import (
    cards_in,
    check_placed,
    face_down_hands,
    items,
    lacking,
    number,
    played_out,
    refuse_any,
    wrong_hand,
)
from briscola_client.bots.position.views import view_of
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Auction, Card, ChiamataRound, Rules, parse_bid, parse_card


def read_chiamata(fields: dict[str, str], rules: Rules) -> Turn:
    """`bids` has the auction from the hand on, and `trump` the called card."""
    cards, played = cards_in(fields, "cards"), cards_in(fields, "played")
    needed = ("cards", "bids", "trump") if played else ("cards", "bids") if fields.get("trump") else ("cards",)
    if missing := [name for name in needed if not fields.get(name)]:
        raise lacking(missing)
    refuse_any(fields, "known", "shown", "choice")
    check_placed(rules, [*cards, *played])

    hand = number("hand", fields.get("hand", "0"), rules.seats)
    auction = Auction(hand)
    for item in items(fields, "bids"):
        auction = auction.say(parse_bid(item) or parse_bid(f"bid:{item}") or item)
    called = _called(auction, fields["trump"]) if fields.get("trump") else ""
    trick, seen, points, mover = played_out(rules, hand if called else auction.mover, called, played)

    hands = list(face_down_hands(rules.seats, (len(rules.deck) - len(seen)) // rules.seats, trick))
    if len(cards) != len(hands[mover]):
        raise wrong_hand(mover, len(hands[mover]), cards)
    hands[mover] = cards
    return view_of(ChiamataRound(rules, hand, auction, called, tuple(hands), trick, seen, points, mover))


def _called(auction: Auction, word: str) -> Card:
    card = parse_card(word)
    if not auction.over or auction.leader is None:
        raise Refusal("The position has a called card in trump, but its bids do not end the auction.", Code.BAD_REQUEST)
    if card[0] != auction.leader.rank:
        raise Refusal(
            "The auction was won with {last}, so the called card cannot be {word}.",
            Code.BAD_REQUEST,
            last=auction.leader.word,
            word=card,
        )
    return card
