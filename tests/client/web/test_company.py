"""Signals, six seats and Chiamata, played out on phones against a real node. No frame may give a secret away."""

import json
from copy import deepcopy

import pytest
from playwright.async_api import expect

from briscola.v1.game_pb2 import Settings
from briscola_client import preferences
from briscola_client.view.signals import WORDS
from briscola_node.rules.cards import CARDS, card_name
from tests.client.web.pages import PHONE, PLAYABLE, SHEET, SIDEWAYS, calmly, press, skip_to
from tests.client.web.scenes import asked, forced_bid, match_over
from tests.seats import until

NAMES = ["Ana", "Bo", "Cy", "Di", "Eva", "Flo"]
CHOICE = f"{PLAYABLE}, .prompt.asking button"


@pytest.fixture
def gather(browser, player, serving):
    """Ana's phone and her guests', in the order of their seats."""

    async def gather(settings):
        served = await serving(await player.create_table("Ana", settings))
        phones = [await browser.open(served.url, PHONE)]
        for name in NAMES[1 : settings.seats]:
            phones.append(await browser.seat_guest(served.guest_url, name, SIDEWAYS if name == "Cy" else PHONE))
        return phones

    return gather


def entries(page):
    return [entry for frame in page.received for entry in frame.get("events", [])]


def events(page, kind):
    return [entry["event"][kind] for entry in entries(page) if entry["kind"] == kind]


def cards_in(value):
    text = json.dumps(value)
    return {card for card in CARDS if f'"{card}"' in text or card_name(card) in text}


def leaks(page, may_see):
    """The cards that a page was told of while they were neither public nor among those that its seat may see."""
    known, leaked = set(may_see), set()
    for frame in deepcopy(page.received):
        for entry in frame.get("events", []):
            event = entry["event"].get(entry["kind"], {})
            if entry["kind"] in ("played", "switched", "called"):
                known |= cards_in(event)
            elif entry["kind"] == "round_started":
                known.add(event.get("trump"))
            for view in (entry[name] for name in ("view", "passing") if name in entry):
                # The aid lists every trump, Ace and Three, and a bidder or caller is shown cards to call.
                view["gone"] = [group["gone"] for group in view["gone"]]
                if view["chiamata"] and view["turn"] and view["turn"]["decision"] in ("bid", "call"):
                    view["chiamata"]["offers"] = []
            leaked |= cards_in(entry) - known
        leaked |= cards_in({**frame, "events": []})
    return leaked


def played_by(page, seat):
    """Every card that the seat ever held, going by the end of the round."""
    gave = {switch["gave"] for switch in events(page, "switched") if switch["seat"] == seat}
    return gave | {play["card"] for play in events(page, "played") if play["seat"] == seat}


def open_turn(page):
    views = [entry["view"] for entry in entries(page) if "view" in entry]
    turn = views[-1]["turn"] if views else None
    return turn["id"] if turn and turn["id"] != getattr(page, "answered", None) else None


async def play_in_turn(phones, done=lambda: False):
    """Until the match is over, or `done` holds while a turn is open."""
    while True:
        await until(lambda: any(map(open_turn, phones)) or events(phones[0], "match_ended"))
        if done() or not (page := next(filter(open_turn, phones), None)):
            return
        page.answered = open_turn(page)
        await skip_to(page, CHOICE)
        # Near its corner, which is in sight even where eight cards overlap.
        await (await calmly(page.locator(CHOICE).first)).tap(position={"x": 14, "y": 20})


@pytest.mark.long
@pytest.mark.timeout(900)
async def test_five_phones_finish_chiamata_and_none_is_told_who_the_partner_is(gather):
    phones = await gather(Settings(rules="chiamata", seats=5, turn_time_ms=0))
    await until(lambda: any(events(page, "turn") for page in phones))
    first = next(seat for seat, page in enumerate(phones) if events(page, "turn"))
    order = [phones[(first + step) % 5] for step in range(5)]
    for page, word in zip(order, ("Ace", "Jack", "Pass", "Pass", "Pass"), strict=True):
        await skip_to(page, ".auction button")
        while word != "Pass" and await page.locator(".auction output").inner_text() != word:
            await (await calmly(page.get_by_role("button", name="A weaker card"))).click()
        await (await calmly(page.locator(".auction .pass" if word == "Pass" else ".auction .primary"))).tap()
    await skip_to(order[0], ".auction .pass")
    await order[0].keyboard.press("n")
    caller = (first + 1) % 5
    await skip_to(phones[caller], ".calls")
    with_partner = phones[caller].locator(".calls button:not(:has(small))")
    await (with_partner if await with_partner.count() else phones[caller].locator(".calls button")).first.tap()
    await until(lambda: all(events(page, "called") for page in phones))
    await play_in_turn(phones)

    (revealed,) = events(phones[0], "partner_revealed")
    partner = revealed["seat"]
    for seat, page in enumerate(phones):
        await skip_to(page, SHEET)
        (ended,) = events(page, "round_ended")
        await expect(page.locator(".sheet .sum")).to_have_text([f"{score:+}" for score in ended["scores"]])
        told = entries(page)
        before = told[: next(at for at, entry in enumerate(told) if entry["kind"] == "partner_revealed")]
        views = [entry[name] for entry in before for name in ("view", "passing") if name in entry]
        if seat == partner:
            assert any(view["chiamata"] and view["chiamata"]["news"] for view in views)
        else:
            assert "secret partner" not in json.dumps(before)
            assert all("partner" not in entry["event"].get("turn", {}) for entry in before)
            for view in (view for view in views if view["chiamata"]):
                assert set(view["chiamata"]["callers"]) <= {caller}
                assert not any(view["chiamata"][field] for field in ("news", "progress", "sides_known"))
                assert not any(each["partner"] or each["role"] in ("partner", "alone") for each in view["seats"])
                assert all(len(side["seats"]) == 1 for side in view["sides"])
        await expect(page.locator(".plate .role", has_text="alone" if partner == caller else "partner")).to_have_count(
            1
        )
        assert len(played_by(page, seat)) == 8
        assert leaks(page, played_by(page, seat)) == set()
        assert leaks(page, set()), "the check must notice the seat's own cards"


