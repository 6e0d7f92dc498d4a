import json
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from briscola_node.rules import Match, Rules
from tests.node.rules.positions import every_mode, random_round

SCRIPT = Path(__file__).parents[3] / "scripts" / "replay_rounds.py"


@every_mode
def test_the_first_side_to_reach_the_target_wins_the_match(rules):
    match, chance, won = Match.start(replace(rules, rounds=3)), random.Random(7), []
    while not match.winners:
        *_, end = random_round(match.rules, chance, match.hand)
        match = match.score(end)
        won.append(end.winners)
    assert match.winners == won[-1]
    assert won.count(match.winners) == 3 and match.number == len(won) + 1
    assert all(won.count(side) < 3 for side in won if side not in ((), match.winners))


def test_an_unfinished_round_cannot_be_scored():
    match = Match.start(Rules())
    with pytest.raises(ValueError, match="finished"):
        match.score(match.deal(match.rules.deck))


@pytest.mark.parametrize(
    ("rules", "rounds_won", "at_fault", "points", "winners"),
    [
        pytest.param(Rules(rounds=3), (2, 0), [0], (100, 0), (1,), id="a leader that forfeits loses"),
        pytest.param(Rules(4, True), (0, 0, 0, 0), [3], (), (0, 2), id="a partner loses too"),
        pytest.param(Rules(3, rounds=3), (1, 0, 0), [2], (0, 90, 0), (0,), id="rounds come first"),
        pytest.param(Rules(3), (0, 0, 0), [2], (31, 30, 50), (0,), id="then points"),
        pytest.param(Rules(4), (0, 0, 0, 0), [1], (9, 9, 9, 9), (2,), id="then the order from the hand"),
        pytest.param(Rules(4, True), (0, 0, 0, 0), [0, 1], (), (), id="no side is left"),
    ],
)
def test_in_a_forfeit(rules, rounds_won, at_fault, points, winners):
    assert Match(rules, hand=1, number=1, rounds_won=rounds_won).forfeit(at_fault, points) == winners


def recorded(seats):
    start, *positions = random_round(Rules(seats=seats, name="italian"), random.Random(seats), hand=1)
    end = positions[-1]
    line = {"seats": seats, "hand": 1, "hands": start.hands, "trump": start.trump, "stock": start.stock[:-1]}
    leaders = [play.seat for play in end.seen[seats::seats]]
    answer = {"trick_winners": [*leaders, end.mover], "points": list(end.points)}
    return line | {"plays": [play.card for play in end.seen]}, answer


def replay_rounds(path, lines, encoding="utf-8"):
    path.write_text("".join(json.dumps(line) + "\r\n\r\n" for line in lines), encoding=encoding, newline="")
    return subprocess.run([sys.executable, SCRIPT, path], capture_output=True, text=True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_recorded_rounds_are_scored_one_a_line(tmp_path, encoding):
    lines, answers = zip(*map(recorded, (2, 3, 4)), strict=True)
    result = replay_rounds(tmp_path / "rounds.jsonl", lines, encoding)
    assert tuple(map(json.loads, result.stdout.splitlines())) == answers


def test_a_recorded_round_with_an_illegal_play_is_refused_by_its_line(tmp_path):
    line, _ = recorded(2)
    result = replay_rounds(tmp_path / "rounds.jsonl", [line, line | {"plays": [line["trump"]]}])
    assert result.returncode == 1
    assert "line 3: You do not hold the" in result.stderr
