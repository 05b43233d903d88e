"""The cost over two parameters, in three dimensions. The axes' units are points on the page."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D

from gdanim.arrays import Floats
from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.scene.artists.trace import FAR, spread_rows
from gdanim.scene.layout.maths import MathsText
from gdanim.scene.layout.text import Box
from gdanim.scene.layout.ticks import Axis, ticks_for
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.terrain import TerrainPanel
from gdanim.scene.relief.camera import CORNERS, Camera
from gdanim.scene.relief.heights import BEYOND, SIDE, Heights, refined
from gdanim.scene.relief.lighting import tones_of
from gdanim.scene.relief.picture import SurfacePicture
from gdanim.scene.relief.rulers import Draughtsman, Rulers
from gdanim.scene.relief.scale import HeightScale, scale_for
from gdanim.scene.relief.track import Sighting, Track, draped
from gdanim.scene.relief.viewpoint import best_view, rise_for
from gdanim.scene.run_styles import StyledRun
from gdanim.story.frame import Frame

# Points along the grid of costs, where each takes a pass over the rows, or a call or many parameters.
SLOW_GRID_SIDE, MODEST_GRID_SIDE = 49, 129
MOST_PIECES = 4000  # that all the paths together are cut into
BAR_TONES = 48
BASELINE = 0.3  # font sizes below the middle of a label
WORDS_WEIGHT = 1e3  # for labels to keep off the rulers' words, against 1 for a line
GHOST: dict[str, Any] = {
    "linewidth": 1.5,
    "linestyle": (0, (0.1, 2.6)),
    "dash_capstyle": "round",
    "alpha": 0.7,
}
HOLLOW: dict[str, Any] = {"linestyle": "", "fillstyle": "none", "alpha": 0.6, "zorder": 3}


class SurfacePanel(TerrainPanel):
    needs = f"two or more parameters, and {TerrainPanel.needs}"

    @classmethod
    def class_for(cls, run: Record) -> type[Panel] | None:
        return cls if run.problem and run.problem.size > 1 else None

    def prepare(self) -> None:
        super().prepare()
        factor = self.stage.costs[self.run].factor  # to the units of the picture's other costs
        costs = factor * self.plane.grid(self.plane.ranges, self._grid_side())[2]
        visited = factor * self._visited_costs()
        self.scale = self._scale(costs, visited)
        # Between the grid's points, neither a pole nor a crease may make a cubic overshoot.
        known = np.concatenate([costs[~np.isnan(costs)], visited, [self.scale.low]])
        fine = refined(costs.clip(*self.scale.cost(np.array([-BEYOND, 1 + BEYOND]))))
        self.heights = Heights(self.scale.height(fine.clip(known.min(), known.max())))

    def _grid_side(self) -> int:
        problem = self.plane.problem
        if problem.visits_rows:
            return SLOW_GRID_SIDE
        is_python_function = callable(getattr(problem, "identity", None))
        return MODEST_GRID_SIDE if is_python_function or self.plane.is_slice else SIDE

    def _visited_costs(self) -> Floats:
        """At the minima, and where runs start and settle."""
        thetas = [run.theta_at(0) for run in self.peers]
        thetas += [run.theta_at(run.steps) for run in steady(self.peers) if run.status == "converged"]
        points = np.vstack([self.plane.project(np.array(thetas)), self.plane.optima])
        costs = self.plane.cost(points[(np.abs(self._floor(points)) <= 0.5).all(axis=1)])
        return costs[~np.isnan(costs)]

    def _scale(self, costs: Floats, visited: Floats) -> HeightScale:
        logarithmic, limits = self.settings.log_cost, self.settings.cost_lim
        if logarithmic and limits and limits[0] <= 0:
            raise InputError("With --log-cost, --cost-lim must start above zero.")
        if logarithmic and (visited < 0).any():
            raise InputError("--log-cost needs a cost above zero, and this one is not. Leave it out.")
        return scale_for(costs, visited, logarithmic, limits)

    def _floor(self, points: Floats) -> Floats:
        low, high = np.transpose(self.plane.ranges)
        with np.errstate(over="ignore"):
            return np.asarray((points - low) / (high - low) - 0.5)

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        box = self.box
        axes.set_axis_off()
        axes.set(xlim=(box.left, box.right), ylim=(box.bottom, box.top))
        paths = [self._path(styled_run.run) for styled_run in self.styled_runs]
        starts, minima = np.array([floor[0] for _, floor in paths]), self._floor(self.optima)
        camera = self._viewpoint([floor for _, floor in paths], minima)
        self.camera, self.rulers = self._draughtsman().fit(camera, *self.heights.outline())
        self._draw_rulers(axes, self.rulers)
        picture = SurfacePicture(self.heights, self.camera, self.theme)
        picture.set(transform=axes.transData, zorder=2)
        axes.add_artist(picture)
        lines = [self._lines(axes, styled_run) for styled_run in self.styled_runs]
        self._mark_places(axes, self._sight(starts), self._sight(minima))
        self.tracks = [
            Track(times, self._sight(floor), *pair, self.stage.head(axes, styled_run))
            for (times, floor), pair, styled_run in zip(paths, lines, self.styled_runs, strict=True)
        ]
        self.label_paths(self.tracks)
        log_scale = self.say("axis.log_scale")
        if self.scale.is_logarithmic and all(label.text != log_scale for label in self.rulers.labels):
            self.note(self.say("axis.remarked", name=self.notation.J, remarks=log_scale))

    def place_of(self, point: Floats) -> Floats:
        return self._sight(self._floor(point[None])).places[0]

    def _sight(self, floor: Floats) -> Sighting:
        return Sighting.of(floor, self.heights, self.camera)

    def _path(self, run: Record) -> tuple[Floats, Floats]:
        """Its times and places on the floor. Every frame's is among them, so that the dot is exact."""
        moments = self.stage.timeline.moments
        times = np.union1d(run.snapshots[spread_rows(len(run.snapshots))], moments[moments < run.steps])
        floor = self._floor(self.plane.project(np.array([run.theta_at(time) for time in times.tolist()])))
        if run.runs_away:  # once it is far out, its swings would only smear across the surface
            near = np.append(np.abs(floor).max(axis=1) < FAR, False).argmin() + 1
            times, floor = times[:near], floor[:near]
        return draped(times.astype(float), floor, MOST_PIECES // len(self.styled_runs))

    def _viewpoint(self, paths: list[Floats], minima: Floats) -> Camera:
        if self.settings.view:
            return Camera(*self.settings.view, rise_for(self.heights))
        landmarks = np.vstack([minima, *(path[[0, -1]] for path in paths)])
        return best_view(self.heights, paths, landmarks)

    def _lines(self, axes: Axes, styled_run: StyledRun) -> tuple[Line2D, Line2D]:
        """For the path where it is in sight, and where it is not."""
        ghost = self.stage.line(axes, styled_run, **GHOST)
        return self.stage.path(axes, styled_run, self.path_width, self.is_race), ghost

    def _mark_places(self, axes: Axes, starts: Sighting, minima: Sighting) -> None:
        self.mark_starts(axes, starts.in_sight)
        self.mark_minima(axes, minima.in_sight)
        axes.plot(*starts.out_of_sight.T, marker="o", markersize=7, color=self.theme.ink, **HOLLOW)
        axes.plot(*minima.out_of_sight.T, marker="*", markersize=15, color=self.theme.ink, **HOLLOW)

    def _draughtsman(self) -> Draughtsman:
        typesetter, remark = self.stage.typesetter, self.stage.costs[self.run].remark
        axes = [self._axis(*each) for each in zip(self.plane.ranges, self.plane.names, "xy", strict=True)]
        remarks = [remark, "axis.log_scale" if self.scale.is_logarithmic else None]
        return Draughtsman(
            cell=self.box,
            axes=[axis.with_origin(self.words) for axis in axes],
            scale=self.scale,
            cost_name=self.notation.J,
            remarks=[self.say(each) for each in remarks if each],
            size=typesetter.smallest,
            width_of=partial(typesetter.width, size=typesetter.smallest),
            ticks_for=partial(ticks_for, words=self.words),
        )

    def _axis(self, limits: tuple[float, float], name: str, letter: str) -> Axis:
        if self.plane.problem.table is None:
            return self.as_asked(Axis(*limits, name), letter)
        if not self.plane.problem.is_standardised or self.plane.is_slice:
            return Axis(*limits, name)
        label = self.say("axis.remarked", name=name, remarks=self.say("cost.standardised"))
        return Axis(*limits, label, shorter=(name,))

    def _draw_rulers(self, axes: Axes, rulers: Rulers) -> None:
        theme, size, bar = self.theme, self.stage.typesetter.smallest, rulers.bar
        floor = self.camera.project(CORNERS, 0.0)
        steps = np.linspace(bar.bottom, bar.top, BAR_TONES, endpoint=False)
        # Each tone reaches to the top, under the next, so that no seam shows.
        slices = [[(bar.left, y), (bar.right, y), (bar.right, bar.top), (bar.left, bar.top)] for y in steps]
        tones = tones_of(theme.surface)(np.linspace(0, 1, BAR_TONES))
        for collection in (
            PolyCollection([floor], facecolors=theme.grid, edgecolors="none", alpha=0.5),
            LineCollection(rulers.grid, colors=theme.rule, linewidths=0.8, alpha=0.4),
            LineCollection([floor[[0, 1, 2, 3, 0]], *rulers.ticks], colors=theme.rule, linewidths=1.0),
            PolyCollection(slices, facecolors=tones, edgecolors="none"),
            PolyCollection(slices[:1], facecolors="none", edgecolors=theme.rule, linewidths=0.8),
        ):
            collection.set_zorder(1)
            axes.add_collection(collection, autolim=False)
        for text, box, is_name in rulers.labels:
            baseline = (box.bottom + box.top) / 2 - BASELINE * size
            look: dict[str, Any] = {"size": size, "color": theme.ink if is_name else theme.muted}
            axes.add_artist(MathsText(box.left, baseline, text, **look))
            self.labels.avoid_line(_hatching(box), WORDS_WEIGHT)
        self.labels.avoid_line(_hatching(bar))

    def update(self, frame: Frame) -> None:
        for track in self.tracks:
            track.update(frame.iteration)


def _hatching(box: Box) -> Floats:
    """A line round a box and across it, which no label could overlap the box without touching."""
    left, bottom, right, top = box
    return np.array(
        [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom), (right, top)]
    )
