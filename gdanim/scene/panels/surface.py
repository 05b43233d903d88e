"""The cost over two parameters, in three dimensions.

The panel's units are places on the floor, and those of its axes are points on the page.
"""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdanim.arrays import Floats
from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.scene.artists.trace import FAR, spread_rows
from gdanim.scene.layout.ticks import Axis, ticks_for
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.cost_axis import LIMIT_NOT_ABOVE_ZERO, NOT_ABOVE_ZERO
from gdanim.scene.panels.terrain import TerrainPanel
from gdanim.scene.relief.camera import Camera
from gdanim.scene.relief.framing import Framing
from gdanim.scene.relief.heights import BEYOND, SIDE, Heights, refined
from gdanim.scene.relief.picture import SurfacePicture
from gdanim.scene.relief.ruler_artists import RulerArtists
from gdanim.scene.relief.rulers import Draughtsman
from gdanim.scene.relief.scale import HeightScale, scale_for
from gdanim.scene.relief.track import Sighting, Track, draped, height_on, places_of
from gdanim.scene.relief.viewpoint import best_view, rise_for
from gdanim.scene.run_styles import StyledRun
from gdanim.story.camera import orbit, shortest_turn
from gdanim.story.cast import OPTIMUM
from gdanim.story.frame import Frame, View

# Points along the grid of costs, where each takes a pass over the rows, or a call or many parameters.
SLOW_GRID_SIDE, MODEST_GRID_SIDE = 49, 129
MOST_PIECES = 4000  # that all the paths together are cut into
WORD_SPACE = 4.0  # points, so that a label and a ruler's number never read as one
SETTLING = 15.0  # degrees from an angle that the camera rests at, within which all words come back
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
            raise InputError(LIMIT_NOT_ABOVE_ZERO)
        if logarithmic and (visited < 0).any():
            raise InputError(NOT_ABOVE_ZERO)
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
        self._frame(self._viewpoint([floor for _, floor in paths], minima))
        self._ruler_artists = RulerArtists(self.stage, axes)
        self._picture = SurfacePicture(self.heights, self.camera, self.theme)
        self._picture.set(transform=axes.transData, zorder=2)
        axes.add_artist(self._picture)
        lines = [self._lines(axes, styled_run) for styled_run in self.styled_runs]
        self._mark_places(axes, starts, minima)
        self.tracks = [
            Track(times, floor, self._sight(floor), pair, self.stage.head(axes, styled_run))
            for (times, floor), pair, styled_run in zip(paths, lines, self.styled_runs, strict=True)
        ]
        self.label_paths(self.tracks)
        self._shown: object = None
        self.turn_to(None)
        log_scale = self.say("axis.log_scale")
        if self.scale.is_logarithmic and all(label.text != log_scale for label in self.rulers.labels):
            self.note(self.words.remarked(self.notation.J, log_scale), is_essential=True)

    def _frame(self, own: Camera) -> None:
        timeline, self.orbits = self.stage.timeline, self.settings.camera == "orbit"
        asked = [cue.beat.view for cue in self.stage.script.cues if cue.beat.view]
        cameras = [own, *(Camera(*angles, own.rise) for angles in dict.fromkeys(asked))]
        self._framing = Framing(self._draughtsman(), self.heights, cameras, self.orbits)
        self._own_angles = (own.elevation, own.azimuth)
        self._rests = np.array([self._own_angles])
        self.angles = self._own_angles + np.outer(orbit(timeline) * self.orbits, (0, 1))
        self.camera = self._framing.camera(*self._own_angles)

    def will_show(self, views: Sequence[View]) -> None:
        held = [0, *(stop.held for stop in self.stage.timeline.stops), -1]
        self._rests, self._shown = np.array([views[place].angles for place in held]), None
        self.turn_to(None)

    def turn_to(self, angles: tuple[float, ...] | None, *, roughly: bool = False) -> None:
        angles = angles or self._own_angles
        wanted = (angles, self.axes.viewLim.bounds, roughly)
        if wanted == self._shown:
            return
        self._shown = wanted
        self._picture.camera = self.camera = self._framing.camera(*angles)
        from_rest = min(abs(shortest_turn(np.array(angles), rest)[1]) for rest in self._rests)
        self.rulers = self._framing.draughtsman.rulers(self.camera, 1 - from_rest / SETTLING)
        self.labels.turned()
        for box in self._ruler_artists.show(self.rulers, self.camera):
            self.labels.avoid_text(box.grown(WORD_SPACE))
        self.labels.avoid_text(self._ruler_artists.on_page(self.rulers.bar))
        if roughly:
            return
        for track in self.tracks:
            track.sighting = self._sight(track.points)
        for floor, solid, hollow in self._marks:
            sighting = self._sight(floor)
            solid.set_data(sighting.in_sight.T)
            hollow.set_data(sighting.out_of_sight.T)

    def on_axes(self, points: Floats) -> Floats:
        return places_of(points, height_on(self.heights, points), self.camera)

    def place_of(self, point: Floats) -> Floats:
        return self.on_axes(self._floor(point))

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

    def _mark_places(self, axes: Axes, starts: Floats, minima: Floats) -> None:
        """Each mark has a hollow twin, for when a hill hides it."""
        rings = self.mark_starts(axes, self._ever_seen(starts))
        stars = self.mark_minima(axes, self._ever_seen(minima))
        hollow_rings = [
            axes.plot([], [], marker="o", markersize=7, color=self.theme.ink, **HOLLOW)[0] for _ in rings
        ]
        with self.part(OPTIMUM):
            (hollow_stars,) = axes.plot([], [], marker="*", markersize=15, color=self.theme.ink, **HOLLOW)
        self._marks = [
            *zip(starts[:, None], rings, hollow_rings, strict=False),
            (minima, stars, hollow_stars),
        ]

    def _ever_seen(self, floor: Floats) -> Floats:
        """NaN for what a hill hides from a camera that never turns, so that it gets no label."""
        return np.where(self._sight(floor).is_hidden[:, None] & (not self._framing.turns), np.nan, floor)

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
            width_of=cache(partial(self.stage.width_of, size=typesetter.smallest)),
            ticks_for=cache(partial(ticks_for, words=self.words)),
        )

    def _axis(self, limits: tuple[float, float], name: str, letter: str) -> Axis:
        axis = self.axis_for(limits, name)
        return self.as_asked(axis, letter) if self.plane.problem.table is None else axis

    def update(self, frame: Frame) -> None:
        for track in self.tracks:
            track.update(frame.iteration)
