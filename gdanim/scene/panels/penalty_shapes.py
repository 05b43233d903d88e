"""Why a penalised optimum lies where it does: the penalty's level set touches that of the error there."""

from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.penalty import Penalty
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.ticks import padded
from gdanim.scene.panels.terrain import TerrainPanel
from gdanim.scene.theme import GUIDE_DASHES
from gdanim.story.cast import OPTIMUM

RAYS = 240  # a multiple of four, so that the diamond has its corners
GRID_SIDE = 60
BAND_BEYOND = 50.0  # views, on each side, for a camera that draws back
FILL = 0.1  # its opacity
ANCHORS = 24  # along a line, for its label


def penalty_shapes(panel: TerrainPanel) -> "PenaltyShapes | None":
    """For a penalised model with two parameters. In a slice through more, the shapes would not be these."""
    table = panel.plane.problem.table
    if table is None or table.penalty.is_absent or panel.plane.is_slice or not len(panel.optima):
        return None
    return PenaltyShapes(panel)


def level_set(penalty: Penalty, through: Floats) -> Floats:
    """A closed line, for a penalty on both parameters. Along a ray it is ar + ½br²."""
    angles = np.linspace(0, 2 * np.pi, RAYS + 1)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    linear = penalty._replace(l2=None).added_to(np.zeros(1), rays)
    square = penalty._replace(l1=None).added_to(np.zeros(1), rays)
    level = penalty.added_to(np.zeros(1), through[None])
    if not level.any():
        return np.zeros_like(rays)
    return np.asarray(rays * (2 * level / (linear + np.sqrt(linear**2 + 4 * square * level)))[:, None])


class PenaltyShapes:
    def __init__(self, panel: TerrainPanel) -> None:
        table = panel.plane.problem.table
        assert table is not None
        self._panel, self._penalty, self._optimum = panel, table.penalty, panel.optima[0]
        unpenalised = table.without_penalty()
        self._best_fits = np.array([unpenalised.optimum] * unpenalised.has_one_optimum).reshape(-1, 2)
        self._is_closed = bool(np.all(table.model.penalised))

    @property
    def landmarks(self) -> list[Floats]:
        """What should be in view: the best fit without the penalty, and the whole shape if it has an end."""
        return [self._best_fits, *([level_set(self._penalty, self._optimum)] if self._is_closed else [])]

    def draw(self, chart: Chart) -> None:
        panel, axes, penalty = self._panel, chart.axes, self._penalty
        colour = next(each for each in panel.theme.runs[2:] if each != panel.styled_runs[0].colour)
        kind = "l2" if penalty.l1 is None else "l1" if penalty.l2 is None else "both"
        with panel.part(OPTIMUM):
            shape = level_set(penalty, self._optimum) if self._is_closed else self._band(chart)
            axes.fill(*shape.T, color=colour, alpha=FILL, linewidth=0, zorder=1)
            self._outline(shape, f"{kind}.closed" if self._is_closed else f"{kind}.band", colour, 2.4)
            if kind == "both" and self._is_closed:
                for name, one in {"l1": Penalty(l1=penalty.l1), "l2": Penalty(l2=penalty.l2)}.items():
                    self._outline(level_set(one, self._optimum), f"{name}.closed", panel.theme.muted, 1.0)
            look: dict[str, Any] = {"color": panel.theme.ink, "zorder": 2}
            (self._error,) = axes.plot([], [], linewidth=1.5, linestyle=GUIDE_DASHES, **look)
            self.view_changed(chart)
            axes.plot(*self._best_fits.T, marker="+", markersize=13, markeredgewidth=2.4, **look)
            panel.labels.avoid_points(self._best_fits, radius=7)
            for place in self._best_fits:
                panel.mark(panel.say("penalty.without"), place, colour=panel.theme.ink)
            self._name(np.asarray(self._error.get_xydata()), panel.say("penalty.same_error"), panel.theme.ink)

    def _band(self, chart: Chart) -> Floats:
        """The intercept is free, so the penalty is the same all along two lines."""
        low, high = padded(chart.x.low, chart.x.high, BAND_BEYOND)
        across = np.array([low, *np.linspace(chart.x.low, chart.x.high, ANCHORS), high])
        up = np.full_like(across, self._optimum[1])
        return np.column_stack([np.append(across, across[::-1]), np.append(up, -up)])

    def _outline(self, shape: Floats, key: str, colour: str, width: float) -> None:
        self._panel.axes.plot(*shape.T, color=colour, linewidth=width, zorder=2)
        if shape.any():
            self._name(shape, self._panel.say(f"penalty.{key}"), colour)

    def _name(self, line: Floats, name: str, colour: str) -> None:
        self._panel.labels.avoid_line(line)
        in_view = [point for point in line if self._panel.axes.viewLim.contains(*point)]
        if in_view:
            anchors = np.array(in_view[:: max(1, len(in_view) // ANCHORS)])
            self._panel.mark(name, anchors, colour=colour, gaps=(5.0,))

    def view_changed(self, chart: Chart) -> None:
        """The line is traced a second time, from close up, since it may be small."""
        rough = np.vstack([self._same_error(chart, chart.view.T.tolist()), self._optimum])
        around = [padded(np.nanmin(values), np.nanmax(values)) for values in rough.T]
        self._error.set_data(self._same_error(chart, around).T)

    def _same_error(self, chart: Chart, ranges: list[tuple[float, float]]) -> Floats:
        """The line on which the error, without the penalty, is as large as at the optimum."""
        plane = self._panel.plane
        u, v, cost = plane.grid(ranges, GRID_SIDE)
        points = np.vstack([np.column_stack([u.ravel(), v.ravel()]), self._optimum])
        costs = np.append(cost, plane.cost(self._optimum[None]))
        errors = costs - self._penalty.added_to(np.zeros(1), points)
        found = chart.axes.contour(u, v, errors[:-1].reshape(u.shape), errors[-1:])
        found.remove()
        lifted = [np.vstack([piece, (np.nan, np.nan)]) for piece in found.allsegs[0]]
        return np.vstack([np.zeros((0, 2)), *lifted])
