"""What bots signal, and what `expert` makes of a partner's signals and cards."""

import numpy as np
import pytest

from briscola.v1.events_pb2 import Event
from briscola_client.bots import BUILT_IN, built_in, signals_of, view_of
from briscola_client.bots.bot import BuiltInBot
from briscola_client.bots.expert import chances
from briscola_client.bots.expert.cards import number
from briscola_client.bots.expert.dealer import dealer
from briscola_client.bots.expert.public import own_world
from briscola_client.bots.holding import Holding
from briscola_node.game.needs import Signal
from briscola_node.game.open_deal import OpenDeal
from briscola_node.rules import SIGNALS, Round, Rules
from tests.client.bots.positions import NEW_MODES, mode_name, positions

COUPLES = Rules(4, True, name="italian", signals=True)
expert = built_in("expert")


@pytest.mark.parametrize(
    "cards, words",
    [
        ("Ao 3o Ko", "ace three king"),
        ("Qo Jo 2o", "queen jack trump"),
        ("Ac 3e 7o", "trump load"),
        ("Kc Qe 2b", "nothing"),
    ],
)
def test_every_level_signals_what_it_holds_but_in_contests_only_expert_does(cards, words):
    assert all(signals_of(name, cards.split(), "5o") == words.split() for name in BUILT_IN)
    assert set(words.split()) <= set(SIGNALS)
    assert [name for name in BUILT_IN if BuiltInBot(name, True).signals(cards.split(), "5o")] == ["expert", "hard"]


@pytest.mark.parametrize("rules", NEW_MODES, ids=mode_name)
@pytest.mark.parametrize("name", ["random", "easy", "greedy", "expert"])
def test_every_bot_plays_the_new_modes(name, rules):
    for position in list(positions(rules, 4))[:-1:5]:
        assert built_in(name)(view_of(position)) in position.legal


def second_trick(*signals, own=("Ac", "4e", "5b"), rules=COUPLES):
    """Seat 0 leads to the second trick, with coins as trumps. Each signal is a seat and a word."""
    first = ["Kb", "7b", "6b", "4b", "Jb", "Qb"][: rules.seats]
    rest = [card for card in rules.deck if card not in (*own, *first, "5o")]
    deck = [first[0], *own[:2], *(card for lead in first[1:] for card in (lead, rest.pop(), rest.pop())), "5o", own[2]]
    position = Round.deal(rules, [*deck, *rest])
    for card in first:
        position = position.move(card)
    return view_of(position, signalled=[Signal(seat, word, 1) for seat, word in signals])


def share_holding(view, seat, card):
    deals = dealer(view, own_world(view), np.random.default_rng(0))(300)
    return (deals.hands[:, seat] == number(card, view.trump)).any(1).mean()


def test_it_believes_a_partner_without_being_sure():
    assert share_holding(second_trick(), 2, "Ao") < 0.25
    assert 0.85 < share_holding(second_trick((2, "ace")), 2, "Ao") < 1
    assert share_holding(second_trick((2, "nothing")), 2, "Ao") < 0.03


def test_a_partners_signals_move_its_chances_and_the_risk_of_leading_a_load():
    strong, unknown, weak = (
        chances(second_trick(*((2, word) for word in words))) for words in (["ace", "three"], [], ["nothing"])
    )
    assert strong["5b"] > unknown["5b"] + 0.2 > weak["5b"] + 0.3
    assert strong["Ac"] - strong["5b"] > weak["Ac"] - weak["5b"] + 0.02


def test_it_does_as_a_partner_asks_when_that_costs_little():
    own = ("2o", "4e", "5b")
    assert expert(second_trick((2, "play_trump"), own=own)) == "2o"
    assert expert(second_trick((2, "play_trump"), (2, "play_low"), own=own)) != "2o"


def test_signals_that_cannot_be_true_do_not_stop_it():
    words = list(SIGNALS)
    for view in (
        second_trick((2, "ace"), own=("Ao", "4e", "5b")),
        second_trick(*((2, word) for word in words)),
        second_trick(*((seat, word) for seat in (2, 4) for word in words[:3]), rules=Rules(6, signals=True)),
    ):
        assert expert(view) in view.legal


@pytest.mark.parametrize("rules", NEW_MODES[1:], ids=mode_name)
def test_every_deal_that_it_imagines_has_the_cards_that_its_partners_showed(rules):
    for position in list(positions(rules, 5))[-3 * rules.seats - 1 : -rules.seats : 2]:
        for partner in rules.partners(position.mover):
            assert all(share_holding(view_of(position), partner, card) == 1 for card in position.hands[partner])


def test_a_seat_follows_its_cards_between_turns_and_signals_after_each_draw_but_the_last():
    rules, shows, switches = Rules(4, True, signals=True), [], 0
    for seed in range(12):
        dealt = next(positions(rules, seed))
        deal = OpenDeal(rules, [*sum(dealt.hands, ()), dealt.trump, *dealt.stock[:-1]], shows.append)
        holding, signalled = Holding(), 0
        while view := deal.turn():
            for show in shows:
                if show.to in (-1, 0):
                    holding.follow(show.event)
                    if show.event.HasField("drew") and holding.is_worth_signalling:
                        assert sorted(holding.cards) == sorted(deal.view(0).cards)
                        signalled += 1
            shows.clear()
            if view.seat == 0:
                holding.follow(Event(turn=view))
                switches += "switch" in view.legal
            deal.answer(view.legal[0])
        shows.clear()
        assert signalled == 6
    assert switches


def test_a_seat_that_has_had_no_turn_does_not_signal_its_past_draws():
    holding = Holding()
    holding.follow(Event(stock_drawn={"stock": 8}))
    for card in ("Ao", "3o", "Ko"):
        holding.follow(Event(drew={"card": card}))
        assert not holding.is_worth_signalling
