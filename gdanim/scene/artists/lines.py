"""A line that stays clear of what it crosses, and the mark at the head of one."""

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path

from gdanim.arrays import Floats
from gdanim.scene.artists.moving_line import MovingLine

OUTLINE = 1.1  # points, on each side
_ARROWHEAD = Path([(0, 0), (-1, 0.48), (-0.72, 0), (-1, -0.48), (0, 0)], closed=True)  # its tip is its place


class OutlinedLine(MovingLine):
    """Drawn twice: wider in the paper's colour, and then as itself."""

    outline: str

    def draw_afresh(self, renderer: RendererBase) -> None:
        if not self.is_dashed():
            colour, width = self.get_color(), self.get_linewidth()
            self.set_color(self.outline)
            self.set_linewidth(width + 2 * OUTLINE)
            super().draw_afresh(renderer)
            self.set_color(colour)
            self.set_linewidth(width)
        super().draw_afresh(renderer)


class Head:
    """A run's dot. Where the run has left the view, an arrow takes its place."""

    def __init__(self, dot: Line2D, arrow: Line2D) -> None:
        self.dot, self.arrow = dot, arrow
        self._degrees: int | None = None

    def show(self, point: Floats) -> None:
        self.dot.set_data(point[:1], point[1:])
        self.dot.set_visible(True)
        self.arrow.set_visible(False)

    def point_out(self, edge: Floats, direction: Floats) -> None:
        """`direction` is on the page."""
        degrees = round(float(np.degrees(np.arctan2(direction[1], direction[0]))))
        if degrees != self._degrees:
            self._degrees = degrees
            self.arrow.set_marker(MarkerStyle(_ARROWHEAD).rotated(deg=degrees))
        self.arrow.set_data(edge[:1], edge[1:])
        self.arrow.set_visible(True)
        self.dot.set_visible(False)

    def hide(self) -> None:
        self.dot.set_visible(False)
        self.arrow.set_visible(False)
