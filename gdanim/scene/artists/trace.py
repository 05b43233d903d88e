"""A line that grows with the run, and a dot at its head."""

import numpy as np
from matplotlib.lines import Line2D

from gdanim.arrays import Floats, Indices
from gdanim.descent.record import Record, between

MOST_POINTS = 600
FAR = 3.0  # views from the view's centre


def spread_rows(count: int) -> Indices:
    """Rows enough to draw a long record on a linear or a logarithmic axis."""
    if count <= MOST_POINTS:
        return np.arange(count)
    both = np.append(np.geomspace(1, count, MOST_POINTS // 2), np.linspace(1, count, MOST_POINTS // 2))
    return np.unique(both.round().astype(np.intp) - 1)


def outline_rows(values: Floats) -> Indices:
    """The lowest and highest row between each pair of spread rows, so that no spike is lost; nor a gap."""
    if len(values) <= MOST_POINTS:
        return np.arange(len(values))
    edges = spread_rows(len(values))
    rows = [0, len(values) - 1]
    for start, end in zip(edges[:-1:2].tolist(), [*edges[2:-1:2].tolist(), len(values)], strict=True):
        part = values[start:end]
        rows += [start + int(part.argmin()), start + int(part.argmax())]  # both find any first NaN
        if np.isnan(part).any() and len(known := np.flatnonzero(~np.isnan(part))):
            rows += [
                start + int(known[at]) for at in (0, int(part[known].argmin()), int(part[known].argmax()), -1)
            ]
            gap = start + int(part.argmin())
            rows += [max(gap - 1, 0), min(gap + 1, len(values) - 1)]  # so that it is no wider than it was
    return np.unique(rows)


class Trace:
    def __init__(
        self, times: Indices | Floats, points: Floats, line: Line2D, dot: Line2D | None = None
    ) -> None:
        self._times, self._points, self._line, self._dot = times, points, line, dot
        self._lost_at = np.inf

    def end_if_lost(self, run: Record, view: Floats) -> None:
        """Stop a runaway once it is far outside the view, where its swings would only smear across it."""
        low, high = view
        away = np.abs((self._points - (low + high) / 2) / (high - low)).max(axis=1)
        if run.runs_away and (away[1:] > FAR).any():
            last = 1 + int(np.argmax(away[1:] > FAR))
            self._times, self._points = self._times[: last + 1].copy(), self._points[: last + 1].copy()
            share = min(1.0, 1e3 / away[last])  # the renderer loses precision on much longer lines
            for values in (self._times, self._points):
                values[last] = values[last - 1] + share * (values[last] - values[last - 1])
            self._lost_at = float(self._times[last])

    def update(self, moment: float, head: Floats | None = None) -> None:
        """`head` is the exact position, where the points are only some of the record's."""
        if moment > self._lost_at:
            head = np.full(2, np.nan)
        elif head is None:
            head = between(self._times, self._points, moment)
        passed = int(self._times.searchsorted(moment, side="right"))
        self._line.set_data(np.concatenate([self._points[:passed], head[None]]).T)
        if self._dot is not None:
            self._dot.set_data(head[:1], head[1:])


def trace_over_time(iterations: Indices, values: Floats, line: Line2D, dot: Line2D | None = None) -> Trace:
    rows = outline_rows(values)
    return Trace(iterations[rows].astype(float), np.column_stack([iterations[rows], values[rows]]), line, dot)
