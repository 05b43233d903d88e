"""Classes over two features, and the regions that the model gives to each."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import contourpy
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from gdanim.arrays import Floats
from gdanim.descent.probes import GRID_SIDE, Scores
from gdanim.descent.record import Record
from gdanim.models.sampling import sample_rows
from gdanim.models.table import TableObjective
from gdanim.scene.artists.points import axis_for, draw_points
from gdanim.scene.descriptions import optimum_name
from gdanim.scene.labels.label import Label
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.maths import unmarked
from gdanim.scene.layout.text import on_one_line
from gdanim.scene.layout.ticks import padded
from gdanim.scene.panels.builtin import NAME_SIZE
from gdanim.scene.panels.model import ModelPanel
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.theme import MARKERS, blend, marker_at
from gdanim.story.cast import OPTIMUM, POINTS
from gdanim.story.frame import Frame

CERTAINTIES = (0.5, 0.7, 0.85, 0.95)
RIM_SAMPLE, RIM_POINTS = 500, 25  # rows looked at, and how many of them a class's name may go beside
_NOTHING = Path(np.zeros((0, 2)))


def _log_odds(chance: Floats) -> Floats:
    """A boundary is placed by interpolation, which is exact for a linear model's log-odds."""
    chance = chance.clip(1e-15, 1 - 1e-15)
    return np.log(chance / (1 - chance))


