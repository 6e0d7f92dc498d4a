"""One seed's evening: people and accidents in a random order, and then a quiet hour in which the table must recover."""

import contextlib

from briscola.v1.evening_pb2 import Change, Choose, Deputy, Place, SamePerson, TableOptions
from briscola.v1.keeping_pb2 import StoredTable
from briscola_node.refusal import Refusal
from briscola_node.table import state as ask
from briscola_node.table.commitment import MatchStatus
from tests.node.table.lies import liar, settings
from tests.node.table.scenes import forge
from tests.node.table.world import TABLE_ID, World

NAMES = ("Ana", "Bo", "Cy", "Di")
SETTINGS = [
    settings(),
    settings(),
    settings(seats=3),
    settings(couples=True),
    settings(seats=6),
    settings(stand_in="greedy"),
    settings(room="passport"),
    settings(room="passport", couples=True),
]
STEPS = 20


def simulate(seed):
    """Raises AssertionError if a promise is broken. Gives counts of what happened."""
    world = World(seed, NAMES[: 2 + seed % 3])
    random, creator = world.random, world.nodes[0]
    options = TableOptions(start=random.choice(("host", "host", "host", "full")), rotation=random.choice(ask.ROTATIONS))
    if scripted := seed % 7 == 6:
        options = TableOptions(start="full", rotation="keep")
    world.create(creator, random.choice(SETTINGS), options, public=seed % 5 == 0, scripted=scripted)
    _arrive(creator, creator.person("Ana", lasting=not scripted, resting=random.random() < 0.2))
    if seed % 4 == 3:
        world.honest, creator.lie = False, liar(random)
    for node in world.nodes[1:]:
        join(world, node)
    for _ in range(STEPS):
        node = random.choice(world.nodes)
        action = random.choices(*_ACTIONS)[0] if node.up else come_back
        with contextlib.suppress(Refusal):
            action(world, node)
        if node.up:
            node.drain()
            if node.machine.state.keeper and random.random() < 0.7:  # The file may lag behind.
                node.stored = node.snapshot()
        for _ in range(random.choice((0, 1, 3, 8))):
            world.deliver(0.8)
        if seconds := random.choice((0, 0, 0.3, 1, 1)):
            world.advance(seconds)
    if world.honest:
        _recover(world)
    return world.counts


# What people do.


def join(world, node):
    if there := [other for other in world.nodes if other.up and other.machine.state.keeper]:
        via = world.random.choice(there)
        node.boot(StoredTable(node=node.key, table_id=TABLE_ID, via=via.key))
        world.connect(node, via, invited=True)
        world.run_for(2, until=lambda: node.up and node.machine.in_touch)
        if not (node.up and node.machine.in_touch):
            node.stop()
        elif world.random.random() < 0.1:
            _arrive(node, node.person(node.name, "watcher", owner=True, lasting=True))
        else:
            screens = 0.2 if node.machine.state.scripted else 0.8
            _arrive(node, node.person(node.name, lasting=world.random.random() < screens))


def bring_somebody(world, node):
    if any(person.owner and person.kind != "watcher" for person in node.machine.people):
        lasting, bot = node.machine.people[0].lasting, world.random.random() < 0.3
        name = "Greedy bot" if bot else world.random.choice(("Eve", "Flo", "Bo"))
        _arrive(node, node.person(name, "bot" if bot else "guest", lasting=lasting, autopilot="greedy" * bot))


def somebody_leaves(world, node):
    if guests := [person for person in node.machine.people if not person.owner]:
        node.machine.depart(world.random.choice(guests).id, world.now)


def get_ready(world, node):
    """Somebody who is slow says yes to the screen as it was at their last look."""
    shown, node.last_screen = node.last_screen, node.oracle.screen() if node.machine.state.keeper else None
    shown = shown if world.random.random() < 0.3 else None
    for person in node.machine.people:
        if person.kind != "watcher" and not node.machine.is_ready(person.id):
            takeover = node.machine.takeover_for(person.id)
            node.machine.set_ready(person.id, True, shown and shown.edition, world.now)
            node.oracle.says_yes(person.id, shown, takeover)
            node.drain()


def change_mind(world, node):
    if people := node.machine.people:
        person = world.random.choice(people)
        if world.random.random() < 0.5:
            node.machine.set_ready(person.id, False, None, world.now)
        else:
            node.machine.update(person.id, world.now, away=not person.away)


