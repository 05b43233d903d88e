"""A line whose points change in every frame, and whose style seldom does.

matplotlib works out a line's pens afresh each time that it draws, which takes longer than the drawing.
"""

from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Transform


class _Strokes(RendererBase):
    """Takes a renderer's place while a line draws itself, and can then do the same with other points."""

    def __init__(self, renderer: RendererAgg) -> None:
        super().__init__()
        self.renderer = renderer
        self._strokes: list[Any] = []

    def points_to_pixels(self, points: Any) -> Any:
        return self.renderer.points_to_pixels(points)

    def draw_path(self, gc: GraphicsContextBase, path: Path, transform: Any, rgbFace: Any = None) -> None:
        self._strokes.append((self.renderer.draw_path, (gc,), rgbFace))

    def draw_markers(
        self, gc: Any, marker_path: Path, marker_trans: Any, path: Path, trans: Any, rgbFace: Any = None
    ) -> None:
        self._strokes.append((self.renderer.draw_markers, (gc, marker_path, marker_trans), rgbFace))

    def repeat(self, path: Path, transform: Transform) -> None:
        for draw, pen, fill in self._strokes:
            draw(*pen, path, transform, fill)


class MovingLine(Line2D):
    """matplotlib marks an artist as `stale` after any change. Here, new points leave that as it was."""

    _strokes: _Strokes | None = None

    def set_data(self, *points: Any) -> None:
        is_restyled = self.stale
        super().set_data(*points)
        self.stale = is_restyled
        if self.axes:  # so that a window still knows to draw again
            self.axes.stale = True

    def draw_afresh(self, renderer: RendererBase) -> None:
        super().draw(renderer)

    def draw(self, renderer: RendererBase) -> None:
        x, y = self.get_data()
        if not (self.get_visible() and np.size(x)):
            return
        if not (isinstance(renderer, RendererAgg) and self._is_plain()):
            self._strokes = None
            self.draw_afresh(renderer)
            return
        if self.stale or self._strokes is None or self._strokes.renderer is not renderer:
            self._strokes = _Strokes(renderer)
            self.draw_afresh(self._strokes)
        transform = self.get_transform()
        points = np.empty((np.size(x), 2))
        points[:, 0], points[:, 1] = np.ravel(x), np.ravel(y)
        self._strokes.repeat(Path(transform.transform_non_affine(points)), transform.get_affine())

    def _is_plain(self) -> bool:
        """Whether each stroke goes through the line's own points, and all of them."""
        is_straight = self.get_drawstyle() == "default" and self.get_markevery() is None
        return is_straight and not (self.get_path_effects() or self.get_agg_filter() or self.get_gapcolor())
