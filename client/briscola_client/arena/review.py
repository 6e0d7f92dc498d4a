"""One game played again, move by move, with every hand face up."""

from typing import Any

from briscola_client.arena.batch import play_batch
from briscola_client.arena.bench import Bench
from briscola_client.arena.plan import Plan
from briscola_client.bots import Turn, write_position
from briscola_client.bots.bot import Answer
from briscola_client.text.language import _, printable, render
from briscola_node.rules import ChiamataRound, Round


def review(plan: Plan, number: int, bench: Bench) -> dict[str, Any]:
    moves = []

    def note(position: Round | ChiamataRound, view: Turn, answer: Answer) -> None:
        taken = len(position.seen) // plan.rules.seats
        sent = [one.signal for one in view.signalled if (one.seat, one.trick) == (view.seat, taken)]
        moves.append(
            {
                "trick": taken + (view.decision != "switch") if view.trump else 0,  # 0 is the auction.
                "seat": view.seat,
                "move": answer.move,
                "signals": [*sent, *answer.signals] if view.signals_allowed else [],
                "hands": position.hands,
                "trump": position.trump,
                "stock": len(position.stock),
                "points": position.points,
                "fault": render(answer.fault) if answer.fault else "",
                "remarks": answer.remarks,
                "position": write_position(view),
            }
        )

    (result,) = play_batch(plan, [number], bench, onlooker=note)
    game: dict[str, Any] = {
        "game": number,
        "names": [plan.names[bot] for bot in result.fixture.lineup],
        "moves": moves,
        "points": [showing.points for showing in result.seats],
        "scores": [showing.share for showing in result.seats],
    }
    return game | {"round_scores": [showing.round_score for showing in result.seats]} if plan.rules.chiamata else game


def print_review(game: dict[str, Any], /) -> None:
    names = [f"{seat} {printable(name)}" for seat, name in enumerate(game["names"])]
    width, trick = max(map(len, names)), 0
    hand_width = max((len(" ".join(hand)) for move in game["moves"] for hand in move["hands"]), default=0)
    for move in game["moves"]:
        if move["trick"] != trick:
            trick = move["trick"]
            points = "-".join(map(str, move["points"]))
            heading = _(
                "Trick {trick}: trump {trump}, stock {stock}, points {points}",
                trick=trick,
                trump=move["trump"],
                stock=move["stock"],
                points=points,
            )
            print(heading)
        cards, signals = " ".join(move["hands"][move["seat"]]), "".join(f" ({word})" for word in move["signals"])
        print(f"  {names[move['seat']]:{width}}  {cards:{hand_width}} -> {move['move']}{signals}")
        for line in filter(None, [*move["remarks"], move["fault"]]):
            print(f"      {printable(line)}")
    for name, points, score in zip(names, game["points"], game.get("round_scores", game["scores"]), strict=True):
        print(_("{bot}: points {points}, score {score}", bot=name, points=points, score=f"{score:g}"))
