"""Whole tournaments of every size, with results, withdrawals and latecomers chosen at random."""

import random
from collections import Counter
from itertools import combinations

import pytest

from briscola.v1.game_pb2 import Settings
from briscola.v1.tournament_pb2 import Contender, Latecomers, Ruling, Tournament, TournamentPlan, Walkover
from briscola_node.refusal import Refusal
from briscola_node.table.tournament import calling, course, entering, pairings, rulings, view
from briscola_node.table.tournament.pairings import Result, entrants_in, is_bye
from briscola_node.table.tournament.plan import checked_plan
from briscola_node.table.tournament.standings import placings, progress, ranking, standings

SIZES = range(2, 65)


def begun(form, size, games=None):
    plan = checked_plan(TournamentPlan(format=form, games=games), Settings(seats=2))
    tournament = Tournament(plan=plan, state="gathering")
    people = [Contender(person=f"p{number}", name=f"P{number}") for number in range(size)]
    course.begin(tournament, entering.entrants_of(people, 1))
    course.advance(tournament)
    return tournament


def rule(tournament, ruling, waiting=()):
    draft = Tournament.FromString(tournament.SerializeToString())
    rulings.carry_out(draft, ruling, waiting)
    course.advance(draft)
    tournament.CopyFrom(draft)


def play(tournament, dice, *, upsets, each_wave=lambda: None):
    """With `upsets`, some matches are drawn, and the organiser withdraws, admits and awards walkovers."""
    while tournament.state == "playing":
        each_wave()
        wave = calling.to_call(tournament, (), set())
        players = [entrant for pairing in wave for entrant in entrants_in(pairing)]
        assert 0 < len(players) == len(set(players))
        assert not any(tournament.entrants[entrant].withdrawn for entrant in players)
        shown = view.for_screens(tournament, [], set(), {pairing.number: 1 for pairing in wave}, 1)
        assert view.is_sound(shown)
        if upsets and dice.random() < 0.4 and len(tournament.decisions) < 8:
            upset(tournament, dice, dice.choice(wave))
            continue
        for pairing in wave:
            pairings.count(tournament, pairing, Result(None if upsets and dice.random() < 0.1 else dice.randrange(2)))
        course.advance(tournament)
    played, planned = progress(tournament)
    assert (tournament.state, played) == ("over", planned)
    assert sorted(line.entrant for line in ranking(tournament)) == list(range(len(tournament.entrants)))
    return tournament


def upset(tournament, dice, pairing):
    entrant, late = dice.choice(entrants_in(pairing)), Contender(person=f"late{len(tournament.entrants)}", name="P0")
    withdraw = Ruling(withdraw=tournament.entrants[entrant].members[0].person)
    walkover = Ruling(walkover=Walkover(pairing=pairing.number, winner=entrant))
    ruling = dice.choice([withdraw, withdraw, walkover, Ruling(admit=Latecomers(people=[late.person]))])
    decisions = len(tournament.decisions)
    try:
        rule(tournament, ruling, [late])
    except Refusal as refusal:
        assert ruling.HasField("admit"), refusal
    else:
        assert len(tournament.decisions) == decisions + 1
        with pytest.raises(Refusal):
            rule(tournament, ruling)


def meetings(tournament):
    return Counter(frozenset(entrants_in(one)) for one in tournament.pairings if not is_bye(one))


def test_a_round_robin_of_any_size_has_every_pair_once_in_the_fewest_rounds():
    for size in SIZES:
        tournament = begun("round_robin", size, 1)
        rule(tournament, Ruling(withdraw="p1"))

        assert meetings(tournament) == dict.fromkeys(map(frozenset, combinations(range(size), 2)), 1)
        busy = Counter((one.round, entrant) for one in tournament.pairings for entrant in entrants_in(one))
        assert (max(busy.values()), pairings.last_round(tournament)) == (1, size - 1 + size % 2)
        assert [line.won for line in placings(tournament)] == [entrant != 1 for entrant in range(size)]


@pytest.mark.long
@pytest.mark.parametrize("upsets", [False, True])
def test_in_a_round_robin_every_pair_meets(upsets):
    for size in (*range(2, 18), 33, 64):  # The work grows with the cube of the size.
        games, waves = 1 + (size < 10), []
        tournament = begun("round_robin", size, games)
        play(tournament, random.Random(size), upsets=upsets, each_wave=lambda: waves.append(1))  # noqa: B023

        entrants = len(tournament.entrants)
        assert meetings(tournament) == dict.fromkeys(map(frozenset, combinations(range(entrants), 2)), 1)
        lines = ranking(tournament)
        assert {line.games for line in lines} == {games * (entrants - 1)}
        assert [line.points for line in lines] == sorted((line.points for line in lines), reverse=True)
        assert upsets or len(waves) == games * (size - 1 + size % 2)


