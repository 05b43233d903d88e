"""The cost against the steps taken."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdanim.arrays import Floats, Indices
from gdanim.descent.record import Record
from gdanim.scene.artists.clock import TimeAxis
from gdanim.scene.artists.lines import Head
from gdanim.scene.artists.readout import LiveText
from gdanim.scene.artists.trace import Trace, trace_over_time
from gdanim.scene.labels.label import ABOVE, BELOW, DIAGONALS, LEFT, RIGHT
from gdanim.scene.layout.chart import Chart
from gdanim.scene.panels.builtin import NAME_SIZE, BuiltinPanel
from gdanim.scene.panels.cost_axis import cost_axis, lowest_drawn, shared_lowest, with_room_below
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.theme import blend
from gdanim.story.cast import OPTIMUM, START, VALIDATION
from gdanim.story.costs import ShownCost
from gdanim.story.frame import Frame

# A curve is drawn thin if it turns this often in its first steps, by more than this share of its height.
NOISY_TURNS, NOISY_STEPS, NOISY_RISE = 80, 2000, 1e-4
FAINT, FAINT_IN_RACE = 0.68, 0.78  # the share of paper in the colour of a raw cost, behind its mean
BESIDE_DOT = (DIAGONALS[0], RIGHT, ABOVE, DIAGONALS[1], LEFT, *DIAGONALS[2:], BELOW)
GAPS = (14.0, 30.0)  # from a dot to its label
NAME_ROOM = 35.0  # points, under the line of the lowest cost
TALL_PLOT = 90.0  # points; in one that is no lower, the dashed line always has its name


class CostPanel(BuiltinPanel):
    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        self._time = TimeAxis(self.peers, self.words)
        lowest = shared_lowest(self.stage, self.peers)
        y = cost_axis(self.stage, self.peers, lowest)
        height = self.plot_for(self._time.axis, y).height
        if lowest is not None and height > TALL_PLOT and not self.settings.cost_lim:
            y = with_room_below(y, lowest, NAME_ROOM / height)
        chart = self.set_axes(self._time.axis, y)
        axes.xaxis.grid(False)
        self._floor = lowest_drawn(chart.y)
        self._traces: list[Trace] = []
        self._stars: list[tuple[int, Line2D]] = []
        self._late_heads: list[tuple[int, Head]] = []  # each is hidden until its first cost
        if lowest is not None and chart.y.low <= lowest <= chart.y.high:
            with self.part(OPTIMUM):
                self._draw_lowest(chart, lowest)
        has_validation = any(run.validation_cost is not None for run in runs)
        self._draw_raw_costs()
        if self.is_race:
            self._build_race(has_validation)
        else:
            self._build_one(self.styled_runs[0], has_validation)

    def _draw_lowest(self, chart: Chart, lowest: float) -> None:
        chart.axes.axhline(lowest, **self.guide_style, zorder=3)
        ends = np.array([(chart.x.high, lowest), (chart.x.low, lowest)])
        self.labels.avoid_line(ends)
        self.pointable(OPTIMUM, np.array([self._time.axis.middle, lowest]))
        is_roomy = chart.box.height > TALL_PLOT
        sides = [(-1, -1), (1, -1), BELOW]
        if not is_roomy or self.settings.cost_lim:
            sides += DIAGONALS[:2]
        along = np.array([(x, lowest) for x in (chart.x.high, chart.x.low, chart.x.middle)])
        self.mark(
            self.say("mark.lowest_possible"), along, sides=sides, gaps=(8.0, 14.0), is_essential=is_roomy
        )

    def _draw_raw_costs(self) -> None:
        """Behind those that are smoothed."""
        smoothed = [each for each in self.styled_runs if self.stage.costs[each.run].window > 1]
        for each in smoothed:
            run, cost = each.run, self.stage.costs[each.run]
            colour = blend(each.colour, self.theme.paper, FAINT_IN_RACE if self.is_race else FAINT)
            line = self.stage.line(self.axes, each, color=colour, linewidth=1.2)
            trace = trace_over_time(
                run.iterations, np.maximum(cost.raw, self._floor), self._time.steps_per_unit(run), line
            )
            self._traces.append(trace)
            trace.keep_clear(self.labels, weight=0.1)
        if smoothed:
            window = self.stage.costs[smoothed[0].run].window
            self.note(self.say("detail.smoothed", steps=window), is_essential=True)

    def _build_one(self, styled_run: StyledRun, has_validation: bool) -> None:
        stage, axes, run, colour = self.stage, self.axes, styled_run.run, styled_run.colour
        is_noisy = _is_noisy(stage.costs[run])
        if not run.has_training_cost:
            self.run_is_at(styled_run, self._follow_validation(styled_run).place_at)
            self.pointable(START, self._traces[-1].points[0])
            return
        if is_noisy:
            line = stage.line(
                axes, color=blend(colour, self.theme.paper, 0.3 * has_validation), linewidth=1.3
            )
        else:
            line = stage.line(axes, color=colour, linewidth=3.6)
        if has_validation:  # above the training cost, whose noise would hide it; it looks like its rows
            self._follow_validation(replace(styled_run, colour=self.theme.muted, marker="^"))
        trace = self._follow(run, line, stage.head(axes, styled_run))
        self.run_is_at(styled_run, trace.place_at)
        self.pointable(START, trace.points[0])
        if not is_noisy and stage.costs[run].window == 1:
            with self.part(*styled_run.parts):
                axes.plot(*trace.points.T, color=blend(self.theme.grid, self.theme.rule, 0.3), linewidth=3)
            self.labels.avoid_line(trace.points, weight=0.15)
        if has_validation:
            self._name_cost(self.cost_text(run, "mark.training"), colour, trace)
        else:
            self.follow_with(self.cost_text(run), colour, trace.place_at, sides=BESIDE_DOT, gaps=GAPS)

    def _name_cost(self, text: LiveText, colour: str, trace: Trace) -> None:
        """One of two, with a word that says which."""
        self.follow_with(text, colour, trace.place_at, NAME_SIZE, may_break=True, sides=BESIDE_DOT, gaps=GAPS)

    def _build_race(self, has_validation: bool) -> None:
        stage, axes = self.stage, self.axes
        width = 3.2 if len(self.styled_runs) < 4 else 2.4
        lines = [stage.line(axes, each, linewidth=width) for each in self.styled_runs]
        for styled_run, line in zip(self.styled_runs, lines, strict=True):
            line.set_linestyle(styled_run.dashes)
            if _is_noisy(stage.costs[styled_run.run]):
                line.set(linewidth=1.2, linestyle="-", alpha=0.3 if has_validation else 0.8)
        for styled_run in self.styled_runs:
            if styled_run.run.validation_cost is not None:
                wide = stage.line(axes, styled_run, linewidth=7, alpha=0.5)
                self._validation_trace(styled_run.run, wide, None)
        if has_validation:
            self.note(self.say("detail.validation_is_wide"), is_essential=True)
        for styled_run, line in zip(self.styled_runs, lines, strict=True):
            trace = self._follow(styled_run.run, line, stage.head(axes, styled_run, size=11))
            self.name_run(styled_run, trace.place_at, sides=BESIDE_DOT)

    def _follow(self, run: Record, line: Line2D, head: Head) -> Trace:
        cost = self.stage.costs[run]
        return self._trace(run, run.iterations, cost.values, line, head, cost.at)

    def _follow_validation(self, styled_run: StyledRun) -> Trace:
        run, cost = styled_run.run, self.stage.costs[styled_run.run]
        line = self.stage.run_line(self.axes, styled_run, 3.2)
        trace, cost_at = self._validation_trace(run, line, self.stage.head(self.axes, styled_run, size=11))

        def text(moment: float) -> str:
            if moment < trace.times[0]:
                return ""
            return self.say("mark.validation", cost=self.words.number(cost.text_of(cost_at(moment))))

        self._name_cost(text, styled_run.colour, trace)
        best, star = self._stars[-1]
        self.pointable(VALIDATION, trace.place_at)
        lowest = self.say("mark.lowest_at", step=best)
        if best < run.steps:
            self.mark(lambda moment: lowest * (moment >= best), np.array(star.get_xydata()), gaps=GAPS)
        return trace

    def _validation_trace(
        self, run: Record, line: Line2D, head: Head | None
    ) -> tuple[Trace, Callable[[float], float]]:
        iterations, known_values = self.stage.costs[run].known_validation
        cost_at = self.stage.costs[run].validation_at
        best = run.best_iteration
        look: dict[str, Any] = {
            "marker": "*",
            "markersize": 17,
            "linestyle": "",
            "markeredgecolor": self.theme.paper,
        }
        star = self.stage.line(self.axes, color=self.theme.ink, **look)
        star.set_data([best / self._time.steps_per_unit(run)], [cost_at(best)])
        self._stars.append((best, star))
        trace = self._trace(run, iterations, known_values, line, head, cost_at)
        if head:
            self._late_heads.append((iterations[0], head))
        return trace, cost_at

    def _trace(
        self,
        run: Record,
        iterations: Indices,
        values: Floats,
        line: Line2D,
        head: Head | None,
        cost_at: Callable[[float], float],
    ) -> Trace:
        def height_at(moment: float) -> float:
            return max(cost_at(moment), self._floor)

        heights = np.maximum(values, self._floor)
        trace = trace_over_time(
            iterations, heights, self._time.steps_per_unit(run), line, head, height_at, run
        )
        self._traces.append(trace)
        trace.keep_clear(self.labels)
        return trace

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        for trace in self._traces:
            trace.update(moment)
        for best, star in self._stars:
            star.set_visible(moment >= best)
        for first, head in self._late_heads:
            if moment < first:
                head.hide()


def _is_noisy(cost: ShownCost) -> bool:
    if cost.window > 1:
        return False
    early = cost.values[:NOISY_STEPS]
    is_rising = np.diff(early) > NOISY_RISE * np.abs(early[1:])
    return int(np.count_nonzero(np.diff(is_rising))) > NOISY_TURNS
