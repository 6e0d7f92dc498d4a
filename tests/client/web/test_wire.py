"""The listeners as a plain HTTP client on loopback sees them: above all, what they refuse."""

import asyncio
import contextlib
import json
import re
import shutil
import sys
from urllib.parse import urlsplit

import aiohttp
import pytest

from briscola.v1.game_pb2 import Settings
from briscola_client.web import files, qr_text, serve, server, strangers
from briscola_client.web.files import STATIC
from briscola_node.rules.cards import CARDS
from scripts.draw_deck.__main__ import deck
from tests.client.web.wire import cards_in, origin, secret

OWNERS_CALLS = [
    *("CreateTable", "JoinTable", "ResumeTable", "ListTables", "ListUnfinished", "GetProfile", "ListHistory"),
    *("GetReplay", "AddBot", "AddGuest", "FreeSeat", "Prefer", "Quit", "LetPhonesIn", "TurnPhonesOff"),
    *("FillForm", "SendForm"),
]


@pytest.fixture
async def seat(player):
    return await player.create_table("Ana", Settings(seats=3, turn_time_ms=0), private=True)


@pytest.fixture
async def served(serving, seat):
    return await serving(seat)


@pytest.fixture
def sit(dial, served):
    async def sit(name):
        guest = await dial(served.guest_url, key=secret(served.guest_url))
        assert "result" in await guest.call("Sit", name=name)
        return guest

    return sit


async def test_each_listener_sends_nothing_to_a_token_that_is_not_its_own(served, dial, sit, seat, player):
    guests_token = (await (await sit("Bo")).welcome())["token"]
    wrong = ["", "wrong", "ñ\ud800", seat.token, player.token]
    tries = [(served.url, token) for token in (*wrong, guests_token, secret(served.guest_url))]
    tries += [(served.guest_url, token) for token in (*wrong, secret(served.url))]
    for url, token in tries:
        wire = await dial(url, token, key=token)
        assert await wire.welcome() is None
        assert (wire.frames, wire.socket.close_code) == ([], 4401)
    assert (await (await dial(served.url, secret(served.url))).welcome())["guest"] is False
    assert (await (await dial(served.guest_url, guests_token)).welcome())["guest"] is True


async def test_a_guest_has_none_of_the_owners_calls_even_with_the_owners_token(sit, player, seat):
    guest = await sit("Bo")
    for method in OWNERS_CALLS:
        assert (await guest.call(method, token=player.token))["refused"] == "This page cannot do that."
    await guest.call("Send", token=seat.token, say="hello")
    assert (await guest.event("said"))["name"] == "Bo"
    assert seat.invite not in json.dumps(guest.frames)


async def test_the_doors_key_alone_shows_nothing_of_a_match_and_each_guest_sees_one_hand(served, dial, sit):
    guests = [await sit("Bo"), await sit("Cy")]
    hands = [(await guest.event("round_started"))["cards"] for guest in guests]
    assert [len(hand) for hand in hands] == [3, 3]
    for guest, other in zip(guests, reversed(hands), strict=True):
        assert cards_in(guest.frames).isdisjoint(other)
    late = await dial(served.guest_url, key=secret(served.guest_url))
    assert "refused" in await late.call("Sit", name="Di")
    assert (await late.call("Send", say="hello"))["refused"] == "You are not at a table."
    assert [frame["events"] for frame in late.frames if "events" in frame] == [[]]


async def test_two_taps_on_sit_down_take_one_seat(served, dial):
    guest = await dial(served.guest_url, key=secret(served.guest_url))
    await guest.socket.send_json({"id": -1, "call": "Sit", "fields": {"name": "Bo"}})
    assert (await guest.call("Sit", name="Bo"))["refused"] == "Leave your table first."
    await guest.event("lobby")
    assert [occupant["name"] for occupant in guest.events("lobby")[-1]["occupants"]] == ["Ana", "Bo"]