@pytest.mark.long
@pytest.mark.parametrize("upsets", [False, True])
def test_a_swiss_repeats_no_pairing_and_shares_out_its_byes(upsets):
    for size in SIZES:
        tournament = play(begun("swiss", size), random.Random(size), upsets=upsets)

        lines = ranking(tournament)
        assert set(meetings(tournament).values()) == {1}
        order = [(line.points, line.opposition) for line in lines]
        assert order == sorted(order, reverse=True)
        for round in range(1, pairings.last_round(tournament) + 1):
            players = [e for one in tournament.pairings if one.round == round for e in entrants_in(one) if e >= 0]
            assert len(players) == len(set(players))
        if not upsets:
            assert {line.games + line.byes for line in lines} == {(size - 1).bit_length()}
            assert max(line.byes for line in lines) == size % 2
            assert sum(line.won + line.byes == tournament.plan.games for line in lines) <= 1


@pytest.mark.parametrize("size", [4, 8, 16, 32])
def test_a_swiss_pairs_equal_scores(size):
    tournament = begun("swiss", size)

    def check():
        points = [line.points for line in placings(tournament)]
        assert all(len({points[e] for e in entrants_in(one)}) == 1 for one in calling.queue(tournament))

    play(tournament, random.Random(size), upsets=False, each_wave=check)


@pytest.mark.parametrize("size", [5, 6])
def test_a_small_swiss_can_be_played_until_everybody_has_met(size):
    for seed in range(25):
        tournament = play(begun("swiss", size, 5), random.Random(seed), upsets=False)

        assert {(line.games, line.byes) for line in ranking(tournament)} == {(size - 1, size % 2)}


@pytest.mark.parametrize("upsets", [False, True])
def test_a_knockout_has_one_champion_and_byes_only_in_its_first_round(upsets):
    for size in SIZES:
        tournament = play(begun("knockout", size, 1 + 2 * (size % 2)), random.Random(size), upsets=upsets)

        played = [one for one in tournament.pairings if not is_bye(one)]
        losses = Counter(entrant for one in played for entrant in entrants_in(one) if entrant != one.winner)
        champion, *others = ranking(tournament)
        assert set(losses.values()) == {1}
        if not upsets:
            assert {one.round for one in tournament.pairings if is_bye(one)} <= {1}
            assert set(losses) == {line.entrant for line in others}
            assert [line.place for line in (champion, *others[:3])] == [1, 2, 3, 3][:size]
        assert champion.entrant == tournament.pairings[-1].winner or tournament.pairings[-1].winner < 0


def test_programs_that_are_lost_forfeit_only_when_nothing_else_is_left():
    tournament = begun("round_robin", 4, 1)
    assert calling.given_up(tournament, {3}, {3}) == []
    while wave := calling.to_call(tournament, (), {3}):
        for pairing in wave:
            pairings.count(tournament, pairing, Result(0))

    assert calling.given_up(tournament, {2, 3}, {3}) == []
    assert [max(entrants_in(one)) for one in calling.given_up(tournament, {3}, {3})] == [3, 3, 3]


def test_standings_count_wins_draws_forfeits_and_faults_and_no_bye():
    tournament = begun("swiss", 3, 3)
    assert [(line.games, line.rating) for line in standings(tournament).bots] == [(0, 1500)] * 3
    for result in (Result(1, faults=(4, 0)), Result(None), Result(None, at_fault=(0, 1))):
        pairings.count(tournament, *calling.queue(tournament), result)
        course.advance(tournament)

    told = standings(tournament)

    assert (told.final, told.played, [line.games for line in told.bots]) == (True, 3, [2, 2, 2])
    assert [sum(getattr(line, figure) for line in told.bots) for figure in ("score", "forfeits", "faults")] == [1, 2, 4]


def test_couples_who_chose_each_other_come_before_a_wish_that_is_not_returned():
    wishes = {"ana": "bo", "bo": "cy", "cy": "bo", "di": "eva", "eva": "", "fay": ""}
    people = [Contender(person=name, name=name, partner=wish) for name, wish in wishes.items()]

    assert list(map(pairings.name_of, entering.entrants_of(people, 2))) == ["bo & cy", "di & eva", "ana & fay"]
