"""Several classes and many features: what each row is given for its own class, and what it is taken for."""

from dataclasses import replace

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.scene.artists.points import point_style
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.text import LEADING
from gdanim.scene.layout.ticks import Axis
from gdanim.scene.panels.answers import classes_given
from gdanim.scene.panels.class_looks import as_text, class_colours, plain_name
from gdanim.scene.panels.model import CHANCE_RANGE
from gdanim.scene.panels.parity import ParityPanel
from gdanim.scene.panels.strip import Entry
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.theme import MARKERS

WRONG, WRONG_SIZE = (
    "X",
    1.25,
)  # the marker of a row that is taken for another class, and its size
NAME_GAP = 5.0  # points, around a class's name
TALLEST_NAME = 0.3  # of the plot, for a name that stands upright


class OwnClassPanel(ParityPanel):
    """A row has the colour of the class that it is taken for, so a column shows what it is confused with."""

    def prepare(self) -> None:
        super().prepare()
        self._colours = class_colours(self.theme, len(self.dataset.target.labels))

    def keys(self) -> list[Entry]:
        key = "key.wrong" if self.is_race or self.theme.is_grey else "key.taken_for"
        text = f"{MARKERS[WRONG]} {self.say(key)}"
        return [Entry(text, self.theme.muted, self.parts_of_all_runs, is_key=True)]

    def _heights(self, outputs: Floats, rows: Indices) -> Floats:
        return outputs[np.arange(len(rows)), self.dataset.y[rows].astype(int)]

    def _goals(self) -> Floats:
        return np.ones(len(self._rows))

    def _class_axis(self) -> Axis:
        if self.run.scores:
            return Axis(*self.score_range(), self.say("axis.class_output"))
        return Axis(*CHANCE_RANGE, self.say("axis.chance_of_actual"), least_tick=0)

    def _axes(self) -> tuple[Axis, Axis]:
        """The classes' names are not ticks: they have colours, and stand upright where columns are narrow."""
        x, y = super()._axes()
        x = replace(x, named=())
        plot, size = self.plot_for(x, y), self.stage.typesetter.smallest
        names = [plain_name(self.stage, self.dataset.target, code) for code in range(len(self._colours))]
        widest = max(self.stage.width_of(name, size, bold=True) for name in names)
        across, up = plot.width / len(names) - NAME_GAP, TALLEST_NAME * plot.height
        self._are_upright = across < min(widest, up)
        room = min(widest, up) if self._are_upright else across
        self._names = [self.stage.shortened(name, size, room + 1, bold=True) for name in names]
        share = min(((room if self._are_upright else size) + NAME_GAP) / plot.height, 0.5)
        self._names_at = y.low
        if self.settings.ylim:
            self._names_at += share * (y.high - y.low)
            return x, y
        return x, replace(y, low=y.low - (y.high - y.low) * share / (1 - share))

    def _draw_goal(self, chart: Chart) -> None:
        """There is no line to reach."""

    def _build_clouds(self, chart: Chart) -> None:
        self._name_columns(chart)
        self._groups = [
            [
                (self.stage.line(self.axes, each, **self._style(chart, each, code, is_right)), code, is_right)
                for is_right in (True, False)
                for code in range(1 if self.is_race else len(self._colours))
            ]
            for each in self.styled_runs
        ]

    def _style(self, chart: Chart, styled_run: StyledRun, code: int, is_right: bool) -> dict[str, object]:
        colour = styled_run.colour if self.is_race else self._colours[code]
        count = len(self._rows) * len(self.styled_runs)
        style = point_style(count, chart.box, colour, styled_run.marker if is_right else WRONG)
        return style if is_right else style | {"alpha": 1.0, "markersize": style["markersize"] * WRONG_SIZE}

    def _name_columns(self, chart: Chart) -> None:
        size = self.stage.typesetter.smallest
        stride = int(np.ceil(size * LEADING * len(self._names) / chart.box.width))
        for code in range(0, len(self._names), stride):
            self.axes.text(
                code,
                self._names_at,
                self._names[code],
                color=self.theme.ink if self.is_race else as_text(self._colours[code], self.theme),
                fontproperties=self.stage.typesetter.font(size, True),
                rotation=90 if self._are_upright else 0,
                ha="center",
                va="top",
                clip_on=True,
            )
        for height in np.linspace(chart.y.low, self._names_at, 12):
            self.labels.avoid_line(np.array([(chart.x.low, height), (chart.x.high, height)]))

    def _show_cloud(self, place: int, moment: float, heights: Floats) -> None:
        run = self.styled_runs[place].run
        given = classes_given(run, run.probe_at(moment)[:: self._stride])
        are_right = given == self.dataset.y[self._rows]
        for line, code, is_right in self._groups[place]:
            rows = (are_right == is_right) & (self.is_race | (given == code))
            line.set_data(self._across[rows], heights[rows])
