import os
import random
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from briscola.v1.game_pb2 import Stakes
from briscola_client.text.language import render
from briscola_node.refusal import Refusal
from briscola_node.store import ledger as ledger_module
from briscola_node.store.accounts import VERSION
from briscola_node.store.ledger import FILE
from briscola_node.store.results import load_record
from tests.node.store.matches import NAMES, Game, as_version_1, lost, settings, signer, won


def settle(ledger, home, game):
    path = game.save(home)
    return ledger.settle(path, load_record(path))


def all_in():
    terms = settings()
    terms.stakes.CopyFrom(Stakes(level=1, stake=996, prizes=[1992, 0], points=[30, 10]))
    return terms


def test_a_new_home_has_level_1_and_1000_chips_and_only_passport_open(ledger):
    profile = ledger.profile(held=10)
    assert (profile.level, profile.points, profile.chips, profile.chips_held) == (1, 0, 990, 10)
    assert [room.name for room in profile.rooms if not room.HasField("missing")] == ["passport"]
    assert not ledger.history().matches


def test_a_settlement_announces_each_new_level_and_room_once(tmp_path, ledger):
    with pytest.raises(Refusal, match="Tourist opens at level 3, after 150 more experience"):
        ledger.admit(settings("tourist"), held=0)
    news = [settle(ledger, tmp_path, won(seed)) for seed in range(6)]
    assert [(one.new_level, list(one.new_rooms)) for one in news if one.HasField("new_level")] == [
        (2, []),
        (3, ["tourist"]),
    ]
    assert [match.settlement for match in ledger.history().matches] == news[::-1]
    ledger.admit(settings("tourist"), held=0)


def test_a_player_with_no_chips_gets_back_into_passport_and_owes_nothing(tmp_path, ledger):
    changes = [settle(ledger, tmp_path, game).chips for game in (lost(0, all_in()), lost(1), lost(2))]
    assert (changes, ledger.profile(0).chips) == ([-996, -4, 0], 0)
    ledger.admit(settings(), held=0)
    settle(ledger, tmp_path, won(3))
    assert ledger.profile(0).chips == 10


def test_a_match_counts_once_however_often_and_wherever_it_is_settled(tmp_path, open_ledger):
    path = won(0).save(tmp_path)
    shutil.copy(path, path.with_name("copy.briscola"))
    verdict, ledgers = load_record(path), [open_ledger(tmp_path) for _ in range(4)]
    with ThreadPoolExecutor(8) as pool:
        settled = [pool.submit(ledger.settle, path, verdict) for ledger in ledgers * 2]
        profiles = [pool.submit(ledger.profile, 0) for ledger in ledgers]
    assert {future.result().chips for future in settled} == {10}
    assert {(future.result().chips, future.result().by_mode[0].wins) for future in profiles} == {(1010, 1)}


def test_a_ledger_is_the_same_in_whatever_order_its_records_came_and_once_rebuilt(tmp_path, open_ledger):
    games = [lost(0, all_in()), lost(1), won(2), lost(3), lost(4), *(won(seed) for seed in range(5, 11))]
    games.append(won(11, names=["Ana", "Beau"], nodes=[signer("Ana"), signer("Bo")]))
    states = []
    for seed in range(3):
        home = tmp_path / "home"
        shutil.rmtree(home, ignore_errors=True)
        ledger = open_ledger(home)
        for game in random.Random(seed).sample(games, len(games)) if seed else games:
            settle(ledger, home, game)
        states.append((ledger.profile(0), ledger.history()))
        ledger.rebuild()
        states.append((ledger.profile(0), ledger.history()))
        ledger.close()
    assert states[0][0].chips == 70
    assert states == states[:1] * 6


@pytest.mark.parametrize("damage", [None, b"", b"not a database" * 100, 5000], ids=["gone", "empty", "other", "cut"])
def test_a_lost_or_damaged_ledger_is_made_again_from_the_records(tmp_path, ledger, damage):
    settle(ledger, tmp_path, won(0))
    before, path = ledger.profile(0), tmp_path / FILE
    ledger.close()
    if damage is None:
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:damage] if isinstance(damage, int) else damage)
    assert ledger.profile(0) == before


def test_a_running_node_goes_on_counting_when_its_ledger_is_deleted(tmp_path, ledger):
    settle(ledger, tmp_path, won(0))
    (tmp_path / FILE).unlink()
    assert settle(ledger, tmp_path, won(1)).chips == 10
    assert ledger.profile(0).chips == 1020


