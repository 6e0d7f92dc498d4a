"""The move that a typed line makes on the open turn. A line that makes none raises Refusal, which says what would."""

from __future__ import annotations

from briscola.v1.events_pb2 import Turn
from briscola_client.plain import descriptions
from briscola_client.plain.vocabulary import bid_in, cards_named, number_in, yes_or_no
from briscola_client.player import Refusal
from briscola_client.text.language import listed, the_card
from briscola_client.view import chiamata
from briscola_client.view.table import TableView
from briscola_node.refusal import Code


def move_for(line: str, view: TableView, turn: Turn) -> str:
    if turn.decision == "card":
        return _one_card(line, descriptions.numbered_cards(view), "cards")
    if turn.decision == "bid":
        return "pass" if yes_or_no(line) is False else bid_for(line)
    if turn.decision == "call":
        return call_for(line, view)
    number = number_in(line)
    answer = number == 1 if number in (1, 2) else yes_or_no(line)
    if answer is None:
        raise Refusal("Type yes or no.", Code.ILLEGAL_MOVE)
    yes, no = ("switch", "draw") if turn.decision == "switch" else ("accept", "decline")
    return yes if answer else no


def bid_for(words: str) -> str:
    """Whether it is high enough is for the node to say."""
    if (bid := bid_in(words)) is None:
        raise Refusal("Bid a rank, such as: bid king. After the Two, bid points, such as: bid 65.", Code.MALFORMED_MOVE)
    rank, points = bid
    return f"bid:{rank}:{points}" if points and points != chiamata.MAJORITY else f"bid:{rank}"


def call_for(words: str, view: TableView) -> str:
    return "call:" + _one_card(words, descriptions.numbered_calls(view), "calls")[1]


def _one_card(line: str, numbered: dict[int, str], among: str) -> str:
    number = number_in(line)
    fitting = [numbered[number]] if number in numbered else cards_named(line, numbered.values())
    if len(fitting) > 1:
        raise Refusal("That fits {cards}. Which one?", Code.AMBIGUOUS, cards=listed(map(the_card, fitting)))
    if fitting:
        return fitting[0]
    if among == "calls":
        raise Refusal("Name a suit, such as: call coins.", Code.ILLEGAL_MOVE)
    raise Refusal("You have no such card. Type cards to see yours.", Code.ILLEGAL_MOVE)
