"""The joins between matches, as the pages of a host and her guests meet them."""

import asyncio

import pytest
from playwright.async_api import expect

from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.game_pb2 import Settings
from briscola_client import preferences
from briscola_client.local import open_player
from briscola_client.player import Refusal
from briscola_client.web import reception, serve
from briscola_node.net.invite import read_invite
from tests import evenings
from tests.client.web.pages import PLAYABLE, TELEVISION, from_menu, press, serious_faults, skip_to, take_turn
from tests.client.web.wire import secret

SEATED = ".seating .person b"


def names(evening):
    return [person and person["name"] for person in evening["seats"]]


@pytest.fixture
async def served(serving):
    return await serving()


@pytest.fixture
async def ana(served, dial):
    return await dial(served.url, secret(served.url))


@pytest.fixture
def sit(dial, served):
    async def sit(name):
        guest = await dial(served.guest_url, key=secret(served.guest_url))
        assert "result" in await guest.call("Sit", name=name)
        return guest

    return sit


async def host(page, **settings):
    assert "result" in await page.call(
        "CreateTable", name="Ana", lasting=True, settings={"turn_time_ms": 0, **settings}
    )


async def play_and_resign(host, resigner):
    await host.sees("evening", lambda evening: evening["can_start"])
    matches = host.latest("evening")["matches"]
    assert "result" in await host.call("Arrange", change={"start": True})
    await resigner.until(lambda frame: len(resigner.events("round_started")) > matches)
    assert "result" in await resigner.call("Send", move="resign")
    await host.sees("evening", lambda evening: evening["between"] and evening["matches"] > matches)


async def test_a_newcomer_gets_the_seat_of_the_one_who_left_and_everybody_is_told(ana, sit):
    await host(ana, couples=True)
    bo, cy, di = [await sit(name) for name in ("Bo", "Cy", "Di")]
    await play_and_resign(ana, bo)
    await di.call("Leave")
    await sit("Eva")
    for page in (ana, bo, cy):
        evening = await page.sees("evening", lambda evening: "Eva" in names(evening))
        assert (names(evening), evening["gone"]) == (["Ana", "Bo", "Cy", "Eva"], "Di")


async def test_guests_wait_for_a_table_and_come_along_to_the_next(ana, sit):
    bo = await sit("Bo")
    await ana.sees("doorway", lambda doorway: doorway["guests_waiting"] == ["Bo"])
    await host(ana, seats=3)
    await bo.sees("evening", lambda evening: names(evening) == ["Ana", "Bo", None])
    await ana.call("Leave")
    await bo.sees("doorway", lambda doorway: doorway["waiting"])
    await host(ana, seats=2)
    await bo.sees("evening", lambda evening: names(evening) == ["Ana", "Bo"])


async def test_a_guest_who_was_sent_away_is_not_brought_to_the_next_table(ana, sit):
    await host(ana)
    bo = await sit("Bo")
    you = (await bo.sees("evening", lambda evening: evening["you"]))["you"]
    await ana.call("Arrange", change={"remove": you["id"]})
    assert (await bo.event("closed"))["code"] == "removed"
    await ana.call("Leave")
    await host(ana, seats=3)
    await sit("Cy")
    assert names(await ana.sees("evening", lambda evening: "Cy" in names(evening))) == ["Ana", "Cy", None]


async def test_a_phone_is_shown_away_and_then_back(ana, sit, dial, served, monkeypatch):
    monkeypatch.setattr(reception, "AWAY_AFTER_S", 0)
    await host(ana)
    bo = await sit("Bo")
    await bo.socket.close()
    evening = await ana.sees("evening", lambda evening: evening["seats"][1] and evening["seats"][1]["away"])
    assert not evening["can_start"]
    await dial(served.guest_url, (await bo.welcome())["token"])
    await ana.sees("evening", lambda evening: evening["can_start"])


async def test_a_player_who_closes_the_tab_is_shown_away_and_then_back(ana, sit, dial, served, monkeypatch):
    monkeypatch.setattr(reception, "AWAY_AFTER_S", 0)
    await host(ana)
    bo = await sit("Bo")
    await ana.socket.close()
    await bo.sees("evening", lambda evening: evening["seats"][0]["away"])
    await dial(served.url, secret(served.url))
    await bo.sees("evening", lambda evening: not evening["seats"][0]["away"])


