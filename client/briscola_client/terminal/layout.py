"""Where things lie on the felt, for a given size of terminal and number of seats."""

from __future__ import annotations

from typing import Literal

from textual.geometry import Region

from briscola_client.terminal.cards import LARGE, NARROW, SMALL, CardSize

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
_PLATE_HEIGHT = 6
# The stock and the chat leave room between them for this many cards, even where no hand is shown.
_LEAST_SLOTS = 3
_STOCK_WIDTH = 22
BACK_WIDTH, BACK_HEIGHT = 5, 3
NOTICE_WIDTH = 47


class Places:
    """What every layout has. `trick` is where notices go, so the trump and the hand are never inside it."""

    trick: Region
    hand: Region
    hand_size: CardSize
    stock: Region
    chat: Region
    last_trick: Region

    def __init__(self, width: int, height: int) -> None:
        # A huge terminal gets a table in its middle, not one that reaches its corners.
        used_width, used_height = min(width, _WIDEST), min(height, _TALLEST)
        self.area = Region((width - used_width) // 2, (height - used_height) // 2, used_width, used_height)
        self.middle = self.area.x + self.area.width // 2

    def slot(self, number: int) -> Region:
        """A card of the hand, counting from 0."""
        width, height = self.hand_size
        return Region(self.hand.x + number * (width + 1), self.hand.y, width, height)


class Layout(Places):
    """Two to four seats, round the edges."""

    def __init__(self, width: int, height: int, seats: int, *, slots: int | None) -> None:
        """`slots` is the size of the viewer's hand. It is None for a watcher, who sees card backs at every seat."""
        super().__init__(width, height)
        area = self.area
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

        clear = max(self.trick.right, self.middle + NOTICE_WIDTH // 2)
        margin = area.right - clear
        self.plate_width = min(margin - 2, 28)
        self._plate_gap = (margin - self.plate_width) // 2
        self.stock_size = LARGE if margin >= LARGE.width + 8 and spacious else SMALL
        stock_width, stock_height = self.stock_size.width + 4, self.stock_size.height + 3
        spare = min(margin, self.hand.x - area.x) - stock_width
        self.stock = Region(area.x + max(1, spare // 2), area.bottom - 1 - stock_height, stock_width, stock_height)

        chat_x = self.hand.right + 2
        chat_y = max(self.hand.y, self.trick.bottom + 1)
        self.chat = Region(chat_x, chat_y, area.right - 1 - chat_x, area.bottom - 1 - chat_y)
        self.last_trick = Region(clear + 1, chat_y - 5, margin - 1, 4)
        self.plate_y = max(area.y + 1, min(self.trick.y, self.stock.y - 12, self.last_trick.y - 11))
        self.flank_backs = min(self.stock.y - 2, self.last_trick.y - 1) - self.plate_y > _PLATE_HEIGHT + BACK_HEIGHT

    def played(self, edge: Edge) -> Region:
        """Where a seat's card lies in the trick: nearest to that seat."""
        width, height = self.trick_size
        order = [each for each in ("left", "far", "near", "right") if each in EDGES[self.seats]]
        stagger = self.trick.height - height
        down = {"far": 0, "near": stagger}.get(edge, stagger // 2 if self.seats == 4 else 0)
        return Region(self.trick.x + order.index(edge) * (width + 1), self.trick.y + down, width, height)

    def plate(self, edge: Edge) -> Region:
        """The name plate of a seat at the left or the right."""
        gap = self._plate_gap
        x = self.area.x + gap if edge == "left" else self.area.right - gap - self.plate_width
        return Region(x, self.plate_y, self.plate_width, _PLATE_HEIGHT)


class RowLayout(Places):
    """Five or six seats, side by side above the hand. A column has a plate, a place for a card, and a note."""

    def __init__(self, width: int, height: int, seats: int, *, slots: int | None, stock: bool) -> None:
        """With no stock, the top left corner is kept for what was called and for the last trick."""
        super().__init__(width, height)
        area, count = self.area, slots or _LEAST_SLOTS
        corner = 0 if stock else _PLATE_WIDTH
        beside = 2 * _STOCK_WIDTH if stock else _PLATE_WIDTH + 1
        sizes = [LARGE] * (area.height >= 27 and slots is not None) + [SMALL, NARROW]
        self.hand_size = size = next(each for each in sizes if count * (each.width + 1) + beside <= area.width)
        across = count * (size.width + 1) - 1
        # It is in the middle, unless that leaves the chat too little room.
        x = min(self.middle - across // 2, area.right - across - _PLATE_WIDTH - 1)
        self.hand = Region(x, area.bottom - size.height, across, size.height)

        room = self.hand.y - 1 - area.y
        self._step = min((area.width - corner) // seats, 27)
        self._card = card = LARGE if room >= LARGE.height + 4 and self._step > LARGE.width + 1 else SMALL
        self.name_width = max(self._step - 3, 12)
        left = area.x + corner + (area.width - corner - seats * self._step) // 2
        self.trick = Region(left, area.y + 3 + (room - card.height - 4) // 2, seats * self._step, card.height)

        right = self.hand.right + 1
        self.chat = Region(right, self.hand.y - 1, area.right - right, size.height + 1)
        if stock:
            x = area.x + max(1, (self.hand.x - area.x - _STOCK_WIDTH) // 2)
            self.stock = Region(x, area.bottom - SMALL.height - 1, _STOCK_WIDTH - 2, SMALL.height + 1)
            self.last_trick, self.chat = self.chat.split_horizontal(4)
        else:
            self.stock = Region(left - corner, self.trick.y - 3, corner - 1, 7)
            self.last_trick = Region(left - corner, self.stock.bottom, corner, 4)

    def plate(self, column: int) -> Region:
        return Region(self.trick.x + column * self._step, self.trick.y - 3, self._step - 1, 3)

    def played(self, column: int) -> Region:
        width, height = self._card
        return Region(self.trick.x + column * self._step + (self._step - width) // 2, self.trick.y, width, height)

    def note(self, column: int) -> Region:
        return self.plate(column)._replace(y=self.trick.bottom, height=1)
