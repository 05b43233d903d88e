"""A run's way over the surface: where it lies, where a hill hides it, and where it leaves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from gdanim.arrays import Floats
from gdanim.descent.record import between
from gdanim.scene.artists.lines import Head
from gdanim.scene.artists.trace import Trace
from gdanim.scene.relief.camera import Camera
from gdanim.scene.relief.heights import Heights, is_in_range
from gdanim.scene.relief.hiding import is_hidden

PIECES_PER_SIDE = 240  # of the floor. A step is cut into pieces, to lie on the surface and not cut through it
AIM = 4  # pieces before the edge, from which an arrow takes its direction
HOLLOW_VEIL = 0.6  # how opaque the paper is inside a hollow dot, so that it shows on any slope
JUST_OUTSIDE = 0.501  # from the floor's centre


def draped(times: Floats, floor: Floats, most_pieces: int) -> tuple[Floats, Floats]:
    """The times and places of a path whose steps are cut into short pieces wherever they cross the floor."""
    start, step = floor[:-1], np.diff(floor, axis=0)
    with np.errstate(all="ignore"):
        one, other = (-JUST_OUTSIDE - start) / step, (JUST_OUTSIDE - start) / step
        enters = np.minimum(one, other).max(axis=1).clip(0, 1)
        leaves = np.maximum(one, other).min(axis=1).clip(0, 1)
        crosses = enters < leaves
        enters, leaves = np.where(crosses, enters, 0), np.where(crosses, leaves, 0)
        wanted = np.where(crosses, np.hypot(*step.T) * (leaves - enters) * PIECES_PER_SIDE, 0)
    pieces = np.ceil(wanted * min(1, most_pieces / max(wanted.sum(), 1))).clip(1).astype(int)
    counts = pieces + (crosses & (leaves < 1))  # a step that leaves also has a point where it does
    steps = np.repeat(np.arange(len(step)), counts)
    within = np.arange(len(steps)) - np.repeat(counts.cumsum() - counts, counts)
    shares = enters[steps] + within / pieces[steps] * (leaves - enters)[steps]
    places = start[steps] + shares[:, None] * np.where(crosses[:, None], step, 0)[steps]
    return np.append(times[steps] + shares * np.diff(times)[steps], times[-1]), np.vstack(
        [places, floor[-1:]]
    )


def height_on(heights: Heights, floor: Floats) -> Floats:
    """NaN where no surface is drawn."""
    height = heights.at(floor)
    return np.where(is_in_range(height), height, np.nan)


def places_of(floor: Floats, height: Floats, camera: Camera) -> Floats:
    return camera.project(np.where(np.isnan(height)[..., None], np.nan, floor), height)


@dataclass(frozen=True)
class Sighting:
    """Points on the surface, as a camera sees them."""

    places: Floats  # on the page; NaN where there is no surface
    is_hidden: NDArray[np.bool_]

    @classmethod
    def of(cls, floor: Floats, heights: Heights, camera: Camera) -> "Sighting":
        height = height_on(heights, floor)
        return cls(places_of(floor, height, camera), is_hidden(heights, camera, floor, height))

    @cached_property
    def in_sight(self) -> Floats:
        return np.where(self.is_hidden[:, None], np.nan, self.places)

    @cached_property
    def out_of_sight(self) -> Floats:
        return np.where(self.is_hidden[:, None], self.places, np.nan)


class Track(Trace):
    """Behind a hill, its line is a ghost and its dot is hollow. Off the surface, it is an arrow."""

    def __init__(
        self, times: Floats, floor: Floats, sighting: Sighting, lines: tuple[Line2D, Line2D], head: Head
    ) -> None:
        """Its `points` are on the floor. `lines` are for where it is in sight, and where it is not."""
        super().__init__(times, floor, lines[0], head)
        self.sighting, self._ghost, self.head = sighting, lines[1], head
        self._on_surface = np.flatnonzero(~np.isnan(sighting.places[:, 0]))
        self._colour, self._rim = head.dot.get_color(), head.dot.get_markeredgecolor()

    def _row_at(self, moment: float) -> int:
        return max(int(self.times.searchsorted(moment, side="right")) - 1, 0)

    def _dot_at(self, moment: float, places: Floats) -> Floats:
        """NaN off the surface."""
        return np.asarray(between(self.times, places, moment))

    def _way_out(self, moment: float, places: Floats) -> tuple[Floats, Floats]:
        """Where it last left the surface, or else will first come on to it, and the way outwards there."""
        rows = self._on_surface
        if not len(rows):
            return np.full(2, np.nan), np.zeros(2)
        passed = int(rows.searchsorted(self._row_at(moment), side="right"))
        nearby = rows[max(passed - AIM, 0) : passed] if passed else rows[:AIM][::-1]
        nearby = nearby[np.abs(nearby - nearby[-1]) == np.arange(len(nearby))[::-1]]  # with no gap between
        return places[nearby[-1]], places[nearby[-1]] - places[nearby[0]]

    def place_at(self, moment: float) -> Floats:
        """On the floor."""
        is_off = np.isnan(self._dot_at(moment, self.sighting.places)[0])
        return self._way_out(moment, self.points)[0] if is_off else self._dot_at(moment, self.points)

    def update(self, moment: float) -> None:
        sighting = self.sighting
        row, dot = self._row_at(moment), self._dot_at(moment, sighting.places)
        is_hidden = bool(sighting.is_hidden[row])
        for line, points in ((self._line, sighting.in_sight), (self._ghost, sighting.out_of_sight)):
            reaches_dot = is_hidden == (line is self._ghost)
            line.set_data(np.vstack([points[: row + 1], dot[None][: int(reaches_dot)]]).T)
        self.head.show(dot)
        self.head.dot.set_markerfacecolor(to_rgba(self._rim, HOLLOW_VEIL) if is_hidden else self._colour)
        self.head.dot.set_markeredgecolor(self._colour if is_hidden else self._rim)
        if np.isnan(dot[0]):
            self.head.point_out(*self._way_out(moment, sighting.places))
