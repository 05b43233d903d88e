"""The contour's bands and level lines, in any view of its plane.

The first view fixes a ladder of costs. A closer view adds rungs halfway between, which fade in, and a wider
one drops them. So a line stays at its cost for the whole clip.
"""

import math
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.path import Path

from gdanim.arrays import Floats, Mask
from gdanim.scene.panels.plane import Plane
from gdanim.scene.theme import Theme, blend

LEVELS = 12
TONES = 2 * (LEVELS - 1)  # steps of colour: too fine to see a band change, and few enough for a GIF
STRENGTHS = 8  # steps in which a line fades
MOST_BANDS = 4 * LEVELS
USUAL = (0.0, 0.98)  # the quantiles between which a view's costs set the spacing, which a pole must not
GRID_SIDE, SLOW_GRID_SIDE = 130, 60  # the second, for a cost that takes a pass over the rows
LINE_WIDTH = 0.8
# Shares of the view, between which a line fades in with the thickness of the ground that it encloses.
# Around thinner ground, it would break into islands and darken the floor of the valley.
THIN = (0.016, 0.028)
SEARCHES, SEARCH_SIDE = 10, 9  # ever finer grids around the lowest point
MOST_DIP = 0.01  # of the grid's range of costs. What lies further under the grid is a pole


