"""`expert` for a batch: the card that its net likes best, with none of its search.

The nets are the bot's own. They read rounds that have all reached the same card, so a batch's rows are grouped by that.
"""

from collections.abc import Callable

import numpy as np

from briscola.v1 import game_pb2
from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.cards import BIT, EMPTY
from briscola_client.bots.expert.chiamata import styles
from briscola_client.bots.expert.chiamata.bidding import best_word
from briscola_client.bots.expert.chiamata.rounds import HAND, NO_CARD, SEATS, Rounds
from briscola_client.bots.expert.habits import HABITS, after_play
from briscola_client.bots.expert.net import favourites_of_each
from briscola_client.bots.expert.worlds import Worlds
from briscola_client.env import chiamata_rounds as chiamata
from briscola_client.env import simulator as sim
from briscola_client.env.observation import PASS, SWITCH
from briscola_client.env.simulator import Array
from briscola_client.env.stock_rounds import StockRounds
from briscola_node.rules import CARDS, Auction, Bid, Rules
from briscola_node.rules.auction import BIDS, CALLS
from briscola_node.rules.cards import RANKS

_AUCTION_ACTIONS = {word: action for action, word in enumerate(("pass", *BIDS, *CALLS), PASS)}


class StockPolicy:
    def __init__(self, rounds: StockRounds, rules: Rules) -> None:
        self._rounds, self._rules = rounds, rules
        # By round and seat: a summary of how it has played so far, which the net reads.
        self._habits = np.zeros((len(rounds.games), rules.seats, HABITS), np.float32)

    def note(self, rows: Array, actions: Array) -> None:
        """It must be shown every seat's action, before the action is made."""
        games = self._rounds.games
        self._forget_past_rounds(rows)
        for following in (False, True):
            chosen = (actions < SWITCH) & ((games[rows, sim.PLAYED] > 0) == following)
            at = rows[chosen]
            seats, best, pot = games[at, sim.MOVER], games[at, sim.BEST], games[at, sim.POT]
            self._habits[at, seats] = after_play(self._habits[at, seats], actions[chosen], best, pot, following)

    def actions(self, rows: Array) -> Array:
        self._forget_past_rounds(rows)
        actions, playing = np.full(len(rows), SWITCH), ~self._rounds.switching[rows]
        actions[playing] = _in_groups(self._cards, rows[playing], self._rounds.games[:, sim.LAID])
        return actions

    def _forget_past_rounds(self, rows: Array) -> None:
        self._habits[rows[self._rounds.games[rows, sim.LAID] == 0]] = 0

    def _cards(self, rows: Array, laid: int) -> Array:
        games, rules, seats = self._rounds.games[rows].astype(np.int64), self._rules, self._rules.seats
        worlds = Worlds(
            seats=seats,
            couples=rules.couples,
            spanish=rules.name == "spanish",
            first=games[:, sim.FIRST],  # type: ignore[arg-type]  # The net's inputs take one for each world as well.
            played=laid % seats,
            tricks_left=len(rules.deck) // seats - laid // seats,
            story=np.zeros(len(rows), np.int64),
            mover=games[:, sim.MOVER],
            best=games[:, sim.BEST],
            taker=games[:, sim.TAKER],
            pot=games[:, sim.POT],
            hands=games[:, sim.HANDS : sim.HANDS + 3 * seats].reshape(-1, seats, 3),
            points=games[:, sim.POINTS : sim.POINTS + seats],
            known=games[:, sim.KNOWN : sim.KNOWN + seats],
            habits=self._habits[rows],
            gone=games[:, sim.GONE : sim.GONE + 4] @ BIT[:40:10],
            stock=games[:, sim.DECK : sim.DECK + games[0, sim.STOCK]],
        )
        return favourites_of_each(worlds)


class ChiamataPolicy:
    """It bids and calls just as `expert` does. Its cards are those of the net that `expert` imagines rounds with."""

    def __init__(self, rounds: chiamata.ChiamataRounds) -> None:
        self._rounds = rounds

    def note(self, rows: Array, actions: Array) -> None:
        """This net reads nothing of the order of play."""

    def actions(self, rows: Array) -> Array:
        games = self._rounds.games
        actions, playing = np.empty(len(rows), np.int64), games[rows, chiamata.CALLED] >= 0
        actions[playing] = _in_groups(self._cards, rows[playing], games[:, chiamata.LAID])
        actions[~playing] = [
            _AUCTION_ACTIONS[best_word(_bidders_view(game))] for game in games[rows[~playing]].tolist()
        ]
        return actions

    def _cards(self, rows: Array, laid: int) -> Array:
        games = self._rounds.games[rows].astype(np.int64)
        holders = games[:, chiamata.HOLDER : chiamata.HOLDER + 40]
        gone = games[:, chiamata.LAID_AS : chiamata.LAID_AS + 40] >= 0
        dealt, each = holders.argsort(kind="stable"), np.arange(len(rows))
        rounds = Rounds(
            count=laid,
            caller=games[:, chiamata.CALLER],
            partner=holders[each, games[:, chiamata.CALLED]],
            called=games[:, chiamata.CALLED],
            mover=games[:, chiamata.MOVER],
            best=games[:, chiamata.BEST] if laid % SEATS else np.full(len(rows), NO_CARD),
            taker=games[:, chiamata.TAKER],
            pot=games[:, chiamata.POT],
            gone=gone @ BIT[:40],
            hands=np.where(gone[each[:, None], dealt], EMPTY, dealt).reshape(-1, SEATS, HAND),
            points=games[:, chiamata.POINTS : chiamata.POINTS + SEATS],
            plain=np.zeros((len(rows), SEATS), np.bool_),
        )
        return styles.favourites(rounds)


def _in_groups(choose: Callable[[Array, int], Array], rows: Array, laid: Array) -> Array:
    """A card for each of `rows`. `choose` is called once for all those in which as many cards have been `laid`."""
    cards, counts = np.empty(len(rows), np.int64), laid[rows]
    for count in np.unique(counts).tolist():
        cards[counts == count] = choose(rows[counts == count], count)
    return cards


def _bidders_view(game: list[int]) -> Turn:
    """As much of the mover's view as `best_word` reads. Of the auction, that is only the highest bid."""
    seat, bidder, rung = game[chiamata.MOVER], game[chiamata.CALLER], game[chiamata.RUNG]
    highest = None
    if rung >= 0:
        highest = Bid(bidder, list(RANKS)[max(chiamata.TWO - rung, 0)], game[chiamata.PROMISED + bidder])
    passed = tuple(other for other in range(SEATS) if game[chiamata.PASSED + other])
    auction = Auction(seat, leader=highest, passed=passed)
    return Turn(
        seat=seat,
        hand=game[chiamata.FIRST],
        cards=[card for number, card in enumerate(CARDS) if game[chiamata.HOLDER + number] == seat],
        legal=CALLS if auction.over else auction.legal,
        auction=[game_pb2.Bid(**highest._asdict())] if highest else [],
    )
