"""Six seats with signals, and Chiamata, between real processes."""

import json

import pytest

from tests.nodes import finish_together, mover, run, until_played

pytestmark = pytest.mark.long


def seated(nodes, seats, *flags, **options):
    host = nodes.start("P0", "host", *flags, **options)
    table = [host, *(nodes.start(f"P{number}", "join", host.invite, **options) for number in range(1, seats))]
    return sorted(table, key=lambda node: node.seat)


def test_six_nodes_signal_and_show_their_last_cards_to_their_own_side_through_a_restart(nodes):
    table = seated(nodes, 6, "--seats", 6, "--signals", policy=until_played(8))
    mover(table)

    table[1].send(signal="play_load")

    assert [table[seat].wait("signalled") for seat in (3, 5)] == [{"seat": 1, "signal": "play_load"}] * 2
    table[4].kill()
    table[4] = nodes.start(table[4].name, "resume")
    for node in table:
        node.play_on()
    endings = finish_together(*table)
    assert endings[0]["winners"] in ([0, 2, 4], [1, 3, 5])
    assert [bool(node.seen("signalled")) for node in table] == [False, False, False, True, False, True]
    for seat, node in enumerate(table):
        last = {one: {card["card"] for card in node.seen("played")[-18:] if card["seat"] == one} for one in range(6)}
        partners = [one for one in range(seat % 2, 6, 2) if one != seat]
        assert {shown["seat"]: set(shown["cards"]) for shown in node.seen("partner_cards")} == {
            one: last[one] for one in partners
        }
    assert json.loads(run("verify", "--json", endings[0]["record"]).stdout)["proved"]


def test_five_nodes_play_chiamata_and_verify_gives_the_totals(nodes):
    table = seated(nodes, 5, "--rules", "chiamata", "--rounds", 2)

    endings = finish_together(*table)

    totals = [sum(scores) for scores in zip(*(ended["scores"] for ended in table[0].seen("round_ended")), strict=True)]
    told = json.loads(run("verify", "--json", endings[3]["record"]).stdout)
    assert told["totals"] == endings[0]["totals"] == totals
    assert told["winners"] == [seat for seat, total in enumerate(totals) if total == max(totals)]
