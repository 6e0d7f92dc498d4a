"""Where things lie on the felt, for a given size of terminal and number of seats."""

from __future__ import annotations

from typing import Literal

from textual.geometry import Region

from briscola_client.terminal.cards import LARGE, SMALL

# The edges of the table, as the viewer sees them.
Edge = Literal["near", "right", "far", "left"]

# From the viewer on, in playing order: the next player is never on the left.
EDGES: dict[int, tuple[Edge, ...]] = {
    2: ("near", "far"),
    3: ("near", "right", "left"),
    4: ("near", "right", "far", "left"),
}
# The felt of an 80 by 24 terminal.
LEAST_WIDTH, LEAST_HEIGHT = 80, 21
_WIDEST, _TALLEST = 170, 52
_PLATE_WIDTH = 15
_PLATE_HEIGHT = 4
# The stock and the chat leave room between them for this many cards, even where no hand is shown.
_LEAST_SLOTS = 3
BACK_WIDTH, BACK_HEIGHT = 5, 3
NOTICE_WIDTH = 47


class Layout:
    def __init__(self, width: int, height: int, seats: int, *, slots: int | None) -> None:
        """`slots` is the size of the viewer's hand. It is None for a watcher, who sees card backs at every seat."""
        # A huge terminal gets a table in its middle, not one that reaches its corners.
        used_width, used_height = min(width, _WIDEST), min(height, _TALLEST)
        self.area = area = Region((width - used_width) // 2, (height - used_height) // 2, used_width, used_height)
        self.middle = area.x + area.width // 2
        self.seats = seats

        hand = slots is not None
        spacious = area.width >= 106 and area.height >= 27
        self.hand_size = LARGE if hand and spacious else SMALL
        hand_width = max(slots or 0, _LEAST_SLOTS) * (self.hand_size.width + 1) - 1
        self.hand = Region(
            self.middle - hand_width // 2, area.bottom - 1 - self.hand_size.height, hand_width, self.hand_size.height
        )
        self.near_backs_y = area.bottom - 1 - BACK_HEIGHT
        floor = (self.hand.y if hand else self.near_backs_y) - 1

        room = floor - area.y - 1
        fits = room >= LARGE.height + 2 and area.width >= seats * (LARGE.width + 1) + 2 * _PLATE_WIDTH + 4
        self.trick_size = size = LARGE if spacious and fits else SMALL
        self.far_backs = room >= size.height + 3 + BACK_HEIGHT + 1
        top = area.y + 1 + (BACK_HEIGHT + 1) * self.far_backs
        stagger = min(floor - top - size.height, size.height // 2)
        top += (floor - top - size.height - stagger) // 2
        across = seats * (size.width + 1) - 1
        self.trick = Region(self.middle - across // 2, top, across, size.height + stagger)

        margin = area.right - self.trick.right
        self.plate_width = min(margin - 2, 22)
        self.stock_size = LARGE if margin >= LARGE.width + 8 and spacious else SMALL
        stock_width, stock_height = self.stock_size.width + 4, self.stock_size.height + 3
        spare = min(margin, self.hand.x - area.x) - stock_width
        self.stock = Region(area.x + max(1, spare // 2), area.bottom - 1 - stock_height, stock_width, stock_height)

        chat_x = self.hand.right + 2
        chat_y = max(self.hand.y, self.trick.bottom + 1)
        self.chat = Region(chat_x, chat_y, area.right - 1 - chat_x, area.bottom - chat_y)
        clear = max(self.trick.right, self.middle + NOTICE_WIDTH // 2 + 1)
        self.last_trick = Region(clear, chat_y - 5, area.right - clear, 4)
        self.plate_y = max(area.y + 1, min(self.trick.y, self.stock.y - 9, self.last_trick.y - 9))
        self.flank_backs = min(self.stock.y - 2, self.last_trick.y - 1) - self.plate_y >= _PLATE_HEIGHT + BACK_HEIGHT

    def slot(self, number: int) -> Region:
        """A card of the hand, counting from 0."""
        width, height = self.hand_size
        return Region(self.hand.x + number * (width + 1), self.hand.y, width, height)

    def played(self, edge: Edge) -> Region:
        """Where a seat's card lies in the trick: nearest to that seat."""
        width, height = self.trick_size
        order = [each for each in ("left", "far", "near", "right") if each in EDGES[self.seats]]
        stagger = self.trick.height - height
        down = {"far": 0, "near": stagger}.get(edge, stagger // 2 if self.seats == 4 else 0)
        return Region(self.trick.x + order.index(edge) * (width + 1), self.trick.y + down, width, height)

    def plate(self, edge: Edge) -> Region:
        """The name plate of a seat at the left or the right."""
        gap = (self.area.right - self.trick.right - self.plate_width) // 2
        x = self.area.x + gap if edge == "left" else self.area.right - gap - self.plate_width
        return Region(x, self.plate_y, self.plate_width, _PLATE_HEIGHT)
