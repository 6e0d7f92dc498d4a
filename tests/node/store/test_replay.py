from itertools import pairwise

import pytest

from briscola_node.match.record import read_record
from briscola_node.match.replay import replay
from tests.node.match.scenes import finish, interrupted, whole_record
from tests.node.store.matches import GROUP, Game, settings
from tests.simulation.plan import Plan
from tests.simulation.sequel import next_part
from tests.simulation.world import World


def frames_of(game, advise=None):
    return replay(read_record(game.record(), GROUP), advise)


def hands(frame):
    return [list(hand.cards) for hand in frame.hands]


@pytest.mark.parametrize(
    "terms", [{"rounds": 2}, {"seats": 3}, {"seats": 3, "rules": "italian"}, {"couples": True}], ids=str
)
def test_a_replay_shows_each_decision_with_the_cards_that_the_mover_really_held(terms):
    game = Game(settings(**terms), seed=3).play()
    frames = frames_of(game)
    moves = [frame for frame in frames if frame.move]
    assert [(frame.seat, list(frame.cards), frame.move) for frame in moves] == game.decisions
    assert all(frame.move in frame.legal and hands(frame)[frame.seat] == frame.cards for frame in moves)
    assert all(card for frame in frames for hand in hands(frame) for card in hand)
    ends = [frame for frame in frames if not frame.move]
    assert [(end.round, sum(end.points)) for end in ends] == [(number + 1, 120) for number in range(len(ends))]
    assert all(frame.final_points == ends[frame.round - 1].points for frame in frames)
    sides = 2 if "couples" in terms else 1
    assert [sum(end.rounds_won) // sides for end in ends] == [end.round for end in ends]
    assert tuple(ends[-1].rounds_won) == game.transcript.state.game.match.rounds_won


@pytest.mark.parametrize("move", ["switch", "draw"])
def test_a_switch_and_a_declined_switch_are_moves_of_their_own(move):
    games = (Game(seed=seed).play() for seed in range(50))
    frames = frames_of(next(game for game in games if any(word == move for _, _, word in game.decisions)))
    frame, after = next((frame, after) for frame, after in pairwise(frames) if frame.move == move)
    assert frame.legal == ["switch", "draw"]
    assert (after.trump != frame.trump) == (move == "switch")


@pytest.mark.parametrize("end", [Game.draw, lambda game: game.resign(0)], ids=["drawn", "resigned"])
def test_a_match_that_ends_early_shows_the_hands_that_its_seeds_reveal(end):
    game = Game(settings(seats=3, rules="italian")).play(7)
    held = [seat.cards(game.transcript.state) for seat in game.seats]
    last = frames_of(end(game))[-1]
    assert (hands(last), last.move, len(last.trick), list(last.final_points)) == (held, "", 1, [])


def test_cards_that_were_never_revealed_stay_face_down_and_get_no_advice():
    game = Game(settings(rules="italian")).play(2).abandon()
    first, second, last = frames_of(game, lambda view: pytest.fail("advised on hidden cards"))
    assert [sorted(hand) for hand in hands(first)] == [["", "", card] for _, _, card in sorted(game.decisions)]
    assert (hands(last), list(second.legal)) == ([["", "", ""]] * 2, [])


def test_a_match_that_ends_before_the_deal_has_no_frames():
    assert frames_of(Game().resign(0)) == []


def test_advice_marks_only_the_moves_that_differ_and_is_given_from_the_movers_view():
    views = []
    frames = frames_of(Game().play(), lambda view: views.append(view) or view.legal[0])
    choices = [frame for frame in frames if len(frame.legal) > 1]
    assert [frame.advice for frame in choices] == ["" if f.move == f.legal[0] else f.legal[0] for f in choices]
    assert [(view.cards, view.seen, view.trick) for view in views] == [(f.cards, f.seen, f.trick) for f in choices]
    assert any(frame.advice for frame in choices)


@pytest.mark.parametrize("rules", ["spanish", "italian"])
@pytest.mark.parametrize("points", [(60, 60), (59, 61)])
def test_at_60_60_and_61_59_the_live_result_the_replay_and_the_next_hand_agree(points, rules):
    game = Game(settings(rounds=2, rules=rules)).play_to(points)
    live = game.transcript.state.game.match
    *_, end, next_deal = frames_of(game.resign(0))
    winner = 1 if points == (59, 61) else end.hand if rules == "spanish" else None
    assert tuple(end.points) == points
    assert tuple(end.rounds_won) == live.rounds_won == (int(winner == 0), int(winner == 1))
    assert next_deal.hand == live.hand == (end.seat if rules == "spanish" else 1 - end.hand)


@pytest.mark.long
def test_a_continued_match_is_one_replay_without_the_round_that_was_dealt_again():
    finish(sequel := next_part(interrupted(lambda **plan: World(Plan(real=True, **plan)))))
    verdict = read_record(whole_record(sequel, sequel.nodes[0]))
    frames = replay(verdict)
    ends = [frame for frame in frames if not frame.move]
    assert [(end.round, sum(end.points)) for end in ends] == [(number + 1, 120) for number in range(len(ends))]
    assert tuple(ends[-1].rounds_won) == verdict.ending.rounds_won
    (replaced,) = verdict.charter.message.continues.replaced
    assert {(frame.round, frame.seat) for frame in frames if frame.by == "other"} == {(1, replaced)}
    assert frames[0].names[replaced] != verdict.charter.names[replaced] and not frames[-1].names


def test_a_round_of_chiamata_is_replayed_with_its_auction_and_keeps_the_partner_from_the_others():
    game = Game(settings("", rules="chiamata"), names=("Ana", "Bo", "Cy", "Di", "Ed")).play()
    *moves, end = frames_of(game)
    assert [(frame.seat, list(frame.cards), frame.move) for frame in moves] == game.decisions
    for frame in moves:
        fallen = frame.trump in [play.card for play in (*frame.seen, *frame.trick)]
        assert frame.HasField("partner") == (fallen or frame.trump in frame.cards)
    assert [seat for seat, total in enumerate(end.totals) if total > 0] == end.final_winners != []
