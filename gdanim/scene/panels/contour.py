"""The cost over two parameters, from above."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdanim.arrays import Floats, Indices
from gdanim.descent.record import Record
from gdanim.scene.artists.trace import spread_rows
from gdanim.scene.labels.label import CORNERS, Label
from gdanim.scene.layout.chart import Chart, shaped
from gdanim.scene.panels.bands import Bands
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.builtin import NAME_SIZE
from gdanim.scene.panels.contour_view import (
    can_share_scale,
    close_around_paths,
    with_one_scale,
    with_room_for,
)
from gdanim.scene.panels.following import sharpest, windows_following
from gdanim.scene.panels.parabola import fitted_parabola
from gdanim.scene.panels.penalty_shapes import penalty_shapes
from gdanim.scene.panels.step_arrows import first_joints, step_arrows
from gdanim.scene.panels.tangent import TangentPanel
from gdanim.scene.panels.terrain import FEW_STEPS, TerrainPanel
from gdanim.scene.panels.trial_points import trial_points
from gdanim.scene.run_styles import StyledRun
from gdanim.story.frame import Frame
from gdanim.words.digits import for_span

THIN_PATH = 1.8
ARROW_LENGTH = 52.0
NUMBERED_STEPS, NUMBERS_APART = 12, 26.0  # the second in points
SHORTEST_ARROW, BARB_LENGTH = 18.0, 8.0  # points
MOST_GROWTH, GENTLENESS = 1.5, 0.25  # an arrow's length goes with this power of the slope, up to this ratio
NUDGE = 1e-3  # points, over which the slope is taken
# An arrow's points: how far along the shaft, and the barbs' offsets from there.
_ARROW = np.array([0.0, 1, 1, 1, 1]), np.array([0, 0, -1 + 0.55j, 0, -1 - 0.55j])


class ContourPanel(TerrainPanel):
    @classmethod
    def class_for(cls, run: Record) -> type[Panel] | None:
        if run.problem is None:
            return None
        return cls if run.problem.size > 1 else TangentPanel

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        self._penalty = penalty_shapes(self)
        if self.settings.anatomy:  # the arrows lead, and their labels need the room beside the dot
            self.path_width, self.gives_cost = THIN_PATH, False
        stage, chart = self.stage, self._build_axes()
        self._bands = Bands(axes, self.plane, self.theme, chart.view)
        if self._penalty:
            self._penalty.draw(chart)
        self.view_changed(chart)
        if self.settings.camera == "follow":
            size = np.ptp(chart.view, axis=0)
            self.windows = windows_following(
                self,
                self._head_at,
                self.plane.optima,
                lambda place: sharpest(self.plane.cost, place, size)[0],
            )
        self._arrow_length = min(ARROW_LENGTH, 0.25 * chart.box.height, 0.25 * chart.box.width)
        self._steps: list[tuple[Indices, Floats, Line2D]] = []
        self._workings = [
            each
            for each in (fitted_parabola(self, chart), trial_points(self, chart, self.plane.project))
            if each
        ]
        paths = [self._path(styled_run) for styled_run in self.styled_runs]
        self.mark_starts(axes, np.array([points[0] for _, points, _ in paths]))
        self.mark_minima(axes, self.optima)
        self._start = paths[0][1][0]
        self._anatomy = step_arrows(self, chart, lambda thetas, start: self.plane.project(thetas))
        # A mini-batch follows other gradients, and a runaway's path would lie under the arrow.
        has_arrow = self.is_alone and not (
            self.run.takes_batches or self.run.runs_away or self._anatomy or self._workings
        )
        self._downhill = stage.line(axes, color=self.theme.ink, linewidth=2) if has_arrow else None
        self._traces = [
            self.trace_of(styled_run, path, self._head_at)
            for styled_run, path in zip(self.styled_runs, paths, strict=True)
        ]
        self.label_paths(self._traces)
        if not self.is_race:
            self._label_one_run(chart, *paths[0][:2])

    def _build_axes(self) -> Chart:
        plane = self.plane
        x, y = (self.axis_for(*each) for each in zip(plane.ranges, plane.names, strict=True))
        if plane.problem.table is None:
            x, y = self.as_asked(x, "x"), self.as_asked(y, "y")

        landmarks = [
            *map(plane.project, first_joints(self)),
            *(self._penalty.landmarks if self._penalty else ()),
        ]
        self.has_one_scale = can_share_scale(x, y)
        if not self.has_one_scale:
            x, y = with_room_for(x, y, [] if plane.is_fixed else landmarks)
            self.note(self.say("detail.unequal_scales"), is_essential=True)
        elif plane.is_fixed:  # the user's limits stay, so the plot may have to take their shape
            across, up = with_one_scale(x, y, self.plot_for)
            x, y = x if self.settings.xlim else across, y if self.settings.ylim else up
            for _ in range(4):  # a smaller plot may have other ticks and labels
                self.box = shaped(self.box, self.plot_for(x, y), (y.high - y.low) / (x.high - x.low))
        else:
            x, y = with_room_for(*close_around_paths(x, y, plane, self.peers), landmarks)
            x, y = with_one_scale(x, y, self.plot_for)
        return self.set_axes(x, y, grid=False)

    def _head_at(self, run: Record, moment: float) -> Floats:
        return self.plane.project(run.theta_at(moment))

    def _label_one_run(self, chart: Chart, times: Floats, points: Floats) -> None:
        if (self.is_alone or self._penalty) and not self.plane.is_slice:
            self._give_position(chart)
        if self._downhill:
            self.mark(self.say("mark.downhill"), self._arrow_tip, colour=self.theme.ink, gaps=(4.0,))
        if self.run.steps <= NUMBERED_STEPS:  # steps back and forth along one line differ only in number
            taken = [points[0]]
            for step, point in zip(times[1:].astype(int).tolist(), points[1:], strict=True):
                if all(np.hypot(*(point - other) / chart.per_point) > NUMBERS_APART for other in taken):
                    taken.append(point)
                    self.mark(
                        partial(_once_reached, step), point, colour=self.styled_runs[0].colour, gaps=(8.0,)
                    )

    def _give_position(self, chart: Chart) -> None:
        def position(joint: str, moment: float) -> str:
            formats = map(for_span, self.span_at(moment).tolist())
            values = zip(self.plane.names, formats, self.run.theta_at(moment).tolist(), strict=True)
            return joint.join(f"{name} = {self.words.number(show(value))}" for name, show, value in values)

        texts = [partial(position, "\n")]
        if (
            sized := self.readout(texts, chart.box.width / 2, NAME_SIZE)
        ) and sized.height < chart.box.height / 4:
            self.labels.add(Label(sized, self.styled_runs[0].colour, CORNERS, is_note=True))

    def _arrow_tip(self, moment: float) -> Floats:
        arrow = self._arrow(self._head_at(self.run, moment))
        return arrow[:, 1] if arrow.size else np.full(2, np.nan)

    def view_changed(self, chart: Chart) -> None:
        self._steepness_at = cache(lambda point: np.hypot(*self._slope(np.array(point))))
        self._bands.show(chart.view)
        if self._penalty:
            self._penalty.view_changed(chart)

    def _path(self, styled_run: StyledRun) -> tuple[Floats, Floats, Line2D]:
        run, look = styled_run.run, {"marker": styled_run.marker, "color": styled_run.colour, "linestyle": ""}
        assert run.theta is not None
        rows = spread_rows(len(run.theta))
        points = self.plane.project(run.theta[rows])
        line = self.stage.path(self.axes, styled_run, self.path_width, self.is_race)
        if run.steps <= FEW_STEPS and not (self.is_race and run.runs_away):
            marks = self.stage.line(self.axes, styled_run, markersize=7, markeredgewidth=0, **look)
            self._steps.append((run.snapshots, points, marks))
        return run.snapshots[rows].astype(float), points, line

    def _slope(self, point: Floats) -> Floats:
        assert self.chart
        return self.plane.slope(point, self.chart.per_point * NUDGE)

    def _arrow(self, head: Floats) -> Floats:
        """Downhill from the dot. It shrinks with the gradient, but gently, to stay in sight."""
        assert self.chart
        (low, high), per_point = self.chart.view, self.chart.per_point
        to_optima = np.hypot(*((self.optima - head) / per_point).T)
        longest = to_optima.min(initial=np.inf) - SHORTEST_ARROW  # or it would seem to overshoot
        if longest <= SHORTEST_ARROW or not ((low < head) & (head < high)).all():
            return np.zeros((2, 0))
        slope, first_slope = self._slope(head), self._steepness_at(tuple(self._start))
        length = (
            self._arrow_length * min(np.hypot(*slope) / (first_slope or np.inf), MOST_GROWTH) ** GENTLENESS
        )
        length = min(length, longest)
        if not length > SHORTEST_ARROW:
            return np.zeros((2, 0))
        direction = complex(*(-slope / per_point))
        shape = (_ARROW[0] * length + _ARROW[1] * BARB_LENGTH) * direction / abs(direction)
        return np.asarray(head[:, None] + np.array([shape.real, shape.imag]) * per_point[:, None])

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        for trace in self._traces:
            trace.update(moment)
        if self._anatomy:
            self._anatomy.update(moment)
        for workings in self._workings:
            workings.update(moment)
        if self._downhill:
            self._downhill.set_data(self._arrow(self._head_at(self.run, moment)))
        for iterations, points, marks in self._steps:
            marks.set_data(points[: iterations.searchsorted(int(moment), side="right")].T)


def _once_reached(step: int, moment: float) -> str:
    return str(step) if moment >= step else ""
