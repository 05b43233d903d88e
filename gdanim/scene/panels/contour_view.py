"""The contour's limits. Both parameters get one scale, unless the path would be lost along one of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gdanim.descent.record import Record
from gdanim.scene.layout.text import Box
from gdanim.scene.layout.ticks import Axis
from gdanim.scene.panels.plane import Plane, paths_in_view

MOST_STRETCH = 8.0  # the one range over the other, up to which they share a scale
AROUND_PATH, AROUND_GOAL = 0.12, 0.3  # of the longer side of what must be in view


def can_share_scale(x: Axis, y: Axis) -> bool:
    return 1 / MOST_STRETCH < (x.high - x.low) / (y.high - y.low) < MOST_STRETCH


def close_around_paths(x: Axis, y: Axis, plane: Plane, runs: Sequence[Record]) -> tuple[Axis, Axis]:
    """One range will be widened to suit the plot, so neither needs room to spare."""
    points = np.vstack([plane.project(np.vstack(paths_in_view(runs))), plane.optima])
    size = np.ptp(points, axis=0).max()
    if plane.problem.window or not size:
        return x, y
    low = np.vstack([points - AROUND_PATH * size, plane.optima - AROUND_GOAL * size]).min(axis=0)
    high = np.vstack([points + AROUND_PATH * size, plane.optima + AROUND_GOAL * size]).max(axis=0)
    across, up = (
        replace(axis, low=max(axis.low, float(start)), high=min(axis.high, float(end)))
        for axis, start, end in zip((x, y), low, high, strict=True)
    )
    return across, up


def with_one_scale(x: Axis, y: Axis, plot_for: Callable[[Axis, Axis], Box]) -> tuple[Axis, Axis]:
    """`plot_for` gives the room that two axes leave. It is asked again, as wider limits change the ticks."""
    across, up = x, y
    for _ in range(3):
        plot = plot_for(across, up)
        ratio = (y.high - y.low) / plot.height / ((x.high - x.low) / plot.width)
        across, up = _widened(x, ratio), _widened(y, 1 / ratio)
    return across, up


def _widened(axis: Axis, factor: float) -> Axis:
    extra = (axis.high - axis.low) * (max(factor, 1) - 1) / 2
    return replace(axis, low=axis.low - extra, high=axis.high + extra)
