"""What makes the table more than a diagram: sound, piles, aids and a win, and the choices that it remembers."""

import re

import pytest
from playwright.async_api import expect

from briscola_client import preferences
from briscola_client.view import pacing
from tests.client.view.script import ScriptedSeat
from tests.client.web.pages import DESKTOP, PHONE, PLAYABLE, hand, press, skip_to
from tests.client.web.scenes import BOTS, match_over, midway

# Counts what reaches the loudspeaker and the motor.
LISTEN = """window.heard = { tones: 0, buzzes: 0 };
const { start } = OscillatorNode.prototype;
OscillatorNode.prototype.start = function (...when) { heard.tones++; start.apply(this, when); };
navigator.vibrate = () => heard.buzzes++;
void 0;  // Playwright would call a function that the script ended with."""
NOTE_WAKING = """const { resume } = AudioContext.prototype;
AudioContext.prototype.resume = function () { window.awake = resume.call(this); };
void 0;"""
LOUDEST = """async () => {
  const peaks = {};
  for (const [name, make] of Object.entries((await moduleAt("table/sound.js")).SOUNDS)) {
    const context = new OfflineAudioContext(1, 3 * 22050, 22050);
    make(context);
    const samples = (await context.startRendering()).getChannelData(0);
    peaks[name] = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  }
  return peaks;
}"""


@pytest.fixture
def show(browser, serving):
    async def show(seat, device=PHONE, **options):
        page = await browser.open((await serving(seat)).url, device, **options)
        await page.locator(".felt").wait_for()
        return page

    return show


async def choose(page, label):
    await press(page, "Menu")
    box = page.get_by_label(label).last
    await box.set_checked(not await box.is_checked())
    await press(page, "Close")


@pytest.mark.long
async def test_a_turn_sounds_and_vibrates_until_one_switch_mutes_both(show, tmp_path):
    seat = ScriptedSeat()
    page = await show(seat)
    peaks = await page.evaluate(LOUDEST)
    assert peaks.keys() >= {"card", "trick", "turn", "win"}
    assert all(0.02 < peak < 1 for peak in peaks.values()), peaks

    await page.evaluate(LISTEN)
    await page.evaluate(NOTE_WAKING)
    await page.locator(".bar h1").tap()
    await page.evaluate("awake")
    seat.ask(1, "Ac")
    await skip_to(page, PLAYABLE)
    assert await page.evaluate("heard") == {"tones": 2, "buzzes": 1}
    await choose(page, "Sound and vibration")
    await expect(page.locator(".icon.sound")).to_have_attribute("aria-pressed", "false")
    seat.trick("Ac", "4c")
    seat.ask(2, "7o", "2b")
    await skip_to(page, f".hand button:last-child{PLAYABLE.removeprefix('.hand button')}")
    assert await page.evaluate("heard") == {"tones": 2, "buzzes": 1}
    assert preferences.load(tmp_path / "ana").muted


@pytest.mark.long
async def test_no_sound_is_saved_up_while_the_audio_is_suspended(show):
    seat = ScriptedSeat()
    page = await show(seat)
    await page.evaluate(LISTEN)
    await page.evaluate("AudioContext.prototype.resume = function () { window.asleep = this.suspend(); }; void 0")
    await page.locator(".bar h1").tap()
    await page.evaluate("asleep")
    seat.ask(1, "Ac")
    await skip_to(page, PLAYABLE)
    assert await page.evaluate("heard") == {"tones": 0, "buzzes": 1}


@pytest.mark.long
async def test_tricks_pile_up_and_the_last_can_be_enlarged_to_see_who_played_what(show):
    seat = ScriptedSeat()
    seat.trick("Ac", "4c")
    seat.trick("7o", "5c")
    seat.trick("2b", "Ab", winner=1)
    page = await show(seat)
    await expect(page.locator(".near .pile")).to_have_accessible_name("2 tricks taken")
    await expect(page.locator(".far .pile img")).to_have_count(1)
    await page.locator(".last button").tap()
    await expect(page.locator("dialog li")).to_have_text(["Ana", "Bo"])
    await expect(page.locator("dialog .took img")).to_have_accessible_name("Ace of clubs")
    await expect(page.locator("dialog")).to_contain_text("Bo takes the trick: 11 points.")


