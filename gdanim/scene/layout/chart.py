"""Axes that fit inside a box with their ticks and labels, whatever limits they are given."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.text import Text

from gdanim.arrays import Floats
from gdanim.scene.layout.axes_state import read_state, write_state
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.margins import TICK_GAP, TICK_SIZE, Margins, measure
from gdanim.scene.layout.maths import MathsText
from gdanim.scene.layout.text import TextBlock
from gdanim.scene.layout.ticks import Axis, padded_on_log
from gdanim.scene.stage import Stage
from gdanim.story.frame import View
from gdanim.words.markup import OPEN

TITLE_ROOM = 30.0  # points, for a title that a user's code gives the axes
LABEL_SPACING = 1.1
LOG_RANGE = 1e3  # the high limit over the low one, where that must be made up
_SCALES = {"log": "log", "log count": "asinh"}  # matplotlib's names for our kinds of axis
_USUAL_LOCATORS = (ticker.AutoLocator, ticker.LogLocator, ticker.AsinhLocator)
_USUAL_FORMATTERS = (ticker.ScalarFormatter, ticker.LogFormatterSciNotation)


class Chart:
    """`reset` puts the axes back as they were built, anyone may then change them, and `fit` lays them out.

    `x`, `y` and `box`, the plotting area alone, are those of the last fit.
    """

    x: Axis
    y: Axis

    def __init__(self, stage: Stage, axes: Axes, room: Box, ours: tuple[Axis, Axis] | None = None) -> None:
        """`ours` says more of each axis than matplotlib keeps, such as that it counts or holds dates."""
        self._stage, self.axes, self._room, self._ours = stage, axes, room, ours or (None, None)
        self._as_built = read_state(axes)
        self._patch: object = None
        self._built_box: Box | None = None
        self._kept_to: Box | None = None  # by a plot whose view moves
        self._closes_on: Sequence[float | None] = (None, None)
        self.look: tuple[Any, ...] = ()  # all that the ticks and labels depend on
        self.fit()
        self._built_box = self.box

    @classmethod
    def of_ours(cls, stage: Stage, axes: Axes, room: Box, x: Axis, y: Axis, *, grid: bool) -> "Chart":
        axes.set_xscale(_SCALES.get(x.kind, "linear"))
        axes.set_yscale(_SCALES.get(y.kind, "linear"))
        axes.set_xlim(x.low, x.high)
        axes.set_ylim(y.low, y.high)
        for drawn, axis in ((axes.xaxis, x), (axes.yaxis, y)):
            if OPEN in axis.label and not isinstance(drawn.label, MathsText):
                drawn.label = _taking_maths(drawn.label)
            drawn.set_label_text(axis.label)
        axes.grid(grid)
        return cls(stage, axes, room, (x, y))

    @property
    def view(self) -> Floats:
        """The lowest x and y, then the highest."""
        return np.array([(self.x.low, self.y.low), (self.x.high, self.y.high)])

    @property
    def per_point(self) -> Floats:
        """How far x and y go in one point on the page."""
        x, y = self.x, self.y
        return np.array([x.high - x.low, y.high - y.low]) / (self.box.width, self.box.height)

    def reset(self) -> None:
        write_state(self.axes, self._as_built)

    def glance_at(self, view: View) -> None:
        """Take these limits, but not yet their ticks."""
        assert view.xlim and view.ylim
        self.axes.set_xlim(view.xlim)
        self.axes.set_ylim(view.ylim)
        self.x = replace(self.x, low=min(view.xlim), high=max(view.xlim))
        self.y = replace(self.y, low=min(view.ylim), high=max(view.ylim))

    def make_room_for(self, views: Sequence[View]) -> None:
        """Keep to one box, beside which the ticks and labels of all these views fit."""
        self.reset()
        self.fit()
        limits = np.sort(np.array(list(dict.fromkeys((view.xlim, view.ylim) for view in views))))
        closest = np.ptp(limits, axis=2).argmin(axis=0)
        self._closes_on = [float(limits[place, axis].mean()) for axis, place in enumerate(closest)]
        box = self.box
        for (left, right), (bottom, top) in limits.tolist():
            x = replace(self.x, low=left, high=right, closes_on=self._closes_on[0])
            y = replace(self.y, low=bottom, high=top, closes_on=self._closes_on[1])
            box = box.within(measure(self._stage, self._labelled_room, x, y, box).box)
        self._built_box = self._kept_to = box
        self.look = ()
        self.reset()

    def fit(self) -> None:
        axes = self.axes
        if axes.patch is not self._patch:  # they are new, or have been cleared
            self._patch = axes.patch
            axes.tick_params(length=0, pad=TICK_GAP, labelsize=TICK_SIZE)
        self.x, self.y = _described(axes, "x", self._ours[0]), _described(axes, "y", self._ours[1])
        self.x, self.y = (
            replace(axis, closes_on=value)
            for axis, value in zip((self.x, self.y), self._closes_on, strict=True)
        )
        has_title = any(axes.get_title(place) for place in ("left", "center", "right"))
        aspect = axes.get_aspect() if axes.get_adjustable() == "box" else "auto"
        look = (self.x, self.y, has_title, aspect, axes.axison)
        if look != self.look:
            self.look = look
            self._measure(self._room.below(TITLE_ROOM * has_title), aspect)
        self._stage.move_axes(axes, self.box)
        self._write_axis(axes.xaxis, self._margins.x_ticks, self._margins.x_label, self.x, self._ours[0])
        self._write_axis(axes.yaxis, self._margins.y_ticks, self._margins.y_label, self.y, self._ours[1])
        self._place_labels()

    def _measure(self, room: Box, aspect: Any) -> None:
        margins = measure(self._stage, room, self.x, self.y, self._kept_to)
        if aspect != "auto":
            room = shaped(room, margins.box, aspect * self.axes.get_data_ratio())
            margins = measure(self._stage, room, self.x, self.y)
        self._margins: Margins = margins
        self._labelled_room = room
        # The plot gives way to longer labels, but does not spread when they are shorter.
        inner = margins.box if self.axes.axison else room
        self.box: Box = (
            inner if self._built_box is None or aspect != "auto" else inner.within(self._built_box)
        )

    def _write_axis(self, drawn: Any, ticks: Any, label: TextBlock, axis: Axis, ours: Axis | None) -> None:
        drawn.set_major_locator(ticker.FixedLocator([value for value, _ in ticks]))
        drawn.set_major_formatter(ticker.FixedFormatter([text for _, text in ticks]))
        if not isinstance(drawn.get_minor_locator(), ticker.NullLocator):
            drawn.set_minor_locator(ticker.NullLocator())
        drawn.set_label_text(
            "\n".join(label.lines), size=label.size, va="baseline", linespacing=LABEL_SPACING
        )
        drawn.label.set_parse_math(ours is None or axis.label != ours.label)  # as a user's code expects

    def _place_labels(self) -> None:
        """At the edge of the room, and centred on the plot as nearly as the room allows."""
        room, inner = self._labelled_room, self.box
        x_label, y_label = self._margins.x_label, self._margins.y_label

        def centre(label: TextBlock, start: float, end: float, low: float, high: float) -> float:
            half = self._stage.typesetter.width_of(label) / 2
            middle = min(max((start + end) / 2, low + half), high - half)
            return (middle - start) / (end - start)

        along = centre(x_label, inner.left, inner.right, room.left, room.right)
        baseline = room.bottom + x_label.depth
        self.axes.xaxis.set_label_coords(along, (baseline - inner.bottom) / inner.height)
        along = centre(y_label, inner.bottom, inner.top, room.bottom + x_label.height, room.top)
        baseline = room.left + y_label.height - y_label.depth
        self.axes.yaxis.set_label_coords((baseline - inner.left) / inner.width, along)


def _described(axes: Axes, name: Literal["x", "y"], ours: Axis | None) -> Axis:
    """One of matplotlib's axes as it now stands. Ticks that a user's code chose are kept."""
    drawn = axes.xaxis if name == "x" else axes.yaxis
    low, high = sorted(map(float, axes.get_xlim() if name == "x" else axes.get_ylim()))
    scale = drawn.get_scale()
    if scale == "log" and (limits := _on_log_scale(low, high, ours)) != (low, high):
        low, high = limits
        axes.set(**{f"{name}lim": (high, low) if drawn.get_inverted() else limits})
    if ours is None or scale != _SCALES.get(ours.kind, "linear"):
        ours = Axis(low, high, kind="log" if scale == "log" else "number")
    slant = drawn.majorTicks[0].label1.get_rotation() if name == "x" else 0.0
    axis = replace(
        ours,
        low=low,
        high=high,
        label=drawn.get_label_text(),
        shorter=ours.shorter if drawn.get_label_text() == ours.label else (),
        slant=slant,
        is_reversed=bool(drawn.get_inverted()),
    )
    locator, formatter = drawn.get_major_locator(), drawn.get_major_formatter()
    if type(locator) in _USUAL_LOCATORS and type(formatter) in _USUAL_FORMATTERS:
        return axis
    values = [float(value) for value in locator()]
    if type(formatter) in _USUAL_FORMATTERS:  # these rely on an offset or on mathtext
        return replace(axis, named=tuple((value, f"{value:.10g}".replace("-", "−")) for value in values))
    named = tuple(zip(values, map(str, formatter.format_ticks(values)), strict=True))
    return replace(axis, named=named, label=f"{axis.label} {formatter.get_offset()}".strip())


def _on_log_scale(low: float, high: float, ours: Axis | None) -> tuple[float, float]:
    """Replace the limits that are left over from a linear scale, and keep those that a user's code chose."""
    if ours and ours.log_limits:
        start = ours.log_limits[0] if low <= 0 or low == ours.low else low
        end = ours.log_limits[1] if high == ours.high else high
        if start < end:
            return start, end
    if low > 0:
        return low, high
    high = high if high > 0 else 1.0
    lowest = 1.0 if ours and ours.kind == "count" and high > 1 else high / LOG_RANGE
    start, end = padded_on_log(lowest, high)
    return start, high if ours and high != ours.high else end


def _taking_maths(label: Text) -> MathsText:
    successor = MathsText(rotation_mode="anchor", figure=label.get_figure())
    successor.update_from(label)
    return successor


def shaped(room: Box, plot: Box, height_per_width: float) -> Box:
    """The middle of the room, cut so that its plot has a given shape."""
    across = max(0, plot.width - plot.height / height_per_width) / 2
    down = max(0, plot.height - plot.width * height_per_width) / 2
    return Box(room.left + across, room.bottom + down, room.right - across, room.top - down)
