"""A contest's folder: going on, refusing, replaying, and the reports."""

import csv
import json
import os
import tracemalloc
from dataclasses import replace
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest

from briscola_client.arena.batch import play_batch
from briscola_client.arena.bench import Bench
from briscola_client.arena.contest import Contest
from briscola_client.arena.lines import seal
from briscola_client.arena.plan import Plan
from briscola_client.arena.replay import saved_replay
from briscola_client.arena.report import write_reports
from briscola_client.arena.saved import open_saved
from briscola_client.bots import built_in
from briscola_client.text.language import speaking
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules
from tests.client.arena.running import lines_of
from tests.client.bots.positions import MODES, mode_name
from tests.client.bots.programs import python_bot

PLAN = Plan(("easy", "random"), Rules(2), 10)


def hold(folder, plan=PLAN, stop_after=None, broken=None):
    """The contest, and the numbers of the games that were played this time."""
    played = []

    def progress(result, benched):
        played.append(result.number)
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
        ({"games": 20, "strict": True}, "--strict"),
        ({"rules": Rules(2, name="italian")}, "--rules"),
        ({"turn_time_ms": 1}, "--turn-time"),
        ({"bots": ("expert", "greedy")}, "other bots"),
    ],
)
def test_a_folder_made_with_other_settings_is_refused_and_left_alone(tmp_path, change, named):
    hold(tmp_path, stop_after=2)
    before = [(tmp_path / name).read_bytes() for name in ("contest.json", "games.jsonl")]
    with pytest.raises(Refusal, match=named):
        hold(tmp_path, replace(PLAN, **change))
    assert [(tmp_path / name).read_bytes() for name in ("contest.json", "games.jsonl")] == before


FIELD = Plan(("easy", "random"), Rules(2), 6, round_robin=True)


def scores(contest):
    return {line["name"]: (line["score"], line["points"], line["games"]) for line in contest.report()["bots"]}


@pytest.mark.parametrize("seats", [2, 3])
def test_late_entries_and_more_games_play_only_what_is_missing_and_end_as_one_run_would(tmp_path, seats):
    bots = ("easy", "random", "greedy")[:seats]
    plan = replace(FIELD, bots=bots, rules=Rules(seats))
    hold(tmp_path / "term", plan, stop_after=4)
    for later in (replace(plan, bots=("medium", *bots)), replace(plan, bots=("medium", *bots), games=9)):
        before = lines_of(tmp_path / "term")
        contest, played = hold(tmp_path / "term", later)
        assert len(played) == later.total - len(before) and lines_of(tmp_path / "term")[: len(before)] == before
        assert sorted(line["game"] for line in lines_of(tmp_path / "term")) == list(range(1, later.total + 1))
    assert scores(contest) == scores(hold(tmp_path / "at once", later)[0])
    fewer, played = hold(tmp_path / "term", plan)
    assert (scores(fewer), played) == (scores(hold(tmp_path / "fewer", plan)[0]), [])


def test_a_games_number_outlasts_a_late_entry_and_leads_back_to_its_place_in_the_plan(tmp_path):
    hold(tmp_path, FIELD, stop_after=3)
    first = saved_replay(tmp_path, 3)
    later = replace(FIELD, bots=("greedy", "easy", "random"))
    with open_saved(tmp_path, later) as saved:
        list(saved.earlier())
        numbers = [saved.number_of(planned) for planned in range(1, 19)]
        assert sorted(numbers) == list(range(1, 19)) == list(map(saved.planned_as, numbers))
        with pytest.raises(Refusal, match="Game 19"):
            saved.planned_as(19)
    contest, _ = hold(tmp_path, later)
    assert saved_replay(tmp_path, 3) == first
    for line in contest.report()["bots"]:
        assert line["name"] in saved_replay(tmp_path, line["worst_game"]).match.names


def test_a_named_bot_whose_helper_changed_plays_again_and_its_old_games_are_kept(tmp_path):
    bot = python_bot(tmp_path, "from helper import PLACE\ndef choose(view): return view.legal[PLACE]")
    plan = replace(PLAN, bots=(bot, "random"), games=2)
    for place, numbers in (("0", [1, 2]), ("-1", [3, 4]), ("0", [])):
        python_bot(tmp_path, f"PLACE = {place}", "helper.py")
        contest, played = hold(tmp_path / "out", plan)
        assert (played, contest.report()["games"]) == (numbers, 2)
    assert len(lines_of(tmp_path / "out")) == 4


def swap_winner(line):
    line["winners"] = [1 - line["winners"][0]]
    for seat in line["seats"]:
        seat["share"] = 1 - seat["share"]


