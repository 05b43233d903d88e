"""Between a plot's limits and windows, which are shares of its own view on whatever scales it has."""

import numpy as np
from matplotlib.axes import Axes

from gdanim.arrays import Floats
from gdanim.story.frame import View

FINEST = 1e-11  # the least span of a view, as a share of its numbers; any less would show their rounding
LARGEST = 1e150  # limits beyond this, or on a log scale below its inverse, overflow when they are drawn


class Lens:
    def __init__(self, axes: Axes) -> None:
        """The axes are in their own view."""
        self.own_limits = {"xlim": axes.get_xlim(), "ylim": axes.get_ylim()}
        self._scales = [axis.get_transform() for axis in (axes.xaxis, axes.yaxis)]
        self._floors = [
            1 / LARGEST if scale == "log" else -LARGEST for scale in (axes.get_xscale(), axes.get_yscale())
        ]
        self._start, end = self._scaled(np.transpose([axes.get_xlim(), axes.get_ylim()]))
        self._spans = end - self._start
        self.spans = np.abs(self._spans)

    def _scaled(self, points: Floats) -> Floats:
        columns = zip(self._scales, points.reshape(-1, 2).T, strict=True)
        scaled = np.column_stack([scale.transform(values) for scale, values in columns]).reshape(points.shape)
        return np.where(points >= self._floors, scaled, np.nan)

    def shares_of(self, points: Floats) -> Floats:
        """NaN for what a scale has no place for."""
        return np.asarray((self._scaled(points) - self._start) / self._spans)

    def window_of(self, view: View) -> Floats | None:
        window = np.sort(self.shares_of(np.array([view.xlim, view.ylim]).T), axis=0)
        return window if np.isfinite(window).all() else None

    def view_of(self, window: Floats) -> View:
        columns = zip(
            self._scales, (self._start + self._sharp(window) * self._spans).T, self._floors, strict=True
        )
        (left, right), (bottom, top) = (
            scale.inverted().transform(values).clip(floor, LARGEST).tolist()
            for scale, values, floor in columns
        )
        return View((left, right), (bottom, top))

    def _sharp(self, window: Floats) -> Floats:
        """No closer than its numbers can be told apart."""
        middle, size = window.mean(axis=0), window[1] - window[0]
        least = FINEST * np.maximum(np.abs(self._start / self._spans + middle), 1)
        extra = (least - size).clip(0) / 2
        return np.asarray(window + np.array([-extra, extra]))
