"""The cost over two parameters, from above."""

import math
from functools import partial

import numpy as np
from matplotlib.lines import Line2D

from gdanim.dataset import Floats, Indices
from gdanim.descent.problem import Problem
from gdanim.scene.chart import Chart, chart
from gdanim.scene.digits import BLANK
from gdanim.scene.key import Entry
from gdanim.scene.panels.terrain import FEW_STEPS, TerrainPanel
from gdanim.scene.panels.trace import Trace, spread_rows
from gdanim.scene.runners import Runner
from gdanim.scene.text import Box
from gdanim.scene.theme import blend
from gdanim.scene.ticks import Axis

LEVELS = 12
MOST_ARROWS = 4
ARROW_LENGTH = 44.0
NUMBERED_STEPS = 12
_NEIGHBOURS = np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1], [0, 0]])
# An arrow's points: how far along the shaft, and the barbs' offsets from there.
_ARROW = np.array([0.0, 1, 1, 1, 1]), np.array([0, 0, -1 + 0.55j, 0, -1 - 0.55j])


def _once_reached(step: int, moment: float) -> str:
    return str(step) if moment >= step else BLANK * len(str(step))


class ContourPanel(TerrainPanel):
    title = "Contours"

    def describe(self) -> None:
        super().describe()
        self._with_arrows = len(self.runners) <= MOST_ARROWS
        if self._with_arrows:
            arrow = {
                "linestyle": "-",
                "marker": ">",
                "markevery": [2],
                "markersize": 5,
                "color": self.theme.ink,
            }
            self.key.append(Entry("−∇J", arrow))

    def build(self, box: Box) -> None:
        plane, stage = self.plane, self.stage
        x, y = (Axis(*ends, name) for ends, name in zip(plane.ranges, plane.names, strict=True))
        own_view = plane.is_fixed or getattr(plane.problem, "window", None)
        drawn = chart(stage, box, x, y, equal=not own_view, grid=False)
        self._draw_levels(drawn)
        drawn.axes.plot(*self.optima.T, **self.star, zorder=3)
        self._view = drawn.view
        self._per_point = (self._view[1] - self._view[0]) / (drawn.box.width, drawn.box.height)
        self._arrow_length = min(ARROW_LENGTH, 0.25 * drawn.box.height, 0.25 * drawn.box.width)
        self._steps: list[tuple[Indices, Floats, Line2D]] = []
        paths = [self._path(drawn, runner) for runner in self.runners]
        self._arrows = [
            (stage.line(drawn.axes, color=self.theme.ink, linewidth=1.7), np.hypot(*self._slope(points[0])))
            for _, points, _ in (paths if self._with_arrows else ())
        ]
        self._traces = []
        for path, runner in zip(paths, self.runners, strict=True):
            self._traces.append(Trace(*path, stage.dot(drawn.axes, runner)))
            self._traces[-1].end_if_lost(runner.run, self._view)
        if not self.is_race and self.run.steps <= NUMBERED_STEPS:
            self._number_steps(drawn.box, *paths[0][:2])

    def _path(self, drawn: Chart, runner: Runner) -> tuple[Floats, Floats, Line2D]:
        run, look = runner.run, {"marker": runner.marker, "color": runner.colour, "linestyle": ""}
        assert run.theta is not None
        rows = spread_rows(len(run.theta))
        points = self.plane.project(run.theta[rows])
        drawn.axes.add_line(Line2D(*points[:1].T, fillstyle="none", markersize=7, **look))  # type: ignore[arg-type]
        line = self.stage.path(drawn.axes, runner, self.path_width, self.is_race)
        if run.steps <= FEW_STEPS and not (self.is_race and run.runs_away):
            self._steps.append((run.snapshots, points, self.stage.line(drawn.axes, markersize=4.5, **look)))
        return run.snapshots[rows].astype(float), points, line

    def _number_steps(self, box: Box, times: Floats, points: Floats) -> None:
        """Steps back and forth along one line can be told apart only by their numbers."""
        size = self.stage.type.smallest + 1
        taken: list[tuple[float, float]] = []
        places = (points - self._view[0]) / self._per_point + (box.left + 11, box.bottom + size * 0.3)
        for step, (left, top) in zip(times.astype(int).tolist(), places, strict=True):
            fits = box.left < left < box.right - 2 * size and box.bottom + 1.5 * size < top < box.top
            if fits and all(math.dist((left, top), other) > 1.3 * size for other in taken):
                taken.append((left, top))
                reading = self.stage.reading([partial(_once_reached, step)], size, box.width)
                self.stage.readout(reading, left, top, self.theme.ink)

    def _draw_levels(self, drawn: Chart) -> None:
        problem = self.plane.problem
        side = 60 if isinstance(problem, Problem) and problem.logistic else 130
        u, v, cost = self.plane.grid([(drawn.x.low, drawn.x.high), (drawn.y.low, drawn.y.high)], side)
        if np.isnan(cost).all():
            return
        # The root is nearly straight across a valley, so the lines come out smooth.
        height = np.sqrt(cost - np.nanmin(cost))
        # Levels by the area that they enclose suit any function; squaring spaces a bowl's rings evenly.
        levels = np.unique(np.nanquantile(height, np.linspace(0, 1, LEVELS + 1) ** 2))
        if len(levels) < 3:
            return
        colours = [blend(*self.theme.relief, share) for share in np.linspace(0, 1, len(levels) - 1)]
        edge = blend(self.theme.relief[1], self.theme.ink, 0.18)
        bands = drawn.axes.contourf(u, v, height, levels, colors=colours, algorithm="serial", zorder=0)
        bands.set(edgecolor=edge, linewidth=0.7, antialiased=True)

    def _slope(self, point: Floats) -> Floats:
        step = self._per_point * 1e-3
        around = self.plane.cost(point + _NEIGHBOURS * step)
        ahead, behind = (around[:2] - around[4]) / step, (around[4] - around[2:4]) / step
        # In a crease, such as L1's, both ways lead up and there is no slope to follow.
        return np.where(ahead * behind > 0, (ahead + behind) / 2, 0.0)

    def _arrow(self, head: Floats, first_slope: float) -> Floats:
        """Downhill from the dot. It shrinks with the gradient, but gently, to stay in sight."""
        if not ((self._view[0] < head) & (head < self._view[1])).all():
            return np.zeros((2, 0))
        slope = self._slope(head)
        length = self._arrow_length * min(np.hypot(*slope) / (first_slope or np.inf), 1.5) ** 0.25
        if not length > 12:
            return np.zeros((2, 0))
        direction = complex(*(-slope / self._per_point))
        shape = (_ARROW[0] * length + _ARROW[1] * 6) * direction / abs(direction)
        return np.asarray(head[:, None] + np.array([shape.real, shape.imag]) * self._per_point[:, None])

    def update(self, moment: float) -> None:
        heads = [self.plane.project(runner.run.theta_at(moment)) for runner in self.runners]
        for trace, head in zip(self._traces, heads, strict=True):
            trace.update(moment, head)
        for (line, first_slope), head in zip(self._arrows, heads, strict=False):
            line.set_data(self._arrow(head, first_slope))
        for iterations, points, marks in self._steps:
            marks.set_data(points[: iterations.searchsorted(int(moment), side="right")].T)