EDITS = {
    "the winner": swap_winner,
    "the points": lambda line: line["seats"][0].update(points=800),
    "a forfeit": lambda line: line["seats"][line["winners"][0]].update(forfeited=True),
    "a draw": lambda line: line.update(reason="drawn"),
    "the moves": lambda line: line.update(moves=" ".join(reversed(line["moves"].split()))),
    "the last moves": lambda line: line.update(moves=line["moves"][:-6]),
    "the deck": lambda line: line.update(deck=line["deck"][3:] + " " + line["deck"][:2]),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_game_that_does_not_follow_from_its_deck_and_moves_is_refused_even_if_it_is_sealed(tmp_path, edit):
    hold(tmp_path, stop_after=1)
    (line,) = lines_of(tmp_path)
    EDITS[edit](line)
    line["seal"] = seal(line, PLAN.seed, json.loads((tmp_path / "contest.json").read_text())["bots"])
    (tmp_path / "games.jsonl").write_text(json.dumps(line) + "\n")
    for read in (hold, lambda folder: saved_replay(folder, 1)):
        with pytest.raises(Refusal, match="Line 1 of"):
            read(tmp_path)


@pytest.mark.parametrize("keeps_seal", [True, False])
def test_a_game_whose_players_were_swapped_is_refused(tmp_path, keeps_seal):
    hold(tmp_path, stop_after=1)
    line = lines_of(tmp_path)[0] | {"lineup": [1, 0], "rotation": 1}
    line = {key: value for key, value in line.items() if keeps_seal or key != "seal"}
    (tmp_path / "games.jsonl").write_text(json.dumps(line) + "\n")
    with pytest.raises(Refusal, match="Line 1 of"):
        hold(tmp_path)


@pytest.mark.parametrize("rules", [Rules(2), Rules(3), Rules(5, name="chiamata")], ids=mode_name)
@pytest.mark.parametrize("answer", ["'resign'", "'oops'", "'offer_draw' if view.can_offer_draw else view.legal[0]"])
def test_games_that_ended_early_pass_the_check(tmp_path, rules, answer):
    bot = python_bot(tmp_path, f"def choose(view): return ({answer}) if len(view.seen) > 9 else view.legal[0]")
    plan = Plan((bot, *[bot if "offer" in answer else "random"] * (rules.seats - 1)), rules, 1, strict=True)
    first, _ = hold(tmp_path / "out", plan)
    again, played = hold(tmp_path / "out", plan)
    assert (untimed(again), played) == (untimed(first), [])


@pytest.mark.only_on("linux", "darwin")  # Where a file of zeros takes no room.
@pytest.mark.parametrize("name, advice", [("contest.json", "too large"), ("games.jsonl", "Line 3 of")])
def test_a_huge_file_is_refused_without_being_read_or_cut(tmp_path, name, advice):
    hold(tmp_path, stop_after=2)
    os.truncate(tmp_path / name, 4 << 30)
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match=advice):
            hold(tmp_path)
        assert tracemalloc.get_traced_memory()[1] < 64 << 20
    finally:
        tracemalloc.stop()
    assert (tmp_path / name).stat().st_size == 4 << 30


def sheet_of(folder, **options):
    with (folder / "standings.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file, **options)}


def test_a_stopped_contests_sheet_says_so_and_is_blank_for_those_who_have_not_played(tmp_path):
    contest, _ = hold(tmp_path, replace(FIELD, bots=("easy", "random", "greedy")), stop_after=1)
    write_reports(tmp_path, contest, contest.report())
    rows = sheet_of(tmp_path)
    assert {key: cell for key, cell in rows["greedy"].items() if cell} == {
        "name": "greedy",
        "games": "0",
        "faults": "0",
        "contest": "unfinished",
    }
    assert {rows["easy"]["place"], rows["random"]["place"]} == {"1", "2"}


@pytest.mark.parametrize("language", ["es", "it"])
def test_the_sheet_has_semicolons_and_decimal_commas_in_the_languages_that_use_them(tmp_path, language):
    contest, _ = hold(tmp_path)
    with speaking(language):
        write_reports(tmp_path, contest, contest.report())
    points = contest.report()["bots"][0]["points"]
    assert sheet_of(tmp_path, delimiter=";")["easy"]["points"] == str(points).replace(".", ",")


@pytest.mark.parametrize(
    "name, old, new, advice",
    [
        ("contest.json", '"format": 2', '"format": 3', "newer version"),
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
    plan = Plan(("greedy", *["random"] * (rules.seats - 1)), rules, 4)
    hold(tmp_path, plan)
    for result in play_batch(plan, range(1, 5)):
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
        self.tags, self.attributes, self.links, self.text = set(), set(), set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)
        self.links.update(value for name, value in attributes if name == "href")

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
    assert not page.tags & {"script", "img", "link"} and not page.attributes & {"src", "onerror"}
    assert all(link.startswith("#") or (tmp_path / unquote(link)).is_file() for link in page.links)
    assert any("results so far" in text for text in page.text) == bool(stop_after)
    if not stop_after:
        assert rows[-1]["causes"] == f"'{cause}" and str(cause) in page.text
