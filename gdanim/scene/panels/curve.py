"""The fit over one feature: a line, a polynomial, a sigmoid or any recorded curve."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from gdanim.dataset import Floats
from gdanim.descent.problem import Problem
from gdanim.descent.race import steady
from gdanim.descent.randomness import sample_rows
from gdanim.descent.record import Record
from gdanim.scene.artists.points import axis_for, draw_points, held_out
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.legend import LegendEntry
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.panels.model import ModelPanel
from gdanim.story.frame import Frame

MOST_RESIDUALS = 150
FAR_OUTSIDE = 1e4  # views; the renderer loses precision on longer lines


class CurvePanel(ModelPanel):
    def prepare(self) -> None:
        super().prepare()
        self._held = held_out(self.run)
        if len(self._held):
            self.legend.append(
                LegendEntry("held out", {"linestyle": "", "marker": "^", "color": self.theme.muted})
            )
        self._threshold_style: dict[str, Any] = self.optimum_style | {"linestyle": (0, (1, 2))}
        if self.has_threshold:
            self.legend.append(LegendEntry("threshold", self._threshold_style))

    def _y_axis(self) -> Axis:
        target, y, settings = self.dataset.target, self.dataset.y, self.settings
        if self.has_threshold:
            label = "model output" if settings.ylabel is None else settings.ylabel
            return Axis(*settings.ylim or self.score_range(), label)
        if self.run.classifies and len(target.labels) == 2 and not self.run.scores:
            label = f"P({target.name} = {target.labels[1]})" if settings.ylabel is None else settings.ylabel
            return Axis(*settings.ylim or (-0.07, 1.07), label)
        low, high = y.min(), y.max()
        limits = self.reach(low, high, [self._shape(run, 0)[1] for run in steady(self.peers)])
        return axis_for(target, y, settings.ylabel, settings.ylim or padded(*limits, 0.06))

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        (column,) = self.run.probes.columns
        x, y, settings = self.dataset.x[:, column], self.dataset.y, self.settings
        scores = self.run.scores if self.has_threshold else None
        if scores:
            y = scores.levels[y.astype(int)]
        x_axis = axis_for(self.dataset.features[column], x, settings.xlabel, settings.xlim)
        self._x, self._y = x, y
        self._spread_over(x_axis)
        drawn = self.set_axes(x_axis, self._y_axis())
        if len(self._held):
            draw_points(drawn, x[self._held], y[self._held], len(y), self.theme.muted, "^")
            draw_points(drawn, np.delete(x, self._held), np.delete(y, self._held), len(y), self.theme.points)
        else:
            draw_points(drawn, x, y, len(y), self.theme.points)
        if scores:
            axes.axhline(scores.threshold, **self._threshold_style)
        self._optimum_lines = [axes.plot([], [], **self.optimum_style)[0] for _ in self.optima]
        self.view_changed(drawn)
        rows = sample_rows(len(y), MOST_RESIDUALS // len(self.styled_runs) + 1)
        self._bars = np.full((2, len(rows), 3), np.nan)  # NaN lifts the pen between bars
        self._bars[0, :, :2], self._bars[1, :, 0] = x[rows, None], y[rows]
        width = 2.2 if len(rows) < 20 else 0.9
        self._residuals = [
            self.stage.line(axes, color=styled_run.colour, linewidth=width, alpha=0.55)
            for styled_run in (self.styled_runs if settings.residuals else ())
        ]
        self.build_extras(drawn, lambda run: partial(self._shape, run))
        self._lines = [
            self.stage.run_line(axes, styled_run, 2.6 if self.is_race else 3.4)
            for styled_run in self.styled_runs
        ]

    def _spread_over(self, axis: Axis) -> None:
        """Choose the points at which the models are drawn."""
        (column,) = self.run.probes.columns
        self._points = self.run.probes.points.copy()
        self._points[:, column] = self._grid = np.linspace(axis.low, axis.high, len(self._points))
        self._designs: dict[Record, Floats] = {}

    def view_changed(self, chart: Chart) -> None:
        self._spread_over(chart.x)
        self._bounds = padded(chart.y.low, chart.y.high, FAR_OUTSIDE)
        for line, (problem, optimum) in zip(self._optimum_lines, self.optima, strict=True):
            line.set_data(self._grid, problem.predict(optimum, self._points))

    def _shape(self, run: Record, moment: float) -> Floats:
        problem = run.problem
        if run.sampled is not None or not isinstance(problem, Problem):
            outputs = run.probe_at(moment)
            return np.array([run.probes.axes[0], outputs if outputs.ndim == 1 else outputs.argmax(axis=1)])
        needed = slice(
            None, None, 1 if problem.logistic or problem.settings.degree > 1 else len(self._grid) - 1
        )
        if run not in self._designs:
            self._designs[run] = problem.basis.design(self._points[needed])
        return np.array([self._grid[needed], problem.output(self._designs[run] @ run.theta_at(moment))])

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        super().update(frame)
        for index, (styled_run, line) in enumerate(zip(self.styled_runs, self._lines, strict=True)):
            shape = self._shape(styled_run.run, moment)
            line.set_data(shape)
            if self._residuals:
                self._bars[1, :, 1] = np.interp(self._bars[0, :, 0], shape[0], shape[1]).clip(*self._bounds)
                self._residuals[index].set_data(self._bars.reshape(2, -1))
        for _, rings in self.rings:
            rows = rings.rows_at(moment)
            rings.line.set_data(self._x[rows], self._y[rows])
