"""The first visit, the history, the review and the puzzles, at 80 by 24."""

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_client import preferences
from briscola_client.local import open_player
from briscola_client.terminal import keys
from briscola_client.terminal.app import BriscolaApp
from tests.client.terminal.screens import Terminal, terminal
from tests.node.store.matches import Game, make_home, settings, won


@pytest.fixture
def home(tmp_path):
    return make_home(tmp_path / "home")


@pytest.fixture
async def player(home):
    async with open_player(home) as player:
        yield player


@pytest.mark.long
async def test_a_first_visit_asks_a_name_and_teaches_a_round_that_is_not_counted(player, home):
    async with BriscolaApp(player, None, home=home, name="", pace=0).run_test(size=(80, 24)) as pilot:
        screen = Terminal(pilot)
        await screen.sees("The name that other players see")
        await screen.press(*"Anita", "enter")
        await screen.sees("guided round teaches it")
        await screen.press("enter")
        await screen.sees("Coach", "Each player puts")
        while not screen.view.over:
            turn, move = screen.view.turn, screen.view.advice.move
            screen.type("y" if move == "switch" else str(screen.view.hand.index(move) + 1))
            await screen.until(lambda turn=turn: screen.view.over or screen.sitting.turn not in (None, turn))
        await screen.sees("You won, with", "Play it again")
        await screen.press("q")
        await screen.sees("Play against bots")
    chosen = preferences.load(home)
    assert (chosen.name, chosen.welcomed, (await player.history()).matches) == ("Anita", True, [])


@pytest.mark.long
@pytest.mark.parametrize(("title", "result"), [("Chiamata", "You two took"), ("Couples, with signals", "You two won")])
async def test_chiamata_and_signals_each_have_a_guided_round(player, home, title, result):
    async with terminal(player, home=home) as screen:
        await screen.click("Guided round")
        await screen.click(title)
        await screen.sees("Coach")
        while await screen.my_turn() or not screen.view.over:
            advice = screen.view.advice
            await screen.pilot.pause()
            assert all(f" {number} " in screen.text for number, card in enumerate(screen.view.hand, 1) if card)
            if advice.signal:
                key = next(key for key, word in keys.SIGNALS.items() if word == advice.signal)
                await screen.sees(f"{key}.")
            elif advice.move in screen.view.hand:
                key = str(screen.view.hand.index(advice.move) + 1)
            else:
                while screen.sitting.offer.move != advice.move:
                    await screen.press("right")
                key = "y"
            screen.type(key)
            await screen.until(lambda advice=advice: screen.view.over or screen.view.advice is not advice)
        await screen.sees(result, "Play it again")


@pytest.mark.long
async def test_a_match_is_found_in_the_history_reviewed_and_tried_again(player, home):
    Game(settings(), seed=4, names=["Ana", "Zoé"]).play().save(home)
    won(1).save(home)
    async with terminal(player, home=home) as screen:
        await screen.click("History and coach")
        await screen.sees("Ana against Bo", "Ana against Zoé")
        await screen.press("enter")
        await screen.sees("ended before any card was dealt")
        await screen.press(*"ZOE")
        await screen.loses("Ana against Bo")
        await screen.press("enter")
        await screen.sees("Luck", "Your play", "Try again")
        x, y = screen.find("100%│")
        await screen.pilot.click(offset=(x + 5, y + 1))
        await screen.sees("Trick 1 ·")
        await screen.press("n", "n", "p")
        await screen.sees("Trick 2 ·")
        await screen.press("end")
        await screen.sees("The end", "the match")
        await screen.press("1", "t")
        await screen.sees("The same cards")
        await screen.press("h")
        await screen.sees("Coach", "%" if screen.view.stock else "Play")
        await screen.press("q")
        await screen.sees("Luck")
        await screen.press("escape")
        await screen.sees("ZOE", "Ana against Zoé")


@pytest.mark.long
async def test_the_rating_is_plotted_and_a_puzzle_is_set(player, home):
    for seed in range(3):
        Game(settings(), seed=seed).play().save(home)
    async with terminal(player, home=home) as screen:
        await screen.click("Rating and puzzles")
        await screen.sees("Your rating is", "match by match")
        await screen.press("p")
        await screen.sees("You went wrong")
        await screen.play()
        await screen.sees("Trumps are", "Solved so far", "Next puzzle")


async def test_an_unfinished_match_shows_its_stake_and_can_be_given_up(player, home):
    seat = await player.create_table("Ana", Settings(room="passport"), bots=["greedy"])
    async with terminal(player, seat, home=home) as screen:
        await screen.my_turn()
    await seat.leave()
    async with terminal(player, home=home) as screen:
        await screen.sees("Resume the match", "stake 10", "Give up")
        await screen.press("g")
        await screen.sees("Resign, and lose the match and your stake of 10")
        await screen.press("down", "enter")
        await screen.sees("You resigned.")
