"""The arrow or the brackets with which a beat points at something."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Polygon

from gdanim.arrays import Floats
from gdanim.scene.artists.lines import OutlinedLine
from gdanim.scene.labels.ink import Ink
from gdanim.scene.layout.box import Box
from gdanim.scene.stage import Stage

GAP, LENGTH = 13.0, 52.0  # points, from the thing to the tip and from there to the tail
# Its outline, along and across, in lengths.
_HALF = np.array([0, 0.42 + 0.24j, 0.38 + 0.075j, 1 + 0.075j])
_OUTLINE = np.concatenate([_HALF, _HALF[::-1].conj()])
# The ways in which it may lie from the thing, the most natural first.
_DIRECTIONS = np.exp(1j * np.radians([45, 135, -45, -135, 90, -90, 0, 180, 20, 160, -20, -160]))
PROBES = 8  # along it, at which it is tested for room
CLEARANCE = 10.0  # points, around each probe
ARROWHEAD_MIDDLE = 11.0  # points from its tip
_BRACKET = np.array([11 + 4.5j, 11 + 11j, 4.5 + 11j, np.nan])  # points; a wider one would cut a label
_BRACKETS = np.outer([1, 1j, -1, -1j], _BRACKET).ravel()


def ink_of(axes: Axes, plot: Box) -> Ink:
    """The lines, dots and arrows that the axes show now."""
    ink, points_per_pixel = Ink(plot, periods=1), plot.width / axes.bbox.width
    for line in filter(Artist.get_visible, axes.lines):
        places = line.get_transform().transform(np.asarray(line.get_xydata())) * points_per_pixel
        if line.get_linestyle() == "None":
            ink.add_points(places, line.get_markersize())
        else:
            ink.add_line(places, line.get_linewidth())
    for shape in filter(Artist.get_visible, axes.patches):
        ink.add_line(shape.get_transform().transform(shape.get_path().vertices) * points_per_pixel, 2.0)
    return ink


class PointingArrow:
    def __init__(self, stage: Stage) -> None:
        theme = stage.theme
        self._shape = Polygon(np.zeros((1, 2)), facecolor=theme.ink, edgecolor=theme.paper, linewidth=1.5)
        self._shape.set(transform=stage.figure.dpi_scale_trans, joinstyle="round", visible=False)
        stage.figure.add_artist(stage.moves(self._shape))

    def hide(self) -> None:
        self._shape.set_visible(False)

    def point_at(self, place: Floats, plot: Box, words: Sequence[Box], ink: Ink) -> None:
        """From a side where it stays inside the plot and off the words, and covers least.

        All are in points on the page.
        """
        length = min(LENGTH, 0.35 * min(plot.width, plot.height))
        probes = complex(*place) + np.outer(_DIRECTIONS, np.linspace(GAP, GAP + length, PROBES))

        def inside(box: Box) -> Floats:
            is_across = (box.left < probes.real) & (probes.real < box.right)
            return np.asarray((is_across & (box.bottom < probes.imag) & (probes.imag < box.top)).sum(axis=1))

        trouble = sum((inside(box.grown(8)) for box in words), 2 * (PROBES - inside(plot)))
        centres = np.stack([probes.real, probes.imag], axis=-1)
        covered = ink.prices(centres - CLEARANCE, centres + CLEARANCE, np.zeros(1, int)).sum(axis=1)
        trouble = trouble + covered / (covered.max() + 1)  # under 1, so that words come first
        outline = complex(*place) + (GAP + length * _OUTLINE) * _DIRECTIONS[np.argmin(trouble)]
        self._shape.set_xy(np.column_stack([outline.real, outline.imag]) / 72)
        self._shape.set_visible(True)


class PointingBrackets:
    """For a plot of θ, on which an arrow would be taken for a step, and a ring for an accepted trial."""

    def __init__(self, stage: Stage) -> None:
        self._line = OutlinedLine([], [], color=stage.theme.ink, linewidth=2.4, solid_capstyle="butt")
        self._line.outline = stage.theme.paper
        self._line.set(transform=stage.figure.dpi_scale_trans, visible=False)
        stage.figure.add_artist(stage.moves(self._line))

    def hide(self) -> None:
        self._line.set_visible(False)

    def surround(self, place: Floats, plot: Box) -> None:
        """In points on the page. A run that has left the plot is an arrowhead just inside the edge."""
        inner = plot.grown(-ARROWHEAD_MIDDLE)
        if not plot.grown(-0.5).meets(Box(*place, *place)):
            place = place.clip((inner.left, inner.bottom), (inner.right, inner.top))
        outline = (complex(*place) + _BRACKETS) / 72
        self._line.set_data(outline.real, outline.imag)
        self._line.set_visible(True)
