"""The surface as pixels, and the artist that puts them on the page."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import NDArray

from gdanim.arrays import Indices
from gdanim.scene.relief.camera import CORNERS, Camera
from gdanim.scene.relief.heights import Heights
from gdanim.scene.relief.hiding import NOTHING, Cuts
from gdanim.scene.relief.lighting import colour_table, grain_at, shade
from gdanim.scene.theme import Theme

STRIP = 64  # columns drawn at a time, which bounds the memory and keeps it in the processor's cache
# A pixel is looked through at two places on each side, which it shares with its neighbours. Staggered rows
# smooth a nearly level edge.
FIRST_SUBROWS, SUBROW_SPACING = np.array([0.375, 0.125]), 0.5
SAME_SLOPE = 3  # pieces. If those seen through a pixel are further apart, it has an edge in it
LINE_WIDTH = 0.9  # points
VECTOR_PIXELS = 2.5  # to a point, in an SVG or a PDF


class Finish(NamedTuple):
    theme: Theme
    line_width: float  # in pixels
    has_grain: bool = True


def paint(heights: Heights, camera: Camera, size: tuple[int, int], finish: Finish) -> NDArray[np.uint8]:
    """RGBA rows, from the bottom up. The camera's page is in pixels."""
    width, height = size
    pixels = np.zeros((height, width), np.uint32)
    for left in range(0, width, STRIP):
        columns = np.arange(left, min(left + STRIP, width))
        pixels[:, left : left + STRIP] = _strip(heights, camera, columns, height, finish).T
    return pixels.view(np.uint8).reshape(height, width, 4)


def _strip(
    heights: Heights, camera: Camera, columns: Indices, height: int, finish: Finish
) -> NDArray[np.uint32]:
    table = colour_table(finish.theme.surface, finish.theme.ink)
    sides = np.append(columns, columns[-1] + 1)
    cuts, first_rows = Cuts(heights, camera, sides.astype(float)), FIRST_SUBROWS[sides % 2]
    seen = cuts.nearest(first_rows, SUBROW_SPACING, 2 * height)

    def colours(cut: Indices, subrow: Indices) -> NDArray[np.uint32]:
        pieces = seen.take(cut * (2 * height) + subrow)
        is_surface = pieces != NOTHING
        points = cuts.point_under(cut, pieces * is_surface, first_rows.take(cut) + subrow * SUBROW_SPACING)
        grain = grain_at(cut, subrow // 2) if finish.has_grain else None
        return table.take(shade(heights, camera, points, grain, finish.line_width)) * is_surface

    nearest, furthest = (pick(seen[:-1], seen[1:]) for pick in (np.minimum, np.maximum))
    nearest = np.minimum(nearest[:, ::2], nearest[:, 1::2])
    furthest = np.maximum(furthest[:, ::2], furthest[:, 1::2])
    has_edge = furthest - nearest > SAME_SLOPE
    strip = np.zeros(nearest.shape, np.uint32)
    is_plain = (nearest != NOTHING) & ~has_edge
    column, row = _where(is_plain)
    strip[is_plain] = colours(column, 2 * row)
    column, row = _where(has_edge)
    across, up = np.divmod(np.arange(4), 2)
    strip[has_edge] = _blended(colours(column[:, None] + across, 2 * row[:, None] + up))
    return strip


def _where(mask: NDArray[np.bool_]) -> tuple[Indices, Indices]:
    """As `np.nonzero`, but quicker."""
    places = np.flatnonzero(mask)
    outer = places // mask.shape[1]
    return outer, places - outer * mask.shape[1]


def _blended(samples: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """One pixel from each row of four, of which some may be empty."""
    first, *others = samples.view(np.uint8).reshape(-1, 4, 4).swapaxes(0, 1)
    total = sum(others, first.astype(np.uint16))  # numpy's own sum is slow along so short an axis
    covered = total[:, 3:] // 255
    return np.column_stack([total[:, :3] // covered, total[:, 3] // 4]).astype(np.uint8).view(np.uint32)[:, 0]


class SurfacePicture(Artist):
    """Painted for the very pixels that it covers, so it is as sharp at any size and in any close view."""

    def __init__(self, heights: Heights, camera: Camera, theme: Theme) -> None:
        """The camera's page is that of the artist's transform."""
        super().__init__()
        self.heights, self.camera, self._theme = heights, camera, theme
        self._painted: tuple[object, NDArray[np.uint8]] | None = None

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        places = self.camera.project(CORNERS, np.array([[0.0], [1.0]])).reshape(-1, 2)
        places = self.get_transform().transform(places)
        return Bbox([places.min(axis=0), places.max(axis=0)])

    def draw(self, renderer: RendererBase) -> None:
        assert self.axes
        area = Bbox.intersection(self.get_window_extent(), self.axes.bbox)
        if not self.get_visible() or area is None:
            return
        is_vector = renderer.option_scale_image()
        fineness = VECTOR_PIXELS if is_vector else 1.0
        left, bottom = math.ceil(area.x0), math.ceil(area.y0)
        width, height = int((area.x1 - left) * fineness), int((area.y1 - bottom) * fineness)
        if min(width, height) < 1:
            return
        origin, one = self.get_transform().transform([(0, 0), (1, 1)])
        camera = self.camera.moved((one - origin) * fineness, (origin - (left, bottom)) * fineness)
        wanted = (camera, width, height)
        if self._painted is None or self._painted[0] != wanted:
            line_width = float(np.asarray(renderer.points_to_pixels(LINE_WIDTH))) * fineness
            finish = Finish(self._theme, line_width, has_grain=not is_vector)
            self._painted = wanted, paint(self.heights, camera, (width, height), finish)
        context, pixels = renderer.new_gc(), self._painted[1]
        if is_vector:  # these stretch an image from a unit square
            stretch = Affine2D().scale(width / fineness, height / fineness)
            renderer.draw_image(context, left, bottom, pixels, stretch)
        else:
            renderer.draw_image(context, left, bottom, pixels)
        context.restore()
        self.stale = False
