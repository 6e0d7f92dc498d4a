import pytest

from briscola.v1.player_pb2 import Listing
from briscola_client import preferences
from briscola_client.terminal.dialogs import Chooser
from briscola_client.text.language import _, get_language, set_language
from tests.client.terminal.screens import terminal


@pytest.mark.long
async def test_rooms_show_what_opens_them_and_a_match_in_one_shows_what_it_won(owner, tmp_path):
    ana = await owner("ana")
    before = await ana.profile()
    tourist = before.rooms[1]
    async with terminal(ana, home=tmp_path / "ana") as t:
        await t.sees("Level 1", f"Chips: {before.chips}", "✓ Passport", "✗ Luxury")
        assert f"opens at level {tourist.level}" in t.rows[t.find("✗ Tourist")[1]]
        await t.click("Play against bots")
        await t.sees("Rounds to win", "Friendly", "Easy")
        await t.press("up", "right")
        await t.sees("You stake 10 chips, and first place wins 20.")
        await t.press("right", "enter")
        await t.sees("Tourist (locked)", f"Tourist opens at level {tourist.level}")
        await t.press("left", "enter")
        await t.sees("Passport room", "to draw")
        await t.play_out()
        won = t.view.match_ended.settlement
        assert won.chips != 0
        await t.sees(f"Chips: {won.chips:+}. Experience: {won.points:+}.")
        await t.press("q")
        await t.sees(f"Chips: {before.chips + won.chips}")


async def test_name_and_language_change_at_once_and_are_remembered(owner, tmp_path):
    async with terminal(await owner("ana"), home=tmp_path / "ana") as t:
        await t.click("Name and language")
        await t.sees("English")
        await t.press(*"[b]Eva", "down", "right", "enter")
        await t.until(lambda: get_language() == "es")
        await t.sees("[b]Eva", "espadas", _("Play against bots"), _("Choose"), _("Level {level}", level=1))
    stored = preferences.load(tmp_path / "ana")
    assert (stored.name, stored.language) == ("[b]Eva", "es")


async def test_a_bad_invite_gets_a_message_and_the_home_screen_goes_on(owner, tmp_path):
    async with terminal(await owner("ana"), home=tmp_path / "ana") as t:
        await t.click("No tables found nearby")
        await t.sees("firewall")
        await t.paste("[/]nonsense")
        await t.press("enter")
        await t.sees("That did not work")
        await t.press("enter")
        await t.loses("That did not work")
        await t.press("question_mark")
        await t.sees("How to play", "11 points", "Ψ cups")


async def test_a_listed_table_is_joined_from_the_menu(owner, tmp_path, monkeypatch):
    ana, bo = await owner("ana"), await owner("bo")
    hosted = await ana.create_table("Ana")

    async def tables():
        # Multicast stays out of this test: the listing is what discovery would find.
        return [Listing(invite=hosted.invite, host="Ana", free_seats=1, table_id="a")]

    monkeypatch.setattr(bo, "tables", tables)
    async with terminal(bo, home=tmp_path / "bo", name="Bo") as t:
        await t.click("Join Ana: 1 free seat")
        await t.sees("Host: Ana", "34 to draw")


@pytest.mark.parametrize("language", ["es", "it"])
async def test_the_home_screen_the_form_and_the_lobby_fit_80_by_24_in_the_longer_languages(owner, tmp_path, language):
    set_language(language)
    async with terminal(await owner("ana"), home=tmp_path / "ana") as t:
        await t.sees(_("Name and language"), _("opens at level {level}", level=19))
        await t.click(_("Host a table"))
        await t.sees(_("Who may join"))
        for chooser in t.app.screen.query(Chooser):
            assert len(chooser.label) <= Chooser.LABEL_WIDTH
            assert max(len(label) for value, label in chooser.options) <= Chooser.VALUE_WIDTH
        await t.press("enter")
        await t.sees("briscola join")
        assert [key.label for key in t.table.key_bar() if key.label not in t.rows[-1]] == []


async def test_a_capital_q_quits(owner, tmp_path):
    async with terminal(await owner("ana"), home=tmp_path / "ana") as t:
        await t.sees("Play against bots")
        await t.press("Q")
        assert t.app._exit
