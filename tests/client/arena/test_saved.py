"""A contest's folder: going on, refusing, replaying, and the reports."""

import csv
import json
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from briscola_client.arena.bench import Bench
from briscola_client.arena.contest import Contest
from briscola_client.arena.plan import Plan
from briscola_client.arena.replay import saved_replay
from briscola_client.arena.report import write_reports
from briscola_client.arena.saved import open_saved
from briscola_client.bots import built_in
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules
from tests.client.bots.positions import MODES, mode_name
from tests.client.bots.programs import python_bot

PLAN = Plan(("easy", "random"), Rules(2), 10)


def hold(folder, plan=PLAN, stop_after=None, broken=None):
    """The contest, and the numbers of the games that were played this time."""
    played = []

    def progress(result, benched):
        played.append(result.fixture.number)
        on_disk = (folder / "games.jsonl").read_text().splitlines()[-1]
        assert json.loads(on_disk)["game"] == played[-1]
        if len(played) == stop_after:
            raise KeyboardInterrupt

    with open_saved(folder, plan) as saved:
        contest = Contest(plan, Bench(broken), saved)
        try:
            contest.play(progress)
        except KeyboardInterrupt:
            assert not contest.complete
    return contest, played


def untimed(contest):
    text = json.dumps(contest.report())
    return json.loads(text, object_hook=lambda fields: {k: v for k, v in fields.items() if "ms" not in k})


@pytest.mark.parametrize("tail", [b"", b'{"game":7,"de', b"\0" * 50, b"\r\n"])
def test_a_contest_goes_on_where_it_stopped_whatever_the_stop_left(tmp_path, tail):
    _, first = hold(tmp_path / "broken", stop_after=3)
    with (tmp_path / "broken" / "games.jsonl").open("ab") as file:
        file.write(tail)
    contest, second = hold(tmp_path / "broken")
    assert sorted(first + second) == list(range(1, 11))
    assert untimed(contest) == untimed(hold(tmp_path / "whole")[0])
    again, third = hold(tmp_path / "broken")
    assert (untimed(again), third) == (untimed(contest), [])


def test_a_sequential_test_goes_on_to_the_same_verdict_after_the_same_games(tmp_path):
    plan = Plan(("greedy", "random"), Rules(2), 1000, margin=0.1)
    hold(tmp_path / "broken", plan, stop_after=5)
    report = untimed(hold(tmp_path / "broken", plan)[0])
    assert report == untimed(hold(tmp_path / "whole", plan)[0])
    assert (report["sequential"]["verdict"], report["complete"]) == ("better", True) and report["games"] < 100
    assert hold(tmp_path / "broken", plan)[1] == []


def test_faults_and_forfeits_are_saved(tmp_path):
    plan = replace(PLAN, bots=(python_bot(tmp_path, "def choose(view): 1 / 0"), "dead.py"), games=2)
    first, _ = hold(tmp_path / "out", plan, broken={1: Refusal("It is {what}.", what="dead")})
    assert untimed(hold(tmp_path / "out", plan)[0]) == untimed(first)
    assert [(line["forfeits"], line["faults"][0]["cause"][:9]) for line in untimed(first)["bots"]] == [
        (0, "It raised"),
        (2, "It is dea"),
    ]


@pytest.mark.parametrize(
    "change, named",
    [
        ({"seed": 1}, "--seed"),
        ({"games": 20, "strict": True}, "--games, --strict"),
        ({"rules": Rules(2, name="italian")}, "--rules"),
        ({"turn_time_ms": 1}, "--turn-time"),
        ({"bots": ("easy", "greedy")}, "random, greedy"),
        ({"bots": ("random", "easy")}, "moved: easy, random"),
    ],
)
def test_a_folder_made_with_other_settings_is_refused_and_left_alone(tmp_path, change, named):
    hold(tmp_path, stop_after=2)
    before = [(tmp_path / name).read_bytes() for name in ("contest.json", "games.jsonl")]
    with pytest.raises(Refusal, match=named):
        hold(tmp_path, replace(PLAN, **change))
    assert [(tmp_path / name).read_bytes() for name in ("contest.json", "games.jsonl")] == before


