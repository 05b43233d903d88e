"""A bar from each row's actual value to each run's prediction."""

from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.story.cast import ERRORS


class ErrorBars:
    """A run's bars are one line, which is quick to draw. There are none without --residuals."""

    def __init__(self, panel: BuiltinPanel, x: Floats, actual: Floats, **look: Any) -> None:
        self.x, self.actual = x, actual
        self._points = np.full((2, len(x), 3), np.nan)  # NaN lifts the pen between bars
        self._points[0, :, :2], self._points[1, :, 0] = x[:, None], actual
        styled_runs = panel.styled_runs if panel.settings.residuals else ()
        with panel.part(ERRORS):
            self.lines = [panel.stage.line(panel.axes, each, **look) for each in styled_runs]

    def show(self, place: int, predicted: Floats) -> None:
        """For the run at that place among the panel's."""
        self._points[1, :, 1] = predicted
        self.lines[place].set_data(self._points.reshape(2, -1))
