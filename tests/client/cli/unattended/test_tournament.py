"""Tournaments of real processes."""

import csv
import json

import pytest

from tests.nodes import LOOPBACK, run

pytestmark = pytest.mark.long


def silent(node, turn):
    return None


def keeper(nodes, entrants, *flags):
    return nodes.start("Keeper", "host", "--no-seat", "--league", entrants, *flags)


def enter(nodes, host, name, bot="greedy"):
    return nodes.start(name, "join", host.invite, "--bot", bot, "--matches", 0, policy=silent)


def by_name(host):
    count = 1
    while not host.wait("standings_so_far", count)["final"]:  # A match at a time, so that a slow machine has time.
        count += 1
    lines = {line["name"]: line for line in host.wait("standings")["bots"]}
    assert host.exit() == 0
    assert len(host.seen("standings")) == 1
    return lines


def test_every_pair_plays_and_the_records_bear_out_the_standings(nodes, tmp_path):
    (tmp_path / "dead.py").write_text("import no_such_module\n")
    (tmp_path / "wild.py").write_text("def choose(view):\n    return 'nonsense'\n")
    host = keeper(nodes, 4, "--games", 1)
    bots = {"Ana": "greedy", "Bo": "random", "Dead": tmp_path / "dead.py", "Wild": tmp_path / "wild.py"}
    entrants = [enter(nodes, host, name, bot) for name, bot in bots.items()]

    lines = by_name(host)

    assert [entrant.exit() for entrant in entrants] == [0] * 4
    assert {line["games"] for line in lines.values()} == {3}
    assert (lines["Dead"]["score"], lines["Dead"]["forfeits"]) == (0, 3)
    assert lines["Wild"]["faults"] >= 40
    assert lines["Ana"]["faults"] == lines["Ana"]["forfeits"] == 0
    assert all(entrant.seen("standings")[-1] == host.seen("standings")[0] for entrant in entrants)
    assert host.seen("standings_so_far")[0]["played"] == 0
    checked = run("verify", *(host.home / "records").iterdir(), "--json")
    verdicts = [json.loads(line) for line in checked.stdout.splitlines()]
    winners = [verdict["names"][seat] for verdict in verdicts for seat in verdict["winners"]]
    assert (checked.returncode, len(verdicts)) == (0, 6)
    assert {name: winners.count(name) for name in bots} == {name: round(3 * lines[name]["score"]) for name in bots}


def test_a_node_that_is_killed_and_started_again_misses_nothing(nodes):
    host = keeper(nodes, 3, "--rounds", 2)
    ana, *_others = (enter(nodes, host, name) for name in ("Ana", "Bo", "Cy"))
    ana.wait("played", 5)
    ana.kill()

    again = enter(nodes, host, "Ana")

    assert [(line["games"], line["forfeits"]) for line in by_name(host).values()] == [(4, 0)] * 3
    assert again.exit() == 0


def test_a_node_that_is_gone_forfeits_only_the_matches_that_it_misses(nodes):
    host = keeper(nodes, 3, "--grace", 5)
    ana, *_others = (enter(nodes, host, name) for name in ("Ana", "Bo", "Cy"))
    ana.wait("match_ended")
    ana.kill()

    lines = by_name(host)

    assert {line["games"] for line in lines.values()} == {4}
    assert 1 <= lines["Ana"]["forfeits"] <= 3
    assert lines["Bo"]["forfeits"] == lines["Cy"]["forfeits"] == 0


def test_a_person_plays_a_knockout_with_one_command_and_names_stay_text_in_its_report(nodes, tmp_path):
    out, name = tmp_path / "cup", "=<b>Ana</b>"
    host = nodes.start("Keeper", "host", "--tournament", "knockout", "--bots", 2, "--break", 0, "--out", out)
    ana = nodes.start("Ana", "join", host.invite, "--name", name)
    host.until(lambda: any(len(one["waiting"]) == 4 for one in host.seen("tournament")))

    host.send(arrange={"start": True})

    assert (ana.exit(), len(by_name(host))) == (0, 3)
    assert ana.seen("match_ended")[0]["reason"] == "played"
    report = json.loads((out / "report.json").read_text())
    assert (report["complete"], report["games"], [line["place"] for line in report["bots"]]) == (True, 2, [1, 2, 3])
    with (out / "standings.csv").open(encoding="utf-8-sig") as file:
        assert f"'{name}" in [row["name"] for row in csv.DictReader(file)]
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "=&lt;b&gt;Ana" in page
    assert name not in page


def test_entrants_exit_when_it_is_called_off(nodes):
    host = keeper(nodes, 2, "--games", 1000)
    entrants = [enter(nodes, host, name) for name in ("Ana", "Bo")]
    entrants[0].wait("match_ended")

    host.send(arrange={"ruling": {"call_off": True}})

    assert [node.exit() for node in (*entrants, host)] == [0, 0, 0]
    assert host.seen("tournament")[-1]["decisions"][0]["kind"] == "called_off"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--league", 1], "2 to 64 entrants"),
        (["--league", 4, "--games", 0], "1 to 1000 matches"),
        (["--league", 4, "--seats", 3], "two players, or two couples"),
        (["--league", 4, "--room", "passport"], "cannot be held in a room"),
        (["--league", 4, "--tournament", "swiss"], "does not go with --tournament"),
        (["--tournament", "swiss", "--entrants", 4, "--games", 4], "1 to 3 rounds"),
        (["--tournament", "knockout", "--entrants", 4, "--games", 2], "odd number"),
        (["--tournament", "knockout", "--entrants", 65], "2 to 64 entrants"),
        (["--tournament", "knockout"], "give --entrants N"),
        (["--games", 4], "--games is for --league"),
    ],
)
def test_an_impossible_tournament_is_refused(flags, cause):
    refused = run("host", *flags, *LOOPBACK)

    assert (refused.returncode, refused.stdout) == (1, "")
    assert cause in refused.stderr
