"""The next part of an interrupted match, drawn up as a table's keeper would."""

from dataclasses import replace

from briscola.v1.transcript_pb2 import Charter
from briscola_node.match import continuation
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.record import read_record, write_record
from briscola_node.refusal import Refusal
from briscola_node.signing import Signer
from tests.simulation.checks import Broken, check
from tests.simulation.plan import NAMES, Plan
from tests.simulation.world import World


def next_part(world, **changes):
    """None if no honest node goes on, or if one that has to sign does not agree."""
    keeper = next((node for node in world.honest if node.verdict and node.verdict.goes_on), None)
    if keeper is None:
        return None
    random, lost, old = world.dice("sequel"), keeper.verdict.lost_seats, world.charter.message
    staying = [world.holder(seat) for seat in range(len(old.seats)) if seat not in lost]
    nodes = list(dict.fromkeys([keeper, *staying]))
    signers, newcomer = [node.signer for node in nodes], len(nodes) < len(NAMES) and random.random() < 0.5
    charter = Charter(table_id=old.table_id, members=[old.members[node.number] for node in nodes])
    if newcomer:
        signers.append(Signer(random.randbytes(32)))
        charter.members.add(key=signers[-1].key, name="Newcomer")
    for number, was in enumerate(old.seats):
        member = (len(nodes) if newcomer else 0) if number in lost else nodes.index(world.holder(number))
        name, nonce = f"Stand-in {number}" if number in lost else was.name, random.randbytes(16)
        charter.seats.add(name=name, key=signers[member].for_seat(nonce).key, nonce=nonce, member=member, kind="player")
    checked = CheckedCharter.read(continuation.continuing(charter, keeper.verdict).SerializeToString())
    if not all(_agrees(node, checked) for node in nodes):
        return None
    kept = ("seed", "couples", "rounds", "rules", "signals", "signalling", "turn_s", "grace_s", "tick_s", "real")
    plan = replace(Plan(holders=checked.holders, **{name: getattr(world.plan, name) for name in kept}), **changes)
    sequel = World(replace(plan, seed=f"{plan.seed} goes on"), bool(world.story), signers, checked)
    sequel.earlier = {node.signer.key: [*world.earlier.get(node.signer.key, ()), node.record] for node in nodes}
    return sequel


def check_with_sequel(world):
    """Check a run and, if its match goes on, run and check the rest. Returns that part's world."""
    check(world)
    if (sequel := next_part(world)) is None:
        _check_none_was_due(world)
        return None
    if world.story:
        world.story.add("a new charter goes on from there")
        sequel.story.lines = world.story.lines
    check(sequel.run())
    check_link(world, sequel)
    return sequel


def check_link(world, sequel):
    """Every part's rounds are counted once, and each keeper's record gives the whole match."""
    before = next(node for node in world.honest if node.verdict and node.verdict.goes_on).verdict.ending
    for node in sequel.honest:
        rounds_won = list(before.rounds_won)
        for ended in node.events("round_ended"):
            rounds_won = [won + (seat in ended.winners) for seat, won in enumerate(rounds_won)]
        if list(node.verdict.ending.rounds_won) != rounds_won:
            raise Broken("rounds_won_are_kept", f"{node.name} ends on {node.verdict.ending.rounds_won}")
        earlier = sequel.earlier.get(node.signer.key, ())
        read = read_record(write_record(node.verdict, node.signer, earlier), sequel.group)
        if read.ending != node.verdict.ending or len(read.earlier) != len(earlier):
            raise Broken("verify_follows_the_link", f"{node.name}'s record gives {read.ending}")


def _check_none_was_due(world):
    """Where one node has died and nothing else has gone wrong, the people's wish to go on comes true.

    But not after the match's last card. The dead node may hold the true result, which a new deal could contradict.
    """
    plan = world.plan
    wished = plan.stand_in or (plan.goes_on and set(plan.attended) >= set(plan.members) and not plan.room)
    quiet = len(plan.faults) == 1 and plan.faults[0].kind == "crash" and not (plan.plots or plan.resigns or plan.breaks)
    if wished and quiet:
        for node in world.honest:
            if node.verdict and node.verdict.ending.absent and len(node.lives) == 1:
                if node.verdict.evidence.transcript.state.decided:
                    continue
                raise Broken("a_wish_to_go_on_comes_true", f"{node.name} ended the match for good")


def _agrees(node, charter):
    if node.cheat or not node.verdict:
        return False
    try:
        continuation.check(charter, node.verdict)
    except Refusal:
        return False
    return True
