"""A function of one or two variables, to descend on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.errors import InputError
from gdanim.landscapes.gradients import Slope
from gdanim.landscapes.variables import symbol_of
from gdanim.models.differences import central_differences
from gdanim.models.objective import Curvature, Objective, Start
from gdanim.words.catalogue import Message
from gdanim.words.labels import Facet
from gdanim.words.notation import Notation

DOUBLINGS = 50  # of the distance, in a search downhill; 2⁵⁰ is about as far as a float can count in ones
GRID_POINTS = {1: 401, 2: 41}  # along each side of the ground that is surveyed, by the number of variables
SURVEYED_REACHES = 1.5  # each way from the start
BEND_WIDTH = 0.02  # of the reach; wide enough for a kink to count as a tight curve
ROUNDINGS = 4  # one for each cost in a second difference
STRAIGHT = 1e-5  # ground whose slope changes by less than this share, over the whole reach


@dataclass(frozen=True, eq=False)
class Landscape(Objective):
    """The function takes an array for each variable, and `slope` a point. Outside the domain both are NaN."""

    name: Message  # as the title shows it
    function: Callable[..., Any]
    slope: Callable[[Floats], Floats]
    derived: Slope  # for the Hessian, and for `slope` where nothing quicker is at hand
    size: int
    identity: object  # equal for two landscapes of the same function
    default_start: tuple[float, ...] | None = None
    window: tuple[tuple[float, float], ...] | None = None
    minima: tuple[tuple[float, ...], ...] = ()
    variables: tuple[str, ...] = ()
    typed: str | None = None  # the formula or name that makes it again; None for a Python function
    head: str = ""  # the name that its formula gave it
    stem: str = "landscape"

    step_cap = 3_000  # a Python function's gradient is slow
    has_domain = True

    def start(self, init: Start, seed: int) -> Floats:
        if init == "zeros":
            return np.zeros(self.size)
        if init == "random":
            low, high = np.array(self.window or [(0, 1)] * self.size, dtype=float).T
            return np.asarray(low + (high - low) * np.random.RandomState(seed).rand(self.size))
        init = self.default_start if init is None else init
        if init is None or len(init) != self.size:
            names = self.variables or ("X", "Y")[: self.size]
            raise InputError(f"Give the start as --start {','.join(names)}.")
        return np.array(init, dtype=float)

    def cost(self, thetas: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.asarray(self.function(*thetas.T), dtype=float) + np.zeros(len(thetas))

    def cost_at(self, theta: Floats) -> float:
        """A formula is several times quicker on numbers than on arrays, which a line search feels."""
        if self.typed is None:
            return super().cost_at(theta)
        with np.errstate(all="ignore"):
            return float(self.function(*theta))

    def gradient(self, theta: Floats, rows: Indices | None = None) -> Floats:
        return self.slope(theta)

    def hessian(self, theta: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.derived.hessian(theta, self.gradient)

    # Scales. Nothing is known of the function, so they are found by looking around.

    def reach(self, start: Floats) -> float:
        if self.window:
            return max(high - low for low, high in self.window) / 2
        to_foot = np.abs(self._foot_of_slope(start) - start).max()
        return float(max(np.abs(start).max(), to_foot, 1.0))

    def cost_scale(self, start: Floats) -> float:
        depth = abs(self.cost_at(self._foot_of_slope(start)))
        return float(max(depth, 1.0))

    def _foot_of_slope(self, start: Floats) -> Floats:
        """Roughly where a straight walk downhill ends. The start itself if it is close by, or never comes."""
        slope = self.gradient(start)
        if not (np.isfinite(slope).all() and slope.any()):
            return start
        stride = -slope / np.abs(slope).max() * max(np.abs(start).max(), 1.0)
        foot, lowest = start, self.cost_at(start)
        for doubling in range(1, DOUBLINGS):
            point = start + stride * 2**doubling
            cost = self.cost_at(point)
            if cost > lowest:
                return foot
            if not np.isfinite(cost):
                break
            foot, lowest = point, cost
        return start

    def curvature(self, start: Floats) -> Curvature:
        """The largest in the start's basin, and the least at its foot."""
        reach = self.reach(start)
        largest, smallest = self._bends_among(self._basin(start, reach), BEND_WIDTH * reach)
        slope = float(np.nan_to_num(np.linalg.norm(self.gradient(start)), posinf=0))
        if largest * reach < STRAIGHT * slope or not largest:
            # On flat or straight ground, curvature says nothing: cover half the distance in a step.
            largest = 2 * slope / reach or 1.0
        return Curvature(largest, smallest, is_local=True)

    def _basin(self, start: Floats, reach: float) -> Floats:
        """The start, and the points of a nearby grid that it reaches without climbing above itself."""
        count, half = GRID_POINTS[self.size], SURVEYED_REACHES * reach
        ranges = self.window or [(centre - half, centre + half) for centre in start]
        grid = np.meshgrid(*(np.linspace(low, high, count) for low, high in ranges))
        points = np.stack(grid, axis=-1).reshape(-1, self.size)
        is_low = (self.cost(points) <= self.cost(start[None])).reshape(-1, count)
        reached = np.zeros_like(is_low)
        reached.flat[np.abs(points - start).sum(axis=1).argmin()] = True
        framed = np.pad(reached, 1)
        for _ in range(2 * count):  # each round spreads to the eight neighbours
            rows = framed[:-2] | framed[1:-1] | framed[2:]
            reached = (rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]) & is_low
            framed[1:-1, 1:-1] = reached
        return np.vstack([start, points[reached.ravel()]])

    def _bends_among(self, points: Floats, width: float) -> tuple[float, float]:
        """The first point is the start."""
        nudges = np.eye(self.size) * width / 2

        def slopes(at: Floats) -> Floats:
            return central_differences(self.cost, at, nudges)

        with np.errstate(all="ignore"):
            hessians = central_differences(slopes, points, nudges).T
        known = np.isfinite(hessians).all(axis=(1, 2))
        if not known.any():
            return 0.0, 0.0
        bends, heights = np.linalg.eigvalsh(hessians[known]), self.cost(points[known])
        rounding = ROUNDINGS * np.spacing(np.abs(heights)) / width**2
        bends[np.abs(bends) <= rounding[:, None]] = 0
        # Only upward bends make a step overshoot; a downward one at the start sets the pace of a fall.
        largest = max(float(bends.max()), float(np.abs(bends[0]).max()))
        at_foot = bends[heights.argmin()]
        return largest, min(largest, float(np.abs(at_foot).min()))

    # In words.

    @property
    def subject(self) -> Message:
        return self.name

    def parameter_names(self, notation: Notation) -> list[str]:
        return [symbol_of(name) for name in self.variables] or [notation.x, notation.y][: self.size]

    def notation_from(self, notation: Notation) -> Notation:
        return notation.beside(self.parameter_names(notation), self.head)

    def facets(self) -> dict[str, Facet]:
        return {"subject": Facet(self.name)}

    def is_same(self, other: Objective | None) -> bool:
        return isinstance(other, Landscape) and self.identity == other.identity

    @property
    def remarks(self) -> list[Message]:
        return list(self.derived.remarks)  # they may grow while the function is used
