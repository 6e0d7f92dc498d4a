"""A run in words, for whoever has to find out why it failed."""

from briscola_node.game.events import EVERYBODY


class Story:
    def __init__(self, world):
        self._world, self._names, plan = world, world.charter.names, world.plan
        self._told = set()
        seatless = "" if 0 in plan.holders else " Ana hosts without a seat."
        clock = f"a turn clock of {plan.turn_s} s" if plan.turn_s else "no turn clock"
        self.lines = [
            f"Seed {plan.seed}: {', '.join(self._names)} play{' in couples' * plan.couples} by the {plan.rules} rules,"
            f" to {plan.rounds} round(s), with {clock} and {plan.grace_s} s of grace.{seatless}"
        ]

    def __str__(self):
        return "\n".join(self.lines)

    def add(self, line):
        self.lines.append(f"{self._world.now:8.3f}  {line}")

    def shown(self, node, show):
        kind = show.event.WhichOneof("kind")
        event, names = getattr(show.event, kind), self._names
        if kind == "host_changed":
            self.add(f"{node.name} follows {event.host} as host of term {event.term}")
        elif kind == "away":
            self.add(f"{node.name} sees {names[event.seat]} away, with {event.time_left_ms / 1000} s left")
        elif kind in ("paused", "unpaused", "grace_over", "deserted"):
            self.add(f"{node.name} shows {kind} {' '.join(str(event).split())}")
        elif kind == "back":
            self.add(f"{node.name} sees {names[event.seat]} back")
        elif show.to == EVERYBODY or kind == "round_started":
            self._once(node, kind, event)

    def _once(self, node, kind, event):
        """Tell a public event when the first node shows it."""
        names = self._names
        match kind:
            case "round_started":
                line = (
                    f"round {event.round} is dealt: {event.trump or 'nothing'} is face up and {names[event.hand]} leads"
                )
            case "played":
                line = f"{names[event.seat]} plays {event.card}"
            case "switched":
                line = f"{names[event.seat]} switches {event.gave} for {event.took}"
            case "called":
                line = f"{names[event.seat]} calls {event.card}"
            case "draw_offered":
                line = f"{names[event.seat]} offers a draw"
            case "round_ended":
                line = f"the round passes its audit, with points {list(event.points)}"
            case _:
                return
        told = len(node.events(kind)), line
        if kind == "round_started":
            told = line
        if told not in self._told:
            self._told.add(told)
            self.add(f"{line} (step {node.replica.transcript.step - 1})")
