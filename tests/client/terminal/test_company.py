"""Signals, the auction, pauses and the aids, in positions that a random deal cannot be relied on to bring."""

import pytest

from briscola_client import preferences
from briscola_client.view import gate
from tests.client.terminal import positions
from tests.client.terminal.screens import terminal
from tests.client.view.script import ScriptedSeat, lost

FROZEN = 10_000


async def test_one_key_signals_and_a_partners_signal_shows_its_gesture_and_meaning(tmp_path):
    seat = ScriptedSeat(seats=4, sides=[[0, 2], [1, 3]], signals=True)
    seat.tell(signals_allowed={"signals": ["ace", "play_low"]})
    seat.tell(signalled={"seat": 2, "signal": "king"})
    async with terminal(None, seat, home=tmp_path, size=(130, 30)) as t:
        await t.sees("(°_°) K●", "Cy: (°_°) King of trumps")
        seat.tell(signalled={"seat": 2, "signal": "trump"})
        await t.sees("Cy: (°_°) King of trumps, (o_-)")
        await t.press("a")
        await t.sees("Ana: (o3o) Ace of trumps")
        await t.press("g")
        await t.sees("Play low", "shakes the head")
        await t.press("9")
        await t.until(lambda: seat.signals == ["ace", "play_low"])


@pytest.mark.parametrize(("position", "tags"), [("couples_last", ["K†", "J†"]), ("six_last", ["K†", "Q♣"])])
async def test_partners_last_cards_are_shown_until_they_are_played(tmp_path, position, tags):
    seat = positions.POSITIONS[position]()
    async with terminal(None, seat, home=tmp_path) as t:
        await t.sees("Last three tricks!", "Q†", *tags)
        seat.tell(played={"seat": 2, "card": "Qe"})
        seat.tell(trick_won={"seat": 2, "points": 3})
        seat.tell(played={"seat": 1, "card": "4o"})
        seat.tell(trick_won={"seat": 1, "points": 0})
        await t.loses("Q†")
        await t.sees(*tags)


async def test_with_six_seats_the_next_player_is_on_the_right(tmp_path):
    seat = ScriptedSeat(seats=6, seat=5, names=["Xa", "Xb", "Xc", "Xd", "Xe", "Xf"], sides=[[0, 2, 4], [1, 3, 5]])
    async with terminal(None, seat, home=tmp_path) as t:
        await t.sees("Xf", "your partner")
        assert t.rows[2].split() == ["Xd", "Xe", "Xf", "Xa", "Xb", "Xc"]


async def test_a_bid_is_picked_with_the_arrows_and_a_call_warns_of_playing_alone(tmp_path):
    seat = positions.auction()
    async with terminal(None, seat, home=tmp_path) as t:
        await t.sees("◀  Jack  ▶", "passed", "Queen")
        await t.press("1", "enter", "left", "right", "right")
        await t.sees("◀  Six  ▶")
        await t.press("y")
        seat.tell(bid={"seat": 3, "rank": "2", "points": 61})
        legal = ["pass", *(f"bid:2:{points}" for points in range(62, 121))]
        seat.tell(turn={"id": 2, "decision": "bid", "legal": legal})
        await t.sees("◀  Two, 62  ▶")
        await t.press("up")
        await t.click("Change")
        await t.sees("◀  Two, 68  ▶")
        await t.press("y")
        seat.tell(bid={"seat": 0, "rank": "2", "points": 68})
        seat.tell(turn={"id": 3, "decision": "call", "legal": ["call:o", "call:c", "call:e", "call:b"]})
        await t.sees("◀  Two of coins  ▶", "secret partner")
        await t.press("n", "up")
        await t.sees("◀  Two of clubs  ▶", "you would play alone")
        await t.press("y")
        await t.until(lambda: seat.moves == [("bid:6", 1), ("bid:2:68", 2), ("call:b", 3)])


