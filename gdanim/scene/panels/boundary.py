"""Classes over two features, and the regions that the model gives to each."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import contourpy
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from gdanim.arrays import Floats
from gdanim.descent.probes import Scores
from gdanim.descent.record import Record
from gdanim.models.table import TableObjective
from gdanim.scene.artists.points import axis_for, draw_points
from gdanim.scene.layout.legend import LegendEntry
from gdanim.scene.panels.model import ModelPanel
from gdanim.scene.theme import MARKERS
from gdanim.story.frame import Frame
from gdanim.words.numbers import subscript

_NOTHING = Path(np.zeros((0, 2)))


def _log_odds(chance: Floats) -> Floats:
    """A boundary is placed by interpolation, which is exact for a linear model's log-odds."""
    chance = chance.clip(1e-15, 1 - 1e-15)
    return np.log(chance / (1 - chance))


class BoundaryPanel(ModelPanel):
    title_key = "panel.boundary"

    def prepare(self) -> None:
        super().prepare()
        labels, colours = self.dataset.target.labels, self.theme.classes
        self._looks = [(colours[i % len(colours)], MARKERS[i % len(MARKERS)]) for i in range(len(labels))]
        self.legend[:0] = [
            LegendEntry(label, {"linestyle": "", "marker": marker, "color": colour, "markersize": 7})
            for label, (colour, marker) in zip(labels, self._looks, strict=True)
        ]

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        dataset, settings = self.dataset, self.settings
        self._x, self._y = (dataset.x[:, column] for column in self.run.probes.columns)
        features = [dataset.features[column] for column in self.run.probes.columns]
        names = [
            each.name + (f" (x{subscript(i)})" if self.readout_texts else "")
            for i, each in enumerate(features, 1)
        ]
        x_axis = axis_for(
            features[0], self._x, names[0] if settings.xlabel is None else settings.xlabel, settings.xlim
        )
        y_axis = axis_for(
            features[1], self._y, names[1] if settings.ylabel is None else settings.ylabel, settings.ylim
        )
        drawn = self.set_axes(x_axis, y_axis, grid=False)
        self._mesh = np.meshgrid(*self.run.probes.axes)
        for code, (colour, marker) in enumerate(self._looks):
            rows = dataset.y == code
            draw_points(drawn, self._x[rows], self._y[rows], len(rows), colour, marker)
        for table, optimum in self.optima:
            leads = self._leads(table.predict(optimum, self.run.probes.points), self._scores_of(table))
            axes.plot(*self._outline(leads), **self.optimum_style)
        self._regions = []
        for colour, _ in () if self.is_race else self._looks:
            region = PathPatch(_NOTHING, facecolor=colour, alpha=0.14, linewidth=0, antialiased=False)
            axes.add_artist(region)
            self._regions.append(self.stage.moves(region))
        self.build_extras(drawn, lambda run: partial(self._shape, run))
        self._lines = [self.stage.run_line(axes, styled_run, 2.8) for styled_run in self.styled_runs]

    def _scores_of(self, table: TableObjective) -> Scores | None:
        return next(styled_run.run.scores for styled_run in self.styled_runs if styled_run.run.table is table)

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

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        super().update(frame)
        for styled_run, line in zip(self.styled_runs, self._lines, strict=True):
            leads = self._leads(styled_run.run.probe_at(moment), styled_run.run.scores)
            line.set_data(self._outline(leads))
        if self._regions:
            bands = [(leads[0], -np.inf, 0)] * (len(leads) == 1) + [(lead, 0, np.inf) for lead in leads]
            for region, (lead, low, high) in zip(self._regions, bands, strict=True):
                (points,), (codes,) = lead.filled(low, high)
                region.set_path(_NOTHING if points is None else Path(points, codes))
        for _, rings in self.rings:
            rows = rings.rows_at(moment)
            rings.line.set_data(self._x[rows], self._y[rows])
