"""The bots that sit a contest out, so that nobody waits for them game after game."""

from collections import Counter
from collections.abc import Mapping

from briscola_client.arena.result import Result
from briscola_client.bots.bot import AbsentBot
from briscola_node.refusal import Refusal

STALLS = 3
STALLING_SHARE = 0.75


class Bench:
    """Counts the games in which each bot ran out of time, and says which bots forfeit without being asked.

    Those are the bots whose files could never run, and the ones that hang. A bot that is only late now and then
    loses those games at worst, and plays on.
    """

    def __init__(self, broken: Mapping[int, Refusal] | None = None) -> None:
        self._absent = {bot: AbsentBot(cause) for bot, cause in (broken or {}).items()}
        self._games: Counter[int] = Counter()
        self._stalls: Counter[int] = Counter()

    def stand_in(self, bot: int) -> AbsentBot | None:
        """What takes the bot's seat, if it is on the bench."""
        return self._absent.get(bot)

    def count(self, result: Result) -> list[int]:
        """Take in a game. Gives the bots that it has put on the bench."""
        benched = []
        seated = list(zip(result.fixture.lineup, result.seats, strict=True))
        self._games.update(set(result.fixture.lineup))
        for bot, showing in {bot: showing for bot, showing in seated if showing.stalled}.items():
            self._stalls[bot] += 1
            stalls, games = self._stalls[bot], self._games[bot]
            # The time to start is long, so a bot that overruns it is benched at once, unless it has played before.
            hangs = (stalls >= STALLS and stalls >= STALLING_SHARE * games) or (showing.never_ran and stalls == games)
            if hangs and bot not in self._absent:
                self._absent[bot] = AbsentBot(showing.faults[-1], stalled=True)
                benched.append(bot)
        return benched
