"""The outcome against the swept value, with the best and the stable limit."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from gdanim.arrays import Floats
from gdanim.descent.record import Record
from gdanim.scene.labels.label import ABOVE, BELOW, DIAGONALS, LEFT, RIGHT
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.ticks import Axis, padded, padded_on_log
from gdanim.scene.panels.builtin import NAME_SIZE
from gdanim.scene.panels.cost import BESIDE_DOT
from gdanim.scene.sweeping.outcome_panel import OutcomePanel
from gdanim.scene.sweeping.scale_axis import axis_of
from gdanim.story.frame import Frame
from gdanim.sweeps.outcomes import final_cost
from gdanim.words.digits import finite

FEW_VALUES = 24  # up to this many, each is marked on the line
WIDEST_LABEL = 0.7  # of the plot, on one line
SIDE_MARGIN = 0.03
APART = 0.12  # of the plot's height, between two curves
ROOM_BELOW, ROOM_ABOVE = 0.2, 0.15  # for labels, as shares of the outcomes' range


class Summary(OutcomePanel):
    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        sweep, outcomes, theme = self.reel.sweep, self.reel.outcomes, self.theme
        training = (
            np.array([final_cost(run, sweep) for run in sweep]) if outcomes.kind == "validation" else None
        )
        x = axis_of(sweep.scales[0], self.words, max(0.5, SIDE_MARGIN * len(sweep)))
        chart = self.set_axes(x, self._y_axis(training))
        axes.xaxis.grid(False)
        self._shade_divergence(chart)
        self._points = self._draw_line(chart, outcomes.values, color=theme.ink, linewidth=2.6)
        if outcomes.best is not None:  # named first, since the training curve has many places for its name
            self.mark_best(self._place_at(outcomes.best), sides=(BELOW, *DIAGONALS[::-1], ABOVE, LEFT, RIGHT))
        if training is not None:
            points = self._draw_line(chart, training, color=theme.points, linewidth=2.2)
            self._name_training(chart, points)
        self._head = self.stage.head(axes, self.styled_runs[0], size=15)
        self.run_is_at(self.styled_runs[0], self._place_at)
        self.labels.avoid_mark(self._place_at)  # it only passes by, and has a number in its own colour
        self.follow_with(
            self.outcome_at, self.colour, self._place_at, NAME_SIZE, sides=BESIDE_DOT, gaps=(12.0, 26.0)
        )

    def _y_axis(self, training: Floats | None) -> Axis:
        """Runs that diverge do not set it."""
        sweep, outcomes = self.reel.sweep, self.reel.outcomes
        is_steady = np.array([not run.runs_away for run in sweep])
        is_steady |= not np.isfinite(outcomes.values[is_steady]).any()
        shown = finite(np.append(outcomes.values[is_steady], [] if training is None else training[is_steady]))
        name = self.outcome_name
        if not self.is_logarithmic(shown):
            low, high = padded(shown.min(), shown.max(), 0)
            span = (high - low) or abs(high) or 1.0
            least = 0.0 if low >= 0 else -np.inf
            kind: Any = "count" if outcomes.kind == "steps" else "number"
            return Axis(
                low - ROOM_BELOW * span,
                high + ROOM_ABOVE * span,
                self.with_units(name),
                kind,
                shorter=(name,),
                least_tick=least,
            )
        low, high = padded_on_log(shown[shown > 0].min(), shown.max())
        label = self.with_units(name, self.say("axis.log_scale"))
        return Axis(
            low * (low / high) ** ROOM_BELOW,
            high * (high / low) ** (ROOM_ABOVE / 2),
            label,
            "log",
            shorter=(self.with_units(name), name),
        )

    def _draw_line(self, chart: Chart, values: Floats, **look: Any) -> Floats:
        span = chart.y.high - chart.y.low
        lowest = chart.y.low / 2 if chart.y.kind == "log" else chart.y.low - span
        points = np.column_stack([np.arange(len(values)), values.clip(lowest, chart.y.high + 1e3 * span)])
        marker = "o" if len(values) <= FEW_VALUES else ""
        chart.axes.plot(*points.T, marker=marker, markersize=6, **look)
        self.labels.avoid_line(points)
        return points

    def _name_training(self, chart: Chart, points: Floats) -> None:
        """Beside its curve where that stands apart, or else as a key, lest it name the wrong one."""
        name, colour = self.say("sweep.training"), self.theme.points
        along = np.linspace(0.1, 0.9, 7).dot(len(points) - 1).round().astype(int)
        to_shares = (chart.axes.transScale + chart.axes.transLimits).transform
        heights = to_shares(points[along])[:, 1], to_shares(self._points[along])[:, 1]
        apart = along[np.abs(np.subtract(*heights)) > APART]
        if len(apart):
            self.mark(name, points[apart], colour=colour, gaps=(5.0,), is_essential=True)
        else:
            self.note(f"— {name}", is_essential=True, colour=colour)

    def _shade_divergence(self, chart: Chart) -> None:
        sweep, axes = self.reel.sweep, chart.axes
        scale, limit = sweep.scales[0], sweep.stable_limit
        at_limit = scale.place_of(limit) if limit is not None and scale.covers(limit) else None
        spans = [
            list(places) for lost, places in groupby(range(len(sweep)), sweep.diverges.__getitem__) if lost
        ]
        for places in sorted(spans, key=len):
            edge = places[0] - 0.5 if at_limit is None else at_limit
            left = chart.x.low if places[0] == 0 else edge
            right = chart.x.high if places[-1] == len(sweep) - 1 else places[-1] + 0.5
            axes.axvspan(left, right, color=self.lost_colour, linewidth=0, zorder=0)
        if at_limit is not None:
            axes.axvline(at_limit, **self.guide_style)
            self._name_edge(chart, at_limit, self.say("sweep.limit", limit=limit), ways=(-1, 1))
        elif spans:  # the longest is named, from its inner edge
            word = self.say("sweep.ending.diverged")
            if places[0] > 0:
                self._name_edge(chart, left, f"{word} →", ways=(-1, 1))
            else:
                self._name_edge(chart, right, word if sweep.diverges.all() else f"← {word}")

    def _name_edge(self, chart: Chart, place: float, text: str, ways: Sequence[int] = (1, -1)) -> None:
        """`ways` are the sides of the edge on which the text may stand."""
        if self.stage.width_of(text, self.stage.typesetter.smallest) > WIDEST_LABEL * chart.box.width:
            text = "\n".join(text.rsplit(" ", 1))
        ends = np.array([(place, chart.y.high), (place, chart.y.low)])
        self.labels.avoid_line(ends)
        sides = [(across, up) for up in (-1, 1) for across in ways]
        self.mark(text, ends, sides=sides, gaps=(6.0,), is_essential=True, colour=self.theme.ink)

    def _place_at(self, moment: float) -> Floats:
        """A run with no outcome, or one far off the axis, is an arrow at the edge."""
        assert self.chart is not None
        place, value = self._points[int(moment)]
        return np.array(
            [place, np.clip(np.nan_to_num(value, nan=np.inf), self.chart.y.low, self.chart.y.high)]
        )

    def update(self, frame: Frame) -> None:
        place, value = self._place_at(frame.iteration), self._points[frame.step, 1]
        if place[1] == value:
            self._head.show(place)
        else:
            self._head.point_out(place, np.array([0.0, -1.0 if value < place[1] else 1.0]))
