"""The cost over two parameters, from above."""

import math
from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdanim.arrays import Floats, Indices
from gdanim.descent.record import Record
from gdanim.scene.artists.digits import BLANK
from gdanim.scene.artists.trace import Trace, spread_rows
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.legend import LegendEntry
from gdanim.scene.layout.text import Box
from gdanim.scene.layout.ticks import Axis
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.tangent import TangentPanel
from gdanim.scene.panels.terrain import FEW_STEPS, TerrainPanel
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.theme import blend
from gdanim.story.frame import Frame

LEVELS = 12
MOST_ARROWS = 4
ARROW_LENGTH = 44.0
NUMBERED_STEPS = 12
SHORTEST_ARROW, BARB_LENGTH = 12.0, 6.0  # points
MOST_GROWTH, GENTLENESS = 1.5, 0.25  # an arrow's length goes with this power of the slope, up to this ratio
NUDGE = 1e-3  # points, over which the slope is taken
GRID_SIDE, SLOW_GRID_SIDE = 130, 60  # the second, for a cost that takes a pass over the rows
# An arrow's points: how far along the shaft, and the barbs' offsets from there.
_ARROW = np.array([0.0, 1, 1, 1, 1]), np.array([0, 0, -1 + 0.55j, 0, -1 - 0.55j])


