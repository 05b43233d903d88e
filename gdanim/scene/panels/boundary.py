"""Classes over two features, and the regions that the model gives to each."""

from functools import partial
from typing import Any

import contourpy
import numpy as np
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from gdanim.dataset import Floats
from gdanim.descent.probes import Scores
from gdanim.descent.problem import Problem
from gdanim.descent.record import Record
from gdanim.notation import subscript
from gdanim.scene.chart import chart
from gdanim.scene.key import Entry
from gdanim.scene.panels.fit import FitPanel
from gdanim.scene.panels.points import axis_for, draw_points
from gdanim.scene.text import Box
from gdanim.scene.theme import MARKERS

_NOTHING = Path(np.zeros((0, 2)))


def _log_odds(chance: Floats) -> Floats:
    """A boundary is placed by interpolation, which is exact for a linear model's log-odds."""
    chance = chance.clip(1e-15, 1 - 1e-15)
    return np.log(chance / (1 - chance))


class BoundaryPanel(FitPanel):
    title = "Boundary"

    def describe(self) -> None:
        super().describe()
        labels, colours = self.dataset.target.labels, self.theme.classes
        self._looks = [(colours[i % len(colours)], MARKERS[i % len(MARKERS)]) for i in range(len(labels))]
        self.key[:0] = [
            Entry(label, {"linestyle": "", "marker": marker, "color": colour, "markersize": 7})
            for label, (colour, marker) in zip(labels, self._looks, strict=True)
        ]

    def build(self, box: Box) -> None:
        dataset, settings = self.dataset, self.settings
        self._x, self._y = (dataset.x[:, column] for column in self.run.probes.columns)
        features = [dataset.features[column] for column in self.run.probes.columns]
        names = [
            each.name + (f" (x{subscript(i)})" if self.wordings else "") for i, each in enumerate(features, 1)
        ]
        x_axis = axis_for(
            features[0], self._x, names[0] if settings.xlabel is None else settings.xlabel, settings.xlim
        )
        y_axis = axis_for(
            features[1], self._y, names[1] if settings.ylabel is None else settings.ylabel, settings.ylim
        )
        drawn = chart(self.stage, box, x_axis, y_axis, grid=False)
        self._mesh = np.meshgrid(*self.run.probes.axes)
        for code, (colour, marker) in enumerate(self._looks):
            rows = dataset.y == code
            draw_points(drawn, self._x[rows], self._y[rows], len(rows), colour, marker)
        for problem, optimum in self.optima:
            leads = self._leads(problem.predict(optimum, self.run.probes.points), self._scores_of(problem))
            drawn.axes.plot(*self._outline(leads), **self.optimum_style)
        self._regions = []
        for colour, _ in () if self.is_race else self._looks:
            region = PathPatch(_NOTHING, facecolor=colour, alpha=0.14, linewidth=0, antialiased=False)
            drawn.axes.add_artist(region)
            self._regions.append(self.stage.moves(region))
        self.build_extras(drawn, lambda run: partial(self._shape, run))
        self._lines = [self.stage.stroke(drawn.axes, runner, 2.8) for runner in self.runners]

    def _scores_of(self, problem: Problem) -> Scores | None:
        return next(runner.run.scores for runner in self.runners if runner.run.problem is problem)

    def _leads(self, outputs: Floats, scores: Scores | None) -> list[Any]:
        """For each class (of two, the second alone), a contour generator of its lead over the best other."""
        if outputs.ndim == 1:
            leads = [outputs - scores.threshold if scores else _log_odds(outputs)]
        else:
            merits = outputs if scores else np.log(outputs.clip(1e-15))
            second, best = np.sort(merits, axis=1)[:, -2:].T
            leads = [merit - np.where(merit == best, second, best) for merit in merits.T]
        return [
            contourpy.contour_generator(
                self._mesh[0],
                self._mesh[1],
                lead.reshape(self._mesh[0].shape),
                line_type="ChunkCombinedNan",
                fill_type="ChunkCombinedCode",
            )
            for lead in leads
        ]

    def _outline(self, leads: list[Any]) -> Floats:
        pieces = [piece for lead in leads if (piece := lead.lines(0)[0][0]) is not None]
        return np.vstack([np.full((1, 2), np.nan), *(np.vstack([piece, [np.nan] * 2]) for piece in pieces)]).T

    def _shape(self, run: Record, moment: float) -> Floats:
        return self._outline(self._leads(run.probe_at(moment), run.scores))

    def update(self, moment: float) -> None:
        super().update(moment)
        for runner, line in zip(self.runners, self._lines, strict=True):
            leads = self._leads(runner.run.probe_at(moment), runner.run.scores)
            line.set_data(self._outline(leads))
        if self._regions:
            bands = [(leads[0], -np.inf, 0)] * (len(leads) == 1) + [(lead, 0, np.inf) for lead in leads]
            for region, (lead, low, high) in zip(self._regions, bands, strict=True):
                (points,), (codes,) = lead.filled(low, high)
                region.set_path(_NOTHING if points is None else Path(points, codes))
        for _, rings in self.rings:
            rows = rings.rows_at(moment)
            rings.line.set_data(self._x[rows], self._y[rows])
