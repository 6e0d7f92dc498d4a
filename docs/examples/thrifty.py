from briscola_node.rules import POINTS, beats, cheapest, trick_winner


def choose(view):
    if view.legal[0] not in POINTS:  # A switch or a draw offer, not a card.
        return "switch" if "switch" in view.legal else "decline"
    pot = sum(POINTS[play.card] for play in view.trick)
    best = trick_winner(view.trick, view.trump).card if pot else None
    taking = [card for card in view.legal if best and beats(card, best, view.trump)]
    return cheapest(taking or view.legal, view.trump)
