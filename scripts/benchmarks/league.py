"""A class's league, played to its end by real nodes."""

from collections.abc import Iterator, Sequence

from scripts.benchmarks.figures import Figure
from scripts.benchmarks.rig import BRISCOLA, Rig


def league() -> Iterator[Figure]:
    yield Figure(
        "a match in a league of 12 nodes, beside one of 2", [match_ms(12, games=2)], "ms", [match_ms(2, games=30)]
    )


def match_ms(entrants: int, games: int, command: Sequence[str] = BRISCOLA) -> float:
    """The time from the league's start to its end, shared among its matches."""
    with Rig(command) as rig:
        host = rig.start("Keeper", "host", "--no-seat", "--league", entrants, "--games", games)
        invite = rig.wait(host, "table")["invite"]
        for number in range(entrants):
            rig.start(f"P{number}", "join", invite, "--bot", "greedy", "--matches", 0)
        # One wait for each change, since the rig's patience is less than a league may take.
        while not rig.wait(host, "standings_so_far", host.count("standings_so_far") + 1)["final"]:
            pass
        final = rig.wait(host, "standings")
    if {(line["games"], line["forfeits"]) for line in final["bots"]} != {((entrants - 1) * games, 0)}:
        raise RuntimeError(f"Some matches were not played: {final}")
    began, *_, ended = host.times["standings_so_far"]
    return 1000 * (ended - began) / int(final["played"])
