"""Each θ against the iteration."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from gdanim.descent.record import Record
from gdanim.scene.artists.clock import TimeAxis
from gdanim.scene.artists.trace import Trace, trace_over_time
from gdanim.scene.labels.label import Label
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.builtin import NAME_SIZE, BuiltinPanel
from gdanim.scene.panels.plane import paths_in_view
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.theme import DASHES, marker_at
from gdanim.story.frame import Frame
from gdanim.words.digits import finite

NAME_ROOM = 50.0  # points, right of the lines' ends
MOST_LINES, MOST_IN_RACE = 7, 12


class ParamsPanel(BuiltinPanel):
    needs = "a recorded θ"

    @classmethod
    def class_for(cls, run: Record) -> type[Panel] | None:
        return None if run.theta is None else cls

    def prepare(self) -> None:
        theta = self.run.theta
        assert theta is not None
        most = max(1, MOST_IN_RACE // len(self.styled_runs)) if self.is_race else MOST_LINES
        self._shown = np.sort(np.argsort(-np.abs(theta[-1] - theta[0]), kind="stable")[:most]).tolist()

    def _y_axis(self) -> Axis:
        paths = paths_in_view(self.peers)
        seen = np.concatenate(
            [path[:, [i for i in self._shown if i < path.shape[1]]].ravel() for path in paths]
        )
        name = label = self.say("axis.parameters")
        if all(run.problem and run.problem.is_standardised for run in self.peers):
            label = self.say("axis.remarked", name=name, remarks=self.say("cost.standardised"))
        return Axis(*padded(finite(seen).min(), finite(seen).max(), 0.07), label, shorter=(name,))

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        self._time = TimeAxis(self.peers, self.words, for_names=NAME_ROOM / self.box.width)
        chart = self.set_axes(self._time.axis, self._y_axis())
        axes.xaxis.grid(False)
        count = len(self.parameter_names(self.run))
        if len(self._shown) < count:
            self.note(self.say("detail.some_parameters", shown=len(self._shown), count=count))
        self._traces: list[Trace] = []
        for styled_run in self.styled_runs:
            names = self.parameter_names(styled_run.run)
            for place, index in enumerate(index for index in self._shown if index < len(names)):
                self._follow(chart, self._look_of(styled_run, place), index, names[index])

    def _look_of(self, styled_run: StyledRun, place: int) -> StyledRun:
        """In a race the colour is the run's, and the dashes tell the parameters apart."""
        theme, dashes = self.theme, DASHES[place % len(DASHES)]
        if self.is_race:
            return replace(styled_run, dashes=dashes)
        colour = theme.runs[place % len(theme.runs)]
        return replace(
            styled_run, colour=colour, marker=marker_at(place), dashes=dashes if theme.is_grey else "-"
        )

    def _follow(self, chart: Chart, look: StyledRun, index: int, name: str) -> None:
        stage, run = self.stage, look.run
        assert run.theta is not None
        line = stage.line(chart.axes, look, linestyle=look.dashes, linewidth=2.6)
        head = stage.head(chart.axes, look, size=10)
        trace = trace_over_time(
            run.snapshots, run.theta[:, index], self._time.steps_per_unit(run), line, head, run=run
        )
        trace.end_if_lost(run, chart.view)
        self._traces.append(trace)
        self.labels.avoid_path(trace.times, trace.points)  # its colour says which dot a name is of
        self.run_is_at(look, trace.place_at)
        with self.part(*look.parts):
            self.labels.add(
                Label(stage.sized(name, NAME_SIZE, bold=True), look.colour, trace.place_at, gaps=(8.0,))
            )

    def update(self, frame: Frame) -> None:
        for trace in self._traces:
            trace.update(frame.iteration)
