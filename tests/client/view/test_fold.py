from contextlib import aclosing

import pytest

from briscola.v1.events_pb2 import Event
from briscola.v1.game_pb2 import Settings
from briscola_client.view import aids
from briscola_client.view.feed import Feed
from briscola_client.view.table import FACE_DOWN, Play, Trick
from tests.client.view.script import Viewer


def test_cards_keep_their_slots_through_a_play_a_switch_and_a_draw():
    ana = Viewer()
    ana.tell(played={"seat": 0, "card": "Ac"})
    ana.tell(played={"seat": 1, "card": "4c"})
    assert ana.view.hands == ((None, "7o", "2b"), (FACE_DOWN, FACE_DOWN, None))
    ana.tell(trick_won={"seat": 0, "points": 11})
    ana.tell(switched={"seat": 0, "gave": "7o", "took": "Ko"})
    ana.tell(stock_drawn={"stock": 32})
    ana.tell(drew={"card": "5e"})
    assert ana.view.hands == (("5e", "Ko", "2b"), (FACE_DOWN,) * 3)
    assert (ana.view.trump, ana.view.stock) == ("7o", 32)


def test_a_won_trick_is_shown_on_the_table_before_it_becomes_the_last():
    ana = Viewer()
    ana.tell(played={"seat": 0, "card": "Ac"})
    assert ana.tell(played={"seat": 1, "card": "2o"}).passing is None
    moment = ana.tell(trick_won={"seat": 1, "points": 11})
    won = Trick((Play(0, "Ac"), Play(1, "2o")), 1, 11)
    assert (moment.passing.trick, moment.passing.last_trick, moment.passing.points) == (won, Trick(), (0, 11))
    assert (moment.view.trick, moment.view.last_trick, moment.view.points) == (Trick(), won, (0, 11))
    assert (moment.before.trick.taker, moment.before.points) == (None, (0, 0))


def test_sides_and_hand_sizes_are_whatever_the_node_says():
    cards = ["Ac", "7o", "2b", "3b", "4b"]
    bo = Viewer(seats=6, seat=1, names="ABCDEF", sides=[[0, 4, 5], [1, 2, 3]], cards=cards)
    bo.tell(trick_won={"seat": 3, "points": 7})
    bo.tell(trick_won={"seat": 2, "points": 4})
    assert (bo.view.partners, bo.view.points_of(bo.view.side_of(1))) == ((2, 3), 11)
    assert [len(hand) for hand in bo.view.hands] == [5] * 6
    assert "Your partners are C and D." in bo.lines


def test_a_question_about_a_draw_stays_open_while_others_answer_it():
    cy = Viewer(seats=4, seat=2)
    cy.tell(draw_offered={"seat": 0})
    cy.tell(turn={"id": 7, "decision": "answer", "legal": ["accept", "decline"]})
    cy.tell(waiting={"what": "answer", "seats": [2, 3]})
    assert (cy.view.turn.id, cy.view.draw_offerer) == (7, 0)
    cy.tell(waiting={"what": "answer", "seats": [3]})
    assert cy.view.turn is None


def test_clocks_run_from_the_time_that_their_event_came():
    ana = Viewer()
    ana.tell(100, waiting={"what": "card", "seats": [1], "time_left_ms": 5000})
    ana.tell(101, away={"seat": 1, "time_left_ms": 9000})
    ana.tell(102, away={"seat": 1, "time_left_ms": 9000})
    assert (ana.view.waiting.deadline_s, ana.view.away) == (105, {1: 111})
    assert sum("is away" in line for line in ana.lines) == 1
    ana.tell(back={"seat": 1})
    assert ana.view.away == {}


def test_an_event_of_a_later_release_changes_nothing():
    ana = Viewer()
    before, told = ana.view, list(ana.lines)
    ana.take(Event.FromString(b"\xfa\x07\x00"))
    assert (ana.view, ana.lines) == (before, told)


