"""Plain mode in positions that a random deal cannot be relied on to bring."""

import asyncio

import pytest

from briscola_client.plain.vocabulary import bid_in
from briscola_client.text.language import _, speaking
from briscola_node.refusal import Code
from tests.client.terminal import positions
from tests.client.view.script import ScriptedSeat, lost
from tests.client.view.words import foreign_words
from tests.seats import until


async def test_a_line_entered_while_the_last_move_is_on_its_way_does_not_play_in_the_next_turn(sit):
    seat, arrives = ScriptedSeat(), asyncio.Event()

    async def slow_move(move, turn):
        seat.moves.append((move, turn))
        await arrives.wait()

    seat.move = slow_move
    seat.ask(1, "Ac", "7o", "2b")
    ana = sit(seat)
    await ana.reads("Your turn")
    ana.type("1", "2")
    await until(lambda: seat.moves)
    seat.trick("Ac", "4c")
    seat.ask(2, "7o", "2b")
    await ana.reads("Your turn")
    arrives.set()
    await ana.reads("You typed that before your turn")
    ana.type("3")
    await until(lambda: seat.moves == [("Ac", 1), ("2b", 2)])


@pytest.mark.parametrize(
    ("line", "bid"),
    [("King!", ("K", 0)), ("3", ("3", 0)), ("12", ("K", 0)), ("two, 70", ("2", 70)), ("65", ("2", 65))]
    + [(line, None) for line in ("", "8", "king queen", "coins", "1000")],
)
def test_a_bid_is_a_rank_or_points(line, bid):
    assert bid_in(line) == bid


async def test_an_auction_and_a_call_are_typed(sit):
    seat = positions.auction()
    ana = sit(seat)
    await ana.reads("Your bid. Type pass, or bid and one of: Jack, Seven, Six, Five, Four, Two.")
    ana.type("call cups", "bid lots", "bid six")
    await ana.reads("not what you are being asked.*\nBid a rank")
    seat.tell(bid={"seat": 3, "rank": "2", "points": 61})
    seat.tell(turn={"id": 2, "decision": "bid", "legal": ["pass", "bid:2:62", "bid:2:63"]})
    await ana.reads("from 62 to 120")
    ana.type("63")
    seat.tell(bid={"seat": 0, "rank": "2", "points": 63})
    await until(lambda: len(seat.moves) == 2)
    seat.tell(turn={"id": 3, "decision": "call", "legal": ["call:o", "call:c", "call:e", "call:b"]})
    await ana.reads(r"4\. Two of clubs. You hold it")
    ana.type("call sword")
    await until(lambda: seat.moves == [("bid:6", 1), ("bid:2:63", 2), ("call:e", 3)])


async def test_signals_go_by_number_word_or_meaning_and_a_partners_come_with_their_gesture(sit):
    seat = ScriptedSeat(seats=4, sides=[[0, 2], [1, 3]], signals=True)
    seat.tell(signals_allowed={"signals": ["ace"]})
    seat.tell(signalled={"seat": 2, "signal": "load"})
    seat.tell(partner_cards={"seat": 2, "cards": ["Ae", "4b"]})
    ana = sit(seat)
    await ana.reads("Cy puffs the cheeks: A plain Ace or Three.\nCy holds the Ace of swords and the Four of clubs.")
    ana.type("signal", "signal 3", "signal ace", "signal Play low")
    await ana.reads(r"3\. King of trumps \(looks up\)")
    await ana.reads("You signal: Play low.")
    assert seat.signals == ["king", "ace", "play_low"]


async def test_what_stops_the_play_is_told_with_what_can_be_typed(sit):
    seat = ScriptedSeat()
    seat.tell(held_up={"nodes": ["Bo"]})
    seat.tell(held_up={})
    seat.ask(1, "Ac")
    seat.tell(paused={"seat": 1})
    ana = sit(seat)
    await ana.reads("(?s)Waiting to hear from Bo.*Bo paused the match.*Type continue")
    ana.type("1", "go on")
    await ana.reads("The match is paused")
    seat.tell(unpaused={"seat": 0})
    seat.ask(1, "Ac")
    await ana.reads("Your turn")
    seat.tell(deserted={"away_ms": 3 * 3_600_000})
    await ana.reads("(?s)away for 3 hours.*with no result.*type resign to give up")
    assert seat.moves == [("go_on", None)]


async def test_each_answer_to_a_lost_node_has_a_word_that_works_only_when_it_is_offered(sit):
    seat = ScriptedSeat()
    seat.tell(away={"seat": 1})
    seat.tell(evening=lost(can_void=True, can_go_on=True))
    ana = sit(seat)
    await ana.reads(r"(?s)whose network failed.*Go on with Cy \(replace Cy\).*no result \(void\).*type quit")
    ana.type("win", "wait", "replace cy", "replace", "void", "quit")
    await ana.reads("(?s)not what you are being asked.*You lose nothing by leaving")
    assert [change.choose.WhichOneof("kind") for change in seat.changes] == ["wait", "person", "bot", "void"]


async def test_a_yes_to_giving_up_for_nothing_does_not_resign_once_somebody_is_back(sit):
    seat = ScriptedSeat(room="passport", stakes={"stake": 10, "prizes": [20, 0]})
    seat.tell(deserted={"away_ms": 600_000})
    ana = sit(seat)
    await ana.reads("type resign to give up")
    ana.type("resign")
    await ana.reads("10 chips returns. Give up the match")
    seat.tell(deserted={"over": True})
    await ana.reads("Somebody is back")
    ana.type("yes")
    await ana.reads("Resign, and lose the match and your stake of 10 chips")
    assert seat.moves == []


async def test_a_league_tells_its_leaders_after_each_result_and_everybody_on_request(sit):
    ana = sit(positions.league())
    await ana.reads(r"Matches played: 66 of 132.\n(  \d\. .*22 games, 50% won, rating 1500.*\n){3}$")
    ana.type("score")
    await ana.reads(r"  12\. ")


async def test_a_first_bid_says_what_it_promises_and_the_rules_begin_with_chiamata(sit):
    ana = sit(positions.auction())
    await ana.reads(r"Jack.\nYou could call the Jack of coins, and would hold 2 trumps.\n.*61 of the 120.*\nYour bid")
    ana.type("rules")
    await ana.reads("(?s)Chiamata, for five:.*The aim:")


@pytest.mark.parametrize("language", ["es", "it"])
@pytest.mark.parametrize("position", positions.POSITIONS)
async def test_no_line_has_a_word_that_is_not_of_its_language(sit, position, language):
    seat = positions.POSITIONS[position]()
    with speaking(language):
        ana = sit(seat)
        await until(lambda: seat.all_told and ana.screen)
        if position == "standings":  # The evening is over, so plain mode tells them and takes no command.
            await asyncio.gather(ana.sitting, return_exceptions=True)
            assert ana.sitting.exception().code == Code.TABLE_CLOSED
        else:
            ana.type("table", "score", "cards", "gone", "signal", "", "rules", "help")
            await until(lambda: _("Enter alone repeats what the table is waiting for.") in ana.screen)
        assert foreign_words(ana.screen, *positions.NAMES, *positions.BENCH, positions.INVITE, seat.invite) == set()
