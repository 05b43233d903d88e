"""Each θ against the iteration."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from gdanim.data.dataset import Variable
from gdanim.descent.record import Record
from gdanim.scene.artists.clock import TimeAxis
from gdanim.scene.artists.trace import Trace, trace_over_time
from gdanim.scene.labels.label import Label
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.builtin import NAME_SIZE, BuiltinPanel
from gdanim.scene.panels.class_looks import as_text, class_colours, plain_name
from gdanim.scene.panels.plane import paths_in_view
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.theme import DASHES, marker_at
from gdanim.story.frame import Frame
from gdanim.words.digits import finite

NAME_ROOM = 50.0  # points, right of the lines' ends
MOST_LINES, MOST_IN_RACE = 7, 12
MOST_FOR_CLASSES = 9  # all of softmax's, for three classes and two features
LONGEST_CLASS = 100.0  # points


class ParamsPanel(BuiltinPanel):
    needs = "a recorded θ"

    @classmethod
    def class_for(cls, run: Record) -> type[Panel] | None:
        return None if run.theta is None else cls

    def prepare(self) -> None:
        theta = self.run.theta
        assert theta is not None
        table = self.run.table
        # Softmax has θ of its own for each class. In a race, colours and names are needed for the runs.
        is_by_class = table and table.is_linear and not table.has_coefficients and not self.is_race
        self._target = table.dataset.target if table and is_by_class else None
        most = MOST_FOR_CLASSES if self._target else MOST_LINES
        if self.is_race:
            most = max(1, MOST_IN_RACE // len(self.styled_runs))
        self._shown = np.sort(np.argsort(-np.abs(theta[-1] - theta[0]), kind="stable")[:most]).tolist()

    def _y_axis(self) -> Axis:
        paths = paths_in_view(self.peers)
        seen = np.concatenate(
            [path[:, [i for i in self._shown if i < path.shape[1]]].ravel() for path in paths]
        )
        name = label = self.say("axis.parameters")
        if all(run.problem and run.problem.is_standardised for run in self.peers):
            label = self.words.remarked(name, self.say("cost.standardised"))
        return Axis(*padded(finite(seen).min(), finite(seen).max(), 0.07), label, shorter=(name,))

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        room = NAME_ROOM + (1.5 * LONGEST_CLASS if self._target else 0)
        self._time = TimeAxis(self.peers, self.words, for_names=room / self.box.width)
        chart = self.set_axes(self._time.axis, self._y_axis())
        axes.xaxis.grid(False)
        count = len(self.parameter_names(self.run))
        if len(self._shown) < count:
            self.note(self.say("detail.some_parameters", shown=len(self._shown), count=count))
        self._traces: list[Trace] = []
        for styled_run in self.styled_runs:
            names = self.parameter_names(styled_run.run)
            for place, index in enumerate(index for index in self._shown if index < len(names)):
                look, name = self._look_of(styled_run, place), names[index]
                if self._target:
                    look, name = self._of_class(look, name, self._target, index, len(names))
                self._follow(chart, look, index, name)

    def _of_class(
        self, look: StyledRun, name: str, target: Variable, index: int, size: int
    ) -> tuple[StyledRun, str]:
        """In the colour of its class and with its name. The dashes tell a class's terms apart."""
        code, term = divmod(index, size // len(target.labels))
        colour = as_text(class_colours(self.theme, len(target.labels))[code], self.theme)
        label = self.stage.shortened(
            plain_name(self.stage, target, code), NAME_SIZE, LONGEST_CLASS, bold=True
        )
        dashes = DASHES[term % len(DASHES)]
        return replace(look, colour=colour, marker=marker_at(code), dashes=dashes), f"{name} {label}"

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
