"""What every screen says of an evening."""

from briscola.v1.evening_pb2 import BenchCall, Evening, Person, ScoreLine, TableOptions
from briscola.v1.events_pb2 import Event, Standing, Standings
from briscola.v1.game_pb2 import Settings, Side
from briscola_client.view import evening, evening_news, evening_words, prospects
from briscola_client.view.evening import EveningView
from briscola_node.refusal import sentence
from tests.client.view.script import Viewer


def person(name, seat=None, kind="guest", **fields):
    return Person(id=name.lower(), name=name, kind=kind, seat=seat, **{"local": True, **fields})


ANA = person("Ana", 0, "player")


def view(*people, you="ana", **fields):
    fields = {"state": "between", "host": "ana", "keeper": "Ana", "settings": Settings(seats=2), **fields}
    return evening.fold(EveningView(), Event(evening=Evening(you=you, people=people, **fields)))


def test_a_table_for_one_match_has_no_evening():
    assert not EveningView().lasts and not EveningView().hosting and EveningView().seats == []


def test_the_headline_says_what_is_waited_for():
    bo = person("Bo", 1)
    assert evening_words.headline(view(ANA)) == "Waiting for 1 more player."
    assert evening_words.headline(view(ANA, bo)) == "Start when you like."
    assert evening_words.headline(view(ANA, bo, you="bo")) == "Waiting for Ana to start."
    assert evening_words.headline(view(ANA, bo, keeper="")) == "Looking for the others…"
    held = view(ANA, bo, cannot_start=sentence("{name} is away.", name="Bo"))
    assert (evening_words.headline(held), held.can_start) == ("Bo is away.", False)


def test_those_who_rest_have_left_or_only_watch_are_not_ahead_on_the_bench():
    others = [person("Bo", resting=True), person("Cy", left=True), person("", kind="watcher"), person("Di")]
    table = view(ANA, *others, person("Eva"), you="eva")
    assert [each.name for each in table.bench] == ["Di", "Eva", "Bo"]
    assert [each.name for each in table.gone] == ["Cy"]
    assert evening_words.bench_line(table) == "You are on the bench. 1 person is ahead of you."


def test_equal_wins_share_a_place():
    score = [ScoreLine(name=name, won=won, played=3) for name, won in [("Ana", 2), ("Bo 2", 2), ("Cy", 1)]]
    table = view(ANA, score=score, matches=3)
    assert [row.place for row in evening_words.score_rows(table)] == [1, 1, 3]
    assert evening_words.score_line(table) == "Wins after 3 matches: Ana (2), Bo 2 (2), Cy (1)."


def test_each_change_is_told_once():
    story = [
        (view(ANA), ["You sit in seat 1, as Ana."]),
        (view(ANA, person("Bo", 1), person("Cy")), ["Bo sits in seat 2.", "Cy is on the bench."]),
        (view(ANA, person("Bo", 1, away=True), person("Cy")), ["Bo is away."]),
        (view(ANA, person("Bo", 1, away=True), person("Cy")), []),
        (view(ANA, person("Bo", 1), person("Cy")), ["Bo is back."]),
        (view(ANA, person("Bo", 1, ready=True), person("Cy")), ["Bo is ready."]),
        (view(ANA, person("Cy", 1), person("Bo", left=True)), ["Cy sits in seat 2.", "Bo leaves the table."]),
    ]
    before = EveningView()
    for after, lines in story:
        assert evening_news.news(before, after) == lines
        before = after


def test_only_the_owner_of_a_guests_node_may_give_that_seat_away():
    bo, far = person("Bo", 1), person("Cy", 1, local=False)
    assert view(ANA, bo, state="playing").may_give(bo)
    assert not view(ANA, bo).may_give(bo)
    assert not view(ANA, far, state="playing").may_give(far)
    assert not view(ANA, bo, state="playing", you="bo").may_give(bo)


def test_watchers_are_named_but_a_television_is_not():
    before = view(ANA, person("", kind="watcher"))
    after = view(ANA, person("", kind="watcher"), person("Di", kind="watcher"))
    assert (evening_words.watchers_line(before), evening_words.watchers_line(after)) == ("", "Watching: Di.")
    assert evening_news.news(before, after) == ["Di is watching."]
    assert evening_news.news(after, after) == after.bench == []


