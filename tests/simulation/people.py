"""What the people at a table do besides playing: they pause, signal, and choose what follows a lost node."""

from briscola_node.limits import POLL_S
from briscola_node.match.peers.choice import Answer
from briscola_node.rules import SIGNALS

LOOK_S = 0.7
# How long people wait for a pause to come about, and after it for the nodes that were off.
PATIENCE_S = 4.0


class People:
    def __init__(self, world):
        self._world, self._plan, self._random = world, world.plan, world.dice("people")
        self.signalled = []  # Each signal that a node accepted: its seat and word.
        self._go_on_at = 0.0
        self._since = {}  # When each node's people first saw each question.
        if self._plan.breaks or self._plan.goes_on is not None:
            world.later(LOOK_S, self._look)

    def played(self, seat):
        if self._plan.signalling and self._random.random() < self._plan.signalling:
            self._world.later(self._random.random() * 0.01, self.signal, seat, self._random.choice(list(SIGNALS)))

    def signal(self, seat, word):
        self.signalled.append((seat, word))
        self._world.holder(seat).call("signal", seat, word)

    def take_break(self, wish):
        world = self._world
        if world.now >= self._go_on_at:
            world.tell(f"{world.charter.names[wish.seat]} asks for a pause")
            self._go_on_at = world.now + PATIENCE_S
            world.move(wish.seat, "pause")
            world.later(LOOK_S, self._shut_down, wish, self._go_on_at)

    def _shut_down(self, wish, by):
        world = self._world
        if all(node.up and not node.done and _told_paused(node) for node in world.honest):
            self._go_on_at = world.now + wish.lasting_s + PATIENCE_S
            for node in (world.nodes[member] for member in wish.off if not world.nodes[member].cheat):
                away_s = world.away_s[node.number]
                node.crash(wish.lasting_s)
                world.later(wish.lasting_s + POLL_S, self._excuse, node, world.away_s[node.number] - away_s)
        elif world.now + LOOK_S < by:
            world.later(LOOK_S, self._shut_down, wish, by)

    def _excuse(self, node, away_s):
        """Time away during a pause is no outage, unless something has ended the pause meanwhile."""
        if all(other.replica.evidence.paused for other in self._world.nodes):
            self._world.away_s[node.number] -= away_s

    def _look(self):
        world = self._world
        for node in world.nodes:
            if node.up and node.seats and not node.done:
                # A host without a seat waits for the choice, even if only a cheat is left to make it.
                (self._choose if node.cheat else self._answer)(node, node.replica)
        world.later(LOOK_S, self._look)

    def _answer(self, node, replica):
        world, plan, pauses = self._world, self._plan, replica.evidence.pauses
        open_pause = replica.evidence.paused or (pauses.asked and not replica.evidence.stopping)
        if open_pause and world.now >= self._go_on_at:
            world.tell(f"{node.name} calls play again")
            world.move(node.seats[0], "go_on")
        elif pauses.asked and plan.room:
            for seat in set(pauses.awaited).intersection(node.seats):
                world.move(seat, "pause" if self._random.random() < 0.95 else "go_on")
        self._choose(node, replica)
        deserted = replica.members.absence.deserted(world.now)
        if self._waited(node, "deserted", deserted, plan.grace_s + plan.choosing_s):
            world.tell(f"{node.name} gives up")
            world.move(node.seats[0], "resign")
        if open_pause or replica.question.seats or deserted:
            world.stirred_at = max(world.stirred_at, world.now)

    def _choose(self, node, replica):
        question = replica.question
        if self._waited(node, "overdue", question.seats, self._plan.choosing_s):
            wishes = [Answer.GO_ON] * bool(self._plan.goes_on) + [Answer.TAKE_WIN, Answer.VOID]
            answer = next(filter(question.allows, wishes))
            self._world.tell(f"{node.name} chooses {answer.name}")
            node.call("stop_waiting", answer)

    def _waited(self, node, question, asked, long_s):
        if not asked:
            self._since.pop((node, question), None)
            return False
        return self._world.now - self._since.setdefault((node, question), self._world.now) >= long_s


def _told_paused(node):
    return len(node.events("paused")) > sum(not event.declined for event in node.events("unpaused"))
