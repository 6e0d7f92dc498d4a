"""The game's loop on an open deck, held to the rules library."""

import random

import pytest

from briscola_client.bots import view_of
from briscola_node.game.events import EVERYBODY, SEATLESS
from briscola_node.game.open_deal import OpenDeal
from briscola_node.rules import CARDS, IllegalMove, Round, Rules
from tests.modes import EVERY_MODE, PLAIN, any_move, dealt, mode_name


def kinds(shows):
    return [show.event.WhichOneof("kind") for show in shows]


@pytest.mark.parametrize("rules", EVERY_MODE, ids=mode_name)
def test_it_asks_what_the_rules_library_asks_and_ends_as_that_does(rules):
    dice = random.Random(1)
    for _ in range(10):
        deck, hand, shows = dice.sample(rules.deck, len(rules.deck)), dice.randrange(rules.seats), []
        deal, position = OpenDeal(rules, deck, shows.append, hand), dealt(rules, deck, hand)
        while view := deal.turn():
            view.can_offer_draw = False
            assert view == view_of(position)
            move = any_move(view.legal, dice)
            deal.answer(move)
            position = position.move(move)
        assert position.over and deal.game.in_play == position
        ended = shows[-1].event.round_ended
        assert (tuple(ended.points), tuple(ended.winners)) == (position.points, position.winners)
        assert kinds(shows).count("played") == len(deck) and kinds(shows).count("round_ended") == 1


@pytest.mark.parametrize("rules", [*PLAIN, Rules(6)], ids=mode_name)
def test_no_seat_is_shown_a_card_that_is_hidden_from_it(rules):
    def watch(show):
        position = deal.game.in_play if deal else Round.deal(rules, deck)
        public = {position.trump, *(play.card for play in (*position.seen, *position.trick, *position.taken))}
        own = () if show.to in (EVERYBODY, SEATLESS) else position.hands[show.to]
        assert {card for card in CARDS if f'"{card}"' in str(show.event)} <= public.union(own)

    deal, deck = None, random.Random(2).sample(rules.deck, len(rules.deck))
    deal = OpenDeal(rules, deck, watch)
    while view := deal.turn():
        deal.answer(view.legal[0])


def test_a_draw_needs_every_other_seat_and_they_are_asked_in_playing_order():
    shows = []
    deal, asked = OpenDeal(Rules(4), CARDS, shows.append, hand=2), []
    deal.answer("offer_draw")
    while view := deal.turn():
        asked.append(view.seat)
        deal.answer("accept")
    assert (asked, deal.game.drawn, kinds(shows)[-1]) == ([3, 0, 1], True, "draw_offered")
    with pytest.raises(IllegalMove, match="over"):
        deal.answer("accept")


def test_one_seat_declines_for_all_and_the_offer_cannot_be_repeated_in_that_trick():
    shows = []
    deal = OpenDeal(Rules(4), CARDS, shows.append)
    for word in ("offer_draw", "accept", "decline"):
        deal.answer(word)
    view = deal.turn()
    assert (view.seat, view.decision, view.can_offer_draw, kinds(shows)[-1]) == (0, "card", False, "draw_declined")
    for word in ("offer_draw", "switch", "Ab"):
        with pytest.raises(IllegalMove):
            deal.answer(word)
    assert deal.turn() == view
