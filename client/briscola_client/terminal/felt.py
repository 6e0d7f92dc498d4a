"""The widget that draws the table itself, with any notice on top."""

from __future__ import annotations

from textual.geometry import Region

from briscola_client.terminal.advice import paint_advice
from briscola_client.terminal.canvas import Canvas
from briscola_client.terminal.layout import EDGES, LEAST_HEIGHT, LEAST_WIDTH
from briscola_client.terminal.notice import paint_confetti, paint_notice
from briscola_client.terminal.notices import notice
from briscola_client.terminal.painted import Painted, Targets
from briscola_client.terminal.ring import RingScene
from briscola_client.terminal.row import RowScene
from briscola_client.terminal.sitting import Sitting


class Felt(Painted):
    DEFAULT_CSS = "Felt { height: 1fr; }"

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self.sitting = sitting

    def follow(self, sitting: Sitting) -> None:
        self.sitting = sitting

    def paint(self, canvas: Canvas) -> Targets:
        view, shown = self.sitting.view, notice(self.sitting)
        whole = Region(0, 0, canvas.width, canvas.height)
        if view.won:
            paint_confetti(canvas)
        # A result has the felt to itself. With no seats the table has not been reached, and the notice says why.
        if not view.seats or view.match_ended or (shown and shown.rows):
            return paint_notice(canvas, shown, whole) if shown else []
        arrangement = RingScene if len(view.seats) in EDGES else RowScene
        scene = arrangement(canvas, self.sitting, colour=not self.app.no_color)
        if canvas.width < LEAST_WIDTH or canvas.height < LEAST_HEIGHT:
            # A question goes to the foot, so that the hand stays in sight.
            foot = Region(0, canvas.height, canvas.width, 0)
            return scene.cramped() + (paint_notice(canvas, shown, foot) if shown else [])
        targets = scene.paint()
        paint_advice(canvas, view, scene.layout.chat.grow((0, 1, 0, 1)).intersection(whole))
        return targets + (paint_notice(canvas, shown, scene.layout.trick) if shown else [])
