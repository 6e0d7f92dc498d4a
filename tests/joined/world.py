"""One evening: the company gathers, plays a match through the plan's faults, meets again, and plays another."""

import contextlib
import gc
import logging
import random
import tempfile
from pathlib import Path

from briscola.v1.evening_pb2 import Change
from briscola.v1.game_pb2 import Settings
from briscola_node.refusal import Refusal
from briscola_node.service.tables.leaving import RETURN_S
from tests.joined import checks
from tests.joined.edges import edges
from tests.joined.faults import Faults
from tests.joined.laptop import Laptop
from tests.joined.network import Network
from tests.joined.plan import CHARTER, NAMES
from tests.joined.timeline import Timeline

_RAM = Path("/dev/shm")
# How long things may take once the faults are over. None of these waits is used up unless something is stuck.
FINISH_S, MEET_S, AGREE_S = 90.0, 40.0, 40.0
# How long people wait for a node that has ended the match and gone, before they go and meet its owner.
LOOK_S = 6.0


class World(logging.Handler):
    """It also takes the nodes' log, in which they report faults of their own."""

    def __init__(self, plan, folder, telling):
        super().__init__(logging.ERROR)
        self.plan, self.telling, self.story = plan, telling, [str(plan)]
        self.chance, self.timeline = random.Random(f"run {plan.seed}"), Timeline()
        self.network = Network(self.timeline, plan.seed, plan.latency_s)
        self.laptops = [Laptop(self, n, NAMES[n], home, folder / NAMES[n]) for n, home in enumerate(plan.homes)]
        self.network.laptops = {laptop.address: laptop for laptop in self.laptops}
        self.faults, self.records = Faults(self), checks.Records(self)
        self.resigned = self.stopped_waiting = False
        self.encore = self.over = False  # Whether the second match has been called, and whether the run has ended.
        self.same_table = not plan.meet_later
        self.table_id = ""
        self._began_at = self.timeline.now

    def tell(self, news):
        if self.telling and not self.over:
            self.story.append(f"{self.timeline.now - self._began_at:8.3f}  {news}")

    def emit(self, record):
        self.timeline.errors.append(record.exc_info[1] if record.exc_info else RuntimeError(record.getMessage()))

    def bot(self, turn):
        return self.chance.choice(turn.legal)

    def run(self):
        """Raises `checks.Broken`."""
        try:
            self._gather()
            self._play()
            self._meet()
            self._agree()
            checks.played_out(self)
            if self.same_table:
                self._play_another()
                self._agree()
            checks.ledgers(self)
        finally:
            checks.no_crash(self)  # It comes first, since it would be the cause of anything else.
        return self

    def _until(self, condition, within_s, step_s=0.25):
        return self.timeline.run_until(lambda: self.records.raise_conflict() or condition(), within_s, step_s)

    def _start_nodes(self):
        async def nothing():
            pass

        self._until(lambda: all(laptop.service or not laptop.running for laptop in self.laptops), FINISH_S)
        for laptop in self.laptops:
            laptop.start(nothing)
        checks.require(self._until(lambda: all(one.service for one in self.laptops), 5, 0.01), "stuck", "A node hangs.")

    def _gather(self):
        plan, (host, *others) = self.plan, self.laptops
        self._start_nodes()
        settings = Settings(seats=plan.seats, couples=plan.couples, room="passport" * (plan.stakes == "room"))
        settings.grace_ms, settings.turn_time_ms = round(1000 * plan.grace_s), round(1000 * plan.turn_s)
        settings.stand_in = "random" * (plan.stakes == "stand_in")
        no_seat = host.home.role == "keeper"
        ticket = host.ask(
            "CreateTable", name=host.name, settings=settings, no_seat=no_seat, lasting=plan.evening
        ).ticket
        self._settle_in(host, ticket)
        # A script's match starts with its last seat, so a watcher comes before that. The bench is for latecomers.
        for laptop in sorted(others, key=lambda laptop: ("watcher", "player", "bench").index(laptop.home.role)):
            self._settle_in(laptop, self._join(laptop, ticket.invite))
        if plan.evening:
            self._until(lambda: host.owner.evening, 1, 0.01)
            self.table_id = host.owner.evening.table_id
            checks.require(self._until(self._start_match, 5, 0.05), "stuck", "The first match cannot be started.")

    def _join(self, laptop, invite):
        watch = laptop.home.role == "watcher" and not self.records.counted
        return laptop.ask("JoinTable", name=laptop.name, invite=invite, watch=watch, lasting=not laptop.script).ticket

    def _settle_in(self, laptop, ticket):
        laptop.listen(ticket, owner=True)
        for number in range(laptop.home.guests):
            guest = laptop.ask("AddGuest", token=ticket.token, name=f"{laptop.name}'s guest {number + 1}")
            laptop.listen(guest.ticket, owner=False)
        for _ in range(laptop.home.bots):
            laptop.ask("AddBot", token=ticket.token, bot="random")

    def _start_match(self):
        """Everybody says that they are ready, and the host fills any free seat and presses Start."""
        screens = [one for laptop in self.laptops if not laptop.script for one in laptop.people.values()]
        screens = [one for one in screens if not one.gone and one.evening]
        for person in screens:
            own = next((one for one in person.evening.people if one.id == person.evening.you), None)
            if own and own.HasField("seat") and not own.ready:
                person.arrange(ready=True)
        self.timeline.run_for(8 * self.plan.latency_s)
        for laptop in self.laptops:
            if (host := laptop.owner) and host.evening and host.evening.host == host.evening.you:
                try:
                    for one in host.evening.people:
                        if one.HasField("seat") and one.away and one.kind == "guest":
                            laptop.ask("Arrange", token=host.token, change=Change(remove=one.id))
                    for _ in range(self.plan.seats - sum(one.HasField("seat") for one in host.evening.people)):
                        laptop.ask("AddBot", token=host.token, bot="random")
                    laptop.ask("Arrange", token=host.token, change=Change(start=True))
                except Refusal as refusal:
                    self.tell(f"{laptop} cannot start: {refusal}")
                else:
                    return True
        return False

    def _play(self):
        self.faults.reach(CHARTER)
        self._sit_out_faults()
        screens = [laptop.owner.evening for laptop in self.laptops if laptop.owner and laptop.owner.evening]
        # A fault has called the match off before it began, so the host presses Start again.
        called_off = screens and not self.records.counted and all(shown.state == "between" for shown in screens)
        if called_off and self._until(self._start_match, MEET_S, 1.0):
            self._sit_out_faults()
        self.faults.call_off()
        self.tell("THE FAULTS ARE OVER")
        everybody = all(laptop.owner and laptop.service for laptop in self.laptops)
        self._until(lambda: not self._anybody_plays(), FINISH_S if everybody else LOOK_S)

    def _sit_out_faults(self):
        self.timeline.run_for(0.25)
        self._until(lambda: self.faults.quiet and not self._anybody_plays(), FINISH_S / 3)
        self._until(lambda: self.faults.quiet, 1000)

    def _anybody_plays(self):
        owners = (laptop.owner for laptop in self.laptops if laptop.service and laptop.owner)
        return any(owner.evening.state != "between" if owner.evening else not owner.endings for owner in owners)

    def _meet(self):
        """Whoever ran a script comes to a screen now. Nobody gives up a match that is still unfinished."""
        # A script that has lost its keeper looks for it for RETURN_S before it gives up.
        self._until(lambda: not any(one.script and one.running for one in self.laptops), RETURN_S + MEET_S)
        owners = [laptop.owner for laptop in self.laptops if laptop.running and laptop.owner]
        seat_is_free = any(laptop.home.role == "player" and not laptop.running for laptop in self.laptops)
        never_filled = seat_is_free and not (self.records.ever or any(owner.playing for owner in owners))
        for laptop in self.laptops:
            # Two scripts rightly wait until their users stop them: one whose table has lost a player before any match
            # began, and one without a seat that has missed the end of a pause.
            owner = laptop.owner
            if laptop.script and owner and (never_filled or (owner.paused and owner.seat is None)):
                self.tell(f"{laptop} stops the script")
                laptop.quit()
                self._until(lambda laptop=laptop: not laptop.running, FINISH_S)
        for laptop in self.laptops:
            checks.require(not (laptop.script and laptop.running), "stuck", f"{laptop}'s script never ends.")
            laptop.script = False
        self._start_nodes()
        for laptop in self.laptops:
            if not laptop.owner and laptop.ask("ListUnfinished").matches:
                laptop.spawn(laptop.come_back())
                self.timeline.run_for(0.1)
        self.same_table &= any(self._at_table(laptop) for laptop in self.laptops)
        self.tell(f"EVERYBODY MEETS at {'the same' if self.same_table else 'a later'} table")
        if not self.same_table:
            for laptop in self.laptops:
                if not laptop.ask("ListUnfinished").matches:
                    laptop.spawn(laptop.leave())
            self.timeline.run_for(0.1)
            chosen = self.plan.later_host
            host = self.chance.choice(self.laptops) if chosen is None else self.laptops[chosen]
            host.listen(host.ask("CreateTable", name=host.name, lasting=True).ticket, owner=True)
            self.timeline.run_for(0.01)
            self.table_id = host.owner.evening.table_id
        met = self._until(self._bring_everybody, MEET_S)
        checks.require(met, "table", "They do not all come to be at one table, with one keeper.")

    def _at_table(self, laptop):
        return laptop.owner and laptop.owner.evening and laptop.owner.evening.table_id == self.table_id

    def _bring_everybody(self):
        there = [laptop.owner.evening for laptop in self.laptops if self._at_table(laptop)]
        invite = next((evening.invite for evening in there if evening.keeper), None)
        for laptop in self.laptops:
            if invite and not self._at_table(laptop):
                try:
                    laptop.listen(self._join(laptop, invite), owner=True)
                except Refusal as refusal:
                    self.tell(f"{laptop} cannot join: {refusal}")
        keepers = {evening.keeper for evening in there}
        return len(there) == len(self.laptops) and len(keepers) == 1 and "" not in keepers

    def _agree(self):
        def agreed():
            with contextlib.suppress(checks.Broken):
                checks.agreement(self)
                return True
            return False

        if not self._until(agreed, AGREE_S, 0.5):
            checks.agreement(self)

    def _play_another(self):
        self.tell("ANOTHER MATCH")
        self.encore, before = True, self.records.match_ids()
        began_at = self.timeline.now

        def play():
            started = self._until(self._start_match, MEET_S, 1.0)
            return started and self._until(
                lambda: self.records.match_ids() - before and not self._anybody_plays(), MEET_S
            )

        # If an answer went down a link that a fault had broken, the match is called off, and Start is pressed again.
        ended = play() or (began_at < self.network.timed_out_at and self.records.match_ids() == before and play())
        checks.require(ended, "table", "The table cannot play another match.")
        checks.played_in_peace(self, self.records.match_ids() - before)


@contextlib.contextmanager
def staged(plan, *, telling=False):
    """A world for the plan. The node's code has its stand-ins only within the block."""
    log, collecting = logging.getLogger("briscola_node"), gc.isenabled()
    with tempfile.TemporaryDirectory(prefix="briscola-evening-", dir=_RAM if _RAM.is_dir() else None) as folder:
        world = World(plan, Path(folder), telling)
        with edges(world.timeline, world.network, world.chance, world.records.note_file):
            log.addHandler(world)
            gc.disable()  # When the collector runs is not the seed's choice.
            try:
                yield world
            finally:
                world.over = True
                world.timeline.close()
                log.removeHandler(world)
                if collecting:
                    gc.enable()
