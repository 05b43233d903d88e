"""A cost of one variable: its curve, the steps taken on it, and the tangent."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from gdanim.arrays import Floats
from gdanim.descent.record import Record
from gdanim.scene.artists.clock import theta_format
from gdanim.scene.artists.digits import finite
from gdanim.scene.artists.trace import Trace, spread_rows
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.legend import LegendEntry
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.panels.plane import optima_of, paths_in_view
from gdanim.story.frame import Frame

CURVE_POINTS = 400
NUDGE = 1e-3  # points, over which the slope is taken
TANGENT_REACH = 52.0  # points, each way


class TangentPanel(BuiltinPanel):
    title_key = "panel.tangent"

    def prepare(self) -> None:
        assert self.run.problem is not None and self.run.theta is not None
        self._problem, run = self.run.problem, self.run
        self._tangent_style = {"color": self.theme.ink, "linewidth": 1.5, "linestyle": "-"}
        self.legend = [LegendEntry(self.say("legend.tangent"), self._tangent_style)]
        (self._name,) = self.parameter_names(run)
        if not self.is_race:
            show = theta_format(run, self.run.theta[:, 0], 5)
            self.readout_texts = [lambda moment: f"{self._name} = {show(run.real_theta_at(moment)[0])}"]

    def _cost(self, x: Floats) -> Floats:
        return self._problem.terrain(x[:, None])

    def _x_range(self) -> tuple[float, float]:
        # A diverging run in a panel of its own gets a view of its own.
        runs = [self.run] if not self.is_race and self.run.status == "diverged" else self.peers
        seen, optima = np.vstack(paths_in_view(runs)), optima_of(self.peers)
        goal = float(optima[0, 0] if len(optima) else seen[np.nanargmin(self._cost(seen[:, 0])), 0])
        low, high = min(seen.min(), goal), max(seen.max(), goal)
        room = 0.6 * (high - low) or 1.0
        return padded(min(low, goal - room), max(high, goal + room), 0.1)

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        stage, settings = self.stage, self.settings
        is_landscape = self._problem.table is None
        ends = (settings.xlim if is_landscape else None) or self._x_range()
        x = np.linspace(*ends, CURVE_POINTS)
        y = self._cost(x)
        known = np.append(finite(y), finite(self.run.cost)[0])
        visited = np.concatenate([self._cost(path[:, 0]) for path in paths_in_view(self.peers)])
        # A pole or a steep wall would flatten the part that the run crosses.
        low, high = np.quantile(known, 0.03), max(np.nanmax(visited), np.quantile(known, 0.8))
        low, high = max(known.min(), 2 * low - high), min(known.max(), 1.6 * high - 0.6 * low)
        x_axis, y_axis = Axis(*ends, self._name), Axis(*padded(low, high, 0.09), self.notation.J)
        if is_landscape:
            x_axis = Axis(*ends, self._name if settings.xlabel is None else settings.xlabel)
            y_label = (
                self.say("axis.function", variable=self._name) if settings.ylabel is None else settings.ylabel
            )
            y_axis = Axis(*settings.ylim or (y_axis.low, y_axis.high), y_label)
        drawn = self.set_axes(x_axis, y_axis)
        (self._curve,) = axes.plot([], [], color=self.theme.points, linewidth=2.6)
        self.view_changed(drawn)
        paths = []
        for styled_run in self.styled_runs:
            assert styled_run.run.theta is not None
            rows = spread_rows(len(styled_run.run.theta))
            across = styled_run.run.theta[rows, 0]
            line = stage.run_line(axes, styled_run, 1.6, marker=styled_run.marker, markersize=5)
            paths.append(
                (
                    styled_run.run.snapshots[rows].astype(float),
                    np.column_stack([across, self._cost(across)]),
                    line,
                )
            )
        self._tangents = [stage.line(axes, **self._tangent_style) for _ in self.styled_runs]
        self._traces = [
            Trace(*path, stage.dot(axes, r)) for path, r in zip(paths, self.styled_runs, strict=True)
        ]
        for styled_run, trace in zip(self.styled_runs, self._traces, strict=True):
            trace.end_if_lost(styled_run.run, drawn.view)

    def view_changed(self, chart: Chart) -> None:
        self._per_point = chart.per_point
        x = np.linspace(chart.x.low, chart.x.high, CURVE_POINTS)
        y = self._cost(x)
        far_below, far_above = padded(chart.y.low, chart.y.high, 2)  # so that no line is drawn across a pole
        self._curve.set_data(x, np.where((y > far_below) & (y < far_above), y, np.nan))

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        for styled_run, trace, tangent in zip(self.styled_runs, self._traces, self._tangents, strict=True):
            trace.update(moment)
            # The tangent stays where the step was worked out, while the dot makes the jump.
            theta, nudge = styled_run.run.real_theta_at(moment), self._per_point[0] * NUDGE
            (x,), (slope,) = theta, self._problem.terrain_slope(theta, np.array([[nudge]]))
            here, *beside = self._cost(x + np.array([0, -nudge, nudge]))
            along = np.array([1, slope if np.isfinite(beside).all() else np.nan])  # none at the domain's edge
            along *= TANGENT_REACH / np.hypot(*along / self._per_point)
            tangent.set_data(np.array([[x], [here]]) + np.outer(along, (-1, 1)))
