"""Until Chiamata's called card is played, nothing that another seat or a watcher gets depends on who holds it."""

import random

import pytest

from briscola_node.game import events
from briscola_node.game.events import EVERYBODY, SEATLESS
from briscola_node.game.games import start_game
from briscola_node.game.needs import Move, Need, said
from briscola_node.game.open_deal import OpenDeal
from briscola_node.game.view import public_view
from briscola_node.rules import CARDS
from tests.modes import CHIAMATA, any_move


def played(deck, dice):
    """The moves of a round up to the called card, that card, and the cards that are left."""
    deal, moves = OpenDeal(CHIAMATA, deck), []
    while True:
        view = deal.turn()
        if (move := any_move(view.legal, dice)) == view.trump:
            return moves, move, deal.game.in_play.hands
        deal.answer(move)
        moves.append(move)


def received(deck, moves, viewer):
    """The bytes of all that a viewer can get, and of how the match would end if any seat left."""
    shows, got = [], []
    deal = OpenDeal(CHIAMATA, deck, shows.append)
    for move in moves:
        deal.answer(move)
        got.append(public_view(deal.game).SerializeToString())
        got += [deal.view(viewer).SerializeToString()] if viewer != SEATLESS else []
        got += [deal.game.standings_without([seat], audited=True) for seat in range(5)]
    return got + [event.SerializeToString() for event, to in shows if to in (EVERYBODY, viewer)]


@pytest.mark.parametrize("seed", range(12))
def test_the_same_bytes_arrive_wherever_the_called_card_lies(seed):
    dice = random.Random(seed)
    deck = dice.sample(CARDS, 40)
    moves, called, hands = played(deck, dice)
    holder = deck.index(called) // 8
    for other in (seat for seat in range(5) if seat != holder and hands[seat]):
        swap = {called: hands[other][0], hands[other][0]: called}
        twin = [swap.get(card, card) for card in deck]
        for viewer in (*range(5), SEATLESS):
            same = received(deck, moves, viewer) == received(twin, moves, viewer)
            assert same == (viewer not in (holder, other))


def test_the_holder_alone_knows_and_then_everybody_is_told():
    shows = []
    deal = OpenDeal(CHIAMATA, CARDS, shows.append)
    for move in ["bid:A", "pass", "pass", "pass", "pass", "call:o", "2o"]:
        deal.answer(move)
    assert [deal.view(seat).HasField("partner") for seat in range(5)] == [False, True, False, False, False]
    deal.answer("Ao")
    revealed = shows[-1].event.partner_revealed
    assert (shows[-1].to, revealed.seat, revealed.caller, shows[-2].event.played.card) == (EVERYBODY, 1, 0, "Ao")
    assert [deal.view(seat).partner for seat in range(5)] == [1] * 5


def test_a_node_plays_it_with_every_card_face_down_and_tells_the_same_events():
    dice, shows, told = random.Random(1), [], []
    deck = dice.sample(CARDS, 40)
    deal, game = OpenDeal(CHIAMATA, deck, shows.append), start_game(CHIAMATA).led_by(0).shuffled()
    assert game.takers == {position: position // 8 for position in range(40)}
    game = game.handed_out({})
    while view := deal.turn():
        word = any_move(view.legal, dice)
        move = said(view.seat, word) or Move(view.seat, "play", word, deck.index(word))
        assert game.deciders == (view.seat,) and game.is_due(move) and (not move.card or game.may_show(move))
        assert not any(card in CARDS for cards in game.in_play.hands for card in cards)
        deal.answer(word)
        told += events.moved(game, [move], game := game.after([move]))
    assert game.decided and game.counted().need is Need.NOTHING
    assert [*told, *events.counted(game)] == [show for show in shows if show.to == EVERYBODY]


@pytest.mark.parametrize("word", ["play", "switch", "draw", "accept", "bid:k", "bid:2:61", "Ao", ""])
def test_another_node_cannot_say_anything_else_as_a_bid(word):
    assert said(0, word) is None


def test_a_node_takes_only_the_moves_that_are_due():
    game = start_game(CHIAMATA).led_by(0).shuffled().handed_out({}).after([Move(0, "bid:K")])
    verbs = ("pass", "bid:Q", "bid:K", "bid:2:62", "call:o", "play", "offer_draw", "draw")
    assert [verb for verb in verbs if game.is_due(Move(1, verb))] == ["pass", "bid:Q"]


def test_the_clock_passes_or_bids_the_least_and_calls_the_longest_suit():
    deal, said_by_clock = OpenDeal(CHIAMATA, CARDS), []
    while (view := deal.turn()).decision != "card":
        said_by_clock.append(deal.game.fallback(view.legal, view.cards))
        deal.answer(said_by_clock[-1])
    assert said_by_clock == [*["pass"] * 4, "bid:A", "call:b"]
