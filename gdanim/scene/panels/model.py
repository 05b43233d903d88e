"""What the pictures of a model on its data have in common."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D

from gdanim.arrays import Floats, Indices
from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.models.coefficients import Range
from gdanim.models.sampling import sample_rows
from gdanim.models.table import TableObjective
from gdanim.scene.artists.points import DENSE, BatchRings, batch_style, point_size
from gdanim.scene.artists.readout import SizedText
from gdanim.scene.artists.squares import MOST_SQUARES, Squares
from gdanim.scene.artists.trail import Trail
from gdanim.scene.descriptions import optimum_name
from gdanim.scene.labels.label import ABOVE, BELOW, CORNERS, DIAGONALS, Label
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.grid import LABEL_ROOM
from gdanim.scene.layout.text import LEADING
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.panels.accuracy import accuracy_entries
from gdanim.scene.panels.answers import Answers, margin_of
from gdanim.scene.panels.builtin import NAME_SIZE, READOUT_SIZE, BuiltinPanel
from gdanim.scene.panels.equation import written_equation
from gdanim.scene.panels.strip import Entry, Strip
from gdanim.scene.run_styles import StyledRun
from gdanim.story.cast import LINE, OPTIMUM, POINTS, SQUARES, TRAIL
from gdanim.story.frame import Frame

MOST_OPTIMA = 3
MOST_AVOIDED = 20_000  # rows, which labels keep off
PASSES = 8  # of a moving line, which labels keep off
PASS_WEIGHT = 0.3
GUIDE_ANCHORS = 30
POINTED_SHARE = 0.9  # of the way along a guide, where there are often no data
CHANCE_RANGE = (-0.07, 1.07)
OUTPUT_MARGIN = 0.06  # of the axis, at each end
EQUATION_MARGIN = 26.0  # points, beside it
TALLEST_EQUATION = 0.36  # of the plot
MARGIN_DOTS = (0, (1, 1.6))
RING_ROOM = 5.5  # points that a ring is wider than its row's marker
# The corners, and then places that are clear of classes drawn along the top and the bottom.
EQUATION_PLACES = np.vstack([CORNERS, abs(CORNERS - (0, 0.14))])


class ModelPanel(BuiltinPanel):
    def prepare(self) -> None:
        assert self.run.dataset is not None
        self.dataset = self.run.dataset
        self.optima = self.exact_optima() if self.settings.optimum else []
        self.has_threshold = self.run.scores is not None and self.run.probe_at(0).ndim == 1
        self._equation_places = EQUATION_PLACES if self.is_alone or self.run.classifies else CORNERS[0]
        self._guide_names: set[str] = set()
        self.trails: list[Trail] = []
        self.squares: list[Squares] = []
        self.rings: list[tuple[Record, BatchRings]] = []
        self.margin_rings: list[tuple[Answers, Line2D]] = []
        self.parts_of_all_runs = (LINE,) if self.is_race else self.styled_runs[0].parts
        self.with_margins = [each for each in self.styled_runs if margin_of(each.run)]
        # Beside margins or the regions of several classes, its name would be taken for one of theirs.
        has_margin_lines = bool(self.with_margins) and self.run.probes.kind == "grid"
        self._has_optimum_key = len(self.dataset.target.labels) > 2 or has_margin_lines
        # Rings of several runs would hide each other, and those of very many rows the whole plot.
        self._rings_margin = len(self.with_margins) == 1 and len(self.dataset.y) <= DENSE

    # A classifier's accuracy, in a strip above the plot.

    def class_key(self) -> list[Entry]:
        """An entry for each class, where their names cannot stand on the plot."""
        return []

    def keys(self) -> list[Entry]:
        """What the plot's marks mean."""
        keys = []
        if self._rings_margin:
            (styled_run,) = self.with_margins
            text = "○ " + self.say("key.within_margin")
            keys.append(Entry(text, self._ring_colour(styled_run), styled_run.parts, is_key=True))
        if self.optima and self._has_optimum_key:
            name = self._optimum_name(self.optima[0][0])
            text = self.say("key.own_optima") if len(self.optima) > 1 else f"– – {name}"
            keys.append(Entry(text, self.theme.muted, [OPTIMUM], is_key=True))
        return keys

    def _ring_colour(self, styled_run: StyledRun) -> str:
        return styled_run.colour if self.is_race else self.theme.ink

    def take_room(self) -> None:
        self.strip = None
        if self.run.classifies:
            groups = [accuracy_entries(self.stage, self.styled_runs, held_out) for held_out in (False, True)]
            cost = Entry(self.cost_text(self.run), self.styled_runs[0].colour, self.parts_of_all_runs)
            if self.gives_cost and self.is_alone:  # the classes may leave no corner free for it
                groups.append([cost])
            groups += [[key] for key in self.keys()]
            self.strip = Strip(self.stage, self._room_for_strip(), groups, [self.class_key()])
            self.gives_cost &= not self.strip.shows(cost)
            self.headroom = self.strip.height
            self.box = self.box.below(self.headroom)

    def _room_for_strip(self) -> Box:
        """Split panels break their lines alike, whether or not they have the y label, and so stay level."""
        is_wider = self._cell.has_y_label and not (self.is_alone or self.is_race)
        return self.box._replace(left=self.box.left + LABEL_ROOM * is_wider)

    def set_axes(self, x: Axis, y: Axis, *, grid: bool = True) -> Chart:
        chart = super().set_axes(x, y, grid=grid)
        if self.strip:
            self.strip.draw(chart.box)
        return chart

    # The margin of a hinge loss.

    def build_margin_rings(self, chart: Chart) -> None:
        size = point_size(len(self.dataset.y), chart.box) + RING_ROOM
        for each in self.with_margins if self._rings_margin else ():
            style = batch_style(self._ring_colour(each)) | {"markersize": size, "markeredgewidth": 1.1}
            self.margin_rings.append((Answers(each.run), self.stage.line(self.axes, each, **style)))

    def margin_name(self, score: float) -> str:
        return self.say("mark.margin", score=self.words.number(f"{score:+g}"))

    def draw_level_margins(self, chart: Chart) -> None:
        """On a plot whose y is the score."""
        margin = margin_of(self.run)
        across = np.linspace(chart.x.high, chart.x.low, GUIDE_ANCHORS)
        for score in (margin, -margin) if margin else ():
            chart.axes.axhline(score, **self.guide_style).set_linestyle(MARGIN_DOTS)
            anchors = np.column_stack([across, np.full(len(across), score)])
            self.labels.avoid_line(anchors)
            outwards = [side for side in DIAGONALS if side[1] * score > 0]
            self.mark(self.margin_name(score), anchors, sides=outwards, gaps=(4.0, 11.0), is_essential=True)

    def show_rings(self, moment: float, x: Floats, y: Floats) -> None:
        """Around rows that stay put, at these places."""
        marked = [(rings.line, rings.rows_at(moment)) for _, rings in self.rings]
        marked += [(line, answers.within_margin(moment)) for answers, line in self.margin_rings]
        for line, rows in marked:
            line.set_data(x[rows], y[rows])

    # The equation, the optimum and the rest.

    def equation_for(
        self, x: Axis, y: Axis, ranges: Sequence[Range], height: float | None
    ) -> tuple[SizedText | None, str]:
        """In the form that suits the plot of `x` and `y`, and what its symbol means. A race has none."""
        written = None if self.is_race else written_equation(self.run, self.words, ranges, height)
        if written is None:
            return None, ""
        plot = self.plot_for(x, y)
        sized = self.readout(written.texts, plot.width - EQUATION_MARGIN)
        if sized is None or sized.height > TALLEST_EQUATION * plot.height:
            return None, ""
        return sized, written.meaning

    def with_room_for(self, equation: SizedText | None, x: Axis, y: Axis, points: Floats) -> Axis:
        """The y axis, raised until the equation clears the points in one of the top corners."""
        if equation is None:
            return y
        size = (equation.width + EQUATION_MARGIN, equation.height + EQUATION_MARGIN / 2)
        if not self.is_alone:  # its neighbours' equations differ, and their axes must not
            size = (np.inf, READOUT_SIZE * LEADING)
        plot = self.plot_for(x, y)
        across, down = np.divide(size, (plot.width, plot.height))
        shares = (points[:, 0] - x.low) / (x.high - x.low)
        tops = [points[side, 1].max(initial=y.low) for side in (shares < across, shares > 1 - across)]
        highs = [max(y.high, y.low + (min(top, y.high) - y.low) / (1 - min(down, 0.5))) for top in tops]
        corner = int(np.argmin(highs))
        self._equation_places = CORNERS[corner]
        return replace(y, high=highs[corner])

    def show_numbers(self, equation: SizedText | None) -> None:
        """The equation, and the cost if nothing else gives it."""
        colour = self.styled_runs[0].colour
        if equation:
            places = self._equation_places
            label = Label(equation, colour, places, is_essential=True, is_note=True, breaks_lines=True)
            self.labels.add(label)
        width = self.box.width / 2
        if self.gives_cost and (cost := self.readout([self.cost_text(self.run)], width, NAME_SIZE)):
            self.labels.add(Label(cost, colour, CORNERS[::-1], is_note=True))

    def avoid_rows(self, x: Floats, y: Floats) -> None:
        rows = sample_rows(len(y), MOST_AVOIDED)
        self.pointable(POINTS, np.array([x[rows[0]], y[rows[0]]]))
        self.labels.avoid_points(np.column_stack([x[rows], y[rows]]), radius=point_size(len(y), self.box) / 2)

    def avoid_moving_line(self, shape_at: Callable[[float], Floats]) -> None:
        """Where it passes, and most of all where it ends."""
        moments = self.stage.sampled_moments
        for moment in moments[:: max(1, len(moments) // PASSES)]:
            self.labels.avoid_line(shape_at(moment).T, weight=PASS_WEIGHT / len(self.styled_runs) ** 2)
        self.labels.avoid_line(shape_at(moments[-1]).T, weight=1 / len(self.styled_runs))

    def name_guide(self, name: str, points: Floats, colour: str | None = None) -> None:
        """Beside a line that stays put, nearer its right end if there is room."""
        self.labels.avoid_line(points)
        points = points[np.isfinite(points).all(axis=1)]
        if len(points):
            low, high = np.sort(self.axes.viewLim.get_points(), axis=0)
            in_view = points[((low <= points) & (points <= high)).all(axis=1)]
            if len(in_view):
                self.pointable(OPTIMUM, in_view[int(POINTED_SHARE * len(in_view))])
            if not name or name in self._guide_names:  # all dashed lines are alike, so once is enough
                return
            self._guide_names.add(name)
            along = np.linspace(len(points) - 1, 0, GUIDE_ANCHORS).astype(int)
            sides = (*DIAGONALS, ABOVE, BELOW)
            self.mark(name, points[along], sides=sides, gaps=(5.0, 14.0), colour=colour or self.theme.muted)

    def build_optima(self, chart: Chart, width: float | None = None) -> None:
        """A dashed line for each, which `view_changed` is to shape. Several have their runs' colours."""
        with self.part(OPTIMUM):
            self.optimum_lines = [
                self.axes.plot([], [], zorder=3, **self.guide_style)[0] for _ in self.optima
            ]
            self.view_changed(chart)
            for line, (table, _) in zip(self.optimum_lines, self.optima, strict=True):
                line.set_linewidth(width or line.get_linewidth())
                owner = next(each for each in self.styled_runs if each.run.table is table)
                if len(self.optima) > 1 or (self.is_race and self._models_differ):
                    line.set_color(owner.colour)
                name = "" if len(self.optima) > 1 or self._has_optimum_key else self._optimum_name(table)
                self.name_guide(name, np.asarray(line.get_xydata()), to_hex(line.get_color()))
            if len(self.optima) > 1 and not self._has_optimum_key:
                self.note(self.say("key.own_optima"), is_essential=True)

    @property
    def _models_differ(self) -> bool:
        return len({(run.table.size, run.table.network is None) for run in self.peers if run.table}) > 1

    def _optimum_name(self, table: TableObjective) -> str:
        """A "best fit" would be taken for that of the usual loss, and of all the models."""
        loss = table.facets()["cost"]
        if loss.is_notable:
            return self.say("mark.loss_optimum", loss=loss.said)
        return self.say("mark.model_optimum" if self._models_differ else optimum_name(table))

    def exact_optima(self) -> list[tuple[TableObjective, Floats]]:
        found: list[tuple[TableObjective, Floats]] = []
        for styled_run in self.styled_runs:
            table = styled_run.run.table
            if table is None or table.optimum is None:
                continue
            probes = styled_run.run.probes.points
            mine = table.predict(table.optimum, probes)
            others = (other.predict(theta, probes) for other, theta in found)
            if not any(mine.shape == each.shape and np.allclose(mine, each, rtol=1e-6) for each in others):
                found.append((table, table.optimum))
        return found if len(found) <= MOST_OPTIMA else []

    def reach(self, low: float, high: float, starts: Sequence[Floats]) -> tuple[float, float]:
        """The data's range, widened so that where the fit starts, or swings to, is in sight too."""
        span = high - low
        swing = span * (steady(self.peers)[0].status == "diverged")
        # The middle of each starting fit, if that leaves the data a third of the height.
        middles = [
            middle
            for start in starts
            if low - 2 * span < (middle := float(np.median(start))) < high + 2 * span
        ]
        return min([low - swing, *middles]), max([high + swing, *middles])

    def score_range(self) -> tuple[float, float]:
        """For outputs that are not probabilities: the classes' levels, the threshold and the last outputs."""
        scores, runs = self.run.scores, steady(self.peers)
        assert scores is not None
        outputs = [run.probe_at(0 if run.runs_away else run.steps).ravel() for run in runs]
        marks = [*scores.levels, scores.threshold] if self.has_threshold else [0, 1]
        shown = np.concatenate([marks, *outputs])
        return padded(np.nanmin(shown), np.nanmax(shown), OUTPUT_MARGIN)

    def build_squares(
        self, chart: Chart, points: Floats, predicted: Callable[[Record, Indices, float], Floats]
    ) -> None:
        """`predicted` gives a run's predictions for some of the points, at a moment."""
        if not self.settings.squares or self.run.classifies:
            return
        if not any(map(_cost_is_squares, self.stage.costs)):
            raise InputError(
                "--squares draws the cost as squared errors, and this --cost is not their mean. "
                "Use --residuals to draw the errors."
            )
        squared = [each for each in self.styled_runs if _cost_is_squares(each.run)]
        if not squared:  # those of the race that have squares are in other panels
            return
        rows = sample_rows(len(points), max(1, MOST_SQUARES // len(squared)))
        with self.part(SQUARES):
            for each in squared:
                predicted_at = partial(predicted, each.run, rows)
                self.squares.append(Squares(self.stage, chart, each, points[rows], predicted_at))
                self.labels.avoid_line(self.squares[-1].outlines(each.run.steps))
            self.pointable(SQUARES, self.squares[0].middle_of_largest)
            if len(rows) < len(self.dataset.y):
                self.note(
                    self.say("squares.some", shown=len(rows), rows=len(self.dataset.y)), is_essential=True
                )

    def build_extras(
        self, chart: Chart, shape_of: Callable[[Record], Callable[[float], Floats]] | None
    ) -> None:
        if any(styled_run.run.takes_batches for styled_run in self.styled_runs):
            with self.part(*self.parts_of_all_runs):
                self.note(
                    "○ " + self.say("mark.batch"), colour=None if self.is_race else self.styled_runs[0].colour
                )
        self.build_margin_rings(chart)
        for styled_run in self.styled_runs:
            if self.settings.trail and shape_of:
                with self.part(TRAIL):
                    self.trails.append(
                        Trail(
                            self.stage,
                            chart.axes,
                            styled_run,
                            shape_of(styled_run.run),
                            len(self.styled_runs),
                        )
                    )
            if styled_run.run.takes_batches:
                self.rings.append(
                    (styled_run.run, BatchRings(self.stage, chart, styled_run.run, styled_run.colour))
                )

    def update(self, frame: Frame) -> None:
        for trail in self.trails:
            trail.update(frame.iteration)
        for squares in self.squares:
            squares.update(frame.iteration)


def _cost_is_squares(run: Record) -> bool:
    """As far as is known."""
    return run.table is None or run.table.loss.is_quadratic
