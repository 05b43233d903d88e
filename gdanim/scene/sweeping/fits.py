"""The fit at the end of each run, with the fits that led there."""

from collections.abc import Callable

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba

from gdanim.arrays import Floats, log_spaced
from gdanim.descent.record import Record
from gdanim.scene.layout.chart import Chart
from gdanim.scene.panels.boundary import BoundaryPanel
from gdanim.scene.panels.curve import FAR_OUTSIDE, CurvePanel
from gdanim.scene.panels.model import ModelPanel
from gdanim.scene.sweeping.panel import SweptPanel
from gdanim.story.cast import TRAIL
from gdanim.story.frame import Frame

MOST_IN_TRAIL = 20
FAINTEST, STRONGEST = 0.2, 0.5


class _WithTrail(SweptPanel, ModelPanel):
    _trail: LineCollection | None = None

    def prepare(self) -> None:
        super().prepare()
        if self.reel.sweep.changes_model:  # each run has an optimum of its own
            self.optima = []

    @property
    def has_trail(self) -> bool:
        """Where the model is swept, the way there is beside the point."""
        return not self.reel.sweep.changes_model

    def build_extras(
        self, chart: Chart, shape_of: Callable[[Record], Callable[[float], Floats]] | None
    ) -> None:
        if shape_of and self.has_trail:
            self._shape_of, self._trail = shape_of, LineCollection([], linewidths=1.4, snap=False)
            with self.part(TRAIL):
                chart.axes.add_collection(self.stage.moves(self._trail), autolim=False)

    def update(self, frame: Frame) -> None:
        super().update(frame)
        if self._trail is None or self.chart is None:
            return
        run = self.run_at(frame.iteration)
        steps = range(run.steps) if run.steps <= MOST_IN_TRAIL else log_spaced(run.steps, MOST_IN_TRAIL)
        low, high = self.chart.view
        shapes = (self._shape_of(run)(step).T for step in steps)
        self._trail.set_segments(
            [each for each in shapes if not (np.abs(each - low) > FAR_OUTSIDE * (high - low)).any()]
        )
        self._trail.set_color(
            [to_rgba(self.colour, each) for each in np.linspace(FAINTEST, STRONGEST, len(steps) or 1)]
        )


class SweptCurve(CurvePanel, _WithTrail):
    pass


class SweptBoundary(BoundaryPanel, _WithTrail):
    @property
    def has_trail(self) -> bool:
        return self.settings.trail and super().has_trail
