"""The contour's limits. Both parameters get one scale, unless the path would be lost along one of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.record import Record
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.ticks import Axis
from gdanim.scene.panels.plane import Plane, paths_in_view

MOST_STRETCH = 8.0  # the one range over the other, up to which they share a scale
AROUND_PATH, AROUND_GOAL = 0.12, 0.3  # of the longer side of what must be in view
FARTHEST_LANDMARK = 3.0  # views beyond the view; with room for any farther, the path would be lost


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


def with_room_for(x: Axis, y: Axis, landmarks: Sequence[Floats]) -> tuple[Axis, Axis]:
    """Each landmark is some rows of x and y."""
    view = np.array([(x.low, y.low), (x.high, y.high)])
    reach = FARTHEST_LANDMARK * np.ptp(view, axis=0).max()
    near = [each for each in landmarks if ((view[0] - reach < each) & (each < view[1] + reach)).all()]
    room = AROUND_PATH * np.ptp(np.vstack([view, *near]), axis=0)
    points = np.vstack([view, *(each + way * room for each in near for way in (-1, 1))])
    low, high = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return replace(x, low=low[0], high=high[0]), replace(y, low=low[1], high=high[1])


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
