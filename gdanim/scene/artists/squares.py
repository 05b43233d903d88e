"""Each error as a square. It is square on the page, so its area is in proportion to the squared error."""

from collections.abc import Callable

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba

from gdanim.arrays import Floats
from gdanim.scene.layout.chart import Chart
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.stage import Stage

MOST_SQUARES = 24  # in one panel; any more hide each other and the data
FILL, EDGE = 0.13, 0.7  # opacities
LONGEST_SIDE = 1e3  # heights of the plot; the renderer loses precision on longer lines


class Squares:
    """Each stands on its row's error, on the side towards the middle of the data, where there is room."""

    def __init__(
        self,
        stage: Stage,
        chart: Chart,
        styled_run: StyledRun,
        points: Floats,
        predicted_at: Callable[[float], Floats],
    ) -> None:
        """`points` has a row for each square: its place along x, and the actual value."""
        self._chart, self._predicted_at = chart, predicted_at
        self._x, self._actual = points.T
        self._sides = np.where(self._x > (self._x.min() + self._x.max()) / 2, -1, 1)
        fill, edge = (to_rgba(styled_run.colour, opacity) for opacity in (FILL, EDGE))
        self._shapes = PolyCollection([], facecolors=[fill], edgecolors=[edge], linewidths=1.2)
        chart.axes.add_collection(self._shapes, autolim=False)
        with stage.part(*styled_run.parts):
            stage.moves(self._shapes)

    def _corners(self, moment: float) -> Floats:
        """As (squares, 4, 2)."""
        per_point = self._chart.per_point
        longest = LONGEST_SIDE * self._chart.box.height * abs(per_point[1])
        errors = np.nan_to_num(self._predicted_at(moment) - self._actual).clip(-longest, longest)
        near, far = self._x, self._x + self._sides * np.abs(errors * per_point[0] / per_point[1])
        actual, predicted = self._actual, self._actual + errors
        return np.transpose([(near, actual), (near, predicted), (far, predicted), (far, actual)], (2, 0, 1))

    def middle_of_largest(self, moment: float) -> Floats:
        """Of as much of it as is in view."""
        corners = self._corners(moment).clip(*np.sort(self._chart.view, axis=0))
        return np.asarray(corners[np.ptp(corners, axis=1).prod(axis=1).argmax()].mean(axis=0))

    def outlines(self, moment: float) -> Floats:
        """As one line, with NaN between two squares."""
        corners = self._corners(moment)
        return np.hstack([corners, corners[:, :1], np.nan * corners[:, :1]]).reshape(-1, 2)

    def update(self, moment: float) -> None:
        self._shapes.set_verts(list(self._corners(moment)))