def test_a_bot_that_has_been_edited_is_another_bot(tmp_path):
    plan = replace(PLAN, bots=(python_bot(tmp_path, "one = 1"), "random"), labels=("ana", "random"))
    with open_saved(tmp_path / "out", plan):
        python_bot(tmp_path, "one = 2")
    with pytest.raises(Refusal, match="moved: ana"):
        hold(tmp_path / "out", plan)


@pytest.mark.parametrize(
    "name, old, new, advice",
    [
        ("contest.json", '"format": 1', '"format": 2', "newer version"),
        ("contest.json", '"seed"', '"sed"', "damaged"),
        ("contest.json", "{", "", "damaged"),
        ("games.jsonl", '"game":1,', '"game":2,', "Line 1 of"),
        ("games.jsonl", '"share":0.0', '"share":1.0', "Line 1 of"),
        ("games.jsonl", '"faults":[]', '"faults":7', "Line 1 of"),
        ("games.jsonl", "{", "[" * 100_000, "Line 1 of"),
    ],
    ids=lambda word: word[:15],
)
def test_a_damaged_or_newer_folder_is_refused(tmp_path, name, old, new, advice):
    hold(tmp_path, stop_after=2)
    (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new, 1))
    with pytest.raises(Refusal, match=advice):
        hold(tmp_path)


def test_two_arenas_cannot_write_to_one_folder(tmp_path):
    with open_saved(tmp_path, PLAN), pytest.raises(Refusal) as refused:
        hold(tmp_path)
    assert refused.value.code == Code.BUSY


@pytest.mark.parametrize("rules", MODES, ids=mode_name)
def test_every_saved_game_replays_to_its_result(tmp_path, rules):
    contest, _ = hold(tmp_path, Plan(("greedy", *["random"] * (rules.seats - 1)), rules, 4))
    for result in contest.results:
        replay = saved_replay(tmp_path, result.fixture.number, built_in("greedy"))
        assert list(replay.match.winners) == list(result.winners)
        totals = [sum(replay.frames[-1].points[seat] for seat in rules.side(own)) for own in range(rules.seats)]
        assert totals == [showing.points for showing in result.seats]
        assert all(frame.move in frame.legal for frame in replay.frames[:-1])
        advised = {replay.match.names[frame.seat].split()[0] for frame in replay.frames if frame.advice}
        assert advised == {"random"}


@pytest.mark.parametrize("number, advice", [(None, "--game N"), (11, "has no game 11")])
def test_a_replay_needs_a_game_that_is_there(tmp_path, number, advice):
    hold(tmp_path)
    with pytest.raises(Refusal, match=advice):
        saved_replay(tmp_path / "games.jsonl", number)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text.append(data)


@pytest.mark.parametrize("stop_after", [1, None])
def test_names_and_messages_stay_text_in_the_csv_and_the_page(tmp_path, stop_after):
    names = '=HYPERLINK("x")', '"><img src=x onerror=alert(1)>', "-Añá, 1\n\x1b[2J\udcff"
    plan = Plan(("easy", "random", "dead.py"), Rules(2), 4, round_robin=True, labels=names)
    cause = Refusal("{words}", words="@SUM(1)</td><script>alert(1)</script>")
    contest, _ = hold(tmp_path, plan, stop_after, {2: cause})
    write_reports(tmp_path, contest, contest.report())

    with (tmp_path / "standings.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["name"] for row in rows} == {"'" + names[0], names[1], r"'-Añá, 1\n\x1b[2J\udcff"}
    page = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert {names[0], names[1]} <= set(page.text) and {"circle", "rect"} <= page.tags
    assert not page.tags & {"script", "img", "link"} and not page.attributes & {"src", "href", "onerror"}
    assert any("results so far" in text for text in page.text) == bool(stop_after)
    if not stop_after:
        assert rows[-1]["causes"] == f"'{cause}" and str(cause) in page.text