class BoundaryPanel(ModelPanel):
    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        self._x, self._y = (self.dataset.x[:, column] for column in self.run.probes.columns)
        chart = self._build_axes()
        colours = self.theme.classes
        self._colours = [colours[code % len(colours)] for code in range(len(self.dataset.target.labels))]
        with self.part(POINTS):
            for code in range(len(self._colours)):
                self._draw_class(chart, code)
            self.avoid_rows(self._x, self._y)
        with self.part(OPTIMUM):
            self._optimum_lines = [axes.plot([], [], zorder=3, **self.guide_style)[0] for _ in self.optima]
            self.view_changed(chart)
            for line, (table, _) in zip(self._optimum_lines, self.optima, strict=True):
                self.name_guide(self.say(optimum_name(table)), np.asarray(line.get_xydata()))
        self._build_regions(axes)
        self.build_extras(chart, lambda run: partial(self._shape, run))
        self._lines = [
            self.stage.run_line(axes, each, 3.0 if self.is_race else 3.8) for each in self.styled_runs
        ]
        self._heads = [self.stage.head(axes, each, size=11) for each in self.styled_runs if self.is_race]
        for place, styled_run in enumerate(self.styled_runs):
            self._label_boundary(place, styled_run)

    def _build_axes(self) -> Chart:
        features = [self.dataset.features[column] for column in self.run.probes.columns]
        x, y = (
            axis_for(feature, padded(values.min(), values.max()), self.words)
            for feature, values in zip(features, (self._x, self._y), strict=True)
        )
        asked = [self.as_asked(x, "x"), self.as_asked(y, "y")]
        equation, _ = self.equation_for(asked[0], asked[1], [(axis.low, axis.high) for axis in asked], None)
        if equation:  # whose symbols the labels explain
            x, y = (
                replace(
                    axis,
                    label=self.say("axis.explained", name=axis.label, meaning=self.notation.feature(number)),
                )
                for number, axis in ((1, x), (2, y))
            )
            if self.run.sampled is None:
                y = self.with_room_for(equation, x, y, np.column_stack([self._x, self._y]))
        self.show_numbers(equation)
        return self.set_axes(self.as_asked(x, "x"), self.as_asked(y, "y"), grid=False)

    def _draw_class(self, chart: Chart, code: int) -> None:
        """Its name goes at the rim of its own points, on the side away from the others."""
        target, rows, marker = self.dataset.target, self.dataset.y == code, marker_at(code)
        draw_points(chart, self._x[rows], self._y[rows], len(rows), self._colours[code], marker)
        if not rows.any():
            return
        sample = sample_rows(len(rows), RIM_SAMPLE)
        points = np.column_stack([self._x[sample], self._y[sample]])
        shares = (points - chart.view[0]) / np.ptp(chart.view, axis=0)
        own, others = shares[rows[sample]], shares[~rows[sample]]
        apart = np.linalg.norm(own[:, None] - others, axis=2).min(axis=1, initial=1)
        anchors = points[rows[sample]][np.argsort(-apart, kind="stable")[:RIM_POINTS]]
        if not len(anchors):
            return
        name = on_one_line(unmarked(self.words.class_name(target, target.labels[code])))
        if not any(map(str.isalpha, name)):  # a bare 0 or 1 would say little
            name = f"{self.notation.y} = {name}"
        name = self.stage.shortened(name, NAME_SIZE, chart.box.width / 3, bold=True)
        if self.theme.is_grey or len(self._colours) > len(self.theme.classes):
            name = f"{name} ({MARKERS[marker]})"
        colour = blend(self._colours[code], self.theme.ink, 0.25)
        sized = self.stage.sized(name, NAME_SIZE, bold=True)
        self.labels.add(Label(sized, colour, anchors, gaps=(9.0, 20.0), is_essential=True))

    def _build_regions(self, axes: Axes) -> None:
        """A class's region is shaded once more for each level of certainty that it reaches."""
        levels = [0.0] if self.run.scores else _log_odds(np.array(CERTAINTIES)).tolist()
        self._regions = []
        for code, colour in enumerate([] if self.is_race else self._colours):
            for level in levels:
                alpha = 0.06 if len(levels) > 1 else 0.14
                region = PathPatch(_NOTHING, facecolor=colour, alpha=alpha, linewidth=0, antialiased=False)
                axes.add_artist(self.stage.moves(region))
                self._regions.append((code, level, region))

    def _label_boundary(self, place: int, styled_run: StyledRun) -> None:
        self.avoid_moving_line(partial(self._shape, styled_run.run))

        def on_boundary(moment: float) -> Floats:
            return self._marker(place, self._shape(styled_run.run, moment))

        self.run_is_at(styled_run, on_boundary)
        if self.names_runs:
            self.name_run(styled_run, on_boundary)

    def _marker(self, place: int, outline: Floats) -> Floats:
        """Each run's is at its own share of the way along its boundary."""
        points = outline.T[np.isfinite(outline).all(axis=0)]
        if not len(points):
            return np.full(2, np.nan)
        widest = np.argmax(np.ptp(points, axis=0) / np.ptp(self.axes.viewLim.get_points(), axis=0))
        points = points[np.argsort(points[:, widest], kind="stable")]
        return points[int(len(points) * (place + 0.6) / (len(self.styled_runs) + 0.2))]

    def view_changed(self, chart: Chart) -> None:
        """A model that gdanim can run is asked all over the view, and any other where it was recorded."""
        probes = self.run.probes
        self._view_axes = tuple(np.linspace(low, high, GRID_SIDE) for low, high in chart.view.T)
        self._points = probes.points.copy()
        self._points[:, probes.columns] = np.column_stack(
            [each.ravel() for each in np.meshgrid(*self._view_axes)]
        )
        self._predictor = cache(lambda table: table.predictor(self._points))
        for line, (table, optimum) in zip(self._optimum_lines, self.optima, strict=True):
            outputs = self._predictor(table)(optimum)
            line.set_data(self._outline(self._leads(outputs, self._scores_of(table), self._view_axes)))

    def _scores_of(self, table: TableObjective) -> Scores | None:
        return next(styled_run.run.scores for styled_run in self.styled_runs if styled_run.run.table is table)

    def _leads(self, outputs: Floats, scores: Scores | None, grid: Sequence[Floats]) -> list[Any]:
        """For each class (of two, the second alone), a contour generator of its lead over the best other."""
        if outputs.ndim == 1:
            leads = [outputs - scores.threshold if scores else _log_odds(outputs)]
        else:
            merits = outputs if scores else np.log(outputs.clip(1e-15))
            second, best = np.sort(merits, axis=1)[:, -2:].T
            leads = [merit - np.where(merit == best, second, best) for merit in merits.T]
        return [
            contourpy.contour_generator(
                grid[0],
                grid[1],
                lead.reshape(GRID_SIDE, GRID_SIDE),
                line_type="ChunkCombinedNan",
                fill_type="ChunkCombinedCode",
            )
            for lead in leads
        ]

    def _outline(self, leads: list[Any]) -> Floats:
        pieces = [piece for lead in leads if (piece := lead.lines(0)[0][0]) is not None]
        return np.vstack([np.full((1, 2), np.nan), *(np.vstack([piece, [np.nan] * 2]) for piece in pieces)]).T

    def _leads_at(self, run: Record, moment: float) -> list[Any]:
        if run.sampled is not None or run.table is None:
            return self._leads(run.probe_at(moment), run.scores, run.probes.axes)
        return self._leads(self._predictor(run.table)(run.theta_at(moment)), run.scores, self._view_axes)

    def _shape(self, run: Record, moment: float) -> Floats:
        return self._outline(self._leads_at(run, moment))

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        super().update(frame)
        for place, (styled_run, line) in enumerate(zip(self.styled_runs, self._lines, strict=True)):
            leads = self._leads_at(styled_run.run, moment)
            outline = self._outline(leads)
            line.set_data(outline)
            if self.is_race:
                self._heads[place].show(self._marker(place, outline))
        for code, level, region in self._regions:
            is_first_of_two = len(leads) == 1 and code == 0
            band = (-np.inf, -level) if is_first_of_two else (level, np.inf)
            (points,), (codes,) = leads[min(code, len(leads) - 1)].filled(*band)
            region.set_path(_NOTHING if points is None else Path(points, codes))
        for _, rings in self.rings:
            rows = rings.rows_at(moment)
            rings.line.set_data(self._x[rows], self._y[rows])
