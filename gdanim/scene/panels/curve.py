"""The fit over one feature: a line, a polynomial, a sigmoid or any recorded curve."""

from functools import partial
from typing import Any

import numpy as np

from gdanim.dataset import Floats
from gdanim.descent.problem import Problem
from gdanim.descent.race import steady
from gdanim.descent.randomness import sample_rows
from gdanim.descent.record import Record
from gdanim.scene.chart import chart
from gdanim.scene.key import Entry
from gdanim.scene.panels.fit import FitPanel
from gdanim.scene.panels.points import axis_for, draw_points, held_out
from gdanim.scene.text import Box
from gdanim.scene.ticks import Axis, padded

MOST_RESIDUALS = 150


class CurvePanel(FitPanel):
    def describe(self) -> None:
        super().describe()
        self._held = held_out(self.run)
        if len(self._held):
            self.key.append(Entry("held out", {"linestyle": "", "marker": "^", "color": self.theme.muted}))
        self._threshold_style: dict[str, Any] = self.optimum_style | {"linestyle": (0, (1, 2))}
        if self.has_threshold:
            self.key.append(Entry("threshold", self._threshold_style))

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

    def build(self, box: Box) -> None:
        (column,) = self.run.probes.columns
        x, y, settings = self.dataset.x[:, column], self.dataset.y, self.settings
        scores = self.run.scores if self.has_threshold else None
        if scores:
            y = scores.levels[y.astype(int)]
        x_axis = axis_for(self.dataset.features[column], x, settings.xlabel, settings.xlim)
        self._x, self._y = x, y
        self._points = self.run.probes.points.copy()
        self._points[:, column] = self._grid = np.linspace(x_axis.low, x_axis.high, len(self._points))
        self._designs: dict[Record, Floats] = {}
        drawn = chart(self.stage, box, x_axis, self._y_axis())
        self._bounds = padded(drawn.y.low, drawn.y.high, 1e4)
        if len(self._held):
            draw_points(drawn, x[self._held], y[self._held], len(y), self.theme.muted, "^")
            draw_points(drawn, np.delete(x, self._held), np.delete(y, self._held), len(y), self.theme.points)
        else:
            draw_points(drawn, x, y, len(y), self.theme.points)
        if scores:
            drawn.axes.plot([x_axis.low, x_axis.high], [scores.threshold] * 2, **self._threshold_style)
        for problem, optimum in self.optima:
            drawn.axes.plot(self._grid, problem.predict(optimum, self._points), **self.optimum_style)
        rows = sample_rows(len(y), MOST_RESIDUALS // len(self.runners) + 1)
        self._bars = np.full((2, len(rows), 3), np.nan)  # NaN lifts the pen between bars
        self._bars[0, :, :2], self._bars[1, :, 0] = x[rows, None], y[rows]
        width = 2.2 if len(rows) < 20 else 0.9
        self._residuals = [
            self.stage.line(drawn.axes, color=runner.colour, linewidth=width, alpha=0.55)
            for runner in (self.runners if settings.residuals else ())
        ]
        self.build_extras(drawn, lambda run: partial(self._shape, run))
        self._lines = [
            self.stage.stroke(drawn.axes, runner, 2.6 if self.is_race else 3.4) for runner in self.runners
        ]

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

    def update(self, moment: float) -> None:
        super().update(moment)
        for index, (runner, line) in enumerate(zip(self.runners, self._lines, strict=True)):
            shape = self._shape(runner.run, moment)
            line.set_data(shape)
            if self._residuals:
                self._bars[1, :, 1] = np.interp(self._bars[0, :, 0], shape[0], shape[1]).clip(*self._bounds)
                self._residuals[index].set_data(self._bars.reshape(2, -1))
        for _, rings in self.rings:
            rows = rings.rows_at(moment)
            rings.line.set_data(self._x[rows], self._y[rows])
