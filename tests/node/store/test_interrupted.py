"""However a continued match's parts come and go, its home counts one match, and `verify` shows it whole."""

import json
from dataclasses import replace

import pytest

from briscola_node.store.home import INTERRUPTED, record_path
from briscola_node.store.interrupted import Interrupted
from briscola_node.store.ledger import Ledger
from tests.node.match.scenes import finish, interrupted
from tests.nodes import run
from tests.simulation.plan import Plan
from tests.simulation.sequel import next_part
from tests.simulation.world import World


@pytest.fixture(scope="module")
def parts():
    """Ana's signer, and her verdicts of a match that went on without Bo."""
    world = interrupted(lambda **plan: World(Plan(real=True, **plan)))
    finish(sequel := next_part(world))
    return world.nodes[0].signer, world.nodes[0].verdict, sequel.nodes[0].verdict


def history(home, signer):
    listed = Ledger(home, signer.key).history()
    assert not listed.problems
    return [(match.reason, tuple(match.rounds_won)) for match in listed.matches]


@pytest.mark.long
def test_the_parts_become_one_record_and_one_match_in_the_history(tmp_path, parts):
    signer, first, last = parts
    files = Interrupted(tmp_path, signer)

    files.keep(first)
    files.tidy([first.charter.match_id])
    assert history(tmp_path, signer) == []
    files.finish(last)

    assert history(tmp_path, signer) == [("played", last.ending.rounds_won)]
    assert not any((tmp_path / INTERRUPTED).iterdir())
    path = record_path(tmp_path, last.charter.match_id)
    told = json.loads(run("verify", path, "--json").stdout)
    assert (told["proved"], told["earlier_parts"]) == (True, [first.charter.match_id.hex()])
    assert "Bo was claimed to be absent in round 2, and Stand-in 1 took that seat." in run("verify", path).stdout


@pytest.mark.parametrize("how", ["the table says so", "its charter is not signed", "the node crashes"])
def test_a_part_that_nothing_goes_on_from_becomes_the_record(tmp_path, parts, how):
    signer, first, _ = parts
    files = Interrupted(tmp_path, signer)
    files.keep(first)

    if how == "the table says so":
        files.finish(replace(first, lost_seats=()))
    elif how == "its charter is not signed":
        files.end_with(first.charter.match_id)
    else:
        files.tidy([])

    assert history(tmp_path, signer) == [("absent", first.ending.rounds_won)]
    assert not any((tmp_path / INTERRUPTED).iterdir())


@pytest.mark.parametrize("damaged", [False, True])
def test_without_its_first_part_a_record_is_sound_and_says_what_it_cannot_prove(tmp_path, parts, damaged):
    signer, first, last = parts
    files = Interrupted(tmp_path, signer)
    if damaged:
        files.keep(first)
        files.path(first.charter.match_id).write_bytes(b"briscola record 1\n")

    files.finish(last)

    told = json.loads(run("verify", record_path(tmp_path, last.charter.match_id), "--json").stdout)
    assert (told["sound"], told["proved"], told["earlier_parts_missing"]) == (True, False, 1)
