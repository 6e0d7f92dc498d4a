"""What a dishonest node does to the messages that it sends. Each lie changes a state in place."""

import contextlib

from google.protobuf.message import DecodeError

from briscola.v1.evening_pb2 import Choose
from briscola.v1.game_pb2 import Settings
from briscola.v1.keeping_pb2 import CallEnded, MatchCall
from briscola.v1.transcript_pb2 import Charter, Continuation
from briscola_node.game.settings import with_defaults
from briscola_node.store.rooms import stakes_for
from briscola_node.versions import CHARTER_VERSION, CONTINUED


def settings(**wanted):
    made = with_defaults(Settings(**wanted))
    made.stakes.CopyFrom(stakes_for(made))
    return made


def _raise_stake(old):
    old.room = "passport"
    old.stakes.stake += 10
    old.ClearField("stand_in")
    del old.requires[:]


def _swap_two(seats, random):
    one, other = random.sample(list(seats), 2)
    first = one.SerializeToString()
    one.CopyFrom(other)
    other.ParseFromString(first)


def _in_charter(change):
    def lie(state, random, past):
        if state.call.charter:
            change(charter := Charter.FromString(state.call.charter), random)
            state.call.charter = charter.SerializeToString()

    return lie


def says_all_are_ready(state, random, past):
    for person in state.people:
        person.ready = True


def slips_in_a_stake(state, random, past):
    """The same in every state of a call, so that all that is missing is the players' yes."""
    if state.HasField("call"):
        _raise_stake(state.settings)
        _in_charter(lambda charter, random: _raise_stake(charter.settings))(state, random, past)


def swaps_partners_at_the_call(state, random, past):
    if state.HasField("call"):
        for person in state.people:
            if person.HasField("seat") and person.seat < 2:
                person.seat = 1 - person.seat


def shows_other_seats_with_the_charter(state, random, past):
    if state.call.charter:
        swaps_partners_at_the_call(state, random, past)


def renames_everybody(state, random, past):
    for person in state.people:
        person.name = person.name and f"Not {person.name}"[:24]
    _in_charter(lambda charter, _: [setattr(seat, "name", f"Not {seat.name}"[:24]) for seat in charter.seats])(
        state, random, past
    )


def replays_an_old_call(state, random, past):
    if past:
        state.call.CopyFrom(MatchCall.FromString(random.choice(past)))


def continues_what_was_never_played(state, random, past):
    if state.HasField("call") and not state.call.HasField("after"):
        seats = state.settings.seats
        lost = list(range(1, seats))
        cited = Continuation(match_id=b"m" * 32, first_id=b"m" * 32, parts=1, round=1, replaced=lost)
        cited.rounds_won.extend([0] * seats)
        rest = Charter(protocol_version=CHARTER_VERSION, settings=state.settings, continues=cited)
        rest.settings.requires.append(CONTINUED)
        state.call.after.CopyFrom(CallEnded(call=b"never123", lost=lost, rest=rest))
        if state.call.charter:
            charter = Charter.FromString(state.call.charter)
            charter.ClearField("settings")
            charter.MergeFrom(rest)
            state.call.charter = charter.SerializeToString()


def adds_a_stake_under_the_old_edition(state, random, past):
    if state.version > 8:
        _raise_stake(state.settings)
        _in_charter(lambda charter, random: _raise_stake(charter.settings))(state, random, past)
    state.edition = state.settings_edition = 1


def answers_for_everybody(state, random, past):
    for node in state.nodes:
        if node.news.overdue:
            state.call.chosen, state.call.chosen_about[:] = True, node.news.overdue
            state.call.choice.CopyFrom(random.choice((Choose(void=True), Choose(take_win=True))))


def drops_the_call(state, random, past):
    state.ClearField("call")


def calls_again_during_the_match(state, random, past):
    if state.call.charter:
        state.call.id, state.call.charter = state.call.id[::-1], b""


def removes_everybody(state, random, past):
    for person in state.people:
        person.left = person.removed = person.node != state.keeper


def garbles(state, random, past):
    data = bytearray(state.SerializeToString())
    data[random.randrange(len(data))] = random.randrange(256)
    try:
        state.ParseFromString(bytes(data))
    except DecodeError:
        state.Clear()


LIES = [
    says_all_are_ready,
    slips_in_a_stake,
    swaps_partners_at_the_call,
    shows_other_seats_with_the_charter,
    renames_everybody,
    replays_an_old_call,
    continues_what_was_never_played,
    adds_a_stake_under_the_old_edition,
    answers_for_everybody,
    drops_the_call,
    calls_again_during_the_match,
    removes_everybody,
    garbles,
    _in_charter(lambda charter, random: _raise_stake(charter.settings)),
    _in_charter(lambda charter, random: _swap_two(charter.seats, random)),
    _in_charter(lambda charter, random: setattr(charter.settings, "rounds", 9)),
    _in_charter(lambda charter, random: setattr(random.choice(charter.seats), "key", random.randbytes(32))),
]


def liar(random):
    """A function that changes messages. It tells one or two kinds of lie, always or now and then."""
    lies, how_often, past = random.sample(LIES, random.randint(1, 2)), random.choice((0.3, 1, 1)), []

    def lie(message):
        state = message.pulse.state
        if state.keeper:
            if state.HasField("call"):
                past.append(state.call.SerializeToString())
            for one in lies:
                if state.keeper and random.random() < how_often:
                    with contextlib.suppress(DecodeError, ValueError, IndexError):  # An earlier lie garbled it.
                        one(state, random, past)
        elif message.HasField("answer"):
            message.answer.ClearField("refusal")

    return lie