@pytest.mark.parametrize(
    "settings",
    [Settings(rounds=2), Settings(seats=3), Settings(seats=4, couples=True)],
    ids=["two", "three", "couples"],
)
async def test_at_every_turn_of_a_real_match_the_view_agrees_with_what_the_node_tells_a_bot(owner, settings):
    bots = ["random"] * ((settings.seats or 2) - 1)
    seat = await (await owner("Ana")).create_table("Ana", settings, bots=bots)
    turns = 0
    async with aclosing(Feed(seat).moments()) as moments:
        async for event, _before, view in moments:
            if view.over:
                break
            if event.HasField("turn"):
                turn, turns = event.turn, turns + 1
                assert (sorted(view.cards), view.trump, view.stock) == (sorted(turn.cards), turn.trump, turn.stock)
                assert view.points == tuple(turn.points)
                assert view.trick.plays == tuple((play.seat, play.card) for play in turn.trick)
                assert [view.rounds_won_by((each,)) for each in view.seats] == turn.rounds_won
                assert not any(card for each in view.seats if each != view.seat for card in view.hands[each])
                await seat.move(turn.legal[0], turn.id)
    assert turns >= 10
    assert sum(map(view.points_of, view.sides)) == 120
    assert not any(card is not None for hand in view.hands for card in hand)


def test_the_aids_count_only_cards_that_were_played_and_that_the_deck_has():
    ana = Viewer(seats=3)
    for seat, card in enumerate(("Ac", "3o", "5o")):
        ana.tell(played={"seat": seat, "card": card})
    ana.tell(trick_won={"seat": 1, "points": 21})
    ana.tell(played={"seat": 1, "card": "Ab"})
    trumps, aces, threes = aids.counted(ana.view)
    assert (trumps.gone, aces.gone, threes.gone) == (("3o", "5o"), ("Ac", "Ab"), ("3o",))
    assert "2o" not in trumps.cards
    assert [ana.view.tricks_won_by(side) for side in ana.view.sides] == [0, 1, 0]


def test_a_move_is_put_down_to_the_clock_or_a_bot_until_its_player_moves_again():
    ana = Viewer()
    for by, card in (("clock", "4c"), ("bot", "5c"), ("bot", "6c")):
        ana.tell(played_for={"seat": 1, "by": by})
        ana.tell(played={"seat": 1, "card": card})
    ana.tell(played={"seat": 0, "card": "Ac"})
    assert ana.view.played_for == {1: "bot"}
    ana.tell(played={"seat": 1, "card": "7c"})
    assert ana.view.played_for == {}
    assert ana.lines[-7:] == [
        "Bo's time ran out.",
        "The clock plays the Four of cups for Bo.",
        "A bot now plays for Bo.",
        "A bot plays the Five of cups for Bo.",
        "A bot plays the Six of cups for Bo.",
        "You play the Ace of cups.",
        "Bo plays the Seven of cups.",
    ]


def test_an_absent_seats_time_counts_down_only_while_it_is_not_held():
    ana = Viewer()
    ana.tell(100, away={"seat": 1, "time_left_ms": 9000, "held": True})
    assert ana.view.grace_left_s(1, 150) == 9
    ana.tell(150, away={"seat": 1, "time_left_ms": 9000})
    assert (ana.view.grace_left_s(1, 154), ana.view.grace_left_s(0, 154)) == (5, None)
    assert ana.lines[-2:] == ["Bo is away.", "Bo is away. The match waits 9 seconds before anything is decided."]


@pytest.mark.parametrize("node_lost", [True, False])
def test_a_replaced_seat_clears_the_round_only_if_its_node_was_lost(node_lost):
    ana = Viewer()
    if node_lost:
        ana.tell(away={"seat": 1})
        ana.tell(grace_over={"seats": [1]})
    ana.tell(seat_replaced={"seat": 1, "occupant": {"seat": 1, "name": "Expert bot", "kind": "bot"}})
    assert (ana.view.name(1), ana.view.away, ana.view.grace_over) == ("Ettore", {}, ())
    assert "Ettore (Hard) takes the seat of Bo." in ana.lines
    assert bool(ana.view.cards) != node_lost


def test_a_result_keeps_its_seats_while_the_next_match_is_arranged_and_goes_when_that_begins():
    ana = Viewer()
    ana.tell(match_ended={"reason": "played", "winners": [0]})
    ana.tell(table={"settings": {"seats": 3}})
    ana.tell(lobby={"seat": 1, "occupants": [{"seat": 0, "name": "Cy"}]})
    assert (ana.view.won, ana.view.name(0), len(ana.view.seats)) == (True, "Ana", 2)
    ana.tell(seated={"match_id": "cd", "settings": {"seats": 3}})
    assert (ana.view.over, ana.view.round, ana.view.hands, ana.view.seat) == (False, 0, (), None)
