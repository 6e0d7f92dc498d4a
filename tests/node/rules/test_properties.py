"""What holds in every round of every mode. The expected values are worked out here, apart from the engine."""

import pytest

from briscola_node.rules import CARDS, IllegalMove, Match, Round
from tests.node.rules.positions import for_any_round, play_out

ORDER = "A3KQJ76542"
WORTH = dict(zip(ORDER, (11, 10, 4, 3, 2, 0, 0, 0, 0, 0), strict=True))


def tricks(round):
    seats = round.rules.seats
    return [round.seen[first : first + seats] for first in range(0, len(round.seen), seats)]


def taker(trick, trump):
    return min(trick, key=lambda p: (p.card[1] != trump[1], p.card[1] != trick[0].card[1], ORDER.index(p.card[0]))).seat


@for_any_round
def test_every_card_is_always_in_exactly_one_place(rules, data):
    for _, _, round in play_out(data, rules):
        held = [card for cards in round.hands for card in cards]
        played = [card for _, card in round.seen + round.trick]
        assert sorted([*held, *played, *round.stock]) == sorted(rules.deck)
        assert not round.stock or round.stock[-1] == round.trump


@for_any_round
def test_the_strongest_trump_or_card_of_the_suit_led_takes_the_points_and_leads(rules, data):
    end = play_out(data, rules)[-1][2]
    leader, points = end.hand, [0] * rules.seats
    for trick in tricks(end):
        assert [seat for seat, _ in trick] == [(leader + step) % rules.seats for step in range(rules.seats)]
        leader = taker(trick, end.trump)
        points[leader] += sum(WORTH[card[0]] for _, card in trick)
    assert (list(end.points), end.mover) == (points, leader)
    assert sum(points) == 120
    assert len(tricks(end)) == {2: 20, 3: 12 if rules.name == "spanish" else 13, 4: 10, 6: 6}[rules.seats]


@for_any_round
def test_the_tricks_winner_draws_first_and_every_seat_draws_one(rules, data):
    for before, move, after in play_out(data, rules):
        if len(after.stock) == len(before.stock):
            continue
        stock = (*before.stock[:-1], after.trump)
        assert after.stock == stock[rules.seats :]
        for step in range(rules.seats):
            cards = after.hands[(after.mover + step) % rules.seats]
            assert (len(cards), cards[-1]) == (3, stock[step]), move


@for_any_round
def test_a_switch_is_offered_exactly_when_the_tricks_winner_holds_the_right_trump(rules, data):
    for before, move, _ in play_out(data, rules):
        if move == "switch":
            undrawn = before.switch()
        elif move != "draw" and len(before.trick) == rules.seats - 1:
            undrawn = before.play(move)
        else:
            continue
        needed = ("7" if WORTH[undrawn.trump[0]] else "2") + undrawn.trump[1]
        allowed = rules.name == "spanish" and bool(undrawn.stock) and needed in undrawn.hands[undrawn.mover]
        assert (before.move(move).legal == ("switch", "draw")) == allowed


@for_any_round
def test_a_move_is_accepted_if_and_only_if_it_is_listed_as_legal(rules, data):
    moves = play_out(data, rules)
    for round in [before for before, _, _ in moves[::5]] + [moves[-1][2]]:
        for word in (*CARDS, "switch", "draw"):
            if word in round.legal:
                assert round.move(word) != round
            else:
                with pytest.raises(IllegalMove):
                    round.move(word)


@for_any_round
def test_a_move_is_the_same_as_its_single_steps(rules, data):
    for before, move, after in play_out(data, rules):
        stepped = {"switch": before.switch, "draw": before.draw}[move]() if before.drawing else before.play(move)
        assert (stepped.draw() if stepped.legal == ("draw",) else stepped) == after


@for_any_round
def test_a_position_is_a_value_that_a_move_leaves_alone(rules, data):
    moves = play_out(data, rules)
    assert len({before for before, _, _ in moves}) == len(moves)
    assert all(before.move(move) == after for before, move, after in moves)


@for_any_round
def test_the_known_cards_are_those_that_were_face_up_and_are_still_held(rules, data):
    face_up = set()
    for before, _, after in play_out(data, rules):
        face_up |= {before.trump, after.trump}
        held = {(seat, card) for seat, cards in enumerate(after.hands) for card in cards if card in face_up}
        assert sorted(after.known) == sorted(held)


@for_any_round
def test_a_round_with_its_cards_face_down_reaches_the_same_end(rules, data):
    moves = play_out(data, rules)
    start, end = moves[0][0], moves[-1][2]
    deck = [card for cards in start.hands for card in cards] + [start.trump, *start.stock[:-1]]
    backs = {card: f"#{place}" for place, card in enumerate(deck) if card != start.trump}
    round = Round.deal(rules, [backs.get(card, card) for card in deck], start.hand)
    for before, move, _ in moves:
        if move == "draw":
            continue
        if move != "switch" and round.drawing:
            round = round.draw()
        shown = before.switch_card if move == "switch" else move
        if shown not in round.hands[round.mover]:
            round = round.turn_over(backs[shown], shown)
        round = round.switch() if move == "switch" else round.play(move)
    assert round == end


@for_any_round
def test_the_side_with_most_points_wins_the_round_and_the_hand_moves_on(rules, data):
    end = play_out(data, rules)[-1][2]
    teams = {4: [(0, 2), (1, 3)], 6: [(0, 2, 4), (1, 3, 5)]}
    sides = teams[rules.seats] if rules.couples else [(seat,) for seat in range(rules.seats)]
    totals = {side: sum(end.points[seat] for seat in side) for side in sides}
    best = [side for side in sides if totals[side] == max(totals.values())]
    nearest = min(best, key=lambda side: min((seat - end.hand) % rules.seats for seat in side))
    expected = () if len(best) > 1 and rules.name == "italian" else nearest
    match = Match.start(rules, end.hand).score(end)
    assert end.winners == match.winners == expected
    last_trick = taker(tricks(end)[-1], end.trump)
    assert match.hand == (last_trick if rules.name == "spanish" else (end.hand + 1) % rules.seats)