def test_standings_are_ready_to_print_and_a_name_stays_text():
    lines = [Standing(name="A\x1b[2J", games=4, score=0.75, rating=1601.6, faults=2), Standing(name="B")]
    league = evening.fold(view(ANA), Event(standings=Standings(bots=lines, played=4, planned=12)))
    first, second = evening_words.standing_rows(league)
    assert "\x1b" not in first.name and first[2:] == (4, "75%", "1602", "2 faults")
    assert second == (2, "B", 0, "", "", "")
    assert evening_words.headline(league) == "Matches played: 4 of 12."


WINNERS_STAY = {
    "options": TableOptions(start="host", rotation="winners_stay"),
    "sides": [Side(seats=[0]), Side(seats=[1])],
}


def test_the_headline_names_whoever_is_called_or_awaited_and_the_deputy_who_can_start():
    host, bo = person("Ana", kind="player", resting=True), person("Bo", 0)
    assert evening_words.headline(view(host, bo, person("Cy", 1))) == "Waiting for Bo and Cy to be ready."
    assert (
        evening_words.headline(view(host, bo, person("Cy", 1, ready=True), you="cy")) == "Waiting for Bo to be ready."
    )
    called = view(host, bo, person("Cy", 1, away=True, called=True))
    assert evening_words.headline(called) == "Cy, it is your turn to play! Wake your phone."
    deputy = person("Cy", 1, deputy=True)
    assert evening_words.headline(view(host, bo, deputy, you="bo")) == "Waiting for Cy to start."
    assert view(host, bo, deputy, you="cy").can_start


def test_only_those_present_count_as_ahead_and_a_sleeper_who_will_be_called_is_named():
    missed, asleep = person("Bo", away=True, passed_over=True), person("Cy", away=True)
    assert (
        evening_words.bench_line(view(ANA, missed, person("Di"), you="di"))
        == "You are on the bench, and next for a seat."
    )
    line = evening_words.bench_line(view(ANA, missed, asleep, person("Di"), you="di"))
    assert line == "You are on the bench. Cy is away, and is called before you."


def test_each_person_and_the_room_are_told_what_comes_next():
    people = ANA, person("Bo", 1), person("Cy"), person("Di")
    assert prospects.up_next_line(view(*people, state="playing", **WINNERS_STAY)) == "Up next: Cy."
    assert prospects.up_next_line(view(*people, **WINNERS_STAY)) == "Up next: Ana against Bo."
    assert prospects.own_next_line(view(*people, **WINNERS_STAY)) == "You play the next match, against Bo."
    assert prospects.own_next_line(view(*people, you="cy", **WINNERS_STAY)).endswith("next for a seat.")
    assert prospects.own_next_line(view(*people, state="playing", **WINNERS_STAY)) == ""


def test_joint_leaders_share_the_evening_and_a_bot_that_left_has_no_place():
    wins = [("Greedy bot", 3), ("Ana", 2), ("Bo", 2), ("Cy", 0)]
    fields = {"score": [ScoreLine(name=name, won=won, played=4) for name, won in wins], "matches": 4}
    assert prospects.finale(view(ANA, **fields)) is None
    finale = prospects.finale(view(ANA, ended=True, **fields))
    assert (finale.headline, [row.name for row in finale.podium]) == ("Ana and Bo share the evening!", ["Ana", "Bo"])


def test_a_pause_from_the_bench_is_told_as_its_askers_and_not_as_the_signing_seats():
    ana = Viewer()
    for number, (name, event) in enumerate([("Cy", "paused"), ("Di", "unpaused")], 1):
        ana.tell(evening=Evening(state="playing", bench_call=BenchCall(number=number, name=name, pause=number == 1)))
        ana.tell(**{event: {"seat": 0}})
    ana.tell(paused={"seat": 0})
    told = [line for line in ana.lines if "pause" in line]
    assert told == ["Cy paused the match.", "Di ends the pause.", "You paused the match."]