class Bands:
    """A view is the lowest x and y, then the highest. Rungs are numbered from 0 at the lowest cost."""

    def __init__(self, axes: Axes, plane: Plane, theme: Theme, view: Floats) -> None:
        self._axes, self._plane = axes, plane
        self._tones = to_rgba_array([blend(*theme.relief, share) for share in np.linspace(0, 1, TONES + 1)])
        self._edge = blend(theme.relief[1], theme.ink, 0.16)
        self._drawn: list[PathCollection] = []
        self._rungs = np.zeros(0)
        self._view, grid = view, self._grid(view)
        cost = grid[2][~np.isnan(grid[2])]
        if not len(cost):
            return
        self._floor = self._lowest(*grid)
        # Levels by the area that they enclose suit any function; squaring spaces a bowl's rings evenly.
        shares = np.linspace(0, 1, LEVELS + 1)[1:] ** 2
        self._rungs = np.unique([0, *np.quantile(self._height(cost), shares)])
        if len(self._rungs) > 2:
            self._first_range = self._range_of(cost)
            self._draw(*grid)

    def show(self, view: Floats) -> None:
        if np.array_equal(view, self._view):
            return
        self._view = view
        for collection in self._drawn:
            collection.remove()
        self._drawn = []
        if len(self._rungs) > 2:
            self._draw(*self._grid(view))

    def _grid(self, view: Floats) -> tuple[Floats, Floats, Floats]:
        side = SLOW_GRID_SIDE if self._plane.problem.visits_rows else GRID_SIDE
        return self._plane.grid(view.T.tolist(), side)

    def _lowest(self, u: Floats, v: Floats, cost: Floats) -> float:
        """Sought between the grid's points too, as a close view will show the rings around it."""
        on_grid, least = np.nanmin(cost), np.nanmin(cost) - MOST_DIP * (np.nanmax(cost) - np.nanmin(cost))
        found = [on_grid, *self._plane.cost(self._plane.optima)]
        for _ in range(0 if len(self._plane.optima) else SEARCHES):
            best = np.argmin(np.nan_to_num(cost, nan=np.inf))
            place, step = (
                np.array([u.flat[best], v.flat[best]]),
                np.array([u[0, 1] - u[0, 0], v[1, 0] - v[0, 0]]),
            )
            u, v, cost = self._plane.grid(np.column_stack([place - step, place + step]).tolist(), SEARCH_SIDE)
            found += cost.ravel().tolist()
        return float(max(np.nanmin(found), least))

    def _height(self, cost: Floats) -> Floats:
        """The root is nearly straight across a valley, so that rungs evenly apart look so."""
        above = cost - self._floor
        return np.asarray(np.sign(above) * np.sqrt(np.abs(above)))

    def _range_of(self, cost: Floats) -> Floats:
        """In rungs."""
        heights = self._height(np.quantile(cost, USUAL))
        return _continued(heights, self._rungs, np.arange(len(self._rungs), dtype=float))

    def _cost_at(self, rungs: Floats) -> Floats:
        heights = _continued(rungs, np.arange(len(self._rungs), dtype=float), self._rungs)
        return np.asarray(self._floor + heights * np.abs(heights))

    def _draw(self, u: Floats, v: Floats, cost: Floats) -> None:
        known = cost[~np.isnan(cost)]
        if not len(known):
            return
        low, high = self._range_of(known)
        closeness = np.ptp(self._first_range) / (high - low)
        if not 0 < closeness < np.inf:  # the view is level
            return
        halvings = math.ceil(math.log2(closeness))
        spacing, arrived = 2.0**-halvings, 1 + math.log2(closeness) - halvings
        numbers = np.floor(low / spacing) + np.arange(MOST_BANDS)
        numbers = numbers[self._cost_at(numbers * spacing) < known.max() - 1e-9 * np.ptp(known)]
        # Every other line is still fading in, and its band still has some of the colour of the one below.
        strengths = np.where(numbers % 2, arrived, 1.0)
        shares = ((numbers - 1 + strengths) * spacing - low) * closeness / (len(self._rungs) - 2)
        tones = self._tones[np.rint(shares.clip(0, 1) * TONES).astype(int)]
        strengths[numbers == 0] = np.clip(-low / spacing, 0, 1)  # a point, unless the ground falls further
        costs = self._cost_at(numbers[1:] * spacing)
        resolved = np.interp([_thickness(cost < level) for level in costs], THIN, (0, 1))
        edges = to_rgba_array(self._edge, np.rint(strengths[1:] * resolved * STRENGTHS) / STRENGTHS)

        # Traced on the root above the view's own lowest cost, the lines come out smooth.
        height = np.ma.masked_invalid(np.sqrt(cost - known.min()))
        levels = np.sqrt((costs - known.min()).clip(0))
        tracer = contour_generator(u, v, height, line_type="ChunkCombinedCode", fill_type="ChunkCombinedCode")
        bounds = zip([-1.0, *levels], [*levels, np.inf], strict=True)
        bands = [_path(*tracer.filled(a, b)) if a < b else _path([None], [None]) for a, b in bounds]
        lines = [_path(*tracer.lines(level)) for level in levels]
        self._drawn = [
            PathCollection(bands, facecolors=tones, edgecolors="none", antialiaseds=False, zorder=0),
            PathCollection(lines, facecolors="none", edgecolors=edges, linewidths=LINE_WIDTH, zorder=0),
        ]
        for collection in self._drawn:
            collection.set_snap(False)
            self._axes.add_collection(collection, autolim=False)


def _thickness(inside: Mask) -> float:
    """Of a part of the grid, as a share of its side: the area over half the outline."""
    outline = np.diff(inside, axis=0).sum() + np.diff(inside, axis=1).sum()
    cut_off = inside[[0, -1]].sum() + inside[:, [0, -1]].sum()  # a sliver at the view's edge is no valley
    return float(2 * inside.sum() / max(outline - cut_off, 1) / len(inside))


def _continued(at: Floats, xs: Floats, ys: Floats) -> Floats:
    """Straight between the given points, and beyond them at their mean slope."""
    beyond = at - at.clip(xs[0], xs[-1])
    return np.asarray(np.interp(at, xs, ys) + beyond * (ys[-1] - ys[0]) / (xs[-1] - xs[0]))


def _path(points: Any, codes: Any) -> Path:
    """From contourpy's lists, which have one chunk each."""
    return Path(np.zeros((0, 2))) if points[0] is None else Path(points[0], codes[0])
