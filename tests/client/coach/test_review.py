import pytest

from briscola.v1.profile_pb2 import Replay
from briscola_client.bots.strength import RATINGS
from briscola_client.coach.chances import fill_chances
from briscola_client.coach.progress import LATEST_ROUNDS, progress, puzzles, rating
from briscola_client.coach.review import review
from briscola_client.view import review as words
from briscola_client.view.replay import positions
from briscola_node.match.record import read_record
from briscola_node.match.replay import replay as frames_of
from briscola_node.rules import POINTS
from tests.client.coach.games import MODES, analysed, choices_of, judged, played
from tests.node.store.matches import GROUP, Game, settings


@pytest.mark.long
@pytest.mark.parametrize("mode", MODES)
def test_every_mode_is_analysed_and_its_balance_adds_up(mode):
    replay = analysed(played(mode, 5))
    for frame in replay.frames:
        assert [chance.move for chance in frame.chances] == list(frame.legal)
        assert all(0 <= chance.win <= 1 for chance in frame.chances)
    found = review(replay, 0)
    assert (found.hidden, words.notes(found)) == (0, [])
    assert found.points[-1].chance == (0 in replay.match.winners)
    even, result = round(100 * found.balance.even), round(100 * found.balance.result)
    assert even + sum(row.points for row in words.balance_rows(found)) == result
    assert all(position.caption for position in positions(replay))


def test_a_chance_does_not_depend_on_what_the_mover_cannot_see():
    frame, other = (played("couples", 2).frames[9] for _ in range(2))
    other.hands[0].cards[:], other.hands[3].cards[:] = list(frame.hands[3].cards), list(frame.hands[0].cards)
    other.final_points.reverse()
    other.move = next(move for move in frame.legal if move != frame.move)
    fill_chances(frame), fill_chances(other)
    assert frame.chances and frame.chances == other.chances


@pytest.mark.parametrize("seed", range(4))
def test_with_two_seats_and_no_stock_every_chance_is_exact(seed):
    replay = played("two", seed)
    last = [frame for frame in replay.frames if frame.move and not frame.stock]
    for frame in last:
        fill_chances(frame)
    assert len(last) == 6 and {chance.win for frame in last for chance in frame.chances} <= {0, 1}
    assert last[-1].chances[0].win == (last[-1].seat in replay.match.winners)


def test_the_three_costliest_moves_are_the_players_own():
    replay = played()
    own, theirs = choices_of(replay, 0), choices_of(replay, 1)
    costs = {own[0]: 0.1, own[1]: 0.4, own[2]: 0.01, own[3]: 0.3, own[4]: 0.2, own[5]: 0.05, theirs[0]: 0.45}
    judged(replay, costs)
    replay.frames[own[1]].by = "clock"
    found = review(replay, 0)
    assert [mistake.frame for mistake in found.mistakes] == [own[3], own[4], own[0]]
    assert all(mistake.better != mistake.played for mistake in found.mistakes)
    assert found.balance.given_away == pytest.approx(0.66)
    # The opponent's gift, less what the clock gave away.
    assert found.balance.others == pytest.approx(0.05)
    assert words.notes(found) == ["1 move was made for you, and is not counted as yours."]


def test_a_move_that_a_bot_made_is_shown_as_the_bots_and_earns_no_praise():
    replay = played()
    good, bad = choices_of(replay, 0)[:2]
    judged(replay, {bad: 0.3})
    assert (words.judgement(replay, good), words.mover(replay, good, 0)) == (["A good move."], "")
    replay.frames[good].by, replay.frames[bad].by = "bot", "clock"
    assert (words.judgement(replay, good), words.mover(replay, good, 0)) == ([], "A bot")
    assert ([lapse.frame for lapse in review(replay, 0).lapses], words.mover(replay, bad, 0)) == ([bad], "The clock")


def test_a_partners_move_that_loses_the_round_is_marked_and_the_cards_are_not_blamed():
    replay = next(replay for seed in range(9) if 0 not in (replay := played("couples", seed)).match.winners)
    blunder = choices_of(replay, 2)[-1]
    found = review(judged(replay, {blunder: 0.3}), 0)
    assert [(point.frame, point.cost) for point in found.graph if point.cost] == [(blunder, pytest.approx(0.3))]
    assert words.mover(replay, blunder, 0) == "Cy"
    assert words.verdict(found) == "The rest of your side gave away 30% in chances. You made no real mistake."
    assert words.balance_rows(found) == [("Luck", -20), ("Your play", 0), ("Partners' play", -30), ("Others' play", 0)]


def test_a_round_lost_with_no_mistake_is_all_luck():
    replay = judged(next(replay for seed in range(9) if 0 not in (replay := played("two", seed)).match.winners))
    found = review(replay, 0)
    assert words.balance_rows(found) == [("Luck", -50), ("Your play", 0), ("Others' play", 0)]
    assert words.verdict(found) == "The cards were against you. You made no real mistake."


def test_a_record_with_hidden_hands_is_analysed_as_far_as_it_can_be_and_says_so():
    frames = frames_of(read_record(Game(settings(), seed=2).play(12).abandon().record(), GROUP))
    replay = analysed(Replay(frames=frames))
    hidden = [frame for frame in replay.frames if frame.move and "" in frame.hands[frame.seat].cards]
    assert 0 < len(hidden) < 12 and not any(frame.chances for frame in hidden)
    assert sum(bool(frame.chances) for frame in replay.frames) == 12 - len(hidden)
    assert words.notes(review(replay, 0)) == [
        f"The record hides some hands, so {len(hidden)} moves could not be judged."
    ]


def test_what_is_given_away_counts_only_the_players_own_moves_and_is_scaled_to_a_round():
    replay = played()
    own = choices_of(replay, 0)
    judged(replay, {own[0]: 0.1, own[-1]: 0.4})
    cards = [frame for frame in replay.frames if frame.seat == 0 and frame.move in POINTS]
    for frame in cards[10:]:
        frame.by = "bot"
    (showing,) = progress([replay]).showings
    assert (showing.rounds, showing.each_round) == (0.5, pytest.approx(0.2))
    assert puzzles([replay]) == [(replay, own[0])]
    cards[9].by = "clock"
    assert progress([replay]) == ([], None, None)


def test_a_rating_lies_between_those_of_the_bots_that_gave_away_more_and_less():
    bots = {"greedy": 1.0, "easy": 2.0, "random": 4.0}
    assert [rating(loss, bots) for loss in (0, 1, 2, 4, 9)] == [
        RATINGS[bot] for bot in ("expert", "greedy", "easy", "random", "random")
    ]
    assert rating(1.5, bots) == round((RATINGS["greedy"] + RATINGS["easy"]) / 2)
    upside_down = {"greedy": 2.0, "easy": 1.0, "random": 1.5}
    ratings = [rating(loss / 4, upside_down) for loss in range(12)]
    assert ratings == sorted(ratings, reverse=True)
    assert rating(0, dict.fromkeys(bots, 0.0)) is None


@pytest.mark.long
def test_a_bot_that_sits_in_the_players_seat_is_rated_near_its_known_strength():
    for bot in ("random", "expert"):
        found = progress([analysed(played("two", seed, bot), seats=[0]) for seed in range(LATEST_ROUNDS)])
        assert abs(found.rating - RATINGS[bot]) < 150


def test_a_position_from_a_deck_that_holds_a_card_twice_gets_no_chances():
    frame = played().frames[4]
    frame.hands[frame.seat].cards[0] = frame.cards[0] = frame.legal[0] = frame.seen[0].card
    fill_chances(frame)
    assert not frame.chances
