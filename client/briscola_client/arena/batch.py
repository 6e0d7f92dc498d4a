"""The unit of work: a run of games, with bots that are started for it and ended after it."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing

from briscola_client.arena.bench import Bench
from briscola_client.arena.game import Game, Onlooker
from briscola_client.arena.plan import Fixture, Plan
from briscola_client.arena.result import Result
from briscola_client.bots import check
from briscola_client.bots.bot import Bot
from briscola_client.bots.program import ProgramBot, open_bot

Ended = Callable[[Result], None]


def play_batch(
    plan: Plan,
    numbers: Sequence[int],
    bench: Bench | None = None,
    ended: Ended | None = None,
    onlooker: Onlooker | None = None,
) -> list[Result]:
    """Play the games in order, and tell `ended` of each at once. The batch goes on counting in its `bench`."""
    bench = bench or Bench()
    results = []
    with ExitStack() as stack:
        bots = stack.enter_context(closing(_Bots(plan, bench)))
        if plan.network:
            from briscola_client.arena.network import Nodes  # Late, because it loads gRPC.

            nodes = stack.enter_context(closing(Nodes(plan)))
        for fixture in map(plan.fixture, numbers):
            seated = bots.seated(fixture)
            result = nodes.play(fixture, seated) if plan.network else Game(plan, fixture, seated, onlooker).play()
            bench.count(result)
            results.append(result)
            if ended:
                ended(result)
    return results


class _Bots:
    """The batch's bots, each started when it is first needed.

    A bot runs once for each rotation, so that no process sees a deal from a second seat. One that is its own partner
    runs twice over, so that no process sees both hands.
    """

    def __init__(self, plan: Plan, bench: Bench) -> None:
        self._plan, self._bench = plan, bench
        self._open: dict[tuple[int, int, int], Bot] = {}
        self._closing = ExitStack()

    def seated(self, fixture: Fixture) -> list[Bot]:
        return [
            self._bench.stand_in(bot) or self._copy(bot, fixture.rotation, fixture.lineup[:seat].count(bot))
            for seat, bot in enumerate(fixture.lineup)
        ]

    def close(self) -> None:
        self._closing.close()

    def _copy(self, bot: int, rotation: int, partner: int) -> Bot:
        key = bot, rotation, partner
        if key not in self._open:
            self._open[key] = self._closing.enter_context(closing(self._start(bot)))
        return self._open[key]

    def _start(self, bot: int) -> Bot:
        """Each kind is checked first, since a cluster's worker may lack what its client has."""
        plan = self._plan
        if launcher := plan.hand_ins.get(bot):
            launcher.check()
            return ProgramBot(launcher, seeded=True, start_s=plan.start_s, clock_waits=not plan.network)
        check(plan.bots[bot], plan.folder)
        return open_bot(plan.bots[bot], plan.folder, seeded=True, start_s=plan.start_s, clock_waits=not plan.network)
