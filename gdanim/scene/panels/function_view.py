"""The part of a cost of one variable that is in view: the runs' paths, and the valleys that they head for."""

from collections.abc import Sequence

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.models.coefficients import Range
from gdanim.models.objective import Objective
from gdanim.scene.layout.ticks import padded
from gdanim.scene.panels.plane import paths_in_view
from gdanim.settings import PictureSettings

CURVE_POINTS = 400
# The distances at which a walk looks at the curve, as shares of its length: each is 1% beyond the last.
WALK = np.geomspace(1e-12, 1, 2800)
SOUGHT_REACHES = 3  # how far a valley is looked for
NOISE = 1e-12  # as a share of the cost; a smaller rise is rounding
POLE_DROP = 0.1  # a walk that ends with this share of its whole descent has met a pole, not a valley
FAR_SIDE = 4  # a valley's far wall is looked for over this many times the paths' width
USUAL_SHARE = 0.75  # of a path, which is always in view
BEYOND = 0.15  # of the paths' width, on each side
X_MARGIN, Y_MARGIN = 0.05, 0.09
POLE_SHARE = 0.03  # a dip that is narrower than this share of the view may be a pole
HEADROOM = 2  # for a hill or a leap above the starts, as a multiple of the way down from them


def function_view(runs: Sequence[Record], settings: PictureSettings) -> tuple[Range, Range]:
    """The ranges of the variable and of the cost. On a landscape, --xlim and --ylim replace them."""
    problem = runs[0].problem
    assert problem is not None
    xlim, ylim = (None, None) if problem.table else (settings.xlim, settings.ylim)
    visited = np.vstack(paths_in_view(runs))[:, 0]
    floors = np.array([x for run in steady(runs) if (x := _valley_floor(problem, run)) is not None])
    heights = _heights(problem, visited)
    # A runaway's rise is the point of its picture. Another run's rare leap up a wall would flatten the rest.
    usual = np.nanquantile(heights, 1 if steady(runs)[0].status == "diverged" else USUAL_SHARE)
    top = max(float(usual), *heights[: len(runs)])  # the starts come first
    visited = visited[heights <= top + HEADROOM * (top - np.nanmin(heights))]
    x_range = xlim or _x_range(problem, visited, floors, top)
    return x_range, ylim or _y_range(problem, x_range, visited, top)


def _heights(problem: Objective, x: Floats) -> Floats:
    cost = problem.terrain(x[:, None])
    return np.where(np.isfinite(cost), cost, np.nan)


def _valley_floor(problem: Objective, run: Record) -> float | None:
    """Where a walk downhill from the run's lowest point ends, if it does end nearby."""
    if run.optimum is not None:
        return float(run.optimum[0])
    path = np.vstack(paths_in_view([run]))[:, 0]
    lowest = path[np.nanargmin(_heights(problem, path))]
    slope = problem.gradient(np.array([lowest]))[0]
    if run.converged or not slope:
        return float(lowest)
    x = lowest - np.sign(slope) * SOUGHT_REACHES * problem.reach(run.theta_at(0)) * np.append(0, WALK)
    heights = _heights(problem, x)
    rises = heights > np.minimum.accumulate(heights) + NOISE * np.abs(heights)
    if not rises.any():
        return None
    floor = int(heights[: rises.argmax()].argmin())
    last_drop = heights[max(floor - 1, 0)] - heights[floor]
    is_pole = floor > 1 and last_drop > POLE_DROP * (heights[0] - heights[floor])
    return None if is_pole else float(x[floor])


def _x_range(problem: Objective, visited: Floats, floors: Floats, top: float) -> Range:
    """With each valley's far side, up to the height that the runs come from."""
    points = np.append(visited, floors)
    low, high = points.min(), points.max()
    if high - low <= NOISE * abs(high):  # nothing moves, so show the ground around
        reach = problem.reach(visited[:1])
        return low - reach, high + reach
    ends = list(padded(low, high, BEYOND))
    for floor in floors:
        for way in (low - high, high - low):
            x = floor + FAR_SIDE * way * WALK
            is_over = ~(_heights(problem, x) < top)  # or outside the domain
            ends.append(x[is_over.argmax()] if is_over.any() else floor + way)
    return padded(min(ends), max(ends), X_MARGIN)


def _y_range(problem: Objective, x_range: Range, visited: Floats, top: float) -> Range:
    """The walls at the sides, and any pole, run out of the view and do not flatten what the runs cross."""
    x = np.linspace(*x_range, CURVE_POINTS)
    curve = _heights(problem, x)
    on_path = _heights(problem, visited[(min(x_range) <= visited) & (visited <= max(x_range))])
    known = np.append(curve, on_path)
    if np.isnan(known).all():
        return padded(top, top, Y_MARGIN)
    top = min(top, np.nanmax(known))
    wide_low = np.nanquantile(known, POLE_SHARE)
    low = np.nanmin([max(np.nanmin(known), wide_low - abs(top - wide_low)), *on_path])
    crossed = curve[(visited.min() <= x) & (x <= visited.max())]
    high = min(np.nanmax([top, *crossed, *on_path]), top + HEADROOM * (top - low))
    if high - low <= NOISE * abs(high):  # the runs start at the very bottom
        high = np.nanquantile(known, 1 - POLE_SHARE)
    return padded(low, high, Y_MARGIN)