async def test_after_a_restart_a_phone_is_told_of_its_match_and_keeps_its_seat_through_a_cancel(dial, tmp_path):
    options = {"home": tmp_path, "name": "Ana", "guests": True, "listen_host": "127.0.0.1"}
    async with open_player(tmp_path) as player:
        seat = await player.create_table("Ana", Settings(turn_time_ms=0), lasting=True)
        async with serve(player, seat, **options) as served:
            bo = await dial(served.guest_url, key=secret(served.guest_url))
            await bo.call("Sit", name="Bo")
            await seat.start()
            cards, token = (await bo.event("round_started"))["cards"], (await bo.welcome())["token"]
            await bo.socket.close()
    async with open_player(tmp_path) as player, serve(player, None, **options) as served:
        bo = await dial(served.guest_url, token, secret(served.guest_url))
        await bo.sees("doorway", lambda doorway: doorway["waiting"] and doorway["kept"] == "match")
        await bo.call("Leave")
        await bo.call("Sit", name="Bo")
        ana = await dial(served.url, secret(served.url))
        await ana.call("ResumeTable")
        assert (await bo.event("round_started"))["cards"] == cards
        assert (await ana.sees("evening", lambda evening: evening["you"]))["bench"] == []
        await ana.call("Send", move="resign")
        await ana.event("match_ended")
        views = [entry["view"] for frame in ana.frames for entry in frame.get("events", []) if "view" in entry]
        assert views[-1]["result"]["can_replay"]
        for page in (ana, bo):
            await page.socket.close()


@pytest.mark.long
async def test_phones_run_an_evening_from_the_first_match_to_the_podium(browser, serving, player, monkeypatch):
    monkeypatch.setattr(reception, "AWAY_AFTER_S", 0.3)
    options = TableOptions(rotation="winners_stay")
    seat = await player.create_table("Ana", Settings(turn_time_ms=0), no_seat=True, lasting=True, options=options)
    served = await serving(seat)
    television = await browser.open(served.url, TELEVISION)
    bo, cy, di = [await browser.seat_guest(served.guest_url, name) for name in ("Bo", "Cy", "Di")]
    await television.locator(".seating button.person", has_text="Bo").click()
    await press(television, "Let Bo run the evening")
    await press(bo, "Start")
    await expect(television.locator(".up-next")).to_have_text("Up next: Di.")
    await from_menu(di, "Pause")
    await expect(cy.locator(".standstill h2")).to_have_text("Di paused the match.")
    await from_menu(television, "Go on")
    await expect(cy.locator(".standstill")).to_have_count(0)

    await di.close()  # The phone sleeps, and never wakes.
    await evenings.evening(seat, lambda table: evenings.person_in(table, "Di").away)
    await from_menu(cy, "Resign")
    await press(cy, "Resign")
    await expect(television.locator(".final-score h2")).to_have_text("Bo wins the match.")
    await expect(television.locator(".up-next")).to_have_text("Up next: Bo against Di.")
    await skip_to(cy, ".next-for-you")
    await expect(cy.locator(".next-for-you")).to_have_text("You are on the bench, and next for a seat.")
    await skip_to(bo, ".sheet .buttons")
    await press(bo, "Continue")
    await expect(bo.locator(".heading-lines h2")).to_have_text("Di, it is your turn to play! Wake your phone.")

    borrowed = await browser.seat_guest(served.guest_url, "Di")
    await expect(bo.locator(".namesake p")).to_have_text("Is Di 2 the same person as Di, on another phone?")
    await press(bo, "Yes")
    await expect(borrowed.locator(".seating .person", has_text="you").locator("b")).to_have_text("Di")
    await from_menu(television, "End the evening")
    await press(television, "End the evening")
    await expect(television.locator(".television .podium .laureates")).to_have_text(["Bo"])
    await cy.reload()
    await expect(cy.locator(".finale .party h2")).to_have_text("Bo wins the evening!")


async def test_a_guest_cannot_run_the_table_nor_learn_its_invite_and_a_stale_start_is_refused(ana, sit, player):
    await host(ana)
    bo = await sit("Bo")
    seen = await ana.sees("evening", lambda evening: evening["can_start"])
    hosts_id = seen["you"]["id"]
    for change in ({"start": True}, {"settings": {"seats": 3}}, {"remove": hosts_id}, {"close": True}):
        assert "refused" in await bo.call("Arrange", change=change)
    assert "refused" in await bo.call("Arrange", change={"place": {"person": hosts_id}})
    assert "result" in await ana.call("Arrange", change={"settings": {"rounds": 3}})
    assert (await ana.call("Arrange", change={"start": True, "edition": seen["edition"]}))["code"] == "stale_table"
    assert names(await bo.sees("evening", lambda evening: evening["settings"]["rounds"] == 3)) == ["Ana", "Bo"]
    assert (await player.open_tables())[0].invite not in str(bo.frames)


