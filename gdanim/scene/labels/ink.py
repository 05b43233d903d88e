"""A coarse map of what is drawn on a plot, for asking how much a label would cover."""

import numpy as np

from gdanim.arrays import Floats
from gdanim.scene.layout.text import Box

CELL = 3.0  # points
MOST_SAMPLES = 20_000  # along one line


class Ink:
    """Places are in points on the page. Each cell holds the price of covering it."""

    def __init__(self, plot: Box) -> None:
        self._corner = np.array([plot.left, plot.bottom])
        self._shape = np.maximum(np.ceil(np.array([plot.width, plot.height]) / CELL), 1).astype(int)
        self._prices = np.zeros(self._shape)

    def add_points(self, places: Floats, price: float) -> None:
        cells = (places - self._corner) / CELL
        across, up = cells[((cells >= 0) & (cells < self._shape)).all(axis=1)].astype(int).T
        self._prices[across, up] += price  # once for each cell, however many points it has

    def add_line(self, places: Floats, price: float) -> None:
        starts, ends = places[:-1], places[1:]
        is_drawn = np.isfinite(starts + ends).all(axis=1)
        starts, ends = starts[is_drawn], ends[is_drawn]
        lengths = np.hypot(*(ends - starts).T) / CELL
        counts = np.ceil(lengths.clip(1, MOST_SAMPLES / max(len(lengths), 1))).astype(int)
        which = np.repeat(np.arange(len(counts)), counts)
        shares = (np.arange(len(which)) - (counts.cumsum() - counts)[which]) / counts[which]
        self.add_points(starts[which] + shares[:, None] * (ends - starts)[which], price)

    def prices(self, low: Floats, high: Floats) -> Floats:
        """Of covering boxes, given by their corners along the last axis."""
        totals = np.pad(self._prices.cumsum(axis=0).cumsum(axis=1), (1, 0))
        cells = (np.nan_to_num((corner - self._corner) / CELL).round() for corner in (low, high))
        (left, bottom), (right, top) = (
            np.moveaxis(each.clip(0, self._shape).astype(int), -1, 0) for each in cells
        )
        return totals[right, top] - totals[left, top] - totals[right, bottom] + totals[left, bottom]
