"""Each run's whole path, on the contour or on the curve of a cost of one variable."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from gdanim.arrays import Floats
from gdanim.descent.record import Record
from gdanim.scene.artists.trace import MOST_POINTS, Trace, spread_rows
from gdanim.scene.layout.chart import Chart
from gdanim.scene.panels.bands import Bands
from gdanim.scene.panels.contour import ContourPanel
from gdanim.scene.panels.tangent import TangentPanel
from gdanim.scene.panels.terrain import FEW_STEPS
from gdanim.scene.sweeping.panel import SweptPanel
from gdanim.story.frame import Frame

PASS_WEIGHT = 0.25


class _WithPaths(SweptPanel):
    def build_paths(self, chart: Chart, place_of: Callable[[Floats], Floats]) -> None:
        """`place_of` takes rows of θ to the axes."""
        styled_run = self.styled_runs[0]
        line = self.stage.line(chart.axes, styled_run, linewidth=2.0)
        look = {"marker": "o", "markersize": 6, "markeredgewidth": 0, "linestyle": ""}
        self._marks = self.stage.line(chart.axes, styled_run, **look)
        head = self.stage.head(chart.axes, styled_run)

        @lru_cache(None)
        def trace_of(run: Record) -> Trace:
            assert run.theta is not None
            # Every early step is kept, since a zigzag would be lost between rows that are spread out.
            rows = np.union1d(np.arange(min(len(run.theta), MOST_POINTS)), spread_rows(len(run.theta)))
            trace = Trace(rows, place_of(run.theta[rows]), line, head)
            trace.end_if_lost(run, chart.view)
            return trace

        self._trace_of = trace_of
        for run in self.some_runs:
            self.labels.avoid_line(trace_of(run).points, weight=PASS_WEIGHT)

        def end_at(moment: float) -> Floats:
            return trace_of(self.run_at(moment)).place_at(self.run_at(moment).steps)

        self.labels.avoid_dot(end_at)
        self.name_run(styled_run, end_at, gaps=(13.0,))

    def update(self, frame: Frame) -> None:
        run = self.run_at(frame.iteration)
        trace = self._trace_of(run)
        trace.update(run.steps)
        self._marks.set_data(trace.points[:FEW_STEPS].T)


class SweptContour(_WithPaths, ContourPanel):
    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        self._penalty = None
        chart = self._build_axes()
        self._bands = Bands(axes, self.plane, self.theme, chart.view)
        self.mark_minima(axes, self.optima)
        self.build_paths(chart, self.plane.project)
        starts = np.array([run.theta[0] for run in self.reel.sweep])
        if (starts == starts[0]).all():
            self.mark_starts(axes, self.plane.project(starts[:1]))
        if self.reel.sweep.changes_penalty:
            self.note(self.say("sweep.without_penalty"), is_essential=True)
        self.note_how_it_is_drawn()


class SweptTangent(_WithPaths, TangentPanel):
    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        self.build_paths(self.build_curve(axes, self.peers), self._on_curve)