async def test_the_partner_is_named_only_when_the_called_card_is_played(tmp_path):
    seat = ScriptedSeat(seats=5, names=["Ana", "Bo", "Cy", "Di", "Ed"], rules="chiamata", cards=positions.EIGHT)
    seat.tell(bid={"seat": 1, "rank": "3", "points": 61})
    seat.tell(called={"seat": 1, "card": "3o"})
    async with terminal(None, seat, home=tmp_path) as t:
        await t.sees("caller", "needs 61")
        assert "partner" not in t.text
        seat.tell(played={"seat": 3, "card": "3o"})
        seat.tell(partner_revealed={"seat": 3, "caller": 1})
        seat.tell(trick_won={"seat": 3, "points": 10})
        await t.sees("Di is Bo's", "10 of 61")
        seat.ask(4, *positions.EIGHT)
        await t.sees("Your turn")
        await t.press("8")
        await t.until(lambda: seat.moves == [("2b", 4)])


@pytest.mark.parametrize("how", ["key", "click"])
async def test_nothing_meant_for_a_dialog_plays_in_a_turn_that_came_behind_it(tmp_path, monkeypatch, how):
    seat = ScriptedSeat()
    async with terminal(None, seat, home=tmp_path) as t:
        await t.sees("34 to draw")
        card = t.find("7●")
        await t.press("m")
        await t.sees("Options")
        seat.ask(1, "Ac", "7o", "2b")
        await t.until(lambda: t.sitting.turn)
        early = t.stamped(how, "2", card)
        await t.press("escape")
        await t.sees("Your turn", "7●")
        await t.deliver(early)
        assert seat.moves == []
        monkeypatch.setattr(gate, "GESTURE_S", 0)
        await t.deliver(t.stamped(how, "2", card))
        await t.until(lambda: seat.moves == [("7o", 1)])


async def test_a_double_click_that_skips_a_pause_plays_no_card(tmp_path, monkeypatch):
    monkeypatch.setattr(gate, "GESTURE_S", 600)
    seat = ScriptedSeat()
    seat.tell(trick_won={"seat": 0, "points": 0})
    seat.ask(2, "Ac", "7o", "2b")
    async with terminal(None, seat, home=tmp_path, pace=FROZEN) as t:
        await t.sees("You take the trick")
        await t.click("7●")
        await t.sees("Your turn")
        await t.click("7●")
        await t.pilot.pause()
        assert seat.moves == []


async def test_the_aids_a_hidden_score_and_the_speed_are_chosen_and_remembered(tmp_path):
    seat = ScriptedSeat()
    seat.trick("Ac", "3o", winner=1)
    async with terminal(None, seat, home=tmp_path) as t:
        await t.sees("11 points", "1 trick")
        assert "Gone" not in t.text
        await t.press("o")
        await t.sees("Speed of play")
        await t.press("right", "down", "down", "right", "down", "right", "down", "right", "enter")
        await t.sees("Gone: trumps 3 · Aces Ψ · Threes ●", "2 trump", "1 trick")
        assert "points" not in t.text
        await t.press("v")
        await t.sees("Trumps gone", "+11 points")
        assert t.find("Ana")[0] < t.find("Bo")[0]
        await t.press("v")
        seat.tell(round_ended={"points": [50, 70], "winners": [1], "rounds_won": [0, 1]})
        await t.sees("70", "50")
    kept = preferences.load(tmp_path)
    assert (kept.speed, kept.hide_score, kept.mark_trumps, kept.show_gone) == ("fast", True, True, True)


@pytest.mark.parametrize(("muted", "solo", "rings"), [(False, False, 2), (False, True, 1), (True, False, 0)])
async def test_the_bell_rings_for_a_turn_in_company_and_for_a_win(tmp_path, monkeypatch, muted, solo, rings):
    preferences.save(tmp_path, preferences.Preferences(muted=muted))
    seat, rung = ScriptedSeat(waits=solo), []
    async with terminal(None, seat, home=tmp_path) as t:
        monkeypatch.setattr(t.app, "bell", lambda: rung.append(1))
        seat.ask(1, "Ac")
        seat.ask(1, "Ac")
        await t.sees("Your turn")
        seat.tell(match_ended={"reason": "resigned", "winners": [0], "at_fault": [1], "resigned": [1]})
        await t.sees("You win the match!", "★ ★ ★")
        assert len(rung) == rings