def test_a_flipped_bit_in_the_ledgers_header_changes_nothing(tmp_path, ledger):
    """Random flips seldom land there. The lowest bits of the version, at byte 63, can make it look newer."""
    won(0).save(tmp_path)
    before, sound = ledger.profile(0), (tmp_path / FILE).read_bytes()
    for byte in range(16, 100):
        (tmp_path / FILE).write_bytes(sound[:byte] + bytes([sound[byte] ^ 2]) + sound[byte + 1 :])
        assert ledger.profile(0) == before, byte


def test_a_settlement_knows_the_earlier_matches_although_the_ledger_was_damaged_during_the_match(tmp_path, ledger):
    settle(ledger, tmp_path, won(0))
    with closing(sqlite3.connect(tmp_path / FILE)) as db, db:
        db.execute("UPDATE matches SET points_after = 0")
    assert settle(ledger, tmp_path, won(1)).new_level == 2


def test_a_long_recount_delays_no_settlement_and_stops_when_the_ledger_is_closed(tmp_path, ledger, monkeypatch):
    settle(ledger, tmp_path, won(0))
    for game in won(1), won(2):
        game.save(tmp_path)
    counting, go_on = threading.Event(), threading.Event()

    def slowly(path):
        counting.set()
        assert go_on.wait(60)
        return load_record(path)

    monkeypatch.setattr(ledger_module, "load_record", slowly)
    with ThreadPoolExecutor() as pool:
        recount = pool.submit(ledger.profile, 0)
        assert counting.wait(60)
        assert settle(ledger, tmp_path, won(3)).chips == 10
        ledger.close()
        go_on.set()
        assert isinstance(recount.exception(), Refusal)
    assert ledger.profile(0).chips == 1040


def test_second_of_three_is_ahead_of_the_third(tmp_path, ledger):
    game = Game(settings(seats=3)).play()
    game.save(tmp_path)
    (first,), (second,), (third,) = (side.seats for side in ledger.history().matches[0].standings)
    game.save(home := tmp_path / "second", keeper=second)
    with closing(ledger_module.Ledger(home, signer(NAMES[second]).key)) as seconds:
        against = {one.name: (one.ahead, one.behind, one.losses) for one in seconds.profile(0).by_opponent}
        assert sum(seconds.history().matches[0].points) == 120
    assert against == {NAMES[first]: (0, 1, 1), NAMES[third]: (1, 0, 1)}


def test_a_room_shows_its_prizes_in_every_mode(ledger):
    prizes = {one.mode: list(one.stakes.prizes) for one in ledger.profile(0).rooms[0].modes}
    assert prizes == {"two": [20, 0], "three": [24, 6, 0], "four": [25, 10, 5, 0], "couples": [20, 0], "six": [20, 0]}


def test_a_newer_ledger_is_refused_and_left_alone(tmp_path, ledger):
    with closing(sqlite3.connect(tmp_path / FILE)) as db:
        db.execute(f"PRAGMA user_version = {VERSION + 1}")
    before = (tmp_path / FILE).read_bytes()
    with pytest.raises(Refusal, match="newer version"):
        ledger.profile(0)
    assert (tmp_path / FILE).read_bytes() == before


def test_each_bad_record_is_named_with_its_fault_and_the_others_load(tmp_path, ledger):
    game = won(0)
    folder, good = game.save(tmp_path).parent, won(1).record()
    bad = {
        "a": (good[:-200] + bytes([good[-200] ^ 1]) + good[-199:], "The record a.briscola is damaged"),
        "b": (good[:300], "The record b.briscola is cut off."),
        "c": (good.replace(b"record 1", b"record 9", 1), "The record c.briscola is from a newer version"),
        "d": (won(2).record(keeper=1), "d.briscola is another player's record"),
    }
    for name, (data, _) in bad.items():
        (folder / f"{name}.briscola").write_bytes(data)
    (folder / "e.briscola").mkdir()
    (folder / "._a.briscola").write_bytes(b"\0\5\26\7")
    (folder / "notes.txt").write_bytes(b"")
    history = ledger.history()
    assert [match.match_id for match in history.matches] == [game.id]
    for problem, message in zip(history.problems, [*(m for _, m in bad.values()), "cannot be read"], strict=True):
        assert message in render(problem)
    assert ledger.profile(0).problems == history.problems

    (folder / "b.briscola").write_bytes(good)
    (folder / "a.briscola").unlink()
    profile = ledger.profile(0)
    assert (profile.chips, len(profile.problems)) == (1020, 3)


