"""Tournaments of people, at nodes in the test's own process."""

import pytest

from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.game_pb2 import Settings
from briscola.v1.tournament_pb2 import Latecomers, Replacement, Ruling, TournamentPlan, Walkover
from briscola_client.local import open_player
from briscola_client.player import Seat
from briscola_node.refusal import Code, Refusal
from briscola_node.service.tables.tournaments import escort, side_match
from tests.evenings import Listener, evening
from tests.seats import seen, tables_of, until


def hold(player, form="knockout", settings=None, **plan):
    options = TableOptions(tournament=TournamentPlan(format=form, break_ms=0, **plan))
    return player.create_table("Org", settings, no_seat=True, options=options, go_on=True)


async def guests(host, *names, playing=True):
    return [Listener(await host.add_guest(name), playing=playing) for name in names]


async def id_of(listener):
    return (await evening(listener.seat)).you


async def refused(call):
    with pytest.raises(Refusal) as refusal:
        await call
    return refusal.value.code


def final(seat):
    return seen(seat, "standings", lambda standings: standings.final)


async def test_one_ticket_takes_a_guest_and_another_nodes_player_to_each_match_and_back(owner, monkeypatch):
    monkeypatch.setattr(escort, "RESULT_S", 0)
    host = await hold(await owner("Org"), "round_robin", games=1)
    phones = await guests(host, "Root", "Root")
    laptop = Listener(await (await owner("Laptop")).join_table(host.invite, "Root", enter=True))

    await host.start()

    assert sorted((line.name, line.games) for line in (await final(laptop.seat)).bots) == [
        (name, 2) for name in ("Root", "Root 2", "Root 3")
    ]
    for person, name in zip([*phones, laptop], ("Root", "Root 2", "Root 3"), strict=True):
        await until(lambda person=person: len(person.seen("match_ended")) == 2 and person.seen("returned"))
        assert [seated.names[seated.seat] for seated in person.seen("seated")] == [name] * 2
    assert not phones[0].seen("match_ended")[0].record


async def test_couples_choose_each_other_and_a_watcher_sees_no_hand(owner):
    host = await hold(await owner("Org"), settings=Settings(couples=True))
    ana, bo, cy = await guests(host, "Ana", "Bo", "Cy", playing=False)
    await ana.seat.choose_partner(await id_of(cy))
    assert await refused(host.start()) is Code.NOT_READY
    await host.place(None, wait=True)  # The organiser plays too.
    await host.start()
    seated = await ana.wait("seated")
    assert seated.names[(seated.seat + 2) % 4] == "Cy"

    television = Listener(await host.add_guest("", watch=True))
    afar = Listener(await (await owner("Afar")).join_table(host.invite, "Afar", watch=True))
    for watcher in (television, afar):
        await seen(watcher.seat, "tournament", lambda told: any(one.playing for one in told.pairings))
        await watcher.seat.watch(1)
        assert not (await watcher.wait("round_started")).cards
    assert await refused(ana.seat.watch(1)) is Code.MATCH_STARTED
    await television.seat.watch(0)
    await television.wait("returned")

    for person in (ana, bo, cy, Listener(host)):
        await person.play_on()
    assert (await afar.wait("match_ended")).reason == "played"
    assert not (afar.seen("turn") or afar.seen("drew") or television.seen("match_ended"))


async def test_a_new_phone_takes_over_a_dead_ones_cards_and_name(owner):
    host = await hold(await owner("Org"))
    ana, bo = await guests(host, "Ana", "Bo", playing=False)
    await host.start()
    cards = (await ana.wait("round_started")).cards
    await ana.seat.set_away(True)
    await bo.wait("paused")
    (spare,) = await guests(host, "Ana")
    ruling = Ruling(replace=Replacement(person=await id_of(ana), by=await id_of(spare)))

    assert await refused(spare.seat.rule(ruling)) is Code.NOT_ALLOWED
    await host.rule(ruling)

    assert (await spare.wait("round_started")).cards == cards
    assert (await ana.wait("closed")).code == Code.REMOVED
    assert await refused(host.rule(ruling)) is Code.NOT_FOUND
    await bo.play_on()
    assert sorted(line.name for line in (await final(host)).bots) == ["Ana", "Bo"]
    assert [one.name for one in (await evening(spare.seat)).people] == ["Org", "Ana"]


