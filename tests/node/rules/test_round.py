import doctest
import random
from pathlib import Path

import pytest

import briscola_node.rules
from briscola_node.game.view import seat_view
from briscola_node.rules import (
    CARDS,
    IllegalMove,
    ImpossibleRules,
    MalformedMove,
    Match,
    Round,
    Rules,
    cheapest,
    parse_card,
)
from tests.modes import PLAIN
from tests.node.rules.positions import after, every_mode, laid_out, random_round

TWO = Rules()


def test_the_examples_in_the_package_and_on_its_page_run():
    page = Path(__file__).parents[3] / "docs" / "rules.md"
    for result in doctest.testmod(briscola_node.rules), doctest.testfile(str(page), False, encoding="utf-8"):
        assert result.attempted and not result.failed


def test_three_seats_play_without_the_twos_or_in_italy_without_the_two_of_clubs():
    assert set(CARDS) - set(Rules(seats=3).deck) == {"2o", "2c", "2e", "2b"}
    assert set(CARDS) - set(Rules(seats=3, name="italian").deck) == {"2b"}


@every_mode
def test_a_low_card_led_beats_the_ace_of_another_plain_suit_from_every_seat(rules):
    cards = ["4c", "Ae", "Ab", "3e", "3b", "Ke"][: rules.seats]
    for leader in range(rules.seats):
        hands = [cards[(seat - leader) % rules.seats] for seat in range(rules.seats)]
        round = after(laid_out(rules, hands, "Ko", hand=leader), " ".join(cards))
        assert round.mover == leader
        assert round.points[leader] == sum(round.points) >= 11


def test_a_seat_with_the_seven_and_the_two_may_switch_twice():
    round = after(laid_out(TWO, ["Ac 7o 2o", "4c"], "Ao"), "Ac 4c switch")
    assert (round.trump, round.legal) == ("7o", ("switch", "draw"))
    round = round.move("switch")
    assert (round.trump, round.hands[0][:2], round.drawing) == ("2o", ("Ao", "7o"), False)


@pytest.mark.parametrize(
    ("rules", "hands", "trump", "moves"),
    [
        pytest.param(TWO, ["Ac 2o", "4c"], "Ko", "Ac 4c", id="the Two for a card with points"),
        pytest.param(TWO, ["Ac 7o", "4c"], "5o", "Ac 4c", id="the Seven for a card without"),
        pytest.param(TWO, ["4c 7o", "Ac"], "Ko", "4c Ac", id="the trick's loser"),
        pytest.param(TWO, ["Ac 7o", "4c"], "Ko", "", id="before any trick"),
        pytest.param(Rules(name="italian"), ["Ac 7o", "4c"], "Ko", "Ac 4c", id="the Italian rules"),
        pytest.param(Rules(4, True), ["Ac", "4c", "5c 7o", "6c"], "Ko", "Ac 4c 5c 6c", id="the winner's partner"),
    ],
)
def test_there_is_no_switch_for(rules, hands, trump, moves):
    with pytest.raises(IllegalMove, match="cannot switch"):
        after(laid_out(rules, hands, trump), moves).move("switch")


@pytest.mark.parametrize("rules", PLAIN[:4])
def test_after_a_switch_every_seat_knows_both_cards_and_the_last_draw_gives_the_new_one(rules):
    cards = ["Ac", "4c", "5c", "6c"][: rules.seats]
    round = after(laid_out(rules, ["Ac 7o Ae", *cards[1:]], "Ko"), " ".join([*cards, "switch"]))
    for seat in range(rules.seats):
        view = seat_view(Match.start(rules), round, seat, round.hands[seat], ())
        assert (view.trump, [(known.seat, known.card) for known in view.known]) == ("7o", [(0, "Ko")])
    while round.stock:
        round = round.move(round.legal[-1])
    assert round.hands[round.mover - 1][-1] == "7o"


@pytest.mark.parametrize("rules", PLAIN[:4])
@pytest.mark.parametrize("decision", ["switch", "draw"])
def test_a_switch_before_the_last_draw_taken_or_declined_leaves_three_cards_a_seat_and_120_points(rules, decision):
    rounds = (round for seed in range(2000) for round in random_round(rules, random.Random(seed)))
    offered = next(round for round in rounds if round.drawing and len(round.stock) == rules.seats)
    round = offered.move(decision)
    round = round.move("draw") if round.drawing else round
    assert [len(cards) for cards in round.hands] == [3] * rules.seats
    assert offered.trump in round.hands[offered.mover if decision == "switch" else offered.mover - 1]
    while not round.over:
        round = round.move(round.legal[0])
    assert sum(round.points) == 120


@pytest.mark.parametrize("hand", [0, 1])
@pytest.mark.parametrize("name", ["spanish", "italian"])
@pytest.mark.parametrize(("points", "winners"), [((50, 59), (0,)), ((48, 61), (1,)), ((49, 60), "tie")])
def test_a_last_trick_that_makes_61_59_or_60_60_counts_in_the_result_and_the_next_hand(points, winners, name, hand):
    rules = Rules(name=name, rounds=2)
    last = laid_out(rules, ["", ""], "Ko", hand)._replace(hands=(("Ac",), ("4c",)), stock=(), points=points, mover=1)
    end = after(last, "4c Ac")
    if winners == "tie":
        winners = (hand,) if name == "spanish" else ()
    match = Match.start(rules, hand).score(end)
    assert end.over and end.winners == winners
    assert match.rounds_won == tuple(int(seat in winners) for seat in (0, 1))
    assert match.hand == (0 if name == "spanish" else 1 - hand)


def test_a_tie_that_leaves_out_the_hand_goes_to_the_next_tied_seat_in_playing_order():
    round = laid_out(Rules(seats=4), [""] * 4, "Ko", hand=2)._replace(points=(40, 40, 10, 30))
    assert round.winners == (0,)


def test_the_turn_clock_keeps_trumps_and_points():
    assert cheapest(["2o", "Ac", "Kb"], "5o") == "Kb"
    assert cheapest(["3o", "Jo"], "5o") == "Jo"


@pytest.mark.parametrize(
    ("word", "error", "message"),
    [
        ("Ao", IllegalMove, "You do not hold the Ace of coins."),
        ("draw", IllegalMove, "There is nothing to draw now."),
        ("ac", MalformedMove, 'Write that card as "Ac".'),
        ("8c", MalformedMove, '"8c" is not a card or a move.'),
        ("\x1b[2J", MalformedMove, '"\\x1b[2J" is not a card or a move.'),
    ],
)
def test_a_refused_move_says_why(word, error, message):
    with pytest.raises(error) as refusal:
        laid_out(TWO, ["Ac", "Ao"], "Ko").move(word)
    assert str(refusal.value) == message


def test_a_card_is_read_in_any_letter_case():
    assert [parse_card(word) for word in ("ao", " KB\r\n", "7E")] == ["Ao", "Kb", "7e"]


@pytest.mark.parametrize(
    "terms", [{"seats": 1}, {"seats": 5}, {"seats": 3, "couples": True}, {"rounds": 0}, {"rounds": 51}, {"name": "x"}]
)
def test_impossible_rules_are_refused(terms):
    with pytest.raises(ImpossibleRules):
        Rules(**terms)


@pytest.mark.parametrize(("deck", "hand"), [(CARDS[1:], 0), ((*CARDS[1:], "Ab"), 0), (CARDS, 2)])
def test_a_deal_needs_the_whole_deck_and_a_seat_as_the_hand(deck, hand):
    with pytest.raises(ValueError, match="40 different cards"):
        Round.deal(TWO, deck, hand)