def test_a_counted_match_stays_counted_when_its_record_is_damaged_or_deleted(tmp_path, ledger):
    first, second = lost(0).save(tmp_path), lost(1).save(tmp_path)
    assert ledger.profile(0).chips == 980
    first.write_bytes(first.read_bytes()[:100])
    second.unlink()
    history = ledger.history()
    assert [match.record for match in history.matches] == ["", str(first)]
    assert [render(problem) for problem in history.problems] == [f"The record {first.name} is cut off."]
    assert ledger.profile(0).chips == 980


def test_reading_touches_no_more_files_with_many_records_than_a_page_holds(tmp_path, ledger, monkeypatch):
    for seed in range(60):
        won(seed).save(tmp_path)
    os.utime(tmp_path / "records", (1, 1))
    ledger.profile(0)
    touched, stamp = [], ledger_module._stamp
    with monkeypatch.context() as watching:
        watching.setattr(ledger_module, "_stamp", lambda path: touched.append(path) or stamp(path))
        watching.setattr(ledger_module, "load_record", None)
        watching.setattr(os, "listdir", None)
        assert (ledger.profile(0).chips, len(ledger.history(5, offset=57).matches)) == (1600, 3)
    assert len(touched) == 20 + 3
    won(60).save(tmp_path)
    assert ledger.profile(0).chips == 1610


def test_results_are_tallied_by_mode_and_by_opponent_but_not_by_partner(tmp_path, ledger):
    for game in won(0), lost(1), won(2, settings(couples=True)), Game(settings(seats=3)).play(0).draw():
        game.save(tmp_path)
    Game(seed=3).abandon().save(tmp_path)
    profile = ledger.profile(0)
    scores = {one.name: (one.wins, one.losses, one.draws) for one in (*profile.by_mode, *profile.by_opponent)}
    assert scores == {
        "two": (1, 1, 0),
        "three": (0, 0, 1),
        "couples": (1, 0, 0),
        "Bo": (2, 1, 1),
        "Cy": (0, 0, 1),
        "Di": (1, 0, 0),
    }


def test_opponents_are_known_by_key_and_a_known_name_with_a_new_key_is_pointed_out(tmp_path, ledger):
    for seed, (name, key, kind) in enumerate(
        [
            ("Bo", "Bo", "player"),
            ("BO", "x", "player"),
            ("Beau", "Bo", "player"),
            ("Bo", "y", "bot"),
            ("Bo", "z", "bot"),
        ]
    ):
        won(seed, names=["Ana", name], nodes=[signer("Ana"), signer(key)], kinds=["player", kind]).save(tmp_path)
    assert [(one.name, one.key, one.wins, one.new_key) for one in ledger.profile(0).by_opponent] == [
        ("Bo", "", 2, False),
        ("Beau", signer("Bo").key.hex(), 2, False),
        ("BO", signer("x").key.hex(), 1, True),
    ]


@pytest.mark.parametrize("before", ["nothing", "an older ledger", "an older ledger whose records are gone"])
def test_a_shared_place_in_chiamata_is_a_draw_against_whoever_shared_it(tmp_path, open_ledger, before):
    names = (*NAMES, "Eve")
    game = Game(settings("", rules="chiamata", seats=5, rounds=1), names=names).play()
    for seat, name in enumerate(names):
        record, ledger = game.save(home := tmp_path / name, keeper=seat), open_ledger(home, name)
        totals = ledger.history().matches[0].totals
        if before != "nothing":
            as_version_1(home, ties=False)
        if before.endswith("gone"):
            record.unlink()
        against = {one.name: (one.ahead, one.behind, one.draws) for one in ledger.profile(0).by_opponent}
        mine = totals[seat]
        assert against == {
            other: (mine > theirs, mine < theirs, mine == theirs)
            for other, theirs in zip(names, totals, strict=True)
            if other != name
        }
    assert len(set(totals)) < len(totals)


def test_a_bot_is_one_opponent_under_both_of_its_names(tmp_path, ledger):
    for seed, name in enumerate(["Greedy bot", "Medium bot", "Hard bot", "Expert bot", "Medium bot"]):
        (won if seed else lost)(seed, names=["Ana", name], kinds=["player", "bot"]).save(tmp_path)
    against = [(one.name, one.ahead, one.behind) for one in ledger.profile(0).by_opponent]
    assert against == [("Greedy bot", 2, 1), ("Expert bot", 2, 0)]
