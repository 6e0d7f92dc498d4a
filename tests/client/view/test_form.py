"""The form for a table's settings, and that no screen lacks a field of it."""

import shutil

import pytest

from briscola.v1.evening_pb2 import Evening, TableOptions
from briscola.v1.game_pb2 import Settings
from briscola_client.plain import settings as plain
from briscola_client.preferences import LastMatch
from briscola_client.terminal.dialogs import Chooser
from briscola_client.text.language import _, speaking
from briscola_client.view import form as forms
from briscola_client.view.evening import EveningView
from briscola_client.view.form import new_table, next_match
from briscola_client.view.form_fields import Field
from briscola_client.web import serve
from briscola_node.game.settings import rules_of, with_defaults
from briscola_node.refusal import Refusal
from tests.client.plain.user import User
from tests.client.terminal.screens import terminal
from tests.client.web.pages import Browser, press
from tests.evenings import evening

WANTED = {
    "players": "couples",
    "signals": "yes",
    "rounds": "3",
    "rules": "italian",
    "room": "",
    "clock": "30",
    "rotation": "winners_stay",
    "grace": "300",
    "stand_in": "yes",
    "felt": "red",
}
SETTINGS = with_defaults(
    Settings(couples=True, signals=True, rounds=3, rules="italian", turn_time_ms=30_000, grace_ms=300_000)
)


def at_table(options=None, **settings):
    return EveningView(Evening(state="between", settings=with_defaults(Settings(**settings)), options=options))


def filled(form, **answers):
    for name, answer in answers.items():
        form.answer(name, answer)
    return form


async def in_plain_mode(player, seat, home):
    user = User(seat)
    await user.reads("Waiting for")
    for field in next_match(at_table()).fields:
        if field.name in WANTED:
            user.type(f"set {field.example.split()[0]} {WANTED[field.name] or 'friendly'}")
            await user.reads(f"{field.label}: ")
    user.sitting.cancel()


async def in_the_terminal(player, seat, home):
    async with terminal(player, seat, home=home) as t:
        await t.sees("Waiting for")
        await t.press("t")
        await t.sees("The next match", "Felt")
        for name, answer in WANTED.items():
            row = t.app.screen.query_one(f"#{name}", Chooser)
            await t.until(lambda row=row: row.display)
            row.focus()
            for _option in row.options:
                if row.value != answer:
                    await t.press("right")
        await t.press("enter")
        await t.sees("Winners stay", "Couple A")


async def on_the_page(player, seat, home):
    chromium = shutil.which("chromium") or pytest.skip("there is no chromium on PATH")
    async with serve(player, seat, home=home, name="Ana") as served, Browser.launch(chromium) as browser:
        page = await browser.open(served.url)
        await press(page, "Change the game")
        await page.get_by_text("More options").click()
        for name, answer in WANTED.items():
            control = page.locator(f"dialog [name={name}]")
            await (control.check() if answer == "yes" else control.select_option(answer))
        await press(page, "Save")
        await page.locator("dialog").wait_for(state="detached")


@pytest.mark.parametrize(
    "fill_in",
    [in_plain_mode, *(pytest.param(each, marks=pytest.mark.long) for each in (in_the_terminal, on_the_page))],
)
async def test_every_screen_can_change_every_setting_and_a_new_field_is_one_edit(owner, tmp_path, monkeypatch, fill_in):
    # No screen has heard of this field. The node has no use for it, so its note keeps the answers that it is given.
    given = set()
    felt = Field(
        name="felt",
        label="Felt",
        path="invite",
        example="felt red",
        choices=lambda filling: {"": "Green", "red": "Red"},
        note=lambda filling: given.add(filling.answers["felt"]) or "",
    )
    monkeypatch.setattr(forms, "FIELDS", (*forms.FIELDS, felt))
    assert {field.name for field in next_match(at_table()).fields} == {*WANTED, "rounds_to_play"}
    player = await owner("ana")
    seat = await player.create_table("Ana", lasting=True)
    await fill_in(player, seat, tmp_path / "ana")
    table = await evening(seat, lambda table: table.options.rotation == "winners_stay")
    assert "red" in given
    assert table.settings.stand_in == "expert"
    for name in ("seats", "couples", "signals", "rounds", "rules", "turn_time_ms", "grace_ms"):
        assert getattr(table.settings, name) == getattr(SETTINGS, name), name