async def test_the_organiser_pauses_admits_awards_and_withdraws(owner):
    org = await owner("Org")
    host = await hold(org)
    phones = await guests(host, "Ana", "Bo", "Cy", playing=False)
    await host.start()
    assert await refused(host.start()) is Code.MATCH_STARTED
    await until(lambda: sum(bool(one.seen("round_started")) for one in phones) == 2)
    player = next(one for one in phones if one.seen("seated"))

    await host.rule(Ruling(pause=True))
    await player.wait("paused")
    di, eva = await guests(host, "Di", "Eva", playing=False)
    await host.rule(Ruling(admit=Latecomers(people=[await id_of(di)])))
    assert await refused(host.rule(Ruling(admit=Latecomers(people=[await id_of(eva)])))) is Code.MATCH_STARTED
    await host.rule(Ruling(pause=False))
    await player.wait("unpaused")
    await di.wait("seated")
    pairing = (await host.tournament()).pairings[1]
    await host.rule(Ruling(walkover=Walkover(pairing=2, winner=pairing.sides[0].entrant)))
    assert (await player.wait("match_ended")).reason == "abandoned"
    await host.rule(Ruling(withdraw=await id_of(di)))
    await host.rule(Ruling(call_off=True))

    await final(eva.seat)
    kinds = [decision.kind for decision in (await host.tournament()).decisions]
    assert kinds == ["paused", "admitted", "resumed", "walkover", "withdrawn", "called_off"]
    assert await refused(host.rule(Ruling(pause=True))) is Code.MATCH_OVER
    await until(lambda: len(tables_of(org)) == 1)
    assert await org.service.node.resources.storage.resumable() == []


async def test_a_keeper_that_restarts_goes_on_with_the_same_cards_and_tickets(tmp_path):
    async with open_player(tmp_path / "Org", stay=False) as org:
        host = await hold(org, "swiss", games=2)
        phones = await guests(host, "Ana", "Bo", "Cy", "Di", playing=False)
        await host.start()
        matches = [(await phone.wait("seated")).match_id for phone in phones]
        await host.leave()

    async with open_player(tmp_path / "Org", stay=False) as org:
        assert await org.unfinished() == []
        host = await hold(org, "swiss", games=2)
        phones = [Listener(Seat(org.service, phone.seat)) for phone in phones]

        assert {line.games for line in (await final(host)).bots} == {2}
        assert [phone.seen("seated")[0].match_id for phone in phones] == matches


@pytest.mark.long
async def test_a_match_that_finished_while_the_keeper_was_away_counts(owner, tmp_path):
    async with open_player(tmp_path / "Org", stay=False) as org:
        host, (address,) = await hold(org, entrants=2), org.service.node.addresses
        laptops = [await (await owner(name)).join_table(host.invite, name, enter=True) for name in ("Ana", "Bo")]
        people = [Listener(seat, playing=False) for seat in laptops]
        await seen(host, "tournament", lambda told: any(one.playing for one in told.pairings))
        for person in people:
            await person.wait("round_started")
    for person in people:
        await person.play_on()
    ending = await people[0].wait("match_ended")

    async with open_player(tmp_path / "Org", address, stay=False) as org:
        await hold(org, entrants=2)
        standings = await final(laptops[0])

    (seated,) = people[0].seen("seated")
    assert (standings.played, standings.bots[0].name) == (1, seated.names[ending.winners[0]])


@pytest.mark.long
async def test_no_clock_forfeits_a_person_whose_node_is_gone(owner, tmp_path, monkeypatch):
    monkeypatch.setattr(side_match, "LEAST_PATIENCE_S", 0.5)
    host = await hold(await owner("Org"), settings=Settings(grace_ms=1000), entrants=2)
    ana = Listener(await (await owner("Ana")).join_table(host.invite, "Ana", enter=True))
    async with open_player(tmp_path / "Bo", stay=False) as laptop:
        bo = Listener(await laptop.join_table(host.invite, "Bo", enter=True), playing=False)
        await bo.wait("round_started")
    await ana.wait("grace_over")

    bo = Listener(await (await owner("Bo")).resume())

    assert [line.forfeits for line in (await final(host)).bots] == [0, 0]
    assert [(await person.wait("match_ended")).reason for person in (ana, bo)] == ["played", "played"]
    assert len(ana.seen("seated")) == 1