async def test_another_host_name_or_origin_is_refused(served, http):
    for url in (served.url, served.guest_url):
        port = urlsplit(url).port
        for headers in ({"Host": f"rebound.example:{port}"}, {"Origin": "http://other.example"}, {"Origin": "null"}):
            async with http.get(origin(url), headers=headers) as response:
                assert response.status == 403
        for other in (None, "http://other.example", "http://127.0.0.1:1"):
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await http.ws_connect(f"{origin(url)}/socket", origin=other)


async def test_only_the_pages_own_files_are_served_and_under_a_strict_policy(served, http):
    async with http.get(origin(served.guest_url)) as response:
        policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "script-src 'self';" in policy and "unsafe" not in policy
    async with http.get(origin(served.guest_url), headers={"If-None-Match": response.headers["ETag"]}) as response:
        assert response.status == 304
    for path in ("/..%2fserver.py", "/js/..%2f..%2fserver.py", "/js/", "/words/xx.json"):
        async with http.get(origin(served.guest_url) + path) as response:
            assert response.status == 404


async def test_the_pages_code_is_kept_for_good_under_a_path_that_changes_with_it(served, http, tmp_path, monkeypatch):
    async with http.get(origin(served.guest_url)) as response:
        assert response.headers["Cache-Control"] == "no-cache"
        sheet, script = re.findall(r'"(\w{16}/[^"]+)"', await response.text())
    async with http.get(f"{origin(served.guest_url)}/{sheet}") as response:
        assert "immutable" in response.headers["Cache-Control"] and response.headers["Content-Encoding"]
        styles = await response.read()
    assert all(path.read_bytes() in styles for path in (files.STATIC / "css").iterdir())

    monkeypatch.setattr(files, "STATIC", shutil.copytree(files.STATIC, tmp_path / "static"))
    assert f"/{script}" in files.files.__wrapped__()
    (files.STATIC / "js" / "table" / "hand.js").write_text("// Changed.")
    assert f"/{script}" not in files.files.__wrapped__()


async def test_bad_fields_are_refused_and_the_page_goes_on(sit):
    guest = await sit("Bo")
    for fields in ({"turn": -1}, {"move": 7}, {"say": ["x"]}, {"say": "\ud800"}, {"other": 1}, {"say": "x" * 1000}):
        assert "refused" in await guest.call("Send", **fields)
    assert "refused" in await guest.call("Send", **{"\ud800": 1})
    assert "refused" in await guest.call("SetAutopilot", autopilot={"bot": "exec:true"})
    assert "result" in await guest.call("ChangeSeat", seat=2)


@pytest.mark.parametrize(
    ("message", "code"), [("x" * 9000, 1009), ("[" * 8000, 4400), ("{}", 4400)], ids=["long", "deep", "empty"]
)
async def test_an_unreadable_or_oversized_message_closes_the_socket_and_keeps_the_seat(
    served, sit, dial, message, code
):
    guest = await sit("Bo")
    await guest.socket.send_str(message)
    await guest.until(lambda frame: False)
    assert guest.socket.close_code == code
    back = await dial(served.guest_url, (await guest.welcome())["token"])
    assert (await back.event("lobby"))["seat"] == 1


@pytest.mark.parametrize(("call", "fields", "burst"), [("Ping", {}, 59), ("Send", {"say": "hello"}, 5)])
async def test_a_flood_is_refused_after_its_first_burst(sit, call, fields, burst):
    guest = await sit("Bo")
    for number in range(1000, 1000 + burst + 20):
        await guest.socket.send_json({"id": number, "call": call, "fields": fields})
    refusal = await guest.until(lambda frame: "refused" in frame)
    assert refusal["refused"] == "That is too much at once. Wait a moment."
    assert refusal["id"] >= 1000 + burst
    await guest.socket.close()


async def test_one_address_can_hold_only_so_many_sockets(served, dial):
    wires = [await dial(served.guest_url, key=secret(served.guest_url)) for _ in range(16)]
    with pytest.raises(aiohttp.WSServerHandshakeError, match="429"):
        await dial(served.guest_url, key=secret(served.guest_url))
    await asyncio.gather(*(wire.socket.close() for wire in wires))


