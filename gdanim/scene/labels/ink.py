"""A coarse map of what is drawn on a plot, for asking how much a label would cover."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Floats, Indices
from gdanim.scene.layout.box import Box

CELL = 3.0  # points
PERIODS = 8  # of the clip, each with a map of its own, since paths grow
MOST_SAMPLES = 20_000  # along one line


class Ink:
    """Places are in points on the page. Each cell holds the price of covering it."""

    def __init__(self, plot: Box, periods: int = PERIODS) -> None:
        self._corner = np.array([plot.left, plot.bottom])
        self._shape = np.maximum(np.ceil(np.array([plot.width, plot.height]) / CELL), 1).astype(int)
        self._new = np.zeros((periods, *self._shape), np.float32)  # what each period adds

    def add_points(self, places: Floats, price: float, periods: Indices | int = 0) -> None:
        cells = (places - self._corner) / CELL
        is_inside = ((cells >= 0) & (cells < self._shape)).all(axis=1)
        across, up = cells[is_inside].astype(int).T
        from_period = np.broadcast_to(periods, len(places))[is_inside]
        self._new[from_period, across, up] += price  # once for each cell, however many points it has

    def add_line(self, places: Floats, price: float, periods: Indices | int = 0) -> None:
        """Each piece is there from the period of its first point."""
        drawn = np.flatnonzero(np.isfinite(places[:-1] + places[1:]).all(axis=1))
        starts, moves = places[drawn], places[drawn + 1] - places[drawn]
        lengths = np.hypot(*moves.T) / CELL
        counts = np.ceil(lengths.clip(1, MOST_SAMPLES / max(len(lengths), 1))).astype(int)
        which = np.repeat(np.arange(len(counts)), counts)
        shares = (np.arange(len(which)) - (counts.cumsum() - counts)[which]) / counts[which]
        samples = starts[which] + shares[:, None] * moves[which]
        self.add_points(samples, price, np.broadcast_to(periods, len(places))[drawn][which])

    def add_box(self, box: Box, price: float) -> None:
        (left, right), (bottom, top) = self._cell_at(np.reshape(box, (2, 2)))
        self._new[0, left:right, bottom:top] += price

    def prices(self, low: Floats, high: Floats, periods: Indices) -> Floats:
        """Of covering boxes in those periods. The boxes are given by their corners, along the last axis."""
        (left, bottom), (right, top) = (self._cell_at(corner) for corner in (low, high))
        _, columns, rows = self._totals.shape
        left, right = ((periods * columns + side) * rows for side in (left, right))
        total_at = self._totals.take
        below_top = total_at(right + top) - total_at(left + top)
        return below_top - total_at(right + bottom) + total_at(left + bottom)

    @cached_property
    def _totals(self) -> NDArray[np.float32]:
        """Of all cells below and to the left, up to each period, so that a box takes four look-ups."""
        totals = np.zeros(np.add(self._new.shape, (0, 1, 1)), np.float32)
        totals[:, 1:, 1:] = self._new
        for axis in range(totals.ndim):  # slab by slab is quicker than cumsum
            for before, slab in pairwise(totals.swapaxes(0, axis)):
                slab += before
        return totals

    def _cell_at(self, places: Floats) -> list[Indices]:
        """Across, and then up. A place that is NaN counts as the first cell."""
        cells = (np.rint((places[..., axis] - self._corner[axis]) / CELL) for axis in range(2))
        return [
            np.fmax(np.minimum(each, most), 0).astype(int)
            for each, most in zip(cells, self._shape, strict=True)
        ]


class MovingInk:
    """For a view that moves: a map for each of some moments that are spread evenly over the clip."""

    def __init__(self, maps: Sequence[Ink]) -> None:
        self._maps = maps

    def prices(self, low: Floats, high: Floats, periods: Indices) -> Floats:
        """As for `Ink`, with a row of boxes for each frame."""
        low, high = (np.broadcast_to(each, (len(periods), *each.shape[1:])) for each in (low, high))
        frames = np.array_split(np.arange(len(periods)), len(self._maps))
        pairs = zip(self._maps, frames, strict=True)
        return np.concatenate([ink.prices(low[rows], high[rows], 0 * periods[rows]) for ink, rows in pairs])