@pytest.mark.parametrize("against_bots", [False, True])
def test_every_choice_in_every_game_makes_a_table_that_the_node_accepts(against_bots):
    for game in new_table(LastMatch(), (), against_bots=against_bots).rows()[0].choices:
        form = filled(new_table(LastMatch(), (), against_bots=against_bots), players=game.answer)
        for row in form.rows()[1:]:
            for choice in row.choices:
                request = filled(form, **{row.name: choice.answer}).request()
                seats = rules_of(with_defaults(request.settings)).seats
                assert len(request.bots) == (seats - 1 if against_bots else 0)


def test_a_new_players_first_match_is_a_friendly_one_against_easy():
    request = new_table(LastMatch(), (), against_bots=True).request()
    assert (request.settings.room, list(request.bots), request.settings.turn_time_ms) == ("", ["easy"], 0)


def test_rounds_to_play_do_not_become_rounds_to_win_nor_the_other_way():
    after_chiamata = LastMatch(seats=5, rules="chiamata", rounds=10)
    assert new_table(after_chiamata, (), against_bots=False).request().settings.rounds == 10
    assert filled(new_table(after_chiamata, (), against_bots=False), players="2").request().settings.rounds == 1
    form = next_match(at_table(rounds=3))
    plain.answer(form, "players 5")
    assert (form.request().settings.rules, form.request().settings.rounds) == ("chiamata", 1)


def test_only_what_was_changed_is_asked_of_the_table():
    table = at_table(TableOptions(start="full"), turn_time_ms=1500, stand_in="easy")
    assert next_match(table).changes() == []
    (change,) = filled(next_match(table), rotation="take_turns").changes()
    assert change.options == TableOptions(start="full", rotation="take_turns")
    (change,) = filled(next_match(table), rounds="2").changes()
    assert (change.settings.turn_time_ms, change.settings.stand_in) == (1500, "easy")


def test_a_last_match_that_was_edited_into_nonsense_starts_the_usual_form():
    nonsense = LastMatch(seats=-9, rounds=-1, rules="poker", room="attic", bot="nobody")
    usual = new_table(LastMatch(), (), against_bots=True)
    assert new_table(nonsense, (), against_bots=True).request() == usual.request()


@pytest.mark.parametrize(("name", "answer"), [("players", "7"), ("clock", "-1"), ("clock", "1e99"), ("deck", "red")])
def test_an_answer_that_the_form_does_not_take_is_refused(name, answer):
    with pytest.raises(Refusal):
        next_match(at_table()).answer(name, answer)


@pytest.mark.parametrize("language", ["en", "es", "it"])
def test_each_example_that_plain_mode_lists_can_be_typed(language):
    with speaking(language):
        for field in next_match(at_table()).fields:
            assert plain.answer(next_match(at_table(couples=True)), _(field.example))
        for wrong in ("colour red", "rounds", "rounds -1", "players 7", "signals maybe", "room", "clock 1e9"):
            with pytest.raises(Refusal):
                plain.answer(next_match(at_table(couples=True)), wrong)
        assert len(plain.listing(next_match(at_table(couples=True)))) == len(WANTED) - 1


def test_a_tournament_is_asked_for_only_while_the_match_has_two_sides():
    form = new_table(LastMatch(), (), against_bots=False)
    assert not form.request().options.HasField("tournament")

    for name, answer in {"room": "passport", "tournament": "knockout", "best_of": "3"}.items():
        form.answer(name, answer)
    request = form.request()
    assert (request.options.tournament.format, request.options.tournament.games, request.settings.room) == (
        "knockout",
        3,
        "",
    )

    form.answer("players", "3")
    assert not form.request().options.HasField("tournament")