class ContourPanel(TerrainPanel):
    title_key = "panel.contour"

    @classmethod
    def class_for(cls, run: Record) -> type[Panel] | None:
        if run.problem is None:
            return None
        return cls if run.problem.size > 1 else TangentPanel

    def prepare(self) -> None:
        super().prepare()
        self._with_arrows = len(self.styled_runs) <= MOST_ARROWS
        if self._with_arrows:
            arrow = {
                "linestyle": "-",
                "marker": ">",
                "markevery": [2],
                "markersize": 5,
                "color": self.theme.ink,
            }
            self.legend.append(LegendEntry(self.say("legend.downhill"), arrow))

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        plane, stage = self.plane, self.stage
        x, y = (Axis(*ends, name) for ends, name in zip(plane.ranges, plane.names, strict=True))
        own_view = plane.is_fixed or plane.problem.window
        drawn = self.set_axes(x, y, equal=not own_view, grid=False)
        self._bands: Artist | None = None
        self._view_as_built = drawn.view
        self.view_changed(drawn)
        axes.plot(*self.optima.T, **self.star, zorder=3)
        self._arrow_length = min(ARROW_LENGTH, 0.25 * drawn.box.height, 0.25 * drawn.box.width)
        self._steps: list[tuple[Indices, Floats, Line2D]] = []
        paths = [self._path(drawn, styled_run) for styled_run in self.styled_runs]
        self._arrows = [
            (stage.line(drawn.axes, color=self.theme.ink, linewidth=1.7), points[0])
            for _, points, _ in (paths if self._with_arrows else ())
        ]
        self._traces = []
        for path, styled_run in zip(paths, self.styled_runs, strict=True):
            self._traces.append(Trace(*path, stage.dot(drawn.axes, styled_run)))
            self._traces[-1].end_if_lost(styled_run.run, self._view)
        if not self.is_race and self.run.steps <= NUMBERED_STEPS:
            self._number_steps(drawn.box, *paths[0][:2])

    def view_changed(self, chart: Chart) -> None:
        self._view, self._per_point = chart.view, chart.per_point
        self._steepness_at = cache(lambda point: np.hypot(*self._slope(np.array(point))))
        if self._bands:
            self._bands.remove()
        self._bands = self._draw_levels(chart)

    def _path(self, drawn: Chart, styled_run: StyledRun) -> tuple[Floats, Floats, Line2D]:
        run, look = styled_run.run, {"marker": styled_run.marker, "color": styled_run.colour, "linestyle": ""}
        assert run.theta is not None
        rows = spread_rows(len(run.theta))
        points = self.plane.project(run.theta[rows])
        drawn.axes.add_line(Line2D(*points[:1].T, fillstyle="none", markersize=7, **look))  # type: ignore[arg-type]
        line = self.stage.path(drawn.axes, styled_run, self.path_width, self.is_race)
        if run.steps <= FEW_STEPS and not (self.is_race and run.runs_away):
            self._steps.append((run.snapshots, points, self.stage.line(drawn.axes, markersize=4.5, **look)))
        return run.snapshots[rows].astype(float), points, line

    def _number_steps(self, box: Box, times: Floats, points: Floats) -> None:
        """Steps back and forth along one line can be told apart only by their numbers."""
        size = self.stage.typesetter.smallest + 1
        taken: list[tuple[float, float]] = []
        places = (points - self._view[0]) / self._per_point + (box.left + 11, box.bottom + size * 0.3)
        for step, (left, top) in zip(times.astype(int).tolist(), places, strict=True):
            fits = box.left < left < box.right - 2 * size and box.bottom + 1.5 * size < top < box.top
            if fits and all(math.dist((left, top), other) > 1.3 * size for other in taken):
                taken.append((left, top))
                sized = self.stage.fit_text([partial(self._step_number, step)], size, box.width)
                self.stage.readout(sized, left, top, self.theme.ink)

    def _step_number(self, step: int, moment: float) -> str:
        """Once it is reached. Its place on the page is right only for the view that it was made for."""
        is_shown = moment >= step and np.array_equal(self._view, self._view_as_built)
        return str(step) if is_shown else BLANK * len(str(step))

    def _draw_levels(self, drawn: Chart) -> Artist | None:
        problem = self.plane.problem
        side = SLOW_GRID_SIDE if problem.visits_rows else GRID_SIDE
        u, v, cost = self.plane.grid([(drawn.x.low, drawn.x.high), (drawn.y.low, drawn.y.high)], side)
        if np.isnan(cost).all():
            return None
        # The root is nearly straight across a valley, so the lines come out smooth.
        height = np.sqrt(cost - np.nanmin(cost))
        # Levels by the area that they enclose suit any function; squaring spaces a bowl's rings evenly.
        levels = np.unique(np.nanquantile(height, np.linspace(0, 1, LEVELS + 1) ** 2))
        if len(levels) < 3:
            return None
        colours = [blend(*self.theme.relief, share) for share in np.linspace(0, 1, len(levels) - 1)]
        edge = blend(self.theme.relief[1], self.theme.ink, 0.18)
        bands = drawn.axes.contourf(u, v, height, levels, colors=colours, algorithm="serial", zorder=0)
        bands.set(edgecolor=edge, linewidth=0.7, antialiased=True)
        return bands

    def _slope(self, point: Floats) -> Floats:
        return self.plane.slope(point, self._per_point * NUDGE)

    def _arrow(self, head: Floats, start: Floats) -> Floats:
        """Downhill from the dot. It shrinks with the gradient, but gently, to stay in sight."""
        if not ((self._view[0] < head) & (head < self._view[1])).all():
            return np.zeros((2, 0))
        slope, first_slope = self._slope(head), self._steepness_at(tuple(start))
        length = (
            self._arrow_length * min(np.hypot(*slope) / (first_slope or np.inf), MOST_GROWTH) ** GENTLENESS
        )
        if not length > SHORTEST_ARROW:
            return np.zeros((2, 0))
        direction = complex(*(-slope / self._per_point))
        shape = (_ARROW[0] * length + _ARROW[1] * BARB_LENGTH) * direction / abs(direction)
        return np.asarray(head[:, None] + np.array([shape.real, shape.imag]) * self._per_point[:, None])

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        heads = [self.plane.project(styled_run.run.theta_at(moment)) for styled_run in self.styled_runs]
        for trace, head in zip(self._traces, heads, strict=True):
            trace.update(moment, head)
        for (line, start), head in zip(self._arrows, heads, strict=False):
            line.set_data(self._arrow(head, start))
        for iterations, points, marks in self._steps:
            marks.set_data(points[: iterations.searchsorted(int(moment), side="right")].T)
