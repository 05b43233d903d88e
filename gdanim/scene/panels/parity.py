"""The fit with several features: each row's prediction against its actual value."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.markers import CARETDOWN, CARETUP

from gdanim.arrays import Floats, Indices
from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.models.table import TableObjective
from gdanim.scene.artists.points import axis_for, point_style
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.maths import unmarked
from gdanim.scene.layout.text import on_one_line
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.panels.error_bars import ErrorBars
from gdanim.scene.panels.model import CHANCE_RANGE, ModelPanel
from gdanim.scene.run_styles import StyledRun
from gdanim.story.cast import OPTIMUM
from gdanim.story.frame import Frame

MOST_MOVING = 800  # points, which the runs of a race share
GOAL_POINTS = 40  # beside which its name may go
MOSTLY = 0.8
STRAY_SIZE = 8.0  # points
LANES, STRAY_LANE = 4, 0.015  # of the plot's height; runs take turns, so that their marks hide no other's
CLASS_WIDTH = 0.7
GOLDEN = 0.618034  # its multiples fill an interval evenly


class ParityPanel(ModelPanel):
    def prepare(self) -> None:
        super().prepare()
        rows = self.run.probes.rows
        assert rows is not None
        self._stride = math.ceil(len(rows) * len(self.styled_runs) / MOST_MOVING)
        self._rows = rows[:: self._stride]

    def exact_optima(self) -> list[tuple[TableObjective, Floats]]:
        return []  # the diagonal is the goal here

    def _predicted(self, run: Record, moment: float) -> Floats:
        return self._heights(run.probe_at(moment)[:: self._stride], self._rows)

    def _heights(self, outputs: Floats, rows: Indices) -> Floats:
        """At which these rows are drawn."""
        return outputs

    def _axes(self) -> tuple[Axis, Axis]:
        target, y = self.dataset.target, self.dataset.y
        if self.run.classifies:
            x_axis, y_axis = (
                axis_for(target, (-0.5, len(target.labels) - 0.5), self.words),
                self._class_axis(),
            )
        else:
            runs = steady(self.peers)
            low, high = self.reach(y.min(), y.max(), [run.probe_at(0) for run in runs])
            ends = np.concatenate([y[:1], *(run.probe_at(run.steps) for run in runs if run.converged)])
            x_axis = axis_for(target, padded(y.min(), y.max()), self.words)
            y_axis = Axis(*padded(min(low, ends.min()), max(high, ends.max())), self.say("axis.predicted"))
        x_axis = replace(x_axis, label=self.say("axis.actual", target=x_axis.label))
        asked = self.as_asked(x_axis, "x")
        return replace(
            asked, low=x_axis.low, high=x_axis.high
        ) if self.run.classifies else asked, self.as_asked(y_axis, "y")

    def _class_axis(self) -> Axis:
        target = self.dataset.target
        if self.run.scores:
            return Axis(*self.score_range(), self.say("axis.output"))
        label = unmarked(self.words.class_name(target, target.labels[1]))
        return Axis(*CHANCE_RANGE, self.say("axis.chance", label=label))

    def _name_features(self) -> None:
        """Which the equation calls x₁, x₂ and so on."""
        features = [self.dataset.features[column] for column in self.run.probes.columns]
        names = [on_one_line(unmarked(self.words.column(feature).name)) for feature in features]
        with self.part(*self.styled_runs[0].parts):
            self.note(
                "\n".join(f"{self.notation.feature(at)}: {name}" for at, name in enumerate(names, start=1))
            )

    def _draw_goal(self, chart: Chart) -> None:
        """The diagonal, or for two classes the threshold between them."""
        across, scores = np.linspace(chart.x.low, chart.x.high, GOAL_POINTS), self.run.scores
        up = np.full(GOAL_POINTS, scores.threshold if scores else 0.5) if self.run.classifies else across
        chart.axes.plot(across[[0, -1]], up[[0, -1]], **self.guide_style)
        name = self.say("mark.threshold" if self.run.classifies else "mark.perfect")
        self.name_guide(name, np.column_stack([across, up]))

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        x, y = self._axes()
        self.show_numbers(None)
        drawn = self._set_axes_under_equation(x, y)
        self._bounds = padded(drawn.y.low, drawn.y.high, 1)
        with self.part(OPTIMUM):
            self._draw_goal(drawn)
        self.draw_level_margins(drawn)
        if len(self._rows) < len(self.dataset.y):
            self.note(self.say("detail.some_rows", shown=len(self._rows), rows=len(self.dataset.y)))
        self._across = self._x_of(self._rows)
        points = np.column_stack([self._across, self._goals()])
        self.build_squares(drawn, points, lambda run, rows, moment: self._predicted(run, moment)[rows])
        self._bars = ErrorBars(self, self._across, self._goals(), linewidth=0.7, alpha=0.35)
        self._build_clouds(drawn)
        self.build_extras(drawn, None)
        self._heads = [self.stage.head(axes, styled_run) for styled_run in self.styled_runs]
        self._strays = [self._build_strays(styled_run) for styled_run in self.styled_runs]
        for styled_run in self.styled_runs:
            self.run_is_at(styled_run, partial(self._middle_of, styled_run.run))
            self.avoid_rows(self._across, self._predicted(styled_run.run, styled_run.run.steps))

    def _set_axes_under_equation(self, x: Axis, y: Axis) -> Chart:
        """The dots may pass anywhere on the plot. Split panels have no equation, so that they stay level."""
        height = None if self.run.classifies else y.high - y.low
        equation = self.equation_for(x, y, [], height)[0] if self.is_alone else None
        if equation is None:
            return self.set_axes(x, y)
        top = self.box.top
        self.headroom += equation.height
        self.box = self.box.below(equation.height)
        self._name_features()
        chart = self.set_axes(x, y)
        with self.part(*self.styled_runs[0].parts):
            self.stage.pin(equation, chart.box.left, top, self.styled_runs[0].colour)
        return chart

    def _build_strays(self, styled_run: StyledRun) -> list[Line2D]:
        """For the dots that are above the view, and for those below it."""
        look: dict[str, Any] = {
            "linestyle": "",
            "markersize": STRAY_SIZE,
            "fillstyle": "none",
            "markeredgewidth": 1.5,
        }
        return [self.stage.line(self.axes, styled_run, marker=each, **look) for each in (CARETUP, CARETDOWN)]

    def _build_clouds(self, chart: Chart) -> None:
        count = len(self._rows) * len(self.styled_runs)
        self._clouds = [
            self.stage.line(self.axes, each, **point_style(count, chart.box, each.colour, each.marker))
            for each in self.styled_runs
        ]

    def _show_cloud(self, place: int, moment: float, heights: Floats) -> None:
        self._clouds[place].set_data(self._across, heights)

    def _middle_of(self, run: Record, moment: float) -> Floats:
        return np.median([self._across, self._predicted(run, moment)], axis=1)

    def _goals(self) -> Floats:
        """What a perfect model would give for each row."""
        actual, scores = self.dataset.y[self._rows], self.run.scores
        return scores.levels[actual.astype(int)] if scores else actual

    def _x_of(self, rows: Indices) -> Floats:
        actual = self.dataset.y[rows]
        # Classes are spread sideways, each row by a fixed amount, so that they do not pile up.
        return actual + CLASS_WIDTH * (rows * GOLDEN % 1 - 0.5) if self.run.classifies else actual

    def _point_after(self, place: int, predicted: Floats) -> None:
        """A small mark at the edge for each point that has left the view, or one arrow once most have."""
        (left, right), (bottom, top) = self.axes.get_xlim(), sorted(self.axes.get_ylim())
        is_above, is_below = predicted > top, predicted < bottom
        above, below = is_above.mean(), is_below.mean()
        are_few = above + below < MOSTLY
        inset = STRAY_LANE * (place % LANES) * (top - bottom)
        edges = (top - inset, bottom + inset)
        for line, edge, is_out in zip(self._strays[place], edges, (is_above, is_below), strict=True):
            strays = self._across[is_out & are_few]
            line.set_data(strays, np.full(len(strays), edge))
        if are_few:
            self._heads[place].hide()
            return
        across = left + (right - left) * (place + 1) / (len(self._heads) + 1)
        edge, way = (top, 1.0) if above > below else (bottom, -1.0)
        self._heads[place].point_out(np.array([across, edge]), np.array([0, way]))

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        super().update(frame)
        for index, styled_run in enumerate(self.styled_runs):
            predicted = self._predicted(styled_run.run, moment).clip(*self._bounds)
            self._show_cloud(index, moment, predicted)
            self._point_after(index, predicted)
            if self._bars.lines:
                self._bars.show(index, predicted)
        marked = [(run, rings.line, rings.rows_at(moment)) for run, rings in self.rings]
        for answers, line in self.margin_rings:
            marked.append((answers.run, line, np.intersect1d(answers.within_margin(moment), self._rows)))
        for run, line, rows in marked:
            assert run.table
            outputs = run.table.predict(run.theta_at(moment), self.dataset.x[rows])
            line.set_data(self._x_of(rows), self._heights(outputs, rows))
