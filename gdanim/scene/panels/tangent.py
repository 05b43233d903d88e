"""A cost of one variable: its curve, the steps taken on it, and the tangent."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdanim.arrays import Floats
from gdanim.descent.record import Record
from gdanim.scene.artists.trace import spread_rows
from gdanim.scene.labels.label import CORNERS, Label
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.panels.following import sharpest, windows_following
from gdanim.scene.panels.function_view import CURVE_POINTS, function_view
from gdanim.scene.panels.parabola import fitted_parabola
from gdanim.scene.panels.plane import optima_of
from gdanim.scene.panels.step_arrows import step_arrows
from gdanim.scene.panels.trial_points import trial_points
from gdanim.scene.run_styles import StyledRun
from gdanim.story.cast import OPTIMUM, START
from gdanim.story.frame import Frame
from gdanim.words.digits import for_span

NUDGE = 1e-3  # points, over which the slope is taken
TANGENT_REACH = 52.0  # points, each way


class TangentPanel(BuiltinPanel):
    def prepare(self) -> None:
        assert self.run.problem is not None
        self._problem = self.run.problem
        (self._name,) = self.parameter_names(self.run)

    def _cost(self, x: Floats) -> Floats:
        return self._problem.terrain(x[:, None])

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        stage = self.stage
        # A diverging run in a panel of its own gets a view of its own.
        in_view = [self.run] if not self.is_race and self.run.status == "diverged" else self.peers
        chart = self.build_curve(axes, in_view)
        if self.settings.camera == "follow":
            optima = optima_of(self.peers)
            goals = np.column_stack([optima, self._cost(optima[:, 0])])
            self.windows = windows_following(self, self._head_at, goals, self._sharpest)
        self._parabola = fitted_parabola(self, chart)
        self._workings = [
            each for each in (self._parabola, trial_points(self, chart, self._on_curve)) if each
        ]
        paths = [self._path(styled_run) for styled_run in self.styled_runs]
        self._tangents = [
            stage.line(axes, each, color=self.theme.ink, linewidth=1.8) for each in self.styled_runs
        ]
        self._anatomy = step_arrows(self, chart, self._level_with)
        self._traces = []
        for path, styled_run in zip(paths, self.styled_runs, strict=True):
            trace = self.trace_of(styled_run, path, self._head_at)
            self._traces.append(trace)
            trace.keep_clear(self.labels, weight=0.5)
            self.run_is_at(styled_run, trace.place_at)
            self.pointable(START, trace.points[0])
            if self.is_race:
                self.name_run(styled_run, trace.place_at, gaps=(14.0,))
        for optimum in optima_of(self.peers)[:1]:
            self.pointable(OPTIMUM, np.append(optimum, self._cost(optimum)))
        if not self.is_race:
            self._give_position(chart)

    def build_curve(self, axes: Axes, in_view: Sequence[Record]) -> Chart:
        x_range, y_range = function_view(in_view, self.settings)
        x_axis, y_axis = Axis(*x_range, self._name), Axis(*y_range, self.say("axis.cost"))
        if self._problem.table is None:
            y_axis = replace(y_axis, label=self.say("axis.function", variable=self._name))
            x_axis, y_axis = self.as_asked(x_axis, "x"), self.as_asked(y_axis, "y")
        if len(in_view) < len(self.peers) and self.settings.camera != "follow":
            self.note(self.say("detail.own_scale"), is_essential=True)
        chart = self.set_axes(x_axis, y_axis)
        (self._curve,) = axes.plot([], [], color=self.theme.points, linewidth=3.2)
        self.view_changed(chart)
        self.labels.avoid_line(np.asarray(self._curve.get_xydata()))
        return chart

    def _sharpest(self, place: Floats) -> Floats:
        width, rise = sharpest(self._problem.terrain, place[:1], self._own_span[:1])
        return np.append(width, rise or self._own_span[1])

    def _path(self, styled_run: StyledRun) -> tuple[Floats, Floats, Line2D]:
        run = styled_run.run
        assert run.theta is not None
        rows = spread_rows(len(run.theta))
        look = {"marker": styled_run.marker, "markersize": 6.5, "markevery": slice(None, -1)}
        line = self.stage.line(self.axes, styled_run, linewidth=2, **look)
        return run.snapshots[rows].astype(float), self._on_curve(run.theta[rows]), line

    def _on_curve(self, thetas: Floats) -> Floats:
        return np.column_stack([thetas, self._cost(thetas[:, 0]) if len(thetas) else []])

    def _level_with(self, thetas: Floats, start: Floats) -> Floats:
        """A step changes only the variable, so it is drawn across from where it starts."""
        return np.column_stack([thetas, np.repeat(self._cost(start), len(thetas))])

    def _head_at(self, run: Record, moment: float) -> Floats:
        """On the curve, also between two steps."""
        return np.array([run.theta_at(moment)[0], run.cost_at(moment)])

    def _give_position(self, chart: Chart) -> None:
        def position(moment: float) -> str:
            show = for_span(float(self.span_at(moment)[0]))
            return f"{self._name} = {self.words.number(show(float(self.run.theta_at(moment)[0])))}"

        if sized := self.readout([position], chart.box.width - 16):
            places = np.vstack([(0.5, 1.0), CORNERS])
            self.labels.add(Label(sized, self.styled_runs[0].colour, places, is_essential=True, is_note=True))

    def view_changed(self, chart: Chart) -> None:
        self._per_point = chart.per_point
        x = np.linspace(chart.x.low, chart.x.high, CURVE_POINTS)
        y = self._cost(x)
        far_below, far_above = padded(chart.y.low, chart.y.high, 2)  # so that no line is drawn across a pole
        self._curve.set_data(x, np.where((y > far_below) & (y < far_above), y, np.nan))

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        if self._anatomy:
            self._anatomy.update(moment)
        for workings in self._workings:
            workings.update(moment)
        for styled_run, trace, tangent in zip(self.styled_runs, self._traces, self._tangents, strict=True):
            trace.update(moment)
            if self._parabola:  # it takes the tangent's place
                continue
            theta, nudge = styled_run.run.theta_at(moment), self._per_point[0] * NUDGE
            (x,), (slope,) = theta, self._problem.terrain_slope(theta, np.array([[nudge]]))
            here, *beside = self._cost(x + np.array([0, -nudge, nudge]))
            along = np.array([1, slope if np.isfinite(beside).all() else np.nan])  # none at the domain's edge
            along *= TANGENT_REACH / np.hypot(*along / self._per_point)
            tangent.set_data(np.array([[x], [here]]) + np.outer(along, (-1, 1)))
