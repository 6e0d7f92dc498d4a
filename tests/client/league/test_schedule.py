from collections import Counter

import pytest

from briscola_client.league.schedule import Schedule
from briscola_client.league.standings import Result, standings


def waves(schedule, present):
    while wave := schedule.start(present):
        yield wave
        for pairing in wave:
            schedule.finished(pairing)


@pytest.mark.parametrize("entrants", [2, 3, 7, 12])
def test_every_pair_plays_once_from_each_seat_and_side_by_side(entrants):
    schedule = Schedule(entrants, 2)

    played = list(waves(schedule, range(entrants)))

    assert schedule.over
    assert Counter(pairing for wave in played for pairing in wave) == {
        (a, b): 1 for a in range(entrants) for b in range(entrants) if a != b
    }
    assert all(len({entrant for pairing in wave for entrant in pairing}) == 2 * len(wave) for wave in played)
    assert len(played) <= 2 * entrants + 1


def test_an_entrant_that_comes_back_has_missed_nothing():
    schedule = Schedule(4, 1)

    without = [pairing for wave in waves(schedule, [0, 1, 2]) for pairing in wave]
    assert schedule.give_up_on([0, 1, 2], lost=[]) == []
    with_it = [pairing for wave in waves(schedule, range(4)) for pairing in wave]

    assert (len(without), len(with_it), schedule.over) == (3, 3, True)


def test_a_lost_entrant_forfeits_only_when_nothing_else_is_left():
    schedule = Schedule(4, 1)
    assert schedule.give_up_on([0, 1, 2], lost=[3]) == []
    list(waves(schedule, [0, 1, 2]))

    missed = schedule.give_up_on([0, 1, 2], lost=[3])

    assert sorted(map(sorted, missed)) == [[0, 3], [1, 3], [2, 3]]
    assert schedule.over


def test_standings_count_wins_draws_forfeits_and_faults():
    results = [
        Result((0, 1), winners=(1,), faults=(4, 0)),
        Result((2, 0), winners=()),
        Result.forfeit((1, 2), missing=[1]),
        Result.forfeit((0, 2), missing=[0, 1]),
    ]

    table = standings(["Ana", "Bo", "Cy"], results, planned=4)

    assert table.bots[0].name == "Bo"
    assert {line.name: (line.games, round(line.score, 2), line.forfeits) for line in table.bots} == {
        "Ana": (3, 0.17, 1),
        "Bo": (2, 1.0, 0),
        "Cy": (3, 0.17, 2),
    }
    assert {line.name: line.faults for line in table.bots} == {"Ana": 4, "Bo": 0, "Cy": 0}
    assert table.final
    assert all(line.rating_low < line.rating < line.rating_high for line in table.bots)


def test_before_any_match_everybody_is_average():
    table = standings(["Ana", "Bo", "Cy"], [], planned=3)

    assert [(line.games, line.rating) for line in table.bots] == [(0, 1500)] * 3
    assert not table.final
