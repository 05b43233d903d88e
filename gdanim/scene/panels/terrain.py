"""What the contour and the surface have in common: a plane of θ with paths on it, and their labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdanim.arrays import Floats
from gdanim.descent.record import Record
from gdanim.scene.artists.trace import Trace
from gdanim.scene.descriptions import optimum_name
from gdanim.scene.layout.ticks import Axis
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.panels.plane import Plane
from gdanim.story.cast import OPTIMUM, START

FEW_STEPS = 60  # up to this many, each step is marked on the path
MOST_MINIMA_NAMED = 4
LONE_PATH_WEIGHT = 3.0  # there is room to keep off one path
STAR_WEIGHT = 4.0  # a label had better cross a path, which can still be followed, than hide a star


class TerrainPanel(BuiltinPanel):
    needs = (
        "a cost that gdanim can compute for any θ; in your own loop, record θ with its squared error or log "
        "loss on all rows"
    )

    @classmethod
    def can_share(cls, one: Record, other: Record) -> bool:
        return one.problem is not None and one.problem.is_same(other.problem)

    def prepare(self) -> None:
        self.plane = Plane(self.peers, self.settings, self.words)
        self.optima = self.plane.optima if self.settings.optimum else np.zeros((0, 2))
        self.path_width = 3.2 if len(self.styled_runs) < 5 else 2.5

    def axis_for(self, limits: tuple[float, float], name: str) -> Axis:
        if not self.plane.problem.is_standardised or self.plane.is_slice:
            return Axis(*limits, name)
        label = self.words.remarked(name, self.say("cost.standardised"))
        return Axis(*limits, label, shorter=(name,))

    def mark_minima(self, axes: Axes, places: Floats) -> Line2D:
        """With a star, and a name if there are few."""
        look: dict[str, Any] = {"marker": "*", "markersize": 19, "linestyle": "", "markeredgewidth": 0.8}
        with self.part(OPTIMUM):
            (stars,) = axes.plot(
                *places.T, color=self.theme.ink, markeredgecolor=self.theme.paper, zorder=3, **look
            )
            self.labels.avoid_points(places, radius=7, weight=STAR_WEIGHT)
            if len(places):
                self.pointable(OPTIMUM, places[0])
            name = self.say(optimum_name(self.plane.problem.table))
            for place in places if len(places) <= MOST_MINIMA_NAMED else ():
                self.mark(name, place, colour=self.theme.ink, gaps=(13.0,))
        return stars

    def mark_starts(self, axes: Axes, places: Floats) -> list[Line2D]:
        """A ring for each run, over its path. A start that all share is named."""
        is_shared = np.allclose(places, places[0], rtol=1e-9, atol=0)
        look = {"markersize": 9, "markerfacecolor": self.theme.paper, "markeredgewidth": 1.8, "linestyle": ""}
        rings = []
        for styled_run, place in zip(self.styled_runs, places[:1] if is_shared else places, strict=False):
            colour = self.theme.ink if is_shared else styled_run.colour
            rings.append(
                self.stage.line(axes, None if is_shared else styled_run, marker="o", color=colour, **look)
            )
            rings[-1].set_data(place[:1], place[1:])
        self.labels.avoid_points(places, radius=7)
        if len(places):
            self.pointable(START, places[0])
        if is_shared:
            self.mark(self.say("mark.start"), places[0], colour=self.theme.ink, gaps=(11.0,))
        return rings

    def label_paths(self, traces: Sequence[Trace]) -> None:
        """`traces` go with `styled_runs`."""
        for styled_run, trace in zip(self.styled_runs, traces, strict=True):
            trace.keep_clear(self.labels, weight=1 / len(traces) ** 0.5 if self.is_race else LONE_PATH_WEIGHT)
            self.name_run(styled_run, trace.place_at, gaps=(13.0,))
        self.note_how_it_is_drawn()

    def note_how_it_is_drawn(self) -> None:
        if self.plane.is_slice:
            self.note(self.say("detail.plane", size=self.plane.problem.size))
        if self.plane.problem.is_sketched:
            self.note(self.say("detail.sampled"))
