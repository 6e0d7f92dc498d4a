"""Score recorded rounds with the rules engine, under the Italian rules.

FILE holds one JSON object a line: `seats`, `hand` (who leads first), `hands`, `trump` (the face-up card), `stock` (in
drawing order, without the face-up card) and `plays`. For each, one line is printed with `trick_winners` and `points`.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from briscola_node.refusal import Refusal
from briscola_node.rules import Round, Rules, parse_card


def score(recorded: dict[str, Any]) -> dict[str, list[int]]:
    if any(type(recorded[key]) is not int for key in ("seats", "hand")):
        raise ValueError("seats and hand must be whole numbers, without quotes or a point")
    rules = Rules(seats=recorded["seats"], name="italian")
    if [len(cards) for cards in recorded["hands"]] != [3] * rules.seats:
        raise ValueError("every seat needs three cards")
    dealt = [card for cards in recorded["hands"] for card in cards]
    deck = [parse_card(card) for card in (*dealt, recorded["trump"], *recorded["stock"])]
    if sorted(deck) != sorted(rules.deck):
        raise ValueError(f"the cards are not the deck for {rules.seats} seats")
    round = Round.deal(rules, deck, recorded["hand"])
    trick_winners = []
    for card in recorded["plays"]:
        round = round.move(parse_card(card))
        if not round.trick:
            trick_winners.append(round.mover)
    if not round.over:
        raise ValueError("the plays stop before the round ends")
    return {"trick_winners": trick_winners, "points": list(round.points)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", metavar="FILE", type=Path)
    path = parser.parse_args().file
    try:
        # On bytes, json finds the encoding itself: UTF-8, or the UTF-16 of a PowerShell redirection.
        data = path.read_bytes()
        lines = data.decode(json.detect_encoding(data)).splitlines()
    except (OSError, UnicodeError) as error:
        sys.exit(f"Cannot read {path}: {error}")
    if not any(map(str.strip, lines)):
        sys.exit(f"{path} holds no rounds.")
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            result = score(json.loads(line))
        except json.JSONDecodeError as error:
            sys.exit(f"{path}, line {number}: each line must be one JSON object ({error.msg}, column {error.colno}).")
        except KeyError as error:
            sys.exit(f"{path}, line {number}: {error} is missing.")
        except (Refusal, ValueError, TypeError, AttributeError) as error:
            sys.exit(f"{path}, line {number}: {error}")
        print(json.dumps(result))


if __name__ == "__main__":
    main()
