"""What gdanim's own panels add to `Panel`: a full header, and a word on which artists move."""

from collections.abc import Sequence

from gdanim.descent.record import Record
from gdanim.scene.artists.readout import LiveText
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.legend import LegendEntry
from gdanim.scene.layout.panel_header import HeaderContent
from gdanim.scene.layout.text import Box
from gdanim.scene.layout.ticks import Axis
from gdanim.scene.panels.base import Panel
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.stage import Stage


class BuiltinPanel(Panel):
    """Whatever moves is made through `self.stage`. All else is still, and is drawn only once."""

    title_key: str  # in the catalogue
    detail = ""  # a few words beside the title
    readout_in_colour = True
    box: Box  # the room under the header; set before `build`
    chart: Chart | None = None

    def __init__(self, stage: Stage, styled_runs: Sequence[StyledRun], peers: Sequence[Record]) -> None:
        self.stage, self.theme, self.settings = stage, stage.theme, stage.settings
        # Those that run away are drawn first, so that they hide nothing.
        self.styled_runs = sorted(styled_runs, key=lambda styled_run: not styled_run.run.runs_away)
        self.peers = peers  # the runs that set the axes
        self.run = styled_runs[0].run
        self.is_race = len(styled_runs) > 1
        self.legend: list[LegendEntry] = []
        self.readout_texts: list[LiveText] = []  # fullest first; the first that fits is used
        self.say, self.notation = stage.words.say, stage.words.notation
        self.title = self.say(self.title_key)
        self.prepare()

    def prepare(self) -> None:
        """Work out the detail, legend and readout. Their height decides the room that `build` gets."""

    def view_changed(self, chart: Chart) -> None:
        """Redo whatever was worked out from the limits, which `chart` now has new."""

    def set_axes(self, x: Axis, y: Axis, *, equal: bool = False, grid: bool = True) -> Chart:
        """Give the axes their limits, ticks and labels. `equal` asks for one scale, if there is room."""
        self.chart = Chart.of_ours(self.stage, self.axes, self.box, x, y, equal=equal, grid=grid)
        return self.chart

    def parameter_names(self, run: Record) -> list[str]:
        if run.problem:
            return run.problem.parameter_names(self.notation)
        return [self.notation.parameter(number) for number in range(len(run.theta_at(0)))]

    def header(self) -> HeaderContent:
        in_colour = self.readout_in_colour and not self.is_race
        return HeaderContent(
            title=self.title,
            detail=self.detail,
            legend=self.legend,
            readout_texts=self.readout_texts,
            readout_colour=self.styled_runs[0].colour if in_colour else None,
        )
