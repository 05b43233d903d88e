"""Axes that fit inside a box with their ticks and labels, and never move afterwards."""

from dataclasses import replace
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from gdanim.dataset import Floats
from gdanim.scene.stage import Stage
from gdanim.scene.text import DESCENT, LEADING, Box, Words
from gdanim.scene.ticks import Axis, Ticks, ticks_for

TICK_SIZE, LABEL_SIZE = 13.5, 14.5
TICK_GAP = 5.0
MOST_STRETCH = 3.5  # how far a range may be widened for the sake of equal scales


class Chart(NamedTuple):
    axes: Axes
    box: Box  # the plotting area alone
    x: Axis
    y: Axis

    @property
    def view(self) -> Floats:
        """The lowest x and y, then the highest."""
        return np.array([(self.x.low, self.y.low), (self.x.high, self.y.high)])


class _Margins(NamedTuple):
    box: Box
    x_ticks: Ticks
    y_ticks: Ticks
    x_label: Words
    y_label: Words


def _crowded(stage: Stage, axis: Axis, ticks: Ticks, length: float, size: float) -> bool:
    return any(
        (axis.share(b) - axis.share(a)) * length
        < (stage.type.width(s, size) + stage.type.width(t, size)) / 2 + size * 0.7
        for (a, s), (b, t) in pairwise(ticks)
    )


def _outermost(axis: Axis) -> Ticks:
    """One tick gives no scale, so where there is little room, the two that are furthest apart."""
    ticks = ticks_for(axis, 5)
    return ticks[:: max(1, len(ticks) - 1)]


def _measure(stage: Stage, box: Box, x: Axis, y: Axis) -> _Margins:
    size, label_size, width_of = stage.size(TICK_SIZE), stage.size(LABEL_SIZE), stage.type.width
    x, y = x.with_origin(), y.with_origin()
    x_label = stage.type.fit(x.label, label_size, box.width)
    bottom, top = box.bottom + x_label.height + size * LEADING + TICK_GAP, box.top - size / 2
    y_label = stage.type.fit(y.label, label_size, box.height - x_label.height)
    y_ticks = ticks_for(y, max(2, min(7, int((top - bottom) / (2.6 * size)))))
    if len(y_ticks) * size * LEADING > top - bottom:
        y_ticks = y_ticks[::2]
    if len(y_ticks) < 2 and top - bottom > 3 * size:
        y_ticks = _outermost(y)
    left = (
        box.left
        + y_label.height
        + 6
        + max((width_of(text, size) for _, text in y_ticks), default=0)
        + TICK_GAP
    )
    left = min(left, box.right - 0.3 * box.width)
    for most in range(max(2, min(7, int((box.right - left) / (3.2 * size)))), 0, -1):
        x_ticks = ticks_for(x, most)
        if len(x_ticks) > 1 and not _crowded(stage, x, x_ticks, 0.95 * (box.right - left), size):
            break
    else:
        x_ticks = _outermost(x)
        x_ticks = x_ticks[: 1 if _crowded(stage, x, x_ticks, 0.9 * (box.right - left), size) else 2]
    if x_ticks and x.share(x_ticks[0][0]) * (box.right - left) < width_of(x_ticks[0][1], size) / 2:
        # The first of each would meet in the corner.
        y_ticks = [tick for tick in y_ticks if y.share(tick[0]) * (top - bottom) > 3]
    right = box.right
    for value, text in x_ticks:  # the outermost labels overhang the axes
        half, share = width_of(text, size) / 2, x.share(value)
        right = min(right, left + (box.right - half - left) / max(share, 0.5))
        left = max(left, right - (right - half - box.left) / max(1 - share, 0.5))
    return _Margins(Box(left, bottom, right, top), x_ticks, y_ticks, x_label, y_label)


def _widened(axis: Axis, factor: float) -> Axis:
    extra = (axis.high - axis.low) * (max(factor, 1) - 1) / 2
    return replace(axis, low=axis.low - extra, high=axis.high + extra)


def chart(stage: Stage, box: Box, x: Axis, y: Axis, *, equal: bool = False, grid: bool = True) -> Chart:
    """`equal` asks for a unit to be as long on x as on y, if that wastes little room."""
    margins = _measure(stage, box, x, y)
    ratio = (y.high - y.low) / margins.box.height / ((x.high - x.low) / margins.box.width)
    if equal and 1 / MOST_STRETCH < ratio < MOST_STRETCH:
        x, y = _widened(x, ratio), _widened(y, 1 / ratio)
        margins = _measure(stage, box, x, y)
    inner = margins.box
    axes = stage.axes(inner)
    axes.tick_params(length=0, pad=TICK_GAP, labelsize=stage.size(TICK_SIZE))
    _dress(axes, "x", x, margins.x_ticks, margins.x_label, grid)
    _dress(axes, "y", y, margins.y_ticks, margins.y_label, grid)

    def centre(words: Words, start: float, end: float, low: float, high: float) -> float:
        half = max((stage.type.width(line, words.size) for line in words.lines), default=0) / 2
        return (min(max((start + end) / 2, low + half), high - half) - start) / (end - start)

    along = centre(margins.x_label, inner.left, inner.right, box.left, box.right)
    axes.xaxis.set_label_coords(
        along, (box.bottom + DESCENT * margins.x_label.size - inner.bottom) / inner.height
    )
    along = centre(margins.y_label, inner.bottom, inner.top, box.bottom + margins.x_label.height, box.top)
    baseline = box.left + margins.y_label.height - DESCENT * margins.y_label.size
    axes.yaxis.set_label_coords((baseline - inner.left) / inner.width, along)
    return Chart(axes, inner, x, y)


def _dress(axes: Axes, name: Literal["x", "y"], axis: Axis, ticks: Ticks, label: Words, grid: bool) -> None:
    drawn = axes.xaxis if name == "x" else axes.yaxis
    set_scale, set_limits = (
        (axes.set_xscale, axes.set_xlim) if name == "x" else (axes.set_yscale, axes.set_ylim)
    )
    if axis.kind == "log":
        set_scale("log")
    elif axis.kind == "log count":
        set_scale("asinh", linear_width=1)
    set_limits(axis.low, axis.high)
    drawn.set_minor_locator(NullLocator())
    if grid:
        drawn.grid(True, linewidth=1)
    drawn.set_ticks([value for value, _ in ticks], [text for _, text in ticks])
    drawn.set_label_text("\n".join(label.lines), size=label.size, va="baseline", linespacing=1.1)