async def until_closed(reader):
    with contextlib.suppress(ConnectionError):
        await reader.read()


@pytest.mark.parametrize("said", ["", "GET / HTTP/1.1\r\nHo", "GET / HTTP/1.1\r\nHost: 127.0.0.1:1\r\n\r\n"])
async def test_a_silent_connection_is_closed_and_a_seated_page_is_not(served, sit, stack, monkeypatch, said):
    guest = await sit("Bo")
    monkeypatch.setattr(strangers, "SILENT_S", 0.1)
    for url in (served.url, served.guest_url):
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        stack.callback(writer.close)
        writer.write(said.encode())
        await asyncio.wait_for(until_closed(reader), 10)
    assert "result" in await guest.call("Ping")


@pytest.mark.parametrize("limit", ["MOST", "MOST_AN_ADDRESS"])
async def test_silent_connections_past_the_limit_make_way_for_a_guest(served, sit, stack, monkeypatch, limit):
    monkeypatch.setattr(strangers, limit, 3)
    monkeypatch.setattr(strangers, "SILENT_S", 600)
    early, readers = await sit("Bo"), []
    for _ in range(8):
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(served.guest_url).port)
        stack.callback(writer.close)
        readers.append(reader)
    await asyncio.wait_for(asyncio.gather(*map(until_closed, readers[:5])), 10)
    assert not any(reader.at_eof() for reader in readers[5:])
    await sit("Cy")
    assert "result" in await early.call("Ping")


async def test_the_guestbook_is_private_and_a_damaged_one_is_replaced(serving, tmp_path):
    path = tmp_path / "ana" / "guests.json"
    path.write_text('{"version": 1, "port": "eighty", "tick')
    served = await serving()
    link = {"port": urlsplit(served.guest_url).port, "key": secret(served.guest_url)}
    assert json.loads(path.read_text()) == {"version": 1, **link, "tickets": {}, "names": {}}
    assert sys.platform == "win32" or path.stat().st_mode & 0o777 == 0o600


async def test_serving_goes_on_while_a_page_is_open_and_ends_after_the_last(player, dial, tmp_path, monkeypatch):
    monkeypatch.setattr(server, "LINGER_S", 0)
    seat = await player.create_table("Ana", private=True, bots=["random"])
    async with serve(player, seat, home=tmp_path, name="Ana") as served:
        assert served.guest_url == ""
        finished = asyncio.create_task(served.finished())
        page = await dial(served.url, secret(served.url))
        await page.event("round_started")
        await page.call("Send", move="resign")
        await page.event("match_ended")
        assert "result" in await page.call("GetProfile")
        assert not finished.done()
        await page.socket.close()
        await finished


def test_the_terminals_qr_code_fits_80_by_24():
    lines = qr_text("http://192.168.178.123:54321/#abcdefghij").splitlines()
    assert len(lines) <= 18 and max(map(len, lines)) <= 40
    assert set("".join(lines)) == set(" ▀▄█")


def test_the_shipped_deck_is_the_one_that_the_script_draws():
    shipped = {path.name: path.read_text(encoding="utf-8") for path in (STATIC / "deck").iterdir()}
    assert shipped == deck()
    assert len({shipped[f"{card}.svg"] for card in CARDS}) == 40


async def test_a_practice_match_resumed_from_the_page_gets_its_bots_back(nodes, dial):
    ana = nodes.start("Ana", "play", policy=lambda node, turn: None)
    await asyncio.to_thread(ana.wait, "turn")
    ana.kill()
    url = (await asyncio.to_thread(nodes.start("Ana", "--web").wait, "web"))["url"]
    page = await dial(url, secret(url))
    assert "result" in await page.call("ResumeTable")
    async with asyncio.timeout(30):
        await page.call("Send", move=(await page.event("turn"))["legal"][0])
        assert await page.event("trick_won")
        await page.call("SetAutopilot", autopilot={"bot": "random"})
        assert await page.event("stock_drawn")
