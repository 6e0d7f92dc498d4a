"""Calls for a client that keeps no state, and for a league's host."""

import getpass

import pytest

from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.events_pb2 import Standings
from briscola_client.player import Seat
from briscola_node.refusal import Code, Refusal
from tests.evenings import bench_in, evening, person_in
from tests.seats import play_out, seen


@pytest.mark.parametrize("lasting", [False, True])
async def test_a_lost_ticket_is_found_and_its_view_is_enough_to_play_on(owner, lasting):
    ana = await owner("Ana")
    lost = await ana.create_table("Ana", lasting=lasting)
    (table,) = await ana.open_tables()
    seat = Seat(ana.service, table.clients[0].ticket)
    assert (table.state, table.lasting, seat.token, seat.invite) == ("between", lasting, lost.token, lost.invite)
    assert [occupant.name for occupant in (await seat.view()).lobby.occupants] == ["Ana"]

    await seat.add_bot("random")
    if lasting:
        await seat.start()
    turn, view = await seen(seat, "turn"), await seat.view()
    assert (view.view.id, view.view.legal, view.view.cards) == (turn.id, turn.legal, turn.cards)
    assert (view.HasField("lobby"), view.seated.match_id) == (False, (await ana.open_tables())[0].match_id)
    ending = (await play_out(seat))[-1].match_ended
    view = await seat.view()
    assert (view.match_ended, view.HasField("waiting")) == (ending, False)


@pytest.mark.parametrize(
    ("saved", "name"), [('\ufeff{"name": " Iñaki "}', "Iñaki"), ('{"name": 3,}', "Zoe"), ("[]", "Zoe"), (None, "Zoe")]
)
async def test_a_name_defaults_to_the_saved_one_or_the_login(owner, tmp_path, monkeypatch, saved, name):
    monkeypatch.setattr(getpass, "getuser", lambda: "zoe")
    player = await owner("home")
    if saved:
        (tmp_path / "home" / "preferences.json").write_text(saved, encoding="utf-8")

    assert (await seen(await player.create_table(""), "table")).host == name


async def test_a_leagues_host_summons_people_to_a_side_table_that_admits_nobody_else(owner):
    host = await (await owner("Ana")).create_table(
        "Ana", no_seat=True, lasting=True, options=TableOptions(start="league")
    )
    await host.post_standings(Standings(planned=3))
    players = {name: await owner(name) for name in ("Bo", "Cy", "Di")}
    places = {name: await player.join_table(host.invite, name) for name, player in players.items()}
    await places["Bo"].set_ready()
    table = await evening(host, lambda table: person_in(table, "Bo").ready)
    assert (bench_in(table), person_in(table, "Cy").ready) == (["Ana", "Bo", "Cy", "Di"], False)
    assert (await seen(places["Di"], "standings")).planned == 3

    pair = [person_in(table, name).id for name in ("Cy", "Bo")]
    with pytest.raises(Refusal, match="Only the host"):
        await places["Bo"].open_side_match(pair)
    side, summons = (
        await host.open_side_match(pair),
        {name: await seen(places[name], "summoned") for name in ("Bo", "Cy")},
    )
    with pytest.raises(Refusal) as refused:
        await players["Di"].join_table(summons["Bo"].invite, "Di")
    assert refused.value.code == Code.TABLE_PRIVATE
    for name, summoned in summons.items():
        await players[name].join_table(summoned.invite, name, seat=summoned.seat)
    assert (await seen(side, "seated")).names == ["Cy", "Bo"]
