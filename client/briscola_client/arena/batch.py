"""The unit of work: a run of games at one table, with bots that are started for it and ended after it."""

from collections.abc import Sequence
from contextlib import ExitStack, closing

from briscola_client.arena.game import Game, Onlooker
from briscola_client.arena.plan import Fixture, Plan
from briscola_client.arena.result import Result
from briscola_client.bots import check
from briscola_client.bots.bot import Bot
from briscola_client.bots.program import open_bot


def play_batch(plan: Plan, numbers: Sequence[int], onlooker: Onlooker | None = None) -> list[Result]:
    for spec in plan.bots:
        check(spec, plan.folder)  # A cluster's worker may lack what its client has.
    fixtures = [plan.fixture(number) for number in numbers]
    with ExitStack() as stack:
        opened = {
            player: stack.enter_context(closing(open_bot(plan.bots[player[0]], plan.folder, seeded=True)))
            for player in _players(fixtures[0])
        }
        games: list[tuple[Fixture, list[Bot]]] = [
            (fixture, [opened[player] for player in _players(fixture)]) for fixture in fixtures
        ]
        if plan.network:
            from briscola_client.arena.network import play_on_nodes

            return play_on_nodes(plan, games)
        return [Game(plan, fixture, bots, onlooker).play() for fixture, bots in games]


def _players(fixture: Fixture) -> list[tuple[int, int]]:
    """Each seat's bot, and which copy of it: a bot that is its own partner must not see both hands."""
    return [(bot, fixture.lineup[:seat].count(bot)) for seat, bot in enumerate(fixture.lineup)]
