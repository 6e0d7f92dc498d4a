"""Every ending in every mode, settled by every seat's own ledger from its own record."""

import pytest

from briscola.v1.game_pb2 import Stakes
from briscola_node.match.record import read_record
from tests.node.store.matches import GROUP, NAMES, Game, settings, won

MODES = {"two": {}, "three": {"seats": 3}, "four": {"seats": 4}, "couples": {"couples": True}}
# In Passport: chips and points by place.
PLACES = {
    "two": [(10, 30), (-10, 10)],
    "three": [(14, 40), (-4, 15), (-10, 5)],
    "four": [(15, 45), (0, 20), (-5, 10), (-10, 5)],
    "couples": [(10, 30), (-10, 10)],
}
FORFEIT, RETURNED = (-10, 0), (0, 0)
every_mode = pytest.mark.parametrize("mode", MODES)


@pytest.fixture
def settle(tmp_path, open_ledger):
    def settle(game, left=()):
        """By seat: the result, and the change in chips and points."""
        outcomes = []
        for seat, name in enumerate(NAMES[: len(game.nodes)]):
            path = game.save(tmp_path / name, seat, left=seat in left)
            ledger = open_ledger(tmp_path / name, name)
            settlement, profile = ledger.settle(path, read_record(path.read_bytes(), GROUP)), ledger.profile(0)
            assert (settlement.chips, settlement.points) == (profile.chips - 1000, profile.points)
            outcomes.append((ledger.history().matches[0].result, (settlement.chips, settlement.points)))
        return outcomes

    return settle


def by_points(game, mode, at_fault=None, points=True):
    """What each seat is due when the sides are ranked by their points, then from the hand."""
    round = game.transcript.state.game.round
    sides = [side for side in round.rules.sides_from(round.hand) if at_fault not in side]
    sides.sort(key=lambda side: -sum(round.points[seat] for seat in side) if points else 0)
    due = {seat: ("lost" if n else "won", PLACES[mode][n]) for n, side in enumerate(sides) for seat in side}
    return [due.get(seat, ("lost", FORFEIT)) for seat in range(round.rules.seats)]


@every_mode
def test_a_played_match_pays_by_place_and_makes_no_chips(settle, mode):
    game = Game(settings(**MODES[mode])).play()
    outcomes = settle(game)
    assert outcomes == by_points(game, mode)
    assert sum(chips for _, (chips, _) in outcomes) == 0


@every_mode
def test_a_draw_returns_every_stake(settle, mode):
    assert set(settle(Game(settings(**MODES[mode])).play(0).draw())) == {("drawn", RETURNED)}


@every_mode
def test_resigning_loses_the_stake_and_earns_nothing(settle, mode):
    game = Game(settings(**MODES[mode])).play(12).resign(1)
    assert settle(game) == by_points(game, mode, at_fault=1)


@every_mode
def test_cheating_loses_the_stake(settle, mode):
    game = Game(settings(**MODES[mode])).play(5).cheat(0)
    assert settle(game) == by_points(game, mode, at_fault=0, points=False)


@every_mode
def test_a_seat_that_is_voted_absent_loses_the_stake(settle, mode):
    game = Game(settings(**MODES[mode])).play(5)
    (absent,) = game.transcript.awaited
    assert settle(game.vote_out(), left=[absent]) == by_points(game, mode, at_fault=absent, points=False)


@every_mode
def test_an_abandoned_match_returns_the_stake_except_to_a_node_that_came_back_too_late(settle, mode):
    leaver, *others = settle(Game(settings(**MODES[mode])).abandon(), left=[0])
    assert leaver == ("lost", FORFEIT)
    assert set(others) == {("void", RETURNED)}


def test_the_winner_takes_the_prizes_that_forfeits_leave_unclaimed(settle):
    outcomes = settle(Game(settings(seats=4)).resign(0, 1))
    assert [change for _, change in outcomes] == [FORFEIT, FORFEIT, (20, 45), (0, 20)]


def test_when_every_side_forfeits_every_stake_is_lost(settle):
    assert set(settle(Game(settings(couples=True)).resign(0, 1))) == {("lost", FORFEIT)}


def test_the_charters_figures_count_and_not_todays(settle):
    old = settings()
    old.stakes.CopyFrom(Stakes(level=1, stake=70, prizes=[140, 0], points=[7, 3]))
    assert settle(won(0, old)) == [("won", (70, 7)), ("lost", (-70, 0))]


@pytest.mark.parametrize(
    ("room", "stakes"),
    [
        ("", Stakes()),
        ("", Stakes(stake=10, prizes=[20, 0], points=[30, 10])),
        ("passport", Stakes(stake=10, prizes=[900, 0], points=[30, 10])),
        ("passport", Stakes(stake=10, prizes=[20], points=[])),
        ("passport", Stakes(stake=10, prizes=[20, 0], points=[2**32 - 1, 0])),
    ],
)
def test_a_friendly_match_or_one_with_impossible_figures_counts_as_a_win_and_pays_nothing(
    tmp_path, ledger, room, stakes
):
    terms = settings(room)
    terms.stakes.CopyFrom(stakes)
    path = won(0, terms).save(tmp_path)
    assert ledger.settle(path, read_record(path.read_bytes(), GROUP)) is None
    profile = ledger.profile(0)
    assert (profile.level, profile.points, profile.chips, profile.by_mode[0].wins) == (1, 0, 1000, 1)


def test_what_a_nodes_bots_and_guests_win_is_not_its_players(tmp_path, ledger):
    three = settings(seats=3)
    Game(three, kinds=["bot", "guest", "player"], holders=[0, 0, 0]).resign(2).save(tmp_path)
    Game(three, seed=1, kinds=["bot", "guest", "player"], holders=[0, 0, 1]).resign(2).save(tmp_path)
    hosted, played = ledger.history().matches
    assert (hosted.HasField("seat"), hosted.HasField("settlement"), hosted.result) == (False, False, "")
    assert (played.seat, played.result, ledger.profile(0).chips) == (2, "lost", 990)