@pytest.mark.long
async def test_the_aids_and_a_hidden_score_take_effect_at_once_and_are_remembered(show, serving):
    seat = ScriptedSeat()
    seat.trick("2b", "Ao", winner=1)
    page = await show(seat)
    await expect(page.locator(".far .points")).to_have_text("11")
    await expect(page.locator(".marks b, .gone-strip button")).to_have_count(0)
    for label in ("each card's points", "Mark my trumps", "are gone", "Hide the score"):
        await choose(page, label)
    await expect(page.locator(".points")).to_have_count(0)
    assert await hand(page) == ["Ace of cups, 11 points", "Seven of coins, 0 points, a trump", "No card"]
    gone = "Trumps gone: Ace of coins. Aces gone: Ace of coins. Threes gone: none."
    await expect(page.locator(".gone-strip button")).to_have_accessible_name(gone)
    seat.tell(round_ended={"points": [50, 70], "winners": [1], "rounds_won": [0, 1]})
    await expect(page.locator(".far .points")).to_have_text("70")

    await page.goto((await serving(ScriptedSeat())).url)
    await expect(page.locator(".hand .worth")).to_have_text(["11", "0", "0"])
    await expect(page.locator(".points")).to_have_count(0)


@pytest.mark.long
async def test_the_chosen_speed_sets_how_long_a_trick_lies_on_the_table(show, tmp_path):
    seat = ScriptedSeat()
    page = await show(seat)
    await press(page, "Menu")
    await page.get_by_label("Speed of play").select_option("slow")
    await press(page, "Close")
    await page.evaluate("""() => {
      const wait = setTimeout;
      window.pauses = [];
      window.setTimeout = (action, ms) => (pauses.push(Math.round(ms)), wait(action, ms));
    }""")
    seat.trick("Ac", "4c")
    await page.locator(".last button").wait_for()
    assert round(
        1000 * (pacing.TRICK_S + 2 * pacing.TRICK_PER_CARD_S) * preferences.SPEEDS["slow"]
    ) in await page.evaluate("pauses")
    assert preferences.load(tmp_path / "ana").speed == "slow"


@pytest.mark.long
async def test_the_last_three_tricks_are_cued(show):
    seat = ScriptedSeat()
    page = await show(seat)
    await expect(page.locator(".cue")).to_be_empty()
    seat.tell(stock_drawn={"stock": 0})
    await expect(page.locator(".cue")).to_have_text("Last three tricks!")


@pytest.mark.long
async def test_a_solo_game_has_the_whole_window_and_a_face_for_each_bot(show):
    page = await show(midway(4, solo=True, names=BOTS), DESKTOP)
    assert (await page.locator(".stage").bounding_box())["width"] == DESKTOP["viewport"]["width"]
    for edge, name, level in (("right", "Nico", "Easy"), ("far", "Rosa", "Medium"), ("left", "Ettore", "Hard")):
        await expect(page.locator(f".seat.{edge} .face")).to_have_attribute("src", f"faces/{level.lower()}-1.svg")
        await expect(page.locator(f".seat.{edge} .who > *")).to_have_text([name, level])


@pytest.mark.parametrize("winner", [0, 1])
@pytest.mark.long
async def test_a_result_lists_every_round_and_only_a_win_is_celebrated(show, winner):
    page = await show(match_over(2, rounds=3, winners=(winner,)), reduced_motion="no-preference")
    await expect(page.locator(".sheet thead th")).to_have_text(["Round", "1", "2", "3", "Wins"])
    own, other = [await row.locator("td").all_inner_texts() for row in await page.locator(".sheet tbody tr").all()]
    assert [int(ours) + int(theirs) for ours, theirs in zip(own[:3], other[:3], strict=True)] == [120] * 3
    await expect(page.locator(".victory .confetti")).to_have_count(1 - winner)
    await expect(page.locator(".sheet h2")).to_have_text(re.compile("wins the match" if winner else "You win"))
