"""The fit over one feature: a line, a polynomial, a sigmoid or any recorded curve."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from gdanim.arrays import Floats
from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.models.sampling import sample_rows
from gdanim.scene.artists.points import axis_for, draw_points
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.legend import LegendEntry
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.panels.model import CHANCE_RANGE, OUTPUT_MARGIN, ModelPanel
from gdanim.story.frame import Frame

MOST_RESIDUALS = 150
FAR_OUTSIDE = 1e4  # views; the renderer loses precision on longer lines


class CurvePanel(ModelPanel):
    def prepare(self) -> None:
        super().prepare()
        self._held = self.run.table.held_out if self.run.table else np.arange(0)
        if len(self._held):
            self.legend.append(
                LegendEntry(
                    self.say("legend.held_out"), {"linestyle": "", "marker": "^", "color": self.theme.muted}
                )
            )
        self._threshold_style: dict[str, Any] = self.optimum_style | {"linestyle": (0, (1, 2))}
        if self.has_threshold:
            self.legend.append(LegendEntry(self.say("legend.threshold"), self._threshold_style))

    def _y_axis(self) -> Axis:
        target, y, settings = self.dataset.target, self.dataset.y, self.settings
        if self.has_threshold:
            label = self.say("axis.output") if settings.ylabel is None else settings.ylabel
            return Axis(*settings.ylim or self.score_range(), label)
        if self.run.classifies and len(target.labels) == 2 and not self.run.scores:
            chance = self.say("axis.chance_of_value", target=target.name, label=target.labels[1])
            label = chance if settings.ylabel is None else settings.ylabel
            return Axis(*settings.ylim or CHANCE_RANGE, label)
        low, high = y.min(), y.max()
        limits = self.reach(low, high, [self._shape(run, 0)[1] for run in steady(self.peers)])
        return axis_for(target, y, settings.ylabel, settings.ylim or padded(*limits, OUTPUT_MARGIN))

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
        self._predictors: dict[Record, Callable[[Floats], Floats]] = {}

    def view_changed(self, chart: Chart) -> None:
        self._spread_over(chart.x)
        self._bounds = padded(chart.y.low, chart.y.high, FAR_OUTSIDE)
        for line, (table, optimum) in zip(self._optimum_lines, self.optima, strict=True):
            line.set_data(self._grid, table.predict(optimum, self._points))

    def _shape(self, run: Record, moment: float) -> Floats:
        table = run.table
        if run.sampled is not None or table is None:
            outputs = run.probe_at(moment)
            return np.array([run.probes.axes[0], outputs if outputs.ndim == 1 else outputs.argmax(axis=1)])
        needed = [0, -1] if table.is_straight else slice(None)
        if run not in self._predictors:
            self._predictors[run] = table.predictor(self._points[needed])
        return np.array([self._grid[needed], self._predictors[run](run.theta_at(moment))])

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