def start(world, node):
    """Mostly the host does, after seeing to the seats."""
    keeper = world.by_key.get(node.machine.state.keeper)
    node = keeper if keeper and keeper.up and world.random.random() < 0.9 else node
    for _ in range(node.machine.state.settings.seats - len(ask.by_seat(node.machine.state))):
        bring_somebody(world, node)
    _ask(node, Change(start=True))


def rearrange(world, node):
    random, state = world.random, node.machine.state
    person = random.choice([*(one.id for one in state.people), ""])
    numbered = next((one.id for one in state.people if one.asked_name), "")
    changes = [
        Change(place=Place(person=person, seat=random.choice((None, 0, 1, 2, 5)), wait=random.random() < 0.5)),
        Change(place=Place(seat=random.choice((None, 0, 1, 3)), wait=True), edition=max(0, state.edition - 1)),
        Change(settings=random.choice(SETTINGS)),
        Change(options=TableOptions(rotation=random.choice(ask.ROTATIONS))),
        Change(remove=person),
        Change(deputy=Deputy(person=person, appointed=True)),
        Change(same_person=SamePerson(person=numbered, same=True)),
        Change(pause=True),
    ]
    _ask(node, random.choices(changes, (4, 2, 3, 1, 1, 1, 3 * bool(numbered), 0.5))[0])


def choose(world, node):
    for other in world.nodes:
        for person in other.machine.people if other.up else ():
            if other.up and (takeover := other.machine.takeover_for(person.id)):
                if accepts := world.random.random() < 0.8:
                    other.oracle.says_yes(person.id, takeover=takeover)
                other.machine.set_ready(person.id, accepts, None, world.now)
                world.count("took over", accepts)
                other.drain()
            if other.up and other.machine.choice_for(person.id):
                bench = [Choose(person=one.id) for one in ask.bench(other.machine.state)]
                choices = [Choose(wait=True), Choose(take_win=True), Choose(void=True), Choose(bot="random"), *bench]
                choice = world.random.choice(choices)
                other.oracle.has_voided |= choice.void
                other.open_requests.add(other.machine.request(person.id, Change(choose=choice), world.now))
                other.drain()


def call_another_match(world, node):
    """A dishonest keeper walks out of its match, and starts the next while the others are still playing."""
    start(world, node)
    world.flush()
    cheat = world.nodes[0]
    if cheat.lie and cheat.up and cheat.match and cheat.machine.keeping:
        cheat.match = None
        cheat.machine.note_loss(world.now, begun=True)
        forge(cheat, lambda state: state.ClearField("call"))
        start(world, cheat)


def give_a_seat(world, node):
    machine, random = node.machine, world.random
    bot = node.person("Random bot", "bot", autopilot="random", stand_in=True, lasting=True)
    machine.give_seat(random.randrange(4), random.choice([bot, *machine.people]), world.now)


def pause(world, node):
    """Or call play again. Half of the pauses are for the night, and every member shuts down."""
    if match := node.match:
        match.paused = not match.paused
        world.count("paused", match.paused)
        if match.paused and world.random.random() < 0.5:
            for member in world.members(match):
                if member.up:
                    shut_down(world, member)


def shut_down(world, node):
    node.stored = node.snapshot() if node.machine.state.keeper else None
    node.machine.leave(world.now)
    node.drain()
    node.stop()


def go_home(world, node):
    stored = node.snapshot() if node.match else None
    for person in node.machine.people:
        node.machine.depart(person.id, world.now)
        node.drain()
    shut_down(world, node)
    node.stored = stored


# What happens to them.


def crash(world, node):
    world.count("crashed")
    node.stop()


def sleep(world, node):
    node.asleep = True


def come_back(world, node):
    if world.random.random() < 0.6:
        wait(world, node)
    elif node.asleep:
        node.asleep = False
    else:
        _restart(world, node)


def lose_a_player(world, node):
    """A lid closes, or a node dies, just after a match has begun, and the others wait out its grace."""
    start(world, node)
    world.flush()
    if node.up and node.match:
        world.random.choice((crash, sleep))(world, node)
        world.run_for(world.random.choice((6, 9)))
        choose(world, node)


def split(world, node):
    world.apart ^= {node}


def wait(world, node):
    world.run_for(world.random.choice((1, 3, 7)))
    choose(world, node)


