"""Plain mode at real tables, with a stand-in for the terminal alone."""

import asyncio
import re

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_client.plain import conversation
from briscola_client.view import pacing
from briscola_node.refusal import Refusal
from tests.client.plain.user import TURN
from tests.seats import play_out, seen, until


@pytest.mark.parametrize(
    ("settings", "cards"),
    [(Settings(seats=3, rules="italian"), 13), (Settings(seats=4), 10), (Settings(seats=4, couples=True), 10)],
    ids=["three", "four", "couples"],
)
async def test_a_round_is_played_by_naming_cards(owner, sit, settings, cards):
    ana = sit(await (await owner("Ana")).create_table("Ana", settings, bots=["random"] * (settings.seats - 1)))
    score = (await ana.plays_until(r"round is over\. Points: .*"))[0]
    assert sum(map(int, re.findall(r"\((\d+)\)", score))) == 120
    assert ana.screen.partition(score)[0].count("You play the ") == cards
    assert "no such card" not in ana.screen
    assert ("Your partner is" in ana.screen) == settings.couples


async def test_the_lobby_is_arranged_by_typing(owner, sit):
    seat = await (await owner("Ana")).create_table("Ana", Settings(seats=4))
    ana = sit(seat)
    await ana.reads(f"briscola join {seat.invite}\n")
    bo = sit(await (await owner("Bo")).join_table(seat.invite, "Bó"))
    await ana.reads("Bó sits in seat 2")
    ana.type("seat 4", "bot clever", "bot random", "remove nobody", "remove bo")
    await ana.reads("Bó leaves the table")
    with pytest.raises(Refusal, match=r"(?i)removed|took|freed"):
        await bo.sitting
    assert 'not "clever"' in ana.screen
    assert "Give a seat's number" in ana.screen
    ana.type("table")
    await ana.reads(r"  1\. Gigi \(Random\)\n  2\. \(free\)\n  3\. \(free\)\n  4\. Ana\n")
    ana.type("bot", "bot")
    await ana.reads("The match begins")


async def test_mistakes_are_explained_and_play_no_card(owner, sit):
    ana = sit(await (await owner("Ana")).create_table("Ana", bots=["random"]))
    await ana.reads(TURN)
    ana.type("4", "²", "nonsense", "say", "rematch", "resign", "1", "quit", "", "rules", "help", "cards")
    for answer in ["no such card"] + ["not a card or a command"] * 2 + ["Type your message", "has to wait"]:
        await ana.reads(answer)
    for answer in ["You stay in the match"] * 2 + ["120 points", "offer a draw", "Your cards"]:
        await ana.reads(answer)
    assert "You play" not in ana.screen


async def test_near_misses_are_taken_and_leaving_ones_own_bots_is_described_truly(owner, sit):
    settings = Settings(rules="italian", room="passport", turn_time_ms=0)
    ana = sit(await (await owner("Ana")).create_table("Ana", settings, bots=["greedy"]))
    await ana.reads(r"Ana and Rosa \(Medium\).\nYou stake 10 chips, and first place wins 20.")
    for line in ("3.", "play 3"):
        third = re.search(r"3\. (\w+ of \w+)", (await ana.reads(TURN))["hand"])[1]
        ana.type(line)
        await ana.reads(f"You play the {third}")
    await ana.reads(TURN)
    ana.type("score", "scroe", "invite", "quit", "no", "resign", "yes")
    for answer in (r"Points: Ana \(", "Did you mean: score", "briscola watch", "will wait for you", "You resigned"):
        await ana.reads(answer)
    ana.type("Rematch!")
    assert await ana.sitting


async def test_three_quick_choices_play_one_card(owner, sit):
    seat = await (await owner("Ana")).create_table("Ana")
    users = [sit(seat), sit(await (await owner("Bo")).join_table(seat.invite, "Bo"))]
    leader = users[(await seen(seat, "round_started")).hand]
    await leader.reads(TURN)
    leader.type("1", "2", "3")
    await until(lambda: leader.screen.count("It is not your turn") == 2 and "You play" in leader.screen)
    assert leader.screen.count("You play") == 1


@pytest.mark.long
async def test_a_switch_takes_the_place_of_the_card_given(owner, sit):
    ana = sit(await (await owner("Ana")).create_table("Ana", Settings(rounds=50), bots=["random"]))
    offer = await ana.plays_until(r"Switch the (?P<gave>.*) for the (?P<took>.*)\? Type yes or no")
    ana.type("ace", "cards")
    await ana.reads("Type yes or no")
    place = (await ana.reads(rf"(\d)\. {offer['gave']}"))[1]
    ana.type("yes")
    await ana.reads(f"You switch the {offer['gave']} for the {offer['took']}")
    ana.type("cards")
    await ana.reads(rf"{place}\. {offer['took']}")


async def test_two_people_chat_draw_and_play_again(owner, sit):
    seat = await (await owner("Ana")).create_table("Ana")
    users = [sit(seat), sit(await (await owner("Bo")).join_table(seat.invite, "Bo"))]
    hand = (await seen(seat, "round_started")).hand
    leader, other = users[hand], users[1 - hand]
    await leader.reads(TURN)
    leader.type("draw")
    await other.reads("Do you accept the draw")
    other.type("no")
    await leader.reads(f"The draw is declined.*\n\n{TURN}")
    leader.type("1")
    await other.reads(TURN)
    other.type("draw")
    await leader.reads("Do you accept the draw")
    leader.type("yes")
    for user in users:
        await user.reads("drawn by agreement")
    users[0].type("say [b]again?")
    await users[1].reads(re.escape("Ana says: [b]again?"))
    users[0].type("rematch")
    await users[1].reads("Ana wants a rematch")
    users[1].type("rematch")
    for next_seat in await asyncio.gather(*(user.sitting for user in users)):
        await sit(next_seat).reads("The match begins. In playing order: Ana and Bo")


async def test_the_clock_warns_once_and_then_says_that_it_played(owner, sit, monkeypatch):
    monkeypatch.setattr(conversation, "WARNING_MS", 300)
    ana = sit(await (await owner("Ana")).create_table("Ana", Settings(turn_time_ms=1200), bots=["random"]))
    before = (await ana.reads(r"(?s).*?Your time ran out\.\nThe clock plays"))[0]
    assert before.count("You have 1 second left") == 1


async def test_a_bot_plays_the_seat_on_request(owner, sit, monkeypatch):
    monkeypatch.setattr(pacing, "whole_trick_s", lambda seats: 0)
    ana = sit(await (await owner("Ana")).create_table("Ana", bots=["random"]))
    await ana.reads(TURN)
    ana.type("auto")
    await ana.reads("A bot now plays for you")
    rest = (await ana.reads("(?s).*Type rematch"))[0]
    assert rest.count("A bot plays the ") == 20
    assert "Your turn" not in rest
    assert "time ran out" not in rest


async def test_a_watcher_hears_every_card_played_and_none_held(owner, sit):
    seat = await (await owner("Ana")).create_table("Ana", bots=["random"])
    await seen(seat, "turn")
    eve = sit(await (await owner("Eve")).join_table(seat.invite, "Eve", watch=True))
    await eve.reads("Round 1")
    eve.type("cards")
    await eve.reads("You have no seat")
    await play_out(seat)
    assert await eve.sitting is None
    assert eve.screen.count(" plays the ") == 40
    assert "Your" not in eve.screen
    assert "You draw" not in eve.screen
