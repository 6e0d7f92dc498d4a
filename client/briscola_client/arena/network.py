"""Games through real nodes on loopback: TLS, the fair deal, the journal and the audit, as on a LAN."""

import asyncio
import tempfile
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path

from briscola_client.arena.game import settings_for
from briscola_client.arena.plan import Fixture, Plan
from briscola_client.arena.result import Result
from briscola_client.bots.bot import Bot
from briscola_client.bots.seat import drive
from briscola_client.local import open_player
from briscola_client.player import Player
from briscola_node.refusal import Refusal


def play_on_nodes(plan: Plan, games: Sequence[tuple[Fixture, Sequence[Bot]]]) -> list[Result]:
    async def play_all(folder: Path) -> list[Result]:
        async with AsyncExitStack() as stack:
            players = [
                await stack.enter_async_context(open_player(folder / str(seat), listen="127.0.0.1:0", discovery=False))
                for seat in range(plan.rules.seats)
            ]
            return [await _play(plan, fixture, bots, players) for fixture, bots in games]

    with tempfile.TemporaryDirectory(prefix="briscola-arena-") as folder:
        return asyncio.run(play_all(Path(folder)))


async def _play(plan: Plan, fixture: Fixture, bots: Sequence[Bot], players: Sequence[Player]) -> Result:
    for bot in bots:
        await asyncio.to_thread(bot.wait_until_ready)
    seats = [await players[0].create_table("Seat 1", settings_for(plan), private=True, seat=0)]
    for place, player in enumerate(players[1:], 1):
        seats.append(await player.join_table(seats[0].invite, f"Seat {place + 1}", seat=place))
    result = Result(fixture)
    events, *_ = await asyncio.gather(*map(drive, seats, bots, (showing.count for showing in result.seats)))
    for seat in seats:
        await seat.leave()

    # A game is one round. After an Italian tie the nodes deal another, which does not count.
    ending = next((event.round_ended for event in events if event.HasField("round_ended")), None)
    if ending:
        result.score(plan.rules, ending.points, ending.winners)
        return result
    ended = events[-1].match_ended
    if ended.reason not in ("drawn", "resigned"):
        raise Refusal("Game {number} broke off between its nodes.", number=fixture.number)
    tricks = [event.trick_won for event in events if event.HasField("trick_won")]
    points = [sum(trick.points for trick in tricks if trick.seat == seat) for seat in range(len(seats))]
    result.score(plan.rules, points, ended.winners, drawn=ended.reason == "drawn")
    return result
