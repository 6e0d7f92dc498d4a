"""Every screen of a table at 80 by 24, with the longest names, in each language."""

import re
from pathlib import Path

import pytest
from textual.geometry import Region

from briscola_client import preferences
from briscola_client.terminal import cards, keys
from briscola_client.terminal.dialogs import Chooser
from briscola_client.terminal.layout import EDGES, Layout, RowLayout
from briscola_client.text.language import _, set_language
from briscola_client.view import lost_seats
from tests.client.terminal.positions import BENCH, NAMES, POSITIONS
from tests.client.terminal.screens import terminal
from tests.client.view.words import foreign_words

AT_THE_FELT = [
    "two",
    "three",
    "four",
    "couples",
    "six",
    "couples_last",
    "six_last",
    "switching",
    "auction",
    "calling",
    "called",
    "paused",
    "resuming",
]
# The keys that open a page or a dialog in each position.
OPENED = {
    "couples": "vgemoqdl?",
    "called": "v",
    "seats": "btqm",
    "lost_node": ["enter", "q"],
    "deserted": "q",
    "takeover": "r",
}


def squeezed(text):
    return "".join(text.split()).replace("▶", "")


def read(t, place):
    """What stands in a part of the felt, without its spaces and line breaks."""
    return squeezed("".join(row[place.x : place.right] for row in t.rows[1 + place.y : 1 + place.bottom]))


def plates(view):
    """Where each seat's name and score should be."""
    count = len(view.seats)
    if count not in EDGES:
        layout = RowLayout(80, 21, count, slots=len(view.hand), stock=not view.chiamata)
        return [layout.plate((seat + 2) % count) for seat in view.seats]
    ends = {"far": Region(0, 0, 80, 1), "near": Region(0, 20, 80, 1)}
    return [ends.get(edge) or Layout(80, 21, count, slots=3).plate(edge) for edge in EDGES[count]]


@pytest.fixture
def home(tmp_path):
    preferences.save(tmp_path, preferences.Preferences(mark_trumps=True, show_gone=True))
    return tmp_path


@pytest.mark.parametrize("language", ["en", "es", "it"])
@pytest.mark.parametrize("position", AT_THE_FELT)
async def test_no_name_score_trump_or_card_is_clipped_or_covered(home, position, language):
    set_language(language)
    seat = POSITIONS[position]()
    async with terminal(None, seat, home=home) as t:
        await t.settles(seat)
        view, felt = t.view, "\n".join(t.rows[1:22])
        for each, place in enumerate(plates(view)):
            side = view.side_of(each)
            assert squeezed(NAMES[each]) in read(t, place), t.text
            assert str(view.points_of(side)) in read(t, place), t.text
        for card in [*view.cards, *([view.trump] if view.stock else [])]:
            assert cards.tag(card)[0].strip() in felt, t.text
        if view.trump:
            assert _("Trumps") in felt
        assert not any("…" in row.rstrip()[-2:] and len(row.rstrip()) == 80 for row in (t.rows[0], t.rows[22]))
        assert [key.label for key in t.table.key_bar() if key.label not in t.rows[23]] == []


@pytest.mark.parametrize("language", ["en", "es", "it"])
@pytest.mark.parametrize(
    ("position", "names", "last"),
    [
        ("won", NAMES, "Leave"),
        ("lost", NAMES[:4], "Leave"),
        ("score_sheet", NAMES[:5], "Next round"),
        ("seats", NAMES + BENCH, "Leave"),
        ("league", NAMES, "Leave"),
    ],
)
async def test_results_and_lists_have_every_name_whole_on_a_row_of_its_own(home, position, names, last, language):
    set_language(language)
    seat = POSITIONS[position]()
    async with terminal(None, seat, home=home) as t:
        await t.settles(seat)
        for name in names:
            assert any(re.search(rf"[ ▶·\d] {name}  ", row) for row in t.rows[1:22]), (name, t.text)
        assert _(last) in t.text
        if position in ("won", "lost"):
            assert re.search(r"1 +2 +3 +4 +5 ", t.text)
            assert _("The deal was verified.") in t.text
        if position == "league":
            assert re.search(rf"12 {NAMES[5]}", t.text), t.text


