"""Six seats, signals and Chiamata in the arena."""

import csv
import json
import random
from collections import Counter

import pytest

from briscola_client.arena.batch import play_batch
from briscola_client.arena.game import Game
from briscola_client.arena.plan import Plan
from briscola_client.arena.scores import score_interval, summary
from briscola_client.bots.bot import AbsentBot, Answer, BuiltInBot
from briscola_node.refusal import Refusal
from briscola_node.rules import Rules
from tests.client.arena.running import FIRST, IN_SANDBOX, figures, folder_of
from tests.modes import CHIAMATA


class Winker(BuiltInBot):
    """Signals on every turn and after every draw, and notes what it is told."""

    def __init__(self):
        super().__init__("greedy", seeded=False)
        self.heard = set()

    def ask(self, view):
        self.heard |= {(one.seat, one.signal) for one in view.signalled if one.seat != view.seat}
        return Answer(super().ask(view).move, signals=["play_low"])

    def signals(self, cards, trump):
        return ["nothing"]


@pytest.mark.parametrize("signals", [True, False])
def test_bots_signals_reach_their_partners_and_cost_nothing_where_there_are_none(signals):
    plan, bots = Plan(("a", "b"), Rules(6, signals=signals), 1), [Winker() for _ in range(6)]
    result = Game(plan, plan.fixture(1), bots).play()
    assert (result.reason, len(result.winners)) == ("played", 3)
    assert bots[1].heard == {(seat, word) for seat in (3, 5) for word in ("play_low", "nothing") if signals}


def test_each_of_chiamatas_five_plays_every_seat_of_a_deal_and_equals_score_nothing():
    plan = Plan(("greedy",) * 5, CHIAMATA, 20)
    results = play_batch(plan, range(1, 21))
    seatings = Counter((r.fixture.deal, seat, bot) for r in results for seat, bot in enumerate(r.fixture.lineup))
    assert set(seatings.values()) == {1} and len(seatings) == 4 * 5 * 5
    for line in summary(plan, results)["bots"]:
        assert line["round_score_low"] < line["round_score"] == 0 < line["round_score_high"]


@pytest.mark.parametrize("deals, most", [(10, 1), (200, 0.975)])
def test_the_interval_of_a_score_a_round_holds_the_truth_at_least_about_95_times_in_100(deals, most):
    dice, scores, held = random.Random(1), (4, 2, 2, 1, 1, 1, -1, -1, -1, -2), 0
    for _ in range(1000):
        # The games of a deal are alike, but not the same.
        _, low, high = score_interval([[dice.choice(scores)] * 3 + dice.choices(scores, k=2) for _ in range(deals)])
        held += low <= sum(scores) / len(scores) <= high
    assert 0.93 < held / 1000 < most


def test_a_forfeit_in_chiamata_loses_the_most_and_the_others_play_the_round_out():
    plan = Plan(("a",) * 5, CHIAMATA, 1)
    bots = [AbsentBot(Refusal("It never ran.")), *(BuiltInBot("greedy", seeded=False) for _ in range(4))]
    result = Game(plan, plan.fixture(1), bots).play()
    assert (result.at_fault, result.seats[0].round_score, result.seats[0].share) == ((0,), -4, 0)
    assert sum(showing.points for showing in result.seats) == 120
    assert result.winners == tuple(seat for seat, showing in enumerate(result.seats) if showing.round_score > 0)


@pytest.mark.long
@pytest.mark.parametrize("flags", [("--rules", "chiamata"), ("--seats", "6", "--signals")], ids=" ".join)
@pytest.mark.parametrize("network", [(), ("--network",)], ids=("open", "network"))
def test_a_contest_is_saved_goes_on_and_opens_in_the_replay(briscola, arena, tmp_path, flags, network):
    command = ("greedy", "random", *flags, *network, "--games", 2, "--workers", 1, "--out", "out", "--json")
    report = figures(arena(*command))
    assert figures(arena(*command)) == report
    line = json.loads((tmp_path / "out" / "games.jsonl").read_text().splitlines()[0])
    replayed = briscola("replay", "out", "--game", line["game"], "--json")
    assert replayed.returncode == 0, replayed.stderr
    frames = json.loads(replayed.stdout)["frames"]
    assert [frame["move"] for frame in frames if frame["move"] not in ("", "draw")] == line["moves"].split()
    names = json.loads(replayed.stdout)["match"]["names"]
    assert len(set(names)) == len(names)
    assert sum(frames[-1]["final_points"]) == 120
    assert "other settings" in arena("greedy", "random", *flags, "--strict", "--out", "out").stderr


@pytest.mark.long
def test_a_folder_plays_chiamata_in_every_five_and_is_ranked_by_its_score_a_round(arena, tmp_path):
    folder = folder_of(tmp_path, {"first.py": FIRST, "broken.py": f"import torch_that_is_missing\n{FIRST}"})
    others = ("greedy", "easy", "random", "greedy")
    done = arena(
        folder, *others, *IN_SANDBOX, "--rules", "chiamata", "--games", 5, "--workers", 1, "--out", "out", "--csv"
    )
    rows = list(csv.DictReader(done.stdout.splitlines()))
    scores = [float(row["round_score"]) for row in rows]
    assert scores == sorted(scores, reverse=True) and {row["games"] for row in rows} == {"25"}
    assert (rows[-1]["name"], scores[-1]) == ("broken", -4)
    assert "Score a round" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "flags, advice",
    [
        ("--seats 5", "only Chiamata"),
        ("--signals", "couples or six seats"),
        ("--rules chiamata --seats 4", "needs 5 seats"),
        ("--rules chiamata --sequential", "two sides"),
        ("--rules chiamata --round-robin", "at least 5 bots"),
    ],
)
def test_a_contest_that_cannot_be_played_is_refused(arena, flags, advice):
    done = arena("greedy", "random", *flags.split())
    assert done.returncode and advice in done.stderr and not done.stdout
