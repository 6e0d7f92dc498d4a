"""contest.json: how a contest is played, and every version of every bot that has taken part."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from briscola_client.arena import versions
from briscola_client.arena.folder import GAMES, SETTINGS
from briscola_client.arena.lines import MALFORMED, expect
from briscola_client.arena.plan import Plan
from briscola_node.files import read_whole, unreadable, write_whole
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules

FORMAT = 2
LONGEST = 16 << 20

Settings = dict[str, Any]


def saved_settings(folder: Path) -> Settings | None:
    """None if the folder holds no contest yet."""
    path = folder / SETTINGS
    try:
        settings: Settings = json.loads(read_whole(path, LONGEST))
        if settings["format"] > FORMAT:
            raise Refusal("{path} is from a newer version of Briscola.", Code.NEEDS_UPDATE, path=path)
        expect(all(type(settings[key]) is int for key in ("seed", "seats", "games")) and settings["games"] > 0)
        expect(isinstance(settings["rules"], str) and isinstance(settings["couples"], bool))
        expect(all(isinstance(bot["name"], str) and isinstance(bot["version"], str) for bot in settings["bots"]))
        if settings["format"] == 1:
            settings["format_1"] = {"bots": len(settings["bots"]), "games": settings["games"]}
        expect(all(type(first_format(settings)[key]) is int for key in ("bots", "games")))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise unreadable(path, error) from None
    except MALFORMED:
        raise Refusal("{path} is damaged, or is not a contest's.", Code.DAMAGED, path=path) from None
    return settings


def save_settings(folder: Path, settings: Settings) -> None:
    write_whole(folder / SETTINGS, json.dumps(settings, indent=1).encode() + b"\n")


def saved_rules(settings: Settings) -> Rules:
    return Rules(settings["seats"], settings["couples"], name=settings["rules"], signals=bool(settings.get("signals")))


def first_format(settings: Settings) -> dict[str, int]:
    """The number of `bots`, and of `games` for each table, that the folder had while it was of format 1."""
    sizes: dict[str, int] = settings.get("format_1", {"bots": 0, "games": 0})
    return sizes


def may_lack_seal(settings: Settings, number: int, lineup: Sequence[int]) -> bool:
    """Whether this game could have been saved in format 1, which had no seals."""
    bots, games = first_format(settings)["bots"], first_format(settings)["games"]
    return max(lineup) < bots and number <= games * math.comb(bots, len(set(lineup)))


def agreed(folder: Path, plan: Plan) -> tuple[Settings, list[int]]:
    """The folder's settings with this plan taken in, and the place among their `bots` of each of the plan's.

    Bots are only ever added, so that a saved game's lineup keeps its meaning.
    """
    flags = _flags_of(plan)
    settings = saved_settings(folder)
    if settings is None:
        if (folder / GAMES).exists():
            raise Refusal(
                "{folder} has games, but no contest.json to say how they were played. Give another --out.",
                Code.DAMAGED,
                folder=folder,
            )
        settings = {"format": FORMAT, "bots": [], "games": plan.games, **flags}
    if others := [f"--{key.replace('_', '-')}" for key in flags if settings.get(key) != flags[key]]:
        raise Refusal(
            "{folder} holds a contest with other settings: {flags}. See its contest.json, or give another --out.",
            Code.BAD_SETTINGS,
            folder=folder,
            flags=", ".join(others),
        )
    roster = settings["bots"]
    wanted = [{"name": name, "version": _version(plan, bot)} for bot, name in enumerate(plan.names)]
    if earlier := roster[: first_format(settings)["bots"]]:
        _upgrade(earlier, plan, wanted)
    if roster and {bot["name"] for bot in roster}.isdisjoint(plan.names):
        raise Refusal(
            "{folder} holds a contest among other bots. Give another --out.", Code.BAD_SETTINGS, folder=folder
        )
    places: list[int] = []
    for bot in wanted:
        places.append(next((at for at, old in enumerate(roster) if old == bot and at not in places), len(roster)))
        if places[-1] == len(roster):
            roster.append(bot)
    return settings | {"format": FORMAT, "games": plan.games}, places


def _flags_of(plan: Plan) -> Settings:
    """All that decides the games and cannot change. Each key is the name of a flag."""
    return {
        "seed": plan.seed,
        "rules": plan.rules.name,
        "couples": plan.rules.couples,
        "seats": plan.rules.seats,
        "signals": plan.rules.signals,
        "gauntlet": plan.gauntlet,
        "round_robin": plan.round_robin,
        "strict": plan.strict,
        "sequential": plan.margin and round(100 * plan.margin, 6),
        "turn_time": plan.turn_time_ms / 1000,
        "start_time": plan.start_s,
        "network": plan.network,
    }


def _version(plan: Plan, bot: int) -> str:
    return plan.hand_ins[bot].version if bot in plan.hand_ins else versions.of_named(plan.bots[bot], plan.folder)


def _upgrade(roster: list[dict[str, str]], plan: Plan, wanted: list[dict[str, str]]) -> None:
    """Give today's name and version to each bot that is unchanged as far as format 1 could tell."""
    for spec, bot in zip(plan.bots, wanted, strict=True):
        # Its name was that of its file or folder, even where a learning platform had made that up.
        names, version = (bot["name"], spec, Path(spec).name, Path(spec).stem), versions.in_format_1(spec, plan.folder)
        for old in roster:
            if old["name"] in names and old["version"] == version:
                old.update(bot)
