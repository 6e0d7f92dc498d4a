"""Brings a plan's faults about when the match reaches their moments, and ends each when its time is up."""

from tests.joined.plan import Cut, Pause

_BOOT_S = 1.5  # After a power cut, the machine answers for this long before its node does.
_AGREE_S = 2.0  # A pause that is not agreed by then is followed by no shut-downs.


class Faults:
    def __init__(self, world):
        self._world, self._after, self._tell = world, world.timeline.after, world.tell
        self._to_come = list(world.plan.faults)
        self._under_way = 0
        self._out = []  # The laptops that are in an outage.
        self._pause = None  # One that has been asked for.
        self._resting = []  # The laptops whose people do not want to go on yet.
        self.happened = []

    @property
    def quiet(self):
        return not self._under_way

    def reach(self, moment):
        while due := [fault for fault in self._to_come if fault.at <= moment]:
            self._to_come.remove(due[0])
            self._later(due[0].delay_s, self._begin, due[0])

    def call_off(self):
        self._to_come.clear()

    def note_pause(self):
        if pause := self._pause:
            self._pause = None
            for outage in pause.outages:
                self._later(outage.delay_s, self._begin, outage)

    def lets_go_on(self, laptop):
        return laptop not in self._resting

    def _later(self, delay_s, step, *args):
        def take():
            step(*args)
            self._under_way -= 1

        self._under_way += 1
        self._after(delay_s, take)

    def _begin(self, fault):
        if isinstance(fault, Cut):
            self._cut(fault)
        elif isinstance(fault, Pause):
            self._ask_for_pause(fault)
        elif (laptop := self._world.laptops[fault.home]) not in self._out and laptop.service:
            self._take_out(laptop, fault)
        else:
            return
        self.happened.append(fault)

    def _cut(self, cut):
        laptops, network = self._world.laptops, self._world.network
        side = [laptops[number] for number in cut.side]
        pairs = [(one, other) for one in side for other in laptops if other not in side]
        pairs += [] if cut.one_way else [(other, one) for one, other in pairs]
        for kind, length_s in cut.lasts_s.items():
            self._tell(f"CUT: the {kind}'s links {'from' if cut.one_way else 'from and to'} {side}")
            network.cut(ways := [(*pair, kind) for pair in pairs])
            self._later(length_s, self._mend, ways, f"MENDED: the {kind}'s links of {side}")

    def _mend(self, ways, news):
        self._tell(news)
        self._world.network.mend(ways)

    def _ask_for_pause(self, pause):
        laptops = self._world.laptops
        owners = (laptop.owner for laptop in laptops if laptop not in self._out)
        if asker := next((owner for owner in owners if owner and owner.playing and owner.seat is not None), None):
            self._tell("PAUSE is asked for")
            self._pause, self._resting = pause, list(laptops)
            asker.say("pause")
            self._later(_AGREE_S, self._end_rest)

    def _end_rest(self):
        """Those who have stayed say "go on" now, and the others as soon as they are back."""
        self._pause, self._resting = None, []
        for laptop in self._world.laptops:
            for person in laptop.people.values():
                person.go_on()

    def _take_out(self, laptop, outage):
        # A guest who has left cannot resume, so a node with guests is closed instead.
        how = "quit" if outage.how == "leave" and laptop.home.guests else outage.how
        self._tell(f"{how.upper()}: {laptop}")
        self._out.append(laptop)
        if how in ("power", "sleep"):
            laptop.set_online(False)
            self._later(max(0.01, outage.lasts_s - _BOOT_S * (how == "power")), laptop.set_online, True)
        if how == "sleep":
            laptop.process.stop()
        elif how == "leave":
            laptop.owner_left = True
            laptop.spawn(laptop.leave())
        elif how == "quit":
            laptop.quit()
        else:
            laptop.kill()
        self._later(outage.lasts_s, self._bring_back, laptop, how)

    def _bring_back(self, laptop, how):
        if how == "quit" and laptop.running:  # It is still closing.
            self._later(0.5, self._bring_back, laptop, how)
            return
        self._tell(f"BACK: {laptop}")
        self._out.remove(laptop)
        if how == "sleep":
            laptop.process.wake()
        else:
            laptop.owner_left = False
            laptop.start(laptop.come_back)
        self._later(0.25, lambda: None)  # Time enough to resume.
