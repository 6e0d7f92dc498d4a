"""No line that a script sends keeps the next one from being read."""

import json

import pytest

from briscola_client.cli.screens.jsonlines import MOST_EARLY_MOVES
from tests.nodes import mover, run, until_played


def leave_open(node, turn):
    return None


@pytest.mark.long
def test_early_moves_wait_in_order_while_other_lines_go_on(nodes):
    ana = nodes.start("Ana", "host", "--lasting", "--bots", 1, policy=leave_open)
    ana.wait("evening")
    ana.send(move="pause")
    ana.send(move="resign")
    ana.send("nonsense")
    ana.send(say="hello")
    assert (ana.wait("refused")["code"], ana.wait("said")["text"]) == ("bad_request", "hello")
    ana.send(arrange={"start": True})
    assert ana.wait("match_ended")["reason"] == "resigned"
    assert ana.seen("paused") and len(ana.seen("refused")) == 1


def test_only_so_many_early_moves_are_kept(nodes):
    ana = nodes.start("Ana", "host")
    for _ in range(MOST_EARLY_MOVES + 1):
        ana.send(move="pause")
    ana.send(say="hello")
    ana.wait("said")
    assert [refused["code"] for refused in ana.seen("refused")] == ["too_fast"]


def test_an_early_move_outlasts_the_end_of_input(tmp_path):
    done = run("play", "--json", "--home", tmp_path, input='{"move": "resign"}\n')
    assert json.loads(done.stdout.splitlines()[-1])["match_ended"]["reason"] == "resigned"


def test_each_bad_line_gets_one_refusal(nodes):
    changes = [{"\ud800": 1}, {"place": {"\ud800": 1}}, {"start": "\ud800"}, {"place": {"seat": 1e999}}, [], None]
    lines = [*(json.dumps({"arrange": change}) for change in changes), "[" * 60_000, '{"turn": NaN}', "1" * 5000]
    ana = nodes.start("Ana", "play", policy=leave_open)
    ana.wait("turn")
    for line in lines:
        ana.send(line)
    ana.send(move="resign")
    assert ana.finish()["reason"] == "resigned"
    assert [refused["code"] for refused in ana.seen("refused")] == ["bad_request"] * len(lines)


def test_each_bad_line_gets_one_refusal_and_the_turn_stays_open(nodes):
    node = nodes.start("Ana", "play", policy=until_played(0))
    turn = node.wait("turn")
    card = turn["legal"][0]
    bad = ["{", "[]", "{}", "[" * 100_000, '{"move": 7}', '{"move": "\\ud800"}', '{"move": "accept"}']
    bad += [json.dumps({"move": card, "turn": wrong}) for wrong in (-1, True, 1e99, "x", turn["id"] + 1)]
    bad.append(json.dumps({"move": turn["legal"][1], "say": "x" * 301}))
    for line in ["", " \r", *bad]:
        node.send(line)
    node.send("\ufeff" + json.dumps({"move": card.upper(), "turn": str(turn["id"]), "new": 1}) + "\r")
    node.until(lambda: {"seat": turn["seat"], "card": card} in node.seen("played"))
    assert len(node.seen("refused")) == len(bad)


def test_a_resignation_that_is_piped_into_a_lobby_waits_for_the_deal(nodes):
    ana = nodes.start("Ana", "host", policy=until_played(0))  # A card that followed the resignation would be refused.
    ana.send(say="anyone?")
    ana.send(move="resign")
    ana.wait("said")
    nodes.start("Bo", "join", ana.invite)
    assert ana.finish()["reason"] == "resigned"
    assert not ana.seen("refused")


def test_at_the_end_of_input_the_clock_plays(nodes):
    node = nodes.start("Ana", "play", "--turn-time", "0.1", policy=until_played(34))
    mover([node])
    node.process.stdin.close()
    assert node.finish()["reason"] == "played"
