"""The ledger follows the best record of each match, and always holds what a rebuild would give."""

import json
import os
import time

import pytest

from briscola_node.store import ledger as ledger_module
from briscola_node.store.provisional import Provisional
from briscola_node.store.results import load_record
from tests.node.store.matches import NAMES, Game, as_version_1, lost, make_home, settings, signer, won


def reading(ledger):
    return ledger.profile(0), ledger.history(100)


def rebuilt(ledger):
    ledger.rebuild()
    return reading(ledger)


def tallies(rows):
    return {one.name: (one.wins, one.losses, one.voided) for one in rows}


@pytest.fixture
def verified(monkeypatch):
    """The files that the ledger verifies."""
    paths = []
    monkeypatch.setattr(ledger_module, "load_record", lambda path: paths.append(path) or load_record(path))
    return paths


def test_a_void_match_returns_the_stake_and_counts_against_each_opponent(tmp_path, ledger):
    Game(settings(seats=3)).abandon().save(tmp_path, provisional=True, was_away=True)
    profile = ledger.profile(0)
    assert (profile.chips, profile.points) == (1000, 0)
    assert tallies(profile.by_mode) == {"three": (0, 0, 1)}
    assert tallies(profile.by_opponent) == {"Bo": (0, 0, 1), "Cy": (0, 0, 1)}


@pytest.mark.parametrize("told", ["the ledger is told", "the node is killed first", "the old verdict comes late"])
def test_a_replaced_record_changes_the_totals_of_every_later_match_with_no_rebuild(tmp_path, ledger, verified, told):
    won(1).save(tmp_path)
    game = Game().abandon()
    old = load_record(path := game.save(tmp_path, provisional=True))
    for seed in range(2, 26):  # It is then too far back for a page of history to check it.
        (won if seed % 3 else lost)(seed).save(tmp_path)
    os.utime(path.parent, (long_ago := time.time() - 60, long_ago))
    before = ledger.profile(0)

    better = Provisional(tmp_path, signer("Ana")).improve(load_record(game.resign(1).save(tmp_path / "Bo", 1)), b"")
    verified.clear()
    if told != "the node is killed first":
        ledger.settle(path, better if told == "the ledger is told" else old)

    after = ledger.profile(0)
    assert (after.chips - before.chips, after.points - before.points) == (10, 30)
    assert (tallies(before.by_opponent), tallies(after.by_opponent)) == ({"Bo": (17, 8, 1)}, {"Bo": (18, 8, 0)})
    assert set(verified) <= {path}
    assert reading(ledger) == rebuilt(ledger)


def test_whoever_finished_a_seat_is_the_opponent_even_if_we_first_counted_another(tmp_path, ledger):
    game = Game(settings(""), kinds=["player", "guest"]).abandon()
    game.save(tmp_path, provisional=True)
    assert tallies(ledger.profile(0).by_opponent) == {"Bo": (0, 0, 1)}
    game.give_seat(1, "Zoe", "guest").resign(0).save(tmp_path)
    profile, history = reading(ledger)
    assert (tallies(profile.by_opponent), history.matches[0].names) == ({"Zoe": (0, 1, 0)}, ["Ana", "Zoe"])
    assert (profile, history) == rebuilt(ledger)


@pytest.mark.parametrize("terms", [{}, {"seats": 3}, {"seats": 4}, {"couples": True}], ids=str)
@pytest.mark.parametrize("ending", ["void", "absent", "resigned unheard", "resigned and absent"])
def test_homes_that_agree_have_made_no_chips(tmp_path, open_ledger, terms, ending):
    game = Game(settings(**terms)).play(1)
    if "resigned" in ending:
        game.resign_unheard(game.transcript.awaited[0] - 1)
    game.vote_out() if "absent" in ending else game.abandon()
    gains = []
    for seat, name in enumerate(NAMES[: game.charter.seats]):
        game.save(tmp_path / name, seat, provisional=True)
        gains.append(open_ledger(tmp_path / name, name).profile(0).chips - 1000)
    assert sum(gains) <= 0 and any(gains) == (ending != "void")
    assert ending != "absent" or sum(gains) == 0


def test_a_ledger_of_version_1_is_kept_as_it_stood_and_then_counts_void_matches(tmp_path, ledger, verified):
    won(1).save(tmp_path)
    Game(settings(seats=3), seed=2).abandon().save(tmp_path)
    before = reading(ledger)
    as_version_1(tmp_path)
    verified.clear()
    assert (reading(ledger), verified) == (before, [])
    Game(seed=3).abandon().save(tmp_path, provisional=True)
    assert tallies(ledger.profile(0).by_mode) == {"two": (1, 0, 1)}
    assert reading(ledger) == rebuilt(ledger)


@pytest.mark.parametrize("better", ["imported", "here"])
def test_an_import_keeps_the_better_record(briscola, tmp_path, better):
    homes = {name: make_home(tmp_path / name) for name in ("imported", "here")}
    game = Game().abandon()
    for home in homes.values():
        game.save(home, provisional=True)
        assert json.loads(briscola("profile", "--json", home=home).stdout)["chips"] == 1000
    best = game.resign(1).save(homes[better]).read_bytes()
    briscola("profile", "--export", file := tmp_path / "ana.zip", home=homes["imported"])
    assert json.loads(briscola("profile", "--import", file, "--json", home=homes["here"]).stdout)["chips"] == 1010
    assert [path.read_bytes() for path in homes["here"].glob("records/*")] == [best]
