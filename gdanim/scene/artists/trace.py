"""A line that grows with the run, and a dot at its head."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdanim.arrays import Floats, Indices
from gdanim.descent.record import Record, between
from gdanim.scene.artists.lines import Head

if TYPE_CHECKING:
    from gdanim.scene.labels.plot_labels import PlotLabels

TINY = 1e-200  # stands for no movement, where that would be divided by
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
    """`head_at` gives the exact position at a moment, since the points may be only some of the record's."""

    def __init__(
        self,
        times: Indices | Floats,
        points: Floats,
        line: Line2D,
        head: Head | None = None,
        head_at: Callable[[float], Floats] | None = None,
        run: Record | None = None,
    ) -> None:
        """Given its `run`, the dot waits on a step that is drawn as a jump, and only the line goes ahead."""
        self._dot_moment = run.drawn_moment if run else float
        self.times, self.points, self._line, self._head = times.astype(float), points, line, head
        self._head_at = lru_cache(256)(head_at or partial(between, self.times, points))
        self._axes = cast(Axes, line.axes)
        self._view = self._axes.viewLim  # the same box for good, which is slow to ask for
        self._lost_at = np.inf

    def end_if_lost(self, run: Record, view: Floats) -> None:
        """Stop a runaway once it is far outside the view, where its swings would only smear across it."""
        low, high = view
        away = np.abs((self.points - (low + high) / 2) / (high - low)).max(axis=1)
        if run.runs_away and (away[1:] > FAR).any():
            last = 1 + int(np.argmax(away[1:] > FAR))
            self.times, self.points = self.times[: last + 1].copy(), self.points[: last + 1].copy()
            share = min(1.0, 1e3 / away[last])  # the renderer loses precision on much longer lines
            for values in (self.times, self.points):
                values[last] = values[last - 1] + share * (values[last] - values[last - 1])
            self._lost_at = float(self.times[last])

    def keep_clear(self, labels: "PlotLabels", weight: float = 1.0) -> None:
        """Have labels keep off it."""
        labels.avoid_path(self.times, self.points, weight)
        if self._head:
            labels.avoid_dot(self.place_at)

    def _drawn_at(self, moment: float) -> Floats:
        """As far as the dot."""
        passed = self.points[: self.times.searchsorted(moment, side="right")]
        return passed if moment > self._lost_at else np.concatenate([passed, self._head_at(moment)[None]])

    def _is_out(self, moment: float) -> bool:
        x, y = self._head_at(moment).tolist()
        return moment > self._lost_at or not (math.isnan(x + y) or self._view.contains(x, y))

    def _exit_at(self, moment: float) -> tuple[Floats, Floats]:
        """A lost run swings on after its line has ended, so the arrow is at the exit on the run's side."""
        drawn = self._drawn_at(moment)
        if moment > self._lost_at:
            view = self._view.get_points()
            offsets = drawn - view.mean(axis=0)
            is_outside = (np.abs(offsets) > np.abs(view[1] - view[0]) / 2).any(axis=1)
            same_sides = (offsets * np.sign(self._head_at(moment) - view.mean(axis=0)) > 0).sum(axis=1)
            drawn = drawn[: len(drawn) - int(np.argmax(np.where(is_outside, same_sides, -1)[::-1]))]
        return last_exit(self._axes, drawn)

    def place_at(self, moment: float) -> Floats:
        """Where its dot is, or else its arrow."""
        moment = self._dot_moment(moment)
        return self._exit_at(moment)[0] if self._is_out(moment) else self._head_at(moment)

    def update(self, moment: float) -> None:
        of_dot = self._dot_moment(moment)
        drawn = self._drawn_at(of_dot)
        is_jumping = of_dot < moment <= self._lost_at
        self._line.set_data((np.vstack([drawn, self._tip_at(moment)]) if is_jumping else drawn).T)
        if self._head:
            self._head.show(drawn[-1])
            if self._is_out(of_dot):
                self._head.point_out(*self._exit_at(of_dot))

    def _tip_at(self, moment: float) -> Floats:
        """On a piece that is straight on the page, whatever the axes' scales."""
        after = int(self.times.searchsorted(moment))
        piece, scale = slice(max(after - 1, 0), after + 1), self._axes.transScale
        return scale.inverted().transform(
            between(self.times[piece], scale.transform(self.points[piece]), moment)
        )


def last_exit(axes: Axes, points: Floats) -> tuple[Floats, Floats]:
    """Where a line that ends outside the view last left it, and its direction there on the page."""
    to_shares = axes.transScale + axes.transLimits
    shares = to_shares.transform(points)
    starts, moves = shares[:-1], np.diff(shares, axis=0)
    # Each piece is inside from when it has passed a side in both directions until it passes the next.
    crossings = np.array([-starts, 1 - starts]) / np.where(moves == 0, TINY, moves)
    enters = crossings.min(axis=0).max(axis=1).clip(0)
    leaves = crossings.max(axis=0).min(axis=1).clip(None, 1)
    if len(inside := np.flatnonzero((enters <= leaves) & moves.any(axis=1))):
        last = inside[-1]
        edge, direction = starts[last] + leaves[last] * moves[last], moves[last]
    else:  # it has never been in view
        end = np.nan_to_num(shares[-1])
        edge, direction = end.clip(0, 1), end - end.clip(0, 1)
    return to_shares.inverted().transform(edge), direction / (np.abs(direction).max() or 1) * axes.bbox.size


def trace_over_time(
    iterations: Indices,
    values: Floats,
    steps_per_unit: int,
    line: Line2D,
    head: Head | None = None,
    value_at: Callable[[float], float] | None = None,
    run: Record | None = None,
) -> Trace:
    rows = outline_rows(values)
    first, last = iterations[[0, -1]].tolist()
    value_at = value_at or partial(between, iterations, values)

    def head_at(moment: float) -> Floats:
        return np.array([min(max(moment, first), last) / steps_per_unit, value_at(moment)])

    points = np.column_stack([iterations[rows] / steps_per_unit, values[rows]])
    return Trace(iterations[rows], points, line, head, head_at, run)
