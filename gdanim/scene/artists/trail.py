"""Earlier fits, left behind to fade."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from gdanim.arrays import Floats
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.stage import Stage

LENGTH = 14


class Trail:
    def __init__(
        self, stage: Stage, axes: Axes, styled_run: StyledRun, shape_at: Callable[[float], Floats], runs: int
    ) -> None:
        """`shape_at` gives the fit at a moment as two rows, x and y."""
        count = max(3, LENGTH // runs)
        moments = stage.timeline.moments[stage.timeline.moments < styled_run.run.steps]
        if styled_run.run.steps <= count:
            moments = np.arange(styled_run.run.steps, dtype=float)
        # Spaced like the frames, so that they are spread over the motion.
        self._left_at = np.unique(moments[:: max(1, -(-len(moments) // count))].astype(int))
        self._lines = [stage.line(axes, styled_run, linewidth=1.4) for _ in self._left_at]
        for line, moment in zip(self._lines, self._left_at, strict=True):
            line.set_data(shape_at(moment))

    def update(self, moment: float) -> None:
        shown = int(self._left_at.searchsorted(moment))
        for index, line in enumerate(self._lines):
            line.set_visible(index < shown)
            line.set_alpha(0.2 + 0.4 * 0.8 ** max(shown - 1 - index, 0))