@pytest.mark.parametrize("seats", [4, 6])
async def test_each_bot_has_its_own_name_and_face_with_its_level(tmp_path, seats):
    names = ["Ana", "Easy bot", "Greedy bot", "Expert bot", "Medium bot", "Hard bot"]
    async with terminal(None, ScriptedSeat(seats=seats, names=names), home=tmp_path) as t:
        await t.sees("(^o^) Nico", "[o_o] Rosa", "{ò_ó} Ettore", "Easy", "Medium", "Hard")


async def test_a_bid_says_what_it_promises_and_the_rules_open_at_chiamata(tmp_path):
    async with terminal(None, positions.auction(), home=tmp_path) as t:
        await t.sees("You could call the Jack of coins, and would hold 2 trumps.", "61 of the 120 points")
        await t.press("?")
        await t.sees("Chiamata, for five", "Everybody gets eight cards")


async def test_the_sheet_has_each_rounds_caller_partner_card_and_points(tmp_path):
    async with terminal(None, positions.score_sheet(), home=tmp_path) as t:
        await t.sees("◆+2 ◆+2", "◇+1 ◇+1", "QΨ  QΨ", "70  70", "61  61", "◆ caller", "Next round")


async def test_no_other_clock_runs_while_a_lost_node_is_awaited(tmp_path):
    seat = ScriptedSeat(seats=3)
    seat.tell(waiting={"seats": [2], "what": "card", "time_left_ms": 599_000})
    async with terminal(None, seat, home=tmp_path) as t:
        await t.sees("9:")
        seat.tell(away={"seat": 1, "time_left_ms": 119_000})
        await t.sees("away 1:")
        assert "9:" not in t.text


async def test_caps_lock_changes_no_key_and_a_typed_line_keeps_its_capitals(tmp_path):
    async with terminal(None, ScriptedSeat(), home=tmp_path) as t:
        await t.sees("34 to draw")
        for key, title in (("L", "Moves and chat so far"), ("V", "The last trick, and")):
            await t.press(key)
            await t.sees(title)
            await t.press(key)
            await t.loses(title)
        await t.press("C", "O", "K")
        await t.until(lambda: t.table._chat.value == "OK")


async def test_what_stops_the_play_is_said_and_so_is_who_made_a_move(tmp_path):
    seat = ScriptedSeat()
    async with terminal(None, seat, home=tmp_path) as t:
        seat.tell(held_up={"nodes": ["Bo"]})
        await t.sees("Waiting to hear from Bo…")
        seat.tell(held_up={})
        seat.tell(played_for={"seat": 1, "by": "clock"})
        seat.tell(played={"seat": 1, "card": "4c"})
        await t.sees("by the clock", "Bo's time ran out.")
        seat.tell(pause_asked={"seat": 1, "awaited": [0]})
        await t.sees("Bo asks for a pause.")
        await t.press("n")
        await t.press("p")
        seat.tell(paused={"seat": 1})
        await t.sees("Bo paused the match.", "safe to close")
        await t.click("Play on")
        await t.until(lambda: [move for move, _turn in seat.moves] == ["go_on", "pause", "go_on"])
        seat.tell(unpaused={"seat": 0})
        seat.tell(waiting={"seats": [1], "what": "card", "time_left_ms": 59_000})
        seat.tell(deserted={"away_ms": 600_000, "may_have_ended": True})
        await t.sees("Nobody else is at the table", "10 minutes")
        assert "0:5" not in t.text
        await t.press("q")
        await t.sees("no result", "Wait", "resume later")
        await t.click("Give up")
        await t.until(lambda: seat.moves[-1] == ("resign", None))


async def test_a_pause_that_awaits_a_node_has_no_second_play_on_and_ends_with_no_result(tmp_path):
    seat = ScriptedSeat(room="passport", stakes={"stake": 10, "prizes": [20, 0]})
    async with terminal(None, seat, home=tmp_path) as t:
        await t.sees("Trumps")
        await t.press("q")
        await t.sees("Resign, and lose 10 chips")
        await t.press("escape")
        seat.tell(paused={"seat": 1, "awaited": [1]})
        await t.sees("Play goes on when Bo is back.")
        await t.press("p")
        assert "Play on" not in t.text
        seat.tell(evening=lost(can_void=True))
        await t.click("Choose what to do")
        await t.click("End with no result")
        await t.until(lambda: seat.changes)
        assert seat.changes[0].choose.void and seat.moves == []
