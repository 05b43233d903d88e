"""What gdanim's own panels add to `Panel`: labels on the plot, and a word on which artists move."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.lines import Line2D

from gdanim.arrays import Floats
from gdanim.descent.record import Record
from gdanim.scene.artists.readout import LiveText, SizedText
from gdanim.scene.artists.trace import Trace
from gdanim.scene.descriptions import parameter_names
from gdanim.scene.drawn import drawn_on
from gdanim.scene.labels.label import CORNERS, Label
from gdanim.scene.labels.plot_labels import PlotLabels
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.grid import Cell
from gdanim.scene.layout.margins import measure
from gdanim.scene.layout.maths import typed
from gdanim.scene.layout.ticks import Axis
from gdanim.scene.panels.base import Panel
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.stage import Stage
from gdanim.scene.theme import GUIDE_DASHES
from gdanim.story.frame import View

if TYPE_CHECKING:
    from gdanim.scene.assignments import Assignment

NAME_SIZE, READOUT_SIZE = 20.0, 24.0
READOUT_SHARE = 0.085  # of a panel's height, at most
MOST_NAMED = 8  # runs; any more are left to the table
ALWAYS = "axes"  # a part that nothing hides
WIDEST_NAME = 0.5  # of the panel


class BuiltinPanel(Panel):
    """Whatever moves is made through `self.stage`. All else is still, and is drawn only once."""

    # These two are set before `build`.
    box: Box  # the room for the plot with its ticks and labels
    labels: PlotLabels
    chart: Chart | None = None
    uncovered: Sequence[Box] = ()  # what a beat's arrow keeps off, besides labels
    # For the camera. `build` may set a window to follow with, or a surface's angles, for each frame.
    windows: Floats | None = None
    angles: Floats | None = None
    orbits = has_one_scale = False
    headroom = 0.0  # that the panel has cut from the top of `box`, for keys or an equation

    def __init__(self, stage: Stage, assignment: "Assignment", cell: Cell, gives_cost: bool) -> None:
        """`gives_cost` is for the leading panel, when no other part of the picture shows the cost."""
        self.stage, self.theme, self.settings, self.words = stage, stage.theme, stage.settings, stage.words
        # Those that run away are drawn first, so that they hide nothing.
        self.styled_runs = sorted(assignment.styled_runs, key=lambda each: not each.run.runs_away)
        self.peers = assignment.peers  # the runs that set the axes
        self.run = assignment.styled_runs[0].run
        self.is_race = len(self.styled_runs) > 1
        self.leads = assignment.leads
        self.is_alone = not (self.is_race or assignment.is_split)
        self.names_runs = self.is_race and assignment.leads and len(self.styled_runs) <= MOST_NAMED
        self.gives_cost = gives_cost and not self.is_race
        self.say, self.notation = stage.words.say, stage.words.notation
        self._cell = cell
        self.places: dict[str, Callable[[float], Floats]] = {}
        self.prepare()

    def prepare(self) -> None:
        """Work out whatever does not depend on the panel's size."""

    def take_room(self) -> None:
        """Just before `build`: cut from `box` what is needed for words above the plot."""

    def view_changed(self, chart: Chart) -> None:
        """Redo whatever was worked out from the limits, which `chart` now has new."""

    def turn_to(self, angles: tuple[float, ...] | None, *, roughly: bool = False) -> None:
        """Show a surface from these angles, or its own. `roughly` is enough for planning labels."""

    def will_show(self, views: Sequence[View]) -> None:
        """The view of each frame, once the beats have had their say."""

    def span_at(self, moment: float) -> Floats:
        """How far x and y reach across the plot, which changes under a camera that follows."""
        if self.windows is None:
            return self._own_span
        place = min(int(self.stage.timeline.moments.searchsorted(moment)), len(self.windows) - 1)
        return np.asarray(self._own_span * np.ptp(self.windows[place], axis=0))

    def widest_view(self, chart: Chart) -> Floats:
        """The lowest x and y of any frame, then the highest."""
        if self.windows is None:
            return chart.view
        return chart.view[0] + self._own_span * [
            self.windows[:, 0].min(axis=0),
            self.windows[:, 1].max(axis=0),
        ]

    def on_axes(self, points: Floats) -> Floats:
        """From the panel's units to those of its axes, which differ on a surface."""
        return points

    def as_shown(self, x: Axis, y: Axis) -> tuple[Axis, Axis]:
        """Without a label that a neighbouring panel has for both."""
        if self.settings.camera == "follow":  # their ticks may each count from another origin
            return x, y
        return (
            x if self._cell.has_x_label else replace(x, label="", shorter=()),
            y if self._cell.has_y_label else replace(y, label="", shorter=()),
        )

    def plot_for(self, x: Axis, y: Axis) -> Box:
        """The room that these axes would leave to draw in."""
        return measure(self.stage, self.box, *self.as_shown(x, y)).box

    def set_axes(self, x: Axis, y: Axis, *, grid: bool = True) -> Chart:
        """Give the axes their limits, ticks and labels."""
        self.chart = Chart.of_ours(self.stage, self.axes, self.box, *self.as_shown(x, y), grid=grid)
        self._own_span: Floats = np.ptp(self.chart.view, axis=0)
        return self.chart

    def as_asked(self, axis: Axis, name: str) -> Axis:
        """With the user's label and limits for "x" or "y", if there are any."""
        label, limits = getattr(self.settings, f"{name}label"), getattr(self.settings, f"{name}lim")
        if label is not None:
            axis = replace(axis, label=typed(self.words.text(label), f"--{name}label"), shorter=())
        return replace(axis, low=limits[0], high=limits[1]) if limits else axis

    def parameter_names(self, run: Record) -> list[str]:
        return parameter_names(run, self.words)

    @property
    def guide_style(self) -> dict[str, Any]:
        """Of a line that a run is compared with."""
        return {"color": self.theme.muted, "linewidth": 1.5, "linestyle": GUIDE_DASHES}

    def trace_of(
        self,
        styled_run: StyledRun,
        path: tuple[Floats, Floats, Line2D],
        head_at: Callable[[Record, float], Floats],
    ) -> Trace:
        """A run's way through θ, from its times, its points and its line. It ends once it is far outside."""
        assert self.chart
        run = styled_run.run
        trace = Trace(*path, self.stage.head(self.axes, styled_run), partial(head_at, run), run)
        trace.end_if_lost(run, self.widest_view(self.chart))
        return trace

    # Parts, which a beat can hide or point at.

    @contextmanager
    def part(self, *names: str) -> Iterator[None]:
        """All that the block draws belongs to these. Whatever else moves belongs to the line."""
        before = set(drawn_on(self.axes))
        with self.stage.part(*names):
            yield
            for artist in set(drawn_on(self.axes)) - before:
                self.stage.parts[artist] = self.stage.current_parts.union(self.stage.parts.get(artist, ()))

    def pointable(self, name: str, place_at: Callable[[float], Floats] | Floats) -> None:
        """Say where a part is, in the panel's units. The first place that is given for a name counts."""
        self.places.setdefault(name, place_at if callable(place_at) else lambda moment: place_at)

    def run_is_at(self, styled_run: StyledRun, place_at: Callable[[float], Floats]) -> None:
        for name in styled_run.parts:
            self.pointable(name, place_at)

    def place_of(self, point: Floats) -> Floats:
        """Where the axes have a point that a beat gives as x and y."""
        return point

    # Labels.

    def mark(self, text: LiveText | str, anchors: Floats | Callable[[float], Floats], **look: Any) -> None:
        """Name something in small, quiet type. `look` is as for a `Label`."""
        sized = self.stage.sized(text, self.stage.typesetter.smallest)
        look.setdefault("colour", self.theme.muted)
        self.labels.add(Label(sized, anchors=anchors, **look))

    def note(self, text: LiveText | str, *, is_essential: bool = False, colour: str | None = None) -> None:
        """A remark in whichever corner is free."""
        look = {"is_note": True, "is_essential": is_essential, "colour": colour or self.theme.muted}
        with self.stage.part(*self.stage.current_parts or [ALWAYS]):
            self.mark(text, CORNERS[::-1], **look)

    def note_early_end(self) -> None:
        """A run in a panel of its own would otherwise seem stuck while its neighbours go on."""
        steps = self.run.steps
        if not (self.is_race or self.is_alone or self.run.runs_away) and steps < self.stage.last:
            ended = self.say("detail.ended", step=steps)
            self.note(lambda moment: ended if moment > steps else "")

    def name_run(self, styled_run: StyledRun, anchors: Callable[[float], Floats], **look: Any) -> None:
        """In a race, its name. Alone, its cost, unless the picture gives that elsewhere."""
        self.run_is_at(styled_run, anchors)
        if self.names_runs and styled_run.short_label:
            sized = self.stage.fit_text(
                [styled_run.short_label], NAME_SIZE, WIDEST_NAME * self.box.width, bold=True
            )
            with self.stage.part(*styled_run.parts):
                if sized:
                    self.labels.add(Label(sized, styled_run.colour, anchors, **look))
        elif self.gives_cost:
            self.follow_with(
                self.cost_text(styled_run.run), styled_run.colour, anchors, size=NAME_SIZE, **look
            )

    def follow_with(
        self,
        text: LiveText,
        colour: str,
        anchors: Callable[[float], Floats],
        size: float = READOUT_SIZE,
        may_break: bool = False,
        **look: Any,
    ) -> None:
        """A number that must be in every frame, beside the thing that it is of."""
        forms = [text, lambda moment: "\n".join(text(moment).rsplit(" ", 1))] if may_break else [text]
        if sized := self.readout(forms, self.box.width * (0.45 if may_break else 0.7), size):
            self.labels.add(Label(sized, colour, anchors, is_essential=True, **look))

    def readout(
        self, texts: Sequence[LiveText], width: float, size: float = READOUT_SIZE
    ) -> SizedText | None:
        """The first that fits, in type as large as suits the panel."""
        suiting = np.clip(round(READOUT_SHARE * self.box.height), self.stage.typesetter.smallest, size)
        return self.stage.fit_text(texts, float(suiting), width, bold=True)

    def cost_text(self, run: Record, key: str = "readout.cost") -> LiveText:
        cost = self.stage.costs[run]

        def text(moment: float) -> str:
            value = cost.at(moment)
            return "" if np.isnan(value) else self.say(key, cost=self.words.number(cost.text_of(value)))

        return text
