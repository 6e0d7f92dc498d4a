"""The built-in bots' names and faces, and what a bid in Chiamata is said to promise."""

import pytest

from briscola_client.terminal import faces
from briscola_client.view import cast, chiamata, evening, evening_words
from briscola_client.view.results import round_lines
from briscola_node.names import unique_name
from briscola_node.table.calls import STAND_INS
from tests.client.view.script import Viewer

HAND = ["Ao", "3o", "Qo", "Kc", "2c", "2o", "2e", "2b"]


def test_no_two_bots_that_can_share_a_table_have_one_name_or_one_face():
    signed = []
    for kind in STAND_INS * 6:
        signed.append(unique_name(f"{kind.capitalize()} bot", signed))
    bots = list(map(cast.character, signed))
    assert len({bot.name for bot in bots}) == len(set(map(faces.of_bot, bots))) == len(signed)
    assert cast.character("Greedy bot 7").name == "Rosa 2"


def test_a_bot_is_the_same_at_the_table_in_the_list_of_people_and_in_the_score():
    ana = Viewer(names=["Ana", "Greedy bot"])
    people = [{"id": "b", "name": "Greedy bot", "kind": "bot", "seat": 1}]
    ana.tell(evening={"state": "playing", "people": people, "score": [{"name": "Greedy bot", "person": "b"}]})
    assert "The match begins. In playing order: Ana and Rosa (Medium)." in ana.lines
    assert ana.view.name(1) == evening_words.score_rows(ana.view.evening)[0].name == "Rosa"
    assert evening.name_of(ana.view.evening.present[0]) == "Rosa (Medium)"


def test_a_person_or_a_program_keeps_its_name_and_is_told_apart_from_a_bot():
    view = Viewer(seats=3, names=["Rosa", "Greedy bot", "my bot"]).view
    assert list(map(view.name, view.seats)) == ["Rosa", "Rosa (Medium)", "my bot"]
    assert cast.introduced("Greedy bot", "player") == "Greedy bot"


@pytest.mark.parametrize(
    ("move", "call", "duty"),
    [
        ("bid:K", "the King of coins, and would hold 4 trumps", "whoever holds it must take 61 of"),
        ("bid:A", "the Ace of cups, and would hold 2 trumps", "whoever holds it must take 61 of"),
        ("bid:2:70", "the Two of coins, and would hold 4 trumps", "must take 70 of the 120 points alone"),
    ],
)
def test_a_bid_is_explained_with_the_longest_suit_that_would_bring_a_partner(move, call, duty):
    lines = chiamata.promise_lines(Viewer(seats=5, names=list("ABCDE"), rules="chiamata", cards=HAND).view, move)
    assert call in lines[0]
    assert duty in lines[1]


def test_the_sheet_in_words_has_each_rounds_contract():
    ana = Viewer(seats=5, names=list("ABCDE"), rules="chiamata", cards=HAND)
    contract = {"caller": 3, "partner": 0, "card": "Qc", "promised": 61, "taken": 70}
    ana.tell(round_ended={"points": [24] * 5, "winners": [0, 3], "scores": [1, -1, -1, 2, -1], "contract": contract})
    assert round_lines(ana.view)[0].endswith("The called card was the Queen of cups. D and A took 70 and needed 61.")
