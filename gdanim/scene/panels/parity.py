"""The fit with several features: each row's prediction against its actual value."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from gdanim.arrays import Floats, Indices
from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.models.table import TableObjective
from gdanim.scene.artists.points import axis_for, point_style
from gdanim.scene.layout.legend import LegendEntry
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.panels.model import CHANCE_RANGE, ModelPanel
from gdanim.story.frame import Frame

MOST_MOVING = 800  # points, which the runs of a race share
CLASS_WIDTH = 0.7
GOLDEN = 0.618034  # its multiples fill an interval evenly


class ParityPanel(ModelPanel):
    def prepare(self) -> None:
        super().prepare()
        rows = self.run.probes.rows
        assert rows is not None
        self._stride = math.ceil(len(rows) * len(self.styled_runs) / MOST_MOVING)
        self._rows = rows[:: self._stride]
        if len(self._rows) < len(self.dataset.y):
            self.detail = self.say("detail.some_rows", shown=len(self._rows), rows=len(self.dataset.y))
        if not self.run.classifies:
            self.legend.insert(0, LegendEntry(self.say("legend.perfect"), self.optimum_style))

    def exact_optima(self) -> list[tuple[TableObjective, Floats]]:
        return []  # the diagonal is the goal here

    def _predicted(self, run: Record, moment: float) -> Floats:
        predicted = run.probe_at(moment)[:: self._stride]
        if predicted.ndim == 1:
            return predicted
        # With many classes, what the right one is given.
        return predicted[np.arange(len(predicted)), self.dataset.y[self._rows].astype(int)]

    def _axes(self) -> tuple[Axis, Axis]:
        target, y, settings = self.dataset.target, self.dataset.y, self.settings
        x_label = self.say("axis.actual", target=target.name) if settings.xlabel is None else settings.xlabel
        if self.run.classifies:
            limits, y_label = CHANCE_RANGE, self.say("axis.chance_of_actual")
            if len(target.labels) == 2:
                y_label = self.say("axis.chance", label=target.labels[1])
            if self.run.scores:
                limits = self.score_range()
                y_label = self.say("axis.output" if self.has_threshold else "axis.class_output")
            x_axis = axis_for(target, y, x_label, (-0.5, len(target.labels) - 0.5))
        else:
            runs = steady(self.peers)
            low, high = self.reach(y.min(), y.max(), [run.probe_at(0) for run in runs])
            ends = np.concatenate(
                [y[:1], *(run.probe_at(run.steps) for run in runs if run.status == "converged")]
            )
            limits, y_label = padded(min(low, ends.min()), max(high, ends.max())), self.say("axis.predicted")
            x_axis = axis_for(target, y, x_label, settings.xlim)
        return x_axis, Axis(*settings.ylim or limits, y_label if settings.ylabel is None else settings.ylabel)

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        drawn = self.set_axes(*self._axes())
        self._bounds = padded(drawn.y.low, drawn.y.high, 1)
        ends = [drawn.x.low, drawn.x.high]
        scores = self.run.scores
        if self.run.probe_at(0).ndim == 1:
            threshold = scores.threshold if scores else 0.5
            axes.plot(ends, [threshold] * 2 if self.run.classifies else ends, **self.optimum_style)
        self._across = self._x_of(self._rows)
        self._bars = np.full((2, len(self._rows), 3), np.nan)
        self._bars[0, :, :2], self._bars[1, :, 0] = self._across[:, None], self._goals()
        self._residuals = [
            self.stage.line(axes, color=styled_run.colour, linewidth=0.7, alpha=0.35)
            for styled_run in (self.styled_runs if self.settings.residuals else ())
        ]
        count = len(self._rows) * len(self.styled_runs)
        self._clouds = [
            self.stage.line(axes, **point_style(2 * count, drawn.box, styled_run.colour, styled_run.marker))
            for styled_run in self.styled_runs
        ]
        self.build_extras(drawn, None)

    def _goals(self) -> Floats:
        """What a perfect model would give for each row."""
        actual, scores = self.dataset.y[self._rows], self.run.scores
        if self.run.probe_at(0).ndim == 2:
            return np.ones(len(actual))
        return scores.levels[actual.astype(int)] if scores else actual

    def _x_of(self, rows: Indices) -> Floats:
        actual = self.dataset.y[rows]
        # Classes are spread sideways, each row by a fixed amount, so that they do not pile up.
        return actual + CLASS_WIDTH * (rows * GOLDEN % 1 - 0.5) if self.run.classifies else actual

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        for index, (styled_run, cloud) in enumerate(zip(self.styled_runs, self._clouds, strict=True)):
            predicted = self._predicted(styled_run.run, moment).clip(*self._bounds)
            cloud.set_data(self._across, predicted)
            if self._residuals:
                self._bars[1, :, 1] = predicted
                self._residuals[index].set_data(self._bars.reshape(2, -1))
        for run, rings in self.rings:
            assert run.table
            rows = rings.rows_at(moment)
            rings.line.set_data(
                self._x_of(rows), run.table.predict(run.theta_at(moment), self.dataset.x[rows])
            )
