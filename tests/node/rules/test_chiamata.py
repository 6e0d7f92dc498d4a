"""Chiamata's auction, call and score. The expected values are worked out here, apart from the engine."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from briscola_node.rules import CARDS, ChiamataRound, IllegalMove, MalformedMove, Round, Rules, ScoreSheet, parse_bid
from tests.modes import CHIAMATA, any_move
from tests.node.rules.positions import after
from tests.node.rules.test_properties import ORDER, WORTH, taker, tricks

BIDS = [*(f"bid:{rank}" for rank in ORDER), *(f"bid:2:{points}" for points in range(62, 121))]
CALLS = [f"call:{suit}" for suit in "oceb"]
# Dealt in the deck's order, seat 0 has the coins up to the King, and seat 1 the Three and Ace of coins.
START = ChiamataRound.deal(CHIAMATA, CARDS)


def for_any_round(test):
    seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
    return seeded(given(moves=rounds())(test))


@st.composite
def rounds(draw):
    """Every move of a whole round, as (before, move, after)."""
    round = ChiamataRound.deal(CHIAMATA, draw(st.permutations(CARDS)), draw(st.integers(0, 4)))
    dice, moves = random.Random(draw(st.integers(0, 2**32))), []
    while not round.over:
        move = any_move(round.legal, dice)
        moves.append((round, move, round := round.move(move)))
    return moves


@for_any_round
def test_the_auction_goes_round_until_one_bidder_is_left_or_120_is_bid(moves):
    seat, still_in, last, bidder = moves[0][0].hand, set(range(5)), -1, None
    for before, move, _ in moves:
        if bidder is not None and (len(still_in) == 1 or BIDS[last] == "bid:2:120"):
            assert (before.mover, before.caller, list(before.legal)) == (bidder, bidder, CALLS)
            assert before.promised == max(61, last + 52)
            break
        higher = BIDS[last + 1 :] if last >= 9 else BIDS[last + 1 : 10]
        assert (before.mover, before.caller) == (seat, None)
        assert list(before.legal) == (higher if len(still_in) == 1 else ["pass", *higher])
        if move == "pass":
            still_in.remove(seat)
        else:
            last, bidder = BIDS.index(move), seat
        seat = min(still_in, key=lambda other, seat=seat: (other - seat - 1) % 5)
    else:
        pytest.fail("the auction never ended")


@for_any_round
def test_the_hand_leads_and_the_called_suit_is_trumps(moves):
    said, end = [move for _, move, _ in moves[:-40]], moves[-1][2]
    assert end.trump == [word for word in said if word in BIDS][-1][4] + said[-1][-1]
    leader, points = end.hand, [0] * 5
    for trick in tricks(end):
        assert [seat for seat, _ in trick] == [(leader + step) % 5 for step in range(5)]
        leader = taker(trick, end.trump)
        points[leader] += sum(WORTH[card[0]] for _, card in trick)
    assert (list(end.points), len(tricks(end)), sum(points)) == (points, 8, 120)
    assert all(card in moves[0][0].hands[seat] for seat, card in end.seen)


@for_any_round
def test_caller_and_partner_score_by_whether_they_kept_the_promise(moves):
    start, end = moves[0][0], moves[-1][2]
    (partner,) = (seat for seat in range(5) if end.trump in start.hands[seat])
    kept = sum(end.points[seat] for seat in {end.caller, partner}) >= end.promised
    expected = [-1] * 5
    expected[partner] = 1
    expected[end.caller] = 4 if partner == end.caller else 2
    assert end.partner == partner
    assert list(end.scores) == [score if kept else -score for score in expected]
    assert sum(end.scores) == 0 and end.winners == tuple(seat for seat in range(5) if end.scores[seat] > 0)


@for_any_round
def test_a_move_is_accepted_if_and_only_if_it_is_listed_as_legal(moves):
    for round in [before for before, _, _ in moves[:-40] + moves[-40::13]] + [moves[-1][2]]:
        for word in (*CARDS[::3], "pass", *BIDS[:13], BIDS[-1], *CALLS):
            if word in round.legal:
                assert round.move(word) != round
            else:
                with pytest.raises(IllegalMove):
                    round.move(word)


@for_any_round
def test_with_its_cards_face_down_it_knows_no_partner_until_the_called_card_falls(moves):
    start, called = moves[0][0], False
    backs = {card: f"#{place}" for place, card in enumerate(card for cards in start.hands for card in cards)}
    round = ChiamataRound.deal(CHIAMATA, list(backs.values()), start.hand)
    for before, move, open_after in moves:
        round = (round.turn_over(backs[move], move) if move in backs else round).move(move)
        called |= move == before.trump
        assert round.partner == open_after.revealed_partner == (open_after.partner if called else None)
    assert round == moves[-1][2]


@pytest.mark.parametrize(
    "said, word, advice",
    [
        ("", "Ao", "auction comes first"),
        ("", "call:o", "auction comes first"),
        ("", "bid:2:62", "only after a bid of the Two"),
        ("bid:K", "bid:K", "last bid, bid:K. The next one up is bid:Q"),
        ("bid:2 bid:2:70", "bid:2:70", "next one up is bid:2:71"),
        ("pass pass pass pass", "pass", "you must bid"),
        ("pass pass pass pass bid:A", "bid:3", "call a suit"),
        ("bid:2 bid:2:120", "pass", "call a suit"),
        ("bid:2 bid:2:120 call:o", "pass", "must play a card"),
        ("bid:2 bid:2:120 call:o", "Ab", "do not hold the Ace of clubs"),
    ],
)
def test_an_illegal_move_is_refused_with_the_reason(said, word, advice):
    with pytest.raises(IllegalMove, match=advice):
        after(START, said).move(word)


@pytest.mark.parametrize(
    "typed, word",
    [
        (" PASS\n", "pass"),
        ("bid k", "bid:K"),
        ("Bid: King", "bid:K"),
        ("bid:2:61", "bid:2"),
        ("bid two 70", "bid:2:70"),
        ("call Coins", "call:o"),
        ("Ao", None),
    ],
)
def test_a_bid_may_be_typed_loosely(typed, word):
    assert parse_bid(typed) == word


@pytest.mark.parametrize(
    "typed", ["bid", "bid:9", "bid:K:70", "bid:2:60", "bid:2:121", "bid:2:70:1", "call", "call:Ko"]
)
def test_what_is_no_bid_in_any_auction_is_malformed(typed):
    with pytest.raises(MalformedMove, match="names a"):
        START.move(typed)


def finished(said, points):
    """A round in which the called card has been played, and the seats have taken these points."""
    round = after(START, said)
    while not round.over:
        round = round.move(round.legal[0])
    return round._replace(points=points)


@pytest.mark.parametrize(
    "said, points, scores",
    [
        ("bid:A pass pass pass pass call:o", (30, 31, 59, 0, 0), (2, 1, -1, -1, -1)),
        ("bid:A pass pass pass pass call:o", (30, 30, 60, 0, 0), (-2, -1, 1, 1, 1)),
        ("bid:K pass pass pass pass call:o", (61, 0, 59, 0, 0), (4, -1, -1, -1, -1)),
        ("bid:K pass pass pass pass call:o", (60, 60, 0, 0, 0), (-4, 1, 1, 1, 1)),
        ("bid:2 bid:2:80 pass pass pass pass call:o", (40, 39, 41, 0, 0), (-1, -2, 1, 1, 1)),
    ],
)
def test_the_promise_must_be_met_to_the_point(said, points, scores):
    assert finished(said, points).scores == scores


def test_a_match_lasts_its_rounds_and_the_highest_totals_all_win():
    sheet = ScoreSheet.start(Rules(5, rounds=2, name="chiamata"), hand=4)
    sheet = sheet.score(finished("bid:A pass pass pass pass call:o", (61, 0, 59, 0, 0)))
    assert (sheet.hand, sheet.number, sheet.winners) == (0, 2, ())
    assert (sheet.forfeit([0]), sheet.forfeit([0, 1]), sheet.forfeit(range(5))) == ((1,), (2, 3, 4), ())
    sheet = sheet.score(finished("bid:K pass pass pass pass call:o", (0, 0, 120, 0, 0)))
    assert (sheet.totals, sheet.rounds_won, sheet.winners) == ((-2, 2, 0, 0, 0), (1, 2, 1, 1, 1), (1,))
    assert sheet.standings() == ((1,), (2, 3, 4), (0,))
    with pytest.raises(ValueError, match="finished"):
        sheet.score(START)


def test_each_game_is_dealt_by_its_own_kind_of_round():
    with pytest.raises(ValueError, match="ChiamataRound"):
        Round.deal(CHIAMATA, CARDS)
    with pytest.raises(ValueError, match="with a Round"):
        ChiamataRound.deal(Rules(), CARDS)
