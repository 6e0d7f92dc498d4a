"""Who may signal and when, who is told, and the partners' last cards."""

import random

import pytest

from briscola_node.game.events import EVERYBODY, SEATLESS
from briscola_node.game.open_deal import OpenDeal
from briscola_node.game.view import SIGNALS_IN_A_VIEW
from briscola_node.rules import SIGNALS, IllegalMove, MalformedMove, Rules
from tests.modes import CHIAMATA, WITH_SIGNALS, mode_name

with_signals = pytest.mark.parametrize("rules", WITH_SIGNALS, ids=mode_name)


def after_first_trick(rules, tell=None):
    deal = OpenDeal(rules, rules.deck, tell)
    while not deal.game.tricks_taken:
        deal.answer(deal.turn().legal[0])
    return deal


@with_signals
def test_signals_are_allowed_from_the_first_trick_to_the_last_card(rules):
    shows = []
    deal = OpenDeal(rules, rules.deck, shows.append)
    while view := deal.turn():
        announced = [event.signals_allowed.signals for event, _ in shows if event.HasField("signals_allowed")]
        assert announced == ([list(SIGNALS)] if view.seen else [])
        assert view.signals and view.signals_allowed == (list(SIGNALS) if view.seen else [])
        if not view.seen:
            with pytest.raises(IllegalMove, match="first trick"):
                deal.signal(1, "ace")
        deal.answer(view.legal[0])
    with pytest.raises(IllegalMove, match="last card"):
        deal.signal(1, "ace")


@with_signals
def test_a_signal_reaches_the_partners_alone_and_stays_in_their_views(rules):
    shows = []
    deal = after_first_trick(rules, shows.append)
    rivals_saw = deal.view(0)
    shows.clear()
    deal.signal(1, " Play-Low ")
    told = [(to, event.signalled.seat, event.signalled.signal) for event, to in shows]
    assert told == [(seat, 1, "play_low") for seat in range(3, rules.seats, 2)]
    assert [(one.seat, one.signal, one.trick) for one in deal.view(3).signalled] == [(1, "play_low", 1)]
    assert deal.view(0) == rivals_saw


def test_a_view_keeps_only_its_sides_latest_signals():
    deal = after_first_trick(WITH_SIGNALS[0])
    deal.signal(2, "ace")
    for word in ["load"] * 100 + ["nothing"]:
        deal.signal(1, word)
    assert [one.signal for one in deal.view(3).signalled] == [*["load"] * (SIGNALS_IN_A_VIEW - 1), "nothing"]
    assert [one.signal for one in deal.view(0).signalled] == ["ace"]


@pytest.mark.parametrize("rules", [Rules(), Rules(4, True), Rules(6), CHIAMATA], ids=mode_name)
def test_a_table_without_signals_says_so(rules):
    with pytest.raises(IllegalMove, match="without signals"):
        after_first_trick(rules).signal(0, "ace")


def test_a_word_that_is_no_signal_gets_the_list():
    with pytest.raises(MalformedMove, match=r'"wink" is not a signal. The signals are: ace, three'):
        after_first_trick(WITH_SIGNALS[0]).signal(0, "wink")


@pytest.mark.parametrize("rules", [*WITH_SIGNALS, Rules(4, True), Rules(6)], ids=mode_name)
def test_with_signals_partners_see_each_others_cards_once_the_stock_is_empty(rules):
    dice, shows = random.Random(1), []
    deal, last_hands = OpenDeal(rules, dice.sample(rules.deck, len(rules.deck)), shows.append), None
    while view := deal.turn():
        hands = deal.game.in_play.hands
        last_hands = last_hands or (None if view.stock else hands)
        partners = range(view.seat % 2, rules.seats, 2) if rules.signals and not view.stock else ()
        expected = [(seat, list(hands[seat])) for seat in partners if seat != view.seat]
        assert [(shown.seat, shown.cards) for shown in view.partner_cards] == expected
        deal.answer(dice.choice(view.legal))
    told = [(to, event.partner_cards) for event, to in shows if event.HasField("partner_cards")]
    assert len(told) == rules.signals * rules.seats * (rules.seats // 2 - 1)
    for to, shown in told:
        assert to not in (EVERYBODY, SEATLESS, shown.seat) and to % 2 == shown.seat % 2
        assert tuple(shown.cards) == last_hands[shown.seat]
