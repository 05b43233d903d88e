"""The fit over one feature: a line, a polynomial, a sigmoid or any recorded curve."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Variable
from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.models.sampling import sample_rows
from gdanim.scene.artists.points import axis_for, draw_points
from gdanim.scene.labels.label import ABOVE, BELOW, DIAGONALS
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.maths import unmarked
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.panels.error_bars import ErrorBars
from gdanim.scene.panels.model import CHANCE_RANGE, OUTPUT_MARGIN, ModelPanel
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.theme import MARKERS
from gdanim.story.cast import ERRORS, POINTS
from gdanim.story.frame import Frame

MOST_RESIDUALS = 150
CLASS_SPREAD = 3  # bins, so that dense rows show on both sides of a curve that lies along them
MARKER_PLACES = 120  # along x, for a marker whose own place is out of view
FAR_OUTSIDE = 1e4  # views; the renderer loses precision on longer lines


class CurvePanel(ModelPanel):
    def _y_axis(self) -> Axis:
        target, y = self.dataset.target, self.dataset.y
        if self.has_threshold:
            return Axis(*self.score_range(), self.say("axis.output"))
        if self.run.classifies and len(target.labels) == 2 and not self.run.scores:
            label = unmarked(self.words.class_name(target, target.labels[1]))
            chance = self.say("axis.chance_of_value", target=target, label=label)
            return Axis(*CHANCE_RANGE, chance, shorter=(self.say("axis.chance", label=label),))
        limits = self.reach(y.min(), y.max(), [self._shape(run, 0)[1] for run in steady(self.peers)])
        return axis_for(target, padded(*limits, OUTPUT_MARGIN), self.words)

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        (column,) = self.run.probes.columns
        self._x, self._y = self.dataset.x[:, column], self.dataset.y
        scores = self.run.scores if self.has_threshold else None
        if scores:
            self._y = scores.levels[self._y.astype(int)]
        chart = self._build_axes(self.dataset.features[column])
        with self.part(POINTS):
            self._draw_data(chart)
        if scores:
            axes.axhline(scores.threshold, **self.guide_style).set_linestyle((0, (1, 2)))
            ends = np.array([(chart.x.high, scores.threshold), (chart.x.low, scores.threshold)])
            self.mark(self.say("mark.threshold"), ends, sides=DIAGONALS, gaps=(6.0,))
        self.draw_level_margins(chart)
        self.build_optima(chart)
        self.build_squares(chart, np.column_stack([self._x, self._y]), self._predicted)
        self._bars = self._error_bars()
        self.build_extras(chart, lambda run: partial(self._shape, run))
        self._lines = [self._fit_line(each) for each in self.styled_runs]
        self._heads = [self.stage.head(axes, each, size=11) for each in self.styled_runs]
        for place, styled_run in enumerate(self.styled_runs):
            self._label_line(place, styled_run)

    def _fit_line(self, styled_run: StyledRun) -> Line2D:
        """With no outline, which would hide the very points that it fits."""
        width = 3.2 if self.is_race else 4.2
        return self.stage.line(self.axes, styled_run, linewidth=width, linestyle=styled_run.dashes)

    def _build_axes(self, feature: Variable) -> Chart:
        x = self.as_asked(axis_for(feature, padded(self._x.min(), self._x.max()), self.words), "x")
        self._spread_over(x)
        y = self.as_asked(self._y_axis(), "y")
        equation, meaning = self.equation_for(
            x, y, [(x.low, x.high)], None if self.run.classifies and not self.with_margins else y.high - y.low
        )
        if meaning:
            x = replace(
                x, label=self.say("axis.explained", name=x.label, meaning=meaning), shorter=(meaning,)
            )
        if not (self.settings.ylim or self.run.classifies):
            best_fits = [(self._grid, table.predict(optimum, self._points)) for table, optimum in self.optima]
            y = self.with_room_for(equation, x, y, np.hstack([(self._x, self._y), *best_fits]).T)
        self.show_numbers(equation)
        return self.set_axes(x, y)

    def _draw_data(self, chart: Chart) -> None:
        x, y = self._x, self._y
        held, spread = self.run.held_out, CLASS_SPREAD if self.run.classifies else 0
        if len(held):
            draw_points(chart, x[held], y[held], len(y), self.theme.muted, "^", spread=spread)
            self.note(MARKERS["^"] + " " + self.say("mark.held_out"))
        draw_points(chart, np.delete(x, held), np.delete(y, held), len(y), self.theme.points, spread=spread)
        self.avoid_rows(x, y)

    def _error_bars(self) -> ErrorBars:
        rows = sample_rows(len(self._y), MOST_RESIDUALS // len(self.styled_runs) + 1)
        width = 2.6 if len(rows) < 20 else 1.0
        return ErrorBars(self, self._x[rows], self._y[rows], linewidth=width, alpha=0.55)

    def _label_line(self, place: int, styled_run: StyledRun) -> None:
        """Each run of a race has its marker at an x of its own, so that they stay apart as the lines meet."""
        self.avoid_moving_line(partial(self._shape, styled_run.run))

        def marker_at(moment: float) -> Floats:
            return self._marker(place, self._shape(styled_run.run, moment))[0]

        self.run_is_at(styled_run, marker_at)
        self.pointable(ERRORS, partial(self._on_longest_error, styled_run.run))
        if self.names_runs:
            self.labels.avoid_dot(marker_at)
            self.name_run(styled_run, marker_at, sides=(*DIAGONALS, ABOVE, BELOW), gaps=(11.0,))

    def _predicted(self, run: Record, rows: Indices, moment: float) -> Floats:
        if run.sampled is not None or run.table is None:
            return np.interp(self._x[rows], *self._shape(run, moment))
        return run.table.predict(run.theta_at(moment), self.dataset.x[rows])

    def _on_longest_error(self, run: Record, moment: float) -> Floats:
        x, y = self._bars.x, self._bars.actual
        bottom, top = sorted(self.axes.get_ylim())
        predicted = np.interp(x, *self._shape(run, moment)).clip(bottom, top)
        row = np.abs(predicted - y).argmax()
        return np.array([x[row], (y[row] + predicted[row]) / 2])

    def _marker(self, place: int, shape: Floats) -> tuple[Floats, int]:
        """Where it lies, and 1 or −1 if the whole line has gone above or below the view."""
        (left, bottom), (right, top) = np.sort(self.axes.viewLim.get_points(), axis=0).tolist()
        wanted = right - (right - left) * (place + 0.6) / (len(self.styled_runs) + 0.2)
        if bottom <= (height := np.interp(wanted, *shape)) <= top:
            return np.array([wanted, height]), 0
        x = np.append(wanted, np.linspace(left, right, MARKER_PLACES))
        y = np.interp(x, *shape)
        in_view = np.flatnonzero((bottom <= y) & (y <= top))
        if len(in_view):
            nearest = in_view[np.abs(x[in_view] - wanted).argmin()]
            return np.array([x[nearest], y[nearest]]), 0
        if y.min() < bottom and y.max() > top:  # it is so steep that it crosses between two places
            return np.full(2, np.nan), 0
        way = 1 if y[0] > top else -1
        return np.array([wanted, top if way > 0 else bottom]), way

    def _spread_over(self, axis: Axis) -> None:
        """Choose the points at which the models are drawn."""
        (column,) = self.run.probes.columns
        self._points = self.run.probes.points.copy()
        self._points[:, column] = self._grid = np.linspace(axis.low, axis.high, len(self._points))
        self._predictors: dict[Record, Callable[[Floats], Floats]] = {}

    def view_changed(self, chart: Chart) -> None:
        self._spread_over(chart.x)
        self._bounds = padded(chart.y.low, chart.y.high, FAR_OUTSIDE)
        for line, (table, optimum) in zip(self.optimum_lines, self.optima, strict=True):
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

    def _show_marker(self, place: int, shape: Floats) -> None:
        point, way = self._marker(place, shape)
        head = self._heads[place]
        if way:
            head.point_out(point, np.array([0.0, way]))
        elif self.is_race:
            head.show(point)
        else:
            head.hide()

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        super().update(frame)
        for index, (styled_run, line) in enumerate(zip(self.styled_runs, self._lines, strict=True)):
            shape = self._shape(styled_run.run, moment)
            line.set_data(shape)
            self._show_marker(index, shape)
            if self._bars.lines:
                self._bars.show(index, np.interp(self._bars.x, *shape).clip(*self._bounds))
        self.show_rings(moment, self._x, self._y)
