"""A script gets the events that the release gave it, in the same order. They may have more fields."""

import pytest

from tests.release.frozen import RELEASE, load
from tests.release.outline import outline
from tests.release.scripts import SCENES


@pytest.mark.long
@pytest.mark.parametrize("scene", SCENES)
def test_a_script_gets_the_releases_events_and_its_command_exits_by_itself(nodes, scene):
    expected, found = load(RELEASE, "events", f"{scene}.json"), SCENES[scene](nodes)

    assert found.keys() == expected.keys()
    for name, old in expected.items():
        assert found[name]["events"] == old["events"], name
        assert found[name]["exit"] == old["exit"], name
        for kind, fields in old["fields"].items():
            assert set(fields.split()) - set(found[name]["fields"][kind].split()) == set(), f"{name}'s {kind}"


SEATED, WAITING = {"seated": {"seat": 0}}, {"waiting": {"what": "card"}}
TURN, OURS, THEIRS = {"turn": {"decision": "card"}}, {"played": {"seat": 0}}, {"played": {"seat": 1}}
WON, SWITCH, DRAWN = {"trick_won": {}}, {"waiting": {"what": "switch"}}, {"stock_drawn": {}}
TRICK = [SEATED, WAITING, TURN, OURS, WAITING, THEIRS, WON, DRAWN]


def test_an_outline_hides_who_led_and_who_could_switch():
    assert outline([SEATED, WAITING, THEIRS, WAITING, TURN, OURS, WON, SWITCH, DRAWN]) == outline(TRICK)


@pytest.mark.parametrize("place", range(1, len(TRICK)))
def test_an_outline_shows_an_event_that_is_missing_repeated_or_early(place):
    before, previous, event, after = TRICK[: place - 1], TRICK[place - 1], TRICK[place], TRICK[place + 1 :]
    for changed in ([previous], [previous, event, event], [event, previous]):
        assert outline([*before, *changed, *after]) != outline(TRICK)
