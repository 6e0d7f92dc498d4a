"""Chiamata's auction, and the words in which seats bid and call."""

from __future__ import annotations

import re
from typing import NamedTuple

from briscola_node.rules.cards import RANKS, SUITS
from briscola_node.rules.errors import IllegalMove, MalformedMove

SEATS = 5
LEAST_PROMISE, MOST_PROMISE = 61, 120

# Every bid, as a rank and the points promised. Each beats all those before it.
_LADDER = (
    *((rank, LEAST_PROMISE) for rank in reversed(RANKS)),
    *(("2", points) for points in range(LEAST_PROMISE + 1, MOST_PROMISE + 1)),
)
BIDS = tuple(f"bid:{rank}" if points == LEAST_PROMISE else f"bid:2:{points}" for rank, points in _LADDER)
CALLS = tuple(f"call:{suit}" for suit in SUITS)
AUCTION_WORDS = frozenset(("pass", *BIDS, *CALLS))

_WORDS = dict(zip(_LADDER, BIDS, strict=True))
_RUNGS = {word: rung for rung, word in enumerate(BIDS)}
_RANKS = {typed.lower(): rank for rank, name in RANKS.items() for typed in (rank, name)}
_SUITS = {typed: suit for suit, name in SUITS.items() for typed in (suit, name)}


class Bid(NamedTuple):
    """What one seat said in the auction. A pass has no rank."""

    seat: int
    rank: str = ""
    points: int = 0

    @property
    def word(self) -> str:
        return _WORDS[self.rank, self.points] if self.rank else "pass"


def parse_bid(word: str) -> str | None:
    """The pass, bid or call that was typed, as `legal` writes it. None if the word does not begin like one."""
    match re.split(r"[\s:]+", word.strip().lower(), maxsplit=3):
        case ["pass"]:
            return "pass"
        case ["call", suit] if suit in _SUITS:
            return f"call:{_SUITS[suit]}"
        case ["call", *_]:
            raise MalformedMove("A call names a suit: call:o, call:c, call:e or call:b.")
        case ["bid", rank] | ["bid", rank, "61"] if rank in _RANKS:
            return f"bid:{_RANKS[rank]}"
        case ["bid", "2" | "two", points] if f"bid:2:{points}" in _RUNGS:
            return f"bid:2:{points}"
        case ["bid", *_]:
            raise MalformedMove("A bid names a rank, as in bid:K, or the Two and 62 to 120 points, as in bid:2:70.")
    return None


class Auction(NamedTuple):
    mover: int  # Once the auction is over, the caller.
    bids: tuple[Bid, ...] = ()  # Passes too.
    leader: Bid | None = None  # The highest bid so far.
    passed: tuple[int, ...] = ()

    @property
    def over(self) -> bool:
        return self.leader is not None and (len(self.passed) == SEATS - 1 or self.leader.points == MOST_PROMISE)

    @property
    def legal(self) -> tuple[str, ...]:
        if self.over:
            return ()
        if self.leader and self.leader.rank == "2":
            bids = BIDS[_RUNGS[self.leader.word] + 1 :]
        else:
            bids = BIDS[_RUNGS[self.leader.word] + 1 if self.leader else 0 : len(RANKS)]
        return bids if len(self.passed) == SEATS - 1 else ("pass", *bids)

    def say(self, word: str) -> Auction:
        """Make one of the `legal` moves."""
        if word not in self.legal:
            raise self.objection(word)
        if word == "pass":
            after = self._replace(bids=(*self.bids, Bid(self.mover)), passed=(*self.passed, self.mover))
        else:
            bid = Bid(self.mover, *_LADDER[_RUNGS[word]])
            after = self._replace(bids=(*self.bids, bid), leader=bid)
        if after.leader and after.over:
            return after._replace(mover=after.leader.seat)
        following = ((self.mover + step) % SEATS for step in range(1, SEATS))
        return after._replace(mover=next(seat for seat in following if seat not in after.passed))

    def objection(self, word: str) -> IllegalMove:
        """Why a word is not among the `legal` ones."""
        if self.over:
            return IllegalMove("The auction is over.")
        if word == "pass":
            return IllegalMove("Everybody else has passed, so you must bid.")
        if word not in _RUNGS:
            return IllegalMove("The auction comes first: bid or pass.")
        if self.leader and _RUNGS[word] <= _RUNGS[self.leader.word]:
            return IllegalMove(
                "That does not beat the last bid, {last}. The next one up is {next}.",
                last=self.leader.word,
                next=BIDS[_RUNGS[self.leader.word] + 1],
            )
        return IllegalMove("More than 61 points can be bid only after a bid of the Two.")
