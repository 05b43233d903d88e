"""A moving line or set of markers that is cheap to draw again."""

from collections.abc import Callable

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D


class Stroke(Line2D):
    """`draw` works out the style and the transform afresh each time, which costs more than the drawing.

    `stamp` makes the same calls to the renderer with those kept. The figure must not change size afterwards.
    """

    dashes: tuple[float, ...] = ()  # in line widths
    _stamp: Callable[[], None] | None = None
    _stamp_is_for: tuple[RendererBase, float | None] | None = None

    def stamp(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        if self._stamp is None or self._stamp_is_for != (renderer, self.get_alpha()):
            self._stamp, self._stamp_is_for = self._prepare(renderer), (renderer, self.get_alpha())
        self._stamp()

    def _context(self, renderer: RendererBase, colour: object, width: float) -> GraphicsContextBase:
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box().frozen())  # type: ignore[union-attr]
        context.set_foreground(to_rgba(colour, self.get_alpha()), isRGBA=True)  # type: ignore[arg-type]
        context.set_linewidth(width)
        return context

    def _prepare(self, renderer: RendererBase) -> Callable[[], None]:
        transform = self.get_transform()
        affine, warp = (
            Affine2D(transform.get_affine().get_matrix()),
            None if transform.is_affine else transform.transform_non_affine,
        )
        line = edge = None
        if self.get_linestyle() != "None":
            line = self._context(renderer, self.get_color(), self.get_linewidth())
            line.set_capstyle(self.get_dash_capstyle() if self.dashes else self.get_solid_capstyle())
            line.set_joinstyle(self.get_dash_joinstyle() if self.dashes else self.get_solid_joinstyle())
            line.set_dashes(0, [length * self.get_linewidth() for length in self.dashes] or None)
        marker = MarkerStyle(self.get_marker(), self.get_fillstyle())
        if marker:
            size = float(renderer.points_to_pixels(self.get_markersize()))  # type: ignore[arg-type]
            edge = self._context(renderer, self.get_markeredgecolor(), self.get_markeredgewidth())
            edge.set_snap(size >= (marker.get_snap_threshold() or np.inf))
            edge.set_joinstyle(marker.get_joinstyle())
            edge.set_capstyle(marker.get_capstyle())
            outline, scaling = marker.get_path(), Affine2D(marker.get_transform().get_matrix()).scale(size)
            face = to_rgba(self.get_markerfacecolor(), self.get_alpha())

        def stamp() -> None:
            points = np.array(self.get_data(), dtype=float).T
            path = Path(points if warp is None else warp(points))
            if line is not None:
                renderer.draw_path(line, path, affine)
            if edge is not None:
                renderer.draw_markers(edge, outline, scaling, path, affine, face)

        return stamp
