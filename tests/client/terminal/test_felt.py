"""What the table shows for positions that a random deal cannot be relied on to bring."""

import pytest
from textual import events
from textual.worker import WorkerFailed

from briscola_client.text.language import _, set_language
from briscola_client.view import gate
from tests.client.terminal.screens import terminal
from tests.client.view.script import ScriptedSeat

# Pauses last until they are skipped.
FROZEN = 10_000


@pytest.mark.parametrize(("seats", "seat"), [(3, 2), (4, 1)])
async def test_the_next_player_sits_on_the_right(tmp_path, seats, seat):
    async with terminal(None, ScriptedSeat(seats=seats, seat=seat, names=["Xa", "Xb", "Xc", "Xd"]), home=tmp_path) as t:
        await t.sees("34 to draw")
        felt = t.rows[1:]
        columns = [[row.find("X" + "abcd"[(seat + step) % seats]) for row in felt] for step in (1, -1)]
        following, previous = ([column for column in found if column >= 0] for found in columns)
        assert min(following) > 40 > max(previous)


async def test_cards_keep_their_places_through_a_play_a_switch_and_a_draw(tmp_path):
    seat = ScriptedSeat()
    async with terminal(None, seat, home=tmp_path) as t:
        await t.sees("AΨ", "7●", "2♣", "K●")
        first, second, third, face_up = map(t.find, ("AΨ", "7●", "2♣", "K●"))
        seat.trick("Ac", "4c")
        seat.tell(turn={"id": 2, "decision": "switch", "switch_card": "7o", "legal": ["switch", "draw"]})
        await t.sees("Give the Seven of coins", "Keep my card")
        await t.click("Switch")
        await t.until(lambda: seat.moves == [("switch", 2)])
        seat.tell(switched={"seat": 0, "gave": "7o", "took": "Ko"})
        seat.tell(stock_drawn={"stock": 32})
        seat.tell(drew={"card": "5e"})
        await t.sees("5†", "32 to draw")
        assert list(map(t.find, ("5†", "K●", "2♣", "7●"))) == [first, second, third, face_up]


async def test_three_keys_pressed_while_the_link_is_down_play_one_card(tmp_path):
    seat = ScriptedSeat()
    seat.tell(turn={"id": 1, "decision": "card", "legal": ["Ac", "7o", "2b"]})
    async with terminal(None, seat, home=tmp_path) as t:
        await t.sees("Your turn")
        t.type("231")
        await t.press("1")
        assert seat.moves == [("7o", 1)]


async def test_a_trick_stays_on_the_table_and_no_key_plays_ahead_of_it(tmp_path):
    seat = ScriptedSeat()
    seat.trick("Ac", "4c")
    seat.tell(turn={"id": 2, "decision": "card", "legal": ["7o", "2b"]})
    async with terminal(None, seat, home=tmp_path, pace=FROZEN) as t:
        await t.until(lambda: t.view.trick.plays)
        await t.press("enter")
        await t.sees("You take the trick: 11 points.", "Ana +11", "4Ψ")
        assert "Last trick" not in t.text
        await t.press("2")
        await t.sees("Your turn", "Last trick")
        assert seat.moves == []


async def test_a_key_pressed_twice_to_skip_a_pause_does_not_play_in_the_turn_that_follows(tmp_path, monkeypatch):
    monkeypatch.setattr(gate, "GESTURE_S", 600)
    seat = ScriptedSeat()
    seat.tell(trick_won={"seat": 0, "points": 0})
    seat.ask(2, "7o", "2b")
    async with terminal(None, seat, home=tmp_path, pace=FROZEN) as t:
        await t.sees("You take the trick")
        typed_ahead = events.Key("3", "3")
        await t.press("2")
        await t.sees("Your turn")
        await t.press("2")
        t.app.post_message(typed_ahead)
        await t.press("x")
        assert seat.moves == []
        monkeypatch.setattr(gate, "GESTURE_S", 0)
        await t.press("2")
        await t.until(lambda: seat.moves == [("7o", 2)])


async def test_taking_the_seat_back_jumps_to_the_present(tmp_path):
    seat = ScriptedSeat()
    async with terminal(None, seat, home=tmp_path, pace=FROZEN) as t:
        await t.sees("34 to draw")
        await t.press("b")
        await t.sees("A bot plays for you")
        seat.trick("Ac", "4c")
        seat.tell(switched={"seat": 0, "gave": "7o", "took": "Ko"})
        seat.tell(stock_drawn={"stock": 32})
        await t.until(lambda: t.view.trick.plays)
        await t.press("b")
        await t.sees("32 to draw", "Last trick")


async def test_couples_are_scored_as_us_and_them(tmp_path):
    seat = ScriptedSeat(seats=4, sides=[[0, 2], [1, 3]])
    seat.tell(trick_won={"seat": 2, "points": 21})
    async with terminal(None, seat, home=tmp_path) as t:
        await t.sees("Us 21", "Them 0", "your partner")


async def test_the_rules_page_scrolls_by_the_page(tmp_path):
    async with terminal(None, ScriptedSeat(), home=tmp_path) as t:
        await t.sees("34 to draw")
        await t.press("?")
        await t.sees("61 always wins")
        await t.press("pagedown")
        await t.loses("The aim")