@pytest.mark.parametrize("language", ["en", "es", "it"])
@pytest.mark.parametrize(("position", "key"), [("lost_node", "enter"), ("takeover", "r")])
async def test_a_question_about_a_lost_seat_is_shown_whole_with_every_answer(home, position, key, language):
    set_language(language)
    seat = POSITIONS[position]()
    async with terminal(None, seat, home=home) as t:
        await t.settles(seat)
        asked = lost_seats.question(t.view)
        await t.press(key)
        await t.until(lambda: t.app.screen is not t.table)
        await t.sees(*(option.label for option in asked.options))
        box = re.sub("[│┃|]", "", squeezed(t.text_of(t.app.screen.query_one(".box"))))
        assert [line for line in (asked.headline, *asked.notes) if squeezed(line) not in box] == []


@pytest.mark.parametrize("language", ["es", "it"])
@pytest.mark.parametrize("position", POSITIONS)
@pytest.mark.long
async def test_no_screen_has_a_word_that_is_not_of_its_language(home, position, language):
    set_language(language)
    seat = POSITIONS[position]()
    async with terminal(None, seat, home=home) as t:
        t.app.household.player = seat
        await t.settles(seat)
        texts, invite = [t.text], t.view.reached.invite
        for key in OPENED.get(position, ""):
            await t.press(key)
            await t.until(lambda: t.app.screen is not t.table)
            await t.pilot.pause()
            # A dialog cuts the words of the table beneath it.
            texts += [t.text_of(box) for box in t.app.screen.query(".box")] or [t.text]
            await t.press("escape")
            await t.until(lambda: t.app.screen is t.table and not t.table._asking)
    assert foreign_words("\n".join(texts), *NAMES, *BENCH, invite, "oPo") == set()


@pytest.mark.parametrize("language", ["es", "it"])
@pytest.mark.long
async def test_nor_has_the_home_screen_or_any_of_its_forms(owner, tmp_path, language):
    set_language(language)
    async with terminal(await owner("ana"), home=tmp_path / "ana") as t:
        await t.sees(_("No tables found nearby"))
        texts = [t.text]
        for entry in ("Play against bots", "Host a table", "Join with an invite", "Options", "Name and language"):
            await t.click(_(entry))
            await t.until(lambda: t.app.screen.query(".box Static"))
            await t.pilot.pause()
            texts.append(t.text_of(t.app.screen.query_one(".box")))
            for row in t.app.screen.query(Chooser):
                texts += [row.label, *(label for _value, label in row.options)]
                assert len(row.label) <= Chooser.LABEL_WIDTH
                assert max(len(label) for _value, label in row.options) <= Chooser.VALUE_WIDTH
            await t.press("escape")
            await t.until(lambda: len(t.app.screen_stack) == 2 and not t.app.screen._busy)
    assert foreign_words("\n".join(texts), "Ana") == set()


def test_the_manual_lists_every_key():
    manual = (Path(__file__).parents[3] / "docs" / "terminal.md").read_text(encoding="utf-8")
    source = (Path(keys.__file__).with_name("table.py")).read_text(encoding="utf-8")
    handled = re.findall(r'"(\w)"', "".join(re.findall(r"key (?:==|in) (\(.*?\)|\S+)", source)))
    assert len(handled) > 15
    listed = [key for keys_of_a_row, _meaning in keys.LISTED for key in keys_of_a_row.split() if len(key) == 1]
    in_tables = set(re.findall(r"`(\w)`", "".join(re.findall(r"(?m)^\|.*?\|", manual))))
    assert {*handled, *listed, *keys.SIGNALS, *keys.ANSWERS} - in_tables == set()
