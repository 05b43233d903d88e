"""Each run's whole cost curve."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from gdanim.arrays import Floats
from gdanim.descent.record import Record
from gdanim.scene.artists.clock import TimeAxis
from gdanim.scene.artists.trace import Trace, trace_over_time
from gdanim.scene.panels.builtin import NAME_SIZE
from gdanim.scene.panels.cost import BESIDE_DOT, GAPS
from gdanim.scene.panels.cost_axis import cost_axis, lowest_drawn, shared_lowest
from gdanim.scene.sweeping.panel import SweptPanel
from gdanim.scene.theme import blend
from gdanim.story.cast import OPTIMUM
from gdanim.story.frame import Frame


class SweptCost(SweptPanel):
    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        stage, sweep, styled_run = self.stage, self.reel.sweep, self.styled_runs[0]
        time, lowest = TimeAxis(sweep, self.words), shared_lowest(stage, sweep)
        chart = self.set_axes(time.axis, cost_axis(stage, sweep, lowest))
        axes.xaxis.grid(False)
        floor = lowest_drawn(chart.y)
        if lowest is not None and chart.y.low <= lowest:
            with self.part(OPTIMUM):
                axes.axhline(lowest, **self.guide_style)
        self._held_line = held_line = stage.line(axes, styled_run, color=self.theme.muted, linewidth=2.4)
        line, head = stage.line(axes, styled_run, linewidth=3.2), stage.head(axes, styled_run)

        @lru_cache(None)
        def traces_of(run: Record) -> list[Trace]:
            """Of the training cost, and of any validation cost."""
            cost, per_unit = stage.costs[run], time.steps_per_unit(run)
            curves = [(cost.values, line, head), (cost.validation, held_line, None)]
            return [
                trace_over_time(run.iterations, np.maximum(values, floor), per_unit, drawn, dot)
                for values, drawn, dot in curves
                if values is not None
            ]

        self._traces_of = traces_of
        for run in self.some_runs:  # a few of the others, to compare with
            points = traces_of(run)[0].points
            if not run.runs_away:
                axes.plot(*points.T, color=blend(self.theme.grid, self.theme.rule, 0.3), linewidth=1.5)
            self.labels.avoid_line(points, weight=0.15)
        if any(run.validation_cost is not None for run in sweep):
            self.note(self.say("sweep.validation_is_grey"), is_essential=True)
        self.run_is_at(styled_run, self._end_at)
        self.labels.avoid_dot(self._end_at)
        self.follow_with(self._cost_at, self.colour, self._end_at, NAME_SIZE, sides=BESIDE_DOT, gaps=GAPS)

    def _end_at(self, moment: float) -> Floats:
        run = self.run_at(moment)
        return self._traces_of(run)[0].place_at(run.steps)

    def _cost_at(self, moment: float) -> str:
        run = self.run_at(moment)
        return self.cost_text(run)(run.steps)

    def update(self, frame: Frame) -> None:
        run = self.run_at(frame.iteration)
        traces = self._traces_of(run)
        for trace in traces:
            trace.update(run.steps)
        self._held_line.set_visible(len(traces) > 1)
