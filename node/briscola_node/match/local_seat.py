"""One seat that this node holds."""

from __future__ import annotations

from briscola.v1.transcript_pb2 import Action, Shown
from briscola_node.deal.seat_secrets import SeatSecrets
from briscola_node.game.needs import position_of
from briscola_node.match.moves import SAID_WITH_KEYS, write_move
from briscola_node.match.state import State, face_down
from briscola_node.signing import Signer


class LocalSeat:
    """Reads the seat's cards with its secrets, and makes the bodies of the actions that it signs."""

    def __init__(self, number: int, signer: Signer, match_id: bytes) -> None:
        self.number, self.signer, self.secrets = number, signer, SeatSecrets(number, signer.box_seed(match_id))

    def cards(self, state: State) -> list[str]:
        """The seat's cards, oldest first. A card that does not open, as in a crooked deck, is left out."""
        return [card for held in state.game.held_by(self.number) if (card := self._open(state, held))]

    def wronged(self, state: State) -> bool:
        """Whether we can see that somebody has tampered with the deck."""
        return self.secrets.wronged(state.deal, face_down(state.game, self.number))

    def partner_cards(self, state: State) -> dict[int, list[str]]:
        """By partner: the cards that it has shown us and still holds. A card that does not open is left out."""
        shown, cards = self.secrets.confided(state.deal), dict[int, list[str]]()
        for partner in (one.seat for one in state.deal.deck.confided if self.number in one.readers):
            held = ((position_of(card), card) for card in state.game.held_by(partner))
            cards[partner] = [name for place, card in held if (name := card if place is None else shown.get(place))]
        return cards

    def choices(self, state: State) -> list[str]:
        return state.game.choices(self.cards(state))

    def decide(self, state: State, word: str) -> Action:
        """The action for a word that the game allows."""
        move = state.game.move_for(self.number, word)
        if move.verb == SAID_WITH_KEYS:
            return self.secrets.action(state.handing_out())
        return write_move(move, self._show(state, move.card) if move.card else Shown())

    def routine(self, state: State) -> Action:
        """The action that the seat owes the deal. Raises BadPoint if we were handed a broken deck."""
        return self.secrets.action(state.deal)

    def _show(self, state: State, card: str) -> Shown:
        held = next(held for held in state.game.held_by(self.number) if self._open(state, held) == card)
        position = position_of(held)
        return Shown(card=card) if position is None else self.secrets.show(state.deal, position, card)

    def _open(self, state: State, held: str) -> str | None:
        position = position_of(held)
        return held if position is None else self.secrets.open(state.deal, position)