async def test_pauses_give_way_to_a_running_clock(tmp_path):
    seat = ScriptedSeat()
    seat.trick("Ac", "4c")
    seat.tell(turn={"id": 2, "decision": "card", "legal": ["7o", "2b"], "time_left_ms": 500})
    async with terminal(None, seat, home=tmp_path, pace=FROZEN) as t:
        await t.sees("Your turn", "0:0")


async def test_a_screen_that_is_far_behind_catches_up_without_pauses(tmp_path):
    seat = ScriptedSeat()
    for mine, theirs in (("Ac", "4c"), ("7o", "5c"), ("2b", "6c")):
        seat.trick(mine, theirs)
    async with terminal(None, seat, home=tmp_path, pace=FROZEN) as t:
        await t.sees("22 points")


async def test_a_round_ends_with_its_score_and_its_verified_deal(tmp_path):
    seat = ScriptedSeat(rounds=2)
    seat.tell(round_ended={"points": [59, 61], "winners": [1], "rounds_won": [0, 1]})
    cards = ["4c", "5c", "6c"]
    seat.tell(round_started={"round": 2, "trump": "3e", "cards": cards, "stock": 34, "hand_sizes": [3, 3]})
    async with terminal(None, seat, home=tmp_path, pace=FROZEN) as t:
        await t.sees("Bo wins the round.", "Bo    61", "Ana   59", "The deal was verified.")
        await t.click("Next round")
        await t.sees("Round 2", "3†", "★☆")


async def test_chat_and_the_clock_leave_a_half_typed_line_alone(tmp_path):
    seat = ScriptedSeat()
    async with terminal(None, seat, home=tmp_path) as t:
        await t.sees("34 to draw")
        t.type("c1 mo")
        await t.sees("1 mo")
        seat.tell(said={"name": "Bo", "text": "hurry"})
        seat.tell(turn={"id": 1, "decision": "card", "legal": ["Ac", "7o", "2b"], "time_left_ms": 60_000})
        await t.sees("hurry", "Your turn")
        t.type("re 2")
        await t.sees("1 more 2")
        assert seat.moves == []


async def test_escape_codes_and_markup_in_names_and_chat_show_as_text(tmp_path):
    seat = ScriptedSeat(names=["[red]\x1b[2J", "[/]"], seat=1)
    seat.tell(said={"name": "[/]", "text": "[@click=app.quit]x \x1b]0;t\x07"})
    async with terminal(None, seat, home=tmp_path, size=(160, 40)) as t:
        await t.sees(r"Host: [red]\x1b[2J", r"[/]: [@click=app.quit]x \x1b]0;t\x07")
        await t.press("l")
        await t.sees(r"[/] says: [@click=app.quit]x \x1b]0;t\x07")
        assert "\x1b" not in t.text


@pytest.mark.parametrize(("value", "coloured"), [("1", False), ("", True)])
async def test_no_color_is_honoured_unless_it_is_empty(tmp_path, monkeypatch, value, coloured):
    monkeypatch.setenv("NO_COLOR", value)
    async with terminal(None, ScriptedSeat(), home=tmp_path) as t:
        for key, words in (("x", "34 to draw"), ("m", "Let a bot play"), ("escape", "AΨ"), ("?", "The aim")):
            await t.press(key)
            await t.sees(words)
            styles = [segment.style for strip in t.strips for segment in strip if segment.style]
            colours = [colour for style in styles for colour in (style.color, style.bgcolor) if colour]
            assert any(not colour.is_default for colour in colours) == coloured, words
            if key == "m":
                cursor = [segment.text for strip in t.strips for segment in strip if segment.style.reverse]
                assert "Moves and chat so far" in "".join(cursor)


@pytest.mark.parametrize("language", ["en", "es", "it"])
async def test_the_keys_and_labels_fit_80_columns_in_every_language(tmp_path, language):
    set_language(language)
    seat = ScriptedSeat(seats=4)
    seat.tell(turn={"id": 1, "decision": "card", "legal": ["Ac", "7o", "2b"]})
    async with terminal(None, seat, home=tmp_path) as t:
        await t.sees(_("Your turn: press a card's number, or click it."), _("{n} to draw", n=34), _("Trumps"))
        assert [key.label for key in t.table.key_bar() if key.label not in t.rows[-1]] == []


async def test_a_terminal_too_small_for_cards_can_still_be_played_in(tmp_path):
    seat = ScriptedSeat()
    seat.tell(turn={"id": 1, "decision": "card", "legal": ["Ac", "7o", "2b"]})
    async with terminal(None, seat, home=tmp_path, size=(56, 14)) as t:
        await t.sees("80×24", "Your turn")
        await t.click("2♣")
        await t.until(lambda: seat.moves == [("2b", 1)])
        await t.pilot.resize_terminal(80, 24)
        await t.sees("34 to draw")


async def test_the_report_of_a_crash_holds_no_variables(tmp_path, capsys):
    seat = ScriptedSeat()
    seat.tell(turn={"id": 1, "decision": "card", "legal": ["Ac", "7o", "2b"]})

    async def crash(move, turn):
        seed = bytes(range(97, 103)).decode()
        raise RuntimeError(f"a bug, {len(seed)}")

    seat.move = crash
    with pytest.raises(WorkerFailed):
        async with terminal(None, seat, home=tmp_path) as t:
            await t.sees("Your turn")
            t.type("1")
            await t.until(lambda: t.app.return_code)
    report = capsys.readouterr().err
    assert "a bug, 6" in report
    assert "abcdef" not in report
