"""The surface's height above every point of the floor."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Floats

SIDE = 385  # points along the grid: a cell is two pixels or so at the default size
BEYOND = 0.5  # heights are kept this far past 0 and 1, to find just where the surface is cut off
LEVELS = 14  # lines, from height 0 to 1
PLAIN = 0.15  # of the floor. If so much lies under the first line, it needs lines of its own
SMALL_CELL = 2.5  # pixels. In a cell no larger, one slope serves for all its light
ROUNDING = 1e-4  # of a height
# The edge of an undefined region is ragged on a grid. So the surface ends a little short of it, where this
# share of the cells around is defined, as weighed by so many blurs.
DEFINED_SHARE, BLURS = 0.9, 12

Singles = NDArray[np.float32]  # half the memory to go through, and ample for a picture


def refined(costs: Floats) -> Floats:
    """A grid of costs at `SIDE` points a side. Cubics follow a squared error's valley exactly."""
    count = len(costs)
    if count == SIDE:
        return costs
    places = np.linspace(0, count - 1, SIDE)
    first = (places.astype(int) - 1).clip(0, count - 4)
    weights = np.zeros((SIDE, count))
    for node in range(4):  # Lagrange's polynomials through four neighbours
        factors = [(places - first - other) / (node - other) for other in range(4) if other != node]
        weights[np.arange(SIDE), first + node] = np.prod(factors, axis=0)
    is_unknown, reaches = np.isnan(costs), np.abs(weights)
    fine = weights @ np.where(is_unknown, 0, costs) @ weights.T
    if is_unknown.any():
        fine[reaches @ is_unknown @ reaches.T > 0] = np.nan
    return np.asarray(fine)


class Heights:
    """From a square grid whose rows follow the floor's second axis. NaN is where there is no surface."""

    def __init__(self, grid: Floats) -> None:
        heights = grid.clip(-BEYOND, 1 + BEYOND).astype(np.float32)
        is_defined = ~np.isnan(heights) & ~_at_a_jump(heights)
        self.is_whole = bool(is_defined.all() and is_in_range(heights).all())
        share = is_defined.astype(np.float32)
        if not is_defined.all():
            heights = np.where(is_defined, heights, 0)
            around = _blurred(heights) / np.maximum(_blurred(share), ROUNDING)
            heights = np.where(is_defined, heights, around)  # a lone point, as in sin(r)/r, leaves no mark
            for _ in range(BLURS):
                share = _blurred(share)
        self.defined = share - DEFINED_SHARE  # below zero where there is no surface
        self.has_plain = bool((is_defined & (heights * LEVELS < 0.5)).mean() > PLAIN)
        self.grid: Singles = heights
        along_first, along_second = (np.gradient(heights, 1 / (len(grid) - 1), axis=axis) for axis in (1, 0))
        self._slopes: NDArray[np.complex64] = np.asarray(along_first + 1j * along_second, np.complex64)

    def slopes_at(self, first: Singles, second: Singles, pixels_across: float) -> NDArray[Any]:
        """Complex, with the first axis as the real part. `pixels_across` is the floor's side on the page."""
        if pixels_across > SMALL_CELL * len(self.grid):
            return self.read(first, second, self._slopes)[0]
        last = len(self.grid) - 1
        column, row = (np.rint((each + 0.5) * last) for each in (first, second))
        return self._slopes.take((row * (last + 1) + column).astype(np.intp), mode="clip")

    def read(self, first: Singles, second: Singles, *grids: NDArray[Any]) -> list[Singles]:
        """Each grid's values at these places on the floor, interpolated between the four nearest."""
        side = len(self.grid)
        column, row = (((each + 0.5) * (side - 1)).clip(0, side - 1.001) for each in (first, second))
        left, below = np.floor(column), np.floor(row)
        across, up = column - left, row - below
        index = (below * side + left).astype(np.intp)
        found = []
        for grid in grids:
            a, b, c, d = (grid.ravel()[step:].take(index) for step in (0, 1, side, side + 1))
            found.append(_between(_between(a, b, across), _between(c, d, across), up))
        return found

    def at(self, floor: Floats) -> Floats:
        """NaN off the floor and where the surface is undefined. Past 0 or 1, it is cut off."""
        is_on_floor = np.asarray(np.abs(floor).max(axis=-1) <= 0.5 + ROUNDING)
        first, second = np.moveaxis(np.where(is_on_floor[..., None], floor, 0).astype(np.float32), -1, 0)
        height, defined = self.read(first, second, self.grid, self.defined)
        return np.where(is_on_floor & (defined >= 0), height, np.nan).astype(float)

    def outline(self) -> tuple[Floats, Floats]:
        """Places and heights that reach as far as the surface does, seen from any side."""
        is_drawn = (self.defined >= 0) & (_blurred(is_in_range(self.grid).astype(np.float32)) > 0)
        rows, columns = np.nonzero(is_drawn)
        floor = np.column_stack([columns, rows]) / (len(self.grid) - 1) - 0.5
        return floor, self.grid[is_drawn].clip(0, 1).astype(float)

    @property
    def typical_slope(self) -> float:
        slopes = np.abs(self._slopes)[(self.defined >= 0) & is_in_range(self.grid)]
        return float(slopes.mean()) if len(slopes) else 0.0


def _between(start: Singles, end: Singles, share: Singles) -> Singles:
    """It overwrites `end`, to spare the processor's cache."""
    end -= start
    end *= share
    end += start
    return end


def is_in_range(heights: Floats | Singles) -> NDArray[np.bool_]:
    return (heights >= -ROUNDING) & (heights <= 1 + ROUNDING)


def _at_a_jump(heights: Singles) -> NDArray[np.bool_]:
    """Across a pole such as 1/x's, the cost leaps from below the range to above it. No wall stands there."""
    is_below, is_above = heights < -ROUNDING, heights > 1 + ROUNDING
    if not (is_below.any() and is_above.any()):
        return np.zeros(heights.shape, bool)
    near_below, near_above = (_blurred(each.astype(np.float32)) > 0 for each in (is_below, is_above))
    return near_below & near_above


def _blurred(grid: Singles) -> Singles:
    """The mean of each three by three cells."""
    padded = np.pad(grid, 1, mode="edge")
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return (rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]) / 9
