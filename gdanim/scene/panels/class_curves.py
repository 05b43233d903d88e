"""Several classes over one feature: each one's probability as a curve, above a lane of its rows."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes

from gdanim.arrays import Floats
from gdanim.descent.record import Record
from gdanim.scene.artists.points import axis_for, draw_points
from gdanim.scene.labels.label import ABOVE, ALL_SIDES, Label
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.panels.class_looks import FEW_CLASSES, as_text, class_colours, class_label
from gdanim.scene.panels.model import ModelPanel
from gdanim.scene.theme import marker_at
from gdanim.story.cast import POINTS
from gdanim.story.frame import Frame

LANE, ALL_LANES = 0.065, 0.55  # the most that one, and all, may take below a probability of zero
TOP = 1.12  # with room for a name over a curve at 1
NEAR_PEAK = 0.8  # of a curve's height, above which its name may go
NAME_ANCHORS = 9


class ClassCurvesPanel(ModelPanel):
    """Of one run, since the colours are the classes'."""

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        (self._column,) = self.run.probes.columns
        count = len(self.dataset.target.labels)
        lane = min(LANE, ALL_LANES / count)
        self._x, self._y = self.dataset.x[:, self._column], -lane * (self.dataset.y + 1)
        x = axis_for(self.dataset.features[self._column], padded(self._x.min(), self._x.max()), self.words)
        y = Axis(-lane * (count + 1), TOP, self.say("axis.probability"), least_tick=0)
        self.show_numbers(None)
        chart = self.set_axes(self.as_asked(x, "x"), self.as_asked(y, "y"))
        self.build_optima(chart)
        self.build_extras(chart, lambda run: self._shape)
        colours = class_colours(self.theme, count)
        with self.part(POINTS):
            for code, colour in enumerate(colours):
                rows = self.dataset.y == code
                draw_points(chart, self._x[rows], self._y[rows], len(rows), colour, marker_at(code), spread=1)
                self._name_class(chart, code, colour)
            self.avoid_rows(self._x, self._y)
        width = 2.4 if count > FEW_CLASSES else 3.8
        (styled_run,) = self.styled_runs
        self._lines = [self.stage.line(axes, styled_run, linewidth=width, color=each) for each in colours]
        self.avoid_moving_line(self._shape)
        self.run_is_at(styled_run, self._on_top_curve)

    def _name_class(self, chart: Chart, code: int, colour: str) -> None:
        """Near the top of its last curve, or else by its rows."""
        grid, chances = self._curves(self.run.steps)
        high = np.flatnonzero(chances[code] >= NEAR_PEAK * chances[code].max())
        rows = np.flatnonzero(self.dataset.y == code)
        anchors = [(self._x[row], self._y[row]) for row in rows[np.argsort(self._x[rows])[[-1, 0]]]]
        if len(high):
            spread = high[np.linspace(0, len(high) - 1, NAME_ANCHORS).astype(int)]
            from_middle = spread[np.argsort(np.abs(spread - np.median(spread)), kind="stable")]
            anchors = [*zip(grid[from_middle], chances[code, from_middle], strict=True), *anchors]
        sized = class_label(self.stage, self.dataset.target, code, chart.box)
        look = {"sides": (ABOVE, *ALL_SIDES), "gaps": (5.0, 26.0), "is_essential": True}
        self.labels.add(Label(sized, as_text(colour, self.theme), np.array(anchors), **look))  # type: ignore[arg-type]

    def view_changed(self, chart: Chart) -> None:
        points = self.run.probes.points.copy()
        points[:, self._column] = self._grid = np.linspace(chart.x.low, chart.x.high, len(points))
        self._predictor = cache(lambda table: table.predictor(points))
        for line, (table, optimum) in zip(self.optimum_lines, self.optima, strict=True):
            line.set_data(_as_one_line(self._grid, self._predictor(table)(optimum).T))

    def _curves(self, moment: float) -> tuple[Floats, Floats]:
        """The places along x, and a row of probabilities for each class."""
        run = self.run
        if run.sampled is not None or run.table is None:
            return run.probes.axes[0], run.probe_at(moment).T
        return self._grid, self._predictor(run.table)(run.theta_at(moment)).T

    def _shape(self, moment: float) -> Floats:
        return _as_one_line(*self._curves(moment))

    def _on_top_curve(self, moment: float) -> Floats:
        grid, chances = self._curves(moment)
        return np.array([grid[len(grid) // 2], chances[:, len(grid) // 2].max()])

    def update(self, frame: Frame) -> None:
        super().update(frame)
        grid, chances = self._curves(frame.iteration)
        for line, chance in zip(self._lines, chances, strict=True):
            line.set_data(grid, chance)
        self.show_rings(frame.iteration, self._x, self._y)


def _as_one_line(grid: Floats, curves: Floats) -> Floats:
    """With NaN between two curves."""
    ups = np.column_stack([curves, np.full(len(curves), np.nan)])
    return np.array([np.tile(np.append(grid, np.nan), len(curves)), ups.ravel()])