@pytest.mark.long
@pytest.mark.timeout(900)
async def test_six_phones_finish_a_match_and_signals_and_last_cards_reach_partners_alone(gather):
    phones = await gather(Settings(seats=6, signals=True, turn_time_ms=0))
    ana, bo, cy = phones[:3]
    await play_in_turn(phones, lambda: events(ana, "signals_allowed"))
    for page in (ana, bo, cy):
        await skip_to(page, ".signals button")
    await ana.get_by_role("button", name="Play a trump").tap()
    await skip_to(cy, '.plate .face[src="faces/play_trump.svg"]')
    await expect(cy.locator(".meaning")).to_have_text("Play a trump")
    await press(bo, "All signals")
    await bo.locator("dialog").get_by_role("button", name="King of trumps").tap()
    await cy.keyboard.press("9")
    await until(lambda: [len(events(page, "signalled")) for page in phones] == [2, 1] * 3)

    await play_in_turn(phones, lambda: len(events(ana, "partner_cards")) == 2)
    await skip_to(ana, ".on-left .face-up")
    await expect(ana.locator(".board .face-up")).to_have_count(2)
    await play_in_turn(phones)

    for seat, page in enumerate(phones):
        await skip_to(page, SHEET)
        own = [{"play_trump", "play_low"}, {"king"}][seat % 2]
        for view in (entry[name] for entry in entries(page) for name in ("view", "passing") if name in entry):
            view["signals"] = None  # The buttons, which are the same whatever anybody has sent.
        for turn in events(page, "turn"):
            turn.pop("signals_allowed", None)
        told = json.dumps([entry for entry in entries(page) if entry["kind"] != "signals_allowed"])
        assert {word for word in WORDS if f'"signal": "{word}"' in told or f'"word": "{word}"' in told} == own
        shown = events(page, "partner_cards")
        assert {each["seat"] for each in shown} == set(range(seat % 2, 6, 2)) - {seat}
        for each in shown:
            assert len(each["cards"]) == 3
            assert set(each["cards"]) <= played_by(page, each["seat"])
        assert leaks(page, played_by(page, seat) | cards_in(shown)) == set()


@pytest.mark.long
async def test_points_are_bid_in_steps(browser, serving):
    scene = asked(5, "bid:2:")
    lowest = int(scene.round.turn().legal[1].rpartition(":")[2])
    page = await browser.open((await serving(scene)).url, PHONE)
    await skip_to(page, ".stepper")
    await expect(page.locator(PLAYABLE)).to_have_count(0)
    for step in ("−5", "+5", "+5", "−1"):
        await press(page, step)
    await press(page, "Bid")
    await until(lambda: [move for move, _turn in scene.moves] == [f"bid:2:{lowest + 9}"])


@pytest.mark.long
async def test_a_first_auction_explains_each_bid_against_the_hand_and_later_ones_take_one_tap(
    browser, serving, tmp_path
):
    scene = forced_bid()
    hand = scene.round.turn().cards
    page = await browser.open((await serving(scene)).url, PHONE)
    await skip_to(page, ".promise")
    await expect(page.locator(".prompt")).to_have_text("The others have passed, so you must bid.")
    await press(page, "A weaker card")
    shown = await page.locator(".promise img").get_attribute("alt")
    called = next(card for card in CARDS if card_name(card) == shown)
    trumps = [card for card in hand if card[1] == called[1]]
    assert called[0] == "3" and called not in hand
    await expect(page.locator(".promise")).to_contain_text(f"the {shown}, and would hold {len(trumps)} trump")
    await expect(page.locator(".promise")).to_contain_text("61 of the 120 points")
    await expect(page.locator(".near .hand .card:not(.dimmed)")).to_have_count(len(trumps))
    await page.keyboard.press("?")
    await expect(page.locator(".rules section h3").first).to_have_text("Chiamata, for five")
    await page.keyboard.press("Escape")
    await press(page, "Bid")
    await until(lambda: [move for move, _turn in scene.moves] == ["bid:3"])
    scene.round.answer("bid:3")
    scene.round.answer("call:o")
    await skip_to(page, ".trump:not(.gone)")
    await until(lambda: preferences.load(tmp_path / "ana").knows_auction)

    await page.goto((await serving(forced_bid())).url)
    await skip_to(page, ".bids")
    await press(page, "What a bid promises")
    await expect(page.locator(".promise")).to_be_visible()


@pytest.mark.long
async def test_the_sheet_has_each_rounds_caller_partner_card_and_points(browser, serving):
    page = await browser.open((await serving(match_over(5, rounds=3))).url, PHONE)
    await skip_to(page, SHEET)
    contracts = [ended["contract"] for ended in events(page, "round_ended")]
    assert len(contracts) == 3
    for column, contract in enumerate(contracts, 2):
        cells = page.locator(f".sheet tr > td:nth-child({column})")
        *scores, _card, points = await cells.all_inner_texts()
        marks = {contract["partner"]: "◇", contract["caller"]: "◆"}
        assert {seat: score[0] for seat, score in enumerate(scores) if score[0] in "◆◇"} == marks
        assert points == f"{contract['taken']}/{contract['promised']}"
        assert card_name(contract["card"]) in await cells.locator(".called").get_attribute("aria-label")
