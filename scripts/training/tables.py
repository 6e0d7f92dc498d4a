"""Many rounds on the simulator, played in step as tensors. Their modes may differ."""

from collections.abc import Sequence

import numpy as np
import torch
from device import DEVICE, NUMBER, row_by_row
from encoding import HABITS, HIDDEN, note, observe, observed_width, reveal
from endings import finish, needs_policy, reward
from evidence import describe, evidence_width
from nets import padded
from styles import SCRIPTED, STYLE, scripted_slot

from briscola_client.env import simulator
from briscola_client.env.simulator import HANDS, MOVER, PLAYED, SEATS, STOCK, Array, draw, lay, share

Mode = tuple[int, int, int]  # Seats, couples, spanish.
MOST_SEATS = 6


def widths(seats: int) -> tuple[int, int]:
    """Of the policy's inputs, and of its critic's."""
    others = 1 if seats == 2 else 3
    return observed_width(others), observed_width(others) + others * HIDDEN


class Tables:
    """The modes take turns, row by row. A round that needs the policy no more waits for the rest."""

    def __init__(self, modes: Sequence[Mode], count: int, dice: np.random.Generator) -> None:
        games = np.zeros((count, simulator.COLUMNS), np.int16)
        for first, mode in enumerate(modes):
            rows = np.arange(first, count, len(modes))
            simulator.redeal(games, rows, *mode, dice.random((len(rows), 40)))
        # How many cards are played in the longest round before `finish` can take over.
        self.plays = int((games[:, STOCK] + (games[:, SEATS] > 2) * 2 * games[:, SEATS]).max())
        self.games, self.rows = torch.from_numpy(games).to(DEVICE), torch.arange(count, device=DEVICE)
        self.styles = _zeros(count, MOST_SEATS, STYLE)
        self._habits, self._mode = _zeros(count, MOST_SEATS, HABITS), modes[0]
        self._unseen = _zeros(3 * count, 4, dtype=torch.int64)

    def movers(self) -> torch.Tensor:
        return self.games[:, MOVER].long()

    def observe(self) -> tuple[torch.Tensor, torch.Tensor]:
        """The policy's inputs, and which of the mover's slots it may choose from: none, in a round that waits."""
        seen, held = _zeros(len(self.rows), padded(widths(self._mode[0])[0])), _zeros(len(self.rows), 3)
        _observe(self.games, self._habits, self._unseen, seen, held)
        return seen.to(NUMBER), held > 0

    def look_ahead(self, margin_weight: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """[3 * row + slot]: the critic's inputs after each card, and its exact value, or NaN where there is none."""
        ahead = self.games.repeat_interleave(3, 0)
        after = _zeros(len(ahead), padded(widths(self._mode[0])[1]))
        exact = torch.full((len(ahead),), torch.nan, device=DEVICE)
        _look_ahead(ahead, self._habits, self.styles, self._unseen, margin_weight, after, exact)
        return after.to(NUMBER), exact

    def evidence(self) -> torch.Tensor:
        """The judge's inputs, between a trick and its draw."""
        inputs = _zeros(len(self.rows), padded(evidence_width(*self._mode[:2])))
        _describe(self.games, self._unseen, inputs)
        return inputs.to(NUMBER)

    def lay(self, slots: torch.Tensor) -> None:
        """Scripted seats choose for themselves."""
        _lay(self.games, self._habits, self.styles, torch.rand(len(slots), 4, device=DEVICE), slots)

    def draw(self) -> None:
        _draw(self.games)

    def settle(self, margin_weight: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """[row, seat]: the rewards, and the shares of a win."""
        rewards, shares = _zeros(len(self.rows), MOST_SEATS), _zeros(len(self.rows), MOST_SEATS)
        _settle(self.games, margin_weight, rewards, shares)
        return rewards, shares

    def shares(self) -> torch.Tensor:
        return self.settle(_zeros(1))[1]


def _zeros(*shape: int, dtype: torch.dtype = torch.float32) -> torch.Tensor:
    return torch.zeros(shape, dtype=dtype, device=DEVICE)


@row_by_row
def _observe(row: int, games: Array, habits: Array, unseen: Array, seen: Array, held: Array) -> None:
    game = games[row]
    if needs_policy(game):
        observe(game, habits[row], game[MOVER], unseen[row], seen[row])
        for slot in range(3):
            held[row, slot] = game[HANDS + 3 * game[MOVER] + slot] >= 0


@row_by_row
def _look_ahead(
    row: int, ahead: Array, habits: Array, styles: Array, unseen: Array, weight: Array, after: Array, exact: Array
) -> None:
    game, table, slot = ahead[row], row // 3, row % 3
    seat = game[MOVER]
    if not needs_policy(game) or game[HANDS + 3 * seat + slot] < 0:
        return
    lay(game, slot)
    observe(game, habits[table], seat, unseen[row], after[row])
    reveal(game, styles[table], seat, unseen[row], after[row])
    if game[SEATS] == 2 and game[STOCK] == 2 and game[PLAYED] == 0:
        draw(game)
        finish(game)
        exact[row] = reward(game, seat, weight[0])


@row_by_row
def _describe(row: int, games: Array, face_down: Array, inputs: Array) -> None:
    if games[row, STOCK]:
        describe(games[row], face_down[row], inputs[row])


@row_by_row
def _lay(row: int, games: Array, habits: Array, styles: Array, chances: Array, slots: Array) -> None:
    game = games[row]
    if needs_policy(game):
        style = styles[row, game[MOVER]]
        slot = scripted_slot(game, style, chances[row]) if style[SCRIPTED] else slots[row]
        note(game, habits[row], game[HANDS + 3 * game[MOVER] + slot])
        lay(game, slot)


@row_by_row
def _draw(row: int, games: Array) -> None:
    draw(games[row])


@row_by_row
def _settle(row: int, games: Array, weight: Array, rewards: Array, shares: Array) -> None:
    game = games[row]
    finish(game)
    for seat in range(game[SEATS]):
        rewards[row, seat] = reward(game, seat, weight[0])
        shares[row, seat] = share(game, seat)
