from briscola_client.bots import Turn
from briscola_node.rules import POINTS, beats, cheapest


def choose(view: Turn) -> str:
    """Return one of the words in view.legal. README.md says what else is in the view."""
    if view.decision != "card":  # A switch, a draw offer or a bid.
        return "decline" if view.decision == "answer" else view.legal[0]

    if view.trick:  # Somebody has led.
        best = view.trick[0].card
        for play in view.trick:
            if beats(play.card, best, view.trump):
                best = play.card
        points = sum(POINTS[play.card] for play in view.trick)
        winning = [card for card in view.legal if beats(card, best, view.trump)]
        if winning and points >= 10:
            return cheapest(winning, view.trump)

    return cheapest(view.legal, view.trump)