async def test_a_page_that_opens_late_gets_the_evenings_chat_and_only_the_last_match(ana, sit, dial, served):
    await host(ana)
    bo = await sit("Bo")
    await bo.call("Send", say="Good evening")
    for _ in range(3):
        await play_and_resign(ana, bo)
    late = await dial(served.url, secret(served.url))
    assert (await late.event("said"))["text"] == "Good evening"
    assert len(late.events("seated")) == 1


@pytest.mark.long
async def test_a_private_table_hosted_from_the_page_is_reached_by_its_invite_alone(browser, served, tmp_path):
    page = await browser.open(served.url)
    await press(page, "Host a table")
    await page.get_by_label("Players").select_option("6")
    await page.get_by_label("Partners may signal").check()
    await page.get_by_text("More options").click()
    await page.get_by_label("Private").check()
    assert await serious_faults(page) == []
    await press(page, "Open the table")
    await expect(page.locator(".terms")).to_contain_text("Teams of three, signals")
    invite = (await page.locator(".computers code").inner_text()).split()[-1]
    address = read_invite(invite).addresses[0]
    async with open_player(tmp_path / "bo") as bo:
        with pytest.raises(Refusal, match="private"):
            await bo.join_table(address, "Bo", lasting=True)
        await bo.join_table(invite, "Bo", lasting=True)
        await expect(page.locator(".team").last.locator("b").first).to_have_text("Bo")
    last = preferences.load(tmp_path / "ana").last_match
    assert (last.seats, last.signals) == (6, True)


@pytest.mark.long
async def test_a_seatless_host_is_a_television_that_follows_the_phones_with_no_click(browser, served):
    page = await browser.open(served.url, TELEVISION)
    await press(page, "Host a table")
    await page.get_by_label("Host without playing").check()
    await press(page, "Open the table")
    await expect(page.locator(".television .qr")).to_be_visible()
    phones = [await browser.seat_guest(served.guest_url, name) for name in ("Bo", "Cy")]
    await press(page, "Start")
    await expect(page.locator(".broadcast .who b")).to_have_text(["Bo", "Cy"])
    await from_menu(phones[0], "Resign")
    await press(phones[0], "Resign")
    for phone in phones:
        await skip_to(phone, ".sheet .buttons")
        await press(phone, "Play again")
    for phone in phones:
        await skip_to(phone, ".hand button")
        await expect(phone.locator(".sheet, .gathering")).to_have_count(0)
    await page.reload()
    await expect(page.locator(".broadcast .score-strip")).to_contain_text("Cy 1")
    await from_menu(page, "Quit")
    await expect(page.locator("dialog[open]")).to_contain_text("Your 2 guests play through this computer")


@pytest.mark.long
async def test_when_grace_runs_out_the_page_asks_and_goes_on_with_the_bench(browser, serving, player, nodes):
    seat = await player.create_table("Ana", Settings(turn_time_ms=0, grace_ms=2000), lasting=True)
    served = await serving(seat)
    page = await browser.open(served.url)
    bo = nodes.start("Bo", "join", seat.invite, "--lasting", policy=lambda node, turn: None)
    await expect(page.locator(SEATED)).to_have_text(["Ana", "Bo"])
    cy = await browser.seat_guest(served.guest_url, "Cy")
    await press(page, "Start")
    # A seat's grace runs only while the match waits for it.
    if (await asyncio.to_thread(bo.wait, "round_started"))["hand"] == 0:
        await take_turn(page)
    bo.kill()
    await expect(page.locator("dialog[open]")).to_contain_text("Bo has not come back.")
    await press(page, "Wait")
    await expect(cy.locator(".alert")).to_contain_text("Still waiting for Bo.")
    await press(page, "Choose")
    await press(page, "Go on with Cy")
    await skip_to(cy, ".hand button")
    await expect(page.locator(".far .plate")).to_contain_text("Cy")
    await expect(page.locator(".alert")).to_have_count(0)
    movers = [asyncio.create_task(skip_to(each, PLAYABLE)) for each in (page, cy)]
    done, waiting = await asyncio.wait(movers, return_when=asyncio.FIRST_COMPLETED)
    waiting.pop().cancel()
    done.pop().result()
