"""Classes over two features, and the regions that the model gives to each."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdanim.arrays import Floats, grid_points
from gdanim.descent.record import Record
from gdanim.models.sampling import sample_rows
from gdanim.scene.artists.points import DENSE, axis_for, draw_points, point_style
from gdanim.scene.labels.label import ABOVE, ALL_SIDES, BELOW, Label
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.panels.answers import Answers, margin_of
from gdanim.scene.panels.class_looks import FEW_CLASSES, as_text, class_colours, class_label
from gdanim.scene.panels.class_regions import Regions, Shading
from gdanim.scene.panels.model import MARGIN_DOTS, ModelPanel
from gdanim.scene.panels.strip import Entry
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.theme import marker_at
from gdanim.story.cast import POINTS
from gdanim.story.frame import Frame

VIEW_SIDE = 96  # points of the grid, at which a spiral looks round
RIM_SAMPLE, RIM_POINTS = 500, 25  # rows looked at, and how many of them a class's name may go beside
MANY_RIM_POINTS = 8  # the same for one of many classes
ON_OWN_POINTS = (
    ABOVE,
    BELOW,
    (0, 0),
)  # its sides, lest it be taken for a neighbour's name
FEW_ROWS = 1000  # beyond this many, the rim of paper around each is thinner
SMALLEST_ROW = 5.5  # points; a smaller marker shows neither its colour nor its shape
AT_HOME = 0.75  # of each class's rows must end in its own region, for names to stand on the plot
HEAD_SIZE = 18.0  # points; a run's marker is far larger than any row's
MARGIN_SHARES = (0.9, 0.1, 0.75, 0.25, 0.6, 0.4)  # of the way along a margin, where its name may go


class BoundaryPanel(ModelPanel):
    def prepare(self) -> None:
        super().prepare()
        self._x, self._y = (self.dataset.x[:, column] for column in self.run.probes.columns)
        self._colours = class_colours(self.theme, len(self.dataset.target.labels))
        self._has_many = len(self._colours) > FEW_CLASSES
        # Rows are drawn as held out only if every run holds them out.
        held = [each.run.held_out for each in self.styled_runs]
        self._is_held = np.zeros(len(self._x), dtype=bool)
        if len(self._x) <= DENSE and all(np.array_equal(held[0], each) for each in held):
            self._is_held[held[0]] = True
        self._is_at_home = self._rows_at_home(self.run)
        others = (self._rows_at_home(run) for run in self.peers if run is not self.run)
        self._classes_mix = any(map(self._mixes_classes, [self._is_at_home, *others]))

    def _rows_at_home(self, run: Record) -> Floats:
        """1 for a row that ends in its own class's region, 0 for any other, and NaN if that is not known."""
        answers, is_at_home = Answers(run), np.full(len(self._x), np.nan)
        is_at_home[answers.rows] = 0
        is_at_home[answers.right_rows(run.steps)] = 1
        return is_at_home

    def _mixes_classes(self, is_at_home: Floats) -> bool:
        is_known = ~np.isnan(is_at_home)
        codes = self.dataset.y[is_known].astype(int)
        return bool((np.bincount(codes, is_at_home[is_known]) < AT_HOME * np.bincount(codes)).any())

    def class_key(self) -> list[Entry]:
        if self._has_many or not self._classes_mix:
            return []
        return [self._entry_for(code) for code in range(len(self._colours))]

    def _entry_for(self, code: int) -> Entry:
        name = class_label(self.stage, self.dataset.target, code, self.box, is_marked=True).live_text(0)
        return Entry(name, as_text(self._colours[code], self.theme), [POINTS])

    def keys(self) -> list[Entry]:
        hollow = Entry(self.say("key.hollow"), self.theme.muted, [POINTS], is_key=True)
        return [*super().keys(), *[hollow] * bool(self._is_held.any())]

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        chart = self._build_axes()
        self._shading = None
        if not self.is_race:
            self._shading = Shading(self.stage, axes, self.run, self._colours, is_veil=len(self._x) > DENSE)
        with self.part(POINTS):
            for code in range(len(self._colours)):
                self._draw_class(chart, code)
                if not (self.strip and self.strip.shows(self._entry_for(code))):
                    self._name_class(chart, code)
            self.avoid_rows(self._x, self._y)
        self.build_optima(chart, width=1.0 if self._has_many else None)
        self.build_extras(chart, lambda run: partial(self._shape, run))
        self._margins = [line for each in self.with_margins for line in self._build_margins(each)]
        width = 1.8 if self._has_many else 3.0 if self.is_race else 3.8
        self._lines = [self.stage.run_line(axes, each, width) for each in self.styled_runs]
        self._heads = [self.stage.head(axes, each, HEAD_SIZE) for each in self.styled_runs if self.is_race]
        for place, styled_run in enumerate(self.styled_runs):
            self._label_boundary(place, styled_run)

    def _build_axes(self) -> Chart:
        features = [self.dataset.features[column] for column in self.run.probes.columns]
        x, y = (
            axis_for(feature, padded(values.min(), values.max()), self.words)
            for feature, values in zip(features, (self._x, self._y), strict=True)
        )
        asked = (self.as_asked(x, "x"), self.as_asked(y, "y"))
        equation = None
        if self.is_alone:  # in split panels it would lie over the rows, or make the axes differ
            equation, _ = self.equation_for(*asked, [(axis.low, axis.high) for axis in asked], None)
        if equation:  # whose symbols the labels explain
            x, y = self._with_symbol(x, 1), self._with_symbol(y, 2)
            if self.run.sampled is None:
                y = self.with_room_for(equation, x, y, np.column_stack([self._x, self._y]))
        self.show_numbers(equation)
        return self.set_axes(self.as_asked(x, "x"), self.as_asked(y, "y"), grid=False)

    def _with_symbol(self, axis: Axis, number: int) -> Axis:
        symbol = self.notation.feature(number)
        if axis.label == symbol:
            return axis
        return replace(axis, label=self.say("axis.explained", name=axis.label, meaning=symbol))

    def _draw_class(self, chart: Chart, code: int) -> None:
        rows, colour, marker = self.dataset.y == code, self._colours[code], marker_at(code)
        if len(rows) > DENSE:
            draw_points(chart, self._x[rows], self._y[rows], len(rows), colour, marker)
            return
        solid = point_style(len(rows), chart.box, colour, marker)
        hollow = solid | {"markerfacecolor": self.theme.paper, "markeredgewidth": 1.3, "alpha": 1}
        solid |= {"alpha": 1, "markersize": max(solid["markersize"] + 1, SMALLEST_ROW)}
        solid |= {
            "markeredgewidth": 0.6 if len(rows) <= FEW_ROWS else 0.3,
            "markeredgecolor": self.theme.paper,
        }
        for chosen, style in ((rows & ~self._is_held, solid), (rows & self._is_held, hollow)):
            if chosen.any():
                self.axes.plot(self._x[chosen], self._y[chosen], **style)

    def _name_class(self, chart: Chart, code: int) -> None:
        """At the rim of the points in its own region, away from the others. One of many keeps closer."""
        sample = sample_rows(len(self._x), RIM_SAMPLE)
        is_own = self.dataset.y == code
        at_home = is_own & (self._is_at_home == 1)
        own = np.flatnonzero(at_home if at_home.any() else is_own)
        own = own[sample_rows(len(own), RIM_SAMPLE)]
        if not len(own):
            return
        points, others = (
            np.column_stack([self._x[rows], self._y[rows]]) for rows in (own, sample[~is_own[sample]])
        )
        width, height = np.ptp(chart.view, axis=0)
        across = np.subtract.outer(points[:, 0], others[:, 0]) / width
        up = np.subtract.outer(points[:, 1], others[:, 1]) / height
        apart = across**2 + up**2
        anchors = points[np.argsort(-apart.min(axis=1, initial=1), kind="stable")[:RIM_POINTS]]
        sized = class_label(self.stage, self.dataset.target, code, chart.box, is_marked=self._classes_mix)
        sides, gaps = (ON_OWN_POINTS, (0.0,)) if self._has_many else (ALL_SIDES, (9.0, 20.0))
        if self._has_many:
            anchors = np.vstack([np.median(points, axis=0), anchors[:MANY_RIM_POINTS]])
        colour = as_text(self._colours[code], self.theme)
        self.labels.add(Label(sized, colour, anchors, sides, gaps, is_essential=True))

    def _build_margins(self, styled_run: StyledRun) -> list[tuple[Record, float, Line2D]]:
        """A line on each side of the boundary, with its run and its score."""
        run, margin = styled_run.run, margin_of(styled_run.run)
        assert margin is not None
        lines = []
        for score in (margin, -margin):
            shape_at = partial(self._shape, run, lead=score)
            lines.append(
                (run, score, self.stage.line(self.axes, styled_run, linewidth=2.0, linestyle=MARGIN_DOTS))
            )
            self.avoid_moving_line(shape_at)
            if styled_run is self.with_margins[0]:  # once is enough
                with self.part(*styled_run.parts):
                    anchors = partial(self._along, shape_at, MARGIN_SHARES)
                    self.mark(
                        self.margin_name(score),
                        anchors,
                        colour=styled_run.colour,
                        gaps=(4.0,),
                        is_essential=True,
                    )
        return lines

    def _label_boundary(self, place: int, styled_run: StyledRun) -> None:
        self.avoid_moving_line(partial(self._shape, styled_run.run))
        self.run_is_at(styled_run, partial(self._marker, place))
        if self.names_runs:
            self.name_run(styled_run, partial(self._marker, place), gaps=(HEAD_SIZE * 0.8,))

    def _marker(self, place: int, moment: float) -> Floats:
        """Each run's is at its own share of the way along its boundary."""
        share = (place + 0.6) / (len(self.styled_runs) + 0.2)
        return np.ravel(self._along(partial(self._shape, self.styled_runs[place].run), [share], moment))

    def _along(self, shape_at: Callable[[float], Floats], shares: Sequence[float], moment: float) -> Floats:
        """Points of a line, at shares of its way across or up the view."""
        outline = shape_at(moment)
        points = outline.T[np.isfinite(outline).all(axis=0)]
        if not len(points):
            return np.full((len(shares), 2), np.nan)
        widest = np.argmax(np.ptp(points, axis=0) / np.ptp(self.axes.viewLim.get_points(), axis=0))
        points = points[np.argsort(points[:, widest], kind="stable")]
        return points[(len(points) * np.array(shares)).astype(int)]

    def view_changed(self, chart: Chart) -> None:
        """A model that gdanim can run is asked all over the view, and any other where it was recorded."""
        probes = self.run.probes
        grid = [np.linspace(low, high, VIEW_SIDE) for low, high in chart.view.T]
        points = np.tile(probes.points[0], (VIEW_SIDE**2, 1))
        points[:, probes.columns] = grid_points(grid)
        predictor = cache(lambda table: table.predictor(points))

        def regions_at(run: Record, moment: float) -> Regions:
            if run.sampled is not None or run.table is None:
                return Regions(run.probe_at(moment), run.scores, run.probes.axes)
            return Regions(predictor(run.table)(run.theta_at(moment)), run.scores, grid)

        self._regions_at = lru_cache(len(self.styled_runs))(regions_at)
        for line, (table, optimum) in zip(self.optimum_lines, self.optima, strict=True):
            scores = next(each.run.scores for each in self.styled_runs if each.run.table is table)
            line.set_data(Regions(predictor(table)(optimum), scores, grid).outline(is_dashed=True))

    def _shape(self, run: Record, moment: float, lead: float = 0.0) -> Floats:
        return self._regions_at(run, moment).outline(lead)

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        super().update(frame)
        for styled_run, line in zip(self.styled_runs, self._lines, strict=True):
            line.set_data(self._regions_at(styled_run.run, moment).outline(is_dashed=line.is_dashed()))
        for place, head in enumerate(self._heads):
            head.show(self._marker(place, moment))
        for run, score, line in self._margins:
            line.set_data(self._shape(run, moment, score))
        if self._shading:
            self._shading.show(self._regions_at(self.run, moment))
        self.show_rings(moment, self._x, self._y)
