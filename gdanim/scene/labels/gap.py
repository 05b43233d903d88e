"""Breaking lines around a label that cannot step aside. In its own colour, a halo is not enough."""

from collections.abc import Hashable
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from gdanim.scene.artists.moving_line import MovingLine
from gdanim.scene.layout.box import Box


class Gap:
    """In the lines that move on one plot. Dots stay whole, since they may be data."""

    def __init__(self, axes: Axes) -> None:
        self._axes = axes
        self._to_pixels = Affine2D().scale(1 / 72) + axes.figure.dpi_scale_trans
        moving = [line for line in axes.lines if isinstance(line, MovingLine)]
        self._lines = [line for line in moving if line.get_linestyle() != "None"]
        self._surroundings = lru_cache(1)(self._in_data_units)

    def leave(self, gap: Box | None, plot: Box, view: Hashable) -> None:
        """Clipping is slow, so it is only for the lines that come near the gap in this frame."""
        for line in self._lines:
            if gap and _meets(line, self._surroundings(gap, view)):
                line.set_clip_path(_around(gap.within(plot), plot), self._to_pixels)
            elif line.get_clip_path():
                line.set_clip_path(None)

    def _in_data_units(self, gap: Box, view: Hashable) -> Box:
        """With room for the width of a line. The answer holds for as long as the view does."""
        reach = max(line.get_linewidth() for line in self._lines)
        near = Bbox.from_extents(*gap.grown(reach)).transformed(self._to_pixels - self._axes.transData)
        return Box(near.xmin, near.ymin, near.xmax, near.ymax)


def _meets(line: MovingLine, box: Box) -> bool:
    heights = np.asarray(line.get_ydata())
    if not line.get_visible() or (heights < box.bottom).all():  # the usual case, and quick
        return False
    path = Path(np.column_stack([line.get_xdata(), heights]))
    return path.intersects_bbox(Bbox.from_extents(*box), filled=False)


@lru_cache  # Agg knows its last clip path by its address, which a new one must not take
def _around(hole: Box, plot: Box) -> Path:
    """A hole's outline runs the other way round."""
    return Path.make_compound_path(_outline(plot), _outline(hole._replace(left=hole.right, right=hole.left)))


def _outline(box: Box) -> Path:
    left, bottom, right, top = box
    return Path([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)], closed=True)
