"""A line that grows with the run, and a dot at its head."""

import numpy as np
from matplotlib.lines import Line2D

from gdanim.dataset import Floats, Indices
from gdanim.descent.record import between

MOST_POINTS = 600


def spread_rows(count: int) -> Indices:
    """Rows enough to draw a long record on a linear or a logarithmic axis."""
    if count <= MOST_POINTS:
        return np.arange(count)
    both = np.append(np.geomspace(1, count, MOST_POINTS // 2), np.linspace(1, count, MOST_POINTS // 2))
    return np.unique(both.round().astype(np.intp) - 1)


def outline_rows(values: Floats) -> Indices:
    """The lowest and highest row between each pair of spread rows, so that no spike is lost."""
    if len(values) <= MOST_POINTS:
        return np.arange(len(values))
    edges = spread_rows(len(values))
    rows = [0, len(values) - 1]
    for start, end in zip(edges[:-1:2].tolist(), [*edges[2:-1:2].tolist(), len(values)], strict=True):
        part = values[start:end]
        rows += [start + int(part.argmin()), start + int(part.argmax())]
    return np.unique(rows)


class Trace:
    def __init__(
        self, times: Indices | Floats, points: Floats, line: Line2D, dot: Line2D | None = None
    ) -> None:
        self._times, self._points, self._line, self._dot = times, points, line, dot

    def update(self, moment: float, head: Floats | None = None) -> None:
        """`head` is the exact position, where the points are only some of the record's."""
        if head is None:
            head = between(self._times, self._points, moment)
        passed = int(self._times.searchsorted(moment, side="right"))
        self._line.set_data(np.concatenate([self._points[:passed], head[None]]).T)
        if self._dot is not None:
            self._dot.set_data(head[:1], head[1:])


def trace_over_time(iterations: Indices, values: Floats, line: Line2D, dot: Line2D | None = None) -> Trace:
    rows = outline_rows(values)
    return Trace(iterations[rows].astype(float), np.column_stack([iterations[rows], values[rows]]), line, dot)