_ACTIONS = tuple(
    zip(
        (bring_somebody, 3),
        (somebody_leaves, 1),
        (get_ready, 6),
        (change_mind, 1),
        (start, 6),
        (rearrange, 4),
        (choose, 1),
        (call_another_match, 0.5),
        (give_a_seat, 1),
        (pause, 1),
        (shut_down, 0.4),
        (go_home, 0.4),
        (crash, 1),
        (sleep, 0.6),
        (lose_a_player, 0.8),
        (split, 0.6),
        (wait, 1.5),
        strict=True,
    )
)


def _arrive(node, person):
    state = node.machine.state
    accepting = not (person.lasting and ask.has_stake(state) and state.options.start == "host")
    if accepting:
        node.oracle.says_yes(person.id)
    node.machine.arrive(person, node.world.now, accepting=accepting)
    node.drain()


def _ask(node, change):
    if people := node.machine.people:
        host = ask.host_of(node.machine.state)
        person = host if host and host.node == node.key else node.world.random.choice(people)
        if any(own.id == person.id for own in people):
            if change.start:
                node.oracle.says_yes(person.id)
            node.open_requests.add(node.machine.request(person.id, change, node.world.now))
            node.drain()


def _restart(world, node):
    if node.stored is None:
        node.match = None
        join(world, node)
        return
    node.boot(StoredTable.FromString(node.stored.SerializeToString()))
    if (
        node.machine.match_status is not MatchStatus.NONE and node.match is None
    ):  # The file is older than the match's end.
        node.machine.note_loss(world.now, begun=True)
    node.drain()


# The quiet hour.


def _recover(world):
    world.apart.clear()
    for match in world.matches.values():
        match.paused = False
    for node in world.nodes:
        node.asleep = False
        if node.machine is None and node.stored:
            _restart(world, node)

    def calm():
        choose(world, None)
        return all(_is_calm(world, node) for node in world.nodes if node.up)

    for node in world.nodes:
        for person in node.machine.people if node.up else ():
            if person.away:
                node.machine.update(person.id, world.now, away=False)
            if node.machine.state.options.start == "full":
                node.machine.set_ready(person.id, False, None, world.now)
            node.drain()
    assert world.run_for(90, until=calm), "The table did not come to rest."
    for keeper in [node for node in world.nodes if node.up and node.machine.keeping]:
        if keeper.up:  # Another keeper may have sent it away meanwhile.
            _play_once_more(world, keeper)


def _is_calm(world, node):
    """It has one keeper and state with all that it knows of, is in no match, and its people are shown as they are."""
    machine, state = node.machine, node.machine.state
    if node.open_requests or machine.match_status is not MatchStatus.NONE:
        return False
    known = [world.by_key[key] for key in ask.heirs(state)]
    known = [one for one in known if one.up and node.key not in one.machine.state.removed]
    known = [one for one in known if one.key in ask.heirs(one.machine.state)]
    if not machine.people or not known:
        return True  # A real node leaves a table where it has nobody, and waits at one that nobody can keep.
    shown = {person.id for person in state.people if person.node == node.key and not person.left}
    same = all(one.machine.state == state for one in known) and machine.in_touch
    waits = any(not world.by_key[key].up for key in state.call.members)  # For those who will not be back tonight.
    return same and shown == {person.id for person in machine.people} and (waits or not state.HasField("call"))


def _play_once_more(world, keeper):
    state, played = keeper.machine.state, world.counts.get("played", 0)
    host = ask.host_of(state)
    if state.HasField("call") or not (host and host.owner):
        return
    # A script's table has no bench. If bots have every seat, whoever asks for a rematch is told that it is full.
    bots = [person for person in ask.by_seat(state).values() if person.kind == "bot"]
    if state.scripted and len(bots) == state.settings.seats and not host.resting:
        _ask(keeper, Change(remove=bots[-1].id))

    def press_start():
        for person in ask.by_seat(now := keeper.machine.state).values():
            if ask.is_away(now, person) and not now.HasField("call"):
                _ask(keeper, Change(place=Place(person=person.id)))
        for node in world.nodes:
            if node.up and not node.match and not node.machine.state.HasField("call"):
                with contextlib.suppress(Refusal):
                    get_ready(world, node)
        world.flush()
        if not keeper.machine.state.HasField("call"):
            start(world, keeper)
        return world.counts.get("played", 0) > played

    assert world.run_for(90, until=press_start), "The table could not play another match."
    world.count("recovered")
